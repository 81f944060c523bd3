// Converts instance specifications to objects and links.
import { getLinkClassAssociations, isDerived } from '../../metamodel/associations.js';
import type { Association, Class, End } from '../../metamodel/elements.js';
import { isKindOf } from '../../metamodel/metamodel.js';
import { SYSTEM, type ObjectId } from '../../metamodel/state/pages.js';
import { createProblem } from '../../metamodel/support/diagnostics.js';
import type { XmlElement } from '../xml/tree.js';
import { getElementName, getMetaclassName, getReferences } from './elements.js';
import { BinaryLinkCollector, readLink, storeLink } from './links.js';
import { isLibraryReference } from './primitive-types.js';
import { readSlots, resolveObject, storeAttribute, type Slot, type UmlInstanceContext } from './slots.js';
import { getLineNumber } from './streamed-tree.js';

export interface InstanceSpecification {
  readonly element: XmlElement;
  /** The index in `StateBuilder.documents` of the file that contains `element`. */
  readonly document: number;
}

export function readInstances(context: UmlInstanceContext, instances: readonly InstanceSpecification[]): void {
  const { builder, objects } = context;
  const binaryLinks = new BinaryLinkCollector();
  const createObject = ({ element, document }: InstanceSpecification, type: Class): ObjectId => {
    const object = builder.createObject(type, document, getLineNumber(element));
    if (!type.implicit)
      builder.setCell(SYSTEM.label, object, getElementName(element) || (element.attributes.get('xmi:id') ?? null));
    return object;
  };

  const types = instances.map(({ element }) => resolveInstanceType(context, element));
  instances.forEach((instance, index) => {
    const type = types[index];
    if (type?.kind === 'class') objects.set(instance.element, createObject(instance, type));
  });
  instances.forEach((instance, index) => {
    const type = types[index];
    if (!type) return;
    const { element } = instance;
    const slots = readSlots(context, element);
    const association = type.kind === 'class' ? getLinkClassAssociations(type).at(0) : type;
    const link = association && readLink(context, element, association, slots);
    if (type.kind === 'class') {
      if (link) storeLink(builder, objects.get(element)!, link);
      readObjectSlots(context, objects.get(element)!, slots, binaryLinks);
    } else if (link && type.linkClass) storeLink(builder, createObject(instance, type.linkClass), link);
    else if (link) binaryLinks.addInstance(type.ends[1], link.objects[0], link.objects[1]);
  });
  binaryLinks.storeLinks(builder);
}

/** Returns the most specific classifier of `instance`, or `undefined` if it is neither an object nor a link. */
function resolveInstanceType(context: UmlInstanceContext, instance: XmlElement): Class | Association | undefined {
  const { documents, classifiers, associations, problems, recoverableErrors } = context;
  const skipInstance = (diagnostics: typeof recoverableErrors, reason: string): undefined => {
    const subject = getElementName(instance) ? `The instance '${getElementName(instance)}'` : 'This instance';
    return void diagnostics.push(createProblem(instance, `${subject} is left out, because ${reason}.`));
  };
  const references = getReferences(instance, 'classifier');
  if (references.length === 0) return skipInstance(problems.warnings, 'it has no classifier');
  const types: (Class | Association)[] = [];
  for (const reference of references) {
    const element = documents.resolveReference(reference, instance);
    if (!element) {
      const diagnostics = isLibraryReference(reference) ? problems.warnings : problems.errors;
      return skipInstance(diagnostics, `its classifier '${reference}' cannot be found`);
    }
    const type = classifiers.get(element) ?? associations.get(element);
    if (type?.kind === 'class' || type?.kind === 'association') types.push(type);
  }
  if (types.length === 0) return undefined;
  const type = types.find((candidate) => types.every((other) => isSubtype(candidate, other)));
  if (!type) return skipInstance(recoverableErrors, 'none of its classifiers specialises all the others');
  const association = type.kind === 'class' ? type.association : type;
  if (association && isDerived(association)) return skipInstance(problems.warnings, `${association.name} is derived`);
  return type;
}

function isSubtype(type: Class | Association, other: Class | Association): boolean {
  return type === other || (type.kind === 'class' && other.kind === 'class' && isKindOf(type, other));
}

function readObjectSlots(
  context: UmlInstanceContext,
  object: ObjectId,
  slots: readonly Slot[],
  links: BinaryLinkCollector,
): void {
  const type = context.builder.getClass(object);
  const seenProperties = new Set<XmlElement>();
  for (const slot of slots) {
    const reportError = (message: string): void =>
      void context.recoverableErrors.push(createProblem(slot.element, message));
    const end = context.ends.get(slot.property);
    const feature = end ? end.feature : context.features.get(slot.property);
    const name = getElementName(slot.property);
    const linkClass = end?.association.linkClass;
    if (linkClass && !isKindOf(type, linkClass)) {
      const message = `This slot is not read: the links of ${end.association.name} come from its own instances.`;
      context.problems.warnings.push(createProblem(slot.element, message));
    } else if (linkClass || feature?.implicit) continue;
    else if (!feature || !isKindOf(type, feature.owner)) reportError(`${type.name} has no property '${name}'.`);
    else if (end) readEndSlot(context, object, slot, end, links);
    else if (seenProperties.has(slot.property)) reportError(`This is a second slot for '${name}'.`);
    else storeAttribute(context, object, slot, feature);
    seenProperties.add(slot.property);
  }
}

function readEndSlot(
  context: UmlInstanceContext,
  object: ObjectId,
  slot: Slot,
  end: End,
  links: BinaryLinkCollector,
): void {
  if (isDerived(end.association)) return;
  for (const value of slot.values) {
    if (getMetaclassName(value) === 'LiteralNull') continue;
    const target = resolveObject(context, value, end.type);
    if (typeof target !== 'string') links.addSlot(end, object, target);
    else
      context.recoverableErrors.push(
        createProblem(value, `The end '${end.name}' takes a ${end.type.name}, but ${target}.`),
      );
  }
}
