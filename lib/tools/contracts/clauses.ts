// Collects the constraints (`Clause`) to check on the objects of a JavaScript program: invariants, preconditions,
// postconditions, multiplicities, and the equalities implied by `derive`, `init` and `body`, such as `result = <body>`.
import { conforms } from '../../../metamodel/conformance.js';
import {
  isMany,
  isReference,
  type Class,
  type Feature,
  type Operation,
  type Type,
} from '../../../metamodel/elements.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { BOOLEAN } from '../../../metamodel/types.js';
import type { ConstraintRegistry, Rule } from '../../engine/constraints/constraint-registry.js';
import { buildCall, buildFeatureRead, buildLogic, buildVariableRead } from '../../ocl/type-checker/builders.js';
import { buildInvocation } from '../../ocl/type-checker/routines.js';
import { containsNode } from '../../ocl/type-checker/traversal.js';
import { getSourceText, type Expr, type Routine, type Variable } from '../../ocl/type-checker/typed-tree.js';
import type { InputEmitter } from './input-emitter.js';
import { buildIntrinsicCall } from './intrinsics.js';
import type { RuleKind } from './runtime/api.js';

export interface Clause extends Rule {
  readonly kind: RuleKind;
  readonly operation?: string;
  readonly parameters?: readonly Variable[];
  readonly result?: Variable;
  /**
   * For a `derive`, `init` or `body` constraint, the OCL definition that computes the expected value of the property or
   * operation. A subclass can override it with its own definition for a property or operation of the same name.
   */
  readonly routine?: Routine;
}

export function findDeclaredOperation(owner: Class, name: string, arity: number): Operation | undefined {
  return [...owner.ancestors]
    .flatMap(({ operations }) => operations)
    .find((operation) => operation.name === name && operation.parameters.length === arity);
}

/**
 * Returns the operations and derived properties that have an OCL body, excluding those of built-in packages such as
 * Ecore.
 */
export function getUserRoutines({ members }: ConstraintRegistry): Routine[] {
  return members.listRoutines().filter(({ isAbstract, owner }) => !isAbstract && !(owner as Class).package?.builtIn);
}

function createRoutineClause(kind: RuleKind, routine: Routine, buildCondition: (expected: Expr) => Expr): Clause {
  const { self, name, location, parameters } = routine;
  const context = routine.owner as Class;
  const condition = buildCondition(
    buildInvocation(routine, buildVariableRead(self), parameters.map(buildVariableRead)),
  );
  const source = getSourceText(routine.getBody()) ?? name;
  return {
    kind,
    name: `${context.name}::${name}::${kind}`,
    context,
    self,
    location,
    source,
    routine,
    getTypedBody: () => ({ condition }),
  };
}

/**
 * Whether the multiplicity of `feature` needs a runtime check. A single-valued primitive such as EInt needs none,
 * because it is never null.
 */
function hasCheckedBounds(feature: Feature): boolean {
  const { owner, type, lower, upper, derived, derivation, implicit, omissible, nullable } = feature;
  if (!type || owner.package.builtIn || owner.implicit || derived || derivation || implicit || omissible) return false;
  return isMany(feature) ? lower > 0 || upper < Infinity : lower > 0 && (nullable || isReference(feature));
}

/**
 * Creates an invariant that checks the multiplicity of `feature`. A JavaScript object that lacks the property
 * altogether satisfies it.
 */
function createMultiplicityClause(feature: Feature, inputEmitter: InputEmitter): Clause {
  const { owner, name, lower, upper, location } = feature;
  const self = { name: 'self', type: owner };
  const condition = buildIntrinsicCall('isInBounds', BOOLEAN, [buildVariableRead(self)], (emitter, [object]) => ({
    code: emitter.declareConst('isInBounds', inputEmitter.emitBoundsTest(feature, emitter.emitValue(object).code)),
  }));
  const source = `${name} [${lower === upper ? lower : `${lower}..${upper === Infinity ? '*' : upper}`}]`;
  return {
    kind: 'inv',
    name: `${owner.name}::${name}::multiplicity`,
    context: owner,
    self,
    location,
    source,
    getTypedBody: () => ({ condition }),
  };
}

/**
 * Whether `clause` is a `post` or `body` constraint that involves an object, rather than only primitive arguments and
 * the result. A concurrent call can change the outcome of such a constraint.
 */
export function isStatefulPostcondition({ kind, getTypedBody }: Clause): boolean {
  const holdsObjects = (type: Type): boolean =>
    type.kind === 'collection' ? holdsObjects(type.element) : type.kind === 'class';
  return (
    (kind === 'post' || kind === 'body') && containsNode(getTypedBody().condition, ({ type }) => holdsObjects(type))
  );
}

export function collectClauses(registry: ConstraintRegistry, inputEmitter: InputEmitter): Clause[] {
  const buildValueTest = (routine: Routine, feature: Feature, expected: Expr): Expr =>
    buildCall('=', buildFeatureRead(buildVariableRead(routine.self), feature), expected);

  // A `derive` constraint checks that the property of the JavaScript object equals the OCL derivation. It holds
  // trivially if the object has no such property.
  const createDeriveClause = (routine: Routine, feature: Feature): Clause => {
    const isPresent = buildIntrinsicCall('has', BOOLEAN, [buildVariableRead(routine.self)], (emitter, [self]) => ({
      code: emitter.declareConst('has', inputEmitter.emitPresenceTest(feature, emitter.emitValue(self).code)),
    }));
    return createRoutineClause('derive', routine, (expected) =>
      buildLogic('implies', [isPresent, buildValueTest(routine, feature, expected)]),
    );
  };

  const createBodyClause = (routine: Routine): Clause => {
    const { name: operation, parameters, type } = routine;
    const result = { name: 'result', type };
    return {
      ...createRoutineClause('body', routine, (expected) => buildCall('=', buildVariableRead(result), expected)),
      operation,
      parameters,
      result,
    };
  };

  const routineClauses = getUserRoutines(registry).flatMap((routine) => {
    const { owner, name, kind, parameters } = routine;
    if (owner.kind !== 'class' || routine.isStatic) return [];
    if (kind === 'operation')
      return findDeclaredOperation(owner, name, parameters.length) ? [createBodyClause(routine)] : [];
    const feature = registry.members.getFeaturesByName(owner).get(name);
    return feature ? [createDeriveClause(routine, feature)] : [];
  });
  return [
    ...registry.invariants.map((rule): Clause => ({ ...rule, kind: 'inv' })),
    ...registry.metamodel.features
      .filter(hasCheckedBounds)
      .map((feature) => createMultiplicityClause(feature, inputEmitter)),
    ...registry.conditions,
    ...[...registry.initialValues].flatMap(([feature, routines]) =>
      routines.map((routine) =>
        createRoutineClause('init', routine, (expected) => buildValueTest(routine, feature, expected)),
      ),
    ),
    ...routineClauses,
  ];
}

/**
 * Returns the constraints in `clauses` that apply to instances of `type`, inherited ones first. A `derive`, `init` or
 * `body` constraint is omitted if a more specific class overrides it.
 */
export function selectClauses(type: Class, clauses: readonly Clause[]): Clause[] {
  const applicable = clauses.filter(({ context }) => conforms(type, context));
  const isOverridden = ({ kind, routine, context }: Clause): boolean =>
    routine !== undefined &&
    applicable.some(
      (other) =>
        other.kind === kind &&
        other.routine?.name === routine.name &&
        other.routine.parameters.length === routine.parameters.length &&
        !conforms(context, other.context) &&
        conforms(other.context, context),
    );
  return applicable
    .filter((clause) => !isOverridden(clause))
    .sort((a, b) => (a.context.ancestors?.size ?? 0) - (b.context.ancestors?.size ?? 0));
}

/** Groups the `pre`, `post` and `body` constraints in `clauses` by operation name and parameter count. */
export function groupByOperation(clauses: readonly Clause[]): Clause[][] {
  const groups = new Map<string, Clause[]>();
  for (const clause of clauses.filter(({ operation }) => operation !== undefined)) {
    getOrCompute(groups, `${clause.parameters!.length} ${clause.operation}`, () => []).push(clause);
  }
  return [...groups.values()];
}

/**
 * Returns the minimum and maximum argument count for which a JavaScript call is checked as this overload of
 * `operation`, or `undefined` if it is not overloaded. JavaScript allows any argument count, so the ranges leave no
 * gaps: overloads with 1 and 3 parameters get `[0, 2]` and `[3, Infinity]`.
 */
export function computeArityRange(type: Class, { operation, parameters = [] }: Clause): [number, number] | undefined {
  const arity = parameters.length;
  const otherArities = [...type.ancestors]
    .flatMap(({ operations }) => operations)
    .filter(({ name, parameters }) => name === operation && parameters.length !== arity)
    .map(({ parameters }) => parameters.length);
  if (otherArities.length === 0) return undefined;
  return [
    otherArities.some((other) => other < arity) ? arity : 0,
    Math.min(...otherArities.filter((other) => other > arity)) - 1,
  ];
}
