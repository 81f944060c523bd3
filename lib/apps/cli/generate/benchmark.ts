// Writes a directory that `oclkit bench` runs: the metamodel, the constraints, an instance and the cases.
import { copyFile, mkdir } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { stringify } from 'yaml';
import type { Class } from '../../../../metamodel/elements.js';
import { getExtension } from '../../../io/loading/input-file.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import {
  generateInstance,
  type CertifiedConstraints,
  type GeneratedConstraints,
  type GeneratedInstance,
} from '../../../tools/generator/index.js';
import { toFileError } from '../file-error.js';
import { printProblems, writeOutput } from '../output.js';
import type { GenerateConstraintsOptions } from './options.js';

export const RULES_FILE = 'rules.ocl';

/**
 * Copies the model's files into `directory`/model, keeping their relative layout. Returns their paths relative to
 * `directory`.
 */
export async function copyModel(model: Model, directory: string): Promise<string[]> {
  const { workspace } = getCore(model);
  const locations = [
    ...workspace.metamodel.packages.map(({ builtIn, location }) => (builtIn ? undefined : location)),
    ...workspace.oclDocuments.map(({ text }) => text.getLocation(0)),
  ];
  const sources = [...new Set(locations.flatMap((location) => (location ? [resolve(location.source.name)] : [])))];
  let base = dirname(sources[0]);
  while (base !== dirname(base) && sources.some((source) => !source.startsWith(base + sep))) base = dirname(base);
  const copies = sources.map((source) => join('model', relative(base, source)));
  for (const [index, copy] of copies.entries()) {
    const target = join(directory, copy);
    try {
      await mkdir(dirname(target), { recursive: true });
      await copyFile(sources[index], target);
    } catch (error) {
      throw toFileError(error, target, 'written');
    }
  }
  return copies.map((copy) => copy.replaceAll(sep, '/'));
}

/**
 * Returns a function from a class name to its number of instances. If several classes have the name, it gives the
 * minimum.
 */
async function createExtentCounter(
  model: Model,
  instance: Pick<GeneratedInstance, 'name' | 'text'>,
): Promise<(name: string) => number> {
  const { state } = getCore(await model.withInstances([instance]));
  const findClasses = (name: string): Class[] =>
    state.metamodel
      .findClassifiers(name)
      .filter((candidate): candidate is Class => candidate.kind === 'class' && !candidate.package.builtIn);
  return (name) => Math.min(...findClasses(name).map((type) => state.getExtent(type).length));
}

/**
 * Writes a random instance and the YAML files of benchmark cases. `modelFiles` is the result of `copyModel`. The caller
 * has already written the generated constraints and their witness, an instance that satisfies all of them except those
 * generated to contradict another.
 */
export async function writeCases(
  model: Model,
  modelFiles: readonly string[],
  generated: GeneratedConstraints | CertifiedConstraints,
  { benchmark: directory, objects = 1000, seed, dialect }: GenerateConstraintsOptions,
): Promise<void> {
  const writePart = (name: string, title: string, instance: string, cases: object[]): Promise<void> =>
    writeOutput(
      join(directory!, `${name}.yaml`),
      stringify({ title, dialect, files: [...modelFiles, RULES_FILE, instance], cases }),
    );

  const instance = generateInstance(model, { objects, seed });
  const file = `instance${getExtension(instance.name)}`;
  printProblems({ warnings: instance.warnings.map((message) => ({ message })) });
  await writeOutput(join(directory!, file), instance.text);
  const countInstances = await createExtentCounter(model, instance);
  const timed = generated.constraints.filter(({ context }) => countInstances(context) > 0);
  await writePart(
    'timings',
    `${instance.objects} random objects`,
    file,
    timed.map(({ name }) => ({ constraint: name, timed: true })),
  );

  if (!('witness' in generated)) return;
  const { witness, constraints, conflicts } = generated;
  const conflicting = new Set(conflicts.map((conflict) => conflict.constraints[1]));
  const countWitnessInstances = await createExtentCounter(model, witness);
  const expectedCases = constraints.map(({ name, context }) => ({
    constraint: name,
    violations: conflicting.has(name) ? countWitnessInstances(context) : 0,
  }));
  await writePart('answers', 'The witness', `rules.${witness.name}`, expectedCases);
}
