import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import type { Progress } from './progress.js';
import type { WorkbenchService } from './workbench-service.js';

export type MethodName = keyof WorkbenchService;
export type MethodResult<M extends MethodName> = Awaited<ReturnType<WorkbenchService[M]>>;

export interface WorkerRequest {
  readonly method: MethodName;
  readonly args: readonly unknown[];
}

/** Each request gets exactly one `value` or `problems` reply, in request order. `progress` messages may precede it. */
export type WorkerReply =
  { readonly value: unknown } | { readonly problems: readonly Problem[] } | { progress: Progress };
