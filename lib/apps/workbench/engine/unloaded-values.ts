// Lists and removes the feature values that are in a file but not in the loaded model: dangling references, and values
// that the loader rejected, such as `abc` for an integer attribute.
import type { Feature } from '../../../../metamodel/elements.js';
import { Draft } from '../../../../metamodel/state/draft.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { getDocumentExtras, type RejectedValue } from '../../../../xmi/instances/extras.js';
import type { StructuralFault } from '../../../engine/validation/report.js';
import { createFinding } from '../../../engine/validation/validated-objects.js';
import { createModel, replaceState, type Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';

export interface UnloadedValue {
  /** The value as the file has it. */
  readonly text: string;
  readonly message: string;
}

/**
 * Caches the result of `getRejectedValues` by the identity of the `model.errors` array. An edited model shares that
 * array, and so the cache entry, with the original model unless the edit removes a load error.
 */
const rejectedValueCache = new WeakMap<readonly Problem[], ReadonlyMap<Problem, RejectedValue>>();

/** Returns the feature values that the loader rejected and that no edit has replaced, keyed by their load errors. */
export function getRejectedValues(model: Model): ReadonlyMap<Problem, RejectedValue> {
  return getOrCompute(rejectedValueCache, model.errors, () => {
    const values = new Map<Problem, RejectedValue>();
    for (const document of getCore(model).state.data.documents) {
      for (const value of document.role === 'metamodel' ? [] : (getDocumentExtras(document)?.rejectedValues ?? [])) {
        const error = model.errors.find(
          (problem) => problem.file === document.name && problem.message === value.message && !values.has(problem),
        );
        if (error) values.set(error, value);
      }
    }
    return values;
  });
}

export function listRejectedValueFindings(model: Model): StructuralFault[] {
  const { state } = getCore(model);
  return Array.from(getRejectedValues(model).values(), ({ object, featureId, message }) => ({
    ...createFinding(state, object),
    kind: 'values-that-failed-to-load',
    feature: state.metamodel.features[featureId].name,
    message,
  }));
}

export function listUnloadedValues(model: Model, object: ObjectId, feature: Feature): UnloadedValue[] {
  const isInSlot = (value: Pick<RejectedValue, 'object' | 'featureId'>): boolean =>
    value.object === object && value.featureId === feature.id;
  const dangling = getCore(model).state.data.dangling.filter(isInSlot);
  return [
    ...[...getRejectedValues(model).values()].filter(isInSlot),
    ...dangling.map(({ href }) => ({ text: href, message: `${href} cannot be found.` })),
  ];
}

/**
 * A `RejectedValue` is a feature value in a file that could not be loaded, and has an entry in `model.errors`. Returns
 * `model` without the entries for the values that satisfy `isRemoved`.
 */
export function removeRejectedValues(model: Model, isRemoved: (value: RejectedValue) => boolean): Model {
  const values = getRejectedValues(model);
  const errors = model.errors.filter((error) => !values.has(error) || !isRemoved(values.get(error)!));
  if (errors.length === model.errors.length) return model;
  rejectedValueCache.set(errors, new Map([...values].filter(([error]) => errors.includes(error))));
  const { engine, workspace, loadMs } = getCore(model);
  return createModel(engine, { ...workspace, problems: { ...workspace.problems, errors } }, loadMs);
}

/**
 * Returns `model` without a value of `object`'s `feature` that could not be loaded: the first invalid value or dangling
 * reference whose text in the file is `text`.
 */
export function discardUnloadedValue(model: Model, object: ObjectId, feature: Feature, text: string): Model {
  const rejectedValue = [...getRejectedValues(model).values()].find(
    (value) => value.object === object && value.featureId === feature.id && value.text === text,
  );
  if (rejectedValue) return removeRejectedValues(model, (value) => value === rejectedValue);
  const draft = new Draft(getCore(model).state);
  const references = [...draft.dangling.getEntries(object, feature)];
  const removed = references.find(({ href }) => href === text);
  if (!removed) throw new OclError({ message: `'${feature.name}' has no unresolved value ${text}.` });
  draft.dangling.remove(object, feature);
  for (const reference of references.filter((candidate) => candidate !== removed))
    draft.dangling.add(reference.index > removed.index ? { ...reference, index: reference.index - 1 } : reference);
  return replaceState(model, draft.createSnapshot());
}
