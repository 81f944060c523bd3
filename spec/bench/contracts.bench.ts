// Measures time, allocation and code size of the samples in samples/contracts: unchecked, with hand-written checks, and
// with each of the four contract integration styles. Each variant is bundled like a user's program and runs in a
// separate process.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync, type BuildOptions } from 'esbuild';
import { CLI_PATH } from '../support/command.js';
import { getModelFiles, INSTRUMENTATION_VARIANTS, SAMPLES_DIRECTORY } from '../support/contract-samples.js';
import { createTempDirectory, PROJECT_ROOT } from '../support/directories.js';

const CASES = [
  ['collections', 10],
  ['collections', 200],
  ['bank', 4],
  ['bank', 50],
] as const;
/** Number of processes run per variant. The fastest result is reported. */
const ROUND_COUNT = 3;

const outputDirectory = createTempDirectory();
const buildOptions: BuildOptions = {
  bundle: true,
  format: 'esm',
  target: 'node20',
  nodePaths: [join(PROJECT_ROOT, 'node_modules')],
  alias: { 'oclkit/runtime': join(PROJECT_ROOT, 'dist/runtime.js') },
};

const DISABLED_VARIANT = 'assertions, off';
const REMOVED_VARIANT = 'assertions, removed';

/**
 * Writes the baseline for disabled assertions, the same subclasses with all assertion calls removed. Returns its path.
 */
function writeVariantWithoutAssertions(sample: string): string {
  const file = join(outputDirectory, `${sample}-removed.mjs`);
  const source = readFileSync(INSTRUMENTATION_VARIANTS.assertions(sample), 'utf8');
  const assertionCalls = /^.*\.(invariants|constructed|before\.\w+)\(this.*\n|\bafter(?=\()/gm;
  writeFileSync(file, source.replace(assertionCalls, ''));
  return file;
}

function resolveVariantFile(sample: string, variant: string): string {
  if (variant === 'plain') return join(SAMPLES_DIRECTORY, sample, 'plain.mjs');
  return variant === REMOVED_VARIANT
    ? writeVariantWithoutAssertions(sample)
    : INSTRUMENTATION_VARIANTS[variant === DISABLED_VARIANT ? 'assertions' : variant](sample);
}

/** Returns the source of a module that exports the classes of `sample`, checked as in `variant`, as `classes`. */
function createProgramSource(sample: string, variant: string): string {
  const plainImport = `import * as plain from ${JSON.stringify(resolveVariantFile(sample, 'plain'))};`;
  if (variant === 'plain') return `${plainImport} export const classes = plain;`;
  const checksImport = `import checked from ${JSON.stringify(resolveVariantFile(sample, variant))};`;
  const contracts = variant === 'by hand' ? 'const contracts = {};' : `import * as contracts from './${sample}.mjs';`;
  const disableCall = variant === DISABLED_VARIANT ? 'contracts.disable();' : '';
  return `${plainImport} ${checksImport} ${contracts} ${disableCall} export const classes = checked({ ...plain }, { ...contracts });`;
}

const createMeasurementSource = (sample: string, size: number): string => `
  import { GCProfiler } from 'node:v8';
  import { Bench } from 'tinybench';
  import run from ${JSON.stringify(join(SAMPLES_DIRECTORY, sample, 'workload.mjs'))};
  const program = { ...classes };
  const batch = Math.ceil(2000 / ${size} ** 1.5);
  const runBatch = () => { for (let index = 0; index < batch; index++) run(program, ${size}); };
  const [task] = await new Bench({ time: 300, warmupTime: 400, throws: true }).add('run', runBatch).run();
  const [profiler, before] = [new GCProfiler(), process.memoryUsage().heapUsed];
  profiler.start();
  for (let index = 0; index < 20; index++) runBatch();
  const grown = process.memoryUsage().heapUsed - before;
  const freed = profiler.stop().statistics.map((gc) => gc.beforeGC.heapStatistics.usedHeapSize - gc.afterGC.heapStatistics.usedHeapSize);
  const allocated = freed.reduce((sum, bytes) => sum + bytes, grown) / (20 * batch);
  console.log(JSON.stringify({ us: (1000 * task.result.latency.min) / batch, allocated, checksum: run(program, ${size}) }));`;

function bundleSource(contents: string, options: BuildOptions = {}): string {
  const stdin = { contents, resolveDir: outputDirectory };
  return buildSync({ ...buildOptions, ...options, stdin, write: false }).outputFiles![0].text;
}

for (const [sample, size] of CASES) {
  execFileSync(process.execPath, [
    CLI_PATH,
    'compile',
    ...getModelFiles(sample),
    '-o',
    join(outputDirectory, `${sample}.mjs`),
  ]);
  const variants = ['plain', ...Object.keys(INSTRUMENTATION_VARIANTS), DISABLED_VARIANT, REMOVED_VARIANT];
  const files = variants.map((variant, index) => {
    const file = join(outputDirectory, `run${index}.mjs`);
    writeFileSync(
      file,
      bundleSource(createProgramSource(sample, variant) + createMeasurementSource(sample, size), { platform: 'node' }),
    );
    return file;
  });
  // The variants are interleaved, so that a temporary slowdown of the machine affects all of them.
  const measureProgram = (file: string) => JSON.parse(execFileSync(process.execPath, [file]).toString());
  const rounds = Array.from({ length: ROUND_COUNT }, () => files.map(measureProgram));
  const results = variants.map((_, index) => rounds.map((round) => round[index]).sort((a, b) => a.us - b.us)[0]);
  if (new Set(results.map(({ checksum }) => checksum)).size > 1)
    throw new Error('The variants produce different checksums.');
  const rows = variants.map((variant, index) => {
    const row = {
      'µs a run': Number(results[index].us.toPrecision(3)),
      '× by hand': Number((results[index].us / results[1].us).toFixed(2)),
      'kB allocated': Number((results[index].allocated / 1000).toPrecision(3)),
      'lines written': readFileSync(resolveVariantFile(sample, variant), 'utf8').match(/^\s*[^\s/]/gm)!.length,
      'kB minified': Number(
        (bundleSource(createProgramSource(sample, variant), { minify: true }).length / 1000).toFixed(1),
      ),
    };
    return [variant, row];
  });
  console.log(`${sample}, size ${size}`);
  console.table(Object.fromEntries(rows));
}
