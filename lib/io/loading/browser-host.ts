import { decodePercentEscapes, encodePath, resolveUri } from '../../../metamodel/identity/uri.js';
import type { Host } from './host.js';

const ROOT_URI = 'file:///';

/**
 * The loader's file access in a browser. There is no file system, so no file is found, and all inputs must be in-memory
 * texts.
 */
export const host: Host = {
  toUri: (path) => resolveUri(`./${encodePath(path)}`, ROOT_URI),
  toPath: (uri) => decodePercentEscapes(uri.slice(ROOT_URI.length)),
  getStatus: () => undefined,
  readChunks: () => [],
  listDirectory: () => [],
  formatMissingFileHint: (_, file) => `Give ${file} too.`,
};
