/** A `Map` or a `WeakMap`. */
interface Cache<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** Returns the value of `key` in `cache`. On a miss, calls `compute` and stores its result. */
export function getOrCompute<K, V>(cache: Cache<K, V>, key: NoInfer<K>, compute: () => NoInfer<V>): V {
  let value = cache.get(key);
  if (value === undefined && !cache.has(key)) cache.set(key, (value = compute()));
  return value as V;
}
