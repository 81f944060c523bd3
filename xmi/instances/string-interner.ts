// Assigns an integer to each distinct id or reference text of a document. Unlike a Map, this hash table looks up many
// strings in one batch, so that their CPU cache misses overlap.
import type { IntList } from '../../metamodel/state/int-list.js';
import { mixBits, mixString } from '../../metamodel/support/hash.js';
import { copyString } from '../xml/strings.js';

// Randomized per process, so that a file cannot be crafted to cause hash collisions.
const SEED = (Math.random() * 2 ** 30) | 0;
const ENTRY_SIZE = 2;
const BATCH_SIZE = 128;
const hashes = new Int32Array(BATCH_SIZE);
const prefetched = new Int32Array(BATCH_SIZE);

/** A batch of substrings, each stored as a string and two offsets. */
export class SubstringBatch {
  readonly texts: string[] = [];
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  length = 0;

  /** Appends `text.slice(start, end)` to this batch without copying it. Returns whether the batch is now full. */
  add(text: string, start: number, end: number): boolean {
    this.texts[this.length] = text;
    this.starts[this.length] = start;
    this.ends[this.length] = end;
    return ++this.length === BATCH_SIZE;
  }
}

/** Assigns a symbol to each distinct string: its index in `texts`. */
export class StringInterner {
  readonly texts: string[] = [];
  /**
   * A hash table with linear probing and a load factor of at most 0.5. Each entry is two integers: the hash of a
   * string, and the string's index in `texts` plus 1. The second is 0 in an empty entry.
   */
  private table = new Int32Array(ENTRY_SIZE * 32);

  /** Interns each substring in `batch`, appends its index in `texts` to `symbols`, and empties the batch. */
  internAll(batch: SubstringBatch, symbols: IntList): void {
    const { texts, starts, ends, length } = batch;
    for (let index = 0; index < length; index++) hashes[index] = computeHash(texts[index], starts[index], ends[index]);
    this.prefetchEntries(length);
    for (let index = 0; index < length; index++)
      symbols.push(this.internString(texts[index].slice(starts[index], ends[index]), hashes[index]));
    batch.length = 0;
  }

  /** Returns the index of `text` in `texts`, or -1 if it has not been interned. */
  findSymbol(text: string): number {
    return this.table[this.findEntryOffset(text, computeHash(text, 0, text.length)) + 1] - 1;
  }

  /**
   * Loads the table entries and strings for the first `count` of `hashes` into the CPU cache. Tight loops let the
   * processor overlap the cache misses.
   */
  private prefetchEntries(count: number): void {
    const { table, texts } = this;
    for (let index = 0; index < count; index++) prefetched[index] = table[getFirstOffset(hashes[index], table) + 1];
    for (let index = 0; index < count; index++)
      if (prefetched[index] !== 0) prefetched[index] = texts[prefetched[index] - 1].length;
  }

  private internString(text: string, hash: number): number {
    const offset = this.findEntryOffset(text, hash);
    const { table } = this;
    if (table[offset + 1] !== 0) return table[offset + 1] - 1;
    const count = this.texts.push(copyString(text));
    table[offset] = hash;
    table[offset + 1] = count;
    if (count * 2 * ENTRY_SIZE > table.length) this.growTable();
    return count - 1;
  }

  /** Returns the offset in `table` of the entry for `text`, or else of the empty entry in which to insert it. */
  private findEntryOffset(text: string, hash: number): number {
    const { table, texts } = this;
    let offset = getFirstOffset(hash, table);
    while (table[offset + 1] !== 0 && (table[offset] !== hash || texts[table[offset + 1] - 1] !== text))
      offset = getNextOffset(offset, table);
    return offset;
  }

  private growTable(): void {
    const oldTable = this.table;
    const table = (this.table = new Int32Array(oldTable.length * 2));
    for (let oldOffset = 0; oldOffset < oldTable.length; oldOffset += ENTRY_SIZE) {
      if (oldTable[oldOffset + 1] === 0) continue;
      let offset = getFirstOffset(oldTable[oldOffset], table);
      while (table[offset + 1] !== 0) offset = getNextOffset(offset, table);
      table[offset] = oldTable[oldOffset];
      table[offset + 1] = oldTable[oldOffset + 1];
    }
  }
}

function computeHash(text: string, start: number, end: number): number {
  return mixBits(mixString(SEED, text, start, end));
}

function getFirstOffset(hash: number, table: Int32Array): number {
  return Math.imul(hash, ENTRY_SIZE) & (table.length - 1);
}

function getNextOffset(offset: number, table: Int32Array): number {
  return (offset + ENTRY_SIZE) & (table.length - 1);
}
