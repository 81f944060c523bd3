// Finds the references to a name in all files of the editor's workspace.
import { dirname } from 'node:path';
import type { SourceLocation } from '../../../../metamodel/support/source.js';
import { groupBy } from '../../../engine/validation/group-by.js';
import { parseDocument } from '../../../ocl/syntax/document-grammar.js';
import { tokenizePrefix } from '../../../tools/language-service/incomplete-text.js';
import { findNameToken, getTokenName } from '../../../tools/language-service/name-resolution.js';
import { findFragment } from '../../../tools/language-service/ocl-fragments.js';
import { collectOccurrences, type Occurrence } from '../../../tools/language-service/occurrences.js';
import { normalizePath } from './document-paths.js';
import type { EditorFiles } from './editor-files.js';
import { isOclPath, LoadedDocument } from './loaded-document.js';
import { findMetamodelElement } from './navigation.js';
import type { LoadRequest, Projects } from './projects.js';

/** The name under the cursor. */
export interface Target extends Occurrence {
  readonly name: string;
}

export interface References {
  /** The occurrences of the searched name in OCL, including its declarations. */
  readonly occurrences: readonly Occurrence[];
  /**
   * An occurrence of the same identifier whose declaration is unknown because of an error in the OCL, so that it may or
   * may not be a reference to the searched name.
   */
  readonly uncertainOccurrence?: Occurrence;
  /** The documents that were searched. Each of them loads the file that declares the searched name. */
  readonly documents: readonly LoadedDocument[];
}

export const getLocationPath = ({ source }: SourceLocation): string => normalizePath(source.name);
export const getLocationKey = (location: SourceLocation): string => `${location.offset} ${getLocationPath(location)}`;

export function loadsDeclaration({ revisions }: LoadedDocument, { declarations }: Target): boolean {
  return declarations.some((location) => revisions.has(getLocationPath(location)));
}

export function findTarget(document: LoadedDocument, fileOffset: number): Target | undefined {
  const { source } = document;
  const fragment = findFragment(document.listFragments(), source.name, fileOffset);
  if (!fragment) {
    const element = findMetamodelElement(document, fileOffset);
    if (!element?.location) return undefined;
    const { name, start, end, location } = element;
    return { name, location: { source, offset: start }, length: end - start, declarations: [location] };
  }
  const tokens = tokenizePrefix(fragment.text.text, fragment.analyzer);
  const token = tokens[findNameToken(tokens, fragment.offset)];
  if (!token) return undefined;
  const [name, { offset }] = [getTokenName(token), fragment.text.getLocation(token.start)];
  const occurrence = collectOccurrences(fragment, name).find(({ location }) => location.offset === offset)!;
  return occurrence.declarations.length > 0 ? { ...occurrence, name } : undefined;
}

/**
 * Finds the references to `target` in the files that are loaded with `document`, then in each other file of the
 * workspace that contains the name of `target`.
 */
export async function findReferences(
  document: LoadedDocument,
  target: Target,
  files: EditorFiles,
  projects: Projects,
): Promise<References> {
  const keys = new Set(target.declarations.map(getLocationKey));
  const isReference = ({ declarations }: Occurrence): boolean =>
    declarations.some((location) => keys.has(getLocationKey(location)));
  const searchedPaths = new Set<string>();
  const candidates: Occurrence[] = [];
  const documents: LoadedDocument[] = [];
  const searchDocument = (loaded: LoadedDocument): void => {
    documents.push(loaded);
    const fragments = loaded
      .listFragments(true)
      .filter(({ text }) => !searchedPaths.has(getLocationPath(text.getLocation(0))));
    for (const fragment of fragments) {
      searchedPaths.add(getLocationPath(fragment.text.getLocation(0)));
      for (const occurrence of collectOccurrences(fragment, target.name)) candidates.push(occurrence);
    }
    for (const path of loaded.request.files) searchedPaths.add(path);
  };
  searchDocument(document);
  const isVariable = candidates.some((occurrence) => occurrence.declares === 'variable' && isReference(occurrence));
  const { name } = document.source;
  const otherPaths = [
    ...new Set(isVariable ? [] : [...files.listWorkspaceDefinitions(name), ...files.buffers.keys()]),
  ].filter(
    (path) =>
      !searchedPaths.has(path) &&
      files.readText(path)?.includes(target.name) &&
      (projects.findRole(path) ?? 'instance') !== 'instance',
  );
  for (const request of createSearchRequests(otherPaths, target.name, files, projects)) {
    if (request.files.every((path) => searchedPaths.has(path))) continue;
    const other = await LoadedDocument.load(request, files);
    // A file that does not load the declaration of `target` cannot refer to it.
    if (loadsDeclaration(other, target)) searchDocument(other);
  }
  const isInScope = ({ location }: Occurrence): boolean => !isVariable || getLocationPath(location) === name;
  return {
    occurrences: candidates.filter(isReference),
    uncertainOccurrence: candidates.find((occurrence) => occurrence.isUncertain && isInScope(occurrence)),
    documents,
  };
}

/**
 * Groups the files `paths` into sets that are loaded together to search for references to `name`. To save time, OCL
 * documents that import the same metamodels are grouped. But if any has a `def` of `name`, all are loaded separately,
 * because that `def` would affect name resolution in the others.
 */
function createSearchRequests(
  paths: readonly string[],
  name: string,
  files: EditorFiles,
  projects: Projects,
): LoadRequest[] {
  const documents = new Map(
    paths.filter(isOclPath).map((path) => [path, parseDocument({ name: path, text: files.readText(path)! }, [])]),
  );
  const isDefined = [...documents.values()].some(({ contexts }) =>
    contexts.some(({ clauses }) => clauses.some(({ defines }) => defines?.name.text === name)),
  );
  const getGroupKey = ({ path, files: requestPaths }: LoadRequest): string => {
    const uris = documents.get(path)?.imports.flatMap(({ uri }) => (uri && !isOclPath(uri) ? uri : [])) ?? [];
    if (isDefined || uris.length === 0) return path;
    return JSON.stringify([dirname(path), uris, requestPaths.filter((other) => other !== path)]);
  };
  const groups = groupBy(
    paths.map((path) => projects.createDocumentRequest(path)),
    getGroupKey,
  );
  return [...groups.values()].map((group) => ({
    ...group[0],
    files: [...new Set(group.flatMap((request) => request.files))],
  }));
}
