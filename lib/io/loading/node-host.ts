import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { resolveUri } from '../../../metamodel/identity/uri.js';
import type { Host } from './host.js';

/**
 * The number of bytes per file read. The string decoded from a chunk of this size is small enough for V8's young
 * generation, where it is freed soon after use, which keeps the heap small.
 */
const CHUNK_SIZE = 32 * 1024;

export const host: Host = {
  toUri: (path) => resolveUri(pathToFileURL(path).href, 'file:///'),

  toPath: (uri) => relative('.', fileURLToPath(uri)).replaceAll(sep, '/'),

  getStatus(uri) {
    try {
      const stats = statSync(new URL(uri));
      const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'directory' : stats.isFIFO() ? 'pipe' : 'device';
      return { kind, size: stats.size };
    } catch {
      return undefined;
    }
  },

  *readChunks(uri) {
    const descriptor = openSync(new URL(uri), 'r');
    try {
      const buffer = Buffer.allocUnsafe(CHUNK_SIZE);
      for (let size; (size = readSync(descriptor, buffer)) > 0;) yield buffer.subarray(0, size);
    } finally {
      closeSync(descriptor);
    }
  },

  listDirectory: (uri) =>
    readdirSync(new URL(uri), { withFileTypes: true })
      .filter(
        (entry) =>
          !entry.isSymbolicLink() || host.getStatus(host.toUri(`${fileURLToPath(uri)}/${entry.name}`))?.kind === 'file',
      )
      .map((entry) => entry.name),

  formatMissingFileHint: (reference, fileDescription) =>
    `Name ${fileDescription} too, or give --map ${reference}=FILE.`,
};
