import type { Association, Class, Feature, Type, UncheckedRule } from '../../../metamodel/elements.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import type { State } from '../../../metamodel/state/state.js';
import { captureProblems, formatProblem, type Problem } from '../../../metamodel/support/ocl-error.js';
import type { OclText, Source, SourceLocation } from '../../../metamodel/support/source.js';
import type { Dialect } from '../../ocl/stdlib/dialect.js';
import type { Syntax } from '../../ocl/syntax/syntax-tree.js';
import { checkOverrideType, MemberTable } from '../../ocl/type-checker/members.js';
import type { Namespace } from '../../ocl/type-checker/namespace.js';
import { Scope, type TypeCheckContext } from '../../ocl/type-checker/scope.js';
import type { Expr, Routine, Variable } from '../../ocl/type-checker/typed-tree.js';

/** The typed expressions of a constraint. */
export interface ConstraintBody {
  readonly condition: Expr;
  /** A String expression: the message for a violation. */
  readonly message?: Expr;
  /** An Integer expression. As in Eclipse, negative means error and positive means warning. */
  readonly severity?: Expr;
}

/** An invariant, a precondition or a postcondition. */
export interface Rule {
  /** The qualified name: `Class::name` for an invariant, `Class::operation::name` for a pre- or postcondition. */
  readonly name: string;
  readonly context: Class;
  readonly location?: SourceLocation;
  /** The OCL source text. */
  readonly source: string;
  readonly self: Variable;
  /**
   * Whether one instance that satisfies the invariant is enough, as for USE's `existential inv`. The condition is then
   * `C.allInstances()->exists(...)` and is evaluated once, not per object, so it fails if `C` has no instance.
   */
  readonly isExistential?: boolean;
  /**
   * Type-checks the constraint on first call and caches the result. Throws an `OclError` for a syntax or type error.
   */
  getTypedBody(): ConstraintBody;
}

export interface Condition extends Rule {
  readonly kind: 'pre' | 'post';
  readonly operation: string;
  readonly parameters: readonly Variable[];
  /** The `result` variable of a postcondition. */
  readonly result?: Variable;
}

/** All the OCL of a model, from its metamodels and its OCL documents. */
export class ConstraintRegistry {
  readonly members: MemberTable;
  readonly invariants: Rule[] = [];
  readonly conditions: Condition[] = [];
  /** The guards, postconditions and state invariants of state machines, by their source text. */
  readonly stateConditions = new Map<OclText, Condition>();
  /**
   * The initial-value expressions (`init:`) of each feature, at most one per class: a subclass may override the initial
   * value of an inherited feature.
   */
  readonly initialValues = new Map<Feature, Routine[]>();
  readonly unchecked: (UncheckedRule & { readonly context?: Class })[];
  /** The names of the constraints that were removed because the project's configuration file sets them to `off`. */
  readonly disabledNames: string[] = [];
  readonly warnings: Problem[] = [];
  /** Called for each expression as it is type-checked. */
  observer: TypeCheckContext['observer'];
  /** If set, it is called instead of the OCL parser for each expression that is embedded in a metamodel file. */
  parseEmbeddedText: ((text: OclText) => Syntax) | undefined;
  /**
   * Returns a separate state whose objects are the elements of the loaded `.ecore` files, on which rules such as
   * `context EClass inv: ...` are checked. The property is unset if those elements are the objects of the main state.
   */
  getMetamodelState: (() => State) | undefined;
  /**
   * Returns the type errors in the operation bodies that are written in SOIL, USE's imperative language. If `source` is
   * given, only the bodies in that file are checked.
   */
  collectBodyErrors: ((source?: Source) => Problem[]) | undefined;
  /** Errors in the headers of Complete OCL clauses and imports, such as a `context` that names an unknown class. */
  private readonly declarationErrors: Problem[] = [];
  private readonly unnamedCounts = new Map<string, number>();

  constructor(
    readonly metamodel: Metamodel,
    readonly dialect: Dialect,
    /** The namespace in which ad hoc queries (expressions that are not part of the model) resolve type names. */
    readonly namespace: Namespace,
  ) {
    this.members = new MemberTable(metamodel);
    this.unchecked = [...metamodel.unchecked];
  }

  /**
   * Creates the scope in which `text` is type-checked. By default `@pre` is rejected, and the type mismatches that
   * Eclipse tolerates are only warnings; `options` overrides any default.
   */
  createScope(text: OclText, options: Partial<TypeCheckContext> = {}): Scope {
    const { dialect, namespace, members, warnings, observer } = this;
    return new Scope({
      text,
      dialect,
      namespace,
      members,
      warnings,
      observer,
      tolerant: true,
      allowsPre: false,
      ...options,
    });
  }

  /** Returns the qualified name of a rule. Unnamed rules are numbered within their owner: `inv1`, `inv2` and so on. */
  createRuleName(
    owner: (Type | Association) & { name: string },
    keyword: string,
    name?: string,
    operation?: string,
  ): string {
    const prefix = [owner.name, ...(operation ? [operation] : [])].join('::');
    if (name) return `${prefix}::${name}`;
    const baseName = `${prefix}::${keyword}`;
    const key = owner.kind === 'class' ? `${owner.id} ${baseName}` : baseName;
    this.unnamedCounts.set(key, (this.unnamedCounts.get(key) ?? 0) + 1);
    return `${baseName}${this.unnamedCounts.get(key)}`;
  }

  /** Adds an initial value for `feature`, replacing any that the same class declares. */
  addInitialValue(feature: Feature, routine: Routine): void {
    const others = (this.initialValues.get(feature) ?? []).filter(({ owner }) => owner !== routine.owner);
    this.initialValues.set(feature, [...others, routine]);
  }

  /** Returns the initial value of `feature` that `type` declares, or else that of its nearest ancestor with one. */
  findInitialValue(feature: Feature, type: Class): Routine | undefined {
    const routines = this.initialValues.get(feature);
    return (
      routines && [...type.ancestors].flatMap((ancestor) => routines.filter(({ owner }) => owner === ancestor)).at(0)
    );
  }

  collectDeclarationErrors(declaration: () => void): void {
    this.declarationErrors.push(...captureProblems(declaration));
  }

  /** Returns the warnings without duplicates, which arise when the type checker visits an expression twice. */
  getDistinctWarnings(): Problem[] {
    return [...new Map(this.warnings.map((warning) => [formatProblem(warning), warning])).values()];
  }

  /**
   * Type-checks all derivations, initial values, operation bodies and constraints, or only those in the file `source`,
   * and returns every error.
   */
  collectErrors(source?: Source): Problem[] {
    const isUserDefined = ({ owner, isAbstract }: Routine): boolean =>
      !isAbstract && !(owner as Class).package?.builtIn;
    const isInSource = ({ location }: Routine | Rule): boolean => !source || location?.source === source;
    const routines = [...this.members.listRoutines(), ...[...this.initialValues.values()].flat()].filter(isUserDefined);
    for (const routine of routines.filter(isInSource)) this.warnings.push(...checkOverrideType(routine, this.members));
    return [
      ...new Set([
        ...this.declarationErrors,
        ...routines.filter(isInSource).flatMap((routine) => captureProblems(routine.getBody)),
        ...[...this.invariants, ...this.conditions, ...this.stateConditions.values()]
          .filter(isInSource)
          .flatMap((rule) => captureProblems(rule.getTypedBody)),
        ...(this.collectBodyErrors?.(source) ?? []),
      ]),
    ];
  }
}
