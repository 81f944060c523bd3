import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import test from 'ava';
import fc from 'fast-check';
import { load } from '../../../../lib/index.js';
import { connect, exportTo } from '../../../../lib/tools/ecore-js/index.js';
import {
  applyEdit,
  dumpState,
  editSequenceArbitrary,
  FAST_CHECK_OPTIONS,
  loadFirm,
  loadSchool,
} from '../../../support/random-edits.js';

const Ecore = createRequire(import.meta.url)('ecore/dist/ecore.xmi.js');
const [firm, school] = [await loadFirm(), await loadSchool()];

/** Builds a tree of three nodes with the ecore.js API and connects to its resource set. */
async function createConnectedTree() {
  const Node = Ecore.EClass.create({ name: 'Node' });
  const [next, previous] = ['next', 'previous'].map((name) => Ecore.EReference.create({ name, eType: Node }));
  next.set('eOpposite', previous);
  previous.set('eOpposite', next);
  Node.get('eStructuralFeatures').addAll(
    Ecore.EAttribute.create({ name: 'name', eType: Ecore.EString }),
    Ecore.EAttribute.create({ name: 'weight', eType: Ecore.EInt }),
    Ecore.EAttribute.create({ name: 'tags', eType: Ecore.EString, upperBound: -1 }),
    Ecore.EReference.create({ name: 'children', eType: Node, upperBound: -1, containment: true }),
    Ecore.EReference.create({ name: 'friends', eType: Node, upperBound: -1 }),
    Ecore.EAttribute.create({ name: 'extra', eType: Ecore.JSObject }),
    next,
    previous,
  );
  const [root, a, b] = ['root', 'a', 'b'].map((name) => Node.create({ name }));
  root.get('children').addAll(a, b);
  const resourceSet = Ecore.ResourceSet.create();
  const resource = resourceSet.create({ uri: 'tree' });
  resource.get('contents').add(root);
  const rules = [{ name: 'tree.ocl', text: 'context Node inv light: weight < 10 inv fewTags: tags->size() < 2' }];
  return { Node, root, a, b, resourceSet, resource, rules, connection: await connect(resourceSet, { rules }) };
}

test("a connection returns the caller's EObjects in query results and violations", async (t) => {
  const { root, a, b, connection } = await createConnectedTree();
  t.is((connection.evaluate('children', { self: root }).value as unknown[])[1], b);
  t.is(connection.evaluate('other.oclContainer()', { variables: { other: a } }).value, root);
  t.true(connection.validate().valid);
  b.set('weight', 12);
  t.is(connection.validate().violations[0].eObject, b);
});

test('a connection derives the opposite of a one-sided link and accepts a previous model as pre', async (t) => {
  const { a, b, connection } = await createConnectedTree();
  const pre = connection.model;
  a.set('next', b);
  t.is(connection.evaluate('previous', { self: b }).value, a);
  t.is(connection.evaluate('next@pre', { self: a, pre }).value, null);
});

test('a connection reports a reference to a detached object as unresolved until it is reattached', async (t) => {
  const { root, a, b, connection } = await createConnectedTree();
  a.get('friends').add(b);
  root.get('children').remove(b);
  t.like(connection.validate(), { objects: 2, structural: [{ kind: 'unresolved-reference' }] });
  a.get('children').add(b);
  t.like(connection.validate(), { objects: 3, valid: true });
  t.is(connection.evaluate('friends->first()', { self: a }).value, b);
});

test('a connection detects a push on a many-valued attribute, which emits no event', async (t) => {
  const { a, connection } = await createConnectedTree();
  a.get('tags').push('x', 'y');
  t.is(connection.validate().violations[0].constraint, 'Node::fewTags');
});

type Tree = Awaited<ReturnType<typeof createConnectedTree>>;

const SILENT_CHANGES: [title: string, change: (tree: Tree) => unknown, expression: string, expected: unknown][] = [
  ['a write to values', ({ a }) => (a.values.weight = 12), 'weight', 12],
  ['a replaced values object', ({ a }) => (a.values = { ...a.values, weight: 12 }), 'weight', 12],
  ['a deleted value', ({ a }) => delete a.values.name, 'name', null],
  ['a function value', ({ a }) => (a.values.weight = () => 12), 'weight', 12],
  ['a reference written to values', ({ a, b }) => (b.values.next = a), 'previous.name', 'b'],
  ['a push on the array of an EList', ({ a, b }) => a.get('friends').array().push(b), 'friends->size()', 1],
  [
    'a reordered EList',
    ({ root }) => root.get('children').array().reverse(),
    'oclContainer().oclAsType(Node).children->first().name',
    'b',
  ],
  [
    'a child removed from the array of an EList',
    ({ root }) => root.get('children').array().pop(),
    'Node.allInstances()->size()',
    2,
  ],
  ['a mutated JSObject', ({ a }) => (a.get('extra').size = 2), 'extra', '{"size":2}'],
];

for (const [title, applyChange, expression, expected] of SILENT_CHANGES) {
  test(`a connection detects ${title}, which emits no event`, async (t) => {
    const tree = await createConnectedTree();
    const { a, connection } = tree;
    a.set('extra', { size: 1 });
    t.not(connection.evaluate(expression, { self: a }).value, expected);
    t.true(connection.validate().valid);
    applyChange(tree);
    t.is(connection.validate().valid, expression !== 'weight');
    t.is(connection.evaluate(expression, { self: a }).value, expected);
    t.is(connection.model, connection.model);
  });
}

test('a connection parses strings by attribute type and reports an ill-typed value until it is replaced', async (t) => {
  const { a, connection } = await createConnectedTree();
  a.set('weight', 'heavy');
  t.regex(connection.validate().errors[0].message, /Node::weight takes values of EInt, not 'heavy'/);
  t.throws(() => connection.evaluate('1'));
  a.set('weight', '7');
  t.is(connection.evaluate('weight + 1', { self: a }).value, 8);
  connection.disconnect();
  a.set('weight', 70);
  t.true(connection.validate().valid);
});

test('validate in a change listener sees the change even if the listener was added before connect', async (t) => {
  const { a, resourceSet, rules } = await createConnectedTree();
  const verdicts: boolean[] = [];
  a.on('change', () => verdicts.push(connection.validate().valid));
  const [connection, other] = [await connect(resourceSet, { rules }), await connect(resourceSet, { rules })];
  other.disconnect();
  a.set('weight', 12).set('weight', 1);
  t.deepEqual(verdicts, [false, true]);
  a.off();
  a.set('weight', 12);
  t.false(connection.validate().valid);
});

test('a violation keeps its eObject after that object is removed from the resource', async (t) => {
  const { Node, root, b, connection } = await createConnectedTree();
  b.set('weight', 12);
  const report = connection.validate();
  root.get('children').remove(b);
  connection.validate();
  root.get('children').add(Node.create({ name: 'b' }));
  connection.validate();
  t.is(report.violations[0].eObject, b);
});

test('a connection handles resources with the same URI and tuples with an eClass part', async (t) => {
  const { Node, root, resourceSet, connection } = await createConnectedTree();
  const [resource, heavy] = [Ecore.Resource.create({ uri: 'tree' }), Node.create({ weight: 12 })];
  resourceSet.get('resources').add(resource);
  resource.get('contents').add(heavy);
  t.is(connection.validate().violations[0].eObject, heavy);
  const { value } = connection.evaluate('Tuple{eClass = self, values = 1}', { self: root });
  t.is((value as { eClass: unknown }).eClass, root);
});

test('a connection accepts any value for JSObject and rejects an array for other single-valued features', async (t) => {
  const { root, a, b, connection } = await createConnectedTree();
  const cyclic: unknown[] = [];
  cyclic.push(cyclic);
  root.set('extra', cyclic);
  a.set('extra', { x: [1] });
  t.is(connection.evaluate('extra', { self: a }).value, '{"x":[1]}');
  a.set({ weight: [1, 2], next: [root, b] });
  t.deepEqual(
    connection.validate().errors.map(({ message }) => message),
    ['Node::weight takes values of EInt, not a JavaScript Array.', 'Node::next takes one object, not several.'],
  );
});

test('a connection updated by random changes equals a new connection', async (t) => {
  const steps = fc.array(fc.array(fc.noBias(fc.nat(99)), { minLength: 4, maxLength: 4 }), {
    minLength: 20,
    maxLength: 40,
  });
  const property = fc.asyncProperty(steps, async (actions) => {
    const { Node, root, a, b, resourceSet, resource, rules, connection } = await createConnectedTree();
    const nodes = [root, a, b];
    const isAncestor = (ancestor: typeof a, descendant: typeof a): boolean =>
      ancestor === descendant ||
      ancestor
        .get('children')
        .array()
        .some((child: never) => isAncestor(child, descendant));
    const detachNode = (node: typeof a) => {
      for (const list of [resource.get('contents'), ...nodes.map((parent) => parent.get('children'))])
        if (list.contains(node)) list.remove(node);
      node.eContainer = undefined;
    };
    for (const [action, first, second, check] of actions) {
      const [x, y] = [nodes[first % nodes.length], nodes[second % nodes.length]];
      [
        () => x.get('children').add(nodes[nodes.push(Node.create({ name: `n${nodes.length}` })) - 1]),
        () => detachNode(x),
        () => isAncestor(x, y) || (detachNode(x), y.get('children').add(x)),
        () => (detachNode(x), resource.get('contents').add(x)),
        () => x.get('friends')[x.get('friends').contains(y) ? 'remove' : 'add'](y),
        () => x.set('weight', second),
      ][action % 6]();
      if (check % 3 === 0) connection.validate();
    }
    const fresh = await connect(resourceSet, { rules });
    assert.deepEqual(dumpState(connection.model), dumpState(fresh.model));
    const listFindings = ({ violations, structural }: ReturnType<typeof connection.validate>) =>
      [...violations, ...structural].map(({ object, message }) => object + message).sort();
    assert.deepEqual(listFindings(connection.validate()), listFindings(fresh.validate()));
  });
  await t.notThrowsAsync(fc.assert(property, FAST_CHECK_OPTIONS));
});

test('exportTo followed by connect round-trips a randomly edited model', async (t) => {
  const property = fc.asyncProperty(editSequenceArbitrary, async (edits) => {
    const [model, resourceSet] = [edits.reduce(applyEdit, firm), Ecore.ResourceSet.create()];
    exportTo(resourceSet, model);
    assert.equal(String((await connect(resourceSet)).model.diff(model)), 'No differences.\n');
  });
  await t.notThrowsAsync(fc.assert(property, { ...FAST_CHECK_OPTIONS, numRuns: FAST_CHECK_OPTIONS.numRuns / 5 }));
});

test('exportTo keeps embedded OCL, reuses a registered package and rejects invalid arguments', async (t) => {
  const files = ['samples/library/library.ecore', 'samples/library/invalid.xmi'];
  const [model, resourceSet] = [await load(files), Ecore.ResourceSet.create()];
  const [first] = exportTo(resourceSet, model);
  const listConstraintNames = ({ violations }: { violations: readonly { constraint: string }[] }) =>
    violations.map(({ constraint }) => constraint);
  t.notDeepEqual(listConstraintNames(model.validate()), []);
  t.deepEqual(listConstraintNames((await connect(resourceSet)).validate()), listConstraintNames(model.validate()));
  const [second] = exportTo(resourceSet, await model.withInstances(['samples/library/valid.xmi']));
  t.is(second.get('contents').first().eClass, first.get('contents').first().eClass);
  t.throws(() => exportTo(resourceSet, model), { message: /has a resource .* already/ });
  t.throws(() => exportTo(first, model), { message: /Give a ResourceSet/ });
  t.throws(() => exportTo(resourceSet, load(files) as never), { message: /await load/ });
  t.throws(() => exportTo(resourceSet, school), { message: /UML or USE/ });
});

test('connect applies rules that import an .ecore file to the classes in the resource set', async (t) => {
  const resourceSet = Ecore.ResourceSet.create();
  const [resource] = exportTo(
    resourceSet,
    await load(['samples/civil-status/people.ecore', 'samples/civil-status/single.xmi']),
  );
  const connection = await connect(resourceSet, { rules: ['samples/civil-status/people.ocl'] });
  resource.get('contents').first().get('persons').first().set('civstat', 'married');
  t.like(connection.validate().violations, [{ constraint: 'Person::marriedWithSpouse' }]);
});
