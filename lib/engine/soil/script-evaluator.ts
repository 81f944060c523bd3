import type { Type } from '../../../metamodel/elements.js';
import { isKindOf } from '../../../metamodel/metamodel.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { removeDestroyedObjects, type TypedValue } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import type { OclText } from '../../../metamodel/support/source.js';
import { ANY, formatType, INTEGER, REAL, STRING } from '../../../metamodel/types.js';
import type { Outcome, Value } from '../../../metamodel/values.js';
import { createCollection } from '../../ocl/runtime/collections.js';
import { formatLiteral } from '../../ocl/runtime/index.js';
import { parseExpression } from '../../ocl/syntax/expression-grammar.js';
import type { Span, Syntax } from '../../ocl/syntax/syntax-tree.js';
import { buildConversion, buildVariableRead } from '../../ocl/type-checker/builders.js';
import { checkExpression } from '../../ocl/type-checker/expressions.js';
import type { Scope } from '../../ocl/type-checker/scope.js';
import { getFreeVariables } from '../../ocl/type-checker/traversal.js';
import type { Expr, Routine, Variable } from '../../ocl/type-checker/typed-tree.js';
import type { ConstraintRegistry } from '../constraints/constraint-registry.js';
import type { FunctionDefinition } from '../evaluation/program.js';
import type { OpenCall } from './call-checker.js';
import { coerceToExpectedType, type ExpectedValue } from './expected-values.js';
import { TemplateCache, type TemplateCall } from './function-templates.js';
import type { Journal } from './journal.js';
import type { ObjectStore } from './object-store.js';

/** Returns whether every value of `type` is a value of `supertype` with the same run-time representation. */
export function conformsWithoutConversion(type: Type, supertype: Type): boolean {
  if (type.kind === 'class' && supertype.kind === 'class') return isKindOf(type, supertype);
  if (type.kind !== 'collection' || supertype.kind !== 'collection') return type === supertype || type.kind === 'void';
  return type.collection === supertype.collection && conformsWithoutConversion(type.element, supertype.element);
}

/**
 * Evaluates `expr` without compiling it if it consists only of literals, variables, negations, collection literals and
 * trivial conversions, as in most script commands. Returns `undefined` for any other expression.
 */
export function tryEvaluateSimple(
  expr: Expr,
  variables: readonly Variable[],
  values: readonly Value[],
): { value: Value | undefined } | undefined {
  let value: Value | undefined;
  if (expr.kind === 'literal') return expr;
  if (expr.kind === 'variable') value = values[variables.indexOf(expr.variable)];
  else if (expr.kind === 'convert') {
    const source = tryEvaluateSimple(expr.source, variables, values)?.value;
    const isWidened = expr.source.type === INTEGER && expr.type === REAL && typeof source === 'number';
    value = source === null || isWidened || conformsWithoutConversion(expr.source.type, expr.type) ? source : undefined;
  } else if (expr.kind === 'call' && expr.name === '-' && expr.operands.length === 1) {
    const operand = tryEvaluateSimple(expr.operands[0], variables, values)?.value;
    value = typeof operand === 'number' && Number.isFinite(operand) ? 0 - operand : undefined;
  } else if (expr.kind === 'collection' && expr.type.kind === 'collection' && expr.type.collection !== 'Collection') {
    const items = expr.parts.map(({ first, last }) =>
      last ? undefined : tryEvaluateSimple(first, variables, values)?.value,
    );
    value = items.every((item) => item !== undefined) ? createCollection(expr.type.collection, items) : undefined;
  }
  return value === undefined ? undefined : { value };
}

/**
 * A stack frame with the variables of the script's top level (`script`), of a call that the command `!openter` started
 * (`open`), or of a running SOIL operation body (`body`).
 */
export interface Frame {
  readonly kind: 'script' | 'open' | 'body';
  readonly variables: Map<string, TypedValue>;
  /** The variables that have a declared type. Any other variable takes the type of the value last assigned to it. */
  declaredTypes: ReadonlyMap<string, Type>;
  readonly call?: OpenCall;
  readonly parent?: Frame;
}

const isSameType = (a: Type, b: Type): boolean => a === b || (a.kind === b.kind && formatType(a) === formatType(b));

/**
 * The type-checked script expressions of one model. All `ScriptEvaluator`s of that model share them, so that each is
 * compiled once.
 */
class FunctionCache {
  /** The type-checked form of each expression. An entry is stale once one of its variables changes type. */
  readonly definitions = new WeakMap<Syntax, FunctionDefinition>();
  readonly initializers = new Map<Routine, FunctionDefinition>();
  readonly templates = new TemplateCache();
  readonly templateCalls = new WeakMap<FunctionDefinition, TemplateCall>();
}

const cachesByRegistry = new WeakMap<ConstraintRegistry, FunctionCache>();

/** Evaluates the expressions of SOIL statements, with the variables of the current frame. */
export class ScriptEvaluator {
  frame: Frame = { kind: 'script', variables: new Map(), declaredTypes: new Map() };
  readonly warnings: Problem[] = [];
  private readonly cache: FunctionCache;
  private referencedVariables = new Map<string, Variable>();

  constructor(
    private readonly store: ObjectStore,
    private readonly registry: ConstraintRegistry,
    private readonly journal: Journal,
  ) {
    this.cache = getOrCompute(cachesByRegistry, registry, () => new FunctionCache());
  }

  createScope(text: OclText): Scope {
    return this.registry.createScope(text, { globals: this.resolveGlobal, tolerant: false, warnings: this.warnings });
  }

  findVariable(name: string): TypedValue | undefined {
    return removeDestroyedObjects(this.store, this.frame.variables.get(name));
  }

  /** Sets a variable of the current frame, or deletes it if `variable` is `undefined`. */
  setVariable(name: string, variable: TypedValue | undefined): void {
    const { kind, variables } = this.frame;
    // The variables of an operation body end with the call, so `undo` never has to restore them. They bypass `journal`,
    // the undo log.
    if (kind === 'body' && variable) variables.set(name, variable);
    else this.journal.setEntry(variables, name, variable);
  }

  /**
   * Sets the declared type of the variable `name` in the current stack frame, or removes it if `type` is `undefined`.
   */
  setDeclaredType(name: string, type: Type | undefined): void {
    const { frame } = this;
    if (frame.declaredTypes.get(name) === type) return;
    // Copy the map before changing it: all calls of one operation start with the same map of parameter types.
    const declaredTypes = new Map(frame.declaredTypes);
    if (type) declaredTypes.set(name, type);
    else declaredTypes.delete(name);
    frame.declaredTypes = declaredTypes;
  }

  evaluate(syntax: Syntax, scope: Scope, expected?: ExpectedValue): TypedValue {
    const atom = this.tryEvaluateAtom(syntax);
    if (atom && (!expected || conformsWithoutConversion(atom.type, expected.type))) return atom;
    const definition = this.getFunctionDefinition(syntax, scope, expected);
    const value = this.runFunction(definition);
    if (value === undefined) scope.throwError(syntax, 'The value of this expression is invalid.');
    return { value, type: definition.body.type };
  }

  /** Converts the result of a call or creation to the `expected` type. A mismatch is reported at `span`. */
  convertValue({ value, type }: TypedValue, expected: ExpectedValue, span: Span, scope: Scope): TypedValue {
    const variable = { name: 'value', type };
    const body = coerceToExpectedType(buildVariableRead(variable), expected, span, scope);
    const converted = this.runFunction(
      { name: 'convert', parameters: [variable], body, repetition: 'once' },
      [value],
      true,
    );
    return { value: converted ?? null, type: body.type };
  }

  /** Converts `value` from the run-time representation of `OclAny`, which wraps object ids, to that of `type`. */
  unboxValue(value: Value, type: Type): TypedValue {
    const variable = { name: 'value', type: ANY };
    const body = buildConversion(buildVariableRead(variable), type);
    return {
      value: this.store.evaluate({ name: 'unbox', parameters: [variable], body, repetition: 'once' }, [value]) ?? null,
      type,
    };
  }

  /** Evaluates a `?` query, and returns its value as an OCL literal. */
  formatQuery(text: OclText, getObjectName: (object: ObjectId) => string): { value: string; type: Type } {
    const syntax = parseExpression(text, this.registry.dialect.syntaxOptions);
    const definition = this.getFunctionDefinition(syntax, this.createScope(text), undefined);
    const outcome = this.runFunction({ ...definition, body: buildConversion(definition.body, ANY) });
    return { value: formatLiteral(outcome, (object) => getObjectName(object as ObjectId)), type: definition.body.type };
  }

  computeInitialValue(routine: Routine, object: ObjectId): Outcome {
    const definition = getOrCompute(this.cache.initializers, routine, (): FunctionDefinition => {
      return { name: 'init', parameters: [routine.self], body: routine.getBody(), repetition: 'once' };
    });
    return this.runFunction(definition, [object]);
  }

  /**
   * The type checker's callback for names that an expression does not declare. Resolves `name` to a script variable or
   * a named object.
   */
  private readonly resolveGlobal = (name: string): Expr | undefined => {
    const type = this.lookUpName(name)?.type;
    return type && buildVariableRead(getOrCompute(this.referencedVariables, name, () => ({ name, type })));
  };

  /**
   * Whether a variable of a cached, type-checked expression still exists with the same type. A script can reassign a
   * variable with a value of another type, and the expression must then be type-checked again.
   */
  private readonly hasCurrentType = ({ name, type }: Variable): boolean => {
    const currentType = (this.frame.variables.get(name) ?? this.lookUpName(name))?.type;
    return currentType !== undefined && isSameType(currentType, type);
  };

  private tryEvaluateAtom(syntax: Syntax): TypedValue | undefined {
    if (syntax.kind === 'string') return { value: syntax.value, type: STRING };
    if (syntax.kind === 'integer') return { value: syntax.value, type: INTEGER };
    if (syntax.kind === 'keyword') return syntax.word === 'self' ? this.findVariable('self') : undefined;
    if (syntax.kind !== 'access' || syntax.source || syntax.arguments || syntax.brackets || syntax.path.length > 1)
      return undefined;
    // Inside an operation call, this fast path resolves only variables. Any other name could be a property of `self`,
    // which takes precedence over an object of that name, so it is left to the type checker.
    const { text } = syntax.path[0];
    return this.frame.call ? this.findVariable(text) : this.lookUpName(text);
  }

  private lookUpName(name: string): TypedValue | undefined {
    const variable = this.findVariable(name);
    if (variable || this.frame.kind === 'body') return variable;
    const object = this.store.findObject(name);
    return object === undefined ? undefined : { value: object, type: this.store.getClass(object) };
  }

  private getFunctionDefinition(syntax: Syntax, scope: Scope, expected: ExpectedValue | undefined): FunctionDefinition {
    const cached = this.cache.definitions.get(syntax);
    if (cached?.parameters.every(this.hasCurrentType) && (!expected || isSameType(expected.type, cached.body.type)))
      return cached;
    this.referencedVariables = new Map();
    const checked = checkExpression(syntax, this.frame.variables.has('self') ? this.addCallVariables(scope) : scope);
    const body = expected ? coerceToExpectedType(checked, expected, syntax, scope) : checked;
    const parameters = [...getFreeVariables(body)];
    const definition: FunctionDefinition = { name: 'command', parameters, body, repetition: 'once' };
    this.cache.definitions.set(syntax, definition);
    return definition;
  }

  /**
   * Declares `self` and the other variables of the running operation call, such as its parameters, in `scope`. A
   * variable then hides a property of `self` with the same name.
   */
  private addCallVariables(scope: Scope): Scope {
    return [...this.frame.variables].reduce(
      (inner, [name, { type }]) =>
        name === 'self' ? inner.addSelf({ name, type }) : inner.addVariable({ name, type }),
      scope,
    );
  }

  /**
   * Evaluates `definition` on `operands`. If `usesTemplate` is true, the literals in `definition` become parameters, so
   * that `x + 1` and `x + 2` share compiled code. It defaults to true except in an operation body, where all calls
   * already share the compiled expressions.
   */
  private runFunction(
    definition: FunctionDefinition,
    operands: readonly Value[] = definition.parameters.map(({ name }) => this.lookUpName(name)!.value),
    usesTemplate: boolean = this.frame.kind !== 'body',
  ): Outcome {
    const simpleResult = tryEvaluateSimple(definition.body, definition.parameters, operands);
    if (simpleResult) return simpleResult.value;
    if (!usesTemplate) return this.store.evaluate(definition, operands);
    const { template, literals } = getOrCompute(this.cache.templateCalls, definition, () =>
      this.cache.templates.createCall(definition),
    );
    return this.store.evaluate(template, [...operands, ...literals]);
  }
}
