// Resolves the names in an OCLinEcore or Emfatic file to the URI references that the equivalent .ecore file would have.
import { host } from '#host';
import { ECORE_URI } from '../../../../metamodel/ecore/ecore-package.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import { formatSuggestion } from '../../../../metamodel/support/text-formatting.js';
import type { XmlElement } from '../../../../xmi/xml/tree.js';
import type { ImportResolver } from '../../loading/ecore-catalog.js';
import {
  findChild,
  findFragment,
  findInheritedFeature,
  formatHref,
  getPackages,
  isClass,
  toDeclarationTree,
  type Declaration,
} from './declarations.js';
import { collectElements, TextElement, type NameReference, type ReferenceFeature } from './text-element.js';

export interface ImportSyntax {
  readonly alias: string | undefined;
  readonly uri: string;
  readonly offset: number;
}

export interface LinkOptions {
  readonly imports: readonly ImportSyntax[];
  /** The separator of qualified names, for messages. */
  readonly separator: string;
  /**
   * Maps a type `name` that the file does not declare to the name of a built-in Ecore classifier, such as Emfatic's
   * `int` to `EInt`.
   */
  readonly getEcoreName?: (name: string) => string;
}

const GENERIC_FEATURES = new Map<ReferenceFeature, string>([
  ['eType', 'eGenericType'],
  ['eSuperTypes', 'eGenericSuperTypes'],
  ['eExceptions', 'eGenericExceptions'],
  ['eBounds', 'eBounds'],
]);
const TYPE_ELEMENTS = ['eClassifiers', 'eTypeParameters', 'contents'];
const REFERENCE_ATTRIBUTES = ['containment', 'resolveProxies'];
/** The number of unresolved names that get a "Did you mean" suggestion. Each suggestion scans every declaration. */
const MAX_SUGGESTIONS = 20;

/**
 * Resolves the type and feature names in `TextElement.references` of every element under `root`, and stores them as
 * hrefs, as in an .ecore file. Returns an error for each name that cannot be resolved.
 */
export function linkNames(root: TextElement, options: LinkOptions, resolveImport: ImportResolver): Problem[] {
  return new NameLinker(root, options, resolveImport).linkElements();
}

class NameLinker {
  private readonly errors: Problem[] = [];
  private readonly documents = new Map<string, Declaration | undefined>();
  /** The top-level and imported packages, by name or alias. */
  private readonly packages = new Map<string, Declaration[]>();
  private readonly importedPackages: Declaration[] = [];
  private readonly types = new Map<TextElement, Declaration>();

  constructor(
    private readonly root: TextElement,
    private readonly options: LinkOptions,
    private readonly resolveImport: ImportResolver,
  ) {}

  linkElements(): Problem[] {
    for (const element of getPackages(this.root)) this.declarePackage({ element, documentUri: '' });
    for (const syntax of this.options.imports) this.declareImport(syntax);
    this.declarePackage(this.openDocument(ECORE_URI)!);
    const elements = collectElements(this.root);
    for (const element of elements) this.linkTypes(element);
    // Second pass: an opposite or a key may be an inherited feature, which can be found only after the first pass has
    // resolved the supertypes of all classes.
    for (const element of elements) this.linkMembers(element);
    return this.errors;
  }

  private reportError(offset: number, message: string, length?: number): undefined {
    this.errors.push(createProblem({ source: this.root.source, offset }, message, length));
  }

  private openDocument(documentUri: string): Declaration | undefined {
    return getOrCompute(this.documents, documentUri, () => {
      const imported = this.resolveImport(documentUri);
      return imported && { element: toDeclarationTree(imported), documentUri };
    });
  }

  private declarePackage(declaration: Declaration, alias = declaration.element.attributes.get('name') ?? ''): void {
    getOrCompute(this.packages, alias, () => []).push(declaration);
  }

  private declareImport({ alias, uri, offset }: ImportSyntax): void {
    const [documentUri, fragment = '/'] = uri.split('#');
    const document = this.openDocument(documentUri);
    const selected = document && (fragment === '/' ? document : findFragment(document, fragment));
    if (!selected) {
      const hint = host.formatMissingFileHint(documentUri, 'its file');
      return this.reportError(offset, `The import '${uri}' cannot be found. ${hint}`);
    }
    for (const element of selectImportedPackages(selected.element, documentUri)) {
      this.importedPackages.push({ element, documentUri });
      this.declarePackage({ element, documentUri });
      if (alias !== undefined) this.declarePackage({ element, documentUri }, alias);
    }
  }

  /** Yields each declaration that `path` can mean in the scope of `context`, innermost first. */
  private *findCandidates(context: XmlElement, { path, isBuiltIn }: NameReference): Generator<Declaration | undefined> {
    const resolvePath = (start: Declaration, names: readonly string[]): Declaration | undefined =>
      names.reduce<Declaration | undefined>((parent, name) => parent && findChild(parent, name), start);
    const ecore = this.openDocument(ECORE_URI)!;
    if (isBuiltIn) return yield resolvePath(ecore, path);
    for (let scope: XmlElement | undefined = context; scope; scope = scope.parent) {
      const declaration = { element: scope, documentUri: '' };
      if (path.length === 1) yield findChild(declaration, path[0], 'eTypeParameters');
      if (path.length === 1) yield findChild(declaration, path[0], 'eClassifiers');
      yield resolvePath(declaration, path);
    }
    for (const declaration of this.packages.get(path[0]) ?? []) yield resolvePath(declaration, path.slice(1));
    if (path.length === 1 && this.options.getEcoreName) yield findChild(ecore, this.options.getEcoreName(path[0]));
    for (const declaration of this.importedPackages) yield resolvePath(declaration, path);
  }

  private resolveName(context: TextElement, reference: NameReference, isType = true): Declaration | undefined {
    for (const candidate of this.findCandidates(context, reference))
      if (candidate && (!isType || TYPE_ELEMENTS.includes(candidate.element.name))) return candidate;
    const name = reference.path.join(this.options.separator);
    const classifiers = (this.errors.length < MAX_SUGGESTIONS ? collectElements(this.root) : []).flatMap((element) =>
      element.name === 'eClassifiers' ? element.attributes.get('name')! : [],
    );
    const suggestion = formatSuggestion(name, [...classifiers, 'String', 'Integer', 'Boolean']);
    const message = `The ${isType ? 'type' : 'element'} '${name}' cannot be found.${suggestion}`;
    return this.reportError(reference.offset, message, name.length);
  }

  private linkTypes(element: TextElement): void {
    for (const [feature, references] of element.references) {
      const genericFeature = GENERIC_FEATURES.get(feature);
      if (!genericFeature) continue;
      const types = references.map((reference) => this.resolveType(element, reference));
      if (feature === 'eType' && types[0]) this.types.set(element, types[0]);
      const isGeneric =
        feature === 'eBounds' ||
        types.some((type, index) => type?.element.name === 'eTypeParameters' || references[index].typeArguments);
      if (isGeneric) {
        element.addChildren(
          references.map((reference, index) =>
            this.createGenericType(genericFeature, element, reference, types[index]),
          ),
        );
      } else setHrefs(element, feature, types);
    }
    if (element.attributes.has('isKindInferred')) this.inferFeatureKind(element);
  }

  private resolveType(context: TextElement, reference: NameReference): Declaration | undefined {
    return reference.path.length === 0 ? undefined : this.resolveName(context, reference);
  }

  private createGenericType(
    name: string,
    context: TextElement,
    { offset, typeArguments = [], upperBound, lowerBound }: NameReference,
    type: Declaration | undefined,
  ): TextElement {
    const createChild = (childName: string, child: NameReference | undefined): TextElement[] =>
      child ? [this.createGenericType(childName, context, child, this.resolveType(context, child))] : [];
    const genericType = new TextElement(name, offset, {}, [
      ...createChild('eUpperBound', upperBound),
      ...typeArguments.flatMap((argument) => createChild('eTypeArguments', argument)),
      ...createChild('eLowerBound', lowerBound),
    ]);
    setHrefs(genericType, type?.element.name === 'eTypeParameters' ? 'eTypeParameter' : 'eClassifier', [type]);
    return genericType;
  }

  /** Makes `feature` an EReference if its type is a class, and an EAttribute if it is a data type. */
  private inferFeatureKind(feature: TextElement): void {
    const { attributes, references, offset } = feature;
    const type = this.types.get(feature)?.element;
    attributes.delete('isKindInferred');
    if (type?.name === 'eClassifiers')
      attributes.set('xsi:type', `ecore:${isClass(type) ? 'EReference' : 'EAttribute'}`);
    if (attributes.get('xsi:type') === 'ecore:EReference') {
      if (attributes.delete('iD')) this.reportError(offset, "Only a feature whose type is a data type can be an 'id'.");
      return;
    }
    const needsClass =
      attributes.get('containment') === 'true' || references.has('eOpposite') || references.has('eKeys');
    if (needsClass) this.reportError(offset, "'composes', a key and an opposite require a type that is a class.");
    for (const name of REFERENCE_ATTRIBUTES) attributes.delete(name);
    references.delete('eOpposite');
    references.delete('eKeys');
  }

  private linkMembers(element: TextElement): void {
    const type = this.types.get(element);
    for (const [feature, references] of element.references) {
      if (GENERIC_FEATURES.has(feature)) continue;
      const targets = references.map((reference) =>
        feature === 'references'
          ? this.resolveName(element, reference, false)
          : type && this.resolveFeature(type, reference),
      );
      setHrefs(element, feature, targets);
    }
  }

  private resolveFeature(type: Declaration, { path: [name], offset }: NameReference): Declaration | undefined {
    return (
      findInheritedFeature(type, name, (uri) => this.openDocument(uri)) ??
      this.reportError(offset, `'${type.element.attributes.get('name')}' has no feature '${name}'.`, name.length)
    );
  }
}

/**
 * Returns the packages that an import of `uri` selects from the document root `element`: the possibly nested package
 * whose nsURI is `uri`, or all top-level packages if none has that nsURI.
 */
function selectImportedPackages(element: XmlElement, uri: string): readonly XmlElement[] {
  const packages = new Set(getPackages(element));
  for (const candidate of packages) {
    if (candidate.attributes.get('nsURI') === uri) return [candidate];
    for (const child of candidate.children) if (child.name === 'eSubpackages') packages.add(child);
  }
  return getPackages(element);
}

function setHrefs(element: TextElement, feature: string, targets: readonly (Declaration | undefined)[]): void {
  const hrefs = targets.flatMap((target) => (target ? formatHref(target) : []));
  if (hrefs.length > 0) element.attributes.set(feature, hrefs.join(' '));
}
