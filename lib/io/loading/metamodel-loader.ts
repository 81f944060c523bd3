import { host } from '#host';
import { ECORE_URI } from '../../../metamodel/ecore/ecore-package.js';
import { reifyPackage } from '../../../metamodel/ecore/reify-package.js';
import { TRACE_URI } from '../../../metamodel/ecore/trace-package.js';
import type { Class, Package } from '../../../metamodel/elements.js';
import { splitHref } from '../../../metamodel/identity/uri.js';
import { SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import type { Document } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { createProblem, type ProblemCollector } from '../../../metamodel/support/diagnostics.js';
import { collectErrors, tryOrUndefined, type Problem } from '../../../metamodel/support/ocl-error.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { EcoreSource, type ImportedElement } from '../../../xmi/ecore/ecore-source.js';
import { eraseGenerics } from '../../../xmi/ecore/generics.js';
import { importEcore } from '../../../xmi/ecore/import-ecore.js';
import { OpenDocument } from '../../../xmi/instances/document.js';
import { InstanceReader } from '../../../xmi/instances/instance-reader.js';
import { linkDocuments } from '../../../xmi/instances/linker.js';
import { replayTree } from '../../../xmi/xml/events.js';
import type { XmlElement } from '../../../xmi/xml/tree.js';
import { collectPackageProperty, findBuiltInNamespace, type EcoreCatalog, type EcoreTree } from './ecore-catalog.js';
import type { InputFile } from './input-file.js';
import type { LoadContext } from './workspace.js';

/**
 * What an .ecore file is loaded for. `metamodel`: to define classes for instance files. `data only`: to be queried and
 * validated itself, as a model whose objects are EClasses, EAttributes and so on. `data`: both.
 */
export type MetamodelMode = 'metamodel' | 'data' | 'data only';

/**
 * Reads .ecore files as objects (EPackages, EClasses and so on) into the state that is being loaded. It also creates
 * the `Package`s and `Class`es that they define, unless an earlier load has stored those in the shared `EcoreCatalog`.
 */
export class MetamodelLoader {
  /** The opened metamodel documents, keyed by file URI and by the nsURI of each package in the file. */
  private readonly documents = new Map<string, OpenDocument | undefined>();
  private readonly elements = new Map<ObjectId, XmlElement>();
  private readonly imported = new Map<ObjectId, ImportedElement>();
  private readonly builtInObjects = new Map<unknown, ObjectId>();
  private readonly unlinkedDocuments = new Map<OpenDocument, InputFile>();
  private readonly metamodelProblems: ProblemCollector;
  /** The first `InputFile` seen for each URI. It is reused, because `EcoreCatalog` caches XML trees per `InputFile`. */
  private readonly filesByUri = new Map<string, InputFile>();
  private inputFiles: readonly InputFile[] = [];

  constructor(
    private readonly catalog: EcoreCatalog,
    private readonly context: LoadContext,
    private readonly mode: MetamodelMode,
  ) {
    this.metamodelProblems = { errors: context.recoverableErrors, warnings: context.problems.warnings };
  }

  /**
   * Loads the Ecore `files`. In `metamodel` mode, in which they define the classes of instance files, it first rereads
   * the Ecore files that earlier loads recorded in `catalog`: EClasses are objects of the `State` being built, so those
   * of an earlier `State` cannot be reused.
   */
  loadFiles(files: readonly InputFile[]): void {
    const catalogFiles = this.mode === 'metamodel' ? this.catalog.files.values() : [];
    this.inputFiles = [...catalogFiles, ...files];
    for (const file of this.inputFiles) this.readDocument(file, 'named');
    this.linkAndImport();
  }

  /** Returns the metamodel document that `reference` points to, resolved against `base`. Loads it if necessary. */
  openDocument(reference: string, base: string): OpenDocument | undefined {
    const document = this.findDocument(reference, base);
    this.linkAndImport();
    return document;
  }

  /**
   * Returns the packages that `reference` identifies. It is an nsURI or a file URI relative to `base`, optionally with
   * a fragment that selects a package, as in `a.ecore#//sub`.
   */
  resolvePackages(reference: string, base: string): Package[] {
    const [location, fragment = '/'] = reference.split('#');
    const packageByUri = this.findPackageByUri(reference) ?? (fragment === '/' && this.findPackageByUri(location));
    if (packageByUri) return [packageByUri];
    const document = this.openDocument(location, base) ?? this.openEmbeddedPackage(location, fragment, base);
    const roots = document?.roots.flatMap((root) => (this.imported.get(root) as Package) ?? []) ?? [];
    const [, index, ...names] = fragment.split('/');
    const start = /^\d+$/.test(index) ? roots.slice(Number(index), Number(index) + 1) : roots;
    const selectSubpackages = (parents: Package[], name: string): Package[] =>
      parents.map((parent) => parent.packages.find((subpackage) => subpackage.name === name) ?? parent);
    return names.reduce(selectSubpackages, start);
  }

  findPackageByUri(uri: string): Package | undefined {
    const namespace = this.findActiveBuiltInNamespace(uri);
    if (namespace) this.getBuiltInDocument(namespace);
    return namespace ? this.catalog.getBuiltInPackage(namespace) : this.catalog.metamodel.findPackageByUri(uri);
  }

  /** Returns the error message for a `namespace` that no package has. */
  describeMissingPackage(namespace: string): string {
    if (namespace === '') return 'This element is in no namespace, so its metamodel is unknown.';
    const candidateUris = this.catalog.metamodel.packages.flatMap(({ uri, builtIn }) => (uri && !builtIn ? [uri] : []));
    const hint = host.formatMissingFileHint(namespace, 'its .ecore file');
    return `No metamodel has the nsURI '${namespace}'. ${hint}${formatSuggestion(namespace, candidateUris)}`;
  }

  getBuiltInObject(name: string): ObjectId {
    return this.builtInObjects.get(this.findEcoreClassifier(name))!;
  }

  private openEmbeddedPackage(location: string, id: string, base: string): OpenDocument | undefined {
    const file = id.startsWith('/') ? undefined : this.context.locator.locateFile(location, base);
    const packageFile = file && this.catalog.findEmbeddedPackage(file, id);
    if (!packageFile) return undefined;
    this.readDocument(packageFile, 'referenced');
    this.linkAndImport();
    return this.documents.get(packageFile.uri);
  }

  /**
   * Returns the nsURI of the built-in package, such as Ecore, that `uri` identifies. Returns `undefined` for Henshin's
   * Trace package if one of the user's Ecore files declares the same nsURI, so that the file takes precedence.
   */
  private findActiveBuiltInNamespace(uri: string): string | undefined {
    const namespace = findBuiltInNamespace(uri);
    if (namespace !== TRACE_URI) return namespace;
    const declaresTrace = (file: InputFile): boolean => {
      const tree = tryOrUndefined(() => this.catalog.getXmlTree(this.getCanonicalFile(file)));
      return tree !== undefined && collectPackageProperty(tree, 'nsURI').includes(TRACE_URI);
    };
    const files = [...this.inputFiles, ...this.filesByUri.values()].filter((file) => this.catalog.isEcoreFile(file));
    return files.some(declaresTrace) ? undefined : namespace;
  }

  private findEcoreClassifier(name: string): unknown {
    return this.catalog.getBuiltInPackage(ECORE_URI).classifiers.find((classifier) => classifier.name === name);
  }

  private getBuiltInDocument(namespace: string): OpenDocument {
    if (this.documents.has(namespace)) return this.documents.get(namespace)!;
    if (namespace !== ECORE_URI) this.getBuiltInDocument(ECORE_URI);
    const { builder } = this.context;
    const [builtInPackage, ecore] = [
      this.catalog.getBuiltInPackage(namespace),
      this.catalog.getBuiltInPackage(ECORE_URI),
    ];
    const document = new OpenDocument(
      builder,
      { name: namespace, uri: namespace, role: 'metamodel' },
      this.metamodelProblems,
    );
    reifyPackage(builtInPackage, ecore, { builder, document: document.index, objects: this.builtInObjects });
    for (const [element, object] of this.builtInObjects) this.imported.set(object, element as ImportedElement);
    this.documents.set(namespace, document);
    return document;
  }

  private findDocument(reference: string, base: string): OpenDocument | undefined {
    const namespace = this.findActiveBuiltInNamespace(reference);
    if (namespace) return this.getBuiltInDocument(namespace);
    if (this.documents.has(reference)) return this.documents.get(reference);
    const file = this.locateFile(reference, base);
    if (!file) return undefined;
    if (!this.documents.has(file.uri) && this.catalog.isEcoreFile(file)) this.readDocument(file, 'referenced');
    return this.documents.get(file.uri);
  }

  private locateFile(reference: string, base: string): InputFile | undefined {
    const { locator } = this.context;
    const file = locator.locateFile(reference, base);
    if (file || !/\.(ecore|oclinecore|emf)$/.test(reference)) return file;
    const input = locator.findInputBySuffix(reference);
    return input?.uri === base ? undefined : input;
  }

  private getCanonicalFile(file: InputFile): InputFile {
    const { catalog, mode, inputFiles } = this;
    return getOrCompute(
      this.filesByUri,
      file.uri,
      () =>
        (mode !== 'data only' && catalog.files.get(file.uri)) ||
        (inputFiles.find(({ uri }) => uri === file.uri) ?? file),
    );
  }

  /**
   * If `tree` was parsed from OCLinEcore or Emfatic, resolves the type and feature names in it and returns the errors.
   * Its imports are relative to the URI `base`.
   */
  private linkTree(tree: EcoreTree, base: string): readonly Problem[] {
    const { catalog } = this;
    const findTree = (file: InputFile): EcoreTree | undefined =>
      catalog.isEcoreFile(file) ? tryOrUndefined(() => catalog.getXmlTree(this.getCanonicalFile(file))) : undefined;
    return catalog.linkTree(tree, (uri) => {
      const namespace = this.findActiveBuiltInNamespace(uri);
      if (namespace) return catalog.getBuiltInPackage(namespace);
      const hasNamespace = (file: InputFile): boolean => {
        const candidate = findTree(file);
        return candidate !== undefined && collectPackageProperty(candidate, 'nsURI').includes(uri);
      };
      const file = [...this.inputFiles, ...this.filesByUri.values()].find(hasNamespace) ?? this.locateFile(uri, base);
      const importedTree = file && findTree(file);
      if (importedTree) this.linkTree(importedTree, file.uri);
      return importedTree;
    });
  }

  private readDocument(inputFile: InputFile, role: Document['role']): void {
    const { builder, problems } = this.context;
    const { catalog } = this;
    if (this.documents.has(inputFile.uri)) return;
    const file = this.getCanonicalFile(inputFile);
    const tree = collectErrors(problems.errors, () => catalog.getXmlTree(file));
    this.documents.set(file.uri, undefined);
    if (!tree) return;
    this.getBuiltInDocument(ECORE_URI);
    const header = { name: file.name, uri: file.uri, role: this.mode === 'metamodel' ? this.mode : role };
    const document = new OpenDocument(builder, header, this.metamodelProblems);
    for (const error of this.linkTree(tree, file.uri)) document.reportProblem(() => error);
    const findPackage = (uri: string): Package | string =>
      this.findPackageByUri(uri) ?? this.describeMissingPackage(uri);
    replayTree(tree, new InstanceReader({ builder, layouts: catalog.layouts, findPackage }, document));
    this.documents.set(file.uri, document);
    for (const namespace of collectPackageProperty(tree, 'nsURI')) {
      if (!this.documents.has(namespace)) this.documents.set(namespace, document);
      else if (!this.findActiveBuiltInNamespace(namespace) && this.documents.get(namespace) !== document) {
        const firstDocumentName = this.documents.get(namespace)?.name;
        problems.warnings.push(
          createProblem(tree, `${firstDocumentName} has the nsURI '${namespace}' too, and is the one that it means.`),
        );
      }
    }
    for (const [object, element] of document.elements) this.elements.set(object, element);
    this.unlinkedDocuments.set(document, file);
  }

  /**
   * Completes the Ecore documents read since the last call: reads the files that they refer to, resolves the references
   * among all of them, and creates the `Package`s and `Class`es that they define.
   */
  private linkAndImport(): void {
    const { builder } = this.context;
    if (this.unlinkedDocuments.size === 0) return;
    for (const document of this.unlinkedDocuments.keys())
      document.openLinkedDocuments((reference, base) => this.findDocument(reference, base), host.lacksDirectories);
    const files = new Map(this.unlinkedDocuments);
    const firstDangling = builder.dangling.length;
    this.unlinkedDocuments.clear();
    linkDocuments(builder, [...files.keys()]);
    eraseGenerics(builder, [...files.keys()], (name) => this.getBuiltInObject(name));
    this.reportDangling(firstDangling, [...files.keys()]);
    if (this.mode !== 'data only') this.importDocuments(files);
  }

  private reportDangling(startIndex: number, documents: readonly OpenDocument[]): void {
    const { builder } = this.context;
    for (const { object, featureId, href } of builder.dangling.slice(startIndex)) {
      const { name, owner } = builder.metamodel.features[featureId];
      if (owner.name === 'EAnnotation') continue;
      const document = documents.find(({ index }) => index === builder.getCell(SYSTEM.document, object))!;
      const location = splitHref(href).document;
      const hint =
        location && !document.linkedDocuments.get(location)
          ? ` ${host.formatMissingFileHint(location, 'its file')}`
          : '';
      document.reportProblem(() =>
        document.createObjectProblem(object, name, `The ${name} '${href}' cannot be found.${hint}`),
      );
    }
    if (this.mode === 'metamodel') builder.dangling.length = startIndex;
  }

  private importDocuments(files: ReadonlyMap<OpenDocument, InputFile>): void {
    const { builder } = this.context;
    const { catalog, imported } = this;
    const objects = [...files.keys()].flatMap(({ elements }) => [...elements]);
    for (const [object, element] of objects)
      if (catalog.imported.has(element)) imported.set(object, catalog.imported.get(element)!);
    const source = new EcoreSource(builder.build(), (object) => this.elements.get(object), imported);
    const roots = [...files.keys()].flatMap(({ roots, uri }) =>
      roots
        .filter((root) => source.isInstanceOf(root, 'EPackage') && !imported.has(root))
        .map((root) => ({ root, uri })),
    );
    importEcore(
      roots.map(({ root }) => root),
      {
        source,
        eObject: this.findEcoreClassifier('EObject') as Class,
        problems: this.metamodelProblems,
        findPackageByUri: (uri) => this.findPackageByUri(uri),
      },
    );
    for (const file of files.values()) catalog.files.set(file.uri, file);
    for (const [object, element] of objects) {
      const importedElement = imported.get(object);
      if (importedElement) catalog.imported.set(element, importedElement);
      if (importedElement?.kind === 'class') builder.metaObjects[importedElement.id] = object;
    }
    for (const { root, uri } of roots) {
      const aliases = source
        .getDetails(root, 'imports')
        .flatMap(({ key, value }) =>
          this.resolvePackages(value.text, uri).map(
            (importedPackage) => [key || importedPackage.name, importedPackage] as const,
          ),
        );
      catalog.aliases.set(imported.get(root) as Package, new Map(aliases.reverse()));
    }
  }
}
