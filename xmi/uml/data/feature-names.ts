// Maps the names of XML attributes and child elements to the features of UML elements and stereotype applications.
import type { Class, Feature } from '../../../metamodel/elements.js';
import { getRedefiningFeature } from '../../../metamodel/metamodel.js';

/**
 * UML files may nest children under the name of a derived feature, such as `ownedType`. Maps each such element name to
 * the non-derived containment that stores the children.
 */
const STORED_FEATURE_NAMES = new Map([
  ['node', 'ownedNode'],
  ['group', 'ownedGroup'],
  ...['ownedMember', 'ownedType', 'ownedStereotype', 'nestedPackage'].map((name) => [name, 'packagedElement'] as const),
  ['ownedPort', 'ownedAttribute'],
]);

const featuresByClass = new WeakMap<Class, Map<string, Feature>>();

/**
 * Removes all characters but letters and digits, so that a name in a profile matches its XMI form, in which tools omit
 * or replace those characters: `Use Case` and `Use_Case` both become `UseCase`.
 */
export function normalizeName(name: string): string {
  return name.replace(/[^\p{L}\p{N}]/gu, '');
}

function indexFeatures(type: Class): Map<string, Feature> {
  const features = new Map<string, Feature>();
  for (const feature of type.allFeatures) {
    if (feature.derived || feature.implicit) continue;
    const stored = getRedefiningFeature(feature, type);
    // Index a profile's feature under its name without spaces and punctuation too. Built-in UML features, which have no
    // source `location`, contain only letters and digits.
    if (feature.location) features.set(normalizeName(feature.name), stored);
    features.set(feature.name, stored);
  }
  // Enterprise Architect's name for the defining feature of a slot.
  if (features.has('definingFeature')) features.set('definingClassifier', features.get('definingFeature')!);
  featuresByClass.set(type, features);
  return features;
}

/** Returns the non-derived feature of `type` that the XML attribute `name` sets. */
export function findAttributeFeature(type: Class, name: string): Feature | undefined {
  const features = featuresByClass.get(type) ?? indexFeatures(type);
  return features.get(name) ?? (type.location && features.get(normalizeName(name)));
}

/** Returns the non-derived feature of `type` that a child element called `name` sets. */
export function findChildFeature(type: Class, name: string): Feature | undefined {
  return findAttributeFeature(type, name) ?? findAttributeFeature(type, STORED_FEATURE_NAMES.get(name) ?? '');
}

/**
 * Converts the `name` of a UML feature or stereotype to the name used in XMI: `ownedNode` and `ownedGroup` become
 * `node` and `group`, and characters other than letters, digits and `_` are removed.
 */
export function toXmlName(name: string): string {
  return name.replace(/^owned(Node|Group)$/, (_, noun: string) => noun.toLowerCase()).replace(/[^\p{L}\p{N}_]/gu, '');
}
