import { throwOclError } from '../../ocl/runtime/errors.js';

/** Returns `value` if it is an integer from 0 to `max`. Otherwise throws an `OclError` that names the option `name`. */
export function parseIntegerOption(name: string, value: unknown, max: number): number {
  if (Number.isInteger(value) && (value as number) >= 0 && (value as number) <= max) return value as number;
  return throwOclError(`'${name}' must be a whole number from 0 to ${max}, but is ${JSON.stringify(value)}.`);
}
