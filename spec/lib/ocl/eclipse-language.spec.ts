import test from 'ava';
import { load } from '../../../lib/index.js';
import { formatDocument } from '../../../lib/ocl/syntax/printer/format.js';
import {
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildInstance,
  buildOclAnnotation,
} from '../../support/ecore-text.js';
import { testExpressions } from '../../support/expression-table.js';
import { loadStaff, STAFF } from '../../support/staff.js';

const DEFINITIONS = `
context Person
  def: double(n : Integer) : Integer = 2 * n
  def: quadruple(n : Integer) : Integer = self.double(double(n))
  def: isAdult() : Boolean = age >= 18
  def: clone : Person = Person{name = name + '2', age = age, boss = self}
context Firm
  def: managers : Set(Manager) = staff->asSet()
  def: isKnown(manager : Manager) : Boolean = staff->includes(manager)
context Collection(T)
  def: has(item : T) : Boolean = self->includes(item)
context Sequence(Integer)
  def: mean() : Real = self->sum() / size()
`;
const model = await loadStaff(DEFINITIONS);

testExpressions(
  'Class{feature = value} creates an object that is in no extent',
  model,
  `Person{name = 'Di', age = 7} ==> Person{age = 7, name = 'Di'}
   Person{name = 'Di'}.age + Person{}.friends->size() ==> 0
   Manager{budget = 3}.oclAsType(Person).oclAsType(Manager).budget ==> 3
   Person{age = 20}.isAdult() and Person{}.oclIsTypeOf(Person) and Person{}.oclContainer() = null ==> true
   Person{age = 1} = Person{age = 1} and Person{age = 1} <> Person{age = 2} ==> true
   staff.clone.clone.boss.boss.name ==> Sequence{'Ada', 'Bob', 'Cy'}
   Person{friends = staff, tags = Sequence{'x', 'x'}, boss = null}.friends.name ==> Sequence{'Ada', 'Bob', 'Cy'}
   Person{tags = Sequence{'x', 'x'}}.tags ==> Set{'x'}
   Sequence{1..3000}->collect(n | Person{age = n, friends = staff->select(age > n)}).friends->size() ==> 97
   Firm{staff = staff}.staff->first().oclContainer() = self ==> true
   Person{}.eClass().name ==> 'Person'
   Person{age = 1.div(0)} ==> invalid
   Person.allInstances()->size() ==> 3`,
);

test('incremental checking agrees with validation for rules that create objects', async (t) => {
  const first = await loadStaff(`${DEFINITIONS} context Person inv: clone.age > 25 and Person{age = 1}.age = 1`);
  const checker = first.incremental();
  let current = first;
  for (const age of [10, 40, 12]) {
    current = current.edit((draft) => {
      draft.object('//@staff.0').age = age;
    });
    t.deepEqual(checker.update(current).violations, current.validate().violations);
    t.is(current.validate().violations.length, age > 25 ? 1 : 2);
  }
});

testExpressions(
  'operations can be defined on a collection type',
  model,
  `staff->has(staff->first()) ==> true
   staff.age->mean().round() ==> 33`,
);

testExpressions(
  'the reflective operations of EObject and the qualified name of a type',
  model,
  `staff->first().eGet(staff->first().eClass().getEStructuralFeature('budget')) ==> 9
   staff->last().eGet(staff->first().eClass().getEStructuralFeature('budget')) ==> invalid
   eGet(eClass().eReferences->first()) = staff ==> true
   let p = staff->last() in p.eClass().eAllStructuralFeatures->select(f | p.eIsSet(f)).name ==> Sequence{'name', 'age', 'wage', 'born', 'boss'}
   eResource() = staff->first().eResource() and eResource() <> eClass().eResource() ==> true
   staff->first().oclType().qualifiedName ==> 'm::Manager'
   1.oclType().qualifiedName ==> 'Integer'`,
);

testExpressions(
  'the two-valued operators short-circuit on the left operand only',
  model,
  `false and2 invalid ==> false
   invalid and2 false ==> invalid
   true and2 null ==> invalid
   true or2 false and2 false ==> true
   false implies2 null ==> true
   true xor2 not2 true ==> true
   true.and2(false).not2() ==> true
   let not2 = 1, and2 = 2 in not2 + and2 ==> 3`,
);

test('an invariant operation can be called, and eIsSet sees an assigned default value', async (t) => {
  const ecore = 'ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//';
  const operation = buildElement(
    'eOperations',
    { name: 'isEmpty', eType: `${ecore}EBoolean` },
    buildOclAnnotation({ body: 'size = 0' }),
    buildElement('eParameters', { name: 'diagnostics', eType: `${ecore}EDiagnosticChain` }),
    buildElement('eParameters', { name: 'context', eType: `${ecore}EMap` }),
  );
  const attributes = ['size', 'weight'].map((name) => buildEAttribute(name, 'EInt', { unsettable: true }));
  const box = await load([
    { name: 'm.ecore', text: buildEPackage(buildEClass('Box', {}, operation, ...attributes)) },
    { name: 'box.xmi', text: buildInstance('Box', '<size>0</size>') },
  ]);
  t.true(box.evaluate('isEmpty(null, null) and self.isEmpty()', { self: '/' }).value);
  t.deepEqual(box.evaluate('eClass().eAttributes->collect(a | self.eIsSet(a))', { self: '/' }).value, [true, false]);
});

test('each form of import makes its package or class available, and is formatted unchanged', async (t) => {
  const contextsByImport = {
    'import m': 'Person',
    'import m::*': 'Person',
    'import x : m': 'x::Person',
    'import Human : m::Person': 'Human',
    "import x : 'm.ecore'::m::*": 'x::Person',
    "import Human : 'urn:m'::Person": 'Human',
    "import Human : 'm.ecore#//Person'": 'Human',
  };
  for (const [declaration, context] of Object.entries(contextsByImport)) {
    const text = `${declaration}\n\ncontext ${context}\n  inv: age > 25\n`;
    const { errors, violations } = (await loadStaff(text)).validate();
    t.deepEqual([errors, violations.length], [[], 1], declaration);
    t.is(formatDocument({ name: 'rules.ocl', text }), text);
  }
  t.regex((await loadStaff('import absent')).validate().errors[0].message, /no package or classifier 'absent'/);
});

test('the formatter keeps shadow objects, two-valued operators, collection contexts and package invariants', (t) => {
  const text = `package m

inv one: Person{age = 1}.age = 1 and2 not2 false
inv two: true

context Set(Person)
  def: total() : Integer = self.age->sum()

endpackage
`;
  t.is(formatDocument({ name: 'rules.ocl', text }), text);
});

test('a miswritten clause keyword is named in the error, unless it is a class name', async (t) => {
  for (const rules of ['context Person Inv: age > 0', 'context Person inv: true invariant adult: age > 0']) {
    const { errors } = (await loadStaff(rules, STAFF)).validate();
    t.regex(errors[0].message, /Write 'inv' instead of/);
  }
  t.regex((await loadStaff('context p Post inv: true')).validate().errors[0].message, /no type 'Post'/);
});

test('an operation can be called on its class, unless its body needs an object', (t) => {
  t.is(model.evaluate('Person::quadruple(3) + Person.double(1)').value, 14);
  t.throws(() => model.evaluate('Person::isAdult()'), { message: /called on its class, but 'age' needs an object/ });
});

test('an invariant of a package is checked once, or listed as unchecked if it reads the package', async (t) => {
  const rules = `package m
    inv staffed: Person.allInstances()->notEmpty()
    inv small: Person.allInstances()->size() < 3
    inv named: self.name <> ''
    endpackage`;
  const firm = await loadStaff(rules);
  const { errors, violations, unchecked } = firm.validate({ explain: true });
  t.deepEqual(errors, []);
  t.like(violations, [{ constraint: 'm::small', object: 'm' }]);
  t.deepEqual([violations.length, unchecked.map(({ name }) => name)], [1, ['m::named']]);
  const smaller = firm.edit((draft) => draft.destroy(draft.object('//@staff.2')));
  t.deepEqual(firm.incremental().update(smaller).violations, []);
});

testExpressions(
  'a body keeps objects of another class than it declares, and only a missing member is invalid',
  model,
  `managers->size() ==> 3
   managers->forAll(m | isKnown(m) and m.age > 0) ==> true
   managers.budget ==> invalid`,
);
