// Parses a call such as `ada.marry(bob)` and evaluates its operands.
import type { Class, Type } from '../../../metamodel/elements.js';
import { findObject } from '../../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError, tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import { createOclText, type Source } from '../../../metamodel/support/source.js';
import { ANY } from '../../../metamodel/types.js';
import { BoxedObject, type Value } from '../../../metamodel/values.js';
import type { ConstraintRegistry } from '../../engine/constraints/constraint-registry.js';
import { checkQuery } from '../../engine/evaluation/query.js';
import { runEvaluation } from '../../engine/evaluation/run-evaluation.js';
import type { Session } from '../../engine/evaluation/session.js';
import { getRuntimeType } from '../../ocl/runtime/dynamic-types.js';
import { parseExpression } from '../../ocl/syntax/expression-grammar.js';
import type { Span } from '../../ocl/syntax/syntax-tree.js';
import { buildConversion, buildLiteral } from '../../ocl/type-checker/builders.js';
import type { Expr } from '../../ocl/type-checker/typed-tree.js';

/**
 * An evaluated argument or result of an operation call, with its type. `value` is represented as for the static type
 * `OclAny`: an object is wrapped in a `BoxedObject`, to distinguish its id from an Integer.
 */
export interface Operand {
  readonly value: Value;
  readonly type: Type;
}

export interface Call {
  readonly self: ObjectId;
  readonly type: Class;
  readonly operation: string;
  readonly operands: readonly Operand[];
}

/**
 * Returns a literal expression for the object with the id or name `name`, looked up first in the state of `session` and
 * then in its pre-state, if it has one.
 */
function findObjectInEitherState(session: Session, name: string): Expr | undefined {
  for (const { state } of session.pre ? [session, session.pre] : [session]) {
    const object = tryOrUndefined(() => findObject(state, name));
    if (object !== undefined) return buildLiteral(object, state.getClass(object));
  }
  return undefined;
}

/**
 * Evaluates the OCL text in the range `span` of `source`, or all of `source` if `span` is omitted. Throws an `OclError`
 * if the value is `invalid`.
 */
export function evaluateOperand(
  registry: ConstraintRegistry,
  session: Session,
  source: Source,
  span?: Span,
  self?: ObjectId,
): Operand {
  const text = createOclText(source, span?.start, span?.end);
  const variables = self === undefined ? [] : [{ name: 'self', type: session.classOf(self) }];
  const resolveGlobal = (name: string): Expr | undefined => findObjectInEitherState(session, name);
  const { expr } = checkQuery(registry, text, { self: variables[0], globals: resolveGlobal, allowsPre: !!session.pre });
  const definition = {
    name: 'operand',
    parameters: variables,
    body: buildConversion(expr, ANY),
    repetition: 'once',
  } as const;
  const value = runEvaluation(session, () => session.linkFunction(definition)(self ?? null));
  if (value === undefined) throw new OclError(createProblem(text.getLocation(0), 'This is invalid.', text.text.length));
  const isObject = value instanceof BoxedObject;
  return { value, type: isObject ? getRuntimeType(value, (object) => session.classOf(object as ObjectId)) : expr.type };
}

/**
 * Parses the call `text`, such as `ada.marry(bob)`, and evaluates its receiver and arguments in `session`, which holds
 * the state before the call. `self` is the receiver if `text` names none.
 */
export function readCall(registry: ConstraintRegistry, session: Session, text: string, self?: ObjectId): Call {
  const source = { name: '<call>', text };
  const throwCallError = (message: string): never => {
    throw new OclError(createProblem({ source, offset: 0 }, message, text.length));
  };
  const syntax = parseExpression(createOclText(source), registry.dialect.syntaxOptions);
  if (
    syntax.kind !== 'access' ||
    !syntax.arguments ||
    syntax.arguments.iterators.length > 0 ||
    syntax.operator === '->'
  ) {
    return throwCallError('Write the call as object.operation(arguments).');
  }
  if (syntax.source) {
    const { value } = evaluateOperand(registry, session, source, syntax.source, self);
    self =
      value instanceof BoxedObject
        ? (value.object as ObjectId)
        : throwCallError('An operation is called on one object.');
  }
  if (self === undefined) return throwCallError('Say which object is called, as in object.operation(arguments).');
  const operands = syntax.arguments.values.map((span) => evaluateOperand(registry, session, source, span, self));
  return { self, type: session.classOf(self), operation: syntax.path.at(-1)!.text, operands };
}
