import test from 'ava';
import { load } from '../../lib/index.js';
import {
  buildAnnotation,
  buildEAttribute,
  buildEClass,
  buildElement,
  buildEPackage,
  buildEReference,
  buildInstance,
} from '../support/ecore-text.js';

type Attributes = Record<string, string | number | boolean>;

const E_INT = 'ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//EInt';
const buildOperation = (name: string, details: Attributes, ...parameters: string[]) =>
  buildElement(
    'eOperations',
    { name, ...details },
    ...parameters.map((parameter) => buildElement('eParameters', { name: parameter, eType: E_INT })),
  );
const buildDataType = (details: Attributes) =>
  buildElement('eClassifiers', { 'xsi:type': 'ecore:EDataType', name: 'D', ...details });
const buildEnum = (...literals: Attributes[]) =>
  buildElement(
    'eClassifiers',
    { 'xsi:type': 'ecore:EEnum', name: 'E' },
    ...literals.map((literal) => buildElement('eLiterals', literal)),
  );
const buildSupertype = (name: string, ...typeArguments: string[]) =>
  buildElement(
    'eGenericSuperTypes',
    { eClassifier: `#//${name}` },
    ...typeArguments.map((type) => buildElement('eTypeArguments', type ? { eClassifier: `#//${type}` } : {})),
  );
const buildA = (...members: string[]) => buildEClass('A', {}, ...members);
const B = buildEClass('B', {});
const BOX = buildEClass('Box', {}, buildElement('eTypeParameters', { name: 'T' }));
const BOUNDED_BOX = buildEClass(
  'Box',
  {},
  buildElement('eTypeParameters', { name: 'T' }, buildElement('eBounds', { eClassifier: '#//B' })),
);
const TWO_IDS = buildA(buildEAttribute('a', 'EString', { iD: true }), buildEAttribute('b', 'EString', { iD: true }));

const ERRORS: [RegExp, ...classifiers: string[]][] = [
  [/two ID attributes: A::a and A::b/, TWO_IDS, buildEClass('C', { eSuperTypes: '#//A' })],
  [/interface, but is not abstract/, buildEClass('A', { interface: true })],
  [/same nsURI 'urn:m'/, buildElement('eSubpackages', { name: 's', nsURI: 'urn:m', nsPrefix: 's' })],
  [/A::f is declared twice/, buildA(buildOperation('f', {}, 'x'), buildOperation('f', {}, 'y'))],
  [/Two parameters of A::f are called 'x'/, buildA(buildOperation('f', {}, 'x', 'x'))],
  [/Two type parameters/, buildA(...['T', 'T'].map((name) => buildElement('eTypeParameters', { name })))],
  [/upper bound must be 1/, buildA(buildOperation('f', { upperBound: -1 }))],
  [/A::f::x has no type/, buildA(buildElement('eOperations', { name: 'f' }, '<eParameters name="x"/>'))],
  [/bounds 0\.\.0/, buildA(buildEAttribute('a', 'EInt', { upperBound: 0 }))],
  [/same literal 'x'/, buildEnum({ name: 'a', literal: 'x' }, { name: 'x' })],
  [
    /has no feature 'value'/,
    buildEClass('A', { instanceClassName: 'java.util.Map$Entry' }, buildEAttribute('key', 'EInt')),
  ],
  [/default 'many'/, buildA(buildEAttribute('a', 'EInt', { defaultValueLiteral: 'many' }))],
  [/is the reference itself/, buildA(buildEReference('r', 'A', { eOpposite: '#//A/r' }))],
  [
    /must be transient too/,
    buildA(
      buildEReference('r', 'A', { eOpposite: '#//A/s', transient: true }),
      buildEReference('s', 'A', { eOpposite: '#//A/r' }),
    ),
  ],
  [/must be unique/, buildA(buildEReference('r', 'A', { containment: true, upperBound: -1, unique: false }))],
  [/has the key A::a/, B, buildA(buildEAttribute('a', 'EInt'), buildEReference('r', 'B', { eKeys: '#//A/a' }))],
  [
    /A::spare can contain no object/,
    buildA(
      buildEReference('part', 'B', { containment: true, eOpposite: '#//B/owner' }),
      buildEReference('spare', 'B', { containment: true }),
    ),
    buildEClass('B', {}, buildEReference('owner', 'A', { lowerBound: 1, eOpposite: '#//A/part' })),
  ],
  [/extends 'B' twice/, B, buildA(buildSupertype('B'), buildSupertype('B'))],
  [
    /conflicting type arguments/,
    B,
    BOX,
    buildA(buildSupertype('Box', 'B')),
    buildEClass('C', {}, buildSupertype('A'), buildSupertype('Box', 'A')),
  ],
  [/2 type arguments/, B, BOX, buildA(buildSupertype('Box', 'B', 'B'))],
  [/neither a classifier nor a type parameter/, BOX, buildA(buildSupertype('Box', ''))],
  [/outside the bounds of Box::T/, B, BOUNDED_BOX, buildA(buildSupertype('Box', 'A'))],
  [
    /outside its scope/,
    BOX,
    buildA(buildElement('eOperations', { name: 'f' }, '<eGenericType eTypeParameter="#//Box/T"/>')),
  ],
];

const WARNINGS: [RegExp, ...classifiers: string[]][] = [
  [/'a b' is not a Java identifier/, buildEClass('a b', {})],
  [/'A' and 'a_' differ only/, buildA(), buildEClass('a_', {})],
  [/A::size and A::Size differ only/, buildA(buildEAttribute('size', 'EInt'), buildEAttribute('Size', 'EInt'))],
  [/malformed nsURI/, buildElement('eSubpackages', { name: 's', nsURI: 'a b', nsPrefix: 's' })],
  [/nsPrefix 'xmlish'/, buildElement('eSubpackages', { name: 's', nsURI: 'urn:s', nsPrefix: 'xmlish' })],
  [/annotation source/, buildA(buildAnnotation('my notes', {}))],
  [/has no instanceClassName/, buildDataType({})],
  [/malformed instance type name/, buildDataType({ instanceTypeName: 'java.util.List<' })],
  [
    /not serializable/,
    buildDataType({ instanceClassName: 'a.B', serializable: false }),
    buildA(buildEAttribute('a', 'D')),
  ],
  [/accessor of A::size/, buildA(buildEAttribute('size', 'EInt'), buildOperation('setSize', {}, 'x'))],
  [/0 type arguments/, BOX, buildA(buildSupertype('Box'))],
];

async function validateMetamodel(classifiers: string[], ...instances: { name: string; text: string }[]) {
  return (await load([{ name: 'm.ecore', text: buildEPackage(...classifiers) }, ...instances])).validate();
}

for (const [severity, cases] of [
  ['errors', ERRORS],
  ['warnings', WARNINGS],
] as const) {
  for (const [pattern, ...classifiers] of cases) {
    test(`validate lists one metamodel diagnostic under ${severity} that matches ${pattern}`, async (t) => {
      const report = await validateMetamodel(classifiers);
      t.is(report.errors.length + report.warnings.length, 1);
      t.regex(report[severity][0].message, pattern);
      t.true(report[severity][0].line! > 1);
    });
  }
}

test('validate accepts overloads, bounded type arguments and generic Java type names', async (t) => {
  const { errors, warnings } = await validateMetamodel([
    B,
    BOUNDED_BOX,
    buildA(buildSupertype('Box', 'B'), buildOperation('f', {}), buildOperation('f', {}, 'x')),
    buildDataType({ instanceTypeName: 'java.util.Map<java.lang.String, java.util.List<? extends a.B$C[]>>' }),
  ]);
  t.deepEqual([...errors, ...warnings], []);
});

test('with an instance, a metamodel error that leaves it usable is a warning, and Java rules are skipped', async (t) => {
  const report = await validateMetamodel([TWO_IDS, buildDataType({})], { name: 'a.xmi', text: buildInstance('A') });
  t.true(report.valid);
  t.deepEqual(
    report.warnings.map(({ message }) => message),
    ["'A' has two ID attributes: A::a and A::b."],
  );
});
