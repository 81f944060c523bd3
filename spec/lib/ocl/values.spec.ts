import { load } from '../../../lib/index.js';
import { testExpressions } from '../../support/expression-table.js';

const model = await load([]);

testExpressions(
  'Boolean operators and quantifiers use four-valued logic in which invalid dominates null',
  model,
  `invalid or true ==> true
   invalid and false ==> false
   null and invalid and true ==> invalid
   true and null and true ==> null
   null implies true ==> true
   not null ==> null
   null xor true ==> null
   if null then 1 else 2 endif ==> invalid
   let unused = 1 / 0 in 5 ==> 5
   Sequence{0, 1}->exists(n | 1 / n = 1) ==> true
   Sequence{0, 1}->forAll(n | 1 / n = 1) ==> invalid`,
);

testExpressions(
  'Integer arithmetic is exact across the 2^53 boundary',
  model,
  `9007199254740991 + 2 ==> 9007199254740993
   Set{9007199254740993 - 9007199254740992, 1} ==> Set{1}
   94906267 * 94906267 ==> 9007199515875289
   Sequence{9007199254740991..9007199254740993}->size() ==> 3
   (-7).div(2) ==> -3
   (-7).mod(7) ==> 0
   1e22.floor() ==> 10000000000000000000000`,
);

testExpressions(
  'Integers and Reals compare by value and keep their runtime types',
  model,
  `6 / 2 ==> 3.0
   Set{3, 3.0}->size() ==> 1
   Tuple{a = 4} = Tuple{a = 4.0} ==> true
   Sequence{1, 2.0, 'x'}->selectByKind(Integer) ==> Sequence{1}
   let v : OclAny = 2.0 in v.oclIsKindOf(Integer) ==> false
   let v : Real = 2 in v.oclIsTypeOf(Integer) ==> true
   Sequence{1, 0.5, 0.5}->sum() ==> 2.0
   Set{Set{1, 20, 3}, Set{3.0, 1, 20}}->size() ==> 1
   0.12345678901234567890123 + 1 ==> 1.12345678901234567890123`,
);

testExpressions(
  'String operations index by code point, and literals concatenate and escape',
  model,
  `'a😀b'.size() ==> 3
   'a😀b'.at(2) ==> '😀'
   'a😀b'.indexOf('b') ==> 3
   'x'.toInteger() ==> invalid
   'two' ' parts' ==> 'two parts'
   '\\u001b[0m' ==> '\\u001b[0m'`,
);

testExpressions(
  'matches and replaceAll accept Java regular expression syntax',
  model,
  String.raw`'AbC'.matches('(?i)[a-c]+') ==> true
   'aB'.matches('a(?i:b)') ==> true
   'Ab'.matches('a(?i:b)') ==> false
   'b'.matches('[a-z&&[^b]]') ==> false
   'c'.matches('[a-z&&[^b]]') ==> true
   'aa'.matches('a*+a') ==> false
   'a.b'.matches('\\Qa.b\\E') ==> true
   'axb'.matches('\\Qa.b\\E') ==> false
   'a-1'.matches('[\\w-]+') ==> true
   '\u00a0'.matches('\\s') ==> false
   'é'.matches('\\p{IsLatin}') ==> true
   'aab'.replaceAll('(?>a+)(b)', '$1') ==> 'b'
   'ab'.replaceAll('(a)', '$2') ==> invalid
   'a'.matches('*') ==> invalid`,
);

testExpressions(
  'Sets and Bags iterate in canonical order regardless of insertion order',
  model,
  `Set{3, 1, 2}->asSequence() ==> Sequence{1, 2, 3}
   Bag{'b', null, 'a', 1}->asSequence() ==> Sequence{null, 1, 'a', 'b'}
   Set{3, 1, 2}->any(true) ==> 1
   Set{3, 1}->including(2)->iterate(n; text : String = '' | text + n.toString()) ==> '123'
   Sequence{Set{2, 1}}->flatten() ==> Sequence{1, 2}
   Sequence{1}->collect(Set{3, 2}) ==> Sequence{2, 3}
   Sequence{'bb', 'a', 'cc', 'd'}->sortedBy(size()) ==> Sequence{'a', 'd', 'bb', 'cc'}`,
);

testExpressions(
  'collection operations preserve the runtime kind, also under the static type Collection',
  model,
  `Sequence{2}->union(Sequence{1, 2}) ==> Sequence{2, 1, 2}
   OrderedSet{1, 2}->append(1) ==> OrderedSet{2, 1}
   let c : Collection(Integer) = Sequence{2, 1} in c->select(true) ==> Sequence{2, 1}
   let c : Collection(Integer) = Set{2, 1} in c->collect(0) ==> Bag{0, 0}
   OrderedSet{'a', 'b', 'c'}->reject(x with i | i = 2) ==> OrderedSet{'a', 'c'}
   Map{'a' <- 1, 'b' with 2}->select(k with v | v > 1) ==> Map{'b' with 2}
   Map{'a' with 1, 'b' with 2}->collectNested(k with v | Sequence{v, v * 2}) ==> Map{'a' with Sequence{1, 2}, 'b' with Sequence{2, 4}}
   Map{'a' with 1}->collectNested(k with v | v / 0) ==> invalid
   Set{1, null}?->collect(n | n + 1) ==> Bag{2}`,
);

testExpressions(
  'a short-circuiting pipeline is invalid if its source is invalid for a later element',
  model,
  `Sequence{1, 0}->select(n | 1 / n = 1)->notEmpty() ==> invalid
   Sequence{1, 0}->collect(n | 1 / n)->exists(x | x = 1) ==> invalid
   Sequence{1, 0}->collect(n | 1 / n)->includes(1) ==> invalid
   Sequence{1, 1, 0}->one(n | 1 / n = 1) ==> invalid
   Sequence{1..100000000000}->exists(n | n = 3) ==> true`,
);

testExpressions(
  'the USE dialect has a single undefined value and USE operator semantics',
  await load([], { dialect: 'use' }),
  `1 div 0 ==> null
   1 / 0 = 2 / 0 ==> true
   Sequence{1, 0}->collect(n | 1 div n) ==> Sequence{1, null}
   Sequence{1, 0}->reject(n | 1 div n = 1)->size ==> 1
   Sequence{1, Undefined}->forAll(n | n > 0) ==> false
   oclUndefined(Set(Integer))->size() = 0 ==> false
   Set{Set{Set{1}}}->flatten ==> Set{Set{1}}
   OrderedSet{1, 2}->append(1) ==> OrderedSet{1, 2}
   true or true xor true ==> true
   Tuple{a : 1}.a // a comment ==> 1`,
);
