import { findChangedColumns, hasCompatiblePages } from '../state/diff.js';
import { getLineageId } from '../state/lineage.js';
import type { ObjectId } from '../state/pages.js';
import type { State } from '../state/state.js';

type Index = Map<string, ObjectId[]>;

/**
 * Returns a function that maps a state to a lookup table from each string that `getKeys` returns to the ascending ids
 * of the objects with that key. `getKeys` must not follow references. States derived from one another by edits share
 * one table, which each call updates in place, so a result is valid only until the next call.
 */
export function createObjectIndex(getKeys: (state: State, object: ObjectId) => unknown[]): (state: State) => Index {
  const indexes = new WeakMap<object, { state: State; index: Index }>();
  const getStringKeys = (state: State, object: ObjectId): string[] =>
    state.has(object) && !state.getPageHeader(object).hidden
      ? [...new Set(getKeys(state, object))].filter((key) => typeof key === 'string')
      : [];
  const addObject = (index: Index, state: State, object: ObjectId): void => {
    for (const key of getStringKeys(state, object)) {
      const objects = index.get(key);
      if (objects) objects.splice(objects.findLastIndex((other) => other < object) + 1, 0, object);
      else index.set(key, [object]);
    }
  };
  const removeObject = (index: Index, state: State, object: ObjectId): void => {
    for (const key of getStringKeys(state, object)) {
      const objects = index.get(key)!;
      if (objects.length === 1) index.delete(key);
      else objects.splice(objects.lastIndexOf(object), 1);
    }
  };
  return (state) => {
    const { state: indexedState, index = new Map() as Index } = indexes.get(getLineageId(state)) ?? {};
    if (indexedState === state) return index;
    if (indexedState && hasCompatiblePages(indexedState, state)) {
      const changes = findChangedColumns(
        indexedState,
        state,
        ({ layout }) => layout !== 'objects' && layout !== 'object',
      );
      for (const object of new Set(changes.flatMap(({ objects }) => objects))) {
        removeObject(index, indexedState, object);
        addObject(index, state, object);
      }
    } else {
      index.clear();
      for (const object of state.getObjects()) addObject(index, state, object);
    }
    indexes.set(getLineageId(state), { state, index });
    return index;
  };
}
