import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { OclError } from '../../../metamodel/support/ocl-error.js';

function getFileIdentity(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Throws if `output` is one of the input files, which would be overwritten. `getInputs` is called only if `output`
 * exists.
 */
export function assertOutputIsNotInput(output: string | undefined, getInputs: () => readonly string[]): void {
  const target = output === undefined ? undefined : getFileIdentity(output);
  if (target !== undefined && getInputs().some((input) => getFileIdentity(input) === target)) {
    throw new OclError({ file: output, message: 'This is an input, and would be lost. Give --output another file.' });
  }
}

/** Applies `assertOutputIsNotInput` to the files on the command line. `convert` is exempt: it may rewrite its input. */
export function guardCommandInputs(command: Command): void {
  const { output, pre = [], baseline = [], configPath = [] } = command.opts();
  if (command.name() !== 'convert')
    assertOutputIsNotInput(output, () => [command.args, pre, baseline, configPath].flat());
}
