// The symbols that names resolve to, with the details that an editor shows.
import { findPresumedClass, getDeclaredType } from '../../../metamodel/conformance.js';
import {
  formatFeatureName,
  getQualifiedName,
  type Classifier,
  type Element,
  type Feature,
  type Type,
} from '../../../metamodel/elements.js';
import type { SourceLocation } from '../../../metamodel/support/source.js';
import { formatType } from '../../../metamodel/types.js';
import { getEntryName, type LibraryEntry } from '../../ocl/stdlib/entry.js';
import { LIBRARY_SECTIONS } from '../../ocl/stdlib/operation-table.js';
import { BUILT_IN_TYPES, listApplicableEntries } from '../../ocl/stdlib/overloads.js';
import { isPlainName } from '../../ocl/syntax/lexer.js';
import { listEndNames } from '../../ocl/type-checker/association-ends.js';
import type { Scope } from '../../ocl/type-checker/scope.js';
import type { Routine } from '../../ocl/type-checker/typed-tree.js';

export interface OclSymbol {
  /** The name, without escaping. */
  readonly name: string;
  /** The kind of element that the name refers to. */
  readonly kind: 'variable' | 'property' | 'operation' | 'type' | 'package' | 'literal' | 'keyword';
  /** The symbol's declaration, as in `Book::title : String`. */
  readonly detail?: string;
  /** The element's documentation, if it has any. */
  readonly documentation?: string;
  readonly location?: SourceLocation;
}

function createSymbol({ name, location, documentation }: Element, kind: OclSymbol['kind'], detail: string): OclSymbol {
  return { name, kind, detail, location, documentation };
}

function createRoutineSymbol(routine: Routine): OclSymbol {
  const { owner, name, kind, parameters, type } = routine;
  const list =
    kind === 'operation'
      ? `(${parameters.map((element) => `${element.name} : ${formatType(element.type)}`).join(', ')})`
      : '';
  return createSymbol(routine, kind, `${formatType(owner)}::${name}${list} : ${formatType(type)}`);
}

function createLibrarySymbol(entry: LibraryEntry): OclSymbol {
  const name = getEntryName(entry);
  const isDocumented = (element: LibraryEntry): boolean => element.doc !== undefined && getEntryName(element) === name;
  const documentation = entry.doc ?? Object.values(LIBRARY_SECTIONS).flat().find(isDocumented)?.doc;
  return { name, kind: 'operation', detail: entry.signature.replaceAll('Exact', 'Real'), documentation };
}

export function createFeatureSymbol(feature: Feature): OclSymbol {
  return createSymbol(feature, 'property', `${formatFeatureName(feature)} : ${formatType(getDeclaredType(feature))}`);
}

function collectFeatureSymbols(type: Type, scope: Scope): OclSymbol[] {
  if (type.kind === 'tuple')
    return type.parts.map((part) => createSymbol(part, 'property', `${part.name} : ${formatType(part.type)}`));
  if (type.kind !== 'class') return [];
  const { members, namespace } = scope.context;
  const features = [...members.getFeaturesByName(type).values()].map(createFeatureSymbol);
  const ends = listEndNames(type).map((name): OclSymbol => {
    const end = namespace.metamodel.associations
      .flatMap((element) => element.ends)
      .find((element) => element.name === name);
    return end
      ? createSymbol(end, 'property', `${name} : ${end.type.name}, an end of ${end.association.name}`)
      : { name, kind: 'property' };
  });
  return [...features, ...ends];
}

/** Collects the properties and operations that can follow `.` or `->` on a value of `sourceType`. */
export function collectMemberSymbols(sourceType: Type, scope: Scope): OclSymbol[] {
  const type = findPresumedClass(sourceType) ?? sourceType;
  const { members, dialect } = scope.context;
  const routines = (['property', 'operation'] as const).flatMap((kind) =>
    members.listRoutineNames(type, kind).map((name) => createRoutineSymbol(members.findRoutines(type, name, kind)[0])),
  );
  const library = listApplicableEntries(type, dialect).filter((entry) => isPlainName(getEntryName(entry)));
  return [...collectFeatureSymbols(type, scope), ...routines, ...library.map(createLibrarySymbol)];
}

/**
 * Collects the members that can follow a class name, as in `Book.count()`: static properties, and all operations that
 * the model declares, because Ecore cannot mark an operation as static.
 */
export function collectStaticSymbols(owner: Type, scope: Scope): OclSymbol[] {
  return collectMemberSymbols(owner, scope).filter(
    ({ name, kind, location }) =>
      location && (kind === 'operation' || scope.context.members.hasStaticRoutine(owner, name)),
  );
}

export function createClassifierSymbol(classifier: Classifier): OclSymbol {
  const supertypes =
    classifier.kind === 'class' ? classifier.supertypes.filter((element) => !element.package.builtIn) : [];
  const inherits = supertypes.length > 0 ? ` extends ${supertypes.map(({ name }) => name).join(', ')}` : '';
  return createSymbol(classifier, 'type', `${classifier.kind} ${getQualifiedName(classifier)}${inherits}`);
}

const isNameable = (classifier: Classifier): boolean => classifier.kind !== 'class' || !classifier.implicit;

/**
 * Collects the types and packages that can be named in a scope. Types of built-in packages such as Ecore are included
 * only if that package is the current one or is imported.
 */
export function collectTypeSymbols({ context: { namespace } }: Scope): OclSymbol[] {
  const { packages } = namespace.metamodel;
  const visiblePackages = packages.filter((element) => !element.builtIn || namespace.isCurrentOrImported(element));
  const names = new Set(
    visiblePackages.flatMap(({ classifiers }) => classifiers.filter(isNameable).map(({ name }) => name)),
  );
  return [
    ...[...names].map((name) => createClassifierSymbol(namespace.findClassifiers([name])[0])),
    ...[...BUILT_IN_TYPES.keys()].map((name): OclSymbol => ({ name, kind: 'type', detail: name })),
    ...packages.map((element) => createSymbol(element, 'package', `package ${getQualifiedName(element)}`)),
  ];
}

/** Collects the names that can follow `path::`. */
export function collectQualifiedSymbols(path: readonly string[], scope: Scope): OclSymbol[] {
  const { namespace } = scope.context;
  const inClassifier = namespace.findClassifiers(path).flatMap((owner) => {
    if (owner.kind !== 'enumeration') return collectMemberSymbols(owner, scope).filter(({ location }) => location);
    return owner.literals.map((literal) => createSymbol(literal, 'literal', `${owner.name}::${literal.name}`));
  });
  const inPackage = namespace
    .findPackages(path)
    .flatMap(({ classifiers, packages }) => [
      ...classifiers.filter(isNameable).map(createClassifierSymbol),
      ...packages.map((element) => createSymbol(element, 'package', `package ${getQualifiedName(element)}`)),
    ]);
  return [...inClassifier, ...inPackage];
}

export function createKeywordSymbols(words: string): OclSymbol[] {
  return words.split(' ').map((name) => ({ name, kind: 'keyword' }));
}

/**
 * Collects everything that an unqualified name can refer to in `scope`, in the order in which the type checker resolves
 * names: variables, members of `self` and of implicit iterators, then types. Keywords come last.
 */
export function collectScopeSymbols(scope: Scope): OclSymbol[] {
  const variables = [...scope.getVariables()].map(([name, { type, declaration }]) => {
    const location = declaration && scope.context.text.getLocation(declaration.start);
    return createSymbol({ name, location }, 'variable', `${name} : ${formatType(type)}`);
  });
  return [
    ...variables,
    ...scope.getImplicitSources().flatMap(({ type }) => collectMemberSymbols(type, scope)),
    ...collectTypeSymbols(scope),
    ...createKeywordSymbols('if let not true false null Set OrderedSet Bag Sequence Tuple Map'),
  ];
}
