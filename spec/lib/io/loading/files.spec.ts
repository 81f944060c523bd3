import { basename, join } from 'node:path';
import test from 'ava';
import { load, open } from '../../../../lib/index.js';
import { createTempDirectory } from '../../../support/directories.js';
import { buildEClass, buildEPackage, buildInstance } from '../../../support/ecore-text.js';
import { evaluateToText, GRAPH, loadGraph } from '../../../support/graph.js';

const COUNT_QUERY = 'Node.allInstances()->size()';
const createEncodedDocument = (encoding: string, name: string) =>
  `<?xml version="1.0" encoding="${encoding}"?>\n${buildInstance('Node', `<only name="${name}"/>`)}`;
const createSubclassPackage = (uri: string) =>
  buildEPackage(buildEClass('Twig', { eSuperTypes: `${uri}#//Node` })).replace('urn:m', 'urn:twig');

for (const [encoding, bytes] of Object.entries({
  'UTF-8 with a byte order mark': Buffer.from(`\ufeff${createEncodedDocument('UTF-8', 'é€')}`),
  'UTF-16': Buffer.from(`\ufeff${createEncodedDocument('UTF-16', 'é€')}`, 'utf16le'),
  'windows-1252': Buffer.from(createEncodedDocument('windows-1252', '\xe9\x80'), 'latin1'),
})) {
  test(`load decodes a file in ${encoding}`, async (t) => {
    const model = await load([GRAPH, join(createTempDirectory({ 'g.xmi': bytes }), 'g.xmi')]);
    t.is(model.evaluate('name', { self: '//@only' }).value, 'é€');
  });
}

test('open reports the line of bytes that are invalid in the declared encoding', async (t) => {
  const directory = createTempDirectory({ 'g.xmi': Buffer.from(createEncodedDocument('UTF-8', 'é'), 'latin1') });
  const [{ line, message }] = (await open([GRAPH, join(directory, 'g.xmi')])).errors;
  t.is(line, 3);
  t.regex(message, /not valid UTF-8/);
});

test('load decodes multi-byte characters that span chunk boundaries', async (t) => {
  const name = 'é😀€'.repeat(30_000);
  const model = await load([
    GRAPH,
    join(createTempDirectory({ 'g.xmi': createEncodedDocument('UTF-8', name) }), 'g.xmi'),
  ]);
  t.true(model.evaluate('name', { self: '//@only' }).value === name);
});

test('load includes a referenced file in allInstances() but not in validation', async (t) => {
  const directory = createTempDirectory({
    'a/g.xmi': buildInstance('Node', '<next href="../b%20c/h.xmi#/"/>'),
    'b c/h.xmi': buildInstance('Node'),
  });
  const model = await load([GRAPH, join(directory, 'a/g.xmi')]);
  t.is(evaluateToText(model, COUNT_QUERY), '2');
  t.is(model.validate().objects, 1);
});

test('load resolves a metamodel by schemaLocation, platform URI, nsURI or the map option', async (t) => {
  const directory = createTempDirectory({
    'core/model/graph.ecore': GRAPH.text,
    'app/platform.ecore': createSubclassPackage('platform:/resource/core/model/graph.ecore'),
    'app/namespace.ecore': createSubclassPackage('urn:m'),
    'app/g.xmi': buildInstance('Node').replace('>', ' xsi:schemaLocation="urn:m ../core/model/graph.ecore">'),
  });
  const resolvePath = (path: string) => join(directory, path);
  const supertype = "EClass.allInstances()->any(name = 'Twig').eSuperTypes.name";
  t.is(evaluateToText(await load([resolvePath('app/g.xmi')]), COUNT_QUERY), '1');
  t.is(evaluateToText(await load([resolvePath('app/platform.ecore')]), supertype), "Sequence{'Node'}");
  t.is(evaluateToText(await load([resolvePath('app/namespace.ecore'), GRAPH]), supertype), "Sequence{'Node'}");
  const map = { 'urn:m': resolvePath('core/model/graph.ecore') };
  t.is(evaluateToText(await load([resolvePath('app/namespace.ecore')], { map }), supertype), "Sequence{'Node'}");
  t.is(evaluateToText(await load([{ name: 'g.xmi', text: buildInstance('Node') }], { map }), COUNT_QUERY), '1');
});

test('open names a missing file and the nsURI of a missing metamodel', async (t) => {
  const { errors } = await open([{ name: 'g.xmi', text: buildInstance('Node') }, 'no-such.ecore']);
  t.like(errors[0], { file: 'no-such.ecore', message: 'There is no such file.' });
  t.regex(errors[1].message, /nsURI 'urn:m'.*--map urn:m=FILE/);
});

test('load finds the models in a directory, including those with an unknown extension', async (t) => {
  const directory = createTempDirectory({
    'model/graph.ecore': GRAPH.text,
    'model/rules.ocl': 'context Node inv never: false',
    'data/one.graph': buildInstance('Node'),
    'bin/one.graph': buildInstance('Node'),
    'pom.xml': '<project xmlns="urn:maven"/>',
    'icon.png': Buffer.from([0x89, 0x50, 0xff, 0]),
  });
  t.like((await load([directory])).validate(), { errors: [], violations: [{ constraint: 'Node::never' }], objects: 1 });
});

test('load accepts cyclic imports between OCL documents', async (t) => {
  const directory = createTempDirectory({
    'graph.ecore': GRAPH.text,
    'a.ocl': "import 'b.ocl'\ncontext Node def: a : Integer = b + 1",
    'b.ocl': "import 'a.ocl'\nimport 'graph.ecore'\ncontext Node def: b : Integer = 1",
    'g.xmi': buildInstance('Node'),
  });
  t.is(evaluateToText(await load([join(directory, 'a.ocl'), join(directory, 'g.xmi')]), 'a', '/'), '2');
});

test('withInstances shares the metamodel but not the objects', async (t) => {
  const first = await loadGraph(buildInstance('Node'));
  const second = await first.withInstances([{ name: 'g.xmi', text: buildInstance('Leaf', '<only/>') }]);
  t.deepEqual(
    [
      evaluateToText(first, COUNT_QUERY),
      evaluateToText(second, COUNT_QUERY),
      evaluateToText(second, 'eClass().name', '/'),
    ],
    ['1', '2', "'Leaf'"],
  );
});

test('load calls onProgress repeatedly and finally with the total byte count', async (t) => {
  const text = buildInstance('Node', '<children/>'.repeat(20_000));
  const reports: number[][] = [];
  await load([GRAPH, join(createTempDirectory({ 'g.xmi': text }), 'g.xmi')], {
    onProgress: (...bytes) => reports.push(bytes),
  });
  t.true(reports.length > 1);
  t.deepEqual(reports.at(-1), [text.length, text.length]);
});

for (const [damage, text] of Object.entries({
  'an empty file': '',
  'a merge conflict': `<<<<<<< ours\n${buildInstance('Node')}`,
  'an outdated nsURI': buildInstance('Node').replace('urn:m', 'urn:old'),
})) {
  test(`open reports ${damage} in a directory if it has the extension of the package or of an instance`, async (t) => {
    const files = {
      'a.tree': buildInstance('Node'),
      'b.tree': text,
      'c.m': text,
      'notes.txt': text,
      'pom.xml': '<project/>',
    };
    const { errors } = await open([GRAPH, createTempDirectory(files)]);
    t.deepEqual(
      errors.map(({ file }) => basename(file!)),
      ['b.tree', 'c.m'],
    );
  });
}

test('load accepts a directory that has only instances with an unknown extension', async (t) => {
  t.is(evaluateToText(await load([GRAPH, createTempDirectory({ 'a.tree': buildInstance('Node') })]), COUNT_QUERY), '1');
  t.regex((await open([GRAPH, createTempDirectory({ 'a.txt': 'text' })])).errors[0].message, /no model files/);
});

test('validate includes the objects that a named file contains through an href, until an edit detaches them', async (t) => {
  const directory = createTempDirectory({
    'g.xmi': buildInstance('Node', '<only href="h.xmi#/"/>'),
    'h.xmi': buildInstance('Node', '<only/>'),
  });
  const model = await load([GRAPH, { name: 'r.ocl', text: 'context Node inv never: false' }, join(directory, 'g.xmi')]);
  t.is(model.validate().violations.length, 3);
  const edited = model.edit((draft) => void (draft.object('/').only = null));
  t.is(edited.validate().violations.length, 1);
  t.is(model.incremental().update(edited).violations.length, 1);
});
