// Selects the objects that an object diagram shows.
import { readLink } from '../../../../metamodel/association-links.js';
import { getLinkClassAssociations } from '../../../../metamodel/associations.js';
import { isReference, type Feature } from '../../../../metamodel/elements.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { collectErrors } from '../../../../metamodel/support/ocl-error.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { getFeatureValues } from '../objects.js';

const MAX_OBJECTS = 40;
/** The maximum number of targets shown per object and reference, so that one long list cannot fill the diagram. */
const MAX_TARGETS_PER_REFERENCE = 6;

export interface NeighborhoodOptions {
  /** The objects to start from. If it is empty, a small model is shown entirely and a large one from its roots. */
  readonly focusObjects: readonly ObjectId[];
  /** The maximum distance from a focus object, in links. */
  readonly depth: number;
  /** The IDs of the classes whose objects are omitted. */
  readonly hiddenClassIds: ReadonlySet<number>;
}

/**
 * Returns the targets of each reference of `object`. A failing derivation yields no targets; validation reports its
 * error.
 */
export function getReferenceTargets(model: Model, object: ObjectId): [Feature, readonly ObjectId[]][] {
  const references = getCore(model).state.getClass(object).allFeatures.filter(isReference);
  return references.map((reference) => [
    reference,
    (collectErrors([], () => getFeatureValues(model, object, reference)) ?? []) as ObjectId[],
  ]);
}

/**
 * If `object` represents a link (n-ary, qualified or of an association class), returns the objects that the link
 * connects. Otherwise returns an empty array.
 */
function getParticipants(state: State, object: ObjectId): readonly ObjectId[] {
  const [association] = getLinkClassAssociations(state.getClass(object));
  return association ? readLink(state, association, object).objects.filter((participant) => participant !== null) : [];
}

export function collectNeighborhood(
  model: Model,
  { focusObjects, depth, hiddenClassIds }: NeighborhoodOptions,
): Set<ObjectId> {
  const { state } = getCore(model);
  const isVisible = (object: ObjectId): boolean =>
    !hiddenClassIds.has(state.getClass(object).id) && getParticipants(state, object).every(isVisible);
  const shown = new Set<ObjectId>();
  const addObject = (object: ObjectId): void => {
    if (!shown.has(object)) getParticipants(state, (shown.add(object), object)).forEach(addObject);
  };
  const addVisibleObjects = (objects: readonly ObjectId[]): void => {
    const maxSize = Math.min(shown.size + MAX_TARGETS_PER_REFERENCE, MAX_OBJECTS);
    for (let index = 0; index < objects.length && shown.size < maxSize; index++)
      if (isVisible(objects[index])) addObject(objects[index]);
  };

  const startObjects = focusObjects.filter((object) => state.has(object));
  startObjects.slice(0, MAX_OBJECTS).forEach(addObject);
  if (startObjects.length === 0 || depth === Infinity) {
    const visibleObjects = state.getObjects().filter(isVisible);
    if (visibleObjects.length <= MAX_OBJECTS) return new Set([...visibleObjects, ...shown]);
    if (startObjects.length === 0)
      addVisibleObjects(state.data.documents.find(({ role }) => role === 'named')?.roots ?? []);
    if (shown.size === 0) addVisibleObjects(visibleObjects);
  }
  for (
    let level = 0, expandedCount = 0;
    level < depth && expandedCount < shown.size && shown.size < MAX_OBJECTS;
    level++
  ) {
    const frontier = [...shown].slice(expandedCount);
    expandedCount = shown.size;
    for (const object of frontier) {
      addVisibleObjects([state.getContainer(object) ?? object]);
      for (const [, targets] of getReferenceTargets(model, object)) addVisibleObjects(targets);
    }
    for (const sources of findReferrers(state, frontier)) addVisibleObjects(sources);
  }
  return shown;
}

/** For each unidirectional reference, returns the objects that refer through it to one of `objects`. */
function findReferrers(state: State, objects: readonly ObjectId[]): ObjectId[][] {
  const targets = new Set(objects);
  const types = new Set(objects.flatMap((object) => [...state.getClass(object).ancestors]));
  return state.metamodel.features
    .filter(isReference)
    .filter(({ opposite, containment, derived, type }) => !opposite && !containment && !derived && types.has(type))
    .map((reference) =>
      state
        .getExtent(reference.owner)
        .filter((source) => state.getTargets(source, reference).some((target) => targets.has(target))),
    );
}
