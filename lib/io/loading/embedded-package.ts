// Extracts an EPackage that is nested in another XML document. For example, an Eclipse UML profile file contains the
// Ecore definition of its stereotypes.
import type { XmlElement } from '../../../xmi/xml/tree.js';

function findElementById(element: XmlElement, id: string): XmlElement | undefined {
  if (element.attributes.get('xmi:id') === id) return element;
  return element.children.reduce<XmlElement | undefined>(
    (found, child) => found ?? findElementById(child, id),
    undefined,
  );
}

/**
 * Returns a copy of `element` without the EAnnotations, at any depth, that have a `references` attribute. They point
 * into the XML document from which the EPackage is being extracted, and would not resolve.
 */
function removeReferringAnnotations(element: XmlElement): XmlElement {
  const children = element.children.filter(
    ({ name, attributes }) => name !== 'eAnnotations' || !attributes.has('references'),
  );
  return { ...element, children: children.map(removeReferringAnnotations) };
}

/**
 * Finds the EPackage with the xmi:id `id` under `root`, and returns a copy that can serve as the root element of a
 * standalone .ecore file. Returns `undefined` if there is no such EPackage.
 */
export function extractEmbeddedPackage(root: XmlElement, id: string): XmlElement | undefined {
  const element = findElementById(root, id);
  const type = element?.attributes.get('xmi:type') ?? element?.attributes.get('xsi:type');
  if (!element || !type?.endsWith(':EPackage')) return undefined;
  const declarations = [...element.namespaces].map(
    ([prefix, uri]) => [prefix ? `xmlns:${prefix}` : 'xmlns', uri] as const,
  );
  return {
    ...removeReferringAnnotations(element),
    name: type,
    attributes: new Map([...declarations, ...element.attributes]),
  };
}
