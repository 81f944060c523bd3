// Chooses the index lookups (access paths) for a loop condition in disjunctive normal form.
import { ANY, createCollectionType } from '../../../metamodel/types.js';
import { buildLogic } from '../type-checker/builders.js';
import { containsNode, getFreeVariables } from '../type-checker/traversal.js';
import type { AccessPath, Bound, Equality, Expr, IndexTerm } from '../type-checker/typed-tree.js';
import type { Alternatives, Conjunct } from './conditions.js';
import { isClosure, isSameExpression } from './expression-trees.js';

const isSingleValued = ({ keys, probes }: Equality): boolean => !keys[0].isMany && !probes[0].isMany;

/**
 * Returns the equality tests among `conjuncts` that get a hash index. Those that compare single values are merged, and
 * come first in the result: `e.a = x and e.b = y` becomes `Sequence{e.a, e.b} = Sequence{x, y}`.
 */
function collectEqualities(conjuncts: readonly Conjunct[]): Equality[] {
  const all = conjuncts.filter((conjunct) => conjunct.kind === 'equality');
  // An equality with a constant, such as `e.kind = 'a'`, selects the same elements in every search, so prefer the
  // equalities whose searched value (`probes`) depends on a variable.
  const varying = all.filter(({ probes }) => getFreeVariables(probes[0].expr).size > 0);
  // Indexing `e->closure(f)->includes(x)` computes the closure of every element, so any other equality is preferred.
  const cheap = varying.filter(({ keys: [key] }) => !(key.isMany && containsNode(key.expr, isClosure)));
  const equalities: Equality[] = cheap.length > 0 ? cheap : varying.length > 0 ? varying : all;
  const singles = all.filter(isSingleValued);
  if (!equalities.some(isSingleValued)) return equalities;
  const buildCompositeTerm = (side: keyof Equality): IndexTerm[] => {
    const parts = singles.map((equality) => ({ first: equality[side][0].expr }));
    return [{ expr: { kind: 'collection', parts, type: createCollectionType('Sequence', ANY) }, isMany: false }];
  };
  return [
    singles.length > 1 ? { keys: buildCompositeTerm('keys'), probes: buildCompositeTerm('probes') } : singles[0],
    ...equalities.filter((equality) => !isSingleValued(equality)),
  ];
}

/**
 * Groups the inequalities among `conjuncts` by the side that depends on the loop element, such as `e.age` in `e.age <
 * x`. Larger groups come first, because a range with two bounds selects fewer elements than one with one bound.
 */
function groupBoundsByKey(conjuncts: readonly Conjunct[]): Bound[][] {
  const groups: Bound[][] = [];
  for (const bound of conjuncts.filter((conjunct) => conjunct.kind === 'bound')) {
    const group = groups.find(([{ key }]) => isSameExpression(key, bound.key));
    if (group) group.push(bound);
    else groups.push([bound]);
  }
  return groups.sort((a, b) => b.length - a.length);
}

/**
 * Builds the plan for finding, with an index, the loop elements that satisfy all `conjuncts`. Equalities and
 * inequalities become index keys. A `filter` (a test that depends only on the element) or a `guard` (one that does not
 * depend on it) is included only if `isUsable` accepts it.
 */
export function buildAccessPath(conjuncts: readonly Conjunct[], isUsable: (test: Expr) => boolean): AccessPath {
  const combineTests = (kind: 'filter' | 'guard'): Expr | undefined => {
    const tests = conjuncts.flatMap((conjunct) => (conjunct.kind === kind ? [conjunct.expr] : [])).filter(isUsable);
    return tests.length > 1 ? buildLogic('and', tests) : tests[0];
  };
  const [bounds = [], [secondaryBound] = []] = groupBoundsByKey(conjuncts);
  const equalities = collectEqualities(conjuncts);
  return { equalities, bounds, secondaryBound, filter: combineTests('filter'), guard: combineTests('guard') };
}

/**
 * Whether `test`, a part of a loop condition, contains no iteration and no `allInstances()`. Only such cheap tests are
 * copied into an index lookup, because the lookup may evaluate them even where the original condition would have
 * short-circuited.
 */
function isCheapTest(test: Expr): boolean {
  return !containsNode(test, (node) => node.kind === 'iteration' || node.kind === 'extent');
}

/**
 * Returns access paths (index lookup plans) that together find every element that can satisfy the disjunction
 * `alternatives`, or `undefined` if one of its conjunctions needs a full scan.
 */
export function selectAccessPaths(alternatives: Alternatives, isImmutable: boolean): AccessPath[] | undefined {
  const paths = alternatives.map((conjuncts) => buildAccessPath(conjuncts, isCheapTest));
  const hasKey = ({ equalities, bounds }: AccessPath): boolean => equalities.length + bounds.length > 0;
  if (!paths.some(hasKey) || !paths.every((path) => hasKey(path) || path.filter || path.guard)) return undefined;
  if (isImmutable) return paths;
  const equalities = paths.map((path) => path.equalities[0]);
  const union = { keys: equalities.flatMap(({ keys }) => keys), probes: equalities.flatMap(({ probes }) => probes) };
  return [{ equalities: [union], bounds: [] }];
}
