import type { Command } from 'commander';
import { formatExamples } from '../options.js';

export function defineInit(program: Command): void {
  program
    .command('init')
    .summary('write a configuration for the project in this directory')
    .description('Find the model files below this directory, and write oclkit.config.json and an empty baseline.')
    .option('--each', 'validate each instance file as a separate model')
    .addHelpText('after', formatExamples('init', 'init --each'))
    .action(async (options: { each?: boolean }) => (await import('../config/init-project.js')).initProject(options));
}
