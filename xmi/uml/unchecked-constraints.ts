// Records the constraints of a UML model that cannot be evaluated, with the reason, so that a validation report can
// list them as unchecked.
import type { UncheckedRule } from '../../metamodel/elements.js';
import type { XmlElement } from '../xml/tree.js';
import type { UmlDocument, UmlDocumentSet } from './documents.js';
import { getElementName, getMetaclassName, getReferences, getUmlRoots } from './elements.js';

/** Matches Eclipse's Standard and Ecore profiles, which are built in. */
const BUILT_IN_PROFILE_URI = /^pathmap:\/\/UML_PROFILES\//;

export function createUncheckedRule(constraint: XmlElement, reason: string): UncheckedRule {
  const name = `${getElementName(constraint.parent!)}::${getElementName(constraint) || 'inv'}`;
  return { name, reason, location: constraint };
}

/**
 * Returns an `UncheckedRule` for each profile that the document `root` applies but that cannot be found, so that the
 * validation report says that the profile's constraints were not checked.
 */
export function collectMissingProfiles(documents: UmlDocumentSet, { root }: UmlDocument): UncheckedRule[] {
  const applications = getUmlRoots(root).flatMap((model) =>
    findDescendants(model, ({ name }) => name === 'profileApplication'),
  );
  return applications.flatMap((application) =>
    getReferences(application, 'appliedProfile').flatMap((reference) => {
      if (BUILT_IN_PROFILE_URI.test(reference)) return [];
      if (documents.peekReference(reference, application)) return [];
      return { name: reference, reason: 'this applied profile cannot be found', location: application };
    }),
  );
}

/**
 * Returns the descendants that satisfy `predicate`. Skips instance specifications, which make up most of a large file.
 */
function findDescendants(parent: XmlElement, predicate: (element: XmlElement) => boolean): XmlElement[] {
  return parent.children.flatMap((child) => {
    if (predicate(child)) return child;
    return getMetaclassName(child) === 'InstanceSpecification' ? [] : findDescendants(child, predicate);
  });
}
