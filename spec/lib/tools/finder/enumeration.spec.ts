// Compares the finder's outcomes with exhaustive enumeration of a small scope. `RUNS` sets the number of expressions
// for each test, and `SEED` selects them.
import test from 'ava';
import fc from 'fast-check';
import { find, generateConstraints, load, OclError, type Model, type ModelObject } from '../../../../lib/index.js';
import { searchInstances } from '../../../../lib/tools/finder/search.js';
import { createExhaustiveScope, NODE_EXPRESSIONS, QUANTIFIED_CONDITIONS } from '../../../support/exhaustive-scopes.js';

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 20);
const HAS_NODE = 'Node.allInstances()->exists(oclIsTypeOf(Node))';
const HAS_LISTED_VALUES = 'Node.allInstances()->forAll(n = null or n = 0 or n = 2)';

const SCOPES = {
  standard: await createExhaustiveScope('standard', SEED % 2 === 1),
  use: await createExhaustiveScope('use', SEED % 2 === 0),
};

/** The scope of Integers and the requirements that make the finder choose each encoding of numbers. */
const ENCODINGS = {
  'one-hot': { values: { Integer: '0,2' }, requirements: [] },
  'bit-vector': { values: { Integer: '0..128' }, requirements: [HAS_LISTED_VALUES] },
  // The attribute `spare` must have a value that is none of the few that the finder tries first, so that it falls back
  // to SMT integers.
  symbolic: { values: {}, requirements: [HAS_LISTED_VALUES, 'Node.allInstances()->forAll(spare = 77 * 77)'] },
};

function canEvaluate(model: Model, expression: string): boolean {
  try {
    return !!model.evaluate(expression);
  } catch (error) {
    if (error instanceof OclError) return false;
    throw error;
  }
}

function formatResult(expression: string): string {
  return `let v = (${expression}) in if v.oclIsInvalid() then 'invalid' else if v = null then 'null' else v.toString() endif endif`;
}

/** Returns the distinct elements of `values`, in ascending order of frequency. */
function sortByFrequency(values: string[]): string[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(a)! - counts.get(b)!);
}

for (const [index, [dialect, encoding]] of (
  [
    ['standard', 'one-hot'],
    ['use', 'one-hot'],
    ['standard', 'bit-vector'],
    ['use', 'bit-vector'],
    ['standard', 'symbolic'],
    ['use', 'symbolic'],
  ] as const
).entries()) {
  test.serial(`find: the values of expressions agree with enumeration (${dialect}, ${encoding})`, async (t) => {
    const { inputs, scope, states } = SCOPES[dialect];
    const { values, requirements } = ENCODINGS[encoding];
    const model = await load(inputs, { dialect });
    const undecided = new Set<string>();
    const assertOutcome = async (expected: string, requirement: string) => {
      const options = { scope: { ...scope, ...values }, require: [HAS_NODE, ...requirements, requirement] };
      const { outcome, reason } = await find(model, { ...options, explain: false }).catch((error: OclError) => ({
        outcome: /cannot translate/.test(error.message) ? 'unknown' : 'error',
        reason: error.message,
      }));
      if (encoding !== 'one-hot' && outcome === 'unknown') undecided.add(requirement);
      else t.is(outcome, expected, `${requirement}: ${reason}`);
    };
    // The finder expands a range such as `1..n` element by element. That is fast and exact only in the one-hot
    // encoding, which has one Boolean for each possible value of `n`, so skip ranges otherwise.
    const expressions = NODE_EXPRESSIONS.filter((expression) => encoding === 'one-hot' || !expression.includes('..'))
      .map((expression) => `Node.allInstances()->collect(me | ${formatResult(expression)})`)
      .filter((expression) => canEvaluate(states[0], expression));
    for (const texts of fc.sample(expressions, { seed: 100 * SEED + index, numRuns: RUNS })) {
      const results = sortByFrequency(states.flatMap((state) => state.evaluate(texts).value as string[]));
      const literals = results.map((value) => `'${value}'`);
      // Search for the rarest result: if the finder's encoding wrongly excludes some states, that is the one it most
      // likely misses.
      await assertOutcome('found', `${texts}->includes(${literals[0]})`);
      await assertOutcome('none', `not Set{${literals}}->includesAll(${texts})`);
    }
    t.log(`${undecided.size} requirements were undecided.`);
    t.true(undecided.size < RUNS / 2, [...undecided].join('\n'));
  });
}

for (const [index, dialect] of (['standard', 'use'] as const).entries()) {
  test.serial(`find: all-different and lazy instantiation agree with enumeration (${dialect})`, async (t) => {
    const { inputs, scope, states } = SCOPES[dialect];
    const model = await load(inputs, { dialect });
    const constraints = QUANTIFIED_CONDITIONS.map((body) => `Node.allInstances()->forAll(me | ${body})`).filter(
      (constraint) => canEvaluate(states[0], constraint),
    );
    // Extra conditions that force links to exist. Without them, the finder satisfies most `forAll`s with empty
    // collections.
    const demands = fc.subarray(['x.kids->size() = 2', 'x.next <> x', 'x.next <> null', 'x.n = x.next.n', 'x.n <> 0']);
    const samples = fc.sample(fc.tuple(constraints, demands), { seed: 100 * SEED + index, numRuns: 2 * RUNS });
    const outcomes = new Set<string>();
    for (const [constraint, conditions] of samples) {
      const demand = `Node.allInstances()->size() = 2 and Node.allInstances()->forAll(x | ${[...conditions, 'true'].join(' and ')})`;
      const expected = states.some((state) => state.evaluate(`(${demand}) and ${constraint}`).value === true);
      const options = { scope: { ...scope, Integer: '0,2' }, require: [HAS_NODE, demand, constraint], explain: false };
      const { outcome, reason } = await searchInstances(model, options, 0);
      t.is(outcome, expected ? 'found' : 'none', `${demand} and ${constraint}: ${reason}`);
      outcomes.add(outcome);
    }
    t.is(outcomes.size, 2);
  });
}

test.serial(
  'find: agrees with enumeration on whether generated constraints can be satisfied and violated',
  async (t) => {
    const { inputs, scope, states } = SCOPES.standard;
    const { text, constraints } = generateConstraints(await load(inputs), { count: Math.ceil(RUNS / 3), seed: SEED });
    const model = await load([...inputs, { name: 'rules.ocl', text }]);
    for (const { name, context, expression } of constraints) {
      const satisfiesConstraint = (state: Model) =>
        (state.evaluate(`${context}.allInstances()`).value as ModelObject[]).every(
          (self) => state.evaluate(expression, { self }).value === true,
        );
      const results = new Set(states.map(satisfiesConstraint));
      const options = {
        scope: { ...scope, Integer: '0,2' },
        require: [HAS_NODE],
        explain: false,
        ignore: constraints.map((other) => other.name).filter((other) => other !== name),
      };
      t.is((await find(model, options)).outcome, results.has(true) ? 'found' : 'none', expression);
      t.is(
        (await find(model, { ...options, follows: name })).outcome,
        results.has(false) ? 'found' : 'none',
        expression,
      );
    }
  },
);
