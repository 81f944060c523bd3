// Imports the features and operations of an EClass.
import { createFeature, createOperation } from '../../metamodel/element-factories.js';
import {
  isMany,
  type Class,
  type Classifier,
  type CollectionType,
  type Feature,
  type Type,
  type TypedElement,
} from '../../metamodel/elements.js';
import { createValueParser } from '../../metamodel/identity/lexical-values.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import { ANY, createCollectionType, createMapType } from '../../metamodel/types.js';
import { isFeatureMap } from '../instances/class-layout.js';
import type { EcoreSource } from './ecore-source.js';
import { readFeatureOcl, readOperationOcl } from './embedded-ocl.js';
import { readMetadata, readXmlForm } from './extended-metadata.js';

const JAVA_COLLECTIONS = new Map<string | undefined, CollectionType['collection']>([
  ['org.eclipse.emf.common.util.EList', 'Sequence'],
  ['java.util.List', 'Sequence'],
  ['java.util.Set', 'Set'],
  ['java.util.Collection', 'Collection'],
]);

function getJavaClass(type: Type | undefined): string | undefined {
  return type?.kind === 'datatype' ? type.javaClass : undefined;
}

function readRawType(source: EcoreSource, object: ObjectId, feature: string): Type | undefined {
  const [type] = source.getImportedTargets(object, feature) as Classifier[];
  return type?.name === 'EJavaObject' && type.package?.builtIn ? ANY : type;
}

/** Converts an EGenericType. A Java collection or map with type arguments becomes the corresponding OCL type. */
function readGenericType(source: EcoreSource, generic: ObjectId): Type | undefined {
  const rawType = readRawType(source, generic, 'eRawType');
  const [first, second] = source
    .getTargets(generic, 'eTypeArguments')
    .map((argument) => readGenericType(source, argument) ?? ANY);
  const collection = JAVA_COLLECTIONS.get(getJavaClass(rawType));
  if (collection && first) return createCollectionType(collection, first);
  return getJavaClass(rawType) === 'java.util.Map' && second ? createMapType(first, second) : rawType;
}

function readTypedElement(source: EcoreSource, object: ObjectId, isComputed: boolean): TypedElement {
  const generic = isComputed ? source.getTarget(object, 'eGenericType') : undefined;
  const upper = source.getNumber(object, 'upperBound');
  return {
    ...source.getCommonProperties(object),
    type: generic === undefined ? readRawType(source, object, 'eType') : readGenericType(source, generic),
    lower: source.getNumber(object, 'lowerBound'),
    upper: upper === -1 ? Infinity : upper < 0 ? 1 : upper,
    ordered: source.getBoolean(object, 'ordered'),
    unique: source.getBoolean(object, 'unique'),
  };
}

export function importFeature(source: EcoreSource, object: ObjectId, owner: Class): Feature {
  const ocl = readFeatureOcl(source, object);
  const feature = createFeature(owner, {
    ...readTypedElement(source, object, ocl.derivation !== undefined),
    ...ocl,
    unsettable: source.getBoolean(object, 'unsettable'),
    transient: source.getBoolean(object, 'transient'),
    derived: source.getBoolean(object, 'derived'),
    isId: source.getBoolean(object, 'iD'),
    oppositeRoleName:
      source.findDetail(object, 'oppositeRoleName', 'body') ??
      source.findDetail(object, 'emof', 'Property.oppositeRoleName'),
    xml: readXmlForm(source, object, owner.package.uri),
  });
  feature.containment = source.getBoolean(object, 'containment') && feature.type?.kind === 'class';
  if (isFeatureMap(feature)) feature.unique = false;
  if (isViewOfFeatureMap(source, object, feature)) feature.derived = feature.transient = false;
  // In a class with XML mixed content (text between child elements), EMF uses that text to compute any derived
  // feature without an ExtendedMetaData annotation. No file stores such a feature, so mark it transient.
  if (owner.xml?.mixed && feature.derived && !feature.xml) feature.transient = true;
  // A feature that the instance file leaves unset gets the value of its OCL `initial` expression. Make it unsettable,
  // so that "unset" can be told apart from "explicitly set to the default value".
  if (feature.initial && !isMany(feature)) feature.unsettable = true;
  setDefaultValue(feature, source.getString(object, 'defaultValueLiteral'));
  return feature;
}

/**
 * Whether EMF derives the feature's values from a feature map (an XML Schema group or mixed content). oclkit stores the
 * values from the file directly in such a feature, and so must not treat it as derived.
 */
function isViewOfFeatureMap(source: EcoreSource, object: ObjectId, { xml, owner, derivation }: Feature): boolean {
  if (!xml || derivation || !source.getBoolean(object, 'derived')) return false;
  if (source.getDetails(object, 'persistenceMapping').length > 0) return false;
  return xml.kind === 'element' || owner.xml?.mixed === true || readMetadata(source, object).has('group');
}

function setDefaultValue(feature: Feature, literal: string | undefined): void {
  const { type } = feature;
  if (!type || type.kind === 'class') return;
  const zero = type.kind === 'enumeration' ? type.literals[0] : type.kind === 'datatype' ? type.zero : undefined;
  const parsedDefault = literal === undefined ? undefined : createValueParser(type)(literal);
  feature.nullable = zero === undefined;
  if (!isMany(feature)) feature.defaultValue = parsedDefault ?? zero ?? null;
}

export function importOperation(source: EcoreSource, object: ObjectId, owner: Class): void {
  const parameters = source.getTargets(object, 'eParameters');
  const signature = readTypedElement(source, object, true);
  const ocl = readOperationOcl(source, object);
  const [diagnostics, context] = parameters.map((parameter) => getJavaClass(readRawType(source, parameter, 'eType')));
  const isBoolean = signature.type?.kind === 'datatype' && signature.type.primitive === 'Boolean';
  if (
    isBoolean &&
    parameters.length === 2 &&
    diagnostics?.endsWith('.DiagnosticChain') &&
    context === 'java.util.Map'
  ) {
    owner.invariants.push({ name: signature.name, location: signature.location, body: ocl.body, isOperation: true });
  } else {
    createOperation(owner, {
      ...signature,
      ...ocl,
      parameters: parameters.map((parameter) => readTypedElement(source, parameter, true)),
    });
  }
}
