import { isMany, type Feature } from '../../metamodel/elements.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import { BoxedObject, type Value } from '../../metamodel/values.js';
import { mapStoredValue } from '../engine/state-matching/stored-values.js';
import { toResult, type OclValue } from './results.js';

/** Converts the stored values of `feature` to the JavaScript value that the API returns. */
export function toFeatureResult(
  values: readonly Value[],
  feature: Feature,
  wrapObject: (id: ObjectId) => unknown,
): OclValue {
  const boxValue = (value: Value): Value =>
    feature.type?.kind === 'any'
      ? value
      : mapStoredValue(value, feature.type, { mapObject: (id) => new BoxedObject(id) });
  const results = values.map((value) => toResult(boxValue(value), wrapObject as (id: ObjectId) => OclValue));
  return isMany(feature) ? results : (results[0] ?? null);
}
