import { isMany, type Feature } from '../../../../metamodel/elements.js';
import {
  getColumnFormat,
  getPageIndex,
  getSlot,
  NO_OBJECT,
  PAGE_SIZE,
  type ObjectId,
} from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { describeObject } from '../validated-objects.js';
import type { FeatureCheck } from './check-context.js';

/** The maximum length of a target list that is scanned linearly. Longer lists use binary search. */
const MAX_LINEAR_SCAN_LENGTH = 32;

/**
 * Tests whether a source object refers to a target through one reference, in time logarithmic in the source's number of
 * targets.
 */
export class ReferenceLookup {
  private readonly pages: readonly Int32Array[];
  private readonly isManyValued: boolean;
  /**
   * Each array in `pages` holds the target lists of one block of source objects. `sortedPages[i]` is a copy of
   * `pages[i]`, created on demand, in which every list longer than `MAX_LINEAR_SCAN_LENGTH` is sorted for binary
   * search.
   */
  private readonly sortedPages: (Int32Array | undefined)[];

  constructor(state: State, reference: Feature) {
    this.pages = state.getColumn(getColumnFormat(reference)) as Int32Array[];
    this.isManyValued = isMany(reference);
    this.sortedPages = new Array(this.pages.length);
  }

  hasLink(source: ObjectId, target: ObjectId): boolean {
    const page = getPageIndex(source);
    const slot = getSlot(source);
    let cells = this.pages[page];
    if (!this.isManyValued) return cells[slot] === target;
    let start = cells[slot];
    let end = cells[slot + 1];
    if (end - start > MAX_LINEAR_SCAN_LENGTH) cells = this.sortedPages[page] ??= copyAndSortLongLists(cells);
    while (end - start > MAX_LINEAR_SCAN_LENGTH) {
      const middle = (start + end) >> 1;
      if (cells[middle] <= target) start = middle;
      else end = middle;
    }
    while (start < end && cells[start] !== target) start++;
    return start < end;
  }
}

function copyAndSortLongLists(page: Int32Array): Int32Array {
  const copy = page.slice();
  for (let slot = 0; slot < PAGE_SIZE; slot++) {
    if (page[slot + 1] - page[slot] > MAX_LINEAR_SCAN_LENGTH) copy.subarray(page[slot], page[slot + 1]).sort();
  }
  return copy;
}

/** Checks that the target of a reference with an opposite refers back to the source. */
export const createOppositeCheck: FeatureCheck = ({ state, getDerivedValues, report }) => {
  const lookups = new Map<Feature, ReferenceLookup>();

  function reportMissingOpposite(object: ObjectId, feature: Feature, target: ObjectId): void {
    const opposite = feature.opposite!;
    // Report nothing if either reference is derived in OCL: its value is computed, so the stored links are not expected
    // to agree.
    if (getDerivedValues(object, feature) !== undefined || getDerivedValues(target, opposite) !== undefined) return;
    const message = `'${feature.name}' refers to ${describeObject(state, target)}, whose '${opposite.name}' does not refer back.`;
    report('opposite', object, feature, message);
  }

  return (feature, { page, objects }) => {
    const opposite = feature.opposite;
    // Skip a reference whose opposite is not a feature of its target class: that is an error in the metamodel, not in
    // the instance.
    if (!opposite || feature.type?.kind !== 'class' || !feature.type.ancestors.has(opposite.owner)) return;
    const oppositeLinks = getOrCompute(lookups, opposite, () => new ReferenceLookup(state, opposite));
    const cells = state.getColumn(getColumnFormat(feature))[page] as Int32Array;
    const isManyValued = isMany(feature);
    for (const object of objects) {
      const slot = getSlot(object);
      for (
        let index = isManyValued ? cells[slot] : slot, end = isManyValued ? cells[slot + 1] : slot + 1;
        index < end;
        index++
      ) {
        const target = cells[index];
        if (target !== NO_OBJECT && !oppositeLinks.hasLink(target, object))
          reportMissingOpposite(object, feature, target);
      }
    }
  };
};

/** Checks that each href resolves to an object. */
export const createUnresolvedReferenceCheck: FeatureCheck =
  ({ getDanglingHrefs, report }) =>
  (feature, { objects }) => {
    const dangling = getDanglingHrefs(feature);
    if (!dangling) return;
    for (const object of objects) {
      for (const href of dangling.get(object) ?? []) {
        report(
          'unresolved-reference',
          object,
          feature,
          `'${feature.name}' refers to ${href}, which cannot be found.`,
          href,
        );
      }
    }
  };
