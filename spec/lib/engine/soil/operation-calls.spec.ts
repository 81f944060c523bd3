import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { callOperation, load } from '../../../../lib/index.js';
import { createTempDirectory } from '../../../support/directories.js';
import { evaluateQueries, formatProblems, loadUseModel, openUseModel } from '../../../support/use-text.js';

const COUNTER = `class Counter
attributes n : Integer init : 0
operations
  add(k : Integer) begin self.n := self.n + k end
    pre positive: k > 0
    post small: n < 10
    post grown: n = n@pre + k
  addTwice(k : Integer) begin self.add(k); self.add(k) end
  factorial(k : Integer) : Integer
    begin declare rest : Integer; if k <= 1 then result := 1 else rest := self.factorial(k - 1); result := k * rest end end
  countTo(k : Integer) begin while self.n < k do self.n := self.n + 1 end end
  recurse() begin self.recurse() end
  clear() post cleared: n = 0
end
class Doubler < Counter
operations countTo(k : Integer) begin self.n := 2 * k end
end`;

const DOOR = `class Door
operations
  lock() begin end
  unlock() begin end
statemachines psm Life
  states start : initial  unlocked  locked
  transitions start -> unlocked { create }  unlocked -> locked { lock() }  locked -> unlocked { unlock() }
end
end`;

const listFailures = (model) => model.validate().violations.map(({ constraint, line }) => `${line}: ${constraint}`);

test('a SOIL body can loop, recurse and be overridden', async (t) => {
  const script = "!new Counter('c')\n!new Doubler('d')\n!x := c.factorial(5)\n!c.countTo(3)\n!d.countTo(3)";
  const expected = { x: '120', 'c.n': '3', 'd.n': '6' };
  t.deepEqual(evaluateQueries(await loadUseModel(COUNTER, script), expected), expected);
});

test('a call with a failed condition is reported at its line and undone', async (t) => {
  const model = await loadUseModel(COUNTER, "!new Counter('c')\n!c.add(2)\n!c.add(0)\n!c.addTwice(5)");
  t.deepEqual(listFailures(model), ['3: Counter::add::positive', '4: Counter::add::small']);
  t.deepEqual(model.validate().violations[1].callStack, ['c.add()', 'c.addTwice()']);
  t.is(model.evaluate('c.n').text, '2');
  t.false(model.validate().valid);
});

test('opexit checks the postconditions, and keeps the changes', async (t) => {
  const model = await loadUseModel(COUNTER, "!new Counter('c')\n!openter c clear()\n!self.n := 4\n!opexit");
  t.deepEqual(listFailures(model), ['4: Counter::clear::cleared']);
  t.is(model.evaluate('c.n').text, '4');
});

test('endless recursion meets the call depth limit', async (t) => {
  const model = await openUseModel(COUNTER, "!new Counter('c')\n!c.recurse()");
  t.regex(formatProblems(model.errors)[0], /nested more than 500 levels deep\. Called from s\.soil:2\.$/);
});

test('a state machine refuses a call that has no transition', async (t) => {
  const model = await loadUseModel(DOOR, "!new Door('d')\n!d.lock()\n!d.lock()");
  t.deepEqual(listFailures(model), ['3: Door::lock::transition']);
  const expected = { 'd.oclIsInState(locked)': 'true', 'd.oclIsInState(unlocked)': 'false' };
  t.deepEqual(evaluateQueries(model, expected), expected);
});

test('undo, redo, reset and quit change what a script leaves', async (t) => {
  const countObjects = async (script) =>
    (await loadUseModel(COUNTER, `!new Counter\n!new Counter\n${script}`)).evaluate('Counter.allInstances()->size()')
      .text;
  t.is(await countObjects('undo'), '1');
  t.is(await countObjects('undo\nundo\nredo'), '1');
  t.is(await countObjects('reset'), '0');
  t.is(await countObjects('quit\n!new Counter'), '2');
});

test("data types and USE's operators have their values", async (t) => {
  const model = await loadUseModel('dataType Point\noperations Point(x : Real, y : Real)\nend');
  const expected = {
    'Point(1, 2)': 'Point(1.0, 2.0)',
    'Point(1, 2).y': '2.0',
    'Point(1, 2) = Point(1, 2)': 'true',
    '+3': '3',
    '9.sqrt()': '3.0',
    'Set{1, 2}->one(a, b | a < b)': 'true',
    'Set{7}->oclIsTypeOf(Set(OclAny))': 'false',
    'Set{7}->oclIsTypeOf(Set(Integer))': 'true',
  };
  t.deepEqual(evaluateQueries(model, expected), expected);
});

test('a model imports a class, and a script must not open itself', async (t) => {
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'a.use'), 'model A\nclass Part end');
  writeFileSync(join(directory, 'b.use'), 'import Part from "a.use"\nmodel B\nclass Wheel < Part end');
  writeFileSync(join(directory, 's.soil'), 'open b.use\n!new Wheel');
  writeFileSync(join(directory, 'cycle.soil'), 'open cycle.soil');
  t.is((await load([join(directory, 's.soil')])).evaluate('Part.allInstances()->size()').text, '1');
  await t.throwsAsync(load([join(directory, 'b.use'), join(directory, 'cycle.soil')]), { message: /already running/ });
});

test('callOperation returns the next model, the result and the conditions', async (t) => {
  const model = await loadUseModel(COUNTER, "!new Counter('c')");
  const added = callOperation(model, 'self.add(k)', { self: 'c', variables: { k: 3 } });
  t.deepEqual([added.succeeded, added.model.evaluate('c.n').text, model.evaluate('c.n').text], [true, '3', '0']);
  t.deepEqual(
    added.conditions.map(({ holds }) => holds),
    [true, true, true],
  );
  t.is(callOperation(model, 'c.factorial(4)').value, 24);
  const refused = callOperation(model, 'c.add(-1)');
  t.false(refused.succeeded);
  t.is(refused.model, model);
});

const ROUTE = `class Stop end
class Route attributes stops : Sequence(Stop) operations
  pause() begin self.stops := self.stops->including(null) end post: stops = stops@pre->append(null)
end`;

test('an attribute that is a collection of objects keeps its undefined elements', async (t) => {
  const script = '!create a, b : Stop\n!create r : Route\n!r.stops := Sequence{a, null, b}\n!r.pause()\n!destroy a';
  const model = await loadUseModel(ROUTE, script);
  const expected = {
    'r.stops': 'Sequence{null, b, null}',
    'r.stops->select(s | s <> null)': 'Sequence{b}',
    'r.stops->forAll(s | s.isDefined())': 'false',
    'r.stops->count(null)': '2',
  };
  t.deepEqual(evaluateQueries(model, expected), expected);
  t.true(model.validate().valid);
  const saved = await loadUseModel(ROUTE, [...(await model.serialize('saved.soil'))].join(''));
  t.deepEqual(evaluateQueries(saved, expected), expected);
  await t.throwsAsync(model.serialize('saved.xmi'), { message: /r has an undefined element in 'stops'/ });
});

test('the invariant of a data type is checked on the values in attributes, at any depth', async (t) => {
  const definitions = `dataType Size operations Size(n : Integer) end
dataType Even < Size operations Even(n : Integer)(n) end
dataType Box operations Box(sizes : Set(Size)) end
class Shelf attributes width : Size boxes : Sequence(Box) end
constraints context Size inv positive: n > 0 context Even inv even: self.n.mod(2) = 0`;
  const listViolated = async (assignment: string) =>
    (await loadUseModel(definitions, `!new Shelf('s')\n!s.${assignment}`))
      .validate()
      .violations.map(({ constraint }) => constraint);
  t.deepEqual(await listViolated('width := Size(1)'), []);
  t.deepEqual(await listViolated('width := Even(-1)'), ['Shelf::width::positive', 'Shelf::width::even']);
  t.deepEqual(await listViolated('boxes := Sequence{null, Box(null), Box(Set{Size(3), Even(2)})}'), []);
  t.deepEqual(await listViolated('boxes := Sequence{Box(Set{Size(3), Size(0)})}'), ['Shelf::boxes::positive']);
});

test('a script can set the state of a state machine, but only to one that it has', async (t) => {
  const model = await openUseModel(DOOR, "!new Door('d')\n!d.Life := 'ajar'");
  t.deepEqual(formatProblems(model.errors), ['2: This is not a state of Life: start, unlocked, locked.']);
});

test('script lines that share compiled code each use their own literals, objects and operators', async (t) => {
  const expressions = {
    'a.n + 1': '4',
    'b.n + 2': '7',
    'a.n - 1': '2',
    'a.n + 1.5': '4.5',
    'a.n * b.n - a.n': '12',
    'b.n * a.n - a.n': '12',
    'b.n * a.n - b.n': '10',
    'a.n + 12345678901234567890': '12345678901234567893',
    'Sequence{1..a.n, 5}': 'Sequence{1, 2, 3, 5}',
    'Sequence{1, a.n..5}': 'Sequence{1, 3, 4, 5}',
    'Set{1, a.n}->forAll(x | Set{0}->forAll(y | x > y))': 'true',
    'Set{1, a.n}->forAll(x | Set{0}->forAll(y | y > x))': 'false',
    'a.n = 3 and true': 'true',
    'a.n = 3 and false': 'false',
    'a.oclIsKindOf(Counter)': 'true',
    'a.oclIsKindOf(Doubler)': 'false',
    "a.n.toString() + 'x'": "'3x'",
    "b.n.toString() + 'y'": "'5y'",
  };
  const assignments = Object.keys(expressions).map((expression, index) => `!v${index} := ${expression}`);
  const model = await loadUseModel(COUNTER, `!create a, b : Counter\n!a.add(3)\n!b.add(5)\n${assignments.join('\n')}`);
  t.deepEqual(
    assignments.map((_, index) => model.evaluate(`v${index}`).text),
    Object.values(expressions),
  );
});

test('an error in a call has the same position with and without the fast path for simple lines', async (t) => {
  const listErrors = async (call: string) =>
    (await openUseModel(COUNTER, `!new Counter('c')\n!${call}`)).errors.map(({ column, message }) => [column, message]);
  for (const call of ["c.add('one')", 'c.add(1, 2)', 'd.add(1)', 'c.ad(1)']) {
    t.is((await listErrors(call)).length, 1);
    t.deepEqual(await listErrors(call), await listErrors(`${call};`));
  }
});

test('a condition of a data type is listed as unchecked', async (t) => {
  const definitions = 'dataType Size operations Size(n : Integer) pre positive: n > 0 end class Shelf end';
  t.like((await loadUseModel(definitions, "!new Shelf('s')")).validate().unchecked, [{ name: 'Size::positive' }]);
});
