import type { Package } from '../../../metamodel/elements.js';
import type { UmlDocument } from '../../../xmi/uml/documents.js';
import { UmlImporter } from '../../../xmi/uml/read-uml.js';
import type { InputFile } from './input-file.js';
import { parseUmlFile } from './uml-trees.js';
import type { LoadContext } from './workspace.js';

/** Loads UML files as class models: their packages, classes and associations become part of the metamodel. */
export class UmlLoader {
  private readonly importer = new UmlImporter();

  /** The top-level packages of each document, by its URI. */
  get packages(): ReadonlyMap<string, readonly Package[]> {
    return this.importer.packages;
  }

  get usesUseDialect(): boolean {
    return this.importer.usesUseDialect;
  }

  /** Loads `files`, and those of the files that they reference for which `isUmlFile` returns true. */
  loadFiles(files: readonly InputFile[], context: LoadContext, isUmlFile: (file: InputFile) => boolean): void {
    if (files.length === 0) return;
    const readDocument = (file: InputFile): UmlDocument | undefined =>
      this.importer.documents.findDocument(file.uri) ?? parseUmlFile(file, context);
    const openDocument = (reference: string, from: UmlDocument): UmlDocument | undefined => {
      const file = context.locator.locateFile(reference, from.uri);
      return file && isUmlFile(file) ? readDocument(file) : undefined;
    };
    this.importer.importDocuments(
      files.flatMap((file) => readDocument(file) ?? []),
      { ...context, openDocument },
    );
  }
}
