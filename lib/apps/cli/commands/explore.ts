import type { Command } from 'commander';
import { LIMITS } from '../../../../metamodel/support/limits.js';
import { formatThousands } from '../../../engine/reporting/text-formatting.js';
import type { ExploreCommandOptions } from '../explore.js';
import { createPluginOption } from '../import-plugins.js';
import {
  addModelOptions,
  addScope,
  appendValue,
  createFormatOption,
  createOutputOption,
  createTimeoutOption,
  formatExamples,
  parseNonNegativeInteger,
} from '../options.js';

export function defineExplore(program: Command): void {
  const command = program
    .command('explore')
    .summary('check temporal properties on the states that Henshin rules or SOIL operations lead to')
    .description(
      'Explore the states that Henshin rules or SOIL operations lead to from an instance, and check formulas of cOCL on them.',
    )
    .argument('<files...>', 'metamodels, OCL documents, the initial instance and .henshin files, in any order')
    .option('--property <formula>', 'a formula of cOCL to check; may be repeated', appendValue)
    .option('--rule <name>', 'apply only this rule; may be repeated', appendValue)
    .option('--scope <name=values>', 'the values of input parameters, by name or type; may be repeated', addScope)
    .option('--self <object>', 'the object that self stands for (default: the root of the instance)')
    .option('--full', 'explore all states even where the properties are decided sooner')
    .option(
      '--max-states <n>',
      `give up after so many states (default: ${formatThousands(LIMITS.states)})`,
      parseNonNegativeInteger,
    )
    .addOption(createTimeoutOption('give up after this long'))
    .addOption(createOutputOption('write the state space to a .dot or .json file, or the --state to an XMI file'))
    .option('--state <n>', 'the state that --output writes', parseNonNegativeInteger)
    .option('--trace <file>', 'write the calls that lead to a broken invariant or condition as a .soil script')
    .addOption(createFormatOption())
    .addHelpText(
      'after',
      formatExamples(
        'explore game.ecore board.xmi moves.henshin',
        'explore game.ecore board.xmi moves.henshin --property "Exists Eventually pacman.on.treasure"',
        'explore game.ecore board.xmi moves.henshin --output states.dot',
        'explore game.ecore board.xmi moves.henshin --state 7 --output seven.xmi',
      ),
    );
  addModelOptions(command)
    .addOption(createPluginOption())
    .action(async (files: string[], options: ExploreCommandOptions) =>
      (await import('../explore.js')).runExplore(files, options),
    );
}
