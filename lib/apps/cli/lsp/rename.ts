// Decides whether a name can be renamed completely, and without changing the meaning of the OCL.
import { dirname } from 'node:path';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { createOclText, getPosition, type OclText, type SourceLocation } from '../../../../metamodel/support/source.js';
import { groupBy } from '../../../engine/validation/group-by.js';
import { DIALECTS } from '../../../ocl/stdlib/dialect.js';
import { isPlainName } from '../../../ocl/syntax/lexer.js';
import { findPossibleUse, type Occurrence } from '../../../tools/language-service/occurrences.js';
import type { EditorFiles } from './editor-files.js';
import { LoadedDocument } from './loaded-document.js';
import type { Projects } from './projects.js';
import {
  findReferences,
  findTarget,
  getLocationKey,
  getLocationPath,
  loadsDeclaration,
  type Target,
} from './references.js';

function throwRenameError(message: string): never {
  throw new OclError({ message });
}

function formatLocation(location: SourceLocation): string {
  const { file, line } = getPosition(location);
  return `${file}:${line}`;
}

/**
 * Whether every declaration that `occurrences` refer to is itself one of `occurrences`. That is false for a name
 * declared in a metamodel, because `occurrences` are all in OCL text.
 */
function includesAllDeclarations(occurrences: readonly Occurrence[]): boolean {
  const keys = new Set(occurrences.filter(({ declares }) => declares).map(({ location }) => getLocationKey(location)));
  return occurrences.every(({ declarations }) => declarations.every((location) => keys.has(getLocationKey(location))));
}

/**
 * Returns a location where the name of `target` occurs in SOIL, USE's action language: in an operation body in
 * `documents`, or in a script. SOIL is type-checked only while it runs, so the server cannot tell what the name refers
 * to there.
 */
async function findSoilUse(
  target: Target,
  documents: readonly LoadedDocument[],
  files: EditorFiles,
  projects: Projects,
): Promise<SourceLocation | undefined> {
  const findUse = (text?: OclText): SourceLocation | undefined =>
    text && findPossibleUse(text, target.name, DIALECTS.use);
  const operations = documents.flatMap(({ workspace }) =>
    workspace.metamodel.classes.flatMap((type) => type.operations),
  );
  const bodyLocation = operations.map(({ soilBody }) => findUse(soilBody)).find(Boolean);
  if (bodyLocation) return bodyLocation;
  for (const path of projects.listScripts(documents[0].source.name)) {
    const location = findUse(createOclText({ name: path, text: files.readText(path) ?? '' }));
    if (!location) continue;
    // The script at `path` mentions the name of `target`, the symbol to rename. If no project configuration lists the
    // script, it may be run with any OCL files, so assume that the name does refer to `target`.
    if (!projects.findProject(dirname(path))?.rolesByPath.has(path)) return location;
    if (loadsDeclaration(await LoadedDocument.load(projects.createDocumentRequest(path), files), target))
      return location;
  }
  return undefined;
}

/** Returns the occurrences of `target`. Throws an `OclError` if replacing them would not rename it completely. */
export async function findRenameOccurrences(
  document: LoadedDocument,
  target: Target,
  files: EditorFiles,
  projects: Projects,
): Promise<readonly Occurrence[]> {
  const { name } = target;
  const { occurrences, uncertainOccurrence, documents } = await findReferences(document, target, files, projects);
  if (!includesAllDeclarations([target, ...occurrences]))
    throwRenameError(
      `'${name}' is declared in a metamodel, on which instance files depend. Only variables and definitions can be renamed.`,
    );
  if (uncertainOccurrence)
    throwRenameError(
      `An error hides what '${name}' refers to in ${formatLocation(uncertainOccurrence.location)}. Correct the error first.`,
    );
  const isDefinition = occurrences.some(({ declares }) => declares === 'definition');
  const soilLocation = isDefinition && (await findSoilUse(target, documents, files, projects));
  if (soilLocation)
    throwRenameError(
      `'${name}' occurs in SOIL at ${formatLocation(soilLocation)}, where names cannot be renamed. Change it there first.`,
    );
  return occurrences;
}

/** Throws an `OclError` if any name would refer to another declaration once `occurrences` are replaced by `newName`. */
export async function assertSafeRename(
  document: LoadedDocument,
  occurrences: readonly Occurrence[],
  newName: string,
  files: EditorFiles,
  projects: Projects,
): Promise<void> {
  if (!isPlainName(newName))
    throwRenameError(`'${newName}' is not a name: use letters, digits and '_', and no keyword.`);
  const editedTexts = new Map<string, string>();
  const expectedOffsets = new Map<string, number[]>();
  for (const [path, group] of groupBy(occurrences, ({ location }) => getLocationPath(location))) {
    const { text } = group[0].location.source;
    let [editedText, end] = ['', 0];
    const offsets = group
      .toSorted((a, b) => a.location.offset - b.location.offset)
      .map(({ location, length }) => {
        editedText += text.slice(end, location.offset) + newName;
        end = location.offset + length;
        return editedText.length - newName.length;
      });
    editedTexts.set(path, editedText + text.slice(end));
    expectedOffsets.set(path, offsets);
  }
  const editedFiles = files.replaceTexts(editedTexts);
  const edited = await LoadedDocument.load(document.request, editedFiles);
  const target = findTarget(edited, expectedOffsets.get(document.source.name)![0]);
  const actual = target ? (await findReferences(edited, target, editedFiles, projects)).occurrences : [];
  const isExpected = ({ location }: Occurrence): boolean =>
    expectedOffsets.get(getLocationPath(location))?.includes(location.offset) === true;
  if (actual.length !== occurrences.length || !actual.every(isExpected) || !includesAllDeclarations(actual))
    throwRenameError(`'${newName}' is already in use here, so the renaming would change the meaning of the OCL.`);
}
