import test from 'ava';
import { load } from '../../../../../lib/index.js';
import {
  buildInstanceSpecification,
  buildPackagedElement,
  buildProperty,
  buildUmlModel,
} from '../../../../support/uml-text.js';
import { formatStructuralViolations, loadUseModel } from '../../../../support/use-text.js';

const CLASSES = 'class A end class B end class C end';
const OBJECTS = '!create a1, a2 : A; create b1, b2 : B; create c1 : C\n';

async function validateLinks(associations: string, commands: string): Promise<string[]> {
  return formatStructuralViolations(await loadUseModel(`${CLASSES} ${associations}`, OBJECTS + commands));
}

test('validate reports a to-one end with two links until one is deleted', async (t) => {
  const association = 'association R between A[0..1] B[0..1] end';
  const commands = '!insert (a1, b1) into R; insert (a1, b2) into R';
  t.deepEqual(await validateLinks(association, commands), [
    "multiplicity a1: 'b' of R has 2 objects (b1, b2), but may have at most 1.",
  ]);
  t.deepEqual(await validateLinks(association, `${commands}; delete (a1, b1) from R`), []);
});

test('validate reports a link count that falls in a gap of the multiplicity', async (t) => {
  t.deepEqual(await validateLinks('association R between A[*] B[0, 2..*] end', '!insert (a1, b1) into R'), [
    "multiplicity a1: 'b' of R has 1 object (b1), but needs 0 or 2..*.",
  ]);
});

test('validate checks the multiplicity of a qualified end per qualifier value', async (t) => {
  const commands = "!insert (a1{'x'}, b1) into R; insert (a1{'x'}, b2) into R; insert (a1{'y'}, b2) into R";
  t.deepEqual(await validateLinks('association R between A[*] qualifier (k : String) B[1] end', commands), [
    "multiplicity a1: 'b' of R has 2 objects (b1, b2) for ['x'], but needs exactly 1.",
    "multiplicity a2: 'b' of R has no object, but needs exactly 1.",
  ]);
});

test('validate checks the multiplicity of an n-ary end per combination of the other ends', async (t) => {
  const commands = '!insert (a1, b1, c1) into R; insert (a1, b2, c1) into R';
  t.deepEqual(await validateLinks('association R between A[*] B[1] C[*] end', commands), [
    "multiplicity a1: 'b' of R has 2 objects (b1, b2) together with c1, but needs exactly 1.",
    "multiplicity a2: 'b' of R has no object for 1 of the 1 choices of 'c', but needs exactly 1.",
  ]);
});

test('validate counts 4,000,000 unlinked n-ary combinations without enumerating them', async (t) => {
  const model = await loadUseModel(
    `${CLASSES} class D end association R between A[*] B[*] C[*] D[1] end`,
    '!for i in Sequence{1..2000} do new A; new B; new C end',
  );
  t.regex(formatStructuralViolations(model)[0], /no object for 4000000 of the 4000000 choices of 'b' and 'c'/);
});

test('validate checks the multiplicities of both ends of a derived association', async (t) => {
  const association = 'association R between A[0..1] B[3..*] derived = B.allInstances() end';
  t.deepEqual(
    (await validateLinks(association, '')).map((violation) => violation.split(' of R')[0]),
    ["multiplicity a1: 'b'", "multiplicity a2: 'b'", "multiplicity b1: 'a'", "multiplicity b2: 'a'"],
  );
});

test('validate reports a part in two compositions but not in two aggregations', async (t) => {
  const associations = 'composition R between A[0..1] C[*] end composition S between B[0..1] C[*] end';
  t.deepEqual(await validateLinks(associations, '!insert (a1, c1) into R; insert (b1, c1) into S'), [
    'composition c1: It is a part of a1, b1, but may belong to only one whole.',
  ]);
  const aggregations = associations.replaceAll('composition', 'aggregation');
  t.deepEqual(await validateLinks(aggregations, '!insert (a1, c1) into R; insert (b1, c1) into S'), []);
});

test('validate reports a composition cycle only on the objects in the cycle', async (t) => {
  const commands = "!new A('leaf'); insert (a1, a2) into R; insert (a2, a1) into R; insert (a1, leaf) into R";
  t.deepEqual(await validateLinks('composition R between A[0..1] role whole A[*] role part end', commands), [
    'composition a1: It is a part of itself, by way of a2.',
    'composition a2: It is a part of itself, by way of a1.',
  ]);
});

test('validate reports a link of a subsetting end that the subsetted end lacks', async (t) => {
  const associations =
    'association R between A[*] B[*] end association S between A[*] role fan B[*] role best subsets b end';
  t.deepEqual(
    await validateLinks(associations, '!insert (a1, b1) into R; insert (a1, b1) into S; insert (a1, b2) into S'),
    ["subsets a1: 'best' subsets 'b', which lacks b2."],
  );
});

for (const [arity, isUnique, expected] of [
  [2, true, 1],
  [3, true, 1],
  [2, false, 0],
] as const) {
  test(`validate ${isUnique ? 'reports' : 'accepts'} a duplicate link of ${arity} ends that are ${isUnique ? '' : 'not '}unique`, async (t) => {
    const ids = ['R.x', 'R.y', 'R.z'].slice(0, arity);
    const slots = Object.fromEntries(ids.map((id) => [id, { instance: 'a' }]));
    const text = buildUmlModel(
      buildPackagedElement('Class', 'A'),
      buildPackagedElement(
        'Association',
        'R',
        {},
        ...ids.map((id) => buildProperty('ownedEnd', id, 'A[0..*]', { isUnique })),
      ),
      buildInstanceSpecification('A', 'a'),
      buildInstanceSpecification('R', 'first', slots),
      buildInstanceSpecification('R', 'second', slots),
    );
    const model = await load([{ name: 'm.uml', text }]);
    t.deepEqual(
      model.validate().structural.map(({ kind }) => kind),
      Array(expected).fill('duplicate-link'),
    );
    t.is(model.evaluate('a.y[x]->size()').value, isUnique ? 1 : 2);
  });
}
