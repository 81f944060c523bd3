import { Option, type Command } from 'commander';
import type { GenerateConstraintsOptions, GenerateOptions } from '../generate/options.js';
import {
  addModelOptions,
  createFormatOption,
  createOutputOption,
  formatExamples,
  parseNonNegativeInteger,
} from '../options.js';

function defineSubcommand(generate: Command, name: string, summary: string): Command {
  return generate
    .command(name)
    .summary(summary)
    .argument('<metamodel...>', 'Ecore, UML or USE files')
    .option('--seed <n>', 'the same seed gives the same bytes (default: 1)', parseNonNegativeInteger)
    .addOption(createOutputOption('the file to write (default: standard output)'))
    .addOption(createFormatOption());
}

export function defineGenerate(program: Command): void {
  const generate = program
    .command('generate')
    .summary('write random constraints or instances for a metamodel')
    .description('Write seeded, random constraints or instances for a metamodel, to test and time tools with.')
    .addHelpText(
      'after',
      formatExamples(
        'generate constraints shop.ecore --count 200 --output rules.ocl',
        'generate instance shop.ecore --objects 1000 --output shop.xmi',
      ),
    );

  const constraints = defineSubcommand(
    generate,
    'constraints',
    'write well-typed invariants as a Complete OCL document',
  )
    .description('Write well-typed invariants. With conflicts or --certify, a manifest goes beside the output.')
    .option('--count <n>', 'how many constraints (default: 10)', parseNonNegativeInteger)
    .option('--conflicts <n>', 'how many pairs of them contradict each other (default: 0)', parseNonNegativeInteger)
    .option('--spec <file>', 'a JSON file that says what shape the constraints must have')
    .option('--certify', 'write a witness on which the constraints hold, and have the finder confirm each conflict')
    .addOption(new Option('--benchmark <directory>', 'write a whole directory for oclkit bench').conflicts('output'))
    .option('--objects <n>', 'the size of the instance in that directory (default: 1000)', parseNonNegativeInteger)
    .addHelpText(
      'after',
      formatExamples(
        'generate constraints shop.ecore --count 200 --seed 7 --output rules.ocl',
        'generate constraints shop.ecore --spec nested.json --conflicts 3 --certify --output rules.ocl',
        'generate constraints shop.ecore --count 50 --objects 10000 --benchmark shop-benchmark',
      ),
    );
  addModelOptions(constraints).action(async (files: string[], options: GenerateConstraintsOptions) =>
    (await import('../generate/constraints.js')).writeConstraints(files, options),
  );

  const instance = defineSubcommand(generate, 'instance', 'write an instance whose structure is sound')
    .description(
      'Write an instance that keeps to containment, multiplicities, opposites, keys and IDs. For one that meets the invariants too, use find.',
    )
    .option('--objects <n>', 'how many objects (default: 100)', parseNonNegativeInteger)
    .addHelpText('after', formatExamples('generate instance shop.ecore --objects 1000000 --seed 7 --output shop.xmi'));
  addModelOptions(instance).action(async (files: string[], options: GenerateOptions) =>
    (await import('../generate/instance.js')).writeInstance(files, options),
  );
}
