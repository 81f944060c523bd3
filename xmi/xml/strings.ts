// String interning and copying, which reduce the time and memory needed to parse large documents.
const MAX_NAME_COUNT = 10_000;

/** Returns the engine's internalized copy of `text`. Internalized strings are compared by pointer. */
export function internalizeString(text: string): string {
  return Object.keys({ __proto__: null, [text]: 0 })[0];
}

export interface NameEntry {
  /**
   * An XML element or attribute name, as a string that the JavaScript engine has interned and can compare by pointer.
   */
  readonly text: string;
  /** The index of the name in `NameTable.listNames()`. */
  readonly index: number;
  /**
   * `next` and `otherNext` are the last two distinct names seen directly after this one in the document. They predict
   * the next name, which avoids a Map lookup.
   */
  next: NameEntry | undefined;
  otherNext: NameEntry | undefined;
  /** The sequence number of the last tag that had an attribute with this name, for detecting duplicate attributes. */
  lastTag: number;
}

function createNameEntry(text: string, index: number): NameEntry {
  return { text, index, next: undefined, otherNext: undefined, lastTag: -1 };
}

/**
 * Interns the element and attribute names of an XML document. Names recur in the same order, so each name is first
 * compared with the two that last followed its predecessor, and is looked up in a Map only if both differ.
 */
export class NameTable {
  private readonly names = new Map<string, NameEntry>();
  private last = createNameEntry('', -1);

  internName(text: string): NameEntry {
    const { last } = this;
    const { next, otherNext } = last;
    if (next !== undefined && next.text === text) return (this.last = next);
    if (otherNext !== undefined && otherNext.text === text) return (this.last = otherNext);
    last.otherNext = next;
    return (this.last = last.next = this.getOrCreateEntry(text));
  }

  listNames(): string[] {
    return [...this.names.keys()];
  }

  /** Clears the table once it exceeds `MAX_NAME_COUNT` names, to bound memory use. */
  clearIfFull(): void {
    if (this.names.size <= MAX_NAME_COUNT) return;
    this.names.clear();
    this.last = createNameEntry('', -1);
  }

  private getOrCreateEntry(text: string): NameEntry {
    let name = this.names.get(text);
    if (!name) {
      name = createNameEntry(internalizeString(text), this.names.size);
      this.names.set(name.text, name);
    }
    return name;
  }
}

/**
 * Memoizes `lookUp` for XML names, with one entry for each attribute index (first attribute of a tag, second, and so
 * on). Consecutive tags mostly have the same attributes, and comparing two names is faster than a Map lookup.
 */
export class NameCache<T> {
  private readonly entries: { readonly name: string; readonly result: T }[] = [];

  constructor(private readonly lookUp: (name: string) => T) {}

  /**
   * Returns `lookUp(name)`, cached in `entries[index]`, where `index` is the index of the XML attribute `name` in its
   * tag. An `index` must not be skipped, since `entries` must have no holes.
   */
  getResult(name: string, index: number): T {
    const { entries } = this;
    if (index < entries.length && entries[index].name === name) return entries[index].result;
    return (entries[index] = { name, result: this.lookUp(name) }).result;
  }
}

/** V8 represents a substring of at least this length as a view that retains its parent string. */
const MIN_SLICED_STRING_LENGTH = 13;

/** Returns a copy of `text` that does not retain the string from which it was sliced. */
export function copyString(text: string): string {
  return text.length < MIN_SLICED_STRING_LENGTH ? text : [text.slice(0, 1), text.slice(1)].join('');
}
