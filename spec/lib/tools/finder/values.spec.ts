// Tests of attribute values that the scope does not bound.
import test from 'ava';
import { find, load, type FindOptions } from '../../../../lib/index.js';
import {
  buildEAttribute,
  buildEClass,
  buildEDataType,
  buildEPackage,
  buildOclAnnotation,
} from '../../../support/ecore-text.js';

const ATTRIBUTES = 'x : Integer y : Integer r : Real q : Real s : String u : String tags : Set(String)';

async function findWithInvariants(
  invariants: string[],
  options: FindOptions = {},
  dialect: 'standard' | 'use' = 'standard',
) {
  const rules = invariants.map((text, index) => `inv i${index}: ${text}`).join('\n');
  const text = `model M class A attributes ${ATTRIBUTES} end constraints context A ${rules}`;
  return find(await load([{ name: 'm.use', text }], { dialect }), { ...options, scope: { A: 1, ...options.scope } });
}

test.serial('find: solves symbolically for values that are not among the candidates', async (t) => {
  for (const invariant of [
    'x > 100000 and y > x * 1000 and y > 5000000000',
    'r > 0 and r < q and q < 0.001 and q * 3 > r + 0.002',
    'r * 3 = 0.3 and q = r * 1.19',
    "s = u + '@example.org' and u.size() > 3",
    "s.size() = x and x = 20 * 20 and s > 'm'",
    'tags->size() = 3 and tags->forAll(size() = 9 * 3)',
    'Sequence{x, y, 7}->sortedBy(n | -n)->at(2) = 50 * 50 and Set{x, y}->asSequence()->last() = 60 * 60',
    'x * x + y * y = 99 * 99 * 25 and x > 0 and y > 0',
  ])
    t.is((await findWithInvariants([invariant])).outcome, 'found', invariant);
  t.is((await findWithInvariants(['r > 0.31 and r < 0.32'], { scope: { Real: '0..1' } })).outcome, 'found');
});

test.serial('find: generated Strings contain only printable characters', async (t) => {
  const { instances } = await findWithInvariants(["s > 'm' and s < 'n' and u = s + s"]);
  t.regex(instances[0].evaluate('A.allInstances()->any(true).u').value as string, /^m\w+$/);
});

test.serial('find: returns none only if no value of the type satisfies the constraints', async (t) => {
  t.is(
    (await findWithInvariants(['y > x * 1000', 'x > 1000'], { follows: 'A.allInstances()->forAll(y < 5000)' })).outcome,
    'found',
  );
  t.is(
    (await findWithInvariants(['y > x * 1000', 'x > 1000'], { follows: 'A.allInstances()->forAll(y > 5000)' })).outcome,
    'none',
  );
  const { conflict } = await findWithInvariants(['x = 99 * 99', 'r + q > 10', 'r < 2', 'q < 2']);
  t.like(conflict, { minimal: true, premises: [{ name: 'A::i1' }, { name: 'A::i2' }, { name: 'A::i3' }] });
});

test.serial('find: reports exact Real arithmetic in the scope', async (t) => {
  t.like(await findWithInvariants(['r + 1 = r']), { outcome: 'none', scope: { 'rounding of Reals': 'none' } });
  t.deepEqual((await findWithInvariants(['r < q and q < r'])).scope, { A: '1' });
});

test.serial(
  'find: returns unknown for an operation without an SMT-LIB equivalent, unless other constraints conflict',
  async (t) => {
    const unsupported = "s.replaceAll('a', 'bb').size() = s.size() + 7 * 7";
    const { outcome, reason } = await findWithInvariants([unsupported]);
    t.is(outcome, 'unknown');
    t.true(reason!.includes(unsupported));
    t.is((await findWithInvariants([unsupported, 'x < y and y < x'])).outcome, 'none');
  },
);

test.serial('find: does not report a class as missing when only its candidates fail', async (t) => {
  const classes = [
    buildEClass('Plain', {}),
    buildEClass('Odd', {}, buildOclAnnotation({ square: 'n = 31 * 31' }), buildEAttribute('n', 'EInt')),
    buildEClass('Large', {}, buildOclAnnotation({ large: 'n > 31 * 31' }), buildEAttribute('n', 'Small')),
    buildEDataType('Small', 'int', { maxInclusive: 500 }),
  ];
  const { missing } = await find(await load([{ name: 'm.ecore', text: buildEPackage(...classes) }]));
  t.like(missing, [{ name: 'Large', conflict: { premises: [{ name: 'Large::large' }] } }]);
  t.is(missing.length, 1);
});

test.serial('find: lets several links share a qualifier value', async (t) => {
  const text = `model M class A end class B end
    association R between A [1] role a qualifier (key : Integer) B [2] role bs end`;
  t.is((await find(await load([{ name: 'm.use', text }]), { scope: { A: 1, B: 2 } })).outcome, 'found');
});

for (const dialect of ['standard', 'use'] as const) {
  test.serial(`find: symbolic operations agree with the evaluator (${dialect})`, async (t) => {
    const numbers = ['x + y', '-x', 'x * y', 'x / y', 'x.div(y)', 'x.mod(y)', 'x.abs()', 'x.max(y)', 'x.min(r)'];
    const reals = ['r.floor()', 'r.round()', 'r - x', 'r.abs()', 'x.toString()', 'Sequence{x, r}->sum()'];
    const strings = ['s + u', 's.size()', 's.at(y)', 's.substring(y, x)', 's.indexOf(u)', 's < u', 's.toInteger()'];
    const expressions = [...numbers, ...reals, ...strings, 's.startsWith(u)', 's.endsWith(u)'];
    const evaluator = await load([], { dialect });
    for (const values of [
      { x: '-7', y: '2', r: '-2.5', s: "'-012'", u: "'1'" },
      { x: '3', y: '2', r: '2.5', s: "'a\"\\\\😀'", u: "'😀'" },
      { x: '-7', y: '-4', r: '-0.25', s: "''", u: "''" },
      { x: '5', y: '0', r: '7.0', s: "'+4'", u: "'+45'" },
    ]) {
      const equations = Object.entries(values).map(([name, value]) => `${name} = ${value}`);
      const assertions = expressions.map((expression) => {
        const { text } = evaluator.evaluate(equations.map((equation) => `let ${equation} in `).join('') + expression);
        return text === 'invalid' ? `(${expression}).oclIsInvalid()` : `(${expression}) = ${text}`;
      });
      const follows = `A.allInstances()->forAll(${assertions.join(' and ')})`;
      t.like(
        await findWithInvariants(equations, { follows, explain: false }, dialect),
        { outcome: 'none' },
        equations.join(),
      );
    }
  });
}

test.serial('find: Real arithmetic is decimal or binary as in the evaluator of the dialect', async (t) => {
  const options = { scope: { Real: '0.1,0.2' } };
  for (const invariant of ['r + q = 0.3', 'Sequence{r, q}->sum() = 0.3', 'r * 3 = 0.3']) {
    t.is((await findWithInvariants([invariant], options)).outcome, 'found', invariant);
    t.is((await findWithInvariants([invariant], options, 'use')).outcome, 'none', invariant);
  }
  t.is((await findWithInvariants(['r + 1.1 = 3.3 and q * 1.1 = 1.21'])).outcome, 'found');
});

test.serial('find: a negative Integer is not an UnlimitedNatural', async (t) => {
  const isNatural = 'not x.oclAsType(UnlimitedNatural).oclIsInvalid()';
  t.is((await findWithInvariants([isNatural, 'x < 0'])).outcome, 'none');
  t.is((await findWithInvariants([isNatural, 'x > 5'])).outcome, 'found');
});
