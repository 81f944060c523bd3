import {
  collectLinks,
  getOverflowLinks,
  readLink,
  sortByLinkOrder,
  type Link,
} from '../../../metamodel/association-links.js';
import { getLinkClassAssociations, getQualifiers, isDerived } from '../../../metamodel/associations.js';
import type { Association, Class, End, EnumLiteral, Feature, Primitive, Type } from '../../../metamodel/elements.js';
import { formatValue } from '../../../metamodel/identity/lexical-values.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import type { Value } from '../../../metamodel/values.js';
import {
  createNode,
  createTypedNode,
  findSourceElement,
  type ReferenceWriter,
  type XmiIdAllocator,
  type XmlNode,
} from './nodes.js';

const LITERAL_METACLASSES: Partial<Record<Primitive, string>> = {
  Boolean: 'LiteralBoolean',
  Integer: 'LiteralInteger',
  Real: 'LiteralReal',
  UnlimitedNatural: 'LiteralUnlimitedNatural',
};

/**
 * Returns whether the UML importer synthesized `association` to represent an attribute, such as a composite one. The
 * UML file has no such association, so no instance specification can have it as its classifier.
 */
const isSyntheticAssociation = (association: Association): boolean =>
  findSourceElement(association)?.name === 'ownedAttribute';

/**
 * Returns the features of a class that are written as slots. If an attribute redefines an inherited one with the same
 * name, only the redefining attribute is written, because it holds the values of both.
 */
function getSlotFeatures({ allFeatures }: Class): Feature[] {
  const attributes = allFeatures.filter(({ end, implicit, derivation }) => !end && !implicit && !derivation);
  const attributeEnds = allFeatures.filter(
    (feature) =>
      feature === feature.end?.association.ends[0].feature &&
      isSyntheticAssociation(feature.end.association) &&
      !feature.derived,
  );
  return [...new Map(attributes.map((feature) => [feature.name, feature])).values(), ...attributeEnds];
}

/** Yields an instance specification for each object and for each non-derived link. */
export function* generateInstanceNodes(
  state: State,
  ids: XmiIdAllocator,
  addReference: ReferenceWriter,
): Generator<XmlNode> {
  const getInstanceName = (object: ObjectId): string => state.getLabel(object) ?? state.getClass(object).name;
  const getInstanceId = (object: ObjectId): string => ids.getId(object, 'object', getInstanceName(object));

  const createValueNode = (type: Type | undefined, value: Value): XmlNode => {
    if (value === null) return createTypedNode('value', 'LiteralNull', {});
    if (type?.kind === 'class')
      return createTypedNode('value', 'InstanceValue', { instance: getInstanceId(value as ObjectId) });
    // An attribute whose UML type is an unconstrained template parameter is imported with the type OclAny and with
    // string values, so write those back as strings.
    if (type?.kind === 'any' && typeof value === 'string') return createTypedNode('value', 'LiteralString', { value });
    if (type?.kind !== 'datatype')
      return addReference(createTypedNode('value', 'InstanceValue', {}), 'instance', value as EnumLiteral);
    const text = type.primitive === 'UnlimitedNatural' && value === Infinity ? '*' : formatValue(type, value);
    // Eclipse rejects a file with an integer literal of more than 32 bits, so such a value is written as a
    // LiteralString.
    const exceedsInt32 = type.primitive !== 'Real' && /^-?\d+$/.test(text) && Number(text) !== (Number(text) | 0);
    return createTypedNode('value', (!exceedsInt32 && LITERAL_METACLASSES[type.primitive]) || 'LiteralString', {
      value: text,
    });
  };
  const createSlotNode = (property: Feature | End, values: readonly Value[]): XmlNode => {
    const children = values.map((value) => createValueNode(property.type, value));
    return addReference(createNode('slot', {}, children), 'definingFeature', property);
  };
  const createLinkSlots = (association: Association, { objects, qualifiers }: Link): XmlNode[] => [
    ...association.ends.map((end, index) => createSlotNode(end, [objects[index]])),
    ...getQualifiers(association).map((qualifier, index) => createSlotNode(qualifier, [qualifiers[index]])),
  ];
  const createObjectSlot = (object: ObjectId, feature: Feature): XmlNode | undefined => {
    const overflowLinks = feature.end ? getOverflowLinks(state, feature).filter((link) => link.object === object) : [];
    const values = [...state.getValues(object, feature), ...overflowLinks.map(({ target }) => target)];
    const hasValue = values.length > 0 || (feature.unsettable && state.isAssigned(object, feature));
    return hasValue ? createSlotNode(feature.end ?? feature, values) : undefined;
  };
  const createInstanceNode = (
    type: Class | Association,
    attributes: XmlNode['attributes'],
    slots: (XmlNode | undefined)[],
  ): XmlNode =>
    addReference(createTypedNode('packagedElement', 'InstanceSpecification', attributes, slots), 'classifier', type);

  const slotFeatures = state.metamodel.classes.map(getSlotFeatures);
  for (const object of sortByLinkOrder(state, state.getObjects())) {
    const type = state.getClass(object);
    const association = getLinkClassAssociations(type).at(0);
    if (type.implicit || (association && isDerived(association))) continue;
    yield createInstanceNode(type, { 'xmi:id': getInstanceId(object), name: getInstanceName(object) }, [
      ...(association ? createLinkSlots(association, readLink(state, association, object)) : []),
      ...slotFeatures[type.id].map((feature) => createObjectSlot(object, feature)),
    ]);
  }
  for (const association of state.metamodel.associations) {
    const { linkClass } = association;
    if (isDerived(association) || (linkClass ? !linkClass.implicit : isSyntheticAssociation(association))) continue;
    for (const link of collectLinks(state, association))
      yield createInstanceNode(association, {}, createLinkSlots(association, link));
  }
}
