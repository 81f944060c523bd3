import { runInNewContext } from 'node:vm';

export const CAN_INTERRUPT: boolean = true;

/** The largest timeout that Node accepts. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Runs `work`, and returns `undefined` if it exceeds the timeout. Interrupts even a regular expression match. */
export function runWithTimeout<T>(milliseconds: number, work: () => T): { result: T } | undefined {
  const timeout = Math.min(Math.max(1, Math.ceil(milliseconds)), MAX_TIMEOUT_MS);
  try {
    return { result: runInNewContext('work()', { work }, { timeout }) as T };
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}
