// The elements and types of a metamodel. Importers populate these records, which must not change after `Metamodel.add`.
import type { Decimal } from 'decimal.js';
import type { OclText, SourceLocation } from './support/source.js';

export interface Element {
  name: string;
  location?: SourceLocation;
  documentation?: string;
}

export interface Package extends Element {
  readonly kind: 'package';
  uri?: string;
  prefix?: string;
  parent?: Package;
  /** True for the Ecore, XMLType and `uml` packages, and for profiles, which extend `uml`. */
  builtIn?: boolean;
  readonly packages: Package[];
  readonly classifiers: Classifier[];
  /** UML associations only. Ecore represents an association as a feature and its `opposite`. */
  readonly associations: Association[];
}

export type Classifier = Class | Enumeration | DataType;

export interface Class extends Element {
  readonly kind: 'class';
  /** The index of this class in `Metamodel.classes`. */
  id: number;
  package: Package;
  abstract: boolean;
  /** True for an Ecore or UML interface, which is also `abstract`. */
  isInterface?: boolean;
  readonly supertypes: Class[];
  readonly features: Feature[];
  readonly operations: Operation[];
  readonly invariants: Constraint[];
  stateMachines?: StateMachine[];
  /**
   * For an association class, or the class synthesized for an n-ary or qualified association: that association. Each
   * instance of the class represents one link.
   */
  association?: Association;
  /**
   * True for a class that oclkit synthesizes to store the links of an n-ary or qualified association. It cannot be
   * named in OCL, and its instances are excluded from object counts.
   */
  implicit?: boolean;
  /**
   * Whether the instances of this class are the entries of an EMF `EMap`, whose `key` values must be unique within the
   * map.
   */
  mapEntry?: boolean;
  /**
   * Set only on a class that was imported from a UML DataType with attributes: the names of the attributes that it
   * declares. Instances of such a class are compared by attribute values rather than by identity.
   */
  valueAttributeNames?: readonly string[];
  xml?: XmlContent;
  /** The class itself and all its transitive supertypes. Each class precedes its own supertypes. */
  ancestors: ReadonlySet<Class>;
  /** The class itself and all its transitive subclasses. */
  readonly descendants: Class[];
  /** Inherited and declared features, the inherited ones first. */
  allFeatures: readonly Feature[];
}

export interface Enumeration extends Element {
  readonly kind: 'enumeration';
  package: Package;
  readonly literals: EnumLiteral[];
  invariants?: Constraint[];
}

export interface EnumLiteral extends Element {
  readonly kind: 'literal';
  readonly enumeration: Enumeration;
  /** The index of this literal in its enumeration. */
  readonly ordinal: number;
  /** The lexical form of this literal in serialized models. */
  text: string;
}

/**
 * The OCL primitive type of a data type. `Real` is a double. `ExactReal` preserves the representation of its value: an
 * Integer, a double or a decimal. An `Opaque` value is its serialized text, and supports only comparison.
 */
export type Primitive =
  'Boolean' | 'Integer' | 'UnlimitedNatural' | 'Real' | 'ExactReal' | 'String' | 'Date' | 'Opaque';

/** A value that can be written as a literal in a metamodel, such as a default value or a facet bound. */
export type ScalarValue = null | boolean | string | number | bigint | Decimal | Date | EnumLiteral;

export interface DataType extends Element {
  readonly kind: 'datatype';
  package?: Package;
  primitive: Primitive;
  /** The width in bits of a bounded Integer. */
  bits?: number;
  /**
   * Selects how values are parsed from and written to text, where `primitive` does not determine that: for example
   * `char` for a Java character, or `xsd` for XML Schema's lexical rules.
   */
  format?: string;
  /** For a type that cannot be null, the value of an unset attribute: 0 for EInt, false for EBoolean. */
  zero?: ScalarValue;
  /** The `instanceClassName` of an EDataType. */
  javaClass?: string;
  facets?: Facets;
  invariants?: Constraint[];
  /** For a `dataType` declared in a .use model: the tuple type that represents its values. */
  structure?: StructuredType;
}

export interface Facets {
  minInclusive?: ScalarValue;
  maxInclusive?: ScalarValue;
  minExclusive?: ScalarValue;
  maxExclusive?: ScalarValue;
  minLength?: number;
  maxLength?: number;
  /** Regular expressions. The entire value must match at least one. */
  patterns?: string[];
  enumeration?: ScalarValue[];
}

export interface Multiplicity {
  lower: number;
  /** `Infinity` for `*`. */
  upper: number;
  ordered: boolean;
  unique: boolean;
}

export interface TypedElement extends Element, Multiplicity {
  /** Undefined for an operation without a result, and for an unresolved type reference. */
  type?: Type;
}

/** An attribute, or a reference if its type is a class. A `State` stores values column-wise, one column per feature. */
export interface Feature extends TypedElement {
  readonly kind: 'feature';
  /** The index of this feature in `Metamodel.features`. */
  id: number;
  readonly owner: Class;
  /** The value of a single-valued attribute that has not been set. */
  defaultValue: ScalarValue;
  /** False for types that always have a value, such as EInt. */
  nullable: boolean;
  /**
   * True for an attribute in a .use model whose type is a collection of objects. Unlike other many-valued references,
   * it can hold null elements.
   */
  allowsNullElements?: boolean;
  /** Whether the state tracks if the feature has been assigned, as for EMF's unsettable features. */
  unsettable: boolean;
  /**
   * True for a UML attribute. A UML instance specification may be partial, so an object with no slot for the attribute
   * does not violate its lower bound.
   */
  omissible?: boolean;
  transient: boolean;
  derived: boolean;
  /** Whether all instances of `owner` share one value. */
  isStatic?: boolean;
  /** Whether the value of this attribute identifies its object within a document. */
  isId: boolean;
  containment: boolean;
  opposite?: Feature;
  /** Attributes that uniquely identify a target within the reference's list (Ecore's `eKeys`). */
  keys: Feature[];
  /** The name by which Eclipse OCL navigates backwards along a reference that has no declared opposite. */
  oppositeRoleName?: string;
  /**
   * The features of subclasses that redefine this one. An instance of such a subclass stores its values in the
   * redefining feature instead.
   */
  redefinedBy?: Feature[];
  /**
   * For a derived feature that redefines an inherited one of the same name only to give it a more specific type: that
   * inherited feature, which stores the values.
   */
  narrows?: Feature;
  /**
   * The features that subset this one, as with UML's `{subsets}`: each of their values is also a value of this feature.
   */
  subsettedBy?: Feature[];
  /**
   * For a non-derived reference of the built-in UML metamodel, the non-derived references that it subsets. An edit that
   * adds a target to this feature adds it to them, and one that removes a target from them removes it from this
   * feature.
   */
  storedSupersets?: Feature[];
  /** Whether this feature is a derived union: its values are exactly those of the features in `subsettedBy`. */
  union?: boolean;
  /**
   * True for the `base_X` reference of a UML stereotype, which points from a stereotype application to the element that
   * it is applied to.
   */
  isExtensionBase?: boolean;
  /**
   * For a reference without a declared opposite: whether navigating it backwards in OCL gives a single object rather
   * than a collection.
   */
  hasSingleOpposite?: boolean;
  derivation?: OclText;
  initial?: OclText;
  /**
   * The name of another feature whose value OCL returns when this one is null or empty, to match EMF's getters. For
   * example, `EEnumLiteral::literal` falls back to `name`.
   */
  fallback?: string;
  xml?: XmlForm;
  /** The UML association end that this feature stores. */
  end?: End;
  /**
   * True for a helper feature that oclkit adds and OCL cannot name, such as one that stores the links of an n-ary
   * association or the current state of a state machine.
   */
  implicit?: boolean;
}

/** The XML serialization of a class, as specified by its ExtendedMetaData annotation. */
export interface XmlContent {
  /**
   * The XML name of the class. Empty for an XML Schema document root, whose features are the possible root elements.
   */
  readonly name: string;
  /** Whether the class has mixed content, that is, text between its child elements. */
  readonly mixed: boolean;
}

/** The XML serialization of a feature, as specified by its ExtendedMetaData annotation. */
export interface XmlForm {
  readonly name: string;
  readonly kind?: 'attribute' | 'element' | 'simple' | 'group' | 'elementWildcard' | 'attributeWildcard';
  readonly namespace?: string;
  /** The name of the head element of the XML Schema substitution group that this feature's element belongs to. */
  readonly affiliation?: string;
  /** For a reference: whether the schema serializes it as an IDREF rather than a URI. */
  readonly isIdRef?: boolean;
}

export interface Operation extends TypedElement {
  readonly kind: 'operation';
  readonly owner: Class;
  readonly parameters: TypedElement[];
  isStatic?: boolean;
  body?: OclText;
  /** An imperative body in SOIL, the statement language of the USE tool: the text from `begin` to `end`. */
  soilBody?: OclText;
  /**
   * Whether a call checks only this operation's own pre- and postconditions, and not also those of the operations that
   * it overrides.
   */
  replacesConditions?: boolean;
  readonly preconditions: Constraint[];
  readonly postconditions: Constraint[];
}

/** A protocol state machine: it restricts the order in which the operations of an object may be called. */
export interface StateMachine extends Element {
  /**
   * The synthesized attribute, not accessible from OCL, that stores the name of an object's current state. Its default
   * value is the initial state.
   */
  readonly feature: Feature;
  /** The invariant of each state, by its name. */
  readonly states: ReadonlyMap<string, OclText | undefined>;
  readonly transitions: readonly StateTransition[];
}

export interface StateTransition {
  readonly source: string;
  readonly target: string;
  readonly operation: Operation;
  readonly guard?: OclText;
  readonly postcondition?: OclText;
}

export interface Constraint {
  name?: string;
  location?: SourceLocation;
  /** Undefined if the constraint is not written in OCL. */
  body?: OclText;
  /** The language of a non-OCL constraint, if the model specifies it. */
  language?: string;
  message?: OclText;
  /** Whether Ecore declares the invariant as an operation, which OCL can call. */
  isOperation?: boolean;
  /**
   * True if `body` may be natural language rather than OCL, as in some UML files. If it does not compile, the
   * constraint is reported as unchecked rather than as an error.
   */
  tentative?: boolean;
  /**
   * The variables of a header such as `context a, b : Person`. With several, the constraint is checked for every
   * combination of instances.
   */
  variables?: string[];
  /** Whether the constraint holds if at least one instance, or one combination of instances, satisfies its body. */
  isExistential?: boolean;
}

/** A constraint that oclkit cannot check. Validation reports list it with the `reason`. */
export interface UncheckedRule {
  readonly name: string;
  readonly reason: string;
  readonly location?: SourceLocation;
}

/**
 * A UML association. An n-ary or qualified association, or an association class, is stored as one instance of
 * `linkClass` per link. Any other is stored as two opposite references, the `feature` of each end. Either way, states
 * and compiled OCL deal only with objects and features.
 */
export interface Association extends Element {
  readonly kind: 'association';
  readonly ends: End[];
  linkClass?: Class;
  /**
   * Invariants that are evaluated for each link. An association class keeps its invariants in `Class.invariants`
   * instead.
   */
  invariants?: Constraint[];
}

export interface End extends Element, Multiplicity {
  readonly association: Association;
  type: Class;
  /** The allowed cardinality ranges of a USE multiplicity such as `[1..3, 5]`. */
  ranges?: readonly (readonly [lower: number, upper: number])[];
  /** Composite aggregation: the objects at this end are parts of the object at the other end. */
  composite: boolean;
  /** Shared aggregation: the objects at this end are parts that may belong to several aggregates. */
  shared?: boolean;
  /** True if the model declares no role name, so that `name` is derived from the class name. */
  unnamed?: boolean;
  /**
   * The UML qualifiers whose values select among the objects at this end. They are attributes of
   * `association.linkClass`, the class with one instance per link.
   */
  readonly qualifiers: Feature[];
  readonly subsets: End[];
  readonly redefines: End[];
  union: boolean;
  derivation?: OclText;
  /**
   * The names by which `derivation` refers to the objects at the other ends of an n-ary association. They default to
   * the role names.
   */
  variables?: string[];
  /**
   * The reference that navigates to this end from the class at the other end. Unset if the association's links are
   * stored as objects (`association.linkClass`).
   */
  feature?: Feature;
  /**
   * Set if each link of the association is stored as a link object (an instance of `association.linkClass`): the
   * reference from a link object to the object that it connects at this end. `participant.opposite` leads from the
   * connected object back to all its link objects.
   */
  participant?: Feature;
}

export function isMany(element: Multiplicity): boolean {
  return element.upper > 1;
}

export function isReference(feature: Feature): feature is Feature & { type: Class } {
  return feature.type?.kind === 'class';
}

/** Returns the name qualified by the enclosing packages, as in `shop::stock::Bin`. */
export function getQualifiedName(element: Package | Classifier): string {
  const owner = element.kind === 'package' ? element.parent : element.package;
  return owner ? `${getQualifiedName(owner)}::${element.name}` : element.name;
}

/** Returns the feature's name qualified by its class, as in `Bin::size`. */
export function formatFeatureName({ owner, name }: Feature): string {
  return `${owner.name}::${name}`;
}

export type CollectionKind = 'Set' | 'OrderedSet' | 'Bag' | 'Sequence';

export interface CollectionType {
  readonly kind: 'collection';
  readonly collection: CollectionKind | 'Collection';
  readonly element: Type;
}

export interface TupleType {
  readonly kind: 'tuple';
  /** The parts of the tuple type, sorted by name. */
  readonly parts: readonly TuplePart[];
  readonly definition?: StructureDefinition;
}

/**
 * The type of the values of a `dataType` in a .use model. The values are tuples with an extra part, `$type`
 * (`TYPE_TAG`), that names their concrete data type. All data types of one inheritance hierarchy have the same tuple
 * parts, so that an upcast needs no conversion.
 */
export type StructuredType = TupleType & { readonly definition: StructureDefinition };

export interface StructureDefinition extends Element {
  readonly abstract: boolean;
  /** The attributes of the data type, including inherited ones, in the order of its constructor's parameters. */
  readonly attributes: readonly TuplePart[];
  /**
   * The constructor signature, such as `Point(x,y)`. Each value stores it in its tuple part `$type` (`TYPE_TAG`), to
   * identify its data type at run time.
   */
  readonly tag: string;
  readonly supertype?: StructuredType;
  /**
   * The constructor signatures, such as `Point(x,y)`, of this data type and all its transitive subtypes. Each value is
   * tagged with the signature of its own type, so `oclIsKindOf` tests whether that tag is in this list.
   */
  readonly descendantTags: string[];
  readonly operations: (TypedElement & Pick<Operation, 'parameters' | 'body'>)[];
}

export interface TuplePart {
  readonly name: string;
  readonly type: Type;
}

export interface MapType {
  readonly kind: 'map';
  readonly key: Type;
  readonly value: Type;
}

/** `OclAny`, `OclVoid`, `OclInvalid`, and `OclType`, whose values are types. */
export interface SpecialType {
  readonly kind: 'any' | 'void' | 'invalid' | 'type';
  readonly name: string;
}

export type Type = Classifier | CollectionType | TupleType | MapType | SpecialType;

/** Returns the state machines of `type`, including the inherited ones. */
export function listStateMachines(type: Class): StateMachine[] {
  return [...type.ancestors].flatMap(({ stateMachines }) => stateMachines ?? []);
}
