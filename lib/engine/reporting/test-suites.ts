// Converts a validation report to JUnit-style test cases: one for errors in loading and compiling the input files, one
// for the structural checks (such as multiplicities), and one for each rule.
import { formatPosition, formatProblem } from '../../../metamodel/support/ocl-error.js';
import { groupByConstraint, type ConstraintGroup } from '../validation/report-groups.js';
import type { Finding } from '../validation/report.js';
import type { StreamedReport } from '../validation/streamed-report.js';
import type { TestCase, TestSuite } from './junit.js';
import { createRuleIdAllocator } from './rule-ids.js';
import { escapeSingleLine, formatCount, formatThousands } from './text-formatting.js';
import { formatFinding } from './text-report.js';

export function createTestSuites(report: StreamedReport): TestSuite[] {
  const uncheckedCases = report.unchecked.map(({ name, reason, missingMember }): TestCase => ({
    name,
    outcome: missingMember ? 'error' : 'skipped',
    message: reason,
  }));
  const allocateId = createRuleIdAllocator();
  const rules = [...groupByConstraint(report).map(createRuleCase), ...uncheckedCases].map((testCase) => ({
    ...testCase,
    name: allocateId(testCase.name),
  }));
  const { suppressed, stale = 0 } = report;
  const properties = suppressed === undefined ? undefined : { suppressed, stale };
  const model = { name: 'model', properties, cases: [createInputCase(report), createStructureCase(report)] };
  return rules.length > 0 ? [model, { name: 'rules', cases: rules }] : [model];
}

function createInputCase({ errors, warnings, timings }: StreamedReport): TestCase {
  return {
    name: 'input',
    ms: timings.loadMs + timings.compileMs,
    outcome: errors.length > 0 ? 'error' : undefined,
    message: errors[0]?.message,
    details: [...errors, ...warnings].map(formatProblem).join('\n'),
  };
}

function createStructureCase({ objects, structural, timings }: StreamedReport): TestCase {
  const passingCase = { name: 'structure', ms: timings.structureMs };
  if (objects === 0) return { ...passingCase, outcome: 'skipped', message: 'There are no objects.' };
  if (structural.length === 0) return passingCase;
  const message = formatCount(structural.length, 'structural fault');
  return { ...passingCase, outcome: 'failure', message, details: generateFindingLines(structural) };
}

function createRuleCase({
  constraint: { name, ms, checked, failed, source },
  violations,
  severity,
}: ConstraintGroup): TestCase {
  if (checked === 0) return { name, outcome: 'skipped', message: 'It has no object to apply to.' };
  if (failed === 0) return { name, ms };
  const message = `Fails on ${formatThousands(failed)} of ${formatCount(checked, 'object')}: ${source}`;
  return {
    name,
    ms,
    outcome: severity === 'error' ? 'failure' : undefined,
    message,
    details: generateFindingLines(violations),
  };
}

function* generateFindingLines(findings: Iterable<Finding>): Generator<string> {
  for (const finding of findings) yield escapeSingleLine(`${formatPosition(finding)}: ${formatFinding(finding)}`);
}
