import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { host } from '#host';
import { watch } from 'chokidar';
import { OclError, tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import { createDiskFile, readSource } from '../../io/loading/input-file.js';
import type { Workspace } from '../../io/loading/workspace.js';
import type { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { tryReplaceDocument } from '../../tools/language-service/replace-document.js';
import { getStyle, printDiagnostic, printProblems } from './output.js';

/** The delay between a file change and the rerun, which merges the events of a multi-step or multi-file save. */
const DEBOUNCE_MS = 100;

/** Lists the paths of all loaded files: the inputs, and the files that they reference. */
export function listWorkspaceFiles({ state, oclDocuments }: Workspace): string[] {
  const documents = state.data.documents.flatMap(({ uri }) => (uri.startsWith('file:') ? [fileURLToPath(uri)] : []));
  return [...documents, ...oclDocuments.map(({ text }) => text.getLocation(0).source.name)];
}

/**
 * Returns `model` with the current text of the OCL documents at `changedPaths`, and the same objects. Returns
 * `undefined` if another kind of file has changed, or if a full reload is needed for another reason.
 */
export function tryReloadRules(model: Model, changedPaths: ReadonlySet<string>): Model | undefined {
  const names = getCore(model).workspace.oclDocuments.map(({ text }) => text.getLocation(0).source.name);
  let reloaded: Model | undefined = model;
  for (const path of changedPaths) {
    const name = names.find((candidate) => resolve(candidate) === path);
    const uri = host.toUri(path);
    const size = host.getStatus(uri)?.size;
    if (name === undefined || size === undefined) return undefined;
    const source = tryOrUndefined(() => readSource(createDiskFile(name, uri, size)));
    reloaded = source && tryReplaceDocument(reloaded, source);
    if (!reloaded) return undefined;
  }
  return reloaded;
}

/**
 * Runs `task`, and again whenever one of `paths`, or a file that `task` returned, changes. `task` receives the absolute
 * paths that have changed since its previous run. Never returns. Changes of `output`, which `task` writes, are ignored.
 */
export async function repeatOnSave(
  paths: readonly string[],
  output: string | undefined,
  task: (changedPaths: ReadonlySet<string>) => Promise<readonly string[]>,
): Promise<never> {
  // The output is first written to a temporary file, whose name is that of the output, a dot and a number.
  const isOutput = (path: string): boolean =>
    output !== undefined && [path, path.replace(/\.\d+$/, '')].some((name) => resolve(name) === resolve(output));
  const watched = new Set(paths.map((path) => resolve(path)));
  const isIgnored = (path: string): boolean =>
    !watched.has(resolve(path)) && (isOutput(path) || /[\\/](\.git|node_modules)$/.test(path));
  const watcher = watch([...watched], { ignoreInitial: true, ignored: isIgnored });
  let changeCount = 0;
  let changedPaths = new Set<string>();
  watcher.on('all', (_event, path) => {
    changeCount++;
    changedPaths.add(resolve(path));
  });
  watcher.on('error', (error) =>
    printProblems({ warnings: [{ message: `Cannot watch: ${(error as Error).message}` }] }),
  );
  await new Promise<void>((resolveReady) => watcher.once('ready', resolveReady));
  for (;;) {
    const changeCountAtStart = changeCount;
    const pathsAtStart = changedPaths;
    changedPaths = new Set();
    try {
      for (const file of (await task(pathsAtStart)).map((path) => resolve(path))) {
        if (!watched.has(file)) watcher.add(file);
        watched.add(file);
      }
    } catch (error) {
      if (!(error instanceof OclError)) throw error;
      printProblems({ errors: error.problems });
    }
    printDiagnostic(`${getStyle(process.stderr).dim('Watching for changes. Press Ctrl+C to stop.')}\n`);
    if (changeCount === changeCountAtStart) await new Promise((resolveChanged) => watcher.once('all', resolveChanged));
    for (let lastCount = -1; lastCount < changeCount; await setTimeout(DEBOUNCE_MS)) lastCount = changeCount;
    console.clear();
  }
}
