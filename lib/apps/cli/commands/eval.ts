import { existsSync } from 'node:fs';
import { Option, type Command } from 'commander';
import { escapeControlCharacters, escapeSingleLine } from '../../../engine/reporting/text-formatting.js';
import { getMatchingWarnings } from '../../../engine/state-matching/pre-state-session.js';
import { hasModelExtension } from '../../../io/formats/registry.js';
import type { Evaluation } from '../../../model/evaluate.js';
import { mentionsUmlPackage } from '../../../../metamodel/uml/namespaces.js';
import { createPluginOption, type PluginOptions } from '../import-plugins.js';
import { loadModel, loadPreState } from '../load-model.js';
import { getCore } from '../../../model/model-core.js';
import {
  addModelOptions,
  createFormatOption,
  createPreOption,
  createTimeoutOption,
  formatExamples,
  type ModelOptions,
} from '../options.js';
import { getStyle, print, printJson, printProblems } from '../output.js';

interface EvalOptions extends ModelOptions, PluginOptions {
  readonly self?: string;
  readonly pre?: readonly string[];
  readonly batch?: string;
  readonly timeout?: number;
  readonly format: 'text' | 'json' | 'csv';
}

type Evaluator = (expression: string, self?: string) => Evaluation;

export function defineEval(program: Command): void {
  const command = program
    .command('eval')
    .summary('print the value of an OCL expression')
    .description('Print the value of an OCL expression, and its type.')
    .usage('[options] <expression> [files...]\n       oclkit eval [options] --batch <queries> [files...]')
    .argument('[expression]', 'the OCL; put -- before one that starts with a minus sign')
    .argument('[files...]', 'metamodels, OCL documents and instances, in any order')
    .option('--self <object>', 'the object that self stands for: an id, a name, a fragment, or FILE#FRAGMENT')
    .addOption(
      new Option('--batch <queries>', 'answer each {"expression", "self"} line of a file, or of - for standard input'),
    )
    .addOption(createPreOption('an instance file of the earlier state, which @pre reads; may be repeated'))
    .addOption(createTimeoutOption('give up an expression after this long'))
    .addOption(createFormatOption('csv'))
    .addHelpText(
      'after',
      formatExamples(
        'eval "Sequence{1..10}->sum()"',
        'eval "Book.allInstances()->select(price > 10).title" shop.ecore shop.xmi',
        'eval "authors.name" shop.ecore shop.xmi --self //@books.0',
        'eval "EClass.allInstances().name" shop.ecore',
        'eval "Book.allInstances()->collect(Tuple{title = title, price = price})" shop.ecore shop.xmi --format csv',
        'eval --batch queries.jsonl shop.ecore shop.xmi',
      ),
    );
  addModelOptions(command)
    .addOption(createPluginOption())
    .action(async (_expression, _files, options: EvalOptions) => {
      const [expression, ...files] = command.args;
      if (options.batch !== undefined) {
        if (options.format === 'csv') command.error('error: --batch cannot be used with --format csv');
        const { answerBatch, readBatch } = await import('../batch.js');
        const lines = await readBatch(options.batch);
        const evaluate = await createEvaluator(command.args, options, lines.map(({ text }) => text).join('\n'));
        const toAnswer = await createAnswerConverter(options);
        await answerBatch(lines, (query, self) => toAnswer(evaluate(query, self)));
      } else if (expression === undefined) command.error('error: give an expression, or --batch');
      else if (hasModelExtension(expression) && existsSync(expression))
        command.error('error: give the expression first, and then the files');
      else await printAnswer(expression, await createEvaluator(files, options, expression), options);
    });
}

async function createEvaluator(files: readonly string[], options: EvalOptions, queryText: string): Promise<Evaluator> {
  // In a UML file, an instance is addressed by its name alone, so a `self` of the form `file#id` denotes an element of
  // the UML model, such as a class. The option `umlElements` loads those elements as objects that OCL can query.
  const hasFileReference = /"self"\s*:\s*"[^"]*#/.test(queryText) || options.self?.includes('#');
  const umlElements = hasFileReference || mentionsUmlPackage(queryText) ? true : undefined;
  const model = await loadModel(files, { ...options, umlElements });
  const pre = options.pre && (await loadPreState(model, options.pre));
  const matchingWarnings = pre ? getMatchingWarnings(getCore(pre).state, getCore(model).state) : [];
  printProblems({ warnings: matchingWarnings });
  return (expression, self = options.self) => {
    const evaluation = model.evaluate(expression, { self, pre, timeout: options.timeout });
    const { warnings } = evaluation;
    printProblems({ warnings: warnings.slice(0, warnings.length - matchingWarnings.length) });
    return evaluation;
  };
}

/** Returns a function that converts an `Evaluation` to `{ value, type }`, plus `data` with `--format json`. */
async function createAnswerConverter({
  format,
}: EvalOptions): Promise<(evaluation: Evaluation) => { value: string; type: string }> {
  if (format !== 'json') return ({ text, type }) => ({ value: text, type });
  const { toJsonData } = await import('../value-output.js');
  return ({ text, type, value }) => ({ value: text, type, data: toJsonData(value) });
}

async function printAnswer(expression: string, evaluate: Evaluator, options: EvalOptions): Promise<void> {
  const evaluation = evaluate(expression);
  if (options.format === 'json') return printJson((await createAnswerConverter(options))(evaluation));
  if (options.format === 'csv') return print(await (await import('../value-output.js')).formatCsv(evaluation));
  const { text, type } = evaluation;
  return print(`${escapeControlCharacters(text)} ${getStyle(process.stdout).dim(`: ${escapeSingleLine(type)}`)}\n`);
}
