import type { Link } from '../../../metamodel/association-links.js';
import type { Association, Class, Feature } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { SourceLocation } from '../../../metamodel/support/source.js';
import type { Outcome, Value } from '../../../metamodel/values.js';
import type { FunctionDefinition } from '../evaluation/program.js';

export interface CreationDetails {
  /** The name of the new object. If it is absent, a store that names its objects generates one, such as `Person3`. */
  readonly name?: string;
  /** If the new object is an instance of an association class, the link that it represents. */
  readonly link?: Link;
  /**
   * The source location of the SOIL statement that creates the object. Absent if that statement is in an operation
   * body.
   */
  readonly location?: SourceLocation;
}

/**
 * The mutable set of objects that SOIL statements read and change; the script shell and the model checker each
 * implement it. For an impossible change, a method throws an `OclError` without a source location.
 */
export interface ObjectStore<PreState = unknown> {
  has(object: ObjectId): boolean;
  getClass(object: ObjectId): Class;
  findObject(name: string): ObjectId | undefined;
  /** Returns the stored value of a single-valued attribute. */
  getValue(object: ObjectId, attribute: Feature): Value;

  createObject(type: Class, details: CreationDetails): ObjectId;
  destroyObject(object: ObjectId): void;
  /** `value` is an array for a many-valued feature. */
  setFeature(object: ObjectId, feature: Feature, value: Value | readonly Value[]): void;
  unsetFeature(object: ObjectId, feature: Feature): void;
  insertLink(association: Association, link: Link, location?: SourceLocation): void;
  /** Returns whether the link existed. */
  deleteLink(association: Association, link: Link): boolean;

  /**
   * Returns an immutable snapshot of the current objects, to be passed to `evaluate` later as the `preState` for
   * `@pre`.
   */
  capturePreState(): PreState;
  /** Evaluates `definition` on the current objects. `@pre` reads `preState`. */
  evaluate(definition: FunctionDefinition, operands: readonly Value[], preState?: PreState): Outcome;
}

/**
 * Returns the number in the next generated object name for `type`, such as 3 in `Person3`: the smallest number above
 * `counters.get(type)` that gives an unused name.
 */
export function findNextNameSuffix(
  type: Class,
  counters: ReadonlyMap<Class, number>,
  isNameInUse: (name: string) => boolean,
): number {
  let suffix = (counters.get(type) ?? 0) + 1;
  while (isNameInUse(type.name + suffix)) suffix++;
  return suffix;
}
