import type { Command } from 'commander';
import { setExitStatus } from '../exit.js';
import { openModel } from '../load-model.js';
import { addModelOptions, createFormatOption, formatExamples, type ModelOptions } from '../options.js';
import { getStyle, print, printJson, printProblems } from '../output.js';

interface MetricsOptions extends ModelOptions {
  readonly format: 'text' | 'json';
  readonly summary?: boolean;
}

export function defineMetrics(program: Command): void {
  const command = program
    .command('metrics')
    .summary('measure the size and shape of OCL')
    .description(
      'Count the nodes, quantifiers, navigations, logical operators and nesting of each expression of a model.',
    )
    .argument('<files...>', 'metamodels and OCL documents, in any order')
    .option('--summary', 'in text, leave out the line for each expression')
    .addOption(createFormatOption())
    .addHelpText('after', formatExamples('metrics shop.ecore rules.ocl', 'metrics shop.use --format json'));
  addModelOptions(command).action(async (files: string[], options: MetricsOptions) => {
    const { metrics } = await import('../../../tools/generator/metrics/metrics.js');
    const { formatMetrics } = await import('../../../tools/generator/metrics/format-metrics.js');
    const result = metrics(await openModel(files, options));
    setExitStatus(result.errors.length > 0 ? 'unusable' : 'yes');
    if (options.format === 'json') return printJson(result);
    printProblems(result);
    await print(formatMetrics(options.summary ? { ...result, expressions: [] } : result, getStyle(process.stdout)));
  });
}
