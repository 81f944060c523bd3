import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { decodeChunks } from '../../../../xmi/encoding.js';
import { generateJson } from '../../../engine/reporting/json.js';
import { parseSpecification, type Specification } from '../../../tools/generator/constraints/specification.js';
import { certifyConstraints, generateConstraints } from '../../../tools/generator/index.js';
import { toFileError } from '../file-error.js';
import { loadModel } from '../load-model.js';
import { printJson, writeOutput } from '../output.js';
import { copyModel, RULES_FILE, writeCases } from './benchmark.js';
import type { GenerateConstraintsOptions } from './options.js';

/** Reads the `--spec` file. Command-line options override its values. */
async function readSpecification({ spec: file, count, conflicts }: GenerateConstraintsOptions): Promise<Specification> {
  const overrides = { ...(count === undefined ? {} : { count }), ...(conflicts === undefined ? {} : { conflicts }) };
  if (file === undefined) return overrides;
  const bytes = await readFile(file).catch((error: unknown) => {
    throw toFileError(error, file, 'read');
  });
  try {
    const parsed = JSON.parse([...decodeChunks(file, () => [bytes])].join(''));
    const specification = parsed?.constructor === Object ? { ...parsed, ...overrides } : parsed;
    parseSpecification(specification);
    return specification;
  } catch (error) {
    if (error instanceof SyntaxError) throw new OclError({ file, message: `This is not JSON: ${error.message}` });
    throw error instanceof OclError ? new OclError(...error.problems.map((problem) => ({ file, ...problem }))) : error;
  }
}

export async function writeConstraints(files: readonly string[], options: GenerateConstraintsOptions): Promise<void> {
  const { benchmark, certify, format, seed = 1 } = options;
  if (benchmark === undefined && options.objects !== undefined)
    throw new OclError({ message: '--objects needs --benchmark.' });
  const output = benchmark === undefined ? options.output : join(benchmark, RULES_FILE);
  if (output === undefined && (certify || format === 'json')) {
    throw new OclError({ message: `${certify ? '--certify' : '--format json'} needs --output.` });
  }
  const specification = await readSpecification(options);
  const model = await loadModel(files, options);
  const certified = certify ? await certifyConstraints(model, { ...specification, seed }) : undefined;
  const generated = certified ?? generateConstraints(model, { ...specification, seed });
  const { text, constraints, conflicts } = generated;
  const modelFiles = benchmark === undefined ? undefined : await copyModel(model, benchmark);
  await writeOutput(output, text);
  if (output === undefined) return;

  const stem = output.replace(/\.ocl$/i, '');
  const witness = certified && `${stem}.${certified.witness.name}`;
  if (certified) await writeOutput(witness, certified.witness.text);
  const manifest = { seed, specification, count: constraints.length, conflicts, witness: witness && basename(witness) };
  if (certified || conflicts.length > 0) await writeOutput(`${stem}.manifest.json`, generateJson(manifest));
  if (modelFiles) await writeCases(model, modelFiles, generated, options);
  if (format === 'json') await printJson({ output, ...manifest });
}
