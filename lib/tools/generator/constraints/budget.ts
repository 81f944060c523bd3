// A budget is the size, depth and operator counts that a generated expression must have. This file chooses the budget
// of a constraint, and divides the budget of an expression among its children.
import type { Measures } from '../metrics/measures.js';
import type { Random } from '../random.js';
import type { GeneratorOptions, Range } from './specification.js';

/**
 * The exact node count (`size`), iterator nesting depth and operator counts that a generated expression must have.
 * `size` and `navigations` may be `UNCONSTRAINED`, which allows any count.
 */
export type Budget = { -readonly [Measure in keyof Measures]: number };

/**
 * Stands for "any count" in a required node or navigation count. It is `NaN`, so subtracting from it leaves it
 * unconstrained, and a test such as `required < actual` never reports an excess.
 */
export const UNCONSTRAINED = NaN;

/**
 * The numbers of nodes, quantifiers, navigations and logical operators that one grammar production adds to an
 * expression, excluding those of its child expressions.
 */
export type Cost = Omit<Budget, 'depth'>;

/**
 * Describes one child expression of a grammar production, such as the source or the body of `source->select(x | body)`.
 */
export interface ChildSlot {
  /**
   * What the child is: a Boolean expression (`condition`), a `collection`, a single value that is not a literal
   * (`value`), or a single value that may be a literal (`operand`).
   */
  readonly kind: 'condition' | 'collection' | 'value' | 'operand';
  /** Whether the child is the body of an iterator, which adds one level of depth. */
  readonly isIteratorBody?: boolean;
}

const MIN_SIZE = { condition: 2, collection: 1, value: 1, operand: 1 };
/**
 * A generated expression must have a given number of nodes and navigations, which are distributed at random among its
 * child expressions. These are the weights of that distribution, by kind of child.
 */
const ALLOCATION_WEIGHTS = { condition: 6, collection: 3, value: 3, operand: 1 };

/**
 * Returns a lower bound on the node count of an expression with the depth and operator counts in `budget`. Each
 * iterator needs three nodes: the call and two for its source, as in `self.books->forAll(...)`.
 */
export function computeMinSize(budget: Omit<Budget, 'size'>, kind: ChildSlot['kind'] = 'condition'): number {
  const loopCount = Math.max(budget.quantifiers, budget.depth);
  const baseSize = loopCount > 0 ? MIN_SIZE.condition : MIN_SIZE[kind];
  return baseSize + 3 * loopCount + Math.max(0, (budget.navigations || 0) - loopCount) + budget.logicalOperators;
}

/** Whether no count in `cost` exceeds the same count in `budget`. */
export function canAfford(budget: Budget, cost: Cost): boolean {
  if (budget.quantifiers < cost.quantifiers || budget.logicalOperators < cost.logicalOperators) return false;
  return !(budget.size < cost.size || budget.navigations < cost.navigations);
}

/**
 * Whether `cost`, the node and operator counts of an expression without iterators, equals the target counts in
 * `budget`. Unconstrained targets are ignored. A `budget` that requires nested iterators (`depth > 0`) never matches.
 */
export function isConsumedExactly(budget: Budget, cost: Cost): boolean {
  if (budget.depth > 0 || budget.logicalOperators !== cost.logicalOperators || !canAfford(budget, cost)) return false;
  return !(budget.size > cost.size || budget.navigations > cost.navigations);
}

/**
 * `budget` holds the node and operator counts that an expression must have, and `cost` those of its root. Randomly
 * divides the difference among the children in `slots`, or returns `undefined` if it is too small for them.
 */
export function splitBudget(
  budget: Budget,
  cost: Cost,
  slots: readonly ChildSlot[],
  random: Random,
): Budget[] | undefined {
  if (slots.length === 0) return [];
  const isUnconstrained = Number.isNaN(budget.size) && Number.isNaN(budget.navigations);
  if (isUnconstrained && budget.depth === 0 && budget.logicalOperators === 0) return [budget, budget, budget];
  const childBudgets = slots.map((): Budget => ({
    size: 0,
    quantifiers: 0,
    navigations: 0,
    logicalOperators: 0,
    depth: 0,
  }));
  const distributeMeasure = (
    measure: keyof Cost,
    amount: number,
    getWeight: (slot: ChildSlot, index: number) => number,
  ): boolean => {
    if (Number.isNaN(amount)) for (const childBudget of childBudgets) childBudget[measure] = UNCONSTRAINED;
    if (!(amount > 0)) return !(amount < 0);
    const weights = slots.map(getWeight);
    if (!weights.some((weight) => weight > 0)) return false;
    for (let remaining = amount; remaining > 0; remaining--) childBudgets[random.pickWeightedIndex(weights)][measure]++;
    return true;
  };

  if (budget.depth > 0) {
    const getAvailableDepth = ({ isIteratorBody }: ChildSlot): number => budget.depth - (isIteratorBody ? 1 : 0);
    const deepestIndex = random.pickWeightedIndex(
      slots.map(({ kind, isIteratorBody }) => ALLOCATION_WEIGHTS[kind] ** 2 * (isIteratorBody ? 4 : 1)),
    );
    childBudgets[deepestIndex].depth = getAvailableDepth(slots[deepestIndex]);
    const getQuantifierWeight = (slot: ChildSlot, index: number): number =>
      Number(slot.kind === 'condition' ? getAvailableDepth(slot) > 0 : childBudgets[index].depth > 1);
    if (!distributeMeasure('quantifiers', budget.quantifiers - cost.quantifiers, getQuantifierWeight)) return undefined;
    childBudgets.forEach((childBudget, index) => {
      const maxDepth = Math.min(childBudget.quantifiers, getAvailableDepth(slots[index]));
      if (index !== deepestIndex && maxDepth > 0) childBudget.depth = random.nextIntInRange(1, maxDepth);
    });
  }
  const getOperatorWeight = ({ kind }: ChildSlot, index: number): number =>
    Number(kind === 'condition' || childBudgets[index].depth > 0);
  let operatorCount = budget.logicalOperators - cost.logicalOperators;
  // If a subexpression must have more quantifiers than nesting levels, each surplus quantifier needs a logical operator
  // to connect it, as in `xs->forAll(...) and ys->exists(...)`. Allot these operators first, then distribute the
  // remaining `operatorCount` at random.
  for (const childBudget of childBudgets)
    operatorCount -= childBudget.logicalOperators = Math.max(
      0,
      Math.min(operatorCount, childBudget.quantifiers - childBudget.depth),
    );
  if (!distributeMeasure('logicalOperators', operatorCount, getOperatorWeight)) return undefined;

  const getSizeWeight = ({ kind }: ChildSlot, index: number): number => {
    const { quantifiers, logicalOperators, depth } = childBudgets[index];
    return ALLOCATION_WEIGHTS[kind] + 5 * (Math.max(quantifiers, depth) + logicalOperators);
  };
  if (!distributeMeasure('navigations', budget.navigations - cost.navigations, getSizeWeight)) return undefined;
  let remainingSize = budget.size - cost.size;
  childBudgets.forEach(
    (childBudget, index) => (remainingSize -= childBudget.size = computeMinSize(childBudget, slots[index].kind)),
  );
  return distributeMeasure('size', remainingSize, getSizeWeight) ? childBudgets : undefined;
}

/** The approximate number of nodes that each iterator or logical operator adds to a constraint, with its operands. */
const NODES_PER_PART = 6;

/**
 * Picks the node count, depth and operator counts of one constraint at random, within the ranges that the user
 * requested. Returns `undefined` if no expression can have the picked combination.
 */
export function chooseBudget(
  { size: sizeRange, ...ranges }: GeneratorOptions['ranges'],
  random: Random,
): Budget | undefined {
  const size = sizeRange ? random.nextIntInRange(...sizeRange) : UNCONSTRAINED;
  const pickFromRange = (range: Range | undefined): number | undefined => range && random.nextIntInRange(...range);
  const navigations = pickFromRange(ranges.navigations) ?? UNCONSTRAINED;
  const partCount = Math.floor(
    sizeRange ? (size - 2) / NODES_PER_PART : Math.max(random.nextInt(5), navigations / 2 || 0),
  );

  let depth = pickFromRange(ranges.depth);
  let logicalOperators = pickFromRange(ranges.logicalOperators);
  const sparePartCount = Math.max(0, partCount - (logicalOperators ?? 0));
  const defaultQuantifiers = Math.max(
    random.nextIntInRange(0, Math.ceil(sparePartCount / 2)),
    (depth ?? 0) - random.nextInt(2),
  );
  const quantifiers = pickFromRange(ranges.quantifiers) ?? (depth === 0 ? 0 : defaultQuantifiers);
  depth ??=
    Math.min(quantifiers, random.nextIntInRange(1, 3)) +
    Number(quantifiers < 2 && partCount > 0 && random.nextBoolean(0.3));
  // At most `depth` quantifiers can be nested in one chain. Each further one needs a logical operator to connect it, as
  // in `xs->forAll(...) and ys->exists(...)`.
  logicalOperators ??= Math.max(0, quantifiers - depth, partCount - Math.max(quantifiers, depth) - random.nextInt(2));

  const budget = { size, quantifiers, navigations, logicalOperators, depth };
  return (quantifiers > 0 && depth === 0) || size < computeMinSize(budget) ? undefined : budget;
}
