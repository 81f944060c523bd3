// A file may repeat a value in a unique attribute. OCL sees each value once, but as in EMF the repeats count towards
// the multiplicity and are saved, until an edit changes the attribute.
import type { Feature } from '../../metamodel/elements.js';
import { computeCellKey, isSameCell } from '../../metamodel/state/diff.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import type { Document, State } from '../../metamodel/state/state.js';
import { getOrCompute } from '../../metamodel/support/cache.js';
import type { Value } from '../../metamodel/values.js';
import { getDocumentExtras, getSlotKey } from './extras.js';

export function getDistinctValues(values: readonly Value[]): Value[] {
  const getKey = (value: Value): unknown => (typeof value === 'object' ? computeCellKey([value]) : value);
  return [...new Map(values.map((value) => [getKey(value), value])).values()];
}

const resultsByDocuments = new WeakMap<readonly Document[], boolean>();

export function hasRepeatedValues({ data: { documents } }: State): boolean {
  return getOrCompute(resultsByDocuments, documents, () =>
    documents.some((document) => getDocumentExtras(document)?.repeatedValues),
  );
}

/**
 * Returns the values of the many-valued `feature` of `object`, including the duplicates that were in the XMI file and
 * were removed on loading. The duplicates are omitted if the values have been edited since.
 */
export function getValuesWithRepeats(state: State, object: ObjectId, feature: Feature): readonly Value[] {
  const values = state.getValues(object, feature);
  const loaded = getDocumentExtras(state.getDocument(object))?.repeatedValues?.get(getSlotKey(feature, object));
  return loaded && isSameCell(getDistinctValues(loaded), values) ? loaded : values;
}
