import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';

export type FindingSubject = StateSubject | CallSubject;

/**
 * Identifies a precondition, postcondition or other check that failed when a SOIL script called an operation. The
 * receiver is given by name, because it may no longer exist.
 */
interface CallSubject {
  readonly rule: string;
  /** The path of the SOIL script that contains the operation call whose condition failed. */
  readonly file: string;
  readonly objectName: string;
}

/**
 * Identifies a constraint violation or a structural fault (such as a violated multiplicity) in a state. It has no
 * message or source location, so it is cheap to create for a finding that may be suppressed.
 */
interface StateSubject {
  /**
   * The name of the constraint or, for a structural fault, `structure/KIND/FEATURE`, as in
   * `structure/multiplicity/author`.
   */
  readonly rule: string;
  readonly state: State;
  /**
   * The object that the finding is about. Undefined for an invariant that is checked once and not per object, such as
   * USE's `existential inv`.
   */
  readonly object?: ObjectId;
  /** Distinguishes the findings of one rule on one object, such as two unresolved references. */
  readonly detail?: string;
}

/**
 * Hooks that suppress and identify findings (violations and structural faults). They implement baselines: files that
 * list known findings, which are then not reported again.
 */
export interface FindingPolicy {
  /** Called once for each finding, in file order. A suppressed finding is neither listed nor counted as failed. */
  isSuppressed?(subject: FindingSubject): boolean;
  /** Returns a stable identifier for a reported finding, by which tools recognize it in later runs. */
  computeFingerprint?(subject: FindingSubject): string;
}
