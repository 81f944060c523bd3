import { getLinkClassAssociations, isDerived } from '../../../../metamodel/associations.js';
import { isReference, type End, type Feature } from '../../../../metamodel/elements.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { collectErrors, type Problem } from '../../../../metamodel/support/ocl-error.js';
import type { Finding } from '../../../engine/validation/report.js';
import { createFinding } from '../../../engine/validation/validated-objects.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { formatTypedElement } from '../diagrams/notation.js';
import {
  createObjectHyperlink,
  formatAttributeValues,
  getFeatureValues,
  isDerivedFeature,
  type ObjectHyperlink,
} from '../objects.js';
import { buildField, type Field } from './fields.js';
import { buildLinkForm, describeLink, listLinkClassEnds, type LinkForm } from './links.js';
import { listOperations, type OperationDetails } from './operation-calls.js';
import { listUnloadedValues, type UnloadedValue } from './unloaded-values.js';

const DEFAULT_PAGE: LinkPage = { filter: '', limit: 20 };

/** Selects which targets of a reference the inspector lists: the first `limit` whose label contains `filter`. */
export interface LinkPage {
  readonly filter: string;
  readonly limit: number;
}

export interface LinkList {
  readonly targets: readonly ObjectHyperlink[];
  /** The number of the reference's targets whose label contains the inspector's filter text. */
  readonly matchCount: number;
  readonly total: number;
}

export type Slot = {
  readonly name: string;
  readonly type: string;
  readonly isDerived: boolean;
  readonly unloadedValues?: readonly UnloadedValue[];
} & (
  | { readonly kind: 'field'; readonly field: Field }
  | { readonly kind: 'text'; readonly text: string }
  | (LinkList & {
      readonly kind: 'links';
      /**
       * The class of the objects that the user can add as targets of this reference. Absent if the reference is
       * read-only.
       */
      readonly classId?: number;
    })
  // The links of an n-ary or qualified association or of an association class. Each such link is stored as an object,
  // and `targets` lists those objects.
  | (LinkList & {
      readonly kind: 'association';
      /** Whether the links are instances of an association class, so that the user can select them as objects. */
      readonly isAssociationClass: boolean;
      /** The inputs needed to create a link of this association. Absent if its links are read-only. */
      readonly form?: LinkForm;
    })
);

export interface ObjectDetails extends Omit<Finding, 'message'> {
  readonly id: ObjectId;
  /** The object's container. Absent if the containment has an opposite reference, which already shows the container. */
  readonly container?: ObjectHyperlink;
  readonly canBeDeleted: boolean;
  readonly slots: readonly Slot[];
  readonly operations: readonly OperationDetails[];
}

/**
 * Returns the data that the inspector shows for `object`, or `null` if it is no longer in the model. `pages` has the
 * filter and the limit for the listed targets of each reference, by reference name.
 */
export function getObjectDetails(
  model: Model,
  object: ObjectId,
  pages: ReadonlyMap<string, LinkPage>,
): ObjectDetails | null {
  const { state } = getCore(model);
  if (!state.has(object)) return null;
  const container = state.getContainer(object);
  const features = [...getCore(model).engine.registry.members.getFeaturesByName(state.getClass(object)).values()];
  return {
    ...createFinding(state, object),
    id: object,
    container:
      container === null || state.getContainingFeature(object)?.opposite
        ? undefined
        : createObjectHyperlink(state, container),
    canBeDeleted:
      state.getDocument(object).role !== 'metamodel' &&
      !getLinkClassAssociations(state.getClass(object)).some(isDerived),
    slots: [
      ...features
        .sort((a, b) => Number(isReference(a)) - Number(isReference(b)))
        .map((feature) => buildSlot(model, object, feature, pages.get(feature.name))),
      ...listLinkClassEnds(state.getClass(object)).map((end) => buildAssociationSlot(model, object, end, pages)),
    ],
    operations: listOperations(model, object),
  };
}

function buildLinkList(
  objects: readonly ObjectId[],
  createHyperlink: (object: ObjectId) => ObjectHyperlink,
  { filter, limit }: LinkPage = DEFAULT_PAGE,
): LinkList {
  const searchText = filter.trim().toLowerCase();
  const matches = searchText
    ? objects.filter((object) => createHyperlink(object).label.toLowerCase().includes(searchText))
    : objects;
  return { targets: matches.slice(0, limit).map(createHyperlink), matchCount: matches.length, total: objects.length };
}

/** Builds the inspector row that lists the links in which `object` occupies the association end `end`. */
function buildAssociationSlot(model: Model, object: ObjectId, end: End, pages: ReadonlyMap<string, LinkPage>): Slot {
  const { state } = getCore(model);
  const { association } = end;
  const linkReference = end.participant!.opposite!;
  const createHyperlink = (link: ObjectId): ObjectHyperlink => ({
    object: link,
    label: describeLink(state, association, link),
  });
  return {
    name: linkReference.name,
    type: association.name,
    isDerived: isDerived(association),
    kind: 'association',
    ...buildLinkList(state.getTargets(object, linkReference), createHyperlink, pages.get(linkReference.name)),
    isAssociationClass: !association.linkClass!.implicit,
    form: isDerived(association) ? undefined : buildLinkForm(state, end),
  };
}

function buildSlot(model: Model, object: ObjectId, feature: Feature, page: LinkPage | undefined): Slot {
  const { state } = getCore(model);
  const common = {
    name: feature.name,
    type: formatTypedElement(feature),
    isDerived: isDerivedFeature(model, object, feature),
    unloadedValues: listUnloadedValues(model, object, feature),
  };
  const problems: Problem[] = [];
  const values = collectErrors(problems, () => getFeatureValues(model, object, feature));
  if (!values) return { ...common, kind: 'text', text: problems[0]?.message ?? 'Its derivation is faulty.' };
  const isReadOnly =
    common.isDerived || feature.end?.participant === feature || state.getDocument(object).role === 'metamodel';
  if (isReference(feature)) {
    const targets = values.filter((target) => target !== null) as ObjectId[];
    return {
      ...common,
      kind: 'links',
      ...buildLinkList(targets, (target) => createObjectHyperlink(state, target), page),
      classId: isReadOnly ? undefined : feature.type.id,
    };
  }
  if (isReadOnly) return { ...common, kind: 'text', text: formatAttributeValues(state, feature, values) };
  return { ...common, kind: 'field', field: buildField(state, feature, values) };
}
