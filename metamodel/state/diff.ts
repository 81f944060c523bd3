// Finds the differences between two states in which equal ids denote the same object. An edited state shares its
// unmodified storage arrays (pages) with the original, and shared arrays are not scanned.
import { Decimal } from 'decimal.js';
import type { Feature } from '../elements.js';
import type { Metamodel } from '../metamodel.js';
import { getOrCompute } from '../support/cache.js';
import { BoxedObject, Collection, IntegralReal, Tuple, type Value } from '../values.js';
import {
  getAssignedFlagFormat,
  getColumnFormat,
  PAGE_BITS,
  PAGE_SIZE,
  SYSTEM,
  type ColumnFormat,
  type ObjectId,
  type Page,
} from './pages.js';
import type { State } from './state.js';

/**
 * Returns a canonical string for `cell`, the stored value or values of one feature of one object. Two cells yield the
 * same string if and only if they are equal.
 */
export function computeCellKey(cell: unknown): string {
  if (typeof cell === 'string') return JSON.stringify(cell);
  if (typeof cell !== 'object' || cell === null) return String(cell);
  if (Array.isArray(cell)) return `[${cell.map(computeCellKey).join()}]`;
  if (cell instanceof Date) return `@${cell.getTime()}`;
  if (cell instanceof IntegralReal) return `${cell.value}.0`;
  if (Decimal.isDecimal(cell)) return `${cell.toString()}d`;
  if (cell instanceof BoxedObject) return `#${cell.object as number}`;
  if (cell instanceof Tuple) return `(${computeCellKey(cell.names)}${computeCellKey(cell.values)})`;
  if (cell instanceof Collection) {
    const items = cell.items.map(computeCellKey);
    return `${cell.kind}{${(cell.kind === 'Set' || cell.kind === 'Bag' ? items.sort() : items).join()}}`;
  }
  return `::${(cell as Extract<Value, { kind: 'literal' }>).name}`;
}

/** Whether two stored values, or arrays of values, are equal. */
export function isSameCell(first: unknown, second: unknown): boolean {
  if (first === second || Object.is(first, second)) return true;
  return typeof first === 'object' && typeof second === 'object' && computeCellKey(first) === computeCellKey(second);
}

export interface ColumnChange {
  readonly format: ColumnFormat;
  /**
   * The feature whose values changed. Undefined if the change is in a per-object field of `SYSTEM`, such as the
   * container or the xmi:id.
   */
  readonly feature?: Feature;
  /**
   * The ids, in ascending order, of the objects whose value in this column (one feature or system field) differs
   * between the two compared states. An object that is missing from a state counts as having the default value there.
   */
  readonly objects: readonly ObjectId[];
}

const SYSTEM_FORMATS: readonly ColumnFormat[] = Object.values(SYSTEM);

/**
 * Returns the storage format of the column at `index` in `StateData.columns`, and the feature that it belongs to. The
 * `SYSTEM` columns come first, then two per feature: its values and its "is set" flags.
 */
function describeColumn(metamodel: Metamodel, index: number): Omit<ColumnChange, 'objects'> {
  if (index < SYSTEM_FORMATS.length) return { format: SYSTEM_FORMATS[index] };
  const feature = metamodel.features[(index - SYSTEM_FORMATS.length) >> 1];
  return {
    feature,
    format: getColumnFormat(feature).index === index ? getColumnFormat(feature) : getAssignedFlagFormat(feature),
  };
}

function addChangedCells(
  before: Page,
  after: Page,
  firstObject: ObjectId,
  changed: ObjectId[],
  isSame: typeof isSameCell,
): void {
  for (let slot = 0; slot < PAGE_SIZE; slot++) {
    if (before[slot] !== after[slot] && !isSame(before[slot], after[slot])) changed.push(firstObject | slot);
  }
}

function addChangedLists(before: Int32Array, after: Int32Array, firstObject: ObjectId, changed: ObjectId[]): void {
  for (let slot = 0; slot < PAGE_SIZE; slot++) {
    const end = before[slot + 1];
    const shift = after[slot] - before[slot];
    const hasSameLength = after[slot + 1] === end + shift;
    let offset = before[slot];
    while (hasSameLength && offset < end && before[offset] === after[offset + shift]) offset++;
    if (!hasSameLength || offset < end) changed.push(firstObject | slot);
  }
}

/**
 * Returns the objects whose value differs between `before` and `after` in the column (the storage of one feature or
 * `SYSTEM` field) that `format` identifies. `SYSTEM.extras`, the unmodeled file content kept for saving, is compared by
 * identity, so equal content may be reported as changed.
 */
export function findChangedObjects(before: State, after: State, format: ColumnFormat): ObjectId[] {
  const [beforeEntries, afterEntries] = [before.getColumn(format), after.getColumn(format)];
  const changed: ObjectId[] = [];
  if (beforeEntries === afterEntries) return changed;
  for (let page = 0, pageCount = Math.max(beforeEntries.length, afterEntries.length); page < pageCount; page++) {
    if (beforeEntries[page] === afterEntries[page]) continue;
    const [from, to] = [beforeEntries[page] ?? format.blank, afterEntries[page] ?? format.blank];
    if (from === to) continue;
    if (format.layout === 'objects') addChangedLists(from as Int32Array, to as Int32Array, page << PAGE_BITS, changed);
    else addChangedCells(from, to, page << PAGE_BITS, changed, format === SYSTEM.extras ? Object.is : isSameCell);
  }
  return changed;
}

/**
 * Returns the changed objects for each column (the storage of one feature or `SYSTEM` field) that `isRelevant` accepts.
 * Skips `SYSTEM.extras`, the unmodeled file content kept for saving, which only the serializers can interpret.
 */
export function findChangedColumns(
  before: State,
  after: State,
  isRelevant?: (format: ColumnFormat) => boolean,
): ColumnChange[] {
  const [beforeEntries, afterEntries] = [before.data.columns, after.data.columns];
  const changes: ColumnChange[] = [];
  for (let index = 0, count = Math.max(beforeEntries.length, afterEntries.length); index < count; index++) {
    if (beforeEntries[index] === afterEntries[index] || index === SYSTEM.extras.index) continue;
    const column = describeColumn(after.metamodel, index);
    const objects = isRelevant?.(column.format) === false ? [] : findChangedObjects(before, after, column.format);
    if (objects.length > 0) changes.push({ ...column, objects });
  }
  return changes;
}

/**
 * Whether the states can be compared id by id: they have the same metamodel, and each page (block of 1,024 object ids)
 * that both have allocated holds the same class and is excluded from `allInstances()` (`hidden`) in both or in neither.
 */
export function hasCompatiblePages(first: State, second: State): boolean {
  const [pages, others] = [first.data.pages, second.data.pages];
  if (first.metamodel !== second.metamodel) return false;
  if (pages === others) return true;
  for (let page = 0, count = Math.min(pages.length, others.length); page < count; page++) {
    if (pages[page] === others[page]) continue;
    if (pages[page].classId !== others[page].classId || pages[page].hidden !== others[page].hidden) return false;
  }
  return true;
}

/**
 * Returns the ids of all objects of `state` in ascending order. Unlike `State.getObjects`, it includes the objects that
 * represent metamodel elements, such as EClasses.
 */
export function listAllObjects(state: State): ObjectId[] {
  const objects: ObjectId[] = [];
  state.data.pages.forEach(({ size }, page) => {
    const alive = state.getColumn(SYSTEM.alive)[page];
    for (let slot = 0; slot < size; slot++) if (alive[slot] === 1) objects.push((page << PAGE_BITS) | slot);
  });
  return objects;
}

/**
 * Compares two states' lists of `DanglingReference`s (unresolved `href`s) or of `OverflowLink`s (links that violate an
 * end's upper bound of 1 or its uniqueness). Returns the old and new entries of each (object, feature) pair that
 * differs.
 */
export function findChangedLinkEntries<T extends { readonly object: ObjectId; readonly featureId: number }>(
  before: readonly T[] = [],
  after: readonly T[] = [],
): { object: ObjectId; featureId: number; from: T[]; to: T[] }[] {
  if (before === after) return [];
  const groups = new Map<string, { object: ObjectId; featureId: number; from: T[]; to: T[] }>();
  const getGroup = ({ object, featureId }: T): { from: T[]; to: T[] } => {
    const key = `${object} ${featureId}`;
    return getOrCompute(groups, key, () => ({ object, featureId, from: [], to: [] }));
  };
  for (const entry of before) getGroup(entry).from.push(entry);
  for (const entry of after) getGroup(entry).to.push(entry);
  return [...groups.values()].filter(({ from, to }) => JSON.stringify(from) !== JSON.stringify(to));
}
