// Negates a Boolean expression without adding a `not` (`a < b` becomes `a >= b`), so that the negation has the same
// size and operator counts as the original.
import type { Dialect } from '../../../ocl/stdlib/dialect.js';
import type { Syntax } from '../../../ocl/syntax/syntax-tree.js';
import { createName } from './terms.js';

function createSymmetricMap(...pairs: string[]): ReadonlyMap<string, string> {
  return new Map(pairs.map((pair) => pair.split(' ')).flatMap(([a, b]) => [[a, b] as const, [b, a] as const]));
}

const NEGATED_RELATIONS = createSymmetricMap('= <>', '< >=', '> <=');
const NEGATED_TESTS = createSymmetricMap('isEmpty notEmpty', 'includes excludes');
const DUALS = createSymmetricMap('and or', 'forAll exists', 'true false');

/**
 * Returns a condition that is never true when `node` is, by replacing operators with their opposites. Returns
 * `undefined` if `node` has a part without an opposite, such as a Boolean attribute.
 */
export function negateCondition(node: Syntax, dialect: Dialect): Syntax | undefined {
  const negateChild = (child: Syntax): Syntax | undefined => negateCondition(child, dialect);
  // The result must never be true when `node` is. If a null iterator body counts as false (`undefinedBodyIsFalse`),
  // `forAll(x | x.a < 1)` and its opposite `exists(x | x.a >= 1)` can both be false, so `not` of each would be true. In
  // such a dialect, reject `not` and likewise `xor`.
  const isExact = !dialect.undefinedBodyIsFalse;
  switch (node.kind) {
    case 'keyword':
      return DUALS.has(node.word) ? { ...node, word: DUALS.get(node.word) as 'true' | 'false' } : undefined;
    case 'unary': {
      const operand = isExact ? negateChild(node.operand) : undefined;
      return operand && { ...node, operand };
    }
    case 'binary': {
      const { text } = node.operator;
      if (NEGATED_RELATIONS.has(text)) return { ...node, operator: createName(NEGATED_RELATIONS.get(text)!) };
      const right = negateChild(node.right);
      if (text === 'xor') return isExact ? right && { ...node, right } : undefined;
      if (text === 'implies') return right && { ...node, operator: createName('and'), right };
      const left = negateChild(node.left);
      return left && right && { ...node, operator: createName(DUALS.get(text)!), left, right };
    }
    case 'if': {
      const [then, otherwise] = [negateChild(node.then), negateChild(node.else)];
      return then && otherwise && { ...node, then, else: otherwise };
    }
    case 'let': {
      const body = negateChild(node.body);
      return body && { ...node, body };
    }
    case 'access': {
      const [{ text }] = node.path;
      if (!node.arguments) return undefined;
      if (NEGATED_TESTS.has(text)) return { ...node, path: [createName(NEGATED_TESTS.get(text)!)] };
      const body = DUALS.has(text) ? negateChild(node.arguments.values[0]) : undefined;
      return (
        body && { ...node, path: [createName(DUALS.get(text)!)], arguments: { ...node.arguments, values: [body] } }
      );
    }
    default:
      return undefined;
  }
}
