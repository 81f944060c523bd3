import type { Problem } from '../../../metamodel/support/ocl-error.js';
import type { Explanation } from '../explanation/explanation.js';

/** The result of validation. `oclkit validate --format json` prints exactly this object. */
export interface Report {
  /**
   * True if there is no error, no structural fault and no violation of severity `error`, and if no rule was left
   * unchecked because it needs a derived feature or operation that has no OCL implementation.
   */
  readonly valid: boolean;
  /** The number of validated objects. */
  readonly objects: number;
  /**
   * The result of each invariant that was checked, and of each condition that an operation call in a script checked.
   */
  readonly constraints: readonly ConstraintResult[];
  /** The constraint violations. The `limit` option caps how many are included for each constraint. */
  readonly violations: readonly Violation[];
  /** Violations of the metamodel's structure, such as multiplicities and unresolved references. */
  readonly structural: readonly StructuralFault[];
  /** Constraints that were not checked, for example because they have no OCL. */
  readonly unchecked: readonly UncheckedConstraint[];
  /** Input that could not be read, compiled or evaluated. */
  readonly errors: readonly Problem[];
  /** Warnings about the input, which do not affect `valid`. */
  readonly warnings: readonly Problem[];
  /**
   * One entry for each precondition, postcondition or state machine check of an operation call in a script, in
   * execution order. Absent if there were none.
   */
  readonly conditions?: readonly ConditionResult[];
  /** The duration of each phase. */
  readonly timings: Timings;
}

/** The result of checking one invariant. */
export interface ConstraintResult {
  /** The qualified name, `Class::name`. */
  readonly name: string;
  /** The number of objects checked. */
  readonly checked: number;
  /** The number of objects that violate the invariant. */
  readonly failed: number;
  /** The evaluation time in milliseconds. */
  readonly ms: number;
  /**
   * Descriptions of the lookup indexes that the optimizer used for this invariant. Present only with the `profile`
   * option.
   */
  readonly indexes?: readonly string[];
  /**
   * Descriptions of the iterator expressions that were evaluated many times over many elements, each with the reason
   * why no index was used. Present only with the `profile` option.
   */
  readonly quadraticLoops?: readonly string[];
  /** The OCL source text. */
  readonly source: string;
  /** The file that declares the invariant. */
  readonly file?: string;
  /** The 1-based line of the declaration. */
  readonly line?: number;
}

/** The result of checking one precondition, postcondition or state machine for one call. */
export interface ConditionResult {
  /** Whether a precondition, a postcondition or the transition of a protocol state machine was checked. */
  readonly kind: 'pre' | 'post' | 'transition';
  /**
   * `Class::operation::name` for a pre- or postcondition, where `Class` declares the condition, or
   * `Class::operation::transition` for a state machine.
   */
  readonly name: string;
  /** Whether the call satisfied the condition or state machine. */
  readonly holds: boolean;
}

/** The results of the precondition, postcondition and state machine checks of the operation calls in a script. */
export interface CallResults {
  /** One entry for each check of a precondition, postcondition or state machine, in execution order. */
  readonly conditions: readonly ConditionResult[];
  /** One violation for each check of a precondition, postcondition or state machine that failed. */
  readonly violations: readonly Violation[];
  /** For each condition, how often it was checked and how often it failed. */
  readonly constraints: readonly ConstraintResult[];
}

/** A message about an object, with the object's source location. */
export interface Finding {
  /** The object's name: `file#fragment`, or the plain name of a UML or USE object. */
  readonly object: string;
  /** The object's class and name for display, such as `Book 'Emma'`. */
  readonly label: string;
  /** A description of what is wrong. */
  readonly message: string;
  /** The file that contains the object. */
  readonly file?: string;
  /** The 1-based line of the object. */
  readonly line?: number;
}

/** An object for which a constraint does not evaluate to true. */
export interface Violation extends Finding {
  /** The qualified name of the constraint. */
  readonly constraint: string;
  /** The value of the constraint for the object. */
  readonly result: 'false' | 'null' | 'invalid';
  /** The severity that the constraint declares; `error` by default. */
  readonly severity: 'error' | 'warning' | 'info';
  /**
   * With the `explain` option: a one-line summary of the subexpression that made the constraint fail. It is also used
   * as `message` if the constraint declares no message.
   */
  readonly cause?: string;
  /** With `explain: true`: the tree of the subexpressions that made the constraint fail, with their values. */
  readonly explanation?: Explanation;
  /**
   * For a violation during an operation call in a script: the calls in progress, innermost first. `file` and `line` are
   * then those of the script command.
   */
  readonly callStack?: readonly string[];
}

/** An object that violates the structure that its metamodel declares. */
export interface StructuralFault extends Finding {
  /** The category, such as `multiplicity`, `unresolved-reference` or `duplicate-id`. */
  readonly kind: string;
  /** The name of the feature that has the structural error, such as the one whose multiplicity is violated. */
  readonly feature?: string;
}

/** A constraint that was not checked. */
export interface UncheckedConstraint {
  /** The qualified name of the constraint. */
  readonly name: string;
  /** The reason why the constraint was not checked. */
  readonly reason: string;
  /**
   * Set if the rule needs a derived feature or operation that has no OCL implementation (in EMF, Java code would
   * compute it): that member's name. The report is then not `valid`.
   */
  readonly missingMember?: string;
  /** The file that declares the constraint. */
  readonly file?: string;
  /** The 1-based line of the declaration. */
  readonly line?: number;
}

/** The duration of each validation phase, in milliseconds. */
export interface Timings {
  /** The time for reading the files and resolving references. */
  readonly loadMs: number;
  /** The time for type-checking and compiling the OCL. */
  readonly compileMs: number;
  /** The time for the structural checks, such as multiplicities and unique IDs. */
  readonly structureMs: number;
  /** The time for evaluating the invariants, including building lookup indexes and computing derived values. */
  readonly checkMs: number;
}
