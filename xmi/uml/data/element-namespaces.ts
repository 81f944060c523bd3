// Chooses the XML namespace prefixes and prefixed type names, such as `uml:Class`, for saving an edited UML document.
import type { Class, Package } from '../../../metamodel/elements.js';
import { splitHref } from '../../../metamodel/identity/uri.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { EditableDocument } from '../../xml/editable-tree.js';
import { isXmiNamespace, XMI_NAMESPACE, XSI_NAMESPACE } from '../../xml/namespaces.js';
import { getChildrenByName, type XmlElement } from '../../xml/tree.js';
import { getElementName, getReferences, getUmlRoots } from '../elements.js';
import type { ElementSources } from './element-sources.js';
import { toXmlName } from './feature-names.js';

export class ElementNamespaces {
  /** The namespaces that the root element declares, by prefix. */
  readonly declarations: Map<string, string>;
  /** The entries to append to `xsi:schemaLocation`: alternately a profile's namespace and the URI of its definition. */
  readonly addedLocations: string[] = [];
  private readonly prefixesByPackage = new Map<Package, string>();

  constructor(
    private readonly parsedRoot: XmlElement,
    private readonly document: EditableDocument,
    private readonly sources: ElementSources,
  ) {
    this.declarations = new Map([...parsedRoot.namespaces].filter(([prefix]) => prefix !== 'xml'));
  }

  /** Returns the qualified name of an attribute or element of XMI, such as `xmi:id`. */
  getXmiName(localName: string): string {
    return `${this.getPrefix([...this.declarations.values()].find(isXmiNamespace) ?? XMI_NAMESPACE, 'xmi')}:${localName}`;
  }

  getXsiName(localName: string): string {
    return `${this.getPrefix(XSI_NAMESPACE, 'xsi')}:${localName}`;
  }

  /** Returns the qualified name of a metaclass, or of a classifier of a profile. */
  getTypeName({ package: owner, name, location }: Class): string {
    const prefix = getOrCompute(this.prefixesByPackage, owner, () =>
      this.getPrefix(
        location ? this.findProfileNamespace(owner) : getUmlRoots(this.parsedRoot)[0].namespace!,
        toXmlName(owner.name),
      ),
    );
    return `${prefix}:${toXmlName(name)}`;
  }

  /** Returns a prefix for `namespace`, and declares one that starts with `preferredPrefix` if there is none. */
  private getPrefix(namespace: string, preferredPrefix: string): string {
    for (const [prefix, uri] of this.declarations) if (prefix && uri === namespace) return prefix;
    let prefix = preferredPrefix;
    while (this.declarations.has(prefix)) prefix += '_';
    this.declarations.set(prefix, namespace);
    this.document.root.setAttribute(`xmlns:${prefix}`, namespace);
    return prefix;
  }

  /**
   * Returns the XML namespace in which to write applications of the stereotypes of `profile`. Reuses the namespace of
   * such an application in the document, or else takes the nsURI of the EPackage that Eclipse UML2 generated for the
   * profile, which the document's `profileApplication` refers to.
   */
  private findProfileNamespace(profile: Package): string {
    const { objects, loadedState, documents } = this.sources;
    const application = this.parsedRoot.children.find(
      (element) => objects.has(element) && loadedState.getClass(objects.get(element)!).package === profile,
    );
    if (application?.namespace) return application.namespace;
    for (const element of this.document.elements.keys()) {
      const applied =
        element.name === 'profileApplication' && documents.references.resolveFirst(element, 'appliedProfile');
      if (!applied || getElementName(applied) !== profile.name) continue;
      const [href] = getChildrenByName(element, 'eAnnotations').flatMap((annotation) =>
        getReferences(annotation, 'references'),
      );
      if (href === undefined) continue;
      const namespace = documents.references.resolveReference(href, element)?.attributes.get('nsURI');
      // For a profile that is registered in Eclipse rather than stored in a file, `href` resolves to nothing, and its
      // part before the `#` is the namespace itself.
      if (namespace === undefined) return splitHref(href).document;
      this.addedLocations.push(namespace, href);
      return namespace;
    }
    return profile.uri ?? `http:///schemas/${toXmlName(profile.name)}`;
  }
}
