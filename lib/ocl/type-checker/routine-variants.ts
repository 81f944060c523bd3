// Supports two kinds of ill-typed call that Eclipse evaluates anyway, each by calling a modified copy of the operation:
// `Class::operation()` for an operation that is not static, and a call whose argument or result may not be an instance
// of its declared class.
import { findPresumedClass, mapLeafTypes } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { Name } from '../syntax/syntax-tree.js';
import { buildLiteral } from './builders.js';
import type { MemberTable } from './members.js';
import { buildInvocation, canOverride, createRoutine, formatRoutineName } from './routines.js';
import type { Scope } from './scope.js';
import { mapChildren } from './traversal.js';
import { getExprLocation, getSourceText, type Expr, type ExprOf, type Routine } from './typed-tree.js';

export function containsPresumedClass(type: Type): boolean {
  let found = false;
  mapLeafTypes(type, (leaf) => ((found ||= findPresumedClass(leaf) !== undefined), leaf));
  return found;
}

/**
 * Whether `source` is the placeholder receiver of a call on a class, as in `Class::operation()`, or the `self` inside
 * such a call. No object exists for either.
 */
export function isAbsentObject(source: Expr): boolean {
  if (source.kind === 'variable') return source.variable.isAbsent === true;
  return source.kind === 'literal' && source.value === null && source.type.kind === 'class';
}

const staticVariants = new WeakMap<Routine, Routine>();

/** Rewrites `call` to invoke a static copy of its operation, which has no `self`, for `Class::operation()`. */
function buildStaticCall(call: ExprOf<'invoke'>, members: MemberTable): Expr {
  const [{ routine }, [source, ...args]] = [call, call.operands];
  // A static call has no `self`, but `routine` may be a generated wrapper that dispatches on the class of `self`. So
  // look up the real operation: the one with the same signature that `routine.owner` declares or inherits.
  const declared =
    members
      .findRoutines(routine.owner, routine.name, 'operation')
      .find((other) => canOverride(routine, other) && canOverride(other, routine)) ?? routine;
  const variant = getOrCompute(staticVariants, declared, () =>
    createRoutine({ ...declared, isStatic: true, variants: undefined }, () =>
      removeSelf(declared.getBody(), declared, members),
    ),
  );
  return { ...call, routine: variant, operands: [buildLiteral(null, source.type), ...args] };
}

/**
 * Rewrites `expr`, part of the body of the non-static operation `routine`, so that it can be called as
 * `Class::operation()`. `self.op()` becomes such a call too. For any other use of `self`, throws an `OclError` that
 * quotes `user`, the expression that encloses `expr`.
 */
function removeSelf(expr: Expr, routine: Routine, members: MemberTable, user: Expr = expr): Expr {
  const isSelf = (node: Expr): boolean =>
    node.kind === 'convert' ? isSelf(node.source) : node.kind === 'variable' && node.variable === routine.self;
  if (isSelf(expr)) {
    const message = `${formatRoutineName(routine)} is called on its class, but '${getSourceText(user)}' needs an object.`;
    throw new OclError(createProblem(getExprLocation(user), message));
  }
  const isSelfCall = expr.kind === 'invoke' && expr.routine.kind === 'operation' && isSelf(expr.operands[0]);
  const rewritten = isSelfCall ? buildStaticCall(expr, members) : expr;
  return mapChildren(rewritten, (child) => removeSelf(child, routine, members, expr.origin ? expr : user));
}

/**
 * Returns `member`, a property read or operation call on `source`, except in two ill-typed cases that Eclipse accepts.
 * A non-static operation called as `Class::operation()` becomes a call of a copy without `self`. If an argument or the
 * result may not conform to its declared class, the call goes to a copy that does not cast them.
 */
export function selectVariant(member: Expr, name: Name, [source, ...args]: readonly Expr[], scope: Scope): Expr {
  const call = member.kind === 'invoke' ? member : undefined;
  const { variants, isStatic } = call?.routine ?? {};
  if (isAbsentObject(source) && !isStatic) {
    if (call?.routine.kind !== 'operation')
      scope.throwError(name, `'${name.text}' needs an object, but is used in a call on the class itself.`);
    return buildStaticCall(call, scope.context.members);
  }
  if (!variants || scope.context.ignoresVariants) return member;
  const isLenient = args.some(({ type }) => containsPresumedClass(type)) || variants.mayReturnOtherClass();
  return isLenient ? buildInvocation(variants.getLenient(), source, args, call!.atPre) : member;
}
