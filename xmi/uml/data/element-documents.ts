// Collects the UML documents whose elements are loaded as instances of UML metaclasses, so that OCL can query the model
// itself: the input files and, transitively, every document that they refer to.
import { splitHref } from '../../../metamodel/identity/uri.js';
import type { Document } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { XmlElement } from '../../xml/tree.js';
import { UmlDocumentSet, type UmlDocument, type UmlDocumentOpener } from '../documents.js';
import { getMetaclassName, getUmlRoots, isUmlNamespace } from '../elements.js';
import { parseUml } from '../streamed-tree.js';
import { findBuiltInDocument } from './built-in-documents.js';

export interface ElementDocument extends UmlDocument {
  readonly role: Document['role'];
}

/** Returns the top-level elements that may be stereotype applications. */
export function getApplicationRoots(root: XmlElement): XmlElement[] {
  if (root.name !== 'xmi:XMI') return [];
  return root.children.filter(({ name, namespace }) => !name.startsWith('xmi:') && !isUmlNamespace(namespace));
}

export class ElementDocuments {
  readonly all: ElementDocument[] = [];
  /** Resolves `xmi:id` references and hrefs among the documents in `this.all`. */
  readonly references: UmlDocumentSet = new UmlDocumentSet();
  readonly profiles: XmlElement[] = [];
  private readonly builtInDocuments = new Map<string, UmlDocument>();

  constructor(inputs: readonly UmlDocument[], openFile: UmlDocumentOpener) {
    const openDocument: UmlDocumentOpener = (reference, from) =>
      this.openBuiltInDocument(reference) ?? openFile(reference, from);
    this.references.loadDocuments(inputs, openDocument, ({ root, uri }) => {
      const isInput = inputs.some((input) => input.uri === uri);
      this.all.push({
        root,
        uri,
        role: isInput ? 'named' : this.builtInDocuments.has(uri) ? 'metamodel' : 'referenced',
      });
    });
    // `scanDocument` appends referenced documents to `this.all`, so this loop visits them too.
    for (const { root } of this.all) this.scanDocument(root);
  }

  private openBuiltInDocument(reference: string): UmlDocument | undefined {
    const builtIn = findBuiltInDocument(reference);
    if (!builtIn) return undefined;
    const { uri } = builtIn;
    return getOrCompute(this.builtInDocuments, uri, () => ({
      uri,
      root: parseUml({ name: uri, text: builtIn.createText() }),
    }));
  }

  /** Opens the documents that `root` refers to, and collects its profiles. */
  private scanDocument(root: XmlElement): void {
    const locations = new Set(
      root.attributes
        .get('xsi:schemaLocation')
        ?.trim()
        .split(/\s+/)
        .map((text) => splitHref(text).document),
    );
    for (const { namespace } of getApplicationRoots(root)) if (namespace) locations.add(namespace);
    const visitElement = (element: XmlElement): void => {
      const href = element.attributes.get('href');
      if (href !== undefined) locations.add(splitHref(href).document);
      else if (getMetaclassName(element) === 'Profile') this.profiles.push(element);
      for (const child of element.children)
        if (child.name !== 'xmi:Extension' && child.name !== 'eAnnotations') visitElement(child);
    };
    [...getUmlRoots(root), ...getApplicationRoots(root)].forEach(visitElement);
    for (const location of locations) if (location) this.references.resolveReference(`${location}#_0`, root);
  }
}
