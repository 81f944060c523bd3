// The syntax tree of a `.soil` or `.cmd` script.
import type { OclText, Source } from '../../../metamodel/support/source.js';
import type { Access, Name, Span, Syntax, TypeSyntax } from '../../ocl/syntax/syntax-tree.js';

export interface Participant {
  readonly object: Operand;
  /** The qualifier values in braces after `object`, such as 123 in `insert (bank{123}, account) into Accounts`. */
  readonly qualifiers: readonly Operand[];
}

export interface Creation extends Span {
  readonly kind: 'new';
  readonly type: readonly Name[];
  /** The expression for the new object's name. If absent, a name is generated from the class name. */
  readonly name?: Syntax;
  readonly between?: readonly Participant[];
}

export type Operand = Syntax | Creation;

export type Statement =
  | Creation
  | { readonly kind: 'block'; readonly statements: readonly Statement[] }
  | { readonly kind: 'declare'; readonly variables: readonly { readonly name: Name; readonly type: TypeSyntax }[] }
  | { readonly kind: 'call'; readonly call: Access }
  | { readonly kind: 'enter'; readonly object: Syntax; readonly operation: Name; readonly args: readonly Syntax[] }
  | { readonly kind: 'exit'; readonly keyword: Span; readonly result?: Syntax }
  | { readonly kind: 'while'; readonly condition: Syntax; readonly body: Statement }
  | { readonly kind: 'let'; readonly name: Name; readonly type?: TypeSyntax; readonly value: Operand }
  | { readonly kind: 'set'; readonly object: Syntax; readonly feature: Name; readonly value: Operand }
  | { readonly kind: 'destroy'; readonly objects: readonly Syntax[] }
  | { readonly kind: 'insert' | 'delete'; readonly association: Name; readonly between: readonly Participant[] }
  | { readonly kind: 'for'; readonly variable: Name; readonly source: Syntax; readonly body: Statement }
  | { readonly kind: 'branch'; readonly condition: Syntax; readonly then: Statement; readonly else?: Statement };

export type Loop = Extract<Statement, { kind: 'for' }>;

/** One command of a script. The source spans in `statement` are offsets into `text`. */
export type Command = { readonly text: OclText } & (
  | { readonly kind: 'statement'; readonly statement: Statement }
  | { readonly kind: 'open'; readonly path: string }
  | { readonly kind: 'query' | 'check' | 'reset' | 'undo' | 'redo' | 'quit' }
);

export interface Script {
  readonly source: Source;
  /**
   * The index, in the state's list of documents (files), of the document to which objects created by the script belong.
   */
  readonly document?: number;
  /** Reads the script at `path`, which is relative to `base`. Throws an `OclError` if there is none. */
  openSource(path: string, base: Source): Source;
}
