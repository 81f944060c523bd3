// Rechecks each solution from the solver by running the ordinary OCL evaluator on it.
import { isReference, type Feature } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { Collection } from '../../../metamodel/values.js';
import type { Rule } from '../../engine/constraints/constraint-registry.js';
import { computeDerivedValues, runEvaluation } from '../../engine/evaluation/run-evaluation.js';
import type { Report } from '../../engine/validation/report.js';
import { getWellTypedInvariants } from '../../engine/validation/validate.js';
import { getIncompleteRules } from '../../engine/validation/verdict.js';
import { serialize } from '../../io/formats/serialize.js';
import type { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { areValuesEqual } from '../../ocl/runtime/equality.js';
import type { FindRequest, Statement } from './request.js';
import { getPinnedFeatures } from './space/feature-constraints.js';
import type { SearchSpace } from './space/search-space.js';

function getViolatedInvariants(model: Model, { constraints }: Report): Rule[] {
  const failedResults = constraints.filter(({ failed }) => failed > 0);
  return getWellTypedInvariants(getCore(model).engine.registry).filter((rule) =>
    failedResults.some(({ name, source }) => name === rule.name && source === rule.source),
  );
}

/**
 * Returns the reason why the evaluator rejects `instance` as a solution of `request`, or `undefined` if it accepts it.
 */
export function verifySolution(instance: Model, request: FindRequest, space: SearchSpace): string | undefined {
  const report = instance.validate({ limit: 0 });
  const { structural, errors } = report;
  const { invariants, requirements, negatedProperty } = request;
  const error = errors.find((problem) => !request.ignoredErrors.includes(problem));
  if (error) return error.message;
  if (structural.length > 0) return structural[0].message;
  const incomplete = getIncompleteRules(report).find(({ name }) => invariants.some((rule) => rule.name === name));
  if (incomplete) return `${incomplete.name} cannot be checked: ${incomplete.reason}`;
  const violated = getViolatedInvariants(instance, report);
  const isTrue = ({ text, expr, objects }: Statement): boolean => {
    const run = getCore(instance).session.linkFunction({
      name: text,
      parameters: [...objects.keys()],
      body: expr,
      repetition: 'often',
    });
    return runEvaluation(getCore(instance).session, () => run(...objects.values())) === true;
  };
  const isSatisfied = (property: Rule | Statement): boolean => {
    if ('expr' in property) return isTrue(property);
    // `violated` lists the invariants that validation found false. Validation skips USE's `existential inv` for an
    // empty state, although it is false there. So evaluate an existential invariant directly instead of consulting
    // `violated`.
    if (!property.isExistential) return !violated.includes(property);
    return isTrue({ text: property.name, expr: property.getTypedBody().condition, objects: new Map() });
  };
  try {
    const unsatisfied =
      violated.find((rule) => invariants.includes(rule))?.name ??
      requirements.find((requirement) => !isTrue(requirement))?.text;
    if (unsatisfied) return `It breaks ${unsatisfied}.`;
    if (negatedProperty && isSatisfied(negatedProperty)) return 'It is no counterexample.';
    const [, feature] =
      getPinnedFeatures(space).find(
        ([atom, pinnedFeature]) => !hasPinnedValue(instance, space.universe.state, atom.fixedObject!, pinnedFeature),
      ) ?? [];
    return feature && `It changes the given value of '${feature.name}'.`;
  } catch (error) {
    if (error instanceof OclError) return error.message;
    throw error;
  }
}

function hasPinnedValue(model: Model, partialState: State, object: ObjectId, feature: Feature): boolean {
  const { session, engine } = getCore(model);
  const [expected, actual] = [
    partialState.getValues(object, feature),
    computeDerivedValues(session, engine.registry.members, object, feature)!,
  ];
  if (isReference(feature)) return expected.every((target) => actual.includes(target));
  const kind = feature.ordered ? 'Sequence' : 'Bag';
  return areValuesEqual(new Collection(kind, expected), new Collection(kind, actual));
}

/**
 * Saves `instance` as XMI, reloads it, and returns a message if an invariant's result changes. Reloading renumbers the
 * objects in containment order, which can change the iteration order of Sets and so the result of operations such as
 * `any`.
 */
export async function verifySavedSolution(
  instance: Model,
  { invariants, negatedProperty }: FindRequest,
): Promise<string | undefined> {
  const { state, workspace } = getCore(instance);
  if (!state.data.documents.some(({ role, naming }) => role === 'named' && naming === 'fragment')) return undefined;
  const name = 'instance.xmi';
  const saved = await instance.withInstances([{ name, text: [...serialize(workspace, name)].join('') }]);
  const violated = getViolatedInvariants(saved, saved.validate({ limit: 0 }));
  const changed =
    violated.find((rule) => invariants.includes(rule)) ??
    (negatedProperty && !('expr' in negatedProperty) && !violated.includes(negatedProperty) && negatedProperty);
  return changed
    ? `${changed.name} depends on the order of a Set, which changes when the instance is saved.`
    : undefined;
}
