// Random values for both the literals of generated constraints and the attributes of generated instances. Drawing both
// from the same values makes a comparison such as `self.name = 'amber'` true for some objects and false for others.
import type { Random } from './random.js';

export const SAMPLE_WORDS: readonly string[] =
  'amber birch cedar delta ember fjord grove heron iris jade kelp lotus'.split(' ');

export function sampleInteger(random: Random): number {
  return random.nextInt(random.nextBoolean(0.7) ? 6 : 100);
}

/**
 * Returns an integer literal for a generated constraint. It is usually 1 to 3, because the collection sizes and
 * attribute values that it is compared with are usually small.
 */
export function sampleIntegerLiteral(random: Random): number {
  return random.nextBoolean(0.8) ? random.nextIntInRange(1, 3) : sampleInteger(random);
}

/**
 * Returns a random multiple of 0.25. Floating-point sums of these are exact, so they do not depend on the order of
 * addition.
 */
export function sampleReal(random: Random): number {
  return sampleInteger(random) + random.nextInt(4) / 4;
}
