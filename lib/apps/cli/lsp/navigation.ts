// Completion, hover and definition, at an offset into an OCL document or a metamodel file.
import { getPosition, type OclText, type Position } from '../../../../metamodel/support/source.js';
import type { Span } from '../../../ocl/syntax/syntax-tree.js';
import { findFragment } from '../../../tools/language-service/ocl-fragments.js';
import { flattenOutline } from '../../../tools/language-service/outline.js';
import { LanguageService, type Completions, type Hover } from '../../../tools/language-service/service.js';
import { createClassifierSymbol, type OclSymbol } from '../../../tools/language-service/symbols.js';
import type { EditorFiles } from './editor-files.js';
import { isOclPath, LoadedDocument } from './loaded-document.js';

const PLACEHOLDER_NAME = 'unfinished';
const MAX_NAME_LENGTH = 200;

function findService(
  document: LoadedDocument,
  fileOffset: number,
): { service: LanguageService; text: OclText; offset: number } | undefined {
  const fragment = findFragment(document.listFragments(), document.source.name, fileOffset);
  return fragment && { ...fragment, service: new LanguageService(fragment.analyzer) };
}

function toFileSpan<T extends Span>(span: T, text: OclText): T {
  return { ...span, start: text.getLocation(span.start).offset, end: text.getLocation(span.end).offset };
}

export async function listCompletions(
  document: LoadedDocument,
  fileOffset: number,
  files: EditorFiles,
): Promise<Completions | undefined> {
  const { name, text } = document.source;
  let found = findService(document, fileOffset);
  // In OCLinEcore and USE files, an empty expression or a missing semicolon at the cursor is a parse error, so retry
  // with a placeholder inserted.
  const hasInlineOcl = /\.(oclinecore|use)$/i.test(name);
  for (const insertion of hasInlineOcl ? [PLACEHOLDER_NAME, `${PLACEHOLDER_NAME};`] : []) {
    if (found) break;
    const editedFiles = files.replaceTexts(
      new Map([[name, text.slice(0, fileOffset) + insertion + text.slice(fileOffset)]]),
    );
    found = findService(await LoadedDocument.load(document.request, editedFiles), fileOffset);
  }
  return found && toFileSpan(found.service.completions(found.text.text, found.offset), found.text);
}

export function findHover(document: LoadedDocument, fileOffset: number): Hover | undefined {
  const found = findService(document, fileOffset);
  const hover = found?.service.hover(found.text.text, found.offset);
  if (hover) return toFileSpan(hover, found!.text);
  const element = found ? undefined : findMetamodelElement(document, fileOffset);
  return element?.detail ? { ...element, declaration: element.detail } : undefined;
}

export function findDefinition(document: LoadedDocument, fileOffset: number): Position | undefined {
  const found = findService(document, fileOffset);
  if (found) return found.service.definition(found.text.text, found.offset);
  const location = findMetamodelElement(document, fileOffset)?.location;
  return location && getPosition(location);
}

/** Returns the word of `text` that contains or ends at `offset`. It is empty if there is none. */
function findWord(text: string, offset: number): Span & { readonly name: string } {
  const start =
    offset - /[\p{L}\p{N}\p{M}_$]*$/u.exec(text.slice(Math.max(0, offset - MAX_NAME_LENGTH), offset))![0].length;
  const name = /^[\p{L}\p{N}\p{M}_$]*/u.exec(text.slice(start, offset + MAX_NAME_LENGTH))![0];
  return { name, start, end: start + name.length };
}

/**
 * Resolves the identifier at `fileOffset` in a metamodel file. Returns the element that it declares, or else the
 * classifier with that name if there is exactly one.
 */
export function findMetamodelElement(
  document: LoadedDocument,
  fileOffset: number,
): (Span & Omit<OclSymbol, 'kind'>) | undefined {
  if (isOclPath(document.source.name)) return undefined;
  const { name, start, end } = findWord(document.source.text, fileOffset);
  const declaration = flattenOutline(document.createOutline()).find(({ nameSpan }) => nameSpan.start === start);
  if (declaration?.name === name) return { ...declaration, start, end };
  const classifiers = document.workspace.metamodel.findClassifiers(name).filter(({ location }) => location);
  return classifiers.length === 1 ? { ...createClassifierSymbol(classifiers[0]), start, end } : undefined;
}
