/** Always returns `undefined`, because browsers have no equivalent of Node's `AsyncLocalStorage`. */
export function createAsyncContext(): undefined {
  return undefined;
}
