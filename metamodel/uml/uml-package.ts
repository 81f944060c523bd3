// Builds the built-in `uml` package (the UML metaclasses) from the text definitions in metaclasses.ts and *-queries.ts.
import {
  createClass,
  createDataType,
  createEnumeration,
  createFeature,
  createLiteral,
  createOperation,
  createPackage,
} from '../element-factories.js';
import { isMany, isReference, type Class, type Feature, type Package, type Type } from '../elements.js';
import { createValueParser } from '../identity/lexical-values.js';
import { linearizeSupertypes } from '../metamodel.js';
import { addRedefinition, addSubset } from '../subsetting.js';
import { getOrCompute } from '../support/cache.js';
import { createOclText, type OclText } from '../support/source.js';
import { ANY, BOOLEAN, INTEGER, REAL, STRING, UNLIMITED_NATURAL } from '../types.js';
import { BEHAVIOR_QUERIES } from './behavior-queries.js';
import { ENUMERATIONS, METACLASSES } from './metaclasses.js';
import { UML_URI } from './namespaces.js';
import { quoteString } from './ocl-templates.js';
import { PROFILE_QUERIES } from './profile-queries.js';
import { STRUCTURE_QUERIES } from './structure-queries.js';
import { parseDeclaration, parseHeading, parseOptions, parseTable } from './table-notation.js';

/**
 * Classes and features that oclkit adds to Eclipse UML2's metamodel, for use in the OCL that defines UML's query
 * operations and in the well-formedness rules of the OMG's UML.xmi.
 */
const AUXILIARY_MEMBERS = `
abstract StereotypeApplication
  definingStereotype: Stereotype
Element
  /stereotypeApplication: Set(StereotypeApplication) union
  /referencedRelationship: Set(Relationship) union
  /metaclassNames: Set(String)
Lifeline
  /events: OrderedSet(OccurrenceSpecification)
Relationship
  /referencedElement: Set(Element) union
`;

/** Enumeration-typed UML attributes that are null when unset. All others default to a literal of their enumeration. */
const OPTIONAL_ENUMERATION_FEATURES = ['effect'];

const ZERO_VALUES = new Map<Type | undefined, boolean | number>([
  [BOOLEAN, false],
  [INTEGER, 0],
  [REAL, 0],
]);

/**
 * Creates a new copy of the built-in `uml` package. Profiles add features to it before it is added to a `Metamodel`.
 */
export function createUmlPackage(): Package {
  const builder = new UmlPackageBuilder();
  builder.addStructure(METACLASSES + AUXILIARY_MEMBERS.trimStart());
  builder.addRelationshipSubsets();
  builder.addMetaclassNames();
  for (const table of [STRUCTURE_QUERIES, BEHAVIOR_QUERIES, PROFILE_QUERIES]) builder.addQueries(table);
  builder.addGetters();
  return builder.uml;
}

/** Returns the value of an unset single-valued attribute of `type`. */
export function getImplicitDefault(type: Type | undefined): Feature['defaultValue'] {
  return (type?.kind === 'enumeration' ? type.literals[0] : ZERO_VALUES.get(type)) ?? null;
}

function createMemberOcl(owner: Class, name: string, text: string): OclText {
  return createOclText({ name: `${owner.package.name}::${owner.name}::${name}`, text });
}

class UmlPackageBuilder {
  readonly uml = createPackage({ name: 'uml', prefix: 'UML', uri: UML_URI, builtIn: true });
  private readonly types = new Map<string, Type>(
    [ANY, BOOLEAN, INTEGER, REAL, STRING, UNLIMITED_NATURAL].map((type) => [type.name, type]),
  );
  private readonly classes: Class[] = [];
  private readonly lineages = new Map<Class, Class[]>();
  private readonly getType = (name: string): Type => this.types.get(name)!;

  addStructure(table: string): void {
    // Declare the primitive types in the `uml` package too, because profiles use names such as `UML::Boolean`.
    for (const { name, primitive } of [BOOLEAN, INTEGER, REAL, STRING]) createDataType(this.uml, { name, primitive });
    for (const [name, literals] of Object.entries(ENUMERATIONS)) {
      const enumeration = createEnumeration(this.uml, { name });
      for (const literal of literals.split(' ')) createLiteral(enumeration, { name: literal });
      this.types.set(name, enumeration);
    }
    const sections = parseTable(table).map(({ heading, members }) => {
      const { name, abstract, supertypes } = parseHeading(heading);
      const owner = getOrCompute(this.types, name, () => createClass(this.uml, { name, abstract })) as Class;
      return { owner, supertypes, members };
    });
    this.classes.push(...new Set(sections.map(({ owner }) => owner)));
    const features = sections.flatMap(({ owner, supertypes, members }) => {
      owner.supertypes.push(...supertypes.map((name) => this.getType(name) as Class));
      return members.map((member) => this.addFeature(owner, member));
    });
    for (const [feature, options] of features) this.linkFeature(feature, options);
  }

  /**
   * Declares the subsets of two derived unions. Every non-derived reference whose type is a Relationship subsets
   * `Element::referencedRelationship`. Every non-derived, non-containment reference of a Relationship that has no
   * opposite subsets `Relationship::referencedElement`.
   */
  addRelationshipSubsets(): void {
    const relationship = this.getType('Relationship') as Class;
    const [relationships, elements] = ['referencedRelationship', 'referencedElement'].map((name) =>
      this.findFeature(relationship, name)!,
    );
    const isRelationship = (type: Class): boolean => this.getLineage(type).includes(relationship);
    const element = relationships.owner;
    for (const feature of this.classes.flatMap(({ features }) => features)) {
      if (feature.derived || !isReference(feature) || !this.getLineage(feature.owner).includes(element)) continue;
      if (isRelationship(feature.type)) addSubset(feature, relationships);
      if (isRelationship(feature.owner) && !feature.containment && !feature.opposite) addSubset(feature, elements);
    }
  }

  /**
   * Generates the OCL derivation of `Element::metaclassNames`: the names of the element's metaclass and its supertypes.
   * OCL operations use it to test an element against a metaclass that is known only at run time.
   */
  addMetaclassNames(): void {
    const feature = this.findFeature(this.getType('Element') as Class, 'metaclassNames')!;
    const tests = this.classes
      .filter((type) => this.getLineage(type).includes(feature.owner))
      .map(({ name }) => `if self.oclIsKindOf(${name}) then ${quoteString(name)} else 'Element' endif`);
    feature.derivation = createMemberOcl(feature.owner, feature.name, `Set{${tests.join(', ')}}`);
  }

  addQueries(table: string): void {
    for (const { heading, members } of parseTable(table)) {
      const owner = this.getType(heading) as Class;
      for (const member of members) {
        const separator = member.indexOf(' = ');
        const [signature, body] = [member.slice(0, separator), member.slice(separator + ' = '.length)];
        if (signature.includes('(')) this.addOperation(owner, signature, body);
        else this.addDerivation(owner, signature, body);
      }
    }
  }

  /**
   * Adds getter operations for each derived feature. For `general`, these are `general()` as in UML 2.5 and
   * `getGenerals()` as in Eclipse UML2.
   */
  addGetters(): void {
    for (const feature of this.classes.flatMap(({ features }) => features)) {
      const { owner, name: featureName, type, upper, ordered, unique, derivation, union } = feature;
      if (!derivation && !union) continue;
      const suffix = isMany(feature) ? (featureName.endsWith('s') ? 'es' : 's') : '';
      const getterNames =
        type === BOOLEAN ? [] : [`get${featureName[0].toUpperCase()}${featureName.slice(1)}${suffix}`];
      for (const name of union ? getterNames : [featureName, ...getterNames]) {
        if (this.getLineage(owner).some(({ operations }) => operations.some((other) => other.name === name))) continue;
        const body = createMemberOcl(owner, name, `self._'${featureName}'`);
        createOperation(owner, { name, type, upper, ordered, unique, body });
      }
    }
  }

  private addFeature(owner: Class, member: string): [Feature, ReadonlyMap<string, string>] {
    const derived = member.startsWith('/');
    const element = parseDeclaration(member.slice(Number(derived)), this.getType);
    const options = parseOptions(member);
    const hasDefault = !derived && !isMany(element) && !OPTIONAL_ENUMERATION_FEATURES.includes(element.name);
    const explicitDefault = options.has('default')
      ? createValueParser(element.type)(options.get('default')!)
      : undefined;
    const defaultValue = hasDefault ? (explicitDefault ?? getImplicitDefault(element.type)) : null;
    const feature = createFeature(owner, {
      ...element,
      ...{ derived, transient: derived, defaultValue, nullable: defaultValue === null },
      lower: Number(options.get('lower') ?? 0),
      upper: Number(options.get('upper') ?? element.upper),
      containment: options.has('containment'),
      union: options.has('union'),
    });
    return [feature, options];
  }

  private linkFeature(feature: Feature, options: ReadonlyMap<string, string>): void {
    const resolveNames = (key: string): Feature[] =>
      options
        .get(key)
        ?.split(',')
        .flatMap((name) => this.findFeature(feature.owner, name, feature) ?? []) ?? [];
    if (options.has('opposite'))
      feature.opposite = this.findFeature(feature.type as Class, options.get('opposite')!, undefined, true);
    for (const superset of resolveNames('subsets')) {
      addSubset(feature, superset);
      if (isReference(feature) && !feature.derived && !superset.derived)
        (feature.storedSupersets ??= []).push(superset);
    }
    for (const redefined of resolveNames('redefines')) addRedefinition(feature, redefined);
  }

  private addOperation(owner: Class, signature: string, body: string): void {
    const [, name, parameters, result] = /^(\w+)\((.*)\)(: [\w()]+)$/.exec(signature)!;
    createOperation(owner, {
      ...parseDeclaration(name + result, this.getType),
      parameters: parameters ? parameters.split(', ').map((text) => parseDeclaration(text, this.getType)) : [],
      body: createMemberOcl(owner, name, body),
    });
  }

  /**
   * Makes the OCL `body` the derivation of the feature `name`. If `owner` only inherits that feature, adds an
   * overriding feature to `owner`, so that `body` applies only to `owner` and its subclasses.
   */
  private addDerivation(owner: Class, name: string, body: string): void {
    const feature = this.findFeature(owner, name)!;
    const derivation = createMemberOcl(owner, name, body);
    if (feature.owner === owner) feature.derivation = derivation;
    else {
      const { type, upper, ordered, unique } = feature;
      createFeature(owner, { name, type, upper, ordered, unique, derivation, derived: true, transient: true });
    }
  }

  /** Returns the class and its supertypes, most specific first. */
  private getLineage(type: Class): Class[] {
    return getOrCompute(this.lineages, type, () => linearizeSupertypes(type).reverse());
  }

  private findFeature(type: Class, name: string, excluded?: Feature, isStored = false): Feature | undefined {
    for (const { features } of this.getLineage(type)) {
      const found = features.find(
        (feature) => feature.name === name && feature !== excluded && !(isStored && feature.derived),
      );
      if (found) return found;
    }
    return undefined;
  }
}
