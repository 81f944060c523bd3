// Shadow objects, which the OCL expression `Class{feature = value}` creates. They get ids above those of the state's
// objects and are stored in private copies of its per-feature arrays, so the JavaScript compiled from OCL reads them
// like any other object.
import { formatFeatureName, type Class, type Feature } from '../elements.js';
import { LIMITS } from '../support/limits.js';
import { OclError } from '../support/ocl-error.js';
import type { Value } from '../values.js';
import {
  addBlankPages,
  getAssignedFlagFormat,
  getColumnFormat,
  getPageIndex,
  getSlot,
  PAGE_SIZE,
  SYSTEM,
  toObjectId,
  type Column,
  type ColumnFormat,
  type ObjectId,
} from './pages.js';
import { State, type PageHeader } from './state.js';

/** The feature values of a shadow object, as given in `Class{feature = value}`. A many-valued feature has an array. */
export type ShadowValues = ReadonlyMap<Feature, Value | readonly Value[]>;

/**
 * A view of a state to which the objects created by OCL shadow expressions (`Class{feature = value}`) can be added.
 * They are excluded from `allInstances()`, and setting their references does not update opposites or containers.
 */
export class ShadowObjectStore {
  private readonly columns: (Column | undefined)[] = [];
  private readonly lastPageByClass = new Map<Class, number>();
  private readonly ownPages = new Set<unknown>();
  private classIds: Int32Array | undefined;
  private extendedState: State | undefined;

  /**
   * `pages` describes the blocks of object ids that the state `base` uses. Objects created by an OCL shadow expression
   * (`Class{feature = value}`) get ids in the blocks after them.
   */
  constructor(
    private readonly base: State,
    private readonly pages: readonly PageHeader[],
    private readonly baseClassIds: () => Int32Array,
  ) {}

  /**
   * Returns a copy of `StateData.columns[index]`, the array that stores one feature's values, extended with the values
   * of the shadow objects (those created by `Class{...}` expressions). The copy is updated in place when shadow objects
   * are added, so callers may keep it.
   */
  getColumn(index: number): Column {
    return (this.columns[index] ??= this.base.data.columns[index]?.slice() ?? []);
  }

  /**
   * Returns the class id of the objects in each page (block of 1,024 object ids). The array is updated in place when
   * shadow objects are added, so callers may keep it.
   */
  getClassIdsByPage(): Int32Array {
    if (!this.classIds) {
      this.classIds = new Int32Array(this.pages.length + LIMITS.shadowPages);
      this.classIds.set(this.baseClassIds());
    }
    return this.classIds;
  }

  /**
   * If `object` was created by a shadow expression, returns the extended copy of the state from which it can be read.
   * Returns `undefined` for an ordinary object.
   */
  findState(object: ObjectId): State | undefined {
    return getPageIndex(object) >= this.pages.length ? this.extendedState : undefined;
  }

  createObject(type: Class, values: ShadowValues, label: string): ObjectId {
    for (const [feature, value] of values) {
      if (getColumnFormat(feature).layout === 'int' && value !== null && value !== (Number(value) | 0))
        throw new OclError({ message: `${value} is out of the range of ${formatFeatureName(feature)}.` });
    }
    const object = this.allocateObject(type);
    this.writeCell(SYSTEM.alive, object, 1);
    this.writeCell(SYSTEM.document, object, this.base.data.documents.length);
    this.writeCell(SYSTEM.label, object, label);
    for (const feature of type.allFeatures) {
      const [format, value] = [getColumnFormat(feature), values.get(feature)];
      if (format.layout === 'objects')
        this.appendTargets(
          format,
          object,
          ((value ?? []) as Value[]).filter((target) => target !== null) as ObjectId[],
        );
      // Only the `value` layout, a plain array, can store null. With any other layout, such as an Int32Array, a null
      // `value` leaves the feature at its default.
      else if (value !== undefined && (value !== null || format.layout === 'value'))
        this.writeCell(format, object, value);
      if (value !== undefined && feature.unsettable) this.writeCell(getAssignedFlagFormat(feature), object, 1);
    }
    return object;
  }

  private allocateObject(type: Class): ObjectId {
    const pages = (this.extendedState ??= this.createExtendedState()).data.pages as PageHeader[];
    let page = this.lastPageByClass.get(type);
    if (page === undefined || pages[page].size === PAGE_SIZE) {
      page = pages.length;
      if (page - this.pages.length === LIMITS.shadowPages)
        throw new OclError({ message: `Shadow objects fill more than ${LIMITS.shadowPages} pages of ${PAGE_SIZE}.` });
      pages.push({ classId: type.id, size: 0, hidden: true });
      this.getClassIdsByPage()[page] = type.id;
      addBlankPages(this.columns, page, type.allFeatures);
      this.lastPageByClass.set(type, page);
    }
    const { size } = pages[page];
    pages[page] = { ...pages[page], size: size + 1 };
    return toObjectId(page, size);
  }

  private createExtendedState(): State {
    const { metamodel, data } = this.base;
    for (let index = 0; index < data.columns.length; index++) this.getColumn(index);
    const document = { name: '', uri: '', role: 'metamodel', naming: 'plain', roots: [] } as const;
    const documents = [...data.documents, document];
    return new State(metamodel, { ...data, pages: [...this.pages], columns: this.columns, documents });
  }

  private writeCell({ index }: ColumnFormat, object: ObjectId, value: unknown): void {
    const [column, page] = [this.getColumn(index), getPageIndex(object)];
    // Copy on first write: a new page is an array of default values that is shared with other states.
    if (!this.ownPages.has(column[page])) this.ownPages.add((column[page] = column[page].slice()));
    (column[page] as unknown[])[getSlot(object)] = value;
  }

  private appendTargets({ index }: ColumnFormat, object: ObjectId, targets: readonly ObjectId[]): void {
    const [column, pageIndex, slot] = [this.getColumn(index), getPageIndex(object), getSlot(object)];
    let page = column[pageIndex] as Int32Array;
    const end = page[slot] + targets.length;
    if (end > page.length) {
      const grown = new Int32Array(2 * end);
      grown.set(page);
      column[pageIndex] = page = grown;
    }
    // `page` holds `PAGE_SIZE + 1` list offsets followed by the target ids. If it has only the offsets, it is the
    // shared array of empty lists, which must not be modified. Nothing is lost by returning: a non-empty `targets`
    // would have caused `page` to be reallocated above.
    if (page.length === PAGE_SIZE + 1) return;
    page.set(targets, page[slot]);
    page[slot + 1] = end;
  }
}
