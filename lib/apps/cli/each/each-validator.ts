import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { Report } from '../../../engine/validation/report.js';
import { collectReport } from '../../../engine/validation/streamed-report.js';
import type { Input } from '../../../io/loading/input-file.js';
import type { LoadOptions } from '../../../io/loading/workspace.js';
import { open } from '../../../model/load.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import type { Baseline } from '../baseline/baseline.js';
import { importPlugins, type PluginOptions } from '../import-plugins.js';
import { validateModel, type ProjectCheckOptions, type ValidationRun } from '../validate-model.js';

/**
 * The input that is common to all instance files of `validate --each`. It is plain data, so that it can be sent to a
 * worker.
 */
export interface EachJob {
  /** The metamodels and OCL documents against which every instance file is validated. */
  readonly shared: readonly Input[];
  readonly options: Omit<LoadOptions, 'onProgress'> & ProjectCheckOptions & PluginOptions;
}

/**
 * One instance file to validate. `skipMetamodels` is true for all files of a run but one, so that the rules on the
 * metamodels themselves are checked once.
 */
export interface FileTask {
  readonly instance: Input;
  readonly skipMetamodels: boolean;
}

/** Creates a function that validates one instance file independently of the others, reusing the compiled rules. */
export function createFileValidator(
  { shared, options }: EachJob,
  baseline: Baseline | undefined,
): (task: FileTask) => Promise<ValidationRun<Report>> {
  let compiled: Model | undefined;

  async function reuseCompiledModel(model: Model, instance: Input): Promise<Model | undefined> {
    const { packages } = getCore(model).state.metamodel;
    const packageCount = packages.length;
    try {
      const next = await model.withInstances([instance]);
      // If the instance file made the loader add a metamodel package, that package may bring constraints that `model`
      // has not compiled, so `next` is usable only if the package count is unchanged.
      if (packages.length === packageCount) return next;
    } catch (error) {
      if (!(error instanceof OclError)) throw error;
    }
    if (packages.length !== packageCount) compiled = undefined;
    return undefined;
  }

  return async ({ instance, skipMetamodels }) => {
    const model =
      (compiled && (await reuseCompiledModel(compiled, instance))) ??
      (await open([...shared, instance], { ...options, plugins: await importPlugins(options.plugin) }));
    if (model.errors.length === 0) compiled ??= model;
    const run = await validateModel(model, { ...options, skipMetamodels }, baseline);
    return { ...run, report: collectReport(run.report) };
  };
}
