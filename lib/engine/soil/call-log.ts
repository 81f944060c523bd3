// Collects, for the validation report, the results of the precondition, postcondition and state machine checks of the
// operation calls in a script.
import { getObjectName } from '../../../metamodel/identity/object-names.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { getPosition, type SourceLocation } from '../../../metamodel/support/source.js';
import type { Outcome, Value } from '../../../metamodel/values.js';
import type { Condition } from '../constraints/constraint-registry.js';
import { runEvaluation } from '../evaluation/run-evaluation.js';
import type { CallResults, ConditionResult, ConstraintResult, Violation } from '../validation/report.js';
import { createFinding } from '../validation/validated-objects.js';
import { ViolationFactory } from '../validation/violation-factory.js';
import type { Call, CallMonitor } from './call-checker.js';
import type { DraftObjectStore } from './draft-object-store.js';

/** The maximum number of calls in the stack trace of a violation. The innermost ones are kept. */
const MAX_STACK_LENGTH = 20;

interface ConditionTally {
  readonly result: { -readonly [Key in keyof ConstraintResult]: ConstraintResult[Key] };
  /**
   * The two results that checking this pre- or postcondition can append to the log: failed (index 0) and passed (index
   * 1). Every operation call reuses these two objects, so that logging a check allocates nothing.
   */
  readonly entries: readonly [ConditionResult, ConditionResult];
}

export class CallLog implements CallMonitor {
  /** The source location of the script command that is running. A violation is reported at that line. */
  commandLocation: SourceLocation | undefined;
  onViolation: ((violation: Violation) => void) | undefined;
  private readonly conditions: ConditionResult[] = [];
  private readonly violations: Violation[] = [];
  private readonly tallies = new Map<string, ConditionTally>();

  constructor(private readonly store: DraftObjectStore) {}

  getResults(): CallResults {
    const constraints = [...this.tallies.values()].map(({ result }) => ({ ...result }));
    return { conditions: [...this.conditions], violations: [...this.violations], constraints };
  }

  /**
   * Records the value (`outcome`) of a pre- or postcondition of `call`. Returns false, which rejects the call, only if
   * the condition is violated and has the severity `error`.
   */
  reportCondition(condition: Condition, outcome: Outcome, operands: Value[], call: Call, preState?: unknown): boolean {
    this.countCheck(condition, outcome === true);
    if (outcome === true) return true;
    const session = this.store.createSession(preState as State | undefined);
    const violation = runEvaluation(session, () =>
      new ViolationFactory(session, condition, 'cause').createViolation(outcome, ...operands),
    );
    this.addViolation(violation, call, (object) => session.getObjectName(object));
    return violation.severity !== 'error';
  }

  reportTransition(name: string, self: ObjectId, errorMessage: string | undefined, call: Call | undefined): void {
    this.countCheck(
      { kind: 'transition', name, source: 'statemachines', location: call?.operation.location },
      !errorMessage,
    );
    if (!errorMessage) return;
    const { state } = this.store.createSession();
    const violation: Violation = {
      constraint: name,
      ...createFinding(state, self),
      result: 'false',
      severity: 'error',
      message: errorMessage,
    };
    this.addViolation(violation, call, (object) => getObjectName(state, object));
  }

  private countCheck(
    { kind, name, source, location }: Pick<ConditionResult, 'kind' | 'name'> & Pick<Condition, 'source' | 'location'>,
    holds: boolean,
  ): void {
    const { result, entries } = getOrCompute(this.tallies, name, (): ConditionTally => {
      const { file, line } = location ? getPosition(location) : { file: undefined, line: undefined };
      return {
        result: { name, checked: 0, failed: 0, ms: 0, source, file, line },
        entries: [
          { kind, name, holds: false },
          { kind, name, holds: true },
        ],
      };
    });
    result.checked++;
    if (!holds) result.failed++;
    this.conditions.push(entries[Number(holds)]);
  }

  private addViolation(details: Violation, call: Call | undefined, getName: (object: ObjectId) => string): void {
    const callStack: string[] = [];
    for (let outer = call; outer && callStack.length < MAX_STACK_LENGTH; outer = outer.caller) {
      const receiver = this.store.has(outer.self) ? getName(outer.self) : `(destroyed ${outer.operation.owner.name})`;
      callStack.push(`${receiver}.${outer.operation.name}()`);
    }
    const { file, line } = this.commandLocation ? getPosition(this.commandLocation) : details;
    const message = callStack.length > 1 ? `${details.message} In ${callStack.join(', called by ')}.` : details.message;
    const violation = {
      ...details,
      message,
      cause: details.cause === details.message ? message : details.cause,
      file,
      line,
      callStack,
    };
    this.violations.push(violation);
    this.onViolation?.(violation);
  }
}
