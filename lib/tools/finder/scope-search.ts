// Searches for instances within increasingly wide bounds (scopes), until it has the requested number. If they leave a
// class without objects, it keeps widening while that is cheap, to find instances that populate more classes.
import type { Class } from '../../../metamodel/elements.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { materializeDerivedLinks } from '../../engine/evaluation/derived-links.js';
import { createModel, type Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { listClassOrders } from './class-orders.js';
import { decodeState } from './decoding.js';
import { encodeRequest, type Encoding } from './encoding.js';
import type { FindResult } from './find-types.js';
import { IsomorphismFilter } from './isomorphism-filter.js';
import { ignoreResourceLimit, not, ResourceLimitError, type Lit } from './logic/circuit.js';
import { runWithSolver, type Assignment } from './logic/solver.js';
import { createRefiningSolver } from './quantifiers/refining-solver.js';
import type { FindRequest } from './request.js';
import { describeScope } from './scope-description.js';
import { isScopeTruncated } from './search-rounds.js';
import { optimizePreferences, solveWithSoftConstraints } from './soft-constraints.js';
import type { EncodingOptions, SearchSpace } from './space/search-space.js';
import { encodeEqual } from './terms/equality.js';
import { createConstant } from './terms/term.js';
import { decodeTerm } from './terms/values.js';
import { verifySavedSolution, verifySolution } from './verification.js';

/**
 * The number of SAT conflicts after which the solver gives up, if an attempt with wider bounds will follow. Giving up
 * loses nothing then, because the wider bounds include the same instances.
 */
const WIDENING_RESOURCE_LIMIT = 10_000;
/**
 * The number of SAT conflicts after which the solver gives up, if no wider bounds will be tried but there is a
 * fallback: an earlier attempt's result, or a retry with attributes encoded as SMT variables. Without a fallback there
 * is no limit.
 */
const FALLBACK_RESOURCE_LIMIT = 100_000;
/**
 * The finder raises the bounds that the user left open step by step, but only while the circuit for the current bounds
 * has fewer gates than this.
 */
const MAX_WIDENING_GATES = 200_000;
/**
 * If the finder has found an instance in which some class has no objects, it tries larger bounds to populate that class
 * only if the current circuit has fewer gates than this.
 */
const MAX_IMPROVEMENT_GATES = 60_000;
const MAX_SYMBOLIC_IMPROVEMENT_GATES = 10_000;
const MAX_IMPROVEMENT_ROUND_SIZE = 3;
/**
 * The search within one circuit stops after this many consecutive solutions that are isomorphic to an earlier one or
 * that fail verification by the OCL evaluator.
 */
const MAX_DISCARDED_SOLUTIONS = 200;

interface SearchedScope {
  readonly options: EncodingOptions;
  readonly scope: FindResult['scope'];
}

/**
 * The solver's answer for a circuit; `refuted` means unsatisfiable. The solutions of a satisfiable circuit may still
 * fail verification by the OCL evaluator.
 */
type SolverStatus = 'satisfiable' | 'refuted' | 'undecided';

/** The result of encoding the constraints as a Boolean circuit for one set of bounds, and solving it. */
interface PassResult {
  readonly options: EncodingOptions;
  readonly gateCount: number;
  /**
   * Whether a later search round would use wider bounds than this one, such as more objects per class, so that it may
   * find instances that this round cannot.
   */
  readonly mayWiden: boolean;
  readonly hasCandidates: boolean;
  readonly status: SolverStatus;
}

const isSizeLimitError = (error: unknown): boolean => error instanceof ResourceLimitError && error.resource === 'size';

export class ScopeSearch {
  instances: Model[] = [];
  missing: Class[] = [];
  /** The bounds and encoding options with which the most recent instance was found. */
  found: SearchedScope | undefined;
  /**
   * The widest search bounds (on object counts and attribute values) within which the solver proved that no instance
   * exists, with the encoding options that it used.
   */
  refuted: SearchedScope | undefined;
  /**
   * Each solution from the solver is rechecked with the OCL evaluator. This is the message of the most recent failed
   * check.
   */
  rejectionReason: string | undefined;
  /**
   * The gate count, before solving, of the most recent sparse encoding: one that lets each object choose among only a
   * few link targets and attribute values.
   */
  private sparseGateCount = 0;
  /** The message for the outcome `unknown`: why the solver neither found an instance nor proved that none exists. */
  undecidedReason = 'The solver reached its limit of conflicts. Narrow the scope.';
  private readonly isomorphismFilter: IsomorphismFilter;

  constructor(
    private readonly request: FindRequest,
    private readonly count: number,
  ) {
    this.isomorphismFilter = new IsomorphismFilter(getCore(request.model).state);
  }

  /**
   * Searches within the bounds of `planned`, and returns whether to continue with the wider bounds of `next`.
   * Attributes that the user did not bound are first restricted to a few heuristically chosen values, which is fast.
   * Proving that no instance exists takes a second pass, in which those attributes are SMT variables.
   */
  async searchRound(planned: EncodingOptions, next: EncodingOptions | undefined): Promise<boolean> {
    if (planned.sparsity) return this.searchSparseRound(planned);
    const firstPass = await this.runPass(planned, next);
    const { options, gateCount, mayWiden } = firstPass;
    const mayImprove = gateCount < MAX_IMPROVEMENT_GATES && options.roundSize <= MAX_IMPROVEMENT_ROUND_SIZE;
    const needsMoreInstances = (): boolean => this.instances.length < this.count;
    const shouldContinue = (): boolean => mayWiden && (needsMoreInstances() || (this.missing.length > 0 && mayImprove));
    const needsValues = needsMoreInstances()
      ? this.instances.length === 0 || !mayWiden
      : this.missing.length > 0 && gateCount < MAX_SYMBOLIC_IMPROVEMENT_GATES;
    if (!firstPass.hasCandidates || !needsValues) return shouldContinue();
    const { status } = await this.runPass({ ...options, valueStrategy: 'symbolic' }, next);
    if (status === 'refuted' || this.instances.length > 0) return shouldContinue();
    if (status === 'undecided') await this.tryRanges(options);
    // `next` holds the bounds of the next search round. Even if it allows no more objects than this round, it allows
    // more values per attribute, so also continue if no instance has been found and the circuit is small.
    return shouldContinue() || (this.instances.length === 0 && !!next && gateCount < MAX_WIDENING_GATES);
  }

  /**
   * Searches a small encoding that lets each object choose from only a few link targets and attribute values, and
   * returns whether the search must continue. Such an encoding can find an instance, but cannot prove that none exists.
   */
  private async searchSparseRound(options: EncodingOptions): Promise<boolean> {
    try {
      const encoding = encodeRequest(this.request, options, this.count > 1);
      const gateCount = encoding.space.circuit.inputs.length;
      // Skip a circuit that has as many gates as the one from the previous call of this method: it is presumably the
      // same circuit, which the solver has already tried.
      if (gateCount === this.sparseGateCount) return true;
      this.sparseGateCount = gateCount;
      await this.solveEncoding(encoding, WIDENING_RESOURCE_LIMIT);
    } catch (error) {
      if (!isSizeLimitError(error)) throw error;
    }
    this.rejectionReason = undefined;
    return this.instances.length < this.count || this.missing.length > 0;
  }

  /**
   * Encodes and solves the constraints for the bounds of `planned`, at first with one fixed order for the targets of
   * each ordered reference. If that is unsatisfiable and a constraint depends on the order of a collection, retries
   * with the solver choosing the order.
   */
  private async runPass(planned: EncodingOptions, next: EncodingOptions | undefined): Promise<PassResult> {
    const encoding = this.encodeWithFallback(planned);
    const { space } = encoding;
    const { options, circuit } = space;
    const { hasCandidates } = space.attributes;
    const gateCount = circuit.inputs.length;
    const isSmall = !!next && gateCount < MAX_WIDENING_GATES;
    // Whether to search again with the wider bounds `next`. Solving can change the answer: it encodes more `forAll`
    // bindings, which may reveal that the bound on recursion depth is too low.
    const shouldWiden = (): boolean =>
      (!!next && isScopeTruncated(options)) ||
      (isSmall && JSON.stringify(describeScope(next, space)) !== JSON.stringify(describeScope(options, space)));
    const isRetried = shouldWiden() || (isSmall && planned.valueStrategy === 'symbolic');
    const hasFallback = hasCandidates || (options.valueStrategy === 'symbolic' && this.hasConclusiveResult());
    const resourceLimit = isRetried ? WIDENING_RESOURCE_LIMIT : hasFallback ? FALLBACK_RESOURCE_LIMIT : Infinity;
    let status = await this.solveEncoding(encoding, resourceLimit);
    if (status === 'refuted') {
      if (circuit.dependsOnOrder && !options.hasFreeOrder)
        return this.runPass({ ...options, hasFreeOrder: true }, next);
      if (circuit.dependsOnOrder && circuit.orderedClasses.size > 0)
        status = await this.tryClassOrders(space, resourceLimit);
      if (status === 'refuted' && !hasCandidates) this.refuted = { options, scope: describeScope(options, space) };
    }
    return { options, gateCount, mayWiden: shouldWiden(), hasCandidates, status };
  }

  /**
   * Searches the bounds of `space` again with other orders of the classes, after `space` was unsatisfiable with one.
   * The order matters because a Set of objects is iterated class by class, which can change the result of e.g. `any`.
   */
  private async tryClassOrders(space: SearchSpace, resourceLimit: number): Promise<SolverStatus> {
    const encodeWithOrder = (classOrder: EncodingOptions['classOrder']): Encoding =>
      encodeRequest(this.request, { ...space.options, classOrder }, this.count > 1);
    const { circuit } = encodeWithOrder('any').space;
    const { core } = await runWithSolver(circuit, (solver) => solver.solveAssuming([], WIDENING_RESOURCE_LIMIT));
    if (core) return 'refuted';
    const { orders, isExhaustive } = listClassOrders(space);
    let isRefuted = isExhaustive;
    for (const order of orders) {
      const encoding = encodeWithOrder(order);
      const status = await this.solveEncoding(encoding, resourceLimit);
      if (this.instances.length >= this.count) return 'satisfiable';
      // Each `order` is a permutation of the classes whose objects occur together in a Set. Refuting it proves nothing
      // if it lacks a class that `encoding` must sort. That can happen because the classes were collected from an
      // earlier encoding (`space`), where constant folding may have removed a Set.
      isRefuted &&=
        status === 'refuted' && [...encoding.space.circuit.orderedClasses].every((type) => order.includes(type));
    }
    if (isRefuted) return 'refuted';
    const names = [...space.circuit.orderedClasses].map(({ name }) => name).join(', ');
    this.undecidedReason = `A constraint depends on the order of the classes ${names} in a Set, and not every order could be ruled out.`;
    return 'undecided';
  }

  private async tryRanges(options: EncodingOptions): Promise<void> {
    try {
      const rangeOptions = { ...options, valueStrategy: 'ranges', maxGates: MAX_WIDENING_GATES } as const;
      await this.solveEncoding(encodeRequest(this.request, rangeOptions, this.count > 1), WIDENING_RESOURCE_LIMIT);
    } catch (error) {
      // Encoding unbounded Integers as bit vectors (the `ranges` strategy) is only an extra attempt to find an
      // instance, so an untranslatable operation or an exceeded size limit is not an error.
      if (!(error instanceof OclError) && !isSizeLimitError(error)) throw error;
    }
  }

  /**
   * Whether an instance was found, or the search proved that none exists. Such a proof counts only if it allowed each
   * class as many objects as the user's upper bound for that class, where that bound is finite.
   */
  hasConclusiveResult(): boolean {
    return this.instances.length > 0 || (!!this.refuted && !isScopeTruncated(this.refuted.options));
  }

  private encodeWithFallback(options: EncodingOptions): Encoding {
    const maxGates = this.instances.length === this.count ? MAX_WIDENING_GATES : options.maxGates;
    try {
      return encodeRequest(this.request, { ...options, maxGates }, this.count > 1);
    } catch (error) {
      // Arithmetic on attributes whose values are enumerated needs gates for each combination of values. If that
      // exceeded the size limit, retry with the attributes as SMT variables, which can be far smaller.
      if (!isSizeLimitError(error) || options.valueStrategy === 'symbolic' || this.instances.length > 0) throw error;
      return this.encodeWithFallback({ ...options, valueStrategy: 'symbolic' });
    }
  }

  private async solveEncoding(
    { space, softConstraints, preferences, lazyClauses }: Encoding,
    resourceLimit: number,
  ): Promise<SolverStatus> {
    if (space.circuit.isUnsatisfiable) return 'refuted';
    let rejected: Model | undefined;
    const status = await runWithSolver(space.circuit, async (circuitSolver): Promise<SolverStatus> => {
      const solver = createRefiningSolver(circuitSolver, space, lazyClauses);
      const {
        satisfied,
        core,
        assignment: initialAssignment,
      } = await solveWithSoftConstraints(solver, [...softConstraints.keys()], resourceLimit);
      if (!initialAssignment) return core ? 'refuted' : 'undecided';
      const missing = [...softConstraints]
        .filter(([selector]) => !satisfied.includes(selector))
        .map(([, type]) => type);
      const coversMoreClasses = (): boolean => missing.length < this.missing.length;
      const coversSameClasses = this.instances.length === 0 || missing.every((type) => this.missing.includes(type));
      const needsMoreSolutions = (): boolean =>
        coversMoreClasses() || (coversSameClasses && this.instances.length < this.count);
      let assignment: Assignment | undefined = initialAssignment;
      for (
        let discardedCount = 0;
        assignment && needsMoreSolutions() && discardedCount < MAX_DISCARDED_SOLUTIONS;
        discardedCount++
      ) {
        assignment =
          (await optimizePreferences(solver, satisfied, preferences, assignment, space.circuit.inputs.length).catch(
            ignoreResourceLimit,
          )) ?? assignment;
        const instance = this.decodeNewInstance(space, assignment);
        const rejectionReason = instance && (await this.findRejectionReason(instance, space, assignment));
        if (instance && rejectionReason) {
          [this.rejectionReason, rejected] = [rejectionReason, instance];
          // The OCL evaluator rejected this solution. With SMT variables, do not ask for another: there can be
          // infinitely many similar solutions, and the evaluator usually rejects the next one too.
          if (space.circuit.smtVariables.length > 0) break;
        } else if (instance) {
          this.instances = [...(coversMoreClasses() ? [] : this.instances), instance];
          this.found = { options: space.options, scope: describeScope(space.options, space) };
          [this.missing, discardedCount] = [missing, 0];
          if (this.instances.length === this.count) break;
        }
        blockSolution(space, assignment);
        ({ assignment } = await solver.solveAssuming(satisfied, resourceLimit));
      }
      return 'satisfiable';
    });
    if (rejected && space.circuit.smtVariables.some(({ sort }) => sort === 'Real')) {
      // The solver computes Reals exactly but the OCL evaluator uses doubles, so the evaluator may have rejected the
      // solution only because of rounding. Search again among the doubles next to that solution's values.
      const roundedOptions = {
        ...space.options,
        valueStrategy: 'candidates',
        exactSolution: getCore(rejected).state,
      } as const;
      await this.solveEncoding(encodeRequest(this.request, roundedOptions, this.count > 1), WIDENING_RESOURCE_LIMIT);
    }
    return status;
  }

  /** Decodes `assignment` into a model. Returns `undefined` if it is isomorphic to a previous instance. */
  private decodeNewInstance(space: SearchSpace, assignment: Assignment): Model | undefined {
    const { engine, workspace } = getCore(this.request.model);
    const state = materializeDerivedLinks(decodeState(space, assignment).state, engine.registry, engine.program);
    const isNew =
      this.count === 1 ||
      this.isomorphismFilter.addIfNew(state, space.attributes.distinguishingFeatures, () =>
        space.circuit.checkDeadline(),
      );
    return isNew ? createModel(engine, { ...workspace, state, writesSchemaLocation: true }) : undefined;
  }

  private async findRejectionReason(
    instance: Model,
    space: SearchSpace,
    assignment: Assignment,
  ): Promise<string | undefined> {
    const rejectionReason =
      verifySolution(instance, this.request, space) ??
      (space.circuit.dependsOnOrder ? await verifySavedSolution(instance, this.request) : undefined);
    const approximation = rejectionReason && space.circuit.approximations.find(({ when }) => assignment(when));
    return approximation
      ? `The finder cannot solve ${approximation.value}, and no candidate value satisfies it. List values with --scope.`
      : rejectionReason && `The evaluator did not accept the solver's instances. ${rejectionReason}`;
  }
}

/**
 * Adds a clause that excludes the solution `assignment`, so that the solver finds a different one. It also excludes
 * solutions that differ only in String attributes that the user did not bound, or in attributes of objects that do not
 * exist in the solution.
 */
export function blockSolution(space: SearchSpace, assignment: Assignment): void {
  const { circuit, universe, links } = space;
  const lits: Lit[] = universe.atoms.map(({ exists }) => exists);
  for (const table of links.tables.values())
    for (const row of table.values()) for (const { when } of row) lits.push(when);
  for (const { atoms, lit } of universe.decisions)
    if (atoms.length === 1 && assignment(atoms[0].exists)) lits.push(lit);
  const solutionLits = lits.map((lit) => (assignment(lit) ? lit : not(lit)));
  for (const { atom, term } of space.attributes.symbolicNumbers) {
    if (assignment(atom.exists) && !assignment(term.isNull))
      solutionLits.push(encodeEqual(circuit, term, createConstant(decodeTerm(term, assignment))));
  }
  circuit.assertLit(not(circuit.andAll(solutionLits)));
}
