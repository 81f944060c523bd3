// A Set stores its elements in insertion order. Operations such as `any` and `iterate` sort them first, so that order
// affects only Reals: a `sum` rounds after each term, and of two equal numbers, such as 1 and 1.0, a Set keeps the first.
import type { Type } from '../../../metamodel/elements.js';
import { EXACT_REAL, REAL } from '../../../metamodel/types.js';
import { containsNode } from '../type-checker/traversal.js';
import type { Expr } from '../type-checker/typed-tree.js';

/** Whether `type` is `OclAny` or a USE `dataType`, whose values are assumed to contain values of any other type. */
const isOpaque = (type: Type): boolean => type.kind === 'any' || (type.kind === 'tuple' && !!type.definition);

/** Whether `predicate` may be true for `type`, or for the type of an element, tuple part, map key or map value in it. */
function mayContainType(type: Type, predicate: (type: Type) => boolean): boolean {
  if (predicate(type) || isOpaque(type)) return true;
  if (type.kind === 'collection') return mayContainType(type.element, predicate);
  if (type.kind === 'tuple') return type.parts.some((part) => mayContainType(part.type, predicate));
  return type.kind === 'map' && (mayContainType(type.key, predicate) || mayContainType(type.value, predicate));
}

/** Whether `expr` is a collection whose elements may be or contain Reals. */
export function mayCollectReals({ type }: Expr): boolean {
  return type.kind === 'collection' && mayContainType(type, (part) => part === REAL || part === EXACT_REAL);
}

function mayContainCollection(expr: Expr): boolean {
  if (expr.kind === 'convert') return mayContainCollection(expr.source);
  return mayContainType(expr.type, ({ kind }) => kind === 'collection');
}

/**
 * Whether the stored order of a Set that `root` computes can affect a result. It can if `root` has a collection of
 * Reals, or passes a collection to code that may compute one: its caller or an operation.
 */
export function mayDependOnSetOrder(root: Expr): boolean {
  const observesOrder = (node: Expr): boolean =>
    mayCollectReals(node) || (node.kind === 'invoke' && node.operands.some(mayContainCollection));
  return mayContainCollection(root) || containsNode(root, observesOrder);
}
