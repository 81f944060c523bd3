import type { SyntaxOptions } from '../syntax/expression-grammar.js';

/**
 * The semantic settings in which the OCL of USE and of Eclipse's Classic evaluator differ from the standard. An
 * operation that exists in only one dialect is marked by `LibraryEntry.dialect` instead.
 */
export interface Dialect {
  readonly name: 'standard' | 'use' | 'classic';
  readonly syntaxOptions: SyntaxOptions;
  /** The result of an operation that fails, such as a division by zero. */
  readonly failureValue: 'invalid' | 'null';
  /**
   * Whether a null or invalid body counts as false in `select`, `forAll` and the other iterators with a Boolean body.
   */
  readonly undefinedBodyIsFalse: boolean;
  /** How many levels of nesting `flatten` and `collect` remove. */
  readonly flattenLevels: number;
  /** Whether a standard library call without arguments may omit its parentheses. */
  readonly optionalParentheses: boolean;
  /** Whether a many-valued attribute that was never assigned is null instead of empty. */
  readonly unsetCollectionIsNull: boolean;
  /**
   * How `+`, `-`, `*`, `/` and `sum` compute on Reals: in decimal, so that `0.1 + 0.2 = 0.3`, or in binary floating
   * point.
   */
  readonly realArithmetic: 'decimal' | 'binary';
  /** Whether a `closure` omits its source elements, except those that its body reaches from a source element. */
  readonly closureExcludesSource: boolean;
  /** Whether `any` gives null instead of failing if no element matches. */
  readonly anyDefaultsToNull: boolean;
}

const STANDARD: Dialect = {
  name: 'standard',
  syntaxOptions: {},
  failureValue: 'invalid',
  undefinedBodyIsFalse: false,
  flattenLevels: Infinity,
  optionalParentheses: false,
  unsetCollectionIsNull: false,
  realArithmetic: 'decimal',
  closureExcludesSource: false,
  anyDefaultsToNull: false,
};

export const DIALECTS: Readonly<Record<Dialect['name'], Dialect>> = {
  standard: STANDARD,
  classic: {
    ...STANDARD,
    name: 'classic',
    realArithmetic: 'binary',
    closureExcludesSource: true,
    anyDefaultsToNull: true,
  },
  use: {
    ...STANDARD,
    name: 'use',
    syntaxOptions: { use: true },
    failureValue: 'null',
    undefinedBodyIsFalse: true,
    flattenLevels: 1,
    optionalParentheses: true,
    unsetCollectionIsNull: true,
    realArithmetic: 'binary',
  },
};
