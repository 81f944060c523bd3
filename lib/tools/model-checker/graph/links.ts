// Edits the links of a graph with EMF semantics: opposite ends stay consistent, and an object has at most one
// container.
import type { Feature } from '../../../../metamodel/elements.js';
import type { Graph } from './graph.js';
import {
  CLASS_SLOT,
  CONTAINER_SLOT,
  CONTAINING_FEATURE_SLOT,
  NONE,
  OBJECT_CELL,
  VALUE_CELL,
  type Cell,
} from './layout.js';

export interface Link {
  readonly source: number;
  readonly feature: Feature;
  readonly target: number;
}

export function addLink(graph: Graph, source: number, feature: Feature, target: number): void {
  if (!graph.isAlive(source) || !graph.isAlive(target) || graph.isLinked(source, feature, target)) return;
  const { opposite } = feature;
  removeConflictingLinks(graph, source, feature, target);
  if (opposite) removeConflictingLinks(graph, target, opposite, source);
  addEnd(graph, source, feature, target);
  if (opposite && !graph.isLinked(target, opposite, source)) addEnd(graph, target, opposite, source);
}

export function removeLink(graph: Graph, source: number, feature: Feature, target: number): void {
  removeEnd(graph, source, feature, target);
  if (feature.opposite) removeEnd(graph, target, feature.opposite, source);
}

/** Deletes `object` and its links. Its children remain, without a container. */
export function deleteObject(graph: Graph, object: number): void {
  if (!graph.isAlive(object)) return;
  for (const { source, feature, target } of collectLinks(graph, object))
    while (graph.isLinked(source, feature, target)) removeLink(graph, source, feature, target);
  graph.writeCell(object, CLASS_SLOT, ~graph.getClassId(object));
}

/**
 * Returns all incoming and outgoing links of `object`, which must be an object that transitions can delete. References
 * that are constant across states are not scanned, because they cannot point to a deletable object.
 */
export function collectLinks(graph: Graph, object: number): Link[] {
  const { varyingCells, fixedObjectCount, layout } = graph.frame;
  const links: Link[] = [];
  const scanCell = (source: number, { slot, kind, feature }: Cell): void => {
    if (kind === VALUE_CELL || !feature) return;
    const cell = graph.cells[source * graph.stride + slot];
    if (source === object)
      for (const target of graph.getTargets(source, feature)) links.push({ source, feature, target });
    else if (kind === OBJECT_CELL ? cell === object : graph.listContains(cell, object))
      links.push({ source, feature, target: object });
  };
  for (const cell of varyingCells) scanCell(cell.object, cell);
  for (let source = fixedObjectCount; source < graph.objectCount; source++) {
    if (graph.isAlive(source)) for (const cell of layout.cells[graph.getClassId(source)]) scanCell(source, cell);
  }
  return links;
}

function removeConflictingLinks(graph: Graph, source: number, feature: Feature, target: number): void {
  const oldTarget = feature.upper > 1 ? NONE : graph.getCell(source, feature);
  if (oldTarget !== NONE) removeLink(graph, source, feature, oldTarget);
  const recordOffset = target * graph.stride;
  if (!feature.containment || graph.cells[recordOffset + CONTAINER_SLOT] === NONE) return;
  const containingFeature = graph.frame.layout.metamodel.features[graph.cells[recordOffset + CONTAINING_FEATURE_SLOT]];
  removeLink(graph, graph.cells[recordOffset + CONTAINER_SLOT], containingFeature, target);
}

export function addEnd(graph: Graph, source: number, feature: Feature, target: number): void {
  const cell =
    feature.upper > 1
      ? copyListWith(graph, graph.getCell(source, feature), target, graph.frame.layout.orderedFeatures.has(feature))
      : target;
  graph.writeCell(source, graph.slots[feature.id], cell);
  if (!feature.containment) return;
  graph.writeCell(target, CONTAINER_SLOT, source);
  graph.writeCell(target, CONTAINING_FEATURE_SLOT, feature.id);
}

export function removeEnd(graph: Graph, source: number, feature: Feature, target: number): void {
  if (!graph.isLinked(source, feature, target)) return;
  const cell = feature.upper > 1 ? copyListWithout(graph, graph.getCell(source, feature), target) : NONE;
  graph.writeCell(source, graph.slots[feature.id], cell);
  if (!feature.containment) return;
  graph.writeCell(target, CONTAINER_SLOT, NONE);
  graph.writeCell(target, CONTAINING_FEATURE_SLOT, NONE);
}

/**
 * Copies the list of object ids at offset `list` of `graph.heap`, adds `object`, and returns the offset of the copy.
 * `object` is appended if `isOrdered`, and otherwise inserted in sorted position.
 */
function copyListWith(graph: Graph, list: number, object: number, isOrdered: boolean): number {
  const length = graph.heap[list];
  const newList = graph.allocateList(length + 1);
  const { heap } = graph;
  let position = length;
  for (; !isOrdered && position > 0 && heap[list + position] > object; position--)
    heap[newList + position + 1] = heap[list + position];
  heap[newList + position + 1] = object;
  for (; position > 0; position--) heap[newList + position] = heap[list + position];
  return newList;
}

/** Returns a copy of `list` without the first occurrence of `object`, which must be present. */
function copyListWithout(graph: Graph, list: number, object: number): number {
  const length = graph.heap[list] - 1;
  const newList = graph.allocateList(length);
  const { heap } = graph;
  let position = 1;
  for (; position <= length && heap[list + position] !== object; position++)
    heap[newList + position] = heap[list + position];
  for (; position <= length; position++) heap[newList + position] = heap[list + position + 1];
  return newList;
}
