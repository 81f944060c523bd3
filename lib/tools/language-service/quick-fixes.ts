// Turns the suggestion in the message of a diagnostic into an edit.
import type { Span } from '../../ocl/syntax/syntax-tree.js';
import { formatName } from '../../ocl/syntax/lexer.js';
import type { Diagnostic } from './service.js';

/** An edit that replaces the text from `start` to `end` with `newText`. */
export interface QuickFix extends Span {
  readonly title: string;
  readonly newText: string;
}

/**
 * The number of characters before and after a diagnostic's range that are searched for the `.`, `->` or `()` that a fix
 * changes.
 */
const MAX_CONTEXT_LENGTH = 200;

/** Returns the edit of `text` that the message of `diagnostic` suggests, if it has one. */
export function findQuickFix(
  { start, end, message }: Omit<Diagnostic, 'severity'>,
  text: string,
): QuickFix | undefined {
  const name = text.slice(start, end);
  const [before, after] = [
    text.slice(Math.max(0, start - MAX_CONTEXT_LENGTH), start),
    text.slice(end, end + MAX_CONTEXT_LENGTH),
  ];
  const replaceName = (newText: string, offset = start): QuickFix => ({
    title: `Change to '${newText}'`,
    start: offset,
    end,
    newText,
  });
  const replaceOperator = (operator: RegExp, newText: string): QuickFix | undefined => {
    const match = operator.exec(before);
    if (!match) return undefined;
    const offset = start - match[0].length;
    return { title: `Change to '${newText}'`, start: offset, end: offset + match[1].length, newText };
  };

  const suggestion = /Did you mean '([^']+)'\?/.exec(message)?.[1];
  const keyword = /Write '(\w+)' instead of '([^']+)'/.exec(message);
  if (keyword && text.startsWith(keyword[2], start))
    return { ...replaceName(keyword[1]), end: start + keyword[2].length };
  // Offer the replacement from "Did you mean ...?" only if `message` also quotes `name`, the text that the diagnostic
  // underlines. Otherwise the suggestion is meant to replace some other text.
  if (suggestion && message.includes(`'${name}'`)) {
    const lastSegmentOffset = suggestion.includes('::') ? 0 : name.lastIndexOf(':') + 1;
    return replaceName(suggestion.split('::').map(formatName).join('::'), start + lastSegmentOffset);
  }
  if (message.includes(`It is an operation: write ${name}()`)) return replaceName(`${name}()`);
  if (message.includes('Write a dot instead of the arrow')) return replaceOperator(/(->|-&gt;)\s*$/, '.');
  if (message.includes('Operations of collections take an arrow')) return replaceOperator(/(\.)\s*$/, '->');
  const parentheses = message.includes('remove the parentheses') && /^\s*\(\s*\)/.exec(after)?.[0];
  if (parentheses) return { title: 'Remove the parentheses', start: end, end: end + parentheses.length, newText: '' };
  const cast = /add (\.oclAsType\(\w+\))/.exec(message)?.[1];
  return cast ? replaceOperator(/(\.)\s*$/, `${cast}.`) : undefined;
}
