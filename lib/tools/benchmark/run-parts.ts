import { getOrCompute } from '../../../metamodel/support/cache.js';
import { formatProblem, OclError } from '../../../metamodel/support/ocl-error.js';
import { getPosition } from '../../../metamodel/support/source.js';
import type { LoadOptions } from '../../model/load.js';
import type { Case, Part } from './cases.js';
import { loadFixture, type Fixture } from './fixture.js';
import type { BenchmarkReport, CaseResult, PartResult } from './report.js';
import { runCase, type RunOptions } from './run-case.js';

export interface PartsOptions extends RunOptions, Pick<LoadOptions, 'map' | 'planner' | 'plugins'> {
  /** Reports progress: the number of finished cases, the total number, and the name of the .yaml file being run. */
  readonly onProgress?: (done: number, total: number, part: string) => void;
}

export async function runParts(parts: readonly Part[], options: PartsOptions): Promise<BenchmarkReport> {
  const { map, planner, plugins, onProgress } = options;
  const total = parts.reduce((sum, { cases }) => sum + cases.length, 0);
  const [summaries, results]: [PartResult[], Map<Case, CaseResult>] = [[], new Map()];
  for (const part of parts) {
    const start = performance.now();
    for (const group of groupByConfig(part.cases)) {
      const fixture = loadFixture(group[0].config, { map, planner, plugins });
      for (const benchmarkCase of group) {
        onProgress?.(results.size, total, part.name);
        results.set(benchmarkCase, await computeCaseResult(part, benchmarkCase, fixture, options));
      }
    }
    const countOutcome = (outcome: CaseResult['outcome']): number =>
      part.cases.filter((benchmarkCase) => results.get(benchmarkCase)!.outcome === outcome).length;
    summaries.push({
      name: part.name,
      title: part.title,
      cases: part.cases.length,
      passed: countOutcome('passed'),
      failed: countOutcome('failed'),
      errors: countOutcome('error'),
      unchecked: countOutcome('unchecked'),
      ms: performance.now() - start,
    });
  }
  return {
    parts: summaries,
    cases: parts.flatMap(({ cases }) => cases.map((benchmarkCase) => results.get(benchmarkCase)!)),
  };
}

/**
 * Groups benchmark cases that load the same files with the same dialect, so that each model is loaded once and only one
 * is in memory at a time.
 */
function groupByConfig(cases: readonly Case[]): Iterable<Case[]> {
  const groups = new Map<string, Case[]>();
  for (const benchmarkCase of cases) {
    const key = JSON.stringify(benchmarkCase.config);
    getOrCompute(groups, key, () => []).push(benchmarkCase);
  }
  return groups.values();
}

async function computeCaseResult(
  part: Part,
  benchmarkCase: Case,
  fixture: Promise<Fixture>,
  options: RunOptions,
): Promise<CaseResult> {
  const { file, line } = getPosition(benchmarkCase.location);
  const identity = { part: part.name, name: benchmarkCase.name, file, line };
  const source = benchmarkCase.task.text;
  try {
    const { verdict, timing } = runCase(benchmarkCase, await fixture, options);
    if (!verdict || verdict.passed) return { ...identity, outcome: verdict ? 'passed' : 'unchecked', timing };
    return { ...identity, outcome: 'failed', source, expected: verdict.expected, actual: verdict.actual };
  } catch (error) {
    if (!(error instanceof OclError)) throw error;
    return { ...identity, outcome: 'error', source, message: error.problems.map(formatProblem).join('\n') };
  }
}
