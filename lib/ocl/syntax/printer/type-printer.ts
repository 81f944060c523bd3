import type { SyntaxOptions } from '../expression-grammar.js';
import { formatName, formatStringLiteral } from '../lexer.js';
import type { Declaration, Name, TypeSyntax } from '../syntax-tree.js';
import type { SourceTrivia } from './source-trivia.js';

const createWordSet = (text: string): ReadonlySet<string> => new Set(text.split(' '));

/** oclkit accepts these keywords as names, but Eclipse requires them to be escaped. */
const DOCUMENT_KEYWORDS = createWordSet(
  'body context def derive elseif endpackage init inv package post pre static with',
);
const TYPE_KEYWORDS = createWordSet('Bag Boolean Collection Integer Map OrderedSet Real Sequence Set String Tuple');
const USE_KEYWORDS = createWordSet('Undefined oclEmpty oclUndefined');
const TEMPORAL_KEYWORDS = createWordSet('Always Exists Next Globally Eventually Until Unless');

/** Formats the constructs that are never broken across lines: names, types and declarations. */
export class TypePrinter {
  constructor(
    protected readonly source: SourceTrivia,
    protected readonly syntaxOptions: SyntaxOptions,
  ) {}

  /**
   * Formats a name, escaped as `_'name'` if it could be read as a keyword. `isMember` is true if the name follows a dot
   * or `::`, where type keywords such as `Set` are escaped too.
   */
  formatName({ text, start, end }: Name, isMember = false): string {
    if (this.source.text !== undefined) return this.source.text.slice(start, end);
    const { use, temporal } = this.syntaxOptions;
    const isKeyword = use
      ? USE_KEYWORDS.has(text)
      : DOCUMENT_KEYWORDS.has(text) || (isMember && TYPE_KEYWORDS.has(text));
    return isKeyword || (temporal && TEMPORAL_KEYWORDS.has(text)) ? `_${formatStringLiteral(text)}` : formatName(text);
  }

  formatPath(path: readonly Name[], isMember = false): string {
    if (path.length === 1) return this.formatName(path[0], isMember);
    return path.map((name, index) => this.formatName(name, isMember || index > 0)).join('::');
  }

  formatDeclaration({ name, type }: Declaration): string {
    return type ? `${this.formatName(name)} : ${this.formatType(type)}` : this.formatName(name);
  }

  formatParameters(parameters: readonly Declaration[]): string {
    return `(${parameters.map((parameter) => this.formatDeclaration(parameter)).join(', ')})`;
  }

  formatType(type: TypeSyntax): string {
    // Detect a type that was written with a multiplicity, as `T[*]`, to print it that way again. The parser represents
    // it as `Set(T)` with the same start offset as `T`.
    const hasManyValuedMultiplicity =
      this.source.text !== undefined && type.kind === 'collection' && type.element.start === type.start;
    return this.formatBareType(hasManyValuedMultiplicity ? type.element : type) + this.readMultiplicity(type.end);
  }

  formatBareType(type: TypeSyntax): string {
    switch (type.kind) {
      case 'named':
        return this.formatPath(type.path);
      case 'collection':
        return `${type.collection}(${this.formatType(type.element)})`;
      case 'tuple':
        return `Tuple${this.formatParameters(type.parts)}`;
      case 'map':
        return `Map(${this.formatType(type.key)}, ${this.formatType(type.value)})`;
    }
  }

  /**
   * Returns the multiplicity, such as `[0..*]`, at `offset` in the source text, or `''`. The syntax tree omits it, but
   * the formatted text must keep it, because Eclipse OCL uses it.
   */
  private readMultiplicity(offset: number): string {
    let token = this.source.findTokenAt(offset);
    if (token?.text !== '[') return '';
    let bounds = '';
    for (; token.text !== ']'; token = this.source.findTokenAt(token.end)!) bounds += token.text;
    return `${bounds}]`;
  }
}
