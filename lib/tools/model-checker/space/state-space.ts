import { IntList } from '../../../../metamodel/state/int-list.js';
import type { Call } from '../../../engine/soil/call-checker.js';
import { Canonicalizer } from '../graph/canonical-form.js';
import { appendOrigins, decodeGraph } from '../graph/encoding.js';
import type { Graph } from '../graph/graph.js';
import type { Match } from '../rewriting/match.js';
import type { Budget } from './budget.js';
import { RowStore } from './row-store.js';

/** One execution of an operation call in a state, with the details needed to print it in a trace. */
export interface ExecutedCall {
  readonly call: Call;
  /** The names that the operation body gave to the objects it created, as in `new Box('b1')`, by object id. */
  readonly explicitNames: ReadonlyMap<number, string> | undefined;
  /**
   * Maps each object that the operation body destroyed to the next unused object id at the time of its destruction.
   * Objects with that id or a higher one were created later, and so may reuse the name of the destroyed object.
   */
  readonly nextIdsAtDestruction: ReadonlyMap<number, number> | undefined;
  /**
   * Whether the executed operation call iterated over a Set that has several possible orders. If so, another iteration
   * order might give a different result.
   */
  readonly dependsOnOrder: boolean;
}

/** The match of a rule or the call of an operation that causes a transition. */
export type Application = Match | ExecutedCall;

/**
 * A transition label and its successor function. It stands for all Henshin rules or operations called `name`, or for
 * one user-supplied JavaScript function.
 */
export interface Action {
  readonly name: string;
  /**
   * For each rule match or operation call that is enabled in the state `graph`, changes `graph` to the successor state,
   * calls `visit`, and restores `graph`. If a call passes its preconditions but then violates a condition, `onFailure`
   * is called instead, with the name of that condition.
   */
  forEachResult(
    graph: Graph,
    visit: (application?: Application) => void,
    onFailure?: (call: ExecutedCall, condition: string) => void,
  ): void;
}

const UNEXPANDED = -1;

/**
 * The states up to isomorphism and the transitions between them, computed on demand. Canonicalization renumbers
 * objects, but a formula's variable must denote the same object in every state. Objects held in such variables
 * therefore keep reserved ids, `trackedObjects`, which count up from `fixedObjectCount`.
 */
export class StateSpace {
  /** The target state of each transition. The transitions from one state are contiguous. */
  readonly targets: IntList = new IntList();
  /** For each transition, the index in `actions` of the rule or operation that causes it. */
  readonly labels: IntList = new IntList();
  readonly trackedObjects: readonly number[];
  /**
   * The states in which some operation call passes its preconditions but then violates a condition, such as a
   * postcondition.
   */
  readonly statesWithFailedCall: Set<number> = new Set();
  /** The state whose expansion has begun and not ended, because an exception interrupted it. */
  interruptedState: number | undefined;
  transitionCount = 0;
  deadlockCount = 0;
  expandedCount = 0;
  private readonly store = new RowStore();
  /**
   * Three integers per state: the start and end index of its outgoing transitions in `targets`, and the index of the
   * most recently added transition into it, which serves to skip duplicate transitions.
   */
  private readonly stateRecords = new IntList();
  private readonly canonicalizer: Canonicalizer;
  private readonly scratchGraph: Graph;
  private readonly row = new IntList();

  constructor(
    initialGraph: Graph,
    readonly actions: readonly Action[],
    trackedObjectCount: number,
    readonly budget: Budget,
  ) {
    this.scratchGraph = initialGraph.clone();
    this.trackedObjects = Array.from(
      { length: trackedObjectCount },
      (_, index) => initialGraph.frame.fixedObjectCount + index,
    );
    this.canonicalizer = new Canonicalizer(() => budget.countStep());
  }

  get size(): number {
    return this.store.size;
  }

  /**
   * Returns the id of the stored state that is isomorphic to `graph`, or -1. `trackedObjects` are the ids in `graph` of
   * the objects held in variables of a formula, which the isomorphism must preserve.
   */
  findState(graph: Graph, trackedObjects: readonly number[]): number {
    return this.store.findRow(this.canonicalizer.computeCanonicalRow(graph, trackedObjects));
  }

  /** Returns the id of the state isomorphic to `graph`, adding the state if it is new. */
  internState(graph: Graph, trackedObjects: readonly number[]): number {
    const row = this.canonicalizer.computeCanonicalRow(graph, trackedObjects);
    const existingState = this.store.findRow(row);
    if (existingState >= 0) return existingState;
    const keyLength = row.length;
    appendOrigins(graph, this.canonicalizer.order, row);
    this.budget.reserveState(row.length);
    for (let field = 0; field < 3; field++) this.stateRecords.push(UNEXPANDED);
    return this.store.addRow(row, keyLength);
  }

  loadState(state: number, graph: Graph): void {
    this.store.readRow(state, this.row);
    decodeGraph(this.row, graph);
  }

  isExpanded(state: number): boolean {
    return this.stateRecords.items[3 * state] !== UNEXPANDED;
  }

  /** Returns the index of the first transition from `state`, expanding it if necessary. */
  getFirstTransition(state: number): number {
    if (!this.isExpanded(state)) this.expandState(state);
    return this.stateRecords.items[3 * state];
  }

  /** Returns the index after the last transition from `state`, which must be expanded. */
  getTransitionEnd(state: number): number {
    return this.stateRecords.items[3 * state + 1];
  }

  expandAll(): void {
    for (let state = 0; state < this.size; state++) this.getFirstTransition(state);
  }

  private expandState(state: number): void {
    const { targets, labels, stateRecords, scratchGraph, budget } = this;
    const first = targets.length;
    let [label, firstOfLabel] = [0, first];
    const addTransition = (): void => {
      budget.countStep();
      const target = scratchGraph.isUnmodified ? state : this.internState(scratchGraph, this.trackedObjects);
      if (stateRecords.items[3 * target + 2] >= firstOfLabel) return;
      stateRecords.items[3 * target + 2] = targets.length;
      targets.push(target);
      labels.push(label);
    };
    const recordFailure = (): void => void this.statesWithFailedCall.add(state);
    budget.checkClock();
    this.loadState(state, scratchGraph);
    this.interruptedState = state;
    for (; label < this.actions.length; label++, firstOfLabel = targets.length) {
      this.actions[label].forEachResult(scratchGraph, addTransition, recordFailure);
    }
    this.interruptedState = undefined;
    // Writing the index range of its transitions marks `state` as expanded. Do that last, so that it stays unexpanded
    // if a time or memory limit throws while its successors are computed.
    stateRecords.items[3 * state] = first;
    stateRecords.items[3 * state + 1] = targets.length;
    this.transitionCount += targets.length - first;
    budget.transitionCount += targets.length - first;
    this.expandedCount++;
    budget.expandedCount++;
    if (targets.length === first) this.deadlockCount++;
  }
}
