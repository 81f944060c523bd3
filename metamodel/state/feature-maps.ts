// The entries of EMF feature maps. The values are stored in the map's member features, and the map records only their
// order, as one string per entry: `author.2` for the value at index 2 of the member `author`, or a description of XML
// text or wildcard content.
import { isMany, type Feature } from '../elements.js';
import type { Metamodel } from '../metamodel.js';
import { getEnclosingFeatureMaps } from '../schema-form.js';
import { getOrCompute } from '../support/cache.js';
import type { Value } from '../values.js';
import type { ObjectId } from './pages.js';

interface ValueReader {
  getValues(object: ObjectId, feature: Feature): readonly Value[];
}

const usesFeatureMaps = new WeakMap<Metamodel, boolean>();

export function hasFeatureMaps(metamodel: Metamodel): boolean {
  return getOrCompute(usesFeatureMaps, metamodel, () =>
    metamodel.features.some((feature) => getEnclosingFeatureMaps(feature).length > 0),
  );
}

export function formatMemberEntry(memberName: string, index: number): string {
  return `${memberName}.${index}`;
}

function countMemberValues(reader: ValueReader, object: ObjectId, member: Feature): number {
  const values = reader.getValues(object, member);
  return !isMany(member) && values[0] === member.defaultValue ? 0 : values.length;
}

/**
 * Returns the `entries` of an EMF feature map of `object`, updated to match the current values of its member features
 * `members`. An entry such as `author.2` is dropped if `author` no longer has a value at index 2, and one is appended
 * for each value without an entry. Entries of other features are kept.
 */
export function synchronizeEntries(
  reader: ValueReader,
  object: ObjectId,
  entries: readonly string[],
  members: readonly Feature[],
): string[] {
  const missing = new Set<string>();
  for (const member of members) {
    for (let index = 0, count = countMemberValues(reader, object, member); index < count; index++)
      missing.add(formatMemberEntry(member.name, index));
  }
  const memberNames = new Set(members.map(({ name }) => name));
  const isCurrent = (entry: string): boolean =>
    missing.delete(entry) || !memberNames.has(entry.slice(0, entry.lastIndexOf('.')));
  return [...entries.filter(isCurrent), ...missing];
}
