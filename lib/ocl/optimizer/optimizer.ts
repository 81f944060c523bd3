// The optimizer: rewrites a typed expression into a faster one with the same result, including null and invalid.
import type { Expr, Variable } from '../type-checker/typed-tree.js';
import { accumulateInPlace } from './accumulation.js';
import type { OptimizerContext } from './context.js';
import { Definedness } from './definedness.js';
import { GrowthBudget } from './growth-budget.js';
import { hoistInvariants } from './hoisting.js';
import { inlineRoutines, readsOtherStates } from './inlining.js';
import { LoopLevels } from './loop-levels.js';
import { simplifyExpression } from './simplification.js';

/**
 * How often an expression is evaluated on one model state: once, once for each object as `self`, or possibly many times
 * with the same `self` and arguments.
 */
export type Repetition = 'once' | 'per object' | 'often';

export interface OptimizerOptions extends Pick<OptimizerContext, 'dialect' | 'isImmutable' | 'getRoutinesUsedOnce'> {
  readonly repetition: Repetition;
  /**
   * Whether the expression to optimize is evaluated on a single model state. If it spans two, as a postcondition does,
   * an object may exist in only one, so the optimizer must assume that any feature read can be invalid.
   */
  readonly readsOneState: boolean;
}

export function optimizeExpression(body: Expr, parameters: readonly Variable[], options: OptimizerOptions): Expr {
  const { repetition, dialect, isImmutable, readsOneState } = options;
  const levels = new LoopLevels(isImmutable);
  const definedness = new Definedness(dialect, readsOneState && !readsOtherStates(body));
  const level = repetition === 'once' ? 0 : 1;
  for (const [index, parameter] of parameters.entries()) {
    levels.declareVariable(parameter, level, repetition === 'often');
    definedness.declareParameter(parameter, index === 0 && parameter.name === 'self');
  }
  const context = { ...options, levels, definedness, self: repetition === 'per object' ? parameters[0] : undefined };
  const normalForm = simplifyExpression(inlineRoutines(body, context), context);
  return accumulateInPlace(hoistInvariants(normalForm, level, { ...context, budget: new GrowthBudget(normalForm) }));
}
