import test from 'ava';
import { load } from '../../../lib/index.js';
import { testExpressions } from '../../support/expression-table.js';
import { loadStaff, STAFF_METAMODEL } from '../../support/staff.js';

async function validateRule(body: string) {
  const model = await loadStaff(`context Firm inv rule: ${body}\ncontext Manager def: twice() : Integer = 2 * budget`);
  return model.validate();
}

test('a variable declared with the wrong class keeps its object, and only a missing member is invalid', async (t) => {
  const cases = {
    'staff->select(f : Firm | f.oclIsTypeOf(Person))->size() = 2': undefined,
    'staff->forAll(m : Manager | m.age >= 20 and staff->includes(m))': undefined,
    'staff->forAll(m : Manager | m.oclIsKindOf(Manager) implies m.twice() = 18)': undefined,
    "let all : Set(Manager) = staff in all->size() = 3 and all->exists(name = 'Cy')": undefined,
    "let m : Manager = staff->last() in Sequence{m, staff->first()}.name = Sequence{'Cy', 'Ada'}": undefined,
    'staff->iterate(p; all : Set(Manager) = Set{} | all->including(p))->size() = 3': undefined,
    'let m : Manager = staff->last() in m.oclIsKindOf(Manager)': 'false',
    'staff->forAll(m : Manager | m.budget > 0)': 'invalid',
    'let m : Manager = staff->last() in m.twice() > 0': 'invalid',
    'let f : Firm = staff->last() in f.staff->notEmpty()': 'invalid',
  };
  for (const [body, expected] of Object.entries(cases)) {
    const { errors, warnings, violations } = await validateRule(body);
    t.deepEqual([errors, warnings.length, violations[0]?.result], [[], 1, expected], body);
  }
});

test('a comparison that the types alone decide draws a warning', async (t) => {
  const cases = {
    "staff->forAll(level <> 'senior')": /compares Level with String.*Write Level::senior/,
    "staff->forAll(age <> '3')": /compares Integer with String/,
    "staff->forAll(tags <> 'a')": /use ->excludes/,
    "staff->excludes('Ada')": /'excludes' compares Person with String/,
    'staff->excludes(staff)': /Did you mean 'excludesAll'/,
    'staff->excludesAll(staff.name)': /compares Person with String/,
    'staff->count(self) = 0': /compares Person with Firm/,
    'staff <> Set{}': /->asOrderedSet/,
    'staff->forAll(name->size() <= 3)': /always true.*write \.size\(\)/,
    'staff->forAll(2 = boss->size())': /always false/,
  };
  for (const [body, expected] of Object.entries(cases))
    t.regex((await validateRule(body)).warnings.map(({ message }) => message).join(), expected, body);
});

test('a comparison that the data decides draws no warning', async (t) => {
  const { warnings, errors } = await validateRule(
    `staff->forAll(age = height or wage = 1 or age = * or boss = null or name->size() = 1 or oclContainer() = self)
     and staff->includes(Manager.allInstances()->any(true)) and staff.age->asSet() <> Set{1.5} and staff.tags <> Sequence{}`,
  );
  t.deepEqual([errors, warnings], [[], []]);
});

testExpressions(
  'an UnlimitedNatural is never negative, but can be compared with a negative Integer',
  await load([]),
  `Integer.conformsTo(UnlimitedNatural) ==> false
   let u : UnlimitedNatural = -1 in u ==> invalid
   let u : UnlimitedNatural = 3 - 1 in u ==> 2
   let all : Set(UnlimitedNatural) = Set{1, -1} in all ==> invalid
   (-1).oclAsType(UnlimitedNatural) ==> invalid
   (-1).min(*) ==> invalid
   (-1).max(*) ==> *
   Set{1, *}->excluding(-1)->includes(-1) ==> false
   -1 < * and -1 <> * ==> true`,
);

test('an iterator over an EMap binds the key if its body is written for one, and otherwise the entry', async (t) => {
  const annotation = '<eAnnotations source="notes"><details key="author" value="Ada"/></eAnnotations>';
  const model = await load([{ name: 'm.ecore', text: STAFF_METAMODEL.replace('<eClassifiers', `${annotation}$&`) }]);
  for (const body of ["k | k = 'author'", "k | k.startsWith('auth')", "entry | entry.value = 'Ada'", "key = 'author'"])
    t.true(model.evaluate(`eAnnotations->first().details->exists(${body})`, { self: '/' }).value, body);
});
