import { host } from '#host';
import { LIMITS } from '../../../metamodel/support/limits.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../metamodel/support/source.js';
import { decodeChunks } from '../../../xmi/encoding.js';

/**
 * An input to load: either the path of a file or of a directory of model files, or an in-memory file. The `text` of an
 * in-memory file is read instead of any file on disk at the path `name`.
 */
export type Input = string | { readonly name: string; readonly text: string };

export interface InputFile {
  /** The file path as the user gave it or, for a file found through a reference, relative to the working directory. */
  readonly name: string;
  readonly uri: string;
  readonly size: number;
  readonly isOnDisk: boolean;
  /**
   * Yields the text in chunks, and calls `onRead` with the byte count of each. Throws an `OclError` if the file cannot
   * be read.
   */
  readChunks(onRead?: (bytes: number) => void): Iterable<string>;
}

/** Returns the extension of `path` in lower case, with its dot, or '' if it has none. */
export function getExtension(path: string): string {
  return /\.[^./]*$/.exec(path.toLowerCase())?.[0] ?? '';
}

export function createMemoryFile(name: string, text: string): InputFile {
  const textWithoutBom = text.replace(/^\uFEFF/, '');
  return {
    name,
    uri: host.toUri(name),
    size: text.length,
    isOnDisk: false,
    *readChunks(onRead) {
      yield textWithoutBom;
      onRead?.(text.length);
    },
  };
}

export function createDiskFile(name: string, uri: string, size: number): InputFile {
  function* readBytes(onRead?: (readBytes: number) => void): Generator<Uint8Array> {
    try {
      for (const chunk of host.readChunks(uri)) {
        yield chunk;
        onRead?.(chunk.length);
      }
    } catch (error) {
      const { code } = error as { code?: string };
      if (code === undefined) throw error;
      throw new OclError({ file: name, message: `The file cannot be read (${code}).` });
    }
  }
  return { name, uri, size, isOnDisk: true, readChunks: (onRead) => decodeChunks(name, () => readBytes(onRead)) };
}

export function readSource(file: InputFile): Source {
  if (file.size > LIMITS.wholeFileBytes) {
    throw new OclError({
      file: file.name,
      message: `Only instances of Ecore metamodels can be larger than ${LIMITS.wholeFileBytes / 1e6} MB.`,
    });
  }
  return { name: file.name, text: [...file.readChunks()].join('') };
}
