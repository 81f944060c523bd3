import { getObjectName } from '../../../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { runEvaluation } from '../../../engine/evaluation/run-evaluation.js';
import type { Explanation } from '../../../engine/explanation/explanation.js';
import type { Report, StructuralFault, Violation } from '../../../engine/validation/report.js';
import { getRuleFunction } from '../../../engine/validation/rule-functions.js';
import { getWellTypedInvariants } from '../../../engine/validation/validate.js';
import { ViolationFactory } from '../../../engine/validation/violation-factory.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { createObjectHyperlink, findObjectByName, type ObjectHyperlink } from '../objects.js';

export interface FindingExplanation {
  /** The violating object, followed by the objects that the explanation of the violation mentions. */
  readonly involvedObjects: readonly ObjectHyperlink[];
  /**
   * The invariant violation being explained; for a structural error, `structuralMessage` is set instead. Neither is set
   * if the violation or error has since been fixed.
   */
  readonly violation?: Violation;
  readonly structuralMessage?: string;
  /** The OCL text of the invariant, if one with that name still exists. */
  readonly source?: string;
}

const collectObjectNames = ({ objects, because }: Explanation): string[] => [
  ...objects,
  ...because.flatMap(collectObjectNames),
];

/**
 * Explains a structural error, such as a violated multiplicity: returns `object` and the message of the entry of
 * `currentFindings` with the same object, `kind` and `feature`. The message is absent if the error has been fixed.
 */
export function explainStructuralFinding(
  model: Model,
  object: ObjectId,
  { kind, feature }: Partial<StructuralFault>,
  currentFindings: Report['structural'],
): FindingExplanation {
  const { state } = getCore(model);
  const name = getObjectName(state, object);
  const match = currentFindings.find(
    (candidate) => candidate.object === name && candidate.kind === kind && candidate.feature === feature,
  );
  return { involvedObjects: [createObjectHyperlink(state, object)], structuralMessage: match?.message };
}

export function explainInvariantViolation(model: Model, object: ObjectId, name: string): FindingExplanation {
  const { state, session, engine } = getCore(model);
  const rules = getWellTypedInvariants(engine.registry).filter(
    (rule) => rule.name === name && state.getClass(object).ancestors.has(rule.context),
  );
  for (const rule of rules) {
    const outcome = runEvaluation(session, () => session.linkFunction(getRuleFunction(rule)!)(object));
    if (outcome === true) continue;
    const violation = runEvaluation(session, () =>
      new ViolationFactory(session, rule, true).createViolation(outcome, object),
    );
    const names = violation.explanation ? collectObjectNames(violation.explanation) : [];
    const otherObjects = names.flatMap((otherName) =>
      otherName === violation.object ? [] : (findObjectByName(state, otherName) ?? []),
    );
    const involvedObjects = [...new Set([object, ...otherObjects])].map((involvedObject) =>
      createObjectHyperlink(state, involvedObject),
    );
    return { involvedObjects, violation, source: rule.source };
  }
  return { involvedObjects: [createObjectHyperlink(state, object)], source: rules[0]?.source };
}
