// Detects, by comparing with a snapshot, the changes for which ecore.js fires no event: a direct write to an EObject's
// `values` or `_id` field, and an in-place mutation of an array, an EList's backing array, a Date or a plain object.
import { formatOpaqueValue } from './attribute-values.js';
import { isEList, isEObject, type EObject } from './eobjects.js';

/**
 * The feature values of one EObject as of the last `update` call, flattened into one array whose entries are compared
 * with `Object.is`.
 */
export class ValueSnapshot {
  private readonly entries: unknown[] = [];
  private offset = 0;
  private hasChanged = false;

  constructor(
    private readonly eObject: EObject,
    private readonly featureNames: readonly string[],
  ) {
    this.update();
  }

  /**
   * Records the current id and feature values of `eObject`, and returns whether they changed since the previous call.
   */
  update(): boolean {
    const { eObject } = this;
    const { values } = eObject as EObject & { values: Record<string, unknown> };
    this.offset = 0;
    this.hasChanged = false;
    this.recordEntry(eObject._id);
    for (const name of this.featureNames) {
      // Read ecore.js's `values` field directly, because `eObject.get(name)` is much slower. `get` is needed only if
      // the value is absent (`get` initializes it) or is a function that computes the value.
      const value = values[name];
      this.recordValue(value === undefined || typeof value === 'function' ? eObject.get(name) : value);
    }
    if (this.hasChanged) this.entries.length = this.offset;
    return this.hasChanged;
  }

  private recordValue(value: unknown): void {
    this.recordEntry(value);
    if (typeof value !== 'object' || value === null) return;
    const list = Array.isArray(value) ? value : isEList(value) ? value.array() : undefined;
    if (!list) return this.recordContent(value);
    this.recordEntry(list.length);
    for (const element of list) {
      this.recordEntry(element);
      if (typeof element === 'object' && element !== null) this.recordContent(element);
    }
  }

  private recordContent(value: object): void {
    if (!isEObject(value)) this.recordEntry(value instanceof Date ? value.getTime() : formatOpaqueValue(value));
  }

  private recordEntry(entry: unknown): void {
    const index = this.offset++;
    if (index < this.entries.length && Object.is(this.entries[index], entry)) return;
    this.entries[index] = entry;
    this.hasChanged = true;
  }
}
