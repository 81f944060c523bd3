// Reads the `union`, `subsets` and `redefines` annotations with which UML2 and SysML v2 mark Ecore features.
import { isMany, isReference, type Feature } from '../../metamodel/elements.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import { addRedefinition, addSubset } from '../../metamodel/subsetting.js';
import type { EcoreSource } from './ecore-source.js';

/**
 * Applies the `union`, `subsets` and `redefines` annotations of the Ecore element `object` to `feature`. The owner of
 * `feature` must already be in the metamodel.
 */
export function readSubsetAnnotations(source: EcoreSource, feature: Feature, object: ObjectId): void {
  for (const annotation of source.getTargets(object, 'eAnnotations')) {
    const kind = source.getString(annotation, 'source');
    const inheritedFeatures = source
      .getImportedTargets(annotation, 'references')
      .filter(
        (other): other is Feature =>
          other.kind === 'feature' && other !== feature && feature.owner.ancestors.has(other.owner),
      );
    if (kind === 'union') feature.union = feature.derived;
    else if (kind === 'subsets') for (const superset of inheritedFeatures) addSubset(feature, superset);
    else if (kind === 'redefines')
      for (const redefined of inheritedFeatures)
        if (canRedefine(feature, redefined)) addRedefinition(feature, redefined);
  }
}

/**
 * Whether `feature` can hold the values of the inherited feature `redefined`. Never true if `redefined` is a
 * containment, because XMI files store the contained objects under the name of `redefined`, not that of `feature`.
 */
function canRedefine(feature: Feature, redefined: Feature): boolean {
  const hasCompatibleValues =
    isReference(feature) === isReference(redefined) && (isMany(redefined) || !isMany(feature));
  return hasCompatibleValues && redefined.owner !== feature.owner && !redefined.containment;
}
