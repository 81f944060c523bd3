// Speeds up a search such as `items->select(e | e.id = x)` by replacing `items` with an index lookup that returns only
// the elements that may match. The loop still evaluates its condition on each returned element.
import { INTEGER, isUnique } from '../../../metamodel/types.js';
import {
  buildCall,
  buildIf,
  buildIteration,
  buildLiteral,
  buildLogic,
  buildVariableRead,
  getCollectionType,
  isKindConversion,
  TRUE,
} from '../type-checker/builders.js';
import type { Expr, ExprOf, Iterator } from '../type-checker/typed-tree.js';
import { selectAccessPaths } from './access-paths.js';
import { normalizeCondition } from './conditions.js';
import type { OptimizerContext } from './context.js';
import { buildCollectionCall, removesDuplicates } from './expression-trees.js';
import { findInputSearch, isSearchedRepeatedly, replaceInput, type Search } from './pipelines.js';
import { narrowClosure } from './reachability.js';
import { mayCollectReals } from './set-order.js';

/**
 * For each iterator, the Boolean value of its body that makes an element affect the result. For example, only a false
 * body affects `forAll`, so the elements for which the body is true can be skipped.
 */
const RELEVANT_BODY_VALUE: Partial<Record<Iterator, boolean>> = {
  select: true,
  exists: true,
  one: true,
  any: true,
  forAll: false,
  reject: false,
};

const UNORDERED_ITERATORS: readonly Iterator[] = ['exists', 'forAll', 'one'];
/**
 * Collection operations over which a filter distributes, as in `a->union(b)->select(p)` =
 * `a->select(p)->union(b->select(p))`. An index lookup can therefore be applied to each operand instead of the result.
 */
const ELEMENTWISE_OPERATIONS = ['union', 'including', 'includingAll'];
const SLICE_OPERATIONS = ['subOrderedSet', 'subSequence'];
const COUNTING_OPERATIONS = ['size', 'isEmpty', 'notEmpty'];
const MEMBERSHIP_OPERATIONS = ['includes', 'excludes', 'count'];

/**
 * Returns the collection expression `search.source` with an index lookup inserted that skips elements for which
 * `search.condition` is false. In a chain such as `items->select(...)->collect(...)`, the lookup goes as close to
 * `items` as possible. Returns `undefined` if no index applies.
 */
function narrowSource(search: Search, isOrdered: boolean, level: number, context: OptimizerContext): Expr | undefined {
  const { source, variable, condition } = search;
  if (source.kind === 'lookup') return undefined;
  const reachableCandidates = narrowClosure(search, level, context);
  if (reachableCandidates) return reachableCandidates;
  const isRepeated = isSearchedRepeatedly(source, level, context);
  // If `source` depends on no loop variable or parameter, it is computed only once. Then index `source` itself rather
  // than the larger collection that it filters or maps.
  const isConstant = isRepeated && context.levels.getLevel(source) === 0;
  const narrowed = isConstant ? undefined : narrowInputs(search, isOrdered, level, context);
  if (narrowed) return narrowed;
  if (!isRepeated) return undefined;
  context.definedness.declareElement(variable, source);
  const paths = selectAccessPaths(normalizeCondition(condition, variable, context, { source }), context.isImmutable);
  return paths && { kind: 'lookup', source, variable, paths, isOrdered, type: source.type };
}

/**
 * Rewrites `search.source`, a slice of an OrderedSet such as `list->subOrderedSet(first, last)`, as `list->select(e |
 * first <= list->indexOf(e) and list->indexOf(e) <= last)`, so that it can use an index of `list`. Returns `undefined`
 * if no index of `list` can answer `search.condition`.
 */
function narrowSlice(
  search: Search & { source: ExprOf<'call'> },
  isOrdered: boolean,
  level: number,
  context: OptimizerContext,
): Expr | undefined {
  const {
    name,
    type,
    operands: [input, first, last],
  } = search.source;
  const list = isKindConversion(input) && input.name === 'asSequence' ? input.operands[0] : input;
  if (!context.isImmutable || getCollectionType(list).collection !== 'OrderedSet') return undefined;
  if (narrowSource({ ...search, source: list }, isOrdered, level, context)?.kind !== 'lookup') return undefined;
  const buildAscendingTest = (...values: Expr[]): Expr =>
    buildLogic(
      'and',
      values.slice(1).map((value, index) => buildCall('<=', values[index], value)),
    );
  const selection = buildIteration('select', list, (element) =>
    buildAscendingTest(first, buildCall('indexOf', list, element), last),
  );
  const narrowed = narrowSource({ ...search, source: selection }, isOrdered, level, context);
  const isInRange = buildAscendingTest(buildLiteral(1, INTEGER), first, last, buildCollectionCall('size', list));
  const slice = narrowed && (name === 'subSequence' ? buildCall('asSequence', narrowed) : narrowed);
  return slice && buildIf(isInRange, slice, buildLiteral(undefined, type));
}

/**
 * Rewrites the operands of the collection operation `search.source`, such as `a` and `b` in `a->union(b)`, to index
 * lookups that skip elements for which `search.condition` is false. Returns the rewritten operation, or `undefined` if
 * no operand can use an index.
 */
function narrowInputs(search: Search, isOrdered: boolean, level: number, context: OptimizerContext): Expr | undefined {
  const { source } = search;
  const isElementwise =
    source.kind === 'call' && source.type.kind === 'collection' && ELEMENTWISE_OPERATIONS.includes(source.name);
  const mergesEqualElements = isElementwise
    ? isUnique(getCollectionType(source).collection)
    : source.kind === 'call' && isKindConversion(source) && removesDuplicates(source);
  // A Set keeps the first of two equal numbers, such as 1 and 1.0. Skipping the first would make it keep the second.
  if (mergesEqualElements && mayCollectReals(source)) return undefined;
  if (isElementwise) {
    const operands = source.operands.map((operand, index) =>
      index > 0 && source.name === 'including'
        ? undefined
        : narrowSource({ ...search, source: operand }, isOrdered, level, context),
    );
    return operands.some(Boolean)
      ? { ...source, operands: operands.map((operand, index) => operand ?? source.operands[index]) }
      : undefined;
  }
  if (source.kind === 'call' && SLICE_OPERATIONS.includes(source.name))
    return narrowSlice({ ...search, source }, isOrdered, level, context);
  const inputSearch = findInputSearch(search, context);
  const input = inputSearch && narrowSource(inputSearch, isOrdered, level, context);
  return input && replaceInput(source, input);
}

export function introduceLookup(expr: Expr, level: number, context: OptimizerContext): Expr {
  if (expr.kind === 'iteration') {
    const { iterator, source, variable, body } = expr;
    const relevantValue = RELEVANT_BODY_VALUE[iterator];
    if (relevantValue === undefined) return expr;
    const search = { source, variable, condition: relevantValue ? body : buildCall('not', body) };
    const narrowed = narrowSource(search, !UNORDERED_ITERATORS.includes(iterator), level, context);
    return narrowed ? replaceInput(expr, narrowed) : expr;
  }
  if (expr.kind !== 'call' || expr.operands[0].type.kind !== 'collection') return expr;
  const [source, item] = expr.operands;
  // Use an index for `includes`, `excludes` and `count` only if `source` is likely to be recomputed on each evaluation,
  // like `items->collect(f)`; the index is then built on `items`. If the same collection is searched repeatedly, it
  // builds its own hash table at run time instead.
  const isMembership = MEMBERSHIP_OPERATIONS.includes(expr.name) && !isSearchedRepeatedly(source, level, context);
  if (!isMembership && !COUNTING_OPERATIONS.includes(expr.name)) return expr;
  const variable = { name: 'each', type: getCollectionType(source).element };
  const element = { ...buildVariableRead(variable), type: item?.type };
  const condition = isMembership ? buildCall('=', element, item) : TRUE;
  const narrowed = narrowSource({ source, variable, condition }, false, level, context);
  return narrowed ? replaceInput(expr, narrowed) : expr;
}
