// OCL does not specify the order of a Set or Bag, and ordering by object id would give isomorphic states different
// results. So the model checker reruns each operation call or invariant for every iteration order that could affect its
// result.
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { LIMITS } from '../../../../metamodel/support/limits.js';
import type { Value } from '../../../../metamodel/values.js';
import { serializeKey } from '../../../ocl/runtime/equality.js';
import { throwOclError } from '../../../ocl/runtime/errors.js';

/**
 * A backtracking point in the enumeration of all iteration orders of an OCL Set. `count` elements could be iterated
 * next, and the order being tried takes the one at `index`.
 */
interface Choice {
  index: number;
  readonly count: number;
}

/**
 * Enumerates the iteration orders of Sets depth first, by re-executing the code that reads them: `do task(); while
 * (chooser.advance(name))`. A run fixes the relative order of two elements only when the task needs it, and uses that
 * order for every Set that contains both.
 */
export class OrderChooser {
  private readonly choices: Choice[] = [];
  private nextChoiceIndex = 0;
  private runCount = 0;
  /**
   * The partial order chosen so far in the current run: maps each Set element to the elements that precede it. Elements
   * are represented by their `serializeKey` strings.
   */
  private readonly predecessors = new Map<string, string[]>();

  /**
   * Whether the current run has iterated a Set with more than one possible order, so that its result may depend on the
   * order.
   */
  get hasChosen(): boolean {
    return this.choices.length > 0;
  }

  /**
   * The model checker reruns an operation call or invariant once for each iteration order of the Sets that it reads.
   * This method forgets which orders have been tried, so that the next run starts again with the first.
   */
  reset(): void {
    if (this.choices.length === 0) return;
    this.choices.length = this.nextChoiceIndex = this.runCount = 0;
    this.predecessors.clear();
  }

  /**
   * Selects the next untried iteration order of Set elements, which the next evaluation of the same operation or
   * invariant will use. Returns false if every order has been tried. `taskName` names that operation or invariant in
   * the error thrown if there are too many orders.
   */
  advance(taskName: string): boolean {
    const { choices } = this;
    if (choices.length === 0) return false;
    while (choices.length > 0 && ++choices.at(-1)!.index === choices.at(-1)!.count) choices.pop();
    this.predecessors.clear();
    this.nextChoiceIndex = 0;
    this.runCount = choices.length > 0 ? this.runCount + 1 : 0;
    if (this.runCount >= LIMITS.setOrders) {
      throwOclError(
        `${taskName} may depend on the order of a Set, and has more than ${LIMITS.setOrders} orders to try. Use sortedBy with a unique key.`,
      );
    }
    return choices.length > 0;
  }

  /**
   * Returns the first `count` of `items`, the elements of a Set or Bag, in the iteration order that is currently being
   * tried. Equal items stay adjacent.
   */
  orderItems(items: readonly Value[], count: number = items.length): readonly Value[] {
    if (items.length < 2) return items;
    const remaining = new Map<string, Value[]>();
    for (const item of items) getOrCompute(remaining, serializeKey(item), () => []).push(item);
    const ordered: Value[] = [];
    while (ordered.length < count) {
      const key = this.chooseMinimum(remaining);
      ordered.push(...remaining.get(key)!);
      remaining.delete(key);
    }
    return ordered.slice(0, count);
  }

  /**
   * Chooses the next element in the iteration order being tried for a Set or Bag, and returns its key in `elements`,
   * the remaining elements. To stay consistent with earlier choices, it considers only keys that no remaining key is
   * known to precede, and records in `predecessors` that the chosen one precedes the other candidates.
   */
  private chooseMinimum(elements: ReadonlyMap<string, unknown>): string {
    const keys = [...elements.keys()];
    const candidates = keys.filter((key) => !this.hasPredecessorIn(key, elements));
    if (candidates.length === 1) return candidates[0];
    const choice = (this.choices[this.nextChoiceIndex++] ??= { index: 0, count: candidates.length });
    const minimum = candidates[choice.index];
    for (const key of candidates) if (key !== minimum) getOrCompute(this.predecessors, key, () => []).push(minimum);
    return minimum;
  }

  private hasPredecessorIn(key: string, elements: ReadonlyMap<string, unknown>): boolean {
    const reached = new Set(this.predecessors.get(key));
    for (const predecessor of reached) {
      if (elements.has(predecessor)) return true;
      for (const next of this.predecessors.get(predecessor) ?? []) reached.add(next);
    }
    return false;
  }
}
