// Resolves the prefixed names in a document to reserved XMI attributes, packages and classes.
import { XML_SCHEMA_URI, XML_TYPE_URI } from '../../metamodel/ecore/xml-type-package.js';
import type { Class, Feature, Package } from '../../metamodel/elements.js';
import { getOrCompute } from '../../metamodel/support/cache.js';
import { formatSuggestion } from '../../metamodel/support/text-formatting.js';
import type { Attribute, StartTag } from '../xml/events.js';
import {
  extendNamespaces,
  getLocalName,
  getPrefix,
  isNamespaceDeclaration,
  toCanonicalName,
  type Namespaces,
} from '../xml/namespaces.js';
import { copyString, NameCache } from '../xml/strings.js';

const RESERVED_ATTRIBUTES = [
  'xmi:id',
  'xmi:idref',
  'xmi:type',
  'xsi:type',
  'xsi:nil',
  'xsi:schemaLocation',
  'xsi:noNamespaceSchemaLocation',
  'href',
] as const;

export type ReservedAttribute = (typeof RESERVED_ATTRIBUTES)[number] | 'xmlns';

/**
 * If `name` is an attribute that XMI itself defines, such as `xmi:id` or `href`, returns it. Returns `xmlns` for any
 * namespace declaration. `name` must use the standard prefixes `xmi` and `xsi`.
 */
export function findReservedAttribute(name: string): ReservedAttribute | undefined {
  return isNamespaceDeclaration(name) ? 'xmlns' : RESERVED_ATTRIBUTES.find((reserved) => reserved === name);
}

/**
 * Whether `reserved` is an XMI attribute, such as `xsi:type` or `xmlns`, that saving derives from the object, so that
 * the reader need not preserve its text.
 */
export function isImpliedAttribute(reserved: ReservedAttribute | undefined): boolean {
  return (
    reserved === 'xmi:id' ||
    reserved === 'xsi:type' ||
    reserved === 'xmi:type' ||
    reserved === 'xsi:nil' ||
    reserved === 'xmlns'
  );
}

/** Returns the package for `namespace`, or an error message. */
export type PackageFinder = (namespace: string) => Package | string;

export class NamespaceScope {
  private readonly reservedAttributes = new Map<string, ReservedAttribute | undefined>();
  private readonly reservedCache = new NameCache((name) =>
    getOrCompute(this.reservedAttributes, name, () => findReservedAttribute(this.getCanonicalName(name))),
  );
  private readonly globalElements = new Map<string, Feature | undefined>();
  private readonly classes = new Map<string, Class | string>();

  constructor(
    readonly namespaces: Namespaces,
    private readonly findPackage: PackageFinder,
  ) {}

  /** Returns the namespace scope inside an element: this scope plus the `xmlns` declarations among `attributes`. */
  createChildScope(attributes: readonly Attribute[]): NamespaceScope {
    const declarations = attributes.map(({ name, value }) => [copyString(name), copyString(value)] as const);
    const namespaces = extendNamespaces(this.namespaces, declarations);
    return namespaces === this.namespaces ? this : new NamespaceScope(namespaces, this.findPackage);
  }

  getCanonicalName(name: string): string {
    return toCanonicalName(name, this.namespaces);
  }

  /**
   * If the attribute `name` is one that XMI itself defines, returns its standard name, such as `xmi:id`. `index` is the
   * index of the attribute in its tag, and serves only as a cache key.
   */
  findReservedAttribute(name: string, index: number): ReservedAttribute | undefined {
    return this.reservedCache.getResult(name, index);
  }

  resolveNamespace(name: string): string | undefined {
    return this.namespaces.get(getPrefix(name));
  }

  /**
   * Whether the prefix of the XML name `name` is acceptable for the given feature. It must denote the feature's
   * ExtendedMetaData namespace, the package that declares the feature, or the package of `type`, the class of the
   * object being read.
   */
  matchesNamespace(name: string, { xml, owner }: Feature, type: Class): boolean {
    const namespace = this.resolveNamespace(name);
    if (namespace === undefined || namespace === xml?.namespace) return namespace !== undefined;
    const found = this.findPackage(namespace);
    if (typeof found === 'string') return false;
    return found === owner.package || found === type.package || (xml !== undefined && found.uri === xml.namespace);
  }

  /** Returns the class with the prefixed `name`, or an error message. */
  resolveClass(name: string): Class | string {
    let cached = this.classes.get(name);
    if (cached === undefined) this.classes.set(copyString(name), (cached = this.findClass(name)));
    return cached;
  }

  /** Returns the feature of a document-root class that declares the global element `name`. */
  findGlobalElement(name: string): Feature | undefined {
    if (!this.globalElements.has(name)) {
      const owner = this.resolvePackage(name);
      const root = typeof owner === 'string' ? undefined : getClassesByName(owner).get('');
      const declaration = root?.features.find(({ xml }) => xml?.kind === 'element' && xml.name === getLocalName(name));
      this.globalElements.set(copyString(name), declaration);
    }
    return this.globalElements.get(name);
  }

  /**
   * Whether the `xsi:type` value `name` denotes an XML Schema type instead of a class: either a built-in one such as
   * `xsd:string`, or a name whose prefix resolves to a known package that has no class of that name.
   */
  isSchemaType(name: string): boolean {
    if (this.resolveNamespace(name) === XML_SCHEMA_URI) return true;
    return typeof this.resolveClass(name) === 'string' && typeof this.resolvePackage(name) !== 'string';
  }

  /**
   * Returns the class for the element `name` in an `xsd:any` wildcard: the type of the global element or the class with
   * that name, or else XMLType's AnyType.
   */
  resolveWildcardClass(name: string): Class {
    const declared = this.findGlobalElement(name)?.type ?? this.resolveClass(name);
    if (typeof declared !== 'string' && declared.kind === 'class' && !declared.abstract) return declared;
    return getClassesByName(this.findPackage(XML_TYPE_URI) as Package).get('AnyType')!;
  }

  private resolvePackage(name: string): Package | string {
    const namespace = this.resolveNamespace(name);
    if (namespace === undefined && getPrefix(name) !== '') return `The prefix of '${name}' is not declared.`;
    return this.findPackage(namespace ?? '');
  }

  private findClass(name: string): Class | string {
    const owner = this.resolvePackage(name);
    if (typeof owner === 'string') return owner;
    const [classes, localName] = [getClassesByName(owner), getLocalName(name)];
    const type = localName === '' ? undefined : classes.get(localName);
    return (
      type ?? `The package '${owner.name}' has no class '${localName}'.${formatSuggestion(localName, classes.keys())}`
    );
  }
}

const classesByPackage = new WeakMap<Package, Map<string, Class>>();

/** Returns the classes of `owner`, keyed by both their Ecore names and their XML names. */
function getClassesByName(owner: Package): Map<string, Class> {
  if (!classesByPackage.has(owner)) {
    const classes = owner.classifiers.filter((classifier) => classifier.kind === 'class').reverse();
    const byName = new Map(classes.map((classifier) => [classifier.name, classifier]));
    for (const classifier of classes) if (classifier.xml) byName.set(classifier.xml.name, classifier);
    classesByPackage.set(owner, byName);
  }
  return classesByPackage.get(owner)!;
}

/**
 * The values of the attributes of one start tag that XMI itself defines, such as `xmi:id`, `xsi:type` and `href`. One
 * instance is reused for all tags.
 */
export class ReservedAttributeValues {
  id: string | undefined = undefined;
  type: string | undefined = undefined;
  href: string | undefined = undefined;
  idref: string | undefined = undefined;
  schemaLocation: string | undefined = undefined;
  noNamespaceLocation: string | undefined = undefined;
  nil = false;

  /**
   * Stores the tag's `xmi:id`, `xsi:type`, `href` and similar attributes in this object, and returns the namespace
   * scope inside the element.
   */
  readTag({ attributes }: StartTag, outer: NamespaceScope): NamespaceScope {
    if (!this.readAttributes(attributes, outer)) return outer;
    const inner = outer.createChildScope(attributes);
    this.readAttributes(attributes, inner);
    return inner;
  }

  /** Sets the fields of this object from `attributes`. Returns whether any attribute is an `xmlns` declaration. */
  private readAttributes(attributes: StartTag['attributes'], scope: NamespaceScope): boolean {
    this.id = this.type = this.href = this.idref = this.schemaLocation = this.noNamespaceLocation = undefined;
    this.nil = false;
    let declaresNamespace = false;
    for (let index = 0; index < attributes.length; index++) {
      const { name, value } = attributes[index];
      const reserved = scope.findReservedAttribute(name, index);
      if (reserved === undefined) continue;
      if (reserved === 'xmi:id') this.id = value;
      else if (reserved === 'xsi:type') this.type = value;
      else if (reserved === 'href') this.href = value;
      else if (reserved === 'xmi:type') this.type ??= value;
      else if (reserved === 'xmi:idref') this.idref = value;
      else if (reserved === 'xsi:nil') this.nil = value === 'true' || value === '1';
      else if (reserved === 'xsi:schemaLocation') this.schemaLocation = value;
      else if (reserved === 'xsi:noNamespaceSchemaLocation') this.noNamespaceLocation = value;
      else declaresNamespace = true;
    }
    return declaresNamespace;
  }
}
