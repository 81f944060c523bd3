import test, { type ExecutionContext } from 'ava';
import fc from 'fast-check';
import { generateInstance, load, type Report } from '../../../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage } from '../../../support/ecore-text.js';
import { createBossChain, loadStaff, type Person } from '../../../support/staff.js';

const ALL_PERSONS = 'Person.allInstances()';

/** Different formulations of an equality join, each of which must use an index. */
const JOINS = [
  `${ALL_PERSONS}->forAll(p | p <> self implies p.name <> name)`,
  `${ALL_PERSONS}->forAll(p | p.name = self.name implies p = self)`,
  `${ALL_PERSONS}->forAll(a, b | a = b or a.name <> b.name or a.age <> b.age)`,
  `not ${ALL_PERSONS}->exists(p | p <> self and self.name = p.name)`,
  `${ALL_PERSONS}->select(name = self.name)->size() = 1`,
  `${ALL_PERSONS}->reject(p | p.name <> name)->size() < 3`,
  `${ALL_PERSONS}->one(p | p.boss.name = boss.name)`,
  `${ALL_PERSONS}->any(p | p.name = name) = self`,
  `${ALL_PERSONS}->excluding(self)->forAll(p | p.name <> name)`,
  `${ALL_PERSONS}->excluding(self).name->excludes(name)`,
  `${ALL_PERSONS}->select(p | p <> self)->exists(p | p.name = name)`,
  `let all = ${ALL_PERSONS}, mine = name in all->exists(p | let theirs = p.name in theirs = mine and p <> self)`,
  `${ALL_PERSONS}->exists(p | p.friends->includes(self) or p.boss = self)`,
  `${ALL_PERSONS}->exists(p | p.friends->exists(f | f.name = self.name))`,
  `${ALL_PERSONS}->exists(p | friends->includes(p.boss))`,
  `${ALL_PERSONS}->forAll(p | if p.boss = self then p.age < age else true endif)`,
  `oclContainer().oclAsType(Firm)?.staff?->select(p | p.name = name)->size() <= 1`,
  `${ALL_PERSONS}->select(p | p.boss.name = boss.name)->size() <> 1`,
  `oclContainer().oclAsType(Firm).staff->one(p | p.name = name)`,
  `(${ALL_PERSONS} - Set{self})->forAll(p | p.name <> name)`,
  `${ALL_PERSONS}->exists(p | p <> self and p.friends->intersection(friends)->notEmpty())`,
  `${ALL_PERSONS}->forAll(p | p = self or p.boss.friends->excludesAll(friends))`,
  `${ALL_PERSONS}->forAll(p | p.friends->intersection(boss.friends)->isEmpty() or p.age = age)`,
  `${ALL_PERSONS}->exists(p | p <> self and p.friends->exists(f | friends->includes(f.boss)))`,
  `${ALL_PERSONS}->exists(p | p <> self and p.isNamesakeOf(self))`,
  'Firm.allInstances()->exists(f | f.staff->exists(p | p.boss = self))',
];

/** Loops that depend on `self` only through a value shared by many objects, so that their results can be memoized. */
const MEMOIZABLE_LOOPS = [
  `${ALL_PERSONS}->select(p | p.age < age)->size() > 12`,
  `${ALL_PERSONS}->exists(p | p.age > boss.age and p.boss <> null)`,
  `${ALL_PERSONS}->select(p | p.name <> boss.name and p.age > 0)->size() > age * 9`,
  `${ALL_PERSONS}->forAll(p | ${ALL_PERSONS}->select(q | q.age > p.age)->size() <> age * 10)`,
  `oclContainer().oclAsType(Firm).staff->select(p | p.boss <> null)->includes(self)`,
  `let firm = oclContainer().oclAsType(Firm) in firm.staff->select(p | p.age > 1)->first() <> boss`,
  `${ALL_PERSONS}->collect(p | p.age.div(age))->sum() > 25`,
];

const DEFINITIONS = 'def: isNamesakeOf(other : Person) : Boolean = other.name = self.name';

const STAFF_SIZE = 40;
const referenceArbitrary = fc.nat(STAFF_SIZE - 1).map((index) => `//@staff.${index}`);
const personArbitrary = fc.record(
  {
    name: fc.nat(STAFF_SIZE).map((n) => `n${n}`),
    age: fc.nat(3),
    boss: referenceArbitrary,
    friends: fc
      .uniqueArray(referenceArbitrary, { minLength: 1, maxLength: 3 })
      .map((references) => references.join(' ')),
  },
  { requiredKeys: [] },
) as fc.Arbitrary<Person>;

const listViolations = ({ violations }: Report) =>
  violations.map((violation) => [violation.constraint, violation.object, violation.result]);

/**
 * Asserts that the invariants in `bodies` have the same violations on random models with the optimizer on and off.
 * Returns the optimized reports.
 */
async function assertOptimizerEquivalence(t: ExecutionContext, bodies: string[], dialect: 'standard' | 'use') {
  const explicit = bodies.map((body) => body.replace(/(?<=[ (])(name|age|boss|friends)\b(?! = self)/g, 'self.$1'));
  const rules = `context Person ${DEFINITIONS} ${explicit.map((body) => `inv: ${body}`).join('\n')}`;
  const reports: Report[] = [];
  const assertSameViolations = async (people: Person[]) => {
    const optimized = (await loadStaff(rules, people, { dialect })).validate({ profile: true });
    const unoptimized = (await loadStaff(rules, people, { dialect, planner: false })).validate();
    t.deepEqual(optimized.errors, []);
    t.deepEqual(listViolations(optimized), listViolations(unoptimized));
    reports.push(optimized);
  };
  const staff = fc.array(personArbitrary, { minLength: STAFF_SIZE, maxLength: STAFF_SIZE });
  await fc.assert(fc.asyncProperty(staff, assertSameViolations), { seed: 7, numRuns: 10 });
  return reports;
}

for (const dialect of ['standard', 'use'] as const) {
  test(`the optimizer indexes every join formulation and preserves its results in the ${dialect} dialect`, async (t) => {
    const reports = await assertOptimizerEquivalence(t, JOINS, dialect);
    const hasNoIndex = (_: string, index: number) =>
      reports.every(({ constraints }) => !constraints[index].indexes!.length);
    t.deepEqual(JOINS.filter(hasNoIndex), []);
  });

  test(`memoized loops give each object its unoptimized result in the ${dialect} dialect`, async (t) => {
    const reports = await assertOptimizerEquivalence(t, MEMOIZABLE_LOOPS, dialect);
    const hasMixedResults = (_: string, index: number) =>
      reports.some(({ constraints }) => constraints[index].failed > 0 && constraints[index].failed < STAFF_SIZE);
    t.deepEqual(MEMOIZABLE_LOOPS.filter(hasMixedResults), MEMOIZABLE_LOOPS);
  });
}

test('the optimizer indexes a join on equalsIgnoreCase', async (t) => {
  const rule = `context Person inv: not ${ALL_PERSONS}->exists(p | p <> self and p.name.equalsIgnoreCase(self.name))`;
  const people = [...createBossChain(STAFF_SIZE), { name: 'P3' }];
  const { constraints } = (await loadStaff(rule, people)).validate({ profile: true });
  t.is(constraints[0].failed, 2);
  t.is(constraints[0].indexes!.length, 1);
});

test('an index does not read keys of objects that selectByKind excludes', async (t) => {
  const text = buildEPackage(
    buildEClass('Node', {}),
    buildEClass('Place', { eSuperTypes: '#//Node' }, buildEAttribute('tokens', 'EInt')),
    buildEClass('Arc', { eSuperTypes: '#//Node' }),
  );
  const rule = 'context Node inv: Node.allInstances()->excluding(self)->selectByKind(Place).tokens->excludes(600)';
  const metamodel = { name: 'm.ecore', text };
  const model = await load([metamodel, { name: 'r.ocl', text: rule }, generateInstance(await load([metamodel]))]);
  t.like(model.validate().constraints, [{ checked: 100, failed: 0 }]);
});

test('in-place accumulation in iterate preserves results when the accumulator is aliased', async (t) => {
  const [optimized, unoptimized] = [await load([]), await load([], { planner: false })];
  const prefix = 'let start = Sequence{0} in Sequence{1..3}';
  for (const expression of [
    `${prefix}->iterate(n; r = start | r->append(n))->union(start)`,
    `${prefix}->collect(m | Sequence{1..m}->iterate(n; r : Sequence(Integer) = Sequence{0} | r->prepend(n)))`,
    `${prefix}->iterate(n; r = start | r->append(r->size())->append(r->size()))`,
    `${prefix}->iterate(n; r = start | r->union(r))`,
    'let start = Map{0 with 0} in Sequence{Sequence{1..3}->iterate(n; r = start | r->including(n, r->size())), start}',
    `${prefix}->iterate(n; r = start | let old = r in r->append(n)->union(old))`,
    `${prefix}->iterate(n; r : Sequence(OclAny) = start | r->append(r))`,
    'Sequence{1..99}->iterate(n; r : Set(Integer) = Set{} | if r->includes(n - 1) then r else r->including(n) endif)',
    'Sequence{1..99}->iterate(n; r : OrderedSet(Integer) = OrderedSet{} | r->append(n.mod(30))->prepend(n.mod(7)))',
  ]) {
    t.is(optimized.evaluate(expression).text, unoptimized.evaluate(expression).text, expression);
  }
});

test('30 searches that each use the result of the previous one compile, and keep their result', async (t) => {
  const model = await loadStaff('', createBossChain(30));
  const nestSearches = (formatSearch: (variable: string, probe: string) => string) =>
    Array.from({ length: 30 }, (_, index) => `p${index}`).reduce(
      (probe, variable) => formatSearch(variable, probe),
      'start.age',
    );
  for (const search of [
    nestSearches((variable, probe) => `${ALL_PERSONS}->any(${variable} | ${variable}.age = ${probe}).age`),
    nestSearches((variable, probe) => `${ALL_PERSONS}->select(${variable} | ${variable}.age >= ${probe}).age->min()`),
  ])
    t.is(model.evaluate(`${ALL_PERSONS}->forAll(start | ${search} = start.age)`).value, true);
});

test('30 nested slices, maxima, counts and emptiness tests compile, and keep their result', async (t) => {
  const model = await loadStaff('', createBossChain(1));
  const staff = 'start.oclContainer().oclAsType(Firm).staff';
  const formatters: ((inner: string) => string)[] = [
    (inner) => `${staff}->subOrderedSet(1, ${inner})->select(p | p.name = start.name)->size()`,
    (inner) => `${ALL_PERSONS}->select(p | p.age > start.age).age->including(${inner})->max()`,
    (inner) => `${ALL_PERSONS}->select(p | p.age < ${inner} or p.level = start.level or p.name = start.name)->size()`,
    (inner) => `if Sequence{start}->at(${inner})->closure(p | p.boss)->isEmpty() then 0 else 1 endif`,
  ];
  for (const formatSearch of formatters) {
    const search = Array.from({ length: 30 }).reduce<string>((inner) => formatSearch(inner), 'start.age + 1');
    t.is(model.evaluate(`${ALL_PERSONS}->collect(start | ${search})`).text, 'Bag{1}', formatSearch('inner'));
  }
});

test('an operation with an iterate can be inlined into its own argument', async (t) => {
  const rules = `context Person def: encode(people : Set(Person)) : Integer =
    Sequence{1, 2}->iterate(n; digits : Integer = 0 | people->size() + digits * 10)`;
  const model = await loadStaff(rules, createBossChain(3));
  const selection = `${ALL_PERSONS}->select(p | p.encode(${ALL_PERSONS}->select(q | q.age <= p.age)) > 11)`;
  t.is(model.evaluate(`${ALL_PERSONS}->any(age = 0).encode(${selection})`).value, 22);
});

test('updating a Set accumulator in place does not change the rounding of a sum', async (t) => {
  const rules = `context Person
    def: addAll(numbers : Set(Integer)) : Real = numbers->collect(n | Sequence{1e300, 1.5, -1e300, 2.5}->at(n))->sum()
    def: numbers : Set(Integer) = Sequence{2, 1, 3}->iterate(n; r : Set(Integer) = Set{} | Set{n}->union(r))`;
  const people = createBossChain(1);
  const [optimized, unoptimized] = [await loadStaff(rules, people), await loadStaff(rules, people, { planner: false })];
  const person = `${ALL_PERSONS}->any(true)`;
  const loop = 'Sequence{1}->iterate(n; r : Set(Real) = Set{7.0, 1e300, 1.5, -1e300, 2.5} |';
  for (const expression of [
    `${loop} r->including(2.5)->excluding(7.0))->sum()`,
    `${loop} r->including(2.5) - Set{7.0, 8.0})->sum()`,
    `${person}.addAll(Sequence{2, 1, 3}->iterate(n; r : Set(Integer) = Set{} | Set{n}->union(r)))`,
    `${person}.addAll(${person}.numbers)`,
  ])
    t.is(optimized.evaluate(expression).text, unoptimized.evaluate(expression).text, expression);
});

test('a search of a union of Sets sees only the first of two equal numbers', async (t) => {
  const model = await loadStaff('', createBossChain(30));
  const numbers = 'Sequence{0..40}->asSet()->union(Set{p.age * 1.0})';
  const search = `${numbers}->exists(n | n.toString() = (p.age * 1.0).toString())`;
  t.is(model.evaluate(`${ALL_PERSONS}->select(p | ${search})->size()`).value, 0);
});

test('a search of a Sequence that is converted to a Set sees only the first of two equal numbers', async (t) => {
  const model = await loadStaff('', createBossChain(30));
  const numbers = 'Sequence{0..40}->union(Sequence{0..40}->collect(n | n * 1.0))->excluding(p.age + 100)->asSet()';
  const search = `${numbers}->exists(n | n.toString() = (p.age * 1.0).toString())`;
  t.is(model.evaluate(`${ALL_PERSONS}->select(p | ${search})->size()`).value, 0);
});
