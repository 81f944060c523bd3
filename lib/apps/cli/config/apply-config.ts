// Completes the arguments and options of a command from the project's configuration.
import type { Command } from 'commander';
import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { classifyInputs } from '../../../io/formats/resolve-inputs.js';
import type { ModelOptions } from '../options.js';
import { CONFIG_FILE_NAME, findConfigPath, toRelativePath } from './config-path.js';
import type { ProjectConfig } from './project-config.js';

const COMMANDS_WITH_OPTIONAL_FILES = new Set(['eval', 'repl', 'ui', 'lsp']);
/** The commands that load the metamodel and OCL files listed in the configuration, but not its instance files. */
const COMMANDS_WITHOUT_INSTANCES = new Set(['compile', 'constraints', 'find', 'instance', 'metrics']);
/**
 * The commands that load even the constraints that the configuration file turns `off`. `find` needs them because its
 * options may name one. `generate constraints` needs them because it writes benchmark cases, which run with every
 * constraint enabled.
 */
const COMMANDS_WITH_ALL_RULES = new Set(['constraints', 'find']);
const GLOB_CHARACTERS = /[*?[{]|^!/;

/** The options that `applyConfig` adds to those of the command line. */
export interface ConfiguredOptions {
  readonly rules?: ProjectConfig['rules'];
  /**
   * Whether the command loads the metamodels and OCL files of the configuration. If so, a pattern in `rules` that
   * matches no rule is an error.
   */
  readonly usesProjectRules?: boolean;
  readonly configPath?: string;
}

/** Adds `--config` to `command` and to each of its subcommands that loads a model, and makes their files optional. */
export function addConfigOptions(command: Command): void {
  command.commands.forEach(addConfigOptions);
  if (!command.options.some(({ long }) => long === '--map')) return;
  command.registeredArguments.find(({ variadic }) => variadic)?.argOptional();
  command
    .option('--config <file>', `the configuration (default: ${CONFIG_FILE_NAME} in this directory or above it)`)
    .option('--no-config', 'use no configuration');
}

/** Expands the globs among the files of `command`, and applies the configuration. The command line takes precedence. */
export async function applyConfig(command: Command): Promise<void> {
  if (!command.options.some(({ long }) => long === '--config')) return;
  const options = command.opts<ModelOptions & { config?: string | false; batch?: string; pre?: string[] }>();
  // The language server reads the configuration of each document, and keeps running if one is invalid.
  const config = command.name() === 'lsp' ? undefined : await loadConfig(options.config);
  if (config) {
    const { dialect, baseline, strict, rules, path } = config;
    for (const [name, value] of Object.entries({
      dialect,
      baseline,
      each: config.each,
      strict,
      rules,
      configPath: path,
    }))
      if (command.getOptionValue(name) === undefined) command.setOptionValueWithSource(name, value, 'config');
    if (rules.length > 0 && !COMMANDS_WITH_ALL_RULES.has(command.name()))
      command.setOptionValue('ruleLevels', { rules, only: command.getOptionValue('only') });
    command.setOptionValue('map', { ...config.map, ...options.map });
  }
  if (!command.registeredArguments.at(-1)?.variadic) return;

  const leadingArguments = command.name() === 'eval' && options.batch === undefined ? command.args.slice(0, 1) : [];
  const namedFiles = await expandArguments(command.args.slice(leadingArguments.length));
  const projectFiles =
    config && selectProjectFiles(config, namedFiles, !COMMANDS_WITHOUT_INSTANCES.has(command.name()));
  const files = [...(projectFiles ?? []), ...namedFiles];
  if (files.length === 0 && !COMMANDS_WITH_OPTIONAL_FILES.has(command.name()))
    command.error(`error: missing required argument 'files'; name them, or list them in ${CONFIG_FILE_NAME}`);
  if (options.pre) command.setOptionValue('pre', await expandArguments(options.pre));
  command.setOptionValue('usesProjectRules', namedFiles.length === 0 || projectFiles !== undefined);
  command.setOptionValue('defaultFile', config?.path ?? files[0]);
  command.args = [...leadingArguments, ...files];
  command.processedArgs = command.processedArgs.with(-1, files);
}

async function loadConfig(option: string | false | undefined): Promise<ProjectConfig | undefined> {
  if (option === false) return undefined;
  const foundPath = option === undefined ? findConfigPath('.') : undefined;
  const path = option ?? (foundPath && toRelativePath('.', foundPath));
  return path === undefined ? undefined : (await import('./project-config.js')).readProjectConfig(path);
}

async function expandArguments(paths: readonly string[]): Promise<readonly string[]> {
  return paths.some((path) => GLOB_CHARACTERS.test(path))
    ? (await import('./globs.js')).expandGlobs(paths, '.')
    : paths;
}

/**
 * Returns the files of `config` to load in addition to `namedFiles`, the files on the command line. The instance files
 * of `config` are omitted if `namedFiles` includes an instance file or `needsInstances` is false. Returns `undefined`
 * if `namedFiles` includes a metamodel.
 */
function selectProjectFiles(
  config: ProjectConfig,
  namedFiles: readonly string[],
  needsInstances: boolean,
): string[] | undefined {
  const namedRoles = new Set(classifyInputs(namedFiles, []).map(({ format }) => format.role));
  if (namedRoles.has('metamodel')) return undefined;
  const paths = config.listFiles();
  if (needsInstances && !namedRoles.has('instance') && !namedRoles.has('mixed')) return paths;
  const errors: Problem[] = [];
  const files = classifyInputs(paths, errors);
  if (errors.length > 0) throw new OclError(...errors);
  return files.filter(({ format }) => format.role !== 'instance').map(({ name }) => name);
}
