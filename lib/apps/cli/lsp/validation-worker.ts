// The entry point of the thread that validates instances, so that the server answers requests in the meantime.
import { parentPort, workerData } from 'node:worker_threads';
import { EditorFiles } from './editor-files.js';
import { validateRequest, type ValidationJob } from './validate-request.js';

async function runJob({ requests, roots, buffers }: ValidationJob): Promise<void> {
  const files = new EditorFiles(roots, buffers);
  for (const request of requests) parentPort!.postMessage(await validateRequest(request, files));
}

void runJob(workerData);
