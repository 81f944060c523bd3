import test from 'ava';
import { OclError } from '../../../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage, buildOclAnnotation } from '../../../support/ecore-text.js';
import { catchViolation, compileRules } from './support.js';

const getResults = (violations) => violations.map(({ result }) => result);

test('check reports the rule name, kind, object and source line of a violation', async (t) => {
  const { check } = await compileRules("context Person\n  inv adult('Only ' + age.toString()): age >= 18");
  const object = { age: 7 };
  const expected = {
    constraint: 'Person::adult',
    kind: 'inv',
    result: 'false',
    message: 'Only 7',
    source: 'age >= 18',
  };
  t.like(check('Child', object), [{ ...expected, file: 'rules.ocl', line: 2 }]);
  t.is(check('Person', object)[0].object, object);
  t.deepEqual(check('Person', { age: 10n ** 20n }), []);
  t.throws(() => check('Persn', object), { message: /no class 'Persn'/ });
  t.throws(() => check('Person', null), { message: /Expected an object of Person/ });
});

test('check reports a missing or ill-typed property as a violation', async (t) => {
  const cases = {
    'age <> 1': [{}, { age: '2' }, { age: 2.5 }],
    'age.oclIsUndefined() or true': [{}, { age: true }],
    'born <> 1': [{}, { born: NaN }],
    "name <> ''": [{}, { name: 1 }],
    'status <> Status::single': [{}, { status: 'wed' }, { status: 1 }],
    'husband <> self': [{}, { husband: 'Bob' }, { husband: [] }, { husband: { $type: 'Pet' } }],
    'pets->size() < 9': [{}, { pets: null }, { pets: 'ab' }, { pets: [1] }, { pets: new Set([null]) }],
    'scores->excludes(1)': [{}, { scores: ['1'] }],
  };
  for (const [condition, objects] of Object.entries(cases)) {
    const { check, constraints } = await compileRules(`context Person inv rule: ${condition}`);
    const results = objects.flatMap((object) => getResults(check('Person', object)));
    t.deepEqual(results, ['missing', ...objects.slice(1).map(() => 'wrong type')], condition);
    t.is(catchViolation(() => constraints['Person::rule']({})).result, 'missing');
  }
});

test('an array with duplicates is a wrong-type violation for a Set-valued feature', async (t) => {
  const { check, assertions } = await compileRules('context Person inv: pets->asSet()->size() = pets->size()');
  const pet = {};
  t.regex(check('Person', { pets: [pet, pet] })[0].message, /twice/);
  t.is(catchViolation(() => assertions.Person.invariants({ pets: [pet, pet] })).result, 'wrong type');
});

test('an indexed lookup still reports a missing property that a preceding select reads', async (t) => {
  const { check } = await compileRules(`context Person
    inv: Sequence{1..3}->forAll(i | Pet.allInstances()->select(keeper <> self)->exists(weight = i))`);
  const pets = Array.from({ length: 40 }, (_, weight) => ({ weight, keeper: null }));
  t.deepEqual(check('Person', {}, { extents: { Pet: pets } }), []);
  t.deepEqual(getResults(check('Person', {}, { extents: { Pet: [...pets, { weight: 99 }] } })), ['missing']);
});

test('configure sets getters, extents and the class resolver', async (t) => {
  const { check, configure } = await compileRules(`context Person
    inv alone: Person.allInstances()->one(name = self.name)
    inv grownUp: husband = null or not husband.oclIsKindOf(Child)`);
  const ada = { id: 'Ada', husband: null };
  configure({ getters: { 'Person::name': (person) => person.id } });
  t.throws(() => check('Person', ada), { name: 'SetupError', message: /Person::alone.*extent of Person/ });
  const people = [ada];
  configure({ extents: { Person: () => people } });
  t.deepEqual(check('Person', ada), []);
  people.push({ ...ada });
  t.like(check('Person', ada), [{ constraint: 'Person::alone' }]);
  people.pop();
  ada.husband = { small: true };
  t.like(check('Person', ada), [{ constraint: 'Person::grownUp', property: '$type' }]);
  configure({ classOf: (object) => (object.small ? 'Child' : undefined) });
  t.like(check('Person', ada), [{ constraint: 'Person::grownUp', result: 'false' }]);
  t.throws(() => configure({ getters: { 'Child::name': () => '' } }), { message: /Write Person::name/ });
  t.throws(() => configure({ extents: { Person: people.values() } }), { message: /must be an array/ });
});

test('invalid settings and options throw a SetupError that names the cause', async (t) => {
  const { check, configure, disable, weave } = await compileRules('context Person inv: Pet.allInstances()->isEmpty()');
  class Person {}
  Object.freeze(Person.prototype);
  const cases = [
    [() => configure(), /Expected an object with any of getters/],
    [() => configure({ extent: {} }), /no setting 'extent'/],
    [() => configure({ onViolation: 'log' }), /onViolation must be a function/],
    [() => check('Person', {}, { Pet: [] }), /no option 'Pet'/],
    [() => check('Person', {}, { extents: { Pet: () => {} } }), /extent of Pet gives undefined/],
    [() => disable('pre'), /any of kind, class/],
    [() => weave(), /None of these/],
    [() => weave({ Person }, { method: {} }), /no option 'method'/],
    [() => weave({ Person }), /frozen/],
  ];
  for (const [invalidCall, message] of cases) t.throws(invalidCall, { name: 'SetupError', message });
});

test('disable does not affect check and constraints', async (t) => {
  const { check, constraints, disable } = await compileRules('context Person inv adult: age >= 18');
  disable();
  t.deepEqual(getResults(check('Person', { age: 1 })), ['false']);
  t.false(constraints['Person::adult']({ age: 1 }));
});

test('an iterator argument is rejected without being consumed', async (t) => {
  const { assertions } = await compileRules('context Person::learn(more : Sequence(Integer)) pre: more->notEmpty()');
  const more = [1].values();
  t.regex(catchViolation(() => assertions.Person.before.learn({}, more)).message, /iterator/);
  t.deepEqual([...more], [1]);
});

test('an association class is navigated through its links', async (t) => {
  const text = `model Jobs class Firm end class Worker end
    associationclass Job between Firm[*] role firms Worker[*] role staff attributes pay : Integer end`;
  const ocl = 'context Firm inv: staff->size() = 1 and job.pay->sum() < 10';
  const { check, configure } = await compileRules(ocl, { name: 'jobs.use', text });
  const createFirm = (pay: number) => ({ jobs: [{ pay, staff: {} }] });
  const [{ property }] = check('Firm', createFirm(1));
  configure({ getters: { [property]: (firm) => firm.jobs } });
  t.deepEqual(
    [1, 10].map((pay) => getResults(check('Firm', createFirm(pay)))),
    [[], ['false']],
  );
});

test('def, derive, init and body rules are available as queries and are checked', async (t) => {
  const { check, queries, initialize, assertions } = await compileRules(`
    context Person def: load : Integer = pets.weight->sum()
    context Person::born : Real derive: 2030 - age
    context Person::status : Status init: Status::single
    context Person::double() : Integer body: 2 * age
    context Child::double() : Integer body: 0
    context Person inv: load < double() and born > 0`);
  const ada = { age: 30, pets: [{ weight: 9 }], $type: 'Person' };
  t.deepEqual(
    [queries['Person::load'](ada), queries['Person::born'](ada), queries['Person::double'](ada)],
    [9, 2000, 60],
  );
  t.deepEqual(check('Person', ada), []);
  t.like(check('Person', { ...ada, $type: 'Child' }), [{ constraint: 'Person::inv1' }]);
  t.like(check('Person', { ...ada, born: 1 }), [{ kind: 'derive' }]);
  t.is(initialize('Person', ada).status, 'single');
  t.is(catchViolation(() => assertions.Person.constructed({ ...ada, status: 'married' })).kind, 'init');
  t.is(catchViolation(() => assertions.Person.before.double(ada)(61)).kind, 'body');
  t.is(assertions.Child.before.double({ age: 3 })(0), 0);
});

test('check evaluates recursion deeper than the call stack and reports infinite recursion', async (t) => {
  const { check } = await compileRules(`context Person
    def: depth : Integer = if husband = null then 0 else husband.depth + 1 endif
    inv: depth = 20000`);
  let person = { husband: null };
  for (let index = 0; index < 20_000; index++) person = { husband: person };
  t.deepEqual(check('Person', person), []);
  person.husband = person;
  t.regex(check('Person', person)[0].message, /without end/);
});

test('compileContracts throws an OclError for an ill-typed rule', async (t) => {
  await t.throwsAsync(compileRules('context Person inv: agee > 0'), { instanceOf: OclError, message: /agee/ });
});

test('names and strings from the model are escaped in generated code', async (t) => {
  const names = ['__proto__', 'a"b', '*/ ${x}', '</script>', 'class', 'equals', 'x$1', '\u2028boom()'];
  const rules = Object.fromEntries(names.map((name) => [name, `self._'${name}' = '${name} x$1 // {'`]));
  const text = buildEPackage(
    buildEClass('Collection', {}, buildOclAnnotation(rules), ...names.map((name) => buildEAttribute(name, 'EString'))),
  );
  const { check } = await compileRules('', { name: 'm.ecore', text });
  t.deepEqual(check('Collection', Object.fromEntries(names.map((name) => [name, `${name} x$1 // {`]))), []);
  t.is(check('Collection', {}).length, names.length);
});

test("contracts compute with Reals in binary, like the program's own arithmetic", async (t) => {
  const { check } = await compileRules('context Person inv: born = 1.1 + 2.2 and born = Sequence{1.1, 2.2}->sum()');
  t.deepEqual(check('Person', { born: 1.1 + 2.2 }), []);
  t.is(check('Person', { born: 3.3 }).length, 1);
});

test('compileContracts refuses the reflection that needs a loaded model', async (t) => {
  for (const body of ['Pet{weight = 1} <> null', "eResource() <> ''", "oclType().qualifiedName <> ''"])
    await t.throwsAsync(compileRules(`context Person inv: ${body}`), { message: /Contracts do not support/ });
});
