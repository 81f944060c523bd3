// Checks the preconditions, postconditions and protocol state machines of operation calls.
import {
  listStateMachines,
  type Class,
  type Operation,
  type StateMachine,
  type StateTransition,
} from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { OclText } from '../../../metamodel/support/source.js';
import type { Outcome, Value } from '../../../metamodel/values.js';
import type { Condition, ConstraintRegistry } from '../constraints/constraint-registry.js';
import { getRuleFunction } from '../validation/rule-functions.js';
import type { ObjectStore } from './object-store.js';

export interface Call {
  readonly operation: Operation;
  readonly self: ObjectId;
  /** The argument values, each converted to the declared type of its parameter. */
  readonly args: readonly Value[];
  /** The enclosing call, if any. */
  readonly caller: OpenCall | undefined;
}

/** A call whose preconditions hold and which has not ended. */
export interface OpenCall extends Call {
  readonly preState: unknown;
  /** For each state machine that constrains the call, the transitions that were enabled on entry. */
  readonly enabledTransitions: ReadonlyMap<StateMachine, readonly StateTransition[]>;
}

/**
 * Receives the result of each precondition, postcondition and state machine check of a call. It is notified at once, so
 * it can still inspect the objects as they were when checked.
 */
export interface CallMonitor {
  /** Receives the value (`outcome`) of a pre- or postcondition of `call`, and returns whether the call may proceed. */
  reportCondition(condition: Condition, outcome: Outcome, operands: Value[], call: Call, preState?: unknown): boolean;
  /**
   * Receives the result of checking a call against the protocol state machines of `self`. `name` is
   * `Class::operation::transition`. `errorMessage` is `undefined` if the call is allowed.
   */
  reportTransition(name: string, self: ObjectId, errorMessage: string | undefined, call: Call | undefined): void;
}

/** What a call of one operation on instances of one class must satisfy. */
interface Contract {
  readonly preconditions: readonly Condition[];
  readonly postconditions: readonly Condition[];
  readonly machines: readonly StateMachine[];
  readonly needsPreState: boolean;
}

const NO_TRANSITIONS: OpenCall['enabledTransitions'] = new Map();

export class CallChecker {
  /**
   * Caches the preconditions, postconditions and state machines that apply to each operation, indexed by the id of the
   * receiver's class.
   */
  private readonly contracts = new Map<Operation, Contract[]>();

  constructor(
    private readonly store: ObjectStore,
    private readonly registry: ConstraintRegistry,
    private readonly monitor: CallMonitor,
  ) {}

  getContract(operation: Operation, type: Class): Contract {
    let contracts = this.contracts.get(operation);
    if (!contracts) this.contracts.set(operation, (contracts = []));
    return (contracts[type.id] ??= this.createContract(operation, type));
  }

  /**
   * Starts `call`: checks its preconditions, and that each protocol state machine of the receiver has an enabled
   * transition for it. Returns `undefined` if a check rejects the call.
   */
  enterCall(call: Call): OpenCall | undefined {
    const { preconditions } = this.getContract(call.operation, this.store.getClass(call.self));
    return this.checkConditions(preconditions, [call.self, ...call.args], call) ? this.beginCall(call) : undefined;
  }

  /**
   * Starts `call` without checking its preconditions, which the caller knows to hold. Returns `undefined` if a protocol
   * state machine has no enabled transition for the call.
   */
  beginCall(call: Call): OpenCall | undefined {
    const { operation, self, args, caller } = call;
    const { machines, needsPreState } = this.getContract(operation, this.store.getClass(self));
    const enabledTransitions =
      machines.length > 0 ? this.findEnabledTransitions(machines, [self, ...args], call) : NO_TRANSITIONS;
    if (!enabledTransitions) return undefined;
    const preState = needsPreState ? this.store.capturePreState() : undefined;
    return { operation, self, args, caller, preState, enabledTransitions };
  }

  /**
   * Checks the postconditions of `call`, then fires a transition of each state machine. Returns whether both succeeded.
   */
  exitCall(call: OpenCall, result: Value): boolean {
    const { operation, self, args, preState, enabledTransitions } = call;
    const operands = [self, ...args, result];
    const { postconditions } = this.getContract(operation, this.store.getClass(self));
    if (!this.checkConditions(postconditions, operands, call, preState)) return false;
    if (enabledTransitions.size === 0 || !this.store.has(self)) return true;
    const targets = new Map<StateMachine, string>();
    for (const [machine, enabled] of enabledTransitions) {
      const taken = enabled.filter(
        ({ postcondition, target }) =>
          this.isSatisfied(postcondition, operands, preState) && this.isSatisfied(machine.states.get(target), [self]),
      );
      if (taken.length !== 1) return this.reportTransition(call, describeExitViolation(machine, enabled, taken));
      targets.set(machine, taken[0].target);
    }
    for (const [{ feature }, target] of targets) this.store.setFeature(self, feature, target);
    return this.reportTransition(call);
  }

  /** Returns whether the new `object` satisfies the invariant of the first state of each of its state machines. */
  checkCreation(object: ObjectId, caller: OpenCall | undefined): boolean {
    const type = this.store.getClass(object);
    const machine = listStateMachines(type).find(
      ({ states, feature }) => !this.isSatisfied(states.get(feature.defaultValue as string), [object]),
    );
    if (!machine) return true;
    const errorMessage = `The new object violates the invariant of '${machine.feature.defaultValue}', the first state of ${machine.name}.`;
    this.monitor.reportTransition(`${type.name}::create::transition`, object, errorMessage, caller);
    return false;
  }

  private createContract(operation: Operation, type: Class): Contract {
    const isSameSignature = (name: string, parameterCount: number): boolean =>
      name === operation.name && parameterCount === operation.parameters.length;
    // In USE, a class that redeclares an operation does not inherit its preconditions and postconditions.
    const replacesConditions = ({ operations }: Class): boolean =>
      operations.some((other) => other.replacesConditions && isSameSignature(other.name, other.parameters.length));
    const ancestors = [...type.ancestors];
    const owners = ancestors.slice(0, ancestors.findIndex(replacesConditions) + 1 || undefined).reverse();
    const conditions = owners.flatMap((owner) =>
      this.registry.conditions.filter(
        (condition) => condition.context === owner && isSameSignature(condition.operation, condition.parameters.length),
      ),
    );
    const postconditions = conditions.filter(({ kind }) => kind === 'post');
    const machines = listStateMachines(type).filter(({ transitions }) =>
      transitions.some((transition) => transition.operation.name === operation.name),
    );
    const hasPostcondition = ({ transitions }: StateMachine): boolean =>
      transitions.some(({ postcondition }) => postcondition);
    return {
      preconditions: conditions.filter(({ kind }) => kind === 'pre'),
      postconditions,
      machines,
      needsPreState: postconditions.length > 0 || machines.some(hasPostcondition),
    };
  }

  private checkConditions(
    conditions: readonly Condition[],
    operands: Value[],
    call: Call,
    preState?: unknown,
  ): boolean {
    let mayProceed = true;
    for (const condition of conditions) {
      const outcome = this.store.evaluate(getRuleFunction(condition)!, operands, preState);
      if (!this.monitor.reportCondition(condition, outcome, operands, call, preState)) mayProceed = false;
    }
    return mayProceed;
  }

  /**
   * Returns the transitions of each of `machines` that are enabled for `call`. If a machine has none, reports that and
   * returns `undefined`.
   */
  private findEnabledTransitions(
    machines: readonly StateMachine[],
    operands: Value[],
    call: Call,
  ): OpenCall['enabledTransitions'] | undefined {
    const enabledTransitions = new Map<StateMachine, StateTransition[]>();
    for (const machine of machines) {
      if (isInTransition(machine, call)) continue;
      const state = this.store.getValue(call.self, machine.feature);
      const enabled = machine.transitions.filter(
        ({ source, operation, guard }) =>
          source === state && operation.name === call.operation.name && this.isSatisfied(guard, operands),
      );
      if (enabled.length === 0)
        return void this.reportTransition(
          call,
          `${machine.name} has no transition for this call from the state '${state}'.`,
        );
      enabledTransitions.set(machine, enabled);
    }
    return enabledTransitions;
  }

  /** Evaluates a guard, postcondition or state invariant of a state machine. An absent one is true. */
  private isSatisfied(text: OclText | undefined, operands: Value[], preState?: unknown): boolean {
    if (!text) return true;
    return this.store.evaluate(getRuleFunction(this.registry.stateConditions.get(text)!)!, operands, preState) === true;
  }

  private reportTransition(call: Call, errorMessage?: string): boolean {
    const { owner, name } = call.operation;
    this.monitor.reportTransition(`${owner.name}::${name}::transition`, call.self, errorMessage, call);
    return errorMessage === undefined;
  }
}

/** Whether an enclosing call on the same object is already taking a transition of `machine`. */
function isInTransition(machine: StateMachine, { self, caller }: Call): boolean {
  for (let outer = caller; outer; outer = outer.caller) {
    if (outer.self === self && outer.enabledTransitions.has(machine)) return true;
  }
  return false;
}

function describeExitViolation(
  { name }: StateMachine,
  enabled: readonly StateTransition[],
  taken: readonly StateTransition[],
): string {
  const formatTransitions = (transitions: readonly StateTransition[]): string =>
    transitions.map(({ source, target }) => `${source} -> ${target}`).join(', ');
  return taken.length === 0
    ? `No transition of ${name} has a true postcondition and target invariant after the call: ${formatTransitions(enabled)}.`
    : `Several transitions of ${name} fit the call: ${formatTransitions(taken)}.`;
}
