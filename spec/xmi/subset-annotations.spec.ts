import test from 'ava';
import { load, type Model } from '../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
} from '../support/ecore-text.js';

const DERIVED = { derived: true, transient: true, volatile: true };
const MANY = { upperBound: -1 };
const buildRelation = (source: string, references = ''): string => buildElement('eAnnotations', { source, references });

const METAMODEL = buildEPackage(
  buildEClass(
    'Node',
    {},
    buildEAttribute('name', 'EString'),
    buildEReference('neighbors', 'Node', { ...DERIVED, ...MANY }, buildRelation('union')),
    buildEReference('children', 'Node', { ...MANY, containment: true }, buildRelation('subsets', '#//Node/neighbors')),
    buildEReference('target', 'Node', { lowerBound: 1 }, buildRelation('subsets', '#//Node/neighbors')),
  ),
  buildEClass(
    'Link',
    { eSuperTypes: '#//Node' },
    buildEReference('goal', 'Node', { lowerBound: 1 }, buildRelation('redefines', '#//Node/target')),
    buildEReference('mainChild', 'Node', { ...DERIVED, lowerBound: 1 }, buildRelation('subsets', '#//Node/children')),
  ),
);

function loadLink(reference: string, ...childNames: string[]): Promise<Model> {
  const children = childNames.map((name) => buildElement('children', { name, target: '/' }));
  const text = buildInstance('Link', ...children).replace(/(<\w+:Link) /, `$1 name="root" ${reference}="/" `);
  return load([
    { name: 'm.ecore', text: METAMODEL },
    { name: 'm.xmi', text },
  ]);
}

for (const reference of ['goal', 'target']) {
  test(`a redefinition saved as '${reference}' gives both features and their union a value`, async (t) => {
    const model = await loadLink(reference, 'a');
    const { text } = model.evaluate(
      'Sequence{goal, self.oclAsType(Node).target}->union(neighbors->asSequence()).name',
      { self: '/' },
    );
    t.is(text, "Sequence{'root', 'root', 'a', 'root'}");
    t.deepEqual(model.validate().structural, []);
  });
}

test('a required subset has the value of its superset only where that has one target', async (t) => {
  t.is((await loadLink('goal', 'a')).evaluate('mainChild.name', { self: '/' }).value, 'a');
  const ambiguous = await loadLink('goal', 'a', 'b');
  t.throws(() => ambiguous.evaluate('mainChild.name', { self: '/' }), { message: /Link::mainChild is derived/ });
  t.deepEqual(ambiguous.validate().structural, []);
});
