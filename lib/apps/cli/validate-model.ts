// Validates a model for the CLI and the language server: skips the rules that the configuration turns off, suppresses
// the known findings of a baseline file, and adds fingerprints for SARIF.
import { dirname } from 'node:path';
import type { State } from '../../../metamodel/state/state.js';
import type { FindingPolicy } from '../../engine/validation/finding-policy.js';
import { addCallResults } from '../../engine/validation/call-results.js';
import type { CheckOptions } from '../../engine/validation/invariants.js';
import type { StreamedReport } from '../../engine/validation/streamed-report.js';
import { listRuleNames, streamValidation } from '../../engine/validation/validate.js';
import type { Model } from '../../model/model.js';
import { getCore, getLoadSummary } from '../../model/model-core.js';
import type { Baseline, BaselineUsage } from './baseline/baseline.js';
import type { ConfiguredOptions } from './config/apply-config.js';
import { resolveRuleSettings } from './config/rule-settings.js';

export interface ProjectCheckOptions extends CheckOptions, ConfiguredOptions {
  /** The path of the baseline file, which lists the known findings to suppress, or false for `--no-baseline`. */
  readonly baseline?: string | false;
  readonly updateBaseline?: boolean;
  readonly format?: string;
}

export interface ValidationRun<RunReport extends StreamedReport = StreamedReport> {
  readonly report: RunReport;
  /** For each validated model, the findings that the baseline file suppressed. Empty if there is no baseline. */
  readonly baselineUsages: readonly BaselineUsage[];
}

export async function openBaseline(options: ProjectCheckOptions): Promise<Baseline | undefined> {
  const { baseline } = options;
  return baseline ? new (await import('./baseline/baseline.js')).Baseline({ ...options, baseline }) : undefined;
}

/** Like `model.validate`, but the report creates its violations lazily, as the caller iterates over them. */
export async function validateModel(
  model: Model,
  options: ProjectCheckOptions,
  baseline?: Baseline,
): Promise<ValidationRun> {
  const core = getCore(model);
  const { registry } = core.engine;
  const { disabledNames, errors } = resolveRuleSettings(options, () => listRuleNames(registry));
  const filter = baseline?.createFilter(core.state, options);
  const policy: FindingPolicy = {
    isSuppressed: filter?.isSuppressed,
    computeFingerprint: options.format === 'sarif' ? await createFingerprinter(core.state, options) : undefined,
  };
  const loadSummary = getLoadSummary(core);
  const report = streamValidation(
    core.session,
    registry,
    { ...loadSummary, errors: [...loadSummary.errors, ...errors] },
    { ...options, ignore: [...(options.ignore ?? []), ...disabledNames] },
    policy,
  );
  return {
    report: addCallResults(report, core.workspace.callResults, options, policy),
    baselineUsages: filter ? [filter.getUsage()] : [],
  };
}

async function createFingerprinter(
  state: State,
  { configPath = '.' }: ProjectCheckOptions,
): Promise<FindingPolicy['computeFingerprint']> {
  const { FindingIdentifier } = await import('./baseline/finding-identity.js');
  const identifier = new FindingIdentifier(state, dirname(configPath));
  return (subject) => identifier.computeFingerprint(subject);
}
