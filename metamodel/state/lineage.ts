// A lineage is the set of states derived from one another by edits. An object usually has the same id in all of them,
// but one that is recreated by replaying an edit on another state may get a new id, so each also has a permanent
// identity, its uid.
import { SYSTEM, type ObjectId } from './pages.js';
import type { State } from './state.js';

let lastUid = 0;

export function getLineageId(state: State): object {
  return (state.lineageId ??= {});
}

export function inheritLineage(parent: State, child: State): State {
  child.lineageId = getLineageId(parent);
  return child;
}

export function isSameLineage(first: State, second: State): boolean {
  return getLineageId(first) === getLineageId(second);
}

/**
 * Returns a new uid: a number that identifies one object across edited versions of a state, even if its `ObjectId`
 * differs between them.
 */
export function createObjectUid(): number {
  return ++lastUid;
}

/**
 * Returns the uid of `object`: a number that identifies it in all states derived from one another by edits, even where
 * its `ObjectId` differs or it has been destroyed. Stored uids are positive. An object loaded from a file stores none,
 * so its uid is the negative number `-1 - object`.
 */
export function getObjectUid(state: Pick<State, 'getCell'>, object: ObjectId): number {
  return (state.getCell(SYSTEM.uid, object) as number) || -1 - object;
}
