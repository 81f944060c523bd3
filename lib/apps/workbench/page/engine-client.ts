// The page's RPC client for the Web Worker that loads, validates and queries the model.
import { signal } from '@preact/signals';
import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import type { Progress } from '../engine/progress.js';
import type { MethodName, MethodResult, WorkerReply, WorkerRequest } from '../engine/protocol.js';
import type { WorkbenchService } from '../engine/workbench-service.js';
import type { ProjectState } from '../project.js';

export class CancelledError extends OclError {
  constructor() {
    super({ message: 'Cancelled.' });
  }
}

export function toProblems(error: unknown): readonly Problem[] {
  return error instanceof OclError
    ? error.problems
    : [{ message: error instanceof Error ? error.message : `${error}` }];
}

/** Progress is shown only for requests that take longer than this. */
const PROGRESS_DELAY_MS = 300;

interface PendingRequest extends WorkerRequest {
  /** Whether this is the `openProject` request that `EngineClient` itself sends to restore a restarted worker. */
  readonly isRestoring?: boolean;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/**
 * Sends requests to the worker that holds the model, one at a time. Terminating the worker is the only way to cancel a
 * running OCL evaluation, so waiting requests are queued in the page, where they survive the termination.
 */
export class EngineClient {
  /** Set while a request has been pending for longer than `PROGRESS_DELAY_MS`. */
  readonly progress = signal<Progress | undefined>(undefined);
  private worker: Worker | undefined;
  /**
   * The unanswered requests to the worker, oldest first. The first is running, and the others have not been sent yet.
   */
  private queue: PendingRequest[] = [];
  private requestStartTime = 0;
  /** The longest time that opening a project has taken in the current worker, which estimates the cost of a restart. */
  private restartDurationMs = 0;
  private latestProgress: Progress | undefined;
  private progressTimer: ReturnType<typeof setTimeout> | undefined;

  /** `getProjectState` returns what a restarted worker must open to restore the state of the previous one. */
  constructor(private readonly getProjectState: () => ProjectState | undefined) {}

  callMethod<M extends MethodName>(method: M, ...args: Parameters<WorkbenchService[M]>): Promise<MethodResult<M>> {
    return this.callAbortable(undefined, method, ...args);
  }

  /** Like `callMethod`, but cancels the request when `abortSignal` is aborted. */
  callAbortable<M extends MethodName>(
    abortSignal: AbortSignal | undefined,
    method: M,
    ...args: Parameters<WorkbenchService[M]>
  ): Promise<MethodResult<M>> {
    return new Promise((resolve, reject) => {
      const request: PendingRequest = { method, args, resolve, reject };
      abortSignal?.addEventListener('abort', () => this.abortRequest(request));
      if (this.queue.push(request) === 1) this.sendNextRequest();
    });
  }

  /**
   * Cancels the running request by terminating the worker. The queued requests run in a new worker, unless the running
   * one was reopening the project after a restart, in which case they are cancelled too.
   */
  cancelRunningRequest(): void {
    const waitingRequests = this.queue[0]?.isRestoring ? [] : this.queue.splice(1);
    this.stopWorker();
    this.queue = waitingRequests;
    this.sendNextRequest();
  }

  /** Terminates the worker and rejects all pending requests with `reason`. */
  stopWorker(reason: Error = new CancelledError()): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.queue.splice(0)) reject(reason);
    this.clearProgress();
  }

  private abortRequest(request: PendingRequest): void {
    const index = this.queue.indexOf(request);
    if (index > 0) this.queue.splice(index, 1)[0].reject(new CancelledError());
    if (index !== 0) return;
    // Cancelling terminates the worker, and a new one needs about `restartDurationMs` to reload the model. Let the
    // aborted request run that long first, since it may finish sooner.
    const deadline = this.requestStartTime + Math.max(this.restartDurationMs, PROGRESS_DELAY_MS);
    setTimeout(() => this.queue[0] === request && this.cancelRunningRequest(), deadline - performance.now());
  }

  private sendNextRequest(): void {
    if (this.queue.length === 0) return this.clearProgress();
    if (!this.worker) this.startWorker();
    const [{ method, args }] = this.queue;
    this.requestStartTime = performance.now();
    this.worker!.postMessage({ method, args });
    this.progressTimer ??= setTimeout(
      () => (this.progress.value = this.latestProgress ?? { text: 'Working' }),
      PROGRESS_DELAY_MS,
    );
  }

  private startWorker(): void {
    this.worker = new Worker('engine.js', { type: 'module' });
    this.worker.onmessage = ({ data }) => this.handleReply(data);
    this.worker.onerror = () =>
      this.stopWorker(new Error('The engine has stopped. Is the server of this page still there?'));
    this.restartDurationMs = 0;
    const projectState = this.getProjectState();
    if (!projectState) return;
    // Errors of this `openProject` request are ignored: if it fails, the next request fails too and reports that.
    this.queue.unshift({ method: 'openProject', args: [projectState], isRestoring: true, resolve() {}, reject() {} });
  }

  private handleReply(reply: WorkerReply): void {
    this.latestProgress = 'progress' in reply ? reply.progress : undefined;
    if (this.progress.peek()) this.progress.value = this.latestProgress ?? { text: 'Working' };
    if ('progress' in reply) return;
    const { method, resolve, reject } = this.queue.shift()!;
    if (method === 'openProject' || method === 'changeProject')
      this.restartDurationMs = Math.max(this.restartDurationMs, performance.now() - this.requestStartTime);
    if ('value' in reply) resolve(reply.value);
    else reject(new OclError(...reply.problems));
    this.sendNextRequest();
  }

  private clearProgress(): void {
    clearTimeout(this.progressTimer);
    this.progressTimer = this.latestProgress = this.progress.value = undefined;
  }
}
