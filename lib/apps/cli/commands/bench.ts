import type { Command } from 'commander';
import { generateJson } from '../../../engine/reporting/json.js';
import type { BenchmarkOptions } from '../../../tools/benchmark/benchmark.js';
import type { BenchmarkReport } from '../../../tools/benchmark/report.js';
import { setExitStatus } from '../exit.js';
import { createPluginOption, importPlugins, type PluginOptions } from '../import-plugins.js';
import {
  appendValue,
  createFormatOption,
  createMapOption,
  createOutputOption,
  createTimeoutOption,
  formatExamples,
  parseNonNegativeInteger,
} from '../options.js';
import { assertOutputIsNotInput } from '../output-guard.js';
import { getStyle, PLAIN, writeOutput, type Content } from '../output.js';
import { withProgress } from '../progress.js';

interface Options extends BenchmarkOptions, PluginOptions {
  readonly part?: readonly string[];
  readonly format: 'text' | 'json' | 'junit';
  readonly output?: string;
}

export function defineBench(program: Command): void {
  program
    .command('bench')
    .summary('run a benchmark: check and time the cases in a directory')
    .description(
      'Run the cases in the .yaml files of a directory against their expected results, and time those that ask for it.',
    )
    .argument('<directory>', 'the benchmark, with a .yaml file for each part')
    .option('--part <name>', 'run only this part; may be repeated', appendValue)
    .option('--time <ms>', 'how long to repeat each timed case (default: 200)', parseNonNegativeInteger)
    .addOption(createTimeoutOption('give up a case after this long'))
    .option('--compare <file>', 'show the regressions since this report of --format json')
    .option('--tolerance <percent>', 'how much slower a case may become (default: 25)', parseNonNegativeInteger)
    .addOption(createMapOption())
    .addOption(createPluginOption())
    .addOption(createFormatOption('junit'))
    .addOption(createOutputOption())
    .addHelpText(
      'after',
      formatExamples(
        'bench samples/benchmark --part B5',
        'bench samples/benchmark --format json --output earlier.json',
        'bench samples/benchmark --compare earlier.json',
      ),
    )
    .action(async (directory: string, options: Options) => {
      const { runBenchmark } = await import('../../../tools/benchmark/benchmark.js');
      const { listBenchmarkFiles } = await import('../../../tools/benchmark/read-benchmark.js');
      assertOutputIsNotInput(options.output, () => listBenchmarkFiles(directory, options.part));
      const plugins = await importPlugins(options.plugin);
      const report = await withProgress('Running', (onProgress) =>
        runBenchmark(directory, { ...options, parts: options.part, plugins, onProgress }),
      );
      const hasFailures = report.parts.some(({ failed }) => failed > 0) || !!report.regressions?.length;
      setExitStatus(report.parts.some(({ errors }) => errors > 0) ? 'unusable' : hasFailures ? 'no' : 'yes');
      await writeOutput(options.output, await formatReport(report, options));
    });
}

async function formatReport(report: BenchmarkReport, { format, output }: Options): Promise<Content> {
  if (format === 'json') return generateJson(report);
  const { toTestSuites, formatBenchmarkReport } = await import('../../../tools/benchmark/report-text.js');
  if (format === 'text') return formatBenchmarkReport(report, output === undefined ? getStyle(process.stdout) : PLAIN);
  return (await import('../../../engine/reporting/junit.js')).generateJunitXml(toTestSuites(report));
}
