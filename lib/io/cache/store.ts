// The files of a cache directory. Each is the SHA-256 digest of its payload, followed by the payload in V8's
// serialization format.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { CacheStore } from './cache-store.js';

/** The length of a SHA-256 digest in bytes. As a multiple of 8, it keeps the typed arrays that follow it aligned. */
const DIGEST_LENGTH = 32;

function computeDigest(chunks: Iterable<string | Uint8Array>): Buffer {
  const hash = createHash('sha256');
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest();
}

export function openCacheStore(directory: string): CacheStore {
  const getPath = (key: string): string => join(directory, `${computeDigest([key]).toString('hex', 0, 16)}.cache`);
  return {
    computeHash: (chunks) => computeDigest(chunks).toString('hex'),

    getChangeTime: (uri) => statSync(new URL(uri)).ctimeMs,

    read(key) {
      try {
        const bytes = readFileSync(getPath(key));
        const payload = bytes.subarray(DIGEST_LENGTH);
        return computeDigest([payload]).equals(bytes.subarray(0, DIGEST_LENGTH)) ? deserialize(payload) : undefined;
      } catch {
        return undefined;
      }
    },

    async write(key, value) {
      const { default: writeFileAtomic } = await import('write-file-atomic');
      const payload = serialize(value);
      mkdirSync(directory, { recursive: true });
      // The digest detects a file that a power failure left incomplete, so `fsync` is not needed.
      await writeFileAtomic(getPath(key), Buffer.concat([computeDigest([payload]), payload]), { fsync: false });
    },
  };
}
