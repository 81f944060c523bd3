import { OCL_ELEMENT } from '../../../metamodel/conformance.js';
import { findChangedColumns, hasCompatiblePages } from '../../../metamodel/state/diff.js';
import { isSameLineage } from '../../../metamodel/state/lineage.js';
import { SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import type { ConstraintRegistry } from '../constraints/constraint-registry.js';
import { runEvaluation } from '../evaluation/run-evaluation.js';
import { Session } from '../evaluation/session.js';
import { checkInvariant, hasResult, type CheckOptions, type InvariantOutcome } from '../validation/invariants.js';
import type { Report } from '../validation/report.js';
import {
  collectStaticErrors,
  collectUncheckedConstraints,
  collectUncheckedFeatures,
  countValidatedObjects,
  getWellTypedInvariants,
  isMetamodelRule,
  type LoadSummary,
} from '../validation/validate.js';
import { areAllObjectsValidated, findNewlyIncludedOrExcluded, isValidated } from '../validation/validated-objects.js';
import { getIncompleteRules } from '../validation/verdict.js';
import { IncrementalInvariant } from './incremental-invariant.js';
import { IncrementalStructure } from './incremental-structure.js';
import { isInExtent, Recorder } from './recorder.js';

/** A validation `Report` without its lists of violations and structural faults, which can grow with the model. */
export type Summary = Omit<Report, 'violations' | 'structural'>;

const countIfValidated = (state: State, object: ObjectId): number =>
  Number(isInExtent(state, object, OCL_ELEMENT) && isValidated(state, object));

/**
 * The validation result of one state of a model. `moveTo` updates it to an edited version of that state, re-evaluating
 * only what the edits affect. An instance must be discarded after it throws an `OclError`.
 */
export class IncrementalValidation {
  /** The number of invariant evaluations in the last update. */
  evaluations = 0;
  private readonly recorder: Recorder;
  private readonly invariants: readonly IncrementalInvariant[];
  private readonly structure: IncrementalStructure;
  private readonly staticResults: Pick<Report, 'errors' | 'warnings' | 'unchecked'>;
  /**
   * The results of rules such as `context EClass inv: ...`, which are checked on the loaded `.ecore` files. Edits
   * change only instances, so these are computed once.
   */
  private readonly metamodelOutcomes: readonly InvariantOutcome[];
  private uncheckedFeatures: Report['unchecked'];
  private objects: number;
  private structureMs: number;
  private checkMs: number;

  constructor(
    { program, state }: Session,
    readonly registry: ConstraintRegistry,
    private readonly options: CheckOptions,
  ) {
    this.staticResults = {
      errors: collectStaticErrors(registry, options),
      warnings: registry.getDistinctWarnings(),
      unchecked: collectUncheckedConstraints(registry, options),
    };
    const start = performance.now();
    const recorder = (this.recorder = new Recorder(program, state));
    this.objects = countValidatedObjects(state);
    this.uncheckedFeatures = collectUncheckedFeatures(state, registry, options);
    const rules = getWellTypedInvariants(registry, options);
    this.invariants = rules.map((rule) => new IncrementalInvariant(recorder, rule));
    this.metamodelOutcomes = rules
      .filter((rule) => isMetamodelRule(rule, registry))
      .map((rule) => checkInvariant(new Session(program, registry.getMetamodelState!()), rule, options, {}));
    runEvaluation(recorder.session, () => this.recheckInvariants());
    this.checkMs = performance.now() - start;
    this.structure = new IncrementalStructure(recorder, registry.members);
    this.structureMs = performance.now() - start - this.checkMs;
  }

  /** Whether `state` uses the same object ids as the current state, so that `moveTo` can reuse the results. */
  canMoveTo(state: State): boolean {
    const current = this.recorder.session.state;
    return (
      isSameLineage(current, state) &&
      hasCompatiblePages(current, state) &&
      state.data.pages.length >= current.data.pages.length
    );
  }

  moveTo(after: State): void {
    const start = performance.now();
    const before = this.recorder.session.state;
    const changes = findChangedColumns(before, after);
    const moves = changes.filter(({ format }) => format === SYSTEM.alive || format === SYSTEM.document);
    const containerChange = changes.find(({ format }) => format === SYSTEM.container);
    if (containerChange && !areAllObjectsValidated(after))
      moves.push({ ...containerChange, objects: findNewlyIncludedOrExcluded(before, after, containerChange.objects) });
    const moved = moves.length === 0 ? [] : [...new Set(moves.flatMap(({ objects }) => objects))];
    if (moved.length > 0) this.uncheckedFeatures = collectUncheckedFeatures(after, this.registry, this.options);
    for (const object of moved) {
      this.objects += countIfValidated(after, object) - countIfValidated(before, object);
      for (const invariant of this.invariants) invariant.updateApplicability(object, before, after);
    }
    runEvaluation(this.recorder.session, () => {
      this.recorder.moveTo(after, changes);
      this.recheckInvariants();
    });
    this.checkMs = performance.now() - start;
    this.structure.recheck(before, changes, moved);
    this.structureMs = performance.now() - start - this.checkMs;
  }

  createSummary({ errors, warnings, loadMs }: LoadSummary): Summary {
    const { staticResults, invariants, structure, objects, structureMs, checkMs } = this;
    const allErrors = [...errors, ...staticResults.errors];
    const outcomes = [
      ...invariants.filter(({ rule, result }) => result.checked > 0 || !isMetamodelRule(rule, this.registry)),
      ...this.metamodelOutcomes,
    ];
    const unchecked = [
      ...staticResults.unchecked,
      ...this.uncheckedFeatures,
      ...outcomes.flatMap((outcome) => outcome.unchecked ?? []),
    ];
    const hasErrorViolation =
      invariants.some(({ hasErrors }) => hasErrors) ||
      this.metamodelOutcomes.some(({ severity }) => severity === 'error');
    return {
      valid:
        allErrors.length === 0 &&
        structure.isValid &&
        !hasErrorViolation &&
        getIncompleteRules({ unchecked }).length === 0,
      objects,
      constraints: outcomes.filter(hasResult).map(({ result }) => result),
      unchecked,
      errors: allErrors,
      warnings: [...warnings, ...staticResults.warnings],
      timings: { loadMs, compileMs: 0, structureMs, checkMs },
    };
  }

  /**
   * Lists the violations. `session` must be a plain `Session` of the current state, not a `RecordingSession`, so that
   * computing messages adds nothing to the dependency graph.
   */
  listViolations(session: Session, options: CheckOptions): Report['violations'] {
    return runEvaluation(session, () => [
      ...this.invariants.flatMap((invariant) => invariant.listViolations(session, options)),
      ...this.metamodelOutcomes.flatMap(({ violations }) => [...violations]),
    ]);
  }

  listStructuralErrors(session: Session): Report['structural'] {
    return this.structure.listErrors(session);
  }

  private recheckInvariants(): void {
    this.evaluations = this.invariants.reduce((sum, invariant) => sum + invariant.recheck(), 0);
  }
}
