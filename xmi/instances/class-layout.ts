// The mapping from XML attribute and element names to the features of a class, computed once per class.
import { isMany, isReference, type Class, type Feature, type ScalarValue } from '../../metamodel/elements.js';
import { createValueParser, type ValueParser } from '../../metamodel/identity/lexical-values.js';
import { getSchemaForm, type XmlWrapper } from '../../metamodel/schema-form.js';
import { getRedefiningFeature } from '../../metamodel/metamodel.js';
import { copyString, internalizeString, NameCache } from '../xml/strings.js';
import type { FeatureEntry } from './extras.js';
import { acceptsQualifiedNames } from './qualified-names.js';

const MAX_CACHED_VALUES = 2048;
const MAX_CACHED_TEXT_LENGTH = 40;

export function isFeatureMap({ xml, type }: Feature): boolean {
  const isEntry = type?.kind === 'datatype' && type.javaClass?.endsWith('FeatureMap$Entry') === true;
  return isEntry || xml?.kind === 'group';
}

/**
 * Whether the feature is an EMF `FeatureMap` that holds child XML elements, whose order is significant, rather than XML
 * attributes.
 */
export function isOrderedFeatureMap(feature: Feature): boolean {
  return isFeatureMap(feature) && feature.xml?.kind !== 'attributeWildcard';
}

/** Whether ExtendedMetaData describes the class or one of its features, as it does for a type of an XML Schema. */
export function hasXmlForm({ xml, allFeatures }: Class): boolean {
  return xml !== undefined || allFeatures.some((feature) => feature.xml?.kind !== undefined);
}

/** Whether the feature is a containment of arbitrary elements, each of which is named after its class. */
export function isWildcardReference({ xml, containment }: Feature): boolean {
  return containment && xml?.kind === 'elementWildcard';
}

/**
 * Wraps `parse` with a cache, so that recurring texts share one value. The cache is bypassed for good once its misses
 * outnumber its hits by `2 * MAX_CACHED_VALUES`.
 */
function memoizeParser(parse: ValueParser): ValueParser {
  const cache = new Map<string, ScalarValue | undefined>();
  let missBudget = 2 * MAX_CACHED_VALUES;
  return (text) => {
    if (missBudget <= 0 || text.length > MAX_CACHED_TEXT_LENGTH) return parse(copyString(text));
    let value = cache.get(text);
    if (value !== undefined) {
      missBudget++;
      return value;
    }
    missBudget--;
    const textCopy = copyString(text);
    value = parse(textCopy);
    if (cache.size < MAX_CACHED_VALUES) cache.set(textCopy, value);
    return value;
  };
}

/** A feature with the precomputed data needed to read its values from XML. */
export class FeatureBinding {
  readonly many: boolean;
  /** The type of the feature if it is a reference, or `undefined` if it is an attribute. */
  readonly target: Class | undefined;
  readonly parse: ValueParser;
  readonly entry: FeatureEntry;
  readonly acceptsQualifiedNames: boolean;
  /**
   * Whether a value that equals the default must be saved, because an XML Schema may distinguish it from an absent
   * value.
   */
  readonly keepsDefault: boolean;
  readonly wrapper: XmlWrapper | undefined;

  /**
   * `isRenamed` is true if the XML attribute or element that sets `feature` is named by ExtendedMetaData, with a name
   * other than `feature.name`.
   */
  constructor(
    readonly feature: Feature,
    readonly isRenamed = false,
  ) {
    const { type } = feature;
    const isAllocated = type?.kind === 'datatype' && !['Boolean', 'Integer', 'Real'].includes(type.primitive);
    this.many = isMany(feature);
    this.target = isReference(feature) ? feature.type : undefined;
    this.parse = isAllocated || type?.kind === 'any' ? memoizeParser(createValueParser(type)) : createValueParser(type);
    this.entry = { feature: feature.name };
    this.acceptsQualifiedNames = this.target !== undefined && acceptsQualifiedNames(feature);
    this.keepsDefault = feature.xml !== undefined && !feature.unsettable && feature.defaultValue !== null;
    const hasXmlName = isRenamed || feature.xml?.name === feature.name;
    this.wrapper = this.target && hasXmlName ? getSchemaForm(feature)?.wrapper : undefined;
  }
}

export class ClassLayout {
  readonly attributes: Map<string, FeatureBinding> = new Map();
  readonly elements: Map<string, FeatureBinding> = new Map();
  /** The feature that stores the text inside an object's XML element (ExtendedMetaData kind `simple`), if any. */
  readonly simpleContent: FeatureBinding | undefined;
  /** True if the class has a feature map, so that the order of child elements is significant. */
  readonly keepsOrder: boolean;
  /**
   * True if the class comes from an XML Schema and has no feature map of elements. The schema may order child elements
   * differently from the features, so the reader records their order for saving.
   */
  readonly tracksOrder: boolean;
  readonly wildcardReference: FeatureBinding | undefined;
  readonly mixed: boolean;
  readonly allowsAnyElement: boolean;
  readonly allowsAnyAttribute: boolean;
  private readonly attributeCache = new NameCache((name) => this.attributes.get(name));
  private readonly elementCache = new NameCache((name) => this.elements.get(name));
  private featureIndexes: Map<string, number> | undefined;

  constructor(
    readonly type: Class,
    getBinding: (feature: Feature) => FeatureBinding,
  ) {
    const [featureMaps, features] = [
      type.allFeatures.filter(isFeatureMap),
      type.allFeatures.filter((feature) => !isFeatureMap(feature)),
    ];
    // `registerName` overwrites an earlier entry for the same name. So register the features in reverse order, to let
    // the first feature with a name win, and register ExtendedMetaData names after Ecore names, to let them win.
    const bindings = features.map(getBinding).reverse();
    for (const binding of bindings) this.registerName(binding, binding.feature.name);
    for (const { feature } of bindings) {
      const { xml, name } = feature;
      if (xml && xml.name !== name) this.registerName(new FeatureBinding(feature, true), xml.name, xml.kind);
    }
    for (const binding of bindings) {
      const { xml, name } = binding.feature;
      if (!xml || xml.name === name) this.registerName(binding, name, xml?.kind);
    }
    for (const feature of features) {
      // A value that a file lists under the name of a redefined feature belongs to the redefining one.
      const redefining = getRedefiningFeature(feature, type);
      if (redefining !== feature && !redefining.derived) this.registerName(getBinding(redefining), feature.name);
    }
    const wildcards = featureMaps.filter(({ xml }) => xml?.name !== ':mixed').map(({ xml }) => xml?.kind);
    this.simpleContent = bindings.find(({ feature }) => feature.xml?.kind === 'simple');
    this.keepsOrder = featureMaps.some(isOrderedFeatureMap);
    this.tracksOrder = !this.keepsOrder && hasXmlForm(type);
    this.wildcardReference = bindings.find(({ feature }) => isWildcardReference(feature));
    this.mixed = [...type.ancestors].some(({ xml }) => xml?.mixed);
    this.allowsAnyElement = wildcards.includes('elementWildcard');
    this.allowsAnyAttribute = wildcards.includes('attributeWildcard');
  }

  /**
   * Returns the feature, with its value parser, that the XML attribute `name` sets. `index` is the index of the
   * attribute in its tag, and serves only as a cache key.
   */
  findAttributeBinding(name: string, index: number): FeatureBinding | undefined {
    return this.attributeCache.getResult(name, index);
  }

  findElementBinding(name: string): FeatureBinding | undefined {
    return this.elementCache.getResult(name, 0);
  }

  /**
   * Whether `entries`, the child elements of an object as loaded, are what saving would write by default, so that they
   * need not be stored. They must be in the order of the class's features, with no substitution group element, no
   * `xsi:type` that lacks a class, and no empty list element such as `<books/>`.
   */
  isDefaultContent(entries: readonly FeatureEntry[]): boolean {
    this.featureIndexes ??= new Map(this.type.allFeatures.map(({ name }, index) => [name, index]));
    let previousIndex = 0;
    for (const { feature, substitute, schemaType, isEmptyWrapper } of entries) {
      const index = this.featureIndexes.get(feature)!;
      if (substitute || schemaType || isEmptyWrapper || index < previousIndex) return false;
      previousIndex = index;
    }
    return true;
  }

  private registerName(binding: FeatureBinding, xmlName: string, kind?: string): void {
    if (kind !== 'element') this.attributes.set(internalizeString(xmlName), binding);
    if (kind !== 'attribute') this.elements.set(internalizeString(xmlName), binding);
  }
}

export class LayoutCache {
  private readonly layouts: (ClassLayout | undefined)[] = [];
  private readonly bindings: (FeatureBinding | undefined)[] = [];

  getLayout(type: Class): ClassLayout {
    return (this.layouts[type.id] ??= new ClassLayout(
      type,
      (feature) => (this.bindings[feature.id] ??= new FeatureBinding(feature)),
    ));
  }
}
