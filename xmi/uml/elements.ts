// Accessors for the properties of a UML element, in each serialization that XMI allows (attribute or child element).
import type { End } from '../../metamodel/elements.js';
import { splitReferences } from '../../metamodel/identity/uri.js';
import { getLocalName } from '../xml/namespaces.js';
import type { XmlElement } from '../xml/tree.js';

const UML_NAMESPACE =
  /^https?:\/\/(www\.eclipse\.org\/uml2\/[\d.]+\/UML|(www|schema)\.omg\.org\/spec\/UML\/[\d.]+(\/uml\.xml)?)\/?$/;

/** Returns whether `uri` is a UML 2 namespace, in any Eclipse or OMG version. */
export function isUmlNamespace(uri: string | undefined): boolean {
  return UML_NAMESPACE.test(uri ?? '');
}

export function isEclipseDocument({ namespaces }: XmlElement): boolean {
  return [...namespaces.values()].some((uri) => isUmlNamespace(uri) && uri.includes('eclipse.org'));
}

/**
 * Returns the top-level UML elements of a document. It omits the stereotype applications and vendor extensions
 * that are stored beside them.
 */
export function getUmlRoots(root: XmlElement): XmlElement[] {
  return (root.name === 'xmi:XMI' ? root.children : [root]).filter((element) => isUmlNamespace(element.namespace));
}

/** Returns the metaclass name, such as `Class`, or '' if the containing property implies the metaclass. */
export function getMetaclassName(element: XmlElement): string {
  const type = element.attributes.get('xmi:type') ?? element.attributes.get('xsi:type');
  if (type !== undefined) return getLocalName(type);
  return element.name.includes(':') || !element.parent ? element.localName : '';
}

/** Returns whether `end` was imported from a property of a class, as opposed to one that its association owns. */
export function isClassOwnedEnd({ location, unnamed }: End): boolean {
  return !unnamed && (location as Partial<XmlElement> | undefined)?.name === 'ownedAttribute';
}

export function findChild(element: XmlElement, name: string): XmlElement | undefined {
  return element.children.find((child) => child.name === name);
}

/** Returns the constraints that `element` defines. An `ownedRule` with `xmi:idref` only refers to one. */
export function getOwnedRules(element: XmlElement): XmlElement[] {
  return element.children.filter(({ name, attributes }) => name === 'ownedRule' && !attributes.has('xmi:idref'));
}

export function getPropertyText(element: XmlElement, name: string): string | undefined {
  return element.attributes.get(name) ?? findChild(element, name)?.text;
}

export function getElementName(element: XmlElement): string {
  return getPropertyText(element, 'name') ?? '';
}

export function getBooleanProperty(element: XmlElement, name: string, defaultValue = false): boolean {
  const text = getPropertyText(element, name)?.trim();
  return text === undefined ? defaultValue : text === 'true' || text === '1';
}

/** Returns the IDs and hrefs that the property `name` of `element` contains. */
export function getReferences(element: XmlElement, name: string): string[] {
  const attributeValue = element.attributes.get(name);
  const references = attributeValue === undefined ? [] : splitReferences(attributeValue);
  for (const { name: childName, attributes } of element.children) {
    const reference = childName === name && (attributes.get('href') ?? attributes.get('xmi:idref'));
    if (reference) references.push(reference);
  }
  return references;
}

/** Reads the name, source location and documentation comment of `element`. */
export function readNamedElement(element: XmlElement): { name: string; location: XmlElement; documentation?: string } {
  const comment = findChild(element, 'ownedComment');
  return {
    name: getElementName(element),
    location: element,
    documentation: comment && getPropertyText(comment, 'body'),
  };
}
