// Detects concurrent async or generator calls on one object. A postcondition of such a call sees the effects of the
// other calls too, so its failure is not reliable.
import { createAsyncContext } from '#async-context';

/** A call that has returned a promise or a generator, and has not finished. */
export interface SuspendedCall {
  /** The receiver and the object arguments. */
  readonly objects: readonly object[];
  /**
   * The unfinished async or generator call whose body made this call. `endCall` clears this field, so that a method
   * which keeps rescheduling itself does not retain a chain of finished calls.
   */
  parent: SuspendedCall | undefined;
  /** Whether another call, not made by this one, ran on one of `objects` while this call was suspended. */
  isOverlapped: boolean;
  /**
   * Whether this call returned a promise that is still unsettled. Always false for a call that returned a generator.
   */
  isPending: boolean;
}

export class OverlapTracker {
  /**
   * The number of unfinished async or generator calls whose receiver and arguments no concurrent call has used yet.
   * `recordCall` exists to detect such a use, so generated method wrappers skip it while this count is 0.
   */
  watchedCount = 0;
  private readonly watched = new WeakSet<SuspendedCall>();
  private readonly watchedByObject = new WeakMap<object, Set<SuspendedCall>>();
  private readonly pendingCounts = new WeakMap<object, number>();
  private totalPendingCount = 0;
  private context: ReturnType<typeof createAsyncContext<SuspendedCall>> = undefined;
  private synchronousCall: SuspendedCall | undefined = undefined;

  /** Returns the async or generator call whose body is executing now, directly or through nested calls. */
  getCurrentCall(): SuspendedCall | undefined {
    return this.synchronousCall ?? this.context?.getStore();
  }

  /**
   * Records that a method is being called on `object`. Each unfinished async or generator call on `object` is marked as
   * `isOverlapped`, unless the new call was made from its body, directly or indirectly.
   */
  recordCall(object: object): void {
    const calls = this.watchedByObject.get(object);
    if (!calls?.size) return;
    const callers = this.listCallers();
    for (const call of calls) {
      if (callers.includes(call)) continue;
      call.isOverlapped = true;
      this.unwatchCall(call);
    }
  }

  /**
   * Starts watching for other calls that use the receiver or arguments (`operands`) of an async or generator call while
   * it is suspended. `isPending` is true for an async call and false for a generator. Pass the result to `endCall` when
   * the call finishes.
   */
  beginCall(operands: readonly unknown[], isPending: boolean): SuspendedCall {
    const objects = [...new Set(operands)].filter((operand): operand is object => Object(operand) === operand);
    const callers = this.listCallers();
    const hasOtherPendingCall = (object: object): boolean =>
      (this.pendingCounts.get(object) ?? 0) >
      callers.filter((caller) => caller.isPending && caller.objects.includes(object)).length;
    const call = { objects, parent: callers[0], isOverlapped: objects.some(hasOtherPendingCall), isPending };
    for (const object of objects) this.recordCall(object);
    if (isPending) this.adjustPendingCounts(call, 1);
    if (!call.isOverlapped) this.watchCall(call);
    return call;
  }

  endCall(call: SuspendedCall): void {
    this.unwatchCall(call);
    if (call.isPending) this.adjustPendingCounts(call, -1);
    call.isPending = false;
    call.parent = undefined;
    // Disable the `AsyncLocalStorage` once no async call is pending, because it slows every promise of the process
    // while enabled.
    if (this.totalPendingCount === 0) this.context?.disable();
  }

  /**
   * Calls the async `invoke` and tracks it until it settles. Calls that it makes after an `await` count as nested
   * calls, not as concurrent ones.
   */
  async runAsyncCall(operands: readonly unknown[], invoke: () => unknown): Promise<unknown> {
    const call = this.beginCall(operands, true);
    const context = (this.context ??= createAsyncContext());
    try {
      return await this.resumeCall(call, () => (context ? context.run(call, invoke) : invoke()));
    } finally {
      this.endCall(call);
    }
  }

  /**
   * Runs the synchronous `action` as part of the async or generator `call`, so that method calls made by `action` count
   * as nested in `call`, not as concurrent with it.
   */
  resumeCall<Result>(call: SuspendedCall, action: () => Result): Result {
    const previousCall = this.synchronousCall;
    this.synchronousCall = call;
    try {
      return action();
    } finally {
      this.synchronousCall = previousCall;
    }
  }

  private listCallers(): SuspendedCall[] {
    const callers: SuspendedCall[] = [];
    for (let call = this.getCurrentCall(); call; call = call.parent) callers.push(call);
    return callers;
  }

  private adjustPendingCounts({ objects }: SuspendedCall, delta: number): void {
    for (const object of objects) this.pendingCounts.set(object, (this.pendingCounts.get(object) ?? 0) + delta);
    this.totalPendingCount += delta;
  }

  private watchCall(call: SuspendedCall): void {
    for (const object of call.objects)
      this.watchedByObject.set(object, (this.watchedByObject.get(object) ?? new Set()).add(call));
    this.watched.add(call);
    this.watchedCount++;
  }

  private unwatchCall(call: SuspendedCall): void {
    if (!this.watched.delete(call)) return;
    for (const object of call.objects) this.watchedByObject.get(object)!.delete(call);
    this.watchedCount--;
  }
}
