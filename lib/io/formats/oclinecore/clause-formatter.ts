// Formats OCL that is stored in EAnnotation details as OCLinEcore clauses, such as `invariant name: expression;`.
import { ParseError, scanToken } from '../../../ocl/syntax/lexer.js';
import { findExpressionEnd, getCommentTerminator, MESSAGE_TUPLE } from './embedded-ocl.js';
import { escapeName } from './name-formatter.js';

export type ClauseOwner = 'classifier' | 'feature' | 'operation';

/**
 * Returns `expression` followed by `terminator`, or `undefined` if the OCLinEcore parser would end the expression
 * elsewhere, for example at a stray `;` inside it.
 */
function terminateExpression(expression: string, terminator: ';' | ')'): string | undefined {
  const text = expression.trim() + getCommentTerminator(expression.trim()) + terminator;
  try {
    const end = findExpressionEnd(text, 0, terminator);
    return end === text.length - 1 && scanToken(text, 0).start < end ? text : undefined;
  } catch (error) {
    if (error instanceof ParseError) return undefined;
    throw error;
  }
}

function formatConstraint(head: string, value: string): string | undefined {
  const [prefix, infix, suffix] = MESSAGE_TUPLE;
  const parts =
    value.startsWith(prefix) && value.endsWith(suffix) ? value.slice(prefix.length, -suffix.length).split(infix) : [];
  const [message, condition] =
    parts.length === 2 ? [terminateExpression(parts[0], ')'), terminateExpression(parts[1], ';')] : [];
  return message && condition ? `${head}(${message}: ${condition}` : formatExpressionClause(head, value);
}

function formatExpressionClause(head: string, value: string): string | undefined {
  const expression = terminateExpression(value, ';');
  return expression && `${head}: ${expression}`;
}

/**
 * Formats the OCL annotation detail `key` = `value` as an OCLinEcore clause, such as `invariant key: value;`. Returns
 * `undefined` if no clause would be parsed back to the same detail.
 */
export function formatClause(owner: ClauseOwner, key: string, value: string): string | undefined {
  if (/[\s$]|^$/.test(key)) return undefined;
  if (owner === 'classifier') return formatConstraint(`invariant ${escapeName(key)}`, value);
  if (key === (owner === 'feature' ? 'derivation' : 'body')) return formatExpressionClause(key, value);
  const [, prefix, name] = /^(pre|post)(?:_(.+))?$/.exec(key) ?? [];
  if (owner === 'feature' || !prefix) return undefined;
  return name
    ? formatConstraint(`${prefix}condition ${escapeName(name)}`, value)
    : formatExpressionClause(`${prefix}condition`, value);
}
