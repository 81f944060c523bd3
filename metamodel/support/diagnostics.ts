// Creates and collects diagnostics with source positions and excerpts.
import type { Problem } from './ocl-error.js';
import { getLineText, getPosition, type SourceLocation } from './source.js';

/** Accumulates the diagnostics of readers and checkers, so that one run can report all of them. */
export interface ProblemCollector {
  readonly errors: Problem[];
  readonly warnings: Problem[];
}

const EXCERPT_MARGIN = 60;

/** Creates a diagnostic with the position and source excerpt of the `length` characters at `location`. */
export function createProblem(location: SourceLocation | undefined, message: string, length = 1): Problem {
  if (!location) return { message };
  const position = getPosition(location);
  const line = getLineText(location.source, position.line).replaceAll('\t', ' ');
  const columnIndex = position.column - 1;
  const before =
    columnIndex > EXCERPT_MARGIN
      ? `…${line.slice(columnIndex - EXCERPT_MARGIN, columnIndex)}`
      : line.slice(0, columnIndex).trimStart();
  const after =
    line.length - columnIndex > EXCERPT_MARGIN
      ? `${line.slice(columnIndex, columnIndex + EXCERPT_MARGIN)}…`
      : line.slice(columnIndex);
  const pointer = ' '.repeat(before.length) + '^'.repeat(Math.max(1, Math.min(length, after.length)));
  return { message, ...position, length, excerpt: `${before}${after}\n${pointer}` };
}
