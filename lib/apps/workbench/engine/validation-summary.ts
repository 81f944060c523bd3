import picocolors from 'picocolors';
import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import { formatSummary, getStructuralTitle } from '../../../engine/reporting/text-report.js';
import { groupBy } from '../../../engine/validation/group-by.js';
import type { Finding, Report, StructuralFault, UncheckedConstraint } from '../../../engine/validation/report.js';
import { getVerdict } from '../../../engine/validation/verdict.js';

/** The maximum number of findings per rule that are sent to the page. */
export const MAX_FINDINGS_PER_RULE = 100;

export interface RuleResult {
  readonly name: string;
  /**
   * The number of objects on which the invariant was evaluated. Absent for a structural check, such as multiplicity.
   */
  readonly checked?: number;
  readonly failed: number;
  readonly hasOnlyWarnings: boolean;
  readonly findings: readonly (Finding & Pick<StructuralFault, 'feature'>)[];
}

export interface ValidationSummary {
  readonly status: 'good' | 'bad' | 'mild' | 'neutral';
  readonly summary: string;
  readonly structure: readonly RuleResult[];
  readonly rules: readonly RuleResult[];
  readonly unchecked: readonly UncheckedConstraint[];
  readonly errors: readonly Problem[];
  readonly warnings: readonly Problem[];
}

/**
 * Summarizes `report` for display. `rejectedValues`, the errors for feature values that failed to load, are listed with
 * the report's structural errors, such as violated multiplicities.
 */
export function summarizeReport(report: Report, rejectedValues: readonly StructuralFault[]): ValidationSummary {
  const { valid, objects, constraints, violations, structural, unchecked, errors, warnings } = report;
  const violationsByRule = groupBy(violations, ({ constraint }) => constraint);
  return {
    status: getVerdict(report) === 'incomplete' ? 'mild' : !valid ? 'bad' : objects > 0 ? 'good' : 'neutral',
    summary: formatSummary(report, picocolors.createColors(false)),
    structure: Array.from(
      groupBy([...rejectedValues, ...structural], ({ kind }) => kind),
      ([kind, findings]) => ({
        name: getStructuralTitle(kind),
        failed: findings.length,
        hasOnlyWarnings: false,
        findings: findings.slice(0, MAX_FINDINGS_PER_RULE),
      }),
    ),
    rules: constraints.map(({ name, checked, failed }) => {
      const findings = violationsByRule.get(name) ?? [];
      return {
        name,
        checked,
        failed,
        findings,
        hasOnlyWarnings: findings.every(({ severity }) => severity !== 'error'),
      };
    }),
    unchecked,
    errors,
    warnings,
  };
}
