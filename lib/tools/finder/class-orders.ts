// The OCL evaluator iterates over a Set of objects class by class, in the order in which each class got its first
// object, so the result of e.g. `any` can depend on that class order. An instance's objects can be created in any
// order, so the finder may report "no instance" only if the constraints are unsatisfiable for every class order.
import type { Class } from '../../../metamodel/elements.js';
import type { SearchSpace } from './space/search-space.js';

/**
 * The evaluator iterates over a Set of objects class by class, so the finder must try different class orders. Up to
 * this many classes it tries every permutation; with more, only rotations of the class list.
 */
const MAX_PERMUTED_CLASSES = 4;
const MAX_ROTATIONS = 24;

export interface ClassOrders {
  /**
   * The class orders that the solver has not tried yet. A class order determines how a Set of objects is iterated: all
   * objects of the first class, then those of the second, and so on.
   */
  readonly orders: readonly (readonly Class[])[];
  /**
   * Whether `orders`, together with the order that the solver has already tried, includes every class order that can
   * affect a constraint. A class order determines how a Set of objects is iterated: all instances of the first class,
   * then those of the second, and so on.
   */
  readonly isExhaustive: boolean;
}

function listPermutations<T>(items: readonly T[]): T[][] {
  if (items.length === 0) return [[]];
  return items.flatMap((item, index) => listPermutations(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
}

/**
 * A Set with objects of several classes is iterated class by class, and the order of the classes can affect a result
 * such as `asSequence()->first()`. Returns the orders of those classes to try next, without the one that `circuit`
 * already encodes.
 */
export function listClassOrders({ circuit, options }: SearchSpace): ClassOrders {
  const capacities = [...options.capacities].filter(([type]) => circuit.orderedClasses.has(type));
  // A Set is iterated class by class. Omit the classes that have objects in the input state: those objects are created
  // before any that the finder adds, which fixes the position of their classes in that iteration order.
  const classes = capacities.filter(([, { fixedCount }]) => fixedCount === 0).map(([type]) => type);
  const isPermuted = classes.length <= MAX_PERMUTED_CLASSES;
  const orders = isPermuted
    ? listPermutations(classes)
    : classes.slice(0, MAX_ROTATIONS).map((_, index) => [...classes.slice(index), ...classes.slice(0, index)]);
  return { orders: orders.slice(1), isExhaustive: isPermuted && classes.length === capacities.length };
}
