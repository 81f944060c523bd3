// Gives each feature that an XMI file leaves unset the value of the OCL expression in its `initial` annotation, as
// Eclipse's setting delegate does.
import { formatFeatureName, isMany, type Feature } from '../../../metamodel/elements.js';
import { getObjectName } from '../../../metamodel/identity/object-names.js';
import { Draft } from '../../../metamodel/state/draft.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError, tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import type { Collection, Outcome, Value } from '../../../metamodel/values.js';
import { areValuesEqual } from '../../ocl/runtime/equality.js';
import { getOrderedItems } from '../../ocl/runtime/ordering.js';
import { collectReachableRoutines, containsNode } from '../../ocl/type-checker/traversal.js';
import type { Routine } from '../../ocl/type-checker/typed-tree.js';
import type { ConstraintRegistry } from '../constraints/constraint-registry.js';
import type { Program } from './program.js';
import { runEvaluation } from './run-evaluation.js';
import { Session } from './session.js';

/**
 * The maximum number of rounds in the fixed-point iteration over initial-value expressions that read one another's
 * results. Each round settles at least one more value, so this bounds the length of a dependency chain.
 */
const MAX_ROUNDS = 1000;

interface UnsetSlot {
  readonly object: ObjectId;
  readonly feature: Feature;
  readonly routine: Routine;
  /** The initial value computed in the previous round of the fixed-point iteration. */
  value?: Outcome;
}

function collectUnsetSlots(state: State, registry: ConstraintRegistry): UnsetSlot[] {
  const features = [...registry.initialValues.keys()].filter(({ initial, omissible }) => initial && !omissible);
  return features.flatMap((feature) => {
    const dangling = new Set(
      state.data.dangling.filter(({ featureId }) => featureId === feature.id).map(({ object }) => object),
    );
    return state.getExtent(feature.owner).flatMap((object) => {
      const isSet = feature.unsettable
        ? state.isAssigned(object, feature)
        : state.getValues(object, feature).length > 0;
      if (isSet || dangling.has(object) || state.getDocument(object).naming !== 'fragment') return [];
      const type = state.getClass(object);
      const routine = registry.findInitialValue(feature, type)!;
      // Skip an initial-value expression that does not compile; its error is reported when all OCL is type-checked.
      const isUsable = tryOrUndefined(routine.getBody) && !registry.members.findDerivation(feature, type);
      return isUsable ? [{ object, feature, routine }] : [];
    });
  });
}

/**
 * Returns whether one of the initial-value expressions `routines` may read one of `features` or their opposites,
 * directly or through the operations and derived properties that it calls.
 */
function readsAnyFeature(routines: ReadonlySet<Routine>, features: ReadonlySet<Feature>): boolean {
  const bodies = [...routines].map((routine) => routine.getBody());
  return [...bodies, ...bodies.flatMap(collectReachableRoutines).map((routine) => routine.getBody())].some((body) =>
    containsNode(body, (node) =>
      node.kind === 'feature'
        ? features.has(node.feature) || features.has(node.feature.opposite!)
        : node.kind === 'invoke' && !!node.routine.isAbstract,
    ),
  );
}

function throwInitialValueError({ feature, routine }: UnsetSlot, detail: string): never {
  throw new OclError(createProblem(routine.location, `The initial value of ${formatFeatureName(feature)} ${detail}.`));
}

/**
 * Returns `state` with the initial values of its unset features. Throws an `OclError` if one is invalid or if they
 * depend on one another in a cycle.
 */
export function applyInitialValues(
  state: State,
  registry: ConstraintRegistry,
  program: Program,
  timeout?: number,
): State {
  const slots = collectUnsetSlots(state, registry);
  if (slots.length === 0) return state;
  const routines = new Set(slots.map(({ routine }) => routine));
  const needsIteration = readsAnyFeature(routines, new Set(slots.map(({ feature }) => feature)));
  let current = state;
  for (let round = 0; round === 0 || needsIteration; round++) {
    const session = new Session(program, current);
    const computeValues = (): Outcome[] => slots.map(({ object, routine }) => session.getRoutine(routine)(object));
    const values = runEvaluation(session, computeValues, timeout);
    const draft = new Draft(current);
    let changedSlot: UnsetSlot | undefined;
    for (const [index, slot] of slots.entries()) {
      const [{ object, feature, value: previous }, value] = [slot, values[index]];
      slot.value = value;
      if (value === undefined || (previous !== undefined && areValuesEqual(previous, value))) continue;
      changedSlot = slot;
      if (value === null) draft.unsetFeature(object, feature);
      else draft.setFeature(object, feature, isMany(feature) ? getOrderedItems(value as Collection) : (value as Value));
    }
    if (!changedSlot) break;
    if (round > Math.min(slots.length, MAX_ROUNDS))
      throwInitialValueError(changedSlot, `depends on itself, or on a chain of more than ${MAX_ROUNDS} initial values`);
    current = draft.createSnapshot();
  }
  const invalidSlot = slots.find(({ value }) => value === undefined);
  if (invalidSlot) throwInitialValueError(invalidSlot, `is invalid for ${getObjectName(state, invalidSlot.object)}`);
  return current;
}
