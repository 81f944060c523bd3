import { builders } from 'prettier/doc';
import { STANDARD_PRECEDENCE, USE_PRECEDENCE } from '../expression-grammar.js';
import { formatStringLiteral } from '../lexer.js';
import type { Access, Arguments, Binding, Syntax, SyntaxOf } from '../syntax-tree.js';
import type { Doc } from './source-trivia.js';
import { TypePrinter } from './type-printer.js';

/**
 * A group of at most this many characters is never split across lines, even if it exceeds the line width. That is more
 * readable, and saves running Prettier's layout algorithm on it.
 */
const MAX_UNBROKEN_LENGTH = 32;

/**
 * Returns `doc` as a one-line string, or `undefined` if it is longer than `MAX_UNBROKEN_LENGTH` or contains a forced
 * line break or a Prettier group.
 */
function tryFlattenDoc(doc: Doc): string | undefined {
  if (typeof doc === 'string') return doc;
  if (!Array.isArray(doc)) {
    if (doc.type === 'line') return doc.hard ? undefined : doc.soft ? '' : ' ';
    return doc.type === 'indent' || doc.type === 'align' ? tryFlattenDoc(doc.contents) : undefined;
  }
  let text = '';
  for (const part of doc) {
    const partText = tryFlattenDoc(part);
    if (partText === undefined || text.length + partText.length > MAX_UNBROKEN_LENGTH) return undefined;
    text += partText;
  }
  return text;
}

/** Groups `doc`, so that it is printed on one line if it fits. */
export function buildGroup(doc: Doc): Doc {
  return tryFlattenDoc(doc) ?? builders.group(doc);
}

export function concatenateDocs(...parts: Doc[]): Doc {
  return parts.every((part) => typeof part === 'string') ? parts.join('') : parts;
}

const { align, indent, join, line, softline } = builders;

const LOGICAL_OPERATORS = ['and', 'or', 'xor', 'implies'];
const isLogical = (node: Syntax): boolean => node.kind === 'binary' && LOGICAL_OPERATORS.includes(node.operator.text);

/**
 * Whether the expression has no closing token, as with `let ... in body`, so that it extends as far right as possible.
 */
const isOpenEnded = ({ kind }: Syntax): boolean => kind === 'let' || kind === 'temporal';

const hasBody = ({ arguments: args }: Access): boolean => !!args && (args.iterators.length > 0 || !!args.accumulator);

/**
 * Builds Prettier `Doc`s for expressions. Nodes must be printed in source order, because printing a node also prints
 * all source comments before it that have not been printed yet.
 */
export class ExpressionPrinter extends TypePrinter {
  printExpression(node: Syntax): Doc {
    const comments = this.source.printLeadingComments(node.start);
    return comments.length > 0 ? [comments, this.printNode(node)] : this.printNode(node);
  }

  /** Prints `separator`, by default a space or line break, then any source comments before `node`, and then `node`. */
  printAfterBreak(node: Syntax, separator: Doc = line): Doc {
    return [this.source.printSeparator(node.start, separator), this.printNode(node)];
  }

  private printNode(node: Syntax): Doc {
    switch (node.kind) {
      case 'access':
        return this.printNavigation(node);
      case 'integer':
        return String(node.value);
      case 'real':
        return node.text;
      case 'string':
        return this.printString(node);
      case 'keyword':
        return node.word;
      case 'dataValue':
        return [this.formatBareType({ ...node, kind: 'named' }), '{', this.printExpression(node.text), '}'];
      case 'typedNull':
        return `oclUndefined(${this.formatType(node.type)})`;
      case 'enumLiteral':
        return `#${this.formatName(node.name)}`;
      case 'type':
        return this.formatBareType(node.type);
      case 'collection':
        return this.printCollection(node);
      case 'tuple':
      case 'shadow':
        return [
          node.kind === 'tuple' ? 'Tuple' : this.formatBareType({ ...node, kind: 'named' }),
          this.printList('{', node.parts, '}', (part) => [part.name.start, () => this.printBinding(part)]),
        ];
      case 'map':
        return this.printMap(node);
      case 'unary':
        return this.printUnary(node, true);
      case 'binary':
        return this.printOperatorChain(node, true);
      case 'if':
        return buildGroup(this.printIf(node, 'if'));
      case 'let':
        return this.printLet(node);
      case 'temporal':
        return this.printTemporal(node);
    }
  }

  private printParenthesized(node: Syntax): Doc {
    return [
      this.source.printLeadingComments(node.start),
      '(',
      isLogical(node) || isOpenEnded(node) ? indent(this.printNode(node)) : this.printNode(node),
      ')',
    ];
  }

  /**
   * Prints the operand `node` of an operator. `isLast` is false if more operators follow; a `let` then needs
   * parentheses, or it would absorb them into its body.
   */
  private printOperand(node: Syntax, isLast: boolean): Doc {
    if (isOpenEnded(node) && !isLast) return this.printParenthesized(node);
    return node.kind === 'unary' ? this.printUnary(node, isLast) : this.printExpression(node);
  }

  private printUnary({ operator, operand }: SyntaxOf<'unary'>, isLast: boolean): Doc {
    const isMinus = operator.text === '-';
    // Print `-(-x)` with parentheses, because `--` starts an OCL comment.
    const needsParentheses = operand.kind === 'binary' || (isMinus && operand.kind === 'unary');
    const comments = this.source.printLeadingComments(operand.start);
    return [
      comments,
      isMinus ? '-' : `${operator.text} `,
      needsParentheses ? this.printParenthesized(operand) : this.printOperand(operand, isLast),
    ];
  }

  private getPrecedence({ operator }: SyntaxOf<'binary'>): number {
    return (this.syntaxOptions.use ? USE_PRECEDENCE : STANDARD_PRECEDENCE).get(operator.text)!;
  }

  /** Whether the source has parentheses around `node`. Redundant ones are preserved for readability. */
  private hasSourceParentheses(node: SyntaxOf<'binary'>): boolean {
    return this.source.text !== undefined && node.start < node.left.start;
  }

  /**
   * Prints a chain of operators of equal precedence. The tree is left-deep and may have thousands of levels, so this
   * iterates over the left operands.
   */
  private printOperatorChain(root: SyntaxOf<'binary'>, isLast: boolean): Doc {
    const rank = this.getPrecedence(root);
    const chainNodes = [root];
    let first = root.left;
    for (
      ;
      first.kind === 'binary' && this.getPrecedence(first) === rank && !this.hasSourceParentheses(first);
      first = first.left
    ) {
      chainNodes.push(first);
    }
    const printChainOperand = (node: Syntax, endsChain: boolean): Doc => {
      // `not a = b` parses as `(not a) = b`, which is surprising, so print the parentheses.
      const isMisleading = node === first && node.kind === 'unary' && node.operator.text === 'not' && !isLogical(root);
      if (node.kind !== 'binary')
        return isMisleading ? this.printParenthesized(node) : this.printOperand(node, endsChain);
      if (this.getPrecedence(node) <= rank || this.hasSourceParentheses(node)) return this.printParenthesized(node);
      const comments = this.source.printLeadingComments(node.start);
      return [
        comments,
        isLogical(node) ? indent(this.printOperatorChain(node, endsChain)) : this.printOperatorChain(node, endsChain),
      ];
    };
    const head = printChainOperand(first, false);
    const rest = chainNodes.reverse().map((chainNode): Doc => {
      const gap = this.source.printSeparator(chainNode.right.start, line);
      return [gap, `${chainNode.operator.text} `, printChainOperand(chainNode.right, isLast && chainNode === root)];
    });
    return buildGroup([head, isLogical(root) ? rest : indent(rest)]);
  }

  private printNavigation(last: Access): Doc {
    const steps: Access[] = [];
    let first: Syntax = last;
    for (; first.kind === 'access' && first.source; first = first.source) steps.push(first);
    const needsParentheses = first.kind === 'unary' || first.kind === 'binary' || isOpenEnded(first);
    const head =
      first.kind === 'access'
        ? this.printMember(first)
        : needsParentheses
          ? this.printParenthesized(first)
          : this.printNode(first);
    const isPipeline = steps.filter(hasBody).length > 1 || (steps.some(hasBody) && !hasBody(last));
    const firstIteratorIndex = steps.reverse().findIndex(hasBody);
    let hasBreak = false;
    const rest = steps.map((step, index): Doc => {
      const mayBreak = isPipeline && index >= firstIteratorIndex && step.operator!.endsWith('>');
      const gap = this.source.printSeparator(step.path[0].start, softline);
      if (!mayBreak && gap === softline) return concatenateDocs(step.operator!, this.printMember(step));
      hasBreak = true;
      return [gap, step.operator!, this.printMember(step)];
    });
    return hasBreak ? buildGroup([head, indent(rest)]) : concatenateDocs(head, ...rest);
  }

  private printMember({ path, source, brackets, atPre, arguments: args }: Access): Doc {
    const name = this.formatPath(path, source !== undefined);
    if (!brackets && !atPre) return args ? concatenateDocs(name, this.printArguments(args)) : name;
    const qualifiers = brackets ? this.printValueList('[', brackets, ']') : '';
    const rest = [atPre ? '@pre' : '', args ? this.printArguments(args) : ''];
    return [name, qualifiers, args?.isBeforeAtPre ? rest.reverse() : rest];
  }

  private printArguments({ iterators, accumulator, values }: Arguments): Doc {
    if (iterators.length === 0 && !accumulator) return this.printValueList('(', values, ')');
    const variables = iterators
      .map(
        (iterator) =>
          this.formatDeclaration(iterator) +
          (iterator.coIterator ? ` with ${this.formatDeclaration(iterator.coIterator)}` : ''),
      )
      .join(', ');
    const result = accumulator ? [variables && '; ', this.printBinding(accumulator)] : '';
    return buildGroup(['(', variables, result, ' |', indent(this.printAfterBreak(values[0])), ')']);
  }

  private printValueList(open: string, nodes: readonly Syntax[], close: string): Doc {
    return this.printList(open, nodes, close, (value) => [value.start, () => this.printNode(value)]);
  }

  private printList<T>(
    open: string,
    items: readonly T[],
    close: string,
    describeItem: (item: T) => [number, () => Doc],
  ): Doc {
    if (items.length === 0) return open + close;
    const docs = items.map(describeItem).map(([start, print], index): Doc => {
      return [index === 0 ? '' : ',', this.source.printSeparator(start, index === 0 ? softline : line), print()];
    });
    return buildGroup([open, indent(docs), close]);
  }

  private printBinding(node: Binding): Doc {
    return buildGroup([this.formatDeclaration(node), ' =', indent(this.printAfterBreak(node.value))]);
  }

  private printString(node: SyntaxOf<'string'>): Doc {
    const pieces = this.source.listTokens(node).flatMap(({ kind, text }) => (kind === 'string' ? [text] : []));
    return pieces.length === 0 ? formatStringLiteral(node.value) : buildGroup(join(line, pieces));
  }

  private printCollection({ collection, element, parts }: SyntaxOf<'collection'>): Doc {
    const type = element ? `${collection}(${this.formatType(element)})` : collection;
    if (element && parts.length === 0 && this.syntaxOptions.use) return `oclEmpty(${type})`;
    const items = this.printList('{', parts, '}', ({ first, last }) => [
      first.start,
      () => (last ? [this.printNode(first), '..', this.printExpression(last)] : this.printNode(first)),
    ]);
    return [type, items];
  }

  private printMap({ type, entries }: SyntaxOf<'map'>): Doc {
    const items = this.printList('{', entries, '}', ({ key, value }) => [
      key.start,
      () => [this.printNode(key), ' with ', this.printExpression(value)],
    ]);
    return [type ? this.formatBareType(type) : 'Map', items];
  }

  private printIf(node: SyntaxOf<'if'>, keyword: string): Doc {
    const head = [
      `${keyword} `,
      indent(this.printExpression(node.condition)),
      ' then',
      indent(this.printAfterBreak(node.then)),
    ];
    if (node.else.kind === 'if' && this.source.findTokenAt(node.else.start)?.text === 'elseif') {
      return [head, this.source.printSeparator(node.else.start, line), this.printIf(node.else, 'elseif')];
    }
    const beforeElse = this.source.printSeparator(this.source.findTokenAt(node.then.end)?.start ?? 0, line);
    return [
      head,
      beforeElse,
      'else',
      indent(this.printAfterBreak(node.else)),
      this.source.printSeparator(node.end, line),
      'endif',
    ];
  }

  private printLet({ bindings: [first, ...others], body }: SyntaxOf<'let'>): Doc {
    const head = this.printBinding(first);
    const rest = others.map((binding): Doc => [
      ',',
      this.source.printSeparator(binding.name.start, line),
      this.printBinding(binding),
    ]);
    return buildGroup(['let ', buildGroup([head, align(4, rest)]), ' in', this.printAfterBreak(body)]);
  }

  private printTemporal({ quantifier, operator, operands: [first, second] }: SyntaxOf<'temporal'>): Doc {
    if (!second) return buildGroup([`${quantifier} ${operator}`, indent(this.printAfterBreak(first))]);
    // In `Always a Until b`, a temporal formula at the end of `a` needs parentheses, or it could absorb the `Until`.
    const left = first.kind === 'binary' ? this.printOperatorChain(first, false) : this.printOperand(first, false);
    return buildGroup([
      `${quantifier} `,
      left,
      indent([this.source.printSeparator(second.start, line), `${operator} `, this.printNode(second)]),
    ]);
  }
}
