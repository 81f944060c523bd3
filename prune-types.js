// tsc emits declarations for every module. This script deletes those that are unreachable from the package's exports.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import ts from 'typescript';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const reachableFiles = new Set(Object.values(exports).flatMap(({ types }) => (types ? [normalize(types)] : [])));
for (const file of reachableFiles) {
  for (const { fileName } of ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles) {
    const declarations = join(dirname(file), fileName.replace(/\.js$/, '.d.ts'));
    if (existsSync(declarations)) reachableFiles.add(declarations);
  }
}
for (const name of readdirSync('dist/types', { recursive: true })) {
  const file = join('dist/types', name);
  if (file.endsWith('.d.ts') && !reachableFiles.has(file)) rmSync(file);
}
