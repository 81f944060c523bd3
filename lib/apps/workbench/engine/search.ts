import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { createObjectHyperlink, findShortName, type ObjectHyperlink } from '../objects.js';
import { canCreateObject } from './edits.js';

export interface SearchResult {
  /** The first objects that match the search text. The source `line` distinguishes objects with the same label. */
  readonly objects: readonly (ObjectHyperlink & { readonly line: number })[];
  readonly total: number;
  /** The instantiable classes whose names match the search text. */
  readonly creatable: readonly { readonly classId: number; readonly name: string }[];
}

const MAX_RESULTS = 50;

/** Finds the objects whose class name, name or ID contains every word of `text`. */
export function searchObjects(model: Model, text: string, classId?: number): SearchResult {
  const { state } = getCore(model);
  const words = text.toLowerCase().match(/\S+/g) ?? [];
  const containsAllWords = (candidate: string): boolean =>
    words.every((word) => candidate.toLowerCase().includes(word));
  const type = classId === undefined ? undefined : state.metamodel.classes[classId];
  const candidates = type ? state.getExtent(type) : state.getObjects();
  const matches = candidates.filter((object) => {
    const { name, implicit } = state.getClass(object);
    if (implicit || words.length === 0) return !implicit;
    return containsAllWords(`${name} ${findShortName(state, object) ?? ''} ${state.getLabel(object) ?? ''}`);
  });
  const classes = (type?.descendants ?? []).filter(
    (descendant) => canCreateObject(model, descendant) && containsAllWords(descendant.name),
  );
  return {
    objects: matches
      .slice(0, MAX_RESULTS)
      .map((object) => ({ ...createObjectHyperlink(state, object), line: state.getLine(object) ?? 0 })),
    total: matches.length,
    creatable: classes.slice(0, MAX_RESULTS).map(({ id, name }) => ({ classId: id, name })),
  };
}
