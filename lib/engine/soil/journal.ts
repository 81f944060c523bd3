/**
 * The undo data of one script command: for each changed map, the previous value of each changed key. `undefined` means
 * that the key was absent.
 */
export type JournalSegment = Map<Map<unknown, unknown>, Map<unknown, unknown>>;

/**
 * An undo log for the `Map`s that a running script changes: its variables, its objects by name, and the counters for
 * generated names such as `Person3`.
 */
export class Journal {
  /**
   * The undo data of the current script command, in which `setEntry` saves the previous value of each map entry that it
   * changes. If `undefined`, changes are not recorded.
   */
  segment: JournalSegment | undefined;

  /** Sets `key` in `map`, or deletes it if `value` is `undefined`. */
  setEntry<K, V>(map: Map<K, V>, key: K, value: V | undefined): void {
    if (this.segment) {
      const previousValues = this.segment.get(map) ?? new Map();
      if (!previousValues.has(key)) this.segment.set(map, previousValues.set(key, map.get(key)));
    }
    if (value === undefined) map.delete(key);
    else map.set(key, value);
  }
}

export function revertSegment(segment: JournalSegment): void {
  for (const [map, previousValues] of segment) {
    for (const [key, value] of previousValues) {
      if (value === undefined) map.delete(key);
      else map.set(key, value);
    }
  }
}
