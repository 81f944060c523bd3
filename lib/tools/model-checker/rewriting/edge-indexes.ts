// Implements the `index` attribute of Henshin edges, which tests or sets the position of a link in a list.
import { isMany, type Feature } from '../../../../metamodel/elements.js';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { INTEGER } from '../../../../metamodel/types.js';
import { flattenPatterns, flattenRules, type Position, type Rule } from '../../../../xmi/henshin/rule.js';
import type { Graph } from '../graph/graph.js';
import type { Link } from '../graph/links.js';

/**
 * Creates a synthetic Integer attribute for the `index` of a Henshin edge (the position of the link in its list), so
 * that the index expression can be compiled like the expression for a node's attribute.
 */
export function createIndexAttribute({ feature }: Position): Feature {
  return { ...feature, name: 'index', type: INTEGER, upper: 1, nullable: false };
}

/**
 * Returns the many-valued references whose order the rules test or set, through the `index` attribute of a Henshin
 * edge.
 */
export function collectOrderedFeatures(topRules: readonly Rule[]): Set<Feature> {
  const positions = topRules
    .flatMap(flattenRules)
    .flatMap(({ lhs, moves }) => [...flattenPatterns(lhs).flatMap((pattern) => pattern.positions), ...moves])
    .filter(({ feature }) => isMany(feature));
  // Reject a multi-rule that adds or moves links in a reference whose order matters because some edge has an `index` on
  // it. The matches of a multi-rule are applied in object id order, so isomorphic states would get different lists.
  for (const { name, createdEdges, moves } of topRules.flatMap((rule) => flattenRules(rule).slice(1))) {
    const modifiedFeatures = [
      ...createdEdges.flatMap(({ feature }) => [feature, feature.opposite]),
      ...moves.map(({ feature }) => feature),
    ];
    const conflict = positions.find(({ feature }) => modifiedFeatures.includes(feature));
    if (!conflict) continue;
    const message = `This index makes the order of '${conflict.feature.name}' count, but a multi-rule of '${name}' fills that list in no fixed order.`;
    throw new OclError(createProblem(conflict.index.getLocation(0), message));
  }
  return new Set(positions.map(({ feature }) => feature));
}

/**
 * Returns the position in `list` that the `index` of a Henshin edge denotes. `cell` is the id of that Integer in the
 * table of interned values. A negative index counts from the end.
 */
function resolveListIndex(graph: Graph, list: readonly number[], cell: number): number {
  const index = graph.frame.layout.valueTable.values[cell] as number;
  return index < 0 ? list.length + index : index;
}

export function isLinkAtIndex(graph: Graph, source: number, feature: Feature, target: number, cell: number): boolean {
  const list = graph.getTargets(source, feature);
  return list[resolveListIndex(graph, list, cell)] === target;
}

/**
 * Finds the 0-based position of `target` in the list `source.feature`. Returns it in the form in which a `Graph` stores
 * values: as its id in the table of interned values.
 */
export function getLinkIndexCell(graph: Graph, source: number, feature: Feature, target: number): number {
  return graph.frame.layout.valueTable.internValue(graph.getTargets(source, feature).indexOf(target));
}

/**
 * Moves `target` within the list `source.feature` to the index `valueTable.values[cell]`; `cell` is the id of that
 * Integer in the graph's table of interned values. Does nothing if the link no longer exists, as when a rule matches
 * `target` with two nodes and deletes one of them.
 */
export function moveLink(graph: Graph, { source, feature, target }: Link, cell: number, { index }: Position): void {
  const list = graph.getTargets(source, feature);
  const [from, to] = [list.indexOf(target), resolveListIndex(graph, list, cell)];
  if (from < 0 || from === to) return;
  if (to < 0 || to >= list.length) {
    const message = `The index ${graph.frame.layout.valueTable.values[cell]} is outside '${feature.name}', whose size is ${list.length}.`;
    throw new OclError(createProblem(index.getLocation(0), message));
  }
  graph.writeCell(source, graph.slots[feature.id], graph.createList(list.toSpliced(from, 1).toSpliced(to, 0, target)));
}
