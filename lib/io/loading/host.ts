/**
 * Matches the directory entries that are not searched for models: hidden entries, dependencies, and the output
 * directories into which Eclipse and Maven copy models.
 */
export const SKIPPED_ENTRY = /^(\..*|node_modules|bin|target)$/;

export interface FileStatus {
  /** The file type. The content of a `pipe` can be read only once. */
  readonly kind: 'file' | 'directory' | 'pipe' | 'device';
  readonly size: number;
}

/** The file system interface of the loader. Files are identified by `file:` URIs. */
export interface Host {
  toUri(path: string): string;
  /** Converts the file URI `uri` to a path relative to the working directory. */
  toPath(uri: string): string;
  getStatus(uri: string): FileStatus | undefined;
  /**
   * Yields the bytes of the file in chunks. The buffer may be reused, so a chunk is valid only until the next is
   * requested.
   */
  readChunks(uri: string): Iterable<Uint8Array>;
  /** Returns the entry names of a directory, excluding symbolic links to directories. */
  listDirectory(uri: string): string[];
  /**
   * True if some files are known only by their file names, as when the user picks single files in a browser. A
   * reference such as `../model/a.ecore` is then also matched by file name.
   */
  readonly lacksDirectories?: boolean;
  /**
   * Returns a sentence for an error message that tells the user how to supply the missing file that `reference` points
   * to. `fileDescription` is a phrase such as "its .ecore file".
   */
  formatMissingFileHint(reference: string, fileDescription: string): string;
}
