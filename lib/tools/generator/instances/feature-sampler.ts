// Supplies the attribute values and reference targets of each generated object. The `CompactGraph` stores only
// containment and bidirectional links; all other values are drawn anew on every call, so a caller must request each of
// them only once.
import { formatFeatureName, isMany, type Class, type DataType, type Feature } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import type { Value } from '../../../../metamodel/values.js';
import { getKeyFeatures } from '../../../engine/validation/structure/uniqueness.js';
import { throwOclError } from '../../../ocl/runtime/errors.js';
import type { Random } from '../random.js';
import { AttributeSampler } from './attribute-values.js';
import { isStoredRole, type CompactGraph } from './compact-graph.js';
import { isRecursive, sampleValueCount, type Role } from './roles.js';

/**
 * Whether two ID attributes among `features` may get the same generated value. IDs come from one shared counter, but a
 * type's facets can offset it: counter 0 for an integer type with minimum 1 and counter 1 for a plain integer both give
 * `1`.
 */
function canIdsCollide(features: readonly Feature[]): boolean {
  const types = new Set(features.filter(({ isId }) => isId).map(({ type }) => type as DataType | undefined));
  return types.size > 1 && [...types].some((type) => type?.facets);
}

export class FeatureSampler {
  private readonly samplersByClass: (AttributeSampler[] | undefined)[] = [];
  private readonly samplersByFeature = new Map<Feature, AttributeSampler>();
  private readonly keyFeatures: ReadonlySet<Feature>;
  /** The IDs generated so far. It is `undefined`, to save memory, if the types of the IDs rule out a collision. */
  private readonly usedIds: Set<string> | undefined;
  private nextId = 0;

  constructor(
    readonly graph: CompactGraph,
    private readonly random: Random,
  ) {
    const { features } = graph.roles.registry.metamodel;
    this.keyFeatures = new Set(
      features.flatMap((feature) => [...getKeyFeatures(feature), ...(feature.end?.qualifiers ?? [])]),
    );
    this.usedIds = canIdsCollide(features) ? new Set() : undefined;
  }

  getAttributeSamplers(type: Class): readonly AttributeSampler[] {
    // An `EDataType` for an arbitrary Java class (`Opaque`) has no known text format, so an attribute of that type is
    // left unset unless it is required or a key.
    const shouldGenerateValues = (feature: Feature): boolean =>
      (this.graph.roles.isXmi || ['datatype', 'enumeration'].includes(feature.type!.kind)) &&
      (feature.lower > 0 || this.keyFeatures.has(feature) || (feature.type as DataType).primitive !== 'Opaque');
    return (this.samplersByClass[type.id] ??= this.graph.roles
      .getAttributes(type)
      .filter(shouldGenerateValues)
      .map((feature) => getOrCompute(this.samplersByFeature, feature, () => this.createSampler(feature))));
  }

  sampleTexts(attribute: AttributeSampler): string[] {
    const { feature } = attribute;
    const needsValue = feature.isId || this.keyFeatures.has(feature) || (!feature.nullable && !isMany(feature));
    const texts = attribute.sampleTexts(Math.max(Number(needsValue), sampleValueCount(feature, this.random)));
    if (texts.length >= feature.lower) return texts;
    const shortfall = feature.isId ? 'enough different values for an ID' : `${feature.lower} of its values`;
    return throwOclError(`${formatFeatureName(feature)} is required, but its type did not give ${shortfall}.`);
  }

  sampleValues(attribute: AttributeSampler): Value[] {
    return this.sampleTexts(attribute).map((text) => attribute.parseValue(text)!);
  }

  sampleTargets(object: number, role: Role): number[] {
    if (isStoredRole(role)) return this.graph.getTargets(object, role);
    const extent = this.graph.getExtent(role.target);
    const count = Math.min(
      extent.length,
      role.allowsOptionalTargets ? sampleValueCount(role, this.random) : role.lower,
    );
    const targets = new Set<number>();
    const targetLimit = isRecursive(role) ? object : Infinity;
    for (let attempt = 0; targets.size < count && (attempt < 4 * count || targets.size < role.lower); attempt++) {
      const target = extent.get(this.random.nextInt(extent.length));
      if (target < targetLimit) targets.add(target);
    }
    return [...targets];
  }

  private createSampler(feature: Feature): AttributeSampler {
    let nextKey = 0;
    // All ID attributes take their values from one counter, `nextId`, because IDs must be unique across classes. Each
    // attribute that is a key (in EMF's `eKeys`) or a UML qualifier has its own counter, `nextKey`.
    const nextSerial = feature.isId
      ? (): number => this.nextId++
      : this.keyFeatures.has(feature)
        ? (): number => nextKey++
        : undefined;
    return new AttributeSampler(
      feature,
      this.random,
      this.graph.size,
      nextSerial,
      feature.isId ? this.usedIds : undefined,
    );
  }
}
