import test from 'ava';
import { load, metrics } from '../../../../lib/index.js';
import { buildEAttribute, buildEClass, buildEPackage, buildEReference } from '../../../support/ecore-text.js';

const text = buildEPackage(
  buildEClass(
    'A',
    {},
    buildEAttribute('n', 'EInt'),
    buildEReference('next', 'A'),
    buildEReference('all', 'A', { upperBound: -1 }),
  ),
);
const measureRules = async (rules: string) =>
  metrics(
    await load([
      { name: 'm.ecore', text },
      { name: 'r.ocl', text: rules },
    ]),
  );

const CASES = {
  'n > 0': [3, 0, 0, 0, 0],
  '(self.next.next).n > 0': [6, 0, 2, 0, 0],
  'not (next = self) and true': [6, 0, 1, 2, 0],
  'all->forAll(a | a.all->exists(n = a.n))': [9, 2, 2, 0, 2],
  'all->select(n > 0)->collect(next)->notEmpty()': [8, 0, 2, 0, 1],
  'let a = next in a?.next <> a xor A.allInstances()->includes(a)': [11, 0, 2, 1, 0],
};

for (const [body, expected] of Object.entries(CASES)) {
  test(`metrics returns the expected counts for ${body}`, async (t) => {
    const [{ size, quantifiers, navigations, logicalOperators, depth }] = (await measureRules(`context A inv: ${body}`))
      .expressions;
    t.deepEqual([size, quantifiers, navigations, logicalOperators, depth], expected);
  });
}

test('metrics includes definitions and reports an expression that does not compile as an error', async (t) => {
  const { expressions, errors, summary } = await measureRules(
    'context A\ndef: far : A = next.next\ninv a: far.n = 1\ninv b: nope',
  );
  t.like(expressions, [
    { name: 'A::a', navigations: 1, line: 3 },
    { name: 'A::far', kind: 'property', navigations: 2 },
  ]);
  t.like(errors, [{ line: 4 }]);
  t.deepEqual(summary.size, { min: 2, max: 4, mean: 3, total: 6 });
});
