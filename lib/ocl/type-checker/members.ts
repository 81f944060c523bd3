import { conforms, getDeclaredType, isUndefinedType, isUniversalClass } from '../../../metamodel/conformance.js';
import { findFeature } from '../../../metamodel/ecore/view.js';
import { isMany, isReference, type Class, type Feature, type Type } from '../../../metamodel/elements.js';
import { getRedefiningFeature, isKindOf, type Metamodel } from '../../../metamodel/metamodel.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { EXACT_REAL, formatType, REAL } from '../../../metamodel/types.js';
import {
  buildCall,
  buildFeatureRead,
  buildIf,
  buildIteration,
  buildLet,
  buildReflection,
  buildTuple,
  buildVariableRead,
  NULL,
} from './builders.js';
import { coerceToType, isAssignable } from './coercion.js';
import { buildInvocation, canOverride, createDispatcher, createRoutine, formatRoutineName } from './routines.js';
import type { Expr, Routine } from './typed-tree.js';

const DISPATCHABLE_TYPE_KINDS: readonly Type['kind'][] = ['class', 'enumeration', 'datatype'];

/**
 * Builds an EGenericType object that refers to `classifier`, or null if that is null. EMF creates such an object as the
 * `eGenericType` of an element whose file specifies only an `eType`.
 */
function buildGenericType(classifier: Expr, genericType: Class): Expr {
  return buildLet(classifier, (value) => {
    const parts = buildTuple(['eClassifier', 'eRawType'].map((name) => ({ name, value })));
    return buildIf(buildCall('=', value, NULL), NULL, buildReflection('shadow', parts, genericType));
  });
}

/**
 * The symbol table of each type's features, user-defined operations and derived properties. It also builds the calls
 * that dispatch on an object's run-time class.
 */
export class MemberTable {
  private readonly routines = new Map<string, Map<Type, Routine[]>>();
  private readonly features = new Map<Class, Map<string, Feature>>();
  private readonly dispatchers = new Map<Routine | Feature, Map<Type, Routine | undefined>>();
  private readonly derivations = new Map<Feature, Map<Class, Routine | undefined>>();
  private oneWayReferences: Map<string, Feature[]> | undefined;

  constructor(private readonly metamodel: Metamodel) {}

  /**
   * Registers an operation or derived property, replacing any with the same owner and signature. A derived property
   * with the name of a metamodel feature computes the value of that feature.
   */
  defineRoutine(routine: Routine): void {
    const byOwner = getOrCompute(this.routines, routine.name, () => new Map<Type, Routine[]>());
    const isReplaced = (existing: Routine): boolean =>
      existing.kind === routine.kind && canOverride(routine, existing) && canOverride(existing, routine);
    byOwner.set(routine.owner, [
      ...(byOwner.get(routine.owner) ?? []).filter((existing) => !isReplaced(existing)),
      routine,
    ]);
  }

  listRoutines(): Routine[] {
    return [...this.routines.values()].flatMap((byOwner) => [...byOwner.values()].flat());
  }

  /**
   * Returns the features of `type` that OCL can name, which excludes those generated internally. The name of a
   * redefined attribute maps to the redefining attribute.
   */
  getFeaturesByName(type: Class): ReadonlyMap<string, Feature> {
    return getOrCompute(this.features, type, () => {
      const visibleFeatures = type.allFeatures.filter((feature) => !feature.implicit);
      return new Map(visibleFeatures.map((feature) => [feature.name, getRedefiningFeature(feature, type)]));
    });
  }

  /**
   * Returns the user-defined operations or derived properties, according to `kind`, that are called `name` and that
   * `type` declares or inherits. Those of the most specific type come first.
   */
  findRoutines(type: Type, name: string, kind: Routine['kind']): Routine[] {
    const byOwner = this.routines.get(name);
    if (!byOwner || isUndefinedType(type)) return [];
    const owners: Type[] = type.kind === 'class' ? [...type.ancestors] : [];
    if (!owners.some((owner) => byOwner.has(owner))) {
      owners.push(...[...byOwner.keys()].filter((owner) => conforms(type, owner) || isExactRealAsReal(type, owner)));
      owners.sort((a, b) => Number(conforms(b, a)) - Number(conforms(a, b)));
    }
    return owners.flatMap((owner) => byOwner.get(owner) ?? []).filter((routine) => routine.kind === kind);
  }

  listRoutineNames(type: Type, kind: Routine['kind']): string[] {
    return [...this.routines.keys()].filter((name) => this.findRoutines(type, name, kind).length > 0);
  }

  hasStaticRoutine(type: Type, name: string): boolean {
    const byOwner = this.routines.get(name);
    const owner = type.kind === 'class' ? [...type.ancestors].find((ancestor) => byOwner?.has(ancestor)) : type;
    return (owner && byOwner?.get(owner)?.some((routine) => routine.isStatic)) ?? false;
  }

  /** Builds a call that dispatches on the run-time class of `source`, to `base` or an override of it. */
  buildDynamicCall(base: Routine, source: Expr, args: readonly Expr[], atPre: boolean): Expr {
    const owner = source.type;
    const routine = this.getOrCreateDispatcher(base, owner, () => {
      const overriders = base.isStatic
        ? []
        : this.findSubtypeRoutines(owner, base).filter((candidate) => canOverride(candidate, base));
      if (overriders.length === 0) return base;
      const parameters = base.parameters.map((parameter) => ({ ...parameter }));
      return createDispatcher({ ...base, owner, parameters }, overriders, (self, callArguments) =>
        buildInvocation(base, self, callArguments),
      );
    });
    return buildInvocation(routine!, source, args, atPre);
  }

  /**
   * Returns the derived property that computes `feature` for objects whose exact class is `type`, or `undefined` if
   * those objects store the feature's value.
   */
  findDerivation(feature: Feature, type: Class): Routine | undefined {
    if (!this.routines.has(feature.name) && !feature.redefinedBy) return undefined;
    const byType = getOrCompute(this.derivations, feature, () => new Map<Class, Routine | undefined>());
    return getOrCompute(byType, type, () => {
      const redefining = getRedefiningFeature(feature, type);
      if (redefining !== feature) return this.createRedirection(feature, redefining, type);
      return this.findRoutines(type, feature.name, 'property').find(({ owner }) => conforms(owner, feature.owner));
    });
  }

  /**
   * Builds `source.feature`: a call of the feature's derived property if it has one, and otherwise a read of the stored
   * value.
   */
  buildFeatureValue(source: Expr, feature: Feature, atPre = false): Expr {
    const routine = this.findDispatchingDerivation(feature, source.type as Class);
    if (routine) return { kind: 'invoke', routine, operands: [source], atPre, type: routine.type };
    const fallback = feature.fallback && findFeature(feature.owner, feature.fallback);
    if (!fallback) return buildFeatureRead(source, feature, atPre);
    const buildFallback = (object: Expr): Expr => {
      const value = buildFeatureRead(object, fallback, atPre);
      if (!isReference(feature)) return value;
      if (!isMany(feature)) return buildGenericType(value, feature.type);
      const genericTypes = buildIteration('collectNested', value, (target) => buildGenericType(target, feature.type));
      return buildCall('asOrderedSet', genericTypes);
    };
    return buildLet(source, (object) =>
      buildLet(buildFeatureRead(object, feature, atPre), (storedValue) =>
        buildIf(
          isMany(feature) ? buildCall('isEmpty', storedValue) : buildCall('=', storedValue, NULL),
          buildFallback(object),
          storedValue,
        ),
      ),
    );
  }

  /**
   * Returns the references without an opposite that can be navigated backwards from `type` as `self.name`. `name` is
   * the reference's `oppositeRoleName`, or by default the name of the class that owns the reference.
   */
  findImplicitOpposites(type: Class, name: string): Feature[] {
    if (!this.oneWayReferences) {
      this.oneWayReferences = new Map();
      for (const feature of this.metamodel.features) {
        if (!isReference(feature) || feature.opposite || feature.implicit) continue;
        getOrCompute(this.oneWayReferences, feature.oppositeRoleName ?? feature.owner.name, () => []).push(feature);
      }
    }
    return (this.oneWayReferences.get(name) ?? []).filter((feature) => conforms(type, feature.type!));
  }

  /**
   * Returns a derived property that computes `feature` for any instance of `owner`, dispatching on the run-time class
   * if subclasses compute it differently. Returns `undefined` if `owner` and all its subclasses store the value.
   */
  private findDispatchingDerivation(feature: Feature, owner: Class): Routine | undefined {
    if (!this.routines.has(feature.name) && !feature.redefinedBy) return undefined;
    return this.getOrCreateDispatcher(feature, owner, () => {
      const { name, location } = feature;
      const base = this.findDerivation(feature, owner);
      const overriders = [
        ...this.findSubtypeRoutines(owner, { name, kind: 'property', owner: feature.owner }),
        ...(feature.redefinedBy ?? [])
          .filter((redefining) => redefining.owner.descendants.some((type) => isKindOf(type, owner)))
          .map((redefining) => this.findDerivation(feature, redefining.owner)!),
      ];
      if (overriders.length === 0 || getRedefiningFeature(feature, owner) !== feature) return base;
      const type = base?.type ?? getDeclaredType(feature);
      return createDispatcher({ kind: 'property', name, location, owner, type }, overriders, (self) =>
        base ? buildInvocation(base, self, []) : coerceToType(buildFeatureRead(self, feature), type),
      );
    });
  }

  /**
   * Creates a derived property of the class `owner` that overrides `feature`: reading it returns the value of
   * `redefining`, the feature that redefines `feature`.
   */
  private createRedirection(feature: Feature, redefining: Feature, owner: Class): Routine {
    const { name, location } = feature;
    return createRoutine(
      { kind: 'property', name, location, owner, type: getDeclaredType(feature) },
      ({ self, type }) => coerceToType(this.buildFeatureValue(buildVariableRead(self), redefining), type),
    );
  }

  private getOrCreateDispatcher(
    member: Routine | Feature,
    owner: Type,
    create: () => Routine | undefined,
  ): Routine | undefined {
    const byOwner = getOrCompute(this.dispatchers, member, () => new Map<Type, Routine | undefined>());
    return getOrCompute(byOwner, owner, create);
  }

  /**
   * Returns the possible overrides of the operation or derived property `base` for a receiver of the static `type`:
   * those with the same name that a subclass of `type` declares or inherits, but `type` itself does not.
   */
  private findSubtypeRoutines(type: Type, base: Pick<Routine, 'name' | 'kind' | 'owner'>): Routine[] {
    const byOwner = this.routines.get(base.name);
    if (!byOwner) return [];
    return this.findSubtypeOwners(type, byOwner)
      .filter((owner) => conforms(owner, base.owner))
      .flatMap((owner) => byOwner.get(owner)!)
      .filter((routine) => routine.kind === base.kind);
  }

  private findSubtypeOwners(type: Type, owners: ReadonlyMap<Type, unknown>): Type[] {
    if (type.kind === 'any') return [...owners.keys()].filter(({ kind }) => DISPATCHABLE_TYPE_KINDS.includes(kind));
    if (type.kind === 'tuple' && type.definition)
      return [...owners.keys()].filter((owner) => owner !== type && conforms(owner, type));
    if (type.kind !== 'class') return [];
    const subclasses = isUniversalClass(type) ? this.metamodel.classes : type.descendants;
    const found = new Set(
      subclasses.flatMap(({ ancestors }) => [...ancestors].filter((ancestor) => owners.has(ancestor))),
    );
    return [...found].filter((owner) => !type.ancestors.has(owner));
  }
}

/**
 * Whether `owner` is Real and `type` is `EXACT_REAL`, the Real type that can also hold decimals. Operations that the
 * user defines on Real apply to both.
 */
function isExactRealAsReal(type: Type, owner: Type): boolean {
  return type === EXACT_REAL && owner === REAL;
}

/**
 * Returns a warning if the result type of the operation or derived property `routine` is not assignable to that of one
 * it overrides. A call through the overridden one casts the result at run time, which can give invalid.
 */
export function checkOverrideType(routine: Routine, members: MemberTable): Problem[] {
  const { owner, name, kind, type, location } = routine;
  const hasIncompatibleType = (base: Routine): boolean =>
    base.owner !== owner && canOverride(routine, base) && !isUndefinedType(base.type) && !isAssignable(type, base.type);
  const base = routine.isStatic ? undefined : members.findRoutines(owner, name, kind).find(hasIncompatibleType);
  if (!base || !location) return [];
  const mismatch = `${formatRoutineName(routine)} is ${formatType(type)}, but overrides ${formatRoutineName(base)}, which is ${formatType(base.type)}.`;
  return [
    createProblem(
      location,
      `${mismatch} A call through the overridden member is invalid if the value does not conform.`,
    ),
  ];
}
