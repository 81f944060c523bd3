import type { CacheStore } from './cache-store.js';

export function openCacheStore(directory: string): CacheStore {
  throw new TypeError(`The option \`cache\` needs a file system, which a browser lacks; received '${directory}'.`);
}
