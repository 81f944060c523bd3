import type { Association, Class, Classifier, Feature, Package, UncheckedRule } from './elements.js';

/**
 * The packages of one model, with ids assigned to their classes and features. It is extended during loading and
 * immutable afterwards.
 */
export class Metamodel {
  /** All packages, including nested ones. */
  readonly packages: Package[] = [];
  readonly classes: Class[] = [];
  readonly features: Feature[] = [];
  readonly associations: Association[] = [];
  /** Constraints that cannot be evaluated and belong to no class. Validation reports list each with the reason. */
  readonly unchecked: UncheckedRule[] = [];
  private readonly classifiersByName = new Map<string, Classifier[]>();

  /** Adds fully populated top-level packages. Packages that reference each other must be added in the same call. */
  add(roots: readonly Package[]): void {
    const firstNewIndex = this.classes.length;
    const pending = roots.toReversed();
    for (let next; (next = pending.pop()); pending.push(...next.packages.toReversed())) this.registerPackage(next);
    for (const addedClass of this.classes.slice(firstNewIndex)) {
      const lineage = linearizeSupertypes(addedClass);
      addedClass.allFeatures = lineage.flatMap((ancestor) => ancestor.features);
      addedClass.ancestors = new Set(lineage.reverse());
      for (const ancestor of lineage) ancestor.descendants.push(addedClass);
    }
  }

  findClassifiers(name: string): readonly Classifier[] {
    return this.classifiersByName.get(name) ?? [];
  }

  getClassifierNames(): Iterable<string> {
    return this.classifiersByName.keys();
  }

  findPackageByUri(uri: string): Package | undefined {
    return this.packages.find((candidate) => candidate.uri === uri);
  }

  private registerPackage(addedPackage: Package): void {
    this.packages.push(addedPackage);
    this.associations.push(...addedPackage.associations);
    for (const classifier of addedPackage.classifiers) {
      if (classifier.kind === 'class') {
        classifier.id = this.classes.push(classifier) - 1;
        for (const feature of classifier.features) feature.id = this.features.push(feature) - 1;
        if (classifier.implicit) continue;
      }
      this.classifiersByName.set(classifier.name, [...this.findClassifiers(classifier.name), classifier]);
    }
  }
}

/**
 * Returns `start` and its transitive supertypes, supertypes first. Terminates on cyclic inheritance, which the
 * importers report.
 */
export function linearizeSupertypes(start: Class): Class[] {
  const lineage: Class[] = [];
  const seen = new Set([start]);
  for (const path = [start]; path.length > 0;) {
    const next = path.at(-1)!.supertypes.find((supertype) => !seen.has(supertype));
    if (next) seen.add(next);
    if (next) path.push(next);
    else lineage.push(path.pop()!);
  }
  return lineage;
}

/** Whether `type` is `ancestor` or a subclass of it. */
export function isKindOf(type: Class, ancestor: Class): boolean {
  return type.ancestors.has(ancestor);
}

/**
 * Returns the attribute that stores the values of `feature` for instances of `type`: the most specific redefinition, or
 * else `feature` itself.
 */
export function getRedefiningFeature(feature: Feature, type: Class): Feature {
  const redefining = feature.redefinedBy?.find(({ owner }) => isKindOf(type, owner));
  return redefining ? getRedefiningFeature(redefining, type) : feature;
}
