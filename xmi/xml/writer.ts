import { OclError } from '../../metamodel/support/ocl-error.js';

const ESCAPES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\n': '&#xA;',
  '\r': '&#xD;',
  '\t': '&#x9;',
};
const SPECIAL_IN_ATTRIBUTE = /[&<"\0-\x1f\ud800-\udfff\ufffe\uffff]/gu; // eslint-disable-line no-control-regex
const SPECIAL_IN_TEXT = /[&<>\0-\x08\v-\x1f\ud800-\udfff\ufffe\uffff]/gu; // eslint-disable-line no-control-regex

export function isXmlName(name: string): boolean {
  return /^[\p{L}_][\p{L}\p{M}\p{N}_.:\u00b7-]*$/u.test(name);
}

/**
 * The line break and indentation for each nesting depth. Deeper elements use the last entry, so that the output size is
 * linear in the depth.
 */
const INDENTS = Array.from({ length: 40 }, (_, depth) => `\n${'  '.repeat(depth)}`);
const CHUNK_LENGTH = 32 * 1024;

function escapeCharacter(char: string): string {
  if (char in ESCAPES) return ESCAPES[char];
  const code = char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  throw new OclError({ message: `A value holds the character U+${code}, which XML cannot hold.` });
}

export function escapeAttributeValue(value: string): string {
  return value.replace(SPECIAL_IN_ATTRIBUTE, escapeCharacter);
}

export function escapeText(text: string): string {
  return text.replace(SPECIAL_IN_TEXT, escapeCharacter);
}

/**
 * Writes an indented UTF-8 XML document in chunks: call `takeOutput` whenever `isFull` is true. Throws an `OclError`
 * for a name or character that XML cannot represent.
 */
export class XmlWriter {
  private pending = '<?xml version="1.0" encoding="UTF-8"?>\n';
  private readonly openNames: string[] = [];
  private readonly validNames = new Set<string>();
  private inStartTag = false;
  /**
   * Elements at this nesting depth or deeper are written without indentation, because whitespace is significant there.
   */
  private verbatimDepth = Infinity;

  get isFull(): boolean {
    return this.pending.length >= CHUNK_LENGTH;
  }

  /** Starts an element. An attribute whose value is `undefined` is left out. */
  openElement(name: string, attributes?: Readonly<Record<string, string | undefined>>): this {
    this.startLine();
    this.pending += `<${this.validateName(name)}`;
    this.openNames.push(name);
    this.inStartTag = true;
    if (attributes) for (const [key, value] of Object.entries(attributes)) this.writeAttribute(key, value);
    return this;
  }

  writeAttribute(name: string, value: string | undefined): this {
    if (value !== undefined) this.pending += ` ${this.validateName(name)}="${escapeAttributeValue(value)}"`;
    return this;
  }

  /** Disables indentation for the rest of the open element. `writeText` does this implicitly. */
  disableIndentation(): this {
    this.verbatimDepth = Math.min(this.verbatimDepth, this.openNames.length);
    return this;
  }

  writeText(content: string): this {
    this.endStartTag();
    this.pending += escapeText(content);
    return this.disableIndentation();
  }

  /** Writes a comment or processing instruction. `markup` includes its delimiters. */
  writeTrivia(markup: string): this {
    this.startLine();
    this.pending += this.openNames.length > 0 ? markup : `${markup}\n`;
    return this;
  }

  closeElement(): this {
    const depth = this.openNames.length;
    this.pending += this.inStartTag ? '/>' : `${this.getLineBreak(depth - 1)}</${this.openNames[depth - 1]}>`;
    this.openNames.pop();
    this.inStartTag = false;
    if (this.verbatimDepth === depth) this.verbatimDepth = Infinity;
    if (depth === 1) this.pending += '\n';
    return this;
  }

  /** Returns the text written since the last call. */
  takeOutput(): string {
    const { pending } = this;
    this.pending = '';
    return pending;
  }

  private startLine(): void {
    this.endStartTag();
    if (this.openNames.length > 0) this.pending += this.getLineBreak(this.openNames.length);
  }

  private endStartTag(): void {
    if (this.inStartTag) this.pending += '>';
    this.inStartTag = false;
  }

  private getLineBreak(depth: number): string {
    return this.verbatimDepth === Infinity ? INDENTS[Math.min(depth, INDENTS.length - 1)] : '';
  }

  private validateName(name: string): string {
    if (this.validNames.has(name)) return name;
    if (!isXmlName(name)) throw new OclError({ message: `'${name}' cannot be a name in XML.` });
    this.validNames.add(name);
    return name;
  }
}
