import { isUniversalClass } from '../../../metamodel/conformance.js';
import { ECORE_URI } from '../../../metamodel/ecore/ecore-package.js';
import { formatFeatureName, type Feature } from '../../../metamodel/elements.js';
import { SYSTEM, toObjectId, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { captureProblems, OclError, tryOrUndefined, type Problem } from '../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../metamodel/support/source.js';
import type { ConstraintRegistry, Rule } from '../constraints/constraint-registry.js';
import { isValueMissing, MissingValueError } from '../constraints/missing-values.js';
import { computeDerivedValues, runEvaluation } from '../evaluation/run-evaluation.js';
import { Session } from '../evaluation/session.js';
import type { FindingPolicy } from './finding-policy.js';
import {
  checkInvariant,
  createEvaluationProblem,
  createUncheckedConstraint,
  hasResult,
  type CheckOptions,
  type InvariantOutcome,
} from './invariants.js';
import type { Report, StructuralFault, Timings, UncheckedConstraint } from './report.js';
import { getRuleFunction } from './rule-functions.js';
import { collectPatternErrors, isRuleSelected, type RuleSelection } from './rule-selection.js';
import { collectReport, ViolationStream, type StreamedReport } from './streamed-report.js';
import type { DerivedValueProvider } from './structure/check-context.js';
import { checkStructure } from './structure/check-structure.js';
import { collectUncheckedPatterns, findTypeWithPattern } from './structure/facets.js';
import { collectUncheckedBounds } from './structure/feature-multiplicities.js';
import { collectUncheckedKeys, getKeyFeatures } from './structure/uniqueness.js';
import { areAllObjectsValidated, getValidatedObjects, isValidated } from './validated-objects.js';
import { getIncompleteRules } from './verdict.js';

/** The errors, warnings and duration of loading the input files, which are included in the validation report. */
export interface LoadSummary {
  readonly errors: readonly Problem[];
  readonly warnings: readonly Problem[];
  readonly loadMs: number;
}

function measureTime<T>(work: () => T): [T, number] {
  const start = performance.now();
  return [work(), performance.now() - start];
}

export function getWellTypedInvariants(registry: ConstraintRegistry, selection: RuleSelection = {}): Rule[] {
  return registry.invariants.filter(
    (rule) => isRuleSelected(rule.name, selection) && tryOrUndefined(rule.getTypedBody),
  );
}

/**
 * Returns whether `rule` has an Ecore class as its context, as in `context EClass inv: ...`, while the model being
 * validated is not itself a metamodel. The rule is then checked on a separate state, whose objects are the elements of
 * the loaded `.ecore` files.
 */
export function isMetamodelRule({ context }: Rule, { getMetamodelState }: ConstraintRegistry): boolean {
  const isEcoreClass = !!context.package?.builtIn && context.package.uri === ECORE_URI && !isUniversalClass(context);
  return isEcoreClass && getMetamodelState !== undefined;
}

/**
 * Returns whether `rule` is to be checked on `state`, the instances being validated. A rule such as `context EClass
 * inv: ...` is checked on the loaded `.ecore` files separately, and on `state` only if that has such objects too.
 */
function appliesToInstances(rule: Rule, registry: ConstraintRegistry, state: State): boolean {
  return !isMetamodelRule(rule, registry) || getValidatedObjects(state, rule.context).length > 0;
}

/** Returns the names that a pattern of the options `only` and `ignore` can match. */
export function listRuleNames(registry: ConstraintRegistry): string[] {
  return [
    ...[...registry.invariants, ...registry.conditions, ...collectUncheckedConstraints(registry, {})].map(
      ({ name }) => name,
    ),
    ...registry.disabledNames,
    // Include the derived features, because a report lists one by name as unchecked if its derivation needs a member
    // that has no OCL implementation. An `only` or `ignore` pattern may therefore name it.
    ...registry.metamodel.features.filter(({ derived }) => derived).map(formatFeatureName),
  ];
}

/**
 * Returns an error for each `only` or `ignore` pattern in `selection` that matches no rule, and the syntax and type
 * errors in the model's OCL, except in the rules that `selection` excludes.
 */
export function collectStaticErrors(registry: ConstraintRegistry, selection: RuleSelection): Problem[] {
  return [...collectPatternErrors(selection, () => listRuleNames(registry)), ...collectRuleErrors(registry, selection)];
}

/**
 * Returns the syntax and type errors in the model's OCL, or only in the file `source`. Omits those in the rules that
 * the `only` and `ignore` patterns of `selection` exclude.
 */
export function collectRuleErrors(registry: ConstraintRegistry, selection: RuleSelection, source?: Source): Problem[] {
  const rules = [...registry.invariants, ...registry.conditions];
  const excludedRules = rules.filter(({ name }) => !isRuleSelected(name, selection));
  const excludedErrors = new Set(excludedRules.flatMap((rule) => captureProblems(rule.getTypedBody)));
  return registry.collectErrors(source).filter((error) => !excludedErrors.has(error));
}

export function validateState(
  session: Session,
  registry: ConstraintRegistry,
  loadSummary: LoadSummary,
  options: CheckOptions,
): Report {
  return collectReport(streamValidation(session, registry, loadSummary, options));
}

/**
 * Validates the state of `session`. All rules are evaluated before this returns, but to save memory, most `Violation`
 * objects are created only while the report's `violations` are iterated.
 */
export function streamValidation(
  session: Session,
  registry: ConstraintRegistry,
  loadSummary: LoadSummary,
  options: CheckOptions,
  policy: FindingPolicy = {},
): StreamedReport {
  const errors = [...loadSummary.errors];
  const [rules, compileMs] = measureTime(() => {
    errors.push(...collectStaticErrors(registry, options));
    const wellTyped = getWellTypedInvariants(registry, options);
    for (const rule of wellTyped)
      if (session.state.getExtentPages(rule.context).length > 0) session.program.getLinker(getRuleFunction(rule)!);
    return wellTyped;
  });
  const checkRules = (ruleSession: Session, selectedRules: readonly Rule[]): InvariantOutcome[] =>
    selectedRules.flatMap((rule) => {
      try {
        return [checkInvariant(ruleSession, rule, options, policy)];
      } catch (error) {
        if (!(error instanceof OclError)) throw error;
        errors.push(createEvaluationProblem(rule, error));
        return [];
      }
    });
  const metamodelRules = options.skipMetamodels ? [] : rules.filter((rule) => isMetamodelRule(rule, registry));
  const allOutcomes = [
    ...checkRules(
      session,
      rules.filter((rule) => appliesToInstances(rule, registry, session.state)),
    ),
    ...(metamodelRules.length > 0
      ? checkRules(new Session(session.program, registry.getMetamodelState!()), metamodelRules)
      : []),
  ];
  const outcomes = allOutcomes.filter(hasResult);
  const unchecked = [
    ...collectUncheckedConstraints(registry, options),
    ...collectUncheckedFeatures(session.state, registry, options),
    ...allOutcomes.flatMap((outcome) => outcome.unchecked ?? []),
  ];
  const [structural, structureMs] = measureTime(() =>
    findStructuralFaultsWithTimeout(session, registry, { errors, unchecked }, options, policy),
  );
  const checkMs = allOutcomes.reduce((sum, { result }) => sum + result.ms, 0);
  const timings: Timings = { loadMs: loadSummary.loadMs, compileMs, structureMs, checkMs };
  return {
    valid:
      errors.length === 0 &&
      structural.length === 0 &&
      getIncompleteRules({ unchecked }).length === 0 &&
      !outcomes.some(({ severity }) => severity === 'error'),
    objects: countValidatedObjects(session.state),
    constraints: outcomes.map(({ result }) => result),
    violations: new ViolationStream(outcomes),
    structural,
    unchecked,
    errors,
    warnings: [...loadSummary.warnings, ...registry.getDistinctWarnings()],
    timings,
  };
}

/**
 * Runs the structural checks. Matching a data type's regular expression (pattern facet) can take exponential time, so
 * if the metamodel has one, the checks as a whole are limited by `options.timeout`.
 */
const findStructuralFaultsWithTimeout: typeof findStructuralFaults = (session, registry, lists, options, policy) => {
  const findFaults = (): StructuralFault[] => findStructuralFaults(session, registry, lists, options, policy);
  const typeWithPattern = options.timeout === undefined ? undefined : findTypeWithPattern(registry.metamodel);
  if (!typeWithPattern) return findFaults();
  try {
    return runEvaluation(session, findFaults, options.timeout);
  } catch (error) {
    if (!(error instanceof OclError)) throw error;
    const message = `The structure could not be checked, with patterns such as that of ${typeWithPattern.name}. ${error.message}`;
    lists.errors.push(createProblem(typeWithPattern.location, message));
    return [];
  }
};

/**
 * Runs the structural checks, such as multiplicities. If a derived feature cannot be computed, its faults are omitted
 * and the cause is appended to `errors`, or to `unchecked` if the derivation needs a member that has no OCL
 * implementation.
 */
function findStructuralFaults(
  session: Session,
  registry: ConstraintRegistry,
  { errors, unchecked }: { errors: Problem[]; unchecked: UncheckedConstraint[] },
  options: CheckOptions,
  policy: FindingPolicy,
): StructuralFault[] {
  const failedFeatures = new Set<Feature>();
  const featuresWithinTimeout = new Set<Feature>();
  const lacksValue = (object: ObjectId, feature: Feature): boolean =>
    isValueMissing(registry.members, feature, session.state.getClass(object));
  const getDerivedValues: DerivedValueProvider = (object, feature) => {
    if (failedFeatures.has(feature)) return [];
    if (lacksValue(object, feature)) return undefined;
    try {
      // Derive the feature for all objects under one timeout, and later read the values without a timeout: starting a
      // timeout for each object would cost far more than most derivations.
      if (options.timeout !== undefined && !featuresWithinTimeout.has(feature)) {
        const deriveAll = (): void =>
          getValidatedObjects(session.state, feature.owner)
            .filter((instance) => !lacksValue(instance, feature))
            .forEach((instance) => computeDerivedValues(session, registry.members, instance, feature));
        runEvaluation(session, deriveAll, options.timeout);
        featuresWithinTimeout.add(feature);
      }
      return computeDerivedValues(session, registry.members, object, feature);
    } catch (error) {
      if (!(error instanceof OclError)) throw error;
      failedFeatures.add(feature);
      if (error instanceof MissingValueError) {
        const name = formatFeatureName(feature);
        // Report the derived `feature` as unchecked. If it has an OCL derivation (`variants` is defined only then), the
        // derivation uses an unimplemented member: pass `error` as the cause, which makes the overall result
        // `incomplete`. Otherwise pass a plain message, which leaves the overall result unchanged.
        const hasOcl = registry.members.findDerivation(feature, session.state.getClass(object))?.variants !== undefined;
        const isListed = !hasOcl && unchecked.some((entry) => entry.name === name);
        const cause = hasOcl ? error : `its bounds need ${error.member}, which only Java computes`;
        if (isRuleSelected(name, options) && !isListed)
          unchecked.push(createUncheckedConstraint({ ...feature, name }, cause));
        return [];
      }
      const newProblems = error.problems.filter((problem) => !errors.includes(problem));
      errors.push(
        ...newProblems.map((problem) => (problem.file ? problem : createProblem(feature.location, problem.message))),
      );
      return [];
    }
  };
  const structuralFaults = checkStructure(session.state, getDerivedValues, undefined, policy);
  if (failedFeatures.size === 0) return structuralFaults;
  const hasFailed = (feature: Feature): boolean =>
    [feature, ...getKeyFeatures(feature)].some((part) => failedFeatures.has(part));
  const names = new Set(registry.metamodel.features.filter(hasFailed).map(({ name }) => name));
  return structuralFaults.filter(({ feature }) => !feature || !names.has(feature));
}

/**
 * Returns the constraints that cannot be checked in any state, filtered by the `only` and `ignore` patterns of
 * `selection`: those without OCL, malformed pattern facets, and eKeys that use an unimplemented derived attribute.
 */
export function collectUncheckedConstraints(
  { unchecked, metamodel, members }: ConstraintRegistry,
  selection: RuleSelection = {},
): UncheckedConstraint[] {
  return [...unchecked, ...collectUncheckedPatterns(metamodel), ...collectUncheckedKeys(metamodel, members)]
    .filter(({ name }) => isRuleSelected(name, selection))
    .map((rule) => createUncheckedConstraint(rule, rule.reason));
}

/**
 * Returns the derived features whose multiplicity cannot be checked in `state` because they have no OCL derivation,
 * filtered by the `only` and `ignore` patterns of `selection`.
 */
export function collectUncheckedFeatures(
  state: State,
  { members }: ConstraintRegistry,
  selection: RuleSelection,
): UncheckedConstraint[] {
  return collectUncheckedBounds(state, members)
    .filter(({ name }) => isRuleSelected(name, selection))
    .map((rule) => createUncheckedConstraint(rule, rule.reason));
}

export function countValidatedObjects(state: State): number {
  const { pages } = state.data;
  const includesAll = areAllObjectsValidated(state);
  let count = 0;
  pages.forEach(({ classId, hidden, size }, page) => {
    if (hidden || state.metamodel.classes[classId].implicit) return;
    const alive = state.getColumn(SYSTEM.alive)[page];
    for (let slot = 0; slot < size; slot++) {
      if (alive[slot] === 1 && (includesAll || isValidated(state, toObjectId(page, slot)))) count++;
    }
  });
  return count;
}
