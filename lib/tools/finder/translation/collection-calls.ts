// Translates OCL standard library operations on collections to circuits, assuming that no operand is null or invalid.
import type { CollectionType } from '../../../../metamodel/elements.js';
import { isUnique } from '../../../../metamodel/types.js';
import { getUnionKind } from '../../../ocl/runtime/collections.js';
import { DIALECTS } from '../../../ocl/stdlib/dialect.js';
import { buildLiteral, tryBuildCall } from '../../../ocl/type-checker/builders.js';
import type { Expr, ExprOf } from '../../../ocl/type-checker/typed-tree.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import {
  buildCollection,
  concatenateCollections,
  filterCollection,
  flattenCollection,
  subtractCollection,
  toCollection,
} from '../terms/collections.js';
import { countOccurrences, encodeEqual, encodeIncludes, encodeIncludesAll, getStaticKind } from '../terms/equality.js';
import { buildIfThenElse, mergeTerms, restrictCases } from '../terms/merge.js';
import { countTrueLits, encodeLessThan } from '../terms/numbers.js';
import { compactItems, getFirstElement, getFirstItem } from '../terms/sequences.js';
import {
  createBoolean,
  createCollection,
  createConstant,
  DEFINED,
  failIf,
  getConditions,
  encodeIsValue,
  type CollectionTerm,
  type GuardedTerm,
  type Term,
  type TermCircuit,
} from '../terms/term.js';
import { translateVectorCall } from './bit-vector-calls.js';
import { translatePointwise } from './pointwise.js';
import { translateSymbolicCall } from './symbolic-calls.js';
import type { Translator } from './translator.js';

export type CollectionOperation = (circuit: TermCircuit, source: CollectionTerm, ...args: Term[]) => Term;

export const createSingleton = (circuit: TermCircuit, value: Term): CollectionTerm =>
  createCollection(circuit, 'Sequence', [{ when: TRUE, value }]);

export const ORDERED_OPERATIONS: readonly [string, CollectionOperation][] = [
  ['first', getFirstElement],
  ['last', (circuit, a) => getFirstElement(circuit, { ...a, items: a.items.toReversed() })],
  ['at', translateAt],
  ['indexOf', translateIndexLookup],
  [
    'append',
    (circuit, a, item) =>
      concatenateCollections(circuit, a.kind, [
        removeIfUnique(circuit, a, createSingleton(circuit, item)),
        createSingleton(circuit, item),
      ]),
  ],
  ['prepend', (circuit, a, item) => concatenateCollections(circuit, a.kind, [createSingleton(circuit, item), a])],
  [
    'appendAll',
    (circuit, a, b) =>
      concatenateCollections(circuit, a.kind, [
        removeIfUnique(circuit, a, toCollection(circuit, b)),
        toCollection(circuit, b),
      ]),
  ],
  ['prependAll', (circuit, a, b) => concatenateCollections(circuit, a.kind, [toCollection(circuit, b), a])],
  ['insertAt', translateInsertAt],
  ['subSequence', translateSlice],
  ['subOrderedSet', translateSlice],
  ['reverse', (circuit, a) => createCollection(circuit, a.kind, a.items.toReversed(), a.hasUnknownOrder)],
];

function removeIfUnique(circuit: TermCircuit, source: CollectionTerm, otherItems: CollectionTerm): CollectionTerm {
  return source.kind === 'OrderedSet' ? subtractCollection(circuit, source, otherItems) : source;
}

function filterByPosition(
  circuit: TermCircuit,
  source: CollectionTerm,
  predicate: (position: Term) => Lit,
): CollectionTerm {
  return filterCollection(circuit, createCollection(circuit, source.kind, compactItems(circuit, source)), (_, index) =>
    predicate(createConstant(index + 1)),
  );
}

function translateAt(circuit: TermCircuit, source: CollectionTerm, targetPosition: Term): Term {
  const { items } = filterByPosition(circuit, source, (position) => encodeEqual(circuit, position, targetPosition));
  return mergeTerms(circuit, [
    ...items,
    { when: not(circuit.orAll(getConditions(items))), value: createConstant(circuit.failureValue) },
  ]);
}

function translateIndexLookup(circuit: TermCircuit, source: CollectionTerm, item: Term): Term {
  const slots = compactItems(circuit, source);
  return getFirstItem(
    circuit,
    slots.map(({ when, value }, index) => ({
      when: circuit.and(when, encodeEqual(circuit, value, item)),
      value: createConstant(index + 1),
    })),
  );
}

function translateInsertAt(circuit: TermCircuit, source: CollectionTerm, targetPosition: Term, item: Term): Term {
  const otherItems = removeIfUnique(circuit, source, createSingleton(circuit, item));
  const before = filterByPosition(circuit, otherItems, (position) => encodeLessThan(circuit, position, targetPosition));
  const after = filterByPosition(circuit, otherItems, (position) =>
    not(encodeLessThan(circuit, position, targetPosition)),
  );
  const maxPosition = countTrueLits(circuit, [TRUE, ...getConditions(source.items)]);
  const isOutOfBounds = circuit.or(
    encodeLessThan(circuit, targetPosition, createConstant(1)),
    encodeLessThan(circuit, maxPosition, targetPosition),
  );
  return failIf(
    circuit,
    isOutOfBounds,
    createCollection(circuit, source.kind, [...before.items, ...createSingleton(circuit, item).items, ...after.items]),
  );
}

function translateSlice(circuit: TermCircuit, source: CollectionTerm, first: Term, last: Term): Term {
  const isOutOfBounds = circuit.orAll([
    encodeLessThan(circuit, first, createConstant(1)),
    encodeLessThan(circuit, last, first),
    encodeLessThan(circuit, countTrueLits(circuit, getConditions(source.items)), last),
  ]);
  return failIf(
    circuit,
    isOutOfBounds,
    filterByPosition(circuit, source, (position) =>
      not(circuit.or(encodeLessThan(circuit, position, first), encodeLessThan(circuit, last, position))),
    ),
  );
}

const encodeContainsNull = (circuit: TermCircuit, { items }: CollectionTerm): Lit =>
  circuit.orAll(items.map(({ when, value }) => circuit.and(when, encodeIsValue(value, null))));

const COLLECTION_OPERATIONS = new Map<string, CollectionOperation>([
  ['size', (circuit, a) => countTrueLits(circuit, getConditions(a.items))],
  ['isEmpty', (circuit, a) => createBoolean(circuit, not(circuit.orAll(getConditions(a.items))))],
  ['notEmpty', (circuit, a) => createBoolean(circuit, circuit.orAll(getConditions(a.items)))],
  ['count', (circuit, a, item) => countOccurrences(circuit, a.items, item)],
  ['includesAll', (circuit, a, b) => createBoolean(circuit, encodeIncludesAll(circuit, a, toCollection(circuit, b)))],
  [
    'excludesAll',
    (circuit, a, b) =>
      createBoolean(
        circuit,
        not(circuit.orAll(getConditions(selectCommonElements(circuit, a, toCollection(circuit, b)).items))),
      ),
  ],
  ['max', (circuit, a) => translateExtremum(circuit, a, (best, next) => encodeLessThan(circuit, best, next))],
  ['min', (circuit, a) => translateExtremum(circuit, a, (best, next) => encodeLessThan(circuit, next, best))],
  [
    'including',
    (circuit, a, item) => concatenateCollections(circuit, getStaticKind(a), [a, createSingleton(circuit, item)]),
  ],
  ['includingAll', (circuit, a, b) => concatenateCollections(circuit, getStaticKind(a), [a, toCollection(circuit, b)])],
  ['excluding', (circuit, a, item) => filterCollection(circuit, a, (value) => not(encodeEqual(circuit, value, item)))],
  ['excludingAll', (circuit, a, b) => subtractCollection(circuit, a, toCollection(circuit, b))],
  ['-', (circuit, a, b) => subtractCollection(circuit, a, toCollection(circuit, b))],
  [
    'union',
    (circuit, a, b) =>
      concatenateCollections(circuit, getUnionKind(getStaticKind(a), getStaticKind(toCollection(circuit, b))), [
        a,
        toCollection(circuit, b),
      ]),
  ],
  ['intersection', (circuit, a, b) => translateIntersection(circuit, a, toCollection(circuit, b))],
  [
    'symmetricDifference',
    (circuit, a, b) =>
      concatenateCollections(circuit, 'Set', [
        subtractCollection(circuit, a, toCollection(circuit, b)),
        subtractCollection(circuit, toCollection(circuit, b), a),
      ]),
  ],
  ['product', (circuit, a, b) => translateProduct(circuit, a, toCollection(circuit, b))],
  ...(['Set', 'Bag', 'Sequence', 'OrderedSet'] as const).map((kind): [string, CollectionOperation] => [
    `as${kind}`,
    (circuit, a) => concatenateCollections(circuit, kind, [a]),
  ]),
  ...ORDERED_OPERATIONS,
]);

/**
 * Some OCL dialects implement an operation such as `including` with their own runtime function. Maps the name of that
 * function to the name of the standard operation, because both are translated to the same circuit.
 */
const DIALECT_ALIASES = new Map([
  ['includeElement', 'including'],
  ['includeAllElements', 'includingAll'],
]);

const MEMBERSHIP_QUERIES = new Set(['isEmpty', 'notEmpty', 'includes', 'excludes', 'asSet', 'max', 'min']);
const MEMBERSHIP_COMPARISONS = new Set(['includesAll', 'excludesAll', 'symmetricDifference']);
const UNARY_SET_OPERATIONS = new Set(['including', 'excluding', 'flatten', 'asBag', 'asSequence', 'asOrderedSet']);
const BINARY_SET_OPERATIONS = new Set(['union', 'intersection', 'includingAll', 'excludingAll', '-']);

/**
 * Whether the order and duplicates of the operand at `operandIndex` cannot affect the call's result. `asSet` means that
 * the caller ignores the order and duplicates of that result.
 */
export function canTreatAsSet({ name, overload }: ExprOf<'call'>, operandIndex: number, asSet: boolean): boolean {
  if (overload.operandTypes[0].kind !== 'collection') return false;
  if (MEMBERSHIP_COMPARISONS.has(name) || (asSet && BINARY_SET_OPERATIONS.has(name))) return true;
  return operandIndex === 0 && (MEMBERSHIP_QUERIES.has(name) || (asSet && UNARY_SET_OPERATIONS.has(name)));
}

export function translateCollectionCall(
  translator: Translator,
  expr: ExprOf<'call'>,
  operands: readonly Term[],
  asSet: boolean,
): Term | undefined {
  const { circuit } = translator;
  const { name, overload } = expr;
  const relaxKind = (operand: Term, index: number): Term =>
    operand.form === 'collection' && asSet && canTreatAsSet(expr, index, true)
      ? { ...operand, kind: operand.kind === 'Collection' ? 'Bag' : operand.kind }
      : operand;
  const [first, ...args] = operands.map(relaxKind);
  if (name === 'includes' || name === 'excludes') {
    const found = encodeIncludes(
      circuit,
      (first.form === 'collection' ? first : toCollection(circuit, first)).items,
      args[0],
    );
    return createBoolean(circuit, name === 'includes' ? found : not(found));
  }
  const source = toCollection(circuit, first);
  if (name === 'sum') return translateSum(translator, expr, source);
  if (name === 'flatten')
    return flattenCollection(circuit, source, translator.session.program.options.dialect.flattenLevels);
  const { dialect, run = '' } = overload.operation;
  return COLLECTION_OPERATIONS.get(dialect ? (DIALECT_ALIASES.get(run) ?? '') : name)?.(circuit, source, ...args);
}

function selectCommonElements(circuit: TermCircuit, a: CollectionTerm, b: CollectionTerm): CollectionTerm {
  return filterCollection(circuit, a, (value) => encodeIncludes(circuit, b.items, value));
}

function translateIntersection(circuit: TermCircuit, a: CollectionTerm, b: CollectionTerm): CollectionTerm {
  if (isUnique(b.kind) || isUnique(getStaticKind(a)) || isUnique(getStaticKind(b)))
    return concatenateCollections(circuit, 'Set', [selectCommonElements(circuit, a, b)]);
  const encodeHasMatch = (value: Term, index: number): Lit =>
    encodeLessThan(
      circuit,
      countOccurrences(circuit, a.items.slice(0, index), value),
      countOccurrences(circuit, b.items, value),
    );
  return createCollection(circuit, 'Bag', filterCollection(circuit, a, encodeHasMatch).items);
}

function translateProduct(circuit: TermCircuit, a: CollectionTerm, b: CollectionTerm): CollectionTerm {
  const [firstItems, secondItems] = [a, b].map(({ items }) => buildCollection(circuit, 'Set', items).items);
  const createPairs = (first: Term): GuardedTerm[] =>
    secondItems.map(({ when, value }) => ({
      when,
      value: { form: 'tuple', ...DEFINED, names: ['first', 'second'], parts: [first, value] },
    }));
  return createCollection(
    circuit,
    'Set',
    firstItems.flatMap(({ when, value }) => restrictCases(circuit, when, createPairs(value))),
  );
}

function translateExtremum(
  circuit: TermCircuit,
  source: CollectionTerm,
  encodeIsBetter: (best: Term, next: Term) => Lit,
): Term {
  let [best, seen] = [createConstant(circuit.failureValue), FALSE];
  for (const { when, value } of source.items) {
    best = buildIfThenElse(circuit, circuit.and(when, circuit.implies(seen, encodeIsBetter(best, value))), value, best);
    seen = circuit.or(seen, when);
  }
  return failIf(circuit, encodeContainsNull(circuit, source), best);
}

const additionCache = new WeakMap<Expr, Expr>();

function translateSum(translator: Translator, expr: ExprOf<'call'>, source: CollectionTerm): Term {
  const { circuit } = translator;
  const zero = buildLiteral(0, (expr.overload.operandTypes[0] as CollectionType).element);
  const dialect = { ...DIALECTS.standard, realArithmetic: expr.overload.realArithmetic ?? 'decimal' };
  if (!additionCache.has(expr)) additionCache.set(expr, tryBuildCall('+', [zero, zero], dialect)!);
  const total = source.items.reduce((subtotal, { when, value }) => {
    const operands = [
      subtotal,
      buildIfThenElse(circuit, circuit.and(when, not(encodeIsValue(value, null))), value, createConstant(0)),
    ];
    return (
      translateSymbolicCall(circuit, '+', operands) ??
      translateVectorCall(circuit, '+', operands) ??
      translatePointwise(translator, additionCache.get(expr)!, operands)
    );
  }, createConstant(0));
  return failIf(circuit, encodeContainsNull(circuit, source), total);
}
