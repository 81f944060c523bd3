// Fills the EMF feature maps of loaded objects, using the order of child elements and text recorded by the XML reader.
import { isMany, type Class, type Feature } from '../../metamodel/elements.js';
import { getEnclosingFeatureMaps } from '../../metamodel/schema-form.js';
import type { StateBuilder } from '../../metamodel/state/builder.js';
import { formatMemberEntry, synchronizeEntries } from '../../metamodel/state/feature-maps.js';
import type { State } from '../../metamodel/state/state.js';
import { isFeatureMap } from './class-layout.js';
import { getObjectExtras, type ObjectExtras } from './extras.js';

/**
 * Describes what the feature map `map` has entries for: its member features, and possibly text and wildcard elements.
 */
interface MapContent {
  readonly map: Feature;
  readonly members: readonly Feature[];
  readonly memberNames: ReadonlySet<string>;
  readonly hasText: boolean;
  readonly hasWildcardElements: boolean;
}

function describeFeatureMaps({ allFeatures }: Class): MapContent[] {
  return allFeatures.filter(isFeatureMap).map((map) => {
    const included = allFeatures.filter((feature) => feature === map || getEnclosingFeatureMaps(feature).includes(map));
    const members = included.filter((feature) => !isFeatureMap(feature));
    return {
      map,
      members,
      memberNames: new Set(members.map(({ name }) => name)),
      hasText: map.xml?.name === ':mixed',
      hasWildcardElements: included.some(({ xml }) => xml?.kind === 'elementWildcard'),
    };
  });
}

function listRecordedEntries(extras: ObjectExtras, mapContent: MapContent): string[] {
  const { map, memberNames, hasText, hasWildcardElements } = mapContent;
  if (map.xml?.kind === 'attributeWildcard')
    return extras.attributes.flatMap(({ name }) => (/^(xmi|xsi):/.test(name) ? [] : `@${name}`));
  const entries: string[] = [];
  const counts = new Map<string, number>();
  const addEntry = (name: string): void => {
    const index = counts.get(name) ?? 0;
    counts.set(name, index + 1);
    entries.push(formatMemberEntry(name, index));
  };
  extras.content.forEach((item, index) => {
    if (typeof item === 'string') {
      if (hasText && typeof extras.content[index - 1] !== 'string') addEntry('#text');
    } else if ('feature' in item) {
      if (memberNames.has(item.feature)) addEntry(item.feature);
    } else if ('markup' in item) {
      if (hasText) addEntry('#comment');
    } else if (hasWildcardElements) addEntry(`<${item.name}>`);
  });
  return entries;
}

/**
 * Stores the entries of each feature map of the objects in `objectLists`. In `state`, the references that are members
 * of a feature map must already be resolved.
 */
export function fillFeatureMaps(builder: StateBuilder, state: State, objectLists: readonly Int32Array[]): void {
  const classes = new Set(state.data.pages.map(({ classId }) => state.metamodel.classes[classId]));
  const mapsByClass = new Map([...classes].map((type) => [type, describeFeatureMaps(type)]));
  if ([...mapsByClass.values()].every((maps) => maps.length === 0)) return;
  for (const objects of objectLists) {
    for (const object of objects) {
      for (const mapContent of mapsByClass.get(state.getClass(object))!) {
        const { map, members } = mapContent;
        const extras = getObjectExtras(state, object);
        // `recorded` has a feature map entry for each child element in the file. `synchronizeEntries` alone, which
        // derives entries from feature values, would miss an element whose value equals the feature's default.
        const recorded = extras ? listRecordedEntries(extras, mapContent) : [];
        const entries = new Set([...recorded, ...synchronizeEntries(state, object, [], members)]);
        for (const entry of isMany(map) ? entries : [...entries].slice(0, 1)) builder.addValue(object, map, entry);
      }
    }
  }
}
