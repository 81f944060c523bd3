// Computes an unsatisfiable core of the model's constraints, and minimizes it by trying to drop one constraint at a
// time.
import type { Conflict } from './find-types.js';
import { not, ResourceLimitError, type Lit } from './logic/circuit.js';
import type { Solver } from './logic/solver.js';
import type { Premise } from './space/premises.js';
import type { SearchSpace } from './space/search-space.js';
import { getConditions } from './terms/term.js';

const RESOURCE_LIMIT = 30_000;

/**
 * The order in which unsat core minimization tries to drop constraints, by kind. Invariants and the user's extra
 * conditions come first, so the core keeps an invariant only if it is still needed while all input values, bounds and
 * multiplicities are enforced.
 */
const PREMISE_TIERS: readonly (readonly Premise['kind'][])[] = [
  ['invariant', 'requirement'],
  ['fact', 'scope'],
  ['multiplicity', 'structure'],
];

/**
 * Returns a set of constraints (invariants, multiplicities, input values, etc.) that is unsatisfiable under
 * `assumptions`, minimized as far as the resource limits allow. Returns `undefined` if all constraints together are
 * satisfiable or the solver cannot decide.
 */
export async function findMinimalConflict(
  solver: Solver,
  { circuit, premises: { selectors } }: SearchSpace,
  assumptions: readonly Lit[],
): Promise<Conflict | undefined> {
  const noApproximation = circuit.createSelector(not(circuit.orAll(getConditions(circuit.approximations))));
  let retained = [...selectors.keys()];
  let { core } = await solver.solveAssuming([...assumptions, ...retained], 10 * RESOURCE_LIMIT);
  if (!core) return undefined;
  let minimal = true;
  try {
    for (const kinds of PREMISE_TIERS) {
      const isInTier = (lit: Lit): boolean => kinds.includes(selectors.get(lit)!.kind);
      const restrictToCore = (lits: readonly Lit[]): Lit[] =>
        lits.filter((lit) => !isInTier(lit) || core!.includes(lit));
      retained = restrictToCore(retained);
      for (const candidate of retained.filter(isInTier)) {
        if (!retained.includes(candidate)) continue;
        const others = retained.filter((lit) => lit !== candidate);
        const result = await solver.solveAssuming([...assumptions, ...others], RESOURCE_LIMIT);
        // A solution without the constraint `candidate` normally proves that the core needs `candidate`. But the
        // solution may be spurious if it relies on an approximation: an expression that is not encoded exactly, whose
        // value the solver picks. In that case, solve again with approximations forbidden.
        const isApproximated = result.assignment && getConditions(circuit.approximations).some(result.assignment);
        const solution = isApproximated
          ? await solver.solveAssuming([...assumptions, ...others, noApproximation], RESOURCE_LIMIT)
          : result;
        minimal &&= !!(result.core ?? solution.assignment);
        if (!result.core) continue;
        core = result.core;
        retained = restrictToCore(others);
      }
    }
  } catch (error) {
    if (!(error instanceof ResourceLimitError)) throw error;
    minimal = false;
  }
  const getRank = ({ kind }: Premise): number => PREMISE_TIERS.flat().indexOf(kind);
  const premises = retained.filter((lit) => core!.includes(lit)).map((lit) => selectors.get(lit)!);
  return { premises: premises.sort((a, b) => getRank(a) - getRank(b) || (a.line ?? 0) - (b.line ?? 0)), minimal };
}
