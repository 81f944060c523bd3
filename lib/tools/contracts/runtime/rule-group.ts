import type { ContractFailure } from './api.js';
import { isCalledByConstructor } from './call-tracker.js';
import type { JsClass } from './class-registry.js';
import type { Monitor } from './monitor.js';
import type { Rule } from './rule.js';

type FailureFilter = (failure: ContractFailure) => boolean;

/**
 * Stands for the `@pre` values of a postcondition that was disabled when the call began, so that none were saved. That
 * postcondition is skipped for the call.
 */
export const NOT_CAPTURED = Symbol('not captured');

/**
 * Constraints that are checked together, such as the invariants of one class. Generated code tests them inline, and
 * calls this class only to report a failure.
 */
export abstract class RuleGroup {
  /** Whether at least one of the rules is enabled. */
  enabled: boolean;
  allEnabled = true;

  constructor(
    protected readonly monitor: Monitor,
    private readonly type: JsClass,
    readonly rules: readonly Rule[],
  ) {
    this.enabled = rules.length > 0;
    monitor.groups.push(this);
  }

  /**
   * Evaluates `rule` again, this time computing its message and severity, and reports the failure if it does not hold.
   */
  protected reportRule(rule: Rule, operands: readonly unknown[], when?: string, shouldReport?: FailureFilter): void {
    const { monitor, type } = this;
    if (!rule.enabled) return;
    monitor.runEvaluation(operands[0] as object, type, () => {
      const failure = rule.findFailure(operands, when);
      if (failure && (shouldReport?.(failure) ?? true)) monitor.reportFailure(failure);
    });
  }
}

/** The invariants or the initial value rules of a class. For use by generated code. */
export class ObjectRules extends RuleGroup {
  /**
   * The parameter `holds` is a generated function that returns whether an object satisfies the enabled `rules`, and
   * never throws. Set `monitor.isChecking` before calling `holds`, so that methods called by the rules do not check
   * their own contracts.
   */
  constructor(
    monitor: Monitor,
    type: JsClass,
    rules: readonly Rule[],
    readonly holds: (object: object) => boolean,
  ) {
    super(monitor, type, rules);
  }

  assertRules(object: object, when?: string): void {
    if (!this.isSatisfiedBy(object)) this.reportViolations(object, when);
  }

  /**
   * Whether `object` satisfies the enabled rules. Returns true without checking if another rule is being evaluated, so
   * that the methods which a rule calls do not trigger checks recursively.
   */
  isSatisfiedBy(object: object): boolean {
    const { monitor } = this;
    if (monitor.isChecking) return true;
    monitor.isChecking = true;
    try {
      return this.holds(object);
    } finally {
      monitor.isChecking = false;
    }
  }

  reportViolations(object: object, when?: string, shouldReport?: FailureFilter): void {
    for (const rule of this.rules) this.reportRule(rule, [object], when, shouldReport);
  }

  /**
   * Reports the invariants that `object` violates before or after a method call. Does nothing if the call has no
   * receiver, or comes from the constructor of `object`, which need not have established the invariants yet.
   */
  reportCallViolations(object: unknown, when: string): void {
    if (object === undefined || object === null || isCalledByConstructor(object)) return;
    this.reportViolations(object, when);
  }
}

/** The `pre`, `post` and `body` rules of an operation. For use by generated code. */
export class OperationRules extends RuleGroup {
  reportPreconditions(object: object, args: readonly unknown[]): void {
    for (const rule of this.rules) if (rule.definition.kind === 'pre') this.reportRule(rule, [object, ...args]);
  }

  /**
   * Reports the violated `post` and `body` constraints of a call. `captures` has the saved `@pre` values, one entry per
   * constraint that uses `@pre`. If `isOverlapped`, a concurrent call may have changed the objects, so the failure of a
   * constraint that reads objects is only logged as a warning.
   */
  reportPostconditions(
    object: object,
    args: readonly unknown[],
    result: unknown,
    captures: readonly unknown[],
    isOverlapped = false,
  ): void {
    let captureIndex = 0;
    for (const rule of this.rules) {
      const { kind, capture, readsState } = rule.definition;
      const captured = capture && captures[captureIndex++];
      if (kind === 'pre' || captured === NOT_CAPTURED) continue;
      const isInconclusive = isOverlapped && readsState;
      this.reportRule(rule, [object, result, captured, ...args], undefined, () => {
        if (isInconclusive) rule.warnUnchecked('another call on the object ran before the call finished.');
        return !isInconclusive;
      });
    }
  }
}
