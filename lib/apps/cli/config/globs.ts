import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { OclError } from '../../../../metamodel/support/ocl-error.js';

/** Returns the sorted paths of the files that `pattern` matches, relative to `directory`. */
export function listMatchingFiles(pattern: string, directory: string, exclusions: readonly string[] = []): string[] {
  const ignore = pattern.includes('node_modules') ? exclusions : ['**/node_modules/**', ...exclusions];
  const portablePattern = process.platform === 'win32' ? pattern.replaceAll('\\', '/') : pattern;
  return globSync(portablePattern, { cwd: resolve(directory), ignore, expandDirectories: false }).sort();
}

/**
 * Replaces each glob in `entries` by the files that it matches. An entry that starts with `!` excludes files, and one
 * that names an existing file is not a glob. For a glob that matches nothing, throws an `OclError` attributed to
 * `file`.
 */
export function expandGlobs(entries: readonly string[], directory: string, file?: string): string[] {
  const isGlob = (entry: string): boolean => isDynamicPattern(entry) && !existsSync(resolve(directory, entry));
  const exclusions = entries.filter((entry) => entry.startsWith('!') && isGlob(entry));
  return entries.flatMap((entry) => {
    if (exclusions.includes(entry)) return [];
    if (!isGlob(entry)) return entry;
    const matches = listMatchingFiles(
      entry,
      directory,
      exclusions.map((exclusion) => exclusion.slice(1)),
    );
    if (matches.length === 0) throw new OclError({ file, message: `The pattern '${entry}' matches no file.` });
    return matches;
  });
}
