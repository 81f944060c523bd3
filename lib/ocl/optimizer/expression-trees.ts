// Utilities for typed expression trees that several optimizer passes share: counting, copying and comparing nodes.
import { conforms } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { isUnique } from '../../../metamodel/types.js';
import type { LibraryOperation } from '../stdlib/entry.js';
import { buildCall, buildVariableRead, getCollectionType, isKindConversion } from '../type-checker/builders.js';
import { forEachChild, getFreeVariables, mapChildren, substituteVariable } from '../type-checker/traversal.js';
import type { Expr, ExprOf, Variable } from '../type-checker/typed-tree.js';

/** Inlining never grows an expression past this number of nodes. */
export const MAX_INLINED_SIZE = 1000;

const nodeCounts = new WeakMap<Expr, number>();

export function countNodes(expr: Expr): number {
  return getOrCompute(nodeCounts, expr, () => {
    let nodeCount = 1;
    forEachChild(expr, (child) => (nodeCount += countNodes(child)));
    return nodeCount;
  });
}

/** Counts the reads of `variable` in `expr`. A read inside a loop or temporal operator counts `loopWeight` times. */
export function countReads(variable: Variable, expr: Expr, loopWeight = 1): number {
  if (!getFreeVariables(expr).has(variable)) return 0;
  let readCount = Number(expr.kind === 'variable');
  forEachChild(expr, (child, boundVariables) => {
    const isRepeated = (expr.kind === 'iteration' && boundVariables.length > 0) || expr.kind === 'temporal';
    readCount += countReads(variable, child, loopWeight) * (isRepeated ? loopWeight : 1);
  });
  return readCount;
}

/** Whether the body of the `let` has at most `MAX_INLINED_SIZE` nodes after `value` is substituted for `variable`. */
export function canInlineLet({ variable, value, body }: ExprOf<'let'>): boolean {
  return countNodes(body) + countReads(variable, body) * countNodes(value) <= MAX_INLINED_SIZE;
}

/**
 * Returns a copy of `expr` in which each variable that is a key of `values` is replaced by its mapped expression. Each
 * `let` and loop of the copy gets fresh variables, so nesting one copy in another cannot capture a variable.
 */
export function copyExpression(expr: Expr, values: ReadonlyMap<Variable, Expr>): Expr {
  if (expr.kind === 'variable') return values.get(expr.variable) ?? expr;
  if (expr.kind !== 'let' && expr.kind !== 'iteration')
    return mapChildren(expr, (child) => copyExpression(child, values));
  const variable = { ...expr.variable };
  const bodyValues = new Map(values).set(expr.variable, buildVariableRead(variable));
  const copy = mapChildren(expr, (child, boundVariables) =>
    copyExpression(child, boundVariables.length > 0 ? bodyValues : values),
  ) as typeof expr;
  if (copy.kind !== 'iteration' || !copy.accumulator) return { ...copy, variable };
  const accumulator = { ...copy.accumulator.variable };
  const body = substituteVariable(copy.body, copy.accumulator.variable, buildVariableRead(accumulator));
  return { ...copy, variable, body, accumulator: { ...copy.accumulator, variable: accumulator } };
}

/**
 * Whether `a` and `b` are structurally equal trees of variables, literals, navigations, calls and casts. Any other
 * node, such as a `let` or an iteration, equals only itself.
 */
export function isSameExpression(a: Expr, b: Expr): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind || ('atPre' in a && a.atPre) || ('atPre' in b && b.atPre)) return false;
  const identity = findNodeIdentity(a);
  if (identity === undefined || identity !== findNodeIdentity(b)) return false;
  const [left, right] = [a, b].map(listChildren);
  return left.length === right.length && left.every((child, index) => isSameExpression(child, right[index]));
}

function findNodeIdentity(expr: Expr): unknown {
  switch (expr.kind) {
    case 'literal':
      return expr.value;
    case 'variable':
      return expr.variable;
    case 'feature':
      return expr.feature;
    case 'invoke':
      return expr.routine;
    case 'call':
      return expr.overload.operation;
    case 'part':
      return expr.index;
    case 'reflect':
      return expr.query;
    case 'convert':
    case 'cast':
      return expr.type;
    default:
      return undefined;
  }
}

function listChildren(expr: Expr): Expr[] {
  const children: Expr[] = [];
  forEachChild(expr, (child) => children.push(child));
  return children;
}

/** Whether `expr` is an unchecked conversion to a subclass, which is safe only inside the type test that guards it. */
export function isDowncast(expr: Expr): boolean {
  return expr.kind === 'convert' && expr.type.kind === 'class' && !conforms(expr.source.type, expr.type);
}

/** Returns `x` if `expr` is a collection literal of exactly one element, such as `Set{x}`. */
export function findSingletonElement(expr: Expr | undefined): Expr | undefined {
  return expr?.kind === 'collection' && expr.parts.length === 1 && !expr.parts[0].last
    ? expr.parts[0].first
    : undefined;
}

export function isLiteral(expr: Expr, value: unknown): boolean {
  return expr.kind === 'literal' && expr.value === value;
}

/**
 * Whether `expr` has no free variable other than the loop variable `variable`, so that an index can precompute `expr`
 * for each element of the loop.
 */
export function dependsOnlyOn(expr: Expr, variable: Variable): boolean {
  return [...getFreeVariables(expr)].every((freeVariable) => freeVariable === variable);
}

export function isReadOf(variable: Variable, expr: Expr): boolean {
  return expr.kind === 'variable' && expr.variable === variable;
}

/** Whether the collection operation `call` turns a collection that may have duplicates into a Set or OrderedSet. */
export function removesDuplicates(call: ExprOf<'call'>): boolean {
  return isUnique(getCollectionType(call).collection) && !isUnique(getCollectionType(call.operands[0]).collection);
}

export function stripKindConversions(expr: Expr): Expr {
  return isKindConversion(expr) ? stripKindConversions(expr.operands[0]) : expr;
}

/**
 * Builds a call that the standard library does not offer: `operation` applied to `operand`, with a result of `type`.
 */
export function buildInternalCall(name: string, operation: LibraryOperation, operand: Expr, type: Type): Expr {
  const overload = {
    operation,
    operandTypes: [operand.type],
    acceptsNull: [false],
    type,
    returnsElement: false,
    preservesSourceType: false,
  };
  return { kind: 'call', name, overload, operands: [operand], type };
}

export function isClosure(expr: Expr): expr is ExprOf<'iteration'> & { iterator: 'closure' } {
  return expr.kind === 'iteration' && expr.iterator === 'closure';
}

/**
 * Builds `source->name()` for an operation on any collection, such as `size`. Unlike `buildCall`, it does not convert
 * `source` to the abstract Collection type, which would hide `source` from later passes and the code generator.
 */
export function buildCollectionCall(name: string, source: Expr): ExprOf<'call'> {
  return { ...(buildCall(name, source) as ExprOf<'call'>), operands: [source] };
}

/**
 * Returns the `closure` call in `source`, ignoring trailing conversions such as `->asSet()`. Returns `undefined` unless
 * there is such a call, it iterates over objects, and its body reads no variable other than its iterator.
 */
export function findClosure(source: Expr): ExprOf<'iteration'> | undefined {
  const expr = stripKindConversions(source);
  if (!isClosure(expr) || expr.variable.type.kind !== 'class') return undefined;
  return dependsOnlyOn(expr.body, expr.variable) ? expr : undefined;
}
