import { testExpressions } from '../../support/expression-table.js';
import { loadStaff } from '../../support/staff.js';

const model = await loadStaff(`
  context Person
  def: title() : String = 'person'
  def: depth : Integer = if boss = null then 0 else boss.depth + 1 endif
  def: greet(other : Person) : String = 'hello'
  def: greet(other : Manager) : String = 'good morning'
  static def: retirement : Integer = 67
  context Manager
  def: title() : String = 'manager'
  context Firm
  def: payroll : Real = staff.wage->sum()
  context String
  def: twice() : String = self + self`);

testExpressions(
  'navigation collects implicitly and is invalid on a null source',
  model,
  `staff.name ==> Sequence{'Ada', 'Bob', 'Cy'}
   staff.boss.name ==> invalid
   staff.boss?.name ==> Sequence{'Ada', 'Bob'}
   staff->select(friends->exists(age < 25)).name ==> Sequence{'Bob'}
   staff->last()->closure(boss).name ==> Bag{'Ada', 'Bob', 'Cy'}
   staff.tags ==> Sequence{'a', 'b'}
   staff->first().Person[boss].name ==> Bag{'Bob'}
   staff->first().Firm = self ==> true`,
);

testExpressions(
  'an object never equals the Integer that is its internal id',
  model,
  `Set{0..5000}->exists(n | staff->includes(n)) ==> false
   Set{0..5000}->union(staff)->size() ==> 5004
   Sequence{self, 1}->selectByKind(Firm)->first().staff->size() ==> 3
   let v : OclAny = staff in v.oclAsType(OrderedSet(Person)).age ==> Sequence{50, 30, 20}
   let v : OclAny = staff in v.oclAsType(OrderedSet(Manager)) ==> invalid`,
);

testExpressions(
  'type tests, casts and oclType() use the runtime type',
  model,
  `staff.oclType().name ==> Sequence{'Manager', 'Person', 'Person'}
   staff.oclAsType(Manager).budget ==> invalid
   staff->selectByKind(Manager).budget ==> Sequence{9}
   Integer.conformsTo(Real) and Person.conformsTo(OclAny) and not Person.conformsTo(Manager) ==> true
   Set{1}->oclType() = Set(Integer) and Set{1}->oclType() <> Set{'a'}->oclType() ==> true
   Set{Tuple{a = 1}.oclType(), Tuple{a = 2}.oclType(), Tuple{b = 2}.oclType()}->size() ==> 2
   staff->oclType().conformsTo(Collection(Person)) ==> true
   staff->first().oclType().allInstances()->size() ==> 1
   staff->first().boss.oclIsKindOf(Manager) ==> true
   staff->first().boss.oclIsTypeOf(Manager) ==> false
   staff->first().eClass().eSuperTypes.name ==> Sequence{'Person'}
   staff->forAll(eContainer() = self) and oclContents()->size() = 3 ==> true
   staff.level.name ==> Sequence{'senior', 'junior', 'junior'}
   staff->union(staff->first().friends) = staff->asSet() ==> true
   Level.allInstances() ==> Set{Level::junior, Level::senior}`,
);

testExpressions(
  'a call to a definition resolves overrides, overloads and static members',
  model,
  `staff.title() ==> Sequence{'manager', 'person', 'person'}
   staff.depth ==> Sequence{0, 1, 2}
   staff->last().greet(staff->last()) ==> 'hello'
   staff->last().greet(Manager.allInstances()->any(true)) ==> 'good morning'
   Person::retirement ==> 67
   'ab'.twice() ==> 'abab'`,
);

testExpressions(
  'EBigDecimal arithmetic is exact, and EDate values are ordered',
  model,
  `staff->excluding(staff->last()).wage->sum() = 0.3 ==> true
   payroll ==> 12345678901234567890.6
   staff->last().wage > 12345678901234567890.2 ==> true
   staff.wage->includes(0.1) ==> true
   staff->select(born <> null)->sortedBy(born).name ==> Sequence{'Bob', 'Cy'}
   staff->select(born <> null and born > ecore::EDate{'1995-12-31'}).name ==> Sequence{'Cy'}
   staff->at(3).born = ecore::EDate{'2000-01-01T01:00:00.000+0100'} ==> true
   ecore::EBigDecimal{'0.1'} + ecore::EInt{'2'} ==> 2.1
   staff->at(2).born < staff->at(3).born ==> true`,
);
