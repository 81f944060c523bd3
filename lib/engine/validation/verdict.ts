import { groupByConstraint } from './report-groups.js';
import type { UncheckedConstraint } from './report.js';
import type { StreamedReport } from './streamed-report.js';

/**
 * The overall result of a validation. `error` means that an input could not be read, compiled or evaluated.
 * `incomplete` means that nothing invalid was found, but a rule could not be checked because it needs a derived feature
 * or operation that has no OCL implementation.
 */
export type Verdict = 'valid' | 'invalid' | 'incomplete' | 'error';

/**
 * Returns the rules of a report that could not be checked because they need a derived feature or operation that has no
 * OCL implementation.
 */
export function getIncompleteRules({ unchecked }: Pick<StreamedReport, 'unchecked'>): UncheckedConstraint[] {
  return unchecked.filter(({ missingMember }) => missingMember !== undefined);
}

export function getVerdict(report: StreamedReport): Verdict {
  if (report.errors.length > 0) return 'error';
  if (report.valid) return 'valid';
  if (report.structural.length > 0 || getIncompleteRules(report).length === 0) return 'invalid';
  const hasErrorViolation = groupByConstraint(report).some(
    ({ constraint, severity }) => constraint.failed > 0 && severity === 'error',
  );
  return hasErrorViolation ? 'invalid' : 'incomplete';
}

/** Returns whether at least one rule ran and none is unchecked, which `--strict` requires. */
export function isFullyChecked({ constraints, unchecked }: StreamedReport): boolean {
  return unchecked.length === 0 && constraints.some(({ checked }) => checked > 0);
}
