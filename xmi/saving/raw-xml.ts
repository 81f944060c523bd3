import type { RawElement } from '../instances/extras.js';
import type { XmlWriter } from '../xml/writer.js';
import type { PrefixTable } from './prefix-table.js';

/**
 * One event in a traversal of preserved XML: a start tag (represented by its `RawElement`), text, other markup such as
 * a comment, or an end tag (`closes` is the element's name).
 */
type RawXmlEvent = RawElement['content'][0] | { readonly closes: string };

/** Yields the start tags, content and end tags of `root` and its descendants, in document order. */
export function* traverseRawElement(root: RawElement): Generator<RawXmlEvent> {
  for (let pending: RawXmlEvent[] = [root], event; (event = pending.pop()) !== undefined;) {
    yield event;
    if (typeof event === 'string' || !('name' in event)) continue;
    pending.push({ closes: event.name });
    for (const item of event.content.toReversed()) pending.push(item);
  }
}

/** Writes an element that was preserved verbatim from the source file. */
export function writeRawElement(xml: XmlWriter, prefixes: PrefixTable, root: RawElement): void {
  const names = new Set(root.attributes.map(({ name }) => name));
  const inherited = [...new Map([['', ''], ...root.namespaces])].filter(
    ([prefix]) => !names.has(prefix ? `xmlns:${prefix}` : 'xmlns'),
  );
  for (const event of traverseRawElement(root)) {
    if (typeof event === 'string') xml.writeText(event);
    else if ('closes' in event) xml.closeElement();
    else if ('markup' in event) xml.writeTrivia(event.markup);
    else {
      xml.openElement(event.name).disableIndentation();
      if (event === root) prefixes.declareLocalNamespaces(xml, inherited);
      for (const { name, value } of event.attributes) xml.writeAttribute(name, value);
    }
  }
}
