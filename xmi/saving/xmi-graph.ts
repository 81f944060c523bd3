import type { Class, Feature } from '../../metamodel/elements.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import type { Value } from '../../metamodel/values.js';
import type { DocumentExtras, ObjectExtras } from '../instances/extras.js';
import type { FeaturePlan } from './class-plan.js';

/**
 * The read-only view of one document's objects that the XMI writer serializes. The writer visits the objects depth
 * first and keeps only the current containment path, so an implementation may compute values on demand.
 */
export interface XmiGraph {
  readonly roots: Iterable<ObjectId> & { readonly length: number };
  /** The classes of the objects, whose namespaces the root element declares. */
  readonly classes: readonly Class[];
  /**
   * For each source file, the XML details that are not part of the model but are written back, such as namespace
   * declarations and comments.
   */
  readonly documentExtras?: readonly DocumentExtras[];
  /** Additional attributes of the root element. */
  readonly documentAttributes?: ReadonlyMap<string, string>;
  /**
   * Set for generated instances: indents mixed content like any other content, and writes every same-document reference
   * without a leading `#`. Unsuitable for loaded objects, where it would alter text content and the `#//Name`
   * references of .ecore files.
   */
  readonly usesUniformLayout?: boolean;
  getClass(object: ObjectId): Class;
  /** Returns the features whose values may be written for an object of the class `type`, in output order. */
  getFeatures(type: Class): readonly Feature[];
  /**
   * Returns the values of `plan.feature` to serialize. A string is the lexical form of an attribute value or, for a
   * reference, an unresolved `href`. Called once per object and feature, but possibly twice for an instance of an XML
   * Schema's DocumentRoot class.
   */
  getValues(object: ObjectId, plan: FeaturePlan): readonly Value[];
  getXmiId(object: ObjectId): string | undefined;
  /**
   * Returns the parts of the source XML element of `object` that are not feature values but are written back, such as
   * comments, unknown attributes and the order of children.
   */
  getObjectExtras?(object: ObjectId): ObjectExtras | null;
  /** Whether `object` is in this document rather than in another one. */
  containsObject(object: ObjectId): boolean;
  /**
   * Returns the URI fragment (the part of an href after `#`) that identifies `object`, which must be in the document
   * being written.
   */
  getFragment(object: ObjectId): string;
  /** Returns the URI reference with which the object `from` refers to `target`. */
  getHref(target: ObjectId, from: ObjectId): string;
  /**
   * Returns the `prefix:id` name or bare fragment by which `from` refers to `target`, if the source file of `from`
   * wrote references that way rather than as URIs.
   */
  findQualifiedName?(target: ObjectId, from: ObjectId, feature: Feature): string | undefined;
  /**
   * Returns the possible classes of targets of `references` that are outside this document. Their names may be written
   * as the type of an `href`, so the root element must declare their namespaces.
   */
  getExternalClasses?(references: readonly Feature[]): Iterable<Class>;
}
