import { isMany, isReference, type Feature } from '../../../../metamodel/elements.js';
import { getObjectName } from '../../../../metamodel/identity/object-names.js';
import { isSameCell } from '../../../../metamodel/state/diff.js';
import { DraftStore } from '../../../../metamodel/state/draft-store.js';
import { NO_OBJECT, SYSTEM, type ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { Outcome, Value } from '../../../../metamodel/values.js';
import { formatLiteral } from '../../../ocl/runtime/formatting.js';
import type { Graph } from './graph.js';
import type { InitialGraph } from './initial-graph.js';
import { CONTAINER_SLOT, CONTAINING_FEATURE_SLOT, NONE, ORIGIN_SLOT } from './layout.js';

const getOriginId = (graph: Graph, object: number): number => graph.cells[object * graph.stride + ORIGIN_SLOT];

/**
 * Returns the name that `object` has in the initial state. Its current URI fragment would be unsuitable, because that
 * changes when the object moves. An object created by a transition gets a name such as `new Box 1`.
 */
export function formatGraphObject(initial: InitialGraph, graph: Graph, object: number): string {
  if (getOriginId(graph, object) !== NONE)
    return getObjectName(initial.state, initial.objects[getOriginId(graph, object)]);
  let ordinal = 0;
  for (let other = graph.frame.fixedObjectCount; other <= object; other++) {
    if (getOriginId(graph, other) === NONE && graph.getClassId(other) === graph.getClassId(object)) ordinal++;
  }
  return `new ${graph.getClass(object).name} ${ordinal}`;
}

/** Formats `value` as an OCL literal. Objects must be wrapped in `BoxedObject`, to tell their ids from Integers. */
export function formatGraphValue(initial: InitialGraph, graph: Graph, value: Outcome): string {
  return formatLiteral(value, (object) => formatGraphObject(initial, graph, object as number));
}

/**
 * Converts `graph`, the integer array form of a state, to a regular `State` by editing the initial one. The returned
 * `objects` maps each object id of `graph` to its id in that `State`, or to `NO_OBJECT` if the object is deleted.
 */
export function convertToState(initial: InitialGraph, graph: Graph): { state: State; objects: ObjectId[] } {
  const { hiddenObjectCount, fixedObjectCount, layout } = graph.frame;
  assertNoContainmentCycle(initial, graph);
  const draft = new DraftStore(initial.state);
  const readSlot = (object: number, slot: number): number => graph.cells[object * graph.stride + slot];
  const objects = Array.from({ length: graph.objectCount }, (_, object) => {
    if (!graph.isAlive(object)) return NO_OBJECT;
    return readSlot(object, ORIGIN_SLOT) === NONE
      ? draft.allocateObject(graph.getClass(object))
      : initial.objects[readSlot(object, ORIGIN_SLOT)];
  });

  const getFeatureValues = (object: number, feature: Feature, oldValues: readonly Value[]): readonly Value[] => {
    if (!isReference(feature)) return layout.valueTable.getFeatureValues(feature, graph.getCell(object, feature));
    const targets = graph.getTargets(object, feature).map((target) => objects[target] ?? null);
    if (layout.orderedFeatures.has(feature)) return targets;
    // `graph` does not keep the order of this reference. So keep the targets that it had in the initial state in their
    // original order, and append the new ones.
    const oldIndexes = new Map(oldValues.map((target, index) => [target, index]));
    const getOldIndex = (target: ObjectId): number => oldIndexes.get(target) ?? oldValues.length;
    return targets.sort((a, b) => getOldIndex(a) - getOldIndex(b));
  };
  for (let object = hiddenObjectCount; object < graph.objectCount; object++) {
    const id = objects[object];
    if (id === NO_OBJECT) continue;
    for (const feature of graph.getClass(object).allFeatures) {
      const oldValues = draft.getValues(id, feature);
      const values = getFeatureValues(object, feature, oldValues);
      if (!isSameCell(oldValues, values)) draft.putValue(id, feature, isMany(feature) ? values : (values[0] ?? null));
      const flagSlot = layout.assignedFlagSlots[feature.id];
      if (flagSlot > 0) draft.markAssigned(id, feature, readSlot(object, flagSlot) === 1);
    }
    const [oldContainer, newContainer] = [draft.getContainer(id), objects[readSlot(object, CONTAINER_SLOT)] ?? null];
    if (newContainer === null && (oldContainer !== null || readSlot(object, ORIGIN_SLOT) === NONE))
      draft.getRootList(id)?.insert(id);
    if (newContainer !== null && oldContainer === null && readSlot(object, ORIGIN_SLOT) !== NONE)
      draft.getRootList(id)?.remove(id);
    if (newContainer !== oldContainer) draft.pages.setCell(SYSTEM.container, id, newContainer ?? NO_OBJECT);
    const hasSameContainingFeature =
      draft.pages.getCell(SYSTEM.containingFeature, id) === readSlot(object, CONTAINING_FEATURE_SLOT);
    if (newContainer !== null && !hasSameContainingFeature)
      draft.pages.setCell(SYSTEM.containingFeature, id, readSlot(object, CONTAINING_FEATURE_SLOT));
  }
  const liveObjects = new Set(objects);
  for (const id of initial.objects.slice(fixedObjectCount)) if (!liveObjects.has(id)) draft.discardObject(id);
  return { state: draft.createSnapshot(), objects };
}

/**
 * Throws an `OclError` if `graph` has a containment cycle. Henshin rules can create one, but a `Model` cannot represent
 * it.
 */
function assertNoContainmentCycle(initial: InitialGraph, graph: Graph): void {
  const reachedFrom = new Int32Array(graph.objectCount).fill(NONE);
  for (let first = 0; first < graph.objectCount; first++) {
    let object = first;
    for (
      ;
      object !== NONE && reachedFrom[object] === NONE;
      object = graph.cells[object * graph.stride + CONTAINER_SLOT]
    ) {
      reachedFrom[object] = first;
    }
    if (object === NONE || reachedFrom[object] !== first) continue;
    throw new OclError({ message: `The rules have made ${formatGraphObject(initial, graph, object)} contain itself.` });
  }
}
