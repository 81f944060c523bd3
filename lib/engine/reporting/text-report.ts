// The text report, for readers who know the domain but not necessarily OCL or XMI.
import { formatPosition } from '../../../metamodel/support/ocl-error.js';
import type { Explanation } from '../explanation/explanation.js';
import { groupByConstraint, groupFaultsByKind, type ConstraintGroup } from '../validation/report-groups.js';
import type { Finding, Violation } from '../validation/report.js';
import type { StreamedReport } from '../validation/streamed-report.js';
import { getIncompleteRules, getVerdict } from '../validation/verdict.js';
import { applySeverityColor, type Severity, type Style } from './styled-output.js';
import {
  escapeControlCharacters,
  escapeSingleLine,
  formatCount,
  formatList,
  formatThousands,
} from './text-formatting.js';

const STRUCTURAL_TITLES: ReadonlyMap<string, string> = new Map([
  ['multiplicity', 'Too few or too many values'],
  ['unresolved-reference', 'References that lead nowhere'],
  ['duplicate-id', 'IDs that are used twice'],
  ['duplicate-key', 'Keys that are used twice in one list'],
  ['opposite', 'Links that only one end knows of'],
  ['data-value', 'Values that their type does not allow'],
  ['duplicate-link', 'Links that are there twice'],
  ['composition', 'Parts with several wholes, or inside themselves'],
  ['subsets', 'Links that a wider association lacks'],
]);

export function getStructuralTitle(kind: string): string {
  return STRUCTURAL_TITLES.get(kind) ?? kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll('-', ' ');
}

/** Formats the last line of a report: the overall result, and how many rules and objects were checked. */
export function formatSummary(report: StreamedReport, style: Style): string {
  return [formatVerdict(report, style), ...formatCoverage(report)].join(' ');
}

function formatVerdict(report: StreamedReport, style: Style): string {
  const { objects, errors, constraints, structural } = report;
  const violations = constraints.reduce((sum, { failed }) => sum + failed, 0);
  const counts = [
    [errors.length, 'error'],
    [structural.length, 'structural fault'],
    [violations, 'violation'],
  ] as const;
  const countsText = formatList(counts.filter(([count]) => count > 0).map(([count, noun]) => formatCount(count, noun)));
  const verdict = getVerdict(report);
  const incompleteCount = getIncompleteRules(report).length;
  const missingText = `${formatCount(incompleteCount, 'rule')} ${incompleteCount === 1 ? 'needs' : 'need'} a value that only Java computes.`;
  const incomplete = incompleteCount > 0 ? [`${style.bold(style.yellow('Incomplete'))}: ${missingText}`] : [];
  if (verdict === 'incomplete')
    return [...incomplete, ...(violations > 0 ? [`${formatCount(violations, 'warning')}.`] : [])].join(' ');
  if (verdict !== 'valid') {
    const title = verdict === 'error' ? 'Faulty input' : 'Invalid';
    return [`${style.bold(style.red(title))}: ${countsText}.`, ...incomplete].join(' ');
  }
  if (objects === 0) return `${style.bold(style.yellow('No objects'))}.`;
  return `${style.bold(style.green('Valid'))}${violations > 0 ? `, with ${formatCount(violations, 'warning')}` : ''}.`;
}

function formatCoverage({ objects, constraints, unchecked, suppressed, stale = 0 }: StreamedReport): string[] {
  if (objects === 0) return ['Nothing was checked.'];
  const appliedCount = constraints.filter(({ checked }) => checked > 0).length;
  const withoutOclCount = unchecked.length - getIncompleteRules({ unchecked }).length;
  const unappliedCount = constraints.length - appliedCount;
  return [
    appliedCount > 0
      ? `${formatCount(appliedCount, 'rule')} ran on ${formatCount(objects, 'object')}.`
      : `No rule ran: only the structure of ${formatCount(objects, 'object')} was checked.`,
    unappliedCount > 0 && `${formatCount(unappliedCount, 'rule')} had no object to apply to.`,
    withoutOclCount > 0 && `${formatCount(withoutOclCount, 'rule')} could not be checked.`,
    suppressed !== undefined &&
      `Baseline: ${formatCount(suppressed, 'finding')} suppressed, ${formatCount(stale, 'stale entry', 'stale entries')}.`,
  ].filter((sentence) => sentence !== false);
}

const MAX_SOURCE_LINES = 8;
/** The column of source locations is as wide as the longest location among this many leading findings of a list. */
const MAX_MEASURED_FINDINGS = 1000;

/**
 * Yields the report as text, without `report.errors` and `report.warnings`. Lists at most `limit` structural faults of
 * each kind, such as `multiplicity`.
 */
export function* generateTextReport(report: StreamedReport, style: Style, limit = Infinity): Generator<string> {
  for (const [kind, structuralFaults] of groupFaultsByKind(report)) {
    yield formatHeading(
      'error',
      escapeSingleLine(getStructuralTitle(kind)),
      `(${formatThousands(structuralFaults.length)})`,
      style,
    );
    yield* generateFindingLines(structuralFaults.slice(0, limit), structuralFaults.length, style);
  }
  for (const group of groupByConstraint(report))
    if (group.constraint.failed > 0) yield* generateConstraintLines(group, style);
  for (const { name, reason, ...position } of report.unchecked) {
    const locationText =
      position.file === undefined ? '' : style.dim(`  ${escapeSingleLine(formatPosition(position))}`);
    yield `${style.yellow('not checked')} ${style.bold(escapeSingleLine(name))}: ${escapeSingleLine(reason)}${locationText}\n`;
  }
  yield `${report.unchecked.length > 0 ? '\n' : ''}${formatSummary(report, style)}\n`;
}

function formatHeading(severity: Severity, title: string, count: string, style: Style): string {
  return `${applySeverityColor(style, severity, severity)} ${style.bold(title)} ${count}\n`;
}

function* generateConstraintLines(
  { constraint, violations, severity }: ConstraintGroup,
  style: Style,
): Generator<string> {
  const { name, failed, checked, source, file, line } = constraint;
  yield formatHeading(
    severity,
    escapeSingleLine(name),
    `fails on ${formatThousands(failed)} of ${formatCount(checked, 'object')}`,
    style,
  );
  const lines = formatSourceLines(source);
  if (file !== undefined) lines.push(`${lines.pop()}  -- ${escapeSingleLine(formatPosition({ file, line }))}`);
  for (const text of lines) yield `  ${style.dim(`| ${text}`)}\n`;
  yield* generateFindingLines(violations, failed, style);
}

/** Splits a rule's source into lines, removes their common indentation, and truncates to `MAX_SOURCE_LINES`. */
function formatSourceLines(source: string): string[] {
  const [first, ...rest] = escapeControlCharacters(source.trim().replace(/\r\n?/g, '\n').replaceAll('\t', '  ')).split(
    /\n(?: *\n)*/,
  );
  const visibleLines = rest.slice(0, MAX_SOURCE_LINES - 1);
  const indent = Math.min(...visibleLines.map((text) => text.search(/\S/)));
  return [
    first,
    ...visibleLines.map((text) => `  ${text.slice(indent).trimEnd()}`),
    ...(rest.length > visibleLines.length ? ['  …'] : []),
  ];
}

function* generateFindingLines(
  findings: Iterable<Finding & Partial<Violation>> & { readonly length: number },
  total: number,
  style: Style,
): Generator<string> {
  const formatFindingLocation = ({ file, line, object }: Finding): string =>
    escapeSingleLine(line ? formatPosition({ file, line }) : object);
  let [width, measuredCount] = [0, 0];
  for (const finding of findings) {
    width = Math.max(width, formatFindingLocation(finding).length);
    if (++measuredCount === MAX_MEASURED_FINDINGS) break;
  }
  for (const finding of findings) {
    yield `  ${style.cyan(formatFindingLocation(finding).padEnd(width))}  ${escapeSingleLine(formatFinding(finding))}\n`;
    const { explanation, cause, message } = finding;
    if (explanation) yield* generateExplanationLines(explanation, '    ', style);
    else if (cause && cause !== message) yield `  ${' '.repeat(width)}  ${style.dim(escapeSingleLine(cause))}\n`;
  }
  const unlistedCount = total - findings.length;
  if (unlistedCount > 0 && findings.length > 0)
    yield style.dim(`  and ${formatThousands(unlistedCount)} more; --limit ${total} lists all`) + '\n';
  yield '\n';
}

function* generateExplanationLines(explanation: Explanation, indent: string, style: Style): Generator<string> {
  const { given: elementBindings, expression, value, note, because } = explanation;
  const [before, after] = [elementBindings ? `for ${elementBindings}: ` : '', note ? `  ${note}` : ''].map((text) =>
    style.dim(escapeSingleLine(text)),
  );
  yield `${indent}${before}${escapeSingleLine(expression)} ${style.dim('→')} ${style.bold(escapeSingleLine(value))}${after}\n`;
  for (const part of because) yield* generateExplanationLines(part, `${indent}  `, style);
}

export function formatFinding({ label, message }: Finding): string {
  return `${label}: ${message}`;
}

/**
 * Formats `finding` as `label: message`. Its `cause`, the summary of why the constraint failed, follows on a second
 * line unless it equals the message.
 */
export function formatFindingWithCause(finding: Finding & Partial<Violation>): string {
  const { cause, message } = finding;
  return formatFinding(finding) + (cause && cause !== message ? `\n${cause}` : '');
}
