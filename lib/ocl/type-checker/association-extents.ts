// USE allows `allInstances()` on any association, as in `Owns.allInstances()`. Each link is represented as a tuple of
// its ends.
import { computeEndMappings } from '../../../metamodel/association-routes.js';
import { getQualifiers } from '../../../metamodel/associations.js';
import type { Association, Package, Type } from '../../../metamodel/elements.js';
import { BOOLEAN } from '../../../metamodel/types.js';
import type { Name, Syntax } from '../syntax/syntax-tree.js';
import { buildCall, buildExtent, buildFeatureRead, buildIteration, buildLiteral, buildTuple } from './builders.js';
import { buildNavigation, ensureCollection } from './navigation.js';
import type { Scope, TypeCheckContext } from './scope.js';
import { findType } from './type-names.js';
import type { Expr } from './typed-tree.js';

const associationsByLinkType = new WeakMap<Type, Association>();

/** Returns the association that `path` names, unless it names a type. */
export function findAssociationByPath(path: readonly Name[], scope: Scope): Association | undefined {
  const { metamodel } = scope.context.namespace;
  const candidates = metamodel.associations.filter(({ name }) => name === path.at(-1)!.text);
  if (candidates.length === 0 || findType(path, scope)) return undefined;
  const isExpectedOwner = (owner: Package): boolean =>
    path.length > 1 ? owner.name === path.at(-2)!.text : scope.context.namespace.isCurrentOrImported(owner);
  const nearest = metamodel.packages.filter(isExpectedOwner).flatMap(({ associations }) => associations);
  return candidates.find((candidate) => nearest.includes(candidate)) ?? candidates[0];
}

function findAssociation(syntax: Syntax, scope: Scope): Association | undefined {
  return syntax.kind !== 'access' || syntax.source ? undefined : findAssociationByPath(syntax.path, scope);
}

/**
 * Builds the set of links of the association that `syntax` names. Returns `undefined` if it names a type or no
 * association.
 */
export function findLinks(syntax: Syntax, atPre: boolean, scope: Scope): Expr | undefined {
  const association = findAssociation(syntax, scope);
  if (!association) return undefined;
  const { ends, linkClass } = association;
  const links = linkClass
    ? buildLinkTuples(buildExtent(linkClass, atPre), association, atPre)
    : buildIteration('collect', buildExtent(ends[0].type, atPre), (source) =>
        buildLinksFrom(source, association, scope.context, atPre),
      );
  return buildCall('asSet', links);
}

/** Builds the links of `association` that have the object `source` at its first end. */
export function buildLinksFrom(source: Expr, association: Association, context: TypeCheckContext, atPre = false): Expr {
  const [from, to] = association.ends;
  if (from.participant)
    return buildLinkTuples(buildFeatureRead(source, from.participant.opposite!, atPre), association, atPre);
  const targets = ensureCollection(buildNavigation(source, { from, to, atPre }, context));
  return buildIteration('collectNested', targets, (target) => buildLinkTuple(association, [source, target]));
}

function buildLinkTuples(linkObjects: Expr, association: Association, atPre: boolean): Expr {
  const features = [...association.ends.map((end) => end.participant!), ...getQualifiers(association)];
  return buildIteration('collectNested', linkObjects, (link) =>
    buildLinkTuple(
      association,
      features.map((feature) => buildFeatureRead(link, feature, atPre)),
    ),
  );
}

/**
 * Builds the tuple that represents a link of `association`. `values` are the end objects, then the qualifier values.
 */
function buildLinkTuple(association: Association, values: readonly Expr[]): Expr {
  const parts = [...association.ends, ...getQualifiers(association)];
  const linkTuple = buildTuple(parts.map(({ name }, index) => ({ name, value: values[index] })));
  associationsByLinkType.set(linkTuple.type, association);
  return linkTuple;
}

/**
 * Evaluates `link.oclIsKindOf(A)` at compile time, where `syntax` names the association `A`. The result is true if
 * `link` belongs to `A` or, unless `exact`, to an association that subsets or redefines `A`. Returns `undefined` if
 * `link` is not a tuple that represents an association link.
 */
export function findLinkTest(link: Expr, syntax: Syntax, exact: boolean, scope: Scope): Expr | undefined {
  const actual = associationsByLinkType.get(link.type);
  const expected = actual && findAssociation(syntax, scope);
  if (!actual || !expected) return undefined;
  const kinds = new Set([actual]);
  for (const kind of exact ? [] : kinds) {
    for (const refinements of [...computeEndMappings(kind, 'subsets'), ...computeEndMappings(kind, 'redefines')]) {
      for (const generalEnd of refinements.keys()) kinds.add(generalEnd.association);
    }
  }
  return buildLiteral(kinds.has(expected), BOOLEAN);
}
