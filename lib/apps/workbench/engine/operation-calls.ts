// Lists the operations of an object, and calls them with their pre- and postconditions checked.
import { getDeclaredType } from '../../../../metamodel/conformance.js';
import { isMany, type Operation } from '../../../../metamodel/elements.js';
import { findChangedColumns } from '../../../../metamodel/state/diff.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import type { TypedValue } from '../../../../metamodel/state/state.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { createOclText, type OclText } from '../../../../metamodel/support/source.js';
import type { OpenCall } from '../../../engine/soil/call-checker.js';
import { findOperation } from '../../../engine/soil/name-resolution.js';
import type { ExpectedValue } from '../../../engine/soil/expected-values.js';
import { Shell } from '../../../engine/soil/shell.js';
import { replaceState, type Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { formatName } from '../../../ocl/runtime/formatting.js';
import { parseExpression } from '../../../ocl/syntax/expression-grammar.js';
import { formatTypedElement } from '../diagrams/notation.js';
import type { Edit } from '../project.js';

export interface OperationDetails {
  readonly name: string;
  readonly signature: string;
  /** For a parameter that takes a single object, `classId` is the ID of the parameter's class. */
  readonly parameters: readonly { readonly name: string; readonly type: string; readonly classId?: number }[];
  readonly conditions: readonly { readonly kind: 'pre' | 'post'; readonly name: string; readonly source: string }[];
}

export interface CallOutcome {
  /** `unimplemented` means that the preconditions hold, but the operation has no body to run. */
  readonly status: 'completed' | 'refused' | 'unimplemented';
  /**
   * The pre- and postconditions that were checked, including those of nested calls. `failure` is the message of a
   * violated one.
   */
  readonly conditions: readonly { readonly name: string; readonly failure?: string }[];
  /** The result as an OCL literal, if the operation has one. */
  readonly result?: string;
}

function createShell(model: Model): Shell {
  const { state, engine } = getCore(model);
  return new Shell(state, engine.registry, engine.program);
}

/** Returns the instance operations that the user's metamodel declares for `object`. */
export function listOperations(model: Model, object: ObjectId): OperationDetails[] {
  const type = getCore(model).state.getClass(object);
  const operations = [...type.ancestors]
    .flatMap((owner) => (owner.package.builtIn ? [] : owner.operations))
    .filter((operation) => !operation.isStatic)
    .filter((operation) => findOperation(type, operation.name, operation.parameters.length) === operation);
  if (operations.length === 0) return [];
  const { checker } = createShell(model).runner;
  return operations.map((operation) => {
    const { preconditions, postconditions } = checker.getContract(operation, type);
    return {
      name: operation.name,
      signature: `${operation.name}(${operation.parameters.map(({ name }) => name).join(', ')})`,
      parameters: operation.parameters.map((parameter) => ({
        name: parameter.name,
        type: formatTypedElement(parameter),
        classId: parameter.type?.kind === 'class' && !isMany(parameter) ? parameter.type.id : undefined,
      })),
      conditions: [...preconditions, ...postconditions].map(({ kind, name, source }) => ({ kind, name, source })),
    };
  });
}

/** Calls an operation. The returned model is `model` itself if the call violates a condition or changes nothing. */
export function callOperation(
  model: Model,
  { object: self, operation: name, args: inputs }: Extract<Edit, { kind: 'call' }>,
): { model: Model; callOutcome: CallOutcome } {
  const { state } = getCore(model);
  const type = state.getClass(self);
  const operation = findOperation(type, name, inputs.length);
  if (!operation) throw new OclError({ message: `${type.name} has no operation '${name}'.` });
  const shell = createShell(model);
  const { evaluator, checker, calls } = shell.runner;
  let status: CallOutcome['status'] | undefined;
  const result = shell.runGuarded(() => {
    evaluator.setVariable('self', { value: self, type });
    const args = operation.parameters.map((parameter, index) => {
      const input = inputs[index];
      const expected = { type: getDeclaredType(parameter), description: `The argument '${parameter.name}'` };
      return typeof input === 'string' ? evaluateText(model, shell, input, expected).value : input.object;
    });
    const call = checker.enterCall({ operation, self, args, caller: undefined });
    if (!call) return undefined;
    if (operation.soilBody) return calls.runOpenCall(call);
    if (hasOclBody(model, self, operation)) return runQueryCall(model, shell, call);
    status = 'unimplemented';
    return undefined;
  });
  status ??= result ? 'completed' : 'refused';
  const { constraints, violations } = shell.log.getResults();
  const conditions = constraints.map((condition) => ({
    name: condition.name,
    failure: violations.find(({ constraint }) => constraint === condition.name)?.message,
  }));
  if (!result) return { model, callOutcome: { status, conditions } };
  const postState = shell.store.draft.createSnapshot();
  return {
    model: findChangedColumns(state, postState).length > 0 ? replaceState(model, postState) : model,
    callOutcome: { status, conditions, result: operation.type && formatResult(shell, result) },
  };
}

const toOclText = (text: string): OclText => createOclText({ name: '<call>', text });

function evaluateText(
  model: Model,
  { runner: { evaluator } }: Shell,
  text: string,
  expected: ExpectedValue,
): TypedValue {
  const oclText = toOclText(text);
  const syntax = parseExpression(oclText, getCore(model).engine.registry.dialect.syntaxOptions);
  return evaluator.evaluate(syntax, evaluator.createScope(oclText), expected);
}

function hasOclBody(model: Model, self: ObjectId, { name, parameters }: Operation): boolean {
  const { state, engine } = getCore(model);
  return engine.registry.members
    .findRoutines(state.getClass(self), name, 'operation')
    .some((routine) => routine.parameters.length === parameters.length && !routine.isAbstract);
}

/** Evaluates the OCL body of `call` and then its postconditions. Returns `undefined` if one of them fails. */
function runQueryCall(model: Model, shell: Shell, call: OpenCall): TypedValue | undefined {
  const { operation, args } = call;
  const { evaluator, checker } = shell.runner;
  const variableNames = operation.parameters.map((parameter, index) => {
    evaluator.setVariable(`argument${index}`, { value: args[index], type: getDeclaredType(parameter) });
    return `argument${index}`;
  });
  const text = `self.${formatName(operation.name)}(${variableNames.join(', ')})`;
  const result = evaluateText(model, shell, text, { type: getDeclaredType(operation), description: 'The result' });
  return checker.exitCall(call, result.value) ? result : undefined;
}

function formatResult({ runner: { evaluator }, store }: Shell, result: TypedValue): string {
  evaluator.setVariable('result', result);
  const session = store.createSession();
  return evaluator.formatQuery(toOclText('result'), (object) => session.getObjectName(object)).value;
}
