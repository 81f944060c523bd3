// Chooses how to encode each `forAll` conjunct of a constraint: in full, as an all-different constraint, or on demand
// for the variable bindings that a solution violates.
import type { Variable } from '../../../ocl/type-checker/typed-tree.js';
import { FALSE, TRUE } from '../logic/circuit.js';
import type { Premise } from '../space/premises.js';
import type { SearchSpace } from '../space/search-space.js';
import type { Atom } from '../terms/term.js';
import type { Bindings } from '../translation/translator.js';
import { encodeClause, encodeUniqueness, enumerateBindings } from './clause-encoding.js';
import { matchUniqueness, splitClause, type Clause } from './clauses.js';
import { LazyClause } from './lazy-clause.js';

function shouldDefer(space: SearchSpace, { quantifiers, body }: Clause, bindings: Bindings): boolean {
  const { isExplaining, hasFreeOrder, maxEagerBindings } = space.options;
  if (isExplaining || hasFreeOrder || quantifiers.length < 2) return false;
  return space.translator.translateIsolated(() => {
    const iterator = enumerateBindings(space, quantifiers, [body], bindings);
    for (let count = 0; count <= maxEagerBindings; count++) if (iterator.next().done) return false;
    return true;
  }).result;
}

/**
 * Splits `constraint` into `forAll` conjuncts. Returns those with too many variable bindings, to be encoded on demand,
 * and asserts the rest. If there are neither such conjuncts nor all-different constraints, asserts nothing and returns
 * `undefined`: the caller must encode `constraint` whole. `namedAtoms` maps its free variables to objects.
 */
export function assertQuantifiedConstraint(
  space: SearchSpace,
  premise: Premise,
  constraint: Clause,
  namedAtoms: ReadonlyMap<Variable, Atom>,
): LazyClause[] | undefined {
  if (space.circuit.isUnsatisfiable) return [];
  const bindings = new Map([...namedAtoms].map(([variable, { term }]) => [variable, term]));
  const plans = splitClause(constraint).map((clause) => {
    const match = matchUniqueness(clause, space.circuit.failureValue === null);
    const uniqueness = match && space.translator.translateIsolated(() => encodeUniqueness(space, match, bindings));
    const isExact = uniqueness?.exceedsDepth === FALSE && uniqueness.outsideCandidates === FALSE;
    const allDifferent = isExact ? uniqueness.result : undefined;
    return { clause, allDifferent, isDeferred: allDifferent === undefined && shouldDefer(space, clause, bindings) };
  });
  if (plans.every(({ allDifferent, isDeferred }) => allDifferent === undefined && !isDeferred)) return undefined;
  return plans.flatMap(({ clause, allDifferent, isDeferred }) => {
    if (isDeferred) return new LazyClause(space, premise, clause, namedAtoms);
    space.assertConstraint(
      () => premise,
      TRUE,
      () => allDifferent ?? encodeClause(space, clause, bindings),
    );
    return [];
  });
}
