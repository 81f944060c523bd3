import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT_ROOT = fileURLToPath(new URL('../..', import.meta.url));

let temporaryRoot: string | undefined;

/**
 * Creates a temporary directory that contains `files`, keyed by relative path. It is deleted when the process exits.
 */
export function createTempDirectory(files: Record<string, string | Uint8Array> = {}): string {
  if (!temporaryRoot) {
    const created = (temporaryRoot = mkdtempSync(join(tmpdir(), 'oclkit-')));
    process.on('exit', () => rmSync(created, { recursive: true, force: true }));
  }
  const directory = mkdtempSync(join(temporaryRoot, 'test-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  return directory;
}
