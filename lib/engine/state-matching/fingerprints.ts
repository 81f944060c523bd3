// Content hashes that help to decide which objects of two states are the same. A hash collision can pair the wrong
// objects; the diff then lists more changes than necessary, but is still correct.
import { isReference } from '../../../metamodel/elements.js';
import { computeCellKey, listAllObjects } from '../../../metamodel/state/diff.js';
import { getColumnFormat } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { mixHash, mixString } from '../../../metamodel/support/hash.js';

export interface Fingerprints {
  /** Indexed by object id: the hash of the object's class and attribute values. */
  readonly attributeHashes: Int32Array;
  /** Indexed by object id: the hash of the classes and attribute values in the object's whole containment subtree. */
  readonly subtreeHashes: Int32Array;
  /**
   * By object id: the hash of its containment subtree, combined with the attribute hashes of the objects that it
   * references and that reference it.
   */
  readonly neighborhoodHashes: Int32Array;
}

export function computeFingerprints(state: State): Fingerprints {
  const objects = listAllObjects(state);
  const [attributeHashes, subtreeHashes, neighborhoodHashes] = [0, 0, 0].map(() => new Int32Array(state.objectIdLimit));
  for (const object of objects) {
    const { id, allFeatures } = state.getClass(object);
    let hash = id;
    for (const feature of allFeatures) {
      if (!isReference(feature))
        hash = mixString(mixHash(hash, -1), computeCellKey(state.getCell(getColumnFormat(feature), object)));
    }
    attributeHashes[object] = hash;
  }
  const topDown = objects.filter((object) => state.getContainer(object) === null);
  const visited = new Uint8Array(attributeHashes.length);
  for (const object of topDown) {
    for (const child of state.getContents(object)) if (!visited[child]++) topDown.push(child);
  }
  for (const object of topDown.reverse()) {
    let hash = attributeHashes[object];
    for (const feature of state.getClass(object).allFeatures) {
      if (!isReference(feature) || feature.opposite?.containment) continue;
      for (const target of state.getTargets(object, feature)) {
        if (feature.containment) hash = mixHash(mixHash(hash, feature.id), subtreeHashes[target]);
        else {
          neighborhoodHashes[object] += mixHash(feature.id, attributeHashes[target]);
          neighborhoodHashes[target] += mixHash(~feature.id, attributeHashes[object]);
        }
      }
    }
    subtreeHashes[object] = hash;
  }
  for (const object of objects) neighborhoodHashes[object] = mixHash(neighborhoodHashes[object], subtreeHashes[object]);
  return { attributeHashes, subtreeHashes, neighborhoodHashes };
}
