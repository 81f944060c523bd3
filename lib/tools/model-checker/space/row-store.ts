import { IntList } from '../../../../metamodel/state/int-list.js';
import { hashInteger } from '../../../../metamodel/support/hash.js';

const CHUNK_SIZE = 1 << 18;
const MAX_VARINT_BYTES = 5;

/**
 * Interns rows (lists of integers, each the encoding of one state) and numbers them. They are stored as varints, at
 * about one byte per integer.
 */
export class RowStore {
  private readonly chunks: Uint8Array[] = [];
  private chunkOffset = 0;
  /** Three integers per stored row: the index of its byte array in `chunks`, its offset in that array, and its hash. */
  private readonly rowHeaders = new IntList();
  /** An open-addressing hash table. An entry is a row id plus one, or 0 if empty. */
  private table = new Int32Array(1024);
  private packed = new Uint8Array(256);
  private hash = 0;

  get size(): number {
    return this.rowHeaders.length / 3;
  }

  /** Returns the id of `row`, or -1. Rows with equal hashes are compared in full. */
  findRow(row: IntList): number {
    const length = this.packRow(row);
    const { table, packed, hash } = this;
    const rowHeaders = this.rowHeaders.items;
    const mask = table.length - 1;
    for (let bucket = hash & mask; table[bucket] !== 0; bucket = (bucket + 1) & mask) {
      const rowId = table[bucket] - 1;
      if (rowHeaders[3 * rowId + 2] !== hash) continue;
      const chunk = this.chunks[rowHeaders[3 * rowId]];
      const start = rowHeaders[3 * rowId + 1];
      let matchedLength = 0;
      while (matchedLength < length && chunk[start + matchedLength] === packed[matchedLength]) matchedLength++;
      if (matchedLength === length) return rowId;
    }
    return -1;
  }

  /**
   * Stores `row` and returns its id. Only its first `keyLength` integers are compared in lookups. `findRow` must have
   * just returned -1 for those integers, because the hash from that call is reused.
   */
  addRow(row: IntList, keyLength: number): number {
    const { hash, size } = this;
    const length = this.packRow(row, keyLength);
    if (this.chunkOffset + length > (this.chunks.at(-1)?.length ?? 0)) {
      this.chunks.push(new Uint8Array(Math.max(CHUNK_SIZE, 8 * length)));
      this.chunkOffset = 0;
    }
    const chunk = this.chunks[this.chunks.length - 1];
    for (let index = 0; index < length; index++) chunk[this.chunkOffset + index] = this.packed[index];
    this.rowHeaders.push(this.chunks.length - 1);
    this.rowHeaders.push(this.chunkOffset);
    this.rowHeaders.push(hash);
    this.chunkOffset += length;
    if (2 * size >= this.table.length) {
      this.table = new Int32Array(2 * this.table.length);
      for (let rowId = 0; rowId < size; rowId++) this.insertIntoTable(rowId);
    }
    this.insertIntoTable(size);
    return size;
  }

  readRow(rowId: number, row: IntList): void {
    const chunk = this.chunks[this.rowHeaders.items[3 * rowId]];
    let offset = this.rowHeaders.items[3 * rowId + 1];
    const readVarint = (): number => {
      let value = 0;
      for (let shift = 0; ; shift += 7) {
        const byte = chunk[offset++];
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) return (value - 1) | 0;
      }
    };
    row.length = 0;
    for (let remaining = readVarint(); remaining > 0; remaining--) row.push(readVarint());
    for (let remaining = readVarint(); remaining > 0; remaining--) row.push(readVarint());
  }

  private insertIntoTable(rowId: number): void {
    const mask = this.table.length - 1;
    let bucket = this.rowHeaders.items[3 * rowId + 2] & mask;
    while (this.table[bucket] !== 0) bucket = (bucket + 1) & mask;
    this.table[bucket] = rowId + 1;
  }

  /**
   * Writes the integers `items` to the buffer `packed` as varints, prefixed with their count, and returns the byte
   * count. If `keyLength` is given, the first `keyLength` integers and the rest are written as two such sequences.
   */
  private packRow({ items, length }: IntList, keyLength?: number): number {
    const maxBytes = MAX_VARINT_BYTES * (length + 2);
    if (this.packed.length < maxBytes) this.packed = new Uint8Array(2 * maxBytes);
    if (keyLength === undefined) return this.packRange(items, 0, length, 0);
    return this.packRange(items, keyLength, length, this.packRange(items, 0, keyLength, 0));
  }

  private packRange(items: Int32Array, start: number, end: number, offset: number): number {
    const { packed } = this;
    let [position, hash] = [offset, 0];
    for (let index = start - 1; index < end; index++) {
      let value = (index < start ? end - start : items[index]) + 1;
      hash = hashInteger(hash ^ value);
      hash ^= hash >>> 15;
      for (; (value & ~0x7f) !== 0; value >>>= 7) packed[position++] = value | 0x80;
      packed[position++] = value;
    }
    this.hash = hash;
    return position;
  }
}
