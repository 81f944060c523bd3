/**
 * Persistent storage for the cache of loaded instance files, with the platform functions (hashing, file times) needed
 * to check that an entry is up to date.
 */
export interface CacheStore {
  computeHash(chunks: Iterable<string | Uint8Array>): string;
  /** Returns when the file at `uri` last changed, in milliseconds since the epoch. */
  getChangeTime(uri: string): number;
  /** Returns the value stored under `key`, or `undefined` if it is missing, unreadable or damaged. */
  read(key: string): unknown;
  /** Atomically replaces the value stored under `key`. */
  write(key: string, value: unknown): Promise<void>;
}
