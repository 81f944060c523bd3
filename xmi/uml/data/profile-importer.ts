// Imports profiles: each stereotype becomes a class, whose instances are its applications.
import * as factories from '../../../metamodel/element-factories.js';
import {
  isMany,
  type Class,
  type Classifier,
  type Feature,
  type Package,
  type Type,
  type TypedElement,
  type UncheckedRule,
} from '../../../metamodel/elements.js';
import { createValueParser } from '../../../metamodel/identity/lexical-values.js';
import { linearizeSupertypes } from '../../../metamodel/metamodel.js';
import { addRedefinition, addSubset } from '../../../metamodel/subsetting.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { BOOLEAN, INTEGER, REAL, STRING } from '../../../metamodel/types.js';
import { getImplicitDefault } from '../../../metamodel/uml/uml-package.js';
import { getChildrenByName, type XmlElement } from '../../xml/tree.js';
import type { UmlDocumentSet } from '../documents.js';
import { readConstraints } from '../constraints.js';
import {
  findChild,
  getBooleanProperty,
  getElementName,
  getMetaclassName,
  getOwnedRules,
  getPropertyText,
  getReferences,
  readNamedElement,
} from '../elements.js';
import { findPrimitiveByName, getReferencedTypeName } from '../primitive-types.js';
import { createUncheckedRule } from '../unchecked-constraints.js';
import { findOclBody, getLexicalValue } from '../value-specifications.js';
import { addTagOperations } from './tag-operations.js';

const PRIMITIVE_TYPES: Readonly<Record<string, Type>> = {
  Boolean: BOOLEAN,
  Integer: INTEGER,
  UnlimitedNatural: INTEGER,
  Real: REAL,
};
const MEMBER_NAMES = /^(packagedElement|ownedStereotype|ownedMember|ownedType|nestedPackage|nestedClassifier)$/;

export class ProfileImporter {
  /** Maps the XML element of each imported UML profile to the metamodel `Package` that was created from it. */
  readonly packages: Map<XmlElement, Package> = new Map();
  readonly classifiers: Map<XmlElement, Classifier> = new Map();
  readonly unchecked: UncheckedRule[] = [];
  private readonly features = new Map<XmlElement, Feature>();
  private readonly packageRules: XmlElement[] = [];
  private readonly extensionFeatures = new Map<string, Feature>();
  private readonly metaclasses: ReadonlyMap<string, Classifier>;
  private readonly applicationClass: Class;

  constructor(
    uml: Package,
    private readonly documents: UmlDocumentSet,
  ) {
    const classifiers = uml.classifiers.filter(({ kind }) => kind !== 'datatype');
    this.metaclasses = new Map(classifiers.map((classifier) => [classifier.name, classifier]));
    this.applicationClass = this.metaclasses.get('StereotypeApplication') as Class;
  }

  importProfiles(profiles: readonly XmlElement[]): void {
    for (const profile of profiles) if (!this.packages.has(profile)) this.declareMembers(profile, undefined);
    const classes = [...this.classifiers].filter((entry): entry is [XmlElement, Class] => entry[1].kind === 'class');
    for (const [element, type] of classes) this.readSupertypes(element, type);
    for (const [element, type] of classes) this.readMembers(element, type);
    for (const [property, feature] of this.features) this.readPropertyRelations(property, feature);
    for (const [element, type] of classes) if (isStereotype(element)) addTagOperations(type, element);
    for (const rule of this.packageRules) this.readPackageRule(rule);
  }

  private declareMembers(element: XmlElement, parent: Package | undefined): void {
    const metaclass = getMetaclassName(element);
    const details = readNamedElement(element);
    let owner = parent!;
    if (/^(Profile|Package|Model)$/.test(metaclass) || element.name === 'nestedPackage') {
      owner = factories.createPackage({ ...details, parent, uri: getPropertyText(element, 'URI'), builtIn: true });
      if (metaclass === 'Profile') this.packages.set(element, owner);
      this.packageRules.push(...getOwnedRules(element));
    } else if (metaclass === 'Constraint') {
      this.packageRules.push(element);
    } else if (metaclass === 'Enumeration') {
      const enumeration = factories.createEnumeration(owner, details);
      for (const literal of getChildrenByName(element, 'ownedLiteral'))
        factories.createLiteral(enumeration, readNamedElement(literal));
      this.classifiers.set(element, enumeration);
    } else if (
      isStereotype(element) ||
      metaclass === 'Class' ||
      (metaclass === 'DataType' && findChild(element, 'ownedAttribute'))
    ) {
      this.classifiers.set(
        element,
        factories.createClass(owner, { ...details, abstract: getBooleanProperty(element, 'isAbstract') }),
      );
    }
    for (const child of element.children)
      if (MEMBER_NAMES.test(child.name) && !child.attributes.has('href')) this.declareMembers(child, owner);
  }

  private readSupertypes(element: XmlElement, type: Class): void {
    for (const generalization of getChildrenByName(element, 'generalization')) {
      const general = this.classifiers.get(this.documents.resolveFirst(generalization, 'general')!);
      if (general?.kind === 'class' && !linearizeSupertypes(general).includes(type)) type.supertypes.push(general);
    }
    if (isStereotype(element)) type.supertypes.push(this.applicationClass);
  }

  private readMembers(element: XmlElement, type: Class): void {
    type.invariants.push(...getOwnedRules(element).flatMap(readConstraints));
    for (const property of getChildrenByName(element, 'ownedAttribute')) this.readProperty(property, type);
    for (const operation of getChildrenByName(element, 'ownedOperation')) this.readOperation(operation, type);
  }

  private readProperty(property: XmlElement, owner: Class): void {
    const element = this.readTypedElement(property);
    const { name, type } = element;
    const isBase = name.startsWith('base_') && type?.kind === 'class' && this.metaclasses.get(type.name) === type;
    if (isBase) return this.addExtension(property, owner, type);
    const defaultValue = findChild(property, 'defaultValue');
    const derived = getBooleanProperty(property, 'isDerived');
    const isValue =
      type?.kind === 'class' &&
      this.metaclasses.get(type.name) !== type &&
      !linearizeSupertypes(type).includes(this.applicationClass);
    const typeName = getReferencedTypeName(getReferences(property, 'type')[0] ?? '');
    const implicitDefault = /Object$|^EBig/.test(typeName) ? null : getImplicitDefault(type);
    const feature = factories.createFeature(owner, {
      ...element,
      derived,
      transient: derived,
      derivation:
        derived && defaultValue && getMetaclassName(defaultValue) === 'OpaqueExpression'
          ? findOclBody(defaultValue)
          : undefined,
      containment:
        type?.kind === 'class' && !derived && (isValue || getPropertyText(property, 'aggregation') === 'composite'),
      defaultValue: isMany(element) ? null : (this.readDefaultValue(defaultValue, type) ?? implicitDefault),
    });
    this.features.set(property, feature);
  }

  /**
   * Imports a UML extension: adds `base_X` to `stereotype` and `extension_X` to `metaclass`. `extension_X` cannot be
   * the opposite of `base_X`, because it is usually single-valued, while one element may have several applications of
   * `stereotype` and its subtypes. It is instead derived from a hidden, many-valued opposite.
   */
  private addExtension(property: XmlElement, stereotype: Class, metaclass: Class): void {
    const name = getElementName(property);
    // UML tools repeat an inherited `base_X` property in each specializing stereotype. Skip such a repetition.
    if (linearizeSupertypes(stereotype).some((type) => type !== stereotype && this.declaresProperty(type, name)))
      return;
    const base = factories.createFeature(stereotype, {
      ...readNamedElement(property),
      type: metaclass,
      isExtensionBase: true,
    });
    const applications = factories.createFeature(metaclass, {
      ...{ name: `${stereotype.name}.${name}`, type: stereotype, upper: Infinity },
      ...{ implicit: true, transient: true, opposite: base },
    });
    base.opposite = applications;
    const element = this.metaclasses.get('Element') as Class;
    addSubset(
      applications,
      element.features.find((feature) => feature.name === 'stereotypeApplication')!,
    );
    for (const type of [stereotype, ...this.listSpecializations(stereotype)]) {
      const end = type === stereotype ? this.findExtensionEnd(property) : undefined;
      const endName = (end && getElementName(end)) || `extension_${type.name}`;
      const key = `${type.package.name}::${type.name}::${metaclass.name}::${endName}`;
      const { upper = 1 } = end ? this.readTypedElement(end) : {};
      const details = { name: endName, type, upper, ordered: false, derived: true, transient: true, union: true };
      addSubset(
        applications,
        getOrCompute(this.extensionFeatures, key, () => factories.createFeature(metaclass, details)),
      );
    }
  }

  private declaresProperty(type: Class, name: string): boolean {
    const children = (type.location as XmlElement | undefined)?.children ?? [];
    return children.some((child) => child.name === 'ownedAttribute' && getElementName(child) === name);
  }

  private listSpecializations(stereotype: Class): Class[] {
    return [...this.classifiers.values()].filter(
      (type): type is Class =>
        type.kind === 'class' && type !== stereotype && linearizeSupertypes(type).includes(stereotype),
    );
  }

  private findExtensionEnd(base: XmlElement): XmlElement | undefined {
    const extension = this.documents.resolveFirst(base, 'association');
    return extension && findChild(extension, 'ownedEnd');
  }

  private readPropertyRelations(property: XmlElement, feature: Feature): void {
    const resolveFeatures = (relation: string): Feature[] =>
      this.documents.resolveAll(property, relation).flatMap((other) => this.features.get(other) ?? []);
    const inherited = linearizeSupertypes(feature.owner).filter((type) => type !== feature.owner);
    feature.union = feature.derived && getBooleanProperty(property, 'isDerivedUnion');
    for (const superset of resolveFeatures('subsettedProperty')) if (superset !== feature) addSubset(feature, superset);
    for (const redefined of resolveFeatures('redefinedProperty'))
      if (inherited.includes(redefined.owner) && !feature.derived) addRedefinition(feature, redefined);
  }

  private readOperation(element: XmlElement, owner: Class): void {
    const parameters = getChildrenByName(element, 'ownedParameter');
    const result = parameters.find((parameter) => getPropertyText(parameter, 'direction') === 'return');
    const condition = this.documents.resolveFirst(element, 'bodyCondition');
    const body = condition
      ? readConstraints(condition)[0].body
      : this.documents.resolveAll(element, 'method').map(findOclBody).find(Boolean);
    factories.createOperation(owner, {
      ...(result && this.readTypedElement(result)),
      ...readNamedElement(element),
      parameters: parameters
        .filter((parameter) => parameter !== result)
        .map((parameter) => this.readTypedElement(parameter)),
      body,
    });
  }

  private readPackageRule(rule: XmlElement): void {
    const contexts = this.documents.resolveAll(rule, 'constrainedElement').flatMap((element) => {
      const type = this.classifiers.get(element);
      return type?.kind === 'class' ? type : [];
    });
    for (const context of contexts) context.invariants.push(...readConstraints(rule));
    if (contexts.length === 0)
      this.unchecked.push(createUncheckedRule(rule, 'it constrains no stereotype of its profile'));
  }

  private readTypedElement(element: XmlElement): TypedElement {
    const readBound = (name: string): number => {
      const bound = findChild(element, name);
      const text = bound ? getLexicalValue(bound) : '1';
      return text === '*' || text === '-1' ? Infinity : Number(text) || 0;
    };
    return {
      ...readNamedElement(element),
      type: this.resolveType(element),
      lower: Math.min(readBound('lowerValue'), Number.MAX_SAFE_INTEGER),
      // Treat an upper bound of 0 as 1, to match Eclipse UML2: it converts a profile to Ecore, where such a feature is
      // single-valued.
      upper: readBound('upperValue') || 1,
      ordered: getBooleanProperty(element, 'isOrdered'),
      unique: getBooleanProperty(element, 'isUnique', true),
    };
  }

  /**
   * Returns the type of `typedElement`, or String if it cannot be resolved, so that the text of a tagged value is kept.
   */
  private resolveType(typedElement: XmlElement): Type {
    const element = this.documents.resolveFirst(typedElement, 'type');
    const declared = element && this.classifiers.get(element);
    if (declared) return declared;
    const name = element
      ? getElementName(element)
      : getReferencedTypeName(getReferences(typedElement, 'type')[0] ?? '');
    const baseName = /^base_(\w+)/.exec(getElementName(typedElement))?.[1];
    const metaclass = this.metaclasses.get(name) ?? this.metaclasses.get(baseName ?? '');
    if (metaclass) return metaclass;
    const isPrimitive = !element || /^(PrimitiveType|DataType)$/.test(getMetaclassName(element));
    return (isPrimitive ? PRIMITIVE_TYPES[findPrimitiveByName(name) ?? ''] : undefined) ?? STRING;
  }

  private readDefaultValue(
    specification: XmlElement | undefined,
    type: Type | undefined,
  ): Feature['defaultValue'] | undefined {
    if (!specification || type?.kind === 'class') return undefined;
    const instance = this.documents.resolveFirst(specification, 'instance');
    if (findChild(specification, 'value')?.attributes.has('xsi:nil')) return undefined;
    const text = instance ? getElementName(instance) : getLexicalValue(specification);
    return text === undefined ? undefined : createValueParser(type)(text === '*' && type === INTEGER ? '-1' : text);
  }
}

export function isStereotype(element: XmlElement): boolean {
  return getMetaclassName(element) === 'Stereotype' || element.name === 'ownedStereotype';
}
