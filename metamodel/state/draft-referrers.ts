// Finds the objects that refer to destroyed objects, so that those links can be removed. A reference need not have an
// opposite to navigate backwards, so a reverse index from targets to referrers is kept per reference.
import type { Feature } from '../elements.js';
import { getOrCompute } from '../support/cache.js';
import type { DraftPages } from './draft-pages.js';
import { IntList } from './int-list.js';
import { getLineageId } from './lineage.js';
import { getColumnFormat, PAGE_BITS, PAGE_SIZE, SLOT_MASK, type Column, type ObjectId } from './pages.js';

const NO_CELLS = new Int32Array(0);

const getFirstTargetOffset = (page: Int32Array): number => (page.length === PAGE_SIZE ? 0 : PAGE_SIZE + 1);

/**
 * For one reference, maps each target object to the pages (blocks of 1,024 objects) that may contain an object
 * referring to it. Entries are never removed, so states derived from one another by edits can share one index.
 */
class ReverseIndex {
  /**
   * For each target object, the offset in `entries` of the linked list of pages (blocks of objects) that may refer to
   * it, or 0 if there is none. Indexed by the high bits and then the low bits of the target's id.
   */
  private readonly heads: (Int32Array | undefined)[] = [];
  /**
   * One linked list per target object, of the pages (blocks of 1,024 objects) that may refer to it. A list node is two
   * integers: the page index and the offset of the next node. Offset 0 is reserved as the list terminator.
   */
  private readonly entries = new IntList();
  private indexedColumn: Column = [];
  private readonly initialLength: number;

  constructor(column: Column) {
    this.entries.push(0);
    this.update(column);
    this.initialLength = this.entries.length;
  }

  /**
   * Whether the index should be rebuilt. Entries for removed links are never deleted, so once it has more than doubled
   * in size, many entries may be obsolete.
   */
  get isStale(): boolean {
    return this.entries.length > 2 * this.initialLength + 64 * PAGE_SIZE;
  }

  update(column: Column): void {
    const { indexedColumn } = this;
    for (let page = 0; column !== indexedColumn && page < column.length; page++) {
      if (column[page] !== indexedColumn[page])
        this.addPage(page, column[page] as Int32Array, indexedColumn[page] as Int32Array);
    }
    this.indexedColumn = column;
  }

  collectPages(target: ObjectId, pages: Set<number>): void {
    const { items } = this.entries;
    for (
      let offset = this.heads[target >> PAGE_BITS]?.[target & SLOT_MASK] ?? 0;
      offset > 0;
      offset = items[offset + 1]
    ) {
      pages.add(items[offset]);
    }
  }

  /**
   * Records in the reverse index (target id to referring storage pages) that the page number `page` refers to each
   * object id in `cells`, its new contents. A prefix or suffix shared with `previousCells`, its old contents, is
   * already recorded and is skipped.
   */
  private addPage(page: number, cells: Int32Array, previousCells: Int32Array = NO_CELLS): void {
    const first = getFirstTargetOffset(cells);
    let [start, end] = [first, cells.length];
    while (start < end && cells[start] === previousCells[start]) start++;
    for (
      let offset = previousCells.length;
      end > start && offset > first && cells[end - 1] === previousCells[offset - 1];
      offset--
    )
      end--;
    for (let offset = start; offset < end; offset++) if (cells[offset] >= 0) this.add(cells[offset], page);
  }

  private add(target: ObjectId, page: number): void {
    const heads = (this.heads[target >> PAGE_BITS] ??= new Int32Array(PAGE_SIZE));
    const next = heads[target & SLOT_MASK];
    if (next > 0 && this.entries.items[next] === page) return;
    heads[target & SLOT_MASK] = this.entries.push(page);
    this.entries.push(next);
  }
}

const indexes = new WeakMap<object, Map<Feature, ReverseIndex>>();

function getReverseIndex({ base }: DraftPages, reference: Feature): ReverseIndex {
  const [indexesByFeature, column] = [
    getOrCompute(indexes, getLineageId(base), () => new Map()),
    base.getColumn(getColumnFormat(reference)),
  ];
  if (indexesByFeature.get(reference)?.isStale) indexesByFeature.delete(reference);
  const index = getOrCompute(indexesByFeature, reference, () => new ReverseIndex(column));
  index.update(column);
  return index;
}

function findReferringSlots(page: Int32Array, isTarget: (object: ObjectId) => boolean): Set<number> {
  const slots = new Set<number>();
  const first = getFirstTargetOffset(page);
  for (let offset = first, slot = 0; offset < page.length; offset++) {
    if (page[offset] < 0 || !isTarget(page[offset])) continue;
    while (first > 0 && page[slot + 1] <= offset) slot++;
    slots.add(first > 0 ? slot : offset);
  }
  return slots;
}

/** Returns every (object, reference) pair that may refer to one of `targets`. */
export function findReferrers(pages: DraftPages, targets: ReadonlySet<ObjectId>): [ObjectId, Feature][] {
  const { classes, features } = pages.base.metamodel;
  const [types, isTargetSlot] = [new Set<unknown>(), new Uint8Array(PAGE_SIZE)];
  for (const target of targets) {
    const type = classes[pages.getHeader(target >> PAGE_BITS)!.classId];
    if (!types.has(type)) for (const ancestor of type.ancestors) types.add(ancestor);
    isTargetSlot[target & SLOT_MASK] = 1;
  }
  const isTarget = (object: ObjectId): boolean => isTargetSlot[object & SLOT_MASK] === 1 && targets.has(object);
  // A reference to the built-in EObject may hold an object of any class.
  const mayReferToTargets = ({ type }: Feature): boolean =>
    types.has(type) || (type?.kind === 'class' && type.name === 'EObject' && !!type.package.builtIn);
  const referrers: [ObjectId, Feature][] = [];
  for (const feature of features.filter(mayReferToTargets)) {
    const [format, index] = [getColumnFormat(feature), getReverseIndex(pages, feature)];
    const candidatePages = new Set(pages.getChangedPages(format));
    for (const target of targets) index.collectPages(target, candidatePages);
    for (const page of candidatePages) {
      const slots = findReferringSlots(pages.getPage(format, page) as Int32Array, isTarget);
      pages.getOpenLists(format, page)?.forEach((list, slot) => list.toArray().some(isTarget) && slots.add(slot));
      for (const slot of slots) referrers.push([(page << PAGE_BITS) | slot, feature]);
    }
  }
  return referrers;
}
