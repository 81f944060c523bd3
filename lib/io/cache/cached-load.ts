// The load cache: reuses the objects of an earlier load if none of the files that it depended on has changed.
import { openCacheStore } from '#cache-store';
import { host } from '#host';
import { getQualifiedName } from '../../../metamodel/elements.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import { getColumnFormat } from '../../../metamodel/state/pages.js';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import manifest from '../../../package.json' with { type: 'json' };
import type { InputFile } from '../loading/input-file.js';
import type { MetamodelLoader } from '../loading/metamodel-loader.js';
import type { LoadContext } from '../loading/workspace.js';
import type { CacheStore } from './cache-store.js';
import { decodeSnapshot, encodeSnapshot, UnsupportedValueError, type Snapshot } from './snapshot.js';

/**
 * The version of the cache format. Increment it when `CacheEntry` changes, or the way in which a `State` stores feature
 * values in its columns.
 */
const CACHE_FORMAT = 3;

interface CacheEntry {
  /** Every URI that the load looked up, with the hash of its content, or `undefined` if there was no file. */
  readonly dependencies: readonly (readonly [uri: string, hash: string | undefined])[];
  /** The URIs of the metamodel documents that were loaded on demand for the instances, in load order. */
  readonly metamodelUris: readonly string[];
  readonly metamodelHash: string;
  readonly warnings: readonly Problem[];
  readonly recoverableErrors: readonly Problem[];
  readonly snapshot: Snapshot;
}

export interface CachedLoadJob extends LoadContext {
  readonly metamodelLoader: MetamodelLoader;
  /** When the load read its first file, in milliseconds since the epoch. */
  readonly startTime: number;
  /**
   * Whether `file` holds only rules, such as OCL constraints. Changing such a file does not invalidate cached objects.
   */
  isRulesFile(file: InputFile): boolean;
}

/**
 * Hashes the classes and features of a metamodel in order, with each feature's storage layout. Cached objects refer to
 * classes and features by index, so they are valid only for a metamodel with the same hash.
 */
function hashMetamodel({ classes, features }: Metamodel, store: CacheStore): string {
  const columns = features.map((feature) => [feature.owner.id, feature.name, getColumnFormat(feature).layout]);
  return store.computeHash([JSON.stringify([classes.map((type) => getQualifiedName(type)), columns])]);
}

function hashFile(file: InputFile | undefined, store: CacheStore): string | undefined {
  return file && store.computeHash(file.isOnDisk ? host.readChunks(file.uri) : file.readChunks());
}

function listDependencies({ locator, isRulesFile }: CachedLoadJob): [string, InputFile | undefined][] {
  return locator.listLookups().filter(([, file]) => !file || !isRulesFile(file));
}

/**
 * Returns the cache key of `job`. It excludes file contents, so that a changed file replaces its entry instead of
 * adding one.
 */
function computeKey(job: CachedLoadJob): string {
  const { dialect, map } = job.options;
  const files = listDependencies(job).map(([uri, file]) => [uri, file?.name]);
  const documents = job.builder.documents.map(({ uri }) => uri);
  return JSON.stringify([CACHE_FORMAT, manifest.version, dialect, map, host.toUri('.'), files, documents]);
}

function isCurrent({ dependencies }: CacheEntry, { locator }: CachedLoadJob, store: CacheStore): boolean {
  try {
    return dependencies.every(([uri, hash]) => hashFile(locator.findFile(uri), store) === hash);
  } catch {
    // An unreadable file makes the cache entry invalid. The uncached load then reports the error.
    return false;
  }
}

/** Runs `loadInstances`, or restores its result from the cache in `directory`. */
export async function loadWithCache(
  directory: string,
  job: CachedLoadJob,
  loadInstances: () => void | Promise<void>,
): Promise<void> {
  const { builder, problems, recoverableErrors } = job;
  const { metamodel } = builder;
  const store = openCacheStore(directory);
  const key = computeKey(job);
  const [documentCount, warningCount, errorCount] = [builder.documents, problems.warnings, recoverableErrors].map(
    ({ length }) => length,
  );

  const entry = store.read(key) as CacheEntry | undefined;
  if (entry && isCurrent(entry, job, store)) {
    for (const uri of entry.metamodelUris) job.metamodelLoader.openDocument(uri, host.toUri('.'));
    if (hashMetamodel(metamodel, store) === entry.metamodelHash) {
      builder.replaceData(decodeSnapshot(entry.snapshot, metamodel));
      [problems.warnings.length, recoverableErrors.length] = [warningCount, errorCount];
      for (const warning of entry.warnings) problems.warnings.push(warning);
      for (const error of entry.recoverableErrors) recoverableErrors.push(error);
      return;
    }
  }

  await loadInstances();
  if (problems.errors.length > 0) return;
  try {
    const dependencies = listDependencies(job);
    const hashes = dependencies.map(([uri, file]) => [uri, hashFile(file, store)] as const);
    // Do not write the cache if a file changed after loading began: its hash, computed just now, may not be that of the
    // content which was loaded.
    if (dependencies.some(([uri, file]) => file?.isOnDisk && store.getChangeTime(uri) > job.startTime + 1)) return;
    const metamodelDocuments = builder.documents.slice(documentCount).filter(({ role }) => role === 'metamodel');
    await store.write(key, {
      dependencies: hashes,
      metamodelUris: metamodelDocuments.map(({ uri }) => uri),
      metamodelHash: hashMetamodel(metamodel, store),
      warnings: problems.warnings.slice(warningCount),
      recoverableErrors: recoverableErrors.slice(errorCount),
      snapshot: encodeSnapshot(builder.build()),
    } satisfies CacheEntry);
  } catch (error) {
    const cause = error instanceof UnsupportedValueError ? 'the model has a value of an opaque type' : String(error);
    problems.warnings.push({ file: directory, message: `The cache was not written: ${cause}.` });
  }
}
