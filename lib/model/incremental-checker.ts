import { IncrementalValidation } from '../engine/incremental/incremental-validation.js';
import { addCallResults } from '../engine/validation/call-results.js';
import type { CheckOptions } from '../engine/validation/invariants.js';
import type { Report } from '../engine/validation/report.js';
import { ignoreOclError } from '../ocl/runtime/errors.js';
import { getCore, getLoadSummary } from './model-core.js';

/** The part of `Model` that the checker uses. */
interface ValidatableModel {
  validate(options?: CheckOptions): Report;
}

/** Options of `model.incremental`. */
export type IncrementalOptions = Pick<CheckOptions, 'limit' | 'explain' | 'only' | 'ignore'>;

/** Validates successive states of a model, and re-evaluates only what the changes between them can affect. */
export class IncrementalChecker {
  readonly #options: IncrementalOptions;
  #validation: IncrementalValidation | undefined;
  #report: Report;

  /** @internal */
  constructor(model: ValidatableModel, options: IncrementalOptions) {
    this.#options = options;
    this.#report = this.update(model);
  }

  /** The report of the most recent model. */
  get report(): Report {
    return this.#report;
  }

  /** The number of invariant evaluations in the last update. */
  get evaluations(): number {
    return this.#validation?.evaluations ?? this.#report.constraints.reduce((sum, { checked }) => sum + checked, 0);
  }

  /**
   * Validates `model`: incrementally if edits connect it to the model of the previous call, and otherwise in full.
   * @param model - The next model.
   * @returns The same report as `model.validate()`.
   */
  update(model: ValidatableModel): Report {
    let validation = this.#validation;
    this.#validation = undefined;
    const { engine, state, session } = getCore(model);
    try {
      if (validation?.registry === engine.registry && validation.canMoveTo(state)) validation.moveTo(state);
      else validation = new IncrementalValidation(session, engine.registry, this.#options);
    } catch (error) {
      ignoreOclError(error);
      // Evaluating a constraint threw an `OclError`, for example on unbounded recursion. Fall back to a full
      // validation, whose report names the constraint and the cause.
      return (this.#report = model.validate(this.#options));
    }
    this.#validation = validation;
    return (this.#report = this.#createReport(model, validation));
  }

  /**
   * Creates a report for `model` whose `violations` and `structural` lists are read from `validation` on first access.
   * If a later `update` has advanced `validation` to a newer model before that access, the lists come from a full
   * validation of `model` instead.
   */
  #createReport(model: ValidatableModel, validation: IncrementalValidation): Report {
    const { valid, objects, constraints, unchecked, errors, warnings, timings } = validation.createSummary(
      getLoadSummary(getCore(model)),
    );
    const options = this.#options;
    let full: Report | undefined;
    let violations: Report['violations'] | undefined;
    let structural: Report['structural'] | undefined;
    const getFullReportIfOutdated = (): Report | undefined =>
      this.#report === report ? undefined : (full ??= model.validate(options));
    const report: Report = {
      valid,
      objects,
      constraints,
      get violations() {
        return (violations ??=
          getFullReportIfOutdated()?.violations ?? validation.listViolations(getCore(model).session, options));
      },
      get structural() {
        return (structural ??=
          getFullReportIfOutdated()?.structural ?? validation.listStructuralErrors(getCore(model).session));
      },
      unchecked,
      errors,
      warnings,
      timings,
    };
    // Set `#report` before calling `addCallResults`, which may read `report.violations`. That getter treats any report
    // other than `#report` as outdated and runs a full validation.
    this.#report = report;
    return addCallResults(report, getCore(model).workspace.callResults, options);
  }
}
