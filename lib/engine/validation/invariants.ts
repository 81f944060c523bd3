import { getPageIndex, getSlot, SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import type { OclError, Problem } from '../../../metamodel/support/ocl-error.js';
import { getPosition } from '../../../metamodel/support/source.js';
import type { Outcome } from '../../../metamodel/values.js';
import type { CompiledFunction } from '../../ocl/codegen/compilation-unit.js';
import { resumeDeferredCalls } from '../../ocl/runtime/deep-recursion.js';
import type { Rule } from '../constraints/constraint-registry.js';
import { HostFunctionError } from '../constraints/host-routine.js';
import { catchMissingValue, MissingValueError } from '../constraints/missing-values.js';
import { getProfilingSession } from '../evaluation/loop-profile.js';
import { runEvaluation } from '../evaluation/run-evaluation.js';
import type { Session } from '../evaluation/session.js';
import type { FindingPolicy, FindingSubject } from './finding-policy.js';
import type { ConstraintResult, UncheckedConstraint, Violation } from './report.js';
import { getRuleFunction } from './rule-functions.js';
import type { RuleSelection } from './rule-selection.js';
import { createViolationList, findHighestSeverity, type ConstraintViolations } from './streamed-report.js';
import { areAllObjectsValidated, isValidated } from './validated-objects.js';
import { EXISTENTIAL_SUBJECT, ViolationFactory } from './violation-factory.js';

/** Options for validation. */
export interface CheckOptions extends RuleSelection {
  /** The maximum number of violations to list per constraint. The counts are always complete. */
  readonly limit?: number;
  /** The timeout per constraint, in milliseconds. */
  readonly timeout?: number;
  /** Whether to report, for each constraint, the lookup indexes that it used and the loops that took quadratic time. */
  readonly profile?: boolean;
  /**
   * Whether to explain each listed violation. `'cause'` adds a one-line summary (`Violation.cause`); `true` also adds
   * the tree of subexpression values (`Violation.explanation`).
   */
  readonly explain?: boolean | 'cause';
  /**
   * Rules such as `context EClass inv: ...` are normally also checked on the loaded `.ecore` files. If true, that is
   * skipped, for example because another run has checked those files.
   */
  readonly skipMetamodels?: boolean;
}

export interface RuleOutcome {
  readonly result: ConstraintResult;
  readonly violations: readonly Violation[];
  /**
   * Whether any violation has the severity `error`, including those that the `limit` option omits from `violations`.
   */
  readonly hasErrorViolation: boolean;
}

export interface InvariantOutcome extends ConstraintViolations {
  readonly result: ConstraintResult;
  /**
   * Present if some object could not be checked, because the rule needs a derived feature or operation that has no OCL
   * implementation.
   */
  readonly unchecked?: UncheckedConstraint;
}

/**
 * Returns false if the rule could not be checked on any object, because it needs a derived feature or operation that
 * has no OCL implementation. A report lists such a rule under `unchecked` and not under `constraints`.
 */
export function hasResult({ result, unchecked }: Pick<InvariantOutcome, 'result' | 'unchecked'>): boolean {
  return result.checked > 0 || !unchecked;
}

/**
 * The objects for which a constraint evaluates to false, null or invalid, and the number for which it cannot be
 * evaluated.
 */
interface Failures {
  readonly objects: ObjectId[];
  readonly outcomes: Outcome[];
  /**
   * The number of objects for which the constraint needs a derived feature or operation that has no OCL implementation.
   */
  uncheckedCount: number;
  /**
   * The error for the first object on which the constraint needed a derived feature or operation that has no OCL
   * implementation. It names that feature or operation.
   */
  missingValue?: MissingValueError;
}

export function collectFailures(predicate: CompiledFunction, objects: readonly ObjectId[]): Failures {
  const failures: Failures = { objects: [], outcomes: [], uncheckedCount: 0, missingValue: undefined };
  for (let index = 0; index < objects.length; index++) {
    let outcome: Outcome;
    try {
      outcome = predicate(objects[index]);
    } catch (error) {
      const resumed = resumeEvaluation(error, predicate, objects[index]);
      if (resumed instanceof MissingValueError) {
        failures.uncheckedCount++;
        failures.missingValue ??= resumed;
        continue;
      }
      outcome = resumed;
    }
    if (outcome === true) continue;
    failures.objects.push(objects[index]);
    failures.outcomes.push(outcome);
  }
  return failures;
}

// Handles an `error` thrown by `predicate(object)`. Generated code throws when a recursion nears the stack limit; that
// evaluation is completed here. This is a separate function because a closure in the caller's loop would make V8
// allocate the captured variables in every iteration.
function resumeEvaluation(error: unknown, predicate: CompiledFunction, object: ObjectId): Outcome | MissingValueError {
  if (error instanceof MissingValueError) return error;
  return catchMissingValue(() => resumeDeferredCalls(error, () => predicate(object)));
}

/**
 * Returns the objects on which `rule` is evaluated. An existential rule (`C.allInstances()->exists(...)`) does not read
 * `self`, so it is evaluated once, on a placeholder object. If the inputs include no instance file, such a rule is
 * skipped: the result is empty.
 */
export function getContextObjects(
  session: Session,
  rule: Pick<Rule, 'context' | 'isExistential'>,
): readonly ObjectId[] {
  const { state } = session;
  if (rule.isExistential) return state.data.documents.some(({ role }) => role === 'named') ? [EXISTENTIAL_SUBJECT] : [];
  const extent = session.getExtent(rule.context).items as readonly ObjectId[];
  return areAllObjectsValidated(state) ? extent : extent.filter((object) => isValidated(state, object));
}

export function createConstraintResult(
  rule: Rule,
  counts: Pick<ConstraintResult, 'checked' | 'failed' | 'ms'>,
): ConstraintResult {
  const position = rule.location && getPosition(rule.location);
  return { name: rule.name, ...counts, source: rule.source, file: position?.file, line: position?.line };
}

export function createUncheckedConstraint(
  { name, location }: Pick<Rule, 'name' | 'location'>,
  cause: string | MissingValueError,
): UncheckedConstraint {
  const position = location && getPosition(location);
  const details = typeof cause === 'string' ? { reason: cause } : { reason: cause.reason, missingMember: cause.member };
  return { name, ...details, file: position?.file, line: position?.line };
}

/**
 * Checks `rule` on every instance of its context class. An object is skipped if the rule needs a derived feature or
 * operation that has no OCL implementation. Throws an `OclError` if the evaluation is aborted, as by a timeout.
 */
export function checkInvariant(
  session: Session,
  rule: Rule,
  options: CheckOptions,
  policy: FindingPolicy,
): InvariantOutcome {
  const { limit = Infinity, timeout, profile } = options;
  const indexes = new Set<string>();
  const profilingSession = profile ? getProfilingSession(session) : undefined;
  if (profilingSession) profilingSession.onIndex = (description) => indexes.add(description);
  profilingSession?.counters.fill(0);
  const ruleSession = profilingSession ?? session;
  const start = performance.now();
  const contextObjects = getContextObjects(session, rule);
  const findFailures = (): Failures =>
    collectFailures(
      contextObjects.length > 0 ? ruleSession.linkFunction(getRuleFunction(rule)!) : () => true,
      contextObjects,
    );
  const { objects, outcomes, uncheckedCount, missingValue } = runEvaluation(ruleSession, findFailures, timeout);
  const ms = performance.now() - start;
  const createSubject = (index: number): FindingSubject => ({
    rule: rule.name,
    state: session.state,
    object: rule.isExistential ? undefined : objects[index],
  });
  const sortedIndexes = sortIndexesByFileOrder(session, objects);
  const failedIndexes = policy.isSuppressed
    ? sortedIndexes.filter((index) => !policy.isSuppressed!(createSubject(index)))
    : sortedIndexes;
  const unchecked = missingValue && createUncheckedConstraint(rule, missingValue);
  const checked = contextObjects.length - uncheckedCount;
  const counts = createConstraintResult(rule, { checked, failed: failedIndexes.length, ms });
  const result = profilingSession
    ? { ...counts, indexes: [...indexes], quadraticLoops: profilingSession.listQuadraticLoops() }
    : counts;
  if (failedIndexes.length === 0) return { result, unchecked, violations: [], severity: 'info' };

  const evaluate = <T>(evaluation: () => T): T => runEvaluation(session, evaluation, timeout);
  const factory = evaluate(() => new ViolationFactory(session, rule, options.explain));
  const createViolation = (index: number): Violation => {
    const violation = factory.createViolation(outcomes[index], objects[index]);
    const fingerprint = policy.computeFingerprint?.(createSubject(index));
    return fingerprint ? { ...violation, ...{ fingerprint } } : violation;
  };
  const severities = evaluate(() => new Set(failedIndexes.map((index) => factory.computeSeverity(objects[index]))));
  const violations = createViolationList(Math.min(limit, failedIndexes.length), (first, end) =>
    evaluate(() => failedIndexes.slice(first, end).map(createViolation)),
  );
  return { result, unchecked, violations, severity: findHighestSeverity(severities)! };
}

/** Returns the indexes of `objects`, sorted by document and line. */
export function sortIndexesByFileOrder({ state }: Session, objects: readonly ObjectId[]): number[] {
  if (objects.length === 1) return [0];
  const [documents, lines] = [SYSTEM.document, SYSTEM.line].map((format) => state.getColumn(format) as Int32Array[]);
  const keys = new Float64Array(objects.length);
  const indexes = new Array<number>(objects.length);
  let isSorted = true;
  for (let index = 0; index < objects.length; index++) {
    const page = getPageIndex(objects[index]);
    const slot = getSlot(objects[index]);
    // Line 0 marks an object that an edit created. It is sorted after the loaded objects of its document.
    keys[index] = documents[page][slot] * 2 ** 32 + (lines[page][slot] || 2 ** 31);
    indexes[index] = index;
    if (index > 0 && keys[index] <= keys[index - 1]) isSorted = false;
  }
  return isSorted ? indexes : indexes.sort((a, b) => keys[a] - keys[b] || objects[a] - objects[b]);
}

/** Creates the error for a rule whose evaluation threw `error`. */
export function createEvaluationProblem(rule: Rule, error: OclError): Problem {
  const cause = error.problems[0]?.message ?? 'It uses a definition that has a syntax error.';
  const message = `${rule.name} could not be checked. ${cause}`;
  return error instanceof HostFunctionError && error.problems[0].file
    ? { ...error.problems[0], message }
    : createProblem(rule.location, message);
}
