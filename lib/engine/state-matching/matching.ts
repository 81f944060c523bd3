import { NO_OBJECT, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';

/** A list of objects of the pre-state and one of the post-state. */
export type ObjectListPair = readonly [before: readonly ObjectId[], after: readonly ObjectId[]];

/**
 * Returns a value by which an object is matched with an object of the other state, such as its id or name. Returns
 * `null` or `undefined` if the object has none.
 */
export type KeyGetter = (state: State, object: ObjectId) => string | number | null | undefined;

/** A partial one-to-one correspondence between the objects of two states of one metamodel. */
export class Matching {
  /** Maps a pre-state id to its post-state id, or to `NO_OBJECT`. */
  readonly preToPost: Int32Array;
  readonly postToPre: Int32Array;
  /** The pre-state objects that have been matched with a post-state object, in the order in which they were matched. */
  readonly paired: ObjectId[] = [];
  /**
   * The pre-state objects that were matched by a guess, such as by list position, and not by an identifier or content.
   */
  readonly ambiguousObjects: ObjectId[] = [];

  constructor(
    readonly before: State,
    readonly after: State,
    /**
     * Whether two objects must not be matched although their class is the same, for example because their ids differ.
     */
    private readonly areKnownToDiffer: (preObject: ObjectId, postObject: ObjectId) => boolean = () => false,
  ) {
    this.preToPost = new Int32Array(before.objectIdLimit).fill(NO_OBJECT);
    this.postToPre = new Int32Array(after.objectIdLimit).fill(NO_OBJECT);
  }

  /**
   * Records that `preObject` in the pre-state and `postObject` in the post-state are the same object. Does nothing if
   * either is already paired, their classes differ, or the `areKnownToDiffer` callback returns true.
   */
  pairObjects(preObject: ObjectId, postObject: ObjectId, isGuess = false): void {
    if (this.preToPost[preObject] !== NO_OBJECT || this.postToPre[postObject] !== NO_OBJECT) return;
    if (
      getClassMatchKey(this.before, preObject) !== getClassMatchKey(this.after, postObject) ||
      this.areKnownToDiffer(preObject, postObject)
    )
      return;
    this.preToPost[preObject] = postObject;
    this.postToPre[postObject] = preObject;
    this.paired.push(preObject);
    if (isGuess) this.ambiguousObjects.push(preObject);
  }

  selectUnpaired([before, after]: ObjectListPair): ObjectListPair {
    return [
      before.filter((object) => this.preToPost[object] === NO_OBJECT),
      after.filter((object) => this.postToPre[object] === NO_OBJECT),
    ];
  }

  /**
   * Groups the unmatched objects in `sides` by class and by `getKey`. Returns only the groups that have both pre-state
   * and post-state objects.
   */
  groupByKey(sides: ObjectListPair, getKey: KeyGetter): ObjectListPair[] {
    const [before, after] = this.selectUnpaired(sides);
    if (before.length === 0 || after.length === 0) return [];
    const groupsByClassKey: Map<unknown, [ObjectId[], ObjectId[]]>[] = [];
    for (const object of before) {
      const key = getKey(this.before, object);
      if (key === undefined || key === null) continue;
      const groups = (groupsByClassKey[getClassMatchKey(this.before, object)] ??= new Map());
      if (!groups.get(key)?.[0].push(object)) groups.set(key, [[object], []]);
    }
    for (const object of after)
      groupsByClassKey[getClassMatchKey(this.after, object)]?.get(getKey(this.after, object))?.[1].push(object);
    return groupsByClassKey.flatMap((groups) =>
      [...groups.values()].filter(([, postObjects]) => postObjects.length > 0),
    );
  }

  /**
   * Matches a pre-state and a post-state object in `sides` if they are the only unmatched objects of their class with
   * their `getKey` value.
   */
  pairUnique(sides: ObjectListPair, getKey: KeyGetter): void {
    for (const [before, after] of this.groupByKey(sides, getKey)) {
      if (before.length === 1 && after.length === 1) this.pairObjects(before[0], after[0]);
    }
  }

  pairInOrder([before, after]: ObjectListPair, isGuess: boolean): void {
    for (let index = 0; index < Math.min(before.length, after.length); index++)
      this.pairObjects(before[index], after[index], isGuess);
  }

  /** Returns the post-state id of an object of either state, or `NO_OBJECT` if it is unpaired. */
  getPostStateId(state: State, object: ObjectId): ObjectId {
    if (state === this.before) return this.preToPost[object];
    return this.postToPre[object] === NO_OBJECT ? NO_OBJECT : object;
  }
}

/**
 * Encodes as one integer the class of `object` and the flag `hidden`, which marks objects that represent metamodel
 * elements (such as an EClass) and are in no extent. Two objects can be matched only if this integer is equal.
 */
export function getClassMatchKey(state: State, object: ObjectId): number {
  const { classId, hidden } = state.getPageHeader(object);
  return 2 * classId + Number(hidden);
}
