// A SAX-style event interface for XML documents, whether streamed or replayed from a tree.
import { createProblem } from '../../metamodel/support/diagnostics.js';
import type { Problem } from '../../metamodel/support/ocl-error.js';
import { getPosition } from '../../metamodel/support/source.js';
import { getAttributeLocation } from './locations.js';
import { internalizeString } from './strings.js';
import type { XmlElement } from './tree.js';

export interface Attribute {
  readonly name: string;
  readonly value: string;
  /** The offset of `value` in the document's text, if the parser knows that it occurs there unchanged. */
  readonly offset?: number;
}

/** A start tag, valid only until the next event. Its values may be sliced strings that retain a large parent string. */
export interface StartTag {
  readonly name: string;
  readonly attributes: readonly Attribute[];
  readonly line: number;
  readonly column?: number;
  readonly element?: XmlElement;
  createProblem(message: string, attribute?: string): Problem;
}

export class StreamedTag implements StartTag {
  name = '';
  attributes: Attribute[] = [];
  line = 0;
  column = 0;

  constructor(private readonly file: string) {}

  createProblem(message: string): Problem {
    return { message, file: this.file, line: this.line, column: this.column };
  }
}

export interface XmlHandler {
  openElement(tag: StartTag): void;
  /**
   * Receives the character data `content`. `offset` is its position in the document's text, and is given only if the
   * parser knows that `content` occurs there verbatim.
   */
  addText(content: string, offset?: number): void;
  closeElement(): void;
  /** Receives a comment or a processing instruction, including its delimiters. */
  addTrivia?(markup: string): void;
}

/**
 * Group 1 captures a comment or processing instruction. CDATA sections, the DOCTYPE and the XML declaration are matched
 * only to skip them.
 */
const TRIVIA_PATTERN =
  /<!\[CDATA\[[^]*?\]\]>|<!DOCTYPE[^[>]*(?:\[[^]*?\]\s*)?>|<\?xml\s[^]*?\?>|(<!--[^]*?-->|<\?[^]*?\?>)/g;

export function replayTree(root: XmlElement, handler: XmlHandler): void {
  replayTrivia(root, 0, root.offset, handler);
  replayElement(root, handler);
  replayTrivia(root, root.end, Infinity, handler);
}

/**
 * Sends the XML comments and processing instructions between the source offsets `start` and `end` to `handler`. The
 * parsed `XmlElement` tree omits them, so they are read from the source text.
 */
function replayTrivia({ source, attributeTexts }: XmlElement, start: number, end: number, handler: XmlHandler): void {
  if (attributeTexts) return;
  const text = source.text.slice(start, end);
  if (!/<[!?]/.test(text)) return;
  for (const [, markup] of text.matchAll(TRIVIA_PATTERN))
    if (markup) handler.addTrivia?.(markup.replace(/\r\n?/g, '\n'));
}

/**
 * Sends the SAX events of `element` and its descendants to `handler`. Names are converted to V8's internalized strings,
 * as the streaming parser does, so that `handler` can compare them by pointer.
 */
function replayElement(element: XmlElement, handler: XmlHandler): void {
  handler.openElement({
    name: internalizeString(element.name),
    attributes: Array.from(element.attributes, ([name, value]) => ({ name: internalizeString(name), value })),
    line: getPosition(element).line,
    element,
    createProblem: (message, attribute) =>
      createProblem(attribute ? getAttributeLocation(element, attribute) : element, message),
  });
  if (element.text !== '') handler.addText(element.text);
  let { offset } = element;
  for (const child of element.children) {
    replayTrivia(element, offset, child.offset, handler);
    replayElement(child, handler);
    offset = child.end;
  }
  replayTrivia(element, offset, element.end, handler);
  handler.closeElement();
}
