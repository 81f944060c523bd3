// Decides what to save when the elements of UML files (classes, properties and so on) are loaded as objects, that is,
// as instances of the built-in `uml` metamodel.
import { findChangedColumns } from '../../../metamodel/state/diff.js';
import { SYSTEM } from '../../../metamodel/state/pages.js';
import type { Document, State } from '../../../metamodel/state/state.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { findElementSources } from '../../../xmi/uml/data/element-sources.js';
import { isEclipseDocument } from '../../../xmi/uml/elements.js';
import type { Workspace } from '../loading/workspace.js';
import { hideInstances } from './hide-instances.js';

/** Returns the documents of `state` that have an object which edits have changed, created or destroyed. */
function findEditedDocuments(state: State, loadedState: State): Document[] {
  const indexes = findChangedColumns(loadedState, state)
    .filter(({ feature }) => !feature?.transient)
    .flatMap(({ objects }) => objects)
    .filter((object) => state.has(object) || loadedState.has(object))
    .map((object) => (state.has(object) ? state : loadedState).getCell(SYSTEM.document, object) as number);
  return [...new Set(indexes)].map((index) => state.data.documents[index]);
}

/**
 * Returns the UML document whose model elements (classes, properties and so on) a single-file save writes. If elements
 * were edited, that is their document; throws if several documents were edited. Otherwise, it is the sole input file if
 * that is in Eclipse UML2 format and `isUmlOutput` is true, or else `undefined`.
 */
export function findSavedElementDocument(state: State, isUmlOutput: boolean): Document | undefined {
  const sources = findElementSources(state);
  if (!sources) return undefined;
  const edited = findEditedDocuments(state, sources.loadedState);
  if (!edited.some(({ hasUmlElements }) => hasUmlElements)) {
    const [input, second] = state.data.documents.filter(({ role }) => role === 'named');
    if (!isUmlOutput || !input?.hasUmlElements || second) return undefined;
    return isEclipseDocument(sources.documents.references.findDocument(input.uri)!.root) ? input : undefined;
  }
  if (edited.length === 1) return edited[0];
  const message = edited.every(({ hasUmlElements }) => hasUmlElements)
    ? 'Edits have changed several UML files. Save with serializeEach(), which writes each of them.'
    : 'Edits have changed both UML elements and instances of their classes. Save them from separate edits.';
  throw new OclError({ message });
}

/**
 * One UML file can be loaded as two documents: one with its UML model elements, and one with the objects that its
 * instance specifications describe. Returns `documents` without the unedited object documents, because saving the
 * element document already writes their file.
 */
export function omitSavedInstances(state: State, documents: Document[]): Document[] {
  const sources = findElementSources(state);
  if (!sources) return documents;
  const edited = findEditedDocuments(state, sources.loadedState);
  const isSavedAsElements = (document: Document): boolean =>
    !edited.includes(document) && !!sources.documents.references.findDocument(document.uri);
  return documents.filter((document) => document.hasUmlElements || !isSavedAsElements(document));
}

/**
 * Returns `workspace` with the UML model elements (instances of the built-in `uml` metamodel) hidden, so that a
 * serializer writes only the instances of the user's classes.
 */
export function omitUmlElements(workspace: Workspace): Workspace {
  const hasUmlElements = (document: Document): boolean => !!document.hasUmlElements;
  if (!workspace.state.data.documents.some(hasUmlElements)) return workspace;
  const state = hideInstances(workspace.state, (type) => !!type.package.builtIn, hasUmlElements);
  return { ...workspace, metamodelsAreData: false, state };
}
