// Reads the top-level rules of a .henshin file. Other Henshin units (sequential, loop, priority and so on) are ignored:
// they define control flow, whereas state-space exploration applies individual rules in any order.
import type { Feature } from '../../metamodel/elements.js';
import type { Metamodel } from '../../metamodel/metamodel.js';
import type { Source } from '../../metamodel/support/source.js';
import { getPropertyOcl } from '../xml/locations.js';
import { getChildrenByName, parseXml, type XmlElement } from '../xml/tree.js';
import { getElementType, GraphReader } from './graph-reader.js';
import { isSameLink, type Attribute, type Edge, type Rule, type RuleNode } from './rule.js';
import { throwAtLocation } from './type-resolution.js';

export interface DeclaredRule {
  readonly name: string;
  /** Reads the rule lazily, so that only the rules in use must be valid. Throws an `OclError` for an invalid rule. */
  read(): Rule;
}

/**
 * What a Henshin multi-rule (a nested rule, applied to all its matches) inherits from its enclosing, or kernel, rules.
 */
interface Kernel {
  readonly name: string;
  readonly matched: readonly RuleNode[];
  readonly created: readonly RuleNode[];
  /** The edges that the enclosing rules of a nested Henshin rule (multi-rule) create or delete. */
  readonly changed: readonly Edge[];
  readonly moves: readonly Edge[];
}

/**
 * Returns the top-level rules of the Henshin file `source`. The callback `isDerived` must return whether a feature's
 * values are computed rather than stored.
 */
export function readHenshin(
  source: Source,
  metamodel: Metamodel,
  isDerived: (feature: Feature) => boolean,
): DeclaredRule[] {
  const root = parseXml(source);
  const modules = root.name === 'xmi:XMI' ? root.children : [root];
  if (!modules.some(({ localName }) => localName === 'Module' || localName === 'TransformationSystem')) {
    throwAtLocation(root, 'This is not a Henshin module.');
  }
  const findElement = createElementResolver(root, modules);
  return modules.flatMap(collectRuleElements).map((element) => {
    const name = element.attributes.get('name') ?? 'unnamed';
    const kernel = { name, matched: [], created: [], changed: [], moves: [] };
    return { name, read: () => readRule(element, new GraphReader(metamodel, findElement, isDerived), kernel) };
  });
}

function collectRuleElements(module: XmlElement): XmlElement[] {
  return module.children.flatMap((child) => {
    if (child.name === 'subModules') return collectRuleElements(child);
    return child.name === 'rules' || (child.name === 'units' && getElementType(child) === 'Rule') ? [child] : [];
  });
}

/**
 * Returns a function that finds an element by its xmi:id or, in programmatically saved files, by a path such as
 * `//@units.0/@lhs/@nodes.1`.
 */
function createElementResolver(
  root: XmlElement,
  modules: readonly XmlElement[],
): (fragment: string) => XmlElement | undefined {
  const byId = new Map<string | undefined, XmlElement>();
  const indexElement = (element: XmlElement): void => {
    byId.set(element.attributes.get('xmi:id'), element);
    element.children.forEach(indexElement);
  };
  indexElement(root);
  return (fragment) => {
    if (!fragment.startsWith('/')) return byId.get(fragment);
    const [, first, ...segments] = fragment.split('/');
    return segments.reduce<XmlElement | undefined>((owner, segment) => {
      const [name, position = 0] = segment.slice(1).split('.');
      return owner && getChildrenByName(owner, name)[Number(position)];
    }, modules[Number(first)]);
  };
}

function readRule(element: XmlElement, reader: GraphReader, kernel: Kernel): Rule {
  const getChildren = (name: string): XmlElement[] => getChildrenByName(element, name);
  const { name } = kernel;
  reader.registerMappings(getChildren('multiMappings'));
  reader.registerMappings(getChildren('mappings'));
  const lhs = reader.readPattern(getChildren('lhs')[0], kernel.matched);
  const matched = [...kernel.matched, ...lhs.nodes];
  const rhs = reader.readPattern(getChildren('rhs')[0], [...matched, ...kernel.created]);

  const rhsNodes = getChildren('rhs').flatMap((graph) => getChildrenByName(graph, 'nodes'));
  for (const node of rhsNodes) {
    const ruleNode = reader.getNode(node)!;
    if (ruleNode.type.abstract && rhs.nodes.includes(ruleNode))
      throwAtLocation(node, `'${ruleNode.type.name}' is abstract.`);
  }
  const createAbsenceTest = (edges: readonly Edge[]) => (edge: Edge) =>
    ![...edges, ...kernel.changed].some((other) => isSameLink(edge, other));
  // A rule may not delete an edge of a derived reference, unless it deletes the edge's source or target node: the edge
  // then disappears with that node, and is not listed in `deletedEdges`.
  const isDeletedImplicitly = ({ isDerived, source, target }: Edge): boolean =>
    isDerived && !(rhs.allNodes.includes(source) && rhs.allNodes.includes(target));
  const deletedEdges = lhs.edges.filter(createAbsenceTest(rhs.edges)).filter((edge) => !isDeletedImplicitly(edge));
  const createdEdges = rhs.edges.filter(createAbsenceTest(lhs.edges));
  for (const { isDerived, feature, location } of [...deletedEdges, ...createdEdges])
    if (isDerived) throwAtLocation(location, `'${feature.name}' is derived, so a rule cannot change it.`);

  const isDeclaredHere = ({ node }: Attribute): boolean => lhs.nodes.includes(node) || rhs.nodes.includes(node);
  const findCounterpart = (attribute: Attribute, others: readonly Attribute[]): Attribute | undefined =>
    others.find(({ node, feature }) => node === attribute.node && feature === attribute.feature);
  const unset = lhs.attributes.filter(
    (attribute) =>
      isDeclaredHere(attribute) && rhs.allNodes.includes(attribute.node) && !findCounterpart(attribute, rhs.attributes),
  );
  for (const { feature, value } of unset) {
    if (feature.unsettable) continue;
    throwAtLocation(
      value.getLocation(0),
      `'${feature.name}' is missing on the right side of '${name}', but cannot be unset.`,
    );
  }

  const changed = [...kernel.changed, ...deletedEdges, ...createdEdges];
  const moves = rhs.positions.filter((position) => !kernel.moves.some((other) => isSameLink(position, other)));
  const created = [...kernel.created, ...rhs.nodes];
  const innerKernel = { name, matched, created, changed, moves: [...kernel.moves, ...moves] };
  return {
    name,
    injective: element.attributes.get('injectiveMatching') !== 'false',
    checkDangling: element.attributes.get('checkDangling') !== 'false',
    parameters: getChildren('parameters').map((parameter) => reader.readParameter(parameter)),
    rhsNodeNames: rhsNodes.flatMap((node) => node.attributes.get('name') ?? []),
    lhs,
    attributeConditions: getChildren('attributeConditions').map(
      (condition) =>
        getPropertyOcl(condition, 'conditionText') ?? throwAtLocation(condition, 'This condition has no text.'),
    ),
    createdNodes: rhs.nodes,
    deletedNodes: lhs.nodes.filter((node) => !rhs.allNodes.includes(node)),
    createdEdges,
    deletedEdges,
    moves,
    assigned: rhs.attributes.filter(
      (attribute) =>
        isDeclaredHere(attribute) && findCounterpart(attribute, lhs.attributes)?.value.text !== attribute.value.text,
    ),
    unset,
    multiRules: getChildren('multiRules').map((multiRule) => readRule(multiRule, reader, innerKernel)),
  };
}
