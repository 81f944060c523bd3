import { Bench } from 'tinybench';
import type { FunctionDefinition, Program } from '../../engine/evaluation/program.js';
import { runEvaluation } from '../../engine/evaluation/run-evaluation.js';
import { collectReachableRoutines } from '../../ocl/type-checker/traversal.js';
import { createFreshSession, type Fixture } from './fixture.js';
import type { PreparedCase } from './prepared-case.js';
import type { Timing } from './report.js';

const MIN_RUNS = 5;

/**
 * Compiles `definition` and every OCL operation or derived property that it can call. They would otherwise be compiled
 * on first use, and that time would be missing from the reported compile time.
 */
export function compileAhead(program: Program, definition: FunctionDefinition): void {
  for (const source of [definition, ...collectReachableRoutines(definition.body)]) program.getLinker(source);
}

/**
 * Runs a benchmark case repeatedly for about `milliseconds`, and returns statistics of the run times. Each run starts
 * with empty evaluation caches, so that none benefits from an earlier run.
 */
export function measureCase<Answer>(
  fixture: Fixture,
  preparedCase: PreparedCase<Answer>,
  milliseconds: number,
): Pick<Timing, 'medianMs' | 'spreadMs' | 'runs'> {
  const bench = new Bench({
    time: milliseconds,
    iterations: MIN_RUNS,
    warmupTime: milliseconds / 4,
    warmupIterations: 1,
    throws: true,
  });
  bench.add('trial', () => {
    const session = createFreshSession(fixture);
    runEvaluation(session, () => preparedCase.run(session));
  });
  const { p50, mad, samples } = bench.runSync()[0].result!.latency;
  return { medianMs: p50!, spreadMs: mad!, runs: samples.length };
}
