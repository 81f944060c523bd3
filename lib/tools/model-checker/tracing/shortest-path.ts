import { GOAL, type PathSearch } from '../checking/path-search.js';
import { PredecessorIndex, SearchRegion } from '../checking/search-region.js';

export interface Path {
  readonly states: readonly number[];
  /** For a path that ends in a cycle, the index in `states` of the earlier occurrence of the last state. */
  readonly loop?: number;
  readonly deadlock?: boolean;
}

/**
 * Returns a shortest witness or counterexample path of `search` from the state `start`, if there is one. An infinite
 * path counts as its prefix plus one pass of its cycle. If a state satisfies `hasFinalStep`, for example because an
 * operation call fails in it, the path to that state is returned.
 */
export function findShortestPath(
  search: PathSearch,
  start: number,
  hasFinalStep?: (state: number) => boolean,
): Path | undefined {
  if (search.getRole(start) === GOAL) return { states: [start] };
  const { space } = search;
  const [region, depths] = [new SearchRegion(), [0]];
  let best: Path | undefined;
  region.resetTo(start);
  const canImprove = (): boolean =>
    region.expandedCount < region.size && (!best || depths[region.expandedCount] < best.states.length - 1);
  for (let nextLassoSearchAt = 1; canImprove();) {
    const index = region.expandedCount++;
    const state = region.getState(index);
    const [first, end] = [space.getFirstTransition(state), space.getTransitionEnd(state)];
    if (hasFinalStep?.(state)) return { states: region.getPath(index) };
    if (first === end && search.acceptsMaximalPath) best = { states: region.getPath(index), deadlock: true };
    for (let transition = first; transition < end; transition++) {
      const target = space.targets.items[transition];
      if (search.getRole(target) === GOAL) {
        if (!best || depths[index] + 2 < best.states.length) best = { states: [...region.getPath(index), target] };
        if (!search.acceptsMaximalPath) return best;
      } else if (!search.isKnownToHaveNoPath(target) && region.findIndex(target) < 0) {
        region.addState(target, index);
        depths.push(depths[index] + 1);
      }
    }
    if (!search.acceptsMaximalPath || best || region.expandedCount < nextLassoSearchAt) continue;
    nextLassoSearchAt *= 2;
    best = findShortestLasso(search, region, depths, best);
  }
  return search.acceptsMaximalPath ? findShortestLasso(search, region, depths, best) : undefined;
}

/**
 * Returns the shortest lasso (a path into a cycle) through the states discovered so far (`region`), or `bestSoFar` if
 * no lasso is shorter than that.
 */
function findShortestLasso(
  { space }: PathSearch,
  region: SearchRegion,
  depths: readonly number[],
  bestSoFar?: Path,
): Path | undefined {
  // A shortest lasso enters its cycle at the state of the cycle that the breadth-first search discovered first. So only
  // a state with an incoming transition from itself or from a later discovered state can be the entry.
  const entryFlags = new Uint8Array(region.size);
  region.forEachEdge(space, (from, to) => (entryFlags[to] |= Number(to <= from)));
  const infinitePathStarts = new PredecessorIndex(region, space).findInfinitePathStarts();
  const cycleRegion = new SearchRegion();

  const findCycle = (entry: number, maxSteps: number): number[] | undefined => {
    const entryState = region.getState(entry);
    cycleRegion.resetTo(entryState);
    for (let steps = 1; steps <= maxSteps && cycleRegion.expandedCount < cycleRegion.size; steps++) {
      for (const layerEnd = cycleRegion.size; cycleRegion.expandedCount < layerEnd; cycleRegion.expandedCount++) {
        const state = cycleRegion.getState(cycleRegion.expandedCount);
        space.budget.countStep();
        for (
          let transition = space.getFirstTransition(state);
          transition < space.getTransitionEnd(state);
          transition++
        ) {
          const target = space.targets.items[transition];
          if (target === entryState) return [...cycleRegion.getPath(cycleRegion.expandedCount).slice(1), entryState];
          const index = region.findIndex(target);
          if (index > entry && infinitePathStarts[index] > 0 && cycleRegion.findIndex(target) < 0)
            cycleRegion.addState(target, cycleRegion.expandedCount);
        }
      }
    }
    return undefined;
  };
  let best = bestSoFar;
  for (let entry = 0; entry < region.expandedCount; entry++) {
    const loop = entryFlags[entry] === 1 && findCycle(entry, (best?.states.length ?? Infinity) - 2 - depths[entry]);
    if (loop) best = { states: [...region.getPath(entry), ...loop], loop: depths[entry] };
  }
  return best;
}
