import { createAssociation, type EndDetails } from '../../metamodel/associations.js';
import type { Association, Class, Package } from '../../metamodel/elements.js';
import { createProblem } from '../../metamodel/support/diagnostics.js';
import { getChildrenByName, type XmlElement } from '../xml/tree.js';
import { getBooleanProperty, getElementName, getPropertyText, getReferences, readNamedElement } from './elements.js';
import type { UmlImportContext } from './import-context.js';
import { readTypedElement } from './typed-elements.js';
import { readDefaultValue } from './value-specifications.js';

/** Reads `property` as an association end. Returns `undefined` if its type is not a class. */
function readEndDetails(context: UmlImportContext, property: XmlElement): EndDetails | undefined {
  const { type, ...details } = readTypedElement(context, property);
  if (type.kind !== 'class') return undefined;
  const aggregation = getPropertyText(property, 'aggregation');
  return {
    ...details,
    type,
    composite: aggregation === 'composite',
    shared: aggregation === 'shared',
    union: getBooleanProperty(property, 'isDerivedUnion'),
    derivation: getBooleanProperty(property, 'isDerived') ? readDefaultValue(context, property, type) : undefined,
    qualifiers: getChildrenByName(property, 'qualifier').map((qualifier) => readTypedElement(context, qualifier)),
  };
}

function registerEnds(context: UmlImportContext, association: Association, properties: readonly XmlElement[]): void {
  properties.forEach((property, index) => {
    const end = association.ends[index];
    context.ends.set(property, end);
    getChildrenByName(property, 'qualifier').forEach((qualifier, qualifierIndex) =>
      context.features.set(qualifier, end.qualifiers[qualifierIndex]),
    );
  });
}

/**
 * Imports the association `element`. If the type of an end is not a class, the association is skipped, and the ends
 * that classes own are later imported as plain attributes.
 */
export function readAssociation(context: UmlImportContext, element: XmlElement, owner: Package): void {
  if (context.associations.has(element)) return;
  const members = [...context.documents.resolveAll(element, 'memberEnd'), ...getChildrenByName(element, 'ownedEnd')];
  const properties = [...new Set(members)];
  if (properties.length < 2) {
    const message = `The association '${getElementName(element)}' is left out, because it does not have two ends.`;
    return void context.problems.warnings.push(createProblem(element, message));
  }
  const ends = properties.flatMap((property) =>
    context.ends.has(property) ? [] : (readEndDetails(context, property) ?? []),
  );
  if (ends.length < properties.length) return;
  const details = readNamedElement(element);
  details.name ||= `A_${ends.map((end) => end.name || end.type.name).join('_')}`;
  const association = createAssociation(owner, details, ends, context.classifiers.get(element) as Class | undefined);
  context.associations.set(element, association);
  registerEnds(context, association, properties);
}

const END_RELATIONS = ['subsettedProperty', 'redefinedProperty'];

/** Returns the properties that any of `properties` subsets or redefines. */
export function collectRelatedProperties(
  { documents }: UmlImportContext,
  properties: readonly XmlElement[],
): Set<XmlElement> {
  return new Set(
    properties.flatMap((property) => END_RELATIONS.flatMap((relation) => documents.resolveAll(property, relation))),
  );
}

/**
 * Imports the attribute `property` as an end of a synthetic association, whose other end is unnamed, if it needs what
 * only association ends support: composition, derived union, qualifiers, subsetting or redefinition. `isRelated` means
 * that another property subsets or redefines it. Returns whether an association was created.
 */
export function tryReadAttributeAsEnd(
  context: UmlImportContext,
  property: XmlElement,
  owner: Class,
  isRelated: boolean,
): boolean {
  const needsAssociation =
    isRelated ||
    END_RELATIONS.some((relation) => getReferences(property, relation).length > 0) ||
    getPropertyText(property, 'aggregation') === 'composite' ||
    getBooleanProperty(property, 'isDerivedUnion') ||
    getChildrenByName(property, 'qualifier').length > 0;
  const end = needsAssociation && readEndDetails(context, property);
  if (!end) return false;
  const details = { name: `A_${end.name}_${owner.name}`, location: property };
  registerEnds(context, createAssociation(owner.package, details, [end, { type: owner, location: property }]), [
    property,
  ]);
  return true;
}

export function resolveEndRelations({ documents, ends }: UmlImportContext): void {
  for (const [property, end] of ends) {
    const [subsets, redefines] = END_RELATIONS.map((relation) =>
      documents.resolveAll(property, relation).flatMap((other) => ends.get(other) ?? []),
    );
    end.subsets.push(...subsets);
    end.redefines.push(...redefines);
  }
}
