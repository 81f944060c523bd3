// Limits how much the index rewrites may enlarge one expression. Such a rewrite copies subexpressions, and each copy is
// optimized in turn, so without a limit the generated code would grow exponentially with the depth of nested searches.
import type { Expr } from '../type-checker/typed-tree.js';
import { countNodes, MAX_INLINED_SIZE } from './expression-trees.js';

/** The number of nodes that rewrites may add for each node of the expression, beyond a constant allowance. */
const GROWTH_FACTOR = 8;

/** The number of nodes that rewrites may still add to the expression `root`. */
export class GrowthBudget {
  private remainingNodeCount: number;

  constructor(root: Expr) {
    this.remainingNodeCount = 4 * MAX_INLINED_SIZE + GROWTH_FACTOR * countNodes(root);
  }

  /**
   * Returns `rewritten` and deducts the nodes that it has more than `original` from the budget. Returns `undefined` if
   * they exceed the budget, or if `rewritten` is `undefined`.
   */
  acceptRewrite(original: Expr, rewritten: Expr | undefined): Expr | undefined {
    if (!rewritten) return undefined;
    const addedNodeCount = countNodes(rewritten) - countNodes(original);
    if (addedNodeCount > this.remainingNodeCount) return undefined;
    this.remainingNodeCount -= addedNodeCount;
    return rewritten;
  }
}
