import type { State } from '../../../metamodel/state/state.js';
import { alignStates } from '../../engine/state-matching/alignment.js';
import { applyStateDiff } from '../../engine/state-matching/apply-diff.js';
import type { Changes } from './changes.js';
import { formatDiffLines } from './diff-text.js';
import { findChanges } from './find-changes.js';

/** The differences between two states. `model.apply` applies them to a model. */
export class Diff implements Changes {
  readonly #before: State;
  readonly #after: State;
  declare readonly created: Changes['created'];
  declare readonly destroyed: Changes['destroyed'];
  declare readonly changed: Changes['changed'];
  declare readonly linked: Changes['linked'];
  declare readonly unlinked: Changes['unlinked'];
  declare readonly ambiguous: Changes['ambiguous'];

  /** @internal */
  constructor(before: State, after: State) {
    this.#before = before;
    this.#after = after;
    Object.assign(this, findChanges(alignStates(before, after), after));
  }

  /** Whether the two states have no differences. */
  get isEmpty(): boolean {
    return [this.created, this.destroyed, this.changed, this.linked, this.unlinked].every(({ length }) => length === 0);
  }

  /**
   * Creates the inverse diff.
   * @returns The diff that undoes this one.
   */
  invert(): Diff {
    return new Diff(this.#after, this.#before);
  }

  /** @internal */
  applyToState(state: State): State {
    return applyStateDiff(this.#before, this.#after, state);
  }

  /**
   * Formats the diff as `oclkit diff` prints it.
   * @returns One line for each change, and a summary line.
   */
  toString(): string {
    return [...formatDiffLines(this)].join('');
  }
}
