import manifest from '../../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** Resolves `path` against dist/, which holds the built command. */
export function resolveBuiltFile(path: string): URL {
  return new URL(path, import.meta.url);
}
