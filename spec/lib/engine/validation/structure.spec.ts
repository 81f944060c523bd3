import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { load } from '../../../../lib/index.js';
import { createTempDirectory } from '../../../support/directories.js';
import {
  buildAnnotation,
  buildEAttribute,
  buildEClass,
  buildEDataType,
  buildEPackage,
  buildEReference,
  buildInstance,
  buildOclAnnotation,
} from '../../../support/ecore-text.js';

const MANY = { upperBound: -1 };
const CONTAINMENT_LIST = { ...MANY, containment: true };

/** Returns a metamodel in which `Root` contains `items` of a class `Item` with the features in `members`. */
const createItemMetamodel = (members: string[], ...extraClassifiers: string[]) =>
  buildEPackage(
    buildEClass('Root', {}, buildEReference('items', 'Item', CONTAINMENT_LIST)),
    buildEClass('Item', {}, ...members),
    ...extraClassifiers,
  );

async function getStructuralViolations(metamodel: string, ...documents: string[]) {
  const inputs = documents.map((text, index) => ({ name: `${'ab'[index]}.xmi`, text }));
  return (await load([{ name: 'm.ecore', text: metamodel }, ...inputs])).validate().structural;
}

async function listViolationLines(metamodel: string, ...items: string[]) {
  return (await getStructuralViolations(metamodel, buildInstance('Root', ...items))).map(
    ({ line, message }) => `${line}: ${message}`,
  );
}

test('a structural violation has its kind, feature, object, file and line', async (t) => {
  const metamodel = createItemMetamodel([
    buildEAttribute('name', 'EString'),
    buildEAttribute('code', 'EString', { lowerBound: 1 }),
  ]);
  t.deepEqual(
    await getStructuralViolations(metamodel, buildInstance('Root', '<items code=""/>', '<items name="Bolt"/>')),
    [
      {
        kind: 'multiplicity',
        feature: 'code',
        object: 'a.xmi#//@items.1',
        label: "Item 'Bolt'",
        file: 'a.xmi',
        line: 3,
        message: "'code' is required, but has no value.",
      },
    ],
  );
});

test('a default value satisfies a required attribute unless the attribute is unsettable', async (t) => {
  const metamodel = createItemMetamodel([
    buildEAttribute('count', 'EInt', { lowerBound: 1 }),
    buildEAttribute('unit', 'EString', { lowerBound: 1, defaultValueLiteral: 'kg' }),
    buildEAttribute('size', 'EInt', { lowerBound: 1, unsettable: true }),
  ]);
  t.deepEqual(await listViolationLines(metamodel, '<items size="0"/>', '<items/>'), [
    "3: 'size' is required, but has no value.",
  ]);
});

test('validate checks the lower and upper bounds of many-valued features', async (t) => {
  const metamodel = createItemMetamodel([
    buildEAttribute('sizes', 'EInt', { lowerBound: 2, upperBound: 3 }),
    buildEReference('pair', 'Item', { lowerBound: 2, upperBound: 2 }),
  ]);
  const pair = 'pair="//@items.0 //@items.1"';
  const items = [`<items sizes="1" ${pair}/>`, `<items sizes="1 2 3 4" ${pair}/>`, '<items sizes="1 2 3"/>'];
  t.deepEqual(await listViolationLines(metamodel, ...items), [
    "2: 'sizes' has 1 value, but needs at least 2.",
    "3: 'sizes' has 4 values, but may have at most 3.",
    "4: 'pair' has 0 values, but needs exactly 2.",
  ]);
});

test('validate checks a required derived feature only if it has an OCL derivation', async (t) => {
  const derived = { lowerBound: 1, derived: true, transient: true, volatile: true };
  const metamodel = createItemMetamodel([
    buildEAttribute('name', 'EString'),
    buildEAttribute('alias', 'EString', derived, buildOclAnnotation({ derivation: 'name' })),
    buildEAttribute('hash', 'EString', derived),
  ]);
  t.deepEqual(await listViolationLines(metamodel, '<items name="a"/>', '<items/>'), [
    "3: 'alias' is required, but has no value.",
  ]);
});

test('an unresolved href is a violation and counts towards the multiplicity', async (t) => {
  const metamodel = createItemMetamodel([buildEReference('next', 'Item', { lowerBound: 1 })]);
  t.deepEqual(await listViolationLines(metamodel, '<items><next href="gone.xmi#/"/></items>'), [
    "2: 'next' refers to gone.xmi#/, which cannot be found.",
  ]);
});

test('validate checks facets on explicit values but not on defaults', async (t) => {
  const metamodel = createItemMetamodel(
    [buildEAttribute('share', 'Percent'), buildEAttribute('codes', 'Code', MANY), buildEAttribute('tone', 'Tone')],
    buildEDataType('Percent', 'int', { minExclusive: 0, maxInclusive: 100 }),
    buildEDataType('Code', 'java.lang.String', { pattern: '[A-Z]+', maxLength: 3 }),
    buildEDataType('Tone', 'java.lang.String', { enumeration: 'dark light' }),
  );
  const items = ['<items/>', '<items share="100" codes="ABC" tone="dark"/>', '<items share="101" tone="grey"/>'];
  t.deepEqual(await listViolationLines(metamodel, ...items, '<items share="-1" codes="Ab ABCD"/>'), [
    "4: 'share' has the value 101, but its type Percent must be at most 100.",
    "4: 'tone' has the value 'grey', but its type Tone must be one of 'dark', 'light'.",
    "5: 'share' has the value -1, but its type Percent must be above 0.",
    "5: 'codes' has the value 'Ab', but its type Code must match [A-Z]+.",
    "5: 'codes' has the value 'ABCD', but its type Code must have a length of at most 3.",
  ]);
});

const ID_METAMODEL = createItemMetamodel(
  [buildEAttribute('id', 'EString', { iD: true })],
  buildEClass('Part', { eSuperTypes: '#//Item' }, buildAnnotation('urn:note', { any: 'thing' })),
);

test('a duplicate ID is reported on the second object, across classes and on a shared line', async (t) => {
  const items = [
    '<items id="a"/>',
    '<items xsi:type="m:Part" xmi:id="first" id="b"/>',
    '<items xmi:id="later" id="b"/>',
  ];
  for (const separator of ['\n', '']) {
    const violations = await getStructuralViolations(
      ID_METAMODEL,
      buildInstance('Root', items.join(separator), '<items/>', '<items/>'),
    );
    t.like(violations, [{ kind: 'duplicate-id', object: 'a.xmi#later' }, undefined]);
  }
});

test('validate accepts the same ID in different documents', async (t) => {
  const document = buildInstance('Root', '<items id="a"/>');
  t.deepEqual(await getStructuralViolations(ID_METAMODEL, document, document), []);
});

test('validate reports duplicate eKeys in a list and duplicate keys in an EMap', async (t) => {
  const metamodel = buildEPackage(
    buildEClass(
      'Root',
      {},
      buildEReference('items', 'Item', { ...CONTAINMENT_LIST, eKeys: '#//Item/row #//Item/seat' }),
      buildEReference('notes', 'Note', CONTAINMENT_LIST),
    ),
    buildEClass('Item', {}, buildEAttribute('row', 'EString'), buildEAttribute('seat', 'EInt')),
    buildEClass(
      'Note',
      { instanceClassName: 'java.util.Map$Entry' },
      buildEAttribute('key', 'EString'),
      buildEAttribute('value', 'EString'),
    ),
  );
  const distinct = ['<items row="A" seat="1"/>', '<items row="A" seat="2"/>', '<notes key="k" value="1"/>'];
  t.deepEqual(await listViolationLines(metamodel, ...distinct), []);
  t.deepEqual(
    await listViolationLines(metamodel, ...distinct, '<items row="A" seat="2"/>', '<notes key="k" value="2"/>'),
    [
      "1: 'items' holds more than one object with row 'A' and seat '2'.",
      "1: 'notes' holds more than one object with key 'k'.",
    ],
  );
});

test('validate reports exactly the cross-document links that lack their opposite', async (t) => {
  const metamodel = createItemMetamodel([
    buildEReference('uses', 'Item', { ...MANY, eOpposite: '#//Item/usedBy' }),
    buildEReference('usedBy', 'Item', { ...MANY, eOpposite: '#//Item/uses' }),
  ]);
  const indexes = Array.from({ length: 150 }, (_, index) => index);
  const subsetArbitrary = fc.shuffledSubarray(indexes);
  const property = fc.asyncProperty(subsetArbitrary, subsetArbitrary, async (used, using) => {
    const hub = `<items>${used.map((index) => `<uses href="b.xmi#//@items.${index}"/>`).join('')}</items>`;
    const spokes = indexes.map(
      (index) => `<items>${using.includes(index) ? '<usedBy href="a.xmi#//@items.0"/>' : ''}</items>`,
    );
    const violations = await getStructuralViolations(
      metamodel,
      buildInstance('Root', hub),
      buildInstance('Root', ...spokes),
    );
    t.deepEqual(
      violations.map(({ kind, object }) => `${kind} ${object}`),
      [
        ...used.filter((index) => !using.includes(index)).map(() => 'opposite a.xmi#//@items.0'),
        ...indexes
          .filter((index) => using.includes(index) && !used.includes(index))
          .map((index) => `opposite b.xmi#//@items.${index}`),
      ],
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test('validate skips a document that is only referenced', async (t) => {
  const directory = createTempDirectory({
    'm.ecore': createItemMetamodel([
      buildEAttribute('name', 'EString', { lowerBound: 1 }),
      buildEReference('next', 'Item'),
    ]),
    'a.xmi': buildInstance('Root', '<items name="a"><next href="b.xmi#//@items.0"/></items>'),
    'b.xmi': buildInstance('Root', '<items/>'),
  });
  const validateFiles = async (...files: string[]) =>
    (await load(files.map((file) => join(directory, file)))).validate();
  t.like(await validateFiles('m.ecore', 'a.xmi'), { valid: true, objects: 2 });
  t.like(await validateFiles('m.ecore', 'a.xmi', 'b.xmi'), { valid: false, objects: 4 });
});

const createPatternMetamodel = (pattern: string) =>
  createItemMetamodel([buildEAttribute('code', 'Code')], buildEDataType('Code', 'java.lang.String', { pattern }));

test('pattern facets use XML Schema regular expression syntax', async (t) => {
  const cases = [
    ['^a$', '^a$', 'a'],
    ['\\i\\c*', 'é-1', '1a'],
    ['[\\i-[:]][\\c-[:]]*', 'a.b', 'a:b'],
    ['x-[a-z-[aeiou-[u]]]+', 'x-qu', 'x-qa'],
    ['[^a-c-[x]]', 'y', 'x'],
    ['\\w+\\D', 'é1x', 'a_bx'],
    ['[a&&b]', 'a', 'c'],
  ];
  for (const [pattern, matching, nonMatching] of cases) {
    const document = buildInstance('Root', `<items code="${matching}"/>`, `<items code="${nonMatching}"/>`);
    t.like(await getStructuralViolations(createPatternMetamodel(pattern), document), [{ line: 3 }, undefined], pattern);
  }
});

test('validate lists a malformed pattern facet as unchecked', async (t) => {
  const model = await load([
    { name: 'm.ecore', text: createPatternMetamodel('(a') },
    { name: 'a.xmi', text: buildInstance('Root', '<items code="b"/>') },
  ]);
  t.like(model.validate(), { structural: { length: 0 }, unchecked: [{ name: 'Code::pattern', file: 'm.ecore' }] });
});

test('the validate timeout stops a slow derivation of a required feature', async (t) => {
  const slowExpression = 'Sequence{1..1000000}->forAll(a | Sequence{1..1000000}->forAll(b | a * b <> a - b - 7))';
  const metamodel = createItemMetamodel([
    buildEAttribute(
      'ok',
      'EBoolean',
      { lowerBound: 1, derived: true },
      buildOclAnnotation({ derivation: slowExpression }),
    ),
  ]);
  const model = await load([
    { name: 'm.ecore', text: metamodel },
    { name: 'a.xmi', text: buildInstance('Root', '<items/>') },
  ]);
  const { errors, structural } = model.validate({ timeout: 50 });
  t.like({ errors, structural }, { errors: [{ file: 'm.ecore' }, undefined], structural: { length: 0 } });
  t.regex(errors[0].message, /stopped/);
});
