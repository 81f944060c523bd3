// Encodes equality, collection membership and all-different constraints on symbolic OCL values as circuits.
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { isOrdered } from '../../../../metamodel/types.js';
import { Tuple } from '../../../../metamodel/values.js';
import { encodeVectorEqual } from '../logic/bit-vectors.js';
import { encodeAtMostOne } from '../logic/cardinality.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import { flattenCases } from './merge.js';
import { countTrueLits, encodeLessThan, isIntegerTerm, toOneHot, toVectorTerm } from './numbers.js';
import { compactItems } from './sequences.js';
import { encodeSymbolicEqual, isSymbolic } from './smt-terms.js';
import {
  DEFINED,
  enumerateCombinations,
  getCaseKey,
  getDefinedCases,
  groupConditionsByValue,
  encodeIsUndefined,
  encodeIsValue,
  mergeCasesByValue,
  throwUnsupportedRange,
  UntranslatableError,
  type Case,
  type CollectionTerm,
  type GuardedTerm,
  type OneHotTerm,
  type Term,
  type TupleTerm,
  type TermCircuit,
} from './term.js';

/**
 * An all-different constraint on n tuples is encoded by enumerating each tuple's possible values if there are at most
 * `PAIR_COST * n^2` in total, and otherwise by comparing the tuples pairwise. It approximates the ratio of gates per
 * comparison to gates per enumerated value.
 */
const PAIR_COST = 4;

const valueTableCache = new WeakMap<readonly (Case | GuardedTerm)[], Map<unknown, Lit>>();

function getValueTable(
  circuit: TermCircuit,
  source: readonly (Case | GuardedTerm)[],
  getCases: () => readonly Case[],
): Map<unknown, Lit> {
  return getOrCompute(
    valueTableCache,
    source,
    () => new Map(mergeCasesByValue(circuit, getCases()).map(({ when, value }) => [getCaseKey(value), when])),
  );
}

function encodeTableMembership(circuit: TermCircuit, table: ReadonlyMap<unknown, Lit>, cases: readonly Case[]): Lit {
  return circuit.orAll(cases.map(({ when, value }) => circuit.and(when, table.get(getCaseKey(value)) ?? FALSE)));
}

export const areAllOneHot = (items: readonly GuardedTerm[]): boolean =>
  items.every(({ value }) => value.form === 'oneHot');

/** Encodes `a = b`. The result is meaningful only if neither is invalid. */
export function encodeEqual(circuit: TermCircuit, a: Term, b: Term): Lit {
  if (a.form === 'range' || b.form === 'range') throwUnsupportedRange();
  if (a === b) return TRUE;
  if (a.form === 'oneHot' && b.form === 'oneHot') {
    const [shorter, longer] = a.cases.length < b.cases.length ? [a.cases, b.cases] : [b.cases, a.cases];
    return encodeTableMembership(
      circuit,
      getValueTable(circuit, longer, () => longer),
      shorter,
    );
  }
  const areDefined = not(circuit.or(encodeIsUndefined(circuit, a), encodeIsUndefined(circuit, b)));
  return circuit.or(
    circuit.and(encodeIsValue(a, null), encodeIsValue(b, null)),
    areDefined === FALSE ? FALSE : circuit.and(areDefined, encodeDefinedEqual(circuit, a, b)),
  );
}

function encodeDefinedEqual(circuit: TermCircuit, a: Term, b: Term): Lit {
  if (a.form === 'collection' || b.form === 'collection')
    return a.form === 'collection' && b.form === 'collection' ? encodeCollectionsEqual(circuit, a, b) : FALSE;
  if (a.form === 'tuple' || b.form === 'tuple') {
    if (a.form !== 'tuple' || b.form !== 'tuple' || a.names.join() !== b.names.join()) return FALSE;
    // First compare the tuple parts whose possible values are enumerated (`oneHot`). They often fold to `FALSE`, and
    // then the costlier parts need no gates.
    const simpleFirst = [...a.parts.keys()].sort(
      (x, y) => Number(a.parts[x].form !== 'oneHot') - Number(a.parts[y].form !== 'oneHot'),
    );
    return simpleFirst.reduce(
      (allEqual, index) =>
        allEqual === FALSE ? FALSE : circuit.and(allEqual, encodeEqual(circuit, a.parts[index], b.parts[index])),
      TRUE,
    );
  }
  if (isSymbolic(a)) return encodeSymbolicEqual(circuit, a, b);
  if (isSymbolic(b)) return encodeSymbolicEqual(circuit, b, a);
  if (isIntegerTerm(a) && isIntegerTerm(b))
    return encodeVectorEqual(circuit, toVectorTerm(circuit, a).vector, toVectorTerm(circuit, b).vector);
  return encodeEqual(circuit, toOneHot(circuit, a), toOneHot(circuit, b));
}

function encodeCollectionsEqual(circuit: TermCircuit, a: CollectionTerm, b: CollectionTerm): Lit {
  if (getStaticKind(a) !== getStaticKind(b)) return FALSE;
  if (isOrdered(a.kind)) {
    const [first, second] = [compactItems(circuit, a), compactItems(circuit, b)];
    const encodeEqualAt = (index: number): Lit => {
      const [x, y] = [first.at(index), second.at(index)];
      if (!x || !y) return not((x ?? y)!.when);
      return circuit.and(circuit.iff(x.when, y.when), circuit.implies(x.when, encodeEqual(circuit, x.value, y.value)));
    };
    return circuit.andAll(
      Array.from({ length: Math.max(first.length, second.length) }, (_, index) => encodeEqualAt(index)),
    );
  }
  if (a.kind === 'Set') return circuit.and(encodeIncludesAll(circuit, a, b), encodeIncludesAll(circuit, b, a));
  const encodeSameCount = (value: Term): Lit =>
    encodeEqual(circuit, countOccurrences(circuit, a.items, value), countOccurrences(circuit, b.items, value));
  return circuit.andAll(
    [...a.items, ...b.items].map(({ when, value }) => circuit.implies(when, encodeSameCount(value))),
  );
}

export function getStaticKind({ kind }: CollectionTerm): Exclude<CollectionTerm['kind'], 'Collection'> {
  if (kind === 'Collection')
    throw new UntranslatableError('this operation on a collection whose kind depends on the state');
  return kind;
}

export function encodeMatches(circuit: TermCircuit, items: readonly GuardedTerm[], element: Term): Lit[] {
  return items.map(({ when, value }) => circuit.and(when, encodeEqual(circuit, value, element)));
}

export function countOccurrences(circuit: TermCircuit, items: readonly GuardedTerm[], element: Term): Term {
  return countTrueLits(circuit, encodeMatches(circuit, items, element));
}

function encodeItemContains(circuit: TermCircuit, item: Term, element: Term): Lit {
  if (item.form !== 'range') return encodeEqual(circuit, item, element);
  if (!isIntegerTerm(element) && !(isSymbolic(element) && element.smtTerm.sort === 'Int')) throwUnsupportedRange();
  return not(
    circuit.orAll([
      encodeIsUndefined(circuit, element),
      encodeLessThan(circuit, element, item.first),
      encodeLessThan(circuit, item.last, element),
    ]),
  );
}

export function encodeIncludes(circuit: TermCircuit, items: readonly GuardedTerm[], element: Term): Lit {
  if (element.form !== 'oneHot' || !(valueTableCache.has(items) || areAllOneHot(items))) {
    return circuit.orAll(
      items.map(({ when, value }) => circuit.and(when, encodeItemContains(circuit, value, element))),
    );
  }
  return encodeTableMembership(
    circuit,
    getValueTable(circuit, items, () => flattenCases(circuit, items)),
    element.cases,
  );
}

export function encodeIncludesAll(circuit: TermCircuit, superset: CollectionTerm, subset: CollectionTerm): Lit {
  return circuit.andAll(
    subset.items.map(({ when, value }) => circuit.implies(when, encodeIncludes(circuit, superset.items, value))),
  );
}

/**
 * Combines `parts` into one term, a tuple if there are several, so that composite keys can be compared for equality.
 */
export function createKeyTerm(parts: readonly Term[]): Term {
  return parts.length === 1
    ? parts[0]
    : { form: 'tuple', ...DEFINED, names: parts.map((_, index) => `${index}`), parts };
}

/**
 * Replaces each tuple in `items` with a one-hot term: a list of its possible values, each with a SAT literal.
 * Uniqueness of the items can then be encoded per value instead of per pair of items. Returns `items` unchanged if that
 * would cost more than comparing all pairs, or if a tuple part is not itself one-hot.
 */
function flattenTuples(circuit: TermCircuit, items: readonly GuardedTerm[]): readonly GuardedTerm[] {
  const countCombinations = (term: Term): number =>
    term.form === 'tuple' && encodeIsUndefined(circuit, term) === FALSE
      ? term.parts.reduce((count, part) => count * (part.form === 'oneHot' ? part.cases.length : Infinity), 1)
      : Infinity;
  const combinationCount = items.reduce((sum, { value }) => sum + countCombinations(value), 0);
  if (combinationCount > PAIR_COST * items.length ** 2) return items;
  return items.map(({ when, value }) => {
    const { names, parts } = value as TupleTerm;
    const combinations = enumerateCombinations(
      circuit,
      parts.map((part) => (part as OneHotTerm).cases),
    );
    const cases = combinations.map((entry) => ({
      when: entry.when,
      value: new Tuple(
        names,
        entry.value.map((part) => part ?? null),
      ),
    }));
    return { when, value: { form: 'oneHot', cases } };
  });
}

export function encodeAllDifferent(circuit: TermCircuit, allItems: readonly GuardedTerm[]): Lit {
  const items = flattenTuples(circuit, allItems);
  const hasEnoughValues = encodePigeonholeBound(circuit, items);
  if (hasEnoughValues === FALSE) return FALSE;
  const constraints = areAllOneHot(items)
    ? [...groupConditionsByValue(circuit, flattenCases(circuit, items))].map(({ conditions }) =>
        encodeAtMostOne(circuit, conditions),
      )
    : items.map(({ when, value }, index) =>
        not(circuit.and(when, circuit.orAll(encodeMatches(circuit, items.slice(0, index), value)))),
      );
  return circuit.andAll([hasEnoughValues, ...constraints]);
}

/**
 * Returns a redundant pigeonhole constraint for "all `items` differ", which a SAT solver would take exponential time to
 * derive: if the items that are always present outnumber their possible defined values, the surplus items are null or
 * invalid.
 */
function encodePigeonholeBound(circuit: TermCircuit, items: readonly GuardedTerm[]): Lit {
  const terms = items.filter(({ when }) => circuit.simplifyLit(when) === TRUE).map(({ value }) => value);
  const valueCount = countPossibleValues(circuit, terms);
  if (valueCount >= terms.length) return TRUE;
  const undefinedLits = terms.map((term) => encodeIsUndefined(circuit, term));
  const mayBeInvalid = terms.some((term) => circuit.simplifyLit(encodeIsValue(term, undefined)) !== FALSE);
  return terms.length - valueCount > 1 && !mayBeInvalid ? FALSE : circuit.orAll(undefinedLits);
}

/** Returns an upper bound on the number of different defined values of `terms`. */
function countPossibleValues(circuit: TermCircuit, terms: readonly Term[]): number {
  if (terms.every((term) => term.form === 'oneHot'))
    return new Set(terms.flatMap((term) => getDefinedCases(circuit, term).map(({ value }) => getCaseKey(value)))).size;
  if (!terms.every((term) => term.form === 'bitVector')) return Infinity;
  const { min, max } = terms
    .map(({ vector }) => ({ min: vector.min, max: vector.max }))
    .reduce((a, b) => ({ min: a.min < b.min ? a.min : b.min, max: a.max > b.max ? a.max : b.max }));
  return Number(max - min) + 1;
}
