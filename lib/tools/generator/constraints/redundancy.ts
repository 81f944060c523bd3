// Detects redundant terms: tautologies, contradictions, repeated tests and needlessly indirect expressions.
import { conforms } from '../../../../metamodel/conformance.js';
import { areTermsEqual, countOccurrences, getElementType, type Term } from './terms.js';

const toWordSet = (text: string): ReadonlySet<string> => new Set(text.split(' '));

const COMPARISONS = toWordSet('= <> < <= > >=');
const CONNECTIVES = toWordSet('and or xor implies');
const ELEMENT_SELECTORS = toWordSet('first last any');
const CONVERSIONS = toWordSet('asSet asBag asSequence asOrderedSet');
const NON_NEGATIVE_OPERATIONS = toWordSet('size count abs');
const SUBSET_OPERATIONS = toWordSet(
  'select reject selectByKind excluding sortedBy asSet asBag asSequence asOrderedSet',
);
const DIRECTLY_NEGATABLE = toWordSet('= <> < <= > >= isEmpty notEmpty includes excludes xor');

/**
 * Returns the collection from which the elements of `term` are taken, by stripping filters, conversions and element
 * selections: `xs` for `xs->select(...)->first()`, and for an iterator variable over `xs`.
 */
function getBaseCollection(term: Term): Term {
  if (term.origin) return getBaseCollection(term.origin);
  return SUBSET_OPERATIONS.has(term.operation) || ELEMENT_SELECTORS.has(term.operation)
    ? getBaseCollection(term.children[0])
    : term;
}

const isExtent = ({ operation }: Term): boolean => operation === 'allInstances';
const isIfOrLet = ({ operation }: Term): boolean => operation === 'if' || operation === 'let';
const isToOneProperty = ({ property }: Term): boolean => !!property && property.type.kind !== 'collection';

/** If the term navigates a reference and then its opposite, returns the starting term: `loan` in `loan.book.loans`. */
function findRoundTripStart({ property, children }: Term): Term | undefined {
  const forwardStep = property?.oppositeName === undefined ? undefined : getBaseCollection(children[0]);
  return forwardStep?.property?.name === property?.oppositeName ? forwardStep?.children[0] : undefined;
}

/**
 * Whether `items` is computed from a collection to which `including` added `item`, or from which `excluding` removed
 * it.
 */
function isAddedOrRemoved(item: Term, items: Term): boolean {
  if (items.origin) return isAddedOrRemoved(item, items.origin);
  const { operation, children, property } = items;
  if ((operation === 'including' || operation === 'excluding') && areTermsEqual(children[1], item)) return true;
  return !property && children.length > 0 && isAddedOrRemoved(item, children[0]);
}

/** Whether `items->includes(item)` is evident from the syntax alone, as in `xs->including(x)->includes(x)`. */
function isTrivialMembership({ children: [items, item] }: Pick<Term, 'children'>): boolean {
  if (isAddedOrRemoved(item, items)) return true;
  if (items.property && items.property === item.property && items.children[0].type.kind === 'collection')
    return isTrivialMembership({ children: [items.children[0], item.children[0]] });
  const base = getBaseCollection(items);
  const start = findRoundTripStart(base);
  return isExtent(base) || areTermsEqual(base, getBaseCollection(item)) || (!!start && areTermsEqual(start, item));
}

function hasOverlappingOperands({ children: [left, right] }: Term): boolean {
  return (
    isExtent(getBaseCollection(left)) ||
    isExtent(getBaseCollection(right)) ||
    areTermsEqual(getBaseCollection(left), getBaseCollection(right))
  );
}

/**
 * Whether `items` maps each element of its source collection, by `collect` or by a single-valued property as in
 * `books.title`. The generator assumes that such a result has as many elements as the source.
 */
const isSizePreserving = (items: Term): boolean => items.operation === 'collect' || isToOneProperty(items);

function isTrivialEmptinessTest({ children: [items] }: Term, variables: readonly Term[]): boolean {
  if (items.property?.isRequired) return true;
  if (isExtent(items)) return variables.some(({ type }) => conforms(type, getElementType(items.type)));
  if (variables.some(({ type, origin }) => origin && type.kind !== 'collection' && areTermsEqual(origin, items)))
    return true;
  return isSizePreserving(items) || ['including', 'asSet', 'closure', 'iterate'].includes(items.operation);
}

function isTrivialComparison({ operation, children: [left, right] }: Term): boolean {
  if (right.syntax.kind === 'integer' && right.syntax.value === 0 && NON_NEGATIVE_OPERATIONS.has(left.operation))
    return operation === '<' || operation === '>=';
  if (right.syntax.kind === 'keyword' && right.syntax.word === 'null') return !mayBeNull(left);
  const isSubterm = (child: Term, container: Term): boolean =>
    child.children.length > 0 && countOccurrences(child, container) > 0;
  return isSubterm(left, right) || isSubterm(right, left);
}

const mayBeNull = ({ property, operation }: Term): boolean =>
  property ? !property.isRequired : ELEMENT_SELECTORS.has(operation);

/**
 * Returns a hash for each operand of the `and`, `or`, `xor`, `implies` and `not` operators at the root of `term`. A
 * hash ignores the operator of a comparison and the order of its operands, so `a < b` and `b = a` get the same one.
 */
function collectOperandHashes(term: Term): number[] {
  if (CONNECTIVES.has(term.operation) || term.operation === 'not') return term.children.flatMap(collectOperandHashes);
  return [term.property ? term.hash : term.children.reduce((sum, { hash }) => sum + hash, 0)];
}

function hasRepeatedOperands([first, ...others]: readonly Term[]): boolean {
  const hashes = collectOperandHashes(first);
  return others.some((other) => collectOperandHashes(other).some((hash) => hashes.includes(hash)));
}

/**
 * Whether an iterator body only compares `variable` with a value, as in `exists(x | x = y)`, which is `includes(y)`.
 */
export function isRedundantBody({ operation, children }: Term, variable: Term): boolean {
  return (
    (operation === '=' || operation === '<>') &&
    variable.origin?.type.kind === 'collection' &&
    children.includes(variable)
  );
}

const isRepeatedOperation = ({ operation, children }: Term): boolean => children[0].operation === operation;

type RedundancyCheck = (term: Term, variables: readonly Term[]) => boolean;

/**
 * Maps an operator or operation name to a function that tells whether a use of it is trivial or needlessly indirect,
 * such as `not (a < b)` or `xs->asSet()->asBag()`.
 */
const REDUNDANCY_CHECKS = new Map(
  (
    [
      [COMPARISONS, isTrivialComparison],
      [CONNECTIVES, ({ children }) => hasRepeatedOperands(children)],
      [toWordSet('not'), ({ children }) => DIRECTLY_NEGATABLE.has(children[0].operation)],
      [toWordSet('if'), ({ children }) => children.some(isIfOrLet) || hasRepeatedOperands(children)],
      [toWordSet('includes excludes count'), isTrivialMembership],
      [
        toWordSet('including'),
        (term) => isTrivialMembership(term) || SUBSET_OPERATIONS.has(term.children[0].operation),
      ],
      [toWordSet('includesAll excludesAll union intersection'), hasOverlappingOperands],
      [toWordSet('isEmpty notEmpty'), isTrivialEmptinessTest],
      [toWordSet('size'), ({ children: [source] }) => source.type.kind === 'collection' && isSizePreserving(source)],
      [toWordSet('oclIsUndefined'), ({ children }) => !mayBeNull(children[0])],
      [toWordSet('excluding sortedBy selectByKind closure toLowerCase'), isRepeatedOperation],
      [toWordSet('isUnique'), ({ children }) => children[1].children.length === 0],
      [CONVERSIONS, ({ children }) => CONVERSIONS.has(children[0].operation)],
      [toWordSet('abs'), ({ children }) => NON_NEGATIVE_OPERATIONS.has(children[0].operation)],
    ] satisfies [ReadonlySet<string>, RedundancyCheck][]
  ).flatMap(([operations, check]) => [...operations].map((operation): [string, RedundancyCheck] => [operation, check])),
);

/**
 * Whether the outermost operation of `term` is trivial or needlessly indirect, as in `xs->size() >= 0`. Subexpressions
 * are not checked. `variables` are the variables in scope.
 */
export function isRedundant(term: Term, variables: readonly Term[]): boolean {
  if (term.children.length > 0 && isIfOrLet(term.children[0])) return true;
  if (term.property) return isToOneProperty(term) && findRoundTripStart(term) !== undefined;
  return REDUNDANCY_CHECKS.get(term.operation)?.(term, variables) ?? false;
}

/** Whether the term contains a comparison of the form `x = x`. */
export function containsSelfComparison({ operation, children }: Term): boolean {
  const isComparison = COMPARISONS.has(operation) || operation.endsWith('cludesAll');
  return (isComparison && areTermsEqual(children[0], children[1])) || children.some(containsSelfComparison);
}

/** Counts the subexpressions of `term` that are trivial or needlessly indirect, such as `xs->size() >= 0`. */
export function countRedundantTerms(term: Term): number {
  return term.children.reduce((sum, child) => sum + countRedundantTerms(child), Number(isRedundant(term, [])));
}
