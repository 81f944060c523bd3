import test from 'ava';
import fc from 'fast-check';
import { explore, load, OclError, type Trace } from '../../../../lib/index.js';
import {
  buildNetFiles,
  buildNode,
  buildToken,
  COUNT,
  createArray,
  formatNodeReferences,
  loadNet,
  MOVE,
} from '../../../support/net.js';

type Formula = number[] | { quantifier: string; operator: string; p: Formula; q: Formula };

/** Loads a net with one token on numbered nodes, so that the state space is isomorphic to the graph `links`. */
const loadGraphWalk = (links: number[][]) =>
  loadNet(
    links.map((targets, id) =>
      buildNode({ id, links: formatNodeReferences(targets) }, ...(id === 0 ? [buildToken()] : [])),
    ),
    { ...MOVE, flags: { injectiveMatching: false } },
  );

function formatFormula(formula: Formula): string {
  if (Array.isArray(formula))
    return `nodes->exists(n | n.tokens->notEmpty() and Set{-1${formula.map((id) => `, ${id}`).join('')}}->includes(n.id))`;
  const { quantifier, operator, p, q } = formula;
  return operator.startsWith('Un')
    ? `${quantifier} (${formatFormula(p)}) ${operator} (${formatFormula(q)})`
    : `${quantifier} ${operator} (${formatFormula(p)})`;
}

/** Reference CTL checker: returns the truth of `formula` at each node, by the standard fixed-point iteration. */
function evaluateByFixpoint(formula: Formula, links: number[][]): boolean[] {
  if (Array.isArray(formula)) return links.map((_, id) => formula.includes(id));
  const { quantifier, operator } = formula;
  const [p, q] = [evaluateByFixpoint(formula.p, links), evaluateByFixpoint(formula.q, links)];
  const evaluateNext = (set: boolean[], id: number) =>
    links[id][quantifier === 'Always' ? 'every' : 'some']((to) => set[to]);
  if (operator === 'Next') return links.map((_, id) => evaluateNext(p, id));
  const isWeak = operator === 'Globally' || operator === 'Unless';
  const goal = operator === 'Globally' ? p.map(() => false) : operator === 'Eventually' ? p : q;
  let set = links.map(() => isWeak);
  for (let round = 0; round <= links.length; round++) {
    set = links.map(
      (targets, id) =>
        goal[id] || ((operator === 'Eventually' || p[id]) && (targets.length > 0 ? evaluateNext(set, id) : isWeak)),
    );
  }
  return set;
}

const createGraphArbitrary = (maxSize: number) =>
  fc
    .integer({ min: 1, max: maxSize })
    .chain((size) =>
      fc.array(fc.uniqueArray(fc.nat(size - 1), { maxLength: 3 }), { minLength: size, maxLength: size }),
    );
const createNodeSetArbitrary = (maxSize: number) =>
  fc
    .array(fc.boolean(), { minLength: maxSize, maxLength: maxSize })
    .map((flags) => flags.flatMap((flag, id) => (flag ? id : [])));

test('explore agrees with a fixed-point CTL checker on random nested formulas', async (t) => {
  const createFormulaArbitrary = (depth: number): fc.Arbitrary<Formula> =>
    depth === 0
      ? createNodeSetArbitrary(14)
      : fc.record({
          quantifier: fc.constantFrom('Always', 'Exists'),
          operator: fc.constantFrom('Next', 'Globally', 'Eventually', 'Until', 'Unless'),
          p: createFormulaArbitrary(depth - 1),
          q: fc.oneof(createNodeSetArbitrary(14), createFormulaArbitrary(depth - 1)),
        });
  await fc.assert(
    fc.asyncProperty(
      createGraphArbitrary(14),
      fc.tuple(
        createFormulaArbitrary(1),
        createFormulaArbitrary(2),
        createFormulaArbitrary(2),
        createFormulaArbitrary(3),
      ),
      async (links, formulas) => {
        const { properties } = await explore(await loadGraphWalk(links), { properties: formulas.map(formatFormula) });
        t.deepEqual(
          properties.map(({ holds }) => holds),
          formulas.map((formula) => evaluateByFixpoint(formula, links)[0]),
        );
      },
    ),
    { seed: 8, numRuns: 150 },
  );
});

test('explore returns a valid and shortest witness path', async (t) => {
  await fc.assert(
    fc.asyncProperty(
      createGraphArbitrary(9),
      createNodeSetArbitrary(9),
      fc.uniqueArray(fc.nat(8), { maxLength: 1 }),
      async (links, extraIds, q) => {
        const p = [0, 1, 2, ...extraIds];
        const isWitness = (path: number[]) =>
          q.includes(path.at(-1)!) ||
          (p.includes(path.at(-1)!) && (links[path.at(-1)!].length === 0 || new Set(path).size < path.length));
        const findShortestLength = (path: number[]): number =>
          isWitness(path)
            ? path.length - 1
            : p.includes(path.at(-1)!)
              ? Math.min(...links[path.at(-1)!].map((to) => findShortestLength([...path, to])))
              : Infinity;
        const formula = formatFormula({ quantifier: 'Exists', operator: 'Unless', p, q });
        const trace = (await explore(await loadGraphWalk(links), { properties: [formula] })).properties[0].cause!.trace;
        t.is(trace?.steps.length ?? Infinity, findShortestLength([0]));
        if (!trace) return;
        const path = [
          0,
          ...trace.steps.map(({ match }) =>
            Number(
              match
                .find(({ name }) => name === 'b')!
                .value.split('.')
                .at(-1),
            ),
          ),
        ];
        t.true(
          isWitness(path) &&
            path.slice(1).every((to, index) => p.includes(path[index]) && links[path[index]].includes(to)),
        );
        t.is(trace.loop, new Set(path).size < path.length ? path.indexOf(path.at(-1)!) : undefined);
      },
    ),
    { seed: 8, numRuns: 150 },
  );
});

test('a trace step has the rule, the match and the changes, and the cause has subexpression values', async (t) => {
  const { properties } = await explore(await loadNet([], COUNT), { properties: ['Always Globally count < 1'] });
  const changes = [{ kind: 'set' as const, object: 'net.xmi#/', feature: 'count', before: '0', after: '1' }];
  const match = [
    { name: 'net', value: 'net.xmi#/' },
    { name: 'n', value: '0' },
  ];
  const trace: Trace = { kind: 'counterexample', start: 0, steps: [{ rule: 'count', match, changes, state: 1 }] };
  const causes = [
    { expression: 'count < 1', value: 'false', causes: [{ expression: 'count', value: '1', causes: [] }] },
  ];
  t.deepEqual(properties[0].cause, { expression: 'Always Globally count < 1', value: 'false', trace, causes });
});

test('explore stops on an infinite state space once all properties are decided or maxStates is reached', async (t) => {
  const result = await explore(await loadNet([], COUNT), {
    properties: [
      'Always Eventually count = 20',
      'Always Globally (Exists Eventually count = 30)',
      'let c = count in Always Next count = c + 1',
    ],
    maxStates: 1000,
  });
  t.deepEqual(
    result.properties.map(({ holds }) => holds),
    [true, null, true],
  );
  t.like(result, { states: 1000, complete: false, limit: 'states', deadlocks: 0 });
  t.like(await explore(await loadNet([], COUNT), { properties: ['Exists Eventually count = 20'] }), {
    states: 21,
    limit: undefined,
  });
});

test('explore calls onProgress and returns holds: null when the timeout expires', async (t) => {
  const progressCounts: number[] = [];
  const options = {
    properties: ['Always Globally count >= 0'],
    timeout: 400,
    onProgress: ({ states }: { states: number }) => progressCounts.push(states),
  };
  const result = await explore(await loadNet([], COUNT), options);
  t.like(result, { limit: 'time', properties: [{ holds: null }] });
  t.true(progressCounts.length > 0);
});

test('the explore timeout interrupts a single long evaluation and leaves the model usable', async (t) => {
  const model = await loadNet([], COUNT);
  const properties = ['Exists Next true', `Exists Next '${'a'.repeat(60)}'.matches('(a+)+b')`];
  const result = await explore(model, { properties, timeout: 1000 });
  t.like(result, { limit: 'time', properties: [{ holds: true }, { holds: null }] });
  t.like(await explore(model, { properties: [properties[0]], timeout: 1e12 }), { properties: [{ holds: true }] });
});

test('a temporal operand that is invalid or null counts as false', async (t) => {
  const formulas = [
    'Exists Next 1 / 0 > 0',
    'Always Next null',
    'let bad = 1 / 0 in Always Next bad.oclIsInvalid()',
    'invalid',
  ];
  const { properties } = await explore(await loadNet([], COUNT), { properties: formulas });
  t.deepEqual(
    properties.map(({ holds }) => holds),
    [false, false, true, false],
  );
});

test('oclContainer, oclContents and oclType read the current state under a temporal operator', async (t) => {
  const formula =
    "Always Next nodes.tokens->forAll(x | x.oclContainer() = nodes->last() and nodes->last().oclContents()->includes(x) and x.oclType().name = 'Token')";
  t.true((await explore(await loadGraphWalk([[1], []]), { properties: [formula] })).properties[0].holds);
});

test('explore throws for a non-Boolean formula or one that depends on an unspecified order', async (t) => {
  const model = await loadNet(
    createArray(2, () => buildNode({ links: formatNodeReferences([0, 1]) }, buildToken())),
    MOVE,
  );
  await t.throwsAsync(explore(model, { properties: ['count'] }), {
    instanceOf: OclError,
    message: /must be a Boolean/,
  });
  await t.throwsAsync(explore(model, { properties: ['true', 'Always Next nodes->first().on'] }), {
    message: /^<property 2>:1:13: .*order of 'nodes'/,
  });
});

test('order dependence is detected through variables, iterators and operation calls', async (t) => {
  const ocl = `context Net
    def: all() : OrderedSet(Node) = nodes
    def: head(list : OrderedSet(Node)) : Node = list->first()`;
  const files = {
    ...buildNetFiles(
      [buildNode({ id: 1, links: formatNodeReferences([1]) }, buildToken()), buildNode({ id: 2 }, buildToken())],
      MOVE,
    ),
    'm.ocl': ocl,
  };
  const model = await load(Object.entries(files).map(([name, text]) => ({ name, text })));
  const checkFormula = async (formula: string) =>
    (await explore(model, { properties: [`Always Next (${formula})`] })).properties[0].holds;
  for (const formula of [
    'let all = nodes.tokens in all->first().id = 0',
    'nodes.tokens->any(true).id = 0',
    'nodes.tokens->iterate(x; last : Token = null | x).id = 0',
    'Sequence{nodes.tokens}->forAll(list | list->last().id = 0)',
    'Token.allInstances()->asSequence()->at(1).id = 0',
    'nodes.tokens = nodes.tokens->reverse()',
    'head(all().tokens.node->asOrderedSet()->including(nodes->any(id = 1))).on',
  ]) {
    await t.throwsAsync(checkFormula(formula), { message: /depends on the order of/ }, formula);
  }
  for (const formula of [
    'nodes->any(id = 2).tokens->size() = 2',
    'nodes.tokens->iterate(x; sum : Integer = 0 | if x.id = 0 then sum + 1 else sum endif) = 2',
    'head(all()->sortedBy(id)).id = 1',
    'nodes.tokens.node->first().id = 2',
    'nodes.tokens->asSet() = Token.allInstances()',
  ]) {
    t.true(await checkFormula(formula), formula);
  }
});
