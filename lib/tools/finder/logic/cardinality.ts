// Cardinality constraints over literals, in the totalizer encoding.
import { FALSE, not, TRUE, type Circuit, type Lit } from './circuit.js';

export interface Range {
  readonly lower: number;
  /** The inclusive upper bound of the count, or `Infinity` if there is none. */
  readonly upper: number;
}

/**
 * Returns a unary counter: an array whose element k is true if at least k of `lits` are true. Its last index is
 * `maxCount`, or the largest possible count if that is lower.
 */
export function buildTotalizer(circuit: Circuit, lits: readonly Lit[], maxCount: number = Infinity): Lit[] {
  const trueCount = lits.filter((lit) => circuit.simplifyLit(lit) === TRUE).length;
  const unassigned = lits.filter((lit) => circuit.simplifyLit(lit) > FALSE);
  return [
    ...new Array<Lit>(trueCount).fill(TRUE),
    ...buildTotalizerTree(circuit, unassigned, Math.max(0, maxCount - trueCount)),
  ];
}

function buildTotalizerTree(circuit: Circuit, lits: readonly Lit[], maxCount: number): Lit[] {
  if (maxCount === 0 || lits.length === 0) return [TRUE];
  if (maxCount === 1 || lits.length === 1) return [TRUE, circuit.orAll(lits)];
  const half = lits.length >> 1;
  const [a, b] = [
    buildTotalizerTree(circuit, lits.slice(0, half), maxCount),
    buildTotalizerTree(circuit, lits.slice(half), maxCount),
  ];
  return Array.from({ length: Math.min(maxCount, lits.length) + 1 }, (_, sum) =>
    circuit.orAll(a.slice(0, sum + 1).map((lit, count) => circuit.and(lit, b[sum - count] ?? FALSE))),
  );
}

/** Returns a literal that is true if the number of true `lits` is between `lower` and `upper`, inclusive. */
export function encodeCountInRange(circuit: Circuit, lits: readonly Lit[], { lower, upper }: Range): Lit {
  const isBounded = upper < lits.length;
  const atLeast = buildTotalizer(circuit, lits, Math.max(lower, isBounded ? upper + 1 : 0));
  return circuit.and(atLeast[Math.max(lower, 0)] ?? FALSE, isBounded ? not(atLeast[upper + 1] ?? FALSE) : TRUE);
}

export function encodeAtMostOne(circuit: Circuit, lits: readonly Lit[]): Lit {
  return encodeCountInRange(circuit, lits, { lower: 0, upper: 1 });
}

/** Returns, for each of `lits`, a literal that is true if it is the first true one. */
export function encodeFirstTrue(circuit: Circuit, lits: readonly Lit[]): Lit[] {
  let seen = FALSE;
  return lits.map((lit) => {
    const isFirst = circuit.and(lit, not(seen));
    seen = circuit.or(seen, lit);
    return isFirst;
  });
}
