// Deterministic generation of Strings that match a Java regular expression.
import RandExp from 'randexp';

/**
 * Alphabets from which to draw characters for a regular expression, the most readable first. Each is a list of ranges
 * given by their first and last character: `'az'` is a to z.
 */
const ALPHABETS = [['az'], ['az', 'AZ', '09'], [' ~'], [' ~', '\u00a1\ud7ff']];
const POSIX_CLASSES = new Map(
  Object.entries({ Upper: 'A-Z', Lu: 'A-Z', Digit: '0-9', N: '0-9', Nd: '0-9', Space: ' ', Punct: '.' }),
);

/**
 * Yields one function for each character set in `ALPHABETS`. Each call of such a function returns a pseudo-random
 * String that probably matches `pattern`. `maxRepeats` bounds the repetitions that `*` and `+` add.
 */
export function* createSamplers(pattern: string, maxRepeats: number): Generator<() => string> {
  const toCharacterRange = (name: string): string => POSIX_CLASSES.get(name) ?? 'a-z';
  const jsPattern = pattern
    .replace(/^\(\?[a-z]+\)/, '')
    .replace(/\[[^\]]*\]/g, (set) => set.replace(/\\p\{(\w+)\}/g, (_, name: string) => toCharacterRange(name)))
    .replace(/\\p\{(\w+)\}/g, (_, name: string) => `[${toCharacterRange(name)}]`)
    .replace(/([*+?}])\+/g, '$1');
  let generator: RandExp;
  try {
    generator = new RandExp(jsPattern);
  } catch {
    return;
  }
  let seed = 1;
  generator.max = maxRepeats;
  generator.randInt = (from, to) => from + ((seed = (seed * 48271) % 2147483647) % (to - from + 1));
  for (const ranges of ALPHABETS) {
    generator.defaultRange.subtract(0, 0xffff);
    for (const [first, last] of ranges) generator.defaultRange.add(first.charCodeAt(0), last.charCodeAt(0));
    yield () => generator.gen();
  }
}
