// Results go to standard output or a file; problems and progress go to standard error.
import picocolors from 'picocolors';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { generateJson } from '../../engine/reporting/json.js';
import { formatProblem, type Style } from '../../engine/reporting/styled-output.js';

/** Output text, whole or in chunks, so that it need not fit in memory. */
export type Content = string | Iterable<string>;

const BLOCK_SIZE = 1 << 16;

export const PLAIN: Style = picocolors.createColors(false);

/** Returns a colored style if `stream` is a color terminal. NO_COLOR and FORCE_COLOR override that. */
export function getStyle(stream: NodeJS.WriteStream): Style {
  const isForced = !['0', 'false', undefined].includes(process.env.FORCE_COLOR);
  return picocolors.createColors(isForced || (stream.isTTY === true && stream.hasColors()));
}

/** Prints `content` unescaped. Pass user-supplied text through `escapeControlCharacters` first. */
export async function print(content: Content): Promise<void> {
  for (const block of toBlocks(content)) {
    if (!process.stdout.write(block)) await new Promise((resolve) => process.stdout.once('drain', resolve));
  }
}

export function printJson(value: unknown): Promise<void> {
  return print(generateJson(value));
}

/**
 * Prints to standard error. If that fails, the command continues, because it may still have a file to write. A closed
 * pipe does not affect the exit status; any other failure, such as a full disk, makes it 2.
 */
export function printDiagnostic(text: string): void {
  if (!process.stderr.listeners('error').includes(handleDiagnosticError))
    process.stderr.on('error', handleDiagnosticError);
  process.stderr.write(text);
}

function handleDiagnosticError({ code }: NodeJS.ErrnoException): void {
  if (code === 'EPIPE' || process.listeners('exit').includes(setWriteFailureStatus)) return;
  process.on('exit', setWriteFailureStatus);
}

function setWriteFailureStatus(): void {
  process.exitCode = 2;
}

export function printProblems(problems: { errors?: readonly Problem[]; warnings?: readonly Problem[] }): void {
  const { errors = [], warnings = [] } = problems;
  for (const warning of warnings) printDiagnostic(formatProblem(warning, 'warning', getStyle(process.stderr)));
  for (const error of errors) printDiagnostic(formatProblem(error, 'error', getStyle(process.stderr)));
}

/** Writes a file atomically, or prints if `path` is `undefined`. */
export async function writeOutput(path: string | undefined, content: Content): Promise<void> {
  if (path === undefined) return print(content);
  const { replaceFile } = await import('./replace-file.js');
  await replaceFile(path, toBlocks(content));
}

function* toBlocks(content: Content): Generator<string> {
  let block = '';
  for (const chunk of typeof content === 'string' ? [content] : content) {
    block += chunk;
    if (block.length < BLOCK_SIZE) continue;
    yield block;
    block = '';
  }
  if (block) yield block;
}
