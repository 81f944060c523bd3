import type { Package } from '../../metamodel/elements.js';
import { isXmiNamespace, XMI_NAMESPACE, XSI_NAMESPACE, type Namespaces } from '../xml/namespaces.js';
import type { XmlWriter } from '../xml/writer.js';

const formatDeclaration = (prefix: string): string => (prefix === '' ? 'xmlns' : `xmlns:${prefix}`);

/** The namespace prefixes of a document that is being written. */
export class PrefixTable {
  private readonly namespaces = new Map<string, string>();
  private readonly prefixes = new Map<string, string>();
  /** The namespaces declared on the root element. */
  private declared: Namespaces = new Map();

  /**
   * `loadedNamespaces` are the declarations of the source file, whose prefixes are reused; elements in its default
   * namespace get no prefix. `aliases` maps a package's nsURI to the XML namespace to write instead, where they differ.
   */
  constructor(
    loadedNamespaces: Namespaces = new Map(),
    private readonly aliases: ReadonlyMap<string, string> = new Map(),
  ) {
    this.getOrAssignPrefix([...loadedNamespaces.values()].find(isXmiNamespace) ?? XMI_NAMESPACE, 'xmi');
    this.getOrAssignPrefix(XSI_NAMESPACE, 'xsi');
    for (const [prefix, namespace] of loadedNamespaces) {
      if (namespace === '') continue;
      if (prefix !== '') this.getOrAssignPrefix(namespace, prefix);
      if (!this.namespaces.has(prefix)) this.namespaces.set(prefix, namespace);
    }
  }

  /** Like `qualifyName`, but for the name of an element or a type, to which the default namespace applies. */
  qualifyElementName(namespace: string | undefined, localName: string, preferred?: string): string {
    const isDefault = namespace !== undefined && (this.aliases.get(namespace) ?? namespace) === this.namespaces.get('');
    return isDefault ? localName : this.qualifyName(namespace, localName, preferred);
  }

  /**
   * Returns `prefix:localName`, assigning a prefix to `namespace` on first use. That first use must come before
   * `declareRootNamespaces`, or the prefix is never declared.
   */
  qualifyName(namespace: string | undefined, localName: string, preferred = 'ns'): string {
    return namespace
      ? `${this.getOrAssignPrefix(this.aliases.get(namespace) ?? namespace, preferred)}:${localName}`
      : localName;
  }

  qualifyInPackage({ uri, prefix, name }: Package, localName: string): string {
    return this.qualifyElementName(uri, localName, prefix || name);
  }

  /**
   * Writes an `xmlns` attribute for each namespace that has a prefix so far. The open element of `xml` must be the root
   * element.
   */
  declareRootNamespaces(xml: XmlWriter): void {
    this.declared = new Map(this.namespaces);
    for (const [prefix, namespace] of this.declared)
      if (prefix !== 'xml') xml.writeAttribute(formatDeclaration(prefix), namespace);
  }

  /**
   * Writes an `xmlns` attribute on the currently open element for each [prefix, URI] pair in `namespaces`, unless the
   * root element already binds that prefix to that URI.
   */
  declareLocalNamespaces(xml: XmlWriter, namespaces: Iterable<readonly [string, string]>): void {
    for (const [prefix, namespace] of namespaces) {
      if (prefix === 'xml' || (this.declared.get(prefix) ?? '') === namespace) continue;
      xml.writeAttribute(formatDeclaration(prefix), namespace);
    }
  }

  private getOrAssignPrefix(namespace: string, preferred: string): string {
    const existing = this.prefixes.get(namespace);
    if (existing !== undefined) return existing;
    const basePrefix = /^[\p{L}_][\p{L}\p{N}_.-]*$/u.test(preferred) ? preferred : 'ns';
    let prefix = basePrefix;
    for (let count = 1; this.namespaces.has(prefix); count++) prefix = `${basePrefix}_${count}`;
    this.namespaces.set(prefix, namespace);
    this.prefixes.set(namespace, prefix);
    return prefix;
  }
}
