import test from 'ava';
import fc from 'fast-check';
import { EnumValue, load, ModelObject, OclError, open } from '../../../lib/index.js';
import { buildStaffXmi, loadStaff } from '../../support/staff.js';

const model = await loadStaff('context Person inv adult: age >= 18');

test('evaluate converts results to JavaScript values', (t) => {
  const evaluateValue = (expression: string) => model.evaluate(expression, { self: 'Ada' }).value;
  t.deepEqual(evaluateValue('Tuple{n = height, tags = tags, m = Map{1 with null}}'), {
    m: new Map([[1, null]]),
    n: 2,
    tags: ['a', 'b'],
  });
  t.is(evaluateValue('1 / 0'), undefined);
  t.true(evaluateValue('level') instanceof EnumValue);
  t.true(evaluateValue('self') instanceof ModelObject);
  t.is(JSON.stringify(evaluateValue('Sequence{self, level}')), '["firm.xmi#//@staff.0","senior"]');
});

test('evaluate accepts a previous result as self or as a variable', (t) => {
  const [bob, senior] = model.evaluate('Sequence{self, boss.level}', { self: 'Bob' }).value as [ModelObject, EnumValue];
  t.is(model.evaluate('name', { self: bob }).value, 'Bob');
  t.is(model.evaluate('who.boss.level = senior', { variables: { who: bob, senior } }).value, true);
});

test('evaluate type-checks the same expression again when the variable types change', (t) => {
  t.is(model.evaluate('x + x', { variables: { x: 1 } }).text, '2');
  t.is(model.evaluate('x + x', { variables: { x: 0.5 } }).text, '1.0');
  t.is(model.evaluate('x + x', { variables: { x: 'a' } }).text, "'aa'");
  t.throws(() => model.evaluate('x', { variables: { x: () => 1 } }), { instanceOf: OclError });
});

test('the text of a random result parses as OCL to an equal value', (t) => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(fc.constant(null), fc.boolean(), fc.bigInt(), fc.double({ noNaN: true, noDefaultInfinity: true })),
      fc.string({ unit: 'binary' }),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.array(tie('value'), { maxLength: 3 }).map((items) => new Set(items)),
      fc.dictionary(fc.string(), tie('value'), { minKeys: 1, maxKeys: 2 }),
    ),
  }));
  const isRoundTripEqual = (x: unknown) => {
    const { text } = model.evaluate('x', { variables: { x } });
    return model.evaluate(`x = ${text}`, { variables: { x } }).value === true;
  };
  t.notThrows(() => fc.assert(fc.property(value, isRoundTripEqual), { seed: 3, numRuns: 300 }));
});

test('Integer arithmetic matches BigInt below and above 2^53', (t) => {
  const integer = fc.oneof(fc.bigInt(-(2n ** 54n), 2n ** 54n), fc.bigInt(-(2n ** 28n), 2n ** 28n));
  const matchesBigInt = (a: bigint, b: bigint) => {
    fc.pre(b !== 0n);
    const { text } = model.evaluate('Sequence{a + b, a - b, a * b, a.div(b), a.mod(b)}', { variables: { a, b } });
    return text === `Sequence{${[a + b, a - b, a * b, a / b, a % b].join(', ')}}`;
  };
  t.notThrows(() => fc.assert(fc.property(integer, integer, matchesBigInt), { seed: 5, numRuns: 1000 }));
});

test('load throws for malformed input, and open reports it in errors', async (t) => {
  const inputs = [{ name: 'bad.ecore', text: '<a>' }];
  await t.throwsAsync(load(inputs), { instanceOf: OclError, message: /bad\.ecore:1/ });
  t.like((await open(inputs)).validate(), { valid: false, errors: [{ file: 'bad.ecore' }] });
});

test('withInstances validates other instances with the same rules', async (t) => {
  const other = await model.withInstances([{ name: 'other.xmi', text: buildStaffXmi([{ name: 'Di', age: 9 }]) }]);
  t.like(other.validate(), { valid: false, violations: [{ object: 'other.xmi#//@staff.0' }] });
  t.true(model.validate().valid);
});
