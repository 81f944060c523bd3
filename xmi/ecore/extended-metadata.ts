// Reads ExtendedMetaData annotations, which specify the XML serialization of metamodels generated from XML Schema.
import type { DataType, Facets, Feature, XmlContent, XmlForm } from '../../metamodel/elements.js';
import { createValueParser } from '../../metamodel/identity/lexical-values.js';
import { decodePercentEscapes } from '../../metamodel/identity/uri.js';
import {
  getEnclosingFeatureMaps,
  getSchemaForm,
  type SchemaForm,
  type XmlWrapper,
} from '../../metamodel/schema-form.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import { isFeatureMap } from '../instances/class-layout.js';
import type { EcoreSource } from './ecore-source.js';

export function readMetadata(source: EcoreSource, object: ObjectId): Map<string, string> {
  return new Map(source.getDetails(object, 'extendedMetaData').map(({ key, value }) => [key, value.text]));
}

export function readXmlContent(source: EcoreSource, type: ObjectId): XmlContent | undefined {
  const metadata = readMetadata(source, type);
  if (metadata.size === 0) return undefined;
  return {
    name: metadata.get('name') ?? source.getString(type, 'name') ?? '',
    mixed: metadata.get('kind') === 'mixed',
  };
}

export function readXmlForm(
  source: EcoreSource,
  feature: ObjectId,
  packageUri: string | undefined,
): SchemaForm | undefined {
  const metadata = readMetadata(source, feature);
  if (metadata.size === 0) return undefined;
  const namespace = metadata.get('namespace');
  const wrapper = metadata.get('kind') === 'element' ? readWrapper(source, feature) : undefined;
  return {
    name: wrapper?.name ?? metadata.get('name') ?? source.getString(feature, 'name') ?? '',
    kind: metadata.get('kind') as XmlForm['kind'],
    namespace: namespace === '##targetNamespace' ? packageUri : namespace || undefined,
    affiliation: metadata.get('affiliation')?.replace(/.*#/, ''),
    isIdRef: !source.getBoolean(feature, 'resolveProxies'),
    wrapper,
  };
}

/**
 * Reads the Eclipse Sphinx annotation that serializes `feature` as in ReqIF and AUTOSAR files: as a wrapper element
 * named after the feature, around child elements named after the classes of its values.
 */
function readWrapper(source: EcoreSource, feature: ObjectId): (XmlWrapper & { name?: string }) | undefined {
  const findValue = (key: string): string | undefined => source.findDetail(feature, 'persistenceMapping', key);
  if (findValue('classifierElement') !== 'true') return undefined;
  const isShared = findValue('featureWrapperElement') === 'true';
  return {
    name: isShared ? findValue('wrapperName') : undefined,
    isShared,
    suffix: findValue('classifierNameSuffix') ?? '',
  };
}

/** Returns the facets declared in `metadata`, excluding those that `type` inherits from its base type. */
export function readFacets(type: DataType, metadata: ReadonlyMap<string, string>): Facets | undefined {
  const parse = createValueParser(type);
  const readList = (key: string): string[] | undefined => metadata.get(key)?.match(/\S+/g)?.map(unescapeListItem);
  const facets: Facets = {};
  for (const key of ['minInclusive', 'maxInclusive', 'minExclusive', 'maxExclusive'] as const) {
    const bound = metadata.has(key) && type.primitive !== 'Opaque' ? parse(metadata.get(key)!) : undefined;
    if (bound !== undefined) facets[key] = bound;
  }
  for (const key of ['minLength', 'maxLength'] as const) {
    const length = metadata.get(key) ?? metadata.get('length');
    if (length !== undefined && type.primitive === 'String') facets[key] = Number(length);
  }
  if (readList('pattern')) facets.patterns = readList('pattern');
  if (readList('enumeration')) facets.enumeration = readList('enumeration')!.flatMap((text) => parse(text) ?? []);
  return Object.keys(facets).length > 0 ? facets : undefined;
}

/** Decodes the percent-encoded spaces and percent signs in an item of a space-separated list. */
function unescapeListItem(item: string): string {
  return item.replace(/%2[05]/g, decodePercentEscapes);
}

/**
 * For each of `features` that belongs to an XML Schema group or to mixed content, records in `xml.featureMaps` the EMF
 * feature maps that hold its values.
 */
export function resolveFeatureMaps(source: EcoreSource, features: ReadonlyMap<Feature, ObjectId>): void {
  const findEnclosingMap = (feature: Feature): Feature | undefined => {
    const { xml, owner } = feature;
    if (!xml) return undefined;
    if (!features.has(feature)) return getEnclosingFeatureMaps(feature)[0];
    const maps = owner.allFeatures.filter((candidate) => isFeatureMap(candidate) && candidate !== feature);
    if (maps.length === 0) return undefined;
    const group = readMetadata(source, features.get(feature)!).get('group')?.replace(/.*#/, '');
    if (group !== undefined) return maps.find((map) => map.xml?.name === group || map.name === group);
    const isElementContent = xml.kind === 'element' || xml.kind === 'group' || xml.kind === 'elementWildcard';
    return isElementContent ? maps.find((map) => map.xml?.name === ':mixed') : undefined;
  };
  for (const feature of features.keys()) {
    const maps = new Set<Feature>();
    for (let map = findEnclosingMap(feature); map && !maps.has(map); map = findEnclosingMap(map)) maps.add(map);
    if (maps.size > 0) getSchemaForm(feature)!.featureMaps = [...maps];
  }
}
