import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { ignoreOclError } from '../../../ocl/runtime/errors.js';
import { setExitStatus } from '../exit.js';
import { print, printProblems, writeOutput } from '../output.js';
import type { ReplSession } from './repl-session.js';

const HISTORY_SIZE = 1000;

/** Reads and executes lines until the input ends. If the input is not a terminal, any error gives exit status 2. */
export async function runRepl(session: ReplSession): Promise<void> {
  const terminal = process.stdin.isTTY && process.stdout.isTTY;
  const historyFile = process.env.OCLKIT_HISTORY ?? join(homedir(), '.oclkit_history');
  let pending = '';
  let saving = Promise.resolve();
  const lines = createInterface({
    input: process.stdin,
    output: terminal ? process.stdout : undefined,
    completer: (line: string) => session.completeInput(pending + line),
    history: terminal && existsSync(historyFile) ? readFileSync(historyFile, 'utf8').split('\n').filter(Boolean) : [],
    historySize: HISTORY_SIZE,
    removeHistoryDuplicates: true,
  });
  const showPrompt = (): void => {
    lines.setPrompt(pending ? '... '.padStart(session.prompt.length) : session.prompt);
    lines.prompt();
  };
  const executeInput = async (input: string): Promise<void> => {
    pending = '';
    // Leave raw mode, so that Ctrl+C can interrupt a long evaluation.
    if (terminal) process.stdin.setRawMode(false);
    try {
      if (input.trim()) await session.executeInput(input.trim());
    } catch (error) {
      if (!(error instanceof OclError)) throw error;
      printProblems({ errors: error.problems });
      if (!terminal) setExitStatus('unusable');
    }
    if (terminal) process.stdin.setRawMode(true);
  };

  lines.on('history', (history) => {
    saving = saving
      .then(() => (historyFile ? writeOutput(historyFile, history.join('\n')) : undefined))
      .catch(ignoreOclError);
  });
  lines.on('SIGINT', () => {
    pending = '';
    lines.write(null, { ctrl: true, name: 'e' });
    lines.write(null, { ctrl: true, name: 'u' });
    showPrompt();
  });
  const input = lines[Symbol.asyncIterator]();
  if (terminal) await print('Type an OCL expression, or :help.\n');
  showPrompt();
  for await (const line of input) {
    if (line.trim() === ':quit') break;
    // An empty line submits the expression, even if it is incomplete.
    if (line.trim() && session.isUnfinished(pending + line)) pending += `${line}\n`;
    else await executeInput(pending + line);
    showPrompt();
  }
  if (!terminal) await executeInput(pending);
  lines.close();
  await saving;
}
