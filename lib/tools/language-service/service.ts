import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { getLineStart, getPosition, type Position, type Source } from '../../../metamodel/support/source.js';
import { formatName } from '../../ocl/syntax/lexer.js';
import type { Span } from '../../ocl/syntax/syntax-tree.js';
import type { TextAnalyzer } from './analyzers.js';
import { closeOpenConstructs, getLastClause, tokenizePrefix } from './incomplete-text.js';
import { findNameToken, resolveName, resolveToken, type ResolvedToken } from './name-resolution.js';
import type { OclSymbol } from './symbols.js';

/** An error or warning in an OCL text, with its offsets. */
export interface Diagnostic extends Span {
  /** Whether this is an error or a warning. */
  readonly severity: 'error' | 'warning';
  /** The description of the problem. */
  readonly message: string;
}

/** One completion candidate. */
export interface Completion extends Omit<OclSymbol, 'location'> {
  /** The text to insert: the name, escaped if OCL requires it. */
  readonly text: string;
}

/**
 * The completion candidates at a cursor. `start` and `end` delimit the partly typed word that a chosen candidate
 * replaces.
 */
export interface Completions extends Span {
  /** The candidates, innermost scope first. */
  readonly items: readonly Completion[];
}

/** Information about the name under the cursor. */
export interface Hover extends Span {
  /** The declaration of the element, as in `Book::title : String`. */
  readonly declaration: string;
  /**
   * The type of the expression that ends with the hovered name, if `declaration` does not show it: `Bag(String)` for
   * `title` in `books.title`.
   */
  readonly type?: string;
  /** The element's documentation, if it has any. */
  readonly documentation?: string;
}

export function toDiagnostic(problem: Problem, severity: Diagnostic['severity'], source: Source): Diagnostic {
  const { line = 1, column = 1, length = 1, message } = problem;
  const start = getLineStart(source, line) + column - 1;
  return { severity, message, start, end: Math.min(start + length, source.text.length) };
}

/** Editor features for one OCL text. Positions are offsets into that text. */
export class LanguageService {
  constructor(private readonly analyzer: TextAnalyzer) {}

  /**
   * Checks a text.
   * @param text - The current text.
   * @returns Its errors and warnings.
   */
  diagnostics(text: string): Diagnostic[] {
    const { errors, warnings } = this.analyzer.analyze(text);
    const source = { name: '', text };
    return [
      ...errors.map((problem) => toDiagnostic(problem, 'error', source)),
      ...warnings.map((problem) => toDiagnostic(problem, 'warning', source)),
    ];
  }

  /**
   * Lists the completions at the cursor, innermost scope first. The text may be incomplete there.
   * @param text - The current text.
   * @param offset - The cursor position.
   * @returns The candidates and the span that they replace.
   */
  completions(text: string, offset: number): Completions {
    const start = offset - /[\p{L}\p{N}_$]*$/u.exec(text.slice(Math.max(0, offset - 200), offset))![0].length;
    // Replace the partly typed word with the identifier `unfinished`, because it could be empty or a reserved word
    // (`in` on the way to `index`), which would not parse.
    const head = `${text.slice(0, start)}unfinished`;
    const tokens = tokenizePrefix(head, this.analyzer);
    if (tokens.at(-1)?.start !== start || /\d/.test(text[start] ?? '')) return { start, end: offset, items: [] };
    const clause = getLastClause(tokens, head, this.analyzer);
    const { symbols } = resolveName(
      this.analyzer,
      closeOpenConstructs(head, clause, text.slice(offset), this.analyzer),
      clause,
    );
    const firstByName = new Map(symbols.toReversed().map((symbol) => [symbol.name, symbol]));
    const items = symbols
      .filter((symbol) => firstByName.get(symbol.name) === symbol)
      .map(({ name, kind, detail, documentation }): Completion => {
        return {
          name,
          kind,
          detail,
          documentation,
          text: kind === 'keyword' || name === 'self' ? name : formatName(name),
        };
      });
    return { start, end: offset, items };
  }

  /**
   * Describes the name at a position.
   * @param text - The current text.
   * @param offset - The cursor position.
   * @returns The declaration and documentation, or `undefined` if there is no name.
   */
  hover(text: string, offset: number): Hover | undefined {
    const found = this.findSymbol(text, offset);
    if (!found?.symbol.detail) return undefined;
    const { symbol, token, type } = found;
    const showsType = type !== undefined && !symbol.detail!.endsWith(` : ${type}`);
    return {
      start: token.start,
      end: token.end,
      declaration: symbol.detail!,
      type: showsType ? type : undefined,
      documentation: symbol.documentation,
    };
  }

  /**
   * Finds the declaration of the name at a position, which may be in a metamodel file.
   * @param text - The current text.
   * @param offset - The cursor position.
   * @returns The file, line and column, if known.
   */
  definition(text: string, offset: number): Position | undefined {
    const location = this.findSymbol(text, offset)?.symbol.location;
    return location && getPosition(location);
  }

  /**
   * Reformats a text, keeping its comments.
   * @param text - The current text.
   * @param indent - The number of spaces per level.
   * @returns The formatted text.
   * @throws OclError if the text does not parse.
   */
  async formatted(text: string, indent?: number): Promise<string> {
    const { formatDocument, formatExpression } = await import('../../ocl/syntax/printer/format.js');
    const { kind, dialect } = this.analyzer;
    const options = { syntaxOptions: dialect.syntaxOptions, indent };
    return kind === 'query' ? formatExpression(text, options) : formatDocument({ name: 'document', text }, options);
  }

  private findSymbol(text: string, offset: number): ResolvedToken | undefined {
    const tokens = tokenizePrefix(text, this.analyzer);
    const tokenIndex = findNameToken(tokens, offset);
    return tokenIndex < 0 ? undefined : resolveToken(this.analyzer, text, tokens, tokenIndex);
  }
}
