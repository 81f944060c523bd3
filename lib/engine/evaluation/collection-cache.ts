import type { CollectionKind, Feature } from '../../../metamodel/elements.js';
import {
  getColumnFormat,
  getPageIndex,
  getSlot,
  readTargets,
  toObjectOrNull,
  type Column,
  type ObjectId,
} from '../../../metamodel/state/pages.js';
import { getCollectionKind } from '../../../metamodel/types.js';
import { Collection, type Value } from '../../../metamodel/values.js';
import { MIN_INDEXED_SIZE } from '../../ocl/runtime/element-index.js';

/**
 * The value of a many-valued feature stays cached for its object if it has at least this many elements. A shorter value
 * is cached only until the feature is read on another object.
 */
const MIN_CACHED_LENGTH = 256;

/**
 * Provides the values of a many-valued feature as `Collection`s. Long collections are cached per object, so that a
 * lookup index built on one of them is reused by later reads.
 */
export class FeatureCollectionCache {
  private readonly kind: CollectionKind;
  private readonly isReference: boolean;
  private readonly collectionsByObject = new Map<ObjectId, Collection>();
  private lastObject = -1;
  private lastCollection: Collection | undefined = undefined;

  constructor(
    private readonly column: Column,
    private readonly feature: Feature,
  ) {
    this.kind = getCollectionKind(feature);
    this.isReference = getColumnFormat(feature).layout === 'objects';
  }

  getCollection(object: ObjectId): Collection {
    if (object === this.lastObject) return this.lastCollection!;
    const [page, slot] = [this.column[getPageIndex(object)], getSlot(object)];
    const length = this.isReference
      ? (page[slot + 1] as number) - (page[slot] as number)
      : (page[slot] as Value[]).length;
    let collection = length >= MIN_CACHED_LENGTH ? this.collectionsByObject.get(object) : undefined;
    if (!collection) {
      const items = this.isReference ? readTargets(page as Int32Array, slot) : (page[slot] as Value[]);
      collection = new Collection(
        this.kind,
        this.feature.allowsNullElements ? (items as ObjectId[]).map(toObjectOrNull) : items,
      );
      if (length >= MIN_CACHED_LENGTH) this.collectionsByObject.set(object, collection);
    }
    if (length >= MIN_INDEXED_SIZE) [this.lastObject, this.lastCollection] = [object, collection];
    return collection;
  }
}
