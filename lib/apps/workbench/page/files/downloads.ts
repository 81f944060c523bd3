import { createFileContent } from '../../file-content.js';
import { getBaseName, type ProjectFile } from '../../project.js';
import { engine, enqueueChange, lastDownloaded, notices, projectState } from '../store.js';

export function downloadFile({ name, content }: ProjectFile): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: getBaseName(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Downloads the model once the pending edits have been applied. */
export function downloadModel(): Promise<void> {
  return enqueueChange(async () => {
    const { file, warnings } = await engine.callMethod('saveModel');
    downloadFile(file);
    notices.value = { warnings };
    lastDownloaded.value = { ...lastDownloaded.value, edits: projectState.value!.edits };
  });
}

export async function downloadDocument(name: string, text: string): Promise<void> {
  const sourceFile = projectState.value!.project.files.find((file) => file.name === name);
  downloadFile({ name, content: await createFileContent(text, sourceFile) });
  lastDownloaded.value = {
    ...lastDownloaded.value,
    documents: new Map([...lastDownloaded.value.documents, [name, text]]),
  };
}
