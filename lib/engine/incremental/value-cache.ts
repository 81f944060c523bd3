import { getPageIndex, getSlot, PAGE_SIZE, type ObjectId } from '../../../metamodel/state/pages.js';
import { Collection, type Outcome } from '../../../metamodel/values.js';
import { runWithDeepRecursion } from '../../ocl/runtime/deep-recursion.js';
import { ignoreOclError } from '../../ocl/runtime/errors.js';
import { areEqualLists } from '../state-matching/lists.js';
import { CellTable, type DependencyGraph } from './dependency-graph.js';

const UNKNOWN = Symbol('unknown');
const IN_PROGRESS = Symbol('in progress');

type Entry = Outcome | typeof UNKNOWN | typeof IN_PROGRESS;

function areEntriesEqual(first: Entry, second: Entry): boolean {
  if (!(first instanceof Collection && second instanceof Collection)) return Object.is(first, second);
  return first.kind === second.kind && areEqualLists(first.items, second.items);
}

/**
 * Caches the result of one derived property or parameterless operation for each object. An edit to a result's inputs
 * discards that result and all cached results computed from it. An invariant that read the result is re-evaluated only
 * if the recomputed result differs.
 */
export class ValueCache {
  private readonly pages: Entry[][] = [];
  private readonly cells: CellTable;
  private readonly ruleCells: CellTable;
  /**
   * Maps each object to its cached value from before an edit invalidated it. Only values that an invariant has read are
   * kept. The invariant is re-evaluated only if the recomputed value differs from this one.
   */
  private readonly staleResults = new Map<ObjectId, Entry>();

  constructor(
    private readonly graph: DependencyGraph,
    private readonly onCycle: (object: ObjectId) => never,
    onStale: (values: ValueCache) => void,
  ) {
    this.ruleCells = new CellTable(graph);
    this.cells = new CellTable(graph, (object) => {
      const page = this.pages[getPageIndex(object)];
      if (this.ruleCells.hasReaders(object) && !this.staleResults.has(object)) {
        this.staleResults.set(object, page[getSlot(object)]);
        onStale(this);
      }
      page[getSlot(object)] = UNKNOWN;
      this.cells.invalidate(object);
    });
  }

  get(object: ObjectId, compute: (object: ObjectId) => Outcome): Outcome {
    (this.graph.isComputingSink ? this.ruleCells : this.cells).read(object);
    const page = (this.pages[getPageIndex(object)] ??= new Array<Entry>(PAGE_SIZE).fill(UNKNOWN));
    const cached = page[getSlot(object)];
    if (typeof cached !== 'symbol') return cached;
    if (cached === IN_PROGRESS) this.onCycle(object);
    page[getSlot(object)] = IN_PROGRESS;
    let result: Entry = UNKNOWN;
    try {
      return (result = this.cells.computeCell(object, compute));
    } finally {
      page[getSlot(object)] = result;
    }
  }

  /**
   * Recomputes the cached values that an edit invalidated and that invariants had read. Marks those invariants for
   * re-evaluation where the value has changed.
   */
  recomputeStaleValues(recompute: (object: ObjectId) => Outcome, exists: (object: ObjectId) => boolean): void {
    for (const [object, previous] of this.staleResults) {
      let result: Entry = IN_PROGRESS;
      try {
        if (this.ruleCells.hasReaders(object) && exists(object)) result = runWithDeepRecursion(() => recompute(object));
      } catch (error) {
        // Recomputing the cached value failed. Ignore the error here: the invariants that read this value are marked
        // for re-evaluation below, and raise the error again if they still need the value.
        if (!(error instanceof RangeError)) ignoreOclError(error);
      }
      if (!areEntriesEqual(previous, result)) this.ruleCells.invalidate(object);
    }
    this.staleResults.clear();
  }
}
