// The parsed form of a benchmark's YAML files. A parameterized case is already expanded to one case per row of its
// parameter tables.
import type { SourceLocation } from '../../../metamodel/support/source.js';
import type { Dialect } from '../../ocl/stdlib/dialect.js';

export interface Part {
  readonly name: string;
  readonly title?: string;
  readonly cases: readonly Case[];
}

export interface CaseConfig {
  readonly files: readonly string[];
  /** The instance files of the state before an operation call, which preconditions and `@pre` read. */
  readonly pre?: readonly string[];
  readonly dialect?: Dialect['name'];
}

/**
 * The violations that a benchmark case expects: their number, or a list of names (of the violating objects for an
 * invariant, of the violated constraints for an operation call).
 */
export type Violations = readonly string[] | number;

/**
 * The OCL that a benchmark case evaluates, and the expected result. A case may omit the expected result only if it is
 * marked `timed`.
 */
export type Task =
  | {
      readonly kind: 'query';
      readonly text: string;
      readonly self?: string;
      readonly expect?: string;
      readonly type?: string;
    }
  | { readonly kind: 'invariant'; readonly text: string; readonly context: string; readonly violations?: Violations }
  | { readonly kind: 'constraint'; readonly text: string; readonly violations?: Violations }
  | { readonly kind: 'refused'; readonly text: string; readonly self?: string; readonly because: string }
  | {
      readonly kind: 'call';
      readonly text: string;
      readonly self?: string;
      readonly result?: string;
      readonly violations: Violations;
    };

export type TaskOf<Kind extends Task['kind']> = Extract<Task, { kind: Kind }>;

export interface Case {
  readonly name: string;
  readonly location: SourceLocation;
  readonly config: CaseConfig;
  readonly task: Task;
  readonly timed: boolean;
}
