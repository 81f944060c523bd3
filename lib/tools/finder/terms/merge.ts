// Merges alternative symbolic values, each with the condition under which it applies, into one, as for the branches of
// an `if`.
import { isOrdered, isUnique } from '../../../../metamodel/types.js';
import { selectVector } from '../logic/bit-vectors.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import { isIntegerTerm, sortCases, toOneHot, toVectorTerm } from './numbers.js';
import { isSymbolic, selectSymbolic } from './smt-terms.js';
import {
  Atom,
  createCollection,
  createConstant,
  createOneHot,
  getDefinedCases,
  isConstant,
  encodeIsValue,
  mergeCasesByValue,
  throwUnsupportedRange,
  UntranslatableError,
  type Case,
  type CollectionTerm,
  type GuardedTerm,
  type OneHotTerm,
  type Term,
  type TermCircuit,
  type TupleTerm,
} from './term.js';

/**
 * A multiplexer: returns a symbolic value equal to the element of `allOptions` whose `when` literal is true. Exactly
 * one must be true.
 */
export function mergeTerms(circuit: TermCircuit, allOptions: readonly GuardedTerm[]): Term {
  const options = allOptions.filter(({ when }) => circuit.simplifyLit(when) !== FALSE);
  if (options.length > 0 && options.every(({ value }) => value === options[0].value)) return options[0].value;
  const terms = options.map(({ value }) => value);
  const form = (terms.find(isSymbolic) ?? terms.find((term) => term.form !== 'oneHot'))?.form;
  if (!form || (form === 'bitVector' && !terms.every(isIntegerTerm)))
    return createOneHot(circuit, flattenCases(circuit, options));
  const encodeResultIs = (value: null | undefined): Lit =>
    circuit.orAll(options.map((option) => circuit.and(option.when, encodeIsValue(option.value, value))));
  const definedness = { invalid: encodeResultIs(undefined), isNull: encodeResultIs(null) };
  const defined = options.filter(({ value }) => value.form !== 'oneHot' || getDefinedCases(circuit, value).length > 0);
  if (form === 'range') throwUnsupportedRange();
  if (form === 'symbolic') return { ...selectSymbolic(circuit, defined), ...definedness };
  if (form === 'bitVector') {
    return {
      form,
      ...definedness,
      vector: selectVector(
        circuit,
        defined.map(({ when, value }) => [when, toVectorTerm(circuit, value).vector]),
      ),
    };
  }
  if (defined.some(({ value }) => value.form !== form))
    throw new UntranslatableError('a choice between values of different types');
  return {
    ...(form === 'collection'
      ? mergeCollections(circuit, defined as Case<CollectionTerm>[])
      : mergeTuples(circuit, defined as Case<TupleTerm>[])),
    ...definedness,
  };
}

export function buildIfThenElse(circuit: TermCircuit, condition: Lit, then: Term, otherwise: Term): Term {
  return mergeTerms(circuit, [
    { when: condition, value: then },
    { when: not(condition), value: otherwise },
  ]);
}

/**
 * Returns every concrete value that each of the symbolic `items` can have, with the condition that the item is present
 * and has that value.
 */
export function flattenCases(circuit: TermCircuit, items: readonly GuardedTerm[]): Case[] {
  return items.flatMap((item) => restrictCases(circuit, item.when, toOneHot(circuit, item.value).cases));
}

export function restrictCases<T>(circuit: TermCircuit, condition: Lit, cases: readonly Case<T>[]): readonly Case<T>[] {
  return condition === TRUE ? cases : cases.map(({ when, value }) => ({ when: circuit.and(condition, when), value }));
}

/**
 * Rewrites symbolic collection `items` as one constant item per distinct value that they can have, in ascending order.
 * Each is present if some original item is present and has that value.
 */
export function tabulateItems(circuit: TermCircuit, items: readonly GuardedTerm[]): GuardedTerm[] {
  const cases = mergeCasesByValue(circuit, flattenCases(circuit, items)).filter(({ value }) => value !== undefined);
  return sortCases(cases).map(({ when, value }) => ({ when, value: createConstant(value) }));
}

function mergeTuples(circuit: TermCircuit, options: readonly Case<TupleTerm>[]): TupleTerm {
  const [{ value: first }] = options;
  if (options.some(({ value }) => value.names.join() !== first.names.join())) {
    throw new UntranslatableError('a choice between tuples of different types');
  }
  const mergePart = (index: number): Term =>
    mergeTerms(
      circuit,
      options.map(({ when, value }) => ({ when, value: value.parts[index] })),
    );
  return { ...first, parts: first.parts.map((_, index) => mergePart(index)) };
}

function mergeCollections(circuit: TermCircuit, options: readonly Case<CollectionTerm>[]): CollectionTerm {
  const lists = options.map(({ value }) => value);
  const kind = lists.every((list) => list.kind === lists[0].kind) ? lists[0].kind : 'Collection';
  const hasUnknownOrder = lists.some((list) => list.hasUnknownOrder);
  const sliceItems = (start: number, end: number): GuardedTerm[] =>
    options.flatMap(({ when, value: { items } }) =>
      restrictCases(circuit, when, items.slice(start, items.length - end)),
    );
  const isTabulated = ({ items }: CollectionTerm): boolean =>
    isOrdered(kind) && !hasUnknownOrder ? isAscending(items) : items.every(({ value }) => isConstant(value));
  if (isUnique(kind) && lists.every(isTabulated))
    return createCollection(circuit, kind, tabulateItems(circuit, sliceItems(0, 0)), hasUnknownOrder);

  // If all alternative collections (`lists`) start or end with the same items, emit those items once instead of once
  // per alternative. Each step of an `iterate` merges the old and the new accumulator, which would otherwise double in
  // size.
  const minLength = Math.min(...lists.map(({ items }) => items.length));
  const findSharedItem = (index: number): GuardedTerm | undefined => {
    const { value } = lists[0].items.at(index)!;
    if (lists.some(({ items }) => items.at(index)!.value !== value)) return undefined;
    const conditions = lists.map(({ items }) => items.at(index)!.when);
    return {
      value,
      when:
        new Set(conditions).size === 1
          ? conditions[0]
          : circuit.orAll(conditions.map((when, optionIndex) => circuit.and(when, options[optionIndex].when))),
    };
  };
  const [head, tail]: GuardedTerm[][] = [[], []];
  for (let item; head.length < minLength && (item = findSharedItem(head.length));) head.push(item);
  for (let item; head.length + tail.length < minLength && (item = findSharedItem(-1 - tail.length));)
    tail.unshift(item);
  return createCollection(circuit, kind, [...head, ...sliceItems(head.length, tail.length), ...tail], hasUnknownOrder);
}

function isAscending(items: readonly GuardedTerm[]): boolean {
  const getAtomIndex = ({ value }: GuardedTerm): number =>
    isConstant(value) && (value as OneHotTerm).cases[0].value instanceof Atom
      ? (value.cases[0].value as Atom).index
      : NaN;
  return items.every((item, index) => getAtomIndex(item) > (index === 0 ? -1 : getAtomIndex(items[index - 1])));
}
