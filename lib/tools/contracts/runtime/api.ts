// The public types of the modules that `oclkit compile` generates. The `.d.ts` file of each module instantiates type
// parameters such as `ClassName` with the names in its model.

/* eslint-disable @typescript-eslint/no-explicit-any -- Users' objects have types that only their program knows. */
/** A function with any parameters and result. */
export type AnyFunction = (...args: any[]) => any;
/** A class with any constructor parameters, possibly abstract. */
export type AnyClass = abstract new (...args: any[]) => object;
/** Reads a feature of `object`, or calls a query on it with `args`. */
export type Getter = (object: any, ...args: any[]) => unknown;
/**
 * The type of the user-supplied callbacks that return the class, container or contents of a JavaScript object, such as
 * `classOf`.
 */
export type Inspector<Result> = (object: any) => Result;
/* eslint-enable */

/** The OCL keyword that introduces a rule. */
export type RuleKind = 'inv' | 'pre' | 'post' | 'init' | 'derive' | 'body';

/** A violation of one rule by one object. */
export interface ContractFailure {
  /** The name of the rule: `Class::name` or `Class::operation::name`. */
  readonly constraint: string;
  /** The kind of the rule. */
  readonly kind: RuleKind;
  /** The object that was checked. */
  readonly object: object;
  /** The value of the rule (`false`, `null`, `invalid`), or the reason why it could not be evaluated. */
  readonly result: 'false' | 'null' | 'invalid' | 'missing' | 'wrong type' | 'error';
  /** The severity. Without an `onViolation` handler, only `error` is thrown. */
  readonly severity: 'error' | 'warning' | 'info';
  /** The custom message of the rule, or a description of the failure. */
  readonly message: string;
  /** For an invariant, the point at which it was checked, such as `after withdraw()`. */
  readonly when?: string;
  /** If the rule could not be evaluated because a property or argument is missing or of the wrong type: its name. */
  readonly property?: string;
  /** The exception that the program's code, such as a getter or a query method, threw while the rule was evaluated. */
  readonly cause?: unknown;
  /** The OCL text of the rule. */
  readonly source: string;
  /** The file that defines the rule. */
  readonly file?: string;
  /** The line of the rule in `file`. */
  readonly line?: number;
}

/** The instances of each class, by class name. A function is called each time a rule needs the extent. */
export type Extents<ClassName extends string = string> = {
  readonly [Name in ClassName]?: Iterable<object> | (() => Iterable<object>);
};

/** The settings accepted by `configure`. */
export interface Settings<ClassName extends string = string, MemberName extends string = string> {
  /** Accessors, keyed by `Class::name`, for features and queries that have a different name in the program. */
  readonly getters?: { readonly [Name in MemberName]?: Getter };
  /**
   * Functions, keyed by `Class::operation::parameter`, that compute the value of an omitted argument from the receiver
   * and the arguments of the call.
   */
  readonly defaults?: { readonly [Name in `${MemberName}::${string}`]?: Getter };
  /** The instances of each class, for `allInstances()` and `@pre`. */
  readonly extents?: Extents<ClassName>;
  /** Receives each violation, which is then not thrown. */
  readonly onViolation?: (violation: ContractFailure) => void;
  /** Returns the class name of an object. Takes precedence over its constructor and its `$type` property. */
  readonly classOf?: Inspector<ClassName | undefined>;
  /** Implements `oclContainer()`. */
  readonly containerOf?: Inspector<object | null | undefined>;
  /** Implements `oclContents()`. */
  readonly contentsOf?: Inspector<Iterable<object>>;
}

/** Selects rules for `enable` and `disable`. A rule must match every field that is set, so `{}` selects all rules. */
export interface Selection<ClassName extends string = string> {
  /** Selects only the contract rules of this kind, such as invariants or preconditions. */
  readonly kind?: RuleKind;
  /** The class in whose context the rules are declared. */
  readonly class?: ClassName;
}

/** Checks the postconditions of a call and returns `result` unchanged. */
export type After = <Result = void>(result?: Result) => Result;

/**
 * Loosens the property type `Value` of an interface generated from a model class, so that a program's own declaration
 * matches it. For example, a union of enumeration literal names becomes `string`, and a class type becomes `object`.
 */
type Widened<Value> = Value extends string
  ? string
  : Value extends Date
    ? Date
    : Value extends Iterable<infer Element>
      ? Iterable<Widened<Element>>
      : Value extends object
        ? object
        : Value;

/**
 * The type of a user's object that implements the model class whose generated interface is `Model`. `Keys` is inferred
 * as the object's public property names, and only those are checked against `Model`, so a feature that is implemented
 * as a private field causes no type error.
 */
export type Instance<Model, Keys extends PropertyKey> = object & {
  readonly [Key in Keys]?: Key extends keyof Model ? Widened<Model[Key]> : unknown;
};

/**
 * Functions that a program calls itself to check the contracts of one class, including inherited ones, as in
 * `assertions.Account.invariants(account)`. Each throws a `ContractViolation` if a check fails.
 */
export interface ClassAssertions<
  Before = Record<string, (object: object, ...args: unknown[]) => After>,
  Model = object,
> {
  /** Checks the invariants of `object`. */
  readonly invariants: <Keys extends PropertyKey = never>(object: Instance<Model, Keys>) => void;
  /** Checks the initial values and then the invariants of `object`. Call it at the end of a constructor. */
  readonly constructed: <Keys extends PropertyKey = never>(object: Instance<Model, Keys>) => void;
  /**
   * One function per operation, which checks the preconditions, captures the `@pre` values and returns the
   * postcondition checker.
   */
  readonly before: Before;
}

/** The options of `weave`. */
export interface WeaveOptions<MemberName extends string = string> {
  /** Method names, keyed by `Class::operation`, for operations that have a different name in the program. */
  readonly methods?: { readonly [Name in MemberName]?: string };
}

/** The result of `weave`. */
export interface Weaving<Classes> {
  /** The classes passed to `weave`, with constructors that also check their rules. */
  readonly classes: Classes;
  /** Restores the original methods and disables the constructor checks. */
  unweave(): void;
}

/** A standard decorator for a class. */
export interface ClassContractDecorator {
  /** Unlike `ClassDecoratorContext`, this signature accepts a class with a private or protected constructor. */
  <Target extends { prototype: object }>(target: Target, context: { readonly kind: 'class' }): Target;
}

/** A standard decorator for a method. */
export interface MethodContractDecorator {
  <Target extends AnyFunction>(target: Target, context: ClassMethodDecoratorContext): Target;
}

/** A standard decorator for a class or a method. */
export interface Decorator extends ClassContractDecorator, MethodContractDecorator {}

/** Returns the decorator for a class or a method whose name in the model is `name`. */
export type DecoratorFactory<ClassName extends string, OperationName extends string> = <
  Name extends ClassName | OperationName,
>(
  name: Name,
) => (Name extends ClassName ? ClassContractDecorator : unknown) &
  (Name extends OperationName ? MethodContractDecorator : unknown);

/** The exports of a contract module. */
export interface Contracts<
  ClassName extends string = string,
  MemberName extends string = string,
  OperationName extends string = string,
> {
  /**
   * Checks the invariants of an object, including inherited ones.
   * @param className - The class of `object` in the model.
   * @param object - The object to check.
   * @param options - Additional `extents` for this call.
   * @returns The violations; empty if all invariants hold.
   * @throws `SetupError` if the class is unknown or a rule needs a missing extent or setting.
   */
  readonly check: (
    className: ClassName,
    object: object,
    options?: { extents?: Extents<ClassName> },
  ) => ContractFailure[];
  /**
   * One function per rule, by rule name, which takes the object and any operation arguments and returns whether the
   * rule holds. For a postcondition, call the function before the operation runs: it saves the `@pre` values and
   * returns a second function, to be called with the operation's result.
   */
  readonly constraints: Readonly<Record<string, AnyFunction>>;
  /** Each `def`, `derive` and `body` as a function of the object and the arguments. */
  readonly queries: Readonly<Record<string, AnyFunction>>;
  /**
   * Sets each property that has an `init` expression.
   * @param className - The class of `object` in the model.
   * @param object - The object to initialize.
   * @returns `object`.
   * @throws `SetupError` if the class is unknown.
   */
  readonly initialize: <Target extends object>(className: ClassName, object: Target) => Target;
  /**
   * The contract checks of each class, by class name, for the program to call at points of its choice, as in
   * `assertions.Account.invariants(account)`.
   */
  readonly assertions: Readonly<Record<ClassName, ClassAssertions>>;
  /** Decorates a class or a method: `@contract`, or `@contract('Name')` if its name in the model is different. */
  readonly contract: Decorator & DecoratorFactory<ClassName, OperationName>;
  /**
   * Adds contract checks to existing classes by modifying their prototypes.
   * @param classes - The classes, keyed by their names in the model, or a module namespace.
   * @param options - Method name mappings.
   * @returns The classes with checking constructors, and a function that undoes the weaving.
   * @throws `SetupError` if no class belongs to the model, a class is already woven, or an operation has no method.
   */
  readonly weave: <Classes extends object>(
    classes: Classes,
    options?: WeaveOptions<MemberName & OperationName>,
  ) => Weaving<Classes>;
  /** Enables the selected rules, by default all, in assertions, decorators and woven classes. */
  readonly enable: (selection?: Selection<ClassName>) => void;
  /** Disables the selected rules, by default all. `check` and `constraints` are not affected. */
  readonly disable: (selection?: Selection<ClassName>) => void;
  /**
   * Replaces the given settings and keeps the others.
   * @param settings - The settings to replace.
   * @throws `SetupError` if a setting is unknown or has the wrong type.
   */
  readonly configure: (settings: Settings<ClassName, MemberName>) => void;
}
