// The pretty-printer. Its output parses back to the same syntax tree.
import { printer } from 'prettier/doc';
import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import { createOclText, type Source } from '../../../../metamodel/support/source.js';
import { parseDocument } from '../document-grammar.js';
import { parseExpression, type SyntaxOptions } from '../expression-grammar.js';
import type { Syntax } from '../syntax-tree.js';
import { DocumentPrinter, type PrintableDocument } from './document-printer.js';
import { SourceTrivia, type Doc } from './source-trivia.js';

export interface PrintOptions {
  /** Syntax extensions to accept. Default: none. */
  readonly syntaxOptions?: SyntaxOptions;
  /** The preferred maximum line length. Default: 100. */
  readonly width?: number;
  /** The number of spaces per indentation level. Default: 2. */
  readonly indent?: number;
  /**
   * The source text that the tree was parsed from. If present, the output keeps its comments, its parentheses around
   * operands, and its way of quoting and escaping names and strings.
   */
  readonly source?: string;
}

function renderDoc(doc: Doc, { width = 100, indent = 2 }: PrintOptions): string {
  return printer.printDocToString(doc, { printWidth: width, tabWidth: indent }).formatted;
}

/** @internal */
export function printExpression(expression: Syntax, options: PrintOptions = {}): string {
  const source = new SourceTrivia(options.source, options.syntaxOptions?.use);
  return renderDoc(
    [
      new DocumentPrinter(source, options.syntaxOptions ?? {}).printExpression(expression),
      source.printTrailingComments(),
    ],
    options,
  );
}

/** @internal */
export function printDocument(document: PrintableDocument, options: PrintOptions = {}): string {
  const source = new SourceTrivia(options.source, options.syntaxOptions?.use);
  const sections = new DocumentPrinter(source, options.syntaxOptions ?? {}).printSections(document);
  return Array.from(sections, (section) => renderDoc(section, options)).join('');
}

/**
 * Reformats a Complete OCL document, preserving its comments and line endings.
 *
 * @param source The file name, used in error messages, and the text of the document.
 * @param options The line width, indentation and syntax extensions.
 * @returns The formatted text.
 * @throws {OclError} If the document has a syntax error, because formatting would drop the unparsed text.
 */
export function formatDocument({ name, text }: Source, options: Omit<PrintOptions, 'source'> = {}): string {
  const source = text.replaceAll('\r\n', '\n');
  const errors: Problem[] = [];
  const document = parseDocument({ name, text: source }, errors, options.syntaxOptions);
  if (errors.length > 0) throw new OclError(...errors);
  const formatted = printDocument(document, { ...options, source }).trimStart();
  return source === text ? formatted : formatted.replaceAll('\n', '\r\n');
}

/**
 * Reformats one OCL expression, preserving its comments.
 *
 * @param text The source text of the expression.
 * @param options The line width, indentation and syntax extensions.
 * @returns The formatted text.
 * @throws {OclError} If `text` has a syntax error.
 */
export function formatExpression(text: string, options: Omit<PrintOptions, 'source'> = {}): string {
  const expression = parseExpression(createOclText({ name: 'expression', text }), options.syntaxOptions);
  return printExpression(expression, { ...options, source: text });
}
