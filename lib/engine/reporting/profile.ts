import type { StreamedReport } from '../validation/streamed-report.js';
import type { Style } from './styled-output.js';
import { escapeSingleLine, formatThousands } from './text-formatting.js';

/**
 * Yields the output of the `profile` option: each rule's evaluation time, slowest first, with the lookup indexes that
 * it used and the loops that took quadratic time; then the times for loading, compiling and checking.
 */
export function* generateProfileLines({ constraints, timings }: StreamedReport, style: Style): Generator<string> {
  const formatRow = (ms: string, objects: string, name: string): string =>
    `${ms.padStart(9)}  ${objects.padStart(10)}  ${name}`;
  yield `${style.bold(formatRow('ms', 'objects', 'rule'))}\n`;
  for (const { ms, checked, name, indexes = [], quadraticLoops = [] } of constraints.toSorted((a, b) => b.ms - a.ms)) {
    yield `${formatRow(ms.toFixed(1), formatThousands(checked), escapeSingleLine(name))}\n`;
    for (const index of indexes) yield `${style.dim(formatRow('', '', `  index: ${escapeSingleLine(index)}`))}\n`;
    for (const loop of quadraticLoops) yield `${formatRow('', '', `  quadratic: ${escapeSingleLine(loop)}`)}\n`;
  }
  const { loadMs, compileMs, structureMs, checkMs } = timings;
  const phases = Object.entries({ load: loadMs, compile: compileMs, structure: structureMs, rules: checkMs });
  yield `${phases.map(([phase, ms]) => `${phase} ${ms.toFixed(1)} ms`).join(', ')}\n\n`;
}
