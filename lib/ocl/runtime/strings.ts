// String operations. OCL positions are one-based and count code points, whereas JavaScript indexes are zero-based and
// count UTF-16 code units.
import { Collection, normalizeInteger, type Integer } from '../../../metamodel/values.js';
import { checkCollectionSize } from './memory-limits.js';

const SURROGATE = /[\ud800-\udfff]/;
const MIN_CACHED_LENGTH = 200;

let lastLongText: { text: string; characters: string[] | undefined } | undefined;

function splitCodePoints(text: string): string[] {
  // `text` has at least `text.length / 2` code points, since a code point takes at most two code units.
  checkCollectionSize(text.length / 2, text.length);
  const characters = [...text];
  checkCollectionSize(characters.length);
  return characters;
}

export function toCharacterSequence(text: string): Collection {
  return new Collection('Sequence', splitCodePoints(text));
}

/**
 * Returns the code points of `text`, or `undefined` if `text` has no UTF-16 surrogates. The result for the last string
 * longer than `MIN_CACHED_LENGTH` is cached, so that an OCL loop over its characters does not rescan the string in
 * every iteration.
 */
function splitIfSurrogates(text: string): string[] | undefined {
  if (text.length > MIN_CACHED_LENGTH && lastLongText?.text === text) return lastLongText.characters;
  const characters = SURROGATE.test(text) ? splitCodePoints(text) : undefined;
  if (text.length > MIN_CACHED_LENGTH) lastLongText = { text, characters };
  return characters;
}

export function countCharacters(text: string): number {
  return (splitIfSurrogates(text) ?? text).length;
}

export function getSubstring(text: string, first: Integer, last: Integer): string | undefined {
  const codePoints = splitIfSurrogates(text);
  if (first < 1 || last < first || last > (codePoints ?? text).length) return undefined;
  return codePoints
    ? codePoints.slice(Number(first) - 1, Number(last)).join('')
    : text.slice(Number(first) - 1, Number(last));
}

/** Converts a JavaScript string `index` to an OCL position. An `index` of -1 gives 0. */
export function toCharacterPosition(text: string, index: number): number {
  return index > 0 && splitIfSurrogates(text) ? [...text.slice(0, index)].length + 1 : index + 1;
}

export function parseInteger(text: string): Integer | undefined {
  return /^[+-]?\d+$/.test(text) ? normalizeInteger(BigInt(text)) : undefined;
}

export function parseReal(text: string): number | undefined {
  return /^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/.test(text) && Number.isFinite(+text) ? Number(text) : undefined;
}

/** Removes leading and trailing characters up to U+0020, like Java's `String.trim`. */
export function trimString(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && text[start] <= ' ') start++;
  while (start < end && text[end - 1] <= ' ') end--;
  return text.slice(start, end);
}

export function substituteFirst(text: string, search: string, replacement: string): string | undefined {
  return text.includes(search) ? text.replace(search, () => replacement) : undefined;
}

export function tokenizeString(text: string, delimiters = ' \t\n\r\f', keepDelimiters = false): Collection {
  const tokens: string[] = [];
  let token = '';
  for (const character of text) {
    if (!delimiters.includes(character)) {
      token += character;
      continue;
    }
    if (token) tokens.push(token);
    if (keepDelimiters) tokens.push(character);
    checkCollectionSize(tokens.length);
    token = '';
  }
  return new Collection('Sequence', token ? [...tokens, token] : tokens);
}
