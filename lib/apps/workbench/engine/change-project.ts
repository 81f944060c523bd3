// Adds files to and removes files from the workbench's project as a transaction: the changed project is loaded and
// checked before it replaces the open one.
import { captureProblems, OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { formatCount } from '../../../engine/reporting/text-formatting.js';
import { expandInputs } from '../../../io/formats/resolve-inputs.js';
import type { Model } from '../../../model/model.js';
import { getCore, getLoadSummary } from '../../../model/model-core.js';
import { getTypedTexts, type EditRecord, type ProjectChange, type ProjectState } from '../project.js';
import { EditHistory } from './edit-history.js';
import { loadModel, type ProgressListener } from './load-project.js';
import { isMissingFileProblem } from './memory-host.js';
import { mergeFiles } from './merge-files.js';
import { getRejectedValues } from './unloaded-values.js';

export interface ChangeSummary {
  /** The changed project. Absent if the change adds and removes nothing. */
  readonly state?: ProjectState;
  /** Describes the model edits and the OCL editor texts that the project change discards, as in `2 edits of m.xmi`. */
  readonly losses: readonly string[];
  /** The errors of the files that could not be added to the project. */
  readonly errors: readonly Problem[];
  readonly warnings: readonly Problem[];
}

/**
 * Loads the project `state` with the files of `change` added or removed, and leaves its files in the in-memory file
 * system. If a model is already open (`openModel`), throws an `OclError` when an added file fails to load, so that the
 * caller can keep that model.
 */
export async function loadChangedProject(
  state: ProjectState,
  change: ProjectChange,
  openModel: Model | undefined,
  onProgress: ProgressListener,
): Promise<ChangeSummary & { history?: EditHistory }> {
  const { files, newNames, outdatedNames, errors, warnings } = await mergeFiles(state.project, change);
  const isUnchanged = openModel ? newNames.size + outdatedNames.size === 0 : files.length === 0;
  if (isUnchanged) return { losses: [], errors, warnings };
  // Discard the text typed in the OCL editor for a document if its file was removed or replaced (`outdatedNames`), or
  // if a file with its name was added (`newNames`). The latter covers a document created in the editor, which had no
  // file.
  const isTextOutdated = (name: string): boolean => outdatedNames.has(name) || newNames.has(name);
  const omitOutdated = (texts: ReadonlyMap<string, string>): Map<string, string> =>
    new Map([...texts].filter(([name]) => !isTextOutdated(name)));
  const newState = {
    ...state,
    project: { ...state.project, files },
    documents: omitOutdated(state.documents),
    drafts: omitOutdated(state.drafts),
  };
  const history = new EditHistory(await loadModel(newState, onProgress));
  if (openModel && newNames.size > 0) assertAcceptable(history.model, newState, newNames, openModel);
  const edits = replayApplicableEdits(history, state.edits, outdatedNames);
  const lostEdits = state.edits.filter((record) => !edits.has(record));
  const editedNames = [...new Set(lostEdits.flatMap(({ fileNames }) => fileNames))].join(', ');
  const losses = [
    ...(lostEdits.length > 0 ? [`${formatCount(lostEdits.length, 'edit')} of ${editedNames}`] : []),
    ...[...getTypedTexts(state).keys()].filter(isTextOutdated).map((name) => `the text typed in ${name}`),
  ];
  return { state: { ...newState, edits: [...edits] }, history, losses, errors, warnings };
}

/**
 * Returns the load errors of `model`, except those about an invalid feature value, which the user can repair by editing
 * the object.
 */
function listFatalErrors(model: Model): Problem[] {
  return model.errors.filter((error) => !getRejectedValues(model).has(error));
}

/**
 * Throws an `OclError` if `model`, the model after a project change, has load errors that editing cannot repair. If
 * `openModel`, the model before the change, already had such errors, only errors in the added files `newNames` count.
 * Errors that a missing metamodel file may have caused never count.
 */
function assertAcceptable(
  model: Model,
  { project }: ProjectState,
  newNames: ReadonlySet<string>,
  openModel: Model,
): void {
  const inputs = expandInputs(
    project.files.map(({ name }) => name),
    [],
  );
  const metamodelNames = new Set<string | undefined>(
    inputs.filter(({ format }) => format.role === 'metamodel' || format.role === 'mixed').map(({ name }) => name),
  );
  const isMetamodelIncomplete =
    metamodelNames.size === 0 ||
    getLoadSummary(getCore(model)).errors.some(
      (error) => metamodelNames.has(error.file) && isMissingFileProblem(error),
    );
  const wasIntact = listFatalErrors(openModel).length === 0;
  const errors = listFatalErrors(model)
    .filter(({ file = '' }) => wasIntact || newNames.has(file))
    .filter((error) => !isMetamodelIncomplete || (metamodelNames.has(error.file) && !isMissingFileProblem(error)));
  if (errors.length === 0) return;
  const message =
    'Nothing was opened, and the open model is unchanged. To open these files on their own, close it first.';
  throw new OclError({ message }, ...errors);
}

/**
 * Replays the recorded edits `records` on `history`, and returns those that succeeded. An edit is skipped if it fails,
 * or if it involves a removed or replaced file (`outdatedNames`). Later edits of the same files are skipped too, since
 * they may depend on the skipped edit.
 */
function replayApplicableEdits(
  history: EditHistory,
  records: readonly EditRecord[],
  outdatedNames: ReadonlySet<string>,
): Set<EditRecord> {
  const [replayed, skippedNames] = [new Set<EditRecord>(), new Set(outdatedNames)];
  for (const record of records) {
    const isSkipped =
      record.fileNames.some((name) => skippedNames.has(name)) ||
      captureProblems(() => history.replayEdit(record)).length > 0;
    if (isSkipped) record.fileNames.forEach((name) => skippedNames.add(name));
    else replayed.add(record);
  }
  return replayed;
}
