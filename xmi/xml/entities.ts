// Expands entity and character references. Only internal entities are expanded, up to `LIMITS.entityExpansion`.
import { LIMITS } from '../../metamodel/support/limits.js';

/** An error in XML text. `offset` is relative to the string passed to the function that threw it. */
export class XmlError extends Error {
  constructor(
    message: string,
    readonly offset = 0,
  ) {
    super(message);
  }
}

const PREDEFINED = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }));
const DECLARATION = /<!--[^]*?(?:-->|$)|<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)/g;
const REFERENCE = /&(?:([^\s&;<"']+);)?/g;
const MAX_ENTITY_NESTING = 64;

const RAW_AMPERSAND_MESSAGE = "This '&' starts no entity. Write '&amp;' for the character itself.";

function decodeCharacterReference(reference: string): string {
  const code = /^#(\d+|x[\da-fA-F]+)$/.test(reference) ? Number(`0${reference.slice(1)}`) : 0;
  if (code === 0 || code > 0x10ffff) throw new XmlError(`'&${reference};' is not a character.`);
  return String.fromCodePoint(code);
}

/** The entities of one document. */
export class EntityTable {
  /** The replacement text of each declared entity, or `undefined` for an external entity. */
  private readonly declared = new Map<string, string | undefined>();
  private readonly expanded = new Map<string, string>();
  private expandedLength = 0;

  /** Records the entity declarations in the text of a DOCTYPE. */
  readDeclarations(doctype: string): void {
    for (const [, name, doubleQuoted, singleQuoted] of doctype.matchAll(DECLARATION)) {
      if (name && !this.declared.has(name)) this.declared.set(name, doubleQuoted ?? singleQuoted);
    }
  }

  getNames(): Iterable<string> {
    return this.declared.keys();
  }

  /** Returns the replacement text for `reference`, the name between `&` and `;`. */
  resolveReference(reference: string, depth = 0): string {
    if (reference.startsWith('#')) return decodeCharacterReference(reference);
    return PREDEFINED.get(reference) ?? this.expandEntity(reference, depth);
  }

  /** Returns `rawText` with every entity and character reference replaced. */
  decodeReferences(rawText: string, depth = 0): string {
    if (!rawText.includes('&')) return rawText;
    return rawText.replace(REFERENCE, (_, reference: string | undefined, offset: number) => {
      if (reference === undefined) throw new XmlError(RAW_AMPERSAND_MESSAGE, offset);
      try {
        return this.resolveReference(reference, depth);
      } catch (error) {
        throw error instanceof XmlError ? new XmlError(error.message, offset) : error;
      }
    });
  }

  private expandEntity(name: string, depth: number): string {
    const text = this.expanded.get(name) ?? this.decodeReferences(this.getReplacementText(name, depth), depth + 1);
    this.expanded.set(name, text);
    if ((this.expandedLength += text.length) > LIMITS.entityExpansion) {
      throw new XmlError(`The entities of this document expand to more than ${LIMITS.entityExpansion} characters.`);
    }
    return text;
  }

  private getReplacementText(name: string, depth: number): string {
    if (!this.declared.has(name)) throw new XmlError(`The entity '&${name};' is not declared.`);
    if (depth > MAX_ENTITY_NESTING) throw new XmlError(`The entity '&${name};' contains itself, or nests too deeply.`);
    const text = this.declared.get(name);
    if (text === undefined) throw new XmlError(`The entity '&${name};' is external. External entities are never read.`);
    if (text.includes('<')) throw new XmlError(`The entity '&${name};' holds markup. Only entities of text are read.`);
    return text;
  }
}
