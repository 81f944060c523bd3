// Greedy solving of soft constraints: that each class has an object, and preferences that make an instance small and
// readable.
import { FALSE, not, type Lit } from './logic/circuit.js';
import type { Assignment, AssumptionSolver, SolverResult } from './logic/solver.js';
import { encodeReadability } from './space/attributes.js';
import type { SearchSpace } from './space/search-space.js';
import { encodeEqual } from './terms/equality.js';
import { createConstant, getConditions, encodeIsValue, type Case } from './terms/term.js';

export interface Preference {
  readonly goal: Lit;
  /** A variable that implies the soft constraint `goal`. Passing it to the solver as an assumption enforces `goal`. */
  readonly selector: Lit;
}

/**
 * Soft constraints, grouped in tiers of descending priority. If some of one tier contradict each other, the one with
 * the lowest index is given up first.
 */
export type Preferences = readonly (readonly Preference[])[];

/**
 * The finder prefers instances in which each object that can be contained has a container. With more potential new
 * objects than this, that soft constraint is omitted as too expensive.
 */
const MAX_CONTAINED_OBJECTS = 120;
const PREFERENCE_RESOURCE_LIMIT = 500;
/**
 * Limits the solver calls spent on the soft constraints that make an instance small and readable. A circuit with
 * `gateCount` gates gets `PREFERENCE_GATE_BUDGET / gateCount` calls, but at least `MIN_PREFERENCE_CHECKS`.
 */
const PREFERENCE_GATE_BUDGET = 2_000_000;
const MIN_PREFERENCE_CHECKS = 8;
const MAX_DROPPED_PREFERENCES = 60;
/**
 * If the formula has SMT variables, each solver call is slow, so the finder stops trying to satisfy more soft
 * constraints after this many calls have ended undecided.
 */
const MAX_UNDECIDED_CHECKS = 3;

export function createPreferences(space: SearchSpace): Preferences {
  const { circuit, universe, attributes, options } = space;
  const newAtoms = universe.atoms.filter(({ fixedObject }) => fixedObject === undefined);
  const unchangedDefaults = universe.atoms.flatMap((atom) =>
    (atom.fixedObject === undefined ? [] : atom.type.allFeatures).flatMap((feature) => {
      const term = space.findTerm(atom, feature);
      return term && feature.defaultValue !== null
        ? encodeEqual(circuit, term, createConstant(feature.defaultValue))
        : [];
    }),
  );
  const contained = (newAtoms.length <= MAX_CONTAINED_OBJECTS ? newAtoms : [])
    .filter((atom) => space.getContainmentFeatures(atom).length > 0)
    .map((atom) => circuit.implies(atom.exists, not(encodeIsValue(space.getContainer(atom), null))));
  const tiers = [
    circuit.approximations.map(({ when }) => not(when)),
    [circuit.orAll(universe.atoms.map(({ exists }) => exists))],
    unchangedDefaults,
    contained,
    newAtoms.map(({ exists }) => not(exists)),
    attributes.generatedStrings.map(({ isGeneratedName }) => isGeneratedName),
    attributes.generatedStrings.map(({ isBlank }) => not(isBlank)),
    options.exactSolution ? encodeRoundReals(space) : [],
    attributes.symbolicNumbers.flatMap(({ term }) => encodeReadability(circuit, term)),
  ];
  return tiers.map((tier) =>
    tier
      .filter((lit) => circuit.simplifyLit(lit) > FALSE)
      .map((goal) => ({ goal, selector: circuit.createSelector(goal) })),
  );
}

/** Returns, for each Real attribute, a literal that is true if its value has at most 12 significant digits. */
function encodeRoundReals(space: SearchSpace): Lit[] {
  const isRound = ({ value }: Case): boolean => typeof value !== 'number' || Number(value.toPrecision(12)) === value;
  const terms = space.universe.atoms.flatMap((atom) =>
    atom.type.allFeatures.map((feature) => space.findTerm(atom, feature)),
  );
  return terms.flatMap((term) =>
    term?.form === 'oneHot' ? space.circuit.orAll(getConditions(term.cases.filter(isRound))) : [],
  );
}

/**
 * Starting from the solution `initialAssignment`, greedily satisfies as many of the soft constraints in `tiers` as it
 * can, and returns the improved solution. The number of solver calls is limited in inverse proportion to `gateCount`,
 * the size of the circuit.
 */
export async function optimizePreferences(
  solver: AssumptionSolver,
  assumptions: readonly Lit[],
  tiers: Preferences,
  initialAssignment: Assignment,
  gateCount: number,
): Promise<Assignment> {
  let [assignment, accepted, remainingUndecided] = [
    initialAssignment,
    assumptions,
    initialAssignment.values.size > 0 ? MAX_UNDECIDED_CHECKS : Infinity,
  ];
  let remainingChecks = Math.max(MIN_PREFERENCE_CHECKS, PREFERENCE_GATE_BUDGET / gateCount);
  const tryPreferences = async (preferences: readonly Preference[]): Promise<readonly Lit[] | true> => {
    if (remainingUndecided === 0 || remainingChecks-- <= 0) return [];
    const result = await solver.solveAssuming(
      [...accepted, ...preferences.map(({ selector }) => selector)],
      PREFERENCE_RESOURCE_LIMIT,
    );
    assignment = result.assignment ?? assignment;
    if (!result.assignment && !result.core) remainingUndecided--;
    return result.assignment ? true : (result.core ?? []);
  };
  const acceptSatisfied = (tier: readonly Preference[]): readonly Preference[] => {
    accepted = [...accepted, ...tier.filter(({ goal }) => assignment(goal)).map(({ selector }) => selector)];
    return tier.filter(({ goal }) => !assignment(goal));
  };
  for (const tier of tiers) {
    let remaining = tier;
    for (
      let droppedCount = 0;
      droppedCount < MAX_DROPPED_PREFERENCES && remaining.some(({ goal }) => !assignment(goal));
      droppedCount++
    ) {
      const core = await tryPreferences(remaining);
      const dropped = core !== true && remaining.find(({ selector }) => core.includes(selector));
      if (!dropped) break;
      remaining = remaining.filter((preference) => preference !== dropped);
    }
    // Retry, one at a time, the soft constraints that were dropped for being in an unsatisfiable core. A core need not
    // be minimal, so some of them may be satisfiable.
    for (const preference of acceptSatisfied(tier).slice(-MAX_DROPPED_PREFERENCES).reverse()) {
      if (!assignment(preference.goal)) await tryPreferences([preference]);
      acceptSatisfied([preference]);
    }
  }
  return assignment;
}

const SOFT_RESOURCE_LIMIT = 3_000;
const RETRY_RESOURCE_LIMIT = 1_000;

export interface SoftSolverResult extends SolverResult {
  readonly satisfied: readonly Lit[];
}

/**
 * Solves while assuming as many of the literals `softConstraints` as possible, chosen greedily. If the result has an
 * unsatisfiable `core`, the formula is unsatisfiable even without them. The solver call without assumptions gives up
 * after `resourceLimit` SAT conflicts; calls with assumptions may give up sooner.
 */
export async function solveWithSoftConstraints(
  solver: AssumptionSolver,
  softConstraints: readonly Lit[],
  resourceLimit: number,
): Promise<SoftSolverResult> {
  let satisfied = softConstraints;
  let result: SolverResult;
  const retryCandidates: Lit[] = [];
  for (;;) {
    result = await solver.solveAssuming(
      satisfied,
      satisfied.length > 0 ? Math.min(resourceLimit, SOFT_RESOURCE_LIMIT) : resourceLimit,
    );
    if (result.assignment || result.core?.length === 0 || satisfied.length === 0) break;
    const dropped = result.core?.slice(-1) ?? satisfied.slice(satisfied.length >> 1);
    if (result.core && result.core.length > 1) retryCandidates.push(...dropped);
    satisfied = satisfied.filter((selector) => !dropped.includes(selector));
  }
  for (const selector of result.assignment ? retryCandidates : []) {
    const retryResult = await solver.solveAssuming([...satisfied, selector], RETRY_RESOURCE_LIMIT);
    if (retryResult.assignment) [result, satisfied] = [retryResult, [...satisfied, selector]];
  }
  return { ...result, satisfied };
}
