import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { Report } from '../../../engine/validation/report.js';
import type { IncrementalChecker } from '../../../model/incremental-checker.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import type { Edit, EditRecord } from '../project.js';
import { createEditRecord, resolveEditRecord } from './edit-records.js';
import { createEditedModel } from './edits.js';
import type { CallOutcome } from './operation-calls.js';
import { MAX_FINDINGS_PER_RULE } from './validation-summary.js';

export interface EditResult {
  /**
   * The edit in the form that can be replayed after a reload. Absent for an operation call that violated a pre- or
   * postcondition or changed nothing.
   */
  readonly record?: EditRecord;
  readonly createdObject?: number;
  readonly callOutcome?: CallOutcome;
}

/** The loaded model, its version after each edit, and the validation report for the latest version. */
export class EditHistory {
  private readonly models: Model[];
  private checker: IncrementalChecker | undefined;
  private lastValidation: { model: Model; report: Report } | undefined;

  constructor(readonly initialModel: Model) {
    this.models = [initialModel];
  }

  get model(): Model {
    return this.models.at(-1)!;
  }

  applyEdit(edit: Edit): EditResult {
    const { model, createdObject, callOutcome } = createEditedModel(this.model, edit);
    if (callOutcome && model === this.model) return { callOutcome };
    const targetFile = createdObject === undefined ? undefined : getCore(model).state.getDocument(createdObject).name;
    const record = createEditRecord(this.model, edit, targetFile);
    this.models.push(model);
    return { record, createdObject, callOutcome };
  }

  /** Applies a recorded edit. Throws an `OclError` if it does not apply to the current model. */
  replayEdit(record: EditRecord): EditResult {
    const { model, createdObject, callOutcome } = createEditedModel(this.model, resolveEditRecord(this.model, record));
    const failedCondition = callOutcome?.conditions.find(({ failure }) => failure !== undefined);
    if (failedCondition) throw new OclError({ message: `An earlier call would violate ${failedCondition.name}.` });
    this.models.push(model);
    return { record, createdObject };
  }

  undoEdit(): void {
    if (this.models.length > 1) this.models.pop();
  }

  /**
   * Creates the incremental checker, which revalidates only what an edit affects. Creating it takes as long as several
   * full validations, so it is deferred until an edit is likely.
   */
  prepareForEdits(): void {
    // Creating the incremental checker evaluates every constraint, and would hang on one that does not terminate. Wait
    // until an ordinary validation (`lastValidation`) has finished, which shows that the constraints terminated.
    if (this.lastValidation) this.checker ??= this.model.incremental({ limit: MAX_FINDINGS_PER_RULE });
  }

  getReport(): Report {
    const { model } = this;
    if (this.lastValidation?.model !== model) {
      this.prepareForEdits();
      this.lastValidation = {
        model,
        report: this.checker?.update(model) ?? model.validate({ limit: MAX_FINDINGS_PER_RULE }),
      };
    }
    return this.lastValidation.report;
  }
}
