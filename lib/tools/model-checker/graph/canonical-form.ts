// Canonical labeling by individualization and refinement: two graphs get the same integer encoding if and only if they
// are isomorphic. Color refinement orders most objects. Each object of a shared color is then individualized in turn,
// and the smallest encoding is kept. Automorphisms found during the search prune equivalent branches.
import { ColorRefiner, sortIndexesByColor } from '../../../../metamodel/state/color-refinement.js';
import { IntList } from '../../../../metamodel/state/int-list.js';
import { mixHash } from '../../../../metamodel/support/hash.js';
import { compareRows, GraphEncoder } from './encoding.js';
import type { Graph } from './graph.js';
import { CLASS_SLOT, LIST_CELL, NONE, OBJECT_CELL, VALUE_CELL } from './layout.js';

/**
 * The objects of a graph whose order the canonical labeling must choose. These are all objects except the deleted ones,
 * those with the same id in every state, and those held in variables of a formula (`trackedObjects`).
 */
export class PermutableObjects {
  objects: number[] = [];
  /**
   * The color of each of `objects` before color refinement: a hash of its class, its attribute values and its links
   * with objects that are not in `objects`.
   */
  colors: number[] = [];
  readonly refiner: ColorRefiner = new ColorRefiner();
  /**
   * `indexes[id - fixedObjectCount]` is the index of the object `id` in `objects`, the list of objects to renumber. It
   * is `~i` instead if a variable of the temporal formula being checked refers to the object (`trackedObjects[i]`). Ids
   * below `fixedObjectCount` are never renumbered and have no entry.
   */
  private readonly indexes: number[] = [];
  /**
   * The links whose target is one of `objects`, the objects being renumbered. Each link takes two integers: a key that
   * identifies its source object and reference, then the index of its target in `objects`. Links with the same key are
   * adjacent.
   */
  private readonly references = new IntList();
  private graph!: Graph;

  readGraph(graph: Graph, trackedObjects: readonly number[]): void {
    const { fixedObjectCount, varyingCells, layout } = graph.frame;
    const { cells, stride } = graph;
    const objects: number[] = (this.objects = []);
    const colors: number[] = (this.colors = []);
    this.graph = graph;
    this.references.length = 0;
    this.refiner.clearEdges();
    for (let object = fixedObjectCount; object < graph.objectCount; object++)
      this.indexes[object - fixedObjectCount] = 0;
    for (let position = 0; position < trackedObjects.length; position++)
      this.indexes[trackedObjects[position] - fixedObjectCount] = ~position;
    for (let object = fixedObjectCount; object < graph.objectCount; object++) {
      if (this.indexes[object - fixedObjectCount] < 0 || !graph.isAlive(object)) continue;
      this.indexes[object - fixedObjectCount] = objects.push(object) - 1;
      colors.push(mixHash(cells[object * stride + CLASS_SLOT], 0));
    }
    if (objects.length < 2) return;
    for (let index = 0; index < varyingCells.length; index++) {
      const cell = varyingCells[index];
      if (cells[cell.cellIndex] !== cell.defaultValue && cell.kind !== VALUE_CELL)
        this.readCell(cell.object, cell.slot, cell.kind, cell.isOrdered);
    }
    for (let object = fixedObjectCount; object < graph.objectCount; object++) {
      if (!graph.isAlive(object)) continue;
      for (const { slot, kind, isOrdered } of layout.cells[cells[object * stride + CLASS_SLOT]])
        this.readCell(object, slot, kind, isOrdered);
    }
  }

  /** Whether every permutation of `members`, which are indexes into `objects`, is an automorphism. */
  areTwins(members: readonly number[]): boolean {
    const first = this.objects[members[0]];
    if (!members.every((member) => this.haveEqualRecords(first, this.objects[member]))) return false;
    const memberSet = new Set(members);
    const { items, length } = this.references;
    for (let offset = 0; offset < length;) {
      let count = 0;
      for (const cell = items[offset]; offset < length && items[offset] === cell; offset += 2) {
        if (!memberSet.has(items[offset + 1])) continue;
        // The objects `members` count as interchangeable only if each reference lists all of them exactly once, or none
        // of them. So return false for a duplicate target, which is adjacent to its first occurrence because the
        // targets are sorted.
        if (count++ > 0 && items[offset - 1] === items[offset + 1]) return false;
      }
      if (count !== 0 && count !== members.length) return false;
    }
    return true;
  }

  private haveEqualRecords(a: number, b: number): boolean {
    const { cells, stride, frame } = this.graph;
    const classId = cells[a * stride + CLASS_SLOT];
    if (classId !== cells[b * stride + CLASS_SLOT]) return false;
    for (const { slot, kind } of frame.layout.cells[classId]) {
      const [x, y] = [cells[a * stride + slot], cells[b * stride + slot]];
      if (x !== y && (kind !== LIST_CELL || !this.graph.areEqualLists(x, y))) return false;
    }
    return true;
  }

  /**
   * Returns the index of `object` in `objects`, the objects that canonical labeling may renumber. For an object whose
   * number is already determined, returns a negative number that is the same in all isomorphic graphs.
   */
  private getVertexIndex(object: number): number {
    const { fixedObjectCount } = this.graph.frame;
    return object < fixedObjectCount
      ? ~object
      : this.indexes[object - fixedObjectCount] - (this.indexes[object - fixedObjectCount] < 0 ? fixedObjectCount : 0);
  }

  private readCell(object: number, slot: number, kind: number, isOrdered: boolean): void {
    const { cells, heap, stride } = this.graph;
    const cellIndex = object * stride + slot;
    const cell = cells[cellIndex];
    const from = this.getVertexIndex(object);
    // Label each link of an ordered reference with its position, so that lists in different orders are not isomorphic.
    if (isOrdered)
      for (let item = cell + 1; item <= cell + heap[cell]; item++)
        this.readLink(~item, from, mixHash(slot, item - cell), heap[item]);
    else if (kind === LIST_CELL)
      for (let item = cell + 1; item <= cell + heap[cell]; item++) this.readLink(cellIndex, from, slot, heap[item]);
    else if (kind === OBJECT_CELL && cell !== NONE) this.readLink(cellIndex, from, slot, cell);
    else if (from >= 0) this.mixIntoColor(from, slot, cell);
  }

  private readLink(cell: number, from: number, slot: number, target: number): void {
    if (target === NONE) return from < 0 ? undefined : this.mixIntoColor(from, slot, NONE);
    const to = this.getVertexIndex(target);
    if (to < 0) return from < 0 ? undefined : this.mixIntoColor(from, slot, to - 1);
    this.references.push(cell);
    this.references.push(to);
    if (from < 0) this.mixIntoColor(to, ~slot, from);
    else this.refiner.addEdge(from, slot, to);
  }

  private mixIntoColor(index: number, label: number, value: number): void {
    this.colors[index] = (this.colors[index] + mixHash(value, label)) | 0;
  }
}

/**
 * A node of the canonical labeling search tree. Each branch gives a unique color to one of several objects of equal
 * color.
 */
interface BranchPoint {
  readonly colors: readonly number[];
  /**
   * At this node of the canonical labeling search tree, each branch individualizes (gives a unique color to) one
   * object. These are the objects of the branches tried so far; the last is that of the current branch.
   */
  readonly tried: number[];
}

/**
 * A leaf of the canonical labeling search tree: a total `order` of the objects, and the integer encoding (`row`) of the
 * graph with its objects in that order.
 */
interface SearchLeaf {
  order: readonly number[];
  row: IntList;
}

type Automorphism = readonly number[];

const NO_BACKJUMP = Infinity;

export class Canonicalizer {
  /**
   * The ids of the objects that may be renumbered (from `fixedObjectCount` up), in the canonical order that the last
   * `computeCanonicalRow` call found.
   */
  order: readonly number[] = [];
  private readonly encoder = new GraphEncoder();
  private readonly permutable = new PermutableObjects();
  private best: SearchLeaf = { order: [], row: new IntList() };
  private current: SearchLeaf = { order: [], row: new IntList() };
  private branchPoints: BranchPoint[] = [];
  private automorphisms: Automorphism[] = [];
  private graph!: Graph;
  private trackedObjects: readonly number[] = [];

  /** `checkBudget` is called on each branch of the search, and may throw to abort it. */
  constructor(private readonly checkBudget: () => void) {}

  /**
   * Returns an integer encoding of `graph` that is equal for all isomorphic graphs. `trackedObjects`, the objects held
   * in variables of a formula, are not permuted: they come first, even if deleted. The next call overwrites the
   * returned list.
   */
  computeCanonicalRow(graph: Graph, trackedObjects: readonly number[]): IntList {
    if (graph.objectCount - graph.frame.fixedObjectCount === trackedObjects.length) {
      this.encoder.encodeGraph(graph, (this.order = trackedObjects), this.best.row);
      return this.best.row;
    }
    this.graph = graph;
    this.trackedObjects = trackedObjects;
    this.best.row.length = 0;
    this.branchPoints = [];
    this.automorphisms = [];
    this.permutable.readGraph(graph, trackedObjects);
    this.searchOrderings(this.permutable.colors);
    return this.best.row;
  }

  /**
   * Searches the object orders consistent with `initialColors` for the one with the smallest encoding. If an
   * automorphism shows that the current branch of an ancestor search node repeats an earlier branch, returns the depth
   * of that node, to backjump to it. Otherwise returns `NO_BACKJUMP`.
   */
  private searchOrderings(initialColors: number[]): number {
    for (let colors = initialColors; ;) {
      colors = this.permutable.refiner.refineColors(colors);
      const order = sortIndexesByColor(colors);
      const groups = findSharedColorClasses(colors, order);
      if (groups.length === 0) return this.visitLeaf(order);
      const twinGroups = groups.filter((group) => this.permutable.areTwins(group));
      if (twinGroups.length === 0) return this.branchOnColorClass(colors, groups[0]);
      for (const group of twinGroups)
        group.forEach((member, position) => (colors[member] = mixHash(colors[member], ~position)));
    }
  }

  private branchOnColorClass(colors: readonly number[], members: readonly number[]): number {
    const [depth, tried] = [this.branchPoints.length, [] as number[]];
    const orbits = colors.map((_, index) => index);
    let [appliedCount, backjumpDepth] = [0, NO_BACKJUMP];
    this.branchPoints.push({ colors, tried });
    for (const member of members) {
      for (; appliedCount < this.automorphisms.length && tried.length > 0; appliedCount++) {
        const automorphism = this.automorphisms[appliedCount];
        if (preservesColors(automorphism, colors))
          for (const candidate of members)
            orbits[findRoot(orbits, candidate)] = findRoot(orbits, automorphism[candidate]);
      }
      if (tried.some((other) => findRoot(orbits, other) === findRoot(orbits, member))) continue;
      tried.push(member);
      this.checkBudget();
      backjumpDepth = this.searchOrderings(colors.with(member, mixHash(colors[member], depth + 1)));
      if (backjumpDepth < depth) break;
    }
    this.branchPoints.pop();
    return backjumpDepth < depth ? backjumpDepth : NO_BACKJUMP;
  }

  private visitLeaf(order: readonly number[]): number {
    const { best, current } = this;
    const objects = this.trackedObjects.slice();
    for (const index of order) objects.push(this.permutable.objects[index]);
    this.encoder.encodeGraph(this.graph, objects, current.row);
    const comparison = best.row.length === 0 ? -1 : compareRows(current.row, best.row);
    if (comparison < 0) {
      current.order = order;
      this.best = current;
      this.current = best;
      this.order = objects;
    }
    if (comparison !== 0) return NO_BACKJUMP;
    const automorphism = order.slice();
    order.forEach((index, position) => (automorphism[index] = best.order[position]));
    this.automorphisms.push(automorphism);
    const depth = this.branchPoints.findIndex(
      ({ colors, tried }) =>
        tried.slice(0, -1).includes(automorphism[tried.at(-1)!]) && preservesColors(automorphism, colors),
    );
    return depth < 0 ? NO_BACKJUMP : depth;
  }
}

/** Returns the color classes with at least two members, in ascending color order. */
function findSharedColorClasses(colors: readonly number[], order: readonly number[]): number[][] {
  const groups: number[][] = [];
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && colors[order[end]] === colors[order[start]]) end++;
    if (end - start > 1) groups.push(order.slice(start, end));
  }
  return groups;
}

function preservesColors(automorphism: Automorphism, colors: readonly number[]): boolean {
  return colors.every((color, index) => colors[automorphism[index]] === color);
}

function findRoot(parents: number[], start: number): number {
  let index = start;
  for (; parents[index] !== index; index = parents[index]) parents[index] = parents[parents[index]];
  return index;
}
