import type { ModelObject } from '../../model/results.js';
import type { TransitionFunction } from './rewriting/function-action.js';
import type { BudgetOptions } from './space/budget.js';

/** The options of `explore`. */
export interface ExploreOptions extends BudgetOptions {
  /** The cOCL formulas to check. If there are none, the whole state space is explored. */
  readonly properties?: readonly string[];
  /** The names of the rules and transition functions to apply. Defaults to all. */
  readonly rules?: readonly string[];
  /**
   * The values of input parameters, keyed by `rule.parameter`, by parameter name or by type name. An entry is a range
   * such as `'0..3'`, a comma-separated list or an array.
   */
  readonly scope?: Readonly<Record<string, string | number | readonly (string | number | boolean)[]>>;
  /** Transition functions to apply in addition to the Henshin rules, by name. */
  readonly transitions?: Readonly<Record<string, TransitionFunction>>;
  /** The object bound to `self` in the properties. Defaults to the root of the first instance file. */
  readonly self?: string | ModelObject;
  /** Whether to explore the whole state space even if the properties are decided earlier. */
  readonly full?: boolean;
}
