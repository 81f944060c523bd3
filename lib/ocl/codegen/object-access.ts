import type { Class, Feature } from '../../../metamodel/elements.js';
import type { Code } from '../stdlib/code.js';
import type { ExprOf } from '../type-checker/typed-tree.js';
import type { Emitter, Operand, Sink } from './emitter.js';

/** A read of `feature` on `object`, which is not null. */
export interface FeatureRead {
  readonly object: Code;
  readonly feature: Feature;
  readonly atPre: boolean;
}

/**
 * The backend interface of the code generator: emits the code that depends on how objects are stored. All other
 * generated code is backend-independent.
 */
export interface ObjectAccess {
  /** Whether objects never change, so that values that depend on no variable can be cached across calls. */
  readonly isImmutable: boolean;
  /** Emits the value of the feature, which is a Collection if it is many-valued. */
  emitValue(emitter: Emitter, read: FeatureRead): Operand;
  /** Emits a loop over the values of a many-valued feature. */
  emitForEach(emitter: Emitter, read: FeatureRead, sink: Sink): void;
  /** Emits the number of values of a many-valued feature. */
  emitSize(emitter: Emitter, read: FeatureRead): Code;
  /**
   * Optional fast path: emits a test of whether a many-valued feature contains `searchedValue`. Called only for values
   * that `===` can compare, such as objects.
   */
  emitIncludes?(emitter: Emitter, read: FeatureRead, searchedValue: Code): Code;
  /**
   * Emits the element of an ordered feature at the one-based `position`, or the last one if that is omitted. The result
   * is invalid if there is no such element.
   */
  emitElementAt?(emitter: Emitter, read: FeatureRead, position?: Code): Operand;
  /**
   * Emits a call of a user-defined operation or derived property. Implemented by backends that generate standalone
   * code; by default, the callee is looked up and compiled at run time.
   */
  emitInvocation?(emitter: Emitter, expr: ExprOf<'invoke'>): Operand;
  /**
   * Emits an array of the elements that may match the index query `lookup`, using an index that the backend maintains.
   * `emitProbe` emits the searched value. Returns `undefined` to use the runtime library's index instead.
   */
  emitCandidates?(emitter: Emitter, lookup: ExprOf<'lookup'>, emitProbe: () => Code): Operand | undefined;
  /** Emits the Collection of all instances of `type`. */
  emitExtent(emitter: Emitter, type: Class, atPre: boolean): Code;
  emitClassTest(emitter: Emitter, object: Code, type: Class, exact: boolean): Code;
  /**
   * Emits a test of whether `object` exists in the pre-state (if `atPre`) or the current state. Used only in
   * expressions that read more than one state, such as postconditions.
   */
  emitExistenceTest(emitter: Emitter, object: Code, atPre: boolean): Code;
  /**
   * Emits the built-in operation `expr.query`, such as `oclContainer()`. `source` is a non-null object, with two
   * exceptions. For `text` (`toString()`) and `type` (`oclType()`), it is any value, converted to `OclAny`; for
   * `shadow` (the object literal `Class{...}`), it is a tuple of the new object's feature values.
   */
  emitReflection(emitter: Emitter, expr: ExprOf<'reflect'>, source: Code): Code;
  /** Emits the evaluation of a temporal formula such as `Always Globally p`. Only the model checker implements it. */
  emitTemporal?(emitter: Emitter, expr: ExprOf<'temporal'>): Operand;
}
