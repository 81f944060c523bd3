// Validates models in a worker thread for the language server, and caches the results. Each call of `updateRequests`
// terminates the validation in progress.
import { Worker } from 'node:worker_threads';
import { resolveBuiltFile } from '../installation.js';
import type { EditorFiles } from './editor-files.js';
import type { LoadRequest } from './projects.js';
import type { ValidationJob, ValidationResult } from './validate-request.js';

export class BackgroundValidator {
  private readonly resultsByPath = new Map<string, ValidationResult>();
  private worker: Worker | undefined;

  constructor(
    private readonly files: EditorFiles,
    private readonly onResult: () => void,
  ) {}

  listResults(): ValidationResult[] {
    return [...this.resultsByPath.values()];
  }

  /** Validates those of `requests` whose files have changed, and discards the results of requests not in the list. */
  updateRequests(requests: readonly LoadRequest[]): void {
    void this.worker?.terminate();
    this.worker = undefined;
    for (const path of this.resultsByPath.keys())
      if (!requests.some((request) => request.path === path)) this.resultsByPath.delete(path);
    const pending = new Map(
      requests.filter((request) => !this.isCurrent(request)).map((request) => [request.path, request]),
    );
    if (pending.size === 0) return;
    const { roots, buffers } = this.files;
    const workerData: ValidationJob = { requests: [...pending.values()], roots, buffers };
    const worker = (this.worker = new Worker(resolveBuiltFile('validation-worker.cjs'), { workerData, stdout: true }));
    // The server's standard output carries the LSP messages, so redirect what a plugin prints to standard error.
    worker.stdout.on('data', (chunk: Buffer) => process.stderr.write(chunk));
    const addResult = (result: ValidationResult): void => {
      if (this.worker !== worker) return;
      pending.delete(result.request.path);
      this.resultsByPath.set(result.request.path, result);
      this.onResult();
    };
    worker.on('message', addResult);
    worker.on('error', (error) => {
      const messages = [{ severity: 'error', message: `The validation failed. ${String(error)}` }] as const;
      for (const request of pending.values()) addResult({ request, messages, revisions: new Map() });
    });
  }

  private isCurrent(request: LoadRequest): boolean {
    const result = this.resultsByPath.get(request.path);
    return (
      result !== undefined &&
      JSON.stringify(result.request) === JSON.stringify(request) &&
      result.messages.every(({ code, severity }) => code || severity !== 'error') &&
      this.files.listChangedPaths(result.revisions).length === 0
    );
  }
}
