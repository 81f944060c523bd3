// The types in which a generated module describes the constraints of each class, and the `assertions` functions built
// from those descriptions.
import type { After, AnyFunction, ClassAssertions } from './api.js';
import type { JsClass } from './class-registry.js';
import type { ObjectRules, OperationRules } from './rule-group.js';

/**
 * Returns `method` wrapped with contract checks. `invariants` tests the invariants of the receiver, and is `undefined`
 * if its class has none.
 */
export type WrapperFactory = (
  method: AnyFunction,
  invariants: ObjectRules['holds'] | undefined,
  call: MethodSlowPaths,
) => AnyFunction;

/**
 * The runtime functions that a generated contract-checking method wrapper calls when an invariant has failed, or when
 * the method has returned a promise or a generator.
 */
export interface MethodSlowPaths {
  reportViolationsBefore(object: object): void;
  reportViolationsAfter(object: object): void;
  checkDeferredResult(
    result: object,
    object: object,
    conditions?: OperationRules,
    args?: unknown[],
    captures?: unknown[],
  ): object;
}

export interface OperationContract {
  readonly name: string;
  /** The name of each parameter, as `Class::operation::parameter`. */
  readonly parameterNames: readonly string[];
  /** The range of argument counts that selects this overload. Set only if the operation is overloaded. */
  readonly arities?: readonly [min: number, max: number];
  readonly conditions: OperationRules;
  readonly before: (object: object, ...args: unknown[]) => After;
  readonly wrap: WrapperFactory;
}

/** The rules of one class, including inherited ones. */
export interface ClassContract {
  readonly type: JsClass;
  readonly invariants?: ObjectRules;
  /**
   * Wraps a public method that has no `pre`, `post` or `body` constraint, so that the invariants are checked around it.
   */
  readonly wrap?: WrapperFactory;
  readonly initial?: ObjectRules;
  readonly initialValues?: readonly (readonly [property: string, value: AnyFunction])[];
  readonly operations?: readonly OperationContract[];
}

export function assertConstructed({ initial, invariants }: ClassContract, object: object): void {
  if (initial?.enabled) initial.assertRules(object, 'after construction');
  if (invariants?.enabled) invariants.assertRules(object, 'after construction');
}

/**
 * Returns a function that calls the overload in `operations` that accepts `args.length - leadingArgumentCount`
 * arguments. `getFunction` supplies the implementation of an overload, and `createFallback` the function to call if no
 * overload matches.
 */
export function createOverloadDispatcher(
  operations: readonly OperationContract[],
  getFunction: (operation: OperationContract) => AnyFunction,
  createFallback: () => AnyFunction,
  leadingArgumentCount = 0,
): AnyFunction {
  if (operations.length === 0) return createFallback();
  if (!operations[0].arities) return getFunction(operations[0]);
  const [functions, fallback] = [operations.map(getFunction), createFallback()];
  return function (this: unknown, ...args: unknown[]) {
    const argumentCount = args.length - leadingArgumentCount;
    const index = operations.findIndex(({ arities }) => arities![0] <= argumentCount && argumentCount <= arities![1]);
    return (functions[index] ?? fallback).apply(this, args);
  };
}

/**
 * What `assertions.Class.before.operation()` returns if there are no postconditions to check: a function that just
 * returns the result of the call.
 */
export const NO_POSTCONDITIONS = ((result: unknown): unknown => result) as After;

/**
 * Creates `assertions.Class`, the checking functions that a program calls itself. Each is small enough that JavaScript
 * engines always inline it, so a disabled assertion costs one flag test.
 */
export function createAssertions(contract: ClassContract): ClassAssertions {
  const { invariants, operations = [] } = contract;
  const createBeforeAssertion = (name: string): AnyFunction =>
    createOverloadDispatcher(
      operations.filter((operation) => operation.name === name),
      ({ before }) => before,
      () => () => NO_POSTCONDITIONS,
      1,
    );
  const assertInvariants = (object: object): void => invariants!.assertRules(object);
  return {
    invariants: invariants ? (object) => (invariants.enabled ? assertInvariants(object) : undefined) : () => {},
    constructed: (object) => assertConstructed(contract, object),
    before: Object.fromEntries(operations.map(({ name }) => [name, createBeforeAssertion(name)])),
  };
}
