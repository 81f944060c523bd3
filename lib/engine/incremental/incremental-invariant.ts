import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import type { Outcome } from '../../../metamodel/values.js';
import { runWithDeepRecursion } from '../../ocl/runtime/deep-recursion.js';
import type { Rule } from '../constraints/constraint-registry.js';
import { catchMissingValue, MissingValueError } from '../constraints/missing-values.js';
import type { Session } from '../evaluation/session.js';
import {
  createConstraintResult,
  createUncheckedConstraint,
  getContextObjects,
  sortIndexesByFileOrder,
  type CheckOptions,
} from '../validation/invariants.js';
import type { ConstraintResult, UncheckedConstraint, Violation } from '../validation/report.js';
import { getRuleFunction } from '../validation/rule-functions.js';
import { isValidated } from '../validation/validated-objects.js';
import { ViolationFactory } from '../validation/violation-factory.js';
import { CellTable } from './dependency-graph.js';
import { isInExtent, type Recorder } from './recorder.js';

/** Keeps the set of objects that violate one invariant up to date as the model is edited. */
export class IncrementalInvariant {
  result: ConstraintResult;
  private readonly failures = new Map<ObjectId, Outcome>();
  /** The objects whose violation has severity `error`. */
  private readonly errorObjects = new Set<ObjectId>();
  /**
   * The objects that could not be checked because the rule needs a derived feature or operation that has no OCL
   * implementation, each with the error that names that member.
   */
  private readonly missingValues = new Map<ObjectId, MissingValueError>();
  private readonly cells: CellTable;
  private stale: ObjectId[];
  private checked: number;

  constructor(
    private readonly recorder: Recorder,
    readonly rule: Rule,
  ) {
    this.cells = new CellTable(recorder.graph, (object) => this.stale.push(object), true);
    this.stale = [...getContextObjects(recorder.session, rule)];
    this.checked = this.stale.length;
    this.result = createConstraintResult(rule, { checked: this.checked, failed: 0, ms: 0 });
  }

  get hasErrors(): boolean {
    return this.errorObjects.size > 0;
  }

  /**
   * The entry for `Report.unchecked` if, for at least one object, the rule needs a derived feature or operation that
   * has no OCL implementation.
   */
  get unchecked(): UncheckedConstraint | undefined {
    if (this.missingValues.size === 0) return undefined;
    let first = Infinity;
    for (const object of this.missingValues.keys()) first = Math.min(first, object);
    return createUncheckedConstraint(this.rule, this.missingValues.get(first)!);
  }

  /**
   * Updates whether the invariant is checked on `object`, after `object` was created, destroyed or moved to another
   * document. A move matters because only the objects in input documents are validated.
   */
  updateApplicability(object: ObjectId, before: State, after: State): void {
    const change = Number(this.appliesTo(after, object)) - Number(this.appliesTo(before, object));
    this.checked += change;
    if (change !== 0) this.stale.push(object);
  }

  /** Re-evaluates the invariant on the objects whose result an edit may have changed, and returns their number. */
  recheck(): number {
    const { stale, checked, result } = this;
    if (stale.length === 0) {
      if (result.ms > 0) this.result = { ...result, ms: 0 };
      return 0;
    }
    const start = performance.now();
    const { session } = this.recorder;
    const evaluateRule = session.linkFunction(getRuleFunction(this.rule)!);
    let violationFactory: ViolationFactory | undefined;
    const checkObject = (object: ObjectId): void => {
      const outcome = catchMissingValue(() => evaluateRule(object));
      if (outcome === true) return;
      if (outcome instanceof MissingValueError) return void this.missingValues.set(object, outcome);
      this.failures.set(object, outcome);
      violationFactory ??= new ViolationFactory(session, this.rule);
      // Evaluate the message now, so that an error in it is raised by the update and not when violations are listed.
      violationFactory.computeMessage(object);
      if (violationFactory.computeSeverity(object) === 'error') this.errorObjects.add(object);
    };
    const checkWithDeepRecursion = (object: ObjectId): void => runWithDeepRecursion(() => checkObject(object));
    for (const object of stale) {
      if (this.failures.delete(object)) this.errorObjects.delete(object);
      this.missingValues.delete(object);
      if (this.appliesTo(session.state, object)) this.cells.computeCell(object, checkWithDeepRecursion);
      else this.cells.clearReads(object);
    }
    this.stale = [];
    this.result = {
      ...result,
      checked: checked - this.missingValues.size,
      failed: this.failures.size,
      ms: performance.now() - start,
    };
    return stale.length;
  }

  /**
   * Lists the violations. `session` must be a plain `Session` of the current state, not a `RecordingSession`, so that
   * computing messages adds nothing to the dependency graph.
   */
  listViolations(session: Session, { limit = Infinity, explain }: CheckOptions): Violation[] {
    if (this.failures.size === 0 || limit === 0) return [];
    const [objects, violationFactory] = [[...this.failures.keys()], new ViolationFactory(session, this.rule, explain)];
    const reportedIndexes = sortIndexesByFileOrder(session, objects).slice(0, limit);
    return reportedIndexes.map((index) =>
      violationFactory.createViolation(this.failures.get(objects[index]), objects[index]),
    );
  }

  private appliesTo(state: State, object: ObjectId): boolean {
    if (this.rule.isExistential) return true;
    return isInExtent(state, object, this.rule.context) && isValidated(state, object);
  }
}
