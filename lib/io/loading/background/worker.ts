// The worker thread that parses one large file while the main thread creates objects from its events.
import { parentPort, workerData } from 'node:worker_threads';
import { collectErrors, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { EventPacker } from '../../../../xmi/xml/event-batch.js';
import { streamXml } from '../../../../xmi/xml/stream.js';
import { createDiskFile } from '../input-file.js';
import type { ParseJob, ParserMessage } from './protocol.js';

/**
 * The worker posts its events after parsing this many bytes. A message includes the parsed text, and V8 is slower to
 * allocate strings of 128 kB or more.
 */
const BYTES_PER_MESSAGE = 64 * 1024;
const MAX_PENDING_MESSAGES = 128;

const { name, uri, handledCount } = workerData as ParseJob;
const packer = new EventPacker();
let bytes = 0;
let sentCount = 0;

function sendBatch(problems?: Problem[]): void {
  for (let observedCount; sentCount - (observedCount = Atomics.load(handledCount, 0)) >= MAX_PENDING_MESSAGES;)
    Atomics.wait(handledCount, 0, observedCount);
  parentPort!.postMessage({ batch: packer.takeBatch(), bytes, problems } satisfies ParserMessage);
  sentCount++;
  bytes = 0;
}

function* readChunks(): Generator<string> {
  for (const chunk of createDiskFile(name, uri, 0).readChunks((count) => (bytes += count))) {
    packer.addSource(chunk);
    yield chunk;
    if (bytes >= BYTES_PER_MESSAGE) sendBatch();
  }
}

const problems: Problem[] = [];
collectErrors(problems, () => streamXml(name, readChunks(), packer));
sendBatch(problems);
