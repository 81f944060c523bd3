// Searches the reachable states for a broken invariant or a call that fails.
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { Model } from '../../../model/model.js';
import { BLOCKED, GOAL, OPEN, PathSearch } from '../checking/path-search.js';
import type { TemporalChecker } from '../checking/temporal-checker.js';
import type { Graph } from '../graph/graph.js';
import type { OperationFailure } from '../result.js';
import type { ExecutedCall, StateSpace } from '../space/state-space.js';
import { replayTransition } from '../tracing/replay.js';
import { findShortestPath } from '../tracing/shortest-path.js';
import { CallError } from './call-executor.js';
import { CallTrace } from './call-trace.js';
import type { StateChecker } from './state-checker.js';

/**
 * Returns the violated invariant or failing operation call that the fewest calls reach from the initial state, or
 * `undefined` if no reachable state has one.
 */
export function findFailure(
  model: Model,
  checker: TemporalChecker,
  stateChecker: StateChecker,
): OperationFailure | undefined {
  const initialViolation = findViolation(model);
  if (initialViolation !== undefined) return { constraint: initialViolation, state: 0, calls: [] };
  const space = checker.getSpace(0);
  const scratchGraph = checker.initial.graph.clone();
  const search = new PathSearch(space, false, (state) => {
    space.loadState(state, scratchGraph);
    return stateChecker.findBrokenConstraint(scratchGraph) ? GOAL : OPEN;
  });
  const states = findShortestPath(search, 0, (state) => space.statesWithFailedCall.has(state))?.states;
  if (!states) return undefined;

  const { trace, graph } = replayCalls(checker, states);
  const broken = stateChecker.findBrokenConstraint(graph);
  const constraint = broken?.name ?? addFailedCall(trace, space, graph);
  const dependsOnOrder = trace.dependsOnOrder || broken?.dependsOnOrder;
  return { constraint, state: states.at(-1)!, calls: trace.statements, ...(dependsOnOrder && { dependsOnOrder }) };
}

/**
 * Returns the name of an invariant that `model` violates, or else the kind of a structural violation, such as
 * `multiplicity`. Returns `undefined` if the model is valid.
 */
function findViolation(model: Model): string | undefined {
  const { valid, errors, violations, structural, unchecked } = model.validate({ limit: 1 });
  if (errors.length > 0) throw new OclError(...errors);
  if (valid) return undefined;
  const name = violations.find(({ severity }) => severity === 'error')?.constraint ?? structural[0]?.kind;
  if (name === undefined) throw new OclError({ message: `The invariant '${unchecked[0].name}' cannot be checked.` });
  return name;
}

/**
 * Finds the first operation call that is enabled in the state `graph` but then violates a condition, such as a
 * postcondition. Appends the call to `trace` and returns the name of the condition.
 */
function addFailedCall(trace: CallTrace, { actions }: StateSpace, graph: Graph): string {
  const failures: [ExecutedCall, string][] = [];
  for (const action of actions)
    action.forEachResult(
      graph,
      () => {},
      (call, condition) => failures.push([call, condition]),
    );
  const [[call, condition]] = failures;
  trace.addCall(call, graph);
  return condition;
}

/**
 * Returns `error` with the shortest sequence of operation calls that causes it appended to its message. Returns `error`
 * unchanged unless it was thrown while computing the successors of a state in the main state space,
 * `checker.getSpace(0)`.
 */
export function addErrorTrace(checker: TemporalChecker, error: CallError): OclError {
  const space = checker.getSpace(0);
  const { interruptedState } = space;
  if (interruptedState === undefined) return error;
  const search = new PathSearch(space, false, (state) =>
    state === interruptedState ? GOAL : space.isExpanded(state) ? OPEN : BLOCKED,
  );
  const states = findShortestPath(search, 0)?.states;
  if (!states) return error;
  const { trace, graph } = replayCalls(checker, states);
  // `error` comes from a call in a canonicalized state, whose object ids differ from those in `graph`, the same state
  // rebuilt by replaying `trace`. Run all calls on `graph` to raise the error again, with ids that `trace` can map to
  // object names.
  try {
    for (const action of space.actions) action.forEachResult(graph, () => {});
  } catch (replayedError) {
    if (!(replayedError instanceof CallError)) throw replayedError;
    trace.addCall(replayedError.executed, graph);
    const calls = `This happens in the last of these calls: ${trace.statements.join('; ')}.`;
    return new OclError(
      ...replayedError.problems.map((problem) => ({ ...problem, message: `${problem.message} ${calls}` })),
    );
  }
  return error;
}

/**
 * Re-executes the operation calls along the path `states` from the initial state, and returns them with the final
 * state. The stored states cannot be used: canonicalization renumbers their objects, so an object cannot be followed
 * from one to the next.
 */
function replayCalls(checker: TemporalChecker, states: readonly number[]): { trace: CallTrace; graph: Graph } {
  const trace = new CallTrace(checker.initial);
  let graph = checker.initial.graph.clone();
  for (let index = 1; index < states.length; index++) {
    const step = replayTransition(checker.getSpace(0), [], graph, states[index - 1], states[index]);
    graph = step.graph;
    trace.addCall(step.application as ExecutedCall, graph);
  }
  return { trace, graph };
}
