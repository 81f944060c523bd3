import { host } from '#host';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { unpackEvents, type BatchHandler } from '../../../../xmi/xml/event-batch.js';
import type { InputFile } from '../input-file.js';
import type { ParseJob, ParserMessage } from './protocol.js';

/**
 * The minimum size in bytes of a file that is parsed in a worker thread. For a smaller file, starting the thread costs
 * more time than it saves.
 */
const MIN_FILE_SIZE = 8 * 2 ** 20;

/**
 * Parses the XML `file` in a worker thread, and sends the SAX events to `handler` in this thread. Returns false,
 * without reading `file`, if a worker is unavailable or would not be faster.
 */
export async function parseInBackground(
  file: InputFile,
  handler: BatchHandler,
  onRead: (bytes: number) => void,
): Promise<boolean> {
  if (!file.isOnDisk || file.size < MIN_FILE_SIZE) return false;
  const [{ EventEmitter }, { availableParallelism }, { isMainThread, Worker }] = await Promise.all([
    import('node:events'),
    import('node:os'),
    import('node:worker_threads'),
  ]);
  if (!isMainThread || availableParallelism() < 2) return false;
  // The worker script is missing if an application has bundled this package.
  const workerScript = new URL('parser-worker.cjs', import.meta.url);
  if (!host.getStatus(workerScript.href)) return false;

  const job: ParseJob = { name: file.name, uri: file.uri, handledCount: new Int32Array(new SharedArrayBuffer(4)) };
  const worker = new Worker(workerScript, { workerData: job, execArgv: [] });
  try {
    for await (const [{ batch, bytes, problems }] of EventEmitter.on(worker, 'message') as AsyncIterable<
      [ParserMessage]
    >) {
      unpackEvents(file.name, batch, handler);
      onRead(bytes);
      if (problems?.length) throw new OclError(...problems);
      if (problems) break;
      Atomics.add(job.handledCount, 0, 1);
      Atomics.notify(job.handledCount, 0);
    }
  } finally {
    void worker.terminate();
  }
  return true;
}
