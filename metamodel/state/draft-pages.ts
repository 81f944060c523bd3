import { Immer } from 'immer';
import type { Class } from '../elements.js';
import { getOrCompute } from '../support/cache.js';
import { DraftList } from './draft-collections.js';
import { inheritLineage } from './lineage.js';
import {
  addBlankPages,
  PAGE_BITS,
  PAGE_SIZE,
  readTargets,
  SLOT_MASK,
  type Column,
  type ColumnFormat,
  type ObjectId,
  type Page,
} from './pages.js';
import { State, type PageHeader, type StateData } from './state.js';

// Immer's automatic freezing is disabled, because V8 iterates over frozen arrays slowly.
const immer = new Immer({ autoFreeze: false });

/**
 * Returns a shallow copy of `base` with the properties in `entries` replaced. To update nested data, call this function
 * once per nesting level. In a single nested update, Immer would search each new value recursively for draft proxies,
 * which is slow because the values refer to the whole metamodel.
 */
function replaceEntries<T extends object>(base: T, entries: Iterable<readonly [PropertyKey, unknown]>): T {
  return immer.produce(base, (draft) => {
    for (const [key, value] of entries) (draft as Record<PropertyKey, unknown>)[key] = value;
  });
}

/**
 * Returns a copy of `page`, the packed target lists of one many-valued reference for 1,024 objects, with some lists
 * replaced. `lists` has the new lists, keyed by the owning object's position in the page.
 */
function rebuildListPage(page: Int32Array, lists: ReadonlyMap<number, DraftList>): Int32Array {
  const slots = [...lists.keys()].sort((a, b) => a - b);
  const getGrowth = (slot: number): number => lists.get(slot)!.size - (page[slot + 1] - page[slot]);
  const copy = new Int32Array(slots.reduce((length, slot) => length + getGrowth(slot), page.length));
  let [from, shift] = [0, 0];
  for (const slot of [...slots, PAGE_SIZE]) {
    for (let index = from; index <= slot; index++) copy[index] = page[index] + shift;
    copy.set(page.subarray(page[from], page[slot]), copy[from]);
    if (slot === PAGE_SIZE) break;
    copy.set(lists.get(slot)!.toArray(), copy[slot]);
    [from, shift] = [slot + 1, shift + getGrowth(slot)];
  }
  return copy;
}

/**
 * A copy-on-write overlay on the storage of a state, which consists of pages: arrays that each hold one feature's
 * values for 1,024 objects. A page is copied on its first write, and all others stay shared with the original state.
 */
export class DraftPages {
  private readonly headers = new Map<number, PageHeader>();
  private readonly copies = new Map<number, Map<number, Page>>();
  /**
   * The edited target lists of many-valued references, keyed by the reference's column index, then by
   * `getPageIndex(object)`, then by `getSlot(object)`, where `object` owns the list.
   */
  private readonly lists = new Map<number, Map<number, Map<number, DraftList>>>();
  private readonly openPages = new Map<Class, number>();
  private pageCount: number;

  constructor(public base: State) {
    this.pageCount = base.data.pages.length;
  }

  getHeader(page: number): PageHeader | undefined {
    return this.headers.get(page) ?? this.base.data.pages[page];
  }

  /**
   * Allocates an unused id for an instance of `type`. Ids are allocated in pages, blocks of 1,024 ids for a single
   * class, and a new page is started when the class's last one is full.
   */
  allocateId(type: Class): ObjectId {
    let page = getOrCompute(this.openPages, type, () =>
      this.base.data.pages.findLastIndex(({ classId, hidden }) => classId === type.id && !hidden),
    );
    if (page < 0 || this.getHeader(page)!.size === PAGE_SIZE) this.openPages.set(type, (page = this.pageCount++));
    const slot = this.getHeader(page)?.size ?? 0;
    this.headers.set(page, { classId: type.id, size: slot + 1, hidden: false });
    return (page << PAGE_BITS) | slot;
  }

  /**
   * Returns the array with one feature's current values for the block of objects `pageIndex`. For a many-valued
   * reference, it lacks the edits made through `openList` since the last `commit`.
   */
  getPage({ index, blank }: ColumnFormat, pageIndex: number): Page {
    return this.copies.get(index)?.get(pageIndex) ?? this.base.data.columns[index]?.[pageIndex] ?? blank;
  }

  getCell(format: ColumnFormat, object: ObjectId): unknown {
    return this.getPage(format, object >> PAGE_BITS)[object & SLOT_MASK];
  }

  setCell(format: ColumnFormat, object: ObjectId, cell: unknown): void {
    const page = object >> PAGE_BITS;
    const copy = this.copies.get(format.index)?.get(page);
    if (copy) return void (copy[object & SLOT_MASK] = cell);
    if (Object.is(this.getCell(format, object), cell)) return;
    const copies = getOrCompute(this.copies, format.index, () => new Map<number, Page>());
    getOrCompute(copies, page, () => this.getPage(format, page).slice())[object & SLOT_MASK] = cell;
  }

  /**
   * Returns the targets of `object` in the many-valued reference whose storage `format` identifies. The array is valid
   * only until that list is next modified.
   */
  getTargets(format: ColumnFormat, object: ObjectId): readonly ObjectId[] {
    const [page, slot] = [object >> PAGE_BITS, object & SLOT_MASK];
    return (
      this.getOpenLists(format, page)?.get(slot)?.toArray() ??
      readTargets(this.getPage(format, page) as Int32Array, slot)
    );
  }

  /**
   * Returns the target at `index` in a many-valued reference of `object`, without copying the list. `index` must be
   * less than the list's size.
   */
  getTarget(format: ColumnFormat, object: ObjectId, index: number): ObjectId {
    const [page, slot] = [object >> PAGE_BITS, object & SLOT_MASK];
    const stored = this.getPage(format, page) as Int32Array;
    return this.getOpenLists(format, page)?.get(slot)?.toArray()[index] ?? stored[stored[slot] + index];
  }

  getListSize(format: ColumnFormat, object: ObjectId): number {
    const [page, slot] = [object >> PAGE_BITS, object & SLOT_MASK];
    const bounds = this.getPage(format, page) as Int32Array;
    return this.getOpenLists(format, page)?.get(slot)?.size ?? bounds[slot + 1] - bounds[slot];
  }

  /** Returns the mutable target list of `object`. If `targets` is passed, it replaces the list's contents. */
  openList(format: ColumnFormat, object: ObjectId, targets?: ObjectId[]): DraftList {
    const [page, slot] = [object >> PAGE_BITS, object & SLOT_MASK];
    const pages = getOrCompute(this.lists, format.index, () => new Map<number, Map<number, DraftList>>());
    const lists = getOrCompute(pages, page, () => new Map<number, DraftList>());
    if (targets) lists.set(slot, new DraftList(targets));
    return getOrCompute(lists, slot, () => new DraftList(readTargets(this.getPage(format, page) as Int32Array, slot)));
  }

  /**
   * Returns the mutable target lists created so far for one many-valued reference, whose storage `format` describes.
   * Covers only the objects in the block of 1,024 ids with the index `page`, and is keyed by the object's offset in
   * that block.
   */
  getOpenLists(format: ColumnFormat, page: number): ReadonlyMap<number, DraftList> | undefined {
    return this.lists.get(format.index)?.get(page);
  }

  /**
   * Returns the indexes of the pages (blocks of 1,024 objects) in which the values of one feature may have been edited
   * since the last `commit`.
   */
  getChangedPages({ index, layout }: ColumnFormat): Iterable<number> {
    return (layout === 'objects' ? this.lists : this.copies).get(index)?.keys() ?? [];
  }

  /**
   * Applies all pending writes, replaces the state's other fields with those in `rest`, and returns the resulting
   * state, which becomes the new `base`. Returns `base` itself if nothing changed.
   */
  commit(rest: Partial<StateData>): State {
    const { metamodel, data } = this.base;
    const hasPendingWrites = this.headers.size + this.copies.size + this.lists.size > 0;
    const changedParts = Object.entries(rest).filter(([key, part]) => part !== data[key as keyof StateData]);
    if (!hasPendingWrites && changedParts.length === 0) return this.base;
    const extended = this.extendColumns();
    for (const [index, pages] of this.lists) {
      const column = extended[index]!;
      const copies = [...pages].map(
        ([page, lists]) => [page, rebuildListPage(column[page] as Int32Array, lists)] as const,
      );
      this.copies.set(index, new Map(copies));
    }
    const columns = [...this.copies].map(
      ([index, copies]) => [index, replaceEntries(extended[index]!, copies)] as const,
    );
    if (this.headers.size > 0) changedParts.push(['pages', replaceEntries(data.pages, this.headers)]);
    const next = replaceEntries(data, [...changedParts, ['columns', replaceEntries(extended, columns)]]);
    for (const pending of [this.headers, this.copies, this.lists]) pending.clear();
    if (next !== data) this.base = inheritLineage(this.base, new State(metamodel, next));
    return this.base;
  }

  /**
   * Returns the columns (per-feature storage arrays) of the last committed state, `base`, extended with default values
   * for the pages (blocks of object ids) that have been allocated since that commit.
   */
  private extendColumns(): readonly (Column | undefined)[] {
    const { metamodel, data } = this.base;
    if (this.pageCount === data.pages.length) return data.columns;
    const columns = data.columns.map((column) => column?.slice());
    for (let page = data.pages.length; page < this.pageCount; page++) {
      addBlankPages(columns, page, metamodel.classes[this.getHeader(page)!.classId].allFeatures);
    }
    return columns;
  }
}
