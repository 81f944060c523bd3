import { toOclType } from '../../../metamodel/conformance.js';
import { getQualifiedName, type CollectionKind, type Type } from '../../../metamodel/elements.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { ANY, createCollectionType, createMapType, createTupleType, VOID } from '../../../metamodel/types.js';
import { BUILT_IN_TYPES } from '../stdlib/overloads.js';
import type { Name, Span, TypeSyntax } from '../syntax/syntax-tree.js';
import { COLLECTION_KEYWORDS } from '../syntax/type-grammar.js';
import type { Scope } from './scope.js';

export function getPathSpan(path: readonly Name[]): Span {
  return { start: path[0].start, end: path.at(-1)!.end };
}

export function formatPath(path: readonly Name[]): string {
  return path.map(({ text }) => text).join('::');
}

/** Returns the type that `path` names, or `undefined`. Fails if the name is ambiguous. */
export function findType(path: readonly Name[], scope: Scope): Type | undefined {
  const names = path.map(({ text }) => text);
  const builtIn = BUILT_IN_TYPES.get(names.at(-1)!);
  if (builtIn && (names.length === 1 || names[0] === 'ocl')) return builtIn;
  const found = scope.context.namespace.findClassifiers(names);
  if (found.length > 1 && new Set(found.map(getQualifiedName)).size > 1) {
    scope.throwError(
      getPathSpan(path),
      `'${formatPath(path)}' is ambiguous. Write ${found.map(getQualifiedName).join(' or ')}.`,
    );
  }
  if (found.length > 0) return toOclType(found[0]);
  if (names.length === 1 && scope.context.typeParameters?.includes(names[0])) return ANY;
  if (formatPath(path) === 'void') return VOID;
  const isBareCollection = (names.length === 1 || names[0] === 'ocl') && COLLECTION_KEYWORDS.includes(names.at(-1)!);
  return isBareCollection ? createCollectionType(names.at(-1) as CollectionKind, ANY) : undefined;
}

export function listTypeNames(scope: Scope): string[] {
  return [...BUILT_IN_TYPES.keys(), ...scope.context.namespace.metamodel.getClassifierNames()];
}

export function resolveTypeName(path: readonly Name[], scope: Scope): Type {
  const found = findType(path, scope);
  if (found) return found;
  const simpleName = path.at(-1)!.text;
  const [sameNameClassifier] = scope.context.namespace.findClassifiers([simpleName]);
  const hint = sameNameClassifier
    ? ` Did you mean '${getQualifiedName(sameNameClassifier)}'?`
    : formatSuggestion(simpleName, listTypeNames(scope));
  return scope.throwError(getPathSpan(path), `There is no type '${formatPath(path)}'.${hint}`);
}

export function assertUniqueNames(names: readonly Name[], scope: Scope): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name.text)) scope.throwError(name, `'${name.text}' is declared twice.`);
    seen.add(name.text);
  }
}

export function resolveType(syntax: TypeSyntax, scope: Scope): Type {
  switch (syntax.kind) {
    case 'named':
      return resolveTypeName(syntax.path, scope);
    case 'collection':
      return createCollectionType(syntax.collection, resolveType(syntax.element, scope));
    case 'map':
      return createMapType(resolveType(syntax.key, scope), resolveType(syntax.value, scope));
    case 'tuple':
      assertUniqueNames(
        syntax.parts.map(({ name }) => name),
        scope,
      );
      return createTupleType(
        syntax.parts.map(({ name, type }) => ({ name: name.text, type: resolveType(type, scope) })),
      );
  }
}
