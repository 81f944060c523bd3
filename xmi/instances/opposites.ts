// Completes bidirectional references, since a file may serialize only one end of a link.
import { isMany, isReference, type Class, type Feature } from '../../metamodel/elements.js';
import type { StateBuilder } from '../../metamodel/state/builder.js';
import {
  getColumnFormat,
  getPageIndex,
  getSlot,
  NO_OBJECT,
  PAGE_SIZE,
  SYSTEM,
  toObjectId,
  type ObjectId,
} from '../../metamodel/state/pages.js';
import type { State } from '../../metamodel/state/state.js';
import { mixBits } from '../../metamodel/support/hash.js';
import { visitCells, type CellVisitor, type OpenDocument } from './document.js';

/**
 * For a containment that is written as a reference to `child` instead of as a nested element: returns why `owner`
 * cannot contain `child`, or `undefined` if it can.
 */
export function findContainmentError(state: State, owner: ObjectId, child: ObjectId): string | undefined {
  if (state.getContainer(child) !== null) return 'already has a container';
  for (let ancestor: ObjectId | null = owner; ancestor !== null; ancestor = state.getContainer(ancestor)) {
    if (ancestor === child) return 'would then contain itself';
  }
  return undefined;
}

// Randomized per process, so that a file cannot be crafted to cause hash collisions.
const SEED = (Math.random() * 2 ** 30) | 0;

/**
 * Returns an order-independent 64-bit checksum of all (owner, target) pairs of `reference`, each swapped if `reversed`
 * is true. Comparing it with the reversed checksum of the opposite reference shows whether both ends have the same
 * links, without looking up each link.
 */
export function computeLinkDigest(state: State, reference: Feature, reversed: boolean): string {
  const format = getColumnFormat(reference);
  const many = isMany(reference);
  const sums = new Int32Array(2);
  (state.getColumn(format) as Int32Array[]).forEach((page, pageIndex) => {
    if (page === format.blank) return;
    for (let slot = 0; slot < PAGE_SIZE; slot++) {
      const owner = toObjectId(pageIndex, slot);
      for (let offset = many ? page[slot] : slot, end = many ? page[slot + 1] : slot + 1; offset < end; offset++) {
        if (page[offset] < 0) continue;
        const from = reversed ? page[offset] : owner;
        const to = reversed ? owner : page[offset];
        sums[0] += mixBits(mixBits(from ^ SEED) + to);
        sums[1] += mixBits(mixBits(to + SEED) ^ from);
      }
    }
  });
  return sums.join();
}

const MAX_LINEAR_SCAN_LENGTH = 64;

/** Returns a predicate that tests whether `feature` of `owner` does not contain `target` and has capacity for it. */
function createMissingLinkTest(state: State, feature: Feature): (owner: ObjectId, target: ObjectId) => boolean {
  const column = state.getColumn(getColumnFormat(feature)) as Int32Array[];
  if (!isMany(feature)) return (owner) => column[getPageIndex(owner)][getSlot(owner)] === NO_OBJECT;
  const longLists = new Map<ObjectId, Set<ObjectId>>();
  return (owner, target) => {
    const page = column[getPageIndex(owner)];
    const start = page[getSlot(owner)];
    const end = page[getSlot(owner) + 1];
    if (end - start > MAX_LINEAR_SCAN_LENGTH) {
      if (!longLists.has(owner)) longLists.set(owner, new Set(page.subarray(start, end)));
      return !longLists.get(owner)!.has(target);
    }
    for (let offset = start; offset < end; offset++) if (page[offset] === target) return false;
    return true;
  };
}

/**
 * Adds the missing opposite ends of links within `document`, and the container reference of each child in another
 * document.
 */
export function fillOpposites(builder: StateBuilder, state: State, document: OpenDocument): void {
  const documents = state.getColumn(SYSTEM.document);
  const visitors = new Map<Feature, CellVisitor | undefined>();
  // If a reference and its opposite have equal link checksums, no opposite end is missing and the per-link check can be
  // skipped. The checksums cover all loaded documents, so they pay off only if `document` has most of the objects.
  const isLarge = document.objects.length > state.objectIdLimit / 2;
  const createVisitor = (feature: Feature, opposite: Feature & { type: Class }): CellVisitor => {
    const isMissing = createMissingLinkTest(state, opposite);
    // In an ill-formed opposite pair, the type of one reference may not conform to the owner of the other.
    const alwaysConforms =
      (feature.type as Class).ancestors.has(opposite.owner) && feature.owner.ancestors.has(opposite.type);
    const conformsToEnds = (object: ObjectId, target: ObjectId): boolean =>
      state.getClass(target).ancestors.has(opposite.owner) && state.getClass(object).ancestors.has(opposite.type);
    return (object, page, start, end) => {
      for (let offset = start; offset < end; offset++) {
        const target = page[offset];
        if (target < 0 || !(alwaysConforms || conformsToEnds(object, target)) || !isMissing(target, object)) continue;
        if (!feature.containment && documents[getPageIndex(target)][getSlot(target)] !== document.index) continue;
        if (opposite.containment && findContainmentError(state, target, object)) continue;
        builder.addValue(target, opposite, object);
      }
    };
  };
  visitCells(state, document, (feature) => {
    const { opposite } = feature;
    if (!opposite || !isReference(opposite) || !isReference(feature)) return undefined;
    if (!feature.containment && !document.references.features.has(feature)) return undefined;
    if (!visitors.has(feature)) {
      const isComplete =
        isLarge && computeLinkDigest(state, feature, false) === computeLinkDigest(state, opposite, true);
      visitors.set(feature, isComplete ? undefined : createVisitor(feature, opposite));
      if (isComplete && opposite.opposite === feature) visitors.set(opposite, undefined);
    }
    return visitors.get(feature);
  });
}
