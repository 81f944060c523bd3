// Loads a project, and replaces the texts of its OCL documents.
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { captureProblems, tryOrUndefined, type Problem } from '../../../../metamodel/support/ocl-error.js';
import type { Source, SourceLocation } from '../../../../metamodel/support/source.js';
import { open } from '../../../model/load.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { tryReplaceDocument } from '../../../tools/language-service/replace-document.js';
import type { EditRecord, ProjectState } from '../project.js';
import { EditHistory } from './edit-history.js';
import { resolveEditRecord } from './edit-records.js';
import { mountProject } from './memory-host.js';
import type { Progress } from './progress.js';

export type ProgressListener = (progress: Progress) => void;

/**
 * Loads the files of `project`, with the OCL texts in `documents` replacing the files of the same names. The user's
 * edits of objects are not replayed.
 */
export async function loadModel({ project, documents }: ProjectState, onProgress: ProgressListener): Promise<Model> {
  await mountProject(project);
  const fileNames = project.files.filter(({ referenced }) => !referenced).map(({ name }) => name);
  return open([...fileNames, ...Array.from(documents, ([name, text]) => ({ name, text }))], {
    ...project.options,
    onProgress: (bytesRead, total) => onProgress({ text: 'Loading', fraction: bytesRead / total }),
  });
}

/**
 * A newly typed text of an OCL document that cannot be applied, because one of the user's edits of the model would fail
 * with it. For example, the text makes an edited attribute derived.
 */
export interface DraftConflict {
  readonly text: string;
  readonly error: Problem;
}

/**
 * For each newly typed OCL text in `state.drafts`, reloads the model of `history` with that text and replays the user's
 * object edits (`state.edits`). If an edit then fails, the text is not applied. Returns the new history, and the
 * rejected texts by document name.
 */
export async function applyDrafts(
  history: EditHistory,
  state: ProjectState,
  onProgress: ProgressListener,
): Promise<{ history: EditHistory; conflicts: Map<string, DraftConflict> }> {
  const conflicts = new Map<string, DraftConflict>();
  let { documents } = state;
  for (const [name, text] of state.drafts) {
    const newDocuments = new Map([...documents, [name, text]]);
    const newHistory = new EditHistory(
      tryReplaceDocument(history.initialModel, { name, text }) ??
        (await loadModel({ ...state, documents: newDocuments }, onProgress)),
    );
    const error = findReplayError(newHistory, state.edits, { name, text });
    if (error) conflicts.set(name, { text, error });
    else [history, documents] = [newHistory, newDocuments];
  }
  return { history, conflicts };
}

/**
 * Replays the model edits `records` after the OCL document `source` has changed. If one now fails, for example because
 * it sets a feature that `source` makes derived, returns that failure as an error in `source`.
 */
function findReplayError(history: EditHistory, records: readonly EditRecord[], source: Source): Problem | undefined {
  for (const record of records) {
    const [cause] = captureProblems(() => history.replayEdit(record));
    if (!cause) continue;
    const location = tryOrUndefined(() => findDerivationLocation(history.model, record));
    const message = `This text conflicts with an edit of the model, so the previous text is checked. ${cause.message} Undo the edit or change the text.`;
    return createProblem(location?.source.name === source.name ? location : { source, offset: 0 }, message);
  }
  return undefined;
}

/** Returns the source location of the OCL `derive` expression of the feature that the edit `record` changes, if any. */
function findDerivationLocation(model: Model, record: EditRecord): SourceLocation | undefined {
  const { state, engine } = getCore(model);
  const edit = resolveEditRecord(model, record);
  const slot = edit.kind === 'create' ? edit.into : 'feature' in edit ? edit : undefined;
  if (!slot) return undefined;
  const { members } = engine.registry;
  const type = state.getClass(slot.object);
  const feature = members.getFeaturesByName(type).get(slot.feature);
  return feature && members.findDerivation(feature, type)?.location;
}
