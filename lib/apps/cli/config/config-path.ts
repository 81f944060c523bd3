import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';

export const CONFIG_FILE_NAME = 'oclkit.config.json';

/** Returns the path of the configuration in `directory` or in its nearest ancestor that has one. */
export function findConfigPath(directory: string): string | undefined {
  for (let current = resolve(directory); ; current = dirname(current)) {
    const path = join(current, CONFIG_FILE_NAME);
    if (existsSync(path)) return path;
    if (dirname(current) === current) return undefined;
  }
}

/** Returns `path` relative to `directory`, with forward slashes on every platform. */
export function toRelativePath(directory: string, path: string): string {
  return relative(directory, path).split(sep).join('/') || '.';
}
