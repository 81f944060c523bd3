import { OclError } from '../../../metamodel/support/ocl-error.js';

export const CAN_INTERRUPT: boolean = false;

export function runWithTimeout(): never {
  throw new OclError({ message: 'A browser cannot stop an evaluation. Run it in a worker, and end that.' });
}
