// Encodes constraints of the form `forAll(x, y, ... | body)` as circuits, either for all bindings of the variables or
// for a single binding.
import { getFreeVariables } from '../../../ocl/type-checker/traversal.js';
import type { Expr } from '../../../ocl/type-checker/typed-tree.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import type { SearchSpace } from '../space/search-space.js';
import { toCollection } from '../terms/collections.js';
import { createKeyTerm, encodeAllDifferent, encodeIncludes } from '../terms/equality.js';
import { tabulateItems } from '../terms/merge.js';
import {
  getConditions,
  encodeIsUndefined,
  encodeIsValue,
  type Atom,
  type Case,
  type GuardedTerm,
} from '../terms/term.js';
import { extendBindings, type Bindings } from '../translation/translator.js';
import type { Clause, Quantifier, UniquenessClause } from './clauses.js';

/**
 * Whether the variable of `quantifiers[index]` occurs in `expressions`, or in the collection that a later quantifier
 * ranges over.
 */
export function isVariableRead(quantifiers: readonly Quantifier[], index: number, ...expressions: Expr[]): boolean {
  return [...quantifiers.slice(index + 1).map(({ source }) => source), ...expressions].some((expr) =>
    getFreeVariables(expr).has(quantifiers[index].variable),
  );
}

/**
 * Returns the possible elements of the collection expression `source`, given the variable bindings `value`. Each comes
 * with the condition that `when` is true, `source` is neither null nor invalid, and it contains the element.
 */
function translateSource(space: SearchSpace, source: Expr, { when, value }: Case<Bindings>): readonly GuardedTerm[] {
  const { circuit, translator } = space;
  const term = translator.translateGuarded(when, () => translator.translateTerm(source, value, true));
  const isReached = circuit.and(when, not(encodeIsUndefined(circuit, term)));
  const { items } = toCollection(circuit, term);
  return (source.kind === 'extent' ? items : tabulateItems(circuit, items))
    .map((item) => ({ when: circuit.and(isReached, item.when), value: item.value }))
    .filter((item) => item.when !== FALSE);
}

/**
 * Yields each possible binding of the variables of the nested `quantifiers` to objects, with the condition that the
 * quantifiers' collections contain those objects. A variable that neither a later quantifier nor `expressions` read
 * stays unbound. If `selection` is given, the variable of `quantifiers[i]` is bound only to `selection[i]`.
 */
export function* enumerateBindings(
  space: SearchSpace,
  quantifiers: readonly Quantifier[],
  expressions: readonly Expr[],
  outerBindings: Bindings,
  selection?: readonly Atom[],
): Generator<Case<Bindings>> {
  const { circuit } = space;
  function* bindFrom(index: number, outer: Case<Bindings>): Generator<Case<Bindings>> {
    if (outer.when === FALSE) return;
    if (index === quantifiers.length) return yield outer;
    const { variable, source } = quantifiers[index];
    const items = translateSource(space, source, outer);
    if (!isVariableRead(quantifiers, index, ...expressions))
      return yield* bindFrom(index + 1, { when: circuit.orAll(getConditions(items)), value: outer.value });
    const selected = selection?.[index].term;
    for (const { when, value } of selected
      ? [{ when: encodeIncludes(circuit, items, selected), value: selected }]
      : items)
      yield* bindFrom(index + 1, { when, value: extendBindings(outer.value, variable, value) });
  }
  yield* bindFrom(0, { when: TRUE, value: outerBindings });
}

/**
 * Returns a literal that is true if the universally quantified `clause` holds for all bindings of its variables. If
 * `selection` (one object per quantifier) is given, only that binding is encoded.
 */
export function encodeClause(space: SearchSpace, clause: Clause, bindings: Bindings, selection?: readonly Atom[]): Lit {
  const { circuit, translator } = space;
  const { quantifiers, body, expected } = clause;
  return circuit.andAll(
    Array.from(enumerateBindings(space, quantifiers, [body], bindings, selection), ({ when, value }) => {
      const term = translator.translateGuarded(when, () =>
        translator.translateTerm(body, value, expected === 'defined'),
      );
      return circuit.implies(
        when,
        expected === 'defined' ? not(encodeIsUndefined(circuit, term)) : encodeIsValue(term, expected),
      );
    }),
  );
}

/**
 * Encodes `forAll(a, b | a <> b implies a.key1 <> b.key1 or a.key2 <> b.key2 ...)` as one all-different constraint on
 * the key tuples, instead of one comparison per pair. Returns `undefined` if a key may be invalid: the `or` is then
 * true or invalid depending on the other keys, which all-different cannot express.
 */
export function encodeUniqueness(space: SearchSpace, clause: UniquenessClause, bindings: Bindings): Lit | undefined {
  const { circuit, translator } = space;
  const { quantifiers, element, keys } = clause;
  const constraints: Lit[] = [];
  for (const outer of enumerateBindings(space, quantifiers, [element.source, ...keys], bindings)) {
    const tuples: GuardedTerm[] = [];
    for (const { when, value } of translateSource(space, element.source, outer)) {
      const {
        result: parts,
        exceedsDepth,
        outsideCandidates,
      } = translator.translateIsolated(() =>
        keys.map((key) => translator.translateTerm(key, extendBindings(outer.value, element.variable, value))),
      );
      const isUnusable = circuit.orAll([
        exceedsDepth,
        outsideCandidates,
        ...parts.map((part) => encodeIsValue(part, undefined)),
      ]);
      if (circuit.and(when, isUnusable) !== FALSE) return undefined;
      tuples.push({ when, value: createKeyTerm(parts) });
    }
    constraints.push(encodeAllDifferent(circuit, tuples));
  }
  return circuit.andAll(constraints);
}
