// Sparse encodings, in which each object may choose from only a few links and values. They can find a large instance
// quickly, but cannot prove that none exists.
import type { Feature } from '../../../../metamodel/elements.js';

export interface Sparsity {
  /**
   * The number of candidate targets that the solver is offered for each object and reference. It is increased for a
   * reference whose lower bound is above 1.
   */
  readonly targetCount: number;
  /**
   * The approximate number of candidate values from which the solver chooses an attribute's value. Different objects
   * get different candidates. If `valueCount` is above 1, all objects also get a few common ones, such as the minimum
   * and maximum.
   */
  readonly valueCount: number;
  /**
   * Whether the candidate links between objects of the same class, from which the solver chooses, must form an acyclic
   * graph. OCL's `closure` has a much smaller SAT encoding on such a graph.
   */
  readonly isAcyclic: boolean;
}

/**
 * Chooses which objects one source object may link to: returns `count` indexes spread evenly over the `targetCount`
 * targets. `source` is the index of the source among `sourceCount` sources.
 */
function spreadIndexes(source: number, sourceCount: number, count: number, targetCount: number): number[] {
  // The result, the indexes of the objects that object number `source` may link to, alternates between two evenly
  // spaced sequences. One starts at `source` scaled to `targetCount`, which lets consecutive objects link to the same
  // target. The other starts at `source + 1`, which lets them link to different ones.
  const offsets = [Math.floor((source * targetCount) / sourceCount), source + 1];
  return Array.from(
    { length: count },
    (_, step) => (offsets[step % 2] + Math.floor((2 * (step >> 1) * targetCount) / (count + 1))) % targetCount,
  );
}

/**
 * Returns up to `count` possible parents for node number `index` of a tree: `floor((index - 1) / k)`, its parent in a
 * complete k-ary tree, for several k within the bounds `children`. Every result is less than `index`, so parent links
 * form no cycle.
 */
function selectParentIndexes(index: number, count: number, children: Pick<Feature, 'lower' | 'upper'>): number[] {
  const factors = [2, 3, 8, 1, Infinity, 4, 5, 6].map((factor) =>
    Math.max(children.lower, Math.min(factor, children.upper)),
  );
  return index === 0 ? [] : factors.slice(0, count).map((factor) => Math.floor((index - 1) / factor));
}

/**
 * Returns, for each of `sources`, the few `targets` that the solver may link it to through the reference `feature`.
 * They are chosen so that the lower bound of the opposite reference can be met too.
 */
export function selectSparseTargets<T>(
  sources: readonly T[],
  targets: readonly T[],
  feature: Feature,
  { targetCount, isAcyclic }: Sparsity,
): (readonly T[])[] {
  const inverse = feature.opposite ?? { lower: 0, upper: feature.containment ? 1 : Infinity };
  const [sourceIndexes, targetIndexes] = [sources, targets].map(
    (items) => new Map(items.map((item, index) => [item, index])),
  );
  const shared = sources.filter((source) => targetIndexes.has(source));
  const positions = new Map(isAcyclic ? shared.map((item, index) => [item, index]) : []);
  const isForwardToParent = feature.upper < inverse.upper;
  const rows = sources.map(() => new Set<T>());
  const addLinks = (isForward: boolean): void => {
    const [from, to, end, otherEnd] = isForward
      ? [sources, targets, feature, inverse]
      : [targets, sources, inverse, feature];
    // Each object picks a few objects that the solver may link it to. The main pass (`isPrimary`) goes in the direction
    // of the reference with the smaller upper bound, such as from child to parent. The opposite pass, from parent to
    // child, adds candidates only if its reference has a lower bound to meet.
    const isPrimary = isForward === isForwardToParent;
    const isCovered = !isPrimary && (end.lower === 0 || otherEnd.upper === 1);
    const count = isCovered
      ? Number(end.lower > 0 && to.length < from.length)
      : targetCount + 2 * Math.max(0, end.lower - 1);
    from.forEach((item, index) => {
      const position = positions.get(item);
      const others =
        position === undefined
          ? spreadIndexes(index, from.length, Math.min(count, 2 * to.length), to.length).map((other) => to[other])
          : selectParentIndexes(position, isPrimary ? count : 0, otherEnd).map((other) => shared[other]);
      for (const other of to.length <= count && position === undefined ? to : others)
        rows[sourceIndexes.get(isForward ? item : other)!].add(isForward ? other : item);
    });
  };
  addLinks(true);
  addLinks(false);
  return rows.map((row) => [...row].sort((a, b) => targetIndexes.get(a)! - targetIndexes.get(b)!));
}
