import type { Package } from '../../../metamodel/elements.js';
import type { Workspace } from '../../io/loading/workspace.js';
import type { Import, OclDocument } from '../../ocl/syntax/syntax-tree.js';

export function findOclDocument({ oclDocuments }: Workspace, name: string): OclDocument | undefined {
  return oclDocuments.find(({ text }) => text.getLocation(0).source.name === name);
}

/**
 * Returns a copy of `workspace` in which `document` replaces the OCL document called `name`, or is added if there is
 * none. No files are loaded, so an `import` statement in `document` is resolved only if the replaced document imported
 * the same URI.
 */
export function replaceOclDocument(workspace: Workspace, name: string, document: OclDocument): Workspace {
  const { oclDocuments, importedPackages } = workspace;
  const previous = findOclDocument(workspace, name);
  const getImportedPackages = ({ uri }: Import): readonly Package[] => {
    const loaded = previous?.imports.find((candidate) => candidate.uri === uri);
    return (loaded && importedPackages.get(loaded)) ?? [];
  };
  return {
    ...workspace,
    oclDocuments: previous
      ? oclDocuments.map((candidate) => (candidate === previous ? document : candidate))
      : [...oclDocuments, document],
    importedPackages: new Map([
      ...importedPackages,
      ...document.imports.map((importClause) => [importClause, getImportedPackages(importClause)] as const),
    ]),
  };
}
