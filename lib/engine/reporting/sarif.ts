// Converts a report to SARIF 2.1.0, which code-scanning services display as source annotations.
import type { Log, PhysicalLocation, ReportingDescriptor, Result } from 'sarif';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { groupByConstraint, groupFaultsByKind } from '../validation/report-groups.js';
import type { Finding, Violation } from '../validation/report.js';
import type { StreamedReport } from '../validation/streamed-report.js';
import { getIncompleteRules } from '../validation/verdict.js';
import { createRuleIdAllocator } from './rule-ids.js';
import { allocateResults, MAX_SARIF_RESULTS, type ResultGroup } from './sarif-limit.js';
import { formatThousands } from './text-formatting.js';
import { formatFindingWithCause, getStructuralTitle } from './text-report.js';

export interface SarifOptions {
  readonly version: string;
  /** The file in which a result without a location of its own is shown. GitHub requires a location. */
  readonly defaultFile: string;
  /** Returns the URI reference for a file name in the report. */
  toUri(file: string): string;
  /** Called if results are omitted to stay within `MAX_SARIF_RESULTS`. */
  onWarning(warning: Problem): void;
}

/**
 * What becomes one SARIF result: an error or warning about the input files, a structural fault such as a violated
 * multiplicity, or a constraint violation.
 */
type Item = Problem & Partial<Violation> & { readonly fingerprint?: string };

/** The results of one rule. */
interface RuleResults extends ResultGroup {
  readonly rule: ReportingDescriptor;
  readonly items: Iterable<Item>;
  /** The total number of the rule's findings. It exceeds the length of `items` if the `limit` option truncated them. */
  readonly totalCount: number;
  /** The location of the rule. */
  readonly position?: Omit<Problem, 'message'>;
}

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const;

/**
 * Escapes `text` for a SARIF message, in which `{1}` is a placeholder and `[text](target)` is a link (sections 3.11.5
 * and 3.11.6 of the specification). OCL such as `Set{1}` would otherwise be misread.
 */
function createMessage(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](') };
}

function createRule(id: string, title: string, source?: string): ReportingDescriptor {
  return {
    id,
    shortDescription: createMessage(title),
    fullDescription: source === undefined ? undefined : createMessage(source),
  };
}

function groupResults(report: StreamedReport): RuleResults[] {
  const createGroup = (
    rule: ReportingDescriptor,
    level: RuleResults['level'],
    items: Iterable<Item> & { length: number },
  ): RuleResults => ({ rule, level, items, length: items.length, totalCount: items.length });
  const inputRule = createRule('input', 'The files can be read and their OCL compiles');
  const allocateId = createRuleIdAllocator();
  return [
    ...[createGroup(inputRule, 'error', report.errors), createGroup(inputRule, 'warning', report.warnings)].filter(
      ({ length }) => length > 0,
    ),
    ...[...groupFaultsByKind(report)].map(([kind, findings]) =>
      createGroup(createRule(`structure/${kind}`, getStructuralTitle(kind)), 'error', findings),
    ),
    ...groupByConstraint(report).map(({ constraint: { name, source, failed, file, line }, violations, severity }) => ({
      ...createGroup(createRule(allocateId(name), name, source), LEVELS[severity], violations),
      totalCount: failed,
      position: { file, line },
    })),
    ...report.unchecked.map(({ name, reason, missingMember, file, line }) =>
      createGroup(createRule(allocateId(name), name), missingMember ? 'error' : 'note', [
        { file, line, message: `${name} was not checked: ${reason}` },
      ]),
    ),
  ];
}

/** The `results` of the log are a generator, which `generateJson` prints without holding them in memory. */
export function createSarifLog(report: StreamedReport, { version, defaultFile, toUri, onWarning }: SarifOptions): Log {
  const groups = groupResults(report);
  const sumCounts = (getCount: (group: RuleResults) => number): number =>
    groups.reduce((sum, group) => sum + getCount(group), 0);
  const isOverLimit = sumCounts(({ length, totalCount }) => length + Number(totalCount > length)) > MAX_SARIF_RESULTS;
  // Reserve one SARIF result per rule for the message that says how many of its findings were omitted.
  const counts = allocateResults(
    groups,
    isOverLimit ? MAX_SARIF_RESULTS - sumCounts(({ totalCount }) => Number(totalCount > 0)) : Infinity,
  );

  function createLocation({ file, line, column }: Omit<Problem, 'message'>): PhysicalLocation {
    return {
      artifactLocation: { uri: toUri(file ?? defaultFile) },
      region: { startLine: line || 1, startColumn: column },
    };
  }

  function createResult({ rule, level }: RuleResults, item: Item): Result {
    const { object, label, severity, fingerprint } = item;
    const logicalLocations =
      object === undefined ? undefined : [{ name: label, fullyQualifiedName: object, kind: 'object' }];
    return {
      ruleId: rule.id,
      level: severity ? LEVELS[severity] : level,
      message: createMessage(object === undefined ? item.message : formatFindingWithCause(item as Finding)),
      locations: [{ physicalLocation: createLocation(item), logicalLocations }],
      partialFingerprints: fingerprint === undefined ? undefined : { 'oclkitFinding/v1': fingerprint },
    };
  }

  function* generateResults(): Generator<Result> {
    for (const group of groups) {
      let listedCount = 0;
      let position = group.position;
      for (const item of group.items) {
        position ??= { file: item.file };
        if (listedCount === counts.get(group)) break;
        listedCount++;
        yield createResult(group, item);
      }
      if (listedCount < group.totalCount)
        yield createResult(group, {
          ...position,
          message: `Violations not listed: ${group.totalCount - listedCount}.`,
        });
    }
  }

  const omittedCount = sumCounts((group) => group.totalCount - counts.get(group)!);
  const notice = `GitHub accepts at most ${formatThousands(MAX_SARIF_RESULTS)} results, so the SARIF report omits ${formatThousands(omittedCount)} of the findings. Use a baseline, or --format json for all of them.`;
  if (isOverLimit) onWarning({ message: notice });
  const tool = { driver: { name: 'oclkit', version, rules: [...new Set(groups.map(({ rule }) => rule))] } };
  const invocation = {
    executionSuccessful: report.errors.length + getIncompleteRules(report).length === 0,
    toolExecutionNotifications: isOverLimit
      ? [{ level: 'warning' as const, message: createMessage(notice) }]
      : undefined,
  };
  const { suppressed, stale } = report;
  const properties = suppressed === undefined ? undefined : { suppressed, stale };
  const results = generateResults() as Iterable<Result> as Result[];
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [{ tool, invocations: [invocation], columnKind: 'utf16CodeUnits', properties, results }],
  };
}
