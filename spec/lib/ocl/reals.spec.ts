import test from 'ava';
import { Decimal } from 'decimal.js';
import fc from 'fast-check';
import { load } from '../../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage } from '../../support/ecore-text.js';
import { testExpressions } from '../../support/expression-table.js';

const metamodel = {
  name: 'm.ecore',
  text: buildEPackage(
    buildEClass(
      'Sensor',
      {},
      ...['nan', 'infinity', 'negativeZero'].map((name) => buildEAttribute(name, 'EDouble')),
      buildEAttribute('price', 'EBigDecimal'),
      buildEAttribute('readings', 'EDouble', { upperBound: -1, unique: false }),
    ),
  ),
};
const instance = {
  name: 'sensor.xmi',
  text: `<m:Sensor xmlns:m="urn:m" nan="NaN" infinity="Infinity" negativeZero="-0.0" price="100.00"
    readings="${'NaN 0.1 -0.0 Infinity '.repeat(10).trim()}"/>`,
};
const model = await load([metamodel, instance]);

testExpressions(
  'arithmetic on decimal values is exact in the standard dialect',
  model,
  `0.1 + 0.2 ==> 0.3
   1000000.1 - 1000000 ==> 0.1
   16.5 - 9.12345678901234 ==> 7.37654321098766
   1.1 * 1.1 ==> 1.21
   0.3 / 0.1 ==> 3.0
   1.1e-30 + 2.2e-30 ==> 3.3e-30
   1.1e30 * 3 ==> 3.3e+30
   (4.35 * 100).floor() ==> 435
   (1.005 * 100).round() ==> 101
   1e23.floor() ==> 100000000000000000000000
   Sequence{1.1, 2.2}->sum() ==> 3.3
   Sequence{1.1, 2.2, 0.00001, 0.00002}->sum() ==> 3.30003
   Sequence{1, 0.1, 0.1, 0.1}->sum() ==> 1.3
   price * (1 - 0.07) ==> 93.0
   (1.00000001 * 0.99999999).floor() ==> 0
   1 / 3 * 3 ==> 1.0`,
);

testExpressions(
  'arithmetic is binary in the USE dialect',
  await load([], { dialect: 'use' }),
  `0.1 + 0.2 ==> 0.30000000000000004
   Sequence{0.1, 0.2}->sum() ==> 0.30000000000000004`,
);

testExpressions(
  'NaN equals NaN and -0 equals 0 in comparisons and collections',
  model,
  `nan = nan ==> true
   nan <> infinity ==> true
   negativeZero = 0 ==> true
   nan <= nan or nan > 0 or nan <= price or nan >= price ==> false
   price * nan = nan ==> true
   Set{nan, nan, 0.0, negativeZero}->size() ==> 2
   Sequence{nan} = Sequence{nan} ==> true
   Sequence{1..8}->collect(n | readings->count(nan))->asSet() ==> Set{10}
   Sequence{1..8}->forAll(n | readings->includes(nan) and readings->asBag()->includes(0.0)) ==> true
   readings->indexOf(nan) ==> 1
   readings->excluding(nan)->size() ==> 30
   readings->asSet() ==> Set{0.0, 0.1, Infinity, NaN}
   Sequence{nan.max(1.0), 1.0.max(nan), readings->min()} ==> Sequence{NaN, NaN, 0.0}`,
);

const Exact = Decimal.clone({ precision: 200 });

/** Generates decimals of 1 to 15 significant digits. */
function generateDecimals(maxExponent: number): fc.Arbitrary<Decimal> {
  return fc
    .tuple(fc.bigInt(1n, 10n ** 15n - 1n), fc.integer({ min: 1, max: 15 }), fc.nat(2 * maxExponent), fc.boolean())
    .map(([digits, digitCount, exponent, isNegative]) => {
      const significand = `0.${String(digits).slice(-digitCount)}1`.slice(0, digitCount + 2);
      return new Exact(`${isNegative ? '-' : ''}${significand}e${exponent - maxExponent}`);
    });
}

const OPERATIONS = [
  ['+', 'plus', 'minus'],
  ['-', 'minus', 'plus'],
  ['*', 'times', 'div'],
  ['/', 'div', 'times'],
] as const;

for (const [operator, method, inverse] of OPERATIONS) {
  test(`'${operator}' agrees with decimal.js if the operands and the result have at most 15 digits`, (t) => {
    const pairs = fc.oneof(
      ...[1, 4, 12, 40].map((exponent) => fc.tuple(generateDecimals(exponent), generateDecimals(exponent))),
    );
    const cases = fc
      .sample(pairs, { seed: 1, numRuns: Number(process.env.REAL_SAMPLES ?? 3000) })
      .flatMap(([a, b]) => [a, a[inverse](b)].map((left) => [left, b, left[method](b)]))
      .filter((values) => values.every((value) => value.isFinite() && value.precision() <= 15));
    t.true(cases.length > 1000, `only ${cases.length} cases`);
    const [a, b] = [0, 1].map((index) => cases.map((values) => values[index].toNumber()));
    const { value } = model.evaluate(`a->collect(x with i | x.oclAsType(Real) ${operator} b->at(i))`, {
      variables: { a, b },
    });
    t.deepEqual(cases.filter(([, , expected], index) => !expected.eq((value as number[])[index])).map(String), []);
  });
}
