// Computes the complexity measures of one expression.
import type { Access, Syntax } from '../../../ocl/syntax/syntax-tree.js';
import { findIterator } from '../../../ocl/type-checker/iterations.js';

/** The complexity measures of an OCL expression. */
export interface Measures {
  /** The number of syntax tree nodes: literals, names, operators, calls, `if`s and `let`s. */
  readonly size: number;
  /** The number of `forAll` and `exists` calls. */
  readonly quantifiers: number;
  /** The number of accesses to properties whose values are objects. */
  readonly navigations: number;
  /** The number of `and`, `or`, `xor`, `implies` and `not` operators. */
  readonly logicalOperators: number;
  /** The maximum nesting depth of iterator bodies. */
  readonly depth: number;
}

export const MEASURES: readonly (keyof Measures)[] = [
  'size',
  'quantifiers',
  'navigations',
  'logicalOperators',
  'depth',
];

const QUANTIFIERS = ['forAll', 'exists'];
const LOGICAL_OPERATORS = ['and', 'or', 'xor', 'implies', 'not'];

/** Returns the children of `node`, excluding call arguments. */
function getChildren(node: Syntax): readonly (Syntax | undefined)[] {
  switch (node.kind) {
    case 'access':
      return [node.source, ...(node.brackets ?? []), node.arguments?.accumulator?.value];
    case 'collection':
      return node.parts.flatMap(({ first, last }) => [first, last]);
    case 'tuple':
    case 'shadow':
      return node.parts.map(({ value }) => value);
    case 'map':
      return node.entries.flatMap(({ key, value }) => [key, value]);
    case 'unary':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'if':
      return [node.condition, node.then, node.else];
    case 'let':
      return [...node.bindings.map(({ value }) => value), node.body];
    case 'temporal':
      return node.operands;
    default:
      return [];
  }
}

/**
 * Measures the tree at `root`. The caller supplies `isNavigation`, because distinguishing references from attributes
 * needs types.
 */
export function measureSyntax(root: Syntax, isNavigation: (property: Access) => boolean): Measures {
  const measures = { size: 0, quantifiers: 0, navigations: 0, logicalOperators: 0, depth: 0 };
  const pending: [Syntax, number][] = [[root, 0]];
  for (let next; (next = pending.pop());) {
    const [node, depth] = next;
    measures.size++;
    measures.depth = Math.max(measures.depth, depth);
    for (const child of getChildren(node)) if (child) pending.push([child, depth]);
    if (node.kind === 'unary' || node.kind === 'binary') {
      measures.logicalOperators += Number(LOGICAL_OPERATORS.includes(node.operator.text));
    } else if (node.kind === 'access' && node.arguments) {
      const { text } = node.path.at(-1)!;
      const isLoop = !!node.operator?.endsWith('>') && !!findIterator(text);
      measures.quantifiers += Number(isLoop && QUANTIFIERS.includes(text));
      for (const value of node.arguments.values) pending.push([value, depth + Number(isLoop)]);
    } else if (node.kind === 'access') measures.navigations += Number(isNavigation(node));
  }
  return measures;
}
