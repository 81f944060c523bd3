import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import { toProblems } from './engine-client.js';

export interface AsyncResult<T> {
  readonly value?: T;
  readonly problems?: readonly Problem[];
  /**
   * Whether `value` and `problems` were fetched for earlier `dependencies` of the hook, and a newer fetch is pending.
   */
  readonly isStale?: boolean;
}

/**
 * Calls `fetchResult` whenever `dependencies` change, debounced by `debounceMs`, and returns the latest result. The
 * `signal` of a call is aborted once its result is no longer needed.
 */
export function useAsyncResult<T>(
  fetchResult: (signal: AbortSignal) => Promise<T> | undefined,
  dependencies: readonly unknown[],
  debounceMs = 0,
): AsyncResult<T> {
  const request = useMemo(() => new AbortController(), dependencies);
  const [settled, setSettled] = useState<{ request?: object; result?: AsyncResult<T> }>({});
  useEffect(() => {
    const timer = setTimeout(async () => {
      const result = await fetchResult(request.signal)?.then(
        (value) => ({ value }),
        (error: unknown) => ({ problems: toProblems(error) }),
      );
      if (!request.signal.aborted) setSettled({ request, result });
    }, debounceMs);
    return () => {
      request.abort();
      clearTimeout(timer);
    };
  }, [request]);
  return { ...settled.result, isStale: settled.request !== request };
}
