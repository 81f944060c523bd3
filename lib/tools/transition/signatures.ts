import { getDeclaredType, isSameType } from '../../../metamodel/conformance.js';
import type { Type } from '../../../metamodel/elements.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { formatType, VOID } from '../../../metamodel/types.js';
import type { Condition, ConstraintRegistry } from '../../engine/constraints/constraint-registry.js';
import { isAssignable } from '../../ocl/type-checker/coercion.js';
import type { Routine, Variable } from '../../ocl/type-checker/typed-tree.js';
import type { Call } from './call.js';

interface Parameterized {
  readonly parameters: readonly Variable[];
}

interface Signature extends Parameterized {
  readonly operation: string;
}

const getParameterTypes = ({ parameters }: Parameterized): Type[] => parameters.map(({ type }) => type);

const acceptsArguments = ({ parameters }: Parameterized, types: readonly Type[]): boolean =>
  parameters.length === types.length && parameters.every(({ type }, index) => isAssignable(types[index], type));

/**
 * Whether the parameter types allow one of the operations `first` and `second` to override the other. The types at each
 * position must be equal, except that positions where `first` has a class type are not compared, since an override may
 * narrow a class.
 */
function areOverrideCompatible(first: Parameterized, second: Parameterized): boolean {
  const others = getParameterTypes(second);
  return getParameterTypes(first).every((type, index) => type.kind === 'class' || isSameType(type, others[index]));
}

/** Selects the most specific overload that accepts `argumentTypes`. */
function selectOverload<T extends Parameterized>(
  overloads: readonly T[],
  argumentTypes: readonly Type[],
): T | undefined {
  const applicable = overloads.filter((candidate) => acceptsArguments(candidate, argumentTypes));
  return (
    applicable.find((candidate) =>
      applicable.every((other) => acceptsArguments(other, getParameterTypes(candidate))),
    ) ?? applicable.at(0)
  );
}

/**
 * Finds the OCL body of the operation that a call invokes. Only overloads whose parameters match those declared by
 * `condition`, a pre- or postcondition of the operation, are considered.
 */
export function findBody(
  registry: ConstraintRegistry,
  { type, operation, operands }: Call,
  condition: Condition,
): Routine | undefined {
  const routines = registry.members.findRoutines(type, operation, 'operation');
  const isOverload = (candidate: Routine): boolean =>
    candidate.parameters.length === operands.length && areOverrideCompatible(candidate, condition);
  return selectOverload(
    routines.filter((candidate) => !candidate.isAbstract && isOverload(candidate)),
    operands.map((operand) => operand.type),
  );
}

/**
 * Collects the pre- and postconditions of the called operation, inherited ones first. Throws an `OclError` if no such
 * operation exists.
 */
export function collectConditions(registry: ConstraintRegistry, { type, operation, operands }: Call): Condition[] {
  const lineage = [...type.ancestors].reverse();
  const conditions = lineage.flatMap((owner) => registry.conditions.filter(({ context }) => context === owner));
  const declared = lineage
    .flatMap((owner) => owner.operations)
    .map(({ name, parameters }) => ({
      operation: name,
      parameters: parameters.map((parameter) => ({ name: parameter.name, type: getDeclaredType(parameter) })),
    }));
  const defined = registry.members
    .findRoutines(type, operation, 'operation')
    .map((candidate) => ({ ...candidate, operation }));
  const signatures: Signature[] = [...declared, ...defined, ...conditions];
  const overloads = signatures.filter((candidate) => candidate.operation === operation);
  if (overloads.length === 0) {
    const hint = formatSuggestion(
      operation,
      signatures.map((candidate) => candidate.operation),
    );
    throw new OclError({ message: `${type.name} has no operation '${operation}'.${hint}` });
  }
  const argumentTypes = operands.map((operand) => operand.type);
  const best = selectOverload(overloads, argumentTypes);
  if (best)
    return conditions.filter(
      (candidate) =>
        candidate.operation === operation &&
        acceptsArguments(candidate, argumentTypes) &&
        areOverrideCompatible(candidate, best),
    );
  const formatTypeList = (types: readonly Type[]): string => `(${types.map(formatType).join(', ')})`;
  const offered = [...new Set(overloads.map((candidate) => formatTypeList(getParameterTypes(candidate))))].join(' or ');
  throw new OclError({ message: `${type.name}::${operation} takes ${offered}, not ${formatTypeList(argumentTypes)}.` });
}

export function findResultType({ result }: Condition): Type | undefined {
  return result && result.type !== VOID ? result.type : undefined;
}
