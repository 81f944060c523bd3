// Describes and creates the links that are stored as objects: those of n-ary associations, qualified associations and
// association classes.
import { readLink } from '../../../../metamodel/association-links.js';
import { getLinkClassAssociations, getQualifiers } from '../../../../metamodel/associations.js';
import type { Association, Class, End } from '../../../../metamodel/elements.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { describeObject } from '../../../engine/validation/validated-objects.js';
import type { ModelDraft } from '../../../model/edit/model-draft.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import type { ModelObject } from '../../../model/results.js';
import { formatTypedElement } from '../diagrams/notation.js';
import { findShortName, formatAttributeValues } from '../objects.js';
import { buildField, parseField, type Field } from './fields.js';

/** The inputs that a new link of one association needs. */
export interface LinkForm {
  /**
   * The concrete classes of which the new link can be an instance. There are several if an association class has
   * subclasses.
   */
  readonly classes: readonly { readonly classId: number; readonly name: string }[];
  readonly ends: readonly { readonly classId: number; readonly name: string }[];
  /** The index in `ends` of the association end that the object selected in the inspector occupies. */
  readonly ownEndIndex: number;
  readonly qualifiers: readonly (Field & { readonly name: string; readonly type: string })[];
}

/**
 * Returns the association ends that an instance of `type` can occupy, for the associations whose links are stored as
 * objects: n-ary associations, qualified associations and association classes.
 */
export function listLinkClassEnds(type: Class): End[] {
  return type.allFeatures.flatMap(({ end, opposite }) => (end && opposite && opposite === end.participant ? end : []));
}

export function buildLinkForm(state: State, ownEnd: End): LinkForm {
  const { association } = ownEnd;
  return {
    classes: association
      .linkClass!.descendants.filter((type) => !type.abstract && getLinkClassAssociations(type)[0] === association)
      .map(({ id, name }) => ({ classId: id, name })),
    ends: association.ends.map(({ name, type }) => ({ name, classId: type.id })),
    ownEndIndex: association.ends.indexOf(ownEnd),
    qualifiers: getQualifiers(association).map((qualifier) => ({
      ...buildField(state, qualifier, []),
      name: qualifier.name,
      type: formatTypedElement(qualifier),
    })),
  };
}

/** Formats the link that `object` represents as its end objects and qualifier values: `(harbour, box) ['Quay', 1]`. */
export function describeLink(state: State, association: Association, object: ObjectId): string {
  const participants = readLink(state, association, object).objects.map((participant: ObjectId | null) =>
    participant === null ? 'null' : (findShortName(state, participant) ?? describeObject(state, participant)),
  );
  const qualifiers = getQualifiers(association).map((qualifier) =>
    formatAttributeValues(state, qualifier, state.getValues(object, qualifier)),
  );
  const name = state.getClass(object).implicit ? undefined : findShortName(state, object);
  return [name, `(${participants.join(', ')})`, qualifiers.length > 0 && `[${qualifiers.join(', ')}]`]
    .filter(Boolean)
    .join(' ');
}

export function insertLink(
  model: Model,
  draft: ModelDraft,
  linkClass: Class,
  participants: readonly ModelObject[],
  qualifierTexts: readonly (string | null)[],
): void {
  const qualifiers = getLinkClassAssociations(linkClass)
    .slice(0, 1)
    .flatMap(getQualifiers)
    .map((qualifier, index) => {
      const field = { ...buildField(getCore(model).state, qualifier, []), text: qualifierTexts[index] ?? null };
      if (field.text === null) throw new OclError({ message: `The qualifier '${qualifier.name}' needs a value.` });
      return parseField(model, qualifier, field);
    });
  draft.link(linkClass.name, participants, { qualifiers });
}
