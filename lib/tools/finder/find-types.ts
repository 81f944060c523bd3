import type { Problem } from '../../../metamodel/support/ocl-error.js';
import type { UncheckedConstraint } from '../../engine/validation/report.js';
import type { Model } from '../../model/model.js';
import type { ScopeSpec } from './scope/bounds.js';
import type { Premise } from './space/premises.js';

export type { Premise, ScopeSpec };

/** Options of {@link find}. */
export interface FindOptions {
  /**
   * Bounds on the numbers of objects and links and on attribute values, such as `{ Person: '2..5' }`. Whatever has no
   * bound starts with a small one, which the search increases step by step.
   */
  readonly scope?: ScopeSpec;
  /**
   * The name and text of a `.properties` file of USE's model validator. The `scope` option overrides the file's bounds.
   */
  readonly configuration?: { readonly name: string; readonly text: string };
  /**
   * Boolean OCL expressions that an instance must also satisfy. They may refer to the input model's objects by name.
   */
  readonly require?: readonly string[];
  /** Names of invariants that an instance need not satisfy. */
  readonly ignore?: readonly string[];
  /**
   * An invariant name or a Boolean expression to refute. An instance is then a counterexample: it violates this
   * property and satisfies all other constraints.
   */
  readonly follows?: string;
  /** The number of non-isomorphic instances to search for. Defaults to 1. */
  readonly count?: number;
  /** The maximum nesting depth of recursive OCL calls. By default it grows as the search tries larger instances. */
  readonly depth?: number;
  /** The time limit for the entire search, in milliseconds. Defaults to 60,000. */
  readonly timeout?: number;
  /**
   * Whether to compute unsatisfiable cores (the `conflict` fields of the result). Defaults to `true`; `false` saves
   * time.
   */
  readonly explain?: boolean;
}

/**
 * An unsatisfiable core: constraints (invariants, multiplicities, input values, etc.) that cannot all hold within the
 * searched bounds.
 */
export interface Conflict {
  /** The constraints that contradict each other, sorted by `kind` and then by source line. */
  readonly premises: readonly Premise[];
  /**
   * Whether removing any one of `premises` makes the rest satisfiable. `false` if that was not proved, for example
   * because the solver reached a resource limit.
   */
  readonly minimal: boolean;
}

/** A class that has no object in the instance found. */
export interface MissingClass {
  /** The name of the class. */
  readonly name: string;
  /**
   * The constraints that together prove that the class can have no instance. If `conflict` is absent, there is no such
   * proof: the class may be instantiable, though perhaps not in the same state as the other classes.
   */
  readonly conflict?: Conflict;
}

/** The result of {@link find}. */
export interface FindResult {
  /** `none` means that no instance exists within `scope`; `unknown`, that the search was inconclusive. */
  readonly outcome: 'found' | 'none' | 'unknown';
  /** The instances found, each verified by the evaluator. */
  readonly instances: readonly Model[];
  /**
   * The bounds that were searched, such as `{ Person: '0..3' }`. For the outcome `unknown`, the widest bounds proved to
   * contain no instance, if any.
   */
  readonly scope: Readonly<Record<string, string>>;
  /** For the outcome `none`, an unsatisfiable core: constraints that together rule out every instance. */
  readonly conflict?: Conflict;
  /** The classes that have no object in the instance, if the search asked for one object of each class. */
  readonly missing: readonly MissingClass[];
  /** Why the outcome is `unknown`, why the search ended early, or why the outcome `none` has no `conflict`. */
  readonly reason?: string;
  /** Constraints that were skipped because they have no OCL body. */
  readonly unchecked: readonly UncheckedConstraint[];
  /** A warning for each key that has no effect in the `.properties` file passed as the `configuration` option. */
  readonly warnings: readonly Problem[];
}
