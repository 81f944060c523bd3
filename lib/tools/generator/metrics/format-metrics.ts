import type { Style } from '../../../engine/reporting/styled-output.js';
import { escapeSingleLine, formatCount } from '../../../engine/reporting/text-formatting.js';
import { MEASURES } from './measures.js';
import type { Metrics } from './metrics.js';

const COLUMN_HEADERS = ['   size', 'quantifiers', 'navigations', 'logical', 'depth'];

const formatRow = (cells: readonly (string | number)[], label: string): string =>
  `${cells.map((cell, index) => String(cell).padStart(COLUMN_HEADERS[index].length)).join('  ')}  ${label}`.trimEnd();

export function* formatMetrics({ count, expressions, summary }: Metrics, style: Style): Generator<string> {
  if (count === 0) return yield 'There is no OCL to measure.\n';
  yield `${style.bold(formatRow(COLUMN_HEADERS, ''))}\n`;
  for (const expression of expressions) {
    yield `${formatRow(
      MEASURES.map((measure) => expression[measure]),
      `${expression.kind} ${escapeSingleLine(expression.name)}`,
    )}\n`;
  }
  for (const statistic of ['min', 'mean', 'max', 'total'] as const) {
    const cells = MEASURES.map((measure) => summary[measure][statistic].toFixed(statistic === 'mean' ? 1 : 0));
    yield `${style.bold(formatRow(cells, statistic === 'total' ? `total of ${formatCount(count, 'expression')}` : statistic))}\n`;
  }
}
