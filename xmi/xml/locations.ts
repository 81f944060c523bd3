// Source locations of attribute values and text. The parser records only element offsets, so these are computed on
// demand.
import type { OclText, SourceLocation } from '../../metamodel/support/source.js';
import { toCanonicalName } from './namespaces.js';
import type { XmlElement } from './tree.js';

/** Returns the source offset of each attribute value, by attribute name, and the offset after the start tag. */
function scanStartTag({ source, offset, namespaces }: XmlElement): { values: Map<string, number>; end: number } {
  const values = new Map<string, number>();
  const attribute = /(?:<[^\s/>]+)?\s+([^\s=>]+)\s*=\s*("[^"]*"|'[^']*')/y;
  let position = (attribute.lastIndex = offset);
  for (let match; (match = attribute.exec(source.text)); position = attribute.lastIndex) {
    values.set(toCanonicalName(match[1], namespaces), attribute.lastIndex - match[2].length + 1);
  }
  return { values, end: source.text.indexOf('>', position) + 1 };
}

/** Returns the location of the value of the attribute `name`, or of `element` if it has no such attribute. */
export function getAttributeLocation(element: XmlElement, name: string): SourceLocation {
  if (element.attributeTexts) return element.attributeTexts.get(name)?.getLocation(0) ?? element;
  return { source: element.source, offset: scanStartTag(element).values.get(name) ?? element.offset };
}

/**
 * Maps `offset`, an index into the decoded value that begins at the source offset `start`, to a source location. The
 * two differ because of entity references, CDATA markers, comments and CRLF line breaks.
 */
function getDecodedLocation({ source, entities }: XmlElement, start: number, offset: number): SourceLocation {
  const { text } = source;
  let position = start;
  let inCdata = false;
  for (let remaining = offset; position < text.length;) {
    if (text.startsWith(inCdata ? ']]>' : '<![CDATA[', position)) {
      position += inCdata ? ']]>'.length : '<![CDATA['.length;
      inCdata = !inCdata;
    } else if (!inCdata && text.startsWith('<!--', position)) {
      position = text.indexOf('-->', position) + '-->'.length;
    } else {
      const isReference = !inCdata && text[position] === '&';
      const next = isReference
        ? text.indexOf(';', position) + 1
        : position + (text.startsWith('\r\n', position) ? 2 : 1);
      if (
        remaining === 0 ||
        (remaining -= isReference ? entities.resolveReference(text.slice(position + 1, next - 1)).length : 1) < 0
      )
        break;
      position = next;
    }
  }
  return { source, offset: position };
}

/** Returns the value of the attribute `name` as OCL source text, with a mapping from its offsets to file locations. */
export function getAttributeOcl(element: XmlElement, name: string): OclText | undefined {
  if (element.attributeTexts?.has(name)) return element.attributeTexts.get(name);
  const text = element.attributes.get(name);
  if (text === undefined) return undefined;
  return {
    text,
    getLocation: (offset) => getDecodedLocation(element, getAttributeLocation(element, name).offset, offset),
  };
}

/** Returns the text inside `element` as OCL source text, with a mapping from its offsets to file locations. */
export function getContentOcl(element: XmlElement): OclText {
  return {
    text: element.text,
    getLocation: (offset) => getDecodedLocation(element, scanStartTag(element).end, offset),
  };
}

/**
 * Returns the value of the attribute or child element `name` as OCL source text, with a mapping from its offsets to
 * file locations.
 */
export function getPropertyOcl(element: XmlElement, name: string): OclText | undefined {
  const child = element.children.find((candidate) => candidate.name === name);
  return getAttributeOcl(element, name) ?? (child && getContentOcl(child));
}
