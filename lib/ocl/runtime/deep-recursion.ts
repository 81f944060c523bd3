// Lets OCL operations recurse deeper than the JavaScript stack. When the estimated stack usage reaches `STACK_BYTES`,
// an exception unwinds the stack, and one of the interrupted calls is run on its own and memoized. The outer calls are
// then retried and find that result. This is correct because OCL has no side effects.
import { LIMITS } from '../../../metamodel/support/limits.js';
import type { Outcome, Value } from '../../../metamodel/values.js';
import { getIdentityId, serializeKey } from './equality.js';
import { throwOclError } from './errors.js';

type Callee = (...operands: Value[]) => Outcome;

class DeferredCall {
  /**
   * The number of nested OCL calls that this exception has unwound. It is thrown to rerun a deep call on an emptier
   * JavaScript stack, so the unwound calls must still be counted towards the recursion limit `LIMITS.recursion`.
   */
  depth = 0;

  constructor(
    public name: string,
    public callee: Callee,
    public operands: Value[],
  ) {}
}

/**
 * The stack space that nested OCL calls may use: about half of a JavaScript engine's stack. The margin is needed
 * because V8 aborts the process if it must compile a regular expression when the stack is full.
 */
const STACK_BYTES = 500_000;
/**
 * When an OCL call overflows the stack, an exception unwinds its callers until more than this fraction of `STACK_BYTES`
 * is free. The interrupted call is then run again from there.
 */
const RESUME_STACK_FRACTION = 0.95;

/**
 * State shared with generated code, for recursion deeper than the JavaScript stack. `results` memoizes the calls that
 * were run separately after the stack was unwound. `stack` is the estimated free stack space in bytes: a function that
 * may recurse subtracts its frame size while it runs.
 */
export const recursionState: { results: Map<string, { outcome: Outcome }> | undefined; stack: number } = {
  results: undefined,
  stack: STACK_BYTES,
};

/** Restores the initial state after an evaluation was terminated externally, such as by a timeout. */
export function resetRecursionState(): void {
  Object.assign(recursionState, { results: undefined, stack: STACK_BYTES });
}

export function computeCallKey(callee: Callee, operands: readonly Value[]): string {
  return `${getIdentityId(callee)}(${operands.map(serializeKey)})`;
}

export function isStackOverflow(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return error.message.startsWith('Maximum call stack') || error.message.startsWith('too much recursion');
}

export function isDeferredCall(error: unknown): boolean {
  return error instanceof DeferredCall;
}

/**
 * The catch handler of the generated function `callee`. Converts a stack overflow (native, or `recursionState` thrown
 * as a sentinel) to a thrown `DeferredCall`, a request to rerun the call on an emptier stack. If `error` is already a
 * `DeferredCall`, runs it if the stack is now nearly empty, and otherwise rethrows it.
 */
export function handleCallError(error: unknown, name: string, callee: Callee, operands: Value[]): Outcome {
  if (error === recursionState || isStackOverflow(error)) throw new DeferredCall(name, callee, operands);
  if (!(error instanceof DeferredCall)) throw error;
  // `error` holds a call that overflowed the stack. If most of the stack is free again (`recursionState.stack`, in
  // bytes), run and memoize that call here, then retry `callee`. Rethrowing instead would restart any loop in the
  // caller once for each of its iterations that overflows.
  if (recursionState.stack > STACK_BYTES * RESUME_STACK_FRACTION)
    return resumeDeferredCalls(error, () => callee(...operands));
  // After a stack overflow, `error` names the call that will be rerun on a nearly empty stack and memoized. While more
  // than half of the stack is in use, replace that call with the current, outer one: the innermost call may be just one
  // of many leaves of the recursion, so memoizing it would make little progress.
  if (recursionState.stack < STACK_BYTES / 2) Object.assign(error, { name, callee, operands });
  else error.depth++;
  throw error;
}

export function throwRecursionError(name: string): never {
  return throwOclError(
    `${name} calls itself without end, or more than ${LIMITS.recursion.toLocaleString('en')} calls deep.`,
  );
}

/**
 * If `error` is a `DeferredCall` (a call that was interrupted because the stack was full), runs that call, memoizes its
 * result and retries `evaluate`, repeating until `evaluate` completes. Rethrows any other error.
 */
export function resumeDeferredCalls<T>(error: unknown, evaluate: () => T): T {
  if (!(error instanceof DeferredCall)) throw error;
  const outerResults = recursionState.results;
  const results = (recursionState.results = outerResults ?? new Map());
  const pendingCalls = [error];
  try {
    for (;;) {
      const call = pendingCalls.at(-1);
      try {
        if (!call) return evaluate();
        results.set(computeCallKey(call.callee, call.operands), { outcome: call.callee(...call.operands) });
        pendingCalls.pop();
      } catch (nestedError) {
        if (!(nestedError instanceof DeferredCall)) throw nestedError;
        pendingCalls.push(nestedError);
        if (pendingCalls.reduce((sum, { depth }) => sum + depth + 1, 0) > LIMITS.recursion)
          throwRecursionError(nestedError.name);
      }
    }
  } finally {
    recursionState.results = outerResults;
  }
}

export function runWithDeepRecursion<T>(evaluate: () => T): T {
  try {
    return evaluate();
  } catch (error) {
    return resumeDeferredCalls(error, evaluate);
  }
}
