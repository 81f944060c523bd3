import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { Outcome } from '../../../../metamodel/values.js';
import { runWithDeepRecursion } from '../../../ocl/runtime/deep-recursion.js';
import type { AnyFunction, ContractFailure, RuleKind } from './api.js';
import type { JsClass } from './class-registry.js';
import { SetupError, UnreadableValueError } from './errors.js';

/**
 * A compiled constraint. `holds`, `message` and `severity` take the receiver, then (for `post` and `body`) the result
 * and the saved `@pre` values, then the arguments. `capture` takes the receiver and the arguments, and returns the
 * `@pre` values.
 */
export interface RuleDefinition extends Pick<ContractFailure, 'source' | 'file' | 'line'> {
  readonly name: string;
  readonly kind: RuleKind;
  readonly context: JsClass;
  readonly holds: AnyFunction;
  readonly message?: AnyFunction;
  readonly severity?: AnyFunction;
  readonly capture?: AnyFunction;
  /** Set for a `post` or `body` constraint that reads objects, whose outcome a concurrent call can therefore change. */
  readonly readsState?: boolean;
}

type FailureDetails = Pick<ContractFailure, 'result' | 'message'> & Partial<ContractFailure>;

const DEFAULT_MESSAGES = {
  false: 'It does not hold.',
  null: 'It gives null, as a value that it needs is null.',
  invalid: 'It gives invalid, as one of its steps has no result.',
};

function callRuleFunction(ruleFunction: AnyFunction | undefined, operands: readonly unknown[]): Outcome {
  return ruleFunction && runWithDeepRecursion(() => ruleFunction(...operands));
}

/**
 * Whether the failed constraint evaluated to `false`, `null` or `invalid`, as opposed to reading a missing or ill-typed
 * value or throwing.
 */
export const isEvaluated = ({ result }: ContractFailure): boolean => result in DEFAULT_MESSAGES;

/** Makes `names` unique by appending `#2`, `#3` and so on to repeated names. */
export function disambiguateNames(names: readonly string[]): string[] {
  const counts = new Map<string, number>();
  return names.map((name) => {
    const count = counts.set(name, (counts.get(name) ?? 0) + 1).get(name)!;
    return count > 1 ? `${name}#${count}` : name;
  });
}

export class Rule {
  enabled = true;
  private hasWarned = false;

  constructor(readonly definition: RuleDefinition) {}

  /** Evaluates the rule and returns its failure, or `undefined` if it holds. */
  findFailure(operands: readonly unknown[], when?: string): ContractFailure | undefined {
    const details = this.evaluateRule(operands);
    if (!details) return undefined;
    const { name: constraint, kind, source, file, line } = this.definition;
    const object = operands[0] as object;
    return { constraint, kind, object, severity: 'error', ...details, when, source, file, line };
  }

  /** Warns that a call could not be checked against this rule. Only the first such call is reported. */
  warnUnchecked(reason: string): void {
    if (!this.hasWarned) console.warn(`${this.definition.name} was not checked: ${reason}`);
    this.hasWarned = true;
  }

  private evaluateRule(operands: readonly unknown[]): FailureDetails | undefined {
    const { name, holds, message, severity } = this.definition;
    try {
      const outcome = callRuleFunction(holds, operands);
      if (outcome === true) return undefined;
      const result = outcome === false ? 'false' : outcome === null ? 'null' : 'invalid';
      const severityLevel = (callRuleFunction(severity, operands) ?? -1) as number;
      return {
        result,
        severity: severityLevel < 0 ? 'error' : severityLevel === 0 ? 'info' : 'warning',
        message: (callRuleFunction(message, operands) as string | null | undefined) ?? DEFAULT_MESSAGES[result],
      };
    } catch (error) {
      if (error instanceof SetupError) throw error.addConstraintName(name);
      if (error instanceof UnreadableValueError) return { ...error.details, message: error.message };
      if (error instanceof OclError) return { result: 'error', message: error.message };
      return { result: 'error', message: `It could not be evaluated: ${String(error)}`, cause: error };
    }
  }
}
