// Builds the classes of built-in packages, such as Ecore and XMLType, from compact object literals.
import {
  createClass,
  createDataType,
  createFeature,
  createOperation,
  OPTIONAL_MULTIPLICITY,
} from '../element-factories.js';
import type { Class, Classifier, DataType, Feature, Package, TypedElement } from '../elements.js';
import { createOclText, type OclText } from '../support/source.js';
import { getValueSpace } from './java-types.js';

export interface FeatureSpec extends Partial<Omit<Feature, 'opposite' | 'derivation'>> {
  readonly opposite?: string;
  readonly derivation?: string;
}

export interface ClassSpec {
  readonly extends?: string;
  readonly details?: Partial<Class>;
  /**
   * The features of the class, keyed by declarations such as `'eLiterals: EEnumLiteral*'`, where `*` means many-valued.
   */
  readonly features?: Readonly<Record<string, FeatureSpec>>;
  /**
   * The operations of the class. Each key is a signature of the form `name(parameter: Type): Type`, and its value is
   * the operation's body in OCL.
   */
  readonly operations?: Readonly<Record<string, string>>;
}

export function addJavaType(owner: Package, name: string, javaClass: string, details?: Partial<DataType>): void {
  createDataType(owner, { name, javaClass, ...getValueSpace(javaClass), ...details });
}

/** Adds a class to `owner` for each entry of `specs`. Type names are resolved in `owner` and in `ecore`. */
export function addClasses(owner: Package, specs: Readonly<Record<string, ClassSpec>>, ecore: Package): void {
  const classes = Object.entries(specs).map(([name, { details }]) => createClass(owner, { name, ...details }));
  const types = new Map(
    [...ecore.classifiers, ...owner.classifiers].map((classifier) => [classifier.name, classifier]),
  );
  const opposites = new Map<Feature, string>();
  for (const newClass of classes) {
    const { extends: supertype = 'EObject', features = {}, operations = {} } = specs[newClass.name];
    if (newClass.name !== 'EObject') newClass.supertypes.push(types.get(supertype) as Class);
    for (const [declaration, { opposite, derivation, ...details }] of Object.entries(features)) {
      const typedElement = parseDeclaration(declaration, types);
      const zero = typedElement.type?.kind === 'datatype' ? typedElement.type.zero : undefined;
      const derived = derivation && {
        derived: true,
        transient: true,
        derivation: createMemberOcl(newClass, typedElement, derivation),
      };
      const values = { nullable: zero === undefined, defaultValue: zero ?? null };
      const feature = createFeature(newClass, { ...typedElement, ...values, ...derived, ...details });
      if (opposite) opposites.set(feature, opposite);
    }
    for (const [signature, body] of Object.entries(operations)) {
      const [name, parameter, result] = signature.split(/[()]/);
      const typedElement = parseDeclaration(name + result, types);
      const parameters = parameter ? [parseDeclaration(parameter, types)] : [];
      createOperation(newClass, { ...typedElement, parameters, body: createMemberOcl(newClass, typedElement, body) });
    }
  }
  for (const [feature, name] of opposites) {
    feature.opposite = (feature.type as Class).features.find((candidate) => candidate.name === name)!;
    feature.opposite.opposite = feature;
  }
}

function parseDeclaration(declaration: string, types: ReadonlyMap<string, Classifier>): TypedElement {
  const [name, type] = declaration.split(': ');
  return {
    ...OPTIONAL_MULTIPLICITY,
    name,
    type: types.get(type.replace('*', '')),
    upper: type.endsWith('*') ? Infinity : 1,
  };
}

function createMemberOcl(owner: Class, member: TypedElement, text: string): OclText {
  return createOclText({ name: `${owner.package.name}::${owner.name}::${member.name}`, text });
}
