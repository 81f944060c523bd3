import test from 'ava';
import { load, OclError } from '../../../lib/index.js';
import { createBossChain, loadStaff } from '../../support/staff.js';

const emptyModel = await load([]);

test('evaluate accepts long and deeply nested expressions within the limits', (t) => {
  t.is(emptyModel.evaluate(Array(2000).fill('1 < 2').join(' and ')).value, true);
  t.is(emptyModel.evaluate(Array(450).fill('1').join(' + ')).value, 450);
  t.is(emptyModel.evaluate(`${'('.repeat(190)}1${')'.repeat(190)}`).value, 1);
  t.is(emptyModel.evaluate(`Sequence{1}${'->select(n | n > 0)'.repeat(200)}->size()`).value, 1);
});

test('evaluate throws an OclError above the nesting, chain, collection and string limits', (t) => {
  const assertRejected = (expression: string, message: RegExp) =>
    t.throws(() => emptyModel.evaluate(expression), { instanceOf: OclError, message });
  assertRejected('('.repeat(100_000), /nested more than 200/);
  assertRejected(`${'not '.repeat(100_000)}true`, /nested more than 200/);
  assertRejected(Array(5000).fill('1').join(' + '), /More than 500 operations/);
  assertRejected('Sequence{1..1000000000}', /more than 16,000,000 elements/);
  assertRejected("Sequence{1..40}->iterate(n; s : String = 'ab' | s + s)", /too large/);
});

test('recursive definitions evaluate at depths beyond the JavaScript stack', async (t) => {
  const model = await loadStaff(
    `context Person
     def: depth : Integer = if boss = null then 0 else boss.depth + 1 endif
     def: isEven(n : Integer) : Boolean = n = 0 or isOdd(n - 1)
     def: isOdd(n : Integer) : Boolean = n > 0 and isEven(n - 1)
     def: fib(n : Integer) : Integer = if n < 2 then n else fib(n - 1) + fib(n - 2) endif
     inv: depth + age = 19999`,
    createBossChain(20_000),
  );
  t.like(model.validate(), { valid: true });
  t.is(model.evaluate('isEven(50000)', { self: 'p0' }).value, true);
  t.is(model.evaluate('fib(90)', { self: 'p0' }).value, 2880067194370816120n);
  t.is(model.evaluate('self->closure(boss)->size()', { self: 'p0' }).value, 20_000);
});

test('validate reports infinite recursion and a cyclic derivation as errors of the calling rules', async (t) => {
  const model = await loadStaff(`context Person
    def: up(n : Integer) : Integer = up(n + 1)
    def: hen : Integer = egg + 1
    def: egg : Integer = hen + 1
    inv endless: up(0) > 0
    inv cyclic: hen > 0
    inv sound: age > 0`);
  const { errors, constraints } = model.validate();
  t.regex(errors[0].message, /^Person::endless could not be checked\. Person::up\(\) calls itself without end/);
  t.regex(errors[1].message, /^Person::cyclic could not be checked\. Person::hen depends on itself/);
  t.deepEqual(
    constraints.map(({ name }) => name),
    ['Person::sound'],
  );
});

test('the validate timeout stops catastrophic backtracking in matches() and names the rule', async (t) => {
  const model = await loadStaff(`context Firm inv slow: '${'a'.repeat(60)}'.matches('(a+)+b')`);
  t.regex(model.validate({ timeout: 50 }).errors[0].message, /Firm::slow could not be checked.*stopped/);
});

test('names and strings that contain JavaScript syntax are escaped in generated code', async (t) => {
  const names = ['__proto__', 'constructor', 'a"b', '*/', '${x}', '</script>', 'session', '`;throw 1;`'];
  const model = await loadStaff(
    `context Firm ${names.map((name) => `def: _'${name}' : String = '${name}'`).join('\n')}`,
  );
  for (const name of names) {
    const { value } = model.evaluate(`let _'${name}' = self._'${name}' in Tuple{_'${name}' = _'${name}'}`, {
      self: '/',
    });
    t.deepEqual(Object.entries(value!), [[name, name]]);
  }
});
