import { growArray, IntList } from '../../../../metamodel/state/int-list.js';
import type { StateSpace } from '../space/state-space.js';

/** The states discovered by a breadth-first search, indexed in discovery order. */
export class SearchRegion {
  /**
   * The number of states whose successors the breadth-first search has visited. They are the first entries of `states`,
   * which is in discovery order.
   */
  expandedCount = 0;
  private readonly states = new IntList();
  private readonly parents = new IntList();
  /**
   * Maps a state id to its index in `states`. An entry is valid only if `states` holds that id at that index (the
   * sparse set technique), so the array need not be cleared between searches.
   */
  private indexes: Int32Array = new Int32Array(0);

  get size(): number {
    return this.states.length;
  }

  resetTo(start: number): void {
    this.expandedCount = this.states.length = this.parents.length = 0;
    this.addState(start, -1);
  }

  addState(state: number, parent: number): void {
    if (state >= this.indexes.length) this.indexes = growArray(this.indexes, state + 1);
    this.indexes[state] = this.size;
    this.states.push(state);
    this.parents.push(parent);
  }

  getState(index: number): number {
    return this.states.items[index];
  }

  getParentIndex(index: number): number {
    return this.parents.items[index];
  }

  findIndex(state: number): number {
    const index = state < this.indexes.length ? this.indexes[state] : 0;
    return index < this.size && this.getState(index) === state ? index : -1;
  }

  /** Returns the states on a shortest path from the start state to the state at `index`. */
  getPath(index: number): number[] {
    const path: number[] = [];
    for (let current = index; current >= 0; current = this.getParentIndex(current)) path.push(this.getState(current));
    return path.reverse();
  }

  /**
   * Calls `visit` for each transition from one of the first `expandedCount` discovered states to any discovered state.
   * `from` and `to` are indexes in discovery order, not state ids.
   */
  forEachEdge(space: StateSpace, visit: (from: number, to: number) => void): void {
    for (let from = 0; from < this.expandedCount; from++) {
      const state = this.getState(from);
      for (
        let transition = space.getFirstTransition(state), end = space.getTransitionEnd(state);
        transition < end;
        transition++
      ) {
        const to = this.findIndex(space.targets.items[transition]);
        if (to >= 0) visit(from, to);
      }
    }
  }
}

/**
 * The predecessors of each state that a breadth-first search (`region`) has discovered, in compressed sparse row form.
 */
export class PredecessorIndex {
  private readonly offsets: Int32Array;
  private readonly sources: Int32Array;

  constructor(
    private readonly region: SearchRegion,
    private readonly space: StateSpace,
  ) {
    const offsets = (this.offsets = new Int32Array(region.size + 1));
    region.forEachEdge(space, (_, to) => offsets[to]++);
    for (let index = 1; index <= region.size; index++) offsets[index] += offsets[index - 1];
    const sources = (this.sources = new Int32Array(offsets[region.size]));
    region.forEachEdge(space, (from, to) => (sources[--offsets[to]] = from));
  }

  /**
   * Returns an array with one element per state that the search has discovered, indexed by discovery order. An element
   * is 1 if its state can reach a target state, otherwise 0. `isTarget` receives an index in the same order.
   */
  findBackwardReachable(isTarget: (index: number) => boolean): Uint8Array {
    const reaches = new Uint8Array(this.region.size);
    this.propagateBackward(isTarget, (index) => reaches[index] === 0 && (reaches[index] = 1) === 1);
    return reaches;
  }

  /**
   * Returns one number per discovered state, in discovery order. It is positive if the state can reach a cycle of
   * discovered states, so that an infinite path starts there.
   */
  findInfinitePathStarts(): Int32Array {
    const outDegrees = new Int32Array(this.region.size);
    this.region.forEachEdge(this.space, (from) => outDegrees[from]++);
    this.propagateBackward(
      (index) => outDegrees[index] === 0,
      (index) => --outDegrees[index] <= 0,
    );
    return outDegrees;
  }

  /**
   * Traverses the transitions backward with a worklist. Calls `accept` on each state index that satisfies `isSeed`,
   * and, whenever `accept` returns true for a state, on each predecessor of that state.
   */
  private propagateBackward(isSeed: (index: number) => boolean, accept: (index: number) => boolean): void {
    const pending = new IntList();
    for (let index = 0; index < this.region.size; index++) if (isSeed(index) && accept(index)) pending.push(index);
    while (pending.length > 0) {
      const to = pending.items[--pending.length];
      for (let offset = this.offsets[to]; offset < this.offsets[to + 1]; offset++)
        if (accept(this.sources[offset])) pending.push(this.sources[offset]);
    }
  }
}
