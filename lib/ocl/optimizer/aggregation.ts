// Rewrites `size`, `sum`, `min` and `max` of a filtered collection, as in `items->select(e | e.age < x)->size()`, to a
// query of an index of precomputed partial results, so that the matching elements are not visited.
import { INTEGER, STRING } from '../../../metamodel/types.js';
import type { AggregateFunction } from '../runtime/aggregate-index.js';
import {
  buildCall,
  buildIteration,
  buildIterationNode,
  buildLet,
  buildLiteral,
  buildVariableRead,
  getCollectionType,
  isKindConversion,
  TRUE,
} from '../type-checker/builders.js';
import type { AggregateTerm, Expr, ExprOf } from '../type-checker/typed-tree.js';
import { buildAccessPath } from './access-paths.js';
import { normalizeCondition, type Alternatives } from './conditions.js';
import type { OptimizerContext } from './context.js';
import { isFilter } from './definedness.js';
import {
  buildCollectionCall,
  copyExpression,
  dependsOnlyOn,
  findSingletonElement,
  removesDuplicates,
} from './expression-trees.js';
import { expandToSignedConjunctions } from './inclusion-exclusion.js';
import { findInputSearch, isSearchedRepeatedly, replaceInput, substituteElement, type Search } from './pipelines.js';

/** A `size`, `sum`, `min` or `max` of `value` over the elements of `source` that satisfy `condition`. */
interface Aggregation extends Search {
  readonly value: Expr;
  /** The elements to leave out of the aggregate, such as `x` in `items->excluding(x)->size()`. */
  readonly excluded: readonly Expr[];
}

function findAggregateFunction({ name, type, operands }: ExprOf<'call'>): AggregateFunction | undefined {
  if (operands[0].type.kind !== 'collection') return undefined;
  if (name === 'size' || name === 'isEmpty' || name === 'notEmpty') return 'size';
  // Only an Integer `sum` can be answered from precomputed partial sums. Adding Reals rounds, so regrouping the terms
  // could change the result.
  return name === 'min' || name === 'max' || (name === 'sum' && type === INTEGER) ? name : undefined;
}

/** Returns `x` for a call such as `items->excluding(x)` or `items - Set{x}`. */
function findExcludedElement({ name, operands: [, argument] }: ExprOf<'call'>): Expr | undefined {
  return name === 'excluding' ? argument : findSingletonElement(argument);
}

/**
 * If `aggregation.source` is an operation on another collection, such as `items->select(...)`, returns the equivalent
 * aggregation directly over `items`. Returns `undefined` if the operation is unsupported, as when it removes duplicates
 * or flattens collections.
 */
function findInputAggregation(aggregation: Aggregation, context: OptimizerContext): Aggregation | undefined {
  const { source: stage, variable, value, excluded } = aggregation;
  const input = findInputSearch(aggregation, context);
  if (!input) return undefined;
  if (stage.kind === 'call') {
    const element = findExcludedElement(stage);
    if (removesDuplicates(stage) || !(element || isKindConversion(stage))) return undefined;
    return { ...input, value, excluded: element ? [...excluded, element] : excluded };
  }
  if (isFilter(stage))
    return { ...input, value: substituteElement(value, variable, buildVariableRead(stage.variable)), excluded };
  if (stage.kind !== 'iteration' || stage.iterator !== 'collectNested' || excluded.length > 0) return undefined;
  // For `items->collectNested(body)`, `input.condition` selects the `items` that pass the aggregation's filter or whose
  // `body` is invalid. That extra test can prevent indexing, so drop it if there is no filter: building the index
  // evaluates every `body`, and falls back to the original expression if one is invalid.
  const condition = aggregation.condition === TRUE && value.kind === 'variable' ? TRUE : input.condition;
  return { ...input, condition, value: substituteElement(value, variable, stage.body), excluded };
}

/**
 * Returns index queries, each with a sign, whose results add up to the aggregate (such as a count) of the elements that
 * satisfy the disjunction `alternatives` and are not in `excluded`. For example, `A or B` gives +A, +B and -(A and B).
 * Returns `undefined` if a test cannot be indexed.
 */
function buildTerms(alternatives: Alternatives, excluded: readonly Expr[]): AggregateTerm[] | undefined {
  if (alternatives.length === 0 || alternatives.flat().some(({ kind }) => kind === 'residual')) return undefined;
  const terms = expandToSignedConjunctions(alternatives)?.map(({ conjuncts, sign }) => ({
    path: buildAccessPath(conjuncts, () => true),
    excluded: [...excluded, ...conjuncts.flatMap((test) => (test.kind === 'exclusion' ? [test.expr] : []))],
    sign,
  }));
  return terms?.some(({ path }) => path.secondaryBound) ? undefined : terms;
}

/**
 * Returns an index query that is equivalent to `expr`, if `expr` is a `size`, `sum`, `min`, `max` or emptiness test.
 */
function buildAggregateQuery(expr: ExprOf<'call'>, level: number, context: OptimizerContext): Expr | undefined {
  const aggregate = findAggregateFunction(expr);
  if (!aggregate) return undefined;
  const [pipeline, limit] = expr.operands;
  const element = { name: 'each', type: getCollectionType(pipeline).element };
  let aggregation: Aggregation = {
    source: pipeline,
    variable: element,
    condition: TRUE,
    value: buildVariableRead(element),
    excluded: [],
  };
  while (context.levels.getLevel(aggregation.source) > 0) {
    const input = findInputAggregation(aggregation, context);
    if (!input) break;
    aggregation = input;
  }
  const { source, variable, condition, value } = aggregation;
  if (source === pipeline || source.kind === 'lookup' || !isSearchedRepeatedly(source, level, context))
    return undefined;
  context.definedness.declareElement(variable, source);
  if (!dependsOnlyOn(value, variable)) return undefined;
  const isEmptinessTest = aggregate === 'size' && expr.name !== 'size';
  const isAdditive = expr.name === 'size' || expr.name === 'sum';
  const alternatives = normalizeCondition(condition, variable, context, { source, keepsNegatedEqualities: isAdditive });
  if (alternatives.length > 1 && !isAdditive) return undefined;
  const terms = buildTerms(alternatives, aggregation.excluded);
  // `isEmpty`, `notEmpty` and a `size` that stops counting at `limit` need only a few matching elements. If the
  // condition has no inequality, a plain hash index finds them more cheaply than an index of aggregates.
  if (!terms || ((limit || isEmptinessTest) && terms.every(({ path }) => path.bounds.length === 0))) return undefined;
  const fallback = isEmptinessTest ? buildCall('size', pipeline) : expr;
  const result: Expr = {
    kind: 'aggregate',
    aggregate,
    source,
    variable,
    terms,
    value,
    fallback: isEmptinessTest
      ? { ...(fallback as ExprOf<'call'>), operands: [pipeline, buildLiteral(1, INTEGER)] }
      : expr,
    type: fallback.type,
  };
  return isEmptinessTest ? buildCall(expr.name === 'isEmpty' ? '=' : '>', result, buildLiteral(0, INTEGER)) : result;
}

/**
 * Builds an index query for the minimum or maximum (`name`) of `values`. If the index has no answer, as when `values`
 * is empty, the query evaluates `fallback`. Returns `undefined` if no index applies.
 */
function buildExtremumQuery(
  name: string,
  values: Expr,
  fallback: Expr,
  level: number,
  context: OptimizerContext,
): Expr | undefined {
  const query = buildAggregateQuery(buildCollectionCall(name, values), level, context);
  return query && { ...(query as ExprOf<'aggregate'>), fallback };
}

/**
 * Rewrites `items->sortedBy(key)->first()` to `items->select(key = minimum)->first()`, where an index gives the minimum
 * key, and likewise for `last`. The sort is stable, so both choose the same element among those with equal keys.
 */
function selectByExtremeKey(expr: ExprOf<'call'>, level: number, context: OptimizerContext): Expr | undefined {
  const [sorted] = expr.operands;
  if (sorted.kind !== 'iteration' || sorted.iterator !== 'sortedBy') return undefined;
  const { source, variable, body } = sorted;
  // Rewrite `sortedBy(body)->first()` to `select(body = minimum)->first()` only for Integer and String sort keys. A
  // Real minimum could be NaN, which `=` never matches.
  if (body.type !== INTEGER && body.type !== STRING) return undefined;
  const keys = copyExpression(buildIterationNode('collectNested', source, variable, body), new Map());
  const fallback = {
    ...replaceInput(
      expr,
      buildIteration('sortedBy', keys, (key) => key),
    ),
    type: body.type,
  };
  const query = buildExtremumQuery(expr.name === 'first' ? 'min' : 'max', keys, fallback, level, context);
  const selectByKey = (key: Expr): Expr => buildIterationNode('select', source, variable, buildCall('=', body, key));
  return query && buildLet(query, (key) => replaceInput(expr, selectByKey(key)));
}

/** Returns an expression that computes `expr` from an index of aggregates, or `undefined` if no such index applies. */
export function introduceAggregate(expr: Expr, level: number, context: OptimizerContext): Expr | undefined {
  if (expr.kind !== 'call' || !context.isImmutable) return undefined;
  if (expr.name === 'first' || expr.name === 'last') return selectByExtremeKey(expr, level, context);
  const [source] = expr.operands;
  const isExtremum = (expr.name === 'min' || expr.name === 'max') && expr.type === INTEGER;
  if (!isExtremum || source.kind !== 'call' || source.name !== 'including')
    return buildAggregateQuery(expr, level, context);
  // Compute `values->including(item)->max()` as `values->max().max(item)`.
  const [values, item] = source.operands;
  const query = buildExtremumQuery(expr.name, values, expr, level, context);
  return query && buildCall(expr.name, query, item);
}
