import type { Report } from '../../../engine/validation/report.js';
import { openBaseline, type ValidationRun } from '../validate-model.js';
import { createFileValidator, type EachJob, type FileTask } from './each-validator.js';

let validate: ReturnType<typeof createFileValidator> | undefined;

/**
 * Validates the instance file of `task`. Every call in a worker thread gets the same `job` (metamodels, OCL files and
 * options), so the validator is created once per thread.
 */
export default async function validateInWorker({
  job,
  task,
}: {
  job: EachJob;
  task: FileTask;
}): Promise<ValidationRun<Report>> {
  return (validate ??= createFileValidator(job, await openBaseline(job.options)))(task);
}
