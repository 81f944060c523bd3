import type { Association, Classifier, End, EnumLiteral, Feature } from '../../../metamodel/elements.js';
import { encodePath } from '../../../metamodel/identity/uri.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { Source, SourceLocation } from '../../../metamodel/support/source.js';
import type { XmlElement } from '../../xml/tree.js';
import { getMetaclassName } from '../elements.js';

/** An XML element to be serialized. Undefined attributes and children are omitted. */
export interface XmlNode {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: Iterable<XmlNode | undefined> | string;
}

export function createNode(
  name: string,
  attributes: XmlNode['attributes'],
  children: XmlNode['children'] = [],
): XmlNode {
  return { name, attributes, children };
}

/** Creates an element with an explicit `xmi:type`, for a `role` that does not imply the metaclass. */
export function createTypedNode(
  role: string,
  metaclass: string,
  attributes: XmlNode['attributes'],
  children?: XmlNode['children'],
): XmlNode {
  return createNode(role, { 'xmi:type': `uml:${metaclass}`, ...attributes }, children);
}

export function formatBoolean(value: boolean | undefined, defaultValue = false): string | undefined {
  return !!value === defaultValue ? undefined : String(value);
}

export function throwUnrepresentable(location: SourceLocation | undefined, description: string): never {
  throw new OclError(createProblem(location, `UML XMI cannot hold ${description}.`));
}

/** Assigns each element a readable, name-based `xmi:id`, so that saving a model again produces a small diff. */
export class XmiIdAllocator {
  private readonly idsByElement = new Map<unknown, string>();
  private readonly useCounts = new Map<string, number>();

  getId(element: unknown, ...path: string[]): string {
    let id = this.idsByElement.get(element);
    if (id === undefined) {
      const baseId = `_${path.map((name) => name.replace(/\W/g, '_')).join('.')}`;
      const useCount = this.useCounts.get(baseId) ?? 0;
      this.useCounts.set(baseId, useCount + 1);
      this.idsByElement.set(element, (id = useCount === 0 ? baseId : `${baseId}-${useCount + 1}`));
    }
    return id;
  }
}

export type ModelElement = Classifier | Association | End | Feature | EnumLiteral;

/** Returns a copy of the XML node `from` in which `property`, such as `classifier`, references the element `target`. */
export type ReferenceWriter = (from: XmlNode, property: string, target: ModelElement) => XmlNode;

/** Creates a `ReferenceWriter` that writes `xmi:id` references, for a class model that is saved in the same file. */
export function createIdReferenceWriter(getId: (element: ModelElement) => string): ReferenceWriter {
  return (from, property, target) => ({ ...from, attributes: { ...from.attributes, [property]: getId(target) } });
}

/** Returns the XML element that a model element was imported from, if any. */
export function findSourceElement({ location }: Pick<ModelElement, 'location'>): XmlElement | undefined {
  return location && 'namespaces' in location ? (location as XmlElement) : undefined;
}

/** Creates a `ReferenceWriter` that writes hrefs into the UML files that the class model was loaded from. */
export function createHrefReferenceWriter(getDocumentUri: (source: Source) => string): ReferenceWriter {
  const documentUris = new Map<Source, string>();
  return (from, property, target) => {
    const origin = findSourceElement(target);
    const id = origin?.attributes.get('xmi:id');
    if (!origin || !id) throwUnrepresentable(target.location, `a reference to '${target.name}', which has no xmi:id`);
    if (!documentUris.has(origin.source)) documentUris.set(origin.source, getDocumentUri(origin.source));
    const metaclass = getMetaclassName(origin) || (origin.name === 'ownedLiteral' ? 'EnumerationLiteral' : 'Property');
    const href = `${documentUris.get(origin.source)}#${encodePath(id)}`;
    const reference = createNode(property, { 'xmi:type': `uml:${metaclass}`, href });
    return { ...from, children: [reference, ...(from.children as Iterable<XmlNode | undefined>)] };
  };
}
