// Extracts subexpressions without free variables, such as `Book.allInstances()->size()`, into synthetic static
// properties. Each is then computed once for all objects and has one node in the dependency graph, instead of being
// recomputed and tracked per object.
import { ANY } from '../../../metamodel/types.js';
import { NULL } from '../../ocl/type-checker/builders.js';
import { createRoutine } from '../../ocl/type-checker/routines.js';
import { getFreeVariables, mapChildren, substituteVariable } from '../../ocl/type-checker/traversal.js';
import type { Expr, Routine } from '../../ocl/type-checker/typed-tree.js';

const sharedRoutines = new WeakSet<Routine>();

/**
 * Whether `routine` is a synthetic static property that `shareValues` created for a subexpression without free
 * variables. Its body has already been through the optimizer.
 */
export function isShared(routine: Routine): boolean {
  return sharedRoutines.has(routine);
}

function toSharedRoutineCall(value: Expr): Expr {
  const { kind, type } = value;
  if (kind === 'literal' || kind === 'extent' || (kind === 'invoke' && isShared(value.routine))) return value;
  const routine = createRoutine({ kind: 'property', name: 'shared', owner: ANY, type, isStatic: true }, () => value);
  sharedRoutines.add(routine);
  return { kind: 'invoke', routine, operands: [NULL], atPre: false, type };
}

const isClosed = (expr: Expr): boolean => getFreeVariables(expr).size === 0;

export function shareValues(expr: Expr): Expr {
  if (expr.kind === 'let' && isClosed(expr.value)) {
    return shareValues(substituteVariable(expr.body, expr.variable, toSharedRoutineCall(shareValues(expr.value))));
  }
  if (expr.kind === 'cached' && !expr.scope && isClosed(expr.source))
    return toSharedRoutineCall(shareValues(expr.source));
  return mapChildren(expr, shareValues);
}
