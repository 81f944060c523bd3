// Rewrites tests such as `x->closure(f)->includes(y)` to reachability queries on the graph of `f`. The strongly
// connected components of that graph are computed once, instead of one closure for each test.
import { BOOLEAN } from '../../../metamodel/types.js';
import { buildCall, buildIf, buildVariableRead, NULL, TRUE } from '../type-checker/builders.js';
import { startFromSuccessors } from '../type-checker/classic-iterators.js';
import { getFreeVariables, substituteVariable } from '../type-checker/traversal.js';
import type { Expr, ExprOf, Variable } from '../type-checker/typed-tree.js';
import { normalizeCondition } from './conditions.js';
import type { OptimizerContext } from './context.js';
import { findClosure, isSameExpression, stripKindConversions } from './expression-trees.js';
import type { Search } from './pipelines.js';

interface MembershipTest {
  readonly closure: ExprOf<'iteration'>;
  readonly target: Expr;
  readonly isNegated: boolean;
}

/** If `source` has the form `x->closure(f).f`, returns the closure with the same elements, `x.f->closure(f)`. */
function findSuccessorClosure(source: Expr): ExprOf<'iteration'> | undefined {
  if (source.kind !== 'iteration' || !source.iterator.startsWith('collect')) return undefined;
  const closure = findClosure(source.source);
  const step = closure && findFeatureStep(closure, source.variable);
  const isFlat = source.iterator === 'collect' || source.body.type.kind !== 'collection';
  return step && isFlat && isSameExpression(step, source.body) ? startFromSuccessors(closure) : undefined;
}

/**
 * Returns the body of `closure` with `variable` substituted for its iterator variable, if that body is a plain feature
 * read such as `e.parent`.
 */
function findFeatureStep(closure: ExprOf<'iteration'>, variable: Variable): Expr | undefined {
  const step = stripKindConversions(substituteVariable(closure.body, closure.variable, buildVariableRead(variable)));
  // Reject an unsettable feature: its value may be null instead of a collection, and `includes` on null is invalid,
  // which a reachability query would not reproduce.
  return step.kind === 'feature' && step.source.kind === 'variable' && !step.feature.unsettable ? step : undefined;
}

/**
 * Returns `x` if `test` is `step = x` or `step->includes(x)`, where `step` is the body of `closure` applied to
 * `variable`. If `isNegated`, matches `<>` and `excludes` instead.
 */
function findSearchedSuccessor(
  test: Expr,
  variable: Variable,
  isNegated: boolean,
  closure: ExprOf<'iteration'>,
): Expr | undefined {
  if (test.kind !== 'call') return undefined;
  if (test.name === 'not') return findSearchedSuccessor(test.operands[0], variable, !isNegated, closure);
  const step = findFeatureStep(closure, variable);
  const isMany = step?.type.kind === 'collection';
  if (!step || test.name !== (isMany ? ['includes', 'excludes'] : ['=', '<>'])[Number(isNegated)]) return undefined;
  const isStep = (operand: Expr, index: number): boolean => (index === 0 || !isMany) && isSameExpression(operand, step);
  return test.operands.some(isStep) ? test.operands.find((item) => !getFreeVariables(item).has(variable)) : undefined;
}

/**
 * Matches a loop such as `s->closure(f)->exists(e | e.f = target)`, and returns the operands of the equivalent
 * `s.f->closure(f)->includes(target)`. If `isBodyNegated`, matches the body `e.f <> target` instead, as in a `forAll`.
 */
function findSuccessorTest(
  { source, variable, body }: ExprOf<'iteration'>,
  isBodyNegated: boolean,
  { definedness }: OptimizerContext,
): Omit<MembershipTest, 'isNegated'> | undefined {
  const closure = findClosure(source);
  const target = closure && findSearchedSuccessor(body, variable, isBodyNegated, closure);
  return target && definedness.isDefined(target) ? { closure: startFromSuccessors(closure), target } : undefined;
}

function findMembershipTest(expr: Expr, context: OptimizerContext): MembershipTest | undefined {
  if (expr.kind === 'iteration' && (expr.iterator === 'exists' || expr.iterator === 'forAll')) {
    const isNegated = expr.iterator === 'forAll';
    const match = findSuccessorTest(expr, isNegated, context);
    return match && { ...match, isNegated };
  }
  if (expr.kind !== 'call') return undefined;
  const [source, target] = expr.operands;
  if (expr.name === 'includes' || expr.name === 'excludes') {
    const closure =
      findClosure(source) ?? (context.definedness.isDefined(target) ? findSuccessorClosure(source) : undefined);
    return closure && { closure, target, isNegated: expr.name === 'excludes' };
  }
  if (expr.name !== 'isEmpty' && expr.name !== 'notEmpty') return undefined;
  const match =
    source.kind === 'iteration' && source.iterator === 'select' && findSuccessorTest(source, false, context);
  return match ? { ...match, isNegated: expr.name === 'isEmpty' } : undefined;
}

/**
 * Whether a reachability index should be used for the `closure` expression `expr`, which is inside `level` nested
 * loops: the model must be immutable, and `expr` must be recomputed in each iteration of the innermost loop. A
 * loop-invariant `closure` is cached instead.
 */
function isComputedRepeatedly(expr: Expr, level: number, { isImmutable, levels }: OptimizerContext): boolean {
  return isImmutable && level > 0 && levels.getLevel(expr) >= level;
}

function buildReachabilityTest({ source, variable, body }: ExprOf<'iteration'>, target: Expr): Expr {
  const step = body.type.kind === 'collection' ? stripKindConversions(body) : body;
  return { kind: 'reachable', source, variable, step, target, type: BOOLEAN };
}

/**
 * Rewrites `s->closure(f)->isEmpty()` to `s->excluding(null)->isEmpty()`, and likewise `notEmpty`. So that an invalid
 * closure still gives invalid, the result first tests whether null is reachable from `s` through `f`, which is invalid
 * in that case and otherwise false.
 */
function rewriteEmptinessTest(expr: Expr, level: number, context: OptimizerContext): Expr | undefined {
  if (expr.kind !== 'call' || (expr.name !== 'isEmpty' && expr.name !== 'notEmpty')) return undefined;
  const closure = findClosure(expr.operands[0]);
  if (!closure || !isComputedRepeatedly(closure, level, context)) return undefined;
  const sourceTest = { ...expr, operands: [buildCall('excluding', closure.source, NULL)] };
  return buildIf(buildReachabilityTest(closure, NULL), TRUE, sourceTest);
}

/**
 * Returns a reachability query that is equivalent to `expr`, if `expr` is a membership test such as
 * `x->closure(f)->includes(y)` or `x->closure(f)->exists(e | e.f = y)`.
 */
export function introduceReachability(expr: Expr, level: number, context: OptimizerContext): Expr | undefined {
  if (!isComputedRepeatedly(expr, level, context)) return undefined;
  const test = findMembershipTest(expr, context);
  if (!test) return rewriteEmptinessTest(expr, level, context);
  if (!isComputedRepeatedly(test.closure, level, context) || test.target.type.kind !== 'class') return undefined;
  const result = buildReachabilityTest(test.closure, test.target);
  return test.isNegated ? buildCall('not', result) : result;
}

/**
 * If `search` looks in a closure for one known object, as in `x->closure(f)->exists(e | e = y and ...)`, returns a
 * cheaper replacement for the closure: a collection of just `y` if `y` is reachable, and otherwise an empty one.
 */
export function narrowClosure(search: Search, level: number, context: OptimizerContext): Expr | undefined {
  const { source, variable, condition } = search;
  if (!isComputedRepeatedly(source, level, context) || findClosure(source) !== source) return undefined;
  context.definedness.declareElement(variable, source);
  const [conjuncts = [], otherAlternative] = normalizeCondition(condition, variable, context);
  const target = conjuncts
    .flatMap((test) => (test.kind === 'equality' && test.keys[0].expr.kind === 'variable' ? [test.probes[0].expr] : []))
    .find((probe) => probe.type.kind === 'class' && context.definedness.isValid(probe));
  if (!target || otherAlternative) return undefined;
  const { type } = source;
  return {
    kind: 'if',
    condition: buildReachabilityTest(source as ExprOf<'iteration'>, target),
    then: { kind: 'collection', parts: [{ first: target }], type },
    else: { kind: 'collection', parts: [], type },
    type,
  };
}
