// `validate --each`: many independent instance files, one report.
import { availableParallelism } from 'node:os';
import { host } from '#host';
import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { mergeReports } from '../../../engine/validation/report-groups.js';
import type { Report } from '../../../engine/validation/report.js';
import { checkReportHeap } from '../../../engine/validation/streamed-report.js';
import { readSource, type Input } from '../../../io/loading/input-file.js';
import { classifyInputs, type ClassifiedFile } from '../../../io/formats/resolve-inputs.js';
import type { Baseline } from '../baseline/baseline.js';
import { importPlugins } from '../import-plugins.js';
import { resolveBuiltFile } from '../installation.js';
import { withProgress } from '../progress.js';
import type { ValidationRun } from '../validate-model.js';
import { createFileValidator, type EachJob, type FileTask } from './each-validator.js';
import { selectShard, type Shard } from './shard.js';

/** The minimum number of input bytes per worker. With fewer, starting the worker costs more time than it saves. */
const BYTES_PER_WORKER = 8_000_000;
/**
 * Added to each file's size when estimating the total work, which determines the number of worker threads. It accounts
 * for the fixed overhead of loading a file.
 */
const BYTES_PER_FILE = 30_000;

type FileRun = ValidationRun<Report>;

/** Called with the validation result of each file, to update the progress bar. Returns its argument. */
type ReportCallback = (run: FileRun) => FileRun;

export async function validateEach(
  paths: readonly string[],
  options: EachJob['options'] & { readonly shard?: Shard },
  baseline: Baseline | undefined,
): Promise<ValidationRun> {
  // An `OclError` thrown in a worker thread loses its class on the way to the main thread, so import the plugins here
  // first, where a failure is reported as a user error.
  await importPlugins(options.plugin);
  const errors: Problem[] = [];
  const files = classifyInputs(paths, errors);
  const allInstances = files.filter(isInstance);
  const instances = options.shard ? selectShard(allInstances, options.shard) : allInstances;
  if (allInstances.length + errors.length === 0)
    errors.push({ message: '--each needs instance files, and there is none.' });
  const job = { shared: files.filter((file) => !isInstance(file)).map(toInput), options };
  const totalBytes = instances.reduce((sum, { size }) => sum + size + BYTES_PER_FILE, 0);
  const workers = Math.min(availableParallelism(), instances.length, Math.floor(totalBytes / BYTES_PER_WORKER));
  const runs = await withProgress('Validating', (onProgress) => {
    let done = 0;
    const onReport: ReportCallback = (run) => {
      onProgress?.(++done, instances.length);
      if (run.report.violations.length + run.report.structural.length > 0) checkReportHeap();
      return run;
    };
    const isFirstShard = (options.shard?.index ?? 1) === 1;
    const tasks = instances.map((file, index) => ({
      instance: toInput(file),
      skipMetamodels: index > 0 || !isFirstShard,
    }));
    return workers > 1
      ? validateInPool(job, tasks, onReport, workers)
      : validateSequentially(createFileValidator(job, baseline), tasks, onReport);
  });
  const merged = mergeReports(
    runs.map(({ report }) => report),
    options.limit,
  );
  const report = { ...merged, valid: merged.valid && errors.length === 0, errors: [...errors, ...merged.errors] };
  return { report, baselineUsages: runs.flatMap(({ baselineUsages }) => baselineUsages) };
}

function isInstance({ format }: ClassifiedFile): boolean {
  return format.role === 'instance';
}

/**
 * Returns the path of `file` if it is a regular file. Otherwise, as for a pipe, returns its text, because it cannot be
 * read a second time.
 */
function toInput(file: ClassifiedFile): Input {
  return host.getStatus(file.uri)?.kind === 'file' ? file.name : readSource(file);
}

async function validateSequentially(
  validate: (task: FileTask) => Promise<FileRun>,
  tasks: readonly FileTask[],
  onReport: ReportCallback,
): Promise<FileRun[]> {
  const runs: FileRun[] = [];
  for (const task of tasks) runs.push(onReport(await validate(task)));
  return runs;
}

async function validateInPool(
  job: EachJob,
  tasks: readonly FileTask[],
  onReport: ReportCallback,
  threads: number,
): Promise<FileRun[]> {
  const { Tinypool } = await import('tinypool');
  const filename = resolveBuiltFile('each-worker.cjs').href;
  const pool = new Tinypool({ filename, minThreads: threads, maxThreads: threads });
  try {
    return await Promise.all(tasks.map((task) => pool.run({ job, task }).then(onReport)));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new OclError({
      message: 'A worker ran out of memory. Pass --limit, or raise --max-old-space-size in NODE_OPTIONS.',
    });
  } finally {
    await pool.destroy();
  }
}
