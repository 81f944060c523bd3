// The page's reactive state, and the actions that change the model.
import { batch, computed, signal } from '@preact/signals';
import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import type { EditResult } from '../engine/edit-history.js';
import type { Outline } from '../engine/outline.js';
import type { RuleResult } from '../engine/validation-summary.js';
import { getTypedTexts, type Edit, type EditRecord, type ProjectState } from '../project.js';
import { EngineClient, toProblems } from './engine-client.js';

/** The model edits and the OCL texts as of the last download, against which unsaved changes are detected. */
export type DownloadedState = Pick<ProjectState, 'edits' | 'documents'>;

export const projectState = signal<ProjectState | undefined>(undefined);
export const outline = signal<Outline | undefined>(undefined);
export const redoStack = signal<readonly EditRecord[]>([]);
/** Incremented each time a model is opened. */
export const openCount = signal(0);
/** Incremented whenever the model or its OCL may have changed, so that the views fetch their data again. */
export const revision = signal(0);
export const notices = signal<{ errors?: readonly Problem[]; warnings?: readonly Problem[] }>({});
export const lastDownloaded = signal<DownloadedState>({ edits: [], documents: new Map() });

export const activeView = signal<'Objects' | 'Classes' | 'State space'>('Objects');
export const selectedObject = signal<number | undefined>(undefined);
export const selectedClass = signal<number | undefined>(undefined);
export const selectedFinding = signal<{ finding: RuleResult['findings'][number]; rule?: string } | undefined>(
  undefined,
);
/**
 * The IDs of the objects to highlight in the diagram: those that the explanation of the selected violation mentions.
 */
export const highlightedObjects = signal<readonly number[]>([]);
export const hiddenClasses = signal<ReadonlySet<number>>(new Set());

export const engine = new EngineClient(() => projectState.peek());
/**
 * State space exploration has its own worker, so that it does not block the other panes, and its result is not lost
 * when the main worker `engine` is restarted to cancel a request.
 */
export const explorationEngine = new EngineClient(() => projectState.peek());

export const hasUnsavedChanges = computed(() => {
  const state = projectState.value;
  if (!state) return false;
  const saved = lastDownloaded.value;
  const isEdited = JSON.stringify(state.edits) !== JSON.stringify(saved.edits) && state.edits.length > 0;
  return isEdited || [...getTypedTexts(state)].some(([name, text]) => text !== saved.documents.get(name));
});

export function reportFailure(error: unknown): void {
  notices.value = { errors: toProblems(error) };
}

export function selectObject(object: number | undefined): void {
  selectedObject.value = object;
  activeView.value = 'Objects';
}

let changeQueue: Promise<unknown> = Promise.resolve();

/** Runs `change` after all previously enqueued changes have settled. */
export function enqueueChange<T>(change: () => Promise<T>): Promise<T> {
  const done = changeQueue.then(change);
  changeQueue = done.catch(() => {});
  return done;
}

async function commitEdits(
  edits: readonly EditRecord[],
  redoableEdits: readonly EditRecord[],
  createdObject?: number,
): Promise<void> {
  // The worker has already applied the edit. Record it in `projectState` before sending another request, because
  // cancelling that request would restart the worker from `projectState`.
  batch(() => {
    projectState.value = { ...projectState.value!, edits };
    redoStack.value = redoableEdits;
    if (createdObject !== undefined) selectObject(createdObject);
    revision.value++;
  });
  outline.value = await engine.callMethod('getOutline');
}

/** Applies `edit` to the model. Rejects if the metamodel does not allow it. */
export function applyEdit(edit: Edit): Promise<EditResult> {
  const project = projectState.value?.project;
  return enqueueChange(async () => {
    // Adding or removing files reloads the model, which invalidates the object ids in `edit`.
    if (projectState.value?.project !== project) throw new Error('The files changed before the edit. Repeat it.');
    const result = await engine.callMethod('applyEdit', edit);
    if (result.record) await commitEdits([...projectState.value!.edits, result.record], [], result.createdObject);
    return result;
  });
}

export function undoEdit(): void {
  enqueueChange(async () => {
    const edits = projectState.value?.edits ?? [];
    if (edits.length === 0) return;
    await engine.callMethod('undoEdit');
    await commitEdits(edits.slice(0, -1), [edits.at(-1)!, ...redoStack.value]);
    await applyDrafts();
  }).catch(reportFailure);
}

export function redoEdit(): void {
  enqueueChange(async () => {
    const [record, ...remainingEdits] = redoStack.value;
    if (!record) return;
    const { createdObject } = await engine.callMethod('replayEdit', record);
    await commitEdits([...projectState.value!.edits, record], remainingEdits, createdObject);
  }).catch(reportFailure);
}

/**
 * Loads the drafts (OCL texts typed but not yet applied) into the model, and moves them to `projectState.documents`. A
 * draft stays unapplied if the user's object edits cannot be replayed with it, for example because it makes an edited
 * attribute derived.
 */
export async function applyDrafts(): Promise<void> {
  const sentState = projectState.value;
  if (!sentState?.drafts.size) return;
  try {
    const conflictingNames = await engine.callMethod('applyDrafts', sentState);
    const applied = new Map([...sentState.drafts].filter(([name]) => !conflictingNames.includes(name)));
    const { documents, drafts } = projectState.value!;
    projectState.value = {
      ...projectState.value!,
      documents: new Map([...documents, ...applied]),
      drafts: new Map([...drafts].filter(([name, text]) => applied.get(name) !== text)),
    };
    outline.value = await engine.callMethod('getOutline');
  } finally {
    revision.value++;
  }
}

const TYPING_DEBOUNCE_MS = 300;
let typingTimer: ReturnType<typeof setTimeout> | undefined;

export function setDocument(name: string, text: string): void {
  const state = projectState.value!;
  projectState.value = { ...state, drafts: new Map([...state.drafts, [name, text]]) };
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => enqueueChange(applyDrafts).catch(reportFailure), TYPING_DEBOUNCE_MS);
}
