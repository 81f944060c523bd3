// Builders for the XML text of Henshin rules over the metamodel `m.ecore`. A graph is a list of facts: `box:Box` is a
// node, `box.holds -> token` an edge and `box.size = n + 1` an attribute. An edge may have an index, as in
// `box.holds[0] -> token`. Nodes with the same name are mapped to each other.
import { buildElement } from './ecore-text.js';

export type Formula =
  { exists: string[]; where?: Formula } | { not: Formula } | { kind: 'And' | 'Or' | 'Xor'; of: [Formula, Formula] };

export interface RuleText {
  name?: string;
  parameters?: string[];
  /** Facts that are in both the left-hand and the right-hand side. */
  keep?: string[];
  before?: string[];
  after?: string[];
  where?: Formula;
  conditions?: string[];
  multi?: RuleText[];
  flags?: { injectiveMatching?: boolean; checkDangling?: boolean };
}

type Nodes = Map<string, { id: string; type: string }>;

const buildTypeReference = (path: string) => buildElement('type', { href: `m.ecore#//${path}` });

function buildGraph(id: string, facts: string[], outerNodes: Nodes): { nodes: Nodes; parts: string[] } {
  const nodes: Nodes = new Map();
  const getOrCreateNode = (name: string, type = outerNodes.get(name)?.type) =>
    nodes.get(name) ?? nodes.set(name, { id: `${id}-${name}`, type: type! }).get(name)!;
  const [edges, attributes] = [[] as string[], [] as [string, string][]];
  for (const fact of facts) {
    const [, name, type, feature, index, operator, rest] = /^(\w+)(?::(\w+)|\.(\w+)(?:\[(.*?)\])? (->|=) (.*))?$/s.exec(
      fact,
    )!;
    const source = getOrCreateNode(name, type);
    const reference = buildTypeReference(`${source.type}/${feature}`);
    if (operator === '->')
      edges.push(
        buildElement(
          'edges',
          { source: source.id, target: getOrCreateNode(rest).id, ...(index && { index }) },
          reference,
        ),
      );
    if (operator === '=') attributes.push([name, buildElement('attributes', { value: rest }, reference)]);
  }
  const nodeElements = [...nodes].map(([name, { id, type }]) => {
    const nodeAttributes = attributes.filter(([owner]) => owner === name).map(([, text]) => text);
    return buildElement('nodes', { 'xmi:id': id, name }, buildTypeReference(type), ...nodeAttributes);
  });
  return { nodes, parts: [...nodeElements, ...edges] };
}

function buildMappings(tag: string, origins: Nodes, images: Nodes): string[] {
  return [...images].flatMap(([name, { id }]) =>
    origins.has(name) ? buildElement(tag, { origin: origins.get(name)!.id, image: id }) : [],
  );
}

function buildFormula(tag: string, id: string, condition: Formula | undefined, outer: Nodes): string[] {
  if (!condition) return [];
  const buildOperator = (kind: string, ...parts: string[]) => [
    buildElement(tag, { 'xsi:type': `henshin:${kind}` }, ...parts),
  ];
  if ('not' in condition) return buildOperator('Not', ...buildFormula('child', id, condition.not, outer));
  if ('of' in condition) {
    const [left, right] = condition.of;
    return buildOperator(
      condition.kind,
      ...buildFormula('left', `${id}l`, left, outer),
      ...buildFormula('right', `${id}r`, right, outer),
    );
  }
  const { nodes, parts } = buildGraph(id, condition.exists, outer);
  const inner = buildFormula('formula', `${id}i`, condition.where, new Map([...outer, ...nodes]));
  return buildOperator(
    'NestedCondition',
    buildElement('conclusion', {}, ...parts, ...inner),
    ...buildMappings('mappings', outer, nodes),
  );
}

function buildRuleChildren(id: string, rule: RuleText, outerLeft: Nodes, outerRight: Nodes): string[] {
  const { keep = [], before = [], after = [], parameters = [], conditions = [], multi = [] } = rule;
  const lhs = buildGraph(`${id}-lhs`, [...keep, ...before], outerLeft);
  const left = new Map([...outerLeft, ...lhs.nodes]);
  const rhs = buildGraph(`${id}-rhs`, [...keep, ...after], new Map([...outerRight, ...left]));
  const right = new Map([...outerRight, ...rhs.nodes]);
  return [
    ...parameters.map((name) => buildElement('parameters', { name })),
    buildElement('lhs', {}, ...lhs.parts, ...buildFormula('formula', `${id}-if`, rule.where, left)),
    buildElement('rhs', {}, ...rhs.parts),
    ...conditions.map((conditionText) => buildElement('attributeConditions', { conditionText })),
    ...buildMappings('mappings', lhs.nodes, rhs.nodes),
    ...buildMappings('multiMappings', outerLeft, lhs.nodes),
    ...buildMappings('multiMappings', outerRight, rhs.nodes),
    ...multi.map((multiRule, index) =>
      buildElement(
        'multiRules',
        { ...multiRule.flags },
        ...buildRuleChildren(`${id}-${index}`, multiRule, left, right),
      ),
    ),
  ];
}

export function buildHenshinModule(...rules: RuleText[]): string {
  const namespaces = {
    'xmi:version': '2.0',
    'xmlns:xmi': 'http://www.omg.org/XMI',
    'xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance',
    'xmlns:henshin': 'http://www.eclipse.org/emf/2011/Henshin',
  };
  const units = rules.map((rule, index) => {
    const attributes = { 'xsi:type': 'henshin:Rule', name: rule.name ?? `rule${index}`, ...rule.flags };
    return buildElement('units', attributes, ...buildRuleChildren(`r${index}`, rule, new Map(), new Map()));
  });
  return buildElement('henshin:Module', namespaces, buildElement('imports', { href: 'm.ecore#/' }), ...units);
}
