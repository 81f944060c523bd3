// Rewrites typed expressions for evaluation on JavaScript objects, which are mutable, may be malformed, and may have no
// known class.
import { conforms } from '../../../metamodel/conformance.js';
import { isMany, isReference } from '../../../metamodel/elements.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { ANY } from '../../../metamodel/types.js';
import { optimizeExpression } from '../../ocl/optimizer/optimizer.js';
import { js } from '../../ocl/stdlib/code.js';
import type { Dialect } from '../../ocl/stdlib/dialect.js';
import { mapChildren } from '../../ocl/type-checker/traversal.js';
import { getExprLocation, type Expr, type Variable } from '../../ocl/type-checker/typed-tree.js';
import { buildIntrinsicCall } from './intrinsics.js';

/** Wraps `source` so that it is evaluated at most once per function call. */
const buildCachedExpr = (source: Expr): Expr => ({ kind: 'cached', source, type: source.type });

export function lowerExpr(original: Expr): Expr {
  const expr = mapChildren(original, lowerExpr);
  // The generated module does not record the packages of classes, so it cannot compute `qualifiedName`.
  if (expr.kind === 'call' && expr.name === 'qualifiedName')
    throw new OclError(createProblem(getExprLocation(expr), 'Contracts do not support qualifiedName. Use name.'));
  // Evaluate `allInstances()` only once per call of the generated function. Hash indexes are cached per collection
  // object, so a lookup in the instances inside a loop can then reuse one index.
  if (expr.kind === 'extent') return buildCachedExpr(expr);
  if (expr.kind === 'test' && expr.source.type.kind === 'class') {
    const { type } = expr.source;
    const isStaticallyTrue = expr.exact
      ? type === expr.target && type.descendants.length === 1
      : conforms(type, expr.target);
    return isStaticallyTrue ? { ...expr, target: ANY, exact: false } : expr;
  }
  // The JavaScript array of a unique feature may wrongly contain duplicates, which are detected only when the whole
  // array is converted to an OCL collection. Rewrite `x.feature->asSet()` as `let c = x.feature in c->asSet()`, because
  // initializing the variable forces that conversion.
  if (expr.kind === 'call' && /^as(Ordered)?Set$/.test(expr.name) && expr.operands[0].kind === 'feature') {
    const [source] = expr.operands;
    const variable = { name: 'collection', type: source.type };
    const operands: Expr[] = [{ kind: 'variable', variable, type: source.type }];
    return { kind: 'let', variable, value: source, body: { ...expr, operands }, type: expr.type };
  }
  return expr;
}

/**
 * Rewrites `self.references->including(object)` to push `object` onto the collection instead of copying it. This is
 * safe because reading `self.references` already returns a fresh copy of the JavaScript array. Returns any other `expr`
 * unchanged.
 */
export function lowerInclusion(expr: Expr, self: Variable): Expr {
  if (expr.kind !== 'call' || expr.name !== 'including') return expr;
  const [list, element] = expr.operands;
  if (list.kind !== 'feature' || list.source.kind !== 'variable' || list.source.variable !== self) return expr;
  const { feature } = list;
  if (!isMany(feature) || !isReference(feature) || feature.unsettable || element.type.kind !== 'class') return expr;
  return buildIntrinsicCall('including', expr.type, expr.operands, (emitter) => {
    const collection = emitter.emitValue(list).code;
    const object = emitter.emitValue(element).code;
    const append = js`${collection}.items.push(${object});`;
    emitter.writeLine(feature.unique ? js`if (!${collection}.items.includes(${object})) ${append}` : append);
    return { code: collection, containsNull: true };
  });
}

/**
 * Runs the OCL optimizer on `body`, and then adapts the result to JavaScript objects with `lowerExpr`. The optimizer
 * must assume that objects change between evaluations and that any property read can fail.
 */
export function optimizeAndLower(body: Expr, parameters: readonly Variable[], dialect: Dialect): Expr {
  return lowerExpr(
    optimizeExpression(body, parameters, { repetition: 'once', dialect, isImmutable: false, readsOneState: false }),
  );
}
