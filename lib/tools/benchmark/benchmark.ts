import { findRegressions, parseReportCases } from './compare.js';
import type { BenchmarkReport } from './report.js';
import type { PartsOptions } from './run-parts.js';

/** Options of `runBenchmark`. */
export interface BenchmarkOptions extends PartsOptions {
  /** The parts to run. A part is one .yaml file of cases, named without the extension. The default is all parts. */
  readonly parts?: readonly string[];
  /** The path of a previous JSON report to compare with for regressions. */
  readonly compare?: string;
  /**
   * The percentage by which a case's median time may exceed that in the `compare` report before it counts as a
   * regression.
   */
  readonly tolerance?: number;
}

/**
 * Runs the benchmark cases in a directory.
 * @param directory - Contains one .yaml file for each part.
 * @param options - Part selection, timing and comparison options.
 * @returns The report.
 * @throws OclError if a case is malformed, before any case runs.
 */
export async function runBenchmark(directory: string, options: BenchmarkOptions = {}): Promise<BenchmarkReport> {
  const { parts = [], compare, tolerance } = options;
  const { readBenchmark, readFileSource } = await import('./read-benchmark.js');
  const { runParts } = await import('./run-parts.js');
  const baselineCases = compare === undefined ? undefined : parseReportCases(readFileSource(compare));
  const report = await runParts(readBenchmark(directory, parts), options);
  if (!baselineCases) return report;
  const comparable = baselineCases.filter(({ part }) => parts.length === 0 || parts.includes(part));
  return { ...report, regressions: findRegressions(report, comparable, tolerance) };
}
