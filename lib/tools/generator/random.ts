import { parseIntegerOption } from './integer-option.js';

/** A seeded pseudorandom number generator (Mulberry32) that yields the same sequence on every platform. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed | 0, 0x9e3779b1) ^ Math.imul((seed / 2 ** 32) | 0, 0x85ebca6b);
  }

  /** Returns a number from 0 inclusive to 1 exclusive. */
  nextFloat(): number {
    let bits = (this.state = (this.state + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  /** Returns an integer from 0 inclusive to `limit` exclusive. */
  nextInt(limit: number): number {
    return Math.floor(this.nextFloat() * limit);
  }

  /**
   * Returns a seed for a new `Random`, whose sequence does not depend on how many more numbers are drawn from this one.
   */
  nextSeed(): number {
    return this.nextInt(2 ** 32);
  }

  /** Returns an integer from `min` to `max`, both inclusive. */
  nextIntInRange(min: number, max: number): number {
    return min + this.nextInt(max - min + 1);
  }

  nextBoolean(probability: number): boolean {
    return this.nextFloat() < probability;
  }

  pickElement<T>(choices: ArrayLike<T>): T {
    return choices[this.nextInt(choices.length)];
  }

  /** Returns an index with probability proportional to its weight, or -1 if all weights are 0. */
  pickWeightedIndex(weights: readonly number[], start = 0, end = weights.length): number {
    let total = 0;
    for (let index = start; index < end; index++) total += weights[index];
    let remaining = this.nextFloat() * total;
    for (let index = start; index < end; index++) if ((remaining -= weights[index]) < 0) return index;
    return -1;
  }

  toShuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let index = result.length - 1; index > 0; index--) {
      const otherIndex = this.nextInt(index + 1);
      [result[index], result[otherIndex]] = [result[otherIndex], result[index]];
    }
    return result;
  }
}

/** Creates a generator from a user-supplied `seed`. Throws an `OclError` unless it is a non-negative safe integer. */
export function createRandom(seed: number = 1): Random {
  return new Random(parseIntegerOption('seed', seed, Number.MAX_SAFE_INTEGER));
}
