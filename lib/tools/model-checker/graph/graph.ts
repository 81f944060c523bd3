import type { Class, Feature } from '../../../../metamodel/elements.js';
import { growArray, IntList } from '../../../../metamodel/state/int-list.js';
import { CLASS_SLOT, NONE, type Cell, type RecordLayout } from './layout.js';

/**
 * The data shared by all graphs of a state space. The lowest object ids belong to fixed objects, which exist in every
 * state and which no automorphism moves. The other objects are dynamic, and are renumbered in each state.
 */
export interface GraphFrame {
  readonly layout: RecordLayout;
  /**
   * The number of objects, from id 0, that are metamodel elements such as an EClass. Instances may reference them, but
   * `allInstances()` does not return them.
   */
  readonly hiddenObjectCount: number;
  readonly fixedObjectCount: number;
  /**
   * Of the objects that keep the same id in every state, the fields (such as a feature value or the container) that can
   * differ between states. Their other fields are constant, and are not stored per state.
   */
  readonly varyingCells: readonly VaryingCell[];
  /**
   * The number of integers at the start of `Graph.heap`, the array that stores the target lists of references, that
   * belong to the initial state. They are kept when another state is loaded into the `Graph`.
   */
  readonly fixedHeapSize: number;
  /**
   * By class id, the instances that have the same id in every state (an id below `fixedObjectCount`). Computed lazily.
   */
  readonly extents: (readonly number[] | undefined)[];
}

export interface VaryingCell extends Cell {
  readonly object: number;
  /**
   * `Graph.cells` stores each object as a record of integer fields. This is the index in that array of the field of
   * `object` that this `VaryingCell` describes.
   */
  readonly cellIndex: number;
  /**
   * The baseline value of one field of `object`. To save memory, the encoding of a state lists the field only if it
   * differs from this value. For a reference, the baseline contains only objects that have the same id in every state.
   */
  defaultValue: number;
}

/**
 * A mutable representation of one state in integer arrays. Edits after `beginTransaction` can be undone by `rollBack`;
 * transactions do not nest.
 */
export class Graph {
  cells: Int32Array = new Int32Array(64);
  /**
   * The values of many-valued references: immutable lists of object ids, each prefixed with its length and identified
   * by its offset. An edit allocates a new list. Offset 0 is the empty list.
   */
  heap: Int32Array = new Int32Array(64);
  heapSize = 1;
  /** The number of objects, including deleted ones, which keep their ids. */
  objectCount = 0;
  readonly stride: number;
  readonly slots: Int32Array;
  private extents: (readonly number[] | undefined)[] = [];
  private readonly undoLog = new IntList();
  private savedObjectCount = 0;
  private savedHeapSize = 0;
  private hasChangedExtents = false;

  constructor(readonly frame: GraphFrame) {
    this.stride = frame.layout.stride;
    this.slots = frame.layout.slots;
  }

  clone(frame: GraphFrame = this.frame): Graph {
    const { cells, heap, heapSize, objectCount } = this;
    return Object.assign(new Graph(frame), { cells: cells.slice(), heap: heap.slice(), heapSize, objectCount });
  }

  /**
   * Overwrites this graph with `source`. The two then share `heap`, the storage of reference lists, so the copy is
   * valid only until `source.rollBack()` frees lists in it.
   */
  copyFrom(source: Graph): void {
    if (this.cells.length !== source.cells.length) this.cells = new Int32Array(source.cells.length);
    this.cells.set(source.cells);
    this.heap = source.heap;
    this.objectCount = source.objectCount;
    if (this.extents.length > 0) this.extents = [];
  }

  /**
   * Prepares this graph for decoding another state into it. Keeps only the objects that have the same id in every
   * state, and the part of `heap` (the storage for many-valued references) that the initial state uses.
   */
  clearDynamicData(): void {
    this.objectCount = this.frame.fixedObjectCount;
    this.heapSize = this.frame.fixedHeapSize;
    this.extents = [];
  }

  isAlive(object: number): boolean {
    return this.cells[object * this.stride + CLASS_SLOT] >= 0;
  }

  /** Returns the class id of `object`, even if it is deleted. */
  getClassId(object: number): number {
    const id = this.cells[object * this.stride + CLASS_SLOT];
    return id < 0 ? ~id : id;
  }

  getClass(object: number): Class {
    return this.frame.layout.metamodel.classes[this.getClassId(object)];
  }

  /**
   * Returns the instances of the class `classId` that are not deleted. The result is cached, so call
   * `invalidateExtents` after creating or deleting an object.
   */
  getExtent(classId: number): readonly number[] {
    const { hiddenObjectCount, fixedObjectCount, extents } = this.frame;
    const fixedObjects = (extents[classId] ??= this.collectInstances(classId, hiddenObjectCount, fixedObjectCount, []));
    if (this.objectCount === fixedObjectCount) return fixedObjects;
    return (this.extents[classId] ??= this.collectInstances(classId, fixedObjectCount, this.objectCount, fixedObjects));
  }

  /** Discards the cached instance lists of `getExtent`, and makes the next `rollBack` discard them again. */
  invalidateExtents(): void {
    this.extents = [];
    this.hasChangedExtents = true;
  }

  getCell(object: number, feature: Feature): number {
    return this.cells[object * this.stride + this.slots[feature.id]];
  }

  listContains(list: number, object: number): boolean {
    const { heap } = this;
    for (let offset = list + heap[list]; offset > list; offset--) if (heap[offset] === object) return true;
    return false;
  }

  areEqualLists(a: number, b: number): boolean {
    const { heap } = this;
    for (let offset = 0; offset <= heap[a]; offset++) if (heap[a + offset] !== heap[b + offset]) return false;
    return true;
  }

  isLinked(source: number, feature: Feature, target: number): boolean {
    const cell = this.getCell(source, feature);
    return feature.upper > 1 ? this.listContains(cell, target) : cell === target;
  }

  getListItems(list: number): number[] {
    const items: number[] = [];
    for (let offset = list + 1, end = list + this.heap[list]; offset <= end; offset++) items.push(this.heap[offset]);
    return items;
  }

  getTargets(source: number, feature: Feature): number[] {
    const cell = this.getCell(source, feature);
    return feature.upper > 1 ? this.getListItems(cell) : cell === NONE ? [] : [cell];
  }

  createObject(classId: number): number {
    const [start, defaultRecord] = [this.objectCount * this.stride, this.frame.layout.defaultRecords[classId]];
    if (start + this.stride > this.cells.length) this.cells = growArray(this.cells, start + this.stride);
    for (let slot = 0; slot < defaultRecord.length; slot++) this.cells[start + slot] = defaultRecord[slot];
    return this.objectCount++;
  }

  /** Allocates a list of `length` uninitialized items and returns its heap offset. */
  allocateList(length: number): number {
    if (length === 0) return 0;
    const list = this.heapSize;
    this.heapSize += length + 1;
    if (this.heapSize > this.heap.length) this.heap = growArray(this.heap, this.heapSize);
    this.heap[list] = length;
    return list;
  }

  createList(items: readonly number[]): number {
    const list = this.allocateList(items.length);
    this.heap.set(items, list + 1);
    return list;
  }

  writeCell(object: number, slot: number, cell: number): void {
    const offset = object * this.stride + slot;
    if (this.cells[offset] === cell) return;
    this.undoLog.push(offset);
    this.undoLog.push(this.cells[offset]);
    this.cells[offset] = cell;
  }

  beginTransaction(): void {
    this.undoLog.length = 0;
    this.savedObjectCount = this.objectCount;
    this.savedHeapSize = this.heapSize;
  }

  /** Whether the graph is unchanged since `beginTransaction`. */
  get isUnmodified(): boolean {
    return this.undoLog.length === 0 && this.objectCount === this.savedObjectCount;
  }

  /** Reverts all changes since `beginTransaction`. */
  rollBack(): void {
    const { items, length } = this.undoLog;
    for (let offset = length - 2; offset >= 0; offset -= 2) this.cells[items[offset]] = items[offset + 1];
    this.objectCount = this.savedObjectCount;
    this.heapSize = this.savedHeapSize;
    if (this.hasChangedExtents) [this.extents, this.hasChangedExtents] = [[], false];
  }

  private collectInstances(classId: number, start: number, end: number, prefix: readonly number[]): number[] {
    const { layout } = this.frame;
    const subclassFlags = layout.getSubclassFlags(layout.metamodel.classes[classId]);
    const objects = prefix.slice();
    for (let object = start; object < end; object++) {
      const id = this.cells[object * this.stride + CLASS_SLOT];
      if (id >= 0 && subclassFlags[id] === 1) objects.push(object);
    }
    return objects;
  }
}
