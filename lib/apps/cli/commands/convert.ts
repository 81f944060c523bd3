import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import type { Model } from '../../../index.js';
import { toFileError } from '../file-error.js';
import { loadModel } from '../load-model.js';
import {
  addModelOptions,
  createFormatOption,
  createOutputOption,
  formatExamples,
  type ModelOptions,
} from '../options.js';
import { printJson, printProblems, writeOutput } from '../output.js';
import { getCore } from '../../../model/model-core.js';

interface ConvertOptions extends ModelOptions {
  readonly output: string;
  readonly format: 'text' | 'json';
}

export function defineConvert(program: Command): void {
  const command = program
    .command('convert')
    .summary('write a model to one file, in the format of its extension')
    .description('Write the named instances to one file. Its extension picks the format; an unknown one means XMI.')
    .argument('<files...>', 'metamodels and instances, in any order')
    .addOption(
      createOutputOption(
        'the file to write; with a / at its end, a directory that takes each XMI file on its own',
      ).makeOptionMandatory(),
    )
    .addOption(createFormatOption())
    .addHelpText(
      'after',
      formatExamples(
        'convert shop.ecore north.xmi south.xmi --output all.xmi',
        'convert shop.ecore state.soil --output state.xmi',
      ),
    );
  addModelOptions(command).action(async (files: string[], options: ConvertOptions) => {
    const model = await loadModel(files, options);
    await (/[/\\]$/.test(options.output) ? writeDirectory : writeFile)(model, options.output);
    if (options.format === 'json') await printJson({ output: options.output });
  });
}

async function writeFile(model: Model, path: string): Promise<void> {
  await writeOutput(path, await model.serialize(path, (warning) => printProblems({ warnings: [warning] })));
}

async function writeDirectory(model: Model, directory: string): Promise<void> {
  const { state } = getCore(model);
  const { serializeToDirectory } = await import('../../../io/serialization/serialize-documents.js');
  for (const { path, text } of serializeToDirectory(state, directory)) {
    await mkdir(dirname(path), { recursive: true }).catch((error: unknown) => {
      throw toFileError(error, path, 'written');
    });
    await writeOutput(path, text);
  }
}
