import { conforms } from '../../../metamodel/conformance.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { formatType, INTEGER } from '../../../metamodel/types.js';
import { buildConversion, buildIf, buildLogic, buildTypeTest, buildVariableRead } from './builders.js';
import { coerceToType } from './coercion.js';
import type { Expr, Routine, Variable } from './typed-tree.js';

/** Memoizes `compute`. An `OclError` is cached too, and rethrown on every call. */
export function computeOnce<T>(compute: () => T): () => T {
  let result: { value: T } | OclError | undefined;
  return () => {
    try {
      result ??= { value: compute() };
    } catch (error) {
      if (!(error instanceof OclError)) throw error;
      result = error;
    }
    if (result instanceof OclError) throw result;
    return result.value;
  };
}

type RoutineDetails = Omit<Routine, 'self' | 'getBody' | 'parameters'> & Partial<Pick<Routine, 'parameters'>>;

export function createRoutine(details: RoutineDetails, buildBody: (routine: Routine) => Expr): Routine {
  const self: Variable = { name: 'self', type: details.owner, isAbsent: details.isStatic };
  const routine: Routine = { parameters: [], ...details, self, getBody: computeOnce(() => buildBody(routine)) };
  return routine;
}

export function formatRoutineName({ owner, name, kind }: Routine): string {
  return `${formatType(owner)}::${name}${kind === 'operation' ? '()' : ''}`;
}

/**
 * Builds a call of the operation or derived property `routine`, without dynamic dispatch. `source` must be an instance
 * of `routine.owner`.
 */
export function buildInvocation(routine: Routine, source: Expr, args: readonly Expr[], atPre = false): Expr {
  const operands = [
    buildConversion(source, routine.owner),
    ...args.map((arg, index) => coerceToType(arg, routine.parameters[index].type)),
  ];
  return { kind: 'invoke', routine, operands, atPre, type: routine.type };
}

/**
 * Whether the operation `routine` has parameter types that let it override `base`. They must be equal, except that a
 * parameter whose type is a class may be narrowed to a subclass.
 */
export function canOverride(routine: Routine, base: Routine): boolean {
  const isCompatibleParameter = ({ type }: Variable, index: number): boolean =>
    conforms(type, base.parameters[index].type) &&
    (type.kind === 'class' || conforms(base.parameters[index].type, type));
  return routine.parameters.length === base.parameters.length && routine.parameters.every(isCompatibleParameter);
}

/**
 * Creates an operation or derived property that implements dynamic dispatch: it tests the run-time class of `self` and
 * calls the most specific of `overriders`. If none applies, it evaluates the expression that `buildFallback` builds.
 */
export function createDispatcher(
  details: RoutineDetails,
  overriders: readonly Routine[],
  buildFallback: (self: Expr, args: readonly Expr[]) => Expr,
): Routine {
  const getInheritanceDepth = ({ owner }: Routine): number => {
    if (owner.kind === 'tuple') return -(owner.definition?.descendantTags.length ?? 0);
    return owner.kind === 'class' ? owner.ancestors.size : Number(owner === INTEGER);
  };
  return createRoutine({ ...details, variants: undefined }, (routine) => {
    const [self, args] = [buildVariableRead(routine.self), routine.parameters.map(buildVariableRead)];
    return overriders
      .toSorted((a, b) => getInheritanceDepth(a) - getInheritanceDepth(b))
      .reduce(
        (elseBranch, overrider) => {
          const isOwner = buildTypeTest(self, overrider.owner);
          const argumentTests = args.flatMap((arg, index) =>
            conforms(arg.type, overrider.parameters[index].type)
              ? []
              : [buildTypeTest(arg, overrider.parameters[index].type)],
          );
          const condition = argumentTests.length > 0 ? buildLogic('and', [isOwner, ...argumentTests]) : isOwner;
          return buildIf(condition, coerceToType(buildInvocation(overrider, self, args), routine.type), elseBranch);
        },
        buildFallback(self, args),
      );
  });
}
