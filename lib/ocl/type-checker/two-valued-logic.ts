// Eclipse's `and2`, `or2`, `implies2`, `xor2` and `not2`. Only the left operand short-circuits, and a null or invalid
// operand that is evaluated makes the result invalid.
import { conforms } from '../../../metamodel/conformance.js';
import { BOOLEAN } from '../../../metamodel/types.js';
import { buildConversion, buildIf, buildLet, buildLiteral, TRUE } from './builders.js';
import type { Expr } from './typed-tree.js';

const FALSE = buildLiteral(false, BOOLEAN);
const buildStrict = (operand: Expr): Expr => buildIf(operand, TRUE, FALSE);
const buildNegation = (operand: Expr): Expr => buildIf(operand, FALSE, TRUE);

const BUILDERS = new Map<string, (...operands: Expr[]) => Expr>([
  ['not2', buildNegation],
  ['and2', (a, b) => buildIf(a, buildStrict(b), FALSE)],
  ['or2', (a, b) => buildIf(a, TRUE, buildStrict(b))],
  ['implies2', (a, b) => buildIf(a, buildStrict(b), TRUE)],
  ['xor2', (a, b) => buildLet(b, (shared) => buildIf(a, buildNegation(shared), buildStrict(shared)))],
]);

export function isTwoValuedOperator(name: string): boolean {
  return BUILDERS.has(name);
}

/**
 * Builds a call of `name`, one of Eclipse's two-valued operators `and2`, `or2`, `implies2`, `xor2` and `not2`, which
 * yield invalid if an evaluated operand is null or invalid. Returns `undefined` if the number of `operands` is wrong or
 * one is not Boolean.
 */
export function buildTwoValuedLogic(name: string, operands: readonly Expr[]): Expr | undefined {
  const build = BUILDERS.get(name)!;
  if (operands.length !== build.length || !operands.every(({ type }) => conforms(type, BOOLEAN))) return undefined;
  return build(...operands.map((operand) => buildConversion(operand, BOOLEAN)));
}
