// OCL leaves the order of a Set or Bag unspecified. This file rewrites expressions so that each conversion of a Set or
// Bag of objects to a list takes its order from an `OrderChooser`, through which the model checker tries every order.
import type { Type } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { createCollectionType, isOrdered } from '../../../../metamodel/types.js';
import { Collection, type Value } from '../../../../metamodel/values.js';
import type { HostRoutine } from '../../../engine/constraints/host-routine.js';
import { serializeKey } from '../../../ocl/runtime/equality.js';
import { throwOclError } from '../../../ocl/runtime/errors.js';
import { getOrderedItems } from '../../../ocl/runtime/ordering.js';
import {
  buildIteration,
  buildIterationNode,
  buildLet,
  getCollectionType,
  isKindConversion,
  TRUE,
} from '../../../ocl/type-checker/builders.js';
import { createRoutine } from '../../../ocl/type-checker/routines.js';
import { mapChildren } from '../../../ocl/type-checker/traversal.js';
import type { Expr, ExprOf } from '../../../ocl/type-checker/typed-tree.js';
import { isCommutativeFold } from '../checking/order-analysis.js';
import type { OrderChooser } from './order-chooser.js';

const ORDER_INDEPENDENT_CALLS = /^(size|isEmpty|notEmpty|(in|ex)cludes(All)?|count|asSet|asBag)$/;
const ORDER_INDEPENDENT_ITERATORS = /^(forAll|exists|one|isUnique)$/;
/** The operations that add the elements of their argument to their source. */
const CONCATENATING_CALLS = /^(union|includingAll|appendAll|prependAll)$/;

export function canHoldObjects(type: Type | undefined): boolean {
  if (type?.kind === 'collection') return canHoldObjects(type.element);
  if (type?.kind === 'tuple') return type.parts.some((part) => canHoldObjects(part.type));
  return type?.kind === 'class' || type?.kind === 'any';
}

/**
 * Whether `type` is an unordered collection that can contain objects. A Set or Bag of primitives does not count,
 * because it is always iterated in order of value.
 */
export function hasUnspecifiedOrder(type: Type): boolean {
  return type.kind === 'collection' && !isOrdered(type.collection) && canHoldObjects(type.element);
}

/**
 * Returns the first `count` items of `collection`, by default all, in the order that `chooser` is currently trying. A
 * Sequence or OrderedSet is returned whole, in its own order.
 */
export function chooseItemOrder(chooser: OrderChooser, collection: Collection, count?: number): readonly Value[] {
  return isOrdered(collection.kind) ? collection.items : chooser.orderItems(getOrderedItems(collection), count);
}

function isListConversion(expr: Expr): expr is ExprOf<'call'> {
  return isKindConversion(expr) && !hasUnspecifiedOrder(expr.type) && hasUnspecifiedOrder(expr.operands[0].type);
}

/**
 * Builds an OCL expression that calls the JavaScript function `computeItems` on the values of the collection
 * expressions `operands`, and yields the returned items as a Sequence.
 */
function buildHostCall(operands: readonly Expr[], computeItems: (...values: Collection[]) => readonly Value[]): Expr {
  const type = createCollectionType('Sequence', getCollectionType(operands[0]).element);
  const details = { kind: 'operation', name: 'chooseOrder', owner: operands[0].type, type, isAbstract: true } as const;
  const routine: HostRoutine = {
    ...createRoutine(details, () => throwOclError('chooseOrder has no OCL body.')),
    link:
      () =>
      (...values) =>
        new Collection('Sequence', computeItems(...(values as Collection[]))),
  };
  return { kind: 'invoke', routine, operands, atPre: false, type };
}

/**
 * Rewrites `root` so that, wherever the order of a Set or Bag affects the result, the order comes from `chooser`, which
 * supplies a different one on each re-evaluation.
 */
export function insertOrderChoices(root: Expr, chooser: OrderChooser): Expr {
  const buildChoice = (collection: Expr, count?: number): Expr =>
    buildHostCall([collection], (value) => chooseItemOrder(chooser, value, count));

  /**
   * Prepares `items` for a `sortedBy` whose sort keys are `keys`. Only the order among items with equal keys survives
   * the stable sort, so `chooser` permutes only within each group of equal keys.
   */
  const orderTies = (items: Collection, keys: Collection): Value[] => {
    const groups = new Map<string, Value[]>();
    items.items.forEach((item, index) => getOrCompute(groups, serializeKey(keys.items[index]), () => []).push(item));
    return [...groups.values()].flatMap((group) => chooser.orderItems(group));
  };

  const buildNestedChoices = (collection: Expr): Expr => {
    const ordered = hasUnspecifiedOrder(collection.type) ? buildChoice(collection) : collection;
    const { element } = getCollectionType(ordered);
    return element.kind === 'collection' && canHoldObjects(element)
      ? buildIteration('collectNested', ordered, buildNestedChoices)
      : ordered;
  };

  const visitIteration = (expr: ExprOf<'iteration'>, conversion: ExprOf<'call'>): Expr => {
    const { iterator, variable, accumulator } = expr;
    const visited = mapChildren(expr, (child) =>
      child === conversion ? mapChildren(child, visitExpr) : visitExpr(child),
    ) as ExprOf<'iteration'> & { source: ExprOf<'call'> };
    if (ORDER_INDEPENDENT_ITERATORS.test(iterator)) return visited;
    if (accumulator && isCommutativeFold(expr.body, accumulator.variable)) return visited;
    const { source, body } = visited;
    const replaceCollection = (collection: Expr): Expr => ({ ...source, operands: [collection] });
    if (iterator === 'any') {
      const matches = buildIterationNode('select', source.operands[0], variable, body);
      return { ...visited, source: replaceCollection(buildChoice(matches, 1)), body: TRUE };
    }
    if (iterator !== 'sortedBy' || getCollectionType(source.operands[0]).collection === 'Collection')
      return { ...visited, source: replaceCollection(buildChoice(source.operands[0])) };
    const buildTieChoices = (list: Expr): Expr =>
      buildHostCall([list, buildIterationNode('collectNested', list, variable, body)], orderTies);
    return { ...visited, source: replaceCollection(buildLet(source, buildTieChoices)) };
  };

  const visitCall = (expr: ExprOf<'call'>): Expr => {
    const [source, ...args] = expr.operands;
    if (isListConversion(source) && (expr.name === 'first' || ORDER_INDEPENDENT_CALLS.test(expr.name))) {
      const collection = visitExpr(source.operands[0]);
      const operands = [expr.name === 'first' ? buildChoice(collection, 1) : collection];
      return { ...expr, operands: [{ ...source, operands }, ...args.map(visitExpr)] };
    }
    const operands = expr.operands.map(visitExpr);
    const { name, type } = expr;
    if (type.kind !== 'collection' || type.collection === 'Set' || type.collection === 'Bag')
      return { ...expr, operands };
    if (isListConversion(expr)) operands[0] = buildChoice(operands[0]);
    else if (name === 'flatten' && isOrdered(type.collection)) operands[0] = buildNestedChoices(operands[0]);
    else if (CONCATENATING_CALLS.test(name) && hasUnspecifiedOrder(args[0].type))
      operands[1] = buildChoice(operands[1]);
    return { ...expr, operands };
  };

  function visitExpr(expr: Expr): Expr {
    if (expr.kind === 'call' && expr.operands.length > 0) return visitCall(expr);
    if (expr.kind === 'iteration' && isListConversion(expr.source)) return visitIteration(expr, expr.source);
    return mapChildren(expr, visitExpr);
  }
  return visitExpr(root);
}
