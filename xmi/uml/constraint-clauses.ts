// Splits the text of a UML constraint at its Complete OCL headers (`context C`, `inv name:`). Many UML tools store
// these headers in the text, and one text may hold several expressions.
import type { OclText } from '../../metamodel/support/source.js';

/** One expression of a constraint's text, with the parts of the header before it, such as `context C inv name:`. */
export interface ConstraintClause {
  /** `inv`, `pre`, `post`, `body`, `derive`, `init` or `def`. Undefined if no such keyword precedes the expression. */
  readonly keyword?: string;
  readonly name?: string;
  /**
   * The text before the constraint's first clause header, such as `label` in Enterprise Architect's `label : inv: ...`.
   */
  readonly label?: string;
  /** The qualified name after `context`. */
  readonly contextPath?: readonly string[];
  readonly variables?: string[];
  readonly message?: OclText;
  readonly body: OclText;
}

const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const PATH = String.raw`${NAME}(?:\s*::\s*${NAME})*`;
const COMMENT_OR_STRING = /--.*|\/\*[^]*?(?:\*\/|$)|'(?:[^'\\\r\n]|\\.)*'/g;
// The regular expressions `CLAUSE_HEAD` and `TRAILING_CONTEXT` are kept as strings until first use: compiling their
// Unicode classes on module load would add 2 ms to the startup of every CLI command.
const CLAUSE_HEAD =
  String.raw`(?<![\p{L}\p{N}_$.@])(inv|pre|post|body|derive|init|def)(?<!(?:\blet\s|,)\s*\w+)` +
  String.raw`(?:\s+(${NAME}))?(?:\s*\((\s*)\))?\s*:(?!:)`;
const TRAILING_CONTEXT =
  String.raw`(?<![\p{L}\p{N}_$.])(?:package\s+${PATH}\s+)?context\s+(?:(${NAME}(?:\s*,\s*${NAME})*)\s*:\s*)?(${PATH})` +
  String.raw`(?:\s*\(\s*\))?(?:\s*:\s*${PATH}(?:\s*\(\s*\))?)?\s*$`;
let patterns: { readonly clauseHead: RegExp; readonly trailingContext: RegExp } | undefined;

export function sliceOcl(ocl: OclText, start: number, end?: number): OclText {
  return { text: ocl.text.slice(start, end), getLocation: (offset) => ocl.getLocation(offset + start) };
}

/** Replaces comments with spaces and strings with underscores, so that all offsets stay the same. */
export function maskCommentsAndStrings(text: string): string {
  return text.replace(COMMENT_OR_STRING, (match) => (match[0] === "'" ? '_' : ' ').repeat(match.length));
}

/**
 * Replaces the content of brackets with spaces, so that a declaration such as `(body : String)` is not mistaken for the
 * clause header `body:`.
 */
function maskBracketContents(text: string): string {
  let depth = 0;
  return text.replace(/[({[]|[)}\]]|[^(){}[\]]+/g, (token) => {
    if (')}]'.includes(token)) depth = Math.max(0, depth - 1);
    const masked = depth > 0 ? ' '.repeat(token.length) : token;
    if ('({['.includes(token)) depth++;
    return masked;
  });
}

const unescapeName = (name: string): string => name.trim().replace(/^_'(.*)'$/, '$1');

/**
 * Splits `ocl` at headers such as `inv name:`, and returns the expressions in order. Omits an expression that has only
 * whitespace and comments.
 */
export function splitClauses(ocl: OclText): ConstraintClause[] {
  const masked = maskBracketContents(maskCommentsAndStrings(ocl.text));
  const clauses: ConstraintClause[] = [];
  let head: Omit<ConstraintClause, 'body'> = {};
  let start = 0;
  const addClause = (end: number): void => {
    if (masked.slice(start, end).trim()) clauses.push({ ...head, body: sliceOcl(ocl, start, end) });
  };
  patterns ??= { clauseHead: new RegExp(CLAUSE_HEAD, 'dgu'), trailingContext: new RegExp(TRAILING_CONTEXT, 'du') };
  for (const match of masked.matchAll(patterns.clauseHead)) {
    const precedingText = ocl.text.slice(start, match.index);
    const context = patterns.trailingContext.exec(masked.slice(start, match.index));
    const end = context ? start + context.index : match.index;
    const hasLabel = start === 0 && masked.slice(0, end).trimEnd().endsWith(':');
    if (!hasLabel) addClause(end);
    const [nameRange, messageRange] = match.indices!.slice(2);
    head = {
      keyword: match[1],
      name: nameRange && unescapeName(ocl.text.slice(...nameRange)),
      label: hasLabel ? masked.slice(0, masked.lastIndexOf(':', end - 1)).trim() : head.label,
      contextPath: context
        ? precedingText
            .slice(...context.indices![2]!)
            .split('::')
            .map(unescapeName)
        : head.contextPath,
      variables: context ? context[1]?.split(',').map(unescapeName) : head.variables,
      message: messageRange && sliceOcl(ocl, ...messageRange),
    };
    start = match.index + match[0].length;
  }
  addClause(/\bendpackage\s*$/.exec(masked)?.index ?? masked.length);
  return clauses;
}
