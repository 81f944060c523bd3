// Stores the references between UML elements in a state that is being loaded. A file may list a link under only one
// feature, so the link is also added to that feature's opposite and to the features that it subsets.
import { isMany, isReference, type Feature } from '../../../metamodel/elements.js';
import { getRedefiningFeature } from '../../../metamodel/metamodel.js';
import type { StateBuilder } from '../../../metamodel/state/builder.js';
import { getColumnFormat, NO_OBJECT, SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';

type Link = readonly [source: ObjectId, feature: Feature, target: ObjectId];

/** Exceeds every object id, and keeps `source * PAIR_RADIX + target` an exact integer. */
const PAIR_RADIX = 2 ** 26;

export class LinkWriter {
  /**
   * For each unique, many-valued, non-containment feature, the links stored so far, encoded as `source * PAIR_RADIX +
   * target`. Used to skip duplicates.
   */
  private readonly storedPairs = new Map<Feature, Set<number>>();
  private readonly supersets = new Map<Feature, Feature[]>();
  /**
   * Links that `completeLinks` must still add to the opposite feature and to subsetted features. That is deferred until
   * all links listed in the file are stored, so that each list keeps the order that the file gives it.
   */
  private readonly incompleteLinks: Link[] = [];

  constructor(private readonly builder: StateBuilder) {
    for (const superset of builder.metamodel.features.filter(({ derived }) => !derived)) {
      for (const subset of superset.subsettedBy ?? [])
        if (isReference(subset) && isReference(superset)) getOrCompute(this.supersets, subset, () => []).push(superset);
    }
  }

  /**
   * Adds `child`, whose XML element is nested in that of `container`, to `feature` of `container`. If `feature` is not
   * a containment (such as UML's `Transition::guard`), also adds `child` to a containment that `feature` subsets, so
   * that it has a container.
   */
  addChild(container: ObjectId, feature: Feature, child: ObjectId): void {
    this.addLink(container, feature, child);
    const containment = feature.containment
      ? undefined
      : this.supersets.get(feature)?.find((superset) => superset.containment);
    if (containment) this.addLink(container, containment, child);
  }

  addLink(source: ObjectId, declared: Feature, target: ObjectId): void {
    const feature = declared.redefinedBy ? getRedefiningFeature(declared, this.builder.getClass(source)) : declared;
    if (!this.canStore(source, feature, target)) return;
    this.builder.addValue(source, feature, target);
    if (declared.opposite ?? this.supersets.has(declared)) this.incompleteLinks.push([source, declared, target]);
    if (!feature.containment || !feature.opposite) return;
    this.builder.addValue(target, feature.opposite, source);
    if (this.supersets.has(feature.opposite)) this.incompleteLinks.push([target, feature.opposite, source]);
  }

  completeLinks(): void {
    for (const [source, feature, target] of this.incompleteLinks) {
      if (feature.opposite && !feature.containment) this.addLink(target, feature.opposite, source);
      for (const superset of this.supersets.get(feature) ?? []) this.addLink(source, superset, target);
    }
  }

  findExtensionBase(application: ObjectId): ObjectId | undefined {
    return this.builder
      .getClass(application)
      .allFeatures.filter(({ isExtensionBase }) => isExtensionBase)
      .map((feature) => this.builder.getCell(getColumnFormat(feature), application) as ObjectId)
      .find((base) => base !== NO_OBJECT);
  }

  private canStore(source: ObjectId, feature: Feature, target: ObjectId): boolean {
    const { builder } = this;
    // Ignore an explicit reference to a container: the XML nesting alone determines an element's container.
    if (feature.opposite?.containment) return false;
    if (!builder.getClass(source).ancestors.has(feature.owner)) return false;
    if (!isReference(feature) || !builder.getClass(target).ancestors.has(feature.type)) return false;
    if (!isMany(feature) && builder.getCell(getColumnFormat(feature), source) !== NO_OBJECT) return false;
    if (feature.containment) return this.canContain(source, target);
    if (!isMany(feature) || !feature.unique) return true;
    const pairs = getOrCompute(this.storedPairs, feature, () => new Set<number>());
    return pairs.size < pairs.add(source * PAIR_RADIX + target).size;
  }

  private canContain(container: ObjectId, child: ObjectId): boolean {
    const getContainer = (object: ObjectId): ObjectId => this.builder.getCell(SYSTEM.container, object) as ObjectId;
    let ancestor = container;
    while (ancestor !== NO_OBJECT && ancestor !== child) ancestor = getContainer(ancestor);
    return ancestor === NO_OBJECT && getContainer(child) === NO_OBJECT;
  }
}
