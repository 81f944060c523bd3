// Stores the values captured for `@pre` before a call, and reads them back for the postcondition.
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { Collection, type Outcome } from '../../../../metamodel/values.js';
import { isDeferredCall } from '../../../ocl/runtime/deep-recursion.js';
import { SetupError } from './errors.js';

/**
 * Holds an error thrown while evaluating a `@pre` expression before a call. It is rethrown only if the postcondition
 * reads that `@pre` value.
 */
class DeferredError {
  constructor(readonly error: unknown) {}
}

/**
 * Wraps an error thrown while capturing a `@pre` value.
 * @param error - The caught error.
 * @param constraint - The name of the rule.
 * @returns A value that rethrows the error when it is read.
 * @throws `SetupError` immediately if `error` is one, so that the call does not run.
 */
export function deferError(error: unknown, constraint: string): DeferredError {
  if (error instanceof SetupError) throw error.addConstraintName(constraint);
  // Compiled OCL throws a special exception when it recurses too deeply, so that the call is retried on an empty stack.
  // A `@pre` expression cannot be retried from the postcondition, when the state has changed, so store an ordinary
  // error instead.
  return new DeferredError(
    isDeferredCall(error) ? new OclError({ message: 'A @pre expression recurses too deeply.' }) : error,
  );
}

/**
 * The values of a read such as `x.size@pre`, saved before the call and keyed by each object that `x` might denote in
 * the postcondition. If `isComplete` is true, every such object that existed before the call was saved, so a missing
 * key is an object that the call created.
 */
export class CaptureTable {
  /**
   * The saved values of a read such as `x.size@pre`, as a flat list in which each key (the object `x`) is followed by
   * its value.
   */
  private readonly entries: unknown[] = [];
  private lastOffset = 0;
  private offsetsByKey: Map<unknown, number> | undefined = undefined;

  constructor(readonly isComplete: boolean) {}

  addEntry(key: unknown, value: Outcome | DeferredError): void {
    this.entries.push(key, value);
  }

  /**
   * Returns the offset of `key` in `entries`, or -1. Keys are usually looked up in the order in which they were added,
   * so the last hit and the next entry are tried before a hash map is built.
   */
  findOffset(key: unknown): number {
    const { entries, lastOffset } = this;
    if (lastOffset < entries.length && entries[lastOffset] === key) return lastOffset;
    if (lastOffset + 2 < entries.length && entries[lastOffset + 2] === key) return (this.lastOffset = lastOffset + 2);
    if (!this.offsetsByKey) {
      this.offsetsByKey = new Map();
      for (let offset = 0; offset < entries.length; offset += 2) this.offsetsByKey.set(entries[offset], offset);
    }
    return this.offsetsByKey.get(key) ?? -1;
  }

  getValue(offset: number): Outcome | DeferredError {
    return this.entries[offset + 1] as Outcome | DeferredError;
  }
}

/**
 * Reads a captured `@pre` value.
 * @param captured - The stored value.
 * @returns The OCL value.
 * @throws The error that occurred while capturing, if any.
 */
export function readCapture(captured: Outcome | DeferredError): Outcome {
  if (captured instanceof DeferredError) throw captured.error;
  // Return a new `Collection` object. Hash indexes on the properties of its elements are cached per collection object,
  // and an index built before the call may be stale after it.
  return captured instanceof Collection ? new Collection(captured.kind, captured.items) : captured;
}

/**
 * Reads the `@pre` value that was saved for the object `key` before the call. A table is complete if it covers every
 * object that existed before the call and that `key` may denote; a missing `key` is then a new object.
 * @param table - The captured table.
 * @param key - The key to look up.
 * @param missingKeyMessage - The error message for a key that is missing from an incomplete table.
 * @returns The OCL value, or `undefined` (invalid) if a complete table lacks `key`.
 * @throws `SetupError` if an incomplete table lacks `key`, or the error that occurred while capturing.
 */
export function readTableCapture(
  table: CaptureTable | DeferredError,
  key: unknown,
  missingKeyMessage?: string,
): Outcome {
  if (table instanceof DeferredError) throw table.error;
  const offset = table.findOffset(key);
  if (offset >= 0) {
    const captured = table.getValue(offset);
    return typeof captured === 'object' ? readCapture(captured) : captured;
  }
  if (table.isComplete) return undefined;
  throw new SetupError(missingKeyMessage);
}
