import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { Model } from '../../index.js';
import { open, type LoadOptions } from '../../model/load.js';
import { importPlugins, type PluginOptions } from './import-plugins.js';
import type { ModelOptions } from './options.js';
import { printProblems } from './output.js';
import { withProgress } from './progress.js';
import { getCore } from '../../model/model-core.js';

type OpenOptions = ModelOptions &
  PluginOptions &
  Pick<LoadOptions, 'partial' | 'timeout' | 'defersScripts' | 'umlElements' | 'ruleLevels'>;

/** Loads the files, with a progress bar if that is slow. Load errors are in the model's `errors`. */
export async function openModel(
  files: readonly string[],
  { dialect, map, cache, partial, timeout, defersScripts, umlElements, ruleLevels, plugin }: OpenOptions,
): Promise<Model> {
  const plugins = await importPlugins(plugin);
  return withProgress('Loading', (onProgress) =>
    open(files, { dialect, map, cache, partial, timeout, defersScripts, umlElements, ruleLevels, plugins, onProgress }),
  );
}

/** Like `openModel`, but throws on load errors and prints the warnings. */
export async function loadModel(files: readonly string[], options: OpenOptions): Promise<Model> {
  const model = await openModel(files, options);
  if (model.errors.length > 0) throw new OclError(...model.errors);
  printProblems({ warnings: model.warnings() });
  return model;
}

/** Loads the state that `@pre` expressions on `model` read, from the instance files of the `--pre` option. */
export async function loadPreState(model: Model, files: readonly string[]): Promise<Model> {
  const preModel = await model.withInstances(files);
  if (preModel.errors.length > 0) throw new OclError(...preModel.errors);
  printProblems({ warnings: getCore(preModel).workspace.problems.warnings });
  return preModel;
}
