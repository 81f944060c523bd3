// Parses a configuration file of USE's model validator, which has INI syntax.
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { Source, SourceLocation } from '../../../../metamodel/support/source.js';

export interface Property {
  readonly key: string;
  readonly value: string;
  readonly location: SourceLocation;
}

/**
 * Matches a comment line, or (as group 1) any other non-blank line. A trailing backslash continues a non-comment line
 * on the next line.
 */
const LINE = /[^\S\r\n]*(?:(?:#|;|--)[^\r\n]*|(\S(?:\\\r?\n|[^\r\n])*))/g;
const ENTRY = /^([^\s=:]+)\s*[=:]\s*("?)(Set\s*\{(?:'[^']*'|[^'])*?\}|\S*)\2\s*(?:(?:#|;|--).*)?$/s;

export function throwPropertyError({ key, location }: Property, message: string): never {
  throw new OclError(createProblem(location, message, key.length));
}

/**
 * The key-value pairs of a `.properties` file. It records which keys were looked up, so that the remaining keys can be
 * reported as unknown.
 */
export class PropertiesFile {
  private readonly properties = new Map<string, Property>();
  private readonly readKeys = new Set<string>();

  /**
   * Parses the keys before the first `[section]` header or, if there are no such keys, those of the first section. A
   * repeated key keeps its first value.
   */
  constructor(source: Source) {
    let hasSection = false;
    for (const { 0: match, 1: line, index } of source.text.matchAll(LINE)) {
      if (line === undefined) continue;
      const location = { source, offset: index + match.length - line.length };
      if (line.startsWith('[')) {
        if (hasSection || this.properties.size > 0) break;
        hasSection = true;
        continue;
      }
      const [, key, , value] = ENTRY.exec(line.replace(/\\\r?\n\s*/g, '')) ?? [];
      if (!key) throw new OclError(createProblem(location, 'Expected a line of the form key = value.'));
      if (!this.properties.has(key)) this.properties.set(key, { key, value, location });
    }
  }

  findProperty(key: string): Property | undefined {
    this.readKeys.add(key);
    return this.properties.get(key);
  }

  findInteger(key: string): number | undefined {
    return this.findMatch(key, /^[-+]?\d+$/, 'an Integer', Number);
  }

  findReal(key: string): number | undefined {
    return this.findMatch(key, /^[-+]?(\d+\.?\d*|\.\d+)$/, 'a number', Number);
  }

  findChoice<T extends string>(key: string, choices: readonly T[]): T | undefined {
    return this.findMatch(key, new RegExp(`^(${choices.join('|')})$`), choices.join(' or '), (text) => text as T);
  }

  /** Returns the elements of a value such as `Set{'a', b}` without their quotes. A tuple `(a, b)` is one element. */
  findSet(key: string): string[] | undefined {
    return this.findMatch(key, /^Set\s*\{.*\}$/s, 'a list such as Set{a, b}', (text) =>
      Array.from(
        text.slice(text.indexOf('{') + 1, -1).matchAll(/'([^']*)'|\([^()]*\)|[^\s,][^,]*/g),
        ([element, quoted]) => quoted ?? element.trim(),
      ),
    );
  }

  listUnreadProperties(): Property[] {
    return [...this.properties.values()].filter(({ key }) => !this.readKeys.has(key));
  }

  listReadKeys(): Iterable<string> {
    return this.readKeys;
  }

  private findMatch<T>(key: string, pattern: RegExp, description: string, convert: (text: string) => T): T | undefined {
    const property = this.findProperty(key);
    if (property && !pattern.test(property.value))
      throwPropertyError(property, `${key} must be ${description}; received '${property.value}'.`);
    return property && convert(property.value);
  }
}
