import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { formatCount } from '../../../engine/reporting/text-formatting.js';
import { groupBy } from '../../../engine/validation/group-by.js';
import type { Finding } from '../../../engine/validation/report.js';
import type { Model } from '../../../model/model.js';
import { getCore, getLoadSummary } from '../../../model/model-core.js';
import { documentService, queryService } from '../../../tools/language-service/model-services.js';
import {
  toDiagnostic,
  type Completions,
  type Diagnostic,
  type Hover,
  type LanguageService,
} from '../../../tools/language-service/service.js';
import type { Step } from '../../../tools/model-checker/explore.js';
import { findDeclaredRules } from '../../../tools/model-checker/prepare.js';
import { buildClassDiagram } from '../diagrams/class-diagram.js';
import type { Diagram } from '../diagrams/diagram.js';
import type { NeighborhoodOptions } from '../diagrams/neighborhood.js';
import { buildObjectDiagram } from '../diagrams/object-diagram.js';
import { findModelObject, findObjectByName } from '../objects.js';
import type { Edit, EditRecord, Project, ProjectChange, ProjectState } from '../project.js';
import { loadChangedProject, type ChangeSummary } from './change-project.js';
import { getClassDetails, type ClassDetails } from './class-details.js';
import { EditHistory, type EditResult } from './edit-history.js';
import {
  exploreStateSpace,
  type ExplorationRequest,
  type ExplorationSummary,
  type ExploredSpace,
} from './exploration.js';
import { explainInvariantViolation, explainStructuralFinding, type FindingExplanation } from './finding-explanation.js';
import { applyDrafts, loadModel, type DraftConflict } from './load-project.js';
import { mountProject } from './memory-host.js';
import { getObjectDetails, type LinkPage, type ObjectDetails } from './object-details.js';
import { buildOutline, type Outline } from './outline.js';
import type { Progress } from './progress.js';
import { runQuery, type QueryResult } from './query.js';
import { saveModel, type SaveResult } from './save-model.js';
import { searchObjects, type SearchResult } from './search.js';
import { listRejectedValueFindings } from './unloaded-values.js';
import { summarizeReport, type ValidationSummary } from './validation-summary.js';

/** What an editor contains: an OCL document, a query with an optional `self`, or a temporal property. */
export type EditorSubject = { readonly document: string } | { readonly self?: number } | { readonly temporal: true };

/**
 * The RPC methods that the page can call. It runs in the worker; arguments and results must be structured-cloneable.
 */
export class WorkbenchService {
  #currentHistory: EditHistory | undefined;
  #project: Project = { files: [] };
  #draftConflicts: ReadonlyMap<string, DraftConflict> = new Map();
  #exploration: ExploredSpace | undefined;
  readonly #reportProgress: (progress: Progress) => void;

  constructor(reportProgress: (progress: Progress) => void) {
    this.#reportProgress = reportProgress;
  }

  get #history(): EditHistory {
    if (!this.#currentHistory) throw new OclError({ message: 'The model could not be opened.' });
    return this.#currentHistory;
  }

  get #exploredSpace(): ExploredSpace {
    if (!this.#exploration) throw new OclError({ message: 'The explored states are gone. Explore again.' });
    return this.#exploration;
  }

  get #conflictErrors(): Problem[] {
    return Array.from(this.#draftConflicts.values(), ({ error }) => error);
  }

  get #model(): Model {
    return this.#history.model;
  }

  /** Loads a project and replays its edits, to restore the state of another worker. */
  async openProject(state: ProjectState): Promise<void> {
    const history = new EditHistory(await loadModel(state, this.#reportProgress));
    for (const record of state.edits) history.replayEdit(record);
    [this.#currentHistory, this.#project] = [history, state.project];
    await this.applyDrafts(state);
  }

  /**
   * Opens the project `state` with the files of `change` added or removed. The previous model stays open if this
   * throws, or if `acceptsLosses` is false and the change would discard model edits or text entered in the OCL editor.
   * The result has an `outline` only if the changed project was opened.
   */
  async changeProject(
    state: ProjectState,
    change: ProjectChange,
    acceptsLosses: boolean,
  ): Promise<ChangeSummary & { outline?: Outline }> {
    const previousProject = this.#project;
    try {
      const openModel = this.#currentHistory?.initialModel;
      const { history, ...summary } = await loadChangedProject(state, change, openModel, this.#reportProgress);
      if (!history || (summary.losses.length > 0 && !acceptsLosses)) return summary;
      [this.#currentHistory, this.#project] = [history, summary.state!.project];
      await this.applyDrafts(summary.state!);
      return { ...summary, outline: this.getOutline() };
    } finally {
      if (this.#project === previousProject) await mountProject(previousProject);
    }
  }

  /**
   * Loads `state.drafts`, the OCL texts typed but not yet applied. `state` must be the open project. Returns the names
   * of the documents whose draft conflicts with the model's edits.
   */
  async applyDrafts(state: ProjectState): Promise<string[]> {
    const { history, conflicts } = await applyDrafts(this.#history, state, this.#reportProgress);
    [this.#currentHistory, this.#draftConflicts, this.#exploration] = [history, conflicts, undefined];
    return [...conflicts.keys()];
  }

  /** Returns the number of errors in each file that has any, by file name. */
  countFileErrors(): Map<string | undefined, number> {
    const core = getCore(this.#model);
    const errors = [...getLoadSummary(core).errors, ...core.engine.registry.collectErrors(), ...this.#conflictErrors];
    return new Map(
      Array.from(
        groupBy(errors, ({ file }) => file),
        ([file, { length }]) => [file, length],
      ),
    );
  }

  prepareForEdits(): void {
    this.#reportProgress({ text: 'Preparing for edits' });
    this.#history.prepareForEdits();
  }

  applyEdit(edit: Edit): EditResult {
    return this.#history.applyEdit(edit);
  }

  replayEdit(record: EditRecord): EditResult {
    return this.#history.replayEdit(record);
  }

  undoEdit(): void {
    this.#history.undoEdit();
  }

  getOutline(): Outline {
    return buildOutline(this.#model);
  }

  validateModel(): ValidationSummary {
    this.#reportProgress({ text: 'Checking the rules' });
    const report = this.#history.getReport();
    const errors = [...this.#conflictErrors, ...report.errors];
    const valid = report.valid && errors.length === 0;
    return summarizeReport({ ...report, valid, errors }, listRejectedValueFindings(this.#model));
  }

  /**
   * Explains the violation `finding` on the current model. `finding` identifies its object by name, which an edit may
   * change, so pass the object's ID as `resolvedObject` once it is known.
   */
  explainFinding(finding: Finding, rule?: string, resolvedObject?: number): FindingExplanation {
    const model = this.#model;
    const object = resolvedObject ?? findObjectByName(getCore(model).state, finding.object, finding.line);
    if (object === undefined || !getCore(model).state.has(object)) return { involvedObjects: [] };
    if (rule !== undefined) return explainInvariantViolation(model, object, rule);
    const findings = [...listRejectedValueFindings(model), ...this.#history.getReport().structural];
    return explainStructuralFinding(model, object, finding, findings);
  }

  getObjectDetails(object: number, pages: ReadonlyMap<string, LinkPage>): ObjectDetails | null {
    return getObjectDetails(this.#model, object, pages);
  }

  getClassDetails(classId: number): ClassDetails {
    const { registry } = getCore(this.#model).engine;
    return getClassDetails(registry, registry.metamodel.classes[classId]);
  }

  searchObjects(text: string, classId?: number): SearchResult {
    return searchObjects(this.#model, text, classId);
  }

  runQuery(text: string, self?: number): QueryResult {
    return runQuery(this.#model, text, self);
  }

  saveModel(): Promise<SaveResult> {
    return saveModel(this.#history, this.#project);
  }

  buildClassDiagram(hiddenClassIds: ReadonlySet<number>, focusClassId?: number): Diagram {
    return buildClassDiagram(getCore(this.#model).workspace, hiddenClassIds, focusClassId);
  }

  buildObjectDiagram(options: NeighborhoodOptions): Diagram {
    return buildObjectDiagram(this.#model, options);
  }

  listTransitionRules(): string[] {
    return findDeclaredRules(this.#model).names;
  }

  async exploreStateSpace(request: ExplorationRequest): Promise<ExplorationSummary> {
    this.#exploration = await exploreStateSpace(this.#model, request, ({ states }) =>
      this.#reportProgress({ text: `Exploring: ${formatCount(states, 'state')}` }),
    );
    return this.#exploration.buildSummary();
  }

  buildStateDiagram(state: number, hiddenClassIds: ReadonlySet<number>): Diagram {
    return this.#exploredSpace.buildStateDiagram(state, hiddenClassIds);
  }

  buildStepDiagram(path: readonly Step[], stepCount: number, hiddenClassIds: ReadonlySet<number>): Diagram {
    return this.#exploredSpace.buildStepDiagram(path, stepCount, hiddenClassIds);
  }

  getDiagnostics(subject: EditorSubject, text: string): Diagnostic[] {
    const diagnostics = this.#getLanguageService(subject).diagnostics(text);
    const conflict = 'document' in subject ? this.#draftConflicts.get(subject.document) : undefined;
    if (conflict?.text !== text) return diagnostics;
    return [...diagnostics, toDiagnostic(conflict.error, 'error', { name: '', text })];
  }

  getCompletions(subject: EditorSubject, text: string, offset: number): Completions {
    return this.#getLanguageService(subject).completions(text, offset);
  }

  getHover(subject: EditorSubject, text: string, offset: number): Hover | undefined {
    return this.#getLanguageService(subject).hover(text, offset);
  }

  formatText(subject: EditorSubject, text: string): Promise<string> {
    return this.#getLanguageService(subject).formatted(text);
  }

  #getLanguageService(subject: EditorSubject): LanguageService {
    const model = this.#model;
    if ('document' in subject) return documentService(model, subject.document);
    const temporal = 'temporal' in subject;
    const self = temporal
      ? getCore(model).state.data.documents.find(({ role }) => role === 'named')?.roots[0]
      : subject.self;
    return queryService(model, { temporal, self: findModelObject(getCore(model).state, self) });
  }
}
