// Formats names and user-supplied text for messages.
import { closest, distance } from 'fastest-levenshtein';

export function toLowerFirst(name: string): string {
  return name.charAt(0).toLowerCase() + name.slice(1);
}

/**
 * Returns a " Did you mean ...?" suffix with the candidate closest to `name` by edit distance, or `''` if none is
 * close.
 */
export function formatSuggestion(name: string, candidateNames: Iterable<string>): string {
  const byLowerCase = new Map(
    [...candidateNames]
      .filter((candidate) => candidate !== name)
      .map((candidate) => [candidate.toLowerCase(), candidate]),
  );
  if (byLowerCase.size === 0) return '';
  const lowerCaseName = name.toLowerCase();
  const nearest = closest(lowerCaseName, [...byLowerCase.keys()]);
  const isNear = distance(lowerCaseName, nearest) <= Math.floor(name.length * 0.4);
  return isNear ? ` Did you mean '${byLowerCase.get(nearest)}'?` : '';
}

const MAX_QUOTE_LENGTH = 60;

/** Quotes `text` for an error message, truncated to `MAX_QUOTE_LENGTH` characters. */
export function quoteTruncated(text: string): string {
  return `'${text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH).replace(/[\ud800-\udbff]$/, '')}…` : text}'`;
}
