// Reads the files and directories that the user chooses or drops.
import { SKIPPED_ENTRY } from '../../../../io/loading/host.js';
import type { ProjectFile } from '../../project.js';
import { reportFailure } from '../store.js';
import { changeProject } from './project-changes.js';

/** A file, and its path starting with the opened directory. The path is empty for a file that was opened directly. */
type LocalFile = readonly [file: File, path: string];

async function readLocalFile([file, path]: LocalFile): Promise<ProjectFile> {
  const name = path || file.name;
  // Copy the content, because a browser refuses to read a `File` again after it has changed on disk.
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${name} cannot be read.`);
  });
  return { name, content: new Blob([bytes]), lacksDirectory: path === '' };
}

async function openLocalFiles(files: readonly LocalFile[]): Promise<void> {
  if (files.length === 0) throw new Error('The directory holds no model files.');
  const directories = [...new Set(files.flatMap(([, path]) => (path ? path.split('/')[0] : [])))];
  await changeProject({ addedFiles: await Promise.all(files.map(readLocalFile)), directories });
}

function showChooser(attributes: { multiple?: boolean; webkitdirectory?: boolean }): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', ...attributes });
  const isSkipped = (path: string): boolean =>
    path.split('/').some((entry, index) => index > 0 && SKIPPED_ENTRY.test(entry));
  input.onchange = () => {
    const files = Array.from(input.files!, (file): LocalFile => [file, file.webkitRelativePath]);
    openLocalFiles(files.filter(([, path]) => !isSkipped(path))).catch(reportFailure);
  };
  input.click();
}

export const chooseFiles = (): void => showChooser({ multiple: true });
export const chooseDirectory = (): void => showChooser({ webkitdirectory: true });

async function collectDirectoryFiles(directory: FileSystemDirectoryEntry): Promise<LocalFile[]> {
  const reader = directory.createReader();
  const files: LocalFile[][] = [];
  // Each call of `readEntries` returns the next batch, and finally an empty one.
  for (let entries; (entries = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader))).length > 0;) {
    for (const entry of entries.filter(({ name }) => !SKIPPED_ENTRY.test(name))) {
      if (entry.isDirectory) files.push(await collectDirectoryFiles(entry as FileSystemDirectoryEntry));
      else
        files.push([
          [await new Promise<File>((entry as FileSystemFileEntry).file.bind(entry)), entry.fullPath.slice(1)],
        ]);
    }
  }
  return files.flat();
}

/** Must be called during the `drop` event, after which `items` is no longer readable. */
export function openDroppedItems(items: DataTransferItemList): void {
  const fileLists = Array.from(items, async (item): Promise<LocalFile[]> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return collectDirectoryFiles(entry as FileSystemDirectoryEntry);
    return file ? [[file, '']] : [];
  });
  Promise.all(fileLists)
    .then((lists) => openLocalFiles(lists.flat()))
    .catch(reportFailure);
}
