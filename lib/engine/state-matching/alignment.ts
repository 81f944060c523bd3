import { findChangedObjects, hasCompatiblePages, listAllObjects } from '../../../metamodel/state/diff.js';
import { getObjectUid, isSameLineage } from '../../../metamodel/state/lineage.js';
import { SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { matchDocuments } from './match-documents.js';
import { matchObjects } from './match-objects.js';
import { Matching } from './matching.js';
import { MetamodelMapping } from './metamodel-mapping.js';
import { renumberPreState } from './renumbering.js';

/** A pre-state renumbered so that each object has the same `ObjectId` as in the post-state. */
export interface Alignment {
  readonly before: State;
  /** Maps an `ObjectId` of the original pre-state to its aligned id. */
  mapObjectId(object: ObjectId): ObjectId;
  /**
   * The objects, by post-state id, that were paired with a pre-state object by a guess, such as by list position,
   * because no identifier or content determined the match.
   */
  readonly ambiguousObjects: readonly ObjectId[];
}

const alignments = new WeakMap<State, WeakMap<State, Alignment>>();

/**
 * Renumbers the objects of `before` with the `ObjectId`s that they have in `after`. If both states derive from one load
 * by edits, objects are matched by their UID, an internal identity that edits preserve. Otherwise they are matched by
 * XMI ids, names and content.
 */
export function alignStates(before: State, after: State): Alignment {
  const alignmentsByPreState = getOrCompute(alignments, after, () => new WeakMap());
  return getOrCompute(alignmentsByPreState, before, () => computeAlignment(before, after));
}

/**
 * Whether each `ObjectId` denotes the same object in two edited versions of one state. It may not: two independent
 * edits can allocate one id to different new objects, and applying a diff can recreate an object under another id.
 */
function haveSameObjectIds(before: State, after: State): boolean {
  if (!hasCompatiblePages(before, after)) return false;
  const reusedIds = findChangedObjects(before, after, SYSTEM.uid);
  if (reusedIds.some((object) => before.has(object) && after.has(object))) return false;
  const changed = findChangedObjects(before, after, SYSTEM.alive);
  const deletedUids = new Set(
    changed.filter((object) => before.has(object)).map((object) => getObjectUid(before, object)),
  );
  return !changed.some((object) => after.has(object) && deletedUids.has(getObjectUid(after, object)));
}

function matchByUid(before: State, after: State): Matching {
  const matching = new Matching(before, after);
  matching.pairUnique([listAllObjects(before), listAllObjects(after)], getObjectUid);
  return matching;
}

function computeAlignment(preState: State, after: State): Alignment {
  const isRelated = isSameLineage(preState, after);
  if (isRelated && haveSameObjectIds(preState, after))
    return { before: preState, mapObjectId: (id) => id, ambiguousObjects: [] };
  const before = isRelated ? preState : new MetamodelMapping(after).mapState(preState);
  const documents = matchDocuments(before, after);
  const matching = isRelated ? matchByUid(before, after) : matchObjects(before, after, documents);
  const { preToPost } = matching;
  return {
    before: renumberPreState(matching, documents),
    mapObjectId: (object) => preToPost[object],
    ambiguousObjects: matching.ambiguousObjects.map((object) => preToPost[object]),
  };
}

/** Finds the object of `state` that corresponds to `object` of `sourceState`. */
export function findCounterpart(sourceState: State, object: ObjectId, state: State): ObjectId | undefined {
  if (sourceState === state) return object;
  // Fast path for two edited versions of one state: an object that existed before they diverged has the same `ObjectId`
  // in both. Comparing UIDs, which are never reused, confirms that it is the same object.
  if (
    isSameLineage(sourceState, state) &&
    state.has(object) &&
    getObjectUid(state, object) === getObjectUid(sourceState, object)
  )
    return object;
  const objectId = alignStates(sourceState, state).mapObjectId(object);
  return state.has(objectId) ? objectId : undefined;
}
