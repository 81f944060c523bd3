import { getOppositeEnd, isDerived } from '../../../../metamodel/associations.js';
import {
  isReference,
  type Association,
  type Class,
  type End,
  type Enumeration,
  type Feature,
  type Operation,
} from '../../../../metamodel/elements.js';
import { formatThousands } from '../../../engine/reporting/text-formatting.js';
import type { Workspace } from '../../../io/loading/workspace.js';
import type { Diagram, DiagramEdge, DiagramNode, EdgeEnd } from './diagram.js';
import {
  buildAssociationShape,
  formatDerivedName,
  formatKeywords,
  formatMultiplicity,
  formatTypedElement,
  formatWithKeywords,
  getAggregationTip,
  getEdgeTips,
  isEdgeDirection,
  mergeDiagrams,
} from './notation.js';

/** The maximum number of classes in a diagram. More would be slow to lay out and unreadable. */
const MAX_CLASSES = 40;

const getNodeId = (type: Class): string => `class ${type.id}`;

export function getUserClasses({ metamodel }: Workspace): Class[] {
  return metamodel.classes.filter((type) => !type.package.builtIn && !type.implicit);
}

/** Builds the class diagram. For more than `MAX_CLASSES` classes, it shows only the neighborhood of `focusClassId`. */
export function buildClassDiagram(
  workspace: Workspace,
  hiddenClassIds: ReadonlySet<number>,
  focusClassId?: number,
): Diagram {
  const { classes, associations } = workspace.metamodel;
  const visible = getUserClasses(workspace).filter(({ id }) => !hiddenClassIds.has(id));
  const focusClass =
    classes[focusClassId ?? -1] ?? visible.toSorted((a, b) => b.features.length - a.features.length)[0];
  const shown = visible.length > MAX_CLASSES ? selectNearestClasses(visible, focusClass) : new Set(visible);
  const shownAssociations = associations.filter(({ ends }) => ends.every(({ type }) => shown.has(type)));
  const qualifiedEnds = shownAssociations.flatMap(({ ends }) =>
    ends.filter((end) => ends.length === 2 && end.qualifiers.length > 0),
  );
  const getQualifiedEnds = (type: Class): End[] => qualifiedEnds.filter((end) => getOppositeEnd(end).type === type);
  const types = [...shown].flatMap(({ features }) => features.map(({ type }) => type));
  const enumerations = [...new Set(types.filter((type) => type?.kind === 'enumeration'))];
  const subdiagrams = [
    {
      nodes: [
        ...[...shown].map((type) => buildClassNode(type, shown, getQualifiedEnds(type))),
        ...enumerations.map(buildEnumerationNode),
      ],
      edges: [...shown].flatMap((type) => buildClassEdges(type, shown)),
    },
    ...shownAssociations.map((association, index) =>
      buildAssociationSubdiagram(association, `association ${index}`, shown, getQualifiedEnds),
    ),
  ];
  const note = `${shown.size} of ${formatThousands(visible.length)} classes. Pick one to see those around it.`;
  return mergeDiagrams(subdiagrams, shown.size < visible.length ? note : undefined);
}

/**
 * Selects `focusClass` and its neighbors, up to `MAX_CLASSES`. An association class is selected only together with the
 * classes at all of its ends.
 */
function selectNearestClasses(visible: readonly Class[], focusClass: Class): Set<Class> {
  const getAdjacentClasses = (type: Class): Class[] => [
    ...type.supertypes,
    ...type.features.filter(isReference).map((reference) => reference.type),
  ];
  const neighbors = [
    focusClass,
    ...getAdjacentClasses(focusClass),
    ...visible.filter((type) => getAdjacentClasses(type).includes(focusClass)),
  ];
  const visibleSet = new Set(visible);
  const shown = new Set<Class>();
  for (const neighbor of neighbors) {
    const group = new Set([neighbor]);
    for (const { association } of group) for (const { type } of association?.ends ?? []) group.add(type);
    const additions = [...group].filter((type) => visibleSet.has(type) && !shown.has(type));
    if (shown.size === 0 || shown.size + additions.length <= MAX_CLASSES) for (const type of additions) shown.add(type);
  }
  // Add the association class of each association between selected classes, even if that exceeds `MAX_CLASSES`, because
  // the association is drawn with its class.
  for (const type of visible) if (type.association?.ends.every((end) => shown.has(end.type))) shown.add(type);
  return shown;
}

function buildClassNode(type: Class, shown: ReadonlySet<Class>, qualifiedEnds: readonly End[]): DiagramNode {
  const isListed = (feature: Feature): boolean =>
    !feature.implicit && !feature.end && !(isReference(feature) && shown.has(feature.type));
  const formatDeclaration = (feature: Feature): string =>
    formatWithKeywords(feature, `${formatDerivedName(feature, feature.derived)} : ${formatTypedElement(feature)}`);
  const formatSignature = (operation: Operation): string =>
    formatWithKeywords(operation, `${operation.name}(${operation.parameters.map(({ name }) => name).join(', ')})`) +
    (operation.type ? ` : ${formatTypedElement(operation)}` : '');
  return {
    id: getNodeId(type),
    shape: 'box',
    title: type.name,
    keywords: formatKeywords(type),
    lines: [...type.features.filter(isListed).map(formatDeclaration), ...type.operations.map(formatSignature)],
    qualifiers: qualifiedEnds.map(({ qualifiers }) => qualifiers.map(({ name }) => name).join(', ')),
    styleClasses: type.abstract ? ['abstract'] : [],
    selectionId: type.id,
  };
}

function buildEnumerationNode(type: Enumeration, index: number): DiagramNode {
  const lines = type.literals.map((literal) => literal.name);
  return { id: `enumeration ${index}`, shape: 'box', keywords: formatKeywords(type), title: type.name, lines };
}

/** Returns the generalization edges of `type` and the edges of its references, except those of UML associations. */
function buildClassEdges(type: Class, shown: ReadonlySet<Class>): DiagramEdge[] {
  const formatRole = (reference: Feature): string =>
    `${formatDerivedName(reference, reference.derived)} ${formatMultiplicity(reference)}`;
  const references = type.features
    .filter(isReference)
    .filter((reference) => !reference.end && shown.has(reference.type));
  return [
    ...type.supertypes
      .filter((supertype) => shown.has(supertype))
      .map((supertype): DiagramEdge => ({
        from: { node: getNodeId(supertype), tip: 'triangle' },
        to: { node: getNodeId(type) },
        dashed: supertype.isInterface && !type.isInterface,
      })),
    ...references.filter(isEdgeDirection).map((reference): DiagramEdge => {
      const [ownerTip, targetTip] = getEdgeTips(reference);
      const { opposite, derived } = reference;
      const hasRoles = opposite !== undefined && opposite !== reference;
      return {
        from: { node: getNodeId(type), tip: ownerTip, label: hasRoles ? formatRole(opposite) : undefined },
        to: { node: getNodeId(reference.type), tip: targetTip, label: hasRoles ? formatRole(reference) : undefined },
        label: hasRoles ? undefined : formatRole(reference),
        dashed: derived,
      };
    }),
  ];
}

function buildAssociationSubdiagram(
  association: Association,
  id: string,
  shown: ReadonlySet<Class>,
  getQualifiedEnds: (type: Class) => readonly End[],
): Diagram {
  const { ends, linkClass } = association;
  const edgeEnds = ends.map((end): EdgeEnd => {
    const other = ends.length === 2 ? getOppositeEnd(end) : undefined;
    const role = end.unnamed ? '' : `${formatDerivedName(end, end.union || end.derivation !== undefined)} `;
    const qualifier = other?.qualifiers.length ? getQualifiedEnds(end.type).indexOf(other) : undefined;
    return {
      node: getNodeId(end.type),
      label: role + formatMultiplicity(end),
      tip: getAggregationTip(other),
      qualifier,
    };
  });
  if (linkClass && shown.has(linkClass))
    return buildAssociationShape(association, edgeEnds, { id, box: getNodeId(linkClass) });
  return buildAssociationShape(association, edgeEnds, {
    id,
    label: formatWithKeywords(association, formatDerivedName(association, isDerived(association))),
  });
}
