import test from 'ava';
import { load } from '../../lib/index.js';
import {
  buildAnnotation,
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
  buildOclAnnotation,
} from '../support/ecore-text.js';
import { evaluateToText, GRAPH } from '../support/graph.js';
import { PARAGRAPH, SCHEMA } from '../support/schema.js';

const createEcoreInput = (...classifiers: string[]) => ({ name: 'm.ecore', text: buildEPackage(...classifiers) });
const listMetamodelErrors = async (...classifiers: string[]) =>
  (await load([createEcoreInput(...classifiers)])).validate().errors.map(({ message }) => message);

test('a metamodel loaded without instances is queried as an instance of Ecore', async (t) => {
  const model = await load([GRAPH]);
  t.is(evaluateToText(model, 'EClass.allInstances().name->asSet()'), "Set{'Leaf', 'Node'}");
  t.is(evaluateToText(model, 'eAllSuperTypes', '//Leaf'), 'OrderedSet{graph.ecore#//Node}');
  t.is(evaluateToText(model, 'eIDAttribute.eAttributeType.name', '//Leaf'), "'EString'");
  t.is(
    evaluateToText(model, 'Sequence{many, container, eOpposite.container}', '//Node/children'),
    'Sequence{true, false, true}',
  );
  t.is(evaluateToText(model, "isSuperTypeOf(ePackage.getEClassifier('Leaf').oclAsType(EClass))", '//Node'), 'true');
});

test('a metamodel loaded with an instance is reachable by eClass() but absent from allInstances()', async (t) => {
  const model = await load([GRAPH, { name: 'g.xmi', text: buildInstance('Leaf') }]);
  t.is(evaluateToText(model, 'eClass().eSuperTypes.name', '/'), "Sequence{'Node'}");
  t.is(evaluateToText(model, 'ecore::EClass.allInstances()->size()'), '0');
});

test('an Ecore type parameter is erased to its bound', async (t) => {
  const parameter = buildElement('eTypeParameters', { name: 'T' }, buildElement('eBounds', { eClassifier: '#//Item' }));
  const content = buildElement(
    'eStructuralFeatures',
    { 'xsi:type': 'ecore:EReference', name: 'content', containment: true },
    buildElement('eGenericType', { eTypeParameter: '#//Box/T' }),
  );
  const generic = createEcoreInput(
    buildEClass('Item', {}, buildEAttribute('size', 'EInt')),
    buildEClass('Box', {}, parameter, content),
    buildEClass('Crate', {}, buildElement('eGenericSuperTypes', { eClassifier: '#//Box' })),
  );
  const model = await load([generic, { name: 'i.xmi', text: buildInstance('Crate', '<content size="3"/>') }]);
  t.is(evaluateToText(model, 'content.size + 1', '/'), '4');
});

test('the location of an error in embedded OCL accounts for preceding XML escapes', async (t) => {
  const file = createEcoreInput(buildEClass('A', {}, buildOclAnnotation({ rule: '1 < 2 and\n"x"' })));
  const text = file.text.replaceAll('\n', '\r\n');
  const [{ line, column }] = (await load([{ ...file, text }])).validate().errors;
  const lines = text.split('\r\n');
  t.true(lines[line! - 1].startsWith('&#34;x', column! - 1));
});

test('embedded invariants support $message, and a declared one without OCL is listed as unchecked', async (t) => {
  const constraintList = buildAnnotation('http://www.eclipse.org/emf/2002/Ecore', { constraints: 'never inJava' });
  const file = createEcoreInput(
    buildEClass('A', {}, constraintList, buildOclAnnotation({ never: 'false', never$message: "'not ' + 'ever'" })),
  );
  const report = (await load([file, { name: 'i.xmi', text: buildInstance('A') }])).validate();
  t.like(report.violations, [{ constraint: 'A::never', message: 'not ever' }]);
  t.like(report.unchecked, [{ name: 'A::inJava' }]);
});

test('validate reports duplicate names, inheritance cycles, unresolved types and invalid bounds in a metamodel', async (t) => {
  const name = buildEAttribute('name', 'EString');
  t.regex((await listMetamodelErrors(buildEClass('A', {}), buildEClass('A', {})))[0], /Two classifiers .* 'A'/);
  t.regex(
    (
      await listMetamodelErrors(buildEClass('A', { eSuperTypes: '#//B' }), buildEClass('B', { eSuperTypes: '#//A' }))
    )[0],
    /B → A → B/,
  );
  t.regex(
    (await listMetamodelErrors(buildEClass('A', {}, name), buildEClass('B', { eSuperTypes: '#//A' }, name)))[0],
    /A::name and B::name/,
  );
  t.regex((await listMetamodelErrors(buildEClass('A', {}, buildEReference('r', 'Gone'))))[0], /'\/\/Gone'/);
  t.regex((await listMetamodelErrors(buildEClass('A', { eSuperTypes: 'gone.ecore#//B' })))[0], /--map gone.ecore=FILE/);
  t.regex(
    (await listMetamodelErrors(buildEClass('A', {}, buildEAttribute('n', 'EInt', { lowerBound: 2 }))))[0],
    /bounds 2\.\.1/,
  );
});

test('load maps XML elements to features and a document root through ExtendedMetaData', async (t) => {
  const model = await load([SCHEMA, PARAGRAPH]);
  t.is(evaluateToText(model, 'spans.text', '//@paragraph'), "Sequence{'deux', 'four'}");
  t.is(
    evaluateToText(model, 'Sequence{bold->first(), spans->first().language}', '//@paragraph'),
    "Sequence{'three', 'fr'}",
  );
});

test('a feature name takes precedence over the same XML name of another feature', async (t) => {
  const renamed = buildAnnotation('http:///org/eclipse/emf/ecore/util/ExtendedMetaData', { name: 'b' });
  const file = createEcoreInput(
    buildEClass('A', {}, buildEAttribute('a', 'EInt', {}, renamed), buildEAttribute('b', 'EInt')),
  );
  const model = await load([file, { name: 'i.xmi', text: buildInstance('A', '<a>1</a>', '<b>2</b>') }]);
  t.is(evaluateToText(model, 'Sequence{a, b}', '/'), 'Sequence{1, 2}');
});

test('OCL annotations with a legacy source URI are ignored with a single warning', async (t) => {
  const createLegacyAnnotation = (details: Record<string, string>) =>
    buildAnnotation('http://www.eclipse.org/ocl/examples/OCL', details);
  const file = createEcoreInput(
    buildEClass(
      'A',
      {},
      createLegacyAnnotation({ never: 'false' }),
      buildEAttribute('n', 'EInt', {}, createLegacyAnnotation({ derive: '1' })),
    ),
  );
  const { warnings, constraints } = (await load([file, { name: 'i.xmi', text: buildInstance('A') }])).validate();
  t.deepEqual(constraints, []);
  t.is(warnings.length, 1);
  t.regex(warnings[0].message, /and 1 more like it will not be run/);
});

test('eGenericSuperTypes are synthesized for a class that has only eSuperTypes', async (t) => {
  const classes = [
    buildEClass('A', {}),
    buildEClass('B', { eSuperTypes: '#//A' }),
    buildEClass('C', { eSuperTypes: '#//B' }),
  ];
  const model = await load([createEcoreInput(...classes)]);
  t.is(evaluateToText(model, 'eGenericSuperTypes.eClassifier.name', '//C'), "Sequence{'B'}");
  t.is(evaluateToText(model, 'eAllGenericSuperTypes.eRawType.name', '//C'), "Sequence{'A', 'B'}");
});

test('eGenericType is synthesized for an element that has only an eType', async (t) => {
  const model = await load([
    createEcoreInput(buildEClass('A', {}, buildEAttribute('n', 'EInt'), '<eOperations name="f"/>')),
  ]);
  t.is(evaluateToText(model, 'eGenericType.eClassifier.name', '//A/n'), "'EInt'");
  t.is(evaluateToText(model, 'eGenericType', '//A/f'), 'null');
});
