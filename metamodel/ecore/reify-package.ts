import {
  isReference,
  type Class,
  type Classifier,
  type Element,
  type Feature,
  type Package,
  type TypedElement,
} from '../elements.js';
import type { StateBuilder } from '../state/builder.js';
import type { ObjectId } from '../state/pages.js';
import { ANY } from '../types.js';
import type { Value } from '../values.js';
import { findFeature } from './view.js';

const EXTENDED_METADATA_URI = 'http:///org/eclipse/emf/ecore/util/ExtendedMetaData';

/** The XML Schema base types of Ecore's data types. */
const SCHEMA_TYPES: Readonly<Record<string, string>> = {
  EBigDecimal: 'decimal',
  EBigInteger: 'integer',
  EBoolean: 'boolean',
  EByte: 'byte',
  EByteArray: 'hexBinary',
  EDouble: 'double',
  EFloat: 'float',
  EInt: 'int',
  ELong: 'long',
  EShort: 'short',
  EString: 'string',
};

/** Returns the details of the ExtendedMetaData annotation of Ecore's data type `name`, if it has one. */
function getExtendedMetaData(name: string): Record<string, string> | undefined {
  if (name in SCHEMA_TYPES) return { baseType: `http://www.w3.org/2001/XMLSchema#${SCHEMA_TYPES[name]}` };
  const primitive = /^(E(?!Java)\w+)Object$/.exec(name)?.[1].replace(/(?<=^EInt)eger$|(?<=^EChar)acter$/, '');
  return primitive ? { baseType: primitive, name: `${primitive}:Object` } : undefined;
}

/**
 * Creates the EPackage, EClass and other Ecore objects that describe `builtInPackage`, as loading its .ecore file
 * would. Adds them to `document`, and maps each metamodel element to its new object in `objects`.
 */
export function reifyPackage(
  builtInPackage: Package,
  ecore: Package,
  { builder, document, objects }: { builder: StateBuilder; document: number; objects: Map<unknown, ObjectId> },
): void {
  const metaclasses = new Map(ecore.classifiers.map((metaclass) => [metaclass.name, metaclass as Class]));
  const pendingReferences: [ObjectId, string, unknown][] = [];

  const setFeature = (object: ObjectId, name: string, value: Value | undefined): void => {
    const feature = findFeature(builder.getClass(object), name)!;
    if (value === undefined || value === feature.defaultValue) return;
    builder.addValue(object, feature, value);
    if (feature.opposite) builder.addValue(value as ObjectId, feature.opposite, object);
  };
  const createElement = (metaclass: string, element: Element, values: Record<string, Value | undefined>): ObjectId => {
    const object = builder.createObject(metaclasses.get(metaclass)!, document);
    objects.set(element, object);
    setFeature(object, 'name', element.name);
    for (const name in values) setFeature(object, name, values[name]);
    return object;
  };
  const createTypedElement = (
    metaclass: string,
    element: TypedElement,
    values: Record<string, Value> = {},
  ): ObjectId => {
    const upperBound = element.upper === Infinity ? -1 : element.upper;
    const object = createElement(metaclass, element, { upperBound, unique: element.unique, ...values });
    pendingReferences.push([object, 'eType', element.type === ANY ? metaclasses.get('EJavaObject') : element.type]);
    return object;
  };
  const createAnnotation = (source: string, details: Record<string, string>): ObjectId => {
    const annotation = builder.createObject(metaclasses.get('EAnnotation')!, document);
    setFeature(annotation, 'source', source);
    for (const [key, value] of Object.entries(details)) {
      const entry = builder.createObject(metaclasses.get('EStringToStringMapEntry')!, document);
      setFeature(entry, 'key', key);
      setFeature(entry, 'value', value);
      setFeature(annotation, 'details', entry);
    }
    return annotation;
  };
  const reifyFeature = (element: Feature): ObjectId => {
    const { derived, transient, containment, opposite } = element;
    if (!isReference(element)) return createTypedElement('EAttribute', element, { derived, transient });
    const object = createTypedElement('EReference', element, { derived, transient, containment });
    pendingReferences.push([object, 'eOpposite', opposite]);
    return object;
  };
  const reifyClassifier = (element: Classifier): ObjectId => {
    if (element.kind === 'datatype') {
      const object = createElement('EDataType', element, { instanceClassName: element.javaClass });
      const details = builtInPackage === ecore ? getExtendedMetaData(element.name) : undefined;
      if (details) setFeature(object, 'eAnnotations', createAnnotation(EXTENDED_METADATA_URI, details));
      return object;
    }
    if (element.kind === 'enumeration') {
      const object = createElement('EEnum', element, {});
      for (const literal of element.literals)
        setFeature(object, 'eLiterals', createElement('EEnumLiteral', literal, { value: literal.ordinal }));
      return object;
    }
    const { abstract, supertypes, operations, features } = element;
    const object = createElement('EClass', element, { abstract });
    builder.metaObjects[element.id] = object;
    for (const supertype of supertypes)
      if (supertype.name !== 'EObject') pendingReferences.push([object, 'eSuperTypes', supertype]);
    for (const operation of operations) {
      const operationObject = createTypedElement('EOperation', operation);
      setFeature(object, 'eOperations', operationObject);
      for (const parameter of operation.parameters)
        setFeature(operationObject, 'eParameters', createTypedElement('EParameter', parameter));
    }
    for (const feature of features) setFeature(object, 'eStructuralFeatures', reifyFeature(feature));
    return object;
  };

  const root = createElement('EPackage', builtInPackage, {
    nsURI: builtInPackage.uri,
    nsPrefix: builtInPackage.prefix,
  });
  builder.documents[document].roots.push(root);
  for (const classifier of builtInPackage.classifiers) setFeature(root, 'eClassifiers', reifyClassifier(classifier));
  for (const [object, name, target] of pendingReferences) setFeature(object, name, objects.get(target));
}
