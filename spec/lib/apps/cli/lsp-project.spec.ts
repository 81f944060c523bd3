import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { FileChangeType, type Diagnostic, type Hover } from 'vscode-languageserver-protocol/node';
import { CLI_PATH, runOclkit } from '../../../support/command.js';
import { createTempDirectory } from '../../../support/directories.js';
import { readSample, startClient } from '../../../support/language-client.js';

const METAMODEL = readSample('library/library.ecore');
const RULES = readSample('library/library.ocl').replace('library.ecore', 'http://example.org/library');
const INSTANCE = readSample('library/invalid.xmi');
const LIBRARY = { 'model/library.ecore': METAMODEL, 'rules/library.ocl': RULES, 'data/town.xmi': INSTANCE };

const createProject = (config = {}) => ({
  ...LIBRARY,
  'oclkit.config.json': JSON.stringify({ files: ['model', 'rules/*.ocl', 'data'], ...config }),
});
const summarize = (diagnostics: Diagnostic[]) =>
  diagnostics.map(({ range, code, severity }) => `${range.start.line + 1} ${code} ${severity}`).sort();

test.serial('an imported nsURI or a package name resolves to the nearest metamodel of the workspace', async (t) => {
  const client = await startClient(t, { ...LIBRARY, 'old/copy/library.ecore': METAMODEL.replace('"age"', '"years"') });
  await client.setText('rules/library.ocl');
  t.deepEqual(await client.waitForDiagnostics('rules/library.ocl'), []);
  await client.setText('rules/library.ocl', 'package library context Member inv: age > 0 endpackage');
  t.deepEqual(await client.waitForDiagnostics('rules/library.ocl'), []);
  t.deepEqual(client.registrations, ['workspace/didChangeWatchedFiles']);
});

test.serial('the configuration supplies mappings, the dialect and the rules that are off', async (t) => {
  const client = await startClient(t, {
    'model/library.ecore': METAMODEL,
    'rules/a.ocl': "import 'urn:mapped'\ncontext Book inv broken: missing\ninv counted: authors->size > 0",
    'oclkit.config.json': JSON.stringify({
      files: ['rules'],
      map: { 'urn:mapped': 'model/library.ecore' },
      dialect: 'use',
      rules: { 'Book::broken': 'off' },
    }),
  });
  await client.setText('rules/a.ocl');
  t.deepEqual(await client.waitForDiagnostics('rules/a.ocl'), []);
});

test.serial('the instance files of a project get its findings, with the configured severities', async (t) => {
  const client = await startClient(t, createProject({ rules: { 'Loan::*': 'warning', 'Book::enoughCopies': 'off' } }));
  const expected = ['13 Loan::oldEnough 2', '18 Loan::oldEnough 2', '8 structure/multiplicity 1'];
  t.deepEqual(summarize(await client.waitForDiagnostics('data/town.xmi')), expected);

  await client.setText('rules/library.ocl', RULES.replace('days <= 28', 'days <= 27'));
  t.true(summarize(await client.waitForDiagnostics('data/town.xmi', 4)).includes('13 Loan::atMostFourWeeks 2'));
  await client.closeDocument('rules/library.ocl');
  t.deepEqual(summarize(await client.waitForDiagnostics('data/town.xmi', 3)), expected);
});

test.serial('a baseline hides the known findings of an open instance, but not a new one', async (t) => {
  const files = createProject({ baseline: 'baseline.json', each: true });
  const client = await startClient(t, files);
  await runOclkit(['validate', '--update-baseline'], { cwd: client.directory });
  await client.setText('data/town.xmi');
  t.deepEqual(await client.waitForDiagnostics('data/town.xmi'), []);
  await client.setText('data/town.xmi', INSTANCE.replace('  <members', '  <books title="New" shelfMark="N-1"/>\n$&'));
  t.like(await client.waitForDiagnostics('data/town.xmi'), [
    { code: 'structure/multiplicity', range: { start: { line: 10, character: 2 }, end: { line: 10, character: 38 } } },
  ]);
});

test.serial('an invalid configuration gets a diagnostic, which a correction removes', async (t) => {
  const client = await startClient(t, createProject({ rulez: {} }));
  t.regex(String((await client.waitForDiagnostics('oclkit.config.json'))[0].message), /Did you mean 'rules'/);
  writeFileSync(join(client.directory, 'oclkit.config.json'), createProject()['oclkit.config.json']);
  await client.reportChange('oclkit.config.json');
  await client.waitForDiagnostics('oclkit.config.json', 0);
  t.is((await client.waitForDiagnostics('data/town.xmi')).length, 4);
});

test.serial('a configuration with a glob that the matcher rejects gets a diagnostic', async (t) => {
  const client = await startClient(t, createProject({ files: [`${'x'.repeat(70_000)}*`] }));
  await client.setText('rules/library.ocl');
  t.deepEqual(await client.waitForDiagnostics('rules/library.ocl'), []);
  t.is((await client.waitForDiagnostics('oclkit.config.json')).length, 1);
});

test.serial('an untitled document that is reopened in another language is parsed in that language', async (t) => {
  const client = await startClient(t, {});
  await client.setText('untitled:1', 'model M class A end', 'ocl');
  await client.closeDocument('untitled:1');
  await client.setText('untitled:1', 'model M class A end', 'use');
  t.like(await client.sendRequest('documentSymbol', 'untitled:1'), [{ name: 'M' }]);
});

test.serial('imported documents and metamodels are read from their open buffers', async (t) => {
  const client = await startClient(t, {
    'library.ecore': METAMODEL,
    'base.ocl': "import 'library.ecore'\ncontext Member def: isAdult : Boolean = age >= 18",
    'main.ocl': "import 'base.ocl'\ncontext Member inv: isGrown and age < 150",
  });
  await client.setText('main.ocl');
  await client.waitForDiagnostics('main.ocl', 1);
  await client.setText('base.ocl', "import 'library.ecore'\ncontext Member def: isGrown : Boolean = true");
  await client.waitForDiagnostics('main.ocl', 0);
  await client.setText('library.ecore', METAMODEL.replace('"age"', '"years"'));
  t.regex(String((await client.waitForDiagnostics('main.ocl', 1))[0].message), /'age' is not a variable/);
});

test.serial('a created metamodel that the client reports resolves an import', async (t) => {
  const client = await startClient(t, { 'rules/library.ocl': RULES });
  await client.setText('rules/library.ocl');
  t.regex(String((await client.waitForDiagnostics('rules/library.ocl'))[0].message), /cannot be found/);
  writeFileSync(join(client.directory, 'library.ecore'), METAMODEL);
  await client.reportChange('library.ecore', FileChangeType.Created);
  await client.waitForDiagnostics('rules/library.ocl', 0);
});

test.serial('the server watches the metamodels itself if the client cannot', async (t) => {
  const client = await startClient(t, LIBRARY, { watchesFiles: false });
  await client.setText('rules/library.ocl');
  await client.waitForDiagnostics('rules/library.ocl', 0);
  // The watcher starts asynchronously, so the write is repeated.
  const path = join(client.directory, 'model/library.ecore');
  const timer = setInterval(() => writeFileSync(path, METAMODEL.replace('"age"', '"years"')), 1000);
  t.teardown(() => clearInterval(timer));
  t.regex(String((await client.waitForDiagnostics('rules/library.ocl', 1))[0].message), /'age'/);
});

test.serial('documents with any URI get diagnostics and answers', async (t) => {
  const client = await startClient(t, LIBRARY);
  const uris = [
    ...['untitled:Untitled-1', 'untitled:Untitled-2', 'git:/a/b.ocl?%7B%22ref%22%7D', 'vscode-vfs://github/a/b.ocl'],
    ...['file://localhost/a%2Fb.ocl', 'file:///a%00.ocl', 'file:///%E0%A4%A.ocl', `file:///${'a'.repeat(5000)}.ocl`],
    ...['file:///c%3A/a.ocl', 'model/library.ecore/a.ocl', 'rules/notes.txt', 'model', 'x:'],
  ];
  for (const uri of uris) {
    await client.setText(uri, "import 'http://example.org/library'\ncontext Member inv: age > 0 and x", 'ocl');
    t.like(await client.waitForDiagnostics(uri), [{ range: { start: { line: 1, character: 32 } } }], uri);
    t.like(await client.sendRequest<Hover>('hover', uri, 'a|ge'), { contents: { value: 'Member::age : Integer' } });
    await client.closeDocument(uri);
  }
});

test.serial(
  'a plugin runs only if the command line names it, and its output does not reach the protocol',
  async (t) => {
    const names = ['recipes.ecore', 'rules.ocl', 'derivations.ocl', 'cookbook.xmi'];
    const plugin = "console.log('loaded'); export default { operations: { 'Recipe::getSlug': () => 'same' } };";
    const files = {
      ...Object.fromEntries(names.map((name) => [name, readSample(`recipes/${name}`)])),
      'plugin.mjs': plugin,
      'oclkit.config.json': '{ "files": ["."] }',
    };
    const withoutPlugin = await startClient(t, files);
    t.regex(String((await withoutPlugin.waitForDiagnostics('rules.ocl'))[0].message), /uniqueSlugs was not checked/);
    const pluginPath = join(createTempDirectory({ 'plugin.mjs': plugin }), 'plugin.mjs');
    const withPlugin = await startClient(t, files, { args: [CLI_PATH, 'lsp', '--plugin', pluginPath] });
    t.true((await withPlugin.waitForDiagnostics('cookbook.xmi')).some(({ code }) => code === 'Cookbook::uniqueSlugs'));
  },
);

test.serial('without a configuration, an open JSON instance is validated against a JSON metamodel', async (t) => {
  const client = await startClient(t, {
    'a/shop.oclinecore': readSample('shop/shop.oclinecore'),
    'order.xmi': readSample('shop/order.xmi'),
  });
  const cwd = client.directory;
  await runOclkit(['convert', 'a/shop.oclinecore', 'order.xmi', '--output', 'order.json'], { cwd });
  await runOclkit(['convert', 'a/shop.oclinecore', '--output', 'shop.json'], { cwd });
  rmSync(join(cwd, 'a'), { recursive: true });
  const readFile = (name: string) => readFileSync(join(cwd, name), 'utf8');
  await client.setText('order.json', readFile('order.json'));
  t.like(await client.waitForDiagnostics('order.json'), [
    { code: 'Order::withinBudget', range: { start: { line: 0 } } },
  ]);
  await client.setText('shop.json', readFile('shop.json').replace('items.price', 'items.prize'));
  t.regex(String((await client.waitForDiagnostics('shop.json'))[0].message), /Did you mean 'price'/);
  t.like(await client.sendRequest('hover', 'shop.json', 'it|ems.prize'), {
    contents: { value: 'Order::items : OrderedSet(Item)' },
  });
});
