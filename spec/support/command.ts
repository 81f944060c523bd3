import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { PROJECT_ROOT } from './directories.js';

/** The path of the built CLI. `npm test` builds it first. */
export const CLI_PATH = join(PROJECT_ROOT, 'dist/oclkit.js');

export interface ProcessResult {
  /** The exit status, or the name of the signal that terminated the process. */
  status: number | string;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  cwd?: string;
  input?: string;
  env?: Record<string, string>;
}

/** Runs the built CLI. The working directory defaults to the project root. */
export function runOclkit(args: string[], options?: RunOptions): Promise<ProcessResult> {
  return runProcess(process.execPath, [CLI_PATH, ...args], options);
}

export function runProcess(
  program: string,
  args: string[],
  { cwd = PROJECT_ROOT, input, env }: RunOptions = {},
): Promise<ProcessResult> {
  const execOptions = {
    cwd,
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
    timeout: 120_000,
    maxBuffer: 1 << 28,
  };
  return new Promise((resolve) => {
    const child = execFile(program, args, execOptions, (error, stdout, stderr) =>
      resolve({ status: error ? (error.signal ?? error.code!) : 0, stdout, stderr }),
    );
    child.stdin!.end(input);
  });
}
