// Encodes a budget (the size and operator counts that an expression must have) as one mixed-radix number, with a digit
// for each count, for use as a map key. The digit of a count that the user did not specify is always 0.
import type { GeneratorOptions, Range } from '../constraints/specification.js';
import type { Random } from '../random.js';
import type { Rule } from './rule-types.js';

export type PackedBudget = number;

/**
 * The digits of a `PackedBudget`, least significant first. That mixed-radix number encodes the requirements on an
 * expression to generate, such as its number of `quantifiers`. `property` is 1 if the expression must read a property,
 * and `depth` is 1 if it must reach the minimum iterator nesting depth. `size`, its node count, is last, so it needs no
 * upper bound.
 */
const DIGITS = ['property', 'depth', 'quantifiers', 'navigations', 'logicalOperators', 'size'] as const;
const [FIRST_COUNT_DIGIT, SIZE_DIGIT] = [2, DIGITS.length - 1];
/**
 * The minimum number of syntax nodes needed to meet one unit of each requirement on a generated expression, in the
 * order of `DIGITS`: reading a property (0), reaching the nesting depth (0), a quantifier (2), a navigation (1) and a
 * logical operator (1).
 */
const MIN_NODES_PER_UNIT = [0, 0, 2, 1, 1];

export class BudgetCodec {
  private readonly ranges: readonly Range[];
  private readonly digitWeights: number[] = [1];

  constructor(
    private readonly requestedRanges: GeneratorOptions['ranges'],
    mustReadProperty: boolean,
  ) {
    const [property, depth] = [Number(mustReadProperty), Math.sign(requestedRanges.depth?.[0] ?? 0)];
    const ranges = { ...requestedRanges, property: [property, property], depth: [depth, depth] } as const;
    this.ranges = DIGITS.slice(0, SIZE_DIGIT).map((digit) => ranges[digit] ?? [0, 0]);
    for (const [, max] of this.ranges) this.digitWeights.push(this.digitWeights.at(-1)! * (max + 1));
  }

  /**
   * Yields, each encoded as one number, all combinations of operator counts that are within the user's ranges and fit
   * in `size` nodes, smallest counts first.
   */
  *enumerateBudgets(size: number, digit = 0, nodeCount = 0): Generator<PackedBudget> {
    if (digit === SIZE_DIGIT) return yield size * this.digitWeights[SIZE_DIGIT];
    const [min, max] = this.ranges[digit];
    for (let count = min; count <= max && nodeCount + count * MIN_NODES_PER_UNIT[digit] < size; count++) {
      for (const rest of this.enumerateBudgets(size, digit + 1, nodeCount + count * MIN_NODES_PER_UNIT[digit]))
        yield count * this.digitWeights[digit] + rest;
    }
  }

  /**
   * Subtracts the nodes and operators that a grammar rule adds from `budget`, the counts that the whole expression must
   * have. Returns the counts left for the rule's children, or `undefined` if the rule adds too many.
   */
  subtractCost({ cost, depth, readsProperty }: Rule, budget: PackedBudget): PackedBudget | undefined {
    let remaining = budget;
    if (readsProperty) remaining -= this.getDigit(budget, 0);
    if (depth === this.requestedRanges.depth?.[0]) remaining -= this.getDigit(budget, 1) * this.digitWeights[1];
    for (let digit = FIRST_COUNT_DIGIT; digit <= SIZE_DIGIT; digit++) {
      const measure = DIGITS[digit] as keyof typeof cost;
      if (cost[measure] === 0 || (digit < SIZE_DIGIT && !this.requestedRanges[measure])) continue;
      if (cost[measure] > this.getDigit(budget, digit)) return undefined;
      remaining -= cost[measure] * this.digitWeights[digit];
    }
    return remaining;
  }

  /**
   * `budget` encodes how many nodes and operators an expression must have. Enumerates the ways to divide these counts
   * into two parts, each with enough nodes for its operators, and calls `acceptShare` with the first part until it
   * returns true. `random` varies the order.
   */
  searchSplits(budget: PackedBudget, acceptShare: (share: PackedBudget) => boolean, random?: Random): boolean {
    const searchFromDigit = (
      digit: number,
      share: PackedBudget,
      shareNodeCount: number,
      restNodeCount: number,
    ): boolean => {
      const available = this.getDigit(budget, digit);
      const [min, choiceCount] =
        digit === SIZE_DIGIT ? [shareNodeCount, available - shareNodeCount - restNodeCount + 1] : [0, available + 1];
      const start = random && choiceCount > 0 ? random.nextInt(choiceCount) : 0;
      for (let index = 0; index < choiceCount; index++) {
        const count = min + ((start + index) % choiceCount);
        const next = share + count * this.digitWeights[digit];
        if (digit === SIZE_DIGIT) {
          if (acceptShare(next)) return true;
        } else if (
          searchFromDigit(
            digit + 1,
            next,
            shareNodeCount + count * MIN_NODES_PER_UNIT[digit],
            restNodeCount + (available - count) * MIN_NODES_PER_UNIT[digit],
          )
        )
          return true;
      }
      return false;
    };
    return searchFromDigit(0, 0, 0, 0);
  }

  hasEnoughNodes(budget: PackedBudget): boolean {
    return (
      MIN_NODES_PER_UNIT.reduce((sum, nodeCount, digit) => sum + nodeCount * this.getDigit(budget, digit), 0) <=
      this.getDigit(budget, SIZE_DIGIT)
    );
  }

  private getDigit(budget: PackedBudget, digit: number): number {
    return Math.floor(
      (digit === SIZE_DIGIT ? budget : budget % this.digitWeights[digit + 1]) / this.digitWeights[digit],
    );
  }
}
