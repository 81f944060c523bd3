import { zipSync } from 'fflate';
import type { Class } from '../../../../metamodel/elements.js';
import { isEcoreKind } from '../../../../metamodel/ecore/view.js';
import { decodePercentEscapes, resolveUri } from '../../../../metamodel/identity/uri.js';
import { State, type Document } from '../../../../metamodel/state/state.js';
import { OclError, tryOrUndefined, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { getDocumentExtras } from '../../../../xmi/instances/extras.js';
import { detectFormat } from '../../../io/formats/registry.js';
import { collectUnsavedComments, serialize } from '../../../io/formats/serialize.js';
import { createDiskFile } from '../../../io/loading/input-file.js';
import type { Workspace } from '../../../io/loading/workspace.js';
import { hideInstances } from '../../../io/serialization/hide-instances.js';
import { serializeDocument } from '../../../io/serialization/serialize-documents.js';
import { findSavedElementDocument } from '../../../io/serialization/uml-elements.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { createFileContent } from '../file-content.js';
import type { Project, ProjectFile } from '../project.js';
import type { EditHistory } from './edit-history.js';
import { host } from './memory-host.js';

export interface SaveResult {
  /** The only saved file, or a ZIP archive of several. */
  readonly file: ProjectFile;
  readonly warnings: readonly Problem[];
}

const NO_DIRECTORIES =
  'Files were opened without their directories, so the archive lacks those, and a new reference between two of the files has only a file name. Open their common directory to avoid this.';

const replaceExtension = (name: string, suffix: string): string => name.replace(/(\.[^./]*)?$/, suffix);

/**
 * Serializes each document to the file that it was loaded from, and all instances of UML and USE classes to one new
 * file.
 */
export async function saveModel({ model, initialModel }: EditHistory, project: Project): Promise<SaveResult> {
  if (model.errors.length > 0) {
    const message = 'Some of the input could not be read, so a download would lack it. Repair it or remove its file.';
    throw new OclError({ message }, ...model.errors);
  }
  const { workspace, state } = getCore(model);
  const documents = state.data.documents.filter(({ role }) => role !== 'metamodel');
  const sourceFiles = new Map(project.files.map((file) => [host.toUri(file.name), file]));
  const plainDocument = documents.find(({ naming }) => naming === 'plain');
  const [files, warnings]: [ProjectFile[], Problem[]] = [[], []];
  let fileDocuments = documents.filter(({ naming, uri }) => naming === 'fragment' && sourceFiles.has(uri));
  if (plainDocument && !findSavedElementDocument(state, false)) {
    const { name, uri } = plainDocument;
    // Ecore instances that a SOIL script created may have links to the Ecore instances loaded from files, so if the
    // script created any, all objects are saved to one file.
    const isSeparable = !state
      .getObjects()
      .some((object) => state.getDocument(object).naming === 'plain' && isEcoreClass(state.getClass(object)));
    fileDocuments = fileDocuments.filter(({ hasUmlElements }) => isSeparable && !hasUmlElements);
    const savedWorkspace = fileDocuments.length > 0 ? omitEcoreInstances(workspace) : workspace;
    files.push(await saveObjects(savedWorkspace, name, sourceFiles.get(uri), warnings));
  }
  for (const document of fileDocuments)
    files.push(await saveDocument(workspace, initialModel, document, sourceFiles.get(document.uri)!, warnings));
  if (files.length === 0) throw new OclError({ message: 'There are no objects to download.' });
  if (files.length === 1) return { file: files[0], warnings };
  if (host.lacksDirectories && documents.some(refersToOtherDirectory)) warnings.push({ message: NO_DIRECTORIES });
  return { file: await createArchive(files), warnings };
}

const isEcoreClass = (type: Class): boolean => isEcoreKind(type, 'EObject');

function omitEcoreInstances(workspace: Workspace): Workspace {
  const state = hideInstances(
    workspace.state,
    isEcoreClass,
    ({ naming, hasUmlElements }) => naming === 'fragment' && !hasUmlElements,
  );
  return { ...workspace, metamodelsAreData: false, state };
}

/**
 * Returns `workspace` without the instances of UML and USE classes, which the XMI writer rejects. If no document holds
 * objects from a UML file or a SOIL script (`naming: 'plain'`), returns `workspace` itself.
 */
function omitPlainInstances(workspace: Workspace): Workspace {
  const isPlain = ({ naming }: Document): boolean => naming === 'plain';
  if (!workspace.state.data.documents.some(isPlain)) return workspace;
  const state = hideInstances(workspace.state, (type) => !isEcoreClass(type) && !type.package.builtIn, isPlain);
  return { ...workspace, state };
}

function refersToOtherDirectory(document: Document): boolean {
  const references = [...(getDocumentExtras(document)?.originalUris ?? [])];
  return references.some(([uri, text]) => !URL.canParse(text) && resolveUri(text, document.uri) !== uri);
}

/** Serializes all objects as UML XMI or, if that cannot represent them, as a SOIL script. */
async function saveObjects(
  workspace: Workspace,
  sourceName: string,
  sourceFile: ProjectFile | undefined,
  warnings: Problem[],
): Promise<ProjectFile> {
  const writeFile = (suffix: string): { name: string; text: string; formatWarnings: Problem[] } => {
    const name = replaceExtension(sourceName, suffix);
    const formatWarnings: Problem[] = [];
    const text = [...serialize(workspace, name, (warning) => formatWarnings.push(warning))].join('');
    return { name, text, formatWarnings };
  };
  const { name, text, formatWarnings } = tryOrUndefined(() => writeFile('-state.uml')) ?? writeFile('-state.soil');
  warnings.push(...formatWarnings);
  return { name, content: await createFileContent(text, sourceFile) };
}

/** Serializes `document`. Returns its original `sourceFile` if the edits have not changed the serialized text. */
async function saveDocument(
  workspace: Workspace,
  initialModel: Model,
  document: Document,
  sourceFile: ProjectFile,
  warnings: Problem[],
): Promise<ProjectFile> {
  const { workspace: initialWorkspace } = getCore(initialModel);
  if (workspace.state === initialWorkspace.state && initialModel.errors.length === 0) return sourceFile;
  const { format } = detectFormat(createDiskFile(document.name, document.uri, sourceFile.content.size));
  // A notation of Ecore that has no writer, such as Emfatic, is saved as an .ecore file.
  const name = format.write ? document.name : replaceExtension(document.name, '.ecore');
  const formatWarnings: Problem[] = [];
  const writeText = (savedWorkspace: Workspace): string => {
    const { state, ...fields } = document.hasUmlElements ? savedWorkspace : omitPlainInstances(savedWorkspace);
    const { documents } = state.data;
    const target = documents.find(({ uri }) => uri === document.uri)!;
    if (!format.parseEcore || format.isXml || !format.write)
      return [...serializeDocument(state, target, { uri: document.uri })].join('');
    // `format.write` for a textual notation such as OCLinEcore outputs every document whose `role` is `named` (an input
    // file). To write only `target`, mark all other documents as `referenced`.
    const roles = documents.map((other): Document => ({ ...other, role: other === target ? 'named' : 'referenced' }));
    const output = { name, uri: document.uri, warn: (warning: Problem) => void formatWarnings.push(warning) };
    return [
      ...format.write({ ...fields, state: new State(state.metamodel, { ...state.data, documents: roles }) }, output),
    ].join('');
  };
  const hadErrors = initialModel.errors.some(({ file }) => file === document.name);
  const initialText = hadErrors ? undefined : tryOrUndefined(() => writeText(initialWorkspace));
  formatWarnings.length = 0;
  const text = writeText(workspace);
  if (text === initialText) return sourceFile;
  if (name !== document.name)
    warnings.push({
      file: document.name,
      message: `This notation cannot be written, so the file is saved as ${name}.`,
    });
  warnings.push(...formatWarnings, ...collectUnsavedComments(workspace).filter(({ file }) => file === document.name));
  return { name, content: await createFileContent(text, sourceFile) };
}

/**
 * Converts `path` to the name of a ZIP entry. Empty and `..` segments are removed, so that no tool extracts the entry
 * outside its target directory.
 */
function toEntryPath(path: string): string {
  return path
    .split(/[/\\]/)
    .filter((segment) => segment !== '' && segment !== '..')
    .join('/');
}

/**
 * Packs `files` into a ZIP archive. Entry names are relative to the deepest directory that contains both the project's
 * directory and all of `files`.
 */
async function createArchive(files: readonly ProjectFile[]): Promise<ProjectFile> {
  const uris = files.map(({ name }) => host.toUri(name));
  let rootUri = host.toUri('');
  while (rootUri && !uris.every((uri) => uri.startsWith(rootUri))) rootUri = rootUri.replace(/[^/]*\/$/, '');
  const entries = files.map(async ({ content }, index) => [
    toEntryPath(decodePercentEscapes(uris[index].slice(rootUri.length))),
    new Uint8Array(await content.arrayBuffer()),
  ]);
  return { name: 'model.zip', content: new Blob([zipSync(Object.fromEntries(await Promise.all(entries)))]) };
}
