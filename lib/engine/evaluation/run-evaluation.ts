import { runWithTimeout } from '#deadline';
import type { Feature } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { Collection, type Value } from '../../../metamodel/values.js';
import { isStackOverflow, resetRecursionState, runWithDeepRecursion } from '../../ocl/runtime/deep-recursion.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import { getOrderedItems } from '../../ocl/runtime/ordering.js';
import type { MemberTable } from '../../ocl/type-checker/members.js';
import type { Session } from './session.js';

/**
 * Runs compiled code, and converts a timeout, stack overflow or `RangeError` to an `OclError`. `timeout` is in
 * milliseconds.
 */
export function runEvaluation<T>(session: Session, evaluation: () => T, timeout?: number): T {
  try {
    if (timeout === undefined) return runWithDeepRecursion(evaluation);
    const finished = runWithTimeout(timeout, () => runWithDeepRecursion(evaluation));
    if (finished) return finished.result;
    session.clearMemoizedResults();
    resetRecursionState();
    return throwOclError(`The evaluation was stopped after ${timeout / 1000} s.`);
  } catch (error) {
    if (isStackOverflow(error)) throwOclError('An expression or a value is nested too deeply.');
    if (error instanceof RangeError) throwOclError(`A value has grown too large (${error.message}).`);
    throw error;
  }
}

/**
 * Returns the values of a feature that OCL derives, or `undefined` if `feature` is stored. Null and invalid give an
 * empty array.
 */
export function computeDerivedValues(
  session: Session,
  members: MemberTable,
  object: ObjectId,
  feature: Feature,
): readonly Value[] | undefined {
  const routine = members.findDerivation(feature, session.state.getClass(object));
  if (!routine) return undefined;
  const value = runEvaluation(session, () => session.getRoutine(routine)(object));
  if (value === null || value === undefined) return [];
  return value instanceof Collection && feature.upper > 1 ? getOrderedItems(value) : [value];
}
