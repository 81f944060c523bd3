// Splits preconditions into conjuncts, so that each is tested as soon as the arguments that it reads have been chosen.
import type { Value } from '../../../../metamodel/values.js';
import type { Condition } from '../../../engine/constraints/constraint-registry.js';
import { getRuleFunction } from '../../../engine/validation/rule-functions.js';
import type { CompiledFunction } from '../../../ocl/codegen/compilation-unit.js';
import { resumeDeferredCalls } from '../../../ocl/runtime/deep-recursion.js';
import { getFreeVariables } from '../../../ocl/type-checker/traversal.js';
import type { Expr } from '../../../ocl/type-checker/typed-tree.js';
import type { GraphSession } from '../checking/graph-session.js';

/**
 * The conjuncts of an operation's preconditions, compiled to functions of `self` and the arguments. Those at index `n`
 * read only `self` and the first `n` arguments.
 */
export type Guards = readonly (readonly CompiledFunction[])[];

export function linkGuards(preconditions: readonly Condition[], parameterCount: number, session: GraphSession): Guards {
  const guards = Array.from({ length: parameterCount + 1 }, (): CompiledFunction[] => []);
  for (const definition of preconditions.map((condition) => getRuleFunction(condition)!)) {
    for (const body of listConjuncts(definition.body)) {
      // `guards[n]` holds the precondition conjuncts that can be evaluated once the first `n` arguments are chosen.
      // `definition.parameters[0]` is `self`, so `n` is the index of the last parameter that `body` reads.
      const lastIndex = definition.parameters.findLastIndex((parameter) => getFreeVariables(body).has(parameter));
      guards[Math.max(0, lastIndex)].push(session.getRoutine({ ...definition, body }));
    }
  }
  return guards;
}

function listConjuncts(expr: Expr): Expr[] {
  return expr.kind === 'logic' && expr.operator === 'and' ? expr.operands.flatMap(listConjuncts) : [expr];
}

/** Whether each of `conditions` is true for `operands`. */
export function areSatisfied(conditions: readonly CompiledFunction[], operands: readonly Value[]): boolean {
  try {
    for (const condition of conditions) if (condition(...operands) !== true) return false;
    return true;
  } catch (error) {
    return resumeDeferredCalls(error, () => conditions.every((condition) => condition(...operands) === true));
  }
}
