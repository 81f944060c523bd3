import type { FindingPolicy } from './finding-policy.js';
import { groupBy } from './group-by.js';
import type { CheckOptions } from './invariants.js';
import type { CallResults } from './report.js';
import { isRuleSelected, type RuleSelection } from './rule-selection.js';
import {
  findHighestSeverity,
  ViolationStream,
  type ConstraintViolations,
  type StreamedReport,
} from './streamed-report.js';

/**
 * Filters the pre- and postcondition results of a script's operation calls. Removes the conditions that the `only` and
 * `ignore` options (`selection`) exclude, and the violations that `policy` suppresses as already known.
 */
function filterCallResults(calls: CallResults, selection: RuleSelection, policy: FindingPolicy): CallResults {
  const constraints = calls.constraints.filter(({ name }) => isRuleSelected(name, selection));
  const failureCounts = new Map(constraints.map(({ name }) => [name, 0]));
  const violations = calls.violations.flatMap((violation) => {
    const { constraint: rule, file = '.', object: objectName } = violation;
    const subject = { rule, file, objectName };
    if (!failureCounts.has(rule) || policy.isSuppressed?.(subject)) return [];
    failureCounts.set(rule, failureCounts.get(rule)! + 1);
    return policy.computeFingerprint ? { ...violation, fingerprint: policy.computeFingerprint(subject) } : violation;
  });
  return {
    conditions: calls.conditions.filter(({ name }) => failureCounts.has(name)),
    constraints: constraints.map((result) => ({ ...result, failed: failureCounts.get(result.name)! })),
    violations,
  };
}

/**
 * Returns `report` with the results of a script's operation calls (`callResults`) inserted before those of the
 * invariants.
 */
export function addCallResults<T extends StreamedReport>(
  report: T,
  callResults: CallResults | undefined,
  options: CheckOptions,
  policy: FindingPolicy = {},
): T {
  const calls = callResults && filterCallResults(callResults, options, policy);
  if (!calls || calls.conditions.length === 0) return report;
  const violationsByName = groupBy(calls.violations, ({ constraint }) => constraint);
  const groups = calls.constraints.map(({ name }): ConstraintViolations => {
    const ownViolations = violationsByName.get(name) ?? [];
    const severities = new Set(ownViolations.map(({ severity }) => severity));
    return { violations: ownViolations.slice(0, options.limit), severity: findHighestSeverity(severities) ?? 'error' };
  });
  const { violations } = report;
  return {
    ...report,
    valid: report.valid && calls.violations.every(({ severity }) => severity !== 'error'),
    constraints: [...calls.constraints, ...report.constraints],
    violations:
      violations instanceof ViolationStream
        ? new ViolationStream([...groups, ...violations.groups])
        : [...new ViolationStream(groups), ...violations],
    conditions: calls.conditions,
  };
}
