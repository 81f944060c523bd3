// `OclError` and the helpers that catch it. This file must not import npm packages, because it is part of the runtime
// library of the contract-checking modules that `oclkit compile` generates.
import type { Position } from './source.js';

/** The error thrown for invalid input. Any other exception indicates a bug in oclkit. */
export class OclError extends Error {
  /** The diagnostics that caused the error. `message` has one line for each. */
  readonly problems: readonly Problem[];

  /**
   * Creates an error from one or more diagnostics.
   * @param problems The diagnostics to report.
   */
  constructor(...problems: Problem[]) {
    super(problems.map(formatProblem).join('\n'));
    this.name = 'OclError';
    this.problems = problems;
  }
}

/**
 * Formats a position as `file:line:column`, omitting missing parts. Editors and terminals render this form as a link.
 */
export function formatPosition({ file, line, column }: Omit<Problem, 'message'>): string {
  return [file, line, column].filter((part) => part !== undefined).join(':');
}

export function formatProblem(problem: Problem): string {
  const position = formatPosition(problem);
  return position ? `${position}: ${problem.message}` : problem.message;
}

/** A diagnostic about the input: an error or a warning, with its source position if known. */
export interface Problem extends Partial<Position> {
  /** The description of the problem, without its position. */
  readonly message: string;
  /** Two lines: the offending source line, and carets under the offending characters. */
  readonly excerpt?: string;
  /** The length, in characters, of the source text that the problem refers to. */
  readonly length?: number;
}

/**
 * Returns the result of `action`. If it throws an `OclError`, appends the problems to `errors` and returns `undefined`.
 */
export function collectErrors<T>(errors: Problem[], action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof OclError)) throw error;
    errors.push(...error.problems);
    return undefined;
  }
}

/** Runs `action` and returns the problems of the `OclError` that it throws, or an empty array. */
export function captureProblems(action: () => unknown): readonly Problem[] {
  const problems: Problem[] = [];
  collectErrors(problems, action);
  return problems;
}

/**
 * Returns the result of `action`, or `undefined` if it throws an `OclError`. For errors that are irrelevant or reported
 * elsewhere.
 */
export function tryOrUndefined<T>(action: () => T): T | undefined {
  return collectErrors([], action);
}
