// Counterexample-guided refinement: solves without the large `forAll` constraints, evaluates them on the solution, adds
// the violated instantiations to the formula, and repeats.
import { materializeDerivedLinks } from '../../../engine/evaluation/derived-links.js';
import { Session } from '../../../engine/evaluation/session.js';
import { decodeState } from '../decoding.js';
import type { Assignment, AssumptionSolver } from '../logic/solver.js';
import { assertComposition } from '../space/composition.js';
import { assertUniqueKeys } from '../space/feature-constraints.js';
import type { SearchSpace } from '../space/search-space.js';
import type { LazyClause } from './lazy-clause.js';

/**
 * The number of SAT conflicts that each solve-and-refine iteration is charged against `resourceLimit`, so that the
 * limit also bounds the number of iterations.
 */
const CONFLICTS_PER_REFINEMENT = 300;

/**
 * Wraps `solver` in a loop that checks each solution against `lazyClauses`, the `forAll` constraints that are not fully
 * encoded. It asserts them for the violating variable bindings and solves again, until no new violation is found.
 */
export function createRefiningSolver(
  solver: AssumptionSolver,
  space: SearchSpace,
  lazyClauses: readonly LazyClause[],
): AssumptionSolver {
  const { registry, session } = space.options;
  const refineClauses = (assignment: Assignment): boolean => {
    const { state, atoms } = decodeState(space, assignment);
    const solutionSession = new Session(session.program, materializeDerivedLinks(state, registry, session.program));
    const tableCount = space.links.tables.size;
    const isRefined = lazyClauses.map((clause) => clause.refine(solutionSession, atoms)).includes(true);
    if (space.links.tables.size > tableCount) {
      assertUniqueKeys(space);
      assertComposition(space);
    }
    return isRefined;
  };
  return {
    async solveAssuming(assumptions, resourceLimit = Infinity) {
      for (let remaining = resourceLimit; remaining > 0; remaining -= CONFLICTS_PER_REFINEMENT) {
        const result = await solver.solveAssuming(assumptions, resourceLimit);
        if (!result.assignment || lazyClauses.length === 0 || !refineClauses(result.assignment)) return result;
      }
      return {};
    },
  };
}
