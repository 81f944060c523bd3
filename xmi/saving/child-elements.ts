// When an edited object is saved, reconciles the order and names that its child elements had in the loaded file with
// the object's current feature values.
import type { Class, Feature } from '../../metamodel/elements.js';
import { isWildcardReference } from '../instances/class-layout.js';
import type { FeatureEntry, ObjectExtras } from '../instances/extras.js';

interface FeatureValues {
  readonly plan: { readonly feature: Feature };
  readonly values: readonly unknown[];
}

/**
 * Returns `recorded`, the order of an XML element's children when it was loaded, with extra entries for each feature
 * that now has more values in `contents`. To respect an XML Schema sequence, they go after the feature's last entry or,
 * if it has none, before the first entry of a later feature.
 */
export function mergeEntries(
  recorded: ObjectExtras['content'],
  contents: readonly FeatureValues[],
): ObjectExtras['content'] {
  const getName = (item: ObjectExtras['content'][0]): string | undefined =>
    typeof item === 'object' && 'feature' in item ? item.feature : undefined;
  let merged = recorded;
  for (const [index, { plan, values }] of contents.entries()) {
    const { name } = plan.feature;
    const missingCount = values.length - merged.filter((item) => getName(item) === name).length;
    if (missingCount <= 0) continue;
    const followingNames = new Set<string | undefined>(
      contents.slice(index + 1).map((content) => content.plan.feature.name),
    );
    const lastIndex = merged.findLastIndex((item) => getName(item) === name);
    const position = lastIndex >= 0 ? lastIndex + 1 : merged.findIndex((item) => followingNames.has(getName(item)));
    if (position < 0) continue;
    const added = Array.from({ length: missingCount }, (): FeatureEntry => ({ feature: name }));
    merged = [...merged.slice(0, position), ...added, ...merged.slice(position)];
  }
  return merged;
}

/**
 * Chooses the global XML Schema element under whose name a child of class `type` is written in place of the element of
 * `feature`. Prefers the name that the loaded file used (`entry.substitute`) if declared with exactly `type`, then a
 * substitution group member of exactly `type`, then the loaded name if declared with a supertype. Returns `undefined`
 * to use the feature's own element.
 */
export function selectSubstitute(feature: Feature, type: Class, entry?: FeatureEntry): FeatureEntry['substitute'] {
  const recorded = entry?.substitute;
  if (type.id === (recorded?.classId ?? (feature.type as Class).id)) return recorded;
  const root = type.package.classifiers.find(
    (classifier) => classifier.kind === 'class' && classifier.xml?.name === '',
  );
  const isMember = ({ xml }: Feature): boolean =>
    isWildcardReference(feature) || (xml?.affiliation !== undefined && xml.affiliation === feature.xml?.name);
  const xml = (root as Class | undefined)?.features.find((element) => element.type === type && isMember(element))?.xml;
  if (xml?.namespace) return { name: xml.name, namespace: xml.namespace, classId: type.id };
  return [...type.ancestors].some(({ id }) => id === recorded?.classId) ? recorded : undefined;
}
