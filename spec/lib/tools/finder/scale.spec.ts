// Tests of scopes with hundreds of objects, and of failures of the solver.
import test from 'ava';
import { find, load, type FindOptions } from '../../../../lib/index.js';
import { loadZ3, type Z3Runtime } from '../../../../lib/tools/finder/logic/z3.js';

async function findInUseModel(text: string, options: FindOptions, script?: string) {
  const scripts = script ? [{ name: 'partial.soil', text: script }] : [];
  return find(await load([{ name: 'm.use', text: `model M ${text}` }, ...scripts], { partial: true }), options);
}

const TICKETS = 'class T attributes n : Integer m : Integer code : String end constraints context T';
const TREE = 'class N end association R between N [0..1] role up N [0..2] role down end constraints context N';

for (const [title, text, scope] of [
  ['unbounded unique Integers', `${TICKETS} inv: n > 7000 and T.allInstances()->isUnique(n)`, { T: 300 }],
  [
    'pairwise different Integers',
    `${TICKETS} inv: n >= 10 inv: not T.allInstances()->exists(t | t <> self and t.n = self.n)`,
    { T: 400, Integer: '1..410' },
  ],
  [
    'a compound key',
    `${TICKETS} inv: n > 0 and m > 0 inv: T.allInstances()->forAll(a, b | a.n = b.n and a.m = b.m implies a = b)`,
    { T: 140, Integer: '1..12' },
  ],
  [
    'unique Strings of letters',
    `${TICKETS} inv: code.matches('[A-Z]+') and T.allInstances()->isUnique(code)`,
    { T: 100 },
  ],
  [
    'a rule over all triples',
    `${TICKETS} inv: n > 0 and m > 0 inv: T.allInstances()->forAll(a, b | a.n < b.n and b.n < self.n implies a.m > self.m)`,
    { T: 60, Integer: '1..50' },
  ],
  ['one acyclic tree', `${TREE} inv: up->closure(up)->excludes(self) and N.allInstances()->one(up = null)`, { N: 200 }],
] as const) {
  test.serial(`find: finds a large instance with ${title}`, async (t) => {
    const { outcome, instances, reason } = await findInUseModel(text, { scope });
    t.is(outcome, 'found', reason);
    const [[name, count]] = Object.entries(scope);
    t.is(instances[0].evaluate(`${name}.allInstances()->size()`).value, count);
    t.true(instances[0].validate().valid);
  });
}

test.serial('find: finds a large instance if only a constraint demands its size', async (t) => {
  const text = `${TICKETS} inv: n > 0 and T.allInstances()->isUnique(n) and T.allInstances()->size() >= 140`;
  t.is((await findInUseModel(text, { scope: { T: '1..150', Integer: '1..150' } })).outcome, 'found');
});

test.serial('find: refutes more unique values than the scope has, with the conflict', async (t) => {
  const text = `${TICKETS} inv positive: n > 0 inv key: T.allInstances()->isUnique(n)`;
  t.like(await findInUseModel(text, { scope: { T: 25, Integer: '1..24' } }), {
    outcome: 'none',
    conflict: { minimal: true, premises: [{ name: 'T::positive' }, { name: 'T::key' }] },
  });
});

test.serial('find: the conflict of a large partial state names the facts and invariants', async (t) => {
  const text = `class Row end class Seat attributes n : Integer end association In between Row [1] Seat [5] end
    constraints context Row inv distinct: seat->isUnique(n)`;
  const script = Array.from({ length: 45 }, (_, index) => {
    const row = `r${Math.floor(index / 5)}`;
    return `${index % 5 ? '' : `!create ${row} : Row`}\n!create s${index} : Seat\n!insert (${row}, s${index}) into In`;
  });
  const { conflict } = await findInUseModel(
    text,
    { scope: { Row: '9..10' } },
    `${script.join('\n')}\n!s6.n := 1\n!s8.n := 1`,
  );
  t.deepEqual(
    conflict!.premises.map(({ name }) => name),
    ['Row::distinct', 's6.n', 's8.n', 'links'],
  );
});

const FACTORING = `${TICKETS} inv: n > 1 and m > 1 and n * m = 998244359987710471`;
const FACTORING_SCOPE = { T: 10, Integer: '0..4000000000' };

/** Allocates Z3's heap of 2 GiB, which touches no memory, except for `freeMebibytes`. */
function exhaustHeap({ module }: Z3Runtime, freeMebibytes: number) {
  const { _malloc: allocate } = module as unknown as { _malloc(size: number): number };
  const top = allocate(2 ** 28) + 2 ** 28;
  allocate(2 ** 31 - top - freeMebibytes * 2 ** 20);
}

/** Enough for the 20 MiB stack of the solver's thread, but not for solving. */
const THREAD_MEBIBYTES = 21;

for (const [stage, prepareRuntime] of [
  ['while clauses are added', (runtime: Z3Runtime) => exhaustHeap(runtime, 1)],
  [
    'on its own thread',
    (runtime: Z3Runtime) => {
      const check = runtime.z3.solver_check_assumptions;
      runtime.z3.solver_check_assumptions = (...args) => (exhaustHeap(runtime, THREAD_MEBIBYTES), check(...args));
    },
  ],
] as const) {
  test.serial(`find: returns unknown if the solver runs out of memory ${stage}, and can solve again`, async (t) => {
    (await loadZ3()).recordCrash('a heap without free blocks is needed');
    prepareRuntime(await loadZ3());
    t.like(await findInUseModel(FACTORING, { scope: FACTORING_SCOPE }), {
      outcome: 'unknown',
      reason: 'The solver ran out of memory. Narrow the scope.',
    });
    t.is((await findInUseModel(TICKETS + ' inv: n > m', { scope: { T: 1 } })).outcome, 'found');
  });
}

test.serial('find: times out while it waits for the solver, and if the solver ignores interrupts', async (t) => {
  (await loadZ3()).z3.interrupt = () => {};
  const reasons: unknown[] = [];
  await Promise.all(
    [2000, 1000].map(async (timeout) => {
      reasons.push((await findInUseModel(FACTORING, { scope: FACTORING_SCOPE, timeout })).reason);
    }),
  );
  t.deepEqual(reasons, ['The time ran out.', 'The time ran out.']);
  (await loadZ3()).recordCrash('the stub of interrupt must not outlive this test');
  t.is((await findInUseModel(TICKETS + ' inv: n > m', { scope: { T: 1 } })).outcome, 'found');
});

test.serial('find: widens the recursion depth for a lazily instantiated invariant', async (t) => {
  const text = `class P attributes n : Integer
    operations down(k : Integer) : Integer = if k <= 0 then 0 else down(k - 1) endif end
    constraints context P inv: P.allInstances()->forAll(q | q.down(5) = 0 and self.n >= 0 or q.n > 5)`;
  t.is((await findInUseModel(text, { scope: { P: 80, Integer: '0..1' } })).outcome, 'found');
});
