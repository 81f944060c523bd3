import { createEcorePackage, ECORE_URI } from '../../../metamodel/ecore/ecore-package.js';
import { createTracePackage, TRACE_URI } from '../../../metamodel/ecore/trace-package.js';
import { createXmlNamespacePackage } from '../../../metamodel/ecore/xml-namespace-package.js';
import { createXmlTypePackage, XML_NAMESPACE_URI, XML_TYPE_URI } from '../../../metamodel/ecore/xml-type-package.js';
import type { Package } from '../../../metamodel/elements.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../metamodel/support/source.js';
import type { ImportedElement } from '../../../xmi/ecore/ecore-source.js';
import { LayoutCache } from '../../../xmi/instances/class-layout.js';
import { parseXml, type XmlElement } from '../../../xmi/xml/tree.js';
import { extractEmbeddedPackage } from './embedded-package.js';
import { readSource, type InputFile } from './input-file.js';

/**
 * The packages that are available without loading a file, keyed by nsURI. Each has the name of the .ecore file that
 * defines it in Eclipse, and a function that creates it.
 */
const BUILT_IN_PACKAGES = new Map<string, readonly [fileName: string, create: (catalog: EcoreCatalog) => Package]>([
  [ECORE_URI, ['Ecore.ecore', createEcorePackage]],
  [XML_TYPE_URI, ['XMLType.ecore', (catalog) => createXmlTypePackage(catalog.getBuiltInPackage(ECORE_URI))]],
  [XML_NAMESPACE_URI, ['XMLNamespace.ecore', createXmlNamespacePackage]],
  [TRACE_URI, ['trace.ecore', (catalog) => createTracePackage(catalog.getBuiltInPackage(ECORE_URI))]],
]);

/**
 * Returns the nsURI of the built-in package, such as Ecore or XMLType, that `uri` identifies either by that nsURI or by
 * the path of its .ecore file in EMF's plug-in. Returns `undefined` for any other `uri`.
 */
export function findBuiltInNamespace(uri: string): string | undefined {
  for (const [namespace, [fileName]] of BUILT_IN_PACKAGES)
    if (uri === namespace || uri.endsWith(`org.eclipse.emf.ecore/model/${fileName}`)) return namespace;
  return undefined;
}

/**
 * Resolves the `uri` of an import in an OCLinEcore or Emfatic file to the XML element tree of the imported metamodel,
 * or to a built-in package such as Ecore. Returns `undefined` if there is neither.
 */
export type ImportResolver = (uri: string) => XmlElement | Package | undefined;

/** The element tree of an .ecore file. */
export interface EcoreTree extends XmlElement {
  /**
   * Present if the tree was parsed from OCLinEcore or Emfatic, which refer to types and features by name. Replaces
   * those names with the URI references of an .ecore file, and returns an error for each unresolved name.
   */
  linkNames?(resolveImport: ImportResolver): Problem[];
}

/**
 * Parses a metamodel in one of Ecore's file formats, such as OCLinEcore or Emfatic, to the XML element tree of the
 * equivalent .ecore file. Throws an `OclError` for a syntax error.
 */
export type EcoreParser = (source: Source) => EcoreTree;

/**
 * The Ecore files loaded so far and the packages and classes created from them. Later loads of instances for the same
 * metamodel share this catalog, so that all their objects use the same `Class` objects.
 */
export class EcoreCatalog {
  /** The Ecore files whose packages have been added to `metamodel`, by URI. */
  readonly files: Map<string, InputFile> = new Map();
  /**
   * The `Package`, `Class`, `Feature` or other metamodel element created for each XML element of the loaded Ecore
   * files.
   */
  readonly imported: Map<XmlElement, ImportedElement> = new Map();
  readonly aliases: Map<Package, Map<string, Package>> = new Map();
  readonly layouts: LayoutCache = new LayoutCache();
  readonly builtInPackages: Map<string, Package> = new Map();
  private readonly trees = new WeakMap<InputFile, EcoreTree>();
  private readonly linkErrors = new WeakMap<EcoreTree, readonly Problem[]>();

  /** `findParser` returns the parser for a file, or `undefined` if the file is not an Ecore metamodel. */
  constructor(
    readonly metamodel: Metamodel,
    private readonly findParser: (file: InputFile) => EcoreParser | undefined,
  ) {}

  isEcoreFile(file: InputFile): boolean {
    return this.findParser(file) !== undefined;
  }

  getBuiltInPackage(namespace: string): Package {
    if (!this.builtInPackages.has(namespace)) {
      const [, createPackage] = BUILT_IN_PACKAGES.get(namespace)!;
      const created = createPackage(this);
      this.metamodel.add([created]);
      this.builtInPackages.set(namespace, created);
    }
    return this.builtInPackages.get(namespace)!;
  }

  /**
   * If `tree` was parsed from OCLinEcore or Emfatic, resolves the type and feature names in it and returns the errors.
   * Each tree is resolved only once, so cyclic imports terminate.
   */
  linkTree(tree: EcoreTree, resolveImport: ImportResolver): readonly Problem[] {
    if (tree.linkNames && !this.linkErrors.has(tree)) {
      this.linkErrors.set(tree, []);
      this.linkErrors.set(tree, tree.linkNames(resolveImport));
    }
    return this.linkErrors.get(tree) ?? [];
  }

  /**
   * Returns a virtual .ecore file for the EPackage with the xmi:id `id` in the XML document `file`, if there is one.
   */
  findEmbeddedPackage(file: InputFile, id: string): InputFile | undefined {
    const tree = tryOrUndefined(() => extractEmbeddedPackage(parseXml(readSource(file)), id));
    if (!tree) return undefined;
    const packageFile = { ...file, uri: `${file.uri}?${id}` };
    this.trees.set(packageFile, tree);
    return packageFile;
  }

  /** Parses the Ecore file `file` and caches the tree. Throws an `OclError` for a syntax error. */
  getXmlTree(file: InputFile): EcoreTree {
    return getOrCompute(this.trees, file, () => (this.findParser(file) ?? parseXml)(readSource(file)));
  }
}

/** Returns the value of `property`, such as `nsURI`, of each package in an .ecore file. */
export function collectPackageProperty(element: XmlElement, property: string): string[] {
  const subpackages = element.children.filter(({ name }) => name === 'eSubpackages' || element.name === 'xmi:XMI');
  const value = element.attributes.get(property) ?? element.children.find(({ name }) => name === property)?.text;
  return [...(value ? [value] : []), ...subpackages.flatMap((child) => collectPackageProperty(child, property))];
}
