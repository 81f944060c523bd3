// The model checker merges states that differ only in the order of objects. This file determines which collections keep
// their order nevertheless, and which OCL expressions depend on the order of a collection.
import { conforms } from '../../../../metamodel/conformance.js';
import type { Class, Feature, Type } from '../../../../metamodel/elements.js';
import { INTEGER, isOrdered, STRING } from '../../../../metamodel/types.js';
import {
  buildCall,
  buildIteration,
  buildLet,
  buildLetNode,
  buildLiteral,
  buildTuple,
} from '../../../ocl/type-checker/builders.js';
import { getFreeVariables } from '../../../ocl/type-checker/traversal.js';
import type { Expr, ExprOf, Variable } from '../../../ocl/type-checker/typed-tree.js';
import type { InitialGraph, TransitionEffects } from '../graph/initial-graph.js';

export interface PreservedOrder {
  /**
   * Whether the model checker stores the targets of `reference` in the order that they have in the input model: in
   * every state if `inAllStates` is true, otherwise in the initial state.
   */
  isListOrderPreserved(reference: Feature, inAllStates: boolean): boolean;
  /** Whether a Set of instances of the class `element` has the same iteration order in all explored states. */
  isSetOrderPreserved(element: Class): boolean;
}

export function analyzePreservedOrder(
  { state, graph, objects, graphIds }: InitialGraph,
  effects: TransitionEffects,
): PreservedOrder {
  const { fixedObjectCount, varyingCells } = graph.frame;
  const hasOnlyFixedObjects = (type: Class): boolean =>
    graph.getExtent(type.id).every((object) => object < fixedObjectCount);
  return {
    isListOrderPreserved(reference, inAllStates) {
      if (effects.orderedFeatures.has(reference)) return true;
      if (inAllStates) {
        const isConstant = !effects.mayWrite(reference) && !varyingCells.some(({ feature }) => feature === reference);
        return isConstant && hasOnlyFixedObjects(reference.owner);
      }
      const getOriginalTargets = (owner: number): unknown[] =>
        state.getTargets(objects[owner], reference).map((target) => graphIds.get(target));
      const hasOriginalOrder = (owner: number): boolean =>
        graph.getTargets(owner, reference).join() === getOriginalTargets(owner).join();
      return graph.getExtent(reference.owner.id).every(hasOriginalOrder);
    },
    isSetOrderPreserved: (element) =>
      hasOnlyFixedObjects(element) && ![...effects.createdClasses].some((type) => conforms(type, element)),
  };
}

const POSITIONAL_OPERATIONS = new Set(['first', 'last', 'at', 'indexOf', 'insertAt', 'subSequence', 'subOrderedSet']);
const COMPARISONS = new Set(['=', '<>']);
const COMMUTATIVE_OPERATIONS = new Set(['+', '*', 'max', 'min', 'xor', 'including', 'excluding', 'union']);

/**
 * Whether a value of `type` can depend on the order in which a state stores its objects. A Set or Bag of primitives
 * cannot, because it is iterated in order of value; one of objects can, because it is iterated in order of object id.
 */
export function canExposeOrder(type: Type): boolean {
  if (type.kind === 'tuple') return type.parts.some((part) => canExposeOrder(part.type));
  if (type.kind !== 'collection') return type.kind === 'map' || type.kind === 'any';
  return isOrdered(type.collection) || ['class', 'tuple'].includes(type.element.kind) || canExposeOrder(type.element);
}

export function dependsOnOrder({ name, operands, origin }: ExprOf<'call'>): boolean {
  // A `first` call without `origin` (its source location) was inserted by the type checker to navigate a to-one
  // association end, and does not count as a use of the order.
  if (POSITIONAL_OPERATIONS.has(name)) return name !== 'first' || origin !== undefined;
  return COMPARISONS.has(name) && operands.every(({ type }) => containsOrderedCollection(type));
}

function containsOrderedCollection(type: Type): boolean {
  if (type.kind === 'tuple') return type.parts.some((part) => containsOrderedCollection(part.type));
  return type.kind === 'collection' && (isOrdered(type.collection) || containsOrderedCollection(type.element));
}

/**
 * Whether the `body` of an `iterate` only combines `accumulator` with other values through a single commutative
 * operation.
 */
export function isCommutativeFold(body: Expr, accumulator: Variable): boolean {
  const operations = new Set<string>();
  const usesAccumulator = (expr: Expr): boolean => getFreeVariables(expr).has(accumulator);
  const isFoldStep = (expr: Expr): boolean => {
    if (expr.kind === 'variable') return expr.variable === accumulator;
    if (expr.kind === 'convert') return isFoldStep(expr.source);
    if (expr.kind === 'let') return !usesAccumulator(expr.value) && isFoldStep(expr.body);
    if (expr.kind === 'if') return !usesAccumulator(expr.condition) && isFoldStep(expr.then) && isFoldStep(expr.else);
    if (expr.kind !== 'call' && expr.kind !== 'logic') return false;
    const name = expr.kind === 'call' ? expr.name : expr.operator;
    const dependentOperands = expr.operands.filter(usesAccumulator);
    operations.add(name);
    return (
      (COMMUTATIVE_OPERATIONS.has(name) || name === 'and' || name === 'or') &&
      dependentOperands.length === 1 &&
      isFoldStep(dependentOperands[0])
    );
  };
  const { type } = accumulator;
  return type !== STRING && !containsOrderedCollection(type) && isFoldStep(body) && operations.size <= 1;
}

type SortedByExpr = ExprOf<'iteration'>;

export const isSortedBy = (expr: Expr): expr is SortedByExpr =>
  expr.kind === 'iteration' && expr.iterator === 'sortedBy';

const isFirstOrLast = (expr: Expr): expr is ExprOf<'call'> => expr.kind === 'call' && /^(first|last)$/.test(expr.name);

export function buildHasMultipleTest(collection: Expr): Expr {
  return buildCall('>', buildCall('size', buildCall('asSet', collection)), buildLiteral(1, INTEGER));
}

/**
 * Whether `expr`, applied to `operand`, extends a chain of the form `c->sortedBy(...)->sortedBy(...)->first().feature`.
 * If `expr` is a feature read, `operand` must be `first()` or `last()`; otherwise `operand` must be a `sortedBy`.
 */
export function continuesSortChain(expr: Expr, operand: Expr): boolean {
  return expr.kind === 'feature' ? isFirstOrLast(operand) : isSortedBy(operand);
}

/** Returns the source of `expr` if it is a `sortedBy`, `first`, `last` or feature read, and otherwise `undefined`. */
export function findChainOperand(expr: Expr): Expr | undefined {
  if (isFirstOrLast(expr)) return expr.operands[0];
  return isSortedBy(expr) || expr.kind === 'feature' ? expr.source : undefined;
}

export function replaceChainOperand(expr: Expr, source: Expr): Expr {
  return (isFirstOrLast(expr) ? { ...expr, operands: [source] } : { ...expr, source }) as Expr;
}

/**
 * Builds an OCL expression that is true if the value of `expr` depends on how `sortedBy` orders elements with equal
 * keys. `expr` is `c->sortedBy(...)`, optionally followed by `->first()` or `->last()` and then by one feature read.
 */
export function buildTieTest(expr: Expr): Expr {
  if (isSortedBy(expr)) {
    const elements = buildCall('asSet', expr);
    return buildCall(
      'not',
      buildIteration('isUnique', elements, (element) => buildSortKey(expr, element)),
    );
  }
  const selectedElement = expr.kind === 'feature' ? expr.source : expr;
  const sortedBy = findChainOperand(selectedElement) as SortedByExpr;
  const tiedElements = buildLet(buildSortKey(sortedBy, selectedElement), (keys) =>
    buildIteration('select', sortedBy, (element) => buildCall('=', buildSortKey(sortedBy, element), keys)),
  );
  return buildHasMultipleTest(
    expr === selectedElement
      ? tiedElements
      : buildIteration('collectNested', tiedElements, (element) => replaceChainOperand(expr, element)),
  );
}

/**
 * Builds the expression for the key by which a `sortedBy` call sorts `element`. For `c->sortedBy(a)->sortedBy(b)` the
 * key is the tuple of `b` and `a`, because the sort is stable and so `a` breaks the ties of `b`.
 */
function buildSortKey({ source, variable, body }: SortedByExpr, element: Expr): Expr {
  const key = buildLetNode(variable, element, body);
  if (!isSortedBy(source)) return key;
  return buildTuple([
    { name: 'key', value: key },
    { name: 'tieBreaker', value: buildSortKey(source, element) },
  ]);
}
