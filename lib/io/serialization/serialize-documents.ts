// Serializes several XMI or JSON documents, each to its own file.
import { host } from '#host';
import { decodePercentEscapes } from '../../../metamodel/identity/uri.js';
import type { Document, State } from '../../../metamodel/state/state.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { writeXmi, type XmiTarget } from '../../../xmi/saving/write-xmi.js';
import { writeUmlElements } from '../../../xmi/uml/data/element-writer.js';
import { findJsonExtras, writeJson } from './json-format.js';
import { omitSavedInstances } from './uml-elements.js';

export interface SavedFile {
  readonly path: string;
  /** The text in chunks. Iterating throws an `OclError` if XMI cannot represent some content. */
  readonly text: Iterable<string>;
}

function selectXmiDocuments(state: State, roles: readonly Document['role'][]): Document[] {
  const documents = omitSavedInstances(
    state,
    state.data.documents.filter(({ role }) => roles.includes(role)),
  );
  if (documents.length > 0 && documents.every(({ naming }) => naming === 'fragment')) return documents;
  throw new OclError({
    message: 'Only instances of Ecore metamodels and UML elements can be written file by file. Name one file.',
  });
}

/** Serializes `document` in the notation that it was read from. */
export function serializeDocument(state: State, document: Document, location: XmiTarget): Iterable<string> {
  if (document.hasUmlElements) return writeUmlElements(state, document, location);
  const [target, json] = [{ ...location, documents: [document] }, findJsonExtras(document)];
  return json ? writeJson(state, target, json) : writeXmi(state, target);
}

function serializeToPaths(state: State, paths: ReadonlyMap<Document, string>): SavedFile[] {
  const moved = new Map([...paths].map(([document, path]) => [document, host.toUri(path)]));
  return [...paths].map(([document, path]) => ({
    path,
    text: serializeDocument(state, document, { uri: moved.get(document)!, moved }),
  }));
}

/** Serializes the input documents under `outputDirectory`, preserving their relative paths. */
export function serializeToDirectory(state: State, outputDirectory: string): SavedFile[] {
  const documents = selectXmiDocuments(state, ['named']);
  let commonPrefix = documents[0].uri;
  do commonPrefix = commonPrefix.replace(/[^/]*\/?$/, '');
  while (!documents.every(({ uri }) => uri.startsWith(commonPrefix)));
  return serializeToPaths(
    state,
    new Map(
      documents.map((document) => [
        document,
        outputDirectory + decodePercentEscapes(document.uri.slice(commonPrefix.length)),
      ]),
    ),
  );
}

/** Serializes all instance documents to their original paths. */
export function serializeInPlace(state: State): SavedFile[] {
  return serializeToPaths(
    state,
    new Map(selectXmiDocuments(state, ['named', 'referenced']).map((document) => [document, document.name])),
  );
}
