import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext, Script } from 'node:vm';
import test from 'ava';
import { build } from 'esbuild';
import { load } from '../lib/index.js';
import { CLI_PATH, runProcess } from './support/command.js';
import { createTempDirectory, PROJECT_ROOT } from './support/directories.js';

const readProjectFile = (path: string) => readFileSync(join(PROJECT_ROOT, path), 'utf8');

test('the package bundles for a browser and runs without Node globals', async (t) => {
  const stdin = { contents: "export { load } from 'oclkit';", resolveDir: PROJECT_ROOT };
  const { outputFiles } = await build({ stdin, bundle: true, platform: 'browser', globalName: 'oclkit', write: false });
  const bundled = runInNewContext(`${outputFiles[0].text}; oclkit`, { performance, TextDecoder, TextEncoder, URL });
  const names = ['library.ecore', 'library.ocl', 'invalid.xmi'];
  const model = await bundled.load(names.map((name) => ({ name, text: readProjectFile(`samples/library/${name}`) })));
  t.is(model.validate().violations.length, 3);
});

test('THIRD-PARTY-NOTICES.txt has the copyright notices of the bundled dependencies', (t) => {
  const notices = readProjectFile('dist/THIRD-PARTY-NOTICES.txt');
  for (const name of ['commander', 'decimal.js', 'parsimmon'])
    t.regex(notices, RegExp(`^${name} [^]{0,200}Copyright`, 'm'));
});

test('V8 accepts the bytecode cache of the built CLI', (t) => {
  const cachedData = readFileSync(join(PROJECT_ROOT, 'dist/command.bytecode'));
  t.false(new Script(readProjectFile('dist/command.js'), { cachedData }).cachedDataRejected);
});

test('the bytecode cache does not contain the build directory', (t) => {
  t.false(readProjectFile('dist/command.bytecode').includes(PROJECT_ROOT));
});

test('every entry point imports in Node and bundles for a browser', async (t) => {
  const entries = { oclkit: 'load', 'oclkit/ecore': 'connect', 'oclkit/runtime': 'Collection' };
  for (const [entry, name] of Object.entries(entries)) {
    const contents = `import { ${name} } from '${entry}'; console.log(typeof ${name});`;
    t.like(await runProcess(process.execPath, ['--input-type=module', '-e', contents]), {
      stdout: 'function\n',
      stderr: '',
    });
    await build({ stdin: { contents, resolveDir: PROJECT_ROOT }, bundle: true, platform: 'browser', write: false });
  }
});

test('validate loads no external package and no HTTP module', async (t) => {
  const spy = `process.on('exit', () => console.error(JSON.stringify({
    files: Object.keys(require.cache).filter((file) => file !== __filename),
    servers: process.moduleLoadList.filter((name) => / http$/.test(name)),
  })));`;
  const preload = join(createTempDirectory({ 'spy.cjs': spy }), 'spy.cjs');
  const files = ['library.ecore', 'library.ocl', 'valid.xmi'].map((name) => `samples/library/${name}`);
  const { stderr } = await runProcess(process.execPath, ['--require', preload, CLI_PATH, 'validate', ...files]);
  t.deepEqual(JSON.parse(stderr), { files: [], servers: [] });
});

test('load throws a descriptive error for arguments of the wrong type', async (t) => {
  await t.throwsAsync(load('shop.ecore' as never), { message: /`inputs` must be an array/ });
  await t.throwsAsync(load([{ name: 'a.ocl', text: Buffer.from('') as never }]), { message: /two strings/ });
  await t.throwsAsync(load([], { dialect: 'eclipse' as never }), { message: /'standard', 'use' or 'classic'/ });
});
