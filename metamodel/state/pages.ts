// The storage layout of a state. Each feature has a column with its values for all objects, split into pages of 1,024
// slots. An object id is a page index in the high bits and a slot in the low bits. All objects with one page index have
// the same class, so a column needs pages only for the classes that have its feature, and an id determines the class.
import { isMany, isReference, type Feature } from '../elements.js';
import type { Value } from '../values.js';
import { NO_OBJECT, PAGE_SIZE, type ObjectId } from './object-id.js';

export {
  getPageIndex,
  getSlot,
  NO_OBJECT,
  PAGE_BITS,
  PAGE_SIZE,
  SLOT_MASK,
  toObjectId,
  type ObjectId,
} from './object-id.js';

/**
 * The representation of a page: the array that stores one feature's values for `PAGE_SIZE` objects, one per slot.
 * - `object`: an Int32Array of targets, with `NO_OBJECT` for null.
 * - `objects`: an Int32Array that starts with `PAGE_SIZE + 1` offsets into itself, which delimit each slot's targets.
 * - `int`, `double`, `flag`: an Int32Array, Float64Array or Uint8Array of non-nullable values.
 * - `value`: an array of values.
 * - `values`: an array of arrays of values.
 */
export type Layout = 'object' | 'objects' | 'int' | 'double' | 'flag' | 'value' | 'values';

export type Page = Int32Array | Float64Array | Uint8Array | unknown[];
export type Column = Page[];

export interface ColumnFormat {
  /** The index of the column in `StateData.columns`. */
  readonly index: number;
  readonly layout: Layout;
  /**
   * A page (the values of one feature for 1,024 objects) in which every object has the default value. It is shared
   * between states and must not be modified.
   */
  readonly blank: Page;
}

const NO_VALUES: readonly Value[] = [];

const BLANK: Readonly<Record<Layout, Page>> = {
  object: new Int32Array(PAGE_SIZE).fill(NO_OBJECT),
  objects: new Int32Array(PAGE_SIZE + 1).fill(PAGE_SIZE + 1),
  int: new Int32Array(PAGE_SIZE),
  double: new Float64Array(PAGE_SIZE),
  flag: new Uint8Array(PAGE_SIZE),
  value: Array.from({ length: PAGE_SIZE }, () => null),
  values: Array.from({ length: PAGE_SIZE }, () => NO_VALUES),
};

function createColumnFormat(index: number, layout: Layout, initial: Value = null): ColumnFormat {
  const isBlank = initial === null || (layout !== 'value' && !initial);
  const blank = isBlank ? BLANK[layout] : (BLANK[layout].slice() as unknown[]).fill(initial);
  return { index, layout, blank };
}

/** The bookkeeping fields that every object has, whatever its class. Each is stored in a column, like a feature. */
export const SYSTEM = {
  alive: createColumnFormat(0, 'flag'),
  container: createColumnFormat(1, 'object'),
  /** The id of the containment feature that contains the object. */
  containingFeature: createColumnFormat(2, 'int'),
  /** An index into `StateData.documents`. */
  document: createColumnFormat(3, 'int'),
  /** The object's line in its source file, or 0 if it was not loaded from a file. */
  line: createColumnFormat(4, 'int'),
  /** The object's xmi:id or, for a UML or USE object, its object name. */
  label: createColumnFormat(5, 'value'),
  /** Content of the source file that the metamodel does not describe, preserved for lossless saving. */
  extras: createColumnFormat(6, 'value'),
  /**
   * A permanent identity for an object that an edit created, or 0 for one loaded from a file. Two independent edits of
   * one state may give different new objects the same id, but never the same uid.
   */
  uid: createColumnFormat(7, 'double'),
} as const;

const SYSTEM_COLUMNS = Object.values(SYSTEM);

function selectLayout(feature: Feature): Layout {
  if (isReference(feature)) return isMany(feature) ? 'objects' : 'object';
  if (isMany(feature)) return 'values';
  if (feature.nullable || feature.type?.kind !== 'datatype') return 'value';
  const { primitive, bits = Infinity } = feature.type;
  if (primitive === 'Integer' && bits <= 32) return 'int';
  if (primitive === 'Real') return 'double';
  return primitive === 'Boolean' ? 'flag' : 'value';
}

const formats = new WeakMap<Feature, ColumnFormat>();

export function getColumnFormat(feature: Feature): ColumnFormat {
  let cached = formats.get(feature);
  if (!cached) {
    const initial = isMany(feature) ? null : feature.defaultValue;
    formats.set(
      feature,
      (cached = createColumnFormat(SYSTEM_COLUMNS.length + 2 * feature.id, selectLayout(feature), initial)),
    );
  }
  return cached;
}

/** Returns the format of the column that records whether an unsettable `feature` has been assigned. */
export function getAssignedFlagFormat(feature: Feature): ColumnFormat {
  return createColumnFormat(getColumnFormat(feature).index + 1, 'flag');
}

/**
 * A feature's column (its array of storage pages) needs no page at the indexes of classes without that feature. Those
 * holes are filled with a shared default page, because V8 reads arrays without holes faster. To bound memory use,
 * filling stops once the column count times the page count reaches this limit.
 */
const MAX_PADDING_ENTRIES = 2 ** 21;

/**
 * Sets up storage for a new block of 1,024 object ids, whose index is `page`. Sets `column[page]` to an array of
 * default values in the column (value storage) of each of `features` and of each built-in per-object field in `SYSTEM`.
 */
export function addBlankPages(columns: (Column | undefined)[], page: number, features: readonly Feature[]): void {
  const assigned = features.filter((feature) => feature.unsettable).map(getAssignedFlagFormat);
  for (const { index, blank } of [...SYSTEM_COLUMNS, ...features.map(getColumnFormat), ...assigned]) {
    while (columns.length <= index) columns.push(undefined);
    const column = (columns[index] ??= []);
    if (columns.length * page < MAX_PADDING_ENTRIES) while (column.length < page) column.push(blank);
    column[page] ??= blank;
  }
}

/**
 * Returns the target ids of the object at position `slot` in `page`, which packs the lists of a many-valued reference:
 * `page[slot]` and `page[slot + 1]` are the start and end offsets of the list within `page`.
 */
export function readTargets(page: Int32Array, slot: number): ObjectId[] {
  const targets: ObjectId[] = [];
  for (let offset = page[slot], end = page[slot + 1]; offset < end; offset++) targets.push(page[offset]);
  return targets;
}

export function toObjectOrNull(cell: ObjectId): ObjectId | null {
  return cell === NO_OBJECT ? null : cell;
}

/**
 * Returns `values`, the values of `reference`, without nulls. Only a USE attribute whose type is a collection of
 * objects can contain null.
 */
export function omitNullElements(values: readonly Value[], reference: Feature): readonly ObjectId[] {
  return (reference.allowsNullElements ? values.filter((value) => value !== null) : values) as readonly ObjectId[];
}
