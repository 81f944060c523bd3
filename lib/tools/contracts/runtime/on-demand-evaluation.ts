// Implements the exports of a generated contract module that return a result to their caller: `check`, `constraints`,
// `queries` and `initialize`.
import type { Outcome } from '../../../../metamodel/values.js';
import { runWithDeepRecursion } from '../../../ocl/runtime/deep-recursion.js';
import type { AnyFunction, ContractFailure, Extents } from './api.js';
import type { ClassContract } from './class-contract.js';
import type { JsClass } from './class-registry.js';
import { assertKnownKeys } from './errors.js';
import { ExtentRegistry } from './extents.js';
import type { GetterTarget, Monitor } from './monitor.js';
import { disambiguateNames, isEvaluated, type Rule } from './rule.js';
import { setProperty, toJavaScript } from './value-conversion.js';

type ClassContracts = ReadonlyMap<JsClass, ClassContract>;

/**
 * The arrays and Sets whose elements have been type-checked during the current `checkObject` call, each with the
 * converter that checked it. The map is cleared and reused, to avoid an allocation per call.
 */
const SHARED_VALIDATED_LISTS = new Map<unknown, GetterTarget>();

export function checkObject(
  monitor: Monitor,
  contracts: ClassContracts,
  className: string,
  object: object,
  options?: { extents?: Extents },
): ContractFailure[] {
  if (options !== undefined) assertKnownKeys(options, 'option', ['extents']);
  const extraExtents = options?.extents;
  const { classes, extents, validatedLists } = monitor;
  if (extraExtents) monitor.extents = new ExtentRegistry(classes, extraExtents, extents);
  monitor.validatedLists = validatedLists ?? SHARED_VALIDATED_LISTS;
  try {
    return monitor.runEvaluation(object, classes.getClassByName(className), (type) => {
      const { invariants } = contracts.get(type)!;
      if (!invariants || (invariants.allEnabled && invariants.holds(object))) return [];
      return invariants.rules.flatMap((rule) => rule.findFailure([object]) ?? []);
    });
  } finally {
    if (extraExtents) monitor.extents = extents;
    monitor.validatedLists = validatedLists;
    if (!validatedLists && SHARED_VALIDATED_LISTS.size > 0) SHARED_VALIDATED_LISTS.clear();
  }
}

export function initializeObject<Target extends object>(
  monitor: Monitor,
  contracts: ClassContracts,
  className: string,
  object: Target,
): Target {
  const type = monitor.classes.narrowClass(object, monitor.classes.getClassByName(className));
  for (const [property, compute] of contracts.get(type)!.initialValues ?? []) {
    setProperty(object, property, createQuery(monitor, type, compute)(object));
  }
  return object;
}

function createRulePredicate(monitor: Monitor, rule: Rule): AnyFunction {
  const { kind, context, holds, capture } = rule.definition;

  /**
   * Returns whether the constraint evaluates to true. If it cannot be evaluated, for example because a property is
   * missing, reports a contract violation to `monitor` before returning false. A plain false result is not reported.
   */
  const evaluateSlowPath = (...operands: unknown[]): boolean =>
    monitor.runEvaluation(operands[0] as object, context, () => {
      const failure = rule.findFailure(operands);
      if (failure && !isEvaluated(failure)) monitor.reportFailure(failure);
      return !failure;
    });

  /**
   * Calls `ruleFunction` without error reporting. Returns `undefined` if the call throws, another check is running, or
   * `object` is not yet known to be an instance of the constraint's class. The caller must then evaluate the constraint
   * with full error handling.
   */
  const tryFastPath = (ruleFunction: AnyFunction, object: object, ...operands: unknown[]): unknown => {
    if (monitor.isChecking || !context.hasCachedConstructor(object)) return undefined;
    monitor.isChecking = true;
    let outcome: unknown;
    try {
      outcome = ruleFunction(object, ...operands);
    } catch {
      outcome = undefined;
    }
    monitor.isChecking = false;
    return outcome;
  };

  if (kind !== 'post' && kind !== 'body') {
    return (object, ...operands) =>
      tryFastPath(holds, object, ...operands) === true || evaluateSlowPath(object, ...operands);
  }
  return (object, ...operands) => {
    let captures = capture && tryFastPath(capture, object, ...operands);
    if (capture && captures === undefined)
      captures = monitor.runEvaluation(object, context, () => capture(object, ...operands));
    return (result: unknown) =>
      tryFastPath(holds, object, result, captures, ...operands) === true ||
      evaluateSlowPath(object, result, captures, ...operands);
  };
}

export function createConstraints(monitor: Monitor): Record<string, AnyFunction> {
  const names = disambiguateNames(monitor.rules.map(({ definition }) => definition.name));
  return Object.fromEntries(monitor.rules.map((rule, index) => [names[index], createRulePredicate(monitor, rule)]));
}

/**
 * Wraps the compiled OCL function `compute` so that its result is converted to a plain JavaScript value, with
 * `undefined` for `invalid`.
 */
export function createQuery(monitor: Monitor, type: JsClass, compute: AnyFunction): AnyFunction {
  return (object, ...operands) =>
    monitor.runEvaluation(object, type, () =>
      toJavaScript(runWithDeepRecursion((): Outcome => compute(object, ...operands))),
    );
}
