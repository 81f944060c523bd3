import type { AsyncLocalStorage } from 'node:async_hooks';

/**
 * The part of Node's `AsyncLocalStorage` that is used here: `getStore` returns the `value` passed to `run`, even after
 * an `await` in `action`.
 */
export type AsyncContext<T> = Pick<AsyncLocalStorage<T>, 'getStore' | 'disable'> & {
  run<Result>(value: T, action: () => Result): Result;
};

/** Returns a new `AsyncLocalStorage`, or `undefined` if the platform does not provide `node:async_hooks`. */
export function createAsyncContext<T>(): AsyncContext<T> | undefined {
  // No static import, so that a bundle of the Node build still loads on other platforms.
  const asyncHooks = globalThis.process?.getBuiltinModule?.('node:async_hooks');
  return asyncHooks && new asyncHooks.AsyncLocalStorage<T>();
}
