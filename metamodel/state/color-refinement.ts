// Color refinement (one-dimensional Weisfeiler-Leman). A color is a hash of the properties of an object other than its
// id, so isomorphisms preserve colors. A hash collision only makes the partition coarser.
import { mixHash } from '../support/hash.js';
import { IntList } from './int-list.js';

const MAX_INSERTION_SORT_LENGTH = 24;

/** Returns the indexes of `colors`, sorted by ascending color. */
export function sortIndexesByColor(colors: readonly number[]): number[] {
  const order = colors.map((_, index) => index);
  if (order.length > MAX_INSERTION_SORT_LENGTH) return order.sort((a, b) => colors[a] - colors[b]);
  for (let next = 1; next < order.length; next++) {
    let position = next;
    for (; position > 0 && colors[order[position - 1]] > colors[next]; position--)
      order[position] = order[position - 1];
    order[position] = next;
  }
  return order;
}

/** Refines vertex colors over labeled, directed edges. A vertex is an index into the color array. */
export class ColorRefiner {
  private readonly edges = new IntList();
  private hashTable = new Int32Array(0);

  clearEdges(): void {
    this.edges.length = 0;
  }

  addEdge(from: number, label: number, to: number): void {
    this.edges.push(from);
    this.edges.push(label);
    this.edges.push(to);
  }

  /**
   * Repeatedly mixes the colors of adjacent vertices into each color, until the number of colors stops growing or
   * `maxRounds` is reached.
   */
  refineColors(initialColors: number[], maxRounds = Infinity): number[] {
    const { items, length } = this.edges;
    if (length === 0) return initialColors;
    let colors = initialColors;
    for (
      let colorCount = this.countColors(colors), round = 0;
      colorCount < colors.length && round < maxRounds;
      round++
    ) {
      const nextColors = colors.slice();
      for (let offset = 0; offset < length; offset += 3) {
        const from = items[offset];
        const label = items[offset + 1];
        const to = items[offset + 2];
        nextColors[from] = (nextColors[from] + mixHash(colors[to], label)) | 0;
        nextColors[to] = (nextColors[to] + mixHash(colors[from], ~label)) | 0;
      }
      const nextColorCount = this.countColors(nextColors);
      if (nextColorCount <= colorCount) break;
      colors = nextColors;
      colorCount = nextColorCount;
    }
    return colors;
  }

  private countColors(colors: readonly number[]): number {
    const size = 4 << (32 - Math.clz32(colors.length));
    if (this.hashTable.length < size) this.hashTable = new Int32Array(size);
    const hashTable = this.hashTable.fill(-1, 0, size);
    let count = 0;
    for (let index = 0; index < colors.length; index++) {
      let bucket = colors[index] & (size - 1);
      while (hashTable[bucket] >= 0 && colors[hashTable[bucket]] !== colors[index]) bucket = (bucket + 1) & (size - 1);
      if (hashTable[bucket] < 0) count++;
      hashTable[bucket] = index;
    }
    return count;
  }
}
