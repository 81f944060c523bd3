import { setImmediate } from 'node:timers/promises';
import test from 'ava';
import { catchViolation, compileRules } from './support.js';

const METAMODEL = {
  name: 'stock.use',
  text: `model Stock
class Bin
attributes
  count : Integer
operations
  put(amount : Integer) : Integer
  drain() : Sequence(Integer)
end
class Site end
association Storage between Site[1] role site Bin[1..2] role bins end`,
};
const INVARIANT = 'context Bin inv stocked: count >= 0';
const PUT_RULES = `context Bin::put(amount : Integer) : Integer
  pre positive: amount > 0
  post added: count = count@pre + amount
  post echoed: result = amount`;

const warnings: string[] = [];
console.warn = (text: string) => warnings.push(text);

async function weaveBin(rules: string, members: object) {
  class Bin {
    count = 0;
  }
  Object.assign(Bin.prototype, members);
  return new ((await compileRules(rules, METAMODEL)).weave({ Bin }).classes.Bin)();
}

test('the rules of a call without an argument see the literal default of the parameter', async (t) => {
  const bin = await weaveBin(PUT_RULES, {
    put(amount = 1 /* , ) */, ...rest) {
      this.count += amount + rest.length;
      return amount;
    },
  });
  t.deepEqual([bin.put(), bin.put(undefined), bin.put(3), bin.count], [1, 1, 3, 5]);
  t.is(catchViolation(() => bin.put(undefined, 'extra')).constraint, 'Bin::put::added');
  const emptyBin = await weaveBin(PUT_RULES, { put: (amount = -1) => amount });
  t.is(catchViolation(() => emptyBin.put()).constraint, 'Bin::put::positive');
});

test('the rules of a call without an argument see a default that is a property of the receiver', async (t) => {
  const bin = await weaveBin(PUT_RULES, {
    limits: { step: 2 },
    put(amount = this.limits.step) {
      this.count += amount;
      return amount;
    },
  });
  t.is(bin.put(), 2);
  bin.limits.step = -2;
  t.is(catchViolation(() => bin.put()).constraint, 'Bin::put::positive');
});

test('a rule that reads a computed default throws a SetupError until the defaults setting supplies it', async (t) => {
  let nextAmount = 2;
  class Bin {
    count = 0;
    put(amount = nextAmount--) {
      this.count += amount;
      return amount;
    }
  }
  const { weave, configure } = await compileRules(PUT_RULES, METAMODEL);
  const bin = new (weave({ Bin }).classes.Bin)();
  const message = /^Bin::put::positive cannot be checked\. .*defaults: \{ 'Bin::put::amount'/;
  t.throws(() => bin.put(), { name: 'SetupError', message });
  t.deepEqual([bin.count, bin.put(5)], [0, 5]);
  t.throws(() => configure({ defaults: { 'Bin::put': () => 1 } }), { message: /Class::operation::parameter/ });
  t.throws(() => configure({ defaults: { 'Bin::putt::amount': () => 1 } }), { message: /does not declare 'putt'/ });
  configure({ defaults: { 'Bin::put::amount': () => nextAmount-- } });
  t.deepEqual([bin.put(), bin.put(), bin.count], [2, 1, 8]);
  t.is(catchViolation(() => bin.put()).constraint, 'Bin::put::positive');
});

test('a computed default that no rule reads needs no setting', async (t) => {
  const bin = await weaveBin('context Bin::put(amount : Integer) : Integer post: result > 0', {
    put: (amount = Math.max(1, 2)) => amount,
  });
  t.is(bin.put(), 2);
});

test('an omitted argument without a default violates the rule that reads it', async (t) => {
  const bin = await weaveBin(PUT_RULES, { put: (amount) => amount });
  t.is(catchViolation(() => bin.put()).constraint, 'Bin::put::positive');
});

const ASYNC_MEMBERS = {
  async put(amount, countError = 0, resultError = 0) {
    await setImmediate();
    this.add(amount + countError);
    return amount + resultError;
  },
  add(amount) {
    this.count += amount;
  },
};

for (const [title, rules] of [
  ['with', `${INVARIANT} ${PUT_RULES}`],
  ['without', PUT_RULES],
]) {
  test(`overlapping correct calls violate no postcondition, ${title} invariants`, async (t) => {
    const bin = await weaveBin(rules, ASYNC_MEMBERS);
    t.deepEqual(await Promise.all([bin.put(1), bin.put(2), bin.put(3)]), [1, 2, 3]);
    const pending = bin.put(1);
    bin.add(1);
    t.is(await pending, 1);
    await t.throwsAsync(bin.put(1, 1), { message: /Bin::put::added/ });
    await t.throwsAsync(Promise.all([bin.put(1), bin.put(1, 0, 1)]), { message: /Bin::put::echoed/ });
  });
}

test('the invariants hold at each yield and at the end of a generator method', async (t) => {
  const bin = await weaveBin(INVARIANT, {
    *take(amount) {
      yield this.count;
      this.count -= amount;
    },
    async *takeLater(amount) {
      await setImmediate();
      yield (this.count -= amount);
    },
  });
  t.deepEqual([...bin.take(0)], [0]);
  t.like(
    catchViolation(() => [...bin.take(1)]),
    { constraint: 'Bin::stocked', when: 'after take()' },
  );
  bin.count = 1;
  t.deepEqual(await bin.takeLater(1).next(), { value: 0, done: false });
  await t.throwsAsync(bin.takeLater(1).next(), { message: /Bin::stocked.*after takeLater/ });
});

test('the postconditions of a generator method are checked on the yielded values when it finishes', async (t) => {
  const bin = await weaveBin('context Bin::drain() : Sequence(Integer) post emptied: result->size() = count@pre', {
    *drain(remainder = 0) {
      while (this.count > remainder) yield this.count--;
    },
  });
  bin.count = 2;
  t.deepEqual([...bin.drain()], [2, 1]);
  bin.count = 2;
  t.is(catchViolation(() => [...bin.drain(1)]).constraint, 'Bin::drain::emptied');
});

test('check reports a property outside its multiplicity, and ignores an absent one', async (t) => {
  const { check } = await compileRules(INVARIANT, METAMODEL);
  const listViolations = (className, object) => check(className, object).map(({ constraint }) => constraint);
  t.deepEqual(listViolations('Bin', { count: 0, site: null }), ['Bin::site::multiplicity']);
  t.deepEqual(listViolations('Bin', { count: 0, site: {} }), []);
  t.deepEqual(listViolations('Bin', { count: 0 }), []);
  t.deepEqual(listViolations('Site', { bins: new Set([{}]) }), []);
  for (const bins of [[], [{}, {}, {}]]) t.deepEqual(listViolations('Site', { bins }), ['Site::bins::multiplicity']);
});
