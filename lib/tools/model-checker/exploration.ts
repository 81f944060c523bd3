import { CAN_INTERRUPT, runWithTimeout } from '#deadline';
import { OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { runEvaluation } from '../../engine/evaluation/run-evaluation.js';
import { replaceState, type Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { resetRecursionState } from '../../ocl/runtime/deep-recursion.js';
import type { TemporalChecker } from './checking/temporal-checker.js';
import { formatSpaceAsDot, formatSpaceAsJson } from './formatting.js';
import { convertToState } from './graph/graph-conversion.js';
import { CallError } from './operations/call-executor.js';
import { addErrorTrace, findFailure } from './operations/failure-search.js';
import type { ExploreOptions } from './options.js';
import { prepareExploration } from './prepare.js';
import type { ExplorationReport, Limit, OperationFailure, PropertyResult, StateNode, Transition } from './result.js';
import { LimitReachedError } from './space/budget.js';
import { Explainer } from './tracing/explainer.js';

/**
 * The result of `explore`. Its fields are JSON-serializable data, and its methods give access to the explored states.
 */
export class Exploration implements ExplorationReport {
  readonly states: number;
  readonly transitions: number;
  readonly deadlocks: number;
  readonly complete: boolean;
  readonly trackedStates: number;
  readonly limit?: Limit;
  readonly failure?: OperationFailure;
  readonly properties: readonly PropertyResult[];
  /** The warnings from type-checking and explaining the properties. */
  readonly warnings: readonly Problem[];
  readonly ms: number;
  readonly #initialModel: Model;
  readonly #checker: TemporalChecker;

  /** @internal */
  constructor(
    initialModel: Model,
    checker: TemporalChecker,
    results: Pick<Exploration, 'limit' | 'failure' | 'properties' | 'warnings'>,
  ) {
    const space = checker.getSpace(0);
    this.states = space.size;
    this.transitions = space.transitionCount;
    this.deadlocks = space.deadlockCount;
    this.complete = space.expandedCount === space.size;
    this.trackedStates = checker.budget.stateCount - space.size;
    this.limit = results.limit;
    this.failure = results.failure;
    this.properties = results.properties;
    this.warnings = results.warnings;
    this.ms = Math.round(checker.budget.elapsedMs * 10) / 10;
    this.#initialModel = initialModel;
    this.#checker = checker;
  }

  /**
   * Iterates over the discovered states.
   * @returns The states, in order of id.
   */
  *eachState(): Generator<StateNode> {
    const space = this.#checker.getSpace(0);
    for (let id = 0; id < space.size; id++) {
      const expanded = space.isExpanded(id);
      yield { id, expanded, deadlock: expanded && space.getFirstTransition(id) === space.getTransitionEnd(id) };
    }
  }

  /**
   * Iterates over the transitions of the expanded states.
   * @returns The transitions, in order of source state.
   */
  *eachTransition(): Generator<Transition> {
    const space = this.#checker.getSpace(0);
    for (let source = 0; source < space.size; source++) {
      if (!space.isExpanded(source)) continue;
      for (
        let transition = space.getFirstTransition(source);
        transition < space.getTransitionEnd(source);
        transition++
      ) {
        yield {
          source,
          rule: space.actions[space.labels.items[transition]].name,
          target: space.targets.items[transition],
        };
      }
    }
  }

  /**
   * Converts a state to a model that can be queried, validated, compared or saved.
   * @param state - The id of the state.
   * @returns The first discovered representative of the isomorphic states with that id.
   * @throws `OclError` if no state has that id.
   */
  model(state: number): Model {
    if (!Number.isInteger(state) || state < 0 || state >= this.states) {
      throw new OclError({ message: `There is no state ${state}. Those explored are 0 to ${this.states - 1}.` });
    }
    const { initial } = this.#checker;
    const graph = initial.graph.clone();
    this.#checker.getSpace(0).loadState(state, graph);
    return replaceState(this.#initialModel, convertToState(initial, graph).state);
  }

  /**
   * Serializes the explored states and transitions.
   * @param format - `dot` for Graphviz, or `json`.
   * @returns The text, as a sequence of chunks.
   */
  export(format: 'dot' | 'json'): Iterable<string> {
    return (format === 'dot' ? formatSpaceAsDot : formatSpaceAsJson)(this.eachState(), this.eachTransition());
  }
}

/**
 * The timeout is normally checked between the steps of an exploration, which cannot stop one long OCL evaluation. An
 * evaluation that is still running this many milliseconds after the timeout is interrupted.
 */
const TIMEOUT_GRACE_MS = 250;

export function runExploration(model: Model, options: ExploreOptions): Exploration {
  const { checker, formulas, environment, warnings, stateChecker } = prepareExploration(model, options);
  let limit: Limit | undefined;
  const runWithDeadline = <T>(task: () => T): T => {
    if (options.timeout === undefined || !CAN_INTERRUPT) return task();
    const remainingMs = options.timeout + TIMEOUT_GRACE_MS - checker.budget.elapsedMs;
    const finished = remainingMs > 0 && runWithTimeout(remainingMs, task);
    if (finished) return finished.result;
    resetRecursionState();
    throw new LimitReachedError('time');
  };
  const runWithinLimits = <T>(
    task: () => T,
    onLimit: (reachedLimit: Limit) => unknown = (reachedLimit) => (limit ??= reachedLimit),
  ): T | undefined => {
    try {
      return runWithDeadline(() => runEvaluation(getCore(model).session, task));
    } catch (error) {
      if (error instanceof CallError) throw runWithinLimits(() => addErrorTrace(checker, error)) ?? error;
      if (!(error instanceof LimitReachedError)) throw error;
      onLimit(error.limit);
      return undefined;
    }
  };
  const properties = formulas.map((expr, index): PropertyResult => {
    const formula = options.properties![index];
    const holds = runWithinLimits(() => checker.evaluateExpr(expr, environment, checker.initial.graph) === true);
    if (holds === undefined) return { formula, holds: null };
    const cause = runWithinLimits(
      () => new Explainer(checker).explainFormula(expr, environment),
      (reachedLimit) =>
        warnings.push({
          message: `Property ${index + 1} is decided, but its explanation is past the limit on ${reachedLimit}.`,
        }),
    );
    return { formula, holds, cause };
  });
  const failure = stateChecker && runWithinLimits(() => findFailure(model, checker, stateChecker));
  if (options.full || (formulas.length === 0 && !stateChecker)) runWithinLimits(() => checker.getSpace(0).expandAll());
  return new Exploration(model, checker, { limit, failure, properties, warnings });
}
