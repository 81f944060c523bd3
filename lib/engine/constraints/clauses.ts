// Converts the source of one invariant, precondition, postcondition or operation body to a lazily type-checked form for
// the `ConstraintRegistry`. Used for both OCL embedded in a metamodel and Complete OCL documents.
import { toOclType } from '../../../metamodel/conformance.js';
import type { Class, DataType, Enumeration, TupleType, Type } from '../../../metamodel/elements.js';
import type { SourceLocation } from '../../../metamodel/support/source.js';
import { BOOLEAN, INTEGER, STRING, VOID } from '../../../metamodel/types.js';
import type { Syntax } from '../../ocl/syntax/syntax-tree.js';
import {
  buildCall,
  buildExtent,
  buildIterationNode,
  buildLetNode,
  buildVariableRead,
  ensureOrdered,
  NULL,
  TRUE,
} from '../../ocl/type-checker/builders.js';
import { checkAssignment, checkExpression } from '../../ocl/type-checker/expressions.js';
import { ensureCollection } from '../../ocl/type-checker/navigation.js';
import { computeOnce, createRoutine, formatRoutineName } from '../../ocl/type-checker/routines.js';
import type { Scope, TypeCheckContext } from '../../ocl/type-checker/scope.js';
import type { Expr, Routine, Variable } from '../../ocl/type-checker/typed-tree.js';
import type { Condition, ConstraintBody, ConstraintRegistry } from './constraint-registry.js';
import { createVariants } from './lenient-routines.js';
import { MissingValueError } from './missing-values.js';

/** The source of one expression in a model, with the means to parse and type-check it. */
export interface ExpressionSource {
  readonly source: string;
  /** Parses the expression's source text. Throws an `OclError` for a syntax error. */
  parse(): Syntax;
  createScope(options?: Partial<TypeCheckContext>): Scope;
}

export interface ConstraintSource {
  readonly name?: string;
  readonly location?: SourceLocation;
  readonly body: ExpressionSource;
  readonly message?: ExpressionSource;
  /**
   * The variables that the context declares, such as `p1` and `p2` in `context p1, p2 : Person`. The first is an alias
   * of `self`.
   */
  readonly variables?: readonly string[];
  readonly isExistential?: boolean;
}

export interface Signature {
  readonly kind: Routine['kind'];
  readonly name: string;
  readonly owner: Type;
  readonly parameters: readonly Variable[];
  readonly type: Type;
  readonly location?: SourceLocation;
  readonly documentation?: string;
  readonly isStatic?: boolean;
}

type ScopeExtender = (scope: Scope) => Scope;

const bindVariables = (scope: Scope, variables: readonly Variable[]): Scope =>
  variables.reduce((inner, variable) => inner.addVariable(variable), scope);

/**
 * Returns the parts of `Tuple{status = ..., message = ...}.status`, Eclipse's encoding of a constraint with a message
 * or severity.
 */
function findStatusTupleParts(syntax: Syntax): Map<string, Syntax> | undefined {
  const isStatus = syntax.kind === 'access' && syntax.path[0].text === 'status' && !syntax.arguments;
  const tuple = isStatus ? syntax.source : syntax;
  const parts = tuple?.kind === 'tuple' ? new Map(tuple.parts.map(({ name, value }) => [name.text, value])) : undefined;
  return parts?.has('status') ? parts : undefined;
}

/**
 * Eclipse encodes a constraint with a message as a tuple `t` whose `status` part is the condition. If `expr` is `t` or
 * `t.status`, maps each part name of `t` to an expression that reads that part. `t` may be any expression, such as a
 * `let`, an `if` or a call.
 */
function findComputedTupleParts(expr: Expr): Map<string, Expr> | undefined {
  const isStatus = expr.kind === 'part' && (expr.source.type as TupleType).parts[expr.index].name === 'status';
  const source = isStatus ? expr.source : expr;
  if (source.type.kind !== 'tuple' || !source.type.parts.some(({ name }) => name === 'status')) return undefined;
  return new Map(
    source.type.parts.map(({ name, type }, index) => [
      name,
      { kind: 'part', source, index, type, origin: expr.origin },
    ]),
  );
}

function checkMessage(syntax: Syntax, scope: Scope): Expr {
  return checkAssignment(checkExpression(syntax, scope), STRING, 'A message', syntax, scope);
}

function checkConstraintBody(
  { body, message }: ConstraintSource,
  extendScope: ScopeExtender,
  options?: Partial<TypeCheckContext>,
): ConstraintBody {
  const [syntax, scope] = [body.parse(), extendScope(body.createScope(options))];
  const literalParts = findStatusTupleParts(syntax);
  const typedBody = literalParts ? undefined : checkExpression(syntax, scope);
  const computedParts = typedBody && (findComputedTupleParts(typedBody) ?? new Map([['status', typedBody]]));
  const checkPart = (name: string, type: Type, description: string): Expr | undefined => {
    const partSyntax = literalParts?.get(name);
    const value = partSyntax ? checkExpression(partSyntax, scope) : computedParts?.get(name);
    return value && checkAssignment(value, type, description, partSyntax ?? syntax, scope);
  };
  return {
    condition: checkPart('status', BOOLEAN, 'A constraint')!,
    message: message
      ? checkMessage(message.parse(), extendScope(message.createScope(options)))
      : checkPart('message', STRING, 'A message'),
    severity: checkPart('severity', INTEGER, 'A severity'),
  };
}

export function addInvariant(registry: ConstraintRegistry, context: Class, text: ConstraintSource): void {
  const self = { name: 'self', type: context };
  const [first = 'self', ...rest] = text.variables ?? [];
  const others = rest.map((name) => ({ name, type: context }));
  const getTypedBody = computeOnce((): ConstraintBody => {
    const checked = checkConstraintBody(text, (scope) =>
      bindVariables(scope.addSelf(self).addVariable(self, first), others),
    );
    const quantified = text.isExistential ? [self, ...others] : others;
    if (quantified.length === 0) return checked;
    const predicate = registry.dialect.undefinedBodyIsFalse
      ? buildCall('=', checked.condition, TRUE)
      : checked.condition;
    return {
      condition: quantified.reduceRight(
        (inner, other) =>
          buildIterationNode(text.isExistential ? 'exists' : 'forAll', buildExtent(context), other, inner),
        predicate,
      ),
    };
  });
  const name = registry.createRuleName(context, 'inv', text.name);
  const { location, isExistential } = text;
  // An existential invariant (USE's `existential inv`) becomes `C.allInstances()->exists(self | ...)`, so `self` is
  // already the iterator variable. Variables are compared by identity, so give the compiled function a copy as its
  // parameter, to avoid binding the same variable twice.
  const parameter = isExistential ? { ...self } : self;
  registry.invariants.push({
    name,
    context,
    self: parameter,
    getTypedBody,
    source: text.body.source,
    location,
    isExistential,
  });
}

/**
 * Type-checks the constraint `text` with `self` bound to the variable `element`, which holds not an object but a data
 * type value or an association link.
 */
export function checkElementBody(text: ConstraintSource, element: Variable): ConstraintBody {
  return checkConstraintBody(text, (scope) => scope.addSelf(element).addVariable(element, text.variables?.[0]));
}

/**
 * Builds a constraint whose condition is `collection->forAll(element | body.condition)`. Its message and severity are
 * those of `body`, evaluated with `element` bound to any one element that violates `body.condition`.
 */
export function quantifyBody(body: ConstraintBody, element: Variable, collection: Expr): ConstraintBody {
  const { condition, message, severity } = body;
  const violating = buildIterationNode('any', ensureOrdered(collection), element, buildCall('<>', condition, TRUE));
  return {
    condition: buildIterationNode('forAll', collection, element, condition),
    message: message && buildLetNode(element, violating, message),
    severity: severity && buildLetNode(element, violating, severity),
  };
}

/**
 * Adds an invariant of the data type or enumeration `type`. For each attribute of that type, the attribute's class gets
 * a rule that checks the invariant on every non-null value of the attribute.
 */
export function addValueInvariant(
  registry: ConstraintRegistry,
  type: DataType | Enumeration,
  text: ConstraintSource,
): void {
  const value = { name: 'self', type: toOclType(type) };
  const getValueBody = computeOnce(() => checkElementBody(text, value));
  for (const feature of registry.metamodel.features.filter((feature) => feature.type === type)) {
    const context = feature.owner;
    const self = { name: 'self', type: context };
    const getTypedBody = computeOnce((): ConstraintBody => {
      const values = buildCall(
        'excluding',
        ensureCollection(registry.members.buildFeatureValue(buildVariableRead(self), feature)),
        NULL,
      );
      return quantifyBody(getValueBody(), value, values);
    });
    const name = registry.createRuleName(context, 'inv', text.name, feature.name);
    registry.invariants.push({ name, context, self, getTypedBody, source: text.body.source, location: text.location });
  }
}

export function addCondition(
  registry: ConstraintRegistry,
  kind: Condition['kind'],
  operation: Signature,
  text: ConstraintSource,
): void {
  registry.conditions.push(createCondition(registry, kind, operation, text));
}

export function createCondition(
  registry: ConstraintRegistry,
  kind: Condition['kind'],
  operation: Signature,
  text: ConstraintSource,
): Condition {
  const { parameters, type } = operation;
  const context = operation.owner as Class;
  const self = { name: 'self', type: context };
  const result = kind === 'post' ? { name: 'result', type } : undefined;
  const extendScope: ScopeExtender = (scope) => {
    const selfScope = scope.addSelf(self).addVariable(self, text.variables?.[0]);
    return bindVariables(result && type !== VOID ? selfScope.addVariable(result) : selfScope, parameters);
  };
  return {
    ...{
      kind,
      context,
      self,
      parameters,
      result,
      operation: operation.name,
      source: text.body.source,
      location: text.location,
    },
    name: registry.createRuleName(context, kind, text.name, operation.name),
    getTypedBody: computeOnce(() => checkConstraintBody(text, extendScope, { allowsPre: kind === 'post' })),
  };
}

/** Removes the `result =` with which UML tools start an operation body. */
function stripResultPrefix(syntax: Syntax, scope: Scope): Syntax {
  if (syntax.kind !== 'binary' || syntax.operator.text !== '=' || syntax.left.kind !== 'access') return syntax;
  const { source, path } = syntax.left;
  const { type } = scope.findVariable('self')!;
  const isResultDeclared =
    scope.findVariable('result') ||
    (type.kind === 'class' && scope.context.members.getFeaturesByName(type).has('result'));
  return !source && path[0].text === 'result' && !isResultDeclared ? syntax.right : syntax;
}

export function createRoutineFromSource(
  signature: Signature,
  body: ExpressionSource | undefined,
  selfName?: string,
): Routine {
  const variants =
    body &&
    createVariants(signature, (types, options) =>
      createRoutineWithBody(
        { ...signature, ...types },
        { ...body, createScope: () => body.createScope(options) },
        selfName,
      ),
    );
  return createRoutineWithBody({ ...signature, variants }, body, selfName);
}

function createRoutineWithBody(
  signature: Signature & Pick<Routine, 'variants'>,
  body: ExpressionSource | undefined,
  selfName?: string,
): Routine {
  return createRoutine({ ...signature, isAbstract: !body }, (routine) => {
    if (!body) throw new MissingValueError(routine);
    const outer = signature.isStatic
      ? body.createScope().addImplicitSource(routine.self)
      : body.createScope().addSelf(routine.self);
    const scope = bindVariables(selfName ? outer.addVariable(routine.self, selfName) : outer, routine.parameters);
    const syntax =
      routine.kind === 'operation' && !signature.isStatic ? stripResultPrefix(body.parse(), scope) : body.parse();
    return checkAssignment(
      checkExpression(syntax, scope),
      routine.type,
      `The value of ${formatRoutineName(routine)}`,
      syntax,
      scope,
    );
  });
}
