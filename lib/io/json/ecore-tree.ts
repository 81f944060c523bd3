// Converts a metamodel in EMF JSON to the element tree of the equivalent .ecore file.
import { ECORE_URI } from '../../../metamodel/ecore/ecore-package.js';
import { LIMITS } from '../../../metamodel/support/limits.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { getLineStart, type OclText, type Source } from '../../../metamodel/support/source.js';
import { EntityTable } from '../../../xmi/xml/entities.js';
import { getLocalName, getPrefix, XMI_NAMESPACE, XSI_NAMESPACE } from '../../../xmi/xml/namespaces.js';
import type { XmlElement } from '../../../xmi/xml/tree.js';
import { findProxyUri, ID_KEYS } from './json-document.js';
import { JsonStream, type JsonNode } from './json-stream.js';

const CLASS_URI_PREFIX = `${ECORE_URI}#//`;
export const EPACKAGE_CLASS_URI = `${CLASS_URI_PREFIX}EPackage`;

const NAMESPACES = new Map(Object.entries({ xmi: XMI_NAMESPACE, xsi: XSI_NAMESPACE, ecore: ECORE_URI }));

interface MutableElement extends XmlElement {
  readonly attributes: Map<string, string>;
  readonly attributeTexts: Map<string, OclText>;
  readonly children: XmlElement[];
}

/** Throws an `OclError` for a syntax error. */
export function parseJsonEcore(source: Source): XmlElement {
  const stream = new JsonStream(source.name, [source.text]);
  const entities = new EntityTable();
  const getOffset = ({ line, column }: JsonNode): number => getLineStart(source, line) + column - 1;

  function createElement(name: string, node: JsonNode, parent?: MutableElement): MutableElement {
    const offset = getOffset(node);
    const element: MutableElement = {
      ...{ name, localName: getLocalName(name), namespace: NAMESPACES.get(getPrefix(name)), namespaces: NAMESPACES },
      ...{ attributes: new Map(), attributeTexts: new Map(), children: [], parent, text: '' },
      ...{ source, offset, end: offset, entities },
    };
    if (parent) parent.children.push(element);
    else for (const [prefix, uri] of NAMESPACES) element.attributes.set(`xmlns:${prefix}`, uri);
    return element;
  }

  function setAttribute(element: MutableElement, name: string, node: JsonNode, text = node.text): void {
    const getLocation: OclText['getLocation'] = (index) => {
      let offset = getOffset(node) + (node.kind === 'string' ? 1 : 0);
      for (let remaining = index; remaining > 0; remaining--)
        offset += source.text[offset] !== '\\' ? 1 : source.text[offset + 1] === 'u' ? 6 : 2;
      return { source, offset };
    };
    element.attributes.set(name, text);
    element.attributeTexts.set(name, { text, getLocation });
  }

  function addObject(name: string, node: JsonNode, parent: MutableElement | undefined, depth: number): XmlElement {
    if (node.kind !== 'object') throw new OclError(stream.createProblem(node, `'${name}' takes objects.`));
    if (depth > LIMITS.xmlTreeNesting)
      throw new OclError(
        stream.createProblem(node, `Objects are nested more than ${LIMITS.xmlTreeNesting} levels deep.`),
      );
    const element = createElement(name, node, parent);
    const uri = findProxyUri(stream, node);
    if (uri) setAttribute(element, 'href', uri);
    else for (const member of stream.listChildren(node)) addMember(element, member, depth + 1);
    return element;
  }

  function addMember(element: MutableElement, member: JsonNode, depth: number): void {
    const { key, kind, text } = member;
    if (kind === 'array') for (const item of stream.listChildren(member)) addObject(key, item, element, depth);
    else if (kind === 'object' && key === 'details') addDetails(element, member);
    else if (kind === 'object') addObject(key, member, element, depth);
    else if (key === 'eClass') setAttribute(element, 'xsi:type', member, text.replace(CLASS_URI_PREFIX, 'ecore:'));
    else if (kind !== 'null') setAttribute(element, ID_KEYS.includes(key) ? 'xmi:id' : key, member);
  }

  function addDetails(annotation: MutableElement, map: JsonNode): void {
    for (const member of stream.listChildren(map)) {
      if (member.kind === 'object' || member.kind === 'array')
        throw new OclError(stream.createProblem(member, `The detail '${member.key}' must be a string.`));
      const entry = createElement('details', member, annotation);
      entry.attributes.set('key', member.key);
      if (member.kind !== 'null') setAttribute(entry, 'value', member);
    }
  }

  const root = stream.takeRoot();
  stream.finish();
  if (root.kind !== 'array') return addObject('ecore:EPackage', root, undefined, 1);
  const wrapper = createElement('xmi:XMI', root);
  for (const node of stream.listChildren(root)) addObject('ecore:EPackage', node, wrapper, 1);
  return wrapper;
}
