import { readLink } from '../../../../metamodel/association-links.js';
import {
  getLinkClassAssociations,
  getOppositeEnd,
  getQualifiers,
  isDerived,
} from '../../../../metamodel/associations.js';
import { isReference, type Class, type Feature } from '../../../../metamodel/elements.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { collectErrors } from '../../../../metamodel/support/ocl-error.js';
import { formatThousands } from '../../../engine/reporting/text-formatting.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { findShortName, formatAttributeValues, getFeatureValues, isDerivedFeature } from '../objects.js';
import type { Diagram, DiagramEdge, DiagramNode } from './diagram.js';
import { collectNeighborhood, getReferenceTargets, type NeighborhoodOptions } from './neighborhood.js';
import {
  buildAssociationShape,
  formatDerivedName,
  getAggregationTip,
  getEdgeTips,
  isEdgeDirection,
  mergeDiagrams,
  mergeMutualArrows,
} from './notation.js';

/** Builds an object diagram. `findName` returns the name that precedes the class name in the title of a box. */
export function buildObjectDiagram(
  model: Model,
  options: NeighborhoodOptions,
  findName = (object: ObjectId): string | undefined => findShortName(getCore(model).state, object),
): Diagram {
  const { state } = getCore(model);
  const shown = collectNeighborhood(model, options);
  const objects = [...shown].filter((object) => !state.getClass(object).implicit);
  const edges = new Map(objects.flatMap((object) => buildReferenceEdges(model, object, shown)));
  const boxes = {
    nodes: objects.map((object) => buildObjectNode(model, object, findName(object))),
    edges: mergeMutualArrows([...edges.values()]),
  };
  const total = state.getObjects().filter((object) => !state.getClass(object).implicit).length;
  const note = objects.length < total ? `${objects.length} of ${formatThousands(total)} objects` : undefined;
  return mergeDiagrams([boxes, ...[...shown].flatMap((object) => buildLinkSubdiagram(model, object) ?? [])], note);
}

export function getAttributes(type: Class): Feature[] {
  return type.allFeatures.filter((feature) => !isReference(feature) && !feature.implicit);
}

export function buildObjectNode(model: Model, object: ObjectId, name = ''): DiagramNode {
  const { state } = getCore(model);
  const type = state.getClass(object);
  const lines = getAttributes(type).map((attribute) => {
    const text = collectErrors([], () =>
      formatAttributeValues(state, attribute, getFeatureValues(model, object, attribute)),
    );
    return `${formatDerivedName(attribute, isDerivedFeature(model, object, attribute))} = ${text ?? 'invalid'}`;
  });
  const title = `${name} : ${type.name}`.trimStart();
  const keywords = type.allFeatures.some(({ isExtensionBase }) => isExtensionBase) ? '«stereotype»' : undefined;
  return { id: `${object}`, shape: 'box', title, keywords, lines, styleClasses: ['object'], selectionId: object };
}

/**
 * Returns the edge for the link from `source` to `target`, and a deduplication key that is the same when the link is
 * reached through the opposite of `reference`.
 */
export function buildLinkEdge(source: string, reference: Feature, target: string): [string, DiagramEdge] {
  const { opposite, end, derived } = reference;
  if (!isEdgeDirection(reference) || (opposite === reference && source > target))
    return buildLinkEdge(target, opposite!, source);
  const [ownerTip, targetTip] = getEdgeTips(reference);
  const from = { node: source, tip: ownerTip };
  // The ends of a reflexive association have the same class, so show the link's direction by an arrowhead, and label it
  // with the role name instead of the association name.
  const isDirected = reference.owner === reference.type && opposite !== reference;
  const label = formatDerivedName(end?.association.name && !isDirected ? end.association : reference, derived);
  const to = { node: target, tip: targetTip ?? (isDirected ? ('arrow' as const) : undefined) };
  return [JSON.stringify([source, reference.id, target]), { from, to, label, dashed: derived }];
}

export function buildReferenceEdges(
  model: Model,
  object: ObjectId,
  shown: ReadonlySet<ObjectId>,
): [string, DiagramEdge][] {
  return getReferenceTargets(model, object).flatMap(([reference, targets]) =>
    reference.end?.participant
      ? []
      : targets
          .filter((target) => shown.has(target))
          .map((target) => buildLinkEdge(`${object}`, reference, `${target}`)),
  );
}

/**
 * If `object` represents a link (n-ary, qualified or of an association class), returns the nodes and edges that draw
 * the link. Otherwise returns `undefined`.
 */
export function buildLinkSubdiagram(model: Model, object: ObjectId): Diagram | undefined {
  const { state } = getCore(model);
  const type = state.getClass(object);
  const [association] = getLinkClassAssociations(type);
  if (!association) return undefined;
  const { objects, qualifiers } = readLink(state, association, object);
  if (objects.some((participant) => participant === null)) return undefined;
  const qualifierValues = getQualifiers(association).map((qualifier, index) =>
    formatAttributeValues(state, qualifier, [qualifiers[index]]),
  );
  return buildLinkShape(`${object}`, type, objects.map(String), qualifierValues);
}

/**
 * Builds the nodes and edges that draw the link `id` between the nodes `participantIds`. `type` is the link's
 * association class, or the class that oclkit synthesizes for an n-ary or qualified association.
 */
export function buildLinkShape(
  id: string,
  type: Class,
  participantIds: readonly string[],
  qualifierValues: readonly string[],
): Diagram {
  const [association] = getLinkClassAssociations(type);
  const ends = association.ends.map((end, index) => ({
    node: participantIds[index],
    ...(participantIds.length === 2 ? { tip: getAggregationTip(getOppositeEnd(end)) } : { label: end.name }),
  }));
  const qualifierLabels = getQualifiers(association).map(({ name }, index) => `${name} = ${qualifierValues[index]}`);
  const name = type.implicit ? formatDerivedName(association, isDerived(association)) : '';
  const label = `${name} ${qualifierLabels.length > 0 ? `[${qualifierLabels.join(', ')}]` : ''}`.trim();
  return buildAssociationShape(association, ends, { id: `link ${id}`, label, box: type.implicit ? undefined : id });
}
