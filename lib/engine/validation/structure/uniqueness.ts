import { formatFeatureName, isMany, type Feature, type UncheckedRule } from '../../../../metamodel/elements.js';
import { findIdAttribute, findIdValue } from '../../../../metamodel/identity/fragment-segments.js';
import { formatValue } from '../../../../metamodel/identity/lexical-values.js';
import { isComputedInJava } from '../../../../metamodel/java-features.js';
import type { Metamodel } from '../../../../metamodel/metamodel.js';
import { getSlot, SYSTEM, type ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { quoteTruncated } from '../../../../metamodel/support/text-formatting.js';
import { Collection } from '../../../../metamodel/values.js';
import { computeValueKey } from '../../../ocl/runtime/equality.js';
import type { MemberTable } from '../../../ocl/type-checker/members.js';
import { isValueMissing } from '../../constraints/missing-values.js';
import { describeObject } from '../validated-objects.js';
import { getFeatureValues, type Batch, type FeatureCheck } from './check-context.js';

/**
 * Returns a comparator that orders the objects of one document as in the file. It compares line numbers; only if they
 * are equal or missing does it compute the preorder of the containment tree.
 */
export function createDocumentOrderComparator(state: State): (a: ObjectId, b: ObjectId) => number {
  let ranks: ReadonlyMap<ObjectId, number> | undefined;
  const getRank = (object: ObjectId): number => (ranks ??= rankObjects(state)).get(object) ?? object;
  return (a, b) => {
    const [lineA, lineB] = [state.getLine(a), state.getLine(b)];
    return lineA && lineB && lineA !== lineB ? lineA - lineB : getRank(a) - getRank(b);
  };
}

function rankObjects(state: State): Map<ObjectId, number> {
  const ranks = new Map<ObjectId, number>();
  const pending = state.data.documents.flatMap(({ role, roots }) => (role === 'named' ? roots : [])).reverse();
  for (let next; (next = pending.pop()) !== undefined;) {
    if (ranks.has(next)) continue;
    ranks.set(next, ranks.size);
    for (const child of state.getContents(next).reverse()) pending.push(child);
  }
  return ranks;
}

/** Checks that no two objects in a document have the same ID attribute text, regardless of their classes. */
export const createIdUniquenessCheck: FeatureCheck = ({ state, report, getBatches }) => {
  let firstHolders: ReadonlyMap<ObjectId, ObjectId> | undefined;
  return (feature, { type, objects }) => {
    if (!feature.isId || feature !== findIdAttribute(type)) return;
    firstHolders ??= findRepeatedIds(state, getBatches());
    if (firstHolders.size === 0) return;
    for (const object of objects) {
      const first = firstHolders.get(object);
      if (first === undefined) continue;
      const id = quoteTruncated(findIdValue(state, object)!);
      const line = state.getLine(first);
      const holder = describeObject(state, first) + (line ? ` on line ${line}` : '');
      report('duplicate-id', object, feature, `The ${feature.name} ${id} already identifies ${holder}.`);
    }
  };
};

/** Maps each object that repeats an ID to the first object with that ID. */
function findRepeatedIds(state: State, batches: Iterable<Batch>): Map<ObjectId, ObjectId> {
  const holdersByDocument = state.data.documents.map(() => new Map<string, ObjectId>());
  const duplicatesByHolder = new Map<ObjectId, ObjectId[]>();
  for (const { type, page, objects } of batches) {
    if (!findIdAttribute(type)) continue;
    const documents = state.getColumn(SYSTEM.document)[page] as Int32Array;
    for (const object of objects) {
      const id = findIdValue(state, object);
      if (id === undefined) continue;
      const holders = holdersByDocument[documents[getSlot(object)]];
      const holder = holders.get(id);
      if (holder === undefined) holders.set(id, object);
      else if (duplicatesByHolder.has(holder)) duplicatesByHolder.get(holder)!.push(object);
      else duplicatesByHolder.set(holder, [holder, object]);
    }
  }
  const compareDocumentOrder = createDocumentOrderComparator(state);
  const groups = [...duplicatesByHolder.values()].map((group) => group.sort(compareDocumentOrder));
  return new Map(groups.flatMap(([first, ...duplicates]) => duplicates.map((object) => [object, first])));
}

/**
 * Checks that the targets of a many-valued reference differ in its key attributes, and that the entries of a map have
 * distinct keys.
 */
export const createKeyUniquenessCheck: FeatureCheck =
  (context) =>
  (feature, { objects }) => {
    const keys = getKeyFeatures(feature);
    if (keys.length === 0 || !isMany(feature)) return;

    const javaKeys = keys.filter(isComputedInJava);
    const lacksKey = (target: ObjectId): boolean => javaKeys.some((key) => !context.getDerivedValues(target, key));

    function getCompositeKey(target: ObjectId): unknown {
      if (keys.length === 1 && !isMany(keys[0]))
        return computeValueKey(getFeatureValues(context, target, keys[0])[0] ?? null);
      const parts = keys.map((key) => new Collection('Sequence', getFeatureValues(context, target, key)));
      return computeValueKey(new Collection('Sequence', parts));
    }

    function describeKeys(target: ObjectId): string {
      const parts = keys.map((key) => {
        const values = getFeatureValues(context, target, key);
        if (values.length === 0) return `no ${key.name}`;
        if (key.type?.kind === 'class') return `the same ${key.name}`;
        return `${key.name} ${quoteTruncated(values.map((value) => (value === null ? 'null' : formatValue(key.type, value))).join(' '))}`;
      });
      return parts.join(' and ');
    }

    for (const object of objects) {
      const targets = getFeatureValues(context, object, feature) as readonly ObjectId[];
      if (targets.length < 2 || (javaKeys.length > 0 && targets.some(lacksKey))) continue;
      const counts = new Map<unknown, number>();
      for (const target of targets) {
        const compositeKey = getCompositeKey(target);
        const count = (counts.get(compositeKey) ?? 0) + 1;
        counts.set(compositeKey, count);
        if (count !== 2) continue;
        const message = `'${feature.name}' holds more than one object with ${describeKeys(target)}.`;
        context.report('duplicate-key', object, feature, message);
      }
    }
  };

/**
 * Returns the references whose eKeys cannot be checked for uniqueness, because a key attribute is derived but has no
 * OCL derivation (in EMF, Java code would compute it).
 */
export function collectUncheckedKeys({ features }: Metamodel, members: MemberTable): UncheckedRule[] {
  return features.flatMap((feature) => {
    const key = feature.keys.find((candidate) => isValueMissing(members, candidate, candidate.owner));
    if (!key) return [];
    const reason = `only Java computes its key ${formatFeatureName(key)}`;
    return [{ name: formatFeatureName(feature), reason, location: feature.location }];
  });
}

export function getKeyFeatures({ keys, type, containment }: Feature): readonly Feature[] {
  const isMap = containment && type?.kind === 'class' && type.mapEntry;
  return isMap ? type.allFeatures.filter(({ name }) => name === 'key') : keys;
}
