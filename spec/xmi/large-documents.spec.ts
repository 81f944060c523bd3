import test from 'ava';
import { load } from '../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
} from '../support/ecore-text.js';

const NODE_COUNT = 30_000;
const MANY = { upperBound: -1 };
const METAMODEL = buildEPackage(
  buildEClass('Root', {}, buildEReference('nodes', 'Node', { ...MANY, containment: true })),
  buildEClass(
    'Node',
    {},
    buildEAttribute('tags', 'EString', MANY),
    buildEReference('next', 'Node', { ...MANY, eOpposite: '#//Node/previous' }),
    buildEReference('previous', 'Node', { ...MANY, eOpposite: '#//Node/next' }),
  ),
);

function loadNodes(getAttributes: (index: number) => Record<string, string>) {
  const nodes = Array.from({ length: NODE_COUNT }, (_, index) => buildElement('nodes', getAttributes(index)));
  return load([
    { name: 'm.ecore', text: METAMODEL },
    { name: 'm.xmi', text: buildInstance('Root', nodes.join('\n')) },
  ]);
}

test('load adds a single missing opposite among 30,000 complete links', async (t) => {
  const getFragment = (index: number) => `//@nodes.${index % NODE_COUNT}`;
  const model = await loadNodes((index) => ({
    next: getFragment(index + 1),
    previous: index === 7 ? '' : getFragment(index + NODE_COUNT - 1),
  }));
  t.true(model.evaluate('Node.allInstances()->forAll(previous->size() = 1)').value);
});

test('load keeps attribute lists with a common prefix distinct', async (t) => {
  const createTags = (index: number) =>
    Array.from({ length: index % 12 }, (_, tag) => (tag < 10 ? `t${tag}` : `own${index}`));
  const model = await loadNodes((index) => ({ tags: createTags(index).join(' ') }));
  t.deepEqual(
    model.evaluate('nodes->collectNested(tags)', { self: '/' }).value,
    Array.from({ length: NODE_COUNT }, (_, index) => createTags(index)),
  );
});
