// Groups a report's violations by constraint and its structural faults by kind, and merges reports.
import { formatProblem, type Problem } from '../../../metamodel/support/ocl-error.js';
import { groupBy } from './group-by.js';
import type { ConstraintResult, Report, StructuralFault, Timings, Violation } from './report.js';
import {
  findHighestSeverity,
  ViolationStream,
  type ConstraintViolations,
  type StreamedReport,
} from './streamed-report.js';

export interface ConstraintGroup extends ConstraintViolations {
  readonly constraint: ConstraintResult;
}

export function groupFaultsByKind({ structural }: StreamedReport): Map<string, StructuralFault[]> {
  return groupBy(structural, ({ kind }) => kind);
}

export function groupByConstraint({ constraints, violations, valid }: StreamedReport): ConstraintGroup[] {
  if (violations instanceof ViolationStream)
    return violations.groups.map((group, index) => ({ ...group, constraint: constraints[index] }));
  const violationsByName = groupBy(violations, ({ constraint }) => constraint);
  const sameNameConstraints = groupBy(constraints, ({ name }) => name);
  return constraints.map((constraint) => {
    const unassigned = violationsByName.get(constraint.name) ?? [];
    const ownViolations = unassigned.splice(
      0,
      countListedViolations(constraint, sameNameConstraints.get(constraint.name)!, unassigned.length),
    );
    const highestSeverity = findHighestSeverity(new Set(ownViolations.map(({ severity }) => severity)));
    return { constraint, violations: ownViolations, severity: highestSeverity ?? (valid ? 'warning' : 'error') };
  });
}

/**
 * Returns how many of `listedCount` violations belong to `constraint`; the rest belong to the constraints after it in
 * `sameNameConstraints`, which have the same name. A report lists `min(failed, limit)` violations per constraint, but
 * `limit` is not known here, so it is inferred from `listedCount`.
 */
function countListedViolations(
  constraint: ConstraintResult,
  sameNameConstraints: readonly ConstraintResult[],
  listedCount: number,
): number {
  const remainingConstraints = sameNameConstraints.slice(sameNameConstraints.indexOf(constraint));
  const countListed = (limit: number): number =>
    remainingConstraints.reduce((sum, { failed }) => sum + Math.min(failed, limit), 0);
  let count = Math.min(constraint.failed, listedCount);
  while (countListed(count) > listedCount) count--;
  return count;
}

interface ConstraintTotal {
  result: ConstraintResult;
  readonly violations: Violation[];
}

/**
 * Merges the reports of several runs of the same rules. Errors, warnings and unchecked constraints are deduplicated.
 */
export function mergeReports(reports: readonly Report[], limit = Infinity): Report {
  const totals = new Map<string, ConstraintTotal>();
  for (const { constraint, violations } of reports.flatMap(groupByConstraint)) {
    const key = JSON.stringify([constraint.name, constraint.file, constraint.line, constraint.source]);
    const constraintTotal = totals.get(key) ?? {
      result: { ...constraint, checked: 0, failed: 0, ms: 0 },
      violations: [],
    };
    constraintTotal.result = addResults(constraintTotal.result, constraint);
    for (const violation of [...violations].slice(0, limit - constraintTotal.violations.length))
      constraintTotal.violations.push(violation);
    totals.set(key, constraintTotal);
  }
  const sumReports = (getValue: (report: Report) => number): number =>
    reports.reduce((sum, report) => sum + getValue(report), 0);
  const sumTimings = (phase: keyof Timings): number => sumReports(({ timings }) => timings[phase]);
  const mergeProblems = (list: 'errors' | 'warnings'): Problem[] =>
    deduplicateBy(
      reports.flatMap((report) => report[list]),
      formatProblem,
    );
  const conditions = reports.flatMap((report) => report.conditions ?? []);
  return {
    valid: reports.every(({ valid }) => valid),
    objects: sumReports(({ objects }) => objects),
    constraints: [...totals.values()].map(({ result }) => result),
    violations: [...totals.values()].flatMap(({ violations }) => violations),
    structural: reports.flatMap(({ structural }) => structural),
    unchecked: deduplicateBy(
      reports.flatMap(({ unchecked }) => unchecked),
      JSON.stringify,
    ),
    errors: mergeProblems('errors'),
    warnings: mergeProblems('warnings'),
    ...(conditions.length > 0 && { conditions }),
    timings: {
      loadMs: sumTimings('loadMs'),
      compileMs: sumTimings('compileMs'),
      structureMs: sumTimings('structureMs'),
      checkMs: sumTimings('checkMs'),
    },
  };
}

function addResults(a: ConstraintResult, b: ConstraintResult): ConstraintResult {
  const indexes = b.indexes && { indexes: [...new Set([...(a.indexes ?? []), ...b.indexes])] };
  const loops = b.quadraticLoops && { quadraticLoops: [...(a.quadraticLoops ?? []), ...b.quadraticLoops] };
  return { ...a, checked: a.checked + b.checked, failed: a.failed + b.failed, ms: a.ms + b.ms, ...indexes, ...loops };
}

function deduplicateBy<T>(items: readonly T[], getKey: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [getKey(item), item])).values()];
}
