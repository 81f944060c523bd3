// Determines which references and attributes the instance generator fills for each class, and with how many values.
import { getPlayedEnds } from '../../../../metamodel/association-routes.js';
import { getOppositeEnd, getOtherEnds } from '../../../../metamodel/associations.js';
import { conforms } from '../../../../metamodel/conformance.js';
import {
  formatFeatureName,
  isMany,
  isReference,
  type Class,
  type DataType,
  type End,
  type Feature,
  type Type,
} from '../../../../metamodel/elements.js';
import type { Metamodel } from '../../../../metamodel/metamodel.js';
import { isFeatureMap } from '../../../../xmi/instances/class-layout.js';
import { isXmlName } from '../../../../xmi/xml/writer.js';
import type { ConstraintRegistry } from '../../../engine/constraints/constraint-registry.js';
import { isValueMissing } from '../../../engine/constraints/missing-values.js';
import { getKeyFeatures } from '../../../engine/validation/structure/uniqueness.js';
import type { Random } from '../random.js';
import { countDistinctValues } from './attribute-values.js';

/**
 * One direction of a reference or an association: each object of `owner` has `lower` to `upper` objects of `target`.
 */
export interface Role {
  readonly feature: Feature;
  readonly owner: Class;
  readonly target: Class;
  readonly lower: number;
  readonly upper: number;
  readonly isContainment: boolean;
  /** Whether the generator may give this reference more targets than its lower bound requires. */
  readonly allowsOptionalTargets: boolean;
  inverse?: Role;
}

/** Returns a random number of targets or values within the bounds of a feature. */
export function sampleValueCount({ lower, upper }: Pick<Role, 'lower' | 'upper'>, random: Random): number {
  return Math.min(upper, upper === 1 ? Math.max(lower, Number(random.nextBoolean(0.8))) : lower + random.nextInt(4));
}

const areRelated = (a: Type, b: Type): boolean => conforms(a, b) || conforms(b, a);

/**
 * Whether `role` is an optional reference from a class to itself, a superclass or a subclass, such as `Person::boss`.
 * To avoid cycles, the generator points such a reference only at objects created earlier.
 */
export function isRecursive(role: Role): boolean {
  return role.lower === 0 && areRelated(role.owner, role.target);
}

/**
 * Whether `feature` leads from an object to the link objects that connect it to others, as from a `Person` to its
 * instances of the association class `Job`.
 */
export function targetsLinkObjects(feature: Feature): boolean {
  return !!feature.end?.participant && feature.end.participant !== feature;
}

export function formatRole({ feature, lower, upper }: Role): string {
  const { end, implicit } = feature;
  const name = end && implicit ? `association ${end.association.name}` : formatFeatureName(feature);
  const maxCount = end && implicit ? upper : feature.upper;
  return `${name} [${lower === maxCount ? lower : `${lower}..${maxCount === Infinity ? '*' : maxCount}`}]`;
}

/**
 * Returns the bounds on the number of links that one object may have at the association end `end`. For an n-ary
 * association the bounds are conservative, because its multiplicities apply to combinations of objects.
 */
function getLinkBounds({ end }: Feature): Pick<Role, 'lower' | 'upper'> {
  const others = getOtherEnds(end!);
  if (others.length === 1) return { lower: others[0].lower, upper: others[0].ranges?.[0][1] ?? others[0].upper };
  return { lower: 0, upper: Math.min(...others.map(({ upper }) => upper)) };
}

/**
 * Whether `end` is the part end of a composition, and the class at `end` is also a mandatory part in another
 * composition, so that each of its objects already has an owner there.
 */
function hasOtherComposite(end: End): boolean {
  const isRequired = (otherEnd: End): boolean =>
    otherEnd.composite && !!otherEnd.feature && getOppositeEnd(otherEnd).lower > 0;
  return end.composite && (getPlayedEnds(end.type).find(isRequired) ?? end) !== end;
}

/**
 * Whether two references are consistent opposites. An invalid metamodel may pair references whose types are unrelated.
 */
function areOpposites(first: Feature, second: Feature): boolean {
  const targetsOwner = ({ type }: Feature, { owner }: Feature): boolean => !!type && areRelated(type, owner);
  return second.opposite === first && targetsOwner(first, second) && targetsOwner(second, first);
}

/** Whether generated instances of a metamodel are written as XMI. Otherwise they are written as SOIL scripts. */
export function isXmiSerializable({ associations, features, packages }: Metamodel): boolean {
  const hasNamespace = packages.some(({ builtIn, uri }) => !builtIn && uri);
  return hasNamespace && associations.length === 0 && !features.some((feature) => feature.omissible);
}

/**
 * Computes and caches, for each class, the attributes and the references (as `Role`s) that the instance generator
 * fills.
 */
export class RoleIndex {
  private readonly roles = new Map<Feature, Role | undefined>();
  private readonly rolesByClass: (Role[] | undefined)[] = [];
  private readonly participantRolesByClass: (Role[] | undefined)[] = [];

  /**
   * `objectCount` is the number of objects to generate. A reference whose key attributes (`eKeys`) have at most
   * `objectCount` distinct values gets as few targets as possible, so that no two targets have the same key.
   */
  constructor(
    readonly registry: ConstraintRegistry,
    private readonly objectCount: number,
    readonly isXmi: boolean,
  ) {}

  getRoles(type: Class): readonly Role[] {
    return (this.rolesByClass[type.id] ??= type.allFeatures.flatMap((feature) => {
      const role = this.findRole(feature);
      return role && conforms(type, role.owner) ? [role] : [];
    }));
  }

  /**
   * If the objects of `type` represent association links, as for an association class, returns the references from such
   * an object to the objects that it connects. Otherwise returns an empty array.
   */
  getParticipantRoles(type: Class): readonly Role[] {
    return (this.participantRolesByClass[type.id] ??= this.getRoles(type).filter(
      ({ feature }) => feature.end?.participant === feature,
    ));
  }

  getAttributes(type: Class): Feature[] {
    const isGenerated = (feature: Feature): boolean => this.isRequired(feature) || this.isPopulatable(feature);
    return type.allFeatures.filter(
      (feature) => feature.type && !isReference(feature) && !isFeatureMap(feature) && isGenerated(feature),
    );
  }

  /**
   * Returns the features of `type` whose constraints (such as the multiplicity of a derived feature) random generation
   * cannot guarantee. If there are any, the finished instance must be validated and repaired.
   */
  getFeaturesNeedingValidation(type: Class): Feature[] {
    const isBounded = ({ lower, upper }: Feature | End, minUpperBound: number): boolean =>
      lower > 0 || (upper >= minUpperBound && upper < Infinity);
    const dependsOnOtherEnd = (end: End): boolean =>
      end.subsets.length > 0 || end.redefines.length > 0 || hasOtherComposite(end);
    return type.allFeatures.filter((feature) => {
      if (isFeatureMap(feature)) return isBounded(feature, 2);
      if (!feature.end) {
        const { members } = this.registry;
        const isComputed =
          members.findDerivation(feature, type) !== undefined && !isValueMissing(members, feature, type);
        return isComputed && (isBounded(feature, 2) || feature.isId || !!(feature.type as DataType)?.facets);
      }
      const { ends } = feature.end.association;
      if (ends.some(dependsOnOtherEnd) || (ends.length > 2 && feature.end.lower > 0)) return true;
      return this.isDerived(feature) && (isBounded(feature.end, 0) || feature.end.composite);
    });
  }

  isDerived(feature: Feature): boolean {
    if (feature.end) return feature.derived || feature.end.association.ends.some((end) => end.union || end.derivation);
    return this.registry.members.findRoutines(feature.owner, feature.name, 'property').length > 0;
  }

  private isRequired(feature: Feature): boolean {
    return feature.lower > 0 && !this.isDerived(feature);
  }

  private isPopulatable(feature: Feature): boolean {
    if (this.isXmi && !isXmlName(feature.name)) return false;
    // A link at an association end that subsets or redefines another end is also a link at that other end, and could
    // exceed its upper bound. So the association gets only required links, unless the subsetted end is an unbounded,
    // non-composite derived union, which accepts any link.
    const isUnboundedUnion = ({ union, composite, upper }: End): boolean => union && !composite && upper === Infinity;
    const dependsOnOthers = feature.end?.association.ends.some(
      (end) => end.redefines.length > 0 || hasOtherComposite(end) || !end.subsets.every(isUnboundedUnion),
    );
    return !feature.derived && !feature.transient && feature.upper > 0 && !this.isDerived(feature) && !dependsOnOthers;
  }

  private findRole(feature: Feature): Role | undefined {
    if (this.roles.has(feature)) return this.roles.get(feature);
    const { opposite } = feature;
    const role = this.createRole(feature);
    this.roles.set(feature, role);
    if (role && opposite?.opposite === feature) role.inverse = this.findRole(opposite);
    return role;
  }

  private createRole(feature: Feature): Role | undefined {
    if (!isReference(feature) || this.isDerived(feature)) return undefined;
    const { opposite, end } = feature;
    const bounds = targetsLinkObjects(feature)
      ? getLinkBounds(feature)
      : { lower: this.isRequired(feature) ? feature.lower : 0, upper: end?.ranges?.[0][1] ?? feature.upper };
    const hasEnoughValues = (key: Feature): boolean =>
      this.isPopulatable(key) && countDistinctValues(key) > this.objectCount;
    const keys = isMany(feature) ? getKeyFeatures(feature) : [];
    const narrowType = (type: Class, other: Class | undefined): Class =>
      other && conforms(other, type) ? other : type;
    return {
      feature,
      owner: narrowType(feature.owner, opposite && isReference(opposite) ? opposite.type : undefined),
      target: narrowType(feature.type, opposite?.owner),
      lower: bounds.lower,
      upper: keys.length === 0 || keys.some(hasEnoughValues) ? bounds.upper : Math.max(1, bounds.lower),
      isContainment: feature.containment || (!!end?.composite && end.feature === feature && !hasOtherComposite(end)),
      allowsOptionalTargets: this.isPopulatable(feature) && (!opposite || areOpposites(feature, opposite)),
    };
  }
}
