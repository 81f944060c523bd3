// Finds the structural errors of a generated instance, such as violated multiplicities, and the features whose values
// could be changed to fix them.
import { isReference, type Class, type Feature } from '../../../../metamodel/elements.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { OclError, tryOrUndefined } from '../../../../metamodel/support/ocl-error.js';
import type { ConstraintRegistry } from '../../../engine/constraints/constraint-registry.js';
import { isHostRoutine } from '../../../engine/constraints/host-routine.js';
import { isValueMissing, MissingValueError } from '../../../engine/constraints/missing-values.js';
import { materializeDerivedLinks } from '../../../engine/evaluation/derived-links.js';
import { computeDerivedValues } from '../../../engine/evaluation/run-evaluation.js';
import { Session } from '../../../engine/evaluation/session.js';
import type { DerivedValueProvider } from '../../../engine/validation/structure/check-context.js';
import { runStructureChecks } from '../../../engine/validation/structure/check-structure.js';
import type { Engine } from '../../../model/engine.js';
import { collectReachableRoutines, forEachChild } from '../../../ocl/type-checker/traversal.js';
import type { Expr } from '../../../ocl/type-checker/typed-tree.js';

function collectReadFeatures(body: Expr): Feature[] {
  const features: Feature[] = [];
  const visitExpression = (expr: Expr): void => {
    if (expr.kind === 'feature') features.push(expr.feature);
    forEachChild(expr, visitExpression);
  };
  [body, ...collectReachableRoutines(body).map((routine) => routine.getBody())].forEach(visitExpression);
  return features;
}

/**
 * Returns the features whose values may cause a structural error, such as a violated multiplicity, of `feature` on an
 * object of class `type`. These are the features that its OCL derivation reads or, if it reads none or is not derived,
 * `feature` and all references of `type`. Their opposites are included.
 */
export function computeFeatureDependencies(
  feature: Feature,
  type: Class,
  { members }: ConstraintRegistry,
): ReadonlySet<Feature> {
  const routine = members.findDerivation(feature, type);
  const readFeatures = (routine && tryOrUndefined(() => collectReadFeatures(routine.getBody()))) ?? [];
  const dependencies = readFeatures.length > 0 ? readFeatures : [feature, ...type.allFeatures.filter(isReference)];
  return new Set(
    dependencies.flatMap((dependency) => (dependency.opposite ? [dependency, dependency.opposite] : [dependency])),
  );
}

export interface StructuralError {
  readonly feature: Feature;
  readonly message: string;
}

/** Returns the structural errors by object, for `objects` or, if that is omitted, for all objects. */
export function collectStructuralErrors(
  { registry, program }: Engine,
  storedState: State,
  objects?: Iterable<ObjectId>,
): Map<ObjectId, StructuralError[]> {
  const { members } = registry;
  const state = materializeDerivedLinks(storedState, registry, program);
  const session = new Session(program, state);
  const errors = new Map<ObjectId, StructuralError[]>();
  const uncheckedFeatures = new Set<Feature>();
  const recordError = (object: ObjectId, feature: Feature, message: string): void => {
    // Ignore errors of a derived feature whose OCL does not compile, or depends on a member that has no implementation:
    // no change to the instance can fix them.
    const routine = members.findDerivation(feature, state.getClass(object));
    if (!storedState.has(object) || uncheckedFeatures.has(feature)) return;
    if (routine && !isHostRoutine(routine) && !tryOrUndefined(routine.getBody)) return;
    getOrCompute(errors, object, () => []).push({ feature, message });
  };
  const getDerivedValues: DerivedValueProvider = (object, feature) => {
    if (isValueMissing(members, feature, state.getClass(object))) return undefined;
    try {
      return computeDerivedValues(session, members, object, feature);
    } catch (error) {
      if (!(error instanceof OclError)) throw error;
      if (error instanceof MissingValueError) uncheckedFeatures.add(feature);
      return [];
    }
  };
  runStructureChecks(
    state,
    getDerivedValues,
    (_, object, feature, message) => recordError(object, feature, message),
    objects,
  );
  return errors;
}
