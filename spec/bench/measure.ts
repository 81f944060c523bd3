import { Bench, type BenchOptions } from 'tinybench';

/** Times each task, by name, and prints a table of medians. A task that throws fails the run. */
export async function measureTasks(tasks: Record<string, () => unknown>, options?: BenchOptions): Promise<void> {
  const bench = new Bench({ time: 500, iterations: 5, warmupTime: 100, warmupIterations: 1, throws: true, ...options });
  for (const [name, task] of Object.entries(tasks)) bench.add(name, task);
  const rows = (await bench.run()).map(({ name, result }) => {
    const { p50, mad, samples } = result!.latency;
    return [
      name,
      { 'median ms': Number(p50!.toPrecision(3)), '± ms': Number(mad!.toPrecision(2)), runs: samples.length },
    ];
  });
  console.table(Object.fromEntries(rows));
}
