// Decodes bytes to text, detecting the encoding from the byte order mark or the XML declaration.
import { getBOMEncoding, isomorphicDecode, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { OclError } from '../metamodel/support/ocl-error.js';

const DECLARATION = /^<\?xml[^>]*?\sencoding\s*=\s*["']([^"']+)["']/;
const MULTI_BYTE = /^(gb|big5|euc-|iso-2022|shift_jis)/;

function detectEncoding(file: string, head: Uint8Array): string {
  const bomEncoding = getBOMEncoding(head);
  if (bomEncoding) return bomEncoding;
  const start = isomorphicDecode(head.subarray(0, 200));
  if (start.startsWith('<\0')) return 'utf-16le';
  if (start.startsWith('\0<')) return 'utf-16be';
  const label = DECLARATION.exec(start)?.[1] ?? 'utf-8';
  const encoding = normalizeEncoding(label);
  if (!encoding || encoding === 'replacement') {
    throw new OclError({ file, line: 1, column: 1, message: `The encoding '${label}' is unknown.` });
  }
  // The XML declaration was readable as single-byte text, so the file is not UTF-16 even if it declares that.
  return encoding.startsWith('utf-16') ? 'utf-8' : encoding;
}

type Decoder = InstanceType<typeof TextDecoder>;

// Uses the platform's `TextDecoder` for East Asian encodings. The one imported from @exodus/bytes is the "lite" build,
// which omits their large mapping tables so that these are not loaded on every run.
function createDecoder(encoding: string, fatal: boolean): Decoder {
  return new (MULTI_BYTE.test(encoding) ? globalThis.TextDecoder : TextDecoder)(encoding, { fatal });
}

function findInvalidLine(encoding: string, chunks: Iterable<Uint8Array>): number {
  const decoder = createDecoder(encoding, false);
  let line = 1;
  for (const chunk of chunks) {
    const [validPrefix, ...rest] = decoder.decode(chunk, { stream: true }).split('\uFFFD', 2);
    line += validPrefix.split('\n').length - 1;
    if (rest.length > 0) break;
  }
  return line;
}

/**
 * Decodes a file chunk by chunk. The first chunk must contain the XML declaration, if any. Throws an `OclError` for an
 * unknown encoding or invalid bytes.
 */
export function* decodeChunks(file: string, readChunks: () => Iterable<Uint8Array>): Generator<string> {
  let decoder: Decoder | undefined;
  const decodeChunk = (bytes?: Uint8Array): string => {
    try {
      return decoder!.decode(bytes, { stream: bytes !== undefined });
    } catch {
      const { encoding } = decoder!;
      const advice = 'Save the file as UTF-8 or, in XML, declare the encoding that it has.';
      throw new OclError({
        file,
        line: findInvalidLine(encoding, readChunks()),
        message: `This is not valid ${encoding.toUpperCase()}. ${advice}`,
      });
    }
  };
  for (const chunk of readChunks()) {
    decoder ??= createDecoder(detectEncoding(file, chunk), true);
    yield decodeChunk(chunk);
  }
  if (decoder) yield decodeChunk();
}

export function decodeText(file: string, bytes: Uint8Array): string {
  return [...decodeChunks(file, () => [bytes])].join('');
}
