// Converts the initial `State` of an exploration to a `Graph`, its integer array form, and computes the data that all
// explored states share (`GraphFrame`), such as the record layout and the objects that never need renumbering.
import { conforms } from '../../../../metamodel/conformance.js';
import { isReference, type Class, type Feature } from '../../../../metamodel/elements.js';
import { ColorRefiner } from '../../../../metamodel/state/color-refinement.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { mixHash } from '../../../../metamodel/support/hash.js';
import { Graph, type GraphFrame, type VaryingCell } from './graph.js';
import {
  CONTAINER_SLOT,
  CONTAINING_FEATURE_SLOT,
  LIST_CELL,
  NONE,
  OBJECT_CELL,
  ORIGIN_SLOT,
  RecordLayout,
  type Cell,
  type ValueTable,
} from './layout.js';

/** An over-approximation of what transitions can change. Everything else is constant across states. */
export interface TransitionEffects {
  /** The classes that transitions can instantiate. */
  readonly createdClasses: ReadonlySet<Class>;
  /**
   * The many-valued references for which some transition reads or sets the order of the targets. Two states that differ
   * in that order count as different.
   */
  readonly orderedFeatures: ReadonlySet<Feature>;
  /** Whether direct instances of `type` may be created or deleted. */
  isTransient(type: Class): boolean;
  mayWrite(feature: Feature): boolean;
}

/**
 * Bounds the color refinement that finds the objects which no symmetry can move. Stopping early is safe: an object that
 * is missed is encoded in full and canonicalized in every state, which only costs memory and time.
 */
const MAX_REFINEMENT_STEPS = 5_000_000;

/**
 * Returns the objects that can keep the same id in every state: no transition creates or deletes them, and the features
 * that no transition writes distinguish each of them from all other objects.
 */
export function findFixedObjects(
  objects: readonly ObjectId[],
  state: State,
  effects: TransitionEffects,
  values: ValueTable,
): Set<ObjectId> {
  const permanentObjects = objects.filter((object) => !effects.isTransient(state.getClass(object)));
  const indexes = new Map(permanentObjects.map((object, index) => [object, index]));
  const refiner = new ColorRefiner();
  const initialColors = permanentObjects.map((object, index) => {
    const type = state.getClass(object);
    let color = mixHash(type.id, 0);
    for (const feature of type.allFeatures.filter((candidate) => !effects.mayWrite(candidate))) {
      if (!isReference(feature))
        color = mixHash(color, values.internFeatureValues(feature, state.getValues(object, feature)));
      for (const target of isReference(feature) ? state.getTargets(object, feature) : []) {
        if (indexes.has(target)) refiner.addEdge(index, feature.id, indexes.get(target)!);
      }
    }
    return color;
  });
  const colors = refiner.refineColors(initialColors, MAX_REFINEMENT_STEPS / permanentObjects.length);
  const counts = new Map<number, number>();
  for (const color of colors) counts.set(color, (counts.get(color) ?? 0) + 1);
  return new Set(permanentObjects.filter((_, index) => counts.get(colors[index]) === 1));
}

export interface InitialGraph {
  readonly state: State;
  readonly graph: Graph;
  /** Maps each object id in `graph`, the model checker's copy of the input `state`, to that object's id in `state`. */
  readonly objects: readonly ObjectId[];
  readonly graphIds: ReadonlyMap<ObjectId, number>;
}

export interface InitialGraphOptions {
  readonly effects: TransitionEffects;
  /**
   * Objects that must keep the same id in every state even if they are symmetric to others, such as those that a
   * formula names.
   */
  readonly extraFixedObjects: readonly ObjectId[];
  /** Whether to include all EClass objects, rather than only the metamodel objects that instances reference. */
  readonly includeMetaObjects: boolean;
  /**
   * Whether to record if a many-valued feature has ever been assigned, for OCL dialects in which an unassigned
   * collection is null rather than empty.
   */
  readonly tracksAssignment?: boolean;
}

export function createInitialGraph(
  state: State,
  { effects, extraFixedObjects, includeMetaObjects, tracksAssignment = false }: InitialGraphOptions,
): InitialGraph {
  const visible = listInDocumentOrder(state);
  const hidden = collectHiddenObjects(state, visible, includeMetaObjects);
  const classes = new Set([
    ...effects.createdClasses,
    ...[...hidden, ...visible].map((object) => state.getClass(object)),
  ]);
  const layout = new RecordLayout(state.metamodel, classes, effects.orderedFeatures, tracksAssignment);
  const fixedObjects = findFixedObjects(visible, state, effects, layout.valueTable);
  for (const object of extraFixedObjects) fixedObjects.add(object);
  const objects = [
    ...hidden,
    ...visible.filter((object) => fixedObjects.has(object)),
    ...visible.filter((object) => !fixedObjects.has(object)),
  ];
  const graphIds = new Map(objects.map((object, graphId) => [object, graphId]));
  const fixedObjectCount = hidden.length + fixedObjects.size;

  const containments = state.metamodel.features.filter((feature) => feature.containment && effects.mayWrite(feature));
  const isDynamic = (object: ObjectId | null): boolean => object !== null && graphIds.get(object)! >= fixedObjectCount;
  const canVary = (object: ObjectId, { feature, kind, flaggedFeature }: Cell): boolean => {
    if (flaggedFeature) return effects.mayWrite(flaggedFeature);
    if (feature)
      return effects.mayWrite(feature) || (kind >= OBJECT_CELL && state.getTargets(object, feature).some(isDynamic));
    const canMove = containments.some(({ type }) => conforms(state.getClass(object), type as Class));
    return canMove || isDynamic(state.getContainer(object));
  };
  const varyingCells: VaryingCell[] = [];
  const partialFrame: GraphFrame = {
    layout,
    hiddenObjectCount: hidden.length,
    fixedObjectCount,
    varyingCells,
    fixedHeapSize: 0,
    extents: [],
  };
  const graph = new Graph(partialFrame);
  objects.forEach((object, graphId) => {
    graph.createObject(state.getClass(object).id);
    graph.writeCell(graphId, ORIGIN_SLOT, graphId);
    if (graphId >= fixedObjectCount) return;
    for (const cell of layout.cells[graph.getClassId(graphId)]) {
      const { slot, kind, feature, isOrdered, flaggedFeature } = cell;
      const cellIndex = graphId * layout.stride + slot;
      if (graphId >= hidden.length && canVary(object, cell))
        varyingCells.push({
          slot,
          kind,
          feature,
          isOrdered,
          flaggedFeature,
          object: graphId,
          cellIndex,
          defaultValue: 0,
        });
      else graph.cells[cellIndex] = computeCellValue(graph, state, object, cell, graphIds, false);
    }
  });
  writeMutableCells(graph, state, objects, graphIds);
  for (const cell of varyingCells) cell.defaultValue = computeDefaultValue(graph, cell);
  return { state, graph: graph.clone({ ...partialFrame, fixedHeapSize: graph.heapSize }), objects, graphIds };
}

/**
 * Returns the default for the object field `graph.cells[cellIndex]`; stored states omit fields that have their default.
 * It is the field's value in the initial state. If that value refers to an object whose id can differ between states,
 * the default is instead the empty list or `NONE` (no object).
 */
function computeDefaultValue(graph: Graph, { cellIndex, kind }: VaryingCell): number {
  const [cell, { fixedObjectCount }] = [graph.cells[cellIndex], graph.frame];
  if (kind === LIST_CELL) return graph.getListItems(cell).some((object) => object >= fixedObjectCount) ? 0 : cell;
  return kind === OBJECT_CELL && cell >= fixedObjectCount ? NONE : cell;
}

/**
 * Copies from `state` to `graph` every feature value and container that can differ between states. `objects` maps the
 * object ids of `graph` to those of `state`, and `graphIds` is its inverse.
 */
export function writeMutableCells(
  graph: Graph,
  state: State,
  objects: readonly ObjectId[],
  graphIds: ReadonlyMap<ObjectId, number>,
): void {
  const { varyingCells, fixedObjectCount, layout } = graph.frame;
  const copyCell = (graphId: number, cell: Cell): void =>
    graph.writeCell(graphId, cell.slot, computeCellValue(graph, state, objects[graphId], cell, graphIds, true));
  for (const cell of varyingCells) copyCell(cell.object, cell);
  for (let graphId = fixedObjectCount; graphId < graph.objectCount; graphId++) {
    if (graph.isAlive(graphId)) for (const cell of layout.cells[graph.getClassId(graphId)]) copyCell(graphId, cell);
  }
}

function computeCellValue(
  graph: Graph,
  state: State,
  object: ObjectId,
  { slot, kind, feature, isOrdered, flaggedFeature }: Cell,
  graphIds: ReadonlyMap<ObjectId, number>,
  sortLists: boolean,
): number {
  if (flaggedFeature) return Number(state.isAssigned(object, flaggedFeature));
  if (slot === CONTAINER_SLOT) return graphIds.get(state.getContainer(object) ?? NONE) ?? NONE;
  if (slot === CONTAINING_FEATURE_SLOT || !feature) return state.getContainingFeature(object)?.id ?? NONE;
  if (!isReference(feature))
    return graph.frame.layout.valueTable.internFeatureValues(feature, state.getValues(object, feature));
  const targets = state
    .getValues(object, feature)
    .flatMap((target) => (target === null ? NONE : (graphIds.get(target as ObjectId) ?? [])));
  if (kind !== LIST_CELL) return targets[0] ?? NONE;
  return graph.createList(sortLists && !isOrdered ? targets.sort((a, b) => a - b) : targets);
}

function listInDocumentOrder(state: State): ObjectId[] {
  const allObjects = state.getObjects();
  const [visibleObjects, orderedObjects] = [new Set(allObjects), new Set<ObjectId>()];
  const pending = state.data.documents
    .flatMap(({ roots }) => roots.filter((root) => visibleObjects.has(root)))
    .reverse();
  for (let next; (next = pending.pop()) !== undefined;) {
    if (orderedObjects.has(next) || !visibleObjects.has(next)) continue;
    orderedObjects.add(next);
    for (const child of state.getContents(next).reverse()) pending.push(child);
  }
  return [...new Set([...orderedObjects, ...allObjects])];
}

/**
 * Returns the metamodel elements, such as EClass objects, that the instance objects `visible` reach through references
 * and containers. If `includeMetaObjects` is true, all EClass objects are included.
 */
function collectHiddenObjects(state: State, visible: readonly ObjectId[], includeMetaObjects: boolean): ObjectId[] {
  const reached = new Set(visible);
  if (includeMetaObjects) for (const object of state.data.metaObjects) if (object !== undefined) reached.add(object);
  for (const object of reached) {
    const targets = state
      .getClass(object)
      .allFeatures.flatMap((feature) => (isReference(feature) ? state.getTargets(object, feature) : []));
    for (const target of [...targets, state.getContainer(object) ?? object]) if (state.has(target)) reached.add(target);
  }
  return [...reached].slice(visible.length);
}
