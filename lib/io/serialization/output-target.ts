import type { Problem } from '../../../metamodel/support/ocl-error.js';

/** The file that a format's writer produces the text for. */
export interface OutputTarget {
  readonly name: string;
  readonly uri: string;
  /** Reports content of the input files that the output format cannot represent and therefore omits. */
  warn(warning: Problem): void;
}
