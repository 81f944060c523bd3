/**
 * Tracks the objects with a call or construction in progress, whose invariants may be temporarily violated. Generated
 * method wrappers maintain the stack of receivers by accessing `top`, `depth` and `outerReceivers` directly.
 */
export class CallTracker {
  /**
   * The receiver of the innermost active method call, stored apart from the stack `outerReceivers` because most calls
   * are not nested. `beginConstruction` reallocates this holder to keep it in the garbage collector's young generation:
   * storing a young receiver into an old object takes the slow path of the write barrier.
   */
  top: { receiver: object | undefined } = { receiver: undefined };
  readonly outerReceivers: (object | undefined)[] = [];
  depth = 0;
  /** The number of unsettled promises returned by calls on each object. */
  private readonly pendingPromiseCounts = new WeakMap<object, number>();
  private construction: Construction | undefined = undefined;
  /** The number of unsettled promises returned by checked methods, plus the number of constructor calls in progress. */
  pendingCount = 0;

  /**
   * Called before a method call on `object` while another call, promise or construction is in progress. Returns true if
   * none of them is on `object`, so the new call must check invariants. It then also saves `top.receiver`, which the
   * caller will overwrite, on the stack `outerReceivers` if a method call is active.
   */
  enterNestedCall(object: object): boolean {
    if (this.hasActiveCall(object)) return false;
    if (this.depth > 0) this.outerReceivers.push(this.top.receiver);
    return true;
  }

  /** Treats a call on `object` as active until `promise` settles. */
  trackPromise<Result>(
    object: object,
    promise: Promise<Result>,
    onFulfilled: (result: Result) => Result,
  ): Promise<Result> {
    const adjustCount = (delta: number): void => {
      this.pendingPromiseCounts.set(object, (this.pendingPromiseCounts.get(object) ?? 0) + delta);
      this.pendingCount += delta;
    };
    adjustCount(1);
    return promise.then(
      (result) => (adjustCount(-1), onFulfilled(result)),
      (error: unknown) => (adjustCount(-1), Promise.reject(error)),
    );
  }

  /** Records the start of a constructor call for `prototype`. The caller must call `endConstruction` afterwards. */
  beginConstruction(prototype: object): Construction {
    this.pendingCount++;
    this.top = { receiver: this.top.receiver };
    return (this.construction = { prototype, parent: this.construction, receivers: undefined });
  }

  endConstruction(): void {
    this.pendingCount--;
    this.construction = this.construction!.parent;
  }

  hasActiveCall(object: object): boolean {
    if (this.depth > 0 && (this.top.receiver === object || this.outerReceivers.includes(object))) return true;
    if (this.pendingCount === 0 || !object) return false;
    if (this.pendingPromiseCounts.get(object)) return true;
    let { construction } = this;
    while (construction && construction.prototype !== Object.getPrototypeOf(object)) construction = construction.parent;
    if (construction) (construction.receivers ??= new Set()).add(object);
    return construction !== undefined;
  }
}

export interface Construction {
  readonly prototype: object;
  readonly parent: Construction | undefined;
  /**
   * The instances of the class under construction whose methods were called while its constructor ran. Their invariants
   * were not checked, because any of them may be the unfinished new object, whose identity is unknown until the
   * constructor returns.
   */
  receivers: Set<object> | undefined;
}

function captureFullStackTrace(): string {
  const limit: unknown = Reflect.get(Error, 'stackTraceLimit');
  if (limit === undefined) return new Error().stack ?? '';
  Reflect.set(Error, 'stackTraceLimit', Infinity);
  const { stack } = new Error();
  Reflect.set(Error, 'stackTraceLimit', limit);
  return String(stack);
}

/**
 * Whether a constructor of the class of `object` is on the call stack, in which case `object` may still violate its
 * invariants. Only the stack trace shows this if `new` was applied to the original class instead of the wrapper that
 * `weave` returns. It is slow to capture, so this runs only after an invariant has failed.
 */
export function isCalledByConstructor(object: object): boolean {
  const frames = captureFullStackTrace().split('\n');
  for (
    let prototype = Object.getPrototypeOf(object);
    prototype && prototype !== Object.prototype;
    prototype = Object.getPrototypeOf(prototype)
  ) {
    const name: unknown = prototype.constructor?.name;
    if (name && frames.some((frame) => frame.includes(` new ${name} `) || frame.startsWith(`${name}@`))) return true;
  }
  return false;
}
