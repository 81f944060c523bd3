// Generates constraints by randomized search and, if that finds none, by exhaustive search.
import type { Class } from '../../../../metamodel/elements.js';
import { throwOclError } from '../../../ocl/runtime/errors.js';
import type { ConstraintGenerator, ConstraintSupplier } from '../constraints/constraint-generator.js';
import { negateCondition } from '../constraints/negation.js';
import { containsSelfComparison, countRedundantTerms } from '../constraints/redundancy.js';
import { formatRanges, type GeneratorOptions } from '../constraints/specification.js';
import type { Term } from '../constraints/terms.js';
import { Solver, type Solution } from './solver.js';
import { TypedProductionIndex } from './typed-productions.js';

type Ranges = GeneratorOptions['ranges'];

/**
 * The step limits of the exhaustive grammar search. `deciding` limits the search for a constraint with the requested
 * size and operator counts. If none exists, `explaining` limits each retry with relaxed counts, which finds the cause
 * for the error message. Unlike a timeout, a step limit is deterministic.
 */
const STEP_LIMITS = { deciding: 30_000_000, explaining: 4_000_000 };
const SAMPLE_COUNT = 10;
const FIRST_SAMPLE_COUNT = 200;
/**
 * When generated constraints are ranked, one that has the same result for all test objects is penalized as much as one
 * with this many redundant subexpressions.
 */
const CONSTANT_PENALTY = 100;

function omitMeasure(ranges: Ranges, measure: string): Ranges {
  return Object.fromEntries(Object.entries(ranges).filter(([name]) => name !== measure));
}

/**
 * Returns the error message for when no constraint has the size and operator counts in `requestedRanges`. It gives the
 * minimum feasible size if the requested size is too small, and otherwise a minimal infeasible subset of the ranges.
 */
function explainInfeasibility(
  requestedRanges: Ranges,
  subject: string,
  createSolver: (ranges: Ranges, steps?: number) => Solver,
): string {
  const { size } = requestedRanges;
  const sizeSolver = createSolver(requestedRanges, STEP_LIMITS.deciding / 2);
  const minSize = size && sizeSolver.findSolution([1, sizeSolver.maxUsefulSize])?.size;
  if (minSize && minSize > size[1]) {
    const otherRanges = formatRanges(omitMeasure(requestedRanges, 'size'));
    const prefix = otherRanges ? `With ${otherRanges}, a` : 'A';
    return `${prefix} ${subject} needs a size of at least ${minSize}, but may have ${size[1]} at most.`;
  }
  let ranges = requestedRanges;
  for (const measure of Object.keys(ranges).reverse()) {
    const solver = createSolver(omitMeasure(ranges, measure));
    if (!solver.findSolution() && !solver.isLimitReached) ranges = omitMeasure(ranges, measure);
  }
  const description = formatRanges(ranges);
  return `The allowed features and constructs give no ${subject}${description && ` with ${description}`}.`;
}

/**
 * Draws `sampleCount` random expressions from `solution` and returns the best: preferably one that is true for some
 * test objects and false for others, and then the one with the fewest redundant subexpressions. Returns `undefined` if
 * all of them contain `x = x`.
 */
function sampleBestTerm(solution: Solution, sampleCount: number, generator: ConstraintGenerator): Term | undefined {
  let [best, minPenalty]: [Term | undefined, number] = [undefined, Infinity];
  for (let attempt = 0; attempt < sampleCount && minPenalty > 0; attempt++) {
    const term = solution.sampleTerm(generator.random);
    if (!term || containsSelfComparison(term)) continue;
    const variation = generator.constancyFilter.scoreVariation(term, solution.context);
    const penalty = countRedundantTerms(term) + (variation === 0 ? CONSTANT_PENALTY : 1 - variation);
    if (penalty < minPenalty) [best, minPenalty] = [term, penalty];
  }
  return best;
}

/**
 * Returns a function that generates constraints on `contexts`. Throws an `OclError` with the reason if no constraint
 * meets the generator's options.
 */
export function createSupplierWithFallback(
  generator: ConstraintGenerator,
  withNegation: boolean,
  contexts: readonly Class[],
): ConstraintSupplier {
  const randomSupplier = generator.createConstraintSupplier(withNegation, contexts);
  if (randomSupplier) return randomSupplier;
  const { metamodelView, options, random } = generator;
  const ruleOptions = {
    index: new TypedProductionIndex(metamodelView, generator.productionTable, contexts),
    contexts: random.toShuffled(contexts),
    withNegation,
  };
  const createSolver = (ranges: Ranges, steps = STEP_LIMITS.explaining): Solver =>
    new Solver(ruleOptions, ranges, !!options.features, { remainingSteps: steps });
  const subject = `${withNegation ? 'conflict' : 'constraint'} on ${contexts.length === 1 ? contexts[0].name : 'these classes'}`;
  const description = `${subject} with ${formatRanges(options.ranges) || 'these weights'}`;

  const solver = createSolver(options.ranges, STEP_LIMITS.deciding);
  const solution = solver.findSolution();
  if (!solution && solver.isLimitReached)
    throwOclError(
      `The search for a ${description} gave up, though there may be one. Allow a greater size, or name fewer classes.`,
    );
  if (!solution) throwOclError(explainInfeasibility(options.ranges, subject, createSolver));
  const first =
    sampleBestTerm(solution, FIRST_SAMPLE_COUNT, generator) ??
    throwOclError(`Each ${description} that was found compares a value with itself.`);
  return () => {
    const { syntax } = sampleBestTerm(solution, SAMPLE_COUNT, generator) ?? first;
    const negation = withNegation ? negateCondition(syntax, metamodelView.registry.dialect) : undefined;
    return { context: solution.context, body: syntax, negation };
  };
}
