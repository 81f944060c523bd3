// Suppresses the validation findings that a baseline file lists as known, and rewrites that file on request.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { State } from '../../../../metamodel/state/state.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import type { FindingSubject } from '../../../engine/validation/finding-policy.js';
import { groupBy } from '../../../engine/validation/group-by.js';
import type { CheckOptions } from '../../../engine/validation/invariants.js';
import { isRuleSelected, type RuleSelection } from '../../../engine/validation/rule-selection.js';
import { appendFinding, type StreamedReport } from '../../../engine/validation/streamed-report.js';
import { readBaseline, writeBaseline, type BaselineEntry } from './baseline-file.js';
import { FindingIdentifier, type FindingIdentity } from './finding-identity.js';

export interface BaselineOptions extends RuleSelection {
  readonly baseline: string;
  readonly updateBaseline?: boolean;
}

/** The result of applying the baseline to one validated model. It is plain data, so that a worker can return it. */
export interface BaselineUsage {
  /** The paths of the validated files, relative to the directory of the baseline file. */
  readonly files: readonly string[];
  readonly suppressedCount: number;
  /** The baseline entry of each finding if `--update-baseline` is given, and otherwise empty. */
  readonly recordedEntries: readonly BaselineEntry[];
}

/** Applies a baseline to the findings of one model. */
export interface BaselineFilter {
  readonly isSuppressed: (subject: FindingSubject) => boolean;
  getUsage(): BaselineUsage;
}

/** The baseline entries that share a file, a rule and an object path, and that no finding has matched yet. */
interface Candidates {
  readonly countsByContent: Map<string, number>;
  /**
   * A baseline entry stores a hash of the violating object's values. If all entries for this file, rule and object path
   * have the same hash and the path is unambiguous, this is that hash. Findings are matched with it instead of their
   * current hash, so editing the object does not unsuppress them.
   */
  readonly unambiguousContent?: string;
}

const getMatchKey = ({ rule, object, detail = '' }: Omit<BaselineEntry, 'content'>): string =>
  `${rule}\0${object}\0${detail}`;

export class Baseline {
  private readonly directory: string;
  private readonly entriesByFile: ReadonlyMap<string, readonly BaselineEntry[]>;

  /** Reads the baseline file `options.baseline`, which need not exist if `options.updateBaseline` is set. */
  constructor(private readonly options: BaselineOptions) {
    const { baseline: path, updateBaseline } = options;
    this.directory = dirname(path);
    this.entriesByFile = groupBy(updateBaseline && !existsSync(path) ? [] : readBaseline(path), ({ file }) => file);
  }

  /**
   * Creates a filter that suppresses the findings on `state` that the baseline lists. With `updateBaseline`, it records
   * and suppresses every finding instead.
   */
  createFilter(state: State, { skipMetamodels }: CheckOptions): BaselineFilter {
    const identifier = new FindingIdentifier(state, this.directory);
    const recordedEntries: BaselineEntry[] = [];
    const recordFinding = ({ computeContent, ...entry }: FindingIdentity): boolean => {
      appendFinding(recordedEntries, { ...entry, content: computeContent() });
      return true;
    };
    const isKnown = this.options.updateBaseline ? recordFinding : this.createMatcher();
    let suppressedCount = 0;
    return {
      isSuppressed: (subject) => isKnown(identifier.identifyFinding(subject)) && ++suppressedCount > 0,
      getUsage: () => ({ files: identifier.listFiles(!skipMetamodels), suppressedCount, recordedEntries }),
    };
  }

  /** Creates a predicate that tests whether the baseline lists a finding. Each entry matches one finding at most. */
  private createMatcher(): (finding: FindingIdentity) => boolean {
    const indexes = new Map<string, Map<string, Candidates>>();
    return (finding) => {
      const candidates = getOrCompute(indexes, finding.file, () => this.indexEntries(finding.file)).get(
        getMatchKey(finding),
      );
      if (!candidates) return false;
      const { countsByContent, unambiguousContent } = candidates;
      const content = (finding.ambiguous ? undefined : unambiguousContent) ?? finding.computeContent();
      const count = countsByContent.get(content) ?? 0;
      if (count > 0) countsByContent.set(content, count - 1);
      return count > 0;
    };
  }

  /**
   * Adds to `report` the numbers of suppressed findings and of stale baseline entries (those that matched no finding).
   * With `updateBaseline` it rewrites the baseline file, unless the report has errors, which may have hidden findings.
   */
  async completeReport(report: StreamedReport, usages: readonly BaselineUsage[]): Promise<StreamedReport> {
    const { options, directory } = this;
    const validatedFiles = new Set(usages.flatMap(({ files }) => files));
    const selectedRules = new Map<string, boolean>();
    const isSelected = (rule: string): boolean =>
      getOrCompute(selectedRules, rule, () => rule.startsWith('structure/') || isRuleSelected(rule, options));
    // The baseline entries for files or rules that this run did not validate. An update of the baseline keeps these
    // entries, and they are not reported as stale (no longer occurring).
    const uncoveredEntries: BaselineEntry[] = [];
    let coveredCount = 0;
    for (const [file, entries] of this.entriesByFile) {
      const isFileCovered = validatedFiles.has(file) || !existsSync(join(directory, file));
      for (const entry of entries) {
        if (isFileCovered && isSelected(entry.rule)) coveredCount++;
        else uncoveredEntries.push(entry);
      }
    }
    const suppressed = usages.reduce((sum, { suppressedCount }) => sum + suppressedCount, 0);
    if (!options.updateBaseline) return { ...report, suppressed, stale: coveredCount - suppressed };
    if (report.errors.length > 0) {
      const error = { file: options.baseline, message: 'The baseline was not updated, because the run has errors.' };
      return { ...report, errors: [...report.errors, error] };
    }
    await writeBaseline(
      options.baseline,
      uncoveredEntries.concat(usages.flatMap(({ recordedEntries }) => recordedEntries)),
    );
    return { ...report, suppressed, stale: 0 };
  }

  private indexEntries(file: string): Map<string, Candidates> {
    const index = new Map<string, Candidates>();
    for (const [key, entries] of groupBy(this.entriesByFile.get(file) ?? [], getMatchKey)) {
      const countsByContent = new Map<string, number>();
      for (const { content } of entries) countsByContent.set(content, (countsByContent.get(content) ?? 0) + 1);
      const isUnambiguous = countsByContent.size === 1 && !entries[0].ambiguous;
      index.set(key, { countsByContent, unambiguousContent: isUnambiguous ? entries[0].content : undefined });
    }
    return index;
  }
}
