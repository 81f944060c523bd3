// Computes the objects whose structural checks (multiplicities, opposites, unique IDs and so on) an edit can affect.
// Unlike OCL rules, these checks do not record their reads in the dependency graph: they mostly read only an object and
// its neighbors, so the affected objects follow from the edit itself.
import { isReference, type Association, type Class, type Feature } from '../../../metamodel/elements.js';
import { findIdAttribute, findIdValue } from '../../../metamodel/identity/fragment-segments.js';
import { createObjectIndex } from '../../../metamodel/identity/object-index.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { subtractList } from '../state-matching/lists.js';
import { getKeyFeatures } from '../validation/structure/uniqueness.js';

const getObjectsByIdValue = createObjectIndex((state, object) => [findIdValue(state, object)]);

export class StructureImpact {
  /** Maps each attribute to the references that have it as an eKey. */
  private readonly keyedLists = new Map<Feature, Feature[]>();
  /**
   * The n-ary associations in which an end has a lower bound above 0. Every combination of objects at the other ends
   * then needs a link, so creating one object can cause a multiplicity error on any object at another end.
   */
  private readonly totalAssociations: readonly Association[];

  constructor(metamodel: Metamodel) {
    for (const list of metamodel.features) {
      for (const key of getKeyFeatures(list)) getOrCompute(this.keyedLists, key, () => []).push(list);
    }
    this.totalAssociations = metamodel.associations.filter(
      ({ ends }) => ends.length > 2 && ends.some(({ lower }) => lower > 0),
    );
  }

  /** Yields the objects affected by a change of the stored or derived value of `feature` on `object`. */
  *findAffectedByValue(before: State, after: State, object: ObjectId, feature: Feature): Generator<ObjectId> {
    yield object;
    if (feature.isId) yield* this.findObjectsWithSameId(before, object, after);
    if (feature.opposite && isReference(feature)) {
      const [from, to] = [before, after].map((state) => (state.has(object) ? state.getTargets(object, feature) : []));
      for (const { item } of [...subtractList(from, to).missing, ...subtractList(to, from).missing]) yield item;
    }
    if (!after.has(object)) return;
    if (feature.end && feature.derived) yield* collectExtents(after, feature.end.association.ends);
    for (const { participant } of feature.implicit || feature.end ? (feature.owner.association?.ends ?? []) : []) {
      yield* after.getTargets(object, participant!);
    }
    for (const list of this.keyedLists.get(feature) ?? []) {
      if (list.containment && !list.derived) yield after.getContainer(object) ?? object;
      else yield* after.getExtent(list.owner);
    }
  }

  /**
   * Yields the objects whose structural checks, such as multiplicities and unique IDs, must be rerun after `objects`
   * are created, destroyed or moved to another document.
   */
  *findAffectedByObjects(before: State, after: State, objects: readonly ObjectId[]): Generator<ObjectId> {
    const types = new Set<Class>();
    for (const object of objects) {
      yield object;
      yield* this.findObjectsWithSameId(before, object, after);
      types.add((after.has(object) ? after : before).getClass(object));
    }
    for (const { ends } of this.totalAssociations) {
      if (ends.some((end) => [...types].some(({ ancestors }) => ancestors.has(end.type))))
        yield* collectExtents(after, ends);
    }
  }

  /** Finds the objects of `state` with the ID that `object` has in `sourceState`. */
  findObjectsWithSameId(sourceState: State, object: ObjectId, state: State = sourceState): readonly ObjectId[] {
    const id =
      sourceState.has(object) && findIdAttribute(sourceState.getClass(object))
        ? findIdValue(sourceState, object)
        : undefined;
    return (id !== undefined && getObjectsByIdValue(state).get(id)) || [];
  }
}

function collectExtents(state: State, ends: readonly { type: Class }[]): ObjectId[] {
  return ends.flatMap(({ type }) => state.getExtent(type));
}
