import { isMany, type Class, type Feature, type Type } from '../elements.js';
import type { Metamodel } from '../metamodel.js';
import { getOrCompute } from '../support/cache.js';
import { Collection, type Value } from '../values.js';
import {
  getAssignedFlagFormat,
  getColumnFormat,
  NO_OBJECT,
  omitNullElements,
  PAGE_BITS,
  readTargets,
  SLOT_MASK,
  SYSTEM,
  toObjectOrNull,
  type Column,
  type ColumnFormat,
  type ObjectId,
} from './pages.js';

export interface PageHeader {
  readonly classId: number;
  /**
   * The number of object ids allocated in this page (block of 1,024 ids), including those of destroyed objects. The id
   * of a destroyed object is never given to a different object.
   */
  readonly size: number;
  /**
   * True if the objects in this page (block of 1,024 ids) are reachable by navigation but excluded from
   * `allInstances()`: objects that represent metamodel elements, such as EClasses, and OCL shadow objects.
   */
  readonly hidden: boolean;
}

export interface Document {
  /**
   * The file path as the user supplied it or, for a file found through a reference, relative to the working directory.
   */
  readonly name: string;
  /** The absolute URI of the document. It is the base URI for the relative references in the document. */
  readonly uri: string;
  /**
   * Why the document was loaded. `named`: the user gave it as an input, and its objects are validated. `referenced`:
   * another document refers to it. `metamodel`: its objects represent metamodel elements, such as EClasses, and are
   * excluded from `allInstances()`.
   */
  readonly role: 'named' | 'referenced' | 'metamodel';
  /** How the document's objects are identified: by file and URI fragment (EMF), or by name alone (UML and USE). */
  readonly naming: 'fragment' | 'plain';
  readonly roots: readonly ObjectId[];
  /**
   * True if the document is a UML file whose elements (classes, properties and so on) and stereotype applications were
   * loaded as objects, so that OCL can query them.
   */
  readonly hasUmlElements?: boolean;
  /** File content other than objects, preserved for lossless saving. */
  readonly extras?: unknown;
}

/**
 * An unresolved `href` in a reference of `object`. It is not stored among the reference's targets, but counts towards
 * its multiplicity.
 */
export interface DanglingReference {
  readonly object: ObjectId;
  readonly featureId: number;
  /** The index of the unresolved reference in the feature's target list. */
  readonly index: number;
  readonly href: string;
}

/**
 * A link of a binary association that the reference `featureId` of `object` cannot store: a second target at a
 * single-valued end, or a duplicate at a unique end. It is kept separately so that validation can report it.
 */
export interface OverflowLink {
  readonly object: ObjectId;
  readonly featureId: number;
  readonly target: ObjectId;
}

/**
 * The contents of a state as plain data. Each feature's values are split into arrays (pages) that cover 1,024 objects
 * each, so that an edited state can replace some of the arrays and share the others with the original.
 */
export interface StateData {
  readonly pages: readonly PageHeader[];
  readonly columns: readonly (Column | undefined)[];
  readonly documents: readonly Document[];
  readonly dangling: readonly DanglingReference[];
  readonly overflowLinks?: readonly OverflowLink[];
  /** The variables assigned by SOIL scripts. */
  readonly variables?: ReadonlyMap<string, TypedValue>;
  /** For each class, the number in the last object name that a SOIL script generated, such as 3 for `Person3`. */
  readonly nameCounters?: ReadonlyMap<Class, number>;
  /** The EClass object that describes each class, indexed by class id. */
  readonly metaObjects: readonly (ObjectId | undefined)[];
}

const NO_PAGES: Column = [];

/** An immutable graph of objects. */
export class State {
  /** An identity token shared by all states that derive from one another by edits. Access it through lineage.ts. */
  lineageId: object | undefined;
  private readonly extents = new Map<Class, readonly ObjectId[]>();
  private pagesByClass: Map<number, number[]> | undefined;

  constructor(
    readonly metamodel: Metamodel,
    readonly data: StateData,
  ) {}

  /**
   * Returns the storage of one feature for all objects, for bulk reads: the value of `object` is in the array at
   * `getPageIndex(object)`. The arrays must not be modified.
   */
  getColumn(format: ColumnFormat): Column {
    return this.data.columns[format.index] ?? NO_PAGES;
  }

  /** An exclusive upper bound on the object ids of this state: the length of an array indexed by object. */
  get objectIdLimit(): number {
    return this.data.pages.length << PAGE_BITS;
  }

  /** Returns the description of the page (block of 1,024 ids of one class) that `object` belongs to. */
  getPageHeader(object: ObjectId): PageHeader {
    return this.data.pages[object >> PAGE_BITS];
  }

  has(object: ObjectId): boolean {
    return this.getColumn(SYSTEM.alive)[object >> PAGE_BITS]?.[object & SLOT_MASK] === 1;
  }

  getClass(object: ObjectId): Class {
    return this.metamodel.classes[this.data.pages[object >> PAGE_BITS].classId];
  }

  /** Returns the instances of `type` and its subclasses, in ascending order. */
  getExtent(type: Class): readonly ObjectId[] {
    let extent = this.extents.get(type);
    if (!extent) this.extents.set(type, (extent = this.collectObjects(this.getExtentPages(type))));
    return extent;
  }

  /**
   * Returns the ids of all objects in ascending order, except those excluded from `allInstances()`, such as the EClass
   * objects that represent the metamodel.
   */
  getObjects(): ObjectId[] {
    return this.collectObjects(this.data.pages.flatMap((header, page) => (header.hidden ? [] : [page])));
  }

  /**
   * Returns the ascending indexes of the pages (blocks of 1,024 object ids) that hold the instances of `type` and its
   * subclasses.
   */
  getExtentPages(type: Class): number[] {
    const pagesByClass = (this.pagesByClass ??= groupVisiblePagesByClass(this.data.pages));
    return type.descendants.flatMap(({ id }) => pagesByClass.get(id) ?? []).sort((a, b) => a - b);
  }

  /** Returns the stored value of `feature`, which must be a single-valued feature of the class of `object`. */
  getValue(object: ObjectId, feature: Feature): Value {
    const format = getColumnFormat(feature);
    const cell = this.getCell(format, object) as Value;
    if (format.layout === 'object') return cell === NO_OBJECT ? null : cell;
    return format.layout === 'flag' ? cell === 1 : cell;
  }

  /** Returns the stored values of `feature` as an array, which is empty for a single-valued feature that is null. */
  getValues(object: ObjectId, feature: Feature): readonly Value[] {
    if (!isMany(feature)) {
      const value = this.getValue(object, feature);
      return value === null ? [] : [value];
    }
    const format = getColumnFormat(feature);
    if (format.layout === 'values') return this.getCell(format, object) as Value[];
    const cells = this.getTargetCells(object, feature);
    return feature.allowsNullElements ? cells.map(toObjectOrNull) : cells;
  }

  /** Returns the objects that `reference` refers to, without its null elements. */
  getTargets(object: ObjectId, reference: Feature): readonly ObjectId[] {
    return omitNullElements(this.getValues(object, reference), reference);
  }

  /** Returns the stored list of a many-valued `reference`, in which a null element is `NO_OBJECT`. */
  getTargetCells(object: ObjectId, reference: Feature): ObjectId[] {
    const page = this.getColumn(getColumnFormat(reference))[object >> PAGE_BITS];
    return readTargets(page as Int32Array, object & SLOT_MASK);
  }

  /** Whether the unsettable `feature` has been assigned. */
  isAssigned(object: ObjectId, feature: Feature): boolean {
    return this.getCell(getAssignedFlagFormat(feature), object) === 1;
  }

  getContainer(object: ObjectId): ObjectId | null {
    const container = this.getCell(SYSTEM.container, object) as ObjectId;
    return container === NO_OBJECT ? null : container;
  }

  getContainingFeature(object: ObjectId): Feature | undefined {
    if (this.getContainer(object) === null) return undefined;
    return this.metamodel.features[this.getCell(SYSTEM.containingFeature, object) as number];
  }

  getContents(object: ObjectId): ObjectId[] {
    return this.getClass(object).allFeatures.flatMap((feature) =>
      feature.containment ? this.getTargets(object, feature) : [],
    );
  }

  getDocument(object: ObjectId): Document {
    return this.data.documents[this.getCell(SYSTEM.document, object) as number];
  }

  getLine(object: ObjectId): number | undefined {
    return (this.getCell(SYSTEM.line, object) as number) || undefined;
  }

  getLabel(object: ObjectId): string | null {
    return this.getCell(SYSTEM.label, object) as string | null;
  }

  /**
   * Returns the stored value of `object` for the feature or `SYSTEM` field that `format` identifies, without decoding
   * it: a Boolean may be 0 or 1, and a null reference is `NO_OBJECT`.
   */
  getCell(format: ColumnFormat, object: ObjectId): unknown {
    return this.getColumn(format)[object >> PAGE_BITS][object & SLOT_MASK];
  }

  private collectObjects(pages: readonly number[]): ObjectId[] {
    const objects = new Array<ObjectId>(pages.reduce((sum, page) => sum + this.data.pages[page].size, 0));
    let count = 0;
    for (const page of pages) count = this.copyObjects(page, objects, count);
    objects.length = count;
    return objects;
  }

  private copyObjects(page: number, objects: ObjectId[], count: number): number {
    const alive = this.getColumn(SYSTEM.alive)[page] as Uint8Array;
    for (let slot = 0, size = this.data.pages[page].size; slot < size; slot++) {
      if (alive[slot] === 1) objects[count++] = (page << PAGE_BITS) | slot;
    }
    return count;
  }
}

function groupVisiblePagesByClass(pages: readonly PageHeader[]): Map<number, number[]> {
  const byClass = new Map<number, number[]>();
  pages.forEach(({ classId, hidden }, page) => {
    if (hidden) return;
    getOrCompute(byClass, classId, () => []).push(page);
  });
  return byClass;
}

export interface TypedValue {
  readonly value: Value;
  readonly type: Type;
}

/**
 * Returns the value of a SOIL script variable without the objects that have been destroyed since it was assigned. They
 * are removed from a collection, and a single destroyed object becomes null.
 */
export function removeDestroyedObjects(
  state: { has(object: ObjectId): boolean },
  variable: TypedValue | undefined,
): TypedValue | undefined {
  if (!variable) return undefined;
  const { value, type } = variable;
  if (type.kind === 'class') return value === null || state.has(value as ObjectId) ? variable : { value: null, type };
  if (!(value instanceof Collection && type.kind === 'collection' && type.element.kind === 'class')) return variable;
  const isAlive = (object: Value): boolean => object === null || state.has(object as ObjectId);
  return value.items.every(isAlive)
    ? variable
    : { value: new Collection(value.kind, value.items.filter(isAlive)), type };
}
