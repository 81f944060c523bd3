import { decodePercentEscapes, splitHref } from '../../metamodel/identity/uri.js';
import type { Source } from '../../metamodel/support/source.js';
import type { XmlElement } from '../xml/tree.js';
import { getElementName, getMetaclassName, getReferences, getUmlRoots } from './elements.js';

export interface UmlDocument {
  readonly root: XmlElement;
  readonly uri: string;
}

/** Opens the document that `reference` in `from` points to. Returns `undefined` if there is none. */
export type UmlDocumentOpener = (reference: string, from: UmlDocument) => UmlDocument | undefined;

/**
 * The documents of one UML model. A document that is not an input is opened when a reference to it is first resolved.
 */
export class UmlDocumentSet {
  private readonly bySource = new Map<Source, IndexedDocument>();
  private readonly byUri = new Map<string, IndexedDocument>();
  private openDocument: UmlDocumentOpener = () => undefined;
  private onAdded: (document: UmlDocument) => void = () => {};

  /** Adds `inputDocuments`. `onAdded` is called for each new document, including those that references open later. */
  loadDocuments(
    inputDocuments: readonly UmlDocument[],
    openDocument: UmlDocumentOpener,
    onAdded: (document: UmlDocument) => void,
  ): void {
    [this.openDocument, this.onAdded] = [openDocument, onAdded];
    this.addDocuments(inputDocuments);
  }

  findDocument(uri: string): UmlDocument | undefined {
    return this.byUri.get(uri);
  }

  removeDocument(uri: string): void {
    this.bySource.delete(this.byUri.get(uri)!.root.source);
    this.byUri.delete(uri);
    [this.openDocument, this.onAdded] = [() => undefined, () => {}];
  }

  /** Returns `inputDocuments` and, transitively, the documents that their resolved references point to. */
  collectReachableDocuments(inputDocuments: readonly UmlDocument[]): UmlDocument[] {
    const reached = new Set(inputDocuments.map(({ uri }) => this.byUri.get(uri)!));
    for (const { referencedDocuments } of reached)
      for (const document of referencedDocuments.values()) if (document) reached.add(document);
    return [...reached];
  }

  /**
   * Detects that the document at `uri` repeats an already loaded class model: another document has all its classes,
   * with the same IDs and names. If so, redirects its IDs, except those of instance specifications, to the elements of
   * that other document, so that its instances use the existing classes, and returns true.
   */
  tryShareModel({ uri }: UmlDocument): boolean {
    const { ids } = this.byUri.get(uri)!;
    const classes = [...ids].filter(([, element]) => getMetaclassName(element) === 'Class');
    const hasClasses = (other: IndexedDocument): boolean =>
      classes.every(
        ([id, element]) => other.ids.has(id) && getElementName(other.ids.get(id)!) === getElementName(element),
      );
    const original = [...this.byUri.values()].find((other) => other.uri !== uri && hasClasses(other));
    if (classes.length === 0 || !original) return false;
    for (const [id, element] of ids) {
      if (getMetaclassName(element) !== 'InstanceSpecification') ids.set(id, original.ids.get(id) ?? element);
    }
    return true;
  }

  resolveReference(reference: string, from: XmlElement): XmlElement | undefined {
    const sourceDocument = this.bySource.get(from.source)!;
    const { document, fragment } = splitHref(reference);
    const target = document === '' ? sourceDocument : this.openReferencedDocument(sourceDocument, document);
    return target && findByFragment(target, fragment);
  }

  /** Like `resolveReference`, but does not add the document that it opens to the set. */
  peekReference(reference: string, from: XmlElement): XmlElement | undefined {
    const sourceDocument = this.bySource.get(from.source)!;
    const { document, fragment } = splitHref(reference);
    if (document === '') return findByFragment(sourceDocument, fragment);
    const opened = this.openDocument(document, sourceDocument);
    return opened && findByFragment({ root: opened.root, ids: indexIds(opened.root) }, fragment);
  }

  /** Resolves every reference in `property` of `element`, and omits those that cannot be resolved. */
  resolveAll(element: XmlElement, property: string): XmlElement[] {
    return getReferences(element, property).flatMap((reference) => this.resolveReference(reference, element) ?? []);
  }

  resolveFirst(element: XmlElement, property: string): XmlElement | undefined {
    // Fast path: most references are a single ID in the same document.
    const id = element.attributes.get(property);
    const localTarget = id === undefined ? undefined : this.bySource.get(element.source)!.ids.get(id);
    const reference = localTarget ? undefined : getReferences(element, property).at(0);
    return reference === undefined ? localTarget : this.resolveReference(reference, element);
  }

  private addDocuments(documents: readonly UmlDocument[]): void {
    const added = documents.filter(({ uri }) => !this.byUri.has(uri));
    for (const document of added) {
      const indexed = { ...document, ids: indexIds(document.root), referencedDocuments: new Map() };
      this.byUri.set(document.uri, indexed);
      this.bySource.set(document.root.source, indexed);
    }
    added.forEach(this.onAdded);
  }

  private openReferencedDocument(sourceDocument: IndexedDocument, reference: string): IndexedDocument | undefined {
    if (!sourceDocument.referencedDocuments.has(reference)) {
      const opened = this.openDocument(reference, sourceDocument);
      if (opened) this.addDocuments([opened]);
      sourceDocument.referencedDocuments.set(reference, opened && this.byUri.get(opened.uri));
    }
    return sourceDocument.referencedDocuments.get(reference);
  }
}

interface IndexedDocument extends UmlDocument {
  readonly ids: Map<string, XmlElement>;
  readonly referencedDocuments: Map<string, IndexedDocument | undefined>;
}

function findByFragment(
  { root, ids }: Pick<IndexedDocument, 'root' | 'ids'>,
  fragment: string,
): XmlElement | undefined {
  return ids.get(fragment) ?? ids.get(decodePercentEscapes(fragment)) ?? findByPath(root, fragment);
}

/**
 * Indexes elements by `xmi:id`. Skips the contents of `xmi:Extension`, which repeat the model's IDs, except for
 * Enterprise Architect's `primitivetypes` and its `EAStub` placeholders for elements outside the exported package.
 */
function indexIds(root: XmlElement): Map<string, XmlElement> {
  const ids = new Map<string, XmlElement>();
  const visitElement = (element: XmlElement): void => {
    const id = element.attributes.get('xmi:id');
    if (id !== undefined && !ids.has(id)) ids.set(id, element);
    const isExtension = element.name === 'xmi:Extension';
    // `slot` elements are skipped: nothing references them, and they make up most of a file with many instances.
    for (const child of element.children) {
      if (isExtension ? child.name === 'primitivetypes' || child.name === 'EAStub' : child.name !== 'slot')
        visitElement(child);
    }
  };
  visitElement(root);
  return ids;
}

/** Resolves a path fragment such as `//Person/name`, which Eclipse writes for elements without IDs. */
function findByPath(root: XmlElement, fragment: string): XmlElement | undefined {
  if (!fragment.startsWith('/')) return undefined;
  const [rootIndex, ...segments] = fragment.slice(1).split('/');
  return segments.reduce<XmlElement | undefined>((parent, segment) => {
    const [, property, index] = /^@(\w+)(?:\.(\d+))?$/.exec(segment) ?? [];
    if (property) return parent?.children.filter((child) => child.name === property)[Number(index ?? 0)];
    return parent?.children.find((child) => getElementName(child) === decodePercentEscapes(segment));
  }, getUmlRoots(root)[Number(rootIndex)]);
}
