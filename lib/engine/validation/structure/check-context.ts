import type { Class, Feature } from '../../../../metamodel/elements.js';
import { getPageIndex, SYSTEM, toObjectId, type ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import type { Value } from '../../../../metamodel/values.js';
import { areAllObjectsValidated, isValidated } from '../validated-objects.js';

/**
 * Yields the objects to validate in batches, without building a list of all objects. Each batch is one storage page: a
 * block of consecutive object ids of one class.
 */
export function* generateAllBatches(state: State): Generator<Batch> {
  const includesAll = areAllObjectsValidated(state);
  for (const [page, { hidden }] of state.data.pages.entries()) {
    if (hidden) continue;
    const liveObjects = getLiveObjects(state, page);
    const objects = includesAll ? liveObjects : liveObjects.filter((object) => isValidated(state, object));
    if (objects.length > 0) yield { type: state.getClass(objects[0]), page, objects };
  }
}

/**
 * Groups `objects` into one batch per storage page (a block of object ids of one class). Omits objects that were
 * destroyed or are outside the input documents.
 */
export function groupIntoBatches(state: State, objects: Iterable<ObjectId>): Iterable<Batch> {
  const byPage = new Map<number, Batch & { objects: ObjectId[] }>();
  for (const object of new Set(objects)) {
    if (!state.has(object) || !isValidated(state, object)) continue;
    const page = getPageIndex(object);
    if (!byPage.has(page)) byPage.set(page, { type: state.getClass(object), page, objects: [] });
    byPage.get(page)!.objects.push(object);
  }
  return byPage.values();
}

function getLiveObjects(state: State, page: number): ObjectId[] {
  const alive = state.getColumn(SYSTEM.alive)[page];
  const objects: ObjectId[] = [];
  for (let slot = 0, size = state.data.pages[page].size; slot < size; slot++) {
    if (alive[slot] === 1) objects.push(toObjectId(page, slot));
  }
  return objects;
}

/**
 * Returns the values of a feature that OCL derives, or `undefined` if `feature` is stored. Null and invalid give an
 * empty array.
 */
export type DerivedValueProvider = (object: ObjectId, feature: Feature) => readonly Value[] | undefined;

/**
 * A non-empty list of objects that are checked together. They are from one storage page (a block of consecutive object
 * ids), and all objects of a page have the same class.
 */
export interface Batch {
  readonly type: Class;
  readonly page: number;
  readonly objects: readonly ObjectId[];
}

export interface CheckContext {
  readonly state: State;
  readonly getDerivedValues: DerivedValueProvider;
  /** Returns all objects whose structure is being validated, in batches that each hold objects of one class. */
  getBatches(): Iterable<Batch>;
  /** Returns the unresolved hrefs of `feature`, by source object. */
  getDanglingHrefs(feature: Feature): ReadonlyMap<ObjectId, readonly string[]> | undefined;
  /**
   * Reports a structural fault. `detail` distinguishes faults with the same `kind`, `object` and `feature`. It is saved
   * in baseline files to recognize the fault after edits, so it must not contain a list index or line number.
   */
  report(kind: string, object: ObjectId, feature: Feature, message: string, detail?: string): void;
}

/**
 * A factory, called once per validation, for a structural check of features. The check receives one feature and a batch
 * of objects of one class, and may cache lookup tables between calls.
 */
export type FeatureCheck = (context: CheckContext) => (feature: Feature, batch: Batch) => void;

export function getFeatureValues(
  { state, getDerivedValues }: CheckContext,
  object: ObjectId,
  feature: Feature,
): readonly Value[] {
  return getDerivedValues(object, feature) ?? state.getValues(object, feature);
}
