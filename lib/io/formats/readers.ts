// The functions that load input files, one for each group of formats. registry.ts uses them as `Format.read`.
import { host } from '#host';
import { TRACE_URI } from '../../../metamodel/ecore/trace-package.js';
import { collectErrors, tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../metamodel/support/source.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import type { FileLocator } from '../loading/file-locator.js';
import { readSource, type InputFile } from '../loading/input-file.js';
import { loadOclDocuments } from '../loading/ocl-loader.js';
import type { Script } from '../use/script-syntax.js';
import type { LoadJob } from './format.js';

function readSources(files: readonly InputFile[], { problems }: LoadJob): Source[] {
  return files.flatMap((file) => collectErrors(problems.errors, () => readSource(file)) ?? []);
}

/** Loads Ecore metamodels: .ecore, OCLinEcore, Emfatic and JSON files. */
export function readEcoreFiles(files: readonly InputFile[], job: LoadJob): void {
  job.metamodelLoader.loadFiles(files);
}

/** Reads instances of Ecore metamodels: XMI, and every format that has `parseInstance`. */
export function readInstanceFiles(files: readonly InputFile[], job: LoadJob): void | Promise<void> {
  if (!job.isInitial) return job.instanceLoader.loadFiles(files);
  const { cache } = job.options;
  const loadInstances = (): Promise<void> => job.instanceLoader.loadFilesInParallel(files);
  if (cache === undefined || files.length === 0) return loadInstances();
  const isRulesFile = (file: InputFile): boolean => job.detectFormat(file).role === 'rules';
  return import('../cache/cached-load.js').then(({ loadWithCache }) =>
    loadWithCache(cache, { ...job, isRulesFile }, loadInstances),
  );
}

/** Reads the file at `path`, which is relative to `base` and may use backslashes. */
function findSource(path: string, base: Source, locator: FileLocator): Source | undefined {
  const reference = path.replaceAll('\\', '/').split('/').map(encodeURIComponent).join('/');
  const file = locator.locateFile(reference, host.toUri(base.name));
  return file && readSource(file);
}

/**
 * Reads the `.use` models that the input scripts (.soil or .cmd) name in USE's `open` command, directly or through
 * other scripts. Returns none if any input is not a .use, .ocl, .soil or .cmd file.
 */
async function readOpenedModels(job: LoadJob): Promise<Source[]> {
  const files = job.locator.listLookups().flatMap(([, file]) => file ?? []);
  if (!files.every((file) => /\.(use|ocl|soil|cmd)$/i.test(file.name))) return [];
  const scripts = files.filter((file) => job.detectFormat(file).read === readScriptFiles);
  if (scripts.length === 0) return [];
  const { listOpenedPaths } = await import('../use/read-script.js');
  const sources = new Map(
    scripts.flatMap((file) => tryOrUndefined(() => [[file.name, readSource(file)] as const]) ?? []),
  );
  for (const base of sources.values()) {
    for (const path of base.name.endsWith('.use') ? [] : listOpenedPaths(base)) {
      const source = tryOrUndefined(() => findSource(path, base, job.locator));
      if (source && !sources.has(source.name)) sources.set(source.name, source);
    }
  }
  return [...sources.values()].filter(({ name }) => name.endsWith('.use'));
}

export async function readUseFiles(files: readonly InputFile[], job: LoadJob): Promise<void> {
  const [sources, openedSources] = [readSources(files, job), await readOpenedModels(job)];
  if (sources.length + openedSources.length === 0) return;
  const { readUseModels } = await import('../use/read-model.js');
  const { metamodel } = job.builder;
  readUseModels(sources, {
    ...job,
    metamodel,
    openedSources,
    findSource: (path, base) => findSource(path, base, job.locator),
  });
  job.dialect ??= 'use';
}

export function readOclFiles(files: readonly InputFile[], job: LoadJob): void {
  job.ocl = loadOclDocuments(files, job, job.resolvePackages, job.dialect === 'use');
}

export function readHenshinFiles(files: readonly InputFile[], job: LoadJob): void {
  job.henshinSources.push(...readSources(files, job));
  // The Henshin files are not parsed until a state-space exploration needs their rules, and by then no package can be
  // added to the metamodel. So if their text mentions Henshin's Trace metamodel, add that package now.
  if (job.henshinSources.some(({ text }) => text.includes(TRACE_URI))) job.metamodelLoader.findPackageByUri(TRACE_URI);
}

export function createScriptOpener(locator: FileLocator): Script['openSource'] {
  return (path, base) => findSource(path, base, locator) ?? throwOclError(`There is no script '${path}' to open.`);
}

export function readScriptFiles(files: readonly InputFile[], job: LoadJob): void {
  for (const file of files) {
    for (const source of readSources([file], job)) {
      const document = job.builder.addDocument({ name: source.name, uri: file.uri, role: 'named', naming: 'plain' });
      job.scripts.push({ source, document, openSource: createScriptOpener(job.locator) });
    }
  }
}
