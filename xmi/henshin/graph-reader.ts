// Reads the graphs of one top-level Henshin rule: its left- and right-hand sides, its application conditions and those
// of its multi-rules.
import type { Class, Feature } from '../../metamodel/elements.js';
import { decodePercentEscapes } from '../../metamodel/identity/uri.js';
import type { Metamodel } from '../../metamodel/metamodel.js';
import { getPropertyOcl } from '../xml/locations.js';
import { getLocalName } from '../xml/namespaces.js';
import { getChildrenByName, type XmlElement } from '../xml/tree.js';
import {
  isSameLink,
  type Attribute,
  type Condition,
  type Edge,
  type Parameter,
  type Pattern,
  type Position,
  type RuleNode,
} from './rule.js';
import { resolveClass, resolveFeature, resolveParameterType, throwAtLocation } from './type-resolution.js';

export const getElementType = (element: XmlElement): string =>
  getLocalName(element.attributes.get('xsi:type') ?? element.attributes.get('xmi:type') ?? '');

function getRequiredChild(element: XmlElement, name: string): XmlElement {
  return (
    getChildrenByName(element, name)[0] ?? throwAtLocation(element, `The element <${element.name}> has no ${name}.`)
  );
}

export class GraphReader {
  /**
   * For each Henshin mapping, maps the XML element of its `image` node to that of its `origin` node. The two denote the
   * same object, for example in the right- and left-hand side of a rule.
   */
  private readonly origins = new Map<XmlElement, XmlElement>();
  private readonly nodes = new Map<XmlElement, RuleNode>();

  /** `findElement` finds an element of the file by its xmi:id or path. */
  constructor(
    private readonly metamodel: Metamodel,
    private readonly findElement: (fragment: string) => XmlElement | undefined,
    private readonly isDerived: (feature: Feature) => boolean,
  ) {}

  readParameter(element: XmlElement): Parameter {
    return {
      name: element.attributes.get('name') ?? '',
      location: element,
      isInput: ['IN', 'INOUT'].includes(element.attributes.get('kind') ?? ''),
      readType: () => resolveParameterType(this.metamodel, element),
    };
  }

  /**
   * Records the `origin` node of the `image` node of each Henshin `<mappings>` element, and returns the image nodes. An
   * image whose origin an earlier call recorded keeps that origin.
   */
  registerMappings(mappings: readonly XmlElement[]): XmlElement[] {
    const images = new Set<XmlElement>();
    for (const mapping of mappings) {
      const [origin, image] = [
        this.resolveNodeReference(mapping, 'origin'),
        this.resolveNodeReference(mapping, 'image'),
      ];
      if (images.has(image) && this.origins.get(image) !== origin)
        throwAtLocation(mapping, 'Two nodes are mapped to one.');
      images.add(image);
      if (!this.origins.has(image)) this.origins.set(image, origin);
    }
    return [...images];
  }

  /** Returns the node for `element`, whose graph must already have been read. */
  getNode(element: XmlElement): RuleNode | undefined {
    return this.nodes.get(element);
  }

  /**
   * Reads the Henshin `graph`: a rule's left- or right-hand side, or a nested condition. A Henshin mapping can declare
   * a node of `graph` to be the same as a node of an enclosing graph. That node must be in `outerNodes`; otherwise an
   * error is thrown.
   */
  readPattern(
    graph: XmlElement | undefined,
    outerNodes: readonly RuleNode[],
  ): Pattern & { readonly allNodes: RuleNode[] } {
    const [nodes, allNodes, edges, attributes] = [[] as RuleNode[], [] as RuleNode[], [] as Edge[], [] as Attribute[]];
    const narrowed: { node: RuleNode; type: Class }[] = [];
    const positions: Position[] = [];
    if (!graph) return { nodes, allNodes, narrowed, edges, positions, attributes, formula: { kind: 'True' } };
    for (const element of getChildrenByName(graph, 'nodes')) {
      const [type, origin] = [resolveClass(this.metamodel, element), this.origins.get(element)];
      const node = origin ? this.nodes.get(origin) : { name: element.attributes.get('name') || undefined, type };
      if (!node || (origin && !outerNodes.includes(node)))
        throwAtLocation(element, 'This node is mapped from a node that is not in scope.');
      this.nodes.set(element, node);
      allNodes.push(node);
      if (!origin) nodes.push(node);
      else if (type !== node.type) narrowed.push({ node, type });
      for (const attribute of getChildrenByName(element, 'attributes')) {
        const value = getPropertyOcl(attribute, 'value') ?? throwAtLocation(attribute, 'This attribute has no value.');
        const feature = resolveFeature(this.metamodel, attribute, type);
        if (this.isDerived(feature))
          throwAtLocation(attribute, `'${feature.name}' is derived, so a rule can neither match nor change it.`);
        attributes.push({ node, feature, value });
      }
    }
    for (const element of getChildrenByName(graph, 'edges')) {
      const [edge, index] = [this.readEdge(element), getPropertyOcl(element, 'index')];
      if (index?.text.trim() && edge.isDerived)
        throwAtLocation(element, `'${edge.feature.name}' is derived, so its edge cannot have an index.`);
      if (index?.text.trim()) positions.push({ ...edge, index });
      if (!edges.some((other) => isSameLink(edge, other))) edges.push(edge);
    }
    const [formula] = getChildrenByName(graph, 'formula');
    const condition: Condition = formula ? this.readCondition(formula, [...outerNodes, ...nodes]) : { kind: 'True' };
    return { nodes, allNodes, narrowed, edges, positions, attributes, formula: condition };
  }

  private readEdge(element: XmlElement): Edge {
    const [source, target] = [
      this.resolveNodeReference(element, 'source'),
      this.resolveNodeReference(element, 'target'),
    ];
    if (source.parent !== element.parent || target.parent !== element.parent) {
      throwAtLocation(element, 'This edge leads to a node of another graph.');
    }
    const feature = resolveFeature(this.metamodel, element, resolveClass(this.metamodel, source));
    const [expectedType, actualType] = [feature.type as Class, resolveClass(this.metamodel, target)];
    if (!actualType.ancestors.has(expectedType) && expectedType.name !== 'EObject') {
      throwAtLocation(element, `'${feature.name}' leads to '${expectedType.name}', and not to '${actualType.name}'.`);
    }
    return {
      source: this.nodes.get(source)!,
      feature,
      target: this.nodes.get(target)!,
      isDerived: this.isDerived(feature),
      location: element,
    };
  }

  private readCondition(element: XmlElement, outerNodes: readonly RuleNode[]): Condition {
    const kind = getElementType(element);
    const readOperand = (name: string): Condition => this.readCondition(getRequiredChild(element, name), outerNodes);
    switch (kind) {
      case 'True':
        return { kind };
      case 'Not':
        return { kind, child: readOperand('child') };
      case 'And':
      case 'Or':
      case 'Xor':
        return { kind, left: readOperand('left'), right: readOperand('right') };
      case 'NestedCondition':
        this.registerMappings(getChildrenByName(element, 'mappings'));
        return { kind, pattern: this.readPattern(getRequiredChild(element, 'conclusion'), outerNodes) };
      default:
        return throwAtLocation(element, `'${kind}' is not a known condition type.`);
    }
  }

  private resolveNodeReference(element: XmlElement, name: string): XmlElement {
    const reference =
      element.attributes.get(name) ?? throwAtLocation(element, `The element <${element.name}> has no ${name}.`);
    const node = this.findElement(decodePercentEscapes(reference.replace(/^#/, '')));
    return node?.name === 'nodes'
      ? node
      : throwAtLocation(element, `The ${name} '${reference}' is not a node of this file.`);
  }
}
