// Eclipse lets the arguments and result of an operation or derived property be objects that are not of the declared
// classes. For compatibility, this module builds a "lenient" copy of each that does not cast them. A call uses that
// copy if an argument or the result may be such an object.
import { createPresumedClass, isUniversalClass, mapLeafTypes } from '../../../metamodel/conformance.js';
import type { Class, Type } from '../../../metamodel/elements.js';
import { tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import { ANY } from '../../../metamodel/types.js';
import { presumeDeclaredType } from '../../ocl/type-checker/presumed-classes.js';
import { containsPresumedClass } from '../../ocl/type-checker/routine-variants.js';
import { computeOnce } from '../../ocl/type-checker/routines.js';
import type { TypeCheckContext } from '../../ocl/type-checker/scope.js';
import type { Routine, RoutineVariants } from '../../ocl/type-checker/typed-tree.js';

type RoutineTypes = Pick<Routine, 'parameters' | 'type'>;

const presumeClasses = (type: Type): Type =>
  mapLeafTypes(type, (leaf) => (leaf.kind === 'class' && !isUniversalClass(leaf) ? createPresumedClass(leaf) : leaf));

/**
 * Returns two lazy accessors for an operation or derived property. `getLenient` gives a copy of it whose arguments and
 * result need not be instances of the declared classes. `mayReturnOtherClass` tells whether its body can return an
 * object that is not of the declared class. `createVariant` must build a copy from the OCL source, with the given types
 * and type-checking options.
 */
export function createVariants(
  { owner, parameters, type }: RoutineTypes & Pick<Routine, 'owner'>,
  createVariant: (types: RoutineTypes, options?: Partial<TypeCheckContext>) => Routine,
): RoutineVariants {
  return {
    getLenient: computeOnce(() =>
      createVariant({
        parameters: parameters.map((parameter) => ({ ...parameter, type: presumeClasses(parameter.type) })),
        type: presumeClasses(type),
      }),
    ),
    mayReturnOtherClass: computeOnce(() => {
      if ((owner as Class).package?.builtIn || !containsPresumedClass(presumeClasses(type))) return false;
      const options = { ignoresVariants: true, warnings: [], observer: undefined };
      const value = tryOrUndefined(createVariant({ parameters, type: ANY }, options).getBody);
      const actual = value?.kind === 'convert' ? value.source.type : value?.type;
      return actual !== undefined && presumeDeclaredType(type, actual) !== type;
    }),
  };
}
