import { stat, writeFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { toFileError } from './file-error.js';

/** Writes a temporary file and renames it, so that a failure or an interrupt never leaves a partial file. */
export async function replaceFile(path: string, blocks: Iterable<string>): Promise<void> {
  const writeBlocks = (file: string): Promise<void> => writeFile(file, blocks);
  try {
    const existing = await stat(path).catch(() => undefined);
    // Write a pipe or device directly, since renaming would replace it with a regular file.
    if (existing && !existing.isFile()) await writeBlocks(path);
    else await writeFileAtomic(path, '', { tmpfileCreated: writeBlocks });
  } catch (error) {
    throw toFileError(error, path, 'written');
  }
}
