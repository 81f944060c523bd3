// Memoizes the results of derived properties and operations within one state.
import { isComparableByIdentity } from '../../../metamodel/conformance.js';
import { getPageIndex, getSlot, PAGE_SIZE, type ObjectId } from '../../../metamodel/state/pages.js';
import type { Outcome, Value } from '../../../metamodel/values.js';
import type { CompiledFunction } from '../../ocl/codegen/compilation-unit.js';
import { serializeKey } from '../../ocl/runtime/equality.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import { formatRoutineName } from '../../ocl/type-checker/routines.js';
import { containsNode, forEachChild } from '../../ocl/type-checker/traversal.js';
import type { Expr, Routine } from '../../ocl/type-checker/typed-tree.js';
import { isHostRoutine } from '../constraints/host-routine.js';

const NOT_COMPUTED = Symbol('not computed');
const IN_PROGRESS = Symbol('in progress');
const MAX_MEMOIZED_CALLS = 200_000;

type CacheEntry = Outcome | typeof NOT_COMPUTED | typeof IN_PROGRESS;

function memoizePerObject(compute: CompiledFunction, describeCycle: (object: ObjectId) => string): CompiledFunction {
  const pages: CacheEntry[][] = [];
  return (self) => {
    const object = self as ObjectId;
    const page = (pages[getPageIndex(object)] ??= new Array<CacheEntry>(PAGE_SIZE).fill(NOT_COMPUTED));
    const cached = page[getSlot(object)];
    if (typeof cached !== 'symbol') return cached;
    if (cached === IN_PROGRESS) throwOclError(describeCycle(object));
    page[getSlot(object)] = IN_PROGRESS;
    let result: CacheEntry = NOT_COMPUTED;
    try {
      return (result = compute(object));
    } finally {
      page[getSlot(object)] = result;
    }
  };
}

export function memoizePerCall(compute: CompiledFunction): CompiledFunction {
  const results = new Map<string, Outcome>();
  return (...operands: Value[]) => {
    const key = operands.map(serializeKey).join();
    if (results.has(key)) return results.get(key);
    const result = compute(...operands);
    if (results.size >= MAX_MEMOIZED_CALLS) results.clear();
    results.set(key, result);
    return result;
  };
}

/**
 * Estimates how many calls to operations called `name` one evaluation of `expr` makes. A call in the body of an
 * iterator counts as two, because the caller only needs to know whether there can be more than one.
 */
function countRecursiveCalls(expr: Expr, name: string): number {
  if (expr.kind === 'if')
    return (
      countRecursiveCalls(expr.condition, name) +
      Math.max(countRecursiveCalls(expr.then, name), countRecursiveCalls(expr.else, name))
    );
  let callCount = Number(expr.kind === 'invoke' && expr.routine.name === name);
  forEachChild(
    expr,
    (child, boundVariables) =>
      (callCount +=
        countRecursiveCalls(child, name) * (expr.kind === 'iteration' && boundVariables.length > 0 ? 2 : 1)),
  );
  return callCount;
}

const isTrivial = (body: Expr): boolean =>
  !containsNode(body, ({ kind, type }) => kind === 'invoke' || kind === 'iteration' || type.kind === 'collection');

/**
 * Chooses how to memoize a derived property or operation: `'per object'` (keyed by `self`) if it has no parameters and
 * a non-trivial body, `'per call'` (keyed by all arguments) if it calls itself more than once, like Fibonacci, and
 * otherwise not at all.
 */
export function selectMemoizationKind(routine: Routine): 'per object' | 'per call' | undefined {
  const { parameters, owner, isStatic } = routine;
  if (isHostRoutine(routine)) return parameters.length === 0 ? 'per object' : undefined;
  if (parameters.length === 0 && owner.kind === 'class' && !isStatic)
    return isTrivial(routine.getBody()) ? undefined : 'per object';
  const hasCheapKeys = parameters.every(({ type }) => isComparableByIdentity(type));
  return hasCheapKeys && countRecursiveCalls(routine.getBody(), routine.name) > 1 ? 'per call' : undefined;
}

export function memoizeRoutine(
  routine: Routine,
  compute: CompiledFunction,
  getObjectName: (object: ObjectId) => string,
): CompiledFunction {
  const kind = selectMemoizationKind(routine);
  if (kind !== 'per object') return kind ? memoizePerCall(compute) : compute;
  return memoizePerObject(
    compute,
    (object) => `${formatRoutineName(routine)} depends on itself, for ${getObjectName(object)}.`,
  );
}
