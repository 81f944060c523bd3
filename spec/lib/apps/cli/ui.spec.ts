import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import test from 'ava';
import { runOclkit } from '../../../support/command.js';
import { createTempDirectory, PROJECT_ROOT } from '../../../support/directories.js';
import { startUiServer } from '../../../support/ui-server.js';

const readProjectFile = (path: string) => readFileSync(join(PROJECT_ROOT, path), 'utf8');

/** Requests `path` verbatim, which `fetch` would normalize, and returns the status code. */
function getHttpStatus(url: string, path: string, options = {}): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    request(url, { path, ...options }, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end();
  });
}

const createProject = () =>
  createTempDirectory({
    'library.ecore': readProjectFile('samples/library/library.ecore'),
    'library.ocl': readProjectFile('samples/library/library.ocl'),
    'data/valid.xmi': readProjectFile('samples/library/valid.xmi'),
    'data/notes.txt': 'private',
  });

test('ui serves the page, its file arguments and the files that they reference', async (t) => {
  const url = await startUiServer(t, ['library.ocl', 'data'], createProject());
  t.regex(url, /^http:\/\/127\.0\.0\.1:\d+\/[\w-]{16}\/$/);
  t.regex(await (await fetch(url)).text(), /<title>oclkit workbench/);
  const { files } = await (await fetch(`${url}model.json`)).json();
  t.deepEqual(
    files.map(({ name, referenced }) => [name, referenced]),
    [
      ['library.ocl', false],
      ['data/valid.xmi', false],
      ['library.ecore', true],
    ],
  );
  t.is(await (await fetch(url + files[1].url)).text(), readProjectFile('samples/library/valid.xmi'));
});

test('ui rejects unlisted paths, a missing URL token, a foreign Host header and PUT', async (t) => {
  const url = await startUiServer(t, ['library.ocl', 'data'], createProject());
  const { pathname: base, port } = new URL(url);
  const unservedPaths = [
    'data/notes.txt',
    'files/3',
    '../command.js',
    '%2e%2e/command.js',
    'samples/',
    '%',
    '__proto__',
  ];
  for (const path of ['/', '/model.json', '/files/0', ...unservedPaths.map((suffix) => base + suffix)]) {
    t.is(await getHttpStatus(url, path), 404, path);
  }
  const getStatusWithHost = (host: string) => getHttpStatus(url, `${base}files/0`, { headers: { host } });
  t.is(await getStatusWithHost(`localhost:${port}`), 200);
  t.is(await getStatusWithHost(`localhost.example:${port}`), 403);
  t.is(await getHttpStatus(url, `${base}files/0`, { method: 'PUT' }), 405);
});

test('ui exits with 2 for a missing file or a port in use', async (t) => {
  t.like(await runOclkit(['ui', 'missing.xmi']), { status: 2, stdout: '' });
  const { status, stderr } = await runOclkit(['ui', '--port', new URL(await startUiServer(t)).port]);
  t.is(status, 2);
  t.regex(stderr, /Port \d+ is in use/);
});

test('the workbench build has third-party notices and is not bundled into the CLI', (t) => {
  const notices = readProjectFile('dist/web/THIRD-PARTY-NOTICES.txt');
  for (const name of ['preact', '@codemirror/view', '@viz-js/viz', 'Graphviz'])
    t.regex(notices, RegExp(`^${name}\\b`, 'm'));
  for (const notice of notices.split(/^-{80}$/m)) t.regex(notice, /Copyright[^]*Permission/i);
  const bundle = readProjectFile('dist/command.js');
  t.true(bundle.includes('lib/apps/cli/ui/'));
  t.false(/"lib\/apps\/workbench\/|cm-editor/.test(bundle));
});

test('ui refuses --plugin and names the alternatives', async (t) => {
  const { status, stderr } = await runOclkit(['ui', 'samples/recipes', '--plugin', 'samples/recipes/plugin.mjs']);
  t.is(status, 2);
  t.regex(stderr, /plugins are Node\.js modules.*oclkit validate --plugin/);
});
