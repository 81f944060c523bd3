// An XML tree that keeps its source text, so that printing it changes only the parts that were edited.
import type { XmlElement } from './tree.js';
import { escapeAttributeValue } from './writer.js';

const MARKUP =
  /<!--[^]*?-->|<!\[CDATA\[[^]*?\]\]>|<\?[^]*?\?>|<(\/?)([^\s/>]+)([^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*)>/g;
const ATTRIBUTE = /\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g;

export class EditableElement {
  children: EditableElement[] = [];
  /**
   * The raw text between the previous tag and the start tag. If undefined, a line break and indentation are printed.
   */
  leadingText: string | undefined;
  /** The raw text before the end tag. If it is undefined, an element without children has no end tag. */
  trailingText: string | undefined;

  constructor(
    public name: string,
    /** The read-only parsed element that this editable element was created from. Undefined for a new element. */
    readonly origin?: XmlElement,
    private attributeText = '',
  ) {}

  /** Replaces or appends the attribute `name`, or removes it if `value` is undefined. */
  setAttribute(name: string, value: string | undefined): this {
    const assignment = value === undefined ? '' : `${name}="${escapeAttributeValue(value)}"`;
    const match = [...this.attributeText.matchAll(ATTRIBUTE)].find(([, matchedName]) => matchedName === name);
    const text = this.attributeText;
    if (match) {
      const separator = assignment && /^\s+/.exec(match[0])![0];
      this.attributeText =
        text.slice(0, match.index) + separator + assignment + text.slice(match.index + match[0].length);
    } else if (assignment) this.attributeText = `${text.trimEnd()} ${assignment}`;
    return this;
  }

  /**
   * Removes the children for which `isReplaced` is true, and inserts `replacements` at the index of the first of them,
   * or at the end if there is none.
   */
  replaceChildren(isReplaced: (child: EditableElement) => boolean, replacements: readonly EditableElement[]): void {
    const index = this.children.findIndex(isReplaced);
    const [before, after] =
      index < 0 ? [this.children, []] : [this.children.slice(0, index), this.children.slice(index)];
    this.children = [...before, ...replacements, ...after.filter((child) => !isReplaced(child))];
  }

  /**
   * Appends the XML of this element and its descendants to `output`. `lineStart` is the line break and indentation to
   * write before the element if it was added by an edit; a parsed element keeps its original whitespace.
   */
  print(output: string[], lineStart: string): void {
    const { name, children, leadingText = lineStart, trailingText } = this;
    const isEmpty = children.length === 0 && trailingText === undefined;
    output.push(`${leadingText}<${name}${this.attributeText}${isEmpty ? '/' : ''}>`);
    if (isEmpty) return;
    const ownLineStart = /\r?\n[ \t]*$/.exec(leadingText.slice(leadingText.lastIndexOf('>') + 1))?.[0] ?? lineStart;
    for (const child of children) child.print(output, `${ownLineStart}  `);
    output.push(`${trailingText ?? ownLineStart}</${name}>`);
  }
}

export class EditableDocument {
  root: EditableElement;
  /** Maps each element of the read-only parsed tree to its editable copy. */
  readonly elements: Map<XmlElement, EditableElement> = new Map();
  private readonly prolog: string;
  private readonly epilog: string;

  /** `parsedRoot` is the root element of a well-formed document. */
  constructor(parsedRoot: XmlElement) {
    const { text } = parsedRoot.source;
    const markup = new RegExp(MARKUP);
    let offset = (markup.lastIndex = parsedRoot.offset);
    const readTag = (): { textBefore: string; name: string; rest: string } => {
      let match = markup.exec(text)!;
      while (match[2] === undefined) match = markup.exec(text)!;
      const textBefore = text.slice(offset, match.index);
      offset = markup.lastIndex;
      return { textBefore, name: match[2], rest: match[3] };
    };
    const readElement = (origin: XmlElement): EditableElement => {
      const { textBefore, name, rest } = readTag();
      const element = new EditableElement(name, origin, rest.replace(/\/$/, ''));
      this.elements.set(origin, element);
      element.leadingText = textBefore;
      element.children = origin.children.map(readElement);
      if (!rest.endsWith('/')) element.trailingText = readTag().textBefore;
      return element;
    };
    this.prolog = text.slice(0, offset);
    this.root = readElement(parsedRoot);
    this.epilog = text.slice(offset);
  }

  /**
   * Returns the text of the edited document in chunks. The encoding in its XML declaration, if any, is changed to
   * UTF-8.
   */
  print(): string[] {
    const output = [this.prolog.replace(/^(<\?xml[^>]*encoding\s*=\s*["'])(?!utf-8)[^"']*/i, '$1UTF-8')];
    this.root.print(output, this.epilog.includes('\r\n') ? '\r\n' : '\n');
    return [output.join(''), this.epilog];
  }
}
