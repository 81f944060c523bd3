// Creates associations and the features that store them, and provides queries on association ends.
import { createClass, createFeature } from './element-factories.js';
import type { Association, Class, Element, End, Feature, Package, TypedElement } from './elements.js';
import { toLowerFirst } from './support/text-formatting.js';

export type QualifierDetails = Pick<TypedElement, 'name' | 'type' | 'location'>;

export interface EndDetails extends Partial<Omit<End, 'association' | 'qualifiers' | 'feature' | 'participant'>> {
  type: Class;
  /** Qualifier attributes, whose values select among the objects at this end. */
  qualifiers?: readonly QualifierDetails[];
}

/**
 * Adds an association to the package `owner`, and creates the features that store its links. The `subsets` and
 * `redefines` lists of its ends are left for the caller to fill in.
 */
export function createAssociation(
  owner: Package,
  details: Element,
  ends: readonly EndDetails[],
  associationClass?: Class,
): Association {
  const association: Association = { kind: 'association', ends: [], ...details };
  owner.associations.push(association);
  association.ends.push(...ends.map((end) => createEnd(association, end)));
  if (associationClass || ends.length > 2 || ends.some((end) => end.qualifiers?.length)) {
    const linkClass = associationClass ?? createClass(owner, { ...details, implicit: true });
    linkClass.association = association;
    association.linkClass = linkClass;
    association.ends.forEach((end, index) => createLinkClassFeatures(linkClass, end, ends[index].qualifiers ?? []));
  } else {
    const [first, second] = association.ends.map(createEndFeature);
    [first.opposite, second.opposite] = [second, first];
  }
  return association;
}

function createEnd(association: Association, details: EndDetails): End {
  return {
    association,
    lower: 0,
    upper: Infinity,
    ordered: false,
    unique: true,
    composite: false,
    union: false,
    subsets: [],
    redefines: [],
    ...details,
    name: details.name || toLowerFirst(details.type.name),
    unnamed: !details.name,
    qualifiers: [],
  };
}

function createEndFeature(end: End): Feature {
  const { name, location, documentation, type, lower, upper, ordered, unique, derivation } = end;
  const derived = isDerived(end.association);
  const details = { name, location, documentation, type, lower, upper, ordered, unique, derivation, derived, end };
  return (end.feature = createFeature(getOppositeEnd(end).type, details));
}

function createLinkClassFeatures(linkClass: Class, end: End, qualifiers: readonly QualifierDetails[]): void {
  const { name, location, type } = end;
  const participant = createFeature(linkClass, { name, location, type, lower: 1, end, implicit: linkClass.implicit });
  participant.opposite = createFeature(type, {
    name: `${linkClass.name}[${name}]`,
    location,
    type: linkClass,
    upper: Infinity,
    opposite: participant,
    end,
    implicit: true,
  });
  end.participant = participant;
  end.qualifiers.push(...qualifiers.map((qualifier) => createFeature(linkClass, { ...qualifier, implicit: true })));
}

export function getOtherEnds(end: End): End[] {
  return end.association.ends.filter((other) => other !== end);
}

/** The other end of a binary association. */
export function getOppositeEnd(end: End): End {
  return getOtherEnds(end)[0];
}

/** Whether the links of `association` are computed from an expression or as a union, and so cannot be inserted. */
export function isDerived(association: Association): boolean {
  return association.ends.some((end) => end.union || end.derivation !== undefined);
}

/** The qualifiers of all ends, in the order in which a `Link` holds their values. */
export function getQualifiers(association: Association): Feature[] {
  const qualifiers: Feature[] = [];
  for (const end of association.ends) qualifiers.push(...end.qualifiers);
  return qualifiers;
}

/**
 * Returns the associations for which `type` or a superclass is the `linkClass` (the class with one instance per link,
 * such as an association class), most specific first.
 */
export function getLinkClassAssociations(type: Class): Association[] {
  const associations: Association[] = [];
  for (const { association } of type.ancestors) if (association) associations.push(association);
  return associations;
}

/** Whether `association` allows several links between the same objects. */
export function allowsDuplicateLinks(association: Association): boolean {
  return association.ends.some((end) => !end.unique);
}
