// Translates the Boolean connectives in OCL's four-valued logic.
import type { ExprOf } from '../../../ocl/type-checker/typed-tree.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import { createOneHot, encodeIsValue, type GuardedTerm, type Term, type TermCircuit } from '../terms/term.js';
import type { Bindings, Translator } from './translator.js';

/**
 * Returns the `and` (if `dominantValue` is false) or the `or` (if true) of those `items` whose `when` literal is true.
 * The result is `dominantValue` if any operand is; otherwise invalid if any is; otherwise null if any is; otherwise
 * `!dominantValue`.
 */
export function combineBooleans(circuit: TermCircuit, dominantValue: boolean, items: readonly GuardedTerm[]): Term {
  const encodeHasOperand = (expected: boolean | null | undefined): Lit =>
    circuit.orAll(items.map(({ when, value }) => circuit.and(when, encodeIsValue(value, expected))));
  const [isDominated, invalid, isNull] = [
    encodeHasOperand(dominantValue),
    encodeHasOperand(undefined),
    encodeHasOperand(null),
  ];
  return createOneHot(circuit, [
    { when: isDominated, value: dominantValue },
    {
      when: circuit.andAll(items.map(({ when, value }) => circuit.implies(when, encodeIsValue(value, !dominantValue)))),
      value: !dominantValue,
    },
    { when: circuit.and(not(isDominated), invalid), value: undefined },
    { when: circuit.andAll([not(isDominated), not(invalid), isNull]), value: null },
  ]);
}

export function translateLogic(
  translator: Translator,
  { operator, operands }: ExprOf<'logic'>,
  bindings: Bindings,
): Term {
  const { circuit } = translator;
  const dominantValue = operator !== 'and';
  const items: GuardedTerm[] = [];
  let isReached = TRUE;
  for (const operand of operands) {
    if (isReached === FALSE) break;
    const term = translator.translateGuarded(isReached, () => translator.translateTerm(operand, bindings));
    const value = operator === 'implies' && items.length === 0 ? negateTerm(circuit, term) : term;
    items.push({ when: TRUE, value });
    isReached = circuit.and(isReached, not(encodeIsValue(value, dominantValue)));
  }
  return combineBooleans(circuit, dominantValue, items);
}

function negateTerm(circuit: TermCircuit, term: Term): Term {
  return createOneHot(
    circuit,
    [true, false, null, undefined].map((value) => ({
      when: encodeIsValue(term, value),
      value: value == null ? value : !value,
    })),
  );
}
