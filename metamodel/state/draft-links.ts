// Inserts and deletes links of UML associations. As in USE, inserting a link never replaces another: validation reports
// an end that exceeds its upper bound.
import { getLinkFeatureValues, type Link } from '../association-links.js';
import { allowsDuplicateLinks, getLinkClassAssociations, getQualifiers, isDerived } from '../associations.js';
import { isMany, type Association, type Class, type Feature } from '../elements.js';
import { OclError } from '../support/ocl-error.js';
import { isSameCell } from './diff.js';
import type { NewObjectOptions } from './draft-store.js';
import type { Draft } from './draft.js';
import { getColumnFormat, type ObjectId } from './pages.js';

function assertNotDerived(association: Association): void {
  if (!isDerived(association)) return;
  throw new OclError({ message: `The links of ${association.name} are derived, so they cannot be changed.` });
}

/**
 * Returns the object that stores the link between `objects` with the given `qualifiers`, if there is one. `association`
 * must store its links as instances of `linkClass`, as association classes and n-ary or qualified associations do.
 */
function findLink(draft: Draft, association: Association, { objects, qualifiers }: Link): ObjectId | undefined {
  const { ends } = association;
  const counts = ends.map((end, index) =>
    draft.pages.getListSize(getColumnFormat(end.participant!.opposite!), objects[index]),
  );
  const shortestIndex = counts.indexOf(Math.min(...counts));
  const keys = getQualifiers(association);
  return draft
    .getTargets(objects[shortestIndex], ends[shortestIndex].participant!.opposite!)
    .findLast(
      (link) =>
        ends.every((end, index) => draft.getValue(link, end.participant!) === objects[index]) &&
        keys.every((key, index) => isSameCell(draft.getValue(link, key), qualifiers[index] ?? null)),
    );
}

function hasLink(draft: Draft, association: Association, link: Link): boolean {
  if (association.linkClass) return findLink(draft, association, link) !== undefined;
  const [[first, second], forwards] = [link.objects, association.ends[1].feature!];
  return (
    draft.hasTarget(first, forwards, second) ||
    draft.overflowLinks.getEntries(first, forwards).some((overflowLink) => overflowLink.target === second)
  );
}

function storeLinkEnd(draft: Draft, object: ObjectId, feature: Feature, target: ObjectId): void {
  draft.promoteOverflowLink(object, feature);
  const isFull = isMany(feature)
    ? feature.unique && draft.hasTarget(object, feature, target)
    : draft.getValue(object, feature) !== null;
  if (isFull) draft.overflowLinks.add({ object, featureId: feature.id, target });
  else draft.attachTarget(object, feature, target);
}

/**
 * Creates the object that stores `link`, and connects it to the linked objects. `type` is the association's `linkClass`
 * (an association class, or the class synthesized for an n-ary or qualified association) or a subclass of it.
 */
export function createLinkObject(draft: Draft, type: Class, link: Link, details?: NewObjectOptions): ObjectId {
  const object = draft.createObject(
    type,
    details?.document === undefined ? { ...details, document: draft.getDocumentIndex(link.objects[0]) } : details,
  );
  for (const [feature, value] of getLinkFeatureValues(type, link)) {
    draft.putValue(object, feature, value);
    if (feature.opposite && value !== null) draft.attachTarget(value as ObjectId, feature.opposite, object);
  }
  return object;
}

/**
 * Inserts `link` into `association`. If the association stores its links as objects, as an association class does,
 * returns the new object. Throws an `OclError` for a duplicate link unless an end is non-unique.
 */
export function insertLink(
  draft: Draft,
  association: Association,
  link: Link,
  details: NewObjectOptions & { type?: Class } = {},
): ObjectId | undefined {
  assertNotDerived(association);
  const type = details.type ?? association.linkClass;
  for (const linkAssociation of type ? getLinkClassAssociations(type) : [association]) {
    if (allowsDuplicateLinks(linkAssociation) || !hasLink(draft, linkAssociation, link)) continue;
    throw new OclError({ message: `These objects are already linked by ${linkAssociation.name}.` });
  }
  if (type) return createLinkObject(draft, type, link, details);
  const [[first, second], [backwards, forwards]] = [link.objects, association.ends];
  storeLinkEnd(draft, first, forwards.feature!, second);
  storeLinkEnd(draft, second, backwards.feature!, first);
  return undefined;
}

/** Deletes `link`, and returns whether it existed. */
export function deleteLink(draft: Draft, association: Association, link: Link): boolean {
  assertNotDerived(association);
  if (!association.linkClass) return draft.removeTarget(link.objects[0], association.ends[1].feature!, link.objects[1]);
  const object = link.object ?? findLink(draft, association, link);
  if (object !== undefined) draft.destroyObject(object);
  return object !== undefined;
}
