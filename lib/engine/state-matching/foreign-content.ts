// Compares "foreign content": the XML attributes, elements and text in an XMI file that correspond to no feature of the
// metamodel. XML comments and formatting are ignored.
import type { Document } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { getDocumentExtras, type ObjectExtras, type RawElement } from '../../../xmi/instances/extras.js';
import { traverseRawElement } from '../../../xmi/saving/raw-xml.js';
import { isNamespaceDeclaration } from '../../../xmi/xml/namespaces.js';
import { areEqualLists } from './lists.js';

export type ForeignContent = Partial<Pick<ObjectExtras, 'attributes' | 'content'>> | null;

export interface ForeignContentChange {
  /**
   * The name of the XML attribute or element that changed, or `xmi:content` for a change of mixed text or child order.
   */
  readonly feature: string;
  readonly from: string | null;
  readonly to: string | null;
}

const escapeXmlText = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function formatCanonicalXml(root: RawElement): string {
  let text = '';
  for (const part of traverseRawElement(root)) {
    if (typeof part === 'string') text += part.trim() && escapeXmlText(part);
    else if ('closes' in part) text += `</${part.closes}>`;
    else if ('name' in part) {
      const attributes = part.attributes.filter(({ name }) => !isNamespaceDeclaration(name));
      const formattedAttributes = attributes.map(({ name, value }) => ` ${name}=${JSON.stringify(value)}`);
      text += `<${part.name}${formattedAttributes.sort().join('')}>`;
    }
  }
  return text;
}

/**
 * Returns the XML attributes and child elements that correspond to no feature of the metamodel, as text grouped by
 * name.
 */
function collectForeignParts(foreignContent: ForeignContent): Map<string, string[]> {
  const parts = new Map(foreignContent?.attributes?.map(({ name, value }) => [name, [value]]));
  for (const part of foreignContent?.content ?? []) {
    if (typeof part !== 'string' && 'name' in part)
      getOrCompute(parts, part.name, () => []).push(formatCanonicalXml(part));
  }
  return parts;
}

/**
 * Summarizes the XML mixed content of an object. `text` is its character data, `features` lists the feature of each
 * child element in document order, and `markup` is the text with a `<feature/>` tag for each child.
 */
function getMixedContent(foreignContent: ForeignContent): { markup: string; text: string; features: string[] } {
  const mixedContent = { markup: '', text: '', features: [] as string[] };
  for (const part of foreignContent?.content ?? []) {
    if (typeof part === 'string') {
      mixedContent.text += part;
      mixedContent.markup += escapeXmlText(part);
    } else if ('feature' in part) {
      mixedContent.features.push(part.feature);
      mixedContent.markup += `<${part.substitute?.name ?? part.feature}/>`;
    }
  }
  return mixedContent;
}

function diffMixedContent(before: ForeignContent, after: ForeignContent): ForeignContentChange[] {
  const [from, to] = [getMixedContent(before), getMixedContent(after)];
  // If a child element was added or removed, the diff already reports that as a change of the child's feature. Compare
  // only the character data then, so that the change is not reported twice.
  const comparedKey = areEqualLists(from.features.sort(), to.features.sort()) ? 'markup' : 'text';
  return from[comparedKey] === to[comparedKey] ? [] : [{ feature: 'xmi:content', from: from.markup, to: to.markup }];
}

/** Returns the top-level XML elements of `document` that are not model objects, such as an `xmi:Extension`. */
export function getDocumentForeignContent(document: Document | undefined): ForeignContent {
  return { content: document && getDocumentExtras(document)?.elements };
}

export function diffForeignContent(before: ForeignContent, after: ForeignContent): ForeignContentChange[] {
  const [preParts, postParts] = [collectForeignParts(before), collectForeignParts(after)];
  const changes = [...new Set([...preParts.keys(), ...postParts.keys()])].map((feature) => ({
    feature,
    from: preParts.get(feature)?.join('') ?? null,
    to: postParts.get(feature)?.join('') ?? null,
  }));
  return [...changes.filter(({ from, to }) => from !== to), ...diffMixedContent(before, after)];
}
