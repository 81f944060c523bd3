import type { CollectionType, Type } from '../../../metamodel/elements.js';
import type * as runtime from '../runtime/index.js';
import type { Code } from './code.js';
import type { Dialect } from './dialect.js';

/** The signature and documentation of a standard library operation, as shown in the docs and in code completion. */
export interface LibraryEntry {
  /**
   * The signature as `Source.name(parameters) : Result`, with `->` for a collection. `T`, `U`, `K` and `V` are type
   * variables, `C` is the source's kind of collection, and `Self` is the source's own type. `Exact` is a Real that may
   * hold an Integer or a decimal.
   */
  readonly signature: string;
  /** The description for users. Omitted if another overload of the operation is already documented. */
  readonly doc?: string;
  /**
   * The collection kinds that the placeholder `C` in `signature`, as in `C(T)->first()`, can stand for. Default: all.
   */
  readonly collectionKinds?: readonly CollectionType['collection'][];
  /** Restricts the entry to one dialect, in which it takes precedence over other overloads. */
  readonly dialect?: Dialect['name'];
}

/**
 * A standard library operation with its implementation: one of `run`, `code` and `emitAddition`. By default a call is
 * invalid if an operand is invalid, or if an operand is null and its type in `signature` is not a type variable such as
 * `T`.
 */
export interface LibraryOperation extends LibraryEntry {
  /**
   * The name of the function in runtime/index.ts that implements the operation. It receives the source and arguments.
   */
  readonly run?: keyof typeof runtime;
  /** Emits an inline JavaScript expression. The `operands` are identifiers or literals, so they can be repeated. */
  readonly code?: (operands: readonly Code[], types: readonly Type[], dialect: Dialect) => Code;
  /** For `sum`: emits the expression that adds `item` to the running total. */
  readonly emitAddition?: (sum: Code, item: Code, dialect: Dialect) => Code;
  /** Whether the implementation can return `undefined`, which represents invalid. */
  readonly canFail?: true;
  /** Whether a null operand gives null instead of invalid. */
  readonly propagatesNull?: true;
  /** Whether the implementation accepts an invalid source, passed as `undefined`. */
  readonly acceptsInvalid?: true;
  /** Computes the result type where the signature cannot express it exactly. */
  readonly computeResultType?: (types: readonly Type[], dialect: Dialect) => Type;
}

export const ORDERED_KINDS = ['Sequence', 'OrderedSet'] as const;

export function getEntryName({ signature }: LibraryEntry): string {
  return /(?:\.|->)([^(]+)\(/.exec(signature)![1];
}
