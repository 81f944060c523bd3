// The mutable collections used while a state is edited: `DraftList` for the targets of a many-valued reference, and
// `DraftLinkTable` for links that are stored apart from their reference, such as unresolved `href`s.
import type { Feature } from '../elements.js';
import { getOrCompute } from '../support/cache.js';
import type { ObjectId } from './pages.js';

/** Marks a removed entry of a `DraftList`. It differs from `NO_OBJECT`, which represents a null element. */
const TOMBSTONE = -2;
/** The number of linear searches after which a long `DraftList` builds a hash map from each target to its positions. */
const SCANS_BEFORE_INDEXING = 8;
const MIN_INDEXED_LENGTH = 32;

/** The mutable target list of a reference. Appending, searching and removing take amortized constant time. */
export class DraftList {
  private tombstoneCount = 0;
  private scanCount = 0;
  /** The positions of each target in `items`, in ascending order. */
  private positions: Map<ObjectId, number[]> | undefined;

  /**
   * `items` are the initial targets. This `DraftList` takes ownership of the array and mutates it, so the caller must
   * not use it afterwards.
   */
  constructor(private items: ObjectId[]) {}

  get size(): number {
    return this.items.length - this.tombstoneCount;
  }

  includes(target: ObjectId): boolean {
    return this.findLastPosition(target) >= 0;
  }

  insert(target: ObjectId, index: number = this.size): void {
    if (index < this.size) {
      this.toArray();
      this.items.splice(index, 0, target);
      this.dropIndex();
    } else this.addToIndex(target, this.items.push(target) - 1);
  }

  /** Removes the last occurrence of `target`, and returns whether there was one. */
  remove(target: ObjectId): boolean {
    const position = this.findLastPosition(target);
    if (position < 0) return false;
    this.items[position] = TOMBSTONE;
    this.tombstoneCount++;
    this.positions?.get(target)!.pop();
    return true;
  }

  /** Returns the targets. The array is valid only until the list is next modified. */
  toArray(): readonly ObjectId[] {
    if (this.tombstoneCount > 0) {
      this.items = this.items.filter((target) => target !== TOMBSTONE);
      this.tombstoneCount = 0;
      this.dropIndex();
    }
    return this.items;
  }

  private findLastPosition(target: ObjectId): number {
    if (!this.positions) {
      if (this.items.length < MIN_INDEXED_LENGTH || ++this.scanCount <= SCANS_BEFORE_INDEXING) {
        return this.items.lastIndexOf(target);
      }
      this.positions = new Map();
      this.items.forEach((item, position) => this.addToIndex(item, position));
    }
    return this.positions.get(target)?.at(-1) ?? -1;
  }

  private addToIndex(target: ObjectId, position: number): void {
    if (this.positions) getOrCompute(this.positions, target, () => []).push(position);
  }

  private dropIndex(): void {
    this.positions = undefined;
    this.scanCount = 0;
  }
}

interface LinkEntry {
  readonly object: ObjectId;
  readonly featureId: number;
}

const formatGroupKey = (object: ObjectId, featureId: number): string => `${object} ${featureId}`;

/**
 * A mutable table, grouped by object and feature, of either a state's `DanglingReference`s (unresolved `href`s) or its
 * `OverflowLink`s (links that violate an end's upper bound of 1 or its uniqueness).
 */
export class DraftLinkTable<T extends LinkEntry> {
  private groups: Map<string, T[]> | undefined;
  private changed = false;

  constructor(private entries: readonly T[]) {}

  getEntries(object: ObjectId, feature: Feature): readonly T[] {
    if (this.entries.length === 0 && !this.changed) return [];
    return this.getGroups().get(formatGroupKey(object, feature.id)) ?? [];
  }

  add(entry: T): void {
    this.addToGroup(entry);
    this.changed = true;
  }

  /** Removes the entry at `index` in `getEntries(object, feature)`, or all those entries if `index` is undefined. */
  remove(object: ObjectId, feature: Feature, index?: number): void {
    const group = this.getEntries(object, feature) as T[];
    if (group.splice(index ?? 0, index === undefined ? Infinity : 1).length > 0) this.changed = true;
  }

  retain(predicate: (entry: T) => boolean): void {
    const retained = this.toArray().filter(predicate);
    if (retained.length < this.entries.length) [this.entries, this.groups] = [retained, undefined];
  }

  /** Returns all entries. The same array instance is returned until the table is modified. */
  toArray(): readonly T[] {
    if (this.changed) this.entries = [...this.getGroups().values()].flat();
    this.changed = false;
    return this.entries;
  }

  private getGroups(): Map<string, T[]> {
    if (!this.groups) {
      this.groups = new Map();
      for (const entry of this.entries) this.addToGroup(entry);
    }
    return this.groups;
  }

  private addToGroup(entry: T): void {
    const [groups, key] = [this.getGroups(), formatGroupKey(entry.object, entry.featureId)];
    getOrCompute(groups, key, () => []).push(entry);
  }
}
