// Rewrites an `iterate` that computes a sum, minimum, maximum, conjunction, disjunction or difference to the standard
// library operation with the same result, which later optimizer passes can answer from an index.
import { BOOLEAN, INTEGER } from '../../../metamodel/types.js';
import {
  buildCall,
  buildIterationNode,
  buildLogic,
  buildVariableRead,
  isKindConversion,
} from '../type-checker/builders.js';
import { containsNode, getFreeVariables, substituteVariable } from '../type-checker/traversal.js';
import type { Expr, ExprOf, Iterator, Variable } from '../type-checker/typed-tree.js';
import { buildSum, collectSummands, findComparison, isIntegerCall } from './comparisons.js';
import type { OptimizerContext } from './context.js';
import {
  canInlineLet,
  copyExpression,
  isLiteral,
  isReadOf,
  isSameExpression,
  removesDuplicates,
} from './expression-trees.js';

/** The evaluation of `body` with `variable` bound to each element of the collection `source`. */
type Loop = Pick<ExprOf<'iteration'>, 'source' | 'variable' | 'body'>;

const readsVariable = (expr: Expr, variable: Variable): boolean => getFreeVariables(expr).has(variable);

/** Builds `loop.source->iterator(body)`, with a fresh variable in place of `loop.variable`. */
function buildLoop(iterator: Iterator, { source, variable }: Loop, body: Expr): Expr {
  const copy = { ...variable };
  return buildIterationNode(
    iterator,
    source,
    copy,
    copyExpression(body, new Map([[variable, buildVariableRead(copy)]])),
  );
}

/**
 * Turns a loop over `items` with the body `if c then x else y endif` into a loop over `items->select(c)` with the body
 * `x`, if `isNeutral(y)` says that `y` does not affect the loop's result. Returns `loop` unchanged if `c` reads
 * `accumulator`, the accumulator variable of an `iterate`.
 */
function extractFilters(loop: Loop, isNeutral: (branch: Expr) => boolean, accumulator?: Variable): Loop {
  const { variable, body } = loop;
  if (body.kind !== 'if' || (accumulator && readsVariable(body.condition, accumulator))) return loop;
  const [iterator, branch] = isNeutral(body.else) ? (['select', body.then] as const) : (['reject', body.else] as const);
  if (iterator === 'reject' && !isNeutral(body.then)) return loop;
  const source = buildLoop(iterator, loop, body.condition);
  return extractFilters({ source, variable, body: branch }, isNeutral, accumulator);
}

/** Removes a conversion such as `asSequence` from `source`, unless that conversion removes duplicates. */
function stripOrdering(source: Expr): Expr {
  return isKindConversion(source) && !removesDuplicates(source) ? source.operands[0] : source;
}

/**
 * Inlines the `let`s at the start of `body` whose values are cheap to repeat: they contain no collection and no
 * user-defined call.
 */
function inlineSimpleLets(body: Expr): Expr {
  const isCostly = ({ kind, type }: Expr): boolean => kind === 'invoke' || type.kind === 'collection';
  if (body.kind !== 'let' || containsNode(body.value, isCostly) || !canInlineLet(body)) return body;
  return inlineSimpleLets(substituteVariable(body.body, body.variable, body.value));
}

/** Returns the operands other than `accumulator`, if one operand is `accumulator` and no other operand reads it. */
function findOtherOperands(operands: readonly Expr[], accumulator: Variable): Expr[] | undefined {
  const others = operands.filter((operand) => !readsVariable(operand, accumulator));
  const isAccumulated = operands.some((operand) => isReadOf(accumulator, operand));
  return isAccumulated && others.length === operands.length - 1 ? others : undefined;
}

/** Rewrites the Integer expression `if a > b then a else b endif` to `a.max(b)`, and likewise for `min`. */
function findExtremumCall(expr: Expr): Expr | undefined {
  if (expr.kind !== 'if' || !isIntegerCall(expr.condition, '<', '<=', '>', '>=')) return undefined;
  const { left, operator, right } = findComparison(expr.condition, true)!;
  const hasBranches = (a: Expr, b: Expr): boolean => isSameExpression(expr.then, a) && isSameExpression(expr.else, b);
  const selectsLeft = hasBranches(left, right);
  if (!selectsLeft && !hasBranches(right, left)) return undefined;
  return buildCall(operator.startsWith('>') === selectsLeft ? 'max' : 'min', left, right);
}

function rewriteIntegerFold(loop: Loop, accumulator: Variable, initial: Expr): Expr | undefined {
  const body = findExtremumCall(loop.body) ?? loop.body;
  if (isIntegerCall(body, 'min', 'max')) {
    const [value] = findOtherOperands(body.operands, accumulator) ?? [];
    return value && buildCall(body.name, buildCall('including', buildLoop('collectNested', loop, value), initial));
  }
  const summands = collectSummands(body, 1);
  const terms = summands.filter(({ expr }) => !readsVariable(expr, accumulator));
  const isAccumulated = summands.some(({ expr, sign }) => sign > 0 && isReadOf(accumulator, expr));
  if (!isAccumulated || terms.length !== summands.length - 1) return undefined;
  return buildCall('+', initial, buildCall('sum', buildLoop('collectNested', loop, buildSum(terms, 1))));
}

/** Rewrites a fold by `and` that starts with true to `forAll`, and one by `or` that starts with false to `exists`. */
function rewriteBooleanFold(loop: Loop, accumulator: Variable, initial: Expr): Expr | undefined {
  const { body } = loop;
  if (body.kind !== 'logic' || body.operator === 'implies' || !isLiteral(initial, body.operator === 'and'))
    return undefined;
  const tests = findOtherOperands(body.operands, accumulator);
  const iterator = body.operator === 'and' ? 'forAll' : 'exists';
  return tests && buildLoop(iterator, loop, tests.length > 1 ? buildLogic(body.operator, tests) : tests[0]);
}

/**
 * Rewrites `xs->iterate(x; acc = initial | acc->excluding(f(x)))` to `initial->excludingAll(xs->collectNested(x |
 * f(x)))`, which removes all the elements in one pass.
 */
function rewriteExclusionFold(loop: Loop, accumulator: Variable, initial: Expr): Expr | undefined {
  const { body } = loop;
  if (body.kind !== 'call' || body.name !== 'excluding' || !isReadOf(accumulator, body.operands[0])) return undefined;
  const [item] = findOtherOperands(body.operands, accumulator) ?? [];
  return item && buildCall('excludingAll', initial, buildLoop('collectNested', loop, item));
}

/** Returns an expression without `iterate` that is equivalent to `expr`, or `undefined` if none is known. */
export function rewriteFold(expr: ExprOf<'iteration'>, { definedness }: OptimizerContext): Expr | undefined {
  if (!expr.accumulator || !definedness.isDefined(expr.accumulator.initial)) return undefined;
  const { variable: accumulator, initial } = expr.accumulator;
  const loop = { ...expr, source: stripOrdering(expr.source), body: inlineSimpleLets(expr.body) };
  // `extractFilters` moves the condition of an `if` in the loop body into a `select` on the source. Skip it for a
  // Boolean accumulator: one invalid condition makes a `select` invalid, whereas a later iteration can recover from an
  // invalid accumulator, as in `invalid and false`.
  if (accumulator.type === BOOLEAN) return rewriteBooleanFold(loop, accumulator, initial);
  const filtered = extractFilters(loop, (branch) => isReadOf(accumulator, branch), accumulator);
  if (accumulator.type === INTEGER) return rewriteIntegerFold(filtered, accumulator, initial);
  return accumulator.type.kind === 'collection' ? rewriteExclusionFold(filtered, accumulator, initial) : undefined;
}

/**
 * Rewrites an Integer `sum`, `min` or `max` of a `collect` so that an index can precompute the collected values.
 * `collect(if c then x else 0 endif)->sum()` becomes `select(c)->collect(x)->sum()`, and `collect(e | e.x - y)->min()`
 * becomes `collect(e | e.x)->min() - y`. Returns `undefined` if neither rewrite applies.
 */
export function simplifyAggregatedValue(call: ExprOf<'call'>): Expr | undefined {
  const [loop] = call.operands;
  if (call.type !== INTEGER || loop.kind !== 'iteration' || loop.iterator !== 'collectNested') return undefined;
  if (call.name === 'sum') {
    const filtered = extractFilters(loop, (branch) => isLiteral(branch, 0));
    return filtered === loop ? undefined : { ...call, operands: [buildLoop('collectNested', filtered, filtered.body)] };
  }
  if (call.name !== 'min' && call.name !== 'max') return undefined;
  const summands = collectSummands(loop.body, 1);
  const terms = summands.filter(({ expr }) => readsVariable(expr, loop.variable));
  const offsets = summands.filter((summand) => !terms.includes(summand));
  if (terms.length === 0 || offsets.every(({ expr }) => getFreeVariables(expr).size === 0)) return undefined;
  return buildCall('+', { ...call, operands: [{ ...loop, body: buildSum(terms, 1) }] }, buildSum(offsets, 1));
}
