// The untyped syntax tree that the parser produces, before name resolution.
import type { CollectionType } from '../../../metamodel/elements.js';
import type { OclText } from '../../../metamodel/support/source.js';
import type { Integer } from '../../../metamodel/values.js';

/** Offsets into the parsed text. */
export interface Span {
  /** The offset of the first character. */
  readonly start: number;
  /** The offset after the last character. */
  readonly end: number;
}

export interface Name extends Span {
  readonly text: string;
}

export type TypeSyntax = Span &
  (
    | { readonly kind: 'named'; readonly path: readonly Name[] }
    | { readonly kind: 'collection'; readonly collection: CollectionType['collection']; readonly element: TypeSyntax }
    | { readonly kind: 'tuple'; readonly parts: readonly Parameter[] }
    | { readonly kind: 'map'; readonly key: TypeSyntax; readonly value: TypeSyntax }
  );

export interface Declaration {
  readonly name: Name;
  readonly type?: TypeSyntax;
}

export interface Parameter extends Declaration {
  readonly type: TypeSyntax;
}

export interface Binding extends Declaration {
  readonly value: Syntax;
}

export interface IteratorDeclaration extends Declaration {
  /**
   * The second variable `i` in Eclipse's `forAll(x with i | ...)`: the position of `x` in an ordered collection, or the
   * value for the key `x` in a map.
   */
  readonly coIterator?: Declaration;
}

/** The parenthesized arguments of a call. If there are iterators or an accumulator, `values` contains only the body. */
export interface Arguments {
  readonly iterators: readonly IteratorDeclaration[];
  readonly accumulator?: Binding;
  readonly values: readonly Syntax[];
  /**
   * True if this argument list precedes `@pre`, as in `f()@pre`, rather than following it, as in `f@pre()`. Eclipse
   * accepts only the first form.
   */
  readonly isBeforeAtPre?: boolean;
}

/**
 * A name with optional qualifiers, `@pre` and arguments. Without `source`, it refers to a variable, a type, or a member
 * of an implicit source.
 */
export interface Access extends Span {
  readonly kind: 'access';
  readonly source?: Syntax;
  readonly operator?: '.' | '->' | '?.' | '?->';
  readonly path: readonly Name[];
  /**
   * The expressions in square brackets: qualifier values, as in `bank.account[42]`, or the name of an association end,
   * as in `self.Job[employer]`.
   */
  readonly brackets?: readonly Syntax[];
  readonly atPre: boolean;
  readonly arguments?: Arguments;
}

export type TemporalOperator = 'Next' | 'Globally' | 'Eventually' | 'Until' | 'Unless';

interface StringSyntax extends Span {
  readonly kind: 'string';
  readonly value: string;
}

export type Syntax =
  | Access
  | (Span &
      (
        | { readonly kind: 'integer'; readonly value: Integer }
        | { readonly kind: 'real'; readonly text: string }
        | StringSyntax
        | { readonly kind: 'keyword'; readonly word: 'true' | 'false' | 'null' | 'invalid' | 'self' | '*' }
        /** Eclipse's literal for a data type value that is parsed from a string, such as `EDate{'2000-01-24'}`. */
        | { readonly kind: 'dataValue'; readonly path: readonly Name[]; readonly text: StringSyntax }
        /**
         * Eclipse's shadow expression, which creates an object with the given feature values: `Book{title = 'Emma'}`.
         */
        | { readonly kind: 'shadow'; readonly path: readonly Name[]; readonly parts: readonly Binding[] }
        /** USE's null literal with an explicit type, `oclUndefined(T)`. */
        | { readonly kind: 'typedNull'; readonly type: TypeSyntax }
        /** USE's enumeration literal without the name of its enumeration, such as `#red`. */
        | { readonly kind: 'enumLiteral'; readonly name: Name }
        /** A collection, tuple or map type used as an expression, as in `oclAsType(Set(Integer))`. */
        | { readonly kind: 'type'; readonly type: TypeSyntax }
        | {
            readonly kind: 'collection';
            readonly collection: CollectionType['collection'];
            readonly element?: TypeSyntax;
            readonly parts: readonly { readonly first: Syntax; readonly last?: Syntax }[];
          }
        | { readonly kind: 'tuple'; readonly parts: readonly Binding[] }
        | {
            readonly kind: 'map';
            readonly type?: TypeSyntax;
            readonly entries: readonly { readonly key: Syntax; readonly value: Syntax }[];
          }
        | { readonly kind: 'unary'; readonly operator: Name; readonly operand: Syntax }
        | { readonly kind: 'binary'; readonly operator: Name; readonly left: Syntax; readonly right: Syntax }
        | { readonly kind: 'if'; readonly condition: Syntax; readonly then: Syntax; readonly else: Syntax }
        | { readonly kind: 'let'; readonly bindings: readonly Binding[]; readonly body: Syntax }
        | {
            readonly kind: 'temporal';
            readonly quantifier: 'Always' | 'Exists';
            readonly operator: TemporalOperator;
            readonly operands: readonly Syntax[];
          }
      ));

export type SyntaxOf<Kind extends Syntax['kind']> = Extract<Syntax, { kind: Kind }>;

/** A Complete OCL document. */
export interface OclDocument {
  readonly text: OclText;
  readonly imports: readonly Import[];
  readonly contexts: readonly Context[];
}

export interface Import extends Span {
  readonly alias?: Name;
  /** The URI of the imported file. Empty if the import has only a qualified name. */
  readonly uri: string;
  /** The qualified name of the imported package or classifier, relative to `uri` if there is one. */
  readonly path?: readonly Name[];
}

export interface Context extends Span {
  /** The path of the enclosing `package` declaration. */
  readonly package?: readonly Name[];
  /** The names that the context declares for `self`, such as `p` in `context p : Person`. */
  readonly variables: readonly Name[];
  /**
   * The qualified name after `context`. It names an operation if `parameters` is set, a feature if only `type` is set,
   * and otherwise a classifier. It is empty for invariants that directly follow a `package` line.
   */
  readonly path: readonly Name[];
  /** Set instead of `path` if the context is a collection or map type. */
  readonly constructedType?: TypeSyntax;
  readonly parameters?: readonly Declaration[];
  readonly type?: TypeSyntax;
  readonly clauses: readonly Clause[];
}

export interface Clause extends Span {
  readonly keyword: 'inv' | 'def' | 'derive' | 'init' | 'body' | 'pre' | 'post';
  readonly name?: Name;
  readonly message?: Syntax;
  /** The signature of the property or operation that a `def` clause defines. */
  readonly defines?: Declaration & { readonly parameters?: readonly Parameter[]; readonly static: boolean };
  /** Undefined if the body has a syntax error, which the parser has already reported. */
  readonly body?: Syntax;
}
