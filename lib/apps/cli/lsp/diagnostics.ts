// Converts syntax errors, type errors and validation results to LSP diagnostics.
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { DiagnosticSeverity, type Diagnostic, type Range } from 'vscode-languageserver/node';
import { formatProblem } from '../../../../metamodel/support/ocl-error.js';
import { formatThousands } from '../../../engine/reporting/text-formatting.js';
import { groupBy } from '../../../engine/validation/group-by.js';
import type { Span } from '../../../ocl/syntax/syntax-tree.js';
import type { Diagnostic as TextDiagnostic } from '../../../tools/language-service/service.js';
import { normalizePath } from './document-paths.js';
import type { ValidationMessage, ValidationResult } from './validate-request.js';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
} as const;

const MAX_DIAGNOSTICS_PER_FILE = 1000;
/** Denotes the end of a line of unknown length: LSP clamps a character index to the length of its line. */
const MAX_CHARACTER_INDEX = 2 ** 31 - 1;

export function toRange(document: TextDocument, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

export function convertTextDiagnostic(diagnostic: TextDiagnostic, document: TextDocument): Diagnostic {
  const { severity, message } = diagnostic;
  return { range: toRange(document, diagnostic), severity: SEVERITIES[severity], message, source: 'oclkit' };
}

/**
 * Converts `validationMessage` to an LSP diagnostic. Without a column, the range is the whole line, excluding its
 * indentation if `document` is given.
 */
export function convertMessage(validationMessage: ValidationMessage, document?: TextDocument): Diagnostic {
  const { line: lineNumber = 1, column, length = 1, severity, code, message } = validationMessage;
  const line = lineNumber - 1;
  const lineText = document
    ?.getText({ start: { line, character: 0 }, end: { line: line + 1, character: 0 } })
    .trimEnd();
  const start = column ? column - 1 : Math.max(0, lineText?.search(/\S/) ?? 0);
  const end = column ? start + length : (lineText?.length ?? MAX_CHARACTER_INDEX);
  const range = { start: { line, character: start }, end: { line, character: end } };
  return { range, severity: SEVERITIES[severity], code, message, source: 'oclkit' };
}

/**
 * Groups the messages of a validation by file path. If `request` is for one document instead of a whole project, only
 * that document's messages are kept, plus a warning if a load error in another file made the validation incomplete.
 */
export function groupMessagesByPath({ request, messages }: ValidationResult): Map<string, ValidationMessage[]> {
  const groups = groupBy(messages, ({ file }) => (file ? normalizePath(file) : request.path));
  if (request.options.usesProjectRules) return groups;
  const ownMessages = groups.get(request.path) ?? [];
  groups.delete(request.path);
  const isIncomplete = ({ code, severity }: ValidationMessage): boolean => !code && severity === 'error';
  const cause = [...groups.values()].flat().find(isIncomplete);
  if (cause)
    ownMessages.push({ severity: 'warning', message: `The validation is incomplete. ${formatProblem(cause)}` });
  return new Map([[request.path, ownMessages]]);
}

/** Removes duplicates, and replaces the diagnostics past `MAX_DIAGNOSTICS_PER_FILE` by one that counts them. */
export function limitDiagnostics(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const distinct = [
    ...new Map(
      diagnostics.map((entry) => [JSON.stringify([entry.range.start, entry.code, entry.message]), entry]),
    ).values(),
  ];
  const omittedCount = distinct.length - MAX_DIAGNOSTICS_PER_FILE;
  if (omittedCount <= 0) return distinct;
  const message = `Diagnostics not listed: ${formatThousands(omittedCount)}. Run 'oclkit validate' to see all.`;
  const sorted = distinct.sort((a, b) => a.severity! - b.severity!);
  return [convertMessage({ severity: 'info', message }), ...sorted.slice(0, MAX_DIAGNOSTICS_PER_FILE)];
}
