// Imports the modules that `--plugin` names. Nothing else on the command line, and no input file, runs code.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Option } from 'commander';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { findPluginDefect } from '../../model/plugins/define-plugins.js';
import type { Plugin } from '../../model/plugins/plugin.js';
import { resolveBuiltFile } from './installation.js';
import { appendValue } from './options.js';

export interface PluginOptions {
  /** The paths of the plugin modules. */
  readonly plugin?: readonly string[];
}

export function createPluginOption(): Option {
  const description = 'run this JavaScript module to compute derived features and operations; may be repeated';
  return new Option('--plugin <file>', description).argParser(appendValue);
}

export async function importPlugins(paths: readonly string[] = []): Promise<Plugin[]> {
  const plugins: Plugin[] = [];
  for (const path of paths) plugins.push(await importPlugin(path));
  return plugins;
}

async function importPlugin(file: string): Promise<Plugin> {
  if (!existsSync(file)) throw new OclError({ file, message: 'There is no such plugin file.' });
  const { href } = pathToFileURL(file);
  const { importModule } = createRequire(import.meta.url)(
    fileURLToPath(resolveBuiltFile('import-module.cjs')),
  ) as typeof import('./import-module.js');
  const { default: plugin } = await importModule(href).catch((error: unknown) => {
    const stack = error instanceof Error ? (error.stack ?? '') : '';
    const line = stack.includes(href) ? parseInt(stack.split(`${href}:`)[1]) || undefined : undefined;
    throw new OclError({ file, line, message: `The plugin cannot be loaded. ${String(error)}` });
  });
  const defect = findPluginDefect(plugin);
  if (defect) throw new OclError({ file, message: `The default export is not usable. ${defect}` });
  return { ...(plugin as Plugin), name: file };
}
