// Rearranges inequalities, so that one side depends only on a loop variable and can be the key of a sorted index.
import { BOOLEAN, INTEGER } from '../../../metamodel/types.js';
import type { ComparisonOperator } from '../runtime/sorted-index.js';
import { buildCall, buildLiteral } from '../type-checker/builders.js';
import { getFreeVariables } from '../type-checker/traversal.js';
import type { Expr, ExprOf, Variable } from '../type-checker/typed-tree.js';
import { dependsOnlyOn } from './expression-trees.js';

export interface Comparison {
  readonly left: Expr;
  readonly operator: ComparisonOperator;
  readonly right: Expr;
}

const NEGATED = { '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const;
const MIRRORED = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' } as const;

/**
 * Returns the operands and operator of `call` if it is `<`, `<=`, `>` or `>=`. If `isPositive` is false, negates the
 * operator: `a < b` gives `a >= b`. Both are false for NaN, so an index that uses the result must not skip an element
 * because of a comparison with NaN.
 */
export function findComparison({ name, operands }: ExprOf<'call'>, isPositive: boolean): Comparison | undefined {
  const [left, right] = operands;
  if (!Object.hasOwn(NEGATED, name) || left.type.kind !== 'datatype' || left.type === BOOLEAN) return undefined;
  const operator = name as ComparisonOperator;
  return { left, operator: isPositive ? operator : NEGATED[operator], right };
}

function mirrorComparison({ left, operator, right }: Comparison): Comparison {
  return { left: right, operator: MIRRORED[operator], right: left };
}

interface Summand {
  readonly expr: Expr;
  readonly sign: number;
}

export function isIntegerCall(expr: Expr, ...names: string[]): expr is ExprOf<'call'> & { type: typeof INTEGER } {
  return expr.kind === 'call' && names.includes(expr.name) && expr.operands.every(({ type }) => type === INTEGER);
}

/** Splits the Integer expression `expr` at each `+` and `-`. `sign`, 1 or -1, is the factor of `expr` itself. */
export function collectSummands(expr: Expr, sign: number): Summand[] {
  if (!isIntegerCall(expr, '+', '-')) return [{ expr, sign }];
  const isNegated = (index: number): boolean => expr.name === '-' && index === expr.operands.length - 1;
  return expr.operands.flatMap((operand, index) => collectSummands(operand, isNegated(index) ? -sign : sign));
}

/** Builds the sum of `summands`, multiplied by `factor`, which is 1 or -1. */
export function buildSum(summands: readonly Summand[], factor: number): Expr {
  const startsPositive = summands.length > 0 && summands[0].sign === factor;
  return summands
    .slice(Number(startsPositive))
    .reduce(
      (sum, { expr, sign }) => buildCall(sign === factor ? '+' : '-', sum, expr),
      startsPositive ? summands[0].expr : buildLiteral(0, INTEGER),
    );
}

/**
 * Moves the terms that depend on `variable` to the left side, and the others to the right. Only Integer sums are split,
 * because their arithmetic is exact.
 */
export function isolateVariable(comparison: Comparison, variable: Variable): Comparison {
  const { left, operator, right } = comparison;
  const usesVariable = (expr: Expr): boolean => getFreeVariables(expr).has(variable);
  if (!usesVariable(left) && usesVariable(right)) return isolateVariable(mirrorComparison(comparison), variable);
  if (left.type !== INTEGER || right.type !== INTEGER) return comparison;
  if (!usesVariable(left) || (dependsOnlyOn(left, variable) && !usesVariable(right))) return comparison;
  const summands = [...collectSummands(left, 1), ...collectSummands(right, -1)];
  const keys = summands.filter(({ expr }) => usesVariable(expr));
  const probes = summands.filter(({ expr }) => !usesVariable(expr));
  const { sign } = keys[0];
  return {
    left: buildSum(keys, sign),
    operator: sign > 0 ? operator : MIRRORED[operator],
    right: buildSum(probes, -sign),
  };
}

/**
 * Splits a comparison of an Integer `abs`, `max` or `min` into two, as `a.max(b) < c` into `a < c and b < c`. The
 * result is equivalent unless `comparison` is invalid.
 */
export function splitComparison(comparison: Comparison): { operator: 'and' | 'or'; operands: Expr[] } | undefined {
  for (const { left, operator, right } of [comparison, mirrorComparison(comparison)]) {
    if (!isIntegerCall(left, 'abs', 'max', 'min') || right.type !== INTEGER) continue;
    const [first, second = buildCall('-', first)] = left.operands;
    const operands = [first, second].map((operand) => buildCall(operator, operand, right));
    return { operator: operator.startsWith('<') === (left.name !== 'min') ? 'and' : 'or', operands };
  }
  return undefined;
}
