// Desugars `closure` and `any` as Eclipse's Classic OCL evaluator defines them: `closure` does not automatically
// include its source elements, and `any` gives null instead of invalid if no element matches.
import { LIMITS } from '../../../metamodel/support/limits.js';
import type { Span } from '../syntax/syntax-tree.js';
import { buildCall, buildIf, buildIterationNode, buildLet, NULL } from './builders.js';
import type { Scope } from './scope.js';
import { containsNode } from './traversal.js';
import type { Expr, ExprOf } from './typed-tree.js';

/**
 * Throws if the iteration's body has more than `LIMITS.classicBodySize` nodes. Desugaring `closure` and `any` for
 * Eclipse's Classic dialect duplicates the body, so nested uses would grow the tree exponentially.
 */
function assertBodyIsCopyable({ body }: ExprOf<'iteration'>, span: Span, scope: Scope): void {
  let nodeCount = 0;
  if (containsNode(body, () => ++nodeCount > LIMITS.classicBodySize))
    scope.throwError(span, `This body expands to more than ${LIMITS.classicBodySize} subexpressions.`);
}

/** Rewrites `s->closure(f)` to `s.f->closure(f)`, which contains an element of `s` only if `f` leads to it. */
export function excludeClosureSource(closure: ExprOf<'iteration'>, span: Span, scope: Scope): Expr {
  assertBodyIsCopyable(closure, span, scope);
  return startFromSuccessors(closure);
}

export function startFromSuccessors(closure: ExprOf<'iteration'>): ExprOf<'iteration'> {
  const { source, variable, body } = closure;
  const isFlattened = body.type.kind === 'collection' && variable.type.kind !== 'collection';
  const starts = buildCall('excluding', source, NULL);
  return { ...closure, source: buildIterationNode(isFlattened ? 'collect' : 'collectNested', starts, variable, body) };
}

/** Rewrites `any` to give null if no element matches. */
export function rewriteAnyWithNullDefault(any: ExprOf<'iteration'>, span: Span, scope: Scope): Expr {
  assertBodyIsCopyable(any, span, scope);
  return buildLet(any.source, (source) =>
    buildIf(buildIterationNode('exists', source, any.variable, any.body), { ...any, source }, NULL),
  );
}
