// The dependency graph of incremental validation. A node ("cell") is one value of one object, such as a feature value
// or the result of a rule; an edge records that computing one cell read another. There are about ten edges per object,
// so they are stored in typed arrays to save memory.
import { growArray } from '../../../metamodel/state/int-list.js';
import { getPageIndex, getSlot, PAGE_SIZE, toObjectId } from '../../../metamodel/state/pages.js';
import { recursionState } from '../../ocl/runtime/deep-recursion.js';

/**
 * The offsets of an edge's fields in the `edges` array. An edge records that node `READER` read another node.
 * `PREVIOUS` and `NEXT` link the edges to the same read node; `NEXT_READ` links the edges of the same reader.
 */
const [READER, PREVIOUS, NEXT, NEXT_READ] = [0, 1, 2, 3];
const EDGE_SIZE = 4;
/** Stands for "no edge" and "no node": 0 is neither a valid offset into the `edges` array nor a valid node id. */
const NONE = 0;

/**
 * A set of dependency graph nodes ("cells"), one per object, that all stand for the same kind of value: for example the
 * value of one feature, or the result of one rule. A cell can both depend on other cells and have dependents.
 */
export class CellTable {
  /**
   * Locates the dependency graph node of each object. Object ids are grouped in fixed-size blocks (pages), whose nodes
   * are allocated together and have consecutive ids. Entry `p` is the id of the node for the first object of page `p`.
   */
  readonly pageStarts: number[] = [];

  constructor(
    private readonly graph: DependencyGraph,
    /**
     * Called when a value that this `CellTable` tracks for `object`, such as its result for one invariant, must be
     * recomputed because something that it read has changed. The value's dependency edges have already been removed.
     */
    readonly onStale?: (object: number) => void,
    /** Whether the nodes of this table are sinks, on which no other node depends, as the results of invariants are. */
    readonly hasSinkNodes = false,
  ) {}

  getCellId(object: number): number {
    return (this.pageStarts[getPageIndex(object)] || this.graph.addPage(this, getPageIndex(object))) | getSlot(object);
  }

  read(object: number): void {
    this.graph.read(this.getCellId(object));
  }

  hasReaders(object: number): boolean {
    return this.pageStarts[getPageIndex(object)] > NONE && this.graph.hasReaders(this.getCellId(object));
  }

  invalidate(object: number): void {
    if (this.hasReaders(object)) this.graph.invalidate(this.getCellId(object));
  }

  /**
   * Runs `computation(object)`, and records the graph nodes that it reads as the dependencies of this table's node for
   * `object`, replacing the previous ones.
   */
  computeCell<T>(object: number, computation: (object: number) => T): T {
    return this.graph.recordReads(this, object, computation);
  }

  clearReads(object: number): void {
    this.graph.clearReads(this.getCellId(object));
  }
}

export class DependencyGraph {
  /**
   * A table whose node 0 is invalidated by every edit of the model. A computation whose inputs cannot be tracked reads
   * that node, so that it is repeated after any edit.
   */
  readonly anyEditCells: CellTable = new CellTable(this);
  /** Whether the node being computed is one on which no other node depends, such as the result of an invariant. */
  isComputingSink = false;
  /**
   * Memoized call results that are discarded when the computation of the current graph node ends. A cache hit records
   * no reads, so another node that reused a result would lack the dependencies of that result.
   */
  scratch: Map<object, unknown> | undefined = undefined;
  private reader = NONE;
  private readonly pages: { cells: CellTable; page: number }[] = [{ cells: this.anyEditCells, page: -1 }];
  /**
   * The heads of two linked lists of edges, indexed by node id: `firstReader` for the edges to the nodes that read the
   * node, and `firstRead` for the edges to the nodes that it read.
   */
  private firstReader: Int32Array = new Int32Array(4 * PAGE_SIZE);
  private firstRead: Int32Array = new Int32Array(4 * PAGE_SIZE);
  private edges: Int32Array = new Int32Array(PAGE_SIZE);
  private end = EDGE_SIZE;
  private firstFree = NONE;
  private readonly pendingCells: number[] = [];
  private isPropagating = false;

  addPage(cells: CellTable, page: number): number {
    const start = toObjectId(this.pages.push({ cells, page }) - 1, 0);
    if (start === this.firstRead.length)
      [this.firstReader, this.firstRead] = [this.firstReader, this.firstRead].map((array) => growArray(array));
    while (cells.pageStarts.length < page) cells.pageStarts.push(NONE);
    return (cells.pageStarts[page] = start);
  }

  read(cell: number): void {
    const { reader, firstReader, firstRead } = this;
    const next = firstReader[cell];
    if (reader === NONE || this.edges[next + READER] === reader) return;
    const edge = this.allocateEdge();
    const { edges } = this;
    edges[edge + READER] = reader;
    edges[edge + PREVIOUS] = -cell;
    edges[edge + NEXT] = next;
    edges[edge + NEXT_READ] = firstRead[reader];
    if (next !== NONE) edges[next + PREVIOUS] = edge;
    firstReader[cell] = firstRead[reader] = edge;
  }

  hasReaders(cell: number): boolean {
    return this.firstReader[cell] !== NONE;
  }

  recordReads<T>(cells: CellTable, object: number, computation: (object: number) => T): T {
    const { reader, isComputingSink, scratch } = this;
    this.clearReads((this.reader = cells.getCellId(object)));
    this.isComputingSink = cells.hasSinkNodes;
    this.scratch = undefined;
    try {
      // `recursionState.results` memoizes calls while a recursion too deep for the stack is evaluated in pieces. A call
      // answered from it records no reads, which leaves this node's dependencies incomplete. To be safe, make the node
      // depend on every edit.
      if (recursionState.results) this.anyEditCells.read(0);
      return computation(object);
    } finally {
      this.reader = reader;
      this.isComputingSink = isComputingSink;
      this.scratch = scratch;
    }
  }

  /**
   * Calls `onStale` for every node that read the node `cell`, and removes that node's dependency edges. `onStale` may
   * call `invalidate` again; such calls are queued, so that a long dependency chain cannot overflow the stack.
   */
  invalidate(cell: number): void {
    this.pendingCells.push(cell);
    if (this.isPropagating) return;
    this.isPropagating = true;
    for (let next; (next = this.pendingCells.pop()) !== undefined;) {
      while (this.hasReaders(next)) {
        const reader = this.edges[this.firstReader[next] + READER];
        const { cells, page } = this.pages[getPageIndex(reader)];
        this.clearReads(reader);
        cells.onStale!(toObjectId(page, getSlot(reader)));
      }
    }
    this.isPropagating = false;
  }

  clearReads(reader: number): void {
    const { edges, firstReader, firstRead } = this;
    for (let edge = firstRead[reader]; edge !== NONE; edge = edges[edge + NEXT_READ]) {
      const previous = edges[edge + PREVIOUS];
      const next = edges[edge + NEXT];
      if (previous < 0) firstReader[-previous] = next;
      else edges[previous + NEXT] = next;
      if (next !== NONE) edges[next + PREVIOUS] = previous;
      edges[edge + NEXT] = this.firstFree;
      this.firstFree = edge;
    }
    firstRead[reader] = NONE;
  }

  private allocateEdge(): number {
    const free = this.firstFree;
    if (free !== NONE) this.firstFree = this.edges[free + NEXT];
    else if (this.end === this.edges.length) this.edges = growArray(this.edges);
    return free || (this.end += EDGE_SIZE) - EDGE_SIZE;
  }
}
