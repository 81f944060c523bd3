// The syntax tree of a USE model. Expressions are kept as source spans and are parsed again for type checking.
import type { Name, Parameter, Span, TypeSyntax } from '../../ocl/syntax/syntax-tree.js';

export interface ClauseSyntax {
  readonly kind: 'inv' | 'existential' | 'pre' | 'post';
  readonly start: number;
  readonly name?: Name;
  /** Absent if the body has a syntax error, which is already reported. */
  readonly body?: Span;
}

export interface AttributeSyntax {
  readonly name: Name;
  readonly type: TypeSyntax;
  readonly derivation?: Span;
  readonly initial?: Span;
}

export interface OperationSyntax {
  readonly name: Name;
  readonly parameters: readonly Parameter[];
  readonly type?: TypeSyntax;
  readonly body?: Span;
  readonly imperativeBody?: Span;
  readonly clauses: readonly ClauseSyntax[];
}

export type EndModifier =
  | { readonly kind: 'ordered' | 'union' }
  | { readonly kind: 'subsets' | 'redefines'; readonly role: Name }
  | { readonly kind: 'qualifier'; readonly parameters: readonly Parameter[] }
  | { readonly kind: 'derived'; readonly variables?: readonly Name[]; readonly body: Span };

export interface EndSyntax {
  readonly type: Name;
  readonly ranges: readonly (readonly [lower: number, upper: number])[];
  readonly role?: Name;
  readonly modifiers: readonly EndModifier[];
}

export interface TransitionSyntax {
  readonly source: Name;
  readonly target: Name;
  readonly guard?: Span;
  /**
   * The name of the operation that triggers the transition. On the transition from the initial state it is `create` or
   * absent.
   */
  readonly trigger?: Name;
  readonly postcondition?: Span;
}

export interface StateMachineSyntax {
  readonly name: Name;
  readonly states: readonly { readonly name: Name; readonly kind?: Name; readonly invariant?: Span }[];
  readonly transitions: readonly TransitionSyntax[];
}

export interface ClassSyntax {
  readonly kind: 'class';
  readonly name: Name;
  readonly abstract: boolean;
  readonly supertypes: readonly Name[];
  /** The association, if this is an association class. */
  readonly association?: AssociationSyntax;
  readonly attributes: readonly AttributeSyntax[];
  readonly operations: readonly OperationSyntax[];
  readonly invariants: readonly ClauseSyntax[];
  readonly stateMachines: readonly StateMachineSyntax[];
}

export interface DataTypeSyntax extends Omit<ClassSyntax, 'kind' | 'association' | 'stateMachines'> {
  readonly kind: 'dataType';
}

export interface AssociationSyntax {
  readonly kind: 'association';
  readonly name: Name;
  /** The keyword that declares the association. With `composition` or `aggregation`, the first end is the container. */
  readonly keyword: string;
  readonly ends: readonly EndSyntax[];
}

export interface ContextSyntax {
  readonly kind: 'context';
  readonly variables: readonly Name[];
  readonly type: Name;
  readonly operation?: Pick<OperationSyntax, 'name' | 'parameters'>;
  readonly clauses: readonly ClauseSyntax[];
}

export type DefinitionSyntax =
  | ClassSyntax
  | AssociationSyntax
  | ContextSyntax
  | { readonly kind: 'enum'; readonly name: Name; readonly literals: readonly Name[] }
  | DataTypeSyntax
  | { readonly kind: 'signal'; readonly name: Name };

export interface ModelSyntax {
  /** The paths of the imported files, as string tokens without their quotes. */
  readonly imports: readonly Name[];
  readonly name: Name;
  readonly definitions: readonly DefinitionSyntax[];
}
