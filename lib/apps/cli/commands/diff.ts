import type { Command } from 'commander';
import { formatDiffLines } from '../../../model/diff/diff-text.js';
import { setExitStatus } from '../exit.js';
import { loadModel, loadPreState } from '../load-model.js';
import { addModelOptions, createFormatOption, createPreOption, formatExamples, type ModelOptions } from '../options.js';
import { getStyle, print, printJson } from '../output.js';

interface DiffOptions extends ModelOptions {
  readonly pre: readonly string[];
  readonly format: 'text' | 'json';
}

export function defineDiff(program: Command): void {
  const command = program
    .command('diff')
    .summary('list what has changed between two states')
    .description('List the objects, values and links that differ between two states. The exit status is 1 if any do.')
    .argument('<files...>', 'the metamodels, and the instance files of the later state')
    .addOption(createPreOption().makeOptionMandatory())
    .addOption(createFormatOption())
    .addHelpText(
      'after',
      formatExamples('diff shop.ecore --pre monday.xmi tuesday.xmi', 'diff --pre old/shop.ecore shop.ecore'),
    );
  addModelOptions(command).action(async (files: string[], options: DiffOptions) => {
    const model = await loadModel(files, options);
    const diff = model.diff(await loadPreState(model, options.pre));
    setExitStatus(diff.isEmpty ? 'yes' : 'no');
    await (options.format === 'json' ? printJson({ ...diff }) : print(formatDiffLines(diff, getStyle(process.stdout))));
  });
}
