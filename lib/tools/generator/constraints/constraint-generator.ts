// Generates invariants by randomized search: picks a context class, a size and operator counts, and generates a
// matching Boolean expression. Rejects duplicates, and expressions that have the same result for all objects.
import type { Class } from '../../../../metamodel/elements.js';
import { formatSuggestion } from '../../../../metamodel/support/text-formatting.js';
import type { Engine } from '../../../model/engine.js';
import { throwOclError } from '../../../ocl/runtime/errors.js';
import type { Syntax } from '../../../ocl/syntax/syntax-tree.js';
import type { Random } from '../random.js';
import { ConstancyFilter } from '../sampling/constancy-filter.js';
import { chooseBudget } from './budget.js';
import { ExpressionGenerator, type Relaxations } from './expression-generator.js';
import { matchesClassName, matchesPropertyName, MetamodelView } from './metamodel-view.js';
import { negateCondition } from './negation.js';
import type { GeneratorOptions } from './specification.js';
import { buildKeyword, countOccurrences, getElementType, readsProperty, type Term } from './terms.js';
import { ProductionTable } from './weighted-productions.js';

/** A generated constraint that has no name yet. */
export interface UnnamedConstraint {
  readonly context: Class;
  readonly body: Syntax;
  /**
   * A condition that is never true when `body` is true. Present only if this constraint is to be output as a pair of
   * contradictory invariants, as the option `conflicts` requests.
   */
  readonly negation?: Syntax;
}

interface Candidate extends Omit<UnnamedConstraint, 'body'> {
  readonly term: Term;
}

/** Returns the next constraint on each call. */
export type ConstraintSupplier = () => UnnamedConstraint;

/**
 * For each quality requirement on a generated constraint, such as having no unused variables, the number of failed
 * attempts after which that requirement is relaxed.
 */
const RELAXATION_THRESHOLDS = { duplicates: 20, redundancy: 60, unusedVariables: 100, complexity: 300 };
/**
 * By default, evaluating a generated constraint on one of n objects may take at most n^k steps, where k is this value.
 */
const DEFAULT_MAX_COMPLEXITY = 2;
const MAX_ATTEMPTS = 3000;
/**
 * The probability of skipping a context class that has at most one object in most random instances, because few
 * constraints on such a class are true for some objects and false for others.
 */
const SKIP_PROBABILITY = 0.75;
/**
 * The maximum number of random constraints that are tried to find one that is true for some objects and false for
 * others.
 */
const MAX_CANDIDATE_COUNT = 40;
/**
 * Once the search for one constraint has tried this many grammar productions, it accepts the candidate whose results
 * vary most on random instances, provided that those results include both true and false.
 */
const MAX_STEPS_FOR_BETTER_CANDIDATE = 10_000;
/**
 * The generator prefers a constraint that is true for some objects of random instances and false for others. After
 * trying this many grammar productions, it settles for one that always had the same result or was too expensive to
 * evaluate.
 */
const MAX_STEPS_FOR_VARYING_CANDIDATE = 100_000;
/**
 * An attempt to generate an expression that tries n grammar productions counts as n / `STEPS_PER_ATTEMPT` attempts,
 * rounded up, towards `MAX_ATTEMPTS`. Large expressions thus get fewer attempts.
 */
const STEPS_PER_ATTEMPT = 1500;

function selectContextClasses(metamodelView: MetamodelView, { classes, features }: GeneratorOptions): readonly Class[] {
  const allClasses = metamodelView.classes;
  if (allClasses.length === 0) throwOclError('The files hold no class to write constraints for. Name a metamodel.');
  for (const requestedName of features ?? []) {
    if (
      allClasses.some((type) =>
        metamodelView.getProperties(type).some(({ name }) => matchesPropertyName(type, name, requestedName)),
      )
    )
      continue;
    const candidateNames = allClasses.flatMap((type) =>
      type.allFeatures.flatMap(({ name }) => [name, `${type.name}::${name}`]),
    );
    throwOclError(
      `There is no feature '${requestedName}' that a constraint can read.${formatSuggestion(requestedName, candidateNames)}`,
    );
  }
  const requestedClasses = classes?.flatMap((requestedName) => {
    const matches = allClasses.filter((type) => matchesClassName(type, requestedName));
    const candidateNames = allClasses.map(({ name }) => name);
    return matches.length > 0
      ? matches
      : throwOclError(`There is no class '${requestedName}'.${formatSuggestion(requestedName, candidateNames)}`);
  });
  const isInstantiable = (type: Class): boolean => type.descendants.some((descendant) => !descendant.abstract);
  const usableClasses =
    requestedClasses ??
    allClasses.filter((type) => isInstantiable(type) && metamodelView.getProperties(type).length > 0);
  return usableClasses.length > 0 ? usableClasses : allClasses;
}

export class ConstraintGenerator {
  readonly metamodelView: MetamodelView;
  readonly contexts: readonly Class[];
  readonly productionTable: ProductionTable;
  readonly constancyFilter: ConstancyFilter;
  private readonly expressionGenerator: ExpressionGenerator;
  private readonly generatedHashes = new Set<number>();
  private totalStepCount = 0;
  private maxCandidateCount = MAX_CANDIDATE_COUNT;

  constructor(
    engine: Engine,
    readonly options: GeneratorOptions,
    readonly random: Random,
  ) {
    this.metamodelView = new MetamodelView(engine.registry, options.features);
    this.contexts = selectContextClasses(this.metamodelView, options);
    this.constancyFilter = new ConstancyFilter(engine, random.nextSeed());
    this.productionTable = new ProductionTable(this.metamodelView, options.weights);
    this.expressionGenerator = new ExpressionGenerator(this.metamodelView, random, this.productionTable);
    const hasReference = (type: Class): boolean =>
      this.metamodelView.getProperties(type).some((property) => getElementType(property.type).kind === 'class');
    if (options.ranges.navigations?.[0] && !this.metamodelView.classes.some(hasReference)) {
      throwOclError(
        `Navigations are demanded, but ${options.features ? "'features' names" : 'the metamodel has'} no reference.`,
      );
    }
  }

  /**
   * Returns a function that yields one random constraint on a class in `contexts` per call, repeating an earlier one if
   * it finds no other. Returns `undefined` if not even one constraint is found. With `withNegation`, each constraint
   * also has a `negation` that contradicts it.
   */
  createConstraintSupplier(withNegation: boolean, contexts: readonly Class[]): ConstraintSupplier | undefined {
    let maxAttempts = MAX_ATTEMPTS;
    const first = this.searchVaryingConstraint(withNegation, contexts, maxAttempts);
    if (!first) return undefined;
    const previousCandidates: UnnamedConstraint[] = [];
    return () => {
      const candidate =
        previousCandidates.length === 0 ? first : this.searchVaryingConstraint(withNegation, contexts, maxAttempts);
      if (candidate) previousCandidates.push(candidate);
      else maxAttempts = Math.max(2 * RELAXATION_THRESHOLDS.complexity, maxAttempts >> 1);
      return candidate ?? this.random.pickElement(previousCandidates);
    };
  }

  /**
   * Generates up to `maxCandidateCount` random constraints and evaluates each on random instances. Returns the first
   * that is true for some objects and false for others, or else the one whose results vary most.
   */
  private searchVaryingConstraint(
    withNegation: boolean,
    contexts: readonly Class[],
    maxAttempts: number,
  ): UnnamedConstraint | undefined {
    const initialStepCount = this.totalStepCount;
    let [best, bestScore]: [Candidate | undefined, number] = [undefined, -1];
    for (let count = 0; count < this.maxCandidateCount && bestScore < 1; count++) {
      const maxSteps = bestScore > 0 ? MAX_STEPS_FOR_BETTER_CANDIDATE : MAX_STEPS_FOR_VARYING_CANDIDATE;
      if (this.totalStepCount - initialStepCount > maxSteps) break;
      // If the user chose the context classes (`options.classes`), all candidates use the class of the first one.
      // Otherwise a class whose candidates are mostly always true or always false would rarely have the best score, and
      // would get too few constraints.
      const candidateContexts: readonly Class[] = best && this.options.classes ? [best.context] : contexts;
      const candidate = this.searchCandidate(withNegation, candidateContexts, maxAttempts);
      if (!candidate) break;
      const score = this.constancyFilter.scoreVariation(candidate.term, candidate.context);
      if (score > bestScore) [best, bestScore] = [candidate, score];
    }
    if (!best) return undefined;
    // If every candidate was always true or always false (`bestScore` is 0), the options or the metamodel may allow
    // nothing better, so try only half as many candidates for the next constraint.
    this.maxCandidateCount = bestScore > 0 ? MAX_CANDIDATE_COUNT : Math.max(2, this.maxCandidateCount >> 1);
    const { context, term, negation } = best;
    this.generatedHashes.add(term.hash ^ context.id);
    return { context, body: term.syntax, negation };
  }

  /** Returns a random constraint that meets the options, or `undefined` if `maxAttempts` attempts fail. */
  private searchCandidate(
    withNegation: boolean,
    contexts: readonly Class[],
    maxAttempts: number,
  ): Candidate | undefined {
    const { random, options } = this;
    for (let attemptCount = 0; attemptCount < maxAttempts;) {
      const attempt = attemptCount;
      const context = random.pickElement(contexts);
      if (!options.classes && this.constancyFilter.hasFewObjects(context) && random.nextBoolean(SKIP_PROBABILITY))
        continue;
      const budget = chooseBudget(options.ranges, random);
      const term = budget && this.expressionGenerator.generateCondition(context, budget, this.getRelaxations(attempt));
      if (budget) this.totalStepCount += this.expressionGenerator.stepCount;
      attemptCount += budget ? Math.ceil((this.expressionGenerator.stepCount + 1) / STEPS_PER_ATTEMPT) : 1;
      if (!term || (options.features && !readsProperty(term))) continue;
      const isDuplicateOrTrivial =
        this.generatedHashes.has(term.hash ^ context.id) || countOccurrences(buildKeyword('self', context), term) === 0;
      if (isDuplicateOrTrivial && attempt < RELAXATION_THRESHOLDS.duplicates) continue;
      const negation = withNegation ? negateCondition(term.syntax, this.metamodelView.registry.dialect) : undefined;
      if (withNegation && !negation) continue;
      return { context, term, negation };
    }
    return undefined;
  }

  private getRelaxations(attempt: number): Relaxations {
    const { weights, ranges } = this.options;
    return {
      // Redundant expressions such as `xs->including(x)->includes(x)` are normally allowed only after many failed
      // attempts. A positive `weights.undefined` means that the user wants edge cases (`null`, `invalid`, division) to
      // test an OCL tool, so then they are allowed in every attempt.
      allowsRedundancy: attempt >= RELAXATION_THRESHOLDS.redundancy || weights.undefined > 0,
      allowsUnusedVariables: attempt >= RELAXATION_THRESHOLDS.unusedVariables,
      maxComplexity:
        attempt >= RELAXATION_THRESHOLDS.complexity
          ? Infinity
          : Math.max(DEFAULT_MAX_COMPLEXITY, ranges.depth?.[1] ?? 0),
    };
  }
}
