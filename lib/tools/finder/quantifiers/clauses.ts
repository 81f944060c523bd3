// Splits an OCL constraint into conjuncts of the form `forAll(x, y, ... | body)`, called clauses, so that each can be
// encoded in its own way: in full, on demand, or as an all-different constraint.
import type { CollectionType } from '../../../../metamodel/elements.js';
import { canInlineLet, isSameExpression } from '../../../ocl/optimizer/expression-trees.js';
import { buildVariableRead } from '../../../ocl/type-checker/builders.js';
import { getFreeVariables, substituteVariable } from '../../../ocl/type-checker/traversal.js';
import type { Expr, ExprOf, Variable } from '../../../ocl/type-checker/typed-tree.js';

/** A universal quantifier, as in `source->forAll(variable | ...)`, over a collection of objects. */
export interface Quantifier {
  readonly variable: Variable;
  readonly source: Expr;
}

/**
 * A universally quantified constraint: `body` must have the value `expected` for every binding of the variables of
 * `quantifiers`. `expected: 'defined'` accepts any value but null and invalid.
 */
export interface Clause {
  readonly quantifiers: readonly Quantifier[];
  readonly body: Expr;
  readonly expected: boolean | 'defined';
}

/**
 * A constraint that, for every binding of the outer `quantifiers`, any two objects of the collection `element.source`
 * differ in at least one of the expressions `keys`.
 */
export interface UniquenessClause {
  readonly quantifiers: readonly Quantifier[];
  readonly element: Quantifier;
  readonly keys: readonly Expr[];
}

/**
 * Returns `x` if `expr` is `x = true`. In the USE dialect the type checker wraps iterator bodies in this comparison, so
 * that an undefined body counts as false.
 */
function findTestedOperand(expr: Expr): Expr | undefined {
  if (expr.kind !== 'call' || expr.name !== '=') return undefined;
  const [operand, constant] = expr.operands;
  return constant.kind === 'literal' && constant.value === true && operand.type === constant.type ? operand : undefined;
}

const isNegation = (expr: Expr): expr is ExprOf<'call'> & { name: 'not' } =>
  expr.kind === 'call' && expr.name === 'not';

const rangesOverObjects = ({ variable, source }: ExprOf<'iteration'>): boolean =>
  variable.type.kind === 'class' && (source.type as CollectionType).element.kind === 'class';

/**
 * Splits `clause` into an equivalent conjunction of clauses: each operand of an `and` becomes its own clause, and each
 * `forAll` over objects moves from `body` to `quantifiers` (likewise `or` and `exists` under a negation).
 */
export function splitClause(clause: Clause): Clause[] {
  const { quantifiers, body, expected } = clause;
  const tested = expected === true && findTestedOperand(body);
  if (tested) return splitClause({ ...clause, body: tested });
  if (isNegation(body)) return splitClause({ ...clause, body: body.operands[0], expected: !expected });
  if (body.kind === 'let' && canInlineLet(body))
    return splitClause({ ...clause, body: substituteVariable(body.body, body.variable, body.value) });
  if (body.kind === 'logic' && body.operator === (expected ? 'and' : 'or'))
    return body.operands.flatMap((operand) => splitClause({ ...clause, body: operand }));
  if (body.kind !== 'iteration' || body.iterator !== (expected ? 'forAll' : 'exists') || !rangesOverObjects(body))
    return [clause];
  const { variable, source } = body;
  const inner = splitClause({ quantifiers: [...quantifiers, { variable, source }], body: body.body, expected });
  return source.kind === 'extent' ? inner : [{ quantifiers, body: source, expected: 'defined' }, ...inner];
}

/** The condition that the two `operands` are equal (if `isEqual`) or different (otherwise). */
interface Comparison {
  readonly operands: readonly Expr[];
  readonly isEqual: boolean;
}

/**
 * Rewrites "`expr` has the value `expected`" as a disjunction, and returns its disjuncts. A disjunct that is not a call
 * of `=` or `<>` is returned as `undefined`. `isTwoValued` means that `=` and `<>` never yield invalid.
 */
function collectAlternatives(expr: Expr, expected: boolean, isTwoValued: boolean): (Comparison | undefined)[] {
  const collectOperand = (operand: Expr, value: boolean): (Comparison | undefined)[] =>
    collectAlternatives(operand, value, isTwoValued);
  const tested = (expected || isTwoValued) && findTestedOperand(expr);
  if (tested && (tested.kind === 'logic' || isNegation(tested))) return collectOperand(tested, expected);
  if (isNegation(expr)) return collectOperand(expr.operands[0], !expected);
  if (expr.kind === 'logic' && expected === (expr.operator !== 'and'))
    return expr.operands.flatMap((operand, index) =>
      collectOperand(operand, expr.operator === 'implies' && index === 0 ? false : expected),
    );
  const isComparison = expr.kind === 'call' && /^(=|<>)$/.test(expr.name) && expr.overload.acceptsNull.every(Boolean);
  return [isComparison ? { operands: expr.operands, isEqual: expected === (expr.name === '=') } : undefined];
}

/** Recognizes `forAll(a, b | a <> b implies key(a) <> key(b))`, with one or more keys, and its logical equivalents. */
export function matchUniqueness(
  { quantifiers, body, expected }: Clause,
  isTwoValued: boolean,
): UniquenessClause | undefined {
  if (quantifiers.length < 2 || expected === 'defined') return undefined;
  const [first, second] = quantifiers.slice(-2);
  const hasSameSource =
    first.source.kind === 'extent' && second.source.kind === 'extent'
      ? first.source.of === second.source.of && !second.source.atPre
      : isSameExpression(first.source, second.source);
  const alternatives = collectAlternatives(body, expected, isTwoValued);
  const isIdentityTest = (alternative: Comparison | undefined): boolean =>
    !!alternative?.isEqual &&
    [first, second].every(({ variable }) =>
      alternative.operands.some((operand) => operand.kind === 'variable' && operand.variable === variable),
    );
  const findKey = (alternative: Comparison | undefined): Expr | undefined => {
    const [key, otherKey] = [second, first].map(({ variable }) =>
      alternative?.operands.find((operand) => !getFreeVariables(operand).has(variable)),
    );
    if (!key || !otherKey || key === otherKey || alternative!.isEqual) return undefined;
    const renamedKey = substituteVariable(otherKey, second.variable, buildVariableRead(first.variable));
    return isSameExpression(key, renamedKey) ? key : undefined;
  };
  const keys = alternatives.filter((alternative) => !isIdentityTest(alternative)).map(findKey);
  const hasIdentityTest = keys.length < alternatives.length;
  return hasSameSource && hasIdentityTest && keys.length > 0 && keys.every((key) => key !== undefined)
    ? { quantifiers: quantifiers.slice(0, -2), element: first, keys }
    : undefined;
}
