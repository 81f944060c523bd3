import type { ObjectId } from '../../../metamodel/state/pages.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { createOclText } from '../../../metamodel/support/source.js';
import { ANY } from '../../../metamodel/types.js';
import { Shell } from '../../engine/soil/shell.js';
import type { ConditionResult, Violation } from '../../engine/validation/report.js';
import { resolveObject, toArgument } from '../../model/arguments.js';
import { getCore } from '../../model/model-core.js';
import { replaceState, type Model } from '../../model/model.js';
import { ModelObject, toResult, type OclValue } from '../../model/results.js';
import { parseExpression } from '../../ocl/syntax/expression-grammar.js';

/** The options of `callOperation`. */
export interface CallOptions {
  /** The value of `self` in the call: an object, or its id, name or URI fragment (such as `//@people.0`). */
  readonly self?: string | ModelObject;
  /** Variables that the call can read, by name. */
  readonly variables?: Readonly<Record<string, unknown>>;
  /** The timeout in milliseconds. */
  readonly timeout?: number;
}

/** The outcome of `callOperation`. */
export interface CallOutcome {
  /** Whether every precondition and postcondition of severity `error` held, including those of nested calls. */
  readonly succeeded: boolean;
  /** The model after the call. If the call failed, it is the model that was given. */
  readonly model: Model;
  /** The operation's result. It is `null` if there is none, or if the call failed. */
  readonly value: OclValue;
  /** Every precondition, postcondition and state machine transition that was checked, in order. */
  readonly conditions: readonly ConditionResult[];
  /** The checks that failed, with their causes. */
  readonly violations: readonly Violation[];
}

/**
 * Calls an operation that has a SOIL body, and checks its conditions. Invariants are left to `validate`.
 * @param model - The state before the call.
 * @param call - The call in OCL, such as `ada.marry(bob)`. Objects are written by their names.
 * @param options - `self`, variables and the timeout.
 * @returns The next model, the result and the conditions.
 * @throws OclError if `call` is not a call of such an operation, or a statement of the body cannot be executed.
 */
export function callOperation(model: Model, call: string, options: CallOptions = {}): CallOutcome {
  const { state, engine } = getCore(model);
  const shell = new Shell(state, engine.registry, engine.program, { timeout: options.timeout });
  const { evaluator, calls } = shell.runner;
  const text = createOclText({ name: '<call>', text: call });
  const [syntax, scope] = [parseExpression(text, engine.registry.dialect.syntaxOptions), evaluator.createScope(text)];
  // Copy the map of top-level SOIL variables before adding `options.variables` and `self` to it, so that they do not
  // persist in the returned model.
  evaluator.frame = { ...evaluator.frame, variables: new Map(evaluator.frame.variables) };
  for (const [name, input] of Object.entries(options.variables ?? {})) {
    const { value, type } = toArgument(input, state);
    evaluator.setVariable(name, evaluator.unboxValue(value, type));
  }
  if (options.self !== undefined) {
    const self = resolveObject(state, options.self);
    evaluator.setVariable('self', { value: self, type: state.getClass(self) });
  }
  const result = shell.runGuarded(() => {
    const found = calls.tryRunCall(syntax, scope);
    if (found) return evaluator.convertValue(found, { type: ANY, description: 'The result' }, syntax, scope);
    throw new OclError(
      createProblem(text.getLocation(0), 'This is not a call of an operation with a SOIL body.', call.length),
    );
  });
  const { conditions, violations } = shell.log.getResults();
  if (!result) return { succeeded: false, model, value: null, conditions, violations };
  const next = replaceState(model, shell.getState());
  const value = toResult(result.value, (object: ObjectId) => new ModelObject(getCore(next).state, object));
  return { succeeded: true, model: next, value, conditions, violations };
}
