// A compact encoding of XML events that is cheap to transfer between threads.
import { IntList } from '../../metamodel/state/int-list.js';
import { StreamedTag, type Attribute, type StartTag, type XmlHandler } from './events.js';
import { internalizeString, NameTable } from './strings.js';

const enum EventKind {
  Open,
  Text,
  Indent,
  Close,
  Trivia,
}

/** Indentation strings (a newline followed by spaces), indexed by length. Most text events are one of these. */
const INDENTS = Array.from({ length: 64 }, (_, length) => internalizeString('\n'.padEnd(length)));

/**
 * A sequence of SAX events, encoded for transfer between threads. Texts and attribute values are ranges of two long
 * strings, which are much cheaper to transfer than many short ones.
 */
export interface EventBatch {
  /**
   * The kind and the operands of each event. A name is encoded as an index into `names`, and a text or attribute value
   * as two words: its offset and its length. The offset is into `source`, or, if negative, `~offset` is into
   * `literals`.
   */
  readonly words: Int32Array;
  readonly names: readonly string[];
  /** The part of the document's text from which the events were parsed. */
  readonly source: string;
  /**
   * The concatenation of the texts and attribute values that cannot be sliced from the document text in `source`, such
   * as those in which an entity reference was expanded.
   */
  readonly literals: string;
}

/** An `XmlHandler` with faster alternatives for the most frequent events. */
export interface BatchHandler extends XmlHandler {
  /** Receives a text node that is only indentation: a line break followed by spaces. It must act like `addText`. */
  addIndent(indent: string): void;
  /**
   * Handles the start tag, text and end tag of `<name>text</name>` in one call. If it returns false, it has done
   * nothing, and the caller must send the three events separately.
   */
  tryReadTextElement(name: string, text: string): boolean;
}

/** Encodes the SAX events that it receives into batches, which `unpackEvents` replays in another thread. */
export class EventPacker implements XmlHandler {
  private readonly words = new IntList();
  private names = new NameTable();
  private literals = '';
  private source = '';
  /** The offset in the whole document of `source`, the text received since the last batch was taken. */
  private sourceOffset = 0;

  /** Appends the next chunk of the document's text. Must be called before the chunk is parsed. */
  addSource(chunk: string): void {
    this.source += chunk;
  }

  openElement({ name, line, column, attributes }: StartTag): void {
    const items = this.words.reserve(5 + 3 * attributes.length);
    let end = this.words.length;
    items[end++] = EventKind.Open;
    items[end++] = this.names.internName(name).index;
    items[end++] = line;
    items[end++] = column!;
    items[end++] = attributes.length;
    for (const { name, value, offset } of attributes) {
      items[end++] = this.names.internName(name).index;
      items[end++] = this.encodeOffset(value, offset);
      items[end++] = value.length;
    }
    this.words.length = end;
  }

  addText(text: string, offset?: number): void {
    const isIndent = text.length < INDENTS.length && text === INDENTS[text.length];
    this.words.push(isIndent ? EventKind.Indent : EventKind.Text);
    if (!isIndent) this.words.push(this.encodeOffset(text, offset));
    this.words.push(text.length);
  }

  closeElement(): void {
    this.words.push(EventKind.Close);
  }

  addTrivia(markup: string): void {
    this.words.push(EventKind.Trivia);
    this.words.push(this.encodeOffset(markup));
    this.words.push(markup.length);
  }

  /** Returns the events received since the last call. */
  takeBatch(): EventBatch {
    const { words, names, source, literals } = this;
    const batch = { words: words.items.slice(0, words.length), names: names.listNames(), source, literals };
    words.length = 0;
    this.names = new NameTable();
    this.source = this.literals = '';
    this.sourceOffset += source.length;
    return batch;
  }

  /**
   * Returns the offset of `value` in `this.source`, the part of the document that the current batch covers, given its
   * `documentOffset` in the whole document. If that is unknown (-1) or precedes this part, appends `value` to the
   * string `this.literals` and returns `~offset` for its offset in that string.
   */
  private encodeOffset(value: string, documentOffset = -1): number {
    if (documentOffset >= this.sourceOffset) return documentOffset - this.sourceOffset;
    return ~((this.literals += value).length - value.length);
  }
}

/**
 * Decodes one string of an event batch. `words[wordIndex]` is its offset in `source` or, if negative, the bitwise
 * complement of its offset in `literals`. `words[wordIndex + 1]` is its length.
 */
function readValue({ words, source, literals }: EventBatch, wordIndex: number): string {
  const offset = words[wordIndex];
  const length = words[wordIndex + 1];
  return offset >= 0 ? source.slice(offset, offset + length) : literals.slice(~offset, ~offset + length);
}

/** Sends the events of `batch` to `handler`. `file` is the file name for error messages. */
export function unpackEvents(file: string, batch: EventBatch, handler: BatchHandler): void {
  const { words } = batch;
  const names = batch.names.map(internalizeString);
  const tag = new StreamedTag(file);
  for (let wordIndex = 0; wordIndex < words.length;) {
    const kind = words[wordIndex++];
    if (kind === EventKind.Close) handler.closeElement();
    else if (kind === EventKind.Indent) handler.addIndent(INDENTS[words[wordIndex++]]);
    else if (kind !== EventKind.Open) {
      if (kind === EventKind.Text) handler.addText(readValue(batch, wordIndex));
      else handler.addTrivia?.(readValue(batch, wordIndex));
      wordIndex += 2;
    } else {
      tag.name = names[words[wordIndex++]];
      tag.line = words[wordIndex++];
      tag.column = words[wordIndex++];
      const attributeCount = words[wordIndex++];
      const isTextElement =
        attributeCount === 0 && words[wordIndex] === EventKind.Text && words[wordIndex + 3] === EventKind.Close;
      if (isTextElement && handler.tryReadTextElement(tag.name, readValue(batch, wordIndex + 1))) {
        wordIndex += 4;
        continue;
      }
      const attributes = (tag.attributes = new Array<Attribute>(attributeCount));
      for (let index = 0; index < attributeCount; index++, wordIndex += 3)
        attributes[index] = { name: names[words[wordIndex]], value: readValue(batch, wordIndex + 1) };
      handler.openElement(tag);
    }
  }
}
