import { getObjectName } from '../../../metamodel/identity/object-names.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { Session } from '../evaluation/session.js';
import { alignStates } from './alignment.js';

const sessions = new WeakMap<Session, WeakMap<State, Session>>();

/**
 * Returns an evaluation session for the state of `session`, in which `@pre` reads the state `before`. It also handles
 * objects that exist in only one of the two states.
 */
export function getSessionWithPreState(session: Session, before: State): Session {
  const sessionsByPreState = getOrCompute(sessions, session, () => new WeakMap());
  if (!sessionsByPreState.has(before)) {
    const { program, state } = session;
    const spanning = program.getTwoStateProgram();
    sessionsByPreState.set(
      before,
      new Session(spanning, state, new Session(spanning, alignStates(before, state).before)),
    );
  }
  return sessionsByPreState.get(before)!;
}

/**
 * Returns a warning if some objects of `before` could be matched with objects of `after` only by a guess, such as by
 * list position.
 */
export function getMatchingWarnings(before: State, after: State): Problem[] {
  const { ambiguousObjects, before: aligned } = alignStates(before, after);
  if (ambiguousObjects.length === 0) return [];
  const example = `${getObjectName(aligned, ambiguousObjects[0])} was taken to be ${getObjectName(after, ambiguousObjects[0])}`;
  const others = ambiguousObjects.length > 1 ? `, and ${ambiguousObjects.length - 1} more likewise` : '';
  return [
    {
      message: `It is ambiguous which objects of the two states are the same: ${example}${others}. Ids would settle it.`,
    },
  ];
}
