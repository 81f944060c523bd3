// Gives the pretty-printer the source details that the syntax tree omits: comments, and the exact text of tokens.
import { builders } from 'prettier/doc';
import { scanToken, type Token } from '../lexer.js';
import type { Span } from '../syntax-tree.js';

export type Doc = builders.Doc;

const { breakParent, hardline, lineSuffix } = builders;

interface Comment extends Span {
  readonly text: string;
  /** The number of line breaks before the comment; `breaksAfter` is the number after it. */
  readonly breaksBefore: number;
  readonly breaksAfter: number;
}

const COMMENT = /(\s*)(\/\*[^]*?\*\/|\S(?:[^\r\n]*\S)?)(?=(\s*))/gy;
const countLineBreaks = (whitespace: string): number => whitespace.split(/\r\n?|\n/).length - 1;

function scanComments(text: string, from: number, to: number): Comment[] {
  return [...text.slice(from, to).matchAll(COMMENT)].map(({ index, 1: before, 2: comment, 3: after }) => {
    const start = from + index + before.length;
    const end = start + comment.length;
    const breaksBefore = start === before.length ? 1 : countLineBreaks(before);
    const breaksAfter = end + after.length === text.length ? 1 : countLineBreaks(after);
    return { text: comment, start, end, breaksBefore, breaksAfter };
  });
}

/**
 * Provides the comments and tokens of the source `text` to the pretty-printer. Each comment is printed only once, so
 * the `print...` methods must be called with ascending offsets. There are no comments if `text` is undefined.
 */
export class SourceTrivia {
  private readonly comments: Comment[] = [];
  private nextCommentIndex = 0;

  constructor(
    readonly text: string | undefined,
    private readonly slashComments = false,
  ) {
    for (let offset = 0; text !== undefined && offset < text.length;) {
      const { start, end } = scanToken(text, offset, slashComments);
      if (start > offset) for (const comment of scanComments(text, offset, start)) this.comments.push(comment);
      offset = end;
    }
  }

  findTokenAt(offset: number): Token | undefined {
    return this.text === undefined ? undefined : scanToken(this.text, offset, this.slashComments);
  }

  listTokens({ start, end }: Span): Token[] {
    const tokens: Token[] = [];
    for (let token = this.findTokenAt(start); token && token.start < end; token = this.findTokenAt(token.end))
      tokens.push(token);
    return tokens;
  }

  /**
   * Whether a blank line directly precedes the token at `offset`. If comments on lines of their own precede the token,
   * tests for a blank line before the first of them instead.
   */
  hasBlankLineBefore(offset: number): boolean {
    let first = this.nextCommentIndex;
    while (this.comments[first]?.start < offset && this.comments[first].breaksBefore === 0) first++;
    const start = Math.min(offset, this.comments[first]?.start ?? offset);
    let from = start;
    while (from > 0 && /\s/.test(this.text?.[from - 1] ?? '')) from--;
    return countLineBreaks(this.text?.slice(from, start) ?? '') > 1;
  }

  /**
   * Prints `separator`, such as a line break, together with the source comments before `offset` that have not been
   * printed yet. A comment that ended a line of code stays at the end of that line.
   */
  printSeparator(offset: number, separator: Doc): Doc {
    const first = this.comments[this.nextCommentIndex];
    if (!(first?.start < offset)) return separator;
    if (first.breaksBefore > 0 || first.breaksAfter === 0) return [separator, this.printLeadingComments(offset)];
    this.nextCommentIndex++;
    return [lineSuffix([' ', first.text]), breakParent, separator, this.printLeadingComments(offset)];
  }

  printLeadingComments(offset: number): Doc[] {
    const docs: Doc[] = [];
    for (; this.comments[this.nextCommentIndex]?.start < offset; this.nextCommentIndex++) {
      const { text, breaksAfter } = this.comments[this.nextCommentIndex];
      docs.push(text, breaksAfter === 0 ? ' ' : hardline, breaksAfter > 1 ? hardline : '');
    }
    return docs;
  }

  /** Prints all source comments that have not been printed yet, at the end of the output. */
  printTrailingComments(): Doc {
    return this.comments.splice(this.nextCommentIndex).map(({ text, breaksBefore }, index, comments) => {
      const sharesLine = breaksBefore === 0 && (index === 0 || comments[index - 1].breaksAfter === 0);
      return [sharesLine ? ' ' : hardline, breaksBefore > 1 ? hardline : '', text];
    });
  }
}
