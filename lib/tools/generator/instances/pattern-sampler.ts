// Generates strings that match the pattern facets of a data type.
import type { Facets } from '../../../../metamodel/elements.js';
import { createSamplers } from '../../finder/scope/pattern-samples.js';

/**
 * The number of distinct matching strings from which the values of an attribute are drawn, if they need not be unique.
 */
const VALUE_POOL_SIZE = 200;
/**
 * Sampling from a regular expression stops after this many consecutive strings that are duplicates or not valid values
 * of the data type.
 */
const MAX_CONSECUTIVE_REJECTIONS = 300;

/**
 * Approximations of the XML Schema escapes for XML name characters (`\i`, `\c` and their complements). `createSamplers`
 * takes Java regular expression syntax, which lacks these escapes.
 */
const XSD_CLASS_REPLACEMENTS: Readonly<Record<string, string>> = {
  '\\i': '\\p{Lower}',
  '\\c': '\\p{Lower}',
  '\\I': '\\d',
  '\\C': '#',
};

/**
 * Converts an XML Schema pattern to a Java regular expression that approximates it. Character class subtractions are
 * ignored.
 */
function toApproximateJavaRegex(pattern: string): string {
  return pattern
    .replace(
      /\\.|(?<!\[)\^|\$/g,
      (token) => XSD_CLASS_REPLACEMENTS[token] ?? (token.length === 1 ? `\\${token}` : token),
    )
    .replace(/-\[(?:\\.|[^\]])*\](?=\])/g, '');
}

export class PatternSampler {
  private readonly candidates: Iterator<string, void>;
  private valuePool: string[] | undefined;

  /**
   * Samples strings for the XML Schema patterns in `facets`. The strings come from regular expressions that only
   * approximate the patterns, so `isValid` must check each one.
   */
  constructor(
    facets: Facets,
    private readonly isValid: (text: string) => boolean,
  ) {
    this.candidates = this.generateMatches(facets);
  }

  /** Returns a match that has not been returned before, or `undefined` if no more can be found. */
  takeUniqueMatch(): string | undefined {
    return this.candidates.next().value ?? undefined;
  }

  /** Returns the string at `index`, modulo the pool size, in a pool of at most `VALUE_POOL_SIZE` matching strings. */
  getMatch(index: number): string | undefined {
    this.valuePool ??= Array.from({ length: VALUE_POOL_SIZE }, () => this.takeUniqueMatch()).filter(
      (text) => text !== undefined,
    );
    return this.valuePool[index % this.valuePool.length];
  }

  private *generateMatches({ patterns, minLength = 0 }: Facets): Generator<string, void> {
    const seen = new Set<string>();
    // `maxRepeats` limits how often `*` and `+` repeat. Start low, because short strings are more readable, and raise
    // it when the short matches are used up.
    for (const maxRepeats of [4, 12, 12 + 2 * minLength]) {
      for (const pattern of patterns!) {
        for (const sample of createSamplers(toApproximateJavaRegex(pattern), maxRepeats)) {
          for (let rejectionCount = 0; rejectionCount < MAX_CONSECUTIVE_REJECTIONS; rejectionCount++) {
            const text = sample();
            if (seen.has(text) || /^$|[\p{Cc}\p{Cs}]/u.test(text) || !this.isValid(text)) continue;
            seen.add(text);
            rejectionCount = 0;
            yield text;
          }
        }
      }
    }
  }
}
