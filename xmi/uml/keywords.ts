// The keywords and stereotypes that UML notation shows in guillemets. They are read on demand from the XML element
// that is the `location` of an imported element, so loading does not pay for them.
import type { Element } from '../../metamodel/elements.js';
import { getOrCompute } from '../../metamodel/support/cache.js';
import { toLowerFirst } from '../../metamodel/support/text-formatting.js';
import type { XmlElement } from '../xml/tree.js';
import { getMetaclassName, getReferences, isUmlNamespace } from './elements.js';

/** UML metaclasses whose instances are imported as plain classes. Diagrams show the metaclass as a keyword: «actor». */
const KEYWORD_METACLASSES = new Set(
  'Component Actor Signal Node Device ExecutionEnvironment Artifact Stereotype DataType'.split(' '),
);

const stereotypesByRoot = new WeakMap<XmlElement, Map<string, string[]>>();

/**
 * Returns the keyword of the metaclass of `element`, such as `actor`, followed by the stereotypes that its file
 * applies to it. The result is empty for an element that was not imported from UML.
 */
export function getUmlKeywords({ location }: Element): string[] {
  if (!location || !('attributes' in location)) return [];
  const element = location as XmlElement;
  let root = element;
  while (root.parent) root = root.parent;
  const stereotypes = getOrCompute(stereotypesByRoot, root, () => collectStereotypes(root));
  const metaclass = getMetaclassName(element);
  return [
    ...(KEYWORD_METACLASSES.has(metaclass) ? [toLowerFirst(metaclass)] : []),
    ...(stereotypes.get(element.attributes.get('xmi:id') ?? '') ?? []),
  ];
}

/** Returns the names of the stereotype applications under `root`, by the ID of the element that they extend. */
function collectStereotypes(root: XmlElement): Map<string, string[]> {
  const namesById = new Map<string, string[]>();
  for (const application of root.children.filter(({ namespace }) => !isUmlNamespace(namespace))) {
    const properties = application.children.map(({ name }) => name);
    application.attributes.forEach((_value, name) => properties.push(name));
    const baseProperty = properties.find((name) => name.startsWith('base_'));
    for (const reference of baseProperty ? getReferences(application, baseProperty) : [])
      getOrCompute(namesById, reference.replace(/^#/, ''), () => []).push(application.localName);
  }
  return namesById;
}
