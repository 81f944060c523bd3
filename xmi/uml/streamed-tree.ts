// Parses a UML document into a memory-efficient XML tree. Instance specifications take about ten XML elements per link,
// so the tree is built with the streaming parser, which needs a fraction of the time and memory of `parseXml`.
import { getOrCompute } from '../../metamodel/support/cache.js';
import { LIMITS } from '../../metamodel/support/limits.js';
import { getLineStart, getPosition, type Source } from '../../metamodel/support/source.js';
import { EntityTable, XmlError } from '../xml/entities.js';
import type { StartTag, XmlHandler } from '../xml/events.js';
import * as names from '../xml/namespaces.js';
import { streamXml } from '../xml/stream.js';
import type { XmlElement } from '../xml/tree.js';

const MAX_INTERNED_VALUES = 4096;
/** Attributes whose values identify model elements, and therefore repeat often. */
const INTERNED_ATTRIBUTES = new Set(['xmi:type', 'classifier', 'definingFeature']);

const entityTables = new WeakMap<Source, EntityTable>();
const NO_CHILDREN: readonly StreamedElement[] = [];

/** Parses a UML document and returns its root element. Throws an `OclError` if the XML is not well-formed. */
export function parseUml(source: Source): XmlElement {
  const builder = new TreeBuilder(source);
  streamXml(source.name, [source.text], builder);
  // `StreamedElement` implements only part of `XmlElement`. The cast is safe because the UML importer calls only `get`,
  // `has` and `forEach` on `attributes`, and never reads an element's end offset.
  return builder.closedElements[0] as unknown as XmlElement;
}

/**
 * Returns the line number of `element`. A `StreamedElement` stores it, which avoids scanning the file for line breaks.
 */
export function getLineNumber(element: XmlElement): number {
  return element instanceof StreamedElement ? element.line : getPosition(element).line;
}

/** The data shared by all elements under one set of namespace declarations. */
class NamespaceScope {
  private readonly canonicalNames = new Map<string, string>();

  constructor(
    readonly source: Source,
    readonly namespaces: names.Namespaces,
  ) {}

  getCanonicalName(name: string): string {
    return (
      this.canonicalNames.get(name) ??
      getOrCompute(this.canonicalNames, name, () => names.toCanonicalName(name, this.namespaces))
    );
  }

  enterElement({ attributes }: StartTag): NamespaceScope {
    if (!attributes.some(({ name }) => names.isNamespaceDeclaration(name))) return this;
    const declarations = attributes.map(({ name, value }) => [name, value] as const);
    return new NamespaceScope(this.source, names.extendNamespaces(this.namespaces, declarations));
  }
}

class TreeBuilder implements XmlHandler {
  /** Closed elements whose parents are still open. Lets each `children` array be allocated once, at its final size. */
  readonly closedElements: StreamedElement[] = [];
  private readonly firstChildIndexes: number[] = [];
  private readonly internedValues = new Map<string, string>();
  private readonly rootScope: NamespaceScope;
  private current: StreamedElement | undefined;

  constructor(source: Source) {
    this.rootScope = new NamespaceScope(source, names.INITIAL_NAMESPACES);
  }

  openElement(tag: StartTag): void {
    if (this.firstChildIndexes.length >= LIMITS.xmlTreeNesting)
      throw new XmlError(`Elements are nested more than ${LIMITS.xmlTreeNesting} levels deep.`);
    const scope = (this.current?.scope ?? this.rootScope).enterElement(tag);
    const attributePairs = new Array<string>(2 * tag.attributes.length);
    let index = 0;
    for (const { name, value } of tag.attributes) {
      attributePairs[index++] = scope.getCanonicalName(name);
      attributePairs[index++] = INTERNED_ATTRIBUTES.has(name) ? this.internValue(value) : value;
    }
    this.current = new StreamedElement(
      scope,
      this.current,
      scope.getCanonicalName(tag.name),
      attributePairs,
      tag.line,
      tag.column,
    );
    this.firstChildIndexes.push(this.closedElements.length);
  }

  addText(text: string): void {
    if (this.current && this.firstChildIndexes.at(-1) === this.closedElements.length) this.current.text += text;
  }

  closeElement(): void {
    const [element, firstChildIndex] = [this.current!, this.firstChildIndexes.pop()!];
    if (firstChildIndex < this.closedElements.length)
      [element.children, element.text] = [this.closedElements.splice(firstChildIndex), ''];
    this.closedElements.push(element);
    this.current = element.parent;
  }

  private internValue(value: string): string {
    const interned = this.internedValues.get(value);
    if (interned === undefined && this.internedValues.size < MAX_INTERNED_VALUES) this.internedValues.set(value, value);
    return interned ?? value;
  }
}

class StreamedElement {
  children = NO_CHILDREN;
  text = '';

  constructor(
    readonly scope: NamespaceScope,
    readonly parent: StreamedElement | undefined,
    readonly name: string,
    /** Attribute names and values, alternating. */
    private readonly attributePairs: readonly string[],
    readonly line: number,
    private readonly column = 1,
  ) {}

  get attributes(): this {
    return this;
  }

  get(name: string): string | undefined {
    const { attributePairs } = this;
    for (let index = 0; index < attributePairs.length; index += 2)
      if (attributePairs[index] === name) return attributePairs[index + 1];
    return undefined;
  }

  forEach(visit: (value: string, name: string) => void): void {
    const { attributePairs } = this;
    for (let index = 0; index < attributePairs.length; index += 2)
      visit(attributePairs[index + 1], attributePairs[index]);
  }

  private getRoot(): StreamedElement {
    return this.parent?.getRoot() ?? this;
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  get source(): Source {
    return this.scope.source;
  }

  get namespaces(): names.Namespaces {
    return this.scope.namespaces;
  }

  get localName(): string {
    return names.getLocalName(this.name);
  }

  get namespace(): string | undefined {
    return this.namespaces.get(names.getPrefix(this.name));
  }

  get entities(): EntityTable {
    return getOrCompute(entityTables, this.source, () => {
      const entities = new EntityTable();
      entities.readDeclarations(this.source.text.slice(0, this.getRoot().offset));
      return entities;
    });
  }

  /**
   * The source offset of the element's `<`. The parser counts `column` in code points and offsets are in UTF-16 units,
   * so the offset computed from `column` may be too small; search forward from it.
   */
  get offset(): number {
    return this.source.text.indexOf('<', getLineStart(this.source, this.line) + this.column - 1);
  }
}
