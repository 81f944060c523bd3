import { getValueSpace, type ValueSpace } from '../../metamodel/ecore/java-types.js';
import { createDataType, createEnumeration, createLiteral } from '../../metamodel/element-factories.js';
import type { DataType, Enumeration, Package } from '../../metamodel/elements.js';
import { findTextValidator } from '../../metamodel/identity/schema-values.js';
import { splitHref } from '../../metamodel/identity/uri.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import type { EcoreSource } from './ecore-source.js';
import { readFacets, readMetadata } from './extended-metadata.js';

/** Metamodels from tools other than Eclipse declare primitive types by name only, without an `instanceClassName`. */
const PRIMITIVES_BY_NAME = new Map<string, ValueSpace>([
  ['String', { primitive: 'String' }],
  ['Boolean', { primitive: 'Boolean' }],
  ['Integer', { primitive: 'Integer' }],
  ['Real', { primitive: 'Real' }],
  ['Double', { primitive: 'Real' }],
]);

export function importEnumeration(source: EcoreSource, object: ObjectId, owner: Package): Enumeration {
  const enumeration = createEnumeration(owner, source.getCommonProperties(object));
  for (const literal of source.getTargets(object, 'eLiterals')) {
    const properties = source.getCommonProperties(literal);
    createLiteral(enumeration, { ...properties, text: source.getString(literal, 'literal') ?? properties.name });
  }
  return enumeration;
}

export function importDataType(source: EcoreSource, object: ObjectId, owner: Package): DataType {
  const properties = source.getCommonProperties(object);
  const javaClass = (
    source.getString(object, 'instanceClassName') ?? source.getString(object, 'instanceTypeName')
  )?.replace(/<.*/s, '');
  const valueSpace = javaClass ? getValueSpace(javaClass) : PRIMITIVES_BY_NAME.get(properties.name);
  // Eclipse UML2 declares UnlimitedNatural as an int, and saves -1 as `*`.
  const lexicalFormat = properties.name === 'UnlimitedNatural' && javaClass === 'int' ? { format: 'unlimited' } : {};
  return createDataType(owner, { ...properties, javaClass, ...valueSpace, ...lexicalFormat });
}

/**
 * Sets the XML Schema facets (such as `maxLength` or `pattern`) and the text `format` of each of `types` from its
 * ExtendedMetaData annotation, including those inherited from its `baseType`.
 */
export function restrictDataTypes(
  source: EcoreSource,
  types: ReadonlyMap<DataType, ObjectId>,
  findPackageByUri: (uri: string) => Package | undefined,
): void {
  const pending = new Map([...types].map(([type, object]) => [type, readMetadata(source, object)]));
  const xmlNames = new Map([...pending].map(([type, metadata]) => [type, metadata.get('name')]));
  const indexes = new Map<Package, Map<string, DataType>>();
  const findBaseType = (type: DataType, reference: string): DataType | undefined => {
    const { document, fragment } = splitHref(reference);
    const owner = document ? findPackageByUri(document) : type.package;
    if (!owner) return undefined;
    if (!indexes.has(owner)) {
      const candidates = owner.classifiers.filter((classifier) => classifier.kind === 'datatype');
      indexes.set(
        owner,
        new Map(candidates.map((dataType) => [(xmlNames.get(dataType) ?? dataType.name).toLowerCase(), dataType])),
      );
    }
    return indexes.get(owner)!.get(fragment.toLowerCase());
  };
  const applyRestrictions = (type: DataType): void => {
    const metadata = pending.get(type);
    if (!metadata) return;
    pending.delete(type);
    const base = metadata.has('baseType') ? findBaseType(type, metadata.get('baseType')!) : undefined;
    if (base) applyRestrictions(base);
    if (base?.primitive === type.primitive) [type.format, type.facets] = [base.format, base.facets];
    if (metadata.get('whiteSpace') === 'collapse' && type.primitive !== 'Date' && !findTextValidator(type.format))
      type.format = 'xsd';
    const declaredFacets = readFacets(type, metadata);
    if (declaredFacets) type.facets = { ...type.facets, ...declaredFacets };
  };
  for (const type of types.keys()) applyRestrictions(type);
}
