import { getOtherEnds, isDerived } from '../../../../metamodel/associations.js';
import { isUniversalClass } from '../../../../metamodel/conformance.js';
import {
  getQualifiedName,
  isReference,
  type Class,
  type Element,
  type End,
  type Feature,
  type Operation,
  type TypedElement,
} from '../../../../metamodel/elements.js';
import { tryOrUndefined } from '../../../../metamodel/support/ocl-error.js';
import { formatType } from '../../../../metamodel/types.js';
import type { ConstraintRegistry } from '../../../engine/constraints/constraint-registry.js';
import { getSourceText, type Routine } from '../../../ocl/type-checker/typed-tree.js';
import {
  formatDerivedName,
  formatKeywords,
  formatMultiplicity,
  formatTypedElement,
  formatWithKeywords,
} from '../diagrams/notation.js';

/** A member or a constraint of a class. */
export interface ClassMember {
  readonly declaration: string;
  /** The name of the declaring class, if the member is inherited. */
  readonly inheritedFrom?: string;
  readonly documentation?: string;
  /**
   * The OCL or SOIL source text of this class member: a feature's derivation, an operation's body or a constraint's
   * condition.
   */
  readonly source?: string;
}

export interface ClassDetails {
  readonly name: string;
  readonly qualifiedName: string;
  /** The UML keywords and stereotypes of the class, as in `«interface, Remote»`, or an empty string. */
  readonly keywords: string;
  readonly abstract: boolean;
  readonly documentation?: string;
  readonly supertypes: readonly Pick<Class, 'id' | 'name'>[];
  readonly subtypes: readonly Pick<Class, 'id' | 'name'>[];
  /** The groups of members that are not empty. */
  readonly sections: readonly (readonly [title: string, members: readonly ClassMember[]])[];
}

/** Returns everything that `type` declares or inherits, in its metamodel and in the OCL documents. */
export function getClassDetails(registry: ConstraintRegistry, type: Class): ClassDetails {
  const createHyperlink = ({ id, name }: Class): Pick<Class, 'id' | 'name'> => ({ id, name });
  return {
    name: type.name,
    qualifiedName: getQualifiedName(type),
    keywords: formatKeywords(type),
    abstract: type.abstract,
    documentation: type.documentation,
    supertypes: type.supertypes.filter((supertype) => !isUniversalClass(supertype)).map(createHyperlink),
    subtypes: type.descendants.filter(({ supertypes }) => supertypes.includes(type)).map(createHyperlink),
    sections: Object.entries(collectMembers(registry, type)).filter(([, members]) => members.length > 0),
  };
}

function collectMembers(registry: ConstraintRegistry, type: Class): Record<string, ClassMember[]> {
  const { members, metamodel, invariants, conditions, unchecked } = registry;
  const createMember = (
    declaration: string,
    owner: Class,
    element?: Partial<Element>,
    source?: string,
  ): ClassMember => ({
    declaration,
    inheritedFrom: owner === type ? undefined : owner.name,
    documentation: element?.documentation,
    source: source?.trim(),
  });
  const createFeatureMember = (feature: Feature): ClassMember => {
    const derivation = members.findDerivation(feature, type);
    const name = formatDerivedName(feature, feature.derived || derivation !== undefined);
    const source = findBodyText(derivation) ?? feature.derivation?.text;
    return createMember(
      formatWithKeywords(feature, `${name} : ${formatFullType(feature)}`),
      feature.owner,
      feature,
      source,
    );
  };
  const createConstraintMember = (name: string, context: Class, source: string): ClassMember =>
    createMember(name.replace(`${context.name}::`, ''), context, undefined, source);
  const isOwnedOrInherited = ({ context }: { context?: Class }): boolean => type.ancestors.has(context!);

  const features = [...new Set(members.getFeaturesByName(type).values())];
  const operations = [...type.ancestors].flatMap((ancestor) => ancestor.operations);
  const routines = members.listRoutines().filter(({ owner }) => type.ancestors.has(owner as Class));
  const implementsOperation = (routine: Routine, { name, owner, parameters }: Operation): boolean =>
    routine.kind === 'operation' &&
    routine.name === name &&
    routine.owner === owner &&
    routine.parameters.length === parameters.length;
  // An n-ary or qualified association, or an association class, stores its links as objects of `linkClass`. Its ends
  // are therefore not features of `type`, and are collected separately.
  const linkClassEnds = metamodel.associations
    .flatMap(({ ends, linkClass }) => (linkClass ? ends : []))
    .flatMap((end) => {
      const owner = getOtherEnds(end).find((other) => type.ancestors.has(other.type))?.type;
      return owner ? [{ end, owner }] : [];
    });
  const definitions = routines.filter((routine) =>
    routine.kind === 'property'
      ? ![...features, ...linkClassEnds.map(({ end }) => end)].some(({ name }) => name === routine.name)
      : !operations.some((operation) => implementsOperation(routine, operation)),
  );
  const enumerations = new Set(features.map((feature) => feature.type).filter((item) => item?.kind === 'enumeration'));
  return {
    Attributes: features.filter((feature) => !isReference(feature)).map(createFeatureMember),
    References: [
      ...features.filter(isReference).map(createFeatureMember),
      ...linkClassEnds.map(({ end, owner }) => createMember(formatEnd(end), owner, end, end.derivation?.text)),
    ],
    Operations: operations.map((operation) => {
      const body = findBodyText(routines.find((routine) => implementsOperation(routine, operation)));
      const source = operation.soilBody?.text ?? body ?? operation.body?.text;
      return createMember(
        formatWithKeywords(operation, formatOperation(operation)),
        operation.owner,
        operation,
        source,
      );
    }),
    Definitions: definitions.map((routine) =>
      createMember(formatRoutine(routine), routine.owner as Class, routine, findBodyText(routine)),
    ),
    Invariants: invariants
      .filter(isOwnedOrInherited)
      .map(({ name, context, source }) => createConstraintMember(name, context, source)),
    'Pre- and postconditions': conditions
      .filter(isOwnedOrInherited)
      .map(({ kind, name, context, source }) => createConstraintMember(`${kind} ${name}`, context, source)),
    'Not checked': unchecked
      .filter(isOwnedOrInherited)
      .map(({ name, context, reason }) => createMember(name, context!, { documentation: reason })),
    Enumerations: [...enumerations].map((enumeration) =>
      createMember(enumeration.name, type, enumeration, enumeration.literals.map(({ name }) => name).join(', ')),
    ),
  };
}

/**
 * Returns the OCL text of `routine`, which is an operation body, a derivation or a `def`. Returns `undefined` if the
 * body was generated instead of parsed, or has an error.
 */
function findBodyText(routine: Routine | undefined): string | undefined {
  return routine && tryOrUndefined(() => getSourceText(routine.getBody()));
}

function formatFullType(element: TypedElement): string {
  return `${element.type ? formatType(element.type) : '?'} [${formatMultiplicity(element)}]`;
}

function formatEnd(end: End): string {
  const qualifiers = end.qualifiers.map((qualifier) => `${qualifier.name} : ${formatTypedElement(qualifier)}`);
  const name = formatDerivedName(end, isDerived(end.association));
  return `${name}${qualifiers.length > 0 ? `[${qualifiers.join(', ')}]` : ''} : ${formatFullType(end)}`;
}

function formatOperation(operation: Operation): string {
  const parameters = operation.parameters.map((parameter) => `${parameter.name} : ${formatTypedElement(parameter)}`);
  return `${operation.name}(${parameters.join(', ')})${operation.type ? ` : ${formatTypedElement(operation)}` : ''}`;
}

function formatRoutine({ kind, name, parameters, type }: Routine): string {
  const declarations = parameters.map((parameter) => `${parameter.name} : ${formatType(parameter.type)}`);
  return `${name}${kind === 'operation' ? `(${declarations.join(', ')})` : ''} : ${formatType(type)}`;
}
