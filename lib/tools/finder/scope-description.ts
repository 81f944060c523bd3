import { isMany, isReference } from '../../../metamodel/elements.js';
import { DIRECT_INSTANCES_PREFIX, formatRange } from './scope/bounds.js';
import { getMaxListLength } from './space/attributes.js';
import type { EncodingOptions, SearchSpace } from './space/search-space.js';

/**
 * Returns the bounds that were searched, for display: the user's bounds plus those that the finder chose itself, such
 * as `Person: '0..3'` or a recursion depth. A chosen bound is listed only if it restricted the encoding in `space`.
 */
export function describeScope(options: EncodingOptions, space: SearchSpace): Record<string, string> {
  const { bounds, capacities, hints, maxDepth } = options;
  const entries = new Map(Object.entries(bounds.spec));
  for (const [type, { minCount, maxCount, ...limits }] of capacities) {
    if ((limits.isUnbounded || limits.isTruncated) && maxCount > 0)
      entries.set(
        (bounds.directInstances.has(type) ? DIRECT_INSTANCES_PREFIX : '') + type.name,
        formatRange({ lower: minCount, upper: maxCount }),
      );
  }
  for (const { owner, name, type } of hints.keys()) {
    const path = `${owner.name}.${name}`;
    if (type?.kind === 'any' && !entries.has(path)) entries.set(path, 'Strings');
  }
  const mayRepeat = [...space.links.tables.keys()].some(
    (feature) => isReference(feature) && isMany(feature) && !feature.unique && !feature.containment,
  );
  if (mayRepeat) entries.set('repeats of a link', '0');
  if (space.attributes.hasTruncatedLists) entries.set('values in a list', `0..${getMaxListLength(options)}`);
  if (space.circuit.hasRealArithmetic) entries.set('rounding of Reals', 'none');
  if (space.hasTruncatedRecursion) entries.set('depth of recursion', `${maxDepth}`);
  return Object.fromEntries(entries);
}
