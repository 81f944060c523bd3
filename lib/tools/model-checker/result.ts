// The JSON-serializable results of an exploration. Objects are identified by their names in the initial state.

/** The resource limit that stopped an exploration. */
export type Limit = 'states' | 'time' | 'memory';

/** The counters passed to `onProgress`. */
export interface Progress {
  /** The number of states discovered so far. */
  readonly states: number;
  /** The number of states whose outgoing transitions have been computed. */
  readonly expanded: number;
  /** The number of transitions found so far. */
  readonly transitions: number;
  /** The elapsed time in milliseconds. */
  readonly ms: number;
}

/** The statistics and property results of an exploration. */
export interface ExplorationReport {
  /** The number of states discovered. The initial state has id 0. */
  readonly states: number;
  /** The number of transitions found. */
  readonly transitions: number;
  /** The number of expanded states with no outgoing transition. */
  readonly deadlocks: number;
  /** Whether every reachable state was expanded. */
  readonly complete: boolean;
  /**
   * The number of extra states explored to track objects, which `states` does not include. States that differ only by
   * swapping interchangeable objects normally count as one. If a formula binds such an object to a variable and reads
   * it inside a temporal operator, the checker also explores copies of the states that distinguish that object from the
   * others.
   */
  readonly trackedStates: number;
  /** The limit that left a property undecided or a full exploration incomplete. */
  readonly limit?: Limit;
  /** The result of checking each formula in the `properties` option, in the same order. */
  readonly properties: readonly PropertyResult[];
  /**
   * The violated invariant or failing call that is reached by the shortest sequence of calls, if any. Set only when the
   * transitions are operation calls.
   */
  readonly failure?: OperationFailure;
  /** The elapsed time in milliseconds. */
  readonly ms: number;
}

/**
 * A failure found by exploring operation calls: a reachable state violates an invariant, or a call satisfies its
 * preconditions in a reachable state and then fails, for example on a postcondition.
 */
export interface OperationFailure {
  /** The name of the invariant or condition, or the kind of the structural fault. */
  readonly constraint: string;
  /** The id of the state that breaks the invariant, or in which the failing call starts. */
  readonly state: number;
  /** The calls that lead from the initial state to the failure, as SOIL statements. */
  readonly calls: readonly string[];
  /**
   * True if the failure was found with one particular iteration order of a Set or Bag of objects. OCL leaves that order
   * unspecified, so the checker tries every order. Running `calls` as a SOIL script uses creation order, and may not
   * reproduce the failure.
   */
  readonly dependsOnOrder?: boolean;
}

/** The result of checking one formula. */
export interface PropertyResult {
  /** The text of the formula. */
  readonly formula: string;
  /** Whether the formula holds, or null if a limit was reached first. */
  readonly holds: boolean | null;
  /** The explanation. Absent if the result is unknown or a limit was reached while computing the explanation. */
  readonly cause?: Cause;
}

/** A node of an explanation: the value of a subexpression and the reasons for it. */
export interface Cause {
  /** The source text of the subexpression of the checked formula that this node explains. */
  readonly expression: string;
  /** The value of the subexpression that this node of the explanation describes, as an OCL literal. */
  readonly value: string;
  /**
   * The `let` and iterator variables bound between the parent node of the explanation and this one, with their values,
   * outermost first.
   */
  readonly bindings?: readonly Binding[];
  /**
   * The witness or counterexample path, if the explained subexpression is a temporal operator whose value a single path
   * proves, such as a violated `Always`.
   */
  readonly trace?: Trace;
  /**
   * Explains why the subexpression has its value, with one entry per relevant operand. If the subexpression is a
   * temporal operator decided by the path `trace`, the entries describe the last state of that path.
   */
  readonly causes: readonly Cause[];
}

/** A variable, rule node or rule parameter, with its value. */
export interface Binding {
  /** The name of the variable, node or parameter. */
  readonly name: string;
  /** The value bound to the variable, Henshin rule node or rule parameter, as an OCL literal or an object name. */
  readonly value: string;
}

/** A shortest path that decides a temporal operator. */
export interface Trace {
  /** `counterexample` for a violated `Always`, or `witness` for a satisfied `Exists`. */
  readonly kind: 'counterexample' | 'witness';
  /** The id of the explored state in which this counterexample or witness path starts. */
  readonly start: number;
  /** The transitions of the path, in order. */
  readonly steps: readonly Step[];
  /** For an infinite path, the index of the step that follows the last one. */
  readonly loop?: number;
  /** Whether the path ends in a state with no outgoing transition. */
  readonly deadlock?: boolean;
}

/** One transition of a trace. */
export interface Step {
  /** The name of the rule or transition function. */
  readonly rule: string;
  /**
   * The objects matched by the nodes of the rule, and the values of its parameters. Empty for a transition function.
   */
  readonly match: readonly Binding[];
  /** The id of the state that this step of the trace leads to. */
  readonly changes: readonly StepChange[];
  /** The changes that this step of the trace makes to objects, feature values and links. */
  readonly state: number;
}

/** One change made by a step: an object created or deleted, a feature set, or a link added or removed. */
export type StepChange =
  | { readonly kind: 'create' | 'delete'; readonly object: string; readonly className: string }
  | {
      readonly kind: 'set';
      readonly object: string;
      readonly feature: string;
      readonly before: string;
      readonly after: string;
    }
  | { readonly kind: 'add' | 'remove'; readonly object: string; readonly feature: string; readonly target: string };

/** One state of the explored state space. */
export interface StateNode {
  /** The id of the state. */
  readonly id: number;
  /** Whether the outgoing transitions have been computed. */
  readonly expanded: boolean;
  /** Whether the successors of this state have been computed and there are none. */
  readonly deadlock: boolean;
}

/** One transition of the explored state space. */
export interface Transition {
  /** The id of the state that this transition leaves. */
  readonly source: number;
  /** The name of the Henshin rule, operation or user-supplied JavaScript function that causes this transition. */
  readonly rule: string;
  /** The id of the state that this transition leads to. */
  readonly target: number;
}
