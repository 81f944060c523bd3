// Builds the stored lists of many-valued references and attributes while a model is being loaded.
import type { Value } from '../values.js';
import { IntList } from './int-list.js';
import { NO_OBJECT, PAGE_BITS, PAGE_SIZE, SLOT_MASK, type Column, type ObjectId } from './pages.js';

/**
 * Buffers the (owner, target) links of one many-valued reference, in any order of owners. The target lists of many
 * owners are packed into one array, so adding all links at once avoids copying that array for each link.
 */
export class LinkBuffer {
  private targets = new IntList();
  /**
   * Records the source object of each buffered link in `targets`, run-length encoded: two integers for each run of
   * consecutive links with the same source, namely that source and the run's start index in `targets`.
   */
  private runs = new IntList();
  private lastOwner = NO_OBJECT;

  add(owner: ObjectId, target: ObjectId): void {
    const index = this.targets.push(target);
    if (owner === this.lastOwner) return;
    this.runs.push((this.lastOwner = owner));
    this.runs.push(index);
  }

  /**
   * Moves the buffered links into `column`, which stores one reference's target list for each source object: each
   * target is appended to the list of its source. The buffer is empty afterwards.
   */
  flushInto(column: Column): void {
    const { length } = this.runs;
    if (length === 0) return;
    // A run is a sequence of buffered targets with the same owner, and ends where the next run starts. Add a sentinel
    // run to mark the end of the last real one.
    this.add(NO_OBJECT, NO_OBJECT);
    const [runs, targets] = [this.runs.items, this.targets.items];
    const cursors = new Array<Int32Array | undefined>(column.length);
    for (let run = 0; run < length; run += 2) {
      const counts = (cursors[runs[run] >> PAGE_BITS] ??= new Int32Array(PAGE_SIZE));
      counts[runs[run] & SLOT_MASK] += runs[run + 3] - runs[run + 1];
    }
    cursors.forEach((counts, page) => (column[page] = growListPage(column[page] as Int32Array, counts!)));
    for (let run = 0; run < length; run += 2) {
      const page = column[runs[run] >> PAGE_BITS];
      const offsets = cursors[runs[run] >> PAGE_BITS]!;
      const slot = runs[run] & SLOT_MASK;
      for (let index = runs[run + 1]; index < runs[run + 3]; index++) page[offsets[slot]++] = targets[index];
    }
    this.targets = new IntList();
    this.runs = new IntList();
  }
}

/**
 * `page` packs the target lists of `PAGE_SIZE` objects into one array. Returns a copy with space for `counts[slot]`
 * more targets after the list of the object at each `slot`, and overwrites each count with the offset of that space.
 */
function growListPage(page: Int32Array, counts: Int32Array): Int32Array {
  let length = page.length;
  for (let slot = 0; slot < PAGE_SIZE; slot++) length += counts[slot];
  const grownPage = new Int32Array(length);
  let end = PAGE_SIZE + 1;
  for (let slot = 0; slot < PAGE_SIZE; slot++) {
    grownPage[slot] = end;
    for (let offset = page[slot]; offset < page[slot + 1]; offset++) grownPage[end++] = page[offset];
    const reservedCount = counts[slot];
    counts[slot] = end;
    end += reservedCount;
  }
  grownPage[PAGE_SIZE] = end;
  return grownPage;
}

/**
 * Returns `page`, which packs the target lists of `PAGE_SIZE` objects into one array, without the `NO_OBJECT` entries
 * in those lists.
 */
export function compactListPage(page: Int32Array): Int32Array {
  if (!page.includes(NO_OBJECT, PAGE_SIZE + 1)) return page;
  const compacted = new Int32Array(page.length);
  let end = PAGE_SIZE + 1;
  for (let slot = 0; slot < PAGE_SIZE; slot++) {
    compacted[slot] = end;
    for (let offset = page[slot]; offset < page[slot + 1]; offset++)
      if (page[offset] !== NO_OBJECT) compacted[end++] = page[offset];
  }
  compacted[PAGE_SIZE] = end;
  return compacted.slice(0, end);
}

const MAX_INTERNED_LISTS = 4096;
const MAX_INTERNED_LENGTH = 8;

/** A trie node for one shared list of attribute values. The path from the root to the node spells out `values`. */
interface InternedList {
  readonly values: readonly Value[];
  /** The children of this trie node: maps a value `v` to the node for the list `[...values, v]`. */
  readonly successors: Map<Value, InternedList>;
}

/**
 * Builds the value lists of one many-valued attribute. Short lists, such as tags and roles, often recur in many
 * objects, so equal lists share one array.
 */
export class ListInterner {
  private readonly root: InternedList = { values: [], successors: new Map() };
  /** The trie node of the shared list that `appendValue` returned last. The next call usually appends to that list. */
  private last = this.root;
  private count = 0;

  appendValue(list: readonly Value[], value: Value): readonly Value[] {
    if (list.length > MAX_INTERNED_LENGTH) {
      (list as Value[]).push(value);
      return list;
    }
    const node = list.length === 0 ? this.root : list === this.last.values ? this.last : undefined;
    const cached = node?.successors.get(value);
    if (cached) return (this.last = cached).values;
    // `toSpliced` allocates the exact size, whereas `push` reserves 16 extra elements that most lists never use.
    const values = list.toSpliced(list.length, 0, value);
    // Do not intern a list whose last `value` is zero. Interned lists are looked up by last value in the Map
    // `successors`, which treats the keys -0 and 0 as equal, so `[1, -0]` could be replaced by `[1, 0]`.
    if (!node || list.length === MAX_INTERNED_LENGTH || this.count === MAX_INTERNED_LISTS || value === 0) return values;
    node.successors.set(value, (this.last = { values, successors: new Map() }));
    this.count++;
    return values;
  }
}
