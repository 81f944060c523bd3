// Ids that end in a counter are found through arrays, and all others through a hash table. Both must give one result.
import test from 'ava';
import fc from 'fast-check';
import { open } from '../../lib/index.js';
import { buildInstance } from '../support/ecore-text.js';
import { GRAPH, loadGraph } from '../support/graph.js';

const counter = fc.oneof(
  { weight: 6, arbitrary: fc.nat(12) },
  { weight: 2, arbitrary: fc.nat(200) },
  { weight: 1, arbitrary: fc.constantFrom('', '00', '01', 9_999_999, 10_000_001, 2 ** 24 + 1) },
);
const prefix = fc.oneof(
  fc.constantFrom('_', '_', 'a', 'a1', 'a_long_prefix_', '9'),
  fc.nat(80).map((index) => `p${index}_`),
);
const id = fc.tuple(prefix, counter).map((parts) => parts.join(''));

test('a reference resolves to the last object with its xmi:id, and each repeated id is a warning', async (t) => {
  const nodes = fc.array(fc.record({ id, targetIndex: fc.nat(), isHref: fc.boolean() }), {
    maxLength: 90,
    size: 'max',
  });
  const property = fc.asyncProperty(nodes, async (nodes) => {
    const ids = nodes.map(({ id }) => id);
    const targetIds = nodes.map(({ targetIndex }) => ids[targetIndex % ids.length]);
    const elements = nodes.map(({ id, isHref }, index) => {
      const start = `<children xmi:id="${id}" size="${index}"`;
      return isHref
        ? `${start}><next href="#${targetIds[index]}"/></children>`
        : `${start} next="${targetIds[index]}"/>`;
    });
    const model = await loadGraph(buildInstance('Node', ...elements));
    t.deepEqual(
      model.evaluate('children.next.size', { self: '/' }).value,
      targetIds.map((targetId) => ids.lastIndexOf(targetId)),
    );
    t.is(model.warnings().length, ids.length - new Set(ids).size);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('a reference to a missing id is reported with its own text', async (t) => {
  const missingIds = ['n2', 'n01', 'n0', 'n4', 'm1', 'n9999999'];
  const text = buildInstance('Node', `<children xmi:id="n1" likes="${missingIds.join(' ')}"/><children xmi:id="n3"/>`);
  const { errors } = await open([GRAPH, { name: 'g.xmi', text }]);
  t.deepEqual(
    errors.map(({ message }) => /refers to '(.*)'/.exec(message)[1]),
    missingIds,
  );
});

test('a reference finds an ID attribute whose value has the form of the xmi:ids', async (t) => {
  const model = await loadGraph(
    buildInstance('Node', '<children xmi:id="n1" next="n2"/><children code="n2" size="7"/>'),
  );
  t.is(model.evaluate('next.size', { self: 'n1' }).value, 7);
});

test('an id that has the form of a path or a URI is found whether or not it ends in a counter', async (t) => {
  for (const id of ['/x', '/1', 'urn:a#x', 'urn:a#1']) {
    const model = await loadGraph(
      buildInstance('Node', `<children xmi:id="${id}" size="7"/><children xmi:id="n1" next="${id}"/>`),
    );
    t.is(model.evaluate('next.size', { self: 'n1' }).value, 7, id);
  }
});

test('repeated ids are reported in document order whether or not they end in a counter', async (t) => {
  const elements = ['x', 'x', 'n1', 'n1', 'y', 'y'].map((id) => `<children xmi:id="${id}"/>`);
  const model = await loadGraph(buildInstance('Node', ...elements));
  t.deepEqual(
    model.warnings().map(({ line }) => line),
    [3, 5, 7],
  );
});
