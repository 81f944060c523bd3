import { spawn } from 'node:child_process';
import type { ExecutionContext } from 'ava';
import { CLI_PATH } from './command.js';
import { PROJECT_ROOT } from './directories.js';

/** Starts `oclkit ui`, and returns the URL that it prints. The server is stopped on test teardown. */
export async function startUiServer(
  t: Pick<ExecutionContext, 'teardown'>,
  args: string[] = [],
  cwd = PROJECT_ROOT,
): Promise<string> {
  const server = spawn(process.execPath, [CLI_PATH, 'ui', ...args], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  t.teardown(() => void server.kill());
  return new Promise((resolve, reject) => {
    server.stdout.once('data', (output) => resolve(/http:\S+/.exec(`${output}`)![0]));
    server.once('exit', (status) => reject(new Error(`oclkit ui ended with ${status}.`)));
  });
}
