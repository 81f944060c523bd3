import { InvalidArgumentError, type Command } from 'commander';
import { MAX_SARIF_RESULTS } from '../../../engine/reporting/sarif-limit.js';
import type { Model } from '../../../index.js';
import type { Shard } from '../each/shard.js';
import { setExitStatus, setReportStatus } from '../exit.js';
import { createPluginOption } from '../import-plugins.js';
import { openModel } from '../load-model.js';
import { getCore } from '../../../model/model-core.js';
import {
  addModelOptions,
  appendValue,
  createFormatOption,
  createOutputOption,
  createTimeoutOption,
  formatExamples,
  parseNonNegativeInteger,
  type ModelOptions,
} from '../options.js';
import { DEFAULT_TEXT_LIMIT, printReport, type ReportOptions } from '../print-report.js';
import { openBaseline, validateModel, type ProjectCheckOptions } from '../validate-model.js';

interface ValidateOptions extends ModelOptions, ReportOptions, Omit<ProjectCheckOptions, 'format'> {
  readonly shard?: Shard;
  readonly strict?: boolean;
  readonly each?: boolean;
  readonly watch?: boolean;
}

const FORMAT_DEFAULTS: Partial<Record<ReportOptions['format'], Partial<ValidateOptions>>> = {
  text: { limit: DEFAULT_TEXT_LIMIT, explain: 'cause' },
  github: { explain: 'cause' },
  sarif: { limit: MAX_SARIF_RESULTS, explain: 'cause' },
};

export function defineValidate(program: Command): void {
  const command = program
    .command('validate')
    .summary('check the structure and the invariants of a model')
    .description('Check the structure of every instance and each OCL invariant. With no instance, check the metamodel.')
    .argument('<files...>', 'metamodels, OCL documents, instances or directories of them, in any order')
    .addOption(createFormatOption('sarif', 'junit', 'github'))
    .addOption(createOutputOption())
    .option(
      '--limit <n>',
      `list at most n violations of each rule (default: ${DEFAULT_TEXT_LIMIT} in text, else all)`,
      parseNonNegativeInteger,
    )
    .option(
      '--only <pattern>',
      'check only the rules whose name matches, with * for any text; may be repeated',
      appendValue,
    )
    .option('--ignore <pattern>', 'leave out the rules whose name matches; may be repeated', appendValue)
    .option('--strict', 'exit with status 2 if a constraint has no OCL, or if no rule ran')
    .option('--each', 'take each instance file as a model of its own, and use every core')
    .option('--shard <i/n>', 'with --each, check only part i of n of the instance files', parseShard)
    .option('--baseline <file>', 'suppress the known findings in this file')
    .option('--no-baseline', 'ignore the baseline of the configuration')
    .option('--update-baseline', 'write the current findings to the baseline')
    .option('--watch', 'check again whenever one of the files is saved')
    .option('--explain', 'show the parts of each rule that decided a violation, with their values')
    .option('--profile', 'show the time, indexes and quadratic loops of each rule')
    .addOption(createTimeoutOption('give up a rule after this long, and report it as an error'))
    .addHelpText(
      'after',
      formatExamples(
        'validate shop.ecore rules.ocl shop.xmi',
        'validate shop.ecore',
        'validate shop.ecore shop.xmi --baseline baseline.json --update-baseline',
        'validate workspace/org.example.shop',
        'validate --each shop.ecore rules.ocl orders/*.xmi',
        'validate shop.ecore shop.xmi --format sarif --output oclkit.sarif',
        'validate shop.xmi --map http://example.org/shop=model/shop.ecore',
      ),
    );
  addModelOptions(command)
    .addOption(createPluginOption())
    .action(async (files: string[], parsedOptions: ValidateOptions) => {
      const options: ValidateOptions = { ...FORMAT_DEFAULTS[parsedOptions.format], ...parsedOptions };
      if (options.shard && !options.each) command.error('error: --shard needs --each');
      if (options.updateBaseline && !options.baseline)
        command.error('error: --update-baseline needs --baseline, or a baseline in the configuration');
      if (options.updateBaseline && options.watch)
        command.error('error: --update-baseline cannot be used with --watch');
      if (!options.watch) await runValidate(files, options);
      else {
        const { listWorkspaceFiles, repeatOnSave, tryReloadRules } = await import('../watch.js');
        let model: Model | undefined;
        await repeatOnSave(files, options.output, async (changedPaths) => {
          const reloaded = model && tryReloadRules(model, changedPaths);
          // Clear `model` first: if `runValidate` throws, the next run must not reuse a model that predates
          // `changedPaths`.
          model = undefined;
          model = await runValidate(files, options, reloaded);
          return model ? listWorkspaceFiles(getCore(model).workspace) : [];
        });
      }
    });
}

/** Validates and prints the report. Returns the model, except with `--each`. */
async function runValidate(
  files: readonly string[],
  options: ValidateOptions,
  loaded?: Model,
): Promise<Model | undefined> {
  const baseline = await openBaseline(options);
  const model = options.each ? undefined : (loaded ?? (await openModel(files, options)));
  const run = await (model
    ? validateModel(model, options, baseline)
    : (await import('../each/validate-each.js')).validateEach(files, options, baseline));
  const report = (await baseline?.completeReport(run.report, run.baselineUsages)) ?? run.report;
  if (options.updateBaseline && report.errors.length === 0) setExitStatus('yes');
  else setReportStatus(report, options.strict);
  await printReport(report, options);
  return model;
}

function parseShard(text: string): Shard {
  const [index, count] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).slice(1).map(Number);
  if (!(index >= 1 && index <= count)) throw new InvalidArgumentError('Write it as I/N, with I from 1 to N.');
  return { index, count };
}
