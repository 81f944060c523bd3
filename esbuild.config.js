import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import { build } from 'esbuild';
import { writeNotices } from './esbuild.notices.js';

/** Dependencies that every command needs, which are bundled into the CLI. Others load from node_modules on demand. */
const BUNDLED_DEPENDENCIES = [
  '@exodus/bytes',
  'commander',
  'decimal.js',
  'fast-xml-parser',
  'fastest-levenshtein',
  'immer',
  'parsimmon',
  'picocolors',
  'saxes',
];

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const commonOptions = { outdir: 'dist', bundle: true, target: 'node20', logLevel: 'warning' };

rmSync('dist', { recursive: true, force: true });

// The API bundles keep all dependencies external, so that they are shared with the importing program.
const libraryOptions = {
  ...commonOptions,
  entryPoints: {
    index: 'lib/index.ts',
    ecore: 'lib/tools/ecore-js/index.ts',
    runtime: 'lib/tools/contracts/runtime/index.ts',
  },
  format: 'esm',
  splitting: true,
  external: [...Object.keys(dependencies), './runtime-decimal.js'],
};
await build({ ...libraryOptions, platform: 'node' });
await build({ ...libraryOptions, platform: 'browser', outdir: 'dist/browser' });

// The contracts runtime must import no package, so it gets a private copy of decimal.js. That copy is a single pure
// expression, which bundlers drop if it is unused.
await build({
  ...commonOptions,
  entryPoints: ['lib/tools/contracts/runtime/runtime-decimal.ts'],
  format: 'cjs',
  minify: true,
  banner: { js: 'export const Decimal = /* @__PURE__ */ ((module) => {' },
  footer: { js: 'return module.exports.Decimal; })({});' },
});
cpSync('dist/runtime-decimal.js', 'dist/browser/runtime-decimal.js');

// The CLI bundle is one function expression, called by lib/apps/cli/start.ts. A dynamically imported module in it is
// initialized on its first import.
const commandOptions = {
  ...commonOptions,
  format: 'cjs',
  platform: 'node',
  external: Object.keys(dependencies).filter((name) => !BUNDLED_DEPENDENCIES.includes(name)),
  supported: { 'dynamic-import': false },
};
// Commander needs child_process only for subcommands that are other programs. Loading it takes 5 ms.
const omitChildProcess = {
  name: 'omit-child-process',
  setup(builder) {
    builder.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /node_modules.commander/.test(importer) ? { path, namespace: 'empty' } : undefined,
    );
    builder.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
  },
};
const { metafile } = await build({
  ...commandOptions,
  plugins: [omitChildProcess],
  entryPoints: { command: 'lib/apps/cli/main.ts' },
  banner: { js: "(function (require, bundleUrl) { 'use strict';" },
  footer: { js: '})' },
  define: { 'import.meta.url': 'bundleUrl' },
  // Every run reads the whole bundle. Identifiers are kept, so that stack traces and profiles stay readable.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: 'none',
  metafile: true,
});
await build({
  ...commandOptions,
  entryPoints: {
    'each-worker': 'lib/apps/cli/each/worker.ts',
    'validation-worker': 'lib/apps/cli/lsp/validation-worker.ts',
    'parser-worker': 'lib/io/loading/background/worker.ts',
  },
  outExtension: { '.js': '.cjs' },
  banner: { js: "'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
  define: { 'import.meta.url': 'bundleUrl' },
});
await build({
  ...commonOptions,
  entryPoints: ['lib/apps/cli/import-module.ts'],
  format: 'cjs',
  platform: 'node',
  outExtension: { '.js': '.cjs' },
});
await build({ ...commonOptions, entryPoints: { oclkit: 'lib/apps/cli/start.ts' }, format: 'esm', platform: 'node' });

// Run typical commands to populate the V8 bytecode cache, which speeds up later starts.
const sampleFiles = ['library.ecore', 'library.ocl', 'invalid.xmi'].map((file) => `samples/library/${file}`);
for (const args of [['validate'], ['eval', '--format=json', 'Book.allInstances()->collect(title)']]) {
  const env = { ...process.env, OCLKIT_SAVE_BYTECODE: '1' };
  spawnSync(process.execPath, ['dist/oclkit.js', ...args, ...sampleFiles], { env });
}

writeNotices('dist', metafile);

// The workbench is a static site with all of its dependencies bundled.
const workbench = await build({
  ...commonOptions,
  entryPoints: {
    index: 'lib/apps/workbench/page/index.html',
    icon: 'lib/apps/workbench/page/icon.svg',
    style: 'lib/apps/workbench/page/styles/style.css',
    page: 'lib/apps/workbench/page/main.tsx',
    engine: 'lib/apps/workbench/engine/worker.ts',
    layout: 'lib/apps/workbench/layout/worker.ts',
  },
  outdir: 'dist/web',
  loader: { '.html': 'copy', '.svg': 'copy' },
  conditions: ['workbench'],
  format: 'esm',
  target: 'es2023',
  minify: true,
  metafile: true,
});
cpSync('samples', 'dist/web/samples', { recursive: true });
writeFileSync('dist/web/model.json', '{ "files": [] }\n');
writeNotices('dist/web', workbench.metafile);
