import { OclError } from '../../../metamodel/support/ocl-error.js';

/** Throws an `OclError`. Used when an evaluation has no result, not even `invalid`, as in an endless recursion. */
export function throwOclError(message: string): never {
  throw new OclError({ message });
}

/**
 * Swallows an `OclError`, and rethrows any other `error`. Used where an index evaluates a subexpression ahead of time:
 * if the OCL expression really needs that value, it evaluates the subexpression again and throws then.
 */
export function ignoreOclError(error: unknown): void {
  if (!(error instanceof OclError)) throw error;
}
