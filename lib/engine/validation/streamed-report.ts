// A report whose violations are created while it is printed, so that they need not fit in memory together.
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { checkHeap } from '../../ocl/runtime/memory-limits.js';
import type { Report, Violation } from './report.js';

/** A `Report` whose `violations` are any iterable, which may create them on demand, instead of an array. */
export interface StreamedReport extends Omit<Report, 'violations'> {
  readonly violations: Iterable<Violation>;
  /**
   * If a baseline (a file of known findings) is used: the number of findings that were omitted because it lists them.
   */
  readonly suppressed?: number;
  /** If a baseline (a file of known findings) is used: the number of its entries that no longer match any finding. */
  readonly stale?: number;
}

/** The violations of one constraint that a report includes, after the `limit` option is applied. */
export interface ViolationList extends Iterable<Violation> {
  readonly length: number;
}

export interface ConstraintViolations {
  readonly violations: ViolationList;
  /** The highest severity of the constraint's violations, including those that the `limit` option omits. */
  readonly severity: Violation['severity'];
}

/** Iterates over the violations of a report. `groups[i]` has the violations of `report.constraints[i]`. */
export class ViolationStream implements Iterable<Violation> {
  constructor(readonly groups: readonly ConstraintViolations[]) {}

  *[Symbol.iterator](): Generator<Violation> {
    for (const { violations } of this.groups) yield* violations;
  }
}

const BATCH_SIZE = 1000;
const HEAP_CHECK_INTERVAL = 4096;
/**
 * The heap space that must be free at each memory check: enough for the `HEAP_CHECK_INTERVAL` findings, at 512 bytes
 * each, that are created before the next check.
 */
const RESERVED_BYTES = HEAP_CHECK_INTERVAL * 512;

/**
 * Creates a lazy list of `length` violations. `createBatch` returns those from index `start` up to `end`. The first
 * batch is created at once and kept; later batches are recreated whenever the list is iterated, to save memory.
 */
export function createViolationList(
  length: number,
  createBatch: (start: number, end: number) => readonly Violation[],
): ViolationList {
  const firstBatch = createBatch(0, Math.min(length, BATCH_SIZE));
  return {
    length,
    *[Symbol.iterator]() {
      yield* firstBatch;
      for (let start = BATCH_SIZE; start < length; start += BATCH_SIZE)
        yield* createBatch(start, Math.min(length, start + BATCH_SIZE));
    },
  };
}

/** Appends `finding` to `findings`. Throws an `OclError` if the heap is nearly full. */
export function appendFinding<T>(findings: T[], finding: T): void {
  if (findings.push(finding) % HEAP_CHECK_INTERVAL === 0) checkReportHeap();
}

export function checkReportHeap(): void {
  checkHeap('The list of findings', RESERVED_BYTES);
}

/**
 * Converts `report` to a `Report` by collecting its lazily created violations in an array. If that fails, as when the
 * heap is full, the result has no violations and an additional entry in `errors`.
 */
export function collectReport(report: StreamedReport): Report {
  try {
    const violations: Violation[] = [];
    for (const violation of report.violations) appendFinding(violations, violation);
    return { ...report, violations };
  } catch (error) {
    if (!(error instanceof OclError)) throw error;
    return { ...report, valid: false, violations: [], errors: [...report.errors, ...error.problems] };
  }
}

export function findHighestSeverity(severities: ReadonlySet<Violation['severity']>): Violation['severity'] | undefined {
  return (['error', 'warning', 'info'] as const).find((severity) => severities.has(severity));
}
