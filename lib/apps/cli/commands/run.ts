import type { Command } from 'commander';
import { getCore } from '../../../model/model-core.js';
import { setExitStatus } from '../exit.js';
import { loadModel } from '../load-model.js';
import { addModelOptions, createTimeoutOption, formatExamples, type ModelOptions } from '../options.js';
import { printProblems } from '../output.js';

interface RunOptions extends ModelOptions {
  readonly timeout?: number;
}

export function defineRun(program: Command): void {
  const command = program
    .command('run')
    .summary('run USE scripts, and print their queries, checks and failed conditions')
    .description(
      "Run .soil and .cmd scripts as USE's shell does. The exit status is 1 if a condition or a check fails.",
    )
    .argument('<files...>', 'metamodels, OCL documents and instances, and the scripts in the order to run them')
    .addOption(createTimeoutOption('give up a command after this long'))
    .addHelpText('after', formatExamples('run people.use marriage.soil', 'run lesson.cmd'));
  addModelOptions(command).action(async (files: string[], options: RunOptions) => {
    const { ShellSession } = await import('../shell-session.js');
    const model = await loadModel(files, { ...options, defersScripts: true });
    const { scripts } = getCore(model).workspace;
    if (scripts.length === 0) command.error('error: give a .soil or .cmd script to run');
    const session = new ShellSession(model, { timeout: options.timeout, isInteractive: false });
    for (const script of scripts) session.runScript(script);
    printProblems({ warnings: session.getWarnings() });
    setExitStatus(session.hasErrors ? 'unusable' : session.hasFailed ? 'no' : 'yes');
  });
}
