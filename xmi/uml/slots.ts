import { isMany, type Class, type Classifier, type Feature } from '../../metamodel/elements.js';
import { getRedefiningFeature, isKindOf } from '../../metamodel/metamodel.js';
import type { StateBuilder } from '../../metamodel/state/builder.js';
import { getAssignedFlagFormat, type ObjectId } from '../../metamodel/state/pages.js';
import { createProblem } from '../../metamodel/support/diagnostics.js';
import type { Value } from '../../metamodel/values.js';
import { getChildrenByName, type XmlElement } from '../xml/tree.js';
import { getElementName, getMetaclassName, getReferences } from './elements.js';
import type { UmlImportContext } from './import-context.js';
import { getLexicalValue, readDataValue } from './value-specifications.js';

/** The import context for creating objects, once the metamodel is complete. */
export interface UmlInstanceContext extends UmlImportContext {
  readonly builder: StateBuilder;
  readonly objects: Map<XmlElement, ObjectId>;
}

export interface Slot {
  readonly element: XmlElement;
  readonly property: XmlElement;
  readonly values: readonly XmlElement[];
}

export function readSlots({ documents, recoverableErrors }: UmlImportContext, instance: XmlElement): Slot[] {
  const slots: Slot[] = [];
  for (const element of getChildrenByName(instance, 'slot')) {
    // Enterprise Architect writes `definingClassifier` instead of `definingFeature`.
    const property =
      documents.resolveFirst(element, 'definingFeature') ?? documents.resolveFirst(element, 'definingClassifier');
    const values = getChildrenByName(element, 'value');
    if (property) slots.push({ element, property, values });
    else if (values.length > 0)
      recoverableErrors.push(createProblem(element, 'The defining feature of this slot cannot be found.'));
  }
  return slots;
}

/** Returns the object of class `type` that `value` references, or a string with the reason why there is none. */
export function resolveObject(context: UmlInstanceContext, value: XmlElement, type: Class): ObjectId | string {
  const instance = context.documents.resolveFirst(value, 'instance');
  const object = instance && context.objects.get(instance);
  if (object === undefined) {
    const [reference] = getReferences(value, 'instance');
    if (instance) return `'${getElementName(instance)}' is not an object`;
    return reference === undefined ? 'its value is not an object' : `'${reference}' cannot be found`;
  }
  const actualClass = context.builder.getClass(object);
  return isKindOf(actualClass, type) ? object : `'${getElementName(instance!)}' is of class ${actualClass.name}`;
}

/**
 * Reads the values of an attribute or qualifier slot. Reports and omits those that violate the type, upper bound or
 * uniqueness of `feature`.
 */
export function readSlotValues(context: UmlInstanceContext, { values }: Slot, feature: Feature): Value[] {
  const type = feature.type as Classifier;
  const result: Value[] = [];
  for (const specification of values) {
    const isObject = type.kind === 'class' && getMetaclassName(specification) !== 'LiteralNull';
    const value = isObject ? resolveObject(context, specification, type) : readDataValue(context, specification, type);
    const rawText = value === undefined ? getLexicalValue(specification) : undefined;
    let errorReason: string | undefined;
    if (isObject && typeof value === 'string') errorReason = value;
    else if (value === undefined)
      errorReason = rawText === undefined ? 'this value is not one' : `'${rawText}' is not one`;
    else if (result.length > 0 && !isMany(feature)) errorReason = 'this is a second one';
    else result.push(value);
    if (!errorReason) continue;
    const message = `'${feature.name}' takes ${isMany(feature) ? 'values' : 'one value'} of type ${type.name}, but ${errorReason}.`;
    context.recoverableErrors.push(createProblem(specification, message));
  }
  if (!isMany(feature) || !feature.unique) return result;
  const distinct = [...new Set(result)];
  if (distinct.length < result.length) {
    context.recoverableErrors.push(
      createProblem(values[0].parent, `'${feature.name}' is unique, but this slot repeats a value.`),
    );
  }
  return distinct;
}

/**
 * Stores the values of `slot` in the attribute `slotFeature` of `object`, or in the attribute that redefines it in the
 * object's class. If the instance also has a slot for that redefining attribute, `slot` is ignored.
 */
export function storeAttribute(context: UmlInstanceContext, object: ObjectId, slot: Slot, slotFeature: Feature): void {
  const { builder, features } = context;
  const feature = slotFeature.redefinedBy ? getRedefiningFeature(slotFeature, builder.getClass(object)) : slotFeature;
  const isOwnSlot = ({ property }: Slot): boolean => features.get(property) === feature;
  if (feature !== slotFeature && readSlots({ ...context, recoverableErrors: [] }, slot.element.parent!).some(isOwnSlot))
    return;
  if (feature.unsettable) builder.setCell(getAssignedFlagFormat(feature), object, 1);
  for (const value of readSlotValues(context, slot, feature)) {
    if (value !== null || feature.type?.kind !== 'class') builder.addValue(object, feature, value);
  }
}
