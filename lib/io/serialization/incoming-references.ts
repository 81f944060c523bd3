import { isReference } from '../../../metamodel/elements.js';
import type { Document, State } from '../../../metamodel/state/state.js';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import type { Workspace } from '../loading/workspace.js';

/**
 * Finds a document that was loaded only as a dependency (role `referenced`) and refers back to one of the user's input
 * files (role `named`), other than the file at `outputUri`. Returns the input file and that document.
 */
function findIncomingReference(state: State, outputUri: string): [named: Document, referenced: Document] | undefined {
  for (const object of state.getObjects()) {
    const document = state.getDocument(object);
    if (document.role !== 'referenced' || document.hasUmlElements) continue;
    for (const feature of state.getClass(object).allFeatures) {
      if (feature.transient || !isReference(feature)) continue;
      for (const target of state.getTargets(object, feature)) {
        const targetDocument = state.getDocument(target);
        if (targetDocument.role === 'named' && targetDocument.uri !== outputUri) return [targetDocument, document];
      }
    }
  }
  return undefined;
}

/**
 * Returns a warning if a file that was loaded only as a dependency refers back to an input file. The output at
 * `outputUri` is a copy of the input, so loading it would load the original too, through that dependency, and every
 * object would exist twice.
 */
export function collectReferencesToOriginals({ state }: Workspace, outputUri: string): Problem[] {
  const hasReferencedDocuments = state.data.documents.some(({ role }) => role === 'referenced');
  const [named, referenced] = (hasReferencedDocuments && findIncomingReference(state, outputUri)) || [];
  if (!named || !referenced) return [];
  const message = `This file refers back to ${named.name}, so loading the output loads that original too. To avoid it, convert these files together, to a directory.`;
  return [{ file: referenced.name, message }];
}
