import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import test from 'ava';
import { PROJECT_ROOT } from './support/directories.js';

/** The top-level groups of the source, from the lowest layer to the highest. */
const GROUPS = [
  'metamodel',
  'xmi',
  'lib/ocl',
  'lib/io',
  'lib/engine',
  'lib/model',
  'lib/tools',
  'lib/index.ts',
  'lib/apps',
];

/** Directories that implement a recursive descent over a tree, and whose files may therefore import each other. */
const RECURSIVE_DESCENTS = ['lib/ocl/type-checker', 'lib/ocl/codegen', 'lib/tools/finder/translation'];

const readProjectFile = (file: string) => readFileSync(join(PROJECT_ROOT, file), 'utf8');
const isWithin = (path: string, directory: string) => `${path}/`.startsWith(`${directory}/`);

const files = ['metamodel', 'xmi', 'lib']
  .flatMap((directory) =>
    readdirSync(join(PROJECT_ROOT, directory), { recursive: true }).map((file) => `${directory}/${String(file)}`),
  )
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /\.tsx?$/.test(file));

/** Returns the source file that a relative `specifier` in `importer` refers to. Any other specifier is unchanged. */
function resolveImport(importer: string, specifier: string): string {
  if (!specifier.startsWith('.')) return specifier;
  const path = posix.join(posix.dirname(importer), specifier).replace(/\.js$/, '.ts');
  return files.includes(`${path}x`) ? `${path}x` : path;
}

const imports = files.flatMap((file) =>
  [...readProjectFile(file).matchAll(/(?:^(?:import|export|\}) .*?from |^import |\bimport\()'([^']+)'/gm)].map(
    ([, specifier]) => ({ file, target: resolveImport(file, specifier) }),
  ),
);
const internalImports = imports.filter(({ target }) => files.includes(target));

/** The rows of the directory table in docs/architecture.md, from the lowest layer to the highest. */
const layers = [...readProjectFile('docs/architecture.md').matchAll(/^\| `(.+?)` \|/gm)].map(([, layer]) => layer);
const getLayerIndex = (file: string) => layers.findIndex((layer) => isWithin(file, layer));

/** Returns the groups of files that import each other, directly or indirectly (strongly connected components). */
function findImportCycles(): string[][] {
  const targets = new Map(files.map((file) => [file, [] as string[]]));
  for (const { file, target } of internalImports) targets.get(file)!.push(target);
  const collectDependencies = (file: string) => {
    const dependencies = new Set(targets.get(file));
    for (const dependency of dependencies) for (const target of targets.get(dependency)!) dependencies.add(target);
    return dependencies;
  };
  const dependencies = new Map(files.map((file) => [file, collectDependencies(file)]));
  return files.flatMap((file) => {
    const cycle = [...dependencies.get(file)!].filter((other) => dependencies.get(other)!.has(file)).sort();
    return cycle[0] === file ? [cycle] : [];
  });
}

test('docs/architecture.md lists exactly the directories that have source files', (t) => {
  t.deepEqual(
    files.filter((file) => getLayerIndex(file) < 0),
    [],
  );
  t.deepEqual(
    layers.filter((layer) => !files.some((file) => isWithin(file, layer))),
    [],
  );
});

test('docs/architecture.md lists the directories group by group, in the order of GROUPS', (t) => {
  const groups = layers.map((layer) => GROUPS.find((group) => isWithin(layer, group)) ?? layer);
  t.deepEqual(
    groups.filter((group, index) => group !== groups[index - 1]),
    GROUPS,
  );
});

test('a directory imports only from those listed before it in docs/architecture.md', (t) => {
  t.true(internalImports.length > files.length);
  t.deepEqual(
    internalImports.filter(({ file, target }) => getLayerIndex(target) > getLayerIndex(file)),
    [],
  );
});

test('import cycles between files, including type imports, occur only inside a recursive descent', (t) => {
  const isAllowed = (cycle: string[]) =>
    RECURSIVE_DESCENTS.some((directory) => cycle.every((file) => isWithin(file, directory)));
  const cycles = findImportCycles();
  t.true(cycles.some(isAllowed));
  t.deepEqual(
    cycles.filter((cycle) => !isAllowed(cycle)),
    [],
  );
});

test('Node built-ins are imported only by the CLI, the background loader and platform-specific files', (t) => {
  const { imports: conditionalImports } = JSON.parse(readProjectFile('package.json')) as {
    imports: Record<string, { default: string }>;
  };
  const allowedPaths = [
    'lib/apps/cli',
    'lib/io/loading/background',
    ...Object.values(conditionalImports).map((conditions) => posix.normalize(conditions.default)),
  ];
  const builtinImports = imports.filter(({ target }) => isBuiltin(target));
  t.true(builtinImports.length > 0);
  t.deepEqual(
    builtinImports.filter(({ file }) => !allowedPaths.some((path) => isWithin(file, path))),
    [],
  );
});
