// The in-memory file system of the workbench's worker, which lets it load files with the same code as the command line.
import { decodePercentEscapes, encodePath, resolveUri } from '../../../../metamodel/identity/uri.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import type { Host } from '../../../io/loading/host.js';
import type { Project } from '../project.js';

const CHUNK_SIZE = 64 * 1024;
const MISSING_FILE_HINT = 'together with this one.';

let mountedProject: Project = { files: [] };
let files = new Map<string, { name: string; bytes: Uint8Array }>();
/** The entry names of each directory, by its URI without a trailing slash. */
let directories = new Map<string, Set<string>>();

export async function mountProject(project: Project): Promise<void> {
  [mountedProject, files, directories] = [project, new Map(), new Map()];
  for (const { name, content } of project.files) {
    const uri = host.toUri(name);
    files.set(uri, { name, bytes: new Uint8Array(await content.arrayBuffer()) });
    for (const { 1: entry, index } of uri.matchAll(/\/([^/]+)/g))
      getOrCompute(directories, uri.slice(0, index), () => new Set()).add(decodePercentEscapes(entry));
  }
}

/** Whether `problem` reports a referenced file or a metamodel that the project does not have. */
export function isMissingFileProblem({ message }: Problem): boolean {
  return message.includes(MISSING_FILE_HINT);
}

export const host: Host = {
  toUri: (path) => resolveUri(`./${encodePath(path)}`, mountedProject.folder ?? 'file:///'),
  toPath: (uri) => files.get(uri)?.name ?? decodePercentEscapes(uri),
  getStatus(uri) {
    if (files.has(uri)) return { kind: 'file', size: files.get(uri)!.bytes.length };
    return directories.has(uri) ? { kind: 'directory', size: 0 } : undefined;
  },
  *readChunks(uri) {
    const { bytes } = files.get(uri)!;
    for (let offset = 0; offset < bytes.length; offset += CHUNK_SIZE) yield bytes.subarray(offset, offset + CHUNK_SIZE);
  },
  listDirectory: (uri) => [...(directories.get(uri.replace(/\/$/, '')) ?? [])],
  get lacksDirectories() {
    return mountedProject.files.some(({ lacksDirectory }) => lacksDirectory);
  },
  formatMissingFileHint: (_, file) => `Open ${file} ${MISSING_FILE_HINT}`,
};
