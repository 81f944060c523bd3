import type { Command } from 'commander';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { Style } from '../../../engine/reporting/styled-output.js';
import { escapeSingleLine } from '../../../engine/reporting/text-formatting.js';
import type { ConditionResult } from '../../../engine/validation/report.js';
import { checkTransition } from '../../../tools/transition/transition.js';
import { setReportStatus } from '../exit.js';
import { createPluginOption } from '../import-plugins.js';
import { loadPreState, openModel } from '../load-model.js';
import {
  addModelOptions,
  createFormatOption,
  createOutputOption,
  createPreOption,
  createTimeoutOption,
  formatExamples,
  type ModelOptions,
} from '../options.js';
import { DEFAULT_TEXT_LIMIT, printReport, type ReportOptions } from '../print-report.js';

interface Options extends ModelOptions, ReportOptions {
  readonly pre: readonly string[];
  readonly call: string;
  readonly self?: string;
  readonly result?: string;
  readonly timeout?: number;
}

export function defineTransition(program: Command): void {
  const command = program
    .command('transition')
    .summary('check one call of an operation between two states')
    .description(
      'Check the preconditions of a call in the earlier state, and its postconditions and the invariants in the later.',
    )
    .argument('<files...>', 'metamodels, OCL documents and the instance files of the later state')
    .addOption(createPreOption().makeOptionMandatory())
    .requiredOption('--call <call>', 'the call in OCL, with objects by their ids or names')
    .option('--self <object>', 'the object that is called, if the call names none: an id, a name or a fragment')
    .option('--result <expression>', 'what the call returned, in OCL')
    .addOption(createTimeoutOption('give up a rule after this long'))
    .addOption(createFormatOption('sarif', 'junit'))
    .addOption(createOutputOption())
    .addHelpText(
      'after',
      formatExamples(
        'transition people.ecore people.ocl after.xmi --pre before.xmi --call "ada.marry(bob)"',
        'transition bank.ecore after.xmi --pre before.xmi --self //@accounts.0 --call "withdraw(5)" --result true',
      ),
    );
  addModelOptions(command)
    .addOption(createPluginOption())
    .action(async (files: string[], options: Options) => {
      const model = await openModel(files, options);
      if (model.errors.length > 0) throw new OclError(...model.errors);
      const style = options.format === 'text' ? ({ limit: DEFAULT_TEXT_LIMIT, explain: 'cause' } as const) : {};
      const report = checkTransition(model, { ...options, ...style, pre: await loadPreState(model, options.pre) });
      setReportStatus(report);
      await printReport(report, {
        ...options,
        ...style,
        heading: (colors) => formatConditionLines(report.conditions, colors),
      });
    });
}

function* formatConditionLines(conditions: readonly ConditionResult[], { green, red }: Style): Generator<string> {
  for (const { kind, name, holds } of conditions) {
    yield `${holds ? green('holds') : red('fails')} ${kind.padEnd(4)} ${escapeSingleLine(name)}\n`;
  }
  yield conditions.length > 0 ? '\n' : 'No precondition or postcondition was checked.\n\n';
}
