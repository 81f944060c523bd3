// Terms: symbolic OCL values, which depend on the variables of the circuit.
import { isUniversalClass } from '../../../../metamodel/conformance.js';
import type { Class, CollectionType, Type } from '../../../../metamodel/elements.js';
import { isKindOf } from '../../../../metamodel/metamodel.js';
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { BoxedObject, Collection, Tuple, type Outcome, type Value } from '../../../../metamodel/values.js';
import { computeValueKey } from '../../../ocl/runtime/equality.js';
import type { BitVector } from '../logic/bit-vectors.js';
import { FALSE, not, ResourceLimitError, TRUE, type Circuit, type Lit } from '../logic/circuit.js';
import { SmtCircuit, type SmtTerm } from '../logic/smt-circuit.js';

/** One alternative of a symbolic value: `value` applies in the solutions in which the SAT literal `when` is true. */
export interface Case<T = Outcome> {
  readonly when: Lit;
  readonly value: T;
}

export const getConditions = (cases: readonly Case<unknown>[]): Lit[] => cases.map(({ when }) => when);

/**
 * A symbolic value given by a list of its possible values, which may include null and invalid, each with a SAT literal.
 * Exactly one of the literals is true.
 */
export interface OneHotTerm {
  readonly form: 'oneHot';
  readonly cases: readonly Case[];
  /**
   * Cached order encoding: the defined values in ascending order, each with the condition that the term is at most that
   * value.
   */
  orderEncoding?: readonly Case[];
}

/**
 * The literals that say whether a symbolic value is invalid or null. They are mutually exclusive; if either is true,
 * the value's other fields are meaningless.
 */
export interface Definedness {
  readonly invalid: Lit;
  readonly isNull: Lit;
}

export interface BitVectorTerm extends Definedness {
  readonly form: 'bitVector';
  readonly vector: BitVector;
}

/** A number, String or date that is represented by an SMT-LIB term. */
export interface SymbolicTerm extends Definedness {
  readonly form: 'symbolic';
  readonly smtTerm: SmtTerm;
  /**
   * Sample values of the term. An operation that SMT-LIB lacks, such as `toUpper`, is computed for each of them; if the
   * term has any other value, the operation's result is left unconstrained.
   */
  readonly candidates: readonly Value[];
  /**
   * Set if the term is the SMT variable of an attribute: converts its value in Z3's model, given as text, to an OCL
   * value.
   */
  readonly parse?: (text: string) => Outcome;
}

export type GuardedTerm = Case<Term>;

/** A symbolic collection. In a solution, it contains those `items` whose `when` literal is true. */
export interface CollectionTerm extends Definedness {
  readonly form: 'collection';
  /**
   * Set, Bag, Sequence or OrderedSet; or `Collection` if that varies between solutions, as for an `if` with a Set and a
   * Bag branch.
   */
  readonly kind: CollectionType['collection'];
  readonly items: readonly GuardedTerm[];
  /**
   * Whether the collection is ordered but the encoding does not know its order, as for the result of `closure`. The
   * order of `items` is then arbitrary.
   */
  readonly hasUnknownOrder?: boolean;
}

export interface TupleTerm extends Definedness {
  readonly form: 'tuple';
  readonly names: readonly string[];
  readonly parts: readonly Term[];
}

/**
 * A collection item that stands for all Integers `first..last`, as in `Set{1..n}`, if they are too many to enumerate.
 * Only `includes` and `excludes` support it.
 */
export interface RangeTerm extends Definedness {
  readonly form: 'range';
  readonly first: Term;
  readonly last: Term;
}

export type Term = OneHotTerm | BitVectorTerm | SymbolicTerm | CollectionTerm | TupleTerm | RangeTerm;

export function throwUnsupportedRange(): never {
  throw new UntranslatableError("an operation other than 'includes' or 'excludes' on a range this large");
}

export const DEFINED: Definedness = { invalid: FALSE, isNull: FALSE };

/**
 * An object that the instance may contain; the SAT literal `exists` says whether it does. It extends `BoxedObject`, the
 * OCL evaluator's wrapper that distinguishes an object id from an Integer. Unlike the evaluator's objects, an atom is
 * never unwrapped to a plain id, whatever its static type.
 */
export class Atom extends BoxedObject {
  readonly term: OneHotTerm = { form: 'oneHot', cases: [{ when: TRUE, value: this }] };

  /**
   * `fixedObject` is the input object that this atom represents; it is absent for an object that the solver may add.
   * `isExternal` means that the object belongs to a file that the input only references, and so is read-only.
   */
  constructor(
    readonly index: number,
    readonly type: Class,
    readonly exists: Lit,
    readonly fixedObject?: ObjectId,
    readonly isExternal: boolean = false,
  ) {
    super(index);
  }
}

/**
 * Thrown for OCL that cannot be encoded for the solver. The message completes the sentence "The finder cannot translate
 * ...".
 */
export class UntranslatableError extends Error {}

/**
 * A circuit, plus the bookkeeping for translating OCL into it: where the translation depends on collection order, and
 * where it is approximate.
 */
export class TermCircuit extends SmtCircuit {
  /** Whether some translated expression, such as `first()` or `any(...)`, depends on the order of a collection. */
  dependsOnOrder = false;
  /**
   * The classes whose objects the translation had to sort together with objects of another class, as for `asSequence()`
   * on a mixed Set. The result depends on which class sorts first, so the finder tries other class orders before it
   * reports that no instance exists.
   */
  readonly orderedClasses = new Set<Class>();
  /**
   * Converting a Set of objects to a list groups them by class. If false, the classes come in one fixed order (that of
   * `Atom.index`). If true, no order is assumed, and a list with objects of several classes is marked
   * `hasUnknownOrder`.
   */
  isClassOrderUnknown = false;
  /**
   * The condition under which the value of the expression being translated is unknown: an operation that SMT-LIB lacks
   * was computed only for sample values (`SymbolicTerm.candidates`), and its operand has another value.
   */
  outsideCandidates: Lit = FALSE;
  /**
   * The OCL expressions that could not be encoded exactly. Each entry has the expression's text, for error messages,
   * and the condition under which the solver may choose the expression's value freely.
   */
  readonly approximations: Case<string>[] = [];

  /**
   * `failureValue` is the result of a failed operation: `undefined` for invalid, or `null` in a dialect without
   * invalid.
   */
  constructor(
    deadline: number,
    maxGates: number,
    readonly failureValue: null | undefined,
  ) {
    super(deadline, maxGates);
  }
}

export function getCaseKey(value: Outcome): unknown {
  return value === undefined || value instanceof Atom ? value : computeValueKey(value);
}

export function createConstant(value: Outcome): Term {
  if (value instanceof Atom) return value.term;
  if (value instanceof Tuple)
    return { form: 'tuple', ...DEFINED, names: value.names, parts: value.values.map(createConstant) };
  if (!(value instanceof Collection)) return { form: 'oneHot', cases: [{ when: TRUE, value }] };
  const items = (value as Collection).items.map((item) => ({ when: TRUE, value: createConstant(item) }));
  return { form: 'collection', ...DEFINED, kind: value.kind, items };
}

export function isConstant(term: Term): term is OneHotTerm {
  return term.form === 'oneHot' && term.cases.length === 1;
}

/** Merges cases with equal values into one, and drops those whose condition is false. */
export function mergeCasesByValue<T extends Outcome>(
  circuit: Circuit,
  cases: readonly Case<T>[],
  getKey = getCaseKey,
): Case<T>[] {
  return [...groupConditionsByValue(circuit, cases, getKey)].map(({ value, conditions }) => ({
    value,
    when: circuit.orAll(conditions),
  }));
}

export function groupConditionsByValue<T extends Outcome>(
  circuit: Circuit,
  cases: readonly Case<T>[],
  getKey = getCaseKey,
): Iterable<{ value: T; conditions: Lit[] }> {
  const groups = new Map<unknown, { value: T; conditions: Lit[] }>();
  for (const { when, value } of cases) {
    if (circuit.simplifyLit(when) === FALSE) continue;
    const key = getKey(value);
    if (!groups.get(key)?.conditions.push(when)) groups.set(key, { value, conditions: [when] });
  }
  return groups.values();
}

const MAX_COMBINATIONS = 250_000;

/**
 * Returns every way to pick one entry from each of `lists`, with the conjunction of the picked entries' `when`
 * literals.
 */
export function enumerateCombinations<T>(circuit: TermCircuit, lists: readonly (readonly Case<T>[])[]): Case<T[]>[] {
  let combinations: Case<T[]>[] = [{ when: TRUE, value: [] }];
  for (const list of lists) {
    const possible = list.filter(({ when }) => circuit.simplifyLit(when) !== FALSE);
    if (combinations.length * possible.length > MAX_COMBINATIONS) {
      throw new ResourceLimitError('size', 'An operation has too many combinations of values. Narrow the scope.');
    }
    combinations = combinations
      .flatMap((combination) =>
        possible.map(({ when, value }) => ({
          when: circuit.and(combination.when, when),
          value: [...combination.value, value],
        })),
      )
      .filter(({ when }) => when !== FALSE);
  }
  return combinations;
}

/**
 * Returns a map key for `value` that distinguishes `4` from `4.0`, which are equal in OCL but differ in a type test.
 */
const getExactKey = (value: Outcome): unknown => (typeof value === 'object' ? value : getCaseKey(value));

export function createOneHot(circuit: Circuit, allCases: readonly Case[]): OneHotTerm {
  const cases = mergeCasesByValue(circuit, allCases, getExactKey);
  if (cases.length < 2)
    return { form: 'oneHot', cases: [{ when: TRUE, value: cases.length > 0 ? cases[0].value : null }] };
  if (cases.length === 2) cases[1] = { when: not(cases[0].when), value: cases[1].value };
  return { form: 'oneHot', cases };
}

export function createBoolean(circuit: Circuit, lit: Lit): OneHotTerm {
  return createOneHot(circuit, [
    { when: lit, value: true },
    { when: not(lit), value: false },
  ]);
}

/** Returns the literal that is true if `term` equals `value`. `undefined` stands for invalid. */
export function encodeIsValue(term: Term, value: boolean | null | undefined): Lit {
  if (term.form === 'oneHot') return term.cases.find((entry) => entry.value === value)?.when ?? FALSE;
  return value === null ? term.isNull : value === undefined ? term.invalid : FALSE;
}

export function encodeIsUndefined(circuit: Circuit, term: Term): Lit {
  return circuit.or(encodeIsValue(term, null), encodeIsValue(term, undefined));
}

export function getDefinedCases(circuit: Circuit, { cases }: OneHotTerm): Case[] {
  return cases.filter(
    ({ when, value }) => value !== null && value !== undefined && circuit.simplifyLit(when) !== FALSE,
  );
}

export function createCollection(
  circuit: Circuit,
  kind: CollectionTerm['kind'],
  items: readonly GuardedTerm[],
  hasUnknownOrder?: boolean,
): CollectionTerm {
  return {
    form: 'collection',
    ...DEFINED,
    kind,
    items: items.filter(({ when }) => circuit.simplifyLit(when) !== FALSE),
    hasUnknownOrder,
  };
}

/** Returns a term that is `replacement` (null or invalid) if `condition` is true, and otherwise `term`. */
export function replaceIf(circuit: Circuit, condition: Lit, replacement: null | undefined, term: Term): Term {
  if (circuit.simplifyLit(condition) === FALSE) return term;
  const restrictLit = (lit: Lit): Lit => circuit.and(lit, not(condition));
  if (term.form === 'oneHot') {
    const cases = term.cases.map(({ when, value }) => ({ when: restrictLit(when), value }));
    return createOneHot(circuit, [...cases, { when: condition, value: replacement }]);
  }
  return replacement === null
    ? { ...term, isNull: circuit.or(term.isNull, condition), invalid: restrictLit(term.invalid) }
    : { ...term, isNull: restrictLit(term.isNull), invalid: circuit.or(term.invalid, condition) };
}

/**
 * Returns a symbolic value that is invalid (null in an OCL dialect without invalid) if `condition` is true, and
 * otherwise `term`.
 */
export function failIf(circuit: TermCircuit, condition: Lit, term: Term): Term {
  return replaceIf(circuit, condition, circuit.failureValue, term);
}

export function isAtomOfType({ type }: Atom, target: Type, exact = false): boolean {
  if (target.kind !== 'class') return !exact && target.kind === 'any';
  return isUniversalClass(target) ? !exact : exact ? type === target : isKindOf(type, target);
}
