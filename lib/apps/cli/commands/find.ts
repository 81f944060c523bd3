import type { Command } from 'commander';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { getExtension } from '../../../io/loading/input-file.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import type { FindOptions } from '../../../tools/finder/find-types.js';
import type { ConfiguredOptions } from '../config/apply-config.js';
import { resolveRuleSettings } from '../config/rule-settings.js';
import { setExitStatus } from '../exit.js';
import { createPluginOption } from '../import-plugins.js';
import { openModel } from '../load-model.js';
import {
  addModelOptions,
  addScope,
  appendValue,
  createFormatOption,
  createOutputOption,
  createTimeoutOption,
  formatExamples,
  parseNonNegativeInteger,
  type ModelOptions,
} from '../options.js';
import { print, printDiagnostic, printJson, printProblems, writeOutput } from '../output.js';

interface FindCommandOptions extends ModelOptions, FindOptions, ConfiguredOptions {
  readonly output?: string;
  readonly format: 'text' | 'json';
}

export function defineFind(program: Command): void {
  const command = program
    .command('find')
    .summary('build or complete a valid instance, or say which rules conflict')
    .description('Search for an instance that satisfies the model. A named instance is a partial state to complete.')
    .argument('<files...>', 'metamodels, OCL documents, a partial state and a .properties file, in any order')
    .option('--scope <name=range>', 'bound a class, association, type or Class.feature; may be repeated', addScope)
    .option('--require <expression>', 'a Boolean expression that must hold too; may be repeated', appendValue)
    .option('--ignore <invariant>', 'leave an invariant out; may be repeated', appendValue)
    .option('--follows <rule>', 'look for a counterexample to an invariant or a Boolean expression')
    .option('--count <n>', 'look for n different instances', parseNonNegativeInteger)
    .option('--depth <n>', 'allow n recursive calls inside one another', parseNonNegativeInteger)
    .option('--no-explain', 'do not work out which rules conflict')
    .addOption(createOutputOption('write the instance to a file, in the format of its extension'))
    .addOption(createFormatOption())
    .addOption(createTimeoutOption('give up after this long (default: 60)'))
    .addHelpText(
      'after',
      formatExamples(
        'find shop.ecore rules.ocl --output shop.xmi',
        'find family.use --scope Person=3..6 --scope Integer=0..20',
        'find family.use family.properties',
        'find network.use partial.soil --output complete.soil',
        'find shop.ecore rules.ocl --follows Order::hasItems',
      ),
    );
  addModelOptions(command).addOption(createPluginOption()).action(runFind);
}

async function runFind(files: string[], options: FindCommandOptions): Promise<void> {
  const { output, follows, format, count = 1 } = options;
  const [{ find }, { formatFindResult }, { readTextFile }] = await Promise.all([
    import('../../../tools/finder/find.js'),
    import('../../../tools/finder/report.js'),
    import('../json-document.js'),
  ]);
  const configurationFiles = files.filter((file) => getExtension(file) === '.properties');
  if (configurationFiles.length > 1)
    throw new OclError({ message: `Name one .properties file; received ${configurationFiles.join(', ')}.` });
  const configuration = configurationFiles.map(readTextFile).at(0);
  const modelFiles = files.filter((file) => !configurationFiles.includes(file));
  const model = await openModel(modelFiles, { ...options, partial: true });
  const { disabledNames } = resolveRuleSettings(options, () =>
    getCore(model).engine.registry.invariants.map(({ name }) => name),
  );
  const result = await find(model, {
    ...options,
    configuration,
    ignore: [...(options.ignore ?? []), ...disabledNames],
  });
  const { outcome, instances, ...details } = result;
  setExitStatus(outcome === 'unknown' ? 'unusable' : outcome === (follows ? 'none' : 'found') ? 'yes' : 'no');
  const saved = [];
  for (const [index, instance] of instances.entries())
    saved.push(await saveInstance(instance, count > 1 ? addNumberSuffix(output, index + 1) : output));
  const warnings = [...model.warnings(), ...result.warnings];
  if (format === 'json') return printJson({ outcome, instances: saved, ...details, warnings });
  printProblems({ warnings });
  const texts = saved.map((entry) => ('file' in entry ? `Wrote ${entry.file}.\n` : entry.text));
  const lines = formatFindResult(result, options).map((line) => `${line}\n`);
  // If instances are printed to standard output, the summary `lines` go to standard error, so that standard output can
  // be redirected to an instance file.
  if (output !== undefined || instances.length === 0) return print([...lines, ...texts]);
  printDiagnostic(lines.join(''));
  await print(texts.join('\n'));
}

async function saveInstance(model: Model, file: string | undefined): Promise<{ file: string } | { text: string }> {
  const { workspace } = getCore(model);
  const { serialize } = await import('../../../io/formats/serialize.js');
  if (file === undefined)
    return { text: [...serialize(workspace, workspace.ecore ? 'instance.xmi' : 'instance.soil')].join('') };
  await writeOutput(file, serialize(workspace, file));
  return { file };
}

function addNumberSuffix(file: string | undefined, number: number): string | undefined {
  return file?.replace(/(\.[^./\\]+)?$/, `-${number}$1`);
}
