// The saxes parser with faster handling of attributes and tag names. It uses private members of saxes, whose version is
// therefore pinned.
import { SaxesParser } from 'saxes';
import type { StreamedTag } from './events.js';
import { NameTable } from './strings.js';

/** The public and private members of `SaxesParser` that this project uses. */
interface SaxesMembers extends Pick<
  SaxesParser,
  'on' | 'write' | 'close' | 'fail' | 'line' | 'column' | 'position' | 'ENTITIES'
> {
  /** The piece of the document that saxes is parsing. `i` is the offset in it of the next character. */
  readonly chunk: string;
  i: number;
  /**
   * The start of the text node being parsed, if saxes had to buffer it because it spans input chunks or contains an
   * entity reference or a carriage return. Usually empty.
   */
  readonly text: string;
  /** The part of an element or attribute name that has been read. */
  name: string;
  /** The open elements, outermost first. */
  readonly tags: readonly { readonly name: string }[];
  /** The element that saxes opened or closed last. */
  readonly tag: { readonly name: string } | null;
  /** The part of an entity name that has been read. */
  readonly entity: string;
  /** Appends characters to `name` up to the first one that cannot be in a name, and returns the code of that one. */
  captureNameChars(): number;
  /** The method that the state machine of saxes runs inside a start tag, before an attribute name. */
  sAttrib(): void;
  /** The method that the state machine of saxes runs after the closing quote of an attribute value. */
  sAttribValueClosed(): void;
}

const SPACE = 32;
const SLASH = 47;
const GREATER_THAN = 62;

/**
 * Matches attributes, separated by single spaces, that are well-formed in XML 1.0 and 1.1 and need no normalization:
 * their values have no reference, no `<`, no line break and no control character. The limit of 64 bounds the stack that
 * the regular expression uses for backtracking.
 */
// eslint-disable-next-line no-control-regex -- The pattern excludes control characters.
const PLAIN_ATTRIBUTES = /(?:[A-Za-z_][\w:.-]*="[^"&<\0-\x1f\x7f-\x9f\u2028-\uffff]*"(?: |(?=[/>]))){1,64}/y;

/**
 * Collects the attributes of each tag in `startTag` instead of in the attribute dictionary of saxes, which takes a
 * quarter of the parse time.
 */
export class AttributeListParser extends (SaxesParser as unknown as new () => SaxesMembers) {
  private readonly names = new NameTable();
  private tagCount = 0;

  constructor(private readonly startTag: StreamedTag) {
    super();
    // saxes calls `pushAttrib` for each attribute, and `processAttribs` to fill its dictionary at the end of a tag.
    Object.assign(this, { pushAttrib: this.addAttribute, processAttribs() {} });
    // Create the properties in which saxes stores event handlers now. If `on()` adds them all later, V8 switches the
    // parser object to its much slower dictionary mode.
    const handlers = this as unknown as Record<string, unknown>;
    handlers.commentHandler = handlers.piHandler = handlers.doctypeHandler = handlers.cdataHandler = undefined;
  }

  beginTag(name: string): void {
    const { startTag, line, column } = this;
    this.tagCount++;
    this.names.clearIfFull();
    startTag.name = this.names.internName(name).text;
    // The parser has consumed one character after the tag name. If `column` is 0, that character was a line break.
    startTag.line = column === 0 ? line - 1 : line;
    startTag.column = Math.max(1, column - name.length - 1);
    startTag.attributes = [];
  }

  /**
   * Returns the offset in the document of `text`, the argument of the current `text` event. Returns `undefined` if
   * saxes built `text` from several pieces, as around an entity reference, so that it may differ from the source.
   */
  findTextOffset(text: string): number | undefined {
    return this.text === '' ? this.position - '<'.length - text.length : undefined;
  }

  /**
   * Reads consecutive `name="value"` attributes that need no decoding with one regular expression match. Any other
   * input falls back to saxes, which reads one character at a time.
   */
  override sAttrib(): void {
    const { chunk, i: start } = this;
    PLAIN_ATTRIBUTES.lastIndex = start;
    if (!PLAIN_ATTRIBUTES.test(chunk)) return super.sAttrib();
    const matchEnd = PLAIN_ATTRIBUTES.lastIndex;
    const chunkOffset = this.position - start;
    const chunkColumn = this.column - start;
    for (let nameStart = start; nameStart < matchEnd; nameStart = this.i + 1) {
      const valueStart = chunk.indexOf('"', nameStart) + 1;
      const valueEnd = chunk.indexOf('"', valueStart);
      this.i = valueEnd + 1;
      this.column = chunkColumn + this.i;
      this.addAttribute(
        chunk.slice(nameStart, valueStart - 2),
        chunk.slice(valueStart, valueEnd),
        chunkOffset + valueStart,
      );
    }
    this.sAttribValueClosed();
  }

  /**
   * Consumes a name and the following `>` or space in one step, if saxes has just read and checked the same name.
   * That is so for an end tag, and for a start tag with the name of the element that was just closed.
   */
  override captureNameChars(): number {
    const { chunk, i: start, tags } = this;
    const isEndTag = chunk.charCodeAt(start - 1) === SLASH;
    const expected = (isEndTag ? tags[tags.length - 1] : this.tag)?.name;
    if (expected === undefined || this.name !== '') return super.captureNameChars();
    const end = start + expected.length;
    const nextCode = end < chunk.length ? chunk.charCodeAt(end) : 0;
    const isMatch = (nextCode === GREATER_THAN || nextCode === SPACE) && chunk.slice(start, end) === expected;
    if (!isMatch) return super.captureNameChars();
    this.name = expected;
    this.i = end + 1;
    this.column += expected.length + 1;
    return nextCode;
  }

  private addAttribute(rawName: string, value: string, offset?: number): void {
    const name = this.names.internName(rawName);
    if (name.lastTag === this.tagCount) this.fail(`duplicate attribute: ${rawName}.`);
    name.lastTag = this.tagCount;
    this.startTag.attributes.push({ name: name.text, value, offset });
  }
}
