import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../metamodel/support/source.js';
import type { BenchmarkReport, CaseResult, Regression, Timing } from './report.js';

/** Differences below this many milliseconds are timer noise. */
const NOISE_MS = 0.02;
const NOISE_SPREAD_FACTOR = 3;

/** Parses the cases of a report that `--format json` wrote. */
export function parseReportCases({ name, text }: Source): CaseResult[] {
  const isCase = (result: Partial<CaseResult> | null): boolean =>
    [result?.part, result?.name, result?.outcome].every((field) => typeof field === 'string') &&
    (!result?.timing || [result.timing.medianMs, result.timing.spreadMs].every(Number.isFinite));
  try {
    const cases: unknown = JSON.parse(text)?.cases;
    if (Array.isArray(cases) && cases.every(isCase)) return cases;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new OclError({ file: name, message: "This is not a report of 'oclkit bench --format json'." });
}

function isSlower(baseline: Timing, current: Timing, tolerance: number): boolean {
  const noise = Math.max(NOISE_MS, NOISE_SPREAD_FACTOR * (baseline.spreadMs + current.spreadMs));
  return current.medianMs - baseline.medianMs > Math.max(noise, (baseline.medianMs * tolerance) / 100);
}

/**
 * Returns the cases of the earlier run `baseline` that are missing, no longer pass, or are slower in `report`.
 * `tolerance` is the allowed slowdown, as a percentage of the earlier median time.
 */
export function findRegressions(
  report: BenchmarkReport,
  baseline: readonly CaseResult[],
  tolerance = 25,
): Regression[] {
  const getCaseKey = ({ part, name }: CaseResult): string => JSON.stringify([part, name]);
  const currentByKey = new Map(report.cases.map((result) => [getCaseKey(result), result]));
  return baseline.flatMap((before): Regression[] => {
    const { part, name } = before;
    const current = currentByKey.get(getCaseKey(before));
    if (!current) return [{ part, name, kind: 'missing' }];
    if (before.outcome === 'passed' && current.outcome !== 'passed') return [{ part, name, kind: 'no longer passes' }];
    if (!before.timing || !current.timing || !isSlower(before.timing, current.timing, tolerance)) return [];
    return [{ part, name, kind: 'slower', earlierMs: before.timing.medianMs, medianMs: current.timing.medianMs }];
  });
}
