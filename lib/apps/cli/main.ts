import { Command } from 'commander';
import { COMMANDS } from './commands/index.js';
import { addConfigOptions, applyConfig } from './config/apply-config.js';
import { handleUncaughtErrors, reportFailure } from './exit.js';
import { VERSION } from './installation.js';
import { formatExamples } from './options.js';
import { guardCommandInputs } from './output-guard.js';

function createProgram(): Command {
  const program = new Command('oclkit')
    .description('Validate and query Ecore, UML and USE models with OCL.')
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError('Add --help to see the options and some examples.')
    .addHelpText(
      'after',
      formatExamples(
        'validate shop.ecore rules.ocl shop.xmi',
        'eval "Book.allInstances()->size()" shop.ecore shop.xmi',
      ),
    )
    .addHelpText('after', '\nExit status: 0 all is well, 1 the answer is "no", 2 the input or the call is unusable.');
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const define of commands) define(program);
  }
  addConfigOptions(program);
  program.commandsGroup('Help:').helpCommand('help [command]', 'show the options and some examples of a command');
  return program;
}

let format: string | undefined;

handleUncaughtErrors();
createProgram()
  .hook('preAction', async (_program, command) => {
    format = command.opts().format;
    await applyConfig(command);
    guardCommandInputs(command);
  })
  .parseAsync()
  .catch((error: unknown) => reportFailure(error, format));
