// String operations on regular expressions in Java syntax, as Eclipse OCL uses.
import { Collection } from '../../../metamodel/values.js';
import { JavaRegexTranslator } from './java-regex-translator.js';
import { checkCollectionSize } from './memory-limits.js';

type MatchMode = 'full' | 'first' | 'all';

interface Translation extends Readonly<Record<MatchMode, RegExp>> {
  readonly groups: ReadonlyMap<string, string>;
}

const MAX_CACHE_SIZE = 1000;
const translationCache = new Map<string, Translation | undefined>();

function translatePattern(pattern: string): Translation | undefined {
  try {
    const translator = new JavaRegexTranslator(pattern);
    const source = translator.translatePattern();
    const [full, first, all] = [RegExp(`^(?:${source})$`, 'u'), RegExp(source, 'u'), RegExp(source, 'gu')];
    return { full, first, all, groups: translator.groups };
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function getTranslation(pattern: string): Translation | undefined {
  const cached = translationCache.get(pattern);
  if (cached || translationCache.has(pattern)) return cached;
  if (translationCache.size >= MAX_CACHE_SIZE) translationCache.clear();
  return translationCache.set(pattern, translatePattern(pattern)).get(pattern);
}

/** Returns the cached `RegExp` for `pattern` and `mode`, or `undefined` if `pattern` is malformed. */
export function compileJavaRegex(pattern: string, mode: MatchMode): RegExp | undefined {
  return getTranslation(pattern)?.[mode];
}

/**
 * Replaces matches of `pattern` in `text`. In `replacement`, `$1` and `${name}` refer to capture groups, and a
 * backslash escapes the next character.
 */
export function replaceMatches(
  text: string,
  pattern: string,
  replacement: string,
  mode: MatchMode,
): string | undefined {
  const translation = getTranslation(pattern);
  if (!translation) return undefined;
  let areGroupsValid = true;
  const template = replacement.replace(
    /\\([^])|\$(?:(\d)(\d?)|\{(\w+)\})|[$\\]/g,
    (_, escapedCharacter?: string, digit?: string, secondDigit = '', name?: string) => {
      if (escapedCharacter) return escapedCharacter === '$' ? '$$' : escapedCharacter;
      const twoDigitGroup = secondDigit && translation.groups.get(digit + secondDigit);
      if (twoDigitGroup) return `$<${twoDigitGroup}>`;
      if (digit === '0') return `$&${secondDigit}`;
      const group = translation.groups.get(digit ?? name ?? '');
      areGroupsValid &&= group !== undefined;
      return `$<${group}>${secondDigit}`;
    },
  );
  return areGroupsValid || !translation.first.test(text) ? text.replace(translation[mode], template) : undefined;
}

/** Splits `text` at the matches of `pattern`. As in Java, trailing empty strings are removed. */
export function splitAtMatches(text: string, pattern: string): Collection | undefined {
  const separator = compileJavaRegex(pattern, 'all');
  if (!separator) return undefined;
  const pieces: string[] = [];
  let pieceStart = 0;
  for (const { index, 0: match } of text.matchAll(separator)) {
    if (index + match.length > 0) pieces.push(text.slice(pieceStart, index));
    checkCollectionSize(pieces.length);
    pieceStart = index + match.length;
  }
  pieces.push(text.slice(pieceStart));
  while (text && pieces.at(-1) === '') pieces.pop();
  return new Collection('Sequence', pieces);
}
