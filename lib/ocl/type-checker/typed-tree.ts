// The typed tree: OCL after name resolution and desugaring. It is the input of the optimizer and the code generator.
import type { Class, Feature, Type } from '../../../metamodel/elements.js';
import type { OclText, SourceLocation } from '../../../metamodel/support/source.js';
import type { Outcome } from '../../../metamodel/values.js';
import type { AggregateFunction } from '../runtime/aggregate-index.js';
import type { ComparisonOperator } from '../runtime/sorted-index.js';
import type { Overload } from '../stdlib/overloads.js';
import type { Span, TemporalOperator } from '../syntax/syntax-tree.js';

/** A parameter, `let` variable or iterator variable. Variables are compared by object identity, not by `name`. */
export interface Variable {
  readonly name: string;
  readonly type: Type;
  /** The span of the variable's name in its declaration. */
  readonly declaration?: Span;
  /** Whether the variable is the `self` of a static call such as `Class::operation()`, and so has no value. */
  readonly isAbsent?: boolean;
}

/**
 * Gives access to a lenient copy of an operation or derived property, which passes on objects that are not of the
 * declared parameter or result class, as Eclipse does. A call uses that copy if the type checker has tolerated such a
 * mismatch in an argument or in the body's result.
 */
export interface RoutineVariants {
  /**
   * Returns a copy of the operation whose arguments and result may be objects of any class, as Eclipse OCL allows. The
   * type checker uses it for a call in which an argument or the result may not be an instance of its declared class.
   */
  getLenient(): Routine;
  /**
   * Whether the operation's body, judging by its static type, may yield an object that is not of the declared result
   * class.
   */
  mayReturnOtherClass(): boolean;
}

/** A derived property or an operation whose body is an OCL expression. */
export interface Routine {
  readonly kind: 'property' | 'operation';
  readonly name: string;
  readonly owner: Type;
  readonly location?: SourceLocation;
  readonly documentation?: string;
  readonly self: Variable;
  readonly parameters: readonly Variable[];
  readonly type: Type;
  /** Whether the operation or property is accessed on its class, as in `Class::operation()`, with null for `self`. */
  readonly isStatic?: boolean;
  /** Whether the operation or derived property is declared without an OCL body. */
  readonly isAbstract?: boolean;
  readonly variants?: RoutineVariants;
  /** Returns the body, which is type-checked on first use. Throws an `OclError` if it is missing or has an error. */
  getBody(): Expr;
}

/** The source range of an expression. Nodes that the type checker synthesizes have none. */
export interface Origin extends Span {
  readonly text: OclText;
}

export type Iterator =
  | 'select'
  | 'reject'
  | 'collect'
  | 'collectNested'
  | 'forAll'
  | 'exists'
  | 'one'
  | 'any'
  | 'isUnique'
  | 'sortedBy'
  | 'closure'
  | 'iterate';

/**
 * The built-in queries that the model's storage must answer, such as `container` for `oclContainer()`, `metaObject` for
 * `eClass()` and `text` for `toString()`. `shadow` creates an object for `Class{feature = value}`, and `isAssigned` is
 * `eIsSet()` for an unsettable feature.
 */
export type Reflection =
  'container' | 'contents' | 'metaObject' | 'isNew' | 'type' | 'text' | 'resource' | 'isAssigned' | 'shadow';

/**
 * One side of an equality that a hash index answers, such as `e.id` or `x` in `select(e | e.id = x)`. If `isMany` is
 * true, `expr` is a collection of which any element may match, like `e.tags` in `e.tags->includes(x)`.
 */
export interface IndexTerm {
  readonly expr: Expr;
  readonly isMany: boolean;
}

/**
 * A test on a loop element `e` that a hash index can answer, such as `e.id = x`. It holds if one of `keys` (`e.id`),
 * which depend only on `e`, equals one of `probes` (`x`), which do not depend on `e`.
 */
export interface Equality {
  readonly keys: readonly IndexTerm[];
  readonly probes: readonly IndexTerm[];
}

/**
 * A test `key operator probe` on a loop element `e` that a sorted index can answer, such as `e.age < x`. `key` depends
 * only on `e`, and `probe` does not depend on `e`.
 */
export interface Bound {
  readonly key: Expr;
  readonly operator: ComparisonOperator;
  readonly probe: Expr;
}

/**
 * An index lookup plan: a conjunction of tests on a loop element that indexes can answer. The lookup skips an element
 * only if a test is false for it, not if the test is null or invalid.
 */
export interface AccessPath {
  readonly equalities: readonly Equality[];
  /**
   * Inequalities on one value of the loop element, such as `e.age > x` and `e.age < y`, which one sorted index answers.
   */
  readonly bounds: readonly Bound[];
  /**
   * An inequality on a second value of the loop element `e`. In `e.start <= x and e.end >= x`, the test of `e.start` is
   * in `bounds`, and the test of `e.end` is the `secondaryBound`.
   */
  readonly secondaryBound?: Bound;
  /** A test that depends only on the loop element, such as `e.isActive`. It is evaluated when the index is built. */
  readonly filter?: Expr;
  /** A test that does not depend on the loop element. It is evaluated once per lookup; if false, no element matches. */
  readonly guard?: Expr;
}

/**
 * The elements that satisfy the conjunction `path` and are not in `excluded`. Their size or sum is added to the result
 * of an index query if `sign` is 1, and subtracted from it if `sign` is -1.
 */
export interface AggregateTerm {
  readonly path: AccessPath;
  readonly excluded: readonly Expr[];
  readonly sign: number;
}

export type Expr = { readonly type: Type; readonly origin?: Origin } & (
  | { readonly kind: 'literal'; readonly value: Outcome }
  | { readonly kind: 'variable'; readonly variable: Variable }
  | { readonly kind: 'let'; readonly variable: Variable; readonly value: Expr; readonly body: Expr }
  | { readonly kind: 'if'; readonly condition: Expr; readonly then: Expr; readonly else: Expr }
  /** `and` and `or` have any number of operands. */
  | { readonly kind: 'logic'; readonly operator: 'and' | 'or' | 'implies'; readonly operands: readonly Expr[] }
  /** A standard library call. The source is the first operand. */
  | { readonly kind: 'call'; readonly name: string; readonly overload: Overload; readonly operands: readonly Expr[] }
  /** Reads the stored value of `feature`, even if the feature has an OCL expression that derives it. */
  | { readonly kind: 'feature'; readonly source: Expr; readonly feature: Feature; readonly atPre: boolean }
  /**
   * A call of the user-defined operation or derived property `routine`; `self` is the first operand. It is statically
   * bound: for dynamic dispatch, `routine` is a generated wrapper that tests the class of `self`.
   */
  | { readonly kind: 'invoke'; readonly routine: Routine; readonly operands: readonly Expr[]; readonly atPre: boolean }
  | { readonly kind: 'extent'; readonly of: Class; readonly atPre: boolean }
  | { readonly kind: 'collection'; readonly parts: readonly { readonly first: Expr; readonly last?: Expr }[] }
  /** A tuple literal. `operands` are the values of its parts, in the order of `type.parts`. */
  | { readonly kind: 'tuple'; readonly operands: readonly Expr[] }
  /** A Map built from `source`, a collection of tuples with the parts `key` and `value`. */
  | { readonly kind: 'map'; readonly source: Expr }
  | { readonly kind: 'part'; readonly source: Expr; readonly index: number }
  /**
   * An iteration of one variable over `source`. Where element order affects the result, the type checker has already
   * converted `source` and `body` to ordered collections. For `collect`, `body` is always a collection, and the results
   * are concatenated; for `closure`, it is a collection or a single value.
   */
  | {
      readonly kind: 'iteration';
      readonly iterator: Iterator;
      readonly source: Expr;
      readonly variable: Variable;
      readonly body: Expr;
      readonly accumulator?: { readonly variable: Variable; readonly initial: Expr };
    }
  /**
   * Converts `source` to the JavaScript representation of `type`, such as an Integer to a double. There is no run-time
   * check, because the value is known to conform to `type`.
   */
  | { readonly kind: 'convert'; readonly source: Expr }
  /** A checked conversion, which is invalid if the value is not of `type`. */
  | { readonly kind: 'cast'; readonly source: Expr }
  /** A type test against `target`. It evaluates to `resultForNull` if `source` is null. */
  | {
      readonly kind: 'test';
      readonly source: Expr;
      readonly target: Type;
      readonly exact: boolean;
      readonly resultForNull: boolean;
    }
  | {
      readonly kind: 'reflect';
      readonly query: Reflection;
      readonly source: Expr;
      readonly atPre: boolean;
      readonly unsettableFeature?: Feature;
    }
  | {
      readonly kind: 'temporal';
      readonly quantifier: 'Always' | 'Exists';
      readonly operator: TemporalOperator;
      readonly operands: readonly Expr[];
    }
  /**
   * Added by the optimizer for a loop-invariant expression: `source` is evaluated at most once each time the variable
   * `scope` is bound, or once per model state if `scope` is undefined.
   */
  | { readonly kind: 'cached'; readonly source: Expr; readonly scope?: Variable }
  /**
   * Added by the optimizer: the result of `source` is memoized by the values of the variables `keys`, which are its
   * only inputs that change between loop iterations or calls.
   */
  | { readonly kind: 'memoized'; readonly source: Expr; readonly keys: readonly Variable[] }
  /**
   * Added by the optimizer: an index lookup. It yields a subset of the collection `source` that includes at least the
   * elements that satisfy one of the conjunctions `paths`, in which `variable` stands for the element.
   */
  | {
      readonly kind: 'lookup';
      readonly source: Expr;
      readonly variable: Variable;
      readonly paths: readonly AccessPath[];
      /**
       * Whether the index lookup must return the matching elements in the order that they have in the collection
       * `source`.
       */
      readonly isOrdered: boolean;
    }
  /**
   * Added by the optimizer: the size, sum, minimum or maximum of `value` over a selection of `source`, read from
   * indexes. Each of `terms` is one index query; a size or sum with `or` adds and subtracts several. `fallback` is the
   * unoptimized expression, for the cases that no index covers, such as a small collection or a null value.
   */
  | {
      readonly kind: 'aggregate';
      readonly aggregate: AggregateFunction;
      readonly source: Expr;
      readonly variable: Variable;
      readonly terms: readonly AggregateTerm[];
      readonly value: Expr;
      readonly fallback: Expr;
    }
  /**
   * Added by the optimizer: `source->closure(variable | step)->includes(target)`, answered from the strongly connected
   * components of the graph of `step`.
   */
  | {
      readonly kind: 'reachable';
      readonly source: Expr;
      readonly variable: Variable;
      readonly step: Expr;
      readonly target: Expr;
    }
);

export type ExprOf<Kind extends Expr['kind']> = Extract<Expr, { kind: Kind }>;

/** Returns the source text of an expression, or `undefined` for a synthesized node. */
export function getSourceText({ origin }: Expr): string | undefined {
  return origin?.text.text.slice(origin.start, origin.end);
}

export function getExprLocation({ origin }: Expr): SourceLocation | undefined {
  return origin?.text.getLocation(origin.start);
}

/**
 * The built-in queries that the model finder, the model checker and generated contracts do not support. Each maps to
 * the description that their error messages use.
 */
export const STATE_ONLY_REFLECTIONS = {
  resource: 'eResource()',
  isAssigned: 'eIsSet() for an unsettable feature',
  shadow: 'Class{feature = value}',
} as const;
