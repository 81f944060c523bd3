// The types of the context-free grammar of OCL constraints that solver.ts searches exhaustively. rules.ts builds that
// grammar from the productions in constraints/productions.
import type { Class } from '../../../../metamodel/elements.js';
import type { Cost } from '../constraints/budget.js';
import type { MetamodelView } from '../constraints/metamodel-view.js';
import type { ScopeTerm } from '../constraints/production.js';
import type { Term } from '../constraints/terms.js';
import type { Random } from '../random.js';
import type { ValueType } from './typed-productions.js';

/** The arguments with which a grammar rule builds its OCL expression. */
export interface BuildContext {
  readonly random: Random;
  readonly metamodelView: MetamodelView;
  /**
   * The expression to which the grammar rule applies its call: a variable, or the call chain built so far, such as
   * `self.books` for `->size()`.
   */
  readonly source: Term;
  /**
   * The variables in scope: `self`, then the `let` variable if the whole constraint is a `let`, then the iterator
   * variables.
   */
  readonly variables: readonly ScopeTerm[];
}

/**
 * Builds a random expression for one child nonterminal of a grammar rule, or returns `undefined` on failure. `source`
 * is the receiver for the child to extend, such as `self.books` if the child is `->size()`, and `variables` are those
 * in scope. Both default to the values of the parent rule.
 */
export type ChildBuilder = (source?: Term, variables?: readonly ScopeTerm[]) => Term | undefined;

/** One alternative of a nonterminal. */
export interface Rule {
  /**
   * The numbers of nodes, quantifiers, navigations and logical operators that the rule adds to those of its children.
   */
  readonly cost: Cost;
  readonly children: readonly Nonterminal[];
  /**
   * If this grammar rule builds an iterator call, the iterator nesting depth of its body: 1 for an outermost iterator.
   * Always 1 if the grammar has no `maxDepth` limit.
   */
  readonly depth?: number;
  /** If set, this grammar rule can be used only in a constraint whose `self` has this class. */
  readonly requiredSelf?: Class;
  /**
   * If set, this grammar rule can be used only in a generated constraint of the form `let v = ... in ...` in which `v`
   * has this type. `'none'` allows it only in a constraint without a `let`.
   */
  readonly requiredLet?: ValueType | 'none';
  readonly readsProperty?: boolean;
  /** Whether to use this rule only if no other rule of its nonterminal yields the required node and operator counts. */
  readonly hasLowPriority?: boolean;
  /**
   * Builds the rule's expression from those that `builders` return, one per child nonterminal. Returns `undefined` if a
   * builder fails, or if the child expressions do not fit together.
   */
  buildTerm(context: BuildContext, ...builders: ChildBuilder[]): Term | undefined;
}

export interface Nonterminal {
  readonly id: number;
  rules: readonly Rule[];
}
