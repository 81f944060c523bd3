import test from 'ava';
import { compareOptimizedResults } from './random-rules.js';

// For a longer run: PLANNER_SEEDS=400 npx ava spec/lib/ocl/optimizer/equivalence.spec.ts
const SEED_COUNT = Number(process.env.PLANNER_SEEDS ?? 4);

for (const dialect of ['standard', 'use'] as const) {
  test.serial(`the optimizer changes no result of random rules in the ${dialect} dialect`, async (t) => {
    let indexedCount = 0;
    const results = new Set<string>();
    for (let seed = 0; seed < SEED_COUNT; seed++) {
      const outcome = await compareOptimizedResults(seed, dialect, 60);
      t.deepEqual(outcome.errors, [], `seed ${seed}`);
      t.deepEqual(outcome.differing, [], `seed ${seed}`);
      indexedCount += outcome.indexed;
      for (const result of outcome.results) results.add(result);
      t.timeout(180_000);
    }
    t.true(indexedCount >= 3 * SEED_COUNT, `only ${indexedCount} rules used an index`);
    for (const result of ['false', 'null', ...(dialect === 'standard' ? ['invalid'] : [])]) t.true(results.has(result));
  });
}
