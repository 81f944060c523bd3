// The expected state counts are the published numbers of unlabelled graphs, functions and rooted trees.
import test from 'ava';
import fc from 'fast-check';
import { explore } from '../../../../lib/index.js';
import type { RuleText } from '../../../support/henshin-text.js';
import { buildNode, buildToken, createArray, formatNodeReferences, loadNet, MOVE } from '../../../support/net.js';

const createLinkRule = (feature: string, injectiveMatching = true): RuleText => ({
  keep: ['a:Node', 'b:Node'],
  after: [`a.${feature} -> b`],
  flags: { injectiveMatching },
});

const countStates = async (nodes: string[], ...rules: RuleText[]) =>
  (await explore(await loadNet(nodes, ...rules))).states;
const createBlankNodes = (count: number) => createArray(count, () => buildNode());

test('explore counts directed and undirected graphs up to isomorphism', async (t) => {
  t.is(await countStates(createBlankNodes(4), createLinkRule('links')), 218);
  t.is(await countStates(createBlankNodes(4), createLinkRule('links', false)), 3044);
  t.is(await countStates(createBlankNodes(7), createLinkRule('peers')), 1044);
});

test('explore counts functional graphs up to isomorphism, which color refinement alone cannot distinguish', async (t) => {
  const loops = createArray(7, (index) => buildNode({ next: formatNodeReferences([index]) }));
  t.is(await countStates(loops, createLinkRule('next', false)), 343);
});

test('explore counts growing rooted trees up to isomorphism', async (t) => {
  const growRule = {
    parameters: ['n'],
    keep: ['net:Net', 'a:Node'],
    before: ['net.count = n'],
    after: ['net.count = n + 1', 'b:Node', 'a.children -> b'],
    conditions: ['n < 7'],
  };
  t.is(await countStates(createBlankNodes(1), growRule), 1 + 1 + 2 + 4 + 9 + 20 + 48 + 115);
});

test('explore handles 60 interchangeable objects without factorial blow-up', async (t) => {
  const takeRule = { keep: ['a:Node'], before: ['t:Token', 'a.tokens -> t'] };
  t.is(await countStates([buildNode({}, ...createArray(60, () => buildToken()))], takeRule), 61);
  t.is(
    await countStates(
      createArray(20, () => buildNode({}, buildToken())),
      takeRule,
    ),
    21,
  );
});

test('explore merges the rotations of a ring unless one node is distinguished', async (t) => {
  const createRing = (id: number) =>
    createArray(6, (index) => buildNode({ links: formatNodeReferences([(index + 1) % 6]), id: index === 0 ? id : 0 }));
  const lightRule = { keep: ['a:Node'], before: ['a.on = false'], after: ['a.on = true'] };
  t.is(await countStates(createRing(0), lightRule), 14);
  t.is(await countStates(createRing(1), lightRule), 64);
});

test('formulas with object variables have the same results with and without symmetry reduction', async (t) => {
  const dropRule = { name: 'drop', keep: ['a:Node', 'a.on = true'], before: ['t:Token', 'a.tokens -> t'] };
  const atoms = [
    'x.node = y.node',
    'x.node = home',
    'y.node.on',
    'x = y',
    'x.node.oclIsInvalid()',
    'Token.allInstances()->includes(y)',
    'home.tokens->includesAll(pair.both)',
    'home.tokens->includes(pair.boxed)',
    'home.tokens->exists(z | z <> x and Exists Next z.node = y.node)',
  ];
  const operator = fc.constantFrom(
    ...['Always', 'Exists'].flatMap((q) => ['Next', 'Globally', 'Eventually'].map((o) => `${q} ${o}`)),
  );
  const body = fc
    .tuple(fc.array(operator, { minLength: 1, maxLength: 3 }), fc.constantFrom('', 'not '), fc.constantFrom(...atoms))
    .map(([operators, not, atom]) => `${operators.join(' ')} ${not}(${atom})`);
  const board = fc.record({
    size: fc.integer({ min: 2, max: 4 }),
    both: fc.boolean(),
    sinks: fc.nat(2),
    homes: fc.array(fc.nat(3), { minLength: 2, maxLength: 3 }),
  });
  const seenVerdicts = new Set();
  await fc.assert(
    fc.asyncProperty(
      board,
      fc.array(body, { minLength: 4, maxLength: 4 }),
      async ({ size, both, sinks, homes }, bodies) => {
        const createNodes = (hasDistinctIds: boolean) =>
          createArray(size, (index) => {
            const links = formatNodeReferences([
              ...new Set([(index + 1) % size, (index + (both ? size - 1 : 1)) % size]),
            ]);
            const tokens = homes.flatMap((home, id) =>
              home % size === index ? buildToken(hasDistinctIds ? id + 1 : 0) : [],
            );
            return buildNode(
              { links, id: hasDistinctIds ? index : 0, on: sinks > 0 && index % sinks === 0 },
              ...tokens,
            );
          });
        const createCountQuery = (text: string) =>
          `Token.allInstances()->collect(x | Token.allInstances()->select(y | let home = x.node, pair = Tuple{both = Set{x, y}, boxed : OclAny = y} in ${text}))->size()`;
        const properties = bodies.flatMap((text) => [0, 2, 4].map((count) => `${createCountQuery(text)} > ${count}`));
        const [merged, unmerged] = await Promise.all(
          [false, true].map(async (hasDistinctIds) =>
            explore(await loadNet(createNodes(hasDistinctIds), MOVE, dropRule), { properties }),
          ),
        );
        const verdicts = unmerged.properties.map(({ holds }) => holds);
        for (const verdict of verdicts) seenVerdicts.add(verdict);
        t.deepEqual(
          merged.properties.map(({ holds }) => holds),
          verdicts,
        );
      },
    ),
    { seed: 8, numRuns: 30 },
  );
  t.deepEqual(seenVerdicts, new Set([true, false]));
});

test('a variable tracks its own object among two interchangeable tokens', async (t) => {
  const model = await loadNet(
    [buildNode({ links: formatNodeReferences([1]) }, buildToken(), buildToken()), buildNode()],
    MOVE,
  );
  const { properties, states, trackedStates } = await explore(model, {
    full: true,
    properties: [
      'Token.allInstances()->forAll(x | let home = x.node in (Exists Next x.node = home) and (Exists Next x.node <> home))',
      'Token.allInstances()->exists(x | let home = x.node in Always Next x.node <> home)',
      'let all = nodes.tokens->asSet() in Always Eventually nodes.tokens->asSet() = all',
    ],
  });
  t.deepEqual(
    properties.map(({ holds }) => holds),
    [true, false, true],
  );
  t.is(states, 3);
  t.true(trackedStates > 0);
});

test('a variable bound to a deleted object does not match a newly created one', async (t) => {
  const renewRule = { keep: ['a:Node'], before: ['t:Token', 'a.tokens -> t'], after: ['u:Token', 'a.tokens -> u'] };
  const { properties, states } = await explore(await loadNet([buildNode({}, buildToken())], renewRule), {
    properties: [
      'nodes.tokens->forAll(x | Always Next Always Globally nodes.tokens->excludes(x) and x.id.oclIsInvalid() and x.oclIsTypeOf(Token))',
    ],
    full: true,
  });
  t.deepEqual([properties[0].holds, states], [true, 1]);
});
