// Resolves and runs operation calls in scripts. An operation either has a body in SOIL, USE's imperative language, or
// the script simulates it with the commands between `!openter` and `!opexit`.
import type { Class, Operation } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { TypedValue } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { LIMITS } from '../../../metamodel/support/limits.js';
import { ANY, VOID } from '../../../metamodel/types.js';
import { parseOperationBody } from '../../io/use/script-grammar.js';
import type { Operand, Statement } from '../../io/use/script-syntax.js';
import type { Access, Name, Span } from '../../ocl/syntax/syntax-tree.js';
import type { Scope } from '../../ocl/type-checker/scope.js';
import type { Call, CallChecker, OpenCall } from './call-checker.js';
import { getDeclaredTypes, getExpectedValue } from './expected-values.js';
import { findOperation, resolveOperation } from './name-resolution.js';
import type { ObjectStore } from './object-store.js';
import type { OperandResolver } from './operand-resolver.js';
import type { Frame, ScriptEvaluator } from './script-evaluator.js';

/**
 * Aborts a script command because an operation call violated a precondition, a postcondition or a protocol state
 * machine. It has no message: the violation was already reported to the `CallMonitor`.
 */
export class CallFailure extends Error {}

const NO_RESULT: TypedValue = { value: null, type: VOID };

export class CallRunner {
  private readonly bodies = new Map<Operation, { statement: Statement; scope: Scope }>();
  private readonly soilOperationNames: ReadonlySet<string>;
  private depth = 0;

  constructor(
    classes: readonly Class[],
    private readonly store: ObjectStore,
    private readonly evaluator: ScriptEvaluator,
    private readonly operands: OperandResolver,
    private readonly checker: CallChecker,
    private readonly runBody: (statement: Statement, scope: Scope) => void,
  ) {
    const operations = classes.flatMap((type) => type.operations);
    this.soilOperationNames = new Set(operations.filter(({ soilBody }) => soilBody).map(({ name }) => name));
  }

  /** Runs `operand` if it is a call of an operation with a SOIL body. Returns `undefined` for any other expression. */
  tryRunCall(operand: Operand, scope: Scope): TypedValue | undefined {
    if (operand.kind !== 'access' || !operand.arguments || operand.operator?.endsWith('>')) return undefined;
    const [name, args] = [operand.path.at(-1)!, operand.arguments.values];
    if (!this.soilOperationNames.has(name.text)) return undefined;
    const { value, type } = this.resolveReceiver(operand, scope);
    if (type.kind !== 'class' && type.kind !== 'void') return undefined;
    const receiverClass = value === null ? type : this.store.getClass(value as ObjectId);
    if (receiverClass.kind === 'class' && !findOperation(receiverClass, name.text, args.length)?.soilBody)
      return undefined;
    if (value === null) scope.throwError(operand.source ?? name, `'${name.text}' is called on an undefined object.`);
    if (this.depth >= LIMITS.soilCallDepth)
      scope.throwError(name, `Operation calls are nested more than ${LIMITS.soilCallDepth} levels deep.`);
    const openCall = this.checker.enterCall(this.resolveCall(value as ObjectId, name, args, scope));
    const result = openCall && this.runOpenCall(openCall);
    if (!result) throw new CallFailure();
    return result;
  }

  /**
   * Runs the SOIL body of `openCall`, then checks its postconditions and state machine transitions. Returns the result,
   * or `undefined` if a check fails.
   */
  runOpenCall(openCall: OpenCall): TypedValue | undefined {
    const { evaluator } = this;
    const { operation } = openCall;
    const { statement, scope } = getOrCompute(this.bodies, operation, () => ({
      statement: parseOperationBody(operation.soilBody!),
      scope: evaluator.createScope(operation.soilBody!),
    }));
    const frame = (evaluator.frame = createFrame('body', openCall, evaluator.frame));
    const unassignedResult = frame.variables.get('result');
    this.depth++;
    try {
      this.runBody(statement, scope);
      if (unassignedResult && frame.variables.get('result') === unassignedResult)
        scope.throwError({ start: 0, end: 1 }, `The body of '${operation.name}' ended without assigning 'result'.`);
      const result = unassignedResult ? evaluator.findVariable('result')! : NO_RESULT;
      return this.checker.exitCall(openCall, result.value) ? result : undefined;
    } finally {
      this.depth--;
      evaluator.frame = frame.parent!;
    }
  }

  /**
   * Runs USE's `!openter` command, which starts a call whose effect the following commands supply. If a precondition or
   * a state machine rejects the call, no call is started.
   */
  enterOperation({ object, operation, args }: Extract<Statement, { kind: 'enter' }>, scope: Scope): void {
    const call = this.resolveCall(this.operands.resolveObject(object, scope), operation, args, scope);
    if (call.operation.soilBody)
      scope.throwError(
        operation,
        `'${operation.text}' has a body, so call it instead: !object.${operation.text}(...).`,
      );
    const openCall = this.checker.enterCall(call);
    if (openCall) this.evaluator.frame = createFrame('open', openCall, this.evaluator.frame);
  }

  /**
   * Runs USE's `!opexit` command, which ends the call that `!openter` started and checks its postconditions. The call
   * ends even if one fails, and its changes are not rolled back.
   */
  exitOperation(result: Operand | undefined, span: Span, scope: Scope): void {
    const { evaluator } = this;
    const { kind, call, parent, declaredTypes } = evaluator.frame;
    if (kind !== 'open') scope.throwError(span, "There is no open call to exit: 'openter' must succeed first.");
    const type = declaredTypes.get('result');
    const { value } =
      result && type
        ? this.operands.resolveValue(result, scope, { type, description: 'The result' })
        : (evaluator.findVariable('result') ?? NO_RESULT);
    evaluator.frame = parent!;
    this.checker.exitCall(call!, value);
  }

  private resolveReceiver({ source }: Access, scope: Scope): TypedValue {
    if (source) return this.operands.resolveValue(source, scope);
    return this.evaluator.findVariable('self') ?? { value: null, type: ANY };
  }

  private resolveCall(self: ObjectId, name: Name, args: readonly Operand[], scope: Scope): Call {
    const operation = resolveOperation(this.store.getClass(self), name, args.length, scope);
    const values = operation.parameters.map(
      (parameter, index) => this.operands.resolveValue(args[index], scope, getExpectedValue(parameter)).value,
    );
    return { operation, self, args: values, caller: this.evaluator.frame.call };
  }
}

function createFrame(kind: Frame['kind'], call: OpenCall, parent: Frame): Frame {
  const { operation, self, args } = call;
  const declaredTypes = getDeclaredTypes(operation);
  const variables = new Map<string, TypedValue>().set('self', { value: self, type: operation.owner });
  if (operation.type) variables.set('result', { value: null, type: declaredTypes.get('result')! });
  for (let index = 0; index < args.length; index++) {
    const { name } = operation.parameters[index];
    variables.set(name, { value: args[index], type: declaredTypes.get(name)! });
  }
  return { kind, call, parent, variables, declaredTypes };
}
