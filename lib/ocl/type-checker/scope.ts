import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import type { OclText } from '../../../metamodel/support/source.js';
import type { Dialect } from '../stdlib/dialect.js';
import type { Span, Syntax } from '../syntax/syntax-tree.js';
import { describeTypo } from '../syntax/typo-hints.js';
import type { MemberTable } from './members.js';
import type { Namespace } from './namespace.js';
import type { Expr, Variable } from './typed-tree.js';

/** The configuration that is constant while one expression is type-checked. */
export interface TypeCheckContext {
  readonly text: OclText;
  readonly dialect: Dialect;
  readonly namespace: Namespace;
  readonly members: MemberTable;
  /** Whether type mismatches that Eclipse tolerates are warnings with a run-time check, instead of errors. */
  readonly tolerant: boolean;
  readonly allowsPre: boolean;
  readonly warnings: Problem[];
  /**
   * Whether a call always uses the operation as declared, never its lenient copy (`RoutineVariants.getLenient()`),
   * which allows arguments and results that are not of their declared classes. Set this to avoid type-checking the
   * callee's body, which the choice between the two requires.
   */
  readonly ignoresVariants?: boolean;
  /** The names of the generic type parameters in scope, such as `T`. Each is resolved to `OclAny`. */
  readonly typeParameters?: readonly string[];
  /** Called before each subexpression is checked, so that an editor can capture its scope. */
  readonly observer?: (syntax: Syntax, scope: Scope) => void;
  /**
   * Resolves a name that is not a variable, property or type, such as the name of an object created by a USE script.
   */
  readonly globals?: (name: string) => Expr | undefined;
}

/** An immutable chain of the variables and implicit sources that are visible at one point of an expression. */
export class Scope {
  /**
   * Counters that all scopes of an expression share, to enforce limits: the type checker's recursion `depth`, and
   * `emapDepth`, the number of enclosing iterations over an EMap.
   */
  readonly depthCounters: { depth: number; emapDepth: number };

  constructor(
    readonly context: TypeCheckContext,
    private readonly parent?: Scope,
    private readonly name?: string,
    private readonly variable?: Variable,
    private readonly isImplicit = false,
  ) {
    this.depthCounters = parent?.depthCounters ?? { depth: 0, emapDepth: 0 };
  }

  addVariable(variable: Variable, name: string = variable.name): Scope {
    return new Scope(this.context, this, name, variable);
  }

  /** Returns a child scope in which the members of `variable` can be named without a source, as those of `self` can. */
  addImplicitSource(variable: Variable): Scope {
    return new Scope(this.context, this, undefined, variable, true);
  }

  addSelf(self: Variable): Scope {
    return this.addVariable(self, 'self').addImplicitSource(self);
  }

  findVariable(name: string): Variable | undefined {
    return this.findScope((scope) => scope.name === name)?.variable;
  }

  /** Returns the visible variables by name, innermost first. */
  getVariables(): Map<string, Variable> {
    const variablesByName = new Map<string, Variable>();
    this.findScope(
      ({ name, variable }) =>
        void (name !== undefined && !variablesByName.has(name) && variablesByName.set(name, variable!)),
    );
    return variablesByName;
  }

  /** Returns the variables whose members can be named without a source, such as `self`, innermost first. */
  getImplicitSources(): Variable[] {
    const sources: Variable[] = [];
    this.findScope(({ isImplicit, variable }) => void (isImplicit && sources.push(variable!)));
    return sources;
  }

  throwError(span: Span, message: string): never {
    const text = this.context.text.text.slice(span.start, span.end);
    const isUnknownName = /^[\p{L}\p{N}\p{M}_]+$/u.test(text) && /\b(no|not a)\b/.test(message);
    const hint = isUnknownName ? describeTypo(text) : undefined;
    throw new OclError(this.createProblem(span, hint ? `${message} ${hint}` : message));
  }

  reportWarning(span: Span, message: string): void {
    this.context.warnings.push(this.createProblem(span, message));
  }

  /**
   * Reports a type mismatch that Eclipse accepts in constraints embedded in a metamodel. It is a warning if
   * `context.tolerant` is true, and otherwise is thrown as an error.
   */
  reportMismatch(span: Span, message: string): void {
    if (this.context.tolerant) this.reportWarning(span, message);
    else this.throwError(span, message);
  }

  private createProblem({ start, end }: Span, message: string): Problem {
    const location = this.context.text.getLocation(start);
    return createProblem(location, message, this.context.text.getLocation(end).offset - location.offset);
  }

  private findScope(predicate: (scope: Scope) => boolean | undefined): Scope | undefined {
    if (predicate(this)) return this;
    let scope = this.parent;
    while (scope && !predicate(scope)) scope = scope.parent;
    return scope;
  }
}
