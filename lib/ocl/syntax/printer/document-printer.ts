import { builders } from 'prettier/doc';
import { formatStringLiteral } from '../lexer.js';
import type { Clause, Context, Import, OclDocument } from '../syntax-tree.js';
import { ExpressionPrinter } from './expression-printer.js';
import type { Doc } from './source-trivia.js';

const { group, hardline, indent } = builders;

export type PrintableDocument = Pick<OclDocument, 'imports' | 'contexts'>;

interface Section {
  readonly start: number;
  readonly isImport?: boolean;
  print(): Doc;
}

export class DocumentPrinter extends ExpressionPrinter {
  /**
   * Yields one Prettier `Doc` for each import, `package` line and `context` block, so that a large document is built
   * and rendered incrementally.
   */
  *printSections(document: PrintableDocument): Generator<Doc> {
    const sections =
      this.source.text === undefined ? this.collectGeneratedSections(document) : this.collectParsedSections(document);
    for (const [index, { start, isImport, print }] of sections.entries()) {
      const separator = index === 0 ? '' : isImport && sections[index - 1].isImport ? hardline : [hardline, hardline];
      yield [this.source.printSeparator(start, separator), print()];
    }
    yield [this.source.printTrailingComments(), hardline];
  }

  private collectGeneratedSections({ imports, contexts }: PrintableDocument): Section[] {
    const sections = imports.map((declaration) => this.createImportSection(declaration));
    let openPackage: string | undefined;
    const enterPackage = (next: string | undefined): void => {
      if (next === openPackage) return;
      if (openPackage) sections.push({ start: 0, print: () => 'endpackage' });
      if (next) sections.push({ start: 0, print: () => `package ${next}` });
      openPackage = next;
    };
    for (const context of contexts) {
      enterPackage(context.package && this.formatPath(context.package));
      sections.push(this.createContextSection(context));
    }
    enterPackage(undefined);
    return sections;
  }

  /** The syntax tree does not record `package` and `endpackage` lines, so they are recovered from the source text. */
  private collectParsedSections({ imports, contexts }: PrintableDocument): Section[] {
    const sections: Section[] = [];
    const addPackageLines = (start: number, end: number): void => {
      let words: string[] = [];
      for (const { text, start: offset } of this.source.listTokens({ start, end })) {
        const isName = words[0] === 'package' && ['package', '::'].includes(words.at(-1)!);
        if (isName || (text !== 'package' && text !== 'endpackage')) words.push(text);
        else {
          const lineWords = (words = [text]);
          sections.push({ start: offset, print: () => `${lineWords[0]} ${lineWords.slice(1).join('')}`.trimEnd() });
        }
      }
    };
    let end = 0;
    for (const part of [...imports, ...contexts].sort((a, b) => a.start - b.start)) {
      addPackageLines(end, part.start);
      sections.push('uri' in part ? this.createImportSection(part) : this.createContextSection(part));
      end = part.end;
    }
    addPackageLines(end, this.source.text!.length);
    return sections;
  }

  private createImportSection({ alias, uri, path = [], start, end }: Import): Section {
    const keyword = this.source.findTokenAt(start)?.text ?? 'import';
    const wildcard = this.source.text?.[end - 1] === '*' ? '::*' : '';
    const target = [uri && formatStringLiteral(uri), this.formatPath(path)].filter(Boolean).join('::') || "''";
    const text = `${keyword} ${alias ? `${this.formatName(alias)} : ` : ''}${target}${wildcard}`;
    return { start, isImport: true, print: () => text };
  }

  private createContextSection(context: Context): Section {
    const { variables, path, constructedType, parameters, type, clauses, start } = context;
    if (path.length === 0 && !constructedType)
      return {
        start,
        print: () =>
          clauses.map((clause, index) => [
            index > 0 ? this.source.printSeparator(clause.start, hardline) : '',
            this.printClause(clause),
          ]),
      };
    // Eclipse accepts only `context p Person`, and other tools only `context p : Person`, so print the colon only if
    // the source text has it.
    const colon =
      variables.length === 1 && this.source.findTokenAt(variables[0].end)?.start === (constructedType ?? path[0]).start
        ? ''
        : ' :';
    const print = (): Doc => [
      'context ',
      variables.length > 0 ? `${variables.map((variable) => this.formatName(variable)).join(', ')}${colon} ` : '',
      constructedType ? this.formatType(constructedType) : this.formatPath(path),
      parameters ? this.formatParameters(parameters) : '',
      type ? ` : ${this.formatType(type)}` : '',
      indent(
        clauses.map((clause, index) => {
          const separator = index > 0 && this.source.hasBlankLineBefore(clause.start) ? [hardline, hardline] : hardline;
          return [this.source.printSeparator(clause.start, separator), this.printClause(clause)];
        }),
      ),
    ];
    return { start, print };
  }

  private printClause({ keyword, name, message, defines, body }: Clause): Doc {
    const head: Doc[] = [defines?.static ? 'static ' : '', keyword, name ? ` ${this.formatName(name)}` : ''];
    if (message) head.push(name ? '(' : ' (', indent(this.printExpression(message)), ')');
    head.push(':');
    if (defines) {
      const { parameters, type } = defines;
      head.push(' ', this.formatName(defines.name), parameters ? this.formatParameters(parameters) : '');
      head.push(type ? ` : ${this.formatType(type)} =` : ' =');
    }
    return [head, body ? group(indent(this.printAfterBreak(body))) : ''];
  }
}
