// Non-cryptographic 32-bit hash functions.

/** 2^32 divided by the golden ratio, the multiplier of Fibonacci hashing. */
const GOLDEN_RATIO_MULTIPLIER = 0x9e3779b1;
const FNV_PRIME = 0x01000193;

/** Combines `hash` and `value` into a new hash. The result depends on the order of the arguments. */
export function mixHash(hash: number, value: number): number {
  let bits = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) ^ Math.imul(value + 0x3c6ef372, GOLDEN_RATIO_MULTIPLIER);
  bits = Math.imul(bits ^ (bits >>> 16), 0xc2b2ae35);
  return bits ^ (bits >>> 13);
}

/** Combines `hash` with the code units of `text` from `start` to `end` (exclusive), by FNV-1a. */
export function mixString(hash: number, text: string, start = 0, end = text.length): number {
  for (let index = start; index < end; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return hash;
}

/** The finalizer of MurmurHash3: a bijection in which every bit of `value` affects every bit of the result. */
export function mixBits(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** Fibonacci hashing. Only the high bits of the result are well distributed, so shift it right to get a bucket. */
export function hashInteger(value: number): number {
  return Math.imul(value, GOLDEN_RATIO_MULTIPLIER);
}
