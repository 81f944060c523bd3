// Encodes a state (`Graph`) as integers: (1) the number of dynamic objects, whose ids can differ between states; (2)
// the non-default values among the other objects' changeable fields (`varyingCells`), each preceded by its
// delta-encoded field index; (3) a terminating zero; (4) the class id and feature values of each dynamic object.
import { IntList } from '../../../../metamodel/state/int-list.js';
import type { Graph } from './graph.js';
import { CLASS_SLOT, LIST_CELL, NONE, OBJECT_CELL, ORIGIN_SLOT } from './layout.js';

const MAX_INSERTION_SORT_LENGTH = 32;

export class GraphEncoder {
  /**
   * The canonical id that each renumbered object gets in the encoding being written. The index is its current id minus
   * `fixedObjectCount`, the number of objects that are never renumbered.
   */
  private encodedIds: number[] = [];

  /**
   * Encodes `graph` as integers in `row`. The objects listed in `order` are renumbered in that order, and the targets
   * of unordered references are sorted. Graphs with equal encodings are isomorphic.
   */
  encodeGraph(graph: Graph, order: readonly number[], row: IntList): void {
    const { fixedObjectCount, varyingCells, layout } = graph.frame;
    const { cells, stride } = graph;
    while (this.encodedIds.length < graph.objectCount - fixedObjectCount) this.encodedIds.push(0);
    for (let position = 0; position < order.length; position++)
      this.encodedIds[order[position] - fixedObjectCount] = fixedObjectCount + position;
    row.length = 0;
    row.push(order.length);
    for (let index = 0, lastIndex = -1; index < varyingCells.length; index++) {
      const { cellIndex, defaultValue, kind, isOrdered } = varyingCells[index];
      if (
        cells[cellIndex] === defaultValue ||
        (kind === LIST_CELL && graph.areEqualLists(cells[cellIndex], defaultValue))
      )
        continue;
      row.push(index - lastIndex);
      lastIndex = index;
      this.writeCell(graph, kind, isOrdered, cells[cellIndex], row);
    }
    row.push(0);
    for (let position = 0; position < order.length; position++) {
      const recordOffset = order[position] * stride;
      const classId = cells[recordOffset + CLASS_SLOT];
      row.push(classId);
      if (classId >= 0)
        for (const { slot, kind, isOrdered } of layout.cells[classId])
          this.writeCell(graph, kind, isOrdered, cells[recordOffset + slot], row);
    }
  }

  private writeCell(graph: Graph, kind: number, isOrdered: boolean, cell: number, row: IntList): void {
    if (kind === LIST_CELL) return this.writeList(graph, cell, isOrdered, row);
    const { fixedObjectCount } = graph.frame;
    row.push(kind === OBJECT_CELL && cell >= fixedObjectCount ? this.encodedIds[cell - fixedObjectCount] : cell);
  }

  private writeList(
    { heap, frame: { fixedObjectCount } }: Graph,
    list: number,
    isOrdered: boolean,
    row: IntList,
  ): void {
    const length = heap[list];
    const items = row.reserve(length + 1);
    const first = row.length + 1;
    const isShort = length <= MAX_INSERTION_SORT_LENGTH;
    items[first - 1] = length;
    for (let index = 0; index < length; index++) {
      const object = heap[list + 1 + index];
      const encodedId = object < fixedObjectCount ? object : this.encodedIds[object - fixedObjectCount];
      let position = first + index;
      if (isShort && !isOrdered)
        for (; position > first && items[position - 1] > encodedId; position--) items[position] = items[position - 1];
      items[position] = encodedId;
    }
    if (!isShort && !isOrdered) items.subarray(first, first + length).sort();
    row.length = first + length;
  }
}

/**
 * Appends to the encoded state `row` the id that each object in `order` has in the initial state. These ids serve only
 * to name objects in output, and are ignored when encoded states are compared.
 */
export function appendOrigins(graph: Graph, order: readonly number[], row: IntList): void {
  const { fixedObjectCount } = graph.frame;
  for (const object of order) {
    const origin = graph.cells[object * graph.stride + ORIGIN_SLOT];
    row.push(origin === NONE ? NONE : origin - fixedObjectCount);
  }
}

/**
 * Overwrites `graph` with the state that `encodeGraph` and `appendOrigins` encoded as the integers `items`. `graph`
 * must belong to the same exploration as the encoded graph, because values that never change are not encoded.
 */
export function decodeGraph({ items }: IntList, graph: Graph): void {
  const { fixedObjectCount, varyingCells, layout } = graph.frame;
  let position = 1;
  const readCell = (kind: number): number => {
    if (kind !== LIST_CELL) return items[position++];
    const length = items[position++];
    const list = graph.allocateList(length);
    for (let index = 1; index <= length; index++) graph.heap[list + index] = items[position++];
    return list;
  };
  graph.clearDynamicData();
  for (const cell of varyingCells) graph.cells[cell.cellIndex] = cell.defaultValue;
  for (let index = -1, distance; (distance = items[position++]) !== 0;) {
    const cell = varyingCells[(index += distance)];
    graph.cells[cell.cellIndex] = readCell(cell.kind);
  }
  for (let remaining = items[0]; remaining > 0; remaining--) {
    const classId = items[position++];
    const recordOffset = graph.createObject(classId < 0 ? ~classId : classId) * graph.stride;
    graph.cells[recordOffset + CLASS_SLOT] = classId;
    if (classId >= 0)
      for (const { slot, kind } of layout.cells[classId]) graph.cells[recordOffset + slot] = readCell(kind);
  }
  for (let object = fixedObjectCount; object < graph.objectCount; object++, position++) {
    graph.cells[object * graph.stride + ORIGIN_SLOT] =
      items[position] === NONE ? NONE : items[position] + fixedObjectCount;
  }
}

export function compareRows(a: IntList, b: IntList): number {
  if (a.length !== b.length) return a.length - b.length;
  for (let index = 0; index < a.length; index++)
    if (a.items[index] !== b.items[index]) return a.items[index] - b.items[index];
  return 0;
}
