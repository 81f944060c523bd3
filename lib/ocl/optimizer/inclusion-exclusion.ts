// Counts or sums the elements that satisfy a condition with `or` or `<>` from conjunctions that an index can aggregate,
// by the inclusion-exclusion principle: |A or B| = |A| + |B| - |A and B|, and |A and not B| = |A| - |A and B|.
import type { Alternatives, Conjunct } from './conditions.js';
import { isSameExpression } from './expression-trees.js';

/** A conjunction of tests. The count of the elements that satisfy it is added if `sign` is 1, and subtracted if -1. */
export interface SignedConjunction {
  readonly conjuncts: readonly Conjunct[];
  readonly sign: number;
}

/**
 * The maximum number of conjunctions in the inclusion-exclusion expansion of a condition: counting `a or b` takes three
 * (`a`, `b`, `a and b`). Each needs its own index, so a condition that exceeds this limit is evaluated by a plain loop.
 */
const MAX_CONJUNCTIONS = 7;

/** Whether `conjuncts` contain `a = b` together with either `a < b` or `a > b`, so that no element satisfies them. */
function isContradictory(conjuncts: readonly Conjunct[]): boolean {
  const strictBounds = conjuncts
    .filter((test) => test.kind === 'bound')
    .filter(({ operator }) => !operator.endsWith('='));
  return conjuncts.some(
    (test) =>
      test.kind === 'equality' &&
      strictBounds.some(
        ({ key, probe }) => isSameExpression(key, test.keys[0].expr) && isSameExpression(probe, test.probes[0].expr),
      ),
  );
}

/**
 * `terms` is an inclusion-exclusion sum, in which each term counts the elements that satisfy a conjunction. Returns the
 * terms with `conjuncts` added to each conjunction and each `sign` multiplied by `factor`. Terms that become
 * contradictory are dropped.
 */
function restrictTerms(
  terms: readonly SignedConjunction[],
  conjuncts: readonly Conjunct[],
  factor: number,
): SignedConjunction[] {
  return terms
    .map((term) => ({ conjuncts: [...new Set([...term.conjuncts, ...conjuncts])], sign: term.sign * factor }))
    .filter((term) => !isContradictory(term.conjuncts));
}

/**
 * Expands the disjunction `alternatives` to conjunctions without negated equalities, whose signed counts add up to the
 * number of elements that satisfy it. Returns `undefined` if that takes more than `MAX_CONJUNCTIONS`.
 */
export function expandToSignedConjunctions(alternatives: Alternatives): SignedConjunction[] | undefined {
  let terms: SignedConjunction[] = [];
  for (const conjuncts of alternatives) {
    const positiveTests = conjuncts.filter(({ kind }) => kind !== 'negatedEquality');
    // `terms` count the elements that satisfy an earlier disjunct. To count no element twice, add those that satisfy
    // this disjunct's `positiveTests`, and subtract those that also satisfy an earlier disjunct.
    let added = [{ conjuncts: positiveTests, sign: 1 }, ...restrictTerms(terms, positiveTests, -1)];
    for (const test of conjuncts) {
      if (test.kind === 'negatedEquality')
        added = [...added, ...restrictTerms(added, [{ ...test, kind: 'equality' }], -1)];
      if (terms.length + added.length > MAX_CONJUNCTIONS) return undefined;
    }
    terms = [...terms, ...added];
  }
  return terms;
}
