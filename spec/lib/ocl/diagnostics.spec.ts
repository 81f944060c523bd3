import test from 'ava';
import { load, OclError } from '../../../lib/index.js';
import { loadStaff } from '../../support/staff.js';

const model = await loadStaff();

const INVALID_EXPRESSIONS: [expression: string, column: number, message: RegExp][] = [
  ['age == 1', 5, /OCL compares with '='/],
  ['if age > 1 then 2 endif', 19, /Expected 'else'/],
  ["name = 'a\\qb'", 10, /not an escape/],
  ['boss.nmae', 6, /Person has no property 'nmae'/],
  ['boss.frends', 6, /Did you mean 'friends'/],
  ['hieght > 1', 1, /Did you mean 'height'/],
  ['Persn.allInstances()', 1, /Did you mean 'Person'/],
  ['Level::senor', 8, /Did you mean 'senior'/],
  ['boss.budget', 6, /add \.oclAsType\(Manager\)/],
  ['friends.size()', 9, /take an arrow/],
  ['name->toUpperCase()', 7, /a dot instead/],
  ['tags->first()', 7, /has no order/],
  ['name.size', 6, /write size\(\)/],
  ["'age: ' + age", 9, /Add \.toString\(\)/],
  ['name.substring(1)', 6, /takes \(first : Integer, last : Integer\), but is given \(Integer\)/],
  ['let n : Integer = age / 2 in n', 19, /must be Integer, but is Real/],
  ['age@pre', 1, /needs a pre-state/],
  ["born < ecore::EDate{'soon'}", 21, /'soon' is not a value of ecore::EDate/],
  ["Person{'Ada'}", 1, /Only a data type/],
  ["Person{nmae = 'Ada'}", 8, /Person has no feature 'nmae'/],
  ["Person{age = 'old'}", 14, /must be Integer, but is String/],
  ['not age > 0', 1, /as in not \(age > \.\.\.\)/],
  ['NOT friends->isEmpty()', 5, /Write 'not' instead of 'NOT'/],
  ['NOT (age > 1)', 1, /Write 'not' instead of 'NOT'/],
  ['age > 1 And true', 9, /Write 'and' instead of 'And'/],
  ['boss <> NULL', 9, /Write 'null' instead of 'NULL'/],
  ['boss."full name"', 6, /_'like this'/],
  ['a\u00adge > 0', 2, /U\+00AD is an invisible character/],
  ['age\ufe0f > 0', 1, /U\+FE0F is an invisible character/],
  ['name = \u2018Ada\u2019', 8, /U\+2018 is a typographic quote/],
  ["name = 'Ada\u2019", 8, /never closed.*U\+2019 is a typographic quote/],
  ['friends\u2013>isEmpty()', 8, /U\+2013 is a typographic dash/],
  ['age \u2265 1', 5, /write '>='/],
  ['friends->\ufb01rst()', 10, /U\+FB01 is a ligature of 'fi': write 'first'/],
  ['n\u0430me', 1, /U\+0430 is not a Latin letter/],
  ['boss^promote()', 5, /Message expressions are not supported/],
  ['eIsProxy()', 1, /'eIsProxy' is not supported/],
  ['oclType().ownedProperties', 11, /not supported\. Ask eClass\(\)/],
];

test('evaluate throws with the column and a hint for an invalid expression', (t) => {
  for (const [expression, column, message] of INVALID_EXPRESSIONS) {
    const error = t.throws(() => model.evaluate(expression, { self: 'Bob' }), { instanceOf: OclError, message });
    t.like(error.problems[0], { line: 1, column }, expression);
  }
});

test('validate reports all invalid rules in one run and checks the valid ones', async (t) => {
  const rules = [
    'context Person',
    'inv broken: age > > 1',
    'inv unknown: agee > 1',
    'inv adult: age > 25',
    'def: faulty : Integer = nothing',
    'inv needsFaulty: faulty > 1',
    'context Persn inv lost: true',
  ];
  const report = (await loadStaff(rules.join('\n'))).validate();
  t.deepEqual(report.errors.map(({ line }) => line).sort(), [2, 3, 5, 6, 7]);
  t.deepEqual(
    report.constraints.map(({ name, failed }) => [name, failed]),
    [['Person::adult', 1]],
  );
  t.false(report.valid);
});

test('an implicit downcast in a rule produces a warning and a checked cast', async (t) => {
  const rules = 'context Person inv funded: let m : Manager = self in m.budget > 0';
  const { errors, warnings, violations } = (await loadStaff(rules)).validate();
  t.deepEqual(errors, []);
  t.regex(warnings[0].message, /must be Manager, but is Person/);
  t.deepEqual(
    violations.map(({ label, result }) => `${label} ${result}`),
    ["Person 'Bob' invalid", "Person 'Cy' invalid"],
  );
});

test('validate warns about a closure test that is always true', async (t) => {
  const getWarnings = async (source: string) =>
    (await loadStaff(`context Person inv: not ${source}->closure(boss)->includes(self)`)).validate().warnings;
  t.regex((await getWarnings('self'))[0].message, /always true/);
  t.deepEqual(await getWarnings('boss'), []);
});

test('an invariant can set a custom message and warning severity', async (t) => {
  const rules = `context Person
    inv old(name + ' is ' + age.toString()): age < 40
    inv: Tuple{status = age > 20, message = 'Too young', severity = 1}.status`;
  const { violations } = (await loadStaff(rules)).validate();
  t.deepEqual(
    violations.map(({ constraint, message, severity }) => [constraint, message, severity]),
    [
      ['Person::old', 'Ada is 50', 'error'],
      ['Person::inv1', 'Too young', 'warning'],
    ],
  );
});

test('validate with limit 0 lists no violations but keeps the counts and valid flag', async (t) => {
  const report = (await loadStaff('context Person inv: age > 40')).validate({ limit: 0 });
  t.like(report, { valid: false, violations: [], constraints: [{ checked: 3, failed: 2 }] });
});

test('a feature name inherited from two superclasses is ambiguous unless qualified', async (t) => {
  const text = 'model M class A attributes x : Integer end class B attributes x : String end class C < A, B end';
  const diamondModel = await load([{ name: 'm.use', text }]);
  t.throws(() => diamondModel.evaluate('C.allInstances().x'), { message: /ambiguous in C\. Write A::x or B::x/ });
  t.is(diamondModel.evaluate('C.allInstances().A::x').type, 'Bag(Integer)');
});

test('validate warns about an override whose result type does not conform', async (t) => {
  const getWarnings = async (overriding: string) =>
    (await loadStaff(`context Person def: rank() : Real = 1\ncontext Manager def: rank() : ${overriding}`)).validate()
      .warnings;
  t.like(await getWarnings("String = 'top'"), [
    {
      line: 2,
      message:
        'Manager::rank() is String, but overrides Person::rank(), which is Real. A call through the overridden member is invalid if the value does not conform.',
    },
  ]);
  t.deepEqual(await getWarnings('Integer = 2'), []);
});
