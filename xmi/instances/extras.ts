// File content that the metamodel does not describe, preserved for lossless saving.
import type { Feature } from '../../metamodel/elements.js';
import { SYSTEM, type ObjectId } from '../../metamodel/state/pages.js';
import type { Document, State } from '../../metamodel/state/state.js';
import type { Value } from '../../metamodel/values.js';
import type { Attribute, StartTag } from '../xml/events.js';
import type { Namespaces } from '../xml/namespaces.js';
import { copyString } from '../xml/strings.js';

/** XML that no metamodel describes, such as an xmi:Extension. */
export interface RawElement {
  readonly name: string;
  readonly attributes: readonly Attribute[];
  /** The namespaces in scope at this element, whose prefixes may occur in its names and attribute values. */
  readonly namespaces: Namespaces;
  readonly content: (RawElement | XmlTrivia | string)[];
}

/** A comment or a processing instruction, including its delimiters. */
export interface XmlTrivia {
  readonly markup: string;
}

/**
 * Stands for one child element that holds a value of `feature`. A sequence of these records the order of an object's
 * child elements, so that saving can restore it.
 */
export interface FeatureEntry {
  readonly feature: string;
  /** The substitution-group element that was used instead of the feature's own element. */
  readonly substitute?: { readonly name: string; readonly namespace: string; readonly classId?: number };
  /**
   * True if the child is an empty list element, such as `<books/>` where an XML Schema nests each `<book>` in
   * `<books>`.
   */
  readonly isEmptyWrapper?: boolean;
  /** An `xsi:type` that names an XML Schema type for which the metamodel has no class. */
  readonly schemaType?: { readonly name: string; readonly namespace: string };
}

export interface ObjectExtras {
  readonly namespaces: Namespaces;
  readonly attributes: Attribute[];
  readonly content: (FeatureEntry | RawElement | XmlTrivia | string)[];
  /**
   * For an object read from Sirius Web JSON: the members that are not features of its class, with their values as JSON
   * text.
   */
  jsonMembers?: [key: string, value: string][];
  /**
   * The names of the features that the file explicitly sets to their default value, so that saving writes them again.
   * Only features with ExtendedMetaData are listed.
   */
  explicitDefaults?: string[];
  /** The comments and processing instructions before the object's start tag. */
  leadingTrivia?: readonly XmlTrivia[];
  /**
   * The comments and processing instructions inside the element, keyed by the feature and index of the value that
   * follows, as in `tags.2`. The key `''` denotes the end tag.
   */
  innerTrivia?: Map<string, readonly XmlTrivia[]>;
}

/** How a document that was read from JSON is written back. */
export interface JsonExtras {
  notation: 'emf' | 'sirius';
  /** The name of the JSON member that holds an object's id in EMF JSON, such as `_id`. */
  idKey: string;
  /** The top-level `migration` member of a Sirius Web JSON document, as JSON text, preserved for saving. */
  migration?: string;
  /** Whether some object in the JSON file has a member that is not a feature of its class. */
  hasUnknownMembers?: boolean;
}

/**
 * An attribute value or a reference in a file that could not be loaded. It is reported as an error and omitted from the
 * model.
 */
export interface RejectedValue {
  readonly object: ObjectId;
  readonly featureId: number;
  /** The attribute value or reference that could not be loaded, exactly as written in the file. */
  readonly text: string;
  /** The message of the error that was reported when this attribute value or reference could not be loaded. */
  readonly message: string;
}

export interface DocumentExtras {
  /** The values that could not be loaded, in the order of their load errors. */
  rejectedValues?: RejectedValue[];
  json?: JsonExtras;
  /** The namespaces declared by the root element. */
  namespaces?: Namespaces;
  /** The document-level attributes of the root element, such as `xsi:schemaLocation`. */
  readonly attributes: Attribute[];
  /** The children of `xmi:XMI` that are not objects. */
  readonly elements: RawElement[];
  /** The comments and processing instructions before the root element. `epilogue` holds those after it. */
  readonly prologue: XmlTrivia[];
  readonly epilogue: XmlTrivia[];
  /**
   * Maps the resolved URI of a referenced file to the URI that the document uses for it, if that cannot be computed
   * from the locations of the files. An example is a `platform:` URI.
   */
  readonly originalUris: Map<string, string>;
  /** Whether the document uses the XML names and forms specified by ExtendedMetaData. */
  usesXmlNames: boolean;
  /**
   * Whether the loaded document writes references as `xsd:QName` values (`tns:task1`) or plain ids (`task1`) where EMF
   * would write a URI with a `#` (`#task1`).
   */
  usesQualifiedNames: boolean;
  /**
   * Maps each prefix that occurs inside a value, as in the reference `tns:task1` or an `xsi:type`, to its namespace.
   */
  readonly valueNamespaces: Map<string, string>;
  /**
   * The source text of each reference that was written as a prefixed name, such as `tns:task1`. The outer key is
   * `getSlotKey(feature, object)` of the referring object, and the inner key is the target.
   */
  readonly qualifiedNames: Map<string, Map<ObjectId, string>>;
  /**
   * For each unique attribute of an object that the file gives duplicate values: all the values, including the
   * duplicates. The key is `getSlotKey(feature, object)`.
   */
  repeatedValues?: Map<string, readonly Value[]>;
  /**
   * Maps a package's nsURI to the XML namespace URI that the document uses for that package. It has an entry only if
   * the two URIs differ.
   */
  readonly packageNamespaces: Map<string, string>;
}

export function getSlotKey(feature: Feature, object: ObjectId): string {
  return `${feature.id} ${object}`;
}

export function getObjectExtras(state: State, object: ObjectId): ObjectExtras | null {
  return state.getCell(SYSTEM.extras, object) as ObjectExtras | null;
}

export function getDocumentExtras({ extras }: Document): DocumentExtras | undefined {
  return extras as DocumentExtras | undefined;
}

export function copyAttribute(name: string, value: string): Attribute {
  return { name: copyString(name), value: copyString(value) };
}

export function createRawElement(tag: StartTag, namespaces: Namespaces): RawElement {
  const attributes = tag.attributes.map(({ name, value }) => copyAttribute(name, value));
  return { name: copyString(tag.name), attributes, namespaces, content: [] };
}
