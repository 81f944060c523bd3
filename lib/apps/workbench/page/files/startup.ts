// Opens a project when the page loads, and saves each later change to IndexedDB, so that it survives a reload.
import { effect } from '@preact/signals';
import type { ProjectState } from '../../project.js';
import { lastDownloaded, projectState, reportFailure } from '../store.js';
import { fetchFile, fetchManifest, openManifest } from './manifest.js';
import { changeProject } from './project-changes.js';
import { loadSession, saveSession, type Session } from './session-storage.js';

/** Restores the session of this tab or, if it has none, opens the files that `model.json` lists. */
export async function openInitialProject(): Promise<void> {
  let storageError: unknown;
  const session = await loadSession().catch((error: unknown) => void (storageError = error));
  let servedState: ProjectState | undefined;
  try {
    if (session) return await restoreSession(session);
    const manifest = await fetchManifest();
    await openManifest(manifest);
    if (manifest.files.length > 0) servedState = projectState.value;
  } finally {
    startSaving(servedState);
    if (storageError) reportFailure(storageError);
  }
}

async function restoreSession({ state, downloaded }: Session): Promise<void> {
  lastDownloaded.value = downloaded;
  await changeProject({}, state);
  if (!projectState.value) return;
  // Fetch the served files again, since they may have changed on disk. `changeProject` ignores the unchanged ones.
  const servedFiles = state.project.files.flatMap(({ url, ...file }) => (url ? fetchFile({ ...file, url }) : []));
  if (servedFiles.length > 0) await changeProject({ addedFiles: await Promise.all(servedFiles) });
}

/** Saves the session whenever `projectState` changes. `initialState` is not saved, since a reload recreates it. */
function startSaving(initialState?: ProjectState): void {
  let [isChanged, hasReportedFailure] = [false, false];
  effect(() => {
    const [state, downloaded] = [projectState.value, lastDownloaded.value];
    if (!(isChanged ||= state !== initialState)) return;
    saveSession(state && { state, downloaded }).catch((error: unknown) => {
      if (!hasReportedFailure) reportFailure(`The browser cannot store this work, so a reload would lose it. ${error}`);
      hasReportedFailure = true;
    });
  });
}
