/** The part of the heap limit that V8 reserves for the young generation, which cannot hold long-lived data. */
const YOUNG_GENERATION_BYTES = 48 * 2 ** 20;

/**
 * Returns the heap capacity in bytes if allocating `additionalBytes` would nearly exhaust it, and otherwise
 * `undefined`. Node aborts the process when the heap is full.
 */
export function detectHeapExhaustion(additionalBytes: number): number | undefined {
  // Loaded lazily, because a static import would slow down startup.
  const v8 = process.getBuiltinModule('node:v8');
  const capacity = v8.getHeapStatistics().heap_size_limit - YOUNG_GENERATION_BYTES;
  const getUsageRatio = (): number => (v8.getHeapStatistics().used_heap_size + additionalBytes) / capacity;
  if (getUsageRatio() < 0.9) return undefined;
  // The used heap may be mostly garbage, so force a garbage collection and measure again.
  v8.setFlagsFromString('--expose-gc');
  process.getBuiltinModule('node:vm').runInNewContext('gc()');
  return getUsageRatio() < 0.8 ? undefined : capacity;
}
