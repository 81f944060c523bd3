// Builds symbolic OCL collections: lists of items, each with a literal that says whether the item is present.
import { isOrdered, isUnique } from '../../../../metamodel/types.js';
import { FALSE, not, type Lit } from '../logic/circuit.js';
import { areAllOneHot, encodeEqual, encodeIncludes, encodeMatches, getStaticKind } from './equality.js';
import { mergeTerms, tabulateItems } from './merge.js';
import { countTrueLits, encodeLessThan, sortCases, toOneHot } from './numbers.js';
import { isSymbolic } from './smt-terms.js';
import {
  Atom,
  createCollection,
  createConstant,
  getCaseKey,
  getConditions,
  getDefinedCases,
  isConstant,
  encodeIsValue,
  throwUnsupportedRange,
  UntranslatableError,
  type CollectionTerm,
  type GuardedTerm,
  type Term,
  type TermCircuit,
} from './term.js';

/**
 * Returns the symbolic value `term` as a `CollectionTerm`; it must be a collection, null or invalid. Throws
 * `UntranslatableError` if it can be anything else.
 */
export function toCollection(circuit: TermCircuit, term: Term): CollectionTerm {
  if (term.form === 'collection')
    return term.items.some(({ value }) => value.form === 'range') ? throwUnsupportedRange() : term;
  if (term.form !== 'oneHot' || getDefinedCases(circuit, term).length > 0)
    throw new UntranslatableError('this value as a collection');
  return {
    ...createCollection(circuit, 'Set', []),
    invalid: encodeIsValue(term, undefined),
    isNull: encodeIsValue(term, null),
  };
}

/** Keeps only the first occurrence of each value. */
function removeDuplicates(circuit: TermCircuit, items: readonly GuardedTerm[]): GuardedTerm[] {
  if (!areAllOneHot(items)) {
    return items.map(({ when, value }, index) => ({
      value,
      when: circuit.and(when, not(circuit.orAll(encodeMatches(circuit, items.slice(0, index), value)))),
    }));
  }
  const seen = new Map<unknown, Lit>();
  return items.map(({ when, value }) => {
    const duplicates = toOneHot(circuit, value).cases.map((entry) => {
      const key = getCaseKey(entry.value);
      const seenBefore = seen.get(key) ?? FALSE;
      seen.set(key, circuit.or(seenBefore, circuit.and(when, entry.when)));
      return circuit.and(entry.when, seenBefore);
    });
    return { value, when: circuit.and(when, not(circuit.orAll(duplicates))) };
  });
}

/** Builds a symbolic collection of `kind` from `items`, removing duplicates for a Set or OrderedSet. */
export function buildCollection(
  circuit: TermCircuit,
  kind: CollectionTerm['kind'],
  items: readonly GuardedTerm[],
  hasUnknownOrder?: boolean,
): CollectionTerm {
  if (!isUnique(kind)) return createCollection(circuit, kind, items, hasUnknownOrder);
  const mayReorder = (kind === 'Set' || hasUnknownOrder) && areAllOneHot(items);
  return createCollection(
    circuit,
    kind,
    mayReorder ? tabulateItems(circuit, items) : removeDuplicates(circuit, items),
    hasUnknownOrder,
  );
}

/**
 * Up to this many items may be sorted with `sortByRank`, which compares every pair of items. Longer lists are sorted by
 * enumerating the possible values of each sort key. That is impossible if a key is an SMT term, so `sortByRank` is then
 * used regardless of this limit.
 */
const MAX_RANKED_ITEMS = 16;

const isRankSortable = (key: Term, keyCount: number): boolean =>
  isSymbolic(key) || (key.form === 'bitVector' && keyCount <= MAX_RANKED_ITEMS);

/** Sorts `items` stably by ascending `keys`. */
export function sortByKeys(circuit: TermCircuit, items: readonly GuardedTerm[], keys: readonly Term[]): GuardedTerm[] {
  // Prefer `sortByRank`, which compares keys pairwise, if a key is not constant. The other method, at the end of this
  // function, emits one copy of an item for each possible value of its key, so nested sorts would multiply the item
  // count.
  const wouldGrow = keys.length <= MAX_RANKED_ITEMS && areAllOneHot(items) && !keys.every(isConstant);
  if (wouldGrow || keys.some((key) => isRankSortable(key, keys.length))) return sortByRank(circuit, items, keys);
  const keyedItems = items.flatMap((item, index) =>
    toOneHot(circuit, keys[index]).cases.map((key) => ({ ...key, item })),
  );
  return sortCases(keyedItems.filter(({ value }) => value !== undefined)).map(({ when, value, item }) => ({
    when: circuit.and(item.when, when),
    value: keys[items.indexOf(item)] === item.value ? createConstant(value) : item.value,
  }));
}

/**
 * Sorts without enumerating the values of `keys`. An item's position is the number of items that sort before it.
 */
function sortByRank(circuit: TermCircuit, items: readonly GuardedTerm[], keys: readonly Term[]): GuardedTerm[] {
  const encodeKeyLessThan = (a: Term, b: Term): Lit =>
    circuit.and(not(encodeIsValue(b, null)), circuit.or(encodeIsValue(a, null), encodeLessThan(circuit, a, b)));
  const present = items.map(({ when }, index) => circuit.and(when, not(encodeIsValue(keys[index], undefined))));
  const ranks = keys.map((key, index) => {
    const encodeSortedBefore = (other: Term, otherIndex: number): Lit =>
      otherIndex === index
        ? FALSE
        : circuit.and(
            present[otherIndex],
            otherIndex < index ? not(encodeKeyLessThan(key, other)) : encodeKeyLessThan(other, key),
          );
    return countTrueLits(circuit, keys.map(encodeSortedBefore));
  });
  return items.map((_, rank) => {
    const options = items.map(({ value }, index) => ({
      when: circuit.and(present[index], encodeEqual(circuit, ranks[index], createConstant(rank))),
      value,
    }));
    const when = circuit.orAll(getConditions(options));
    return { when, value: mergeTerms(circuit, [...options, { when: not(when), value: createConstant(null) }]) };
  });
}

/**
 * The finder assumes an order of classes when it sorts objects of different classes. Returns whether that affects
 * `values`: they may be objects of several classes, not all from the input state. If so, adds those classes to
 * `circuit.orderedClasses`, so that the search can try other class orders.
 */
function recordOrderedClasses(circuit: TermCircuit, values: readonly Term[]): boolean {
  const atoms = values
    .flatMap((term) => (term.form === 'oneHot' ? term.cases.map(({ value }) => value) : []))
    .filter((value) => value instanceof Atom);
  const classes = new Set(atoms.map(({ type }) => type));
  if (classes.size < 2 || atoms.every(({ fixedObject }) => fixedObject !== undefined)) return false;
  for (const type of classes) circuit.orderedClasses.add(type);
  return true;
}

/**
 * Prepares `source` for conversion to a collection of `kind`. If `kind` is ordered and `source` is not, as in
 * `Set->asSequence()`, sorts the items as the OCL evaluator would, or sets `hasUnknownOrder` if that is impossible.
 */
export function prepareOrder(
  circuit: TermCircuit,
  kind: CollectionTerm['kind'],
  source: CollectionTerm,
): CollectionTerm {
  if (!isOrdered(kind)) return { ...source, hasUnknownOrder: false };
  if (isOrdered(source.kind) || source.items.length < 2) return source;
  const values = source.items.map(({ value }) => value);
  const canBeSorted = values.every((value) => value.form === 'oneHot' || isRankSortable(value, values.length));
  const isOrderUnknown = recordOrderedClasses(circuit, values) && circuit.isClassOrderUnknown;
  if (source.kind === 'Collection' || !canBeSorted || isOrderUnknown) return { ...source, hasUnknownOrder: true };
  return {
    ...source,
    items:
      source.kind === 'Set' && areAllOneHot(source.items)
        ? tabulateItems(circuit, source.items)
        : sortByKeys(circuit, source.items, values),
    hasUnknownOrder: false,
  };
}

/** Concatenates the elements of `sources` into a collection of `kind`. */
export function concatenateCollections(
  circuit: TermCircuit,
  kind: CollectionTerm['kind'],
  sources: readonly CollectionTerm[],
): CollectionTerm {
  const prepared = sources.map((source) => prepareOrder(circuit, kind, source));
  const [items, hasUnknownOrder] = [
    prepared.flatMap((source) => source.items),
    prepared.some((source) => source.hasUnknownOrder),
  ];
  return sources.length === 1 && isUnique(sources[0].kind)
    ? createCollection(circuit, kind, items, hasUnknownOrder)
    : buildCollection(circuit, kind, items, hasUnknownOrder);
}

export function filterCollection(
  circuit: TermCircuit,
  source: CollectionTerm,
  predicate: (value: Term, index: number) => Lit,
): CollectionTerm {
  const items = source.items.map(({ when, value }, index) => ({
    when: circuit.and(when, predicate(value, index)),
    value,
  }));
  return createCollection(circuit, source.kind, items, source.hasUnknownOrder);
}

export function subtractCollection(
  circuit: TermCircuit,
  source: CollectionTerm,
  excluded: CollectionTerm,
): CollectionTerm {
  return filterCollection(circuit, source, (value) => not(encodeIncludes(circuit, excluded.items, value)));
}

/** Replaces each non-null nested collection with its elements, to a depth of `levels`. */
export function flattenCollection(circuit: TermCircuit, source: CollectionTerm, levels: number): CollectionTerm {
  const pieces = source.items.flatMap(({ when, value }): CollectionTerm[] => {
    if (value.form !== 'collection' || levels === 0) return [createCollection(circuit, 'Sequence', [{ when, value }])];
    const inner = flattenCollection(
      circuit,
      { ...prepareOrder(circuit, source.kind, value), kind: isOrdered(source.kind) ? 'Sequence' : 'Bag' },
      levels - 1,
    );
    const nullItem = createCollection(circuit, 'Sequence', [
      { when: circuit.and(when, value.isNull), value: createConstant(null) },
    ]);
    return [filterCollection(circuit, inner, () => circuit.and(when, not(value.isNull))), nullItem];
  });
  const kind = source.kind === 'Collection' ? getStaticKind(source) : source.kind;
  return buildCollection(
    circuit,
    kind,
    pieces.flatMap(({ items }) => items),
    source.hasUnknownOrder || pieces.some(({ hasUnknownOrder }) => hasUnknownOrder),
  );
}
