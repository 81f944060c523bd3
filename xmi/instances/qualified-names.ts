// References that an XML Schema types as `xsd:QName`: the id of an element, optionally with a prefix for the
// `targetNamespace` of its document, as in BPMN and WSDL.
import type { Feature } from '../../metamodel/elements.js';
import type { StartTag } from '../xml/events.js';
import { getLocalName, getPrefix, type Namespaces } from '../xml/namespaces.js';
import { copyString } from '../xml/strings.js';
import type { DocumentExtras } from './extras.js';

const PREFIXED_NAME = /^[^\s#/:]+:[^\s#/:]+$/;

/**
 * Whether the given reference may be serialized as `xsd:QName` values, such as `tns:task1`. A QName may denote an
 * element outside the document, so an unresolved one is not necessarily an error.
 */
export function acceptsQualifiedNames({ xml }: Feature): boolean {
  return xml?.kind !== undefined && !xml.isIdRef;
}

/**
 * The namespaces of the `xsd:QName` references (such as `tns:task1`) in one document, and the files that the document
 * imports for those namespaces.
 */
export class QualifiedNameTable {
  targetNamespace: string | undefined;
  /** The location of each imported namespace. */
  private readonly imports = new Map<string, string>();

  constructor(private readonly extras: DocumentExtras) {}

  /**
   * Reads from a start tag what is needed to resolve `xsd:QName` references: the document's `targetNamespace` attribute
   * and, if the tag is an `import`, the file (`location`) that defines the imported `namespace`.
   */
  readDeclaration({ name, attributes }: StartTag): void {
    const findValue = (attribute: string): string | undefined => {
      const value = attributes.find((candidate) => candidate.name === attribute)?.value;
      return value && copyString(value);
    };
    this.targetNamespace ??= findValue('targetNamespace');
    if (getLocalName(name) !== 'import') return;
    const [namespace, location] = [findValue('namespace'), findValue('location')];
    if (namespace && location) this.imports.set(namespace, location);
  }

  /**
   * Records the namespace that `namespaces` binds to the prefix of `name`, such as `tns:task1`, and returns `name`. If
   * the document already uses the prefix for another namespace, the result has a fresh prefix, as in `tns_1:task1`.
   */
  registerName(name: string, namespaces: Namespaces): string {
    const namespace = PREFIXED_NAME.test(name) ? namespaces.get(getPrefix(name)) : undefined;
    if (namespace === undefined) return name;
    const { valueNamespaces, namespaces: rootNamespaces } = this.extras;
    let prefix = getPrefix(name);
    for (
      let count = 1;
      (rootNamespaces?.get(prefix) ?? valueNamespaces.get(prefix) ?? namespace) !== namespace;
      count++
    )
      prefix = `${getPrefix(name)}_${count}`;
    valueNamespaces.set(copyString(prefix), namespace);
    return `${prefix}:${getLocalName(name)}`;
  }

  /** Returns the namespace recorded for the prefix of the reference `name`, such as `tns:task1`, if any. */
  findNamespace(name: string): string | undefined {
    return PREFIXED_NAME.test(name) ? this.extras.valueNamespaces.get(getPrefix(name)) : undefined;
  }

  /**
   * Returns the `location` of each `<import>` element whose namespace is used by a prefixed value such as `tns:task1`.
   */
  listUsedImports(): string[] {
    const namespaces = [...this.extras.valueNamespaces.values()];
    return namespaces.flatMap((namespace) => this.imports.get(namespace) ?? []);
  }
}
