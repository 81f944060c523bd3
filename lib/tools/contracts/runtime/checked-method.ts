// The uncommon cases that a generated contract-checking method wrapper delegates to the runtime library: reporting
// invariant violations, and checking methods that return a promise or a generator.
import type { ClassContract, MethodSlowPaths } from './class-contract.js';
import type { Monitor } from './monitor.js';
import type { OperationRules } from './rule-group.js';

type AnyGenerator = Generator<unknown, unknown, unknown> | AsyncGenerator<unknown, unknown, unknown>;

/**
 * Reports the violated postconditions of an async or generator call, given its final `result`. `isOverlapped` is true
 * if another call ran on the same objects in the meantime.
 */
type PostconditionReporter = (result: unknown, isOverlapped: boolean) => void;

const getTag = (value: object | null): unknown => (value as Promise<unknown> | null)?.[Symbol.toStringTag];

const isPromise = (value: object | null): value is Promise<unknown> =>
  value instanceof Promise || getTag(value) === 'Promise';

/**
 * Tests for a native promise or generator, including one from another realm, as in test runners. Other thenables are
 * excluded because their `then` may have side effects.
 * @param value - The result of a method.
 * @returns Whether the method continues to run after it has returned `value`.
 */
export function isDeferredResult(value: object | null): boolean {
  const tag = getTag(value);
  return tag === 'Promise' || tag === 'Generator' || tag === 'AsyncGenerator' || value instanceof Promise;
}

/** Whether a postcondition of the class reads object state, which a concurrent call could change. */
export function needsOverlapTracking({ operations = [] }: ClassContract): boolean {
  return operations.some(({ conditions }) => conditions.rules.some(({ definition }) => definition.readsState));
}

export class CheckedMethod implements MethodSlowPaths {
  private readonly tracksOverlaps: boolean;

  /**
   * `callDescription` identifies the call in messages, such as `withdraw()`. `isAsync` is true if the method is
   * declared `async`. This class then does not register its calls with the `OverlapTracker` (which detects concurrent
   * calls), because an outer wrapper does.
   */
  constructor(
    private readonly monitor: Monitor,
    private readonly contract: ClassContract,
    private readonly callDescription: string,
    private readonly isAsync = false,
  ) {
    this.tracksOverlaps = needsOverlapTracking(contract);
  }

  reportViolationsBefore(object: object): void {
    this.contract.invariants!.reportCallViolations(object, `before ${this.callDescription}`);
  }

  reportViolationsAfter(object: object): void {
    this.contract.invariants!.reportCallViolations(object, `after ${this.callDescription}`);
  }

  /**
   * Wraps `result`, the promise or generator that a method of `object` returned, so that invariants and postconditions
   * are checked when the promise is fulfilled or as the generator runs.
   */
  checkDeferredResult(
    result: object,
    object: object,
    conditions?: OperationRules,
    args: unknown[] = [],
    captures: unknown[] = [],
  ): object {
    const report: PostconditionReporter | undefined =
      conditions &&
      ((value, isOverlapped) => conditions.reportPostconditions(object, args, value, captures, isOverlapped));
    return isPromise(result)
      ? this.checkPromise(result, object, args, report)
      : this.checkGenerator(result as AnyGenerator, object, args, report);
  }

  /**
   * Returns a promise that checks the postconditions when `promise` is fulfilled. It also checks the invariants, unless
   * another call on `object` is still in progress.
   */
  private checkPromise(
    promise: Promise<unknown>,
    object: object,
    args: unknown[],
    report?: PostconditionReporter,
  ): Promise<unknown> {
    const { invariants } = this.contract;
    const { calls, overlaps } = this.monitor;
    const ownCall = this.tracksOverlaps && !this.isAsync ? overlaps.beginCall([object, ...args], true) : undefined;
    const call = ownCall ?? (this.tracksOverlaps ? overlaps.getCurrentCall() : undefined);
    const checksInvariants = invariants !== undefined && Object(object) === object;
    const checkResult = (result: unknown): unknown => {
      report?.(result, call?.isOverlapped ?? false);
      if (checksInvariants && !calls.hasActiveCall(object))
        invariants.assertRules(object, `after ${this.callDescription}`);
      return result;
    };
    const checked = checksInvariants ? calls.trackPromise(object, promise, checkResult) : promise.then(checkResult);
    return ownCall ? checked.finally(() => overlaps.endCall(ownCall)) : checked;
  }

  /**
   * Wraps `generator` so that the invariants of `object` are checked before and after each resumption. The
   * postconditions are checked when it finishes; `result` is then its return value or, if there is none, the list of
   * values that it yielded.
   */
  private checkGenerator(
    generator: AnyGenerator,
    object: object,
    args: unknown[],
    report?: PostconditionReporter,
  ): AnyGenerator {
    const { monitor, contract, callDescription } = this;
    const { overlaps } = monitor;
    const call = overlaps.beginCall([object, ...args], false);
    const yieldedValues: unknown[] = [];
    let isFinished = false;
    const resumeGenerator = (name: 'next' | 'return' | 'throw', value: unknown): unknown => generator[name](value);
    const checkedResume =
      contract.wrap?.(
        resumeGenerator,
        contract.invariants?.holds,
        new CheckedMethod(monitor, contract, callDescription),
      ) ?? resumeGenerator;
    const createMethod = (name: 'next' | 'return' | 'throw') => (value: unknown) => {
      const checkStep = (step: IteratorResult<unknown>): IteratorResult<unknown> => {
        if (isFinished) return step;
        isFinished = step.done === true;
        if (isFinished) overlaps.endCall(call);
        else if (report) yieldedValues.push(step.value);
        if (isFinished && name === 'next')
          report?.(step.value === undefined ? yieldedValues : step.value, call.isOverlapped);
        return step;
      };
      const handleError = (error: unknown): never => {
        isFinished = true;
        overlaps.endCall(call);
        throw error;
      };
      let step: IteratorResult<unknown> | Promise<IteratorResult<unknown>>;
      try {
        step = overlaps.resumeCall(call, () => checkedResume.call(object, name, value));
      } catch (error) {
        return handleError(error);
      }
      return 'then' in step ? step.then(checkStep, handleError) : checkStep(step);
    };
    const methods = { next: createMethod('next'), return: createMethod('return'), throw: createMethod('throw') };
    return Object.assign(Object.create(Object.getPrototypeOf(generator)), methods);
  }
}
