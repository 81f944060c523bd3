import { getLinkFeatureValues, type Link } from '../../metamodel/association-links.js';
import { getOppositeEnd, getQualifiers } from '../../metamodel/associations.js';
import { isMany, type Association, type End } from '../../metamodel/elements.js';
import type { StateBuilder } from '../../metamodel/state/builder.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import { getOrCompute } from '../../metamodel/support/cache.js';
import { createProblem } from '../../metamodel/support/diagnostics.js';
import type { XmlElement } from '../xml/tree.js';
import { readSlotValues, resolveObject, type Slot, type UmlInstanceContext } from './slots.js';

/** A flat array of (source, target) pairs. */
type ObjectPairs = ObjectId[];

/** Exclusive upper bound of object IDs. Small enough that a pair of IDs packs into one safe integer. */
const OBJECT_ID_RANGE = 2 ** 26;

/**
 * Collects and deduplicates the links of binary associations without qualifiers or an association class. A file may
 * declare one link in three ways: as an instance of the association, and in a slot of either linked object. These count
 * as one link; only a repetition within one of the three ways is a duplicate link.
 */
export class BinaryLinkCollector {
  private readonly pairsByEnd = new Map<
    End,
    { slots: ObjectPairs; instances: ObjectPairs; oppositeSlots: ObjectPairs }
  >();

  addInstance(end: End, source: ObjectId, target: ObjectId): void {
    this.getPairs(end).instances.push(source, target);
    this.getPairs(getOppositeEnd(end)).instances.push(target, source);
  }

  addSlot(end: End, source: ObjectId, target: ObjectId): void {
    this.getPairs(end).slots.push(source, target);
    this.getPairs(getOppositeEnd(end)).oppositeSlots.push(target, source);
  }

  storeLinks(builder: StateBuilder): void {
    for (const [end, { slots, instances, oppositeSlots }] of this.pairsByEnd) {
      const feature = end.feature!;
      const storedCounts = new Map<number, number>();
      const sourcesWithTarget = new Set<ObjectId>();
      for (const pairs of [slots, instances, oppositeSlots]) {
        const occurrenceCounts = new Map<number, number>();
        for (let index = 0; index < pairs.length; index += 2) {
          const [object, target] = [pairs[index], pairs[index + 1]];
          const key = object * OBJECT_ID_RANGE + target;
          const count = (occurrenceCounts.get(key) ?? 0) + 1;
          occurrenceCounts.set(key, count);
          if (count <= (storedCounts.get(key) ?? 0)) continue;
          storedCounts.set(key, count);
          if (isMany(end) ? count > 1 && end.unique : sourcesWithTarget.has(object)) {
            builder.overflowLinks.push({ object, featureId: feature.id, target });
          } else builder.addValue(object, feature, target);
          sourcesWithTarget.add(object);
        }
      }
    }
  }

  private getPairs(end: End): { slots: ObjectPairs; instances: ObjectPairs; oppositeSlots: ObjectPairs } {
    return getOrCompute(this.pairsByEnd, end, () => ({ slots: [], instances: [], oppositeSlots: [] }));
  }
}

/**
 * Reads the link that the `slots` of `instance` describe. Reports an error and returns `undefined` if an end is missing
 * or ill-typed.
 */
export function readLink(
  context: UmlInstanceContext,
  instance: XmlElement,
  association: Association,
  slots: readonly Slot[],
): Link | undefined {
  const resolveEndObject = (end: End): ObjectId | undefined => {
    const endSlots = slots.filter(({ property }) => context.ends.get(property) === end);
    const values = endSlots.length === 1 ? endSlots[0].values : endSlots.flatMap((slot) => slot.values);
    const object =
      values.length === 1 ? resolveObject(context, values[0], end.type) : `it has ${values.length || 'none'}`;
    if (typeof object !== 'string') return object;
    const message = `A link of ${association.name} needs one ${end.type.name} at the end '${end.name}', but ${object}.`;
    // A link without any slots is just a line drawn in a diagram. Report it in `recoverableErrors`, which, unlike
    // `problems.errors`, do not prevent evaluating OCL on the rest of the model.
    (slots.length === 0 ? context.recoverableErrors : context.problems.errors).push(
      createProblem(values[0] ?? instance, message),
    );
    return undefined;
  };
  const objects = association.ends.map(resolveEndObject);
  const qualifiers = getQualifiers(association).map((qualifier) => {
    const slot = slots.find(({ property }) => context.features.get(property) === qualifier);
    return (slot && readSlotValues(context, slot, qualifier)[0]) ?? null;
  });
  return objects.every((object) => object !== undefined) ? { objects, qualifiers } : undefined;
}

/**
 * Stores the linked objects and qualifier values of `link` in `object`, the object that represents a link of an
 * association class or of an n-ary or qualified association.
 */
export function storeLink(builder: StateBuilder, object: ObjectId, link: Link): void {
  for (const [feature, value] of getLinkFeatureValues(builder.getClass(object), link)) {
    builder.addValue(object, feature, value);
    if (feature.opposite && value !== null) builder.addValue(value as ObjectId, feature.opposite, object);
  }
}
