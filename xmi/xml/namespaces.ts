import { XML_NAMESPACE_URI } from '../../metamodel/ecore/xml-type-package.js';
import { LIMITS } from '../../metamodel/support/limits.js';
import { XmlError } from './entities.js';

export const XMI_NAMESPACE = 'http://www.omg.org/XMI';
export const XSI_NAMESPACE = 'http://www.w3.org/2001/XMLSchema-instance';

/** Namespaces by prefix. The default namespace has the empty prefix. */
export type Namespaces = ReadonlyMap<string, string>;

export const INITIAL_NAMESPACES: Namespaces = new Map([['xml', XML_NAMESPACE_URI]]);

/** Whether this is the namespace of any version of XMI. */
export function isXmiNamespace(uri: string | undefined): boolean {
  return /^https?:\/\/(www|schema)\.omg\.org\/(XMI|spec\/XMI\/[\d.]+)\/?$/.test(uri ?? '');
}

export function getPrefix(qualifiedName: string): string {
  return qualifiedName.slice(0, Math.max(0, qualifiedName.indexOf(':')));
}

export function getLocalName(qualifiedName: string): string {
  return qualifiedName.slice(qualifiedName.indexOf(':') + 1);
}

export function isNamespaceDeclaration(attributeName: string): boolean {
  return attributeName === 'xmlns' || attributeName.startsWith('xmlns:');
}

/** Returns `outer` extended with the namespace declarations among `attributes`. */
export function extendNamespaces(outer: Namespaces, attributes: Iterable<readonly [string, string]>): Namespaces {
  let inner: Map<string, string> | undefined;
  for (const [name, uri] of attributes) {
    if (!isNamespaceDeclaration(name)) continue;
    const prefix = name.slice('xmlns:'.length);
    if (outer.get(prefix) !== uri) (inner ??= new Map(outer)).set(prefix, uri);
  }
  if (inner && inner.size > LIMITS.xmlNamespaces)
    throw new XmlError(`More than ${LIMITS.xmlNamespaces} namespaces are in scope.`);
  return inner ?? outer;
}

/**
 * Replaces the prefix of a name in the XMI or XSI namespace by the canonical `xmi` or `xsi`. Other names are unchanged.
 */
export function toCanonicalName(qualifiedName: string, namespaces: Namespaces): string {
  const prefix = getPrefix(qualifiedName);
  if (prefix === '') return qualifiedName;
  const uri = namespaces.get(prefix);
  if (isXmiNamespace(uri)) return `xmi:${getLocalName(qualifiedName)}`;
  return uri === XSI_NAMESPACE ? `xsi:${getLocalName(qualifiedName)}` : qualifiedName;
}
