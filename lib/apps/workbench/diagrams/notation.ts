// UML notation shared by class diagrams and object diagrams.
import { isDerived } from '../../../../metamodel/associations.js';
import type {
  Association,
  Class,
  Element,
  End,
  Enumeration,
  Feature,
  Multiplicity,
  TypedElement,
} from '../../../../metamodel/elements.js';
import { formatType } from '../../../../metamodel/types.js';
import { getUmlKeywords } from '../../../../xmi/uml/keywords.js';
import type { Diagram, DiagramEdge, EdgeEnd } from './diagram.js';

export function formatMultiplicity({ lower, upper, ranges }: Multiplicity & Pick<End, 'ranges'>): string {
  const formatRange = ([from, to]: readonly [number, number]): string => {
    if (to === Infinity) return from === 0 ? '*' : `${from}..*`;
    return from === to ? `${from}` : `${from}..${to}`;
  };
  return (ranges ?? [[lower, upper]]).map(formatRange).join(', ');
}

export function formatTypedElement(element: TypedElement): string {
  const name = element.type ? formatType(element.type) : '?';
  return element.upper > 1 ? `${name} [${formatMultiplicity(element)}]` : name;
}

const formatInGuillemets = (keywords: readonly string[]): string =>
  keywords.length > 0 ? `«${keywords.join(', ')}»` : '';

/** Returns the keyword and the stereotypes of `type`, as in `«interface, Remote»`, or an empty string. */
export function formatKeywords(type: Class | Enumeration): string {
  const kindKeywords = type.kind === 'enumeration' ? ['enumeration'] : type.isInterface ? ['interface'] : [];
  return formatInGuillemets([...kindKeywords, ...getUmlKeywords(type)]);
}

/** Prefixes `text` with the stereotypes of `element`. */
export function formatWithKeywords(element: Element, text: string): string {
  return `${formatInGuillemets(getUmlKeywords(element))} ${text}`.trimStart();
}

export function formatDerivedName({ name }: { name: string }, derived: boolean): string {
  return derived ? `/${name}` : name;
}

/** Returns the aggregation diamond to draw at the end opposite `partEnd`, if any. */
export function getAggregationTip(partEnd: End | undefined): EdgeEnd['tip'] {
  return partEnd?.composite ? 'composite' : partEnd?.shared ? 'shared' : undefined;
}

/** Returns the end decorations (arrowhead or diamond) of the edge for `reference`, at its owner and at its target. */
export function getEdgeTips(reference: Feature): [EdgeEnd['tip'], EdgeEnd['tip']] {
  const { opposite } = reference;
  const getOwnerTip = ({ containment, end }: Feature): EdgeEnd['tip'] =>
    containment ? 'composite' : getAggregationTip(end);
  return [getOwnerTip(reference), opposite ? getOwnerTip(opposite) : 'arrow'];
}

/**
 * Whether the single edge for `reference` and its opposite starts at the owner of `reference`. The edge starts at the
 * composite or aggregate side if there is one; otherwise declaration order decides.
 */
export function isEdgeDirection(reference: Feature): boolean {
  const { opposite, end } = reference;
  if (!opposite) return true;
  const [ownerTip, targetTip] = getEdgeTips(reference);
  if (!ownerTip !== !targetTip) return ownerTip !== undefined;
  return end ? end === end.association.ends[1] : reference.id <= opposite.id;
}

/**
 * Builds the shape of an association or link: a line for two ends, a diamond for more. A dashed line connects it to the
 * node `box` of its association class.
 */
export function buildAssociationShape(
  association: Association,
  ends: readonly EdgeEnd[],
  { id, label, box }: { id: string; label?: string; box?: string },
): Diagram {
  const dashed = isDerived(association);
  const isBinary = ends.length === 2;
  const isReversed = isBinary && ends[0].qualifier === undefined && (ends[1].qualifier !== undefined || ends[1].tip);
  const [first, ...others] = isReversed ? ends.toReversed() : ends;
  if (isBinary && box === undefined) return { nodes: [], edges: [{ from: first, to: others[0], label, dashed }] };
  const hub = { node: id };
  return {
    nodes: [{ id, shape: isBinary ? 'point' : 'diamond', title: '' }],
    edges: [
      { from: first, to: hub, label, dashed },
      ...others.map((to) => ({ from: hub, to, dashed })),
      ...(box === undefined ? [] : [{ from: hub, to: { node: box }, dashed: true, rank: 'same' as const }]),
    ],
  };
}

/** Merges two unstyled arrows that differ only in direction into one double-headed arrow. */
export function mergeMutualArrows(edges: readonly DiagramEdge[]): DiagramEdge[] {
  const merged = new Map<unknown, DiagramEdge>();
  for (const edge of edges) {
    const { from, to, label, styleClasses } = edge;
    const isPlain = !from.tip && to.tip === 'arrow' && !styleClasses?.length;
    const [key, reverseKey] = [
      JSON.stringify([from.node, label, to.node]),
      JSON.stringify([to.node, label, from.node]),
    ];
    const other = isPlain ? merged.get(reverseKey) : undefined;
    if (other) merged.set(reverseKey, { ...other, from: { ...other.from, tip: 'arrow' } });
    else merged.set(isPlain && !merged.has(key) ? key : edge, edge);
  }
  return [...merged.values()];
}

export function mergeDiagrams(subdiagrams: readonly Diagram[], note?: string): Diagram {
  return { nodes: subdiagrams.flatMap(({ nodes }) => nodes), edges: subdiagrams.flatMap(({ edges }) => edges), note };
}
