import { formatPosition } from '../../../metamodel/support/ocl-error.js';
import type { TestCase, TestSuite } from '../../engine/reporting/junit.js';
import type { Style } from '../../engine/reporting/styled-output.js';
import { escapeSingleLine, formatCount, formatList, formatThousands } from '../../engine/reporting/text-formatting.js';
import type { BenchmarkReport, CaseResult, PartResult, Regression } from './report.js';

const MAX_TEXT_LENGTH = 400;

const formatMilliseconds = (ms: number): string =>
  ms >= 100 ? formatThousands(Math.round(ms)) : ms.toFixed(ms >= 1 ? 2 : 3);

/** Formats a table whose first `textColumnCount` columns are left-aligned text, and the rest right-aligned numbers. */
function formatTable(style: Style, textColumnCount: number, rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map(escapeSingleLine));
  const widths = cells[0].map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  const [head, ...body] = cells.map((row) =>
    row
      .map((cell, column) => (column < textColumnCount ? cell.padEnd(widths[column]) : cell.padStart(widths[column])))
      .join('  '),
  );
  return `${[style.bold(head), ...body].join('\n')}\n\n`;
}

/** Truncates a long `text` around its first difference from `other`. */
function truncateText(text: string, other = ''): string {
  if (text.length <= MAX_TEXT_LENGTH) return text;
  let commonLength = 0;
  while (commonLength < text.length && text[commonLength] === other[commonLength]) commonLength++;
  const start = Math.max(0, commonLength - MAX_TEXT_LENGTH / 2);
  const end = start + MAX_TEXT_LENGTH;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}

function formatDetailLines({ source = '', expected = '', actual = '', message }: CaseResult): string[] {
  const verdict = [`expected: ${truncateText(expected, actual)}`, `actual:   ${truncateText(actual, expected)}`];
  return [`| ${truncateText(source)}`, ...(message?.split('\n') ?? verdict)].map(escapeSingleLine);
}

function formatRegression({ kind, earlierMs, medianMs }: Regression): string {
  return kind === 'slower'
    ? `slower, from ${formatMilliseconds(earlierMs!)} to ${formatMilliseconds(medianMs!)} ms`
    : kind;
}

const isUnsuccessful = ({ outcome }: CaseResult): boolean => outcome === 'failed' || outcome === 'error';

export function* formatBenchmarkReport(
  { parts, cases, regressions }: BenchmarkReport,
  style: Style,
): Generator<string> {
  for (const result of cases.filter(isUnsuccessful)) {
    yield `${style.red(result.outcome)} ${escapeSingleLine(`${result.part} ${result.name}  ${formatPosition(result)}`)}\n`;
    yield `${formatDetailLines(result)
      .map((line) => `  ${line}\n`)
      .join('')}\n`;
  }
  const timed = cases.flatMap(({ part, name, timing }) => {
    if (!timing) return [];
    const { loadMs, compileMs, medianMs, spreadMs, runs } = timing;
    return [[part, name, ...[loadMs, compileMs, medianMs, spreadMs].map(formatMilliseconds), formatThousands(runs)]];
  });
  if (timed.length > 0)
    yield formatTable(style, 2, [
      ['Part', 'Timed case', 'Load ms', 'Compile ms', 'Median ms', '± ms', 'Runs'],
      ...timed,
    ]);
  const rows = parts.map(({ name, title = '', cases: caseCount, passed, ms }) => [
    name,
    title,
    ...[caseCount, passed, Math.round(ms)].map(formatThousands),
  ]);
  yield formatTable(style, 2, [['Part', 'Title', 'Cases', 'Passed', 'ms'], ...rows]);
  for (const result of regressions ?? [])
    yield `${style.red('regression')} ${escapeSingleLine(`${result.part} ${result.name}`)}: ${formatRegression(result)}\n`;
  const comparison = regressions ? ` ${formatCount(regressions.length, 'regression')}.` : '';
  yield `${(cases.some(isUnsuccessful) || regressions?.length ? style.red : style.green)(formatSummary(parts) + comparison)}\n`;
}

function formatSummary(parts: readonly PartResult[]): string {
  const sumCounts = (key: 'cases' | 'passed' | 'failed' | 'errors' | 'unchecked'): number =>
    parts.reduce((total, part) => total + part[key], 0);
  const others = (
    [
      ['failed', 'failed'],
      ['errors', 'could not be run'],
      ['unchecked', 'only timed'],
    ] as const
  )
    .filter(([key]) => sumCounts(key) > 0)
    .map(([key, words]) => `${formatThousands(sumCounts(key))} ${words}`);
  return `${formatThousands(sumCounts('passed'))} of ${formatCount(sumCounts('cases'), 'case')} passed${others.length > 0 ? `; ${formatList(others)}` : ''}.`;
}

/**
 * Converts a benchmark report to JUnit-style test suites: one for each .yaml file, and one for the regressions. A
 * test's duration is the median time of its case.
 */
export function toTestSuites({ parts, cases, regressions = [] }: BenchmarkReport): TestSuite[] {
  const toTestCase = (result: CaseResult): TestCase => {
    const identity = { name: result.name, ms: result.timing?.medianMs };
    if (result.outcome === 'unchecked') return { ...identity, outcome: 'skipped', message: 'It was only timed.' };
    if (!isUnsuccessful(result)) return identity;
    const lines = formatDetailLines(result);
    const details = [formatPosition(result), ...lines].join('\n');
    return {
      ...identity,
      outcome: result.outcome === 'error' ? 'error' : 'failure',
      message: lines.slice(1).join('; '),
      details,
    };
  };
  const suites = parts.map(({ name }) => ({ name, cases: cases.filter(({ part }) => part === name).map(toTestCase) }));
  const regressed = regressions.map((result): TestCase => ({
    name: `${result.part} ${result.name}`,
    outcome: 'failure',
    message: formatRegression(result),
  }));
  return regressed.length > 0 ? [...suites, { name: 'regressions', cases: regressed }] : suites;
}
