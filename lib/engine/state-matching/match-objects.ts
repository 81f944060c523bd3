// Decides which objects of two separately loaded states are the same. Objects are matched by identifier if they have
// one, and otherwise down the containment tree by eKeys, names and content. List position is the last resort.
import { getLinkClassAssociations, getQualifiers } from '../../../metamodel/associations.js';
import { isMany, type Feature } from '../../../metamodel/elements.js';
import { findIdValue } from '../../../metamodel/identity/fragment-segments.js';
import { computeCellKey, listAllObjects } from '../../../metamodel/state/diff.js';
import { NO_OBJECT, SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { getObjectExtras } from '../../../xmi/instances/extras.js';
import { getKeyFeatures } from '../validation/structure/uniqueness.js';
import { computeFingerprints, type Fingerprints } from './fingerprints.js';
import { Matching, type KeyGetter, type ObjectListPair } from './matching.js';
import { getNameKey, pairSimilar } from './similarity.js';

/**
 * Candidates for matching, from the pre-state and the post-state: the children that a matched pair of containers holds
 * in one `feature`, or the root objects of a matched pair of documents.
 */
interface Siblings {
  readonly sides: ObjectListPair;
  readonly feature?: Feature;
}

const getLabelKey: KeyGetter = (state, object) => state.getLabel(object);
const getUuidKey: KeyGetter = (state, object) =>
  getObjectExtras(state, object)?.attributes.find(({ name }) => name === 'xmi:uuid')?.value;
const getConstantKey: KeyGetter = () => 0;

function createEKeysGetter(feature: Feature): KeyGetter {
  const keyAttributes = getKeyFeatures(feature);
  return (state, object) =>
    keyAttributes.length > 0 ? computeCellKey(keyAttributes.map((key) => state.getValues(object, key))) : undefined;
}

/**
 * Decides which objects of `before` and `after` are the same. `documents` maps each document index of `before` to the
 * index of the corresponding document of `after`.
 */
export function matchObjects(before: State, after: State, documents: readonly number[]): Matching {
  const differInKey = (getKey: KeyGetter, preObject: ObjectId, postObject: ObjectId): boolean | undefined => {
    const [first, second] = [getKey(before, preObject), getKey(after, postObject)];
    return first == null || second == null ? undefined : first !== second;
  };
  const matching = new Matching(before, after, (preObject, postObject) => {
    const differences = [
      differInKey(getLabelKey, preObject, postObject),
      differInKey(findIdValue, preObject, postObject),
    ];
    return differences.includes(true) && !differences.includes(false);
  });
  const allObjects: ObjectListPair = [listAllObjects(before), listAllObjects(after)];
  const getDocumentIndex = (state: State, object: ObjectId): number => {
    const index = state.getCell(SYSTEM.document, object) as number;
    return state === before ? documents[index] : index;
  };
  for (const getKey of [getLabelKey, findIdValue, getUuidKey]) {
    matching.pairUnique(allObjects, getKey);
    for (const sides of matching.groupByKey(allObjects, getKey)) matching.pairUnique(sides, getDocumentIndex);
  }
  const isLink = (state: State, object: ObjectId): boolean =>
    getLinkClassAssociations(state.getClass(object)).length > 0;
  const unmatched = matching.selectUnpaired(allObjects);
  const rootGroups = matching.groupByKey(unmatched, (state, object) => {
    if (state.getContainer(object) !== null || isLink(state, object)) return undefined;
    return state.getDocument(object).naming === 'plain' ? -1 : getDocumentIndex(state, object);
  });
  if (unmatched[0].length > 0 && unmatched[1].length > 0) new ContentMatcher(matching, unmatched, rootGroups).run();
  pairLinks(matching, unmatched);
  return matching;
}

/**
 * Matches the objects that represent links, such as instances of association classes, by the objects that they connect.
 * Repeats until no pair is added, since a connected object can itself be a link.
 */
function pairLinks(matching: Matching, sides: ObjectListPair): void {
  const getLinkKey: KeyGetter = (state, object) => {
    const association = state.getClass(object).association ?? getLinkClassAssociations(state.getClass(object))[0];
    if (!association) return undefined;
    const ends = association.ends.map(({ participant }) => state.getValue(object, participant!) as ObjectId | null);
    const partners = ends.map((end) => (end === null ? null : matching.getPostStateId(state, end)));
    if (partners.includes(NO_OBJECT)) return undefined;
    return computeCellKey([partners, getQualifiers(association).map((qualifier) => state.getValue(object, qualifier))]);
  };
  if (matching.after.metamodel.associations.length === 0) return;
  for (let pairCount = -1; pairCount < matching.paired.length;) {
    pairCount = matching.paired.length;
    for (const group of matching.groupByKey(sides, getLinkKey)) matching.pairInOrder(group, false);
  }
}

class ContentMatcher {
  private readonly fingerprints = new Map<State, Fingerprints>();
  /** The groups of sibling objects that still have unmatched members in both the pre-state and the post-state. */
  private pendingGroups: Siblings[];
  /**
   * The number of leading entries of `matching.paired` (the matched pre-state and post-state objects) whose children
   * have already been visited for matching.
   */
  private visitedPairCount = 0;

  constructor(
    private readonly matching: Matching,
    private readonly allObjects: ObjectListPair,
    rootGroups: readonly ObjectListPair[],
  ) {
    this.pendingGroups = rootGroups.map((sides) => ({ sides }));
  }

  /**
   * Matches siblings by keys, then by similarity, then by list position, from most to least reliable. Between these
   * passes, objects that moved to another container are matched by a unique name or subtree hash.
   */
  run(): void {
    const steps = [this.pairByKeys, this.pairBySimilarity, this.pairByPosition];
    this.matchTopDown(steps.slice(0, 1));
    this.matching.pairUnique(this.allObjects, (state, object) =>
      this.hasMatchedContainer(state, object) ? getNameKey(state, object) : null,
    );
    this.matchTopDown(steps.slice(0, 2));
    const getSubtreeKey = this.createFingerprintGetter('subtreeHashes');
    this.matching.pairUnique(this.allObjects, (state, object) =>
      this.hasMatchedContainer(state, object) ? getSubtreeKey(state, object) : null,
    );
    this.matchTopDown(steps);
  }

  /**
   * Whether `object` has a container that is already matched with an object of the other state (pre-state or
   * post-state). If the container is still unmatched, `object` can be matched later, once the container is.
   */
  private hasMatchedContainer(state: State, object: ObjectId): boolean {
    const container = state.getContainer(object);
    return container !== null && this.matching.getPostStateId(state, container) !== NO_OBJECT;
  }

  private matchTopDown(steps: readonly ((siblings: Siblings) => void)[]): void {
    const { matching } = this;
    const { before, after, paired, preToPost } = matching;
    const groups = this.pendingGroups;
    this.pendingGroups = [];
    const matchSiblings = ({ sides, feature }: Siblings): void => {
      for (let stepIndex = 0; ; stepIndex++) {
        sides = matching.selectUnpaired(sides);
        if (sides[0].length === 0 || sides[1].length === 0) return;
        if (stepIndex === steps.length) return void this.pendingGroups.push({ sides, feature });
        steps[stepIndex].call(this, { sides, feature });
      }
    };
    groups.forEach(matchSiblings);
    while (this.visitedPairCount < paired.length) {
      const container = paired[this.visitedPairCount++];
      for (const feature of before.getClass(container).allFeatures) {
        if (!feature.containment) continue;
        matchSiblings({
          sides: [before.getTargets(container, feature), after.getTargets(preToPost[container], feature)],
          feature,
        });
      }
    }
  }

  private pairByKeys({ sides, feature }: Siblings): void {
    const { matching } = this;
    if (feature) matching.pairUnique(sides, createEKeysGetter(feature));
    else if (sides.every(({ length }) => length === 1)) matching.pairInOrder(sides, false);
    matching.pairUnique(sides, getNameKey);
    // Siblings with equal hashes of their contents and neighbors are indistinguishable. If both states have equally
    // many of them, any pairing is right, so they are paired in list order.
    for (const identicalGroup of matching.groupByKey(sides, this.createFingerprintGetter('neighborhoodHashes'))) {
      if (identicalGroup[0].length === identicalGroup[1].length) matching.pairInOrder(identicalGroup, false);
    }
    matching.pairUnique(sides, this.createFingerprintGetter('subtreeHashes'));
  }

  private pairBySimilarity({ sides, feature }: Siblings): void {
    const { matching } = this;
    for (const group of matching.groupByKey(sides, getConstantKey))
      pairSimilar(matching, group, (state) => this.getFingerprints(state));
    const isOnlyChild = feature !== undefined && !isMany(feature);
    if (isOnlyChild) matching.pairUnique(sides, (state, object) => getNameKey(state, object) ?? '');
  }

  private pairByPosition({ sides }: Siblings): void {
    const { matching } = this;
    const keys: KeyGetter[] = [
      this.createFingerprintGetter('neighborhoodHashes'),
      this.createFingerprintGetter('subtreeHashes'),
      (...args) => getNameKey(...args) ?? '',
    ];
    for (const getKey of keys)
      for (const group of matching.groupByKey(sides, getKey)) matching.pairInOrder(group, true);
  }

  private createFingerprintGetter(part: keyof Fingerprints): KeyGetter {
    return (state, object) => this.getFingerprints(state)[part][object];
  }

  private getFingerprints(state: State): Fingerprints {
    return getOrCompute(this.fingerprints, state, () => computeFingerprints(state));
  }
}
