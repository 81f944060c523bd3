import { getSystemErrorMap } from 'node:util';
import { OclError } from '../../../metamodel/support/ocl-error.js';

/** Converts a file system error into an `OclError` that names the file. Other errors are returned unchanged. */
export function toFileError(error: unknown, file: string, action: 'read' | 'written'): unknown {
  const [, cause] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return cause ? new OclError({ file, message: `The file cannot be ${action}: ${cause}.` }) : error;
}
