// Represents a match of a rule and applies it to a graph.
import type { Feature } from '../../../../metamodel/elements.js';
import type { Edge, Rule, RuleNode } from '../../../../xmi/henshin/rule.js';
import type { Graph } from '../graph/graph.js';
import { addLink, collectLinks, deleteObject, removeLink, type Link } from '../graph/links.js';
import { moveLink } from './edge-indexes.js';

/**
 * A Henshin rule prepared for fast application: its links, deletions and assignments refer to each node by its index in
 * `nodes`, which is also the index of the matched object in `Match.objects`.
 */
export interface IndexedRule {
  readonly rule: Rule;
  /**
   * The nodes of this Henshin rule, in order: those of the enclosing rules (if it is a nested multi-rule), those of its
   * left-hand side, and those that it creates.
   */
  readonly nodes: readonly RuleNode[];
  /**
   * The Henshin rule parameters that get their value during matching, from an attribute of a matched object or from the
   * list position of a matched link.
   */
  readonly parameters: readonly { readonly name: string; readonly feature: Feature }[];
  readonly matchedLinks: readonly Link[];
  readonly deletedLinks: readonly Link[];
  readonly createdLinks: readonly Link[];
  readonly movedLinks: readonly Link[];
  readonly deletedNodes: readonly number[];
  readonly assignments: readonly { readonly node: number; readonly feature: Feature }[];
}

export interface Match {
  readonly indexedRule: IndexedRule;
  /**
   * The object id for each of `indexedRule.nodes`. For a node that the rule creates, it is `NONE` until the match is
   * applied.
   */
  readonly objects: number[];
  /**
   * The values computed for this match of a Henshin rule, as ids in the table of interned values. In order: the
   * attribute values to assign (`indexedRule.assignments`), the parameter values (`indexedRule.parameters`), and the
   * new list indexes of reordered links (`indexedRule.movedLinks`).
   */
  readonly values: readonly number[];
  /**
   * The matches of the Henshin multi-rules nested in the matched rule. A multi-rule is applied once for each of its
   * matches, together with the enclosing rule.
   */
  readonly innerMatches: readonly Match[];
}

export function createIndexedRule(
  rule: Rule,
  nodes: readonly RuleNode[],
  parameters: IndexedRule['parameters'],
): IndexedRule {
  const toLink = ({ source, feature, target }: Edge): Link => ({
    source: nodes.indexOf(source),
    feature,
    target: nodes.indexOf(target),
  });
  return {
    rule,
    nodes,
    parameters,
    matchedLinks: rule.lhs.edges.filter(({ isDerived }) => !isDerived).map(toLink),
    deletedLinks: rule.deletedEdges.map(toLink),
    createdLinks: rule.createdEdges.map(toLink),
    movedLinks: rule.moves.map(toLink),
    deletedNodes: rule.deletedNodes.map((node) => nodes.indexOf(node)),
    assignments: [...rule.assigned, ...rule.unset].map(({ node, feature }) => ({ node: nodes.indexOf(node), feature })),
  };
}

/** The dangling condition: whether an object to be deleted has a link that `match` does not include. */
export function hasDanglingLinks(graph: Graph, match: Match): boolean {
  return match.indexedRule.deletedNodes.some(
    (node) => !collectLinks(graph, match.objects[node]).every((link) => matchesLink(match, link)),
  );
}

function matchesLink({ indexedRule, objects, innerMatches }: Match, link: Link): boolean {
  for (const { source, feature, target } of indexedRule.matchedLinks) {
    const [from, to] = [objects[source], objects[target]];
    if (feature === link.feature && from === link.source && to === link.target) return true;
    if (feature.opposite === link.feature && to === link.source && from === link.target) return true;
  }
  return innerMatches.some((innerMatch) => matchesLink(innerMatch, link));
}

export function applyMatch(graph: Graph, { indexedRule, objects, values, innerMatches }: Match): void {
  for (let node = objects.length - indexedRule.rule.createdNodes.length; node < objects.length; node++) {
    objects[node] = graph.createObject(indexedRule.nodes[node].type.id);
  }
  for (const node of indexedRule.deletedNodes) deleteObject(graph, objects[node]);
  for (const { source, feature, target } of indexedRule.deletedLinks)
    removeLink(graph, objects[source], feature, objects[target]);
  for (const { source, feature, target } of indexedRule.createdLinks)
    addLink(graph, objects[source], feature, objects[target]);
  for (let position = 0; position < indexedRule.movedLinks.length; position++) {
    const { source, feature, target } = indexedRule.movedLinks[position];
    const index = values[indexedRule.assignments.length + indexedRule.parameters.length + position];
    moveLink(
      graph,
      { source: objects[source], feature, target: objects[target] },
      index,
      indexedRule.rule.moves[position],
    );
  }
  for (let position = 0; position < indexedRule.assignments.length; position++) {
    graph.writeCell(
      objects[indexedRule.assignments[position].node],
      graph.slots[indexedRule.assignments[position].feature.id],
      values[position],
    );
  }
  for (const match of innerMatches) {
    for (let node = 0; node < objects.length; node++) match.objects[node] = objects[node];
    applyMatch(graph, match);
  }
}
