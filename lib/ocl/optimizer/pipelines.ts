// Analyzes pipelines: chains of collection operations such as `items->select(...)->collect(...)`. Decides which
// collection in a chain is worth indexing, and restates a condition on the chain's result as a condition on the
// elements of that collection.
import { conforms } from '../../../metamodel/conformance.js';
import { BOOLEAN } from '../../../metamodel/types.js';
import { buildCall, buildCast, buildIterationNode, buildLiteral, buildVariableRead } from '../type-checker/builders.js';
import { substituteVariable } from '../type-checker/traversal.js';
import type { Expr, ExprOf, Variable } from '../type-checker/typed-tree.js';
import type { OptimizerContext } from './context.js';
import { isFilter, isSubsetCall } from './definedness.js';
import { isLiteral } from './expression-trees.js';
import type { LoopLevels } from './loop-levels.js';
import { findMemoization } from './memoization.js';

/**
 * A loop of `variable` over the collection `source`, such as a `select` or an `exists`, in which the elements for which
 * `condition` is false can be skipped without changing the result.
 */
export interface Search {
  readonly source: Expr;
  readonly variable: Variable;
  readonly condition: Expr;
}

/**
 * Whether `source`, which is inside `level` nested loops, is likely to evaluate to the same collection instance more
 * than once, so that building an index on it pays off.
 */
export function isSearchedRepeatedly(source: Expr, level: number, { levels }: OptimizerContext): boolean {
  if (source.type.kind !== 'collection' || source.type.collection === 'Collection') return false;
  if (levels.getLevel(source) < level) return source.kind !== 'collection' || source.parts.length > 1;
  return level > 0 && (isSharedProperty(source, levels) || findMemoization(source, levels) !== undefined);
}

/**
 * Whether `source` reads a property of an object that is likely to recur across loop iterations, as `x.owner.items`
 * does in a loop over `x`. The `let` and `if` cases match the desugared form of `x.owner?.items`.
 */
function isSharedProperty(source: Expr, levels: LoopLevels): boolean {
  if (source.kind === 'let') return isSharedProperty(source.body, levels);
  if (source.kind === 'if') return isSharedProperty(source.else, levels);
  if (source.kind === 'convert') return isSharedProperty(source.source, levels);
  const value = source.kind === 'variable' ? levels.findLetValue(source.variable) : undefined;
  if (value) return isSharedProperty(value, levels);
  const isProperty = source.kind === 'invoke' && source.operands.length === 1;
  const owner = source.kind === 'feature' ? source.source : isProperty ? source.operands[0] : undefined;
  if (!owner) return false;
  const dependency = levels.findDependency(owner);
  return owner.kind !== 'variable' || dependency?.variable !== owner.variable || dependency.isRepeated;
}

function buildConditional(test: Expr, then: Expr, otherwise: Expr): Expr {
  return { kind: 'if', condition: test, then, else: otherwise, type: BOOLEAN };
}

const [FALSE, INVALID] = [false, undefined].map((value) => buildLiteral(value, BOOLEAN));

/**
 * Replaces `variable` in `expr` with `element`. Inserts a checked cast if the class of `element` does not conform to
 * that of `variable`, as when a condition on the result of `selectByKind` is moved to its source.
 */
export function substituteElement(expr: Expr, variable: Variable, element: Expr): Expr {
  const needsCast = variable.type.kind === 'class' && !conforms(element.type, variable.type);
  return substituteVariable(expr, variable, needsCast ? buildCast(element, variable.type) : element);
}

/**
 * If `search.source` is an operation on another collection, such as `items->select(...)` or `items->collect(...)`,
 * returns the equivalent search directly over `items`.
 */
export function findInputSearch(search: Search, { definedness }: OptimizerContext): Search | undefined {
  const { source: stage, variable, condition } = search;
  if (stage.kind === 'call' && isSubsetCall(stage)) return { ...search, source: stage.operands[0] };
  if (stage.kind !== 'iteration') return undefined;
  definedness.declareBoundVariable(stage);
  const { body } = stage;
  let inputCondition: Expr;
  if (isFilter(stage)) {
    const test = stage.iterator === 'select' ? body : buildCall('not', body);
    const outputCondition = substituteElement(condition, variable, buildVariableRead(stage.variable));
    inputCondition = isLiteral(condition, true) ? test : buildConditional(test, outputCondition, FALSE);
  } else if (stage.iterator === 'collectNested') {
    inputCondition = substituteElement(condition, variable, body);
    if (!definedness.isValid(body))
      inputCondition = buildConditional(buildCall('oclIsInvalid', body), INVALID, inputCondition);
  } else if (stage.iterator === 'collect' && conforms(getElementType(stage), variable.type)) {
    inputCondition = buildIterationNode('exists', body, variable, condition);
  } else return undefined;
  return { source: stage.source, variable: stage.variable, condition: inputCondition };
}

function getElementType({ type }: ExprOf<'iteration'>): Variable['type'] {
  return type.kind === 'collection' ? type.element : type;
}

/** Returns a copy of `stage`, a collection operation or an iteration, with `input` as its source collection. */
export function replaceInput(stage: Expr, input: Expr): Expr {
  if (stage.kind === 'call') return { ...stage, operands: [input, ...stage.operands.slice(1)] };
  return { ...(stage as ExprOf<'iteration'>), source: input };
}
