import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { WorkerReply, WorkerRequest } from './protocol.js';
import { WorkbenchService } from './workbench-service.js';

const sendReply = (message: WorkerReply): void => postMessage(message);
const service = new WorkbenchService((progress) => sendReply({ progress }));

async function handleRequest({ method, args }: WorkerRequest): Promise<void> {
  try {
    sendReply({ value: await Reflect.apply(service[method], service, args) });
  } catch (error) {
    if (error instanceof OclError) return sendReply({ problems: error.problems });
    sendReply({ problems: [{ message: `Internal error in oclkit. Please report this: ${error}` }] });
    console.error(error);
  }
}

let queue = Promise.resolve();
onmessage = ({ data }: MessageEvent<WorkerRequest>) => (queue = queue.then(() => handleRequest(data)));
