/** A named source text: the contents of a file, or a standalone expression. */
export interface Source {
  readonly name: string;
  readonly text: string;
}

/** A location in a source, as a character offset into its text. */
export interface SourceLocation {
  readonly source: Source;
  readonly offset: number;
}

/** A human-readable position in a source. */
export interface Position {
  /** The name of the source. */
  readonly file: string;
  /** The 1-based line number. */
  readonly line: number;
  /** The 1-based column number. */
  readonly column: number;
}

/**
 * Unparsed OCL text, possibly extracted from an XML file. `getLocation` maps an offset in `text` to a location in the
 * file, allowing for XML escapes such as `&lt;`, which are longer in the file than in `text`.
 */
export interface OclText {
  readonly text: string;
  /** `classic` if the `source` URI of the enclosing EAnnotation selects Eclipse's Classic (LPG) evaluator. */
  readonly dialect?: 'classic';
  getLocation(offset: number): SourceLocation;
}

/**
 * Creates an `OclText` for the range from `start` to `end` of `source`. The range is used verbatim, so it must contain
 * no XML escapes such as `&lt;`.
 */
export function createOclText(source: Source, start = 0, end: number = source.text.length): OclText {
  return { text: source.text.slice(start, end), getLocation: (offset) => ({ source, offset: start + offset }) };
}

const lineStartsBySource = new WeakMap<Source, number[]>();

function getLineStarts(source: Source): number[] {
  let starts = lineStartsBySource.get(source);
  if (!starts) {
    starts = [0];
    for (const { index, 0: lineBreak } of source.text.matchAll(/\r\n?|\n/g)) starts.push(index + lineBreak.length);
    lineStartsBySource.set(source, starts);
  }
  return starts;
}

export function getPosition({ source, offset }: SourceLocation): Position {
  const starts = getLineStarts(source);
  let low = 0;
  for (let high = starts.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle] <= offset) low = middle;
    else high = middle - 1;
  }
  return { file: source.name, line: low + 1, column: offset - starts[low] + 1 };
}

export function getLineStart(source: Source, line: number): number {
  return getLineStarts(source)[line - 1];
}

/** The text of a line, without its line break. */
export function getLineText(source: Source, line: number): string {
  const starts = getLineStarts(source);
  return source.text.slice(starts[line - 1], starts[line]).replace(/[\r\n]+$/, '');
}
