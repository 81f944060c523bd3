// The types of the changes that a diff between two models lists. A `ModelObject` in a change belongs to the newer
// model, unless the object was destroyed and exists only in the older one.
import type { ModelObject, OclValue } from '../results.js';

/** An object that was created or destroyed. */
export interface ObjectChange {
  /** The object that was created or destroyed. */
  readonly object: ModelObject;
  /** The name of the object's class. */
  readonly className: string;
  /**
   * The attribute values of the created or destroyed object, by attribute name. Attributes with their default value are
   * omitted.
   */
  readonly values: Readonly<Record<string, OclValue>>;
}

/** A changed attribute value, or a reordered reference. The value of an unset unsettable feature is `undefined`. */
export interface ValueChange {
  /** The object that changed. */
  readonly object: ModelObject;
  /**
   * The name of the feature, or of an XML attribute or element that the metamodel does not describe. Three names are
   * special: `xmi:id`, `xmi:file` (the object moved to another document) and `xmi:content` (mixed XML content).
   */
  readonly feature: string;
  /** The previous value. */
  readonly from: OclValue;
  /** The new value. */
  readonly to: OclValue;
}

/** A link of a reference or a binary association. A bidirectional link is listed once. */
export interface ReferenceLink {
  /** The object at which the link starts, that is, whose reference `feature` holds the link. */
  readonly object: ModelObject;
  /** The name of the reference. */
  readonly feature: string;
  /** The object that the link points to, or the text of its `href` if that is unresolved. */
  readonly target: ModelObject | string;
  /**
   * The 0-based index of the linked object (`target`) among the values of the reference `feature`. Present only if that
   * reference is many-valued and ordered.
   */
  readonly index?: number;
}

/** A link of an n-ary or qualified association. A link of an association class is listed as an object instead. */
export interface AssociationLink {
  /** The name of the association. */
  readonly association: string;
  /** The objects that the link connects, one for each end of the association. */
  readonly objects: readonly ModelObject[];
  /** The qualifier values of the link. */
  readonly qualifiers: readonly OclValue[];
}

/** A link that was added or removed. */
export type LinkChange = ReferenceLink | AssociationLink;

/**
 * An object of the pre-state and one of the post-state that the diff treats as the same object, although that match is
 * only a heuristic guess.
 */
export interface Ambiguity {
  /** The object in the pre-state. */
  readonly before: ModelObject;
  /** The object in the post-state that it was matched with. */
  readonly after: ModelObject;
}

/** All differences between two states. */
export interface Changes {
  /** The objects that exist only in the post-state. */
  readonly created: readonly ObjectChange[];
  /** The objects that exist only in the pre-state. */
  readonly destroyed: readonly ObjectChange[];
  /** The values that differ between the states. */
  readonly changed: readonly ValueChange[];
  /** The links that were added. */
  readonly linked: readonly LinkChange[];
  /** The links that were removed. */
  readonly unlinked: readonly LinkChange[];
  /** The pairs of a pre-state and a post-state object that the diff treats as the same object by a heuristic guess. */
  readonly ambiguous: readonly Ambiguity[];
}
