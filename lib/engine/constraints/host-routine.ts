// Operations and derived properties that a plugin implements as JavaScript functions ("host routines").
import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { Linker } from '../../ocl/codegen/compilation-unit.js';
import type { Routine } from '../../ocl/type-checker/typed-tree.js';

/**
 * An operation or derived property that a plugin implements in JavaScript. Its `isAbstract` is true, which means that
 * it has no OCL body that the optimizer or the model finder could analyze.
 */
export interface HostRoutine extends Routine {
  readonly link: Linker;
}

/**
 * Thrown if a plugin's JavaScript function throws or returns a value of the wrong type. The error's source location is
 * in the plugin file.
 */
export class HostFunctionError extends OclError {}

export function isHostRoutine(routine: object): routine is HostRoutine {
  return 'link' in routine;
}
