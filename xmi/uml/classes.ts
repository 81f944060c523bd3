import { createFeature, createOperation } from '../../metamodel/element-factories.js';
import { isMany, type Class, type Classifier, type DataType, type Feature } from '../../metamodel/elements.js';
import { isKindOf } from '../../metamodel/metamodel.js';
import type { OclText } from '../../metamodel/support/source.js';
import { getChildrenByName, type XmlElement } from '../xml/tree.js';
import { readConstraints } from './constraints.js';
import {
  findChild,
  getBooleanProperty,
  getMetaclassName,
  getOwnedRules,
  getPropertyText,
  getReferences,
  readNamedElement,
} from './elements.js';
import type { UmlImportContext } from './import-context.js';
import { readTypedElement, resolveType } from './typed-elements.js';
import { createUncheckedRule } from './unchecked-constraints.js';
import { findOclBody, readDefaultValue, stripPrefix } from './value-specifications.js';

const RESULT_PREFIX = /^\s*result\s*=/;

function readBodyCondition(constraint: XmlElement): OclText | undefined {
  const [{ body, tentative }] = readConstraints(constraint);
  return tentative && !RESULT_PREFIX.test(body!.text) ? undefined : body;
}

export function readOperation(context: UmlImportContext, element: XmlElement, owner: Class): void {
  // `role` is `precondition`, `postcondition` or `bodyCondition`. The file gives each such constraint either as a
  // reference to an `ownedRule` of the operation or as an inline child element.
  const getConditions = (role: string): XmlElement[] => [
    ...context.documents.resolveAll(element, role),
    ...getChildrenByName(element, role).filter((child) => findChild(child, 'specification')),
  ];
  const parameters = getChildrenByName(element, 'ownedParameter');
  const getDirection = (parameter: XmlElement): string => getPropertyText(parameter, 'direction') ?? 'in';
  const result = parameters.find(
    (parameter) => getDirection(parameter) === 'return' && getReferences(parameter, 'type').length > 0,
  );
  const [bodyCondition] = getConditions('bodyCondition');
  const body = bodyCondition ? readBodyCondition(bodyCondition) : findOclMethod(context, element);
  const usedRules = ['bodyCondition', 'precondition', 'postcondition'].flatMap(getConditions);
  for (const unusedRule of getOwnedRules(element).filter((rule) => !usedRules.includes(rule))) {
    context.unchecked.push(createUncheckedRule(unusedRule, 'its operation has it as neither a condition nor a body'));
  }

  createOperation(owner, {
    ...(result && readTypedElement(context, result)),
    ...readNamedElement(element),
    isStatic: getBooleanProperty(element, 'isStatic'),
    parameters: parameters
      .filter((parameter) => getDirection(parameter).startsWith('in'))
      .map((parameter) => readTypedElement(context, parameter)),
    body: body && stripPrefix(body, RESULT_PREFIX),
    preconditions: getConditions('precondition').flatMap(readConstraints),
    postconditions: getConditions('postcondition').flatMap(readConstraints),
  });
}

/**
 * Returns the first OCL body among the behaviors in the `method` property of `operation`. A behavior that names no
 * language is ignored, because most are program code.
 */
function findOclMethod({ documents }: UmlImportContext, operation: XmlElement): ReturnType<typeof findOclBody> {
  const methods = documents.resolveAll(operation, 'method').filter((method) => getPropertyText(method, 'language'));
  return methods.map(findOclBody).find(Boolean);
}

function collectSupertypes(context: UmlImportContext, element: XmlElement): Classifier[] {
  return [
    ...getChildrenByName(element, 'generalization').map((generalization) =>
      resolveType(context, generalization, 'general'),
    ),
    ...getChildrenByName(element, 'interfaceRealization').map((realization) =>
      resolveType(context, realization, 'contract'),
    ),
    // A class that binds a template inherits the template's features, so the template counts as a supertype.
    ...getChildrenByName(element, 'templateBinding').map((binding) => {
      const template = context.documents.resolveFirst(binding, 'signature')?.parent;
      return template && context.classifiers.get(template);
    }),
  ].filter((general) => general !== undefined);
}

function addSupertype(type: Class, general: Classifier | undefined): void {
  if (general?.kind === 'class' && !type.supertypes.includes(general)) type.supertypes.push(general);
}

/**
 * Reads the supertypes and operations of a class. Attributes are read later, once it is known which of them
 * are association ends.
 */
export function readClass(context: UmlImportContext, element: XmlElement, type: Class): void {
  for (const general of collectSupertypes(context, element)) addSupertype(type, general);
  for (const operation of getChildrenByName(element, 'ownedOperation')) readOperation(context, operation, type);
}

export function readAttribute(context: UmlImportContext, element: XmlElement, owner: Class): void {
  const typedElement = readTypedElement(context, element);
  const value = readDefaultValue(context, element, typedElement.type);
  // A static, read-only attribute with a default value is a constant, so it is imported as derived from that value.
  const isConstant = getBooleanProperty(element, 'isReadOnly') && value !== undefined;
  const isStatic = getBooleanProperty(element, 'isStatic');
  const derived = getBooleanProperty(element, 'isDerived') || (isStatic && isConstant);
  const expression = derived ? { derivation: value } : { initial: value };
  const feature = createFeature(owner, {
    ...typedElement,
    ...expression,
    derived,
    isStatic,
    unsettable: isMany(typedElement),
    omissible: true,
  });
  context.features.set(element, feature);
}

/**
 * If `type` maps to no OCL primitive type yet (`primitive` is `Opaque`), copies `primitive` from the data type that it
 * specializes. For example, an `Age` that specializes `Integer` becomes an Integer.
 */
export function readDataType(context: UmlImportContext, element: XmlElement, type: DataType): void {
  if (type.primitive !== 'Opaque') return;
  type.primitive =
    collectSupertypes(context, element).find((general) => general.kind === 'datatype')?.primitive ?? 'Opaque';
}

/**
 * Reads the realization `element`, and adds its `supplier` interface as a supertype of its `client` class. Enterprise
 * Architect writes realizations next to the class in its package, rather than inside the class.
 */
export function readRealization({ documents, classifiers }: UmlImportContext, element: XmlElement): void {
  const [client, supplier] = [documents.resolveFirst(element, 'client'), documents.resolveFirst(element, 'supplier')];
  const type = client && classifiers.get(client);
  if (type?.kind !== 'class' || !supplier || getMetaclassName(supplier) !== 'Interface') return;
  addSupertype(type, classifiers.get(supplier));
}

/**
 * Records which inherited attributes each attribute redefines, either through `redefinedProperty` or by having the same
 * name.
 */
export function resolveAttributeRedefinitions({ documents, features }: UmlImportContext): void {
  for (const [element, feature] of features) {
    const declaredRedefinitions = documents
      .resolveAll(element, 'redefinedProperty')
      .map((property) => features.get(property));
    for (const general of feature.owner.allFeatures) {
      if (general.owner === feature.owner || general.end || general.redefinedBy?.includes(feature)) continue;
      if ((general.name !== feature.name && !declaredRedefinitions.includes(general)) || !canRedefine(general, feature))
        continue;
      (general.redefinedBy ??= []).push(feature);
      if (!feature.derived && general.type === feature.type) feature.initial ??= general.initial;
    }
  }
}

/** Returns whether the type and multiplicity of `redefining` conform to those of `general`. */
function canRedefine(general: Feature, redefining: Feature): boolean {
  const [generalType, redefiningType] = [general.type, redefining.type];
  if (isMany(redefining) && !isMany(general)) return false;
  if (generalType?.kind === 'any') return true;
  if (generalType?.kind === 'class' && redefiningType?.kind === 'class') return isKindOf(redefiningType, generalType);
  if (generalType?.kind !== 'datatype' || redefiningType?.kind !== 'datatype' || generalType.primitive === 'Opaque')
    return generalType === redefiningType;
  return (
    generalType.primitive === redefiningType.primitive ||
    (redefiningType.primitive === 'Integer' && generalType.primitive.endsWith('Real'))
  );
}
