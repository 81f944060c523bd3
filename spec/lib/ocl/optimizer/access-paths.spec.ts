// Generates rules of the shapes that have an access path, rephrases each mechanically, and compares results and indexes.
// For a longer run: PLANNER_SEEDS=100 npx ava spec/lib/ocl/optimizer/access-paths.spec.ts
import test from 'ava';
import fc from 'fast-check';
import type { Report } from '../../../../lib/index.js';
import { createBossChain, loadStaff, type Person } from '../../../support/staff.js';

const RUN_COUNT = Number(process.env.PLANNER_SEEDS ?? 2);
const STAFF_SIZE = 60;
const ALL = 'Person.allInstances()';
const STAFF = 'self.oclContainer().oclAsType(Firm).staff';

const reference = fc.nat(STAFF_SIZE - 1).map((index) => `//@staff.${index}`);

/** People whose attributes are all set if `isComplete`, and otherwise also null or NaN. */
function createStaffArbitrary(isComplete: boolean): fc.Arbitrary<Person[]> {
  const fields = {
    // Two thirds are managers, so that they too reach the 24 elements that an index needs.
    'xsi:type': fc.constantFrom('m:Person', 'm:Manager', 'm:Manager'),
    name: fc.nat(30).map((n) => `n${n}`),
    age: fc.nat(40),
    height: fc.constantFrom('1.5', '2', '-0.0', '0', '0.1', 'Infinity', isComplete ? '3' : 'NaN'),
    wage: fc.constantFrom('0.1', '2', '12345678901234567890.3'),
    level: fc.constantFrom('junior', 'senior'),
    boss: reference,
    friends: fc.uniqueArray(reference, { minLength: 1, maxLength: 2 }).map((references) => references.join(' ')),
  };
  const person = fc.record(fields, isComplete ? {} : { requiredKeys: [] }) as fc.Arbitrary<Person>;
  return fc.array(person, { minLength: STAFF_SIZE, maxLength: STAFF_SIZE });
}

const operator = fc.constantFrom('<', '<=', '>', '>=');
const equality = fc.constantFrom(
  'o.level = self.level',
  'self.name = o.name',
  'o.boss.level = self.level',
  'o.friends->includes(self)',
);
const bound = fc
  .tuple(
    fc.constantFrom(
      ['o.age', 'self.age'],
      ['self.age + 5', 'o.age'],
      ['o.height', 'self.height'],
      ['o.wage', 'self.wage'],
      ['o.name', 'self.name'],
      ['o.boss.age', 'self.boss.age'],
      ['self.age - o.age', '3'],
      ['(o.age - self.age).abs()', '4'],
      ['o.age.max(self.age)', 'self.boss.age'],
    ),
    operator,
  )
  .map(([[left, right], symbol]) => `${left} ${symbol} ${right}`);
const otherTest = fc.constantFrom(
  'o <> self',
  'o.level <> self.level',
  'self.boss.name <> o.name',
  'o.boss <> null',
  'self.name <> null',
  'o.age.mod(3) = 0',
  '(o.age * self.age).mod(5) > 0',
);
const conjunction = fc
  .tuple(fc.oneof(equality, bound), fc.array(fc.oneof(equality, bound, otherTest), { maxLength: 2 }))
  .map(([first, others]) => [first, ...others].join(' and '));
const condition = fc.oneof(
  { arbitrary: conjunction, weight: 4 },
  { arbitrary: fc.tuple(conjunction, conjunction).map(([a, b]) => `(${a}) or (${b})`), weight: 1 },
);

type Consumer = (source: string, test: string) => string;

const CONSUMERS: Consumer[] = [
  (source, test) => `${source}->exists(o | ${test})`,
  (source, test) => `${source}->forAll(o | not (${test}))`,
  (source, test) => `${source}->one(o | ${test})`,
  (source, test) => `${source}->any(o | ${test}).age.mod(2) = 0`,
  (source, test) => `${source}->select(o | ${test})->isEmpty()`,
  (source, test) => `${source}->select(o | ${test})->size() > 7`,
  (source, test) => `${source}->excluding(self.boss)->select(o | ${test})->size().mod(2) = 0`,
  (source, test) => `${source}->select(o | ${test}).age->sum().mod(2) = 0`,
  (source, test) => `${source}->select(o | ${test})->collect(o | o.boss.age)->max().mod(2) = 0`,
  (source, test) => `${source}->excluding(self)->select(o | ${test}).height->min() < 1`,
  (source, test) => `${source}->select(o | ${test})->asSequence()->last().age.mod(2) = 0`,
  (source, test) => `${source}->select(o | ${test})->forAll(p | p.age < self.age + 9)`,
  (source, test) => `${source}->reject(p | p.boss.age > 30)->exists(o | ${test})`,
  (source, test) => `${source}->select(o | ${test}).boss->includes(self.boss)`,
  (source, test) => `${source}->iterate(o; n : Integer = 1 | if ${test} then o.age + n - 2 else n endif).mod(2) = 0`,
  (source, test) => `${source}->iterate(o; n : Integer = 0 | if ${test} then n else n + 1 endif).mod(2) = 0`,
  (source, test) => `${source}->select(o | ${test})->iterate(o; n : Integer = 20 | n.min(o.boss.age)).mod(2) = 0`,
  (source, test) =>
    `${source}->select(o | ${test})->iterate(o; n : Integer = self.age | if o.age > n then o.age else n endif).mod(2) = 0`,
  (source, test) => `${source}->iterate(o; found : Boolean = false | found or (${test}))`,
  (source, test) => `${source}->collect(o | if ${test} then o.age else 0 endif)->sum().mod(2) = 0`,
  (source, test) => `${source}->select(o | ${test})->collect(o | self.boss.age - o.age)->max().mod(2) = 0`,
  (source, test) => `${source}->select(o | ${test})->sortedBy(o | o.age.div(9))->first().age.mod(2) = 0`,
  (source, test) => `${source}->select(o | ${test})->sortedBy(o | o.name)->last().age.mod(2) = 0`,
  (source, test) => `${source}->excluding(self)->union(self.friends)->including(self.boss)->one(o | ${test})`,
];

const createRuleArbitrary = (consumer: Consumer) =>
  fc.record({ consumer: fc.constant(consumer), source: fc.constantFrom(ALL, STAFF), test: condition });
const rule = fc.constantFrom(...CONSUMERS).chain(createRuleArbitrary);

/** Returns the definitions and the equivalent invariants for one generated rule. */
function rephraseRule(
  { consumer, source, test }: { consumer: Consumer; source: string; test: string },
  index: number,
): string {
  const phrasings = [
    consumer(source, test),
    `let people : Collection(Person) = ${source} in ${consumer('people', `let isMatch = ${test} in isMatch`)}`,
    consumer(source, `self.outer${index}(o)`),
    consumer(source, `not (not (${test}) or false)`),
  ];
  return [
    `def: inner${index}(o : Person) : Boolean = ${test}`,
    `def: outer${index}(other : Person) : Boolean = self.inner${index}(other)`,
    ...phrasings.map((body) => `inv: ${body}`),
  ].join('\n');
}
const PHRASING_COUNT = 4;

/** Maps the source of each constraint to its violations. */
function listResults({ constraints, violations }: Report): string[][] {
  return constraints.map(({ name, source }) => [
    source,
    violations.flatMap(({ constraint, object, result }) => (constraint === name ? [`${object} ${result}`] : [])).join(),
  ]);
}

async function validateBothWays(rules: string, people: Person[], dialect: 'standard' | 'use') {
  const optimized = (await loadStaff(rules, people, { dialect })).validate({ profile: true });
  const unoptimized = (await loadStaff(rules, people, { dialect, planner: false })).validate();
  return { optimized, unoptimized };
}

const getIndexKinds = (indexes: readonly string[] = []): string =>
  [...new Set(indexes.flatMap((description) => description.match(/^\w+ of|sorted by|by/g) ?? []))].sort().join();

const FIXED_SHAPES = [
  'self.boss->closure(p | p.boss)->excludes(self)',
  'self.friends->closure(p | p.friends)->includes(self.boss)',
  'self.boss->closure(p | p.boss.boss)->forAll(p | p <> self)',
  'self.boss.friends->closure(p | p.boss.friends)->select(p | p = self)->isEmpty()',
  'self.oclContainer().oclAsType(Firm).atLevel(self.level)->forAll(o | o.age <= self.age + 3)',
  'not self.superiors->includes(self)',
  'self.superiors->forAll(p | p <> self or p.boss.age > 30)',
  'self.friends->forAll(f | f.superiors->select(p | p.age > 25)->count(self) = 0)',
  'self.boss.friends->closure(p | p.friends)->one(p | p = self.boss)',
  'self.friends->closure(p | p.boss.friends)->any(p | p = self and p.age > 20) = self',
  'self.friends->including(self.boss)->closure(p | p.boss)->reject(p | p <> self.boss)->isEmpty()',
  'self.boss->closure(p | p.boss).boss->excludes(self)',
  `${ALL}->forAll(o | (o.name = self.name) = (o = self))`,
  `${ALL}->exists(o | o.age = self.age xor o.boss = self.boss)`,
  'self.boss.superiors->includes(self.boss)',
  'self.boss.peers(self.boss.level)->exists(o | o.age > self.age)',
  `${ALL}->selectByKind(Manager)->exists(o | o.budget + o.age > self.age + 30)`,
  `${ALL}->exists(o | if o.boss.age > self.age then o.name = self.name else o.age = self.age endif)`,
  `${ALL}->exists(o | self.boss.isOlder(o.boss))`,
  `${ALL}->exists(a, b | a.boss = b and b.boss = self and a.boss.boss.boss.age > 20)`,
  `${ALL}->forAll(a, b | a.name = b.name and b.age = self.age implies a.boss.age > 5)`,
  `${ALL}->select(o | o.age > self.age)->collect(o | o.boss.age)->collect(age | 1)->sum().mod(2) = 0`,
  `${ALL}.boss.age->select(age | age > self.age)->size().mod(2) = 0`,
  `${ALL}->select(o | o.level = self.level and o.boss.level = self.boss.level)->isUnique(o | o.name)`,
  `${ALL}->select(o | o.level = self.level)->sortedBy(o | o.age)->indexOf(self).mod(2) = 0`,
  `${STAFF}->select(o | o.level = self.level)->indexOf(self.boss).mod(2) = 0`,
  `${STAFF}->select(o | ${STAFF}->indexOf(o) < ${STAFF}->indexOf(self.boss)).age->sum().mod(2) = 0`,
  `let all = ${STAFF} in all->exists(o | all->indexOf(o) > all->indexOf(self) and o.name = self.name)`,
  `${STAFF}->exists(o | ${STAFF}->indexOf(o) = self.age and o.age > 20)`,
  `self.total(self.peers(self.boss.level)).mod(2) = 0`,
  `self.total(${ALL}->select(o | o.name > self.name)).mod(2) = 0`,
  `${ALL}->select(o | o.age > self.age or (o.age = self.age and o.name < self.name))->size().mod(2) = 0`,
  `${ALL}->select(o | o <> self and (o.level = self.level or o.boss <> self.boss)).age->sum().mod(2) = 0`,
  `${ALL}->reject(o | o.level <> self.level and o.boss <> self.boss and o.age < self.age)->size().mod(2) = 0`,
  `${ALL}->excluding(self)->select(o | o.name <> self.name and o.boss.level <> self.level)->size().mod(2) = 0`,
  `${STAFF}->subOrderedSet(self.age - 2, self.boss.age + 25)->forAll(o | o.name <> self.name)`,
  `${STAFF}->asSequence()->subSequence(1, self.age)->select(o | o.level = self.level)->last().age.mod(2) = 0`,
  'self.olderPeers()->size().mod(2) = 0',
  'let all = self.friends->closure(p | p.boss.friends) in all->notEmpty() implies all->excludes(self)',
  'self.boss->closure(p | p.boss)->isEmpty()',
  'self.friends->closure(p | p.friends)->union(self.boss->closure(p | p.boss))->excludes(self)',
  `${ALL}->forAll(o | self.friends->includes(o) implies o.friends->closure(p | p.boss)->excludes(self))`,
];
const FIXED_DEFINITIONS = `
  def: superiors : Set(Person) = self.boss->closure(p | p.boss)
  def: peers(other : Level) : Set(Person) = ${ALL}->select(o | o.level = other)
  def: total(people : Collection(Person)) : Integer = people.age->sum()
  def: otherPeers() : Set(Person) = self.peers(self.level)->excluding(self)
  def: olderPeers() : Set(Person) = self.otherPeers()->select(o | o.age > self.age)
  def: isOlder(other : Person) : Boolean = self.age > other.age + 25`;
const FIRM_DEFINITIONS = 'def: atLevel(other : Level) : OrderedSet(Person) = self.staff->select(o | o.level = other)';

for (const dialect of ['standard', 'use'] as const)
  for (const isComplete of [true, false]) {
    const subject = `${isComplete ? 'complete' : 'incomplete'} data in the ${dialect} dialect`;

    test(`rephrased rules keep their results and indexes on ${subject}`, async (t) => {
      t.timeout(600_000);
      const samples = fc.tuple(createStaffArbitrary(isComplete), fc.tuple(...CONSUMERS.map(createRuleArbitrary)));
      for (const [people, rules] of fc.sample(samples, {
        seed: 11 + dialect.length + Number(isComplete),
        numRuns: RUN_COUNT,
      })) {
        const text = `context Person\n${rules.map(rephraseRule).join('\n')}`;
        const { optimized, unoptimized } = await validateBothWays(text, people, dialect);
        t.deepEqual(optimized.errors, []);
        t.deepEqual(listResults(optimized), listResults(unoptimized));
        const { constraints } = optimized;
        t.true(constraints.filter(({ indexes }) => indexes!.length > 0).length > constraints.length / 2);
        const hasOtherIndexes = (_: unknown, index: number): boolean =>
          getIndexKinds(constraints[index].indexes) !==
          getIndexKinds(constraints[index - (index % PHRASING_COUNT)].indexes);
        t.deepEqual(
          constraints.filter(hasOtherIndexes).map(({ source, indexes }) => `${source}: ${indexes}`),
          [],
        );
      }
    });

    test(`cycle tests, joins and groups are indexed and keep their results on ${subject}`, async (t) => {
      const text = `context Firm ${FIRM_DEFINITIONS} context Person ${FIXED_DEFINITIONS}\n${FIXED_SHAPES.map((body) => `inv: ${body}`).join('\n')}`;
      for (const people of fc.sample(createStaffArbitrary(isComplete), { seed: 5, numRuns: RUN_COUNT })) {
        const { optimized, unoptimized } = await validateBothWays(text, people, dialect);
        t.deepEqual(optimized.errors, []);
        t.deepEqual(listResults(optimized), listResults(unoptimized));
        if (isComplete)
          t.deepEqual(
            optimized.constraints.filter(({ indexes }) => !indexes!.length).map(({ source }) => source),
            [],
          );
      }
    });
  }

test('a search of a closure for a link back to self uses the components of the graph', async (t) => {
  const rules = `context Person
    inv: not self->closure(p | p.boss)->exists(p | p.boss = self)
    inv: self->closure(p | p.friends)->forAll(p | p.friends->excludes(self))`;
  const [people] = fc.sample(createStaffArbitrary(false), { seed: 3, numRuns: 1 });
  const { optimized, unoptimized } = await validateBothWays(rules, people, 'standard');
  t.deepEqual(listResults(optimized), listResults(unoptimized));
  t.deepEqual(
    optimized.constraints.map(({ indexes }) => indexes),
    [['components of p.boss'], ['components of p.friends']],
  );
});

test('each phrasing of a cycle test uses the components of the graph', async (t) => {
  const phrasings = [
    'self.superiors->forAll(p | p <> self)',
    'self.superiors->select(p | p = self)->size() = 0',
    'self.superiors->count(self) < 1',
    'self.superiors->intersection(Set{self})->isEmpty()',
    'self.chain()->excludesAll(Set{self})',
    'let all = self.chain() in not all->one(p | self = p)',
    'self.friends->forAll(f | f.chain()->excludes(self))',
    'self->closure(p | p.boss).boss->excludes(self)',
  ];
  const rules = `context Person ${FIXED_DEFINITIONS} def: chain() : Set(Person) = self.superiors
    ${phrasings.map((phrasing) => `inv: ${phrasing}`).join('\n')}`;
  const [people] = fc.sample(createStaffArbitrary(false), { seed: 3, numRuns: 1 });
  const { optimized, unoptimized } = await validateBothWays(rules, people, 'standard');
  t.deepEqual(listResults(optimized), listResults(unoptimized));
  t.deepEqual(
    optimized.constraints.map(({ indexes }) => indexes),
    phrasings.map(() => ['components of p.boss']),
  );
});

test('operations on a literal of one element keep their results, null and invalid included', async (t) => {
  const rules = `context Person
    inv: self.friends->asSet()->intersection(Set{self.boss.boss})->isEmpty()
    inv: Set{self.boss}->intersection(self.boss.friends->including(null)->asSet())->notEmpty()
    inv: (self.boss.friends->asSet() - Set{self.boss.boss})->excludesAll(Set{self})
    inv: Sequence{self.boss, self, self.boss}->excludingAll(Bag{self.boss})->includesAll(Set{self.boss.boss})`;
  for (const people of fc.sample(createStaffArbitrary(false), { seed: 4, numRuns: 3 })) {
    const { optimized, unoptimized } = await validateBothWays(rules, people, 'standard');
    t.deepEqual(optimized.errors, []);
    t.deepEqual(listResults(optimized), listResults(unoptimized));
  }
});

test('an iterate that is rewritten to a library operation keeps its result, null and invalid included', async (t) => {
  const folds = [
    'r : Integer = 0 | r + n',
    'r : Integer = null | r + n',
    'r : Integer = 1 | n - r',
    'r : Integer = 0 | if n > 1 then r else r - n endif',
    'r : Integer = 2 | r.max(n)',
    'r : Integer = 0 | let m = 6.div(n) in if n > 0 then r + m * m else r endif',
    'r : Integer = 2 | if r <= n then r else n endif',
    'r : Integer = 2 | if r < n then n else r endif',
    'r : Boolean = true | r and 6.div(n) > 2',
    'r : Boolean = false | r or if n = 1 then null else n > 2 endif',
    'r : Boolean = true | if n > 0 then r and n < 3 else r endif',
    'r : Sequence(Integer) = Sequence{1, null, 3, 1} | r->excluding(n)',
    'r : Bag(Integer) = Sequence{2, 2, 6}->asBag() | if n < 3 then r->excluding(6.div(n)) else r endif',
  ];
  const sources = [
    'Sequence{1}->excluding(1)',
    'Set{3, 1}',
    'Sequence{1, null, 3}',
    'Bag{0, 3, 3}',
    'Bag{1, 3, 3}->asSet()',
  ];
  for (const dialect of ['standard', 'use'] as const) {
    const [optimized, unoptimized] = [
      await loadStaff('', [], { dialect }),
      await loadStaff('', [], { dialect, planner: false }),
    ];
    for (const expression of sources.flatMap((source) => folds.map((fold) => `${source}->iterate(n; ${fold})`)))
      t.is(optimized.evaluate(expression).text, unoptimized.evaluate(expression).text, expression);
  }
});

test('incremental validation of rephrased rules equals unoptimized validation after edits', async (t) => {
  t.timeout(600_000);
  const rules = fc.sample(rule, { seed: 2, numRuns: 7 * RUN_COUNT }).map(rephraseRule);
  const invariants = [...rules, ...FIXED_SHAPES.map((body) => `inv: ${body}`)].join('\n');
  const text = `context Firm ${FIRM_DEFINITIONS} context Person ${FIXED_DEFINITIONS}\n${invariants}`;
  const [people] = fc.sample(createStaffArbitrary(false), { seed: 4, numRuns: 1 });
  let models = [await loadStaff(text, people), await loadStaff(text, people, { planner: false })];
  const checker = models[0].incremental();
  checker.update(models[0]);
  for (const step of [1, 2, 3]) {
    models = models.map((model) =>
      model.edit((draft) => {
        const [person, boss] = draft.all('Person').slice(7 * step);
        Object.assign(person, { boss, age: 11 * step, name: step === 2 ? null : 'n3' });
      }),
    );
    t.deepEqual(listResults(checker.update(models[0])), listResults(models[1].validate()));
  }
});

test('the profile names a loop that stays quadratic, and none that is indexed', async (t) => {
  const rules = `context Person
    inv scanned: ${ALL}->forAll(o | o = self or o.age * self.age >= 0)
    inv indexed: ${ALL}->forAll(o | o = self or o.age <> self.age)`;
  const [scanned, indexed] = (await loadStaff(rules, createBossChain(150))).validate({ profile: true }).constraints;
  t.is(scanned.quadraticLoops!.length, 1);
  t.regex(
    scanned.quadraticLoops![0],
    /^forAll over Person.allInstances\(\) \(line 2\) ran 150 times over 150 elements.*no key/,
  );
  t.deepEqual(indexed.quadraticLoops, []);
});

test('in-place updates of tuples, exclusions and position indexes keep their results', async (t) => {
  const [optimized, unoptimized] = [await loadStaff(), await loadStaff('', [], { planner: false })];
  const loop = 'let start = Sequence{1..40} in Sequence{1..99}->iterate(n;';
  const pair = 'r = Tuple{a = start->asSet(), b = start} |';
  for (const body of [
    'r = start->asSet() | r->excluding((n * 7).mod(50))->including((n * 3).mod(60)))',
    'r = start->asOrderedSet() | r->excluding(r->indexOf(40) - 1)->append(n + 50))',
    'r = start | r->prepend(r->indexOf(30))->excluding(n.mod(20)))->union(start)',
    'r = start | r->append(r->indexOf(r->last()) + 1))',
    `${pair} Tuple{a = r.a->including(n.mod(70)), b = if r.a->includes(n.mod(70)) then r.b->append(n) else r.b endif})`,
    `${pair} Tuple{a = r.a->including(r.b->size()), b = r.b->append(r.a->size())})`,
    `${pair} Tuple{a = r.b->asSet()->excluding(n), b = r.b->append(r.a->size())})`,
    `${pair} let old = r.b in Tuple{a = r.a, b = r.b->append(n)->append(old->size())}).b->union(start)`,
    'r = start | if n > 5 then r->excluding(n.mod(30)) else r endif)->union(start)',
    'r = start->union(start)->asBag() | r->excluding(n + 20))',
    'r = start->asSet() | if r->includes(n) then r - Set{n + 1, n + 3} else r->including(n * 2)->asSet() endif)',
    'r : Collection(Integer) = start->asSet() | r->including(r->size().mod(n))->excluding(n))',
    'r : Collection(Integer) = start->asSet() | r->union(Bag{n}))',
    'r = start->asSet() | Set{n + r->size()}->union(r))',
    'r = start | Sequence{n, -n}->iterate(m; inner = r | inner->append(m)))->union(start)',
    'r = start | Sequence{n, -n}->iterate(m; inner = r | inner->append(m + r->size())))',
    'r = start->subSequence(1, 2) | if n < 5 then r->iterate(m; inner = r | inner->append(m)) else r endif)',
    'r = start | let next = r->append(n) in if next->size() > 60 then next else next->append(next->size()) endif)',
    'r = start | let next = r->append(n) in if next->size() > 60 then r else next endif)',
    `${pair} let a = r.a->including(n) in Tuple{a = a, b = r.b->append(a->size())})`,
    `${pair} let a = r.a->including(n) in Tuple{a = a, b = r.b->append(a->size() + r.a->size())})`,
    `${pair} let b = r.b->append(n) in if b->size() > 50 then r else Tuple{a = r.a, b = b} endif)`,
    'r = Tuple{a = start, b = start} | let a = r.a->append(r.b->size()) in Tuple{a = a, b = a})',
    `${pair} if n = 50 then Tuple{a = r.a, b = start} else Tuple{a = r.a->excluding(n), b = r.b->append(n)} endif).b->union(start)`,
  ]) {
    // The optimizer reorders a Set only if the expression returns no collection, so convert the result to a String.
    const expression = `Tuple{result = ${loop} ${body}}.toString()`;
    const { text } = unoptimized.evaluate(expression);
    t.not(text, 'invalid', body);
    t.is(optimized.evaluate(expression).text, text, body);
  }
});

test('a rule over 40 levels of definitions that each read the previous one twice keeps its result', async (t) => {
  const definitions = Array.from(
    { length: 40 },
    (_, index) => `def: group${index + 1} : Set(Person) = self.group${index}->union(self.group${index})`,
  );
  const rules = `context Person def: group0 : Set(Person) = Set{self} ${definitions.join('\n')}
    inv: self.group40->includes(self)`;
  const [people] = fc.sample(createStaffArbitrary(true), { seed: 3, numRuns: 1 });
  const { optimized } = await validateBothWays(rules, people, 'standard');
  t.deepEqual([optimized.errors, optimized.violations], [[], []]);
});
