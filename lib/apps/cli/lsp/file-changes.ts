// Decides which changes on disk concern the server, and watches the files that the editor does not report.
import { basename, sep } from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { FileChangeType, type FileEvent } from 'vscode-languageserver/node';
import { findFormatByExtension } from '../../../io/formats/registry.js';
import { CONFIG_FILE_NAME } from '../config/config-path.js';
import { findFilePath } from './document-paths.js';

/**
 * Whether a file event requires a refresh of the diagnostics. Creations and deletions count whatever the extension,
 * because an instance file with any extension may match a glob of the configuration.
 */
export function isRelevantChange({ uri, type }: FileEvent, dependencies: ReadonlySet<string>): boolean {
  const path = findFilePath(uri);
  if (path === undefined) return false;
  if (dependencies.has(path) || basename(path) === CONFIG_FILE_NAME) return true;
  if (path.split(sep).some((segment) => segment === '.git' || segment === 'node_modules')) return false;
  return type !== FileChangeType.Changed || findFormatByExtension(path)?.role === 'metamodel';
}

/** Creates a file watcher that calls `onChange`. Returns a function that adds paths to the watched set. */
export function createFileWatcher(
  onChange: () => void,
  onError: (error: unknown) => void,
): (paths: readonly string[]) => void {
  const watchedPaths = new Set<string>();
  let watcher: FSWatcher | undefined;
  return (paths) => {
    for (const path of paths.filter((candidate) => !watchedPaths.has(candidate))) {
      watchedPaths.add(path);
      watcher ??= watch([], { ignoreInitial: true, depth: 0 }).on('all', onChange).on('error', onError);
      watcher.add(path);
    }
  };
}
