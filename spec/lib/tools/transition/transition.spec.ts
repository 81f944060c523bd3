import test from 'ava';
import { checkTransition, load, type ModelDraft, type TransitionOptions } from '../../../../lib/index.js';
import { runOclkit } from '../../../support/command.js';
import { loadStaff } from '../../../support/staff.js';

const BANK = `model Bank
  class Account
  attributes balance : Real
  operations
    withdraw(amount : Real) : Boolean
    absorb(other : Account)
    sumWith(other : Account) : Real = balance + other.balance
  end
  class Savings < Account operations withdraw(amount : Real) : Boolean end
  constraints
  context Account inv covered: balance >= 0
  context Account::withdraw(amount : Real) : Boolean
    pre positive: amount > 0
    post booked: result implies balance = balance@pre - amount
  context Savings::withdraw(amount : Real) : Boolean
    pre small: amount < 5
  context Account::absorb(other : Account)
    post gone: Account.allInstances()->excludes(other) and sumWith(other).isUndefined()
    post added: balance = balance@pre + other.balance@pre
  context Account::sumWith(other : Account) : Real
    post atLeast: result >= balance`;

const pre = await load([
  { name: 'bank.use', text: BANK },
  { name: 'bank.soil', text: '!create a : Account\n!create s : Savings\n!a.balance := 10\n!s.balance := 10\n' },
]);

function checkCall(call: string, recipe: (draft: ModelDraft) => unknown, options: Partial<TransitionOptions> = {}) {
  const report = checkTransition(pre.edit(recipe), { pre, call, ...options });
  const conditions = report.conditions.map(({ name, holds }) => `${name} ${holds}`);
  return { ...report, conditions, failed: report.violations.map(({ constraint }) => constraint) };
}

test('checkTransition checks inherited preconditions and postconditions', (t) => {
  const { conditions, valid } = checkCall('s.withdraw(6)', (draft) => (draft.object('s').balance = 4), {
    result: 'true',
  });
  t.deepEqual(conditions, [
    'Account::withdraw::positive true',
    'Savings::withdraw::small false',
    'Account::withdraw::booked true',
  ]);
  t.false(valid);
});

test('checkTransition evaluates arguments in the pre-state and invariants in the post-state', (t) => {
  const report = checkCall('withdraw(balance + 1)', (draft) => (draft.object('a').balance = -1), {
    self: 'a',
    result: 'true',
  });
  t.deepEqual(report.failed, ['Account::covered']);
});

test('checkTransition accepts an argument that the call destroys', (t) => {
  const report = checkCall('a.absorb(s)', (draft) => [draft.destroy('s'), (draft.object('a').balance = 20)]);
  t.like(report, { valid: true, conditions: ['Account::absorb::gone true', 'Account::absorb::added true'] });
});

test('checkTransition computes result from the body and requires the result option otherwise', (t) => {
  t.deepEqual(checkCall('a.sumWith(s)', () => {}).conditions, ['Account::sumWith::atLeast true']);
  t.deepEqual(checkCall('a.sumWith(s)', () => {}, { result: '1' }).failed, ['Account::sumWith::atLeast']);
  const { valid, errors } = checkCall('a.withdraw(1)', () => {});
  t.false(valid);
  t.regex(errors[0].message, /booked could not be checked. It reads the result/);
});

test('checkTransition throws for an unknown operation, a wrong argument type or a non-call', (t) => {
  t.throws(() => checkCall('a.withdrw(1)', () => {}), { message: /Did you mean 'withdraw'/ });
  t.throws(() => checkCall("a.withdraw('1')", () => {}), { message: /takes \(Real\), not \(String\)/ });
  t.throws(() => checkCall('a.balance', () => {}), { message: /Write the call as/ });
});

test('oclkit transition exits with 0 for a valid call and 1 for a failed precondition', async (t) => {
  const runTransition = (call: string) =>
    runOclkit(['transition', 'people.ocl', 'divorced.xmi', '--pre', 'married.xmi', '--call', call], {
      cwd: 'samples/civil-status',
    });
  t.like(await runTransition('ada.divorce()'), { status: 0 });
  const { status, stdout } = await runTransition('cyd.divorce()');
  t.is(status, 1);
  t.regex(stdout, /^fails pre +Person::divorce::isMarried/);
});

test('checkTransition computes result from the called overload and reports an invalid result', async (t) => {
  const staff = await loadStaff(`context Person
    def: rate(years : Integer) : Integer = 10.div(years)
    def: rate(task : String) : Integer = 7
    context Person::rate(years : Integer) : Integer post some: result <> 7
    context Person::rate(task : String) : Integer post flat: result = 7`);
  const getReport = (call: string) => checkTransition(staff, { pre: staff, call });
  t.like(getReport('Ada.rate(2)').conditions, [{ name: 'Person::rate::some', holds: true }]);
  t.like(getReport("Ada.rate('x')").conditions, [{ name: 'Person::rate::flat', holds: true }]);
  t.regex(getReport('Ada.rate(0)').errors[0].message, /body gives invalid/);
});
