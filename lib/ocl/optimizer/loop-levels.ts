import { getFreeVariables } from '../type-checker/traversal.js';
import type { Expr, Variable } from '../type-checker/typed-tree.js';

/**
 * A loop variable or parameter, with the nesting `level` of the loop that changes its value. If the expression is
 * evaluated many times, as an invariant is for each `self`, its parameters count as the variables of an outermost loop.
 */
interface LoopDependency {
  readonly variable: Variable;
  readonly level: number;
  /**
   * Whether this loop variable or parameter is likely to have the same value in several iterations or calls, so that
   * memoizing a result by that value pays off.
   */
  readonly isRepeated: boolean;
}

/** Tracks, for each variable and expression, the innermost loop whose iterations can change its value. */
export class LoopLevels {
  private readonly dependencies = new Map<Variable, LoopDependency | undefined>();
  private readonly letValues = new Map<Variable, Expr>();
  private readonly memoKeys = new Set<Variable>();

  /** `allowsMemoization` is true if no object changes between evaluations, so that memoized results stay valid. */
  constructor(readonly allowsMemoization: boolean) {}

  declareVariable(variable: Variable, level: number, isRepeated = false): void {
    this.dependencies.set(variable, { variable, level, isRepeated });
  }

  /**
   * Records the declaration `let variable = value`. For loop-invariance analysis, `variable` then depends on the
   * innermost loop on which `value` depends.
   */
  declareLet(variable: Variable, value: Expr): void {
    this.dependencies.set(variable, this.findDependency(value));
    this.letValues.set(variable, value);
  }

  /**
   * Declares `key`, an input variable of a memoized subexpression, as varying with the loop at nesting depth `level`.
   * `isRepeated` means that the subexpression has other inputs too, so it may be evaluated several times with the same
   * value of `key`.
   */
  declareMemoKey(key: Variable, level: number, isRepeated: boolean): void {
    this.declareVariable(key, level, isRepeated);
    this.memoKeys.add(key);
  }

  isMemoKey(variable: Variable): boolean {
    return this.memoKeys.has(variable);
  }

  isLoopVariant(variable: Variable): boolean {
    return (this.dependencies.get(variable)?.level ?? 0) > 0;
  }

  /** Returns the initializer of `variable` if it is a `let` variable. */
  findLetValue(variable: Variable): Expr | undefined {
    return this.letValues.get(variable);
  }

  /**
   * Returns the innermost loop variable or parameter that `expr` depends on, or `undefined` if the value of `expr` is
   * the same in all iterations and calls.
   */
  findDependency(expr: Expr): LoopDependency | undefined {
    let innermost: LoopDependency | undefined;
    for (const variable of getFreeVariables(expr)) {
      const dependency = this.dependencies.get(variable);
      if (dependency && dependency.level > (innermost?.level ?? 0)) innermost = dependency;
    }
    return innermost;
  }

  getLevel(expr: Expr): number {
    return this.findDependency(expr)?.level ?? 0;
  }
}
