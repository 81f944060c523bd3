// Chooses the order in which to match the nodes of a pattern, greedily taking the node with the fewest candidates.
import { isMany, type Feature } from '../../../../metamodel/elements.js';
import type { Edge, Pattern, RuleNode } from '../../../../xmi/henshin/rule.js';
import type { Graph } from '../graph/graph.js';

export interface PlanStep {
  readonly node: RuleNode;
  /**
   * The edge to follow from an already matched node to find the candidate objects for `node`. If absent, all instances
   * of the class of `node` are candidates.
   */
  readonly traversal?: EdgeTraversal;
}

/** Finds the candidates for a node by following `edge` from the already matched node `from`. */
export interface EdgeTraversal {
  readonly edge: Edge;
  readonly from: RuleNode;
  /**
   * The reference to read on the object that the pattern node `from` has matched. Its targets are the candidate objects
   * for the node at the other end of `edge`. If absent, the only candidate is the container of the matched object.
   */
  readonly feature?: Feature;
}

/**
 * The cost added for matching a node by scanning all instances of its class instead of following an edge. Later states
 * may have more instances than the initial one, and following an edge also saves the test of that edge.
 */
const EXTENT_PENALTY = 2;

/** Returns the matching order for `pattern`, with candidate counts estimated from the initial `graph`. */
export function createSearchPlan(pattern: Pattern, boundNodes: Iterable<RuleNode>, graph: Graph): PlanStep[] {
  const bound = new Set(boundNodes);
  const plan: PlanStep[] = [];
  const estimateCost = ({ node, traversal }: PlanStep): number => {
    if (traversal?.edge.isDerived) return EXTENT_PENALTY;
    if (traversal)
      return traversal.feature && isMany(traversal.feature) ? 1 + computeAverageLength(graph, traversal.feature) : 0;
    const hasAttributeTest = pattern.attributes.some((attribute) => attribute.node === node);
    const isAdjacent = pattern.edges.some(
      ({ source, target }) => (source === node && bound.has(target)) || (target === node && bound.has(source)),
    );
    const size = graph.getExtent(node.type.id).length;
    return EXTENT_PENALTY + (hasAttributeTest || isAdjacent ? size / 2 : size);
  };
  while (plan.length < pattern.nodes.length) {
    const steps = pattern.nodes
      .filter((node) => !bound.has(node))
      .flatMap((node) => [
        { node },
        ...findTraversals(node, pattern.edges, bound).map((traversal) => ({ node, traversal })),
      ]);
    const costs = steps.map(estimateCost);
    const best = steps[costs.indexOf(Math.min(...costs))];
    plan.push(best);
    bound.add(best.node);
  }
  return plan;
}

function findTraversals(node: RuleNode, edges: readonly Edge[], bound: ReadonlySet<RuleNode>): EdgeTraversal[] {
  return edges.flatMap((edge): EdgeTraversal[] => {
    const { source, feature, target } = edge;
    if (target === node && bound.has(source)) return [{ edge, from: source, feature }];
    if (edge.isDerived || source !== node || !bound.has(target)) return [];
    if (feature.containment) return [{ edge, from: target }];
    return feature.opposite ? [{ edge, from: target, feature: feature.opposite }] : [];
  });
}

function computeAverageLength(graph: Graph, feature: Feature): number {
  const owners = graph.getExtent(feature.owner.id);
  return owners.reduce((sum, owner) => sum + graph.heap[graph.getCell(owner, feature)], 0) / (owners.length || 1);
}
