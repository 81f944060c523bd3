// Opens and closes projects, and adds and removes their files.
import { batch } from '@preact/signals';
import type { Outline } from '../../engine/outline.js';
import { createProjectState, type ProjectChange, type ProjectState } from '../../project.js';
import {
  activeView,
  applyDrafts,
  engine,
  enqueueChange,
  hasUnsavedChanges,
  hiddenClasses,
  lastDownloaded,
  notices,
  openCount,
  outline,
  projectState,
  redoStack,
  reportFailure,
  revision,
  selectedClass,
  selectedFinding,
  selectedObject,
} from '../store.js';

const EMPTY_STATE = createProjectState({ files: [] });

/** Clears the selections and the class filter, whose object and class ids are invalid once the model is reloaded. */
function clearSelections(): void {
  selectedObject.value = selectedClass.value = selectedFinding.value = undefined;
  hiddenClasses.value = new Set();
}

function getDefaultView({ classes, hasTransitions }: Outline): typeof activeView.value {
  return hasTransitions ? 'State space' : classes.some(({ objectCount }) => objectCount > 0) ? 'Objects' : 'Classes';
}

export function closeProject(): void {
  if (hasUnsavedChanges.value && !confirm('Discard the changes that you have not downloaded?')) return;
  engine.stopWorker();
  void enqueueChange(async () => {
    // Stop the worker again: a request made while this callback was queued may have started a new one.
    engine.stopWorker();
    batch(() => {
      projectState.value = outline.value = undefined;
      [redoStack.value, notices.value, lastDownloaded.value] = [[], {}, EMPTY_STATE];
      clearSelections();
    });
  });
}

/**
 * Applies `change` to the open project or, if there is none, to `initialState`. Asks before it discards changes that
 * were not downloaded. If the change fails or is declined, the open project stays as it is.
 */
export function changeProject(change: ProjectChange, initialState: ProjectState = EMPTY_STATE): Promise<void> {
  return enqueueChange(async () => {
    const sentState = projectState.value ?? initialState;
    let result = await engine.callMethod('changeProject', sentState, change, !hasUnsavedChanges.value);
    if (result.state && !result.outline) {
      if (!confirm(`Discard ${result.losses.join(' and ')}?`)) return;
      result = await engine.callMethod('changeProject', sentState, change, true);
    }
    const { state, losses, errors, warnings } = result;
    const lossWarnings = losses.map((loss) => ({ message: `This has discarded ${loss}.` }));
    if (state || errors.length > 0) notices.value = { errors, warnings: [...warnings, ...lossWarnings] };
    if (!state) return;
    commitProject(state, result.outline!, sentState);
    await applyDrafts();
  }).catch(reportFailure);
}

/**
 * Makes `state`, which the worker produced by adding files to or removing files from `sentState`, the page's open
 * project. OCL text that the user has typed since `sentState` was sent to the worker is kept.
 */
function commitProject(state: ProjectState, newOutline: Outline, sentState: ProjectState): void {
  const [previousState, previousOutline] = [projectState.value, outline.value];
  // Keep the OCL texts that the user typed while the worker was loading the files, which `state` does not include.
  const newDrafts = [...(previousState?.drafts ?? [])].filter(([name, text]) => sentState.drafts.get(name) !== text);
  batch(() => {
    if (previousState && !hasUnsavedChanges.value)
      lastDownloaded.value = { ...lastDownloaded.value, edits: state.edits };
    projectState.value = { ...state, drafts: new Map([...state.drafts, ...newDrafts]) };
    [outline.value, redoStack.value] = [newOutline, []];
    clearSelections();
    const view = getDefaultView(newOutline);
    if (!previousOutline || view !== getDefaultView(previousOutline)) activeView.value = view;
    if (!previousState) openCount.value++;
    revision.value++;
  });
}

export function removeFile(name: string): void {
  if (projectState.value!.project.files.every((file) => file.name === name)) closeProject();
  else void changeProject({ removedName: name });
}
