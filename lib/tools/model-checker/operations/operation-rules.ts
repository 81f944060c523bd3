// Selects the operations whose calls are the transitions of a state space, and the argument values to try for them.
import { getDeclaredType } from '../../../../metamodel/conformance.js';
import type { Operation, TypedElement } from '../../../../metamodel/elements.js';
import type { Metamodel } from '../../../../metamodel/metamodel.js';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { formatType } from '../../../../metamodel/types.js';
import { Collection, type Value } from '../../../../metamodel/values.js';
import type { Graph } from '../graph/graph.js';
import type { ValueTable } from '../graph/layout.js';
import { findScopeKey, resolveParameterValues, type ValueScope } from '../rewriting/input-parameters.js';

/** Returns the values to try for one parameter of an operation in the state `graph`. */
export type ArgumentDomain = (graph: Graph) => readonly Value[];

const MAX_SET_ARGUMENT_SIZE = 16;

export function getRuleName({ owner, name }: Operation): string {
  return `${owner.name}::${name}`;
}

export function listSoilOperations({ classes }: Metamodel): Operation[] {
  return classes.flatMap(({ operations }) => operations.filter(({ soilBody }) => soilBody));
}

/**
 * Returns the keys under which the `scope` option can list the values of a parameter, the most specific first:
 * `Class::operation.parameter`, `operation.parameter` and `parameter`.
 */
function listParameterKeys(operation: Operation, { name }: TypedElement): string[] {
  return [`${getRuleName(operation)}.${name}`, `${operation.name}.${name}`, name];
}

/**
 * Returns the keys under which the `scope` option can list values for the parameters of `operation`. Parameters of a
 * class type have none, because they range over all instances.
 */
export function listScopeKeys(operation: Operation): string[] {
  return operation.parameters.flatMap((parameter) =>
    parameter.type?.kind === 'class' ? [] : listParameterKeys(operation, parameter),
  );
}

/**
 * Returns, for each parameter of `operation`, a function that lists the arguments to try: all instances for a class
 * type, and otherwise the values from the `scope` option. Throws an `OclError` if a parameter has no values to try.
 */
export function resolveArgumentDomains(operation: Operation, scope: ValueScope, table: ValueTable): ArgumentDomain[] {
  return operation.parameters.map((parameter) => {
    const { name, location } = parameter;
    const declaredType = getDeclaredType(parameter);
    const isSet = declaredType.kind === 'collection' && declaredType.collection === 'Set';
    const type = isSet ? declaredType.element : declaredType;
    const throwParameterError = (reason: string): never => {
      throw new OclError(
        createProblem(location, `The parameter '${name}' ${reason}, or leave the operation out with --rule.`),
      );
    };
    const listArguments = (values: readonly Value[]): readonly Value[] => {
      if (!isSet) return values;
      if (values.length <= MAX_SET_ARGUMENT_SIZE) return listSubsets(values);
      return throwParameterError(`has too many subsets to try. Use at most ${MAX_SET_ARGUMENT_SIZE} elements`);
    };
    if (type.kind === 'class') return (graph) => listArguments(graph.getExtent(type.id));
    if (type.kind !== 'datatype' && type.kind !== 'enumeration')
      return throwParameterError('has a type whose values cannot be enumerated. Change it');
    const nameKey = findScopeKey(scope, listParameterKeys(operation, parameter));
    const { cells } =
      resolveParameterValues(name, type, nameKey, scope, table) ??
      throwParameterError(`has no values to try. List them with --scope ${formatType(type)}=VALUES`);
    const values = listArguments(cells.map((cell) => table.values[cell]));
    return () => values;
  });
}

function listSubsets(elements: readonly Value[]): Collection[] {
  return Array.from(
    { length: 2 ** elements.length },
    (_, mask) =>
      new Collection(
        'Set',
        elements.filter((_element, index) => (mask >> index) & 1),
      ),
  );
}
