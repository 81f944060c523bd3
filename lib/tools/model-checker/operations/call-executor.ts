import type { Class, Operation } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { INTEGER } from '../../../../metamodel/types.js';
import type { Collection, Value } from '../../../../metamodel/values.js';
import type { ConstraintRegistry } from '../../../engine/constraints/constraint-registry.js';
import type { Call, CallMonitor } from '../../../engine/soil/call-checker.js';
import { CallFailure } from '../../../engine/soil/call-runner.js';
import { Journal } from '../../../engine/soil/journal.js';
import { findOperation } from '../../../engine/soil/name-resolution.js';
import { ScriptRunner } from '../../../engine/soil/script-runner.js';
import type { Loop } from '../../../io/use/script-syntax.js';
import type { CompiledFunction } from '../../../ocl/codegen/compilation-unit.js';
import { recursionState } from '../../../ocl/runtime/deep-recursion.js';
import { GraphSession } from '../checking/graph-session.js';
import type { Graph } from '../graph/graph.js';
import type { InitialGraph } from '../graph/initial-graph.js';
import type { Budget } from '../space/budget.js';
import type { Action, ExecutedCall } from '../space/state-space.js';
import { GraphObjectStore } from './graph-object-store.js';
import { areSatisfied, linkGuards, type Guards } from './guards.js';
import { hasCommutingIterations } from './loop-analysis.js';
import { getRuleName, type ArgumentDomain } from './operation-rules.js';
import { chooseItemOrder, hasUnspecifiedOrder, insertOrderChoices } from './order-choices.js';
import { OrderChooser } from './order-chooser.js';

const NO_GUARDS: readonly CompiledFunction[] = [];

/** Thrown if a statement in the body of an operation raises an error, in a call whose preconditions held. */
export class CallError extends OclError {
  constructor(
    cause: OclError,
    readonly executed: ExecutedCall,
  ) {
    super(...cause.problems);
  }
}

/**
 * Computes successor states by executing the SOIL bodies of operations: on every receiver, with every combination of
 * arguments, and with every iteration order of a Set that can affect the result.
 */
export class CallExecutor {
  readonly chooser: OrderChooser = new OrderChooser();
  readonly session: GraphSession;
  private readonly store: GraphObjectStore;
  private readonly runner: ScriptRunner;
  private readonly commutingLoops = new Map<Loop, boolean>();
  /**
   * The name of the first condition that failed while the current call ran, such as a postcondition or the precondition
   * of a nested call.
   */
  private failedCondition: string | undefined;

  constructor(
    initial: InitialGraph,
    private readonly registry: ConstraintRegistry,
    private readonly budget: Budget,
  ) {
    const monitor: CallMonitor = {
      reportCondition: ({ name }, outcome) => {
        if (outcome !== true) this.failedCondition ??= name;
        return outcome === true;
      },
      reportTransition: (name, _self, errorMessage) => void (errorMessage && (this.failedCondition ??= name)),
    };
    this.session = GraphSession.createForOperations(initial, registry.dialect, (body) =>
      insertOrderChoices(body, this.chooser),
    );
    this.store = new GraphObjectStore(this.session);
    this.runner = new ScriptRunner(this.store, registry, monitor, new Journal(), {
      findLoopOrder: (loop, collection, type) =>
        hasUnspecifiedOrder(type) ? this.findLoopOrder(loop, collection) : undefined,
    });
  }

  /**
   * Returns the successor function (`Action`) that calls `operation` on every receiver. `domains` gives the values to
   * try for each parameter. A call that violates a precondition, a postcondition or another check yields no successor
   * state.
   */
  createAction(operation: Operation, domains: readonly ArgumentDomain[]): Action {
    const { chooser, budget } = this;
    const name = getRuleName(operation);
    /**
     * Caches the precondition conjuncts of `operation` by the class id of the receiver. An entry is null if that class
     * overrides `operation`; such receivers are skipped.
     */
    const guardsByClass: (Guards | null | undefined)[] = [];
    const forEachResult: Action['forEachResult'] = (graph, visit, onFailure) => {
      const valueLists = domains.map((listValues) => listValues(graph));
      const operands = new Array<Value>(domains.length + 1).fill(null);
      /**
       * Runs the call with every combination of values for the arguments from `index` on. `guards[n]` are the
       * precondition conjuncts that read only the first `n` arguments. `deferred` are earlier conjuncts whose result
       * depended on the iteration order of a Set; they are evaluated again for each order in which the call is run.
       */
      const tryArguments = (guards: Guards, index: number, deferred: readonly CompiledFunction[]): void => {
        budget.countStep();
        if (index === valueLists.length) {
          do {
            if (areSatisfied(guards[index], operands) && (deferred === NO_GUARDS || areSatisfied(deferred, operands)))
              this.runCall(graph, operation, operands, visit, onFailure);
          } while (chooser.advance(name));
          return;
        }
        if (!areSatisfied(guards[index], operands) && !chooser.hasChosen) return;
        const allDeferred = chooser.hasChosen ? [...deferred, ...guards[index]] : deferred;
        chooser.reset();
        for (operands[index + 1] of valueLists[index]) tryArguments(guards, index + 1, allDeferred);
      };
      for (const self of graph.getExtent(operation.owner.id)) {
        const classId = graph.getClassId(self);
        if (guardsByClass[classId] === undefined)
          guardsByClass[classId] = this.findGuards(operation, graph.getClass(self));
        operands[0] = self;
        if (guardsByClass[classId]) tryArguments(guardsByClass[classId], 0, NO_GUARDS);
      }
    };
    return {
      name,
      forEachResult: (graph, visit, onFailure) => this.runInGraph(graph, () => forEachResult(graph, visit, onFailure)),
    };
  }

  /** Runs `task` with `graph` as the state on which OCL and SOIL are evaluated. */
  runInGraph<T>(graph: Graph, task: () => T): T {
    // `runInGraph` may be called while a formula is being evaluated in another state, because successors are computed
    // on demand. `recursionState.results` holds that state's memoized results of recursive OCL calls, so clear it and
    // restore it afterwards.
    const outerCallResults = recursionState.results;
    recursionState.results = undefined;
    this.session.graph = graph;
    this.chooser.reset();
    try {
      return task();
    } finally {
      recursionState.results = outerCallResults;
    }
  }

  private findGuards(operation: Operation, type: Class): Guards | null {
    if (findOperation(type, operation.name, operation.parameters.length) !== operation) return null;
    const { preconditions } = this.runner.checker.getContract(operation, type);
    return linkGuards(preconditions, operation.parameters.length, this.session);
  }

  /**
   * Runs a call whose preconditions hold, unless a protocol state machine of the receiver does not allow it. `operands`
   * are `self` and the arguments.
   */
  private runCall(
    graph: Graph,
    operation: Operation,
    operands: readonly Value[],
    visit: (call: ExecutedCall) => void,
    onFailure: ((call: ExecutedCall, condition: string) => void) | undefined,
  ): void {
    const { store, runner } = this;
    const call: Call = { operation, self: operands[0] as number, args: operands.slice(1), caller: undefined };
    store.startCall();
    const openCall = runner.checker.beginCall(call);
    if (!openCall) return;
    this.failedCondition = undefined;
    runner.startCommand();
    graph.beginTransaction();
    try {
      runner.calls.runOpenCall(openCall);
    } catch (error) {
      if (error instanceof OclError) throw new CallError(error, this.describeRun(call));
      if (!(error instanceof CallFailure)) throw error;
    }
    // `overflowEnds` holds the links that the call added to a single-valued association end that already had a target.
    // `graph` cannot represent them, so the call fails with a multiplicity violation.
    const failedCondition = this.failedCondition ?? (store.overflowEnds.length > 0 ? 'multiplicity' : undefined);
    const executed = this.describeRun(call);
    if (failedCondition === undefined) visit(executed);
    else onFailure?.(executed, failedCondition);
    graph.rollBack();
  }

  private describeRun(call: Call): ExecutedCall {
    const { explicitNames, nextIdsAtDestruction } = this.store;
    return { call, explicitNames, nextIdsAtDestruction, dependsOnOrder: this.chooser.hasChosen };
  }

  private findLoopOrder(loop: Loop, collection: Collection): readonly Value[] | undefined {
    const isIntegerVariable = (name: string): boolean =>
      this.runner.evaluator.frame.declaredTypes.get(name) === INTEGER;
    const commutes = getOrCompute(this.commutingLoops, loop, () =>
      hasCommutingIterations(loop, this.registry, isIntegerVariable),
    );
    return commutes ? undefined : chooseItemOrder(this.chooser, collection);
  }
}
