// Operations on symbolic OCL collections that depend on element order.
import { encodeFirstTrue } from '../logic/cardinality.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import { mergeTerms } from './merge.js';
import {
  createConstant,
  getConditions,
  UntranslatableError,
  type CollectionTerm,
  type GuardedTerm,
  type Term,
  type TermCircuit,
} from './term.js';

/**
 * Returns the items of a symbolic collection for an operation such as `first` or `at`. Sets `circuit.dependsOnOrder`,
 * so that an unsatisfiable search is retried with other orders of the elements of collections. Throws
 * `UntranslatableError` if the encoding does not model the order of the items (`hasUnknownOrder`), as for a `closure`.
 */
export function getOrderedItems(
  circuit: TermCircuit,
  { items, hasUnknownOrder }: CollectionTerm,
): readonly GuardedTerm[] {
  if (items.length < 2) return items;
  if (hasUnknownOrder)
    throw new UntranslatableError(
      "an operation that depends on the order of a 'closure', or of a Set or Bag of compound values",
    );
  circuit.dependsOnOrder = true;
  return items;
}

/**
 * Returns the first of `items` whose `when` literal is true. If there is none, the result is invalid (null in an OCL
 * dialect without invalid).
 */
export function getFirstItem(circuit: TermCircuit, items: readonly GuardedTerm[]): Term {
  const conditions = getConditions(items);
  const options = encodeFirstTrue(circuit, conditions).map((when, index) => ({ when, value: items[index].value }));
  return mergeTerms(circuit, [
    ...options,
    { when: not(circuit.orAll(conditions)), value: createConstant(circuit.failureValue) },
  ]);
}

/**
 * Returns the first element of `source`. If its order is unknown, the solver may choose any element. This
 * over-approximation loses no instance, and the evaluator rejects solutions that depend on a wrong choice.
 */
export function getFirstElement(circuit: TermCircuit, source: CollectionTerm): Term {
  if (!source.hasUnknownOrder) return getFirstItem(circuit, getOrderedItems(circuit, source));
  const arbitraryChoices = source.items
    .slice(1)
    .map(({ when, value }) => ({ when: circuit.and(when, circuit.createVariable()), value }));
  return getFirstItem(circuit, [...arbitraryChoices, ...source.items]);
}

const compactionCache = new WeakMap<readonly GuardedTerm[], GuardedTerm[]>();

/**
 * Returns the items of `source` without gaps, for access by index: item i of the result is the i-th element that is
 * present, and is itself present if the collection has more than i elements.
 */
export function compactItems(circuit: TermCircuit, source: CollectionTerm): readonly GuardedTerm[] {
  const items = getOrderedItems(circuit, source);
  if (items.every(({ when }) => when === TRUE)) return items;
  if (!compactionCache.has(items)) {
    const candidates = items.map((): GuardedTerm[] => []);
    let precedingCounts: Lit[] = [TRUE];
    for (const { when, value } of items) {
      precedingCounts.forEach((count, index) => candidates[index].push({ when: circuit.and(when, count), value }));
      precedingCounts = [...precedingCounts, FALSE].map((count, index) =>
        circuit.ifThenElse(when, precedingCounts[index - 1] ?? FALSE, count),
      );
    }
    const slots = candidates.map((options) => ({
      when: circuit.orAll(getConditions(options)),
      value: mergeTerms(circuit, options),
    }));
    compactionCache.set(
      items,
      slots.filter(({ when }) => when !== FALSE),
    );
  }
  return compactionCache.get(items)!;
}
