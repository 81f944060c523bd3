import type { Command } from 'commander';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { openModel } from '../load-model.js';
import {
  addModelOptions,
  createFormatOption,
  createOutputOption,
  formatExamples,
  type ModelOptions,
} from '../options.js';
import { printJson, printProblems, writeOutput } from '../output.js';

interface CompileOptions extends ModelOptions {
  readonly output: string;
  readonly format: 'text' | 'json';
}

const MODULE_EXTENSION = /\.(m?)js$/;

export function defineCompile(program: Command): void {
  const command = program
    .command('compile')
    .summary("turn OCL into contracts for a JavaScript program's own objects")
    .description('Write an ES module that checks the OCL on the objects of a running program, and its types beside it.')
    .argument('<files...>', 'metamodels and OCL documents, in any order')
    .addOption(createOutputOption('the module to write: .mjs or .js').makeOptionMandatory())
    .addOption(createFormatOption())
    .addHelpText('after', formatExamples('compile bank.ecore bank.ocl --output contracts.mjs'));
  addModelOptions(command).action(async (files: string[], options: CompileOptions) => {
    const { output } = options;
    if (!MODULE_EXTENSION.test(output)) {
      throw new OclError({
        message: `The output is an ES module, so its name must end in .mjs or .js, unlike ${output}.`,
      });
    }
    const { contractModule } = await import('../../../tools/contracts/compile.js');
    const model = await openModel(files, options);
    const module = contractModule(model);
    const declarations = output.replace(MODULE_EXTENSION, '.d.$1ts');
    const warnings = [...model.warnings(), ...module.warnings];
    await writeOutput(output, module.code);
    await writeOutput(declarations, module.declarations);
    if (options.format === 'json') await printJson({ output, declarations, warnings });
    else printProblems({ warnings });
  });
}
