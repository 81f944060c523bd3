import { OclError } from '../../metamodel/support/ocl-error.js';
import type { RuleLevels } from '../engine/validation/rule-levels.js';
import { loadWorkspace, type Input, type LoadOptions as WorkspaceOptions } from '../io/formats/load-workspace.js';
import { DIALECTS } from '../ocl/stdlib/dialect.js';
import { createEngine } from './engine.js';
import { finalizeWorkspace } from './finalize-workspace.js';
import { createModel, type Model } from './model.js';
import { findPluginDefect } from './plugins/define-plugins.js';
import type { Plugin } from './plugins/plugin.js';

/** Options of `load` and `open`. */
export interface LoadOptions extends WorkspaceOptions {
  /**
   * Set to false to disable the optimizer, so that expressions are evaluated as written, without indexes. The results
   * are the same.
   */
  readonly planner?: boolean;
  /**
   * Whether the SOIL scripts describe a partial state for the instance finder (`find`) to complete. They may then set
   * derived attributes and insert derived links.
   */
  readonly partial?: boolean;
  /**
   * The timeout in milliseconds for each OCL expression in a SOIL script, and for computing the links of derived
   * associations.
   */
  readonly timeout?: number;
  /** JavaScript implementations of derived features and operations. */
  readonly plugins?: readonly Plugin[];
  /** @internal The severity, or `off`, that the project's configuration file sets for individual constraints. */
  readonly ruleLevels?: RuleLevels;
  /**
   * @internal If true, loading does not run the SOIL scripts, but leaves them in `workspace.scripts` for the caller to
   * run.
   */
  readonly defersScripts?: boolean;
}

/**
 * Like `load`, but does not throw for unreadable input: the errors are in `model.errors` and in the report of
 * `validate()`.
 * @param inputs - Paths, or `{ name, text }` objects.
 * @param options - URI mappings, the dialect and timeouts.
 * @returns The model.
 * @throws TypeError if an argument has the wrong type.
 */
export async function open(inputs: readonly Input[], options: LoadOptions = {}): Promise<Model> {
  assertValidArguments(inputs, options);
  const start = performance.now();
  const workspace = await loadWorkspace(inputs, options);
  const readMs = performance.now() - start;
  const engine = {
    ...createEngine(workspace, options.planner, options.plugins, options.ruleLevels),
    loadTimeout: options.timeout,
  };
  const finalizeStart = performance.now();
  const finalWorkspace = options.defersScripts
    ? workspace
    : await finalizeWorkspace(workspace, engine, options.partial);
  return createModel(engine, finalWorkspace, readMs + performance.now() - finalizeStart);
}

/**
 * Reads metamodels, OCL documents and instances, in any order.
 * @param inputs - Paths, or `{ name, text }` objects.
 * @param options - URI mappings, the dialect and timeouts.
 * @returns The model.
 * @throws OclError if a file cannot be read.
 */
export async function load(inputs: readonly Input[], options?: LoadOptions): Promise<Model> {
  const model = await open(inputs, options);
  if (model.errors.length > 0) throw new OclError(...model.errors);
  return model;
}

/**
 * Throws a `TypeError` if a JavaScript caller passes arguments of the wrong type. Without the check, a single path
 * passed as `inputs` would be iterated character by character.
 */
function assertValidArguments(inputs: readonly Input[], { dialect = 'standard', plugins = [] }: LoadOptions): void {
  const isInput = (input?: Input): boolean =>
    typeof input === 'string' || (typeof input?.name === 'string' && typeof input.text === 'string');
  if (!Array.isArray(inputs) || !inputs.every(isInput)) {
    throw new TypeError('`inputs` must be an array of paths or { name, text } objects with two strings.');
  }
  if (!Array.isArray(plugins)) throw new TypeError('`plugins` must be an array.');
  const pluginDefect = plugins.map(findPluginDefect).find(Boolean);
  if (pluginDefect) throw new TypeError(pluginDefect);
  if (!Object.hasOwn(DIALECTS, dialect))
    throw new TypeError(`\`dialect\` must be 'standard', 'use' or 'classic'; received '${dialect}'.`);
}
