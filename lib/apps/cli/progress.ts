import { isatty } from 'node:tty';
import type { SingleBar } from 'cli-progress';

/** The delay before the progress bar appears, so that a short task shows none. */
const PROGRESS_DELAY_MS = 400;

export type OnProgress = (done: number, total: number, note?: string) => void;

/** Runs `task` with a progress callback. On a terminal, a progress bar is shown and then erased. */
export async function withProgress<T>(title: string, task: (onProgress?: OnProgress) => T | Promise<T>): Promise<T> {
  if (!isatty(2)) return task();
  const { default: cliProgress } = await import('cli-progress');
  const start = performance.now();
  let bar: SingleBar | undefined;
  try {
    return await task((done, total, note = '') => {
      if (performance.now() - start < PROGRESS_DELAY_MS) return;
      if (!bar) {
        // Without `linewrap: true`, cli-progress turns off the terminal's line wrapping, and Ctrl+C would leave it off.
        const options = {
          format: `${title} {bar} {percentage}% {note}`,
          clearOnComplete: true,
          linewrap: true,
          barsize: 30,
        };
        (bar = new cliProgress.SingleBar(options, cliProgress.Presets.shades_classic)).start(total, done, { note });
      }
      bar.setTotal(total);
      bar.update(done, { note });
    });
  } finally {
    bar?.stop();
  }
}
