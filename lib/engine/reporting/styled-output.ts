import type { Colors } from 'picocolors/types.js';
import { formatPosition, type Problem } from '../../../metamodel/support/ocl-error.js';
import { escapeControlCharacters, escapeSingleLine } from './text-formatting.js';

/** Terminal color functions. They return their argument unchanged if color is disabled. */
export type Style = Pick<Colors, 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan'>;

export type Severity = 'error' | 'warning' | 'info';

const SEVERITY_COLORS = { error: 'red', warning: 'yellow', info: 'cyan' } as const;

export function applySeverityColor(style: Style, severity: Severity, text: string): string {
  return style[SEVERITY_COLORS[severity]](text);
}

/** Formats `problem` like a compiler diagnostic: location, severity, message, and the source line with a caret. */
export function formatProblem(problem: Problem, severity: Severity, style: Style): string {
  const location = escapeSingleLine(formatPosition(problem));
  const message = escapeControlCharacters(problem.message).replaceAll('\n', '\n    ');
  const heading = `${location && `${style.bold(location)}: `}${applySeverityColor(style, severity, severity)}: ${message}\n`;
  if (!problem.excerpt) return heading;
  const [line, pointer = ''] = problem.excerpt.split('\n');
  // Escaping the control characters in the source line lengthens it, so the caret's indentation is computed from the
  // escaped text.
  const indent = ' '.repeat(escapeControlCharacters(line.slice(0, pointer.indexOf('^'))).length);
  return `${heading}    ${escapeControlCharacters(line)}\n    ${indent}${applySeverityColor(style, severity, pointer.trim())}\n`;
}
