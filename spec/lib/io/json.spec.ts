import test from 'ava';
import fc from 'fast-check';
import { generateInstance, load, open, type Model } from '../../../lib/index.js';
import { formatNode } from '../../../lib/io/json/json-printer.js';
import { JsonStream } from '../../../lib/io/json/json-stream.js';
import { createTempDirectory, PROJECT_ROOT } from '../../support/directories.js';
import { buildEAttribute, buildEClass, buildEPackage, buildEReference } from '../../support/ecore-text.js';

const MANY = { upperBound: -1 };
const METAMODEL = {
  name: 'depot.ecore',
  text: buildEPackage(
    buildEClass(
      'Box',
      {},
      buildEAttribute('label', 'EString'),
      buildEAttribute('serial', 'ELong'),
      buildEAttribute('grade', 'EChar'),
      buildEAttribute('weight', 'EDouble'),
      buildEAttribute('tags', 'EString', MANY),
      buildEReference('boxes', 'Box', { ...MANY, containment: true }),
      buildEReference('notes', 'Note', { ...MANY, containment: true }),
      buildEReference('next', 'Box'),
    ),
    buildEClass('Crate', { eSuperTypes: '#//Box' }),
    buildEClass(
      'Note',
      { instanceClassName: 'java.util.Map$Entry' },
      buildEAttribute('key', 'EString'),
      buildEAttribute('value', 'EInt'),
    ),
  ).replace(/nsURI="[^"]*"/, 'nsURI="urn:depot"'),
};
const BOX = '"eClass": "urn:depot#//Box"';
const EMF_JSON = `{ "label": "a \\"b\\"", "serial": 9007199254740993, "grade": "7", "weight": "NaN", "tags": ["x y", ""],
  "boxes": [{ "_id": "b1", "next": { "$ref": "//@boxes.1" } }, { "next": { "$ref": "b1" }, "eClass": "urn:depot#//Crate" }],
  "notes": { "top": 3, "side": 0 }, "next": { "$ref": "gone.json#x" }, ${BOX} }`;
const SIRIUS_JSON = `{ "content": [{ "data": { "boxes": [{ "id": "b1", "eClass": "d:Crate", "data": { "next": "b0" } }],
  "retired": { "since": [1.50] } }, "eClass": "d:Box", "id": "b0" }], "ns": { "d": "urn:depot" } }`;

const openJson = (text: string, name = 'a.json') => open([METAMODEL, { name, text }]);
const serialize = async (model: Model, name: string) => [...(await model.serialize(name))].join('');
const formatErrors = ({ errors }: Model) => errors.map(({ line, column, message }) => `${line}:${column} ${message}`);

test('EMF JSON gives exact values, maps and references, in any key order', async (t) => {
  const model = await openJson(EMF_JSON, 'text without an extension');
  const query = `label = 'a "b"' and serial = 9007199254740993 and grade = 55 and tags->size() = 2
    and notes.value->sum() = 3 and boxes->last().oclIsTypeOf(Crate) and boxes->forAll(b | b.next.next = b)`;
  t.true(model.evaluate(query, { self: '/' }).value);
  t.like(model.validate().structural, [{ kind: 'unresolved-reference', line: 1 }]);
});

for (const name of ['b.json', 'b.sirius.json', 'b.xmi']) {
  test(`EMF JSON written as ${name} loads with an empty diff`, async (t) => {
    const model = await openJson(EMF_JSON);
    const reloaded = await model.withInstances([{ name, text: await serialize(model, name) }]);
    t.true(reloaded.diff(model).isEmpty);
  });
}

test('a JSON output keeps the id key and the map form of its input', async (t) => {
  const { boxes, notes } = JSON.parse(await serialize(await openJson(EMF_JSON), 'b.json'));
  t.deepEqual([boxes[0]._id, notes], ['b1', { top: 3, side: 0 }]);
});

test('a Sirius member that is no feature causes a warning, and is saved in place', async (t) => {
  const model = await openJson(SIRIUS_JSON);
  t.true(model.evaluate('boxes->first().next = self', { self: 'b0' }).value);
  t.like(model.validate().warnings, [{ line: 2, column: 14 }]);
  const [{ text }] = await model.serializeEach();
  t.deepEqual(JSON.parse([...text].join('')).content[0].data.retired, { since: [1.5] });
});

test('generated instances survive both JSON notations', async (t) => {
  const metamodel = await load([`${PROJECT_ROOT}/samples/library/library.ecore`]);
  for (const seed of [1, 2, 3]) {
    const model = await metamodel.withInstances([generateInstance(metamodel, { objects: 60, seed })]);
    for (const name of ['b.json', 'b.sirius.json'])
      t.true((await model.withInstances([{ name, text: await serialize(model, name) }])).diff(model).isEmpty);
  }
});

test('a metamodel written as EMF JSON defines its classes and locates errors in its OCL', async (t) => {
  const text = await serialize(await load([METAMODEL]), 'depot.json');
  const ecore = JSON.parse(text);
  ecore.eClassifiers[0].eAnnotations = [
    { source: 'http://www.eclipse.org/emf/2002/Ecore/OCL', details: { wrong: '\t\tlabl = 1' } },
  ];
  const edited = JSON.stringify(ecore);
  const model = await open([
    { name: 'depot.json', text: edited },
    { name: 'a.json', text: EMF_JSON },
  ]);
  t.is(model.evaluate('Box.allInstances()->size()').value, 3);
  t.like(model.validate().errors, [{ file: 'depot.json', line: 1, column: edited.indexOf('labl') + 1 }]);
});

test('a directory contributes only the JSON files of its metamodels', async (t) => {
  const files = { 'depot.ecore': METAMODEL.text, 'a.json': SIRIUS_JSON, 'package.json': '{}', 'broken.json': '{' };
  t.is((await load([createTempDirectory(files)])).validate().objects, 2);
});

test('a directory contributes its JSON metamodel, and reports a damaged JSON instance', async (t) => {
  const files = { 'depot.json': await serialize(await load([METAMODEL]), 'depot.json'), 'a.json': `{ ,${BOX} }` };
  t.regex(formatErrors(await open([createTempDirectory(files)]))[0], /^1:3 This is not valid JSON/);
});

for (const [text, expected] of [
  [`{ ${BOX},\r\n "labl": 1 }`, /^2:10 The class 'Box' has no feature 'labl'\. Did you mean 'label'/],
  [`{ ${BOX},\n "serial": "x" }`, /^2:12 'x' is not a value of/],
  [`{ ${BOX},\n "label": [] }`, /^2:11 Box::label takes one value/],
  [`{ ${BOX},\n "label": "a", "label": "b" }`, /^2:25 The key 'label' is used twice/],
  [`{ ${BOX},\n "next": {} }`, /^2:10 Box::next is not a containment/],
  [`{ ${BOX},\n "boxes": [{ "eClass": "urn:depot#//Note" }] }`, /^2:12 Box::boxes holds objects of 'Box'/],
  [`{ ${BOX},\n}`, /^2:1 This is not valid JSON\. Expected a name/],
  [`{ ${BOX},\n "boxes": [`, /^2:12 .* ends inside the array that starts on line 2/],
  [`{ ${BOX} } 1`, /Expected the end of the file/],
  ['{ "name": "x" }', /^1:1 This object has no 'eClass'/],
  ['', /^1:1 .* The file is empty/],
] as const) {
  test(`faulty JSON ${JSON.stringify(text)} gives one located error`, async (t) => {
    const errors = formatErrors(await openJson(text));
    t.is(errors.length, 1);
    t.regex(errors[0], expected);
  });
}

test('containment is read and written 5,000 levels deep, and refused past the nesting limit', async (t) => {
  const buildChain = (depth: number) => `{ ${BOX}, ${'"boxes": [{'.repeat(depth)}${'}]'.repeat(depth)} }`;
  const text = await serialize(await openJson(buildChain(5000)), 'b.json');
  t.is((await openJson(text)).validate().objects, 5001);
  t.regex(formatErrors(await openJson(buildChain(20_000)))[0], /nested more than 20000 levels/);
});

test('JsonStream agrees with JSON.parse on mutated texts, for any chunk length', (t) => {
  const parseOrUndefined = (parse: () => unknown): unknown => {
    try {
      return parse();
    } catch {
      return undefined;
    }
  };
  const insertions = fc.constantFrom('', '', ',', '"', '\\', '\r\n', '0', ']', '}', ':', '-');
  fc.assert(
    fc.property(fc.json(), insertions, fc.nat(), fc.integer({ min: 1, max: 9 }), (json, insertion, seed, length) => {
      const text = json.slice(0, seed % json.length) + insertion + json.slice(seed % json.length);
      const actual = parseOrUndefined(() => {
        const stream = new JsonStream('a.json', text.match(new RegExp(`[^]{1,${length}}`, 'g'))!);
        const formatted = formatNode(stream, stream.takeRoot());
        stream.finish();
        return formatted;
      });
      t.deepEqual(
        actual && JSON.parse(actual as string),
        parseOrUndefined(() => JSON.parse(text)),
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

for (const [name, content, expected] of [
  ['a.xcore', 'package a', /^Xcore files are not read/],
  ['a.henshin_text', 'ePackageImport a', /^Henshin's textual syntax/],
  ['a.uml', Uint8Array.of(0x50, 0x4b, 3, 4, 0xff, 0xfe), /^This is a zip archive/],
  ['a.xml', '<XMI xmi.version="1.2"><XMI.content/></XMI>', /^This is UML 1\.x/],
] as const) {
  test(`${name} in a format that is not read gives a message that names the format`, async (t) => {
    const { errors } = await open([`${createTempDirectory({ [name]: content })}/${name}`]);
    t.is(errors.length, 1);
    t.regex(errors[0].message, expected);
  });
}
