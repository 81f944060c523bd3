import type { ObjectId } from '../../../metamodel/state/pages.js';
import { getPosition } from '../../../metamodel/support/source.js';
import type { Outcome, Value } from '../../../metamodel/values.js';
import type { CompiledFunction } from '../../ocl/codegen/compilation-unit.js';
import { runWithDeepRecursion } from '../../ocl/runtime/deep-recursion.js';
import { ignoreOclError } from '../../ocl/runtime/errors.js';
import type { Rule } from '../constraints/constraint-registry.js';
import { catchMissingValue } from '../constraints/missing-values.js';
import type { Session } from '../evaluation/session.js';
import { Explainer } from '../explanation/explainer.js';
import { formatCause } from '../explanation/explanation.js';
import type { Violation } from './report.js';
import { getRuleFunction } from './rule-functions.js';
import { createFinding, describeObject } from './validated-objects.js';

const DEFAULT_MESSAGES: Readonly<Record<Violation['result'], string>> = {
  false: 'The rule does not hold.',
  null: 'The rule gives null, because a value that it needs is missing.',
  invalid: 'The rule gives invalid: one of its steps has no result, as when it reads from a missing object.',
};

/**
 * A placeholder for `self` when an existential invariant is evaluated. Such a rule has the form
 * `C.allInstances()->exists(...)` and never reads its `self` argument.
 */
export const EXISTENTIAL_SUBJECT: ObjectId = 0;

/** Creates the violation (message, severity and explanation) for a rule that evaluated to anything but true. */
export class ViolationFactory {
  private readonly message: CompiledFunction | undefined;
  private readonly severity: CompiledFunction | undefined;
  private explainer: Explainer | undefined;

  constructor(
    private readonly session: Session,
    private readonly rule: Rule,
    private readonly explain: boolean | 'cause' = false,
  ) {
    const [message, severity] = [getRuleFunction(rule, 'message'), getRuleFunction(rule, 'severity')];
    this.message = message && session.linkFunction(message);
    this.severity = severity && session.linkFunction(severity);
  }

  computeSeverity(...operands: Value[]): Violation['severity'] {
    const severity = this.severity?.(...operands) ?? -1;
    return (severity as number) < 0 ? 'error' : severity === 0 ? 'info' : 'warning';
  }

  /**
   * Evaluates the rule's message expression. Returns `undefined` if there is none, if it yields no string, or if it
   * needs a derived feature or operation that has no OCL implementation.
   */
  computeMessage(...operands: Value[]): string | undefined {
    const message = this.message && catchMissingValue(() => this.message!(...operands));
    return typeof message === 'string' ? message : undefined;
  }

  createViolation(outcome: Outcome, ...operands: Value[]): Violation {
    const result = outcome === false ? 'false' : outcome === null ? 'null' : 'invalid';
    if (this.rule.isExistential) return this.createExistentialViolation(result);
    const object = operands[0] as ObjectId;
    const details = this.explain ? this.explainViolation(operands) : {};
    return {
      constraint: this.rule.name,
      ...createFinding(this.session.getOwningState(object), object),
      result,
      severity: this.computeSeverity(...operands),
      message: this.computeMessage(...operands) ?? details.cause ?? DEFAULT_MESSAGES[result],
      ...details,
    };
  }

  private createExistentialViolation(result: Violation['result']): Violation {
    const { name, context, location } = this.rule;
    const position = location && getPosition(location);
    return {
      constraint: name,
      object: context.name,
      label: context.name,
      file: position?.file,
      line: position?.line,
      result,
      severity: this.computeSeverity(),
      // A negative `context.id` marks an invariant that is declared in a package and not in a class.
      message:
        context.id < 0 ? 'This package invariant does not hold.' : 'No object satisfies this existential invariant.',
    };
  }

  /**
   * Returns the `cause` and `explanation` fields of a violation, or `{}` if computing them throws an `OclError`. That
   * can happen because explaining also evaluates subexpressions that the rule's own evaluation skipped.
   */
  private explainViolation(operands: readonly Value[]): Pick<Violation, 'cause' | 'explanation'> {
    const { session, rule } = this;
    const explainer = (this.explainer ??= new Explainer(session, (object) =>
      describeObject(session.getOwningState(object), object),
    ));
    try {
      const explanation = runWithDeepRecursion(() => explainer.explain(getRuleFunction(rule)!, operands, rule.source));
      return { cause: formatCause(explanation), ...(this.explain === true && { explanation }) };
    } catch (error) {
      ignoreOclError(error);
      return {};
    }
  }
}
