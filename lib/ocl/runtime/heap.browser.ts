/** Always returns `undefined`, because browsers do not report heap usage. */
export function detectHeapExhaustion(): undefined {
  return undefined;
}
