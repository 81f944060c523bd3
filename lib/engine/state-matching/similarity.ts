// Matches a pre-state object with its modified version in the post-state by the feature values that they still share.
import { isMany, isReference } from '../../../metamodel/elements.js';
import { getNameAttributes } from '../../../metamodel/identity/object-names.js';
import { computeCellKey } from '../../../metamodel/state/diff.js';
import { NO_OBJECT, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import type { Fingerprints } from './fingerprints.js';
import type { Matching, ObjectListPair } from './matching.js';

/**
 * Returns a matching key made of the object's first name-like attribute (such as `name`, `title` or `id`) that has a
 * non-default value, or `undefined` if there is none.
 */
export function getNameKey(state: State, object: ObjectId): string | undefined {
  for (const attribute of getNameAttributes(state.getClass(object))) {
    const value = state.getValue(object, attribute);
    if (value !== attribute.defaultValue && value !== '') return `${attribute.id} ${computeCellKey(value)}`;
  }
  return undefined;
}

/**
 * Returns the set of strings by which similarity is measured ("traits"): one for each attribute value, reference target
 * and child of `object`.
 */
function collectTraits(
  matching: Matching,
  state: State,
  { attributeHashes }: Fingerprints,
  object: ObjectId,
): Set<string> {
  const traits = new Set<string>();
  for (const feature of state.getClass(object).allFeatures) {
    if (feature.opposite?.containment) continue;
    for (const value of state.getValues(object, feature)) {
      const partner = isReference(feature) ? matching.getPostStateId(state, value as ObjectId) : NO_OBJECT;
      if (partner !== NO_OBJECT) traits.add(`${feature.id}>${partner}`);
      else if (isReference(feature)) traits.add(`${feature.id}~${attributeHashes[value as ObjectId]}`);
      else if (isMany(feature) || value !== feature.defaultValue) traits.add(`${feature.id}=${computeCellKey(value)}`);
    }
  }
  return traits;
}

/**
 * `traits` has one set per object, with a string for each of its feature values. Maps each string to the index of the
 * only set that contains it, or to -1 if several do.
 */
function indexUniqueTraits(traits: readonly Set<string>[]): Map<string, number> {
  const indexByTrait = new Map<string, number>();
  traits.forEach((objectTraits, index) =>
    objectTraits.forEach((trait) => indexByTrait.set(trait, indexByTrait.has(trait) ? -1 : index)),
  );
  return indexByTrait;
}

/**
 * Matches objects of `before` and `after` that share a feature value which no other object in either list has, starting
 * with the pairs that share the largest fraction of their values. A pair is marked as uncertain if it shares less than
 * half of its values or if its names differ. If both are true, it is not matched.
 */
export function pairSimilar(
  matching: Matching,
  [before, after]: ObjectListPair,
  getFingerprints: (state: State) => Fingerprints,
): void {
  const preTraits = before.map((object) =>
    collectTraits(matching, matching.before, getFingerprints(matching.before), object),
  );
  const postTraits = after.map((object) =>
    collectTraits(matching, matching.after, getFingerprints(matching.after), object),
  );
  const [preIndexByTrait, postIndexByTrait] = [indexUniqueTraits(preTraits), indexUniqueTraits(postTraits)];
  const candidates = preTraits.flatMap((traits, from) => {
    const votes = new Map<number, number>();
    for (const trait of traits) {
      const to = preIndexByTrait.get(trait) === from ? (postIndexByTrait.get(trait) ?? -1) : -1;
      if (to >= 0) votes.set(to, (votes.get(to) ?? 0) + 1);
    }
    const [best] = [...votes].sort((a, b) => b[1] - a[1]);
    if (!best) return [];
    const shared = [...traits].filter((trait) => postTraits[best[0]].has(trait)).length;
    return [
      { from: before[from], to: after[best[0]], similarity: shared / Math.max(traits.size, postTraits[best[0]].size) },
    ];
  });
  for (const { from, to, similarity } of candidates.sort((a, b) => b.similarity - a.similarity)) {
    const uncertainty =
      Number(similarity < 0.5) + Number(getNameKey(matching.before, from) !== getNameKey(matching.after, to));
    if (uncertainty < 2) matching.pairObjects(from, to, uncertainty > 0);
  }
}
