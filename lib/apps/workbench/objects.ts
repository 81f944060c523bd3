// Helpers with which the workbench reads and names the objects of a model.
import { isMany, isReference, type Feature } from '../../../metamodel/elements.js';
import { findObject, getNameAttributes, getObjectName } from '../../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getCollectionKind } from '../../../metamodel/types.js';
import { BoxedObject, type Value } from '../../../metamodel/values.js';
import { computeDerivedValues } from '../../engine/evaluation/run-evaluation.js';
import { mapStoredValue } from '../../engine/state-matching/stored-values.js';
import { describeObject } from '../../engine/validation/validated-objects.js';
import type { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { ModelObject } from '../../model/results.js';
import { ignoreOclError } from '../../ocl/runtime/errors.js';
import { formatLiteral, formatName, formatReal } from '../../ocl/runtime/formatting.js';

export interface ObjectHyperlink {
  readonly object: ObjectId;
  readonly label: string;
}

/** Returns the human-readable name or ID of `object`, if it has one. */
export function findShortName(state: State, object: ObjectId): string | undefined {
  const label = state.getLabel(object);
  const values = getNameAttributes(state.getClass(object)).map((attribute) => state.getValue(object, attribute));
  // Prefer a string attribute to the xmi:id (`label`), which is often generated, but prefer the xmi:id to a numeric
  // attribute.
  const texts = values.filter((value) => typeof value === 'string');
  const names = state.getDocument(object).naming === 'plain' ? [label, ...values] : [...texts, label, ...values];
  return names.find((name) => name !== null && name !== '')?.toString();
}

export function createObjectHyperlink(state: State, object: ObjectId): ObjectHyperlink {
  return { object, label: describeObject(state, object) };
}

export function findModelObject(state: State, object: ObjectId | undefined): ModelObject | undefined {
  return object !== undefined && state.has(object) ? new ModelObject(state, object) : undefined;
}

/** Finds the object that a validation report calls `name`. Its source `line` distinguishes objects with the same ID. */
export function findObjectByName(state: State, name: string, line?: number): ObjectId | undefined {
  try {
    const object = findObject(state, name);
    if (line === undefined || state.getLine(object) === line) return object;
  } catch (error) {
    ignoreOclError(error);
  }
  return state
    .getObjects()
    .find((candidate) => state.getLine(candidate) === line && getObjectName(state, candidate) === name);
}

export function isDerivedFeature(model: Model, object: ObjectId, feature: Feature): boolean {
  const { engine, state } = getCore(model);
  return feature.derived || engine.registry.members.findDerivation(feature, state.getClass(object)) !== undefined;
}

/** Returns the stored or derived values of `feature`. Throws an `OclError` if its derivation fails. */
export function getFeatureValues(model: Model, object: ObjectId, feature: Feature): readonly Value[] {
  const { session, engine, state } = getCore(model);
  const derived = computeDerivedValues(session, engine.registry.members, object, feature);
  if (derived) return derived;
  if (!feature.derived || !feature.end?.feature || !isReference(feature)) return state.getValues(object, feature);
  // `feature` is a derived union or the opposite of a derived association end, so it has neither stored values nor an
  // OCL `derive` expression. Compute its values with the query `self.feature`.
  const { value } = model.evaluate(`self.${formatName(feature.name)}`, { self: findModelObject(state, object) });
  return [value].flat().flatMap((element) => (element instanceof ModelObject ? ModelObject.locate(element).id : []));
}

/** Formats the values of an attribute as one OCL literal. */
export function formatAttributeValues(state: State, feature: Feature, values: readonly Value[]): string {
  const { type } = feature;
  const formatElement = (value: Value): string => {
    if (typeof value === 'number' && type?.kind === 'datatype' && type.primitive === 'Real') return formatReal(value);
    const boxed =
      type?.kind === 'any' ? value : mapStoredValue(value, type, { mapObject: (id) => new BoxedObject(id) });
    return formatLiteral(boxed, (object) => getObjectName(state, object as ObjectId));
  };
  return isMany(feature)
    ? `${getCollectionKind(feature)}{${values.map(formatElement).join(', ')}}`
    : formatElement(values[0] ?? null);
}
