import { InvalidArgumentError, Option, type Command } from 'commander';
import { addModelOptions, formatExamples, parseNonNegativeInteger, type ModelOptions } from '../options.js';
import { print } from '../output.js';

export function defineUi(program: Command): void {
  const command = program
    .command('ui')
    .summary('open a model in the workbench, in a browser')
    .description('Serve the workbench on this computer until Ctrl+C, and print its address.')
    .argument('[files...]', 'metamodels, OCL documents, instances and Henshin rules, in any order')
    .option('--port <n>', 'the port to listen on (default: a free one)', parsePort)
    .addOption(new Option('--plugin <file>').argParser(rejectPlugin).hideHelp())
    .addHelpText('after', formatExamples('ui', 'ui shop.ecore rules.ocl shop.xmi'));
  addModelOptions(command).action(async (files: string[], options: ModelOptions & { port?: number }) => {
    const { collectModelResources } = await import('../ui/model-resources.js');
    const { startServer } = await import('../ui/server.js');
    const address = await startServer(await collectModelResources(files, options), options.port ?? 0);
    await print(`The workbench is at ${address}\nPress Ctrl+C to stop.\n`);
  });
}

function rejectPlugin(): never {
  throw new InvalidArgumentError(
    'The workbench runs in a browser, and plugins are Node.js modules. Use `oclkit validate --plugin`, or write the derivations in an .ocl file.',
  );
}

function parsePort(text: string): number {
  if (parseNonNegativeInteger(text) > 65535) throw new InvalidArgumentError('The highest port is 65535.');
  return Number(text);
}
