// Loop-invariant code motion. The same traversal also memoizes subexpressions, and replaces repeated linear searches of
// a collection with index lookups.
import { buildLetNode } from '../type-checker/builders.js';
import { containsNode, mapChildren } from '../type-checker/traversal.js';
import type { Expr } from '../type-checker/typed-tree.js';
import { introduceAggregate } from './aggregation.js';
import type { OptimizerContext } from './context.js';
import type { GrowthBudget } from './growth-budget.js';
import { introduceLookup } from './indexing.js';
import { reorderJoin } from './join-order.js';
import { findCompositeMemoization, findMemoization, type Memoization } from './memoization.js';
import { introduceReachability } from './reachability.js';

interface HoistingContext extends OptimizerContext {
  readonly budget: GrowthBudget;
}

function isExpensive(expr: Expr): boolean {
  switch (expr.kind) {
    case 'iteration':
    case 'invoke':
    case 'map':
      return true;
    case 'collection':
      // A single range such as `Sequence{1..n}` compiles to a counting loop, which is faster than caching its elements.
      return expr.parts.length !== 1 || !expr.parts[0].last;
    case 'call':
      return expr.operands.some(({ type }) => type.kind === 'collection' || type.kind === 'map');
    default:
      return expr.kind === 'reflect' && expr.query === 'contents';
  }
}

/**
 * Caches the loop-invariant subexpressions of `expr`, a child of `parent`. `level` is the number of enclosing loops.
 */
export function hoistInvariants(expr: Expr, level: number, context: HoistingContext, parent?: Expr): Expr {
  // Do not descend into a temporal formula such as `Always Globally p`: its operands are evaluated in other states, and
  // each is optimized and compiled separately.
  if (expr.kind === 'temporal') return expr;
  const { levels } = context;
  const dependency = levels.findDependency(expr);
  if ((dependency?.level ?? 0) < level && containsNode(expr, isExpensive)) {
    const source = hoistInvariants(expr, dependency?.level ?? 0, context);
    return { kind: 'cached', source, scope: dependency?.variable, type: expr.type };
  }
  const memoization = findMemoization(expr, levels, parent);
  if (memoization) return buildMemoized(memoization, level, context);
  const query = context.budget.acceptRewrite(
    expr,
    introduceReachability(expr, level, context) ?? introduceAggregate(expr, level, context),
  );
  if (query) return hoistInChildren(query, level, context);
  const compositeMemoization = findCompositeMemoization(expr, levels, parent);
  if (compositeMemoization) return buildMemoized(compositeMemoization, level, context);
  return hoistWithLookup(reorderJoin(expr, context), level, context);
}

/** Inserts an index lookup into the source of `expr` if one applies, and then optimizes the children of `expr`. */
function hoistWithLookup(expr: Expr, level: number, context: HoistingContext): Expr {
  const indexed = context.budget.acceptRewrite(expr, introduceLookup(expr, level, context));
  return hoistInChildren(indexed ?? expr, level, context);
}

function buildMemoized({ bindings, body }: Memoization, level: number, context: HoistingContext): Expr {
  for (const { key, value } of bindings) {
    context.levels.declareMemoKey(key, level, bindings.length > 1);
    context.definedness.declareBoundVariable(buildLetNode(key, value, body));
  }
  const keys = bindings.map(({ key }) => key);
  const memoized: Expr = { kind: 'memoized', keys, source: hoistInvariants(body, level, context), type: body.type };
  return bindings.reduceRight<Expr>((inner, { key, value }) => buildLetNode(key, value, inner), memoized);
}

function hoistInChildren(expr: Expr, level: number, context: HoistingContext): Expr {
  const { levels, definedness } = context;
  const revisitsElements =
    expr.kind === 'iteration' &&
    levels.getLevel(expr.source.kind === 'lookup' ? expr.source.source : expr.source) < level;
  return mapChildren(expr, (child, boundVariables) => {
    if (expr.kind === 'aggregate' && child === expr.fallback) return hoistWithLookup(child, level, context);
    if (boundVariables.length === 0) return hoistInvariants(child, level, context, expr);
    definedness.declareBoundVariable(expr);
    if (expr.kind === 'let') {
      levels.declareLet(expr.variable, expr.value);
      return hoistInvariants(child, level, context);
    }
    for (const variable of boundVariables)
      levels.declareVariable(variable, level + 1, revisitsElements && variable === expr.variable);
    return hoistInvariants(child, level + 1, context);
  });
}
