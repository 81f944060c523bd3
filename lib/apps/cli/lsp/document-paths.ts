// Maps the URIs of an editor's documents to the paths under which they are loaded.
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { findFormatByExtension } from '../../../io/formats/registry.js';
import { getExtension } from '../../../io/loading/input-file.js';

const EXTENSIONS_BY_LANGUAGE = new Map(
  Object.entries({ ocl: '.ocl', oclinecore: '.oclinecore', emfatic: '.emf', use: '.use' }),
);

/** Returns the path of a `file:` URI, or `undefined` if `uri` has another scheme or is no path on this platform. */
export function findFilePath(uri: string): string | undefined {
  try {
    const path = fileURLToPath(uri);
    return path.includes('\0') ? undefined : normalizePath(path);
  } catch {
    return undefined;
  }
}

/** Returns `path` as an absolute path. A drive letter is in upper case, since editors differ in that. */
export function normalizePath(path: string): string {
  return resolve(path).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

export class DocumentPaths {
  private readonly pathsByUri = new Map<string, string>();
  private readonly urisByPath = new Map<string, string>();
  private readonly untitledPathsByUri = new Map<string, string>();

  /**
   * Assigns and returns the path under which the document at `uri` is loaded. A non-`file:` URI gets an unused path in
   * `directory`. If the path's extension identifies no format, the extension for `languageId` is appended, so reopening
   * the document with another language can change its path.
   */
  assignPath(uri: string, languageId: string, directory: string): string {
    const filePath = findFilePath(uri);
    const uriExtension = /^\.\w+/.exec(getExtension(uri.split(/[?#]/)[0]))?.[0] ?? '';
    const base =
      filePath ??
      getOrCompute(this.untitledPathsByUri, uri, () =>
        join(directory, `untitled-document-${this.untitledPathsByUri.size + 1}${uriExtension}`),
      );
    const extension = EXTENSIONS_BY_LANGUAGE.get(languageId) ?? (filePath || uriExtension ? '' : '.ocl');
    const path = findFormatByExtension(base) ? base : base + extension;
    this.urisByPath.delete(this.pathsByUri.get(uri) ?? path);
    this.pathsByUri.set(uri, path);
    this.urisByPath.set(path, uri);
    return path;
  }

  findPath(uri: string): string | undefined {
    return this.pathsByUri.get(uri);
  }

  /** Returns the URI by which the editor has opened the file at `path`, or else its `file:` URI. */
  getUri(path: string): string {
    return this.urisByPath.get(normalizePath(path)) ?? pathToFileURL(path).href;
  }
}
