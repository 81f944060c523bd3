import type { ProjectFile } from './project.js';

/** The number of bytes at the start of a file that are searched for its first line break. */
const HEAD_SIZE = 64 * 1024;

/** Encodes `text` as UTF-8, with the line endings and the UTF-8 byte order mark of `sourceFile`. */
export async function createFileContent(text: string, sourceFile: ProjectFile | undefined): Promise<Blob> {
  const head = new Uint8Array((await sourceFile?.content.slice(0, HEAD_SIZE).arrayBuffer()) ?? new ArrayBuffer(0));
  const byteOrderMark = head[0] === 0xef && head[1] === 0xbb && head[2] === 0xbf ? '\uFEFF' : '';
  // Remove zero bytes, so that CRLF is also detected in UTF-16.
  const bytes = head.filter((byte) => byte !== 0);
  const usesCrlf = bytes[bytes.indexOf(0x0a) - 1] === 0x0d;
  return new Blob([byteOrderMark, usesCrlf ? text.replace(/\r?\n/g, '\r\n') : text]);
}
