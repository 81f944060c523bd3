import { findChangedColumns } from '../../../metamodel/state/diff.js';
import { isSameLineage } from '../../../metamodel/state/lineage.js';
import type { State } from '../../../metamodel/state/state.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { writeXmi } from '../../../xmi/saving/write-xmi.js';
import type { Workspace } from '../loading/workspace.js';
import type { OutputTarget } from './output-target.js';
import { warnUnknownJsonMembers } from './xml-extras.js';

/**
 * Throws if an edit changed a document that is not an input but was loaded because another document refers to it. The
 * objects of such a document are not written, so the edit would be lost.
 */
function assertReferencedDocumentsUnchanged(state: State, loadedState: State): void {
  if (!state.data.documents.some(({ role }) => role === 'referenced')) return;
  for (const object of findChangedColumns(loadedState, state).flatMap(({ objects }) => objects)) {
    const documents = [loadedState, state].flatMap((version) =>
      version.has(object) ? [version.getDocument(object)] : [],
    );
    const file = documents.find(({ role }) => role === 'referenced')?.name;
    if (file === undefined) continue;
    throw new OclError({
      file,
      message: 'Edits have changed this file too. Save with serializeEach(), which writes it.',
    });
  }
}

export function assertWritableAsOneFile({ state, loadedState }: Workspace): void {
  if (!state.data.documents.some(({ role }) => role === 'named')) {
    throw new OclError({ message: 'There are no objects to write. Name an instance file.' });
  }
  if (loadedState && isSameLineage(loadedState, state)) assertReferencedDocumentsUnchanged(state, loadedState);
}

export function writeXmiFile(workspace: Workspace, output: OutputTarget): Iterable<string> {
  assertWritableAsOneFile(workspace);
  warnUnknownJsonMembers(workspace.state, output);
  return writeXmi(workspace.state, { uri: output.uri, writesSchemaLocation: workspace.writesSchemaLocation });
}

export function writeEcoreFile(workspace: Workspace, output: OutputTarget): Iterable<string> {
  if (workspace.metamodelsAreData) return writeXmiFile(workspace, output);
  throw new OclError({ message: 'An .ecore file can be written only from .ecore files, with no instance named.' });
}
