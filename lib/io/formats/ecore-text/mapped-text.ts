// Decoded text that keeps the source offset of each character, so that errors in embedded OCL have exact positions.

export interface MappedText {
  readonly text: string;
  /** Returns the source offset of the character at `index` of `text`. */
  getOffset(index: number): number;
}

/**
 * Replaces each match of the global `pattern` in `rawText` with `decodeMatch(match)`, and keeps the source offset of
 * each resulting character. `start` is the offset of `rawText` in the source file.
 */
export function decodeText(
  rawText: string,
  start: number,
  pattern: RegExp,
  decodeMatch: (match: string) => string,
): MappedText {
  const getOffset = (index: number): number => {
    let shift = 0;
    for (const { index: matchIndex, 0: match } of rawText.matchAll(pattern)) {
      if (matchIndex - shift >= index) break;
      shift += match.length - decodeMatch(match).length;
    }
    return start + index + shift;
  };
  return { text: rawText.replace(pattern, decodeMatch), getOffset };
}

/**
 * Concatenates `parts`, keeping their source offsets. A part that is a plain string is generated text, so its
 * characters get the end offset of the preceding part, or `start` if there is none.
 */
export function concatenateTexts(start: number, parts: readonly (MappedText | string)[]): MappedText {
  const getOffset = (index: number): number => {
    let [remaining, offset] = [index, start];
    for (const part of parts) {
      const { length } = typeof part === 'string' ? part : part.text;
      if (typeof part !== 'string') offset = part.getOffset(Math.min(remaining, length));
      if ((remaining -= length) < 0) break;
    }
    return offset;
  };
  return { text: parts.map((part) => (typeof part === 'string' ? part : part.text)).join(''), getOffset };
}

const ESCAPE_OR_CRLF = /\r\n|\\(?:u[\da-fA-F]{4}|[btnfr"'\\])/g;
const CONTROL_ESCAPES: Readonly<Record<string, string>> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r' };

/**
 * Removes the quotes of the string literal `text`, found at the source offset `start`, and decodes its Java escape
 * sequences. A backslash that starts no such sequence is kept.
 */
export function decodeString({ text, start }: { text: string; start: number }): MappedText {
  return decodeText(text.slice(1, -1), start + 1, ESCAPE_OR_CRLF, (match) => {
    if (match === '\r\n') return '\n';
    if (match[1] === 'u') return String.fromCharCode(parseInt(match.slice(2), 16));
    return CONTROL_ESCAPES[match[1]] ?? match[1];
  });
}
