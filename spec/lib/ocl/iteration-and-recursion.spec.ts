import test from 'ava';
import { load } from '../../../lib/index.js';
import { createBossChain, loadStaff } from '../../support/staff.js';

const emptyModel = await load([]);

test('iterate recovers from an invalid accumulator only if a later iteration is non-strict in it', (t) => {
  const evaluateText = (expression: string) => emptyModel.evaluate(expression).text;
  t.is(evaluateText('Sequence{0, 1}->iterate(n; found : Boolean = false | found or 1 / n = 1)'), 'true');
  t.is(evaluateText('Sequence{0, 2}->iterate(n; found : Boolean = false | found or 1 / n = 1)'), 'invalid');
  t.is(evaluateText('Sequence{0, 1}->iterate(a, b; found : Boolean = false | found or 1 / a = b)'), 'true');
  t.is(evaluateText('Sequence{0, 1}->iterate(n; sum : Real = 0 | sum + 1 / n)'), 'invalid');
  t.is(evaluateText('Sequence{0, 1}->iterate(n; all : Set(Real) = Set{} | all->including(1 / n))'), 'invalid');
});

test('collect continues after each body whose recursion exceeds the JavaScript stack', async (t) => {
  const model = await loadStaff(`context Person
    def: down(n : Integer) : Integer = if n = 0 then 0 else down(n - 1) + 1 endif
    def: total : Integer = Sequence{3001..3020}->collect(n | down(n))->sum()`);
  t.is(model.evaluate('Person.allInstances()->any(true).total').value, 60_210);
});

test('tail-recursive operations return correct results and propagate invalid', async (t) => {
  const model = await loadStaff(
    `context Person
     def: gcd(a : Integer, b : Integer) : Integer = if b = 0 then a else gcd(b, a.mod(b)) endif
     def: above(n : Integer) : Person = if n = 0 then self else let next = boss in next.above(n - 1) endif
     def: shrink(all : Set(Integer)) : Set(Integer) =
       if all->forAll(n | n * 2 > all->max()) then all else shrink(all->excluding(all->max())) endif`,
    createBossChain(3),
  );
  const evaluateText = (expression: string) => model.evaluate(expression, { self: 'p0' }).text;
  t.is(evaluateText('gcd(84, 36)'), '12');
  t.is(evaluateText('gcd(null, 36)'), 'invalid');
  t.is(evaluateText('above(2) = boss.boss'), 'true');
  t.is(evaluateText('above(3)'), 'invalid');
  t.is(evaluateText('shrink(Set{3, 4, 5, 6, 20})'), 'Set{3, 4, 5}');
});
