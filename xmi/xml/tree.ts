// Parses an entire XML document into a tree. Large instance files use the streaming parser in stream.ts instead.
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { createProblem } from '../../metamodel/support/diagnostics.js';
import { LIMITS } from '../../metamodel/support/limits.js';
import { OclError } from '../../metamodel/support/ocl-error.js';
import type { OclText, Source, SourceLocation } from '../../metamodel/support/source.js';
import { EntityTable, XmlError } from './entities.js';
import {
  extendNamespaces,
  getLocalName,
  getPrefix,
  INITIAL_NAMESPACES,
  toCanonicalName,
  type Namespaces,
} from './namespaces.js';

/** An XML element, which is also the `SourceLocation` of its start tag. */
export interface XmlElement extends SourceLocation {
  /** The qualified name as in the source, except that the XMI prefix is normalized to `xmi`. */
  readonly name: string;
  readonly localName: string;
  readonly namespace: string | undefined;
  /** The prefixes in scope, for values such as that of `xsi:type`. */
  readonly namespaces: Namespaces;
  /** Decoded values by attribute name. The XMI and XSI prefixes are normalized to `xmi` and `xsi`. */
  readonly attributes: ReadonlyMap<string, string>;
  /**
   * The attribute values with their source locations. Set only if the element was not parsed from XML, but converted
   * from another syntax such as JSON.
   */
  readonly attributeTexts?: ReadonlyMap<string, OclText>;
  readonly children: readonly XmlElement[];
  readonly parent: XmlElement | undefined;
  /** The concatenated text children, decoded and not trimmed. */
  readonly text: string;
  /** The source offset after the element's end tag. */
  readonly end: number;
  readonly entities: EntityTable;
}

type Node = Record<string | symbol, unknown>;
type MutableElement = XmlElement & { children: XmlElement[]; text: string };

// fast-xml-parser rejects names such as `constructor`, so every name is prefixed with a character that is illegal in
// XML names.
const NAME_PREFIX = '@';
const METADATA = XMLParser.getMetaDataSymbol() as symbol;
const DOCTYPE = /^((?:\s|<\?[^]*?\?>|<!--(?:(?!-->)[^])*-->)*)(<!DOCTYPE[^[>]*(?:\[[^]*?\]\s*)?>)/;

const parser = new XMLParser({
  preserveOrder: true,
  captureMetaData: true,
  ignoreAttributes: false,
  attributeNamePrefix: NAME_PREFIX,
  transformTagName: (name) => (name.startsWith(NAME_PREFIX) ? name : NAME_PREFIX + name),
  ignoreDeclaration: true,
  ignorePiTags: true,
  cdataPropName: '#cdata',
  parseTagValue: false,
  trimValues: false,
  processEntities: false,
  jPath: false,
  maxNestedTags: LIMITS.xmlTreeNesting,
});

/** Parses `source` and returns its root element. Throws an `OclError` if the XML is not well-formed. */
export function parseXml(source: Source): XmlElement {
  const entities = new EntityTable();
  const text = source.text.replace(DOCTYPE, (_, before: string, doctype: string) => {
    entities.readDeclarations(doctype);
    return before + doctype.replace(/[^\r\n]/g, ' ');
  });
  const roots = parseNodes(source, text).filter((node) => findTagKey(node) !== undefined);
  if (roots.length !== 1) throw createMalformedError({ source, offset: 0 }, 'It must have one root element.');
  try {
    return toElement(roots[0], undefined, source, entities);
  } catch (error) {
    throw error instanceof XmlError ? new OclError({ file: source.name, message: error.message }) : error;
  }
}

function createMalformedError(location: SourceLocation, message: string): OclError {
  return new OclError(createProblem(location, `This is not well-formed XML. ${message}`));
}

function parseNodes(source: Source, text: string): Node[] {
  const validation = XMLValidator.validate(text);
  if (validation !== true) {
    const { line, col = 1, msg } = validation.err;
    const lineStart = text.split('\n', line - 1).reduce((sum, lineText) => sum + lineText.length + 1, 0);
    if (!msg.startsWith("Invalid '[")) throw createMalformedError({ source, offset: lineStart + col - 1 }, msg);
    throw createMalformedError({ source, offset: text.trimEnd().length }, 'It ends before its elements are closed.');
  }
  try {
    return parser.parse(text) as Node[];
  } catch (error) {
    const { message } = error as Error;
    if (!message.startsWith('Maximum nested')) throw createMalformedError({ source, offset: 0 }, message);
    const tooDeep = `Elements are nested more than ${LIMITS.xmlTreeNesting} levels deep.`;
    throw new OclError(createProblem({ source, offset: 0 }, tooDeep));
  }
}

function findTagKey(node: Node): string | undefined {
  return Object.keys(node).find((key) => key.startsWith(NAME_PREFIX));
}

function toElement(node: Node, parent: XmlElement | undefined, source: Source, entities: EntityTable): XmlElement {
  const tag = findTagKey(node)!;
  const { startIndex: offset, endIndex: end } = node[METADATA] as { startIndex: number; endIndex: number };
  const decodeText = (rawText: string): string => {
    try {
      return entities.decodeReferences(rawText);
    } catch (error) {
      if (!(error instanceof XmlError)) throw error;
      const errorOffset = source.text.indexOf(rawText.slice(error.offset).split(' ', 1)[0], offset);
      throw new OclError(createProblem({ source, offset: Math.max(offset, errorOffset) }, error.message));
    }
  };
  const attributeEntries = Object.entries((node[':@'] ?? {}) as Record<string, string>).map(
    ([name, value]) => [name.slice(1), decodeText(value.replace(/[\t\n]/g, ' '))] as const,
  );
  const namespaces = extendNamespaces(parent?.namespaces ?? INITIAL_NAMESPACES, attributeEntries);
  const name = tag.slice(1);
  const element: MutableElement = {
    name: toCanonicalName(name, namespaces),
    localName: getLocalName(name),
    namespace: namespaces.get(getPrefix(name)),
    namespaces,
    attributes: new Map(attributeEntries.map(([name, value]) => [toCanonicalName(name, namespaces), value])),
    children: [],
    parent,
    text: '',
    source,
    offset,
    end,
    entities,
  };
  for (const child of node[tag] as Node[]) {
    if ('#text' in child) element.text += decodeText(child['#text'] as string);
    else if ('#cdata' in child) element.text += (child['#cdata'] as Node[])[0]?.['#text'] ?? '';
    else element.children.push(toElement(child, element, source, entities));
  }
  return element;
}

export function getChildrenByName(element: XmlElement, name: string): XmlElement[] {
  return element.children.filter((child) => child.name === name);
}
