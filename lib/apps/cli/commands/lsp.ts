import type { Command } from 'commander';
import { createPluginOption } from '../import-plugins.js';
import type { ServerSettings } from '../lsp/projects.js';
import { addModelOptions, formatExamples } from '../options.js';

export function defineLsp(program: Command): void {
  const command = program
    .command('lsp')
    .summary('serve an editor as the language server for OCL, metamodels and instances')
    .description(
      'Give an editor diagnostics, completion, navigation, renaming and quick fixes for OCL, and the violations of instances.',
    )
    .argument('[files...]', 'metamodels to load with every document, beyond those that it imports')
    .option('--stdio', 'speak over standard input and output, which is also the default')
    .option('--clientProcessId <pid>', 'end when this process does; some editors add it')
    .addHelpText('after', formatExamples('lsp --stdio', 'lsp --stdio --plugin derived.mjs'));
  addModelOptions(command)
    .addOption(createPluginOption())
    .action(async (files: string[], { dialect, map, plugin, config }: ServerSettings) =>
      (await import('../lsp/server.js')).startLanguageServer({ files, dialect, map, plugin, config }),
    );
}
