// Stores the project of a browser tab in IndexedDB, so that it survives a reload.
import { createStore, delMany, entries, getMany, setMany } from 'idb-keyval';
import type { Project, ProjectState } from '../../project.js';
import type { DownloadedState } from '../store.js';

/**
 * The version of the data format stored in IndexedDB: `StoredWork` and the types in project.ts. No earlier version
 * exists, so `loadSession` accepts only this one. A release that raises it must add migrations from all earlier
 * versions to `loadSession`.
 */
const FORMAT_VERSION = 1;
/** The entries of a closed tab are deleted this long after their last change. */
const RETENTION_MS = 7 * 24 * 60 * 60 * 1000;
/** The `sessionStorage` key of the `TabMarker`, which holds the ID under which this tab's work is in IndexedDB. */
const MARKER_KEY = `oclkit session ${location.pathname}`;

export interface Session {
  readonly state: ProjectState;
  readonly downloaded: DownloadedState;
}

/**
 * The user's model edits and the texts entered in the OCL editor, as stored in IndexedDB. The project's files are a
 * separate entry, because they are large and rarely change.
 */
interface StoredWork extends Omit<ProjectState, 'project'> {
  readonly version: number;
  readonly savedAt: number;
  readonly downloaded: DownloadedState;
}

interface TabMarker {
  readonly sessionId: string;
  /**
   * Set when the page saves, and cleared on `pagehide`. If it is still true at page load, the tab has crashed or is a
   * duplicate of a tab that still uses `sessionId`.
   */
  readonly isInUse: boolean;
}

const store = createStore('oclkit', 'sessions');
const getKeys = (id: string): [work: string, project: string] => [`${id} work`, `${id} project`];

let sessionId = crypto.getRandomValues(new Uint32Array(4)).join('-');
let storedProject: Project | undefined;
/**
 * Whether this page has written its `sessionId` to `sessionStorage`. Until the first save, `sessionStorage` keeps the
 * ID that the previous page load wrote.
 */
let hasMarker = false;
let lastSavedAt = 0;

function writeMarker(isInUse: boolean): void {
  hasMarker = true;
  sessionStorage.setItem(MARKER_KEY, JSON.stringify({ sessionId, isInUse } satisfies TabMarker));
}

/** Returns the session that this tab had before the reload, if any. Call it once, before `saveSession`. */
export async function loadSession(): Promise<Session | undefined> {
  const marker = JSON.parse(sessionStorage.getItem(MARKER_KEY) ?? 'null') as TabMarker | null;
  const [work, project] = marker ? await getMany(getKeys(marker.sessionId), store) : [];
  const isReadable = work?.version === FORMAT_VERSION;
  if (isReadable && !marker!.isInUse) sessionId = marker!.sessionId;
  addEventListener('pagehide', () => hasMarker && writeMarker(false));
  await deleteExpiredSessions(marker?.sessionId);
  if (!work) return undefined;
  if (!isReadable)
    throw new Error(`The work stored in this tab has format version ${work.version}, which this release cannot read.`);
  const { documents, drafts, edits, downloaded } = work as StoredWork;
  return { state: { project, documents, drafts, edits }, downloaded };
}

/** Stores `session` as that of this tab. `undefined` deletes the stored session. */
export async function saveSession(session: Session | undefined): Promise<void> {
  const [workKey, projectKey] = getKeys(sessionId);
  const isProjectStored = storedProject === session?.state.project;
  storedProject = session?.state.project;
  writeMarker(true);
  if (!session) return delMany([workKey, projectKey], store);
  const { project, ...changes } = session.state;
  const work: StoredWork = { version: FORMAT_VERSION, savedAt: Date.now(), ...changes, downloaded: session.downloaded };
  const newEntries: [string, unknown][] = [[workKey, work]];
  // Also write an unchanged project if the last save is older than `RETENTION_MS`, because `deleteExpiredSessions` in
  // another tab may have deleted the stored copy.
  if (!isProjectStored || work.savedAt - lastSavedAt > RETENTION_MS) newEntries.push([projectKey, project]);
  lastSavedAt = work.savedAt;
  await setMany(newEntries, store).catch((error: unknown) => {
    storedProject = undefined;
    throw error;
  });
}

async function deleteExpiredSessions(retainedId: string | undefined): Promise<void> {
  const expiredIds = (await entries<string, Partial<StoredWork>>(store))
    .filter(([, { savedAt = Infinity }]) => Date.now() - savedAt > RETENTION_MS)
    .map(([key]) => key.split(' ')[0]);
  await delMany(expiredIds.filter((id) => id !== retainedId).flatMap(getKeys), store);
}
