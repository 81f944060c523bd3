// Loads Complete OCL documents and their imports.
import { host } from '#host';
import type { Package } from '../../../metamodel/elements.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { collectErrors } from '../../../metamodel/support/ocl-error.js';
import { parseDocument } from '../../ocl/syntax/document-grammar.js';
import type { Import, OclDocument } from '../../ocl/syntax/syntax-tree.js';
import { getExtension, readSource, type InputFile } from './input-file.js';
import type { LoadContext } from './workspace.js';

export interface LoadedOcl {
  readonly oclDocuments: readonly OclDocument[];
  readonly importedPackages: ReadonlyMap<Import, readonly Package[]>;
}

/** Returns the metamodel packages that `reference` points to, resolved against the document URI `base`. */
export type PackageImporter = (reference: string, base: string) => readonly Package[];

/** Eclipse's URIs for the OCL standard library. It is built in, so these imports are ignored. */
const STANDARD_LIBRARY = /^http:\/\/www\.eclipse\.org\/ocl\/[\d.]+\/(Library|OCL\.oclstdlib)$/;

export function loadOclDocuments(
  inputFiles: readonly InputFile[],
  context: LoadContext,
  resolvePackages: PackageImporter,
  isUseDialect: boolean,
): LoadedOcl {
  const { locator, problems, recoverableErrors } = context;
  const files = new Map(inputFiles.map((file) => [file.uri, file]));
  const documents = new Map<string, OclDocument>();
  const importedPackages = new Map<Import, readonly Package[]>();
  const importedDocuments = new Map<Import, string>();
  // The loop body adds each imported .ocl file to `files`, so the loop visits imported documents too.
  for (const file of files.values()) {
    const document = collectErrors(problems.errors, () =>
      parseDocument(readSource(file), recoverableErrors, { use: isUseDialect }),
    );
    if (!document) continue;
    documents.set(file.uri, document);
    for (const oclImport of document.imports) {
      const isOcl = getExtension(oclImport.uri) === '.ocl';
      const importedFile = isOcl
        ? (locator.locateFile(oclImport.uri, file.uri) ?? locator.findInputBySuffix(oclImport.uri))
        : undefined;
      const packages = isOcl || !oclImport.uri ? [] : resolvePackages(oclImport.uri, file.uri);
      importedPackages.set(oclImport, packages);
      if (importedFile) {
        files.set(importedFile.uri, importedFile);
        importedDocuments.set(oclImport, importedFile.uri);
      } else if (packages.length === 0 && (oclImport.uri || !oclImport.path) && !STANDARD_LIBRARY.test(oclImport.uri)) {
        const message = `The import '${oclImport.uri}' cannot be found. ${host.formatMissingFileHint(oclImport.uri, 'its file')}`;
        recoverableErrors.push(
          createProblem(document.text.getLocation(oclImport.start), message, oclImport.end - oclImport.start),
        );
      }
    }
  }
  const collectTransitivePackages = (start: Import): Package[] => {
    const reached = new Set([start]);
    for (const oclImport of reached)
      documents.get(importedDocuments.get(oclImport) ?? '')?.imports.forEach((next) => reached.add(next));
    return [...new Set([...reached].flatMap((oclImport) => importedPackages.get(oclImport)!))];
  };
  for (const oclImport of importedDocuments.keys())
    importedPackages.set(oclImport, collectTransitivePackages(oclImport));
  return { oclDocuments: [...documents.values()], importedPackages };
}
