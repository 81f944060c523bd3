import test from 'ava';
import { load, type Model } from '../../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
  buildOclAnnotation,
} from '../../support/ecore-text.js';
import { testExpressions } from '../../support/expression-table.js';

const CONTAINMENT_LIST = { upperBound: -1, containment: true };
const METAMODEL = buildEPackage(
  buildEClass(
    'Shelf',
    {},
    buildEReference('front', 'Item', { ...CONTAINMENT_LIST, eOpposite: '#//Item/shelf' }),
    buildEReference('back', 'Item', CONTAINMENT_LIST),
    buildEReference('sign', 'Item', { containment: true }),
  ),
  buildEClass('Paired', { abstract: true }, buildEReference('twin', 'Item')),
  buildEClass(
    'Item',
    {},
    buildEAttribute('name', 'EString'),
    buildEReference('shelf', 'Shelf', { eOpposite: '#//Shelf/front' }),
    buildEReference('likes', 'Item', { upperBound: -1, unsettable: true }),
  ),
  buildEClass(
    'Kit',
    { eSuperTypes: '#//Item #//Paired' },
    buildEReference('back', 'Item', { containment: true }),
    buildEReference(
      'top',
      'Shelf',
      { derived: true },
      buildOclAnnotation({ derivation: 'Shelf.allInstances()->any(true)' }),
    ),
  ),
  buildElement(
    'eClassifiers',
    { 'xsi:type': 'ecore:EEnum', name: 'Size' },
    buildElement('eLiterals', { name: 'small' }),
    buildElement('eLiterals', { name: 'large', literal: 'L' }),
  ),
  buildElement('eClassifiers', { 'xsi:type': 'ecore:EDataType', name: 'Uri', instanceClassName: 'java.net.URI' }),
);
const SHELF = buildInstance(
  'Shelf',
  '<front xmi:id="a" name="a" likes="c b"/>',
  '<back xmi:id="b" name="b" xsi:type="m:Kit" twin="a" likes="c a"><back xmi:id="d" name="d"/></back>',
  '<sign xmi:id="c" name="c"/>',
);
const RULES = "context Item inv notAtTheBack: eContainingFeature()?.name <> 'back'";

const files = Object.entries({ 'm.ecore': METAMODEL, 'm.ocl': RULES, 's.xmi': SHELF }).map(([name, text]) => ({
  name,
  text,
}));
const model = await load(files);

testExpressions(
  'eContainmentFeature and eContainingFeature return the containing reference',
  model,
  `eContainmentFeature() ==> null
   eAllContents().eContainmentFeature().name ==> Sequence{'front', 'back', 'back', 'sign'}
   eAllContents().eContainingFeature().eContainingClass.name ==> Sequence{'Shelf', 'Shelf', 'Kit', 'Shelf'}
   eClass().eContainingFeature().name ==> 'eClassifiers'
   sign.shelf.eContainingFeature() ==> invalid`,
);

testExpressions(
  'eCrossReferences lists targets in feature order, including derived and excluding container references',
  model,
  `eCrossReferences() ==> OrderedSet{}
   front->first().eCrossReferences() ==> OrderedSet{s.xmi#c, s.xmi#b}
   back->first().eCrossReferences() ==> OrderedSet{s.xmi#c, s.xmi#a, s.xmi#/}
   sign.shelf.eCrossReferences() ==> invalid`,
);

test('eCrossReferences is empty for an unset list in the USE dialect', async (t) => {
  t.deepEqual((await load(files, { dialect: 'use' })).evaluate('eCrossReferences()', { self: 'c' }).value, []);
});

test('eContainingFeature reflects a move within one container under @pre and incremental checking', (t) => {
  const checker = model.incremental();
  const moved: Model = model.edit((draft) => draft.add('/', 'back', 'c'));
  const query = 'Sequence{eContainingFeature@pre(), eContainingFeature()}.name';
  t.deepEqual(moved.evaluate(query, { self: 'c', pre: model }).value, ['sign', 'back']);
  t.deepEqual(
    checker
      .update(moved)
      .violations.map(({ object }) => object)
      .sort(),
    ['s.xmi#b', 's.xmi#c', 's.xmi#d'],
  );
});

test('literal and instanceTypeName have the EMF fallback values, which are not serialized', async (t) => {
  const metamodel = await load([files[0]]);
  t.deepEqual(metamodel.evaluate('eLiterals.literal', { self: '//Size' }).value, ['small', 'L']);
  t.is(metamodel.evaluate('instanceTypeName', { self: '//Uri' }).value, 'java.net.URI');
  t.notRegex([...(await metamodel.serialize('copy.ecore'))].join(''), /literal="small"|instanceTypeName/);
});

test('eCrossReferences throws on a USE model', async (t) => {
  const uml = await load([{ name: 'm.use', text: 'model M class A end' }]);
  t.throws(() => uml.evaluate('A.allInstances().eCrossReferences()'), { message: /Only Ecore has eCrossReferences/ });
});
