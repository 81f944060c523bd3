// Tests the cases where object order matters: indexed edges in rules, and formulas that sort or select an element.
import test from 'ava';
import fc from 'fast-check';
import { explore } from '../../../../lib/index.js';
import type { RuleText } from '../../../support/henshin-text.js';
import { buildNode, buildToken, COUNT, formatNodeReferences, loadNet, MOVE } from '../../../support/net.js';

const TOKENS = ['a:Node', 't:Token'];
const ROTATE: RuleText = { name: 'rotate', keep: TOKENS, before: ['a.tokens[-1] -> t'], after: ['a.tokens[0] -> t'] };

/** Returns a rule that moves the token at index `from` to index `to` (by default the end) in the next node. */
const createPassRule = (from: number, to?: number): RuleText => ({
  ...MOVE,
  before: [`a.tokens[${from}] -> t`],
  after: [`b.tokens${to === undefined ? '' : `[${to}]`} -> t`],
});

test('explore counts the same queue states as a direct simulation, up to ring rotation', async (t) => {
  const queues = fc.array(fc.array(fc.nat(1), { maxLength: 2 }), { minLength: 2, maxLength: 3 });
  const cases = fc.tuple(queues, fc.constantFrom(0, -1, 1), fc.constantFrom(0, -1, undefined));
  for (const [initialQueues, from, to] of fc.sample(cases, { seed: 1, numRuns: 40 })) {
    const getCanonicalKey = (ring: number[][]) =>
      ring.map((_, index) => JSON.stringify([...ring.slice(index), ...ring.slice(0, index)])).sort()[0];
    const seen = new Map([[getCanonicalKey(initialQueues), initialQueues]]);
    for (const ring of seen.values()) {
      ring.forEach((queue, index) => {
        const [moved, next] = [queue.at(from), (index + 1) % ring.length];
        if (moved === undefined) return;
        const after = ring
          .with(index, queue.toSpliced(from, 1))
          .with(next, to === 0 ? [moved, ...ring[next]] : [...ring[next], moved]);
        if (!seen.has(getCanonicalKey(after))) seen.set(getCanonicalKey(after), after);
      });
    }
    const nodes = initialQueues.map((queue, index) =>
      buildNode({ links: formatNodeReferences([(index + 1) % initialQueues.length]) }, ...queue.map(buildToken)),
    );
    t.is(
      (await explore(await loadNet(nodes, createPassRule(from, to)))).states,
      seen.size,
      JSON.stringify([initialQueues, from, to]),
    );
  }
});

test('explore preserves the order of an indexed list in formulas, trace steps and state models', async (t) => {
  const model = await loadNet([buildNode({}, buildToken(1), buildToken(2), buildToken(3))], ROTATE);
  const result = await explore(model, { properties: ['Exists Eventually nodes.tokens->first().id = 3'], full: true });
  t.is(result.states, 3);
  const [step] = result.properties[0].cause!.trace!.steps;
  t.is(result.model(step.state).evaluate('nodes.tokens.id', { self: '/' }).text, 'Sequence{3, 1, 2}');
  t.like(step.changes, [{ kind: 'set', feature: 'tokens' }]);
  t.regex(JSON.stringify(step.changes), /"after":"\[[^,]*tokens\.2, [^,]*tokens\.0, [^,]*tokens\.1\]"/);
});

test('an edge index can bind a rule parameter or be computed from one', async (t) => {
  const swapRule: RuleText = {
    parameters: ['i', 'x', 'y'],
    keep: [...TOKENS, 'u:Token', 't.id = x', 'u.id = y'],
    before: ['a.tokens[i] -> t', 'a.tokens[i + 1] -> u'],
    after: ['a.tokens[i + 1] -> t', 'a.tokens -> u'],
    conditions: ['x > y'],
  };
  const model = await loadNet([buildNode({}, ...[4, 3, 2, 1].map(buildToken))], swapRule);
  const result = await explore(model, {
    properties: ['Always Eventually nodes.tokens.id = Sequence{1..4}'],
    full: true,
  });
  t.like(result, { states: 24, deadlocks: 1, properties: [{ holds: true }] });
});

test('explore throws with the line for an out-of-range index or an indexed list that a multi-rule fills', async (t) => {
  const nodes = [buildNode({ links: formatNodeReferences([1]) }, buildToken()), buildNode()];
  await t.throwsAsync(explore(await loadNet(nodes, createPassRule(0, 2))), {
    message: /^rules.henshin:\d+:\d+: The index 2 is outside 'tokens'/,
  });
  const gatherRule = { keep: ['a:Node'], multi: [{ keep: TOKENS, after: ['t.node -> a'] }] };
  await t.throwsAsync(explore(await loadNet(nodes, ROTATE, gatherRule)), {
    message: /^rules.henshin:\d+:\d+: .*multi-rule of 'rule1'/,
  });
});

test('explore rejects a sortedBy tie or an any() on a Set only if it affects the result', async (t) => {
  const nodes = [
    buildNode({ size: 1, id: 1, links: formatNodeReferences([2]) }),
    buildNode({ size: 1, id: 2 }),
    buildNode({ size: 2, id: 1 }),
  ];
  const model = await loadNet(nodes, COUNT, { before: ['n:Node', 'n.size = 9'] });
  const checkFormula = async (formula: string) =>
    (await explore(model, { properties: [`Always Next (${formula})`] })).properties[0].holds;
  for (const formula of [
    'nodes->sortedBy(size)->first().id = 1',
    'nodes->sortedBy(size)->at(2).id = 2',
    'let least = nodes->sortedBy(size)->first() in least.id = 1',
    'nodes->sortedBy(size).id = Sequence{1, 2, 1}',
    'nodes->sortedBy(size)->sortedBy(size)->first().id = 1',
    'nodes->sortedBy(size)->first().links->sortedBy(id)->isEmpty()',
    'Set{nodes->any(id = 2), nodes->any(size = 2)}->any(true).id = 2',
  ])
    await t.throwsAsync(checkFormula(formula), { message: /depends on the order of/ }, formula);
  for (const formula of [
    'nodes->sortedBy(size)->first().size = 1',
    'nodes->sortedBy(size)->last().id = 1',
    'nodes->sortedBy(id)->sortedBy(size).id = Sequence{1, 2, 1}',
    'nodes.size->sortedBy(each | each) = Sequence{1, 1, 2}',
    'nodes->select(size > 5)->sortedBy(size)->first().id.oclIsInvalid()',
  ])
    t.true(await checkFormula(formula), formula);
});
