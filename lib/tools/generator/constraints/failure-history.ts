// Lowers the selection weight of a grammar production in situations where it keeps failing, such as reading an Integer
// attribute when no class in scope has one. Without this, the random expression generator spends more than half of its
// steps on backtracking.
import { mixHash } from '../../../../metamodel/support/hash.js';

const TABLE_SIZE = 1 << 18;
const DECAY_PER_FAILURE = 0.5;
const MIN_WEIGHT_FACTOR = 0.01;

/**
 * A hash table from a grammar production and the context in which it is tried to a factor for its selection weight.
 * Each failure lowers the factor. Collisions are not handled, because they only change how often a production is tried.
 */
export class FailureHistory {
  private readonly weightFactors = new Float32Array(TABLE_SIZE).fill(1);

  /**
   * Maps `contextHash`, a hash of the position where an expression is to be generated (parent production, required
   * size, classes in scope), to an index `base` in `weightFactors`. The factor that scales the probability of choosing
   * grammar production `i` at that position is at `base + i`.
   */
  getBaseIndex(contextHash: number): number {
    return mixHash(contextHash, 1) & (TABLE_SIZE - 1);
  }

  /**
   * Returns the factor, from `MIN_WEIGHT_FACTOR` to 1, that scales the selection weight of a grammar production.
   * `index` is the production's entry in `weightFactors`. The factor halves each time the production fails to build an
   * expression, and is reset to 1 when it succeeds.
   */
  getWeightFactor(index: number): number {
    return this.weightFactors[index & (TABLE_SIZE - 1)];
  }

  recordOutcome(index: number, hasSucceeded: boolean): void {
    this.weightFactors[index & (TABLE_SIZE - 1)] = hasSucceeded
      ? 1
      : Math.max(MIN_WEIGHT_FACTOR, DECAY_PER_FAILURE * this.getWeightFactor(index));
  }
}
