// Resolves names that refer to an association end or an association class.
import { getPlayedEnds, getRoutes, type Route } from '../../../metamodel/association-routes.js';
import { getOppositeEnd } from '../../../metamodel/associations.js';
import { getDeclaredType } from '../../../metamodel/conformance.js';
import type { Class, End } from '../../../metamodel/elements.js';
import { isKindOf } from '../../../metamodel/metamodel.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { formatSuggestion, toLowerFirst } from '../../../metamodel/support/text-formatting.js';
import { isClassOwnedEnd } from '../../../xmi/uml/elements.js';
import type { Access, Syntax } from '../syntax/syntax-tree.js';
import { checkAssignment, checkExpression } from './expressions.js';
import { buildNavigation } from './navigation.js';
import type { Scope } from './scope.js';
import type { Expr } from './typed-tree.js';

/**
 * A navigation between two ends of an association, and the `name` that selects it in OCL. If `toLinks` is true, it
 * yields the instances of the association class instead of the objects at the far end.
 */
interface EndCandidate extends Route {
  readonly name: string;
  readonly toLinks: boolean;
  /** Whether `name` is derived from a class name, because the model does not name the end. */
  readonly hasDefaultName: boolean;
}

const candidatesByClass = new WeakMap<Class, readonly EndCandidate[]>();

function getEndCandidates(type: Class): readonly EndCandidate[] {
  const listCandidates = (from: End): EndCandidate[] => {
    const routes = getRoutes(from);
    const { linkClass } = from.association;
    const ends = routes.map((route) => ({
      ...route,
      name: route.to.name,
      toLinks: false,
      hasDefaultName: !!route.to.unnamed,
    }));
    if (!linkClass || linkClass.implicit) return ends;
    return [...ends, { ...routes[0], name: toLowerFirst(linkClass.name), toLinks: true, hasDefaultName: true }];
  };
  return getOrCompute(candidatesByClass, type, () => getPlayedEnds(type).flatMap(listCandidates));
}

/** Returns the names of the association ends and association classes that can be navigated to from `type`. */
export function listEndNames(type: Class): string[] {
  return getEndCandidates(type).map(({ name }) => name);
}

/**
 * Builds the navigation from `source` to the association end or association class that `access` names, as in
 * `self.employer` or `self.Job`. Returns `undefined` if it names neither.
 */
export function navigateEnd(source: Expr, access: Access, scope: Scope): Expr | undefined {
  const candidates = findCandidatesByName(source.type as Class, access);
  if (candidates.length === 0) return undefined;
  const role = findRoleName(access.brackets, candidates, scope);
  const candidate = selectUniqueCandidate(
    role ? filterByRole(candidates, role, access, scope) : candidates,
    access,
    scope,
  );
  const qualifierValues = role || !access.brackets ? undefined : checkQualifiers(candidate, access.brackets, scope);
  return buildNavigation(source, { ...candidate, qualifierValues, atPre: access.atPre }, scope.context);
}

function findCandidatesByName(type: Class, { path, source, brackets }: Access): EndCandidate[] {
  const { text } = path.at(-1)!;
  // An unnamed end of type `Person` is called `person` here, but `Person` in OCL 2.4, so accept both. The exception is
  // a bare `Person`, without a source or brackets, which denotes the class.
  const acceptedNames = source || brackets ? [text, toLowerFirst(text)] : [text];
  let found = getEndCandidates(type).filter(
    ({ name, hasDefaultName }) => name === text || (hasDefaultName && acceptedNames.includes(name)),
  );
  if (found.length === 0) return found;
  if (path.length > 1) return found.filter(({ to }) => to.association.name === path.at(-2)!.text);
  if (found.some(({ hasDefaultName }) => !hasDefaultName))
    found = found.filter(({ hasDefaultName }) => !hasDefaultName);
  const isAttribute = type.allFeatures.some(
    (feature) => feature.name === text && !feature.implicit && feature !== feature.end?.feature,
  );
  if (isAttribute && !brackets) return [];
  // `found` holds the association ends that match the navigated name. If any of them is owned by a class rather than by
  // its association, keep only the class-owned ends and the ends that redefine them, as Eclipse does.
  const properties = brackets ? [] : found.map(({ to }) => to).filter(isClassOwnedEnd);
  if (properties.length > 0)
    found = found.filter(({ to }) => properties.some((property) => to === property || to.redefines.includes(property)));
  // An end of a subclass hides an inherited end of the same name.
  const isHiding = (a: EndCandidate, b: EndCandidate): boolean =>
    a.to.association !== b.to.association &&
    (a.to.redefines.includes(b.to) ||
      isStrictSubclass(a.from.type, b.from.type) ||
      isStrictSubclass(a.to.association.linkClass, b.to.association.linkClass));
  const visible = found.filter((candidate) => !found.some((other) => isHiding(other, candidate)));
  return visible.length > 0 ? visible : found;
}

function isStrictSubclass(type: Class | undefined, other: Class | undefined): boolean {
  return type !== undefined && other !== undefined && type !== other && isKindOf(type, other);
}

/**
 * Returns the association end name in `brackets`, such as `employer` in `self.Job[employer]`, or `undefined` if they
 * hold qualifier values instead. If one of `candidates` (the possible navigations) is qualified, `[x]` is ambiguous:
 * `x` is then an end name only if it names an end and no variable.
 */
function findRoleName(
  brackets: Access['brackets'],
  candidates: readonly EndCandidate[],
  scope: Scope,
): string | undefined {
  const [first, second] = brackets ?? [];
  if (second || first?.kind !== 'access' || first.source || first.arguments || first.path.length > 1) return undefined;
  const { text } = first.path[0];
  const isRole = candidates.some(({ from, to, toLinks }) => from.name === text || (toLinks && to.name === text));
  const isQualified = candidates.some(({ to }) => to.qualifiers.length > 0);
  return !isQualified || (isRole && !scope.findVariable(text)) ? text : undefined;
}

/**
 * Returns the end name that selects this navigation when written in brackets, as in `self.Job[employer]`. It is the
 * name of the starting end `from`, except for navigation to a binary association class outside the USE dialect, where
 * OCL 2.4 uses the opposite end.
 */
function getRoleName({ from, toLinks }: EndCandidate, scope: Scope): string {
  const namesFarEnd = toLinks && from.association.ends.length === 2 && scope.context.dialect.name !== 'use';
  return (namesFarEnd ? getOppositeEnd(from) : from).name;
}

function filterByRole(candidates: readonly EndCandidate[], role: string, access: Access, scope: Scope): EndCandidate[] {
  const found = candidates.filter((candidate) => getRoleName(candidate, scope) === role);
  if (found.length > 0) return found;
  const roles = [...new Set(candidates.map((candidate) => getRoleName(candidate, scope)))];
  const hint =
    formatSuggestion(role, roles) || ` Write ${roles.map((name) => `${candidates[0].name}[${name}]`).join(' or ')}.`;
  return scope.throwError(
    access.brackets![0],
    `'${role}' is not a role by which to reach '${candidates[0].name}' from here.${hint}`,
  );
}

function selectUniqueCandidate(candidates: readonly EndCandidate[], access: Access, scope: Scope): EndCandidate {
  if (candidates.length === 1) return candidates[0];
  const name = access.path.at(-1)!;
  // Both ends of an association from a class to itself can match the name. If only one of them has as many qualifiers
  // as there are values in the brackets, choose that one.
  const qualified = candidates.filter(({ to }) => to.qualifiers.length === access.brackets?.length);
  if (qualified.length === 1) return qualified[0];
  const suggestions = candidates.map((candidate) => {
    const { association } = candidate.to;
    const sameAssociationCount = candidates.filter(({ to }) => to.association === association).length;
    const prefix = sameAssociationCount < candidates.length ? `${association.name}::` : '';
    return `${prefix}${name.text}${sameAssociationCount > 1 ? `[${getRoleName(candidate, scope)}]` : ''}`;
  });
  return scope.throwError(name, `'${name.text}' is ambiguous. Write ${suggestions.join(' or ')}.`);
}

function checkQualifiers({ name, to: { qualifiers } }: EndCandidate, values: readonly Syntax[], scope: Scope): Expr[] {
  if (qualifiers.length === 0) scope.throwError(values[0], `'${name}' takes no qualifiers.`);
  if (values.length !== qualifiers.length) {
    const qualifierNames = qualifiers.map((qualifier) => qualifier.name).join(', ');
    scope.throwError(
      values[0],
      `Write ${name}[${qualifierNames}] with a value for each qualifier, or '${name}' with none.`,
    );
  }
  return values.map((value, index) =>
    checkAssignment(
      checkExpression(value, scope),
      getDeclaredType(qualifiers[index]),
      `The qualifier '${qualifiers[index].name}'`,
      value,
      scope,
    ),
  );
}
