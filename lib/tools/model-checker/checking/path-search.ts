// Reduces each CTL operator to a search for a path in the state space. An `Exists` formula holds if a witness path is
// found, and an `Always` formula holds if no counterexample path is found.
import type { ExprOf } from '../../../ocl/type-checker/typed-tree.js';
import type { StateSpace } from '../space/state-space.js';
import { PredecessorIndex, type SearchRegion } from './search-region.js';

/**
 * The role of a state in a path search: a path ends at a `GOAL`, may pass through an `OPEN` state, and must avoid a
 * `BLOCKED` one.
 */
export const GOAL = 1;
export const OPEN = 2;
export const BLOCKED = 3;
export type StateRole = typeof GOAL | typeof OPEN | typeof BLOCKED;

export interface PathQuery {
  /**
   * Evaluates the operands of the temporal operator in the current state. Returns `GOAL` if the path being searched for
   * may end there, `OPEN` if it may pass through, and `BLOCKED` if it must avoid the state.
   */
  classifyState(): StateRole;
  /**
   * Whether the search also accepts a path that never reaches a `GOAL` state: one that avoids `BLOCKED` states and is
   * infinite or ends in a deadlock, as for `Exists Globally p`.
   */
  readonly acceptsMaximalPath: boolean;
}

export function createPathQuery(
  { quantifier, operator }: ExprOf<'temporal'>,
  [p, q]: readonly (() => boolean)[],
): PathQuery {
  if (quantifier === 'Exists') {
    if (operator === 'Globally') return { classifyState: () => (p() ? OPEN : BLOCKED), acceptsMaximalPath: true };
    if (operator === 'Next' || operator === 'Eventually')
      return { classifyState: () => (p() ? GOAL : OPEN), acceptsMaximalPath: false };
    return { classifyState: () => (q() ? GOAL : p() ? OPEN : BLOCKED), acceptsMaximalPath: operator === 'Unless' };
  }
  if (operator === 'Eventually') return { classifyState: () => (p() ? BLOCKED : OPEN), acceptsMaximalPath: true };
  if (operator === 'Next' || operator === 'Globally')
    return { classifyState: () => (p() ? OPEN : GOAL), acceptsMaximalPath: false };
  return { classifyState: () => (q() ? BLOCKED : p() ? OPEN : GOAL), acceptsMaximalPath: operator === 'Until' };
}

const MAX_SPARSE_MARKS = 512;

/**
 * A map from state id to one byte, 0 by default. It uses a `Map` at first, because many searches mark only a few
 * states, and switches to a `Uint8Array` above `MAX_SPARSE_MARKS` entries.
 */
export class StateMarks {
  private sparse: Map<number, number> | undefined = new Map();
  private dense: Uint8Array | undefined;

  getMark(state: number): number {
    if (this.sparse) return this.sparse.get(state) ?? 0;
    return state < this.dense!.length ? this.dense![state] : 0;
  }

  setMark(state: number, mark: number): void {
    const { sparse } = this;
    if (sparse) {
      if (sparse.set(state, mark).size <= MAX_SPARSE_MARKS) return;
      this.sparse = undefined;
      this.dense = new Uint8Array(2 * Math.max(...sparse.keys()));
      return sparse.forEach((value, key) => this.setMark(key, value));
    }
    if (state >= this.dense!.length) {
      const grown = new Uint8Array(2 * state);
      grown.set(this.dense!);
      this.dense = grown;
    }
    this.dense![state] = mark;
  }
}

const ROLE_MASK = 3;
const HAS_PATH = 4;
const HAS_NO_PATH = 8;

/**
 * Bounds the repeated work of path searches from different start states. A search normally stops once it knows whether
 * a matching path begins at its start state. If the average number of visits per state exceeds this limit, the next
 * search continues and caches that answer for other states too.
 */
const MAX_VISITS_PER_STATE = 4;

/**
 * Decides, for any start state, whether a witness or counterexample path for one temporal operator starts there. It
 * searches breadth first, generates successor states on demand, and caches the results.
 */
export class PathSearch {
  /**
   * For each state, its `StateRole` (whether a path may end at it, may pass through it or must avoid it), ORed with
   * `HAS_PATH` or `HAS_NO_PATH` once it is known whether a matching path starts there.
   */
  private readonly marks = new StateMarks();
  private classifiedCount = 0;
  private visitCount = 0;

  constructor(
    readonly space: StateSpace,
    readonly acceptsMaximalPath: boolean,
    private readonly classifyState: (state: number) => StateRole,
  ) {}

  getRole(state: number): StateRole {
    return (this.getMark(state) & ROLE_MASK) as StateRole;
  }

  /** Whether it is already known that no witness or counterexample path starts at `state`. Starts no search. */
  isKnownToHaveNoPath(state: number): boolean {
    return (this.getMark(state) & HAS_NO_PATH) !== 0;
  }

  /**
   * Returns a successor of `state` at which a witness or counterexample path may end, if any. This decides the `Next`
   * operator.
   */
  findGoalSuccessor(state: number): number | undefined {
    const { space } = this;
    for (let transition = space.getFirstTransition(state); transition < space.getTransitionEnd(state); transition++) {
      if (this.getRole(space.targets.items[transition]) === GOAL) return space.targets.items[transition];
    }
    return undefined;
  }

  /**
   * Whether a witness or counterexample path for the temporal operator starts at the state `start`. `region` is
   * overwritten with the states that the search discovers.
   */
  hasPathFrom(start: number, region: SearchRegion): boolean {
    const isDecided = (): boolean => this.getMark(start) !== OPEN;
    if (isDecided()) return !this.isKnownToHaveNoPath(start);
    // A search normally stops once it knows whether a path exists from `start`, so searches from many states can
    // revisit the same states in quadratic time. After too many visits per distinct state seen (`classifiedCount`), one
    // search expands at least twice that many states, if reachable, and caches every result that it can decide.
    const isExhaustive = this.visitCount > MAX_VISITS_PER_STATE * this.classifiedCount;
    const minExpandedCount = isExhaustive ? 2 * this.classifiedCount : 0;
    if (isExhaustive) this.visitCount = 0;
    region.resetTo(start);
    for (
      let nextPropagationAt = 1;
      region.expandedCount < region.size && (region.expandedCount < minExpandedCount || !isDecided());
    ) {
      this.expandNextState(region);
      if (!this.acceptsMaximalPath || region.expandedCount < nextPropagationAt || isDecided()) continue;
      nextPropagationAt *= 4;
      this.propagateResults(region);
    }
    if (isDecided() && !isExhaustive) return !this.isKnownToHaveNoPath(start);
    if (isExhaustive || this.acceptsMaximalPath) this.propagateResults(region);
    else
      for (let index = 0; index < region.size; index++) this.marks.setMark(region.getState(index), OPEN | HAS_NO_PATH);
    return !this.isKnownToHaveNoPath(start);
  }

  private getMark(state: number): number {
    let mark = this.marks.getMark(state);
    if (mark === 0) {
      const role = this.classifyState(state);
      this.marks.setMark(state, (mark = role | (role === GOAL ? HAS_PATH : role === BLOCKED ? HAS_NO_PATH : 0)));
      this.classifiedCount++;
    }
    return mark;
  }

  private expandNextState(region: SearchRegion): void {
    const { space } = this;
    const index = region.expandedCount++;
    const state = region.getState(index);
    const [first, end] = [space.getFirstTransition(state), space.getTransitionEnd(state)];
    let foundPath = first === end && this.acceptsMaximalPath;
    for (let transition = first; transition < end && !foundPath; transition++) {
      const target = space.targets.items[transition];
      const mark = this.getMark(target);
      if (mark === OPEN && region.findIndex(target) < 0) region.addState(target, index);
      foundPath = (mark & HAS_PATH) !== 0;
    }
    for (
      let ancestor = foundPath ? index : -1;
      ancestor >= 0 && this.getMark(region.getState(ancestor)) === OPEN;
      ancestor = region.getParentIndex(ancestor)
    ) {
      this.marks.setMark(region.getState(ancestor), OPEN | HAS_PATH);
    }
    this.visitCount++;
    space.budget.countStep();
  }

  /**
   * Marks each state in `region` (the states discovered by the current search) with `HAS_PATH` if a witness or
   * counterexample path starts there, or with `HAS_NO_PATH` if none can. A state for which that depends on unexplored
   * transitions gets neither.
   */
  private propagateResults(region: SearchRegion): void {
    const predecessors = new PredecessorIndex(region, this.space);
    const reachesGoal = predecessors.findBackwardReachable(
      (index) => (this.getMark(region.getState(index)) & HAS_PATH) !== 0,
    );
    const reachesFrontier = predecessors.findBackwardReachable((index) => index >= region.expandedCount);
    const infinitePathStarts = this.acceptsMaximalPath ? predecessors.findInfinitePathStarts() : undefined;
    for (let index = 0; index < region.size; index++) {
      if (reachesGoal[index] === 1 || (infinitePathStarts && infinitePathStarts[index] > 0))
        this.marks.setMark(region.getState(index), OPEN | HAS_PATH);
      else if (reachesFrontier[index] === 0) this.marks.setMark(region.getState(index), OPEN | HAS_NO_PATH);
    }
  }
}
