import { toRelativePath } from '../config/config-path.js';

/** One of `count` disjoint subsets of the instance files to validate. `index` is 1-based. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

/**
 * Returns the files of shard `index`. Files are assigned round-robin in the order of their paths, which depends neither
 * on the order of the arguments nor on the locale.
 */
export function selectShard<File extends { readonly name: string }>(
  files: readonly File[],
  { index, count }: Shard,
): File[] {
  return files
    .map((file) => ({ file, path: toRelativePath('.', file.name) }))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .filter((_, position) => position % count === index - 1)
    .map(({ file }) => file);
}
