import type { Dialect } from '../stdlib/dialect.js';
import type { Routine, Variable } from '../type-checker/typed-tree.js';
import type { Definedness } from './definedness.js';
import type { LoopLevels } from './loop-levels.js';

/**
 * The options and analyses that the optimizer passes share while they rewrite one constraint, query or operation body.
 */
export interface OptimizerContext {
  readonly dialect: Dialect;
  /**
   * Whether the model's objects never change between evaluations. If they can change, the optimizer uses only hash
   * indexes, because incremental validation cannot update the other kinds of index after an edit.
   */
  readonly isImmutable: boolean;
  readonly definedness: Definedness;
  readonly levels: LoopLevels;
  /** The `self` variable, if the expression being optimized is evaluated once for each object, as an invariant is. */
  readonly self?: Variable;
  /**
   * Returns the operations and derived properties that have exactly one call site in all invariants and their callees.
   * Inlining one loses no memoized result that another caller could reuse.
   */
  readonly getRoutinesUsedOnce?: () => ReadonlySet<Routine>;
}
