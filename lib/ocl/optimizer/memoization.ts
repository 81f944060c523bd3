// Finds the subexpressions that are worth memoizing. Many objects share a container or an attribute value, so an
// expression such as `self.owner.items->isUnique(name)` is memoized with `self.owner` as the key.
import { isMany } from '../../../metamodel/elements.js';
import { BOOLEAN, INTEGER, STRING } from '../../../metamodel/types.js';
import { buildVariableRead } from '../type-checker/builders.js';
import { containsNode, forEachChild, getFreeVariables, mapChildren } from '../type-checker/traversal.js';
import type { Expr, ExprOf, Variable } from '../type-checker/typed-tree.js';
import { isFilter } from './definedness.js';
import { isDowncast, isSameExpression } from './expression-trees.js';
import type { LoopLevels } from './loop-levels.js';

/** The prefixes of a single-valued navigation from a variable, shortest first: `[x, x.owner, x.owner.name]`. */
type NavigationPath = readonly Expr[];

export interface Memoization {
  /**
   * The inputs by which the result of the memoized expression is cached. Each is a variable (`key`) with the navigation
   * that computes it (`value`), such as `self.owner`.
   */
  readonly bindings: readonly { readonly key: Variable; readonly value: Expr }[];
  /**
   * The expression to memoize, rewritten to read the variables of the memoization key. For example, if `bindings` binds
   * the variable `k` to `self.owner`, then `self.owner.name` becomes `k.name`.
   */
  readonly body: Expr;
}

function isNavigationStep(expr: Expr): expr is ExprOf<'feature' | 'reflect' | 'cast' | 'convert'> {
  if (expr.kind === 'feature') return !isMany(expr.feature) && !expr.atPre;
  if (expr.kind === 'reflect') return expr.query === 'container' && !expr.atPre;
  // A memoization key must not contain an unchecked downcast: the key is evaluated first, outside the `oclIsKindOf`
  // test that makes the downcast safe.
  return expr.kind === 'cast' || (expr.kind === 'convert' && !isDowncast(expr));
}

function findNavigationPath(expr: Expr): NavigationPath | undefined {
  if (expr.kind === 'variable') return [expr];
  const start = isNavigationStep(expr) ? findNavigationPath(expr.source) : undefined;
  return start && [...start, expr];
}

function isSameStep(a: Expr, b: Expr | undefined): boolean {
  const getStepIdentity = (step: Expr): unknown =>
    step.kind === 'variable' ? step.variable : step.kind === 'feature' ? step.feature : step.type;
  return a.kind === b?.kind && getStepIdentity(a) === getStepIdentity(b);
}

/**
 * Returns the longest navigation with which every use of `variable` in `expr` starts. For example, it is `x.owner` if
 * `expr` uses `x` only in `x.owner.name` and `x.owner.items`.
 */
function findCommonPath(expr: Expr, variable: Variable): NavigationPath | undefined {
  if (!getFreeVariables(expr).has(variable)) return undefined;
  let common = findNavigationPath(expr);
  if (common) return common;
  forEachChild(expr, (child) => {
    const path = findCommonPath(child, variable);
    if (!path) return;
    const end = common?.findIndex((step, index) => !isSameStep(step, path[index])) ?? -1;
    common = end < 0 ? (common ?? path) : path.slice(0, end);
  });
  return common;
}

function isManyToOne(step: Expr, levels: LoopLevels): boolean {
  if (step.kind === 'variable')
    return !!findNavigationPath(levels.findLetValue(step.variable) ?? step)
      ?.slice(1)
      .some((valueStep) => isManyToOne(valueStep, levels));
  const opposite = step.kind === 'feature' ? step.feature.opposite : undefined;
  return step.kind === 'reflect' || (opposite !== undefined && (opposite.containment || isMany(opposite)));
}

function isSimpleKey({ type }: Expr): boolean {
  return type.kind === 'enumeration' || type === BOOLEAN || type === STRING || type === INTEGER;
}

const canBeKey = (value: Expr): boolean => isSimpleKey(value) || value.type.kind === 'class';

/**
 * Whether `expr` is a collection whose elements can be produced one at a time. Memoizing it would compute all of them,
 * even if its parent node `consumer`, such as `exists`, needs only the first few. `indexOf` and `at` need all of them.
 */
function isStreamed(expr: Expr, consumer?: Expr): boolean {
  if (consumer?.kind === 'call' && (consumer.name === 'indexOf' || consumer.name === 'at')) return false;
  return expr.type.kind === 'collection' && !(expr.kind === 'iteration' && expr.iterator === 'sortedBy');
}

/**
 * Whether to cache the result of `expr` with the value of the navigation `path`, such as `x.owner`, as the key. True if
 * `path` has a many-to-one step, such as to a container, so that keys repeat often; or if keys may repeat and `expr`
 * scans `allInstances()`.
 */
function isWorthMemoizing(path: NavigationPath, expr: Expr, levels: LoopLevels, consumer?: Expr): boolean {
  const value = path.at(-1)!;
  if (!canBeKey(value)) return false;
  if (path.some((step) => isManyToOne(step, levels))) return true;
  const mayRepeat =
    isSimpleKey(value) || path.some(({ kind }) => kind === 'feature') || !!levels.findDependency(value)?.isRepeated;
  return mayRepeat && !isStreamed(expr, consumer) && containsNode(expr, ({ kind }) => kind === 'extent');
}

function replacePathWithKey(expr: Expr, path: NavigationPath, key: Variable): Expr {
  const exprPath = findNavigationPath(expr);
  const isPath = exprPath?.length === path.length && exprPath.every((step, index) => isSameStep(step, path[index]));
  return isPath ? buildVariableRead(key) : mapChildren(expr, (child) => replacePathWithKey(child, path, key));
}

export function findMemoization(expr: Expr, levels: LoopLevels, consumer?: Expr): Memoization | undefined {
  if (!levels.allowsMemoization) return undefined;
  const [variable, other] = [...getFreeVariables(expr)].filter((freeVariable) => levels.isLoopVariant(freeVariable));
  if (!variable || other || !containsNode(expr, ({ kind }) => kind === 'iteration')) return undefined;
  const path = findCommonPath(expr, variable)!;
  if ((path.length === 1 && levels.isMemoKey(variable)) || !isWorthMemoizing(path, expr, levels, consumer))
    return undefined;
  return buildMemoization(expr, [path]);
}

function buildMemoization(expr: Expr, paths: readonly NavigationPath[]): Memoization {
  const bindings = paths.map((path) => ({ key: { name: 'group', type: path.at(-1)!.type }, value: path.at(-1)! }));
  return {
    bindings,
    body: bindings.reduce((body, { key }, index) => replacePathWithKey(body, paths[index], key), expr),
  };
}

const MAX_KEY_COUNT = 4;

/**
 * Returns the distinct single-valued navigations in `expr` that start at one of `variables`, longest first. For
 * `x.owner.name` it returns only that whole navigation, not the prefix `x.owner`.
 */
function collectPaths(expr: Expr, variables: readonly Variable[]): NavigationPath[] {
  const paths: NavigationPath[] = [];
  const visitNode = (node: Expr): void => {
    if (paths.length > MAX_KEY_COUNT || !variables.some((variable) => getFreeVariables(node).has(variable))) return;
    const path = findNavigationPath(node);
    if (!path) forEachChild(node, visitNode);
    else if (!paths.some((other) => isSameExpression(other.at(-1)!, node))) paths.push(path);
  };
  visitNode(expr);
  return paths.sort((a, b) => b.length - a.length);
}

/**
 * Returns a plan to memoize `expr` by several keys, if it filters a collection by several values that are likely to
 * recur. For example, `self.owner.items->select(e | e.kind = self.kind)->size()` has the keys `self.owner` and
 * `self.kind`.
 */
export function findCompositeMemoization(expr: Expr, levels: LoopLevels, consumer?: Expr): Memoization | undefined {
  const source = expr.kind === 'iteration' ? expr.source : expr.kind === 'call' ? expr.operands[0] : undefined;
  if (
    !levels.allowsMemoization ||
    !source ||
    isStreamed(expr, consumer) ||
    !(isFilter(expr) || containsNode(source, isFilter))
  )
    return undefined;
  const variables = [...getFreeVariables(expr)].filter((variable) => levels.isLoopVariant(variable));
  const paths = collectPaths(expr, variables);
  const mayRepeat = (path: NavigationPath): boolean =>
    path.some(({ kind }) => kind === 'feature' || kind === 'reflect') || !!levels.findDependency(path[0])?.isRepeated;
  if (variables.some((variable) => levels.isMemoKey(variable))) return undefined;
  if (paths.length < 2 || paths.length > MAX_KEY_COUNT) return undefined;
  if (!paths.every((path) => canBeKey(path.at(-1)!) && mayRepeat(path))) return undefined;
  const isSharedList = (node: Expr): boolean =>
    node.kind === 'extent' || (node.kind === 'feature' && isMany(node.feature) && node.source.kind !== 'variable');
  return containsNode(source, isSharedList) ? buildMemoization(expr, paths) : undefined;
}
