import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import test from 'ava';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import manifest from '../../../lib/apps/vscode/manifest.json' with { type: 'json' };
import { runProcess } from '../../support/command.js';
import { createTempDirectory, PROJECT_ROOT } from '../../support/directories.js';
import { readSample, startClient } from '../../support/language-client.js';

test('the packaged server validates a project with a plugin, without node_modules', async (t) => {
  const directory = createTempDirectory({
    'plugin.mjs': "export default { operations: { 'Recipe::getSlug': () => 'a' } };",
  });
  const { stdout, stderr } = await runProcess(process.execPath, ['esbuild.vscode.js', directory]);
  t.is(stderr, '');
  t.true(readFileSync(/^Wrote (.*\.vsix)\.$/m.exec(stdout)![1]).includes('extension/server.cjs'));
  const names = ['recipes.ecore', 'rules.ocl', 'derivations.ocl', 'cookbook.xmi'];
  const files = Object.fromEntries(names.map((name) => [name, readSample(`recipes/${name}`)]));
  const args = [join(directory, 'extension/server.cjs'), `--plugin=${join(directory, 'plugin.mjs')}`];
  const client = await startClient(t, { ...files, 'oclkit.config.json': '{ "files": ["."] }' }, { args });
  t.true((await client.waitForDiagnostics('cookbook.xmi')).some(({ code }) => code === 'Cookbook::uniqueSlugs'));
});

test('the grammars tell keywords from members, strings and comments', async (t) => {
  const wasmPath = createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm');
  await oniguruma.loadWASM(readFileSync(wasmPath));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    async loadGrammar(scopeName) {
      const { path } = manifest.contributes.grammars.find((grammar) => grammar.scopeName === scopeName)!;
      return JSON.parse(readFileSync(join(PROJECT_ROOT, 'lib/apps/vscode', path), 'utf8'));
    },
  });
  const cases = [
    ['ocl', 'context Book inv ok: true', 'inv', 'keyword.other'],
    ['ocl', 'inv: self.package = 1', 'package', 'variable.other'],
    ['ocl', "inv: a = 'it\\'s -- if'", '-- if', 'string.quoted.single'],
    ['ocl', "inv: a -- it's", "it's", 'comment.line.double-dash'],
    ['ocl', "inv: _'if' > 0", "_'if'", 'variable.other'],
    ['oclinecore', 'attribute total : Integer { derived }', 'derived', 'storage.modifier'],
    ['oclinecore', 'invariant ok: a implies b;', 'implies', 'keyword.operator.expression'],
    ['use', 'association Owns between // ends', 'Owns', 'entity.name.type'],
    ['use', 'constraints context A inv: 1.5 > 0', '1.5', 'constant.numeric'],
    ['soil', '!insert (a, b) into Owns', 'into', 'keyword.control'],
    ['emfatic', 'val Item[+] items;', 'val', 'storage.type'],
  ];
  for (const [language, line, word, expected] of cases) {
    const { tokens } = (await registry.loadGrammar(`source.${language}`))!.tokenizeLine(line, textmate.INITIAL);
    t.is(tokens.find(({ endIndex }) => endIndex > line.indexOf(word))!.scopes.at(-1), expected, line);
  }
});
