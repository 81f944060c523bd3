import type { Command } from 'commander';
import { createPluginOption } from '../import-plugins.js';
import { loadModel } from '../load-model.js';
import { addModelOptions, createTimeoutOption, formatExamples, type ModelOptions } from '../options.js';

interface ReplOptions extends ModelOptions {
  readonly self?: string;
  readonly timeout?: number;
}

export function defineRepl(program: Command): void {
  const command = program
    .command('repl')
    .summary('ask OCL queries one after another')
    .description('Evaluate expressions as you type them, with completion and history. Type :help there.')
    .argument('[files...]', 'metamodels, OCL documents and instances, in any order')
    .option('--self <object>', 'the object that self stands for at first')
    .addOption(createTimeoutOption('give up an expression after this long'))
    .addHelpText('after', formatExamples('repl', 'repl shop.ecore rules.ocl shop.xmi --self //@books.0'));
  addModelOptions(command)
    .addOption(createPluginOption())
    .action(async (files: string[], options: ReplOptions) => {
      const [{ ReplSession }, { runRepl }] = await Promise.all([
        import('../repl/repl-session.js'),
        import('../repl/terminal.js'),
      ]);
      const reloadModel = (): ReturnType<typeof loadModel> => loadModel(files, { ...options, umlElements: true });
      await runRepl(new ReplSession(await reloadModel(), reloadModel, options));
    });
}
