// Writes Ecore metamodels as OCLinEcore.
import { EcoreView } from '../../../../metamodel/ecore/view.js';
import { toRelativeUri } from '../../../../metamodel/identity/uri.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { Document, State } from '../../../../metamodel/state/state.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { getDocumentExtras, getObjectExtras } from '../../../../xmi/instances/extras.js';
import type { Workspace } from '../../loading/workspace.js';
import type { OutputTarget } from '../../serialization/output-target.js';
import { NameFormatter } from './name-formatter.js';
import { PackageFormatter } from './package-formatter.js';

/**
 * Calls `reportLoss` for the content of `documents` that OCLinEcore cannot represent: XML comments and extensions,
 * xmi:ids and unresolved references.
 */
function reportXmlLosses(
  state: State,
  documents: readonly Document[],
  reportLoss: (element: ObjectId, description: string) => void,
): void {
  const description = 'XML comments and extensions';
  for (const document of documents) {
    const { prologue = [], epilogue = [], elements = [] } = getDocumentExtras(document) ?? {};
    if (prologue.length + epilogue.length + elements.length > 0) reportLoss(document.roots[0], description);
  }
  const isWritten = (object: ObjectId): boolean => documents.includes(state.getDocument(object));
  for (const object of state.getObjects().filter(isWritten)) {
    if (state.getLabel(object) !== null) reportLoss(object, 'an xmi:id');
    if (getObjectExtras(state, object)) reportLoss(object, description);
  }
  for (const { object, href } of state.data.dangling)
    if (isWritten(object)) reportLoss(object, `the unresolved reference '${href}'`);
}

/** Returns the text of the input metamodels. Calls `output.warn` once for each kind of content that it omits. */
export function writeOclInEcore({ state, metamodelsAreData }: Workspace, output: OutputTarget): Iterable<string> {
  const view = new EcoreView(state);
  const documents = state.data.documents.filter(({ role }) => role === 'named');
  const roots = documents.flatMap((document) => document.roots);
  if (!metamodelsAreData || !roots.every((root) => view.isInstanceOf(root, 'EPackage')))
    throw new OclError({
      message: 'An .oclinecore file can be written only from Ecore packages, with no instance named.',
    });

  const losses = new Map<string, ObjectId[]>();
  const reportLoss = (element: ObjectId, description: string): void =>
    void getOrCompute(losses, description, () => []).push(element);
  const originalUris = new Map(documents.flatMap((document) => [...(getDocumentExtras(document)?.originalUris ?? [])]));
  const formatUri = ({ uri }: Document): string => originalUris.get(uri) ?? toRelativeUri(uri, output.uri);
  const names = new NameFormatter(view, roots, formatUri);
  const formatter = new PackageFormatter(view, names, reportLoss);
  const packages = roots.map((root) => formatter.formatDeclaration(root).join('\n'));
  reportXmlLosses(state, documents, reportLoss);
  for (const [description, [first, ...others]] of losses) {
    const repetitions = others.length > 0 ? `, here and in ${others.length} more` : '';
    const message = `OCLinEcore has no syntax for ${description}, so that is not written${repetitions}.`;
    output.warn({ message, file: state.getDocument(first).name, line: state.getLine(first) });
  }
  return [`${[names.formatImports().join('\n'), ...packages].join('\n\n').trimStart()}\n`];
}
