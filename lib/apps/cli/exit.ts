// Exit statuses and failure reporting. SIGINT has no handler, so that Node stops at once even in a busy loop.
import { CommanderError } from 'commander';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { escapeControlCharacters } from '../../engine/reporting/text-formatting.js';
import type { StreamedReport } from '../../engine/validation/streamed-report.js';
import { getVerdict, isFullyChecked } from '../../engine/validation/verdict.js';
import { printDiagnostic, printJson, printProblems } from './output.js';

const EXIT_STATUS = { yes: 0, no: 1, unusable: 2 } as const;

/**
 * Sets the exit status. Call it before printing, so that the status is right even if the reader closes the pipe early.
 */
export function setExitStatus(outcome: keyof typeof EXIT_STATUS): void {
  process.exitCode = EXIT_STATUS[outcome];
}

/**
 * Sets the exit status for `report`. With `strict`, a valid report gives status 2 if a constraint was left unchecked or
 * if no constraint was evaluated.
 */
export function setReportStatus(report: StreamedReport, strict = false): void {
  const verdict = getVerdict(report);
  if (verdict === 'invalid') setExitStatus('no');
  else setExitStatus(verdict === 'valid' && (!strict || isFullyChecked(report)) ? 'yes' : 'unusable');
}

/** Reports an error that a command threw. Bad input is an `OclError`; anything else is an internal error. */
export async function reportFailure(error: unknown, format?: string): Promise<void> {
  // Commander, the argument parser, has already printed its error message or the help text.
  if (error instanceof CommanderError) return setExitStatus(error.exitCode === 0 ? 'yes' : 'unusable');
  setExitStatus('unusable');
  if (!(error instanceof OclError)) {
    const details = escapeControlCharacters((error instanceof Error && error.stack) || String(error));
    printDiagnostic(`oclkit failed through a fault of its own. Please report this:\n${details}\n`);
  } else if (format === 'json') await printJson({ errors: error.problems });
  else printProblems({ errors: error.problems });
}

/**
 * Exits quietly when a reader such as `head` closes standard output. Any other write failure, such as a full disk,
 * gives status 2.
 */
export function handleUncaughtErrors(): void {
  process.on('uncaughtException', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
    const cause = error.syscall === 'write' ? new OclError({ message: `Cannot write: ${error.message}` }) : error;
    void reportFailure(cause).finally(() => process.exit());
  });
}
