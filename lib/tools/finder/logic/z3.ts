// Loads Z3's WebAssembly module on first use, and loads a new instance of it after a crash.
import type { Z3_ast, Z3_ast_vector, Z3_context, Z3LowLevel } from 'z3-solver';
import { ResourceLimitError } from './circuit.js';

export type Z3 = Z3LowLevel['Z3'];

/** The members of Z3's Emscripten module that are needed to shut it down. */
interface EmscriptenModule {
  readonly PThread: { readonly runningWorkers: { onerror(error: unknown): void }[]; terminateAllThreads(): void };
  /** Rejects the pending asynchronous call, and clears the timers that keep the process alive for it. */
  async_cancel(reason: Error): void;
  _free(pointer: number): void;
}

/** One instance of Z3's WebAssembly module. Its heap is inconsistent after a crash, so it is then discarded. */
export class Z3Runtime {
  /** Why the runtime was discarded. Once this is set, no function of `z3` may be called. */
  failure: ResourceLimitError | undefined;

  constructor(
    readonly z3: Z3,
    readonly module: EmscriptenModule,
  ) {}

  /** Terminates Z3's threads and rejects the pending call. The next `loadZ3` creates a new runtime. */
  discard(failure: ResourceLimitError): void {
    if (this.failure) return;
    this.failure = failure;
    runtimePromise = undefined;
    // Disable `_free`: an asynchronous Z3 call frees its arguments when it is cancelled, which would block forever if a
    // terminated thread holds the heap's lock.
    this.module._free = () => {};
    this.module.PThread.terminateAllThreads();
    this.module.async_cancel(failure);
  }

  /**
   * Discards this Z3 instance after a crash. `cause` is the message of an Emscripten abort or the error of a
   * WebAssembly trap.
   */
  recordCrash(cause: unknown): void {
    const isOutOfMemory = /Cannot enlarge memory|OOM/.test(String(cause));
    const description = isOutOfMemory ? 'ran out of memory' : `crashed (${String(cause)})`;
    this.discard(new ResourceLimitError('size', `The solver ${description}. Narrow the scope.`));
  }

  /** Replaces the error handler of each running thread. Emscripten's own handler would end the process. */
  catchThreadErrors(): void {
    for (const worker of this.module.PThread.runningWorkers) worker.onerror = (error) => this.recordCrash(error);
  }
}

let runtimePromise: Promise<Z3Runtime> | undefined;

export function loadZ3(): Promise<Z3Runtime> {
  return (runtimePromise ??= createRuntime());
}

async function createRuntime(): Promise<Z3Runtime> {
  const { init } = await import('z3-solver');
  let onAbort: (cause: unknown) => void = () => {};
  const { Z3, em } = await init({ onAbort: (cause: unknown) => onAbort(cause), printErr: () => {} });
  const runtime = new Z3Runtime(Z3, em);
  onAbort = (cause) => runtime.recordCrash(cause);
  return runtime;
}

export function readAstVector(z3: Z3, context: Z3_context, vector: Z3_ast_vector): Z3_ast[] {
  z3.ast_vector_inc_ref(context, vector);
  const length = z3.ast_vector_size(context, vector);
  const terms = Array.from({ length }, (_, index) => z3.ast_vector_get(context, vector, index));
  z3.ast_vector_dec_ref(context, vector);
  return terms;
}
