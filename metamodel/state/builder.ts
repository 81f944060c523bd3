import type { Class, Feature } from '../elements.js';
import type { Metamodel } from '../metamodel.js';
import type { Value } from '../values.js';
import { compactListPage, LinkBuffer, ListInterner } from './list-builders.js';
import {
  addBlankPages,
  getAssignedFlagFormat,
  getColumnFormat,
  NO_OBJECT,
  PAGE_BITS,
  PAGE_SIZE,
  SLOT_MASK,
  SYSTEM,
  type Column,
  type ColumnFormat,
  type ObjectId,
} from './pages.js';
import { State, type DanglingReference, type Document, type OverflowLink, type StateData } from './state.js';

/**
 * Builds a `State` (an immutable snapshot of a model's objects) by mutation, as when loading a file. It performs no
 * checks: the caller is responsible for value types and opposite references.
 */
export class StateBuilder {
  readonly documents: (Document & { readonly roots: ObjectId[] })[] = [];
  readonly dangling: DanglingReference[] = [];
  readonly overflowLinks: OverflowLink[] = [];
  readonly metaObjects: (ObjectId | undefined)[] = [];
  private readonly pages: { classId: number; size: number; hidden: boolean }[] = [];
  private readonly columns: (Column | undefined)[] = [];
  /**
   * Objects are stored in fixed-size pages, each for one class. This is the index of the page being filled for each
   * class, at `2 * classId`, or at `2 * classId + 1` for objects that represent metamodel elements.
   */
  private readonly openPages: (number | undefined)[] = [];
  private readonly linkBuffers: (LinkBuffer | undefined)[] = [];
  private readonly lists: (ListInterner | undefined)[] = [];
  private readonly formats: (ColumnFormat | undefined)[] = [];

  constructor(readonly metamodel: Metamodel) {}

  /** Adds a document and returns its index in `documents`. */
  addDocument(document: Omit<Document, 'roots'>): number {
    return this.documents.push({ ...document, roots: [] }) - 1;
  }

  createObject(type: Class, document: number, line = 0): ObjectId {
    const page = this.getOpenPage(type, this.documents[document].role === 'metamodel');
    const object = (page << PAGE_BITS) | this.pages[page].size++;
    this.setCell(SYSTEM.alive, object, 1);
    if (document !== 0) this.setCell(SYSTEM.document, object, document);
    if (line !== 0) this.setCell(SYSTEM.line, object, line);
    return object;
  }

  getClass(object: ObjectId): Class {
    return this.metamodel.classes[this.pages[object >> PAGE_BITS].classId];
  }

  /** Sets a single-valued feature, or appends to a many-valued one. */
  addValue(object: ObjectId, feature: Feature, value: Value): void {
    const format = (this.formats[feature.id] ??= getColumnFormat(feature));
    if (format.layout === 'objects')
      (this.linkBuffers[format.index] ??= new LinkBuffer()).add(object, value as ObjectId);
    else if (format.layout === 'values') this.appendAttributeValue(format, object, value);
    else this.setCell(format, object, format.layout === 'object' ? (value ?? NO_OBJECT) : value);
    if (feature.unsettable) this.setCell(getAssignedFlagFormat(feature), object, 1);
    if (feature.containment && value !== null && (value as ObjectId) >= 0)
      this.setContainer(object, feature, value as ObjectId);
  }

  /** Records that `container` contains `child` through `feature`. */
  setContainer(container: ObjectId, feature: Feature, child: ObjectId): void {
    this.setCell(SYSTEM.container, child, container);
    this.setCell(SYSTEM.containingFeature, child, feature.id);
  }

  /** Removes all `NO_OBJECT` entries from the target lists of the reference `feature`. */
  compactLists(feature: Feature): void {
    const { layout, index } = getColumnFormat(feature);
    const column = this.columns[index] as Int32Array[];
    if (layout === 'objects') column.forEach((page, pageIndex) => (column[pageIndex] = compactListPage(page)));
  }

  /**
   * Returns the stored value of `object` in the column (the storage of one feature) that `format` describes. The column
   * must not be that of a many-valued reference.
   */
  getCell(format: ColumnFormat, object: ObjectId): unknown {
    return this.columns[format.index]![object >> PAGE_BITS][object & SLOT_MASK];
  }

  setCell(format: ColumnFormat, object: ObjectId, cell: unknown): void {
    const column = this.columns[format.index]!;
    const page = object >> PAGE_BITS;
    if (column[page] === format.blank) column[page] = format.blank.slice();
    column[page][object & SLOT_MASK] = cell;
  }

  /**
   * Returns the state built so far. The state shares its arrays with this builder, which goes on mutating them, so only
   * the result of the last call may be retained.
   */
  build(): State {
    this.linkBuffers.forEach((buffer, index) => buffer!.flushInto(this.columns[index]!));
    const { pages, columns, documents, dangling, overflowLinks, metaObjects } = this;
    return new State(this.metamodel, { pages, columns, documents, dangling, overflowLinks, metaObjects });
  }

  /**
   * Discards everything built so far, and continues from the contents of another state. Its arrays are not copied, so
   * this builder mutates them from now on.
   */
  replaceData({ pages, columns, documents, dangling, overflowLinks = [], metaObjects }: StateData): void {
    Object.assign(this, { pages, columns, documents, dangling, overflowLinks, metaObjects });
    this.openPages.length = this.linkBuffers.length = 0;
  }

  private appendAttributeValue(format: ColumnFormat, object: ObjectId, value: Value): void {
    const lists = (this.lists[format.index] ??= new ListInterner());
    this.setCell(format, object, lists.appendValue(this.getCell(format, object) as Value[], value));
  }

  private getOpenPage(type: Class, hidden: boolean): number {
    const key = 2 * type.id + Number(hidden);
    const openPage = this.openPages[key];
    if (openPage !== undefined && this.pages[openPage].size < PAGE_SIZE) return openPage;
    const page = this.pages.push({ classId: type.id, size: 0, hidden }) - 1;
    addBlankPages(this.columns, page, type.allFeatures);
    return (this.openPages[key] = page);
  }
}
