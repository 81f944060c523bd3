// Paths of the programs in samples/contracts. Each has a manually checked variant and four instrumented ones.
import { join } from 'node:path';
import { PROJECT_ROOT } from './directories.js';

export const SAMPLES_DIRECTORY = join(PROJECT_ROOT, 'samples/contracts');

export const INSTRUMENTATION_VARIANTS: Record<string, (sample: string) => string> = {
  'by hand': (sample) => join(SAMPLES_DIRECTORY, sample, 'by-hand.mjs'),
  statements: (sample) => join(SAMPLES_DIRECTORY, sample, 'statements.mjs'),
  assertions: (sample) => join(SAMPLES_DIRECTORY, sample, 'assertions.mjs'),
  decorated: (sample) => join(SAMPLES_DIRECTORY, sample, 'decorated.ts'),
  woven: () => join(SAMPLES_DIRECTORY, 'woven.mjs'),
};

export function getModelFiles(sample: string): string[] {
  return ['ecore', 'ocl'].map((extension) => join(SAMPLES_DIRECTORY, sample, `${sample}.${extension}`));
}
