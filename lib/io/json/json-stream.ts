// A streaming JSON parser. Unlike `JSON.parse`, it reports positions, keeps the digits of numbers, and reads documents
// that exceed the maximum string length.
import { LIMITS } from '../../../metamodel/support/limits.js';
import { OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { quoteTruncated } from '../../../metamodel/support/text-formatting.js';

export type JsonKind = 'object' | 'array' | 'string' | 'number' | 'boolean' | 'null';

/** A JSON value. The children of an object or array are parsed on demand, and are accessed through `JsonStream`. */
export class JsonNode {
  firstChild: JsonNode | undefined = undefined;
  lastChild: JsonNode | undefined = undefined;
  nextSibling: JsonNode | undefined = undefined;
  /** True for an object or array whose closing bracket has not been parsed yet. */
  isOpen = false;

  constructor(
    readonly kind: JsonKind,
    /** The key of this value in the enclosing JSON object, or '' for an array element. */
    readonly key: string,
    /**
     * The value of a string, or the source text of another scalar. It may be a V8 sliced string, which keeps its whole
     * input chunk in memory.
     */
    readonly text: string,
    readonly line: number,
    readonly column: number,
  ) {}
}

const [TAB, LF, CR, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [...'\t\n\r ",:\\'].map((char) => char.charCodeAt(0));
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [...'[]{}'].map((char) => char.charCodeAt(0));
const BARE_WORD = /[^\s,:"[\]{}]*/y;
const TOKENS_PER_BATCH = 2048;
/**
 * The maximum JSON nesting depth. One level of EMF containment takes up to three JSON levels: the array of children,
 * the child object and, in Sirius Web JSON, its `data` member.
 */
const MAX_DEPTH = 3 * LIMITS.xmlNesting;

export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** The token that the JSON grammar allows next. `firstValue` and `firstKey` also allow a closing bracket. */
type Expectation = 'value' | 'firstValue' | 'key' | 'firstKey' | 'colon' | 'separator';

/**
 * A lazy JSON parser. Each method parses more text as needed, and throws an `OclError` for a syntax error in that text.
 */
export class JsonStream {
  private readonly chunks: Iterator<string>;
  /** A virtual array whose only element is the root value. */
  private readonly document = new JsonNode('array', '', '', 1, 1);
  private readonly ancestors: JsonNode[] = [];
  private parent = this.document;
  private expected: Expectation = 'value';
  private key = '';
  private buffer = '';
  private offset = 0;
  private isLastChunk = false;
  private line = 1;
  /** The offset of the current line in `buffer`. Negative if the line starts in an earlier chunk. */
  private lineStart = 0;

  constructor(
    private readonly file: string,
    chunks: Iterable<string>,
  ) {
    this.chunks = chunks[Symbol.iterator]();
    this.document.isOpen = true;
  }

  takeRoot(): JsonNode {
    return this.takeChild(this.document)!;
  }

  /** Parses the rest of the text, to report any syntax error in it. */
  finish(): void {
    this.takeChild(this.document);
  }

  /** Closes the chunk iterator, which releases the input file. */
  close(): void {
    this.chunks.return?.();
  }

  /** Removes and returns the first child of `parent`, so that it can be garbage-collected after use. */
  takeChild(parent: JsonNode): JsonNode | undefined {
    const child = this.peekChild(parent);
    if (!child) return undefined;
    parent.firstChild = child.nextSibling;
    child.nextSibling = undefined;
    return child;
  }

  /**
   * Returns the child of `parent` that follows `previous` or, without `previous`, the first child, parsing more input
   * if necessary. Unlike `takeChild`, it leaves the child in `parent`.
   */
  peekChild(parent: JsonNode, previous?: JsonNode): JsonNode | undefined {
    for (;;) {
      const child = previous ? previous.nextSibling : parent.firstChild;
      if (child || !parent.isOpen) return child;
      this.parseBatch();
    }
  }

  /**
   * Parses ahead to the member `key` of `object`. The members before it stay in memory until `takeChild` removes them.
   */
  findMember(object: JsonNode, key: string): JsonNode | undefined {
    let member = this.peekChild(object);
    while (member && member.key !== key) member = this.peekChild(object, member);
    return member;
  }

  /** Returns the remaining children of `parent`, without removing them. */
  listChildren(parent: JsonNode): JsonNode[] {
    const children: JsonNode[] = [];
    for (let child = this.peekChild(parent); child; child = this.peekChild(parent, child)) children.push(child);
    return children;
  }

  createProblem({ line, column }: Pick<JsonNode, 'line' | 'column'>, message: string): Problem {
    return { message, file: this.file, line, column };
  }

  private parseBatch(): void {
    const { buffer } = this;
    for (let count = 0; count < TOKENS_PER_BATCH; count++) {
      const code = this.skipWhitespace(buffer);
      if (code < 0) return this.isLastChunk ? this.closeDocument() : this.readChunks();
      const { expected, parent } = this;
      const closer = parent.kind === 'object' ? CLOSE_OBJECT : CLOSE_ARRAY;
      if (expected === 'colon') {
        if (code !== COLON) this.throwUnexpected("':'");
        this.expected = 'value';
        this.offset++;
      } else if (expected === 'separator' && parent === this.document) {
        this.throwUnexpected('the end of the file');
      } else if (code === closer && expected !== 'key' && expected !== 'value') {
        parent.isOpen = false;
        this.parent = this.ancestors.pop()!;
        this.expected = 'separator';
        this.offset++;
      } else if (expected === 'separator') {
        if (code !== COMMA) this.throwUnexpected(`',' or '${String.fromCharCode(closer)}'`);
        this.expected = closer === CLOSE_OBJECT ? 'key' : 'value';
        this.offset++;
      } else if (expected === 'key' || expected === 'firstKey') {
        if (code !== QUOTE) this.throwUnexpected('a name in double quotes');
        const key = this.scanString();
        if (key === undefined) return this.readChunks();
        this.key = key;
        this.expected = 'colon';
      } else if (!this.parseValue(code)) return this.readChunks();
    }
  }

  /** Returns the code of the next character that is not whitespace, or -1 at the end of `buffer`. */
  private skipWhitespace(buffer: string): number {
    for (let { offset } = this; offset < buffer.length; offset++) {
      const code = buffer.charCodeAt(offset);
      if (code === SPACE || code === TAB) continue;
      if (code !== LF && code !== CR) {
        this.offset = offset;
        return code;
      }
      // A CR at the end of a chunk is scanned again with the next chunk, which may start with its LF.
      if (code === CR && offset === buffer.length - 1 && !this.isLastChunk) {
        this.offset = offset;
        return -1;
      }
      if (code === LF || buffer.charCodeAt(offset + 1) !== LF) this.line++;
      this.lineStart = offset + 1;
    }
    this.offset = buffer.length;
    return -1;
  }

  /**
   * Parses the scalar or the opening bracket that starts with the character `code`. Returns false, without consuming
   * anything, if the value may continue in the next chunk.
   */
  private parseValue(code: number): boolean {
    const column = this.offset - this.lineStart + 1;
    if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
      const node = this.addNode(code === OPEN_OBJECT ? 'object' : 'array', '', column);
      if (this.ancestors.push(this.parent) > MAX_DEPTH)
        throw new OclError(this.createProblem(node, `Values are nested more than ${MAX_DEPTH} levels deep.`));
      node.isOpen = true;
      this.parent = node;
      this.expected = code === OPEN_OBJECT ? 'firstKey' : 'firstValue';
      this.offset++;
    } else if (code === QUOTE) {
      const text = this.scanString();
      if (text === undefined) return false;
      this.addNode('string', text, column);
    } else {
      const text = this.peekWord();
      if (this.offset + text.length === this.buffer.length && !this.isLastChunk) return false;
      const kind = text === 'true' || text === 'false' ? 'boolean' : text === 'null' ? 'null' : 'number';
      if (kind === 'number' && !JSON_NUMBER.test(text)) this.throwUnexpected('a value');
      this.addNode(kind, text, column);
      this.offset += text.length;
    }
    return true;
  }

  private addNode(kind: JsonKind, text: string, column: number): JsonNode {
    const { parent } = this;
    const node = new JsonNode(kind, this.key, text, this.line, column);
    if (parent.firstChild) parent.lastChild!.nextSibling = node;
    else parent.firstChild = node;
    parent.lastChild = node;
    this.key = '';
    this.expected = 'separator';
    return node;
  }

  private peekWord(): string {
    BARE_WORD.lastIndex = this.offset;
    BARE_WORD.test(this.buffer);
    return this.buffer.slice(this.offset, BARE_WORD.lastIndex);
  }

  /** Consumes the string at `offset`. Returns `undefined` if it continues in the next chunk. */
  private scanString(): string | undefined {
    const { buffer, offset } = this;
    let hasEscape = false;
    for (let end = offset + 1; end < buffer.length; end++) {
      const code = buffer.charCodeAt(end);
      if (code === QUOTE) {
        const text = hasEscape ? this.decodeEscapes(buffer.slice(offset, end + 1)) : buffer.slice(offset + 1, end);
        this.offset = end + 1;
        return text;
      }
      if (code < SPACE) this.throwSyntaxError('This string has a line break or control character, or is never closed.');
      if (code !== BACKSLASH) continue;
      hasEscape = true;
      end++;
    }
    return this.isLastChunk ? this.throwSyntaxError('This string is never closed.') : undefined;
  }

  private decodeEscapes(literal: string): string {
    try {
      return JSON.parse(literal) as string;
    } catch {
      return this.throwSyntaxError("This string has an invalid escape. For a backslash, write '\\\\'.");
    }
  }

  /**
   * Reads more chunks into `buffer`, at least doubling its unparsed part. A token that is cut off is rescanned from its
   * start after each call, and doubling keeps the total time for a long token linear.
   */
  private readChunks(): void {
    const parts = [this.buffer.slice(this.offset)];
    let addedLength = 0;
    while (addedLength <= parts[0].length && !this.isLastChunk) {
      const next = this.chunks.next();
      if (next.done) this.isLastChunk = true;
      else addedLength += parts[parts.push(next.value) - 1].length;
      if (parts[0].length > 0 && parts[0].length + addedLength > LIMITS.wholeFileBytes)
        this.throwSyntaxError(`This value is longer than ${LIMITS.wholeFileBytes / 1e6} MB.`);
    }
    this.buffer = parts.join('');
    this.lineStart -= this.offset;
    this.offset = 0;
  }

  private closeDocument(): void {
    const { parent } = this;
    if (parent !== this.document)
      this.throwSyntaxError(`The file ends inside the ${parent.kind} that starts on line ${parent.line}.`);
    if (this.expected !== 'separator') this.throwSyntaxError('The file is empty.');
    parent.isOpen = false;
  }

  private throwUnexpected(expectedText: string): never {
    const found = this.peekWord() || this.buffer[this.offset];
    return this.throwSyntaxError(`Expected ${expectedText}, but found ${quoteTruncated(found)}.`);
  }

  private throwSyntaxError(message: string): never {
    const position = { line: this.line, column: this.offset - this.lineStart + 1 };
    throw new OclError(this.createProblem(position, `This is not valid JSON. ${message}`));
  }
}
