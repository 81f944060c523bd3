// Converts symbolic OCL values (`Term`) to concrete ones: the value in one solution, or all possible values.
import { Collection, normalizeInteger, Tuple, type Outcome, type Value } from '../../../../metamodel/values.js';
import { decodeVector } from '../logic/bit-vectors.js';
import { not } from '../logic/circuit.js';
import type { Assignment } from '../logic/solver.js';
import { getStaticKind } from './equality.js';
import { restrictCases } from './merge.js';
import { toOneHot } from './numbers.js';
import { getOrderedItems } from './sequences.js';
import {
  enumerateCombinations,
  encodeIsUndefined,
  throwUnsupportedRange,
  type Case,
  type Term,
  type TermCircuit,
} from './term.js';

/**
 * Returns the concrete value of the symbolic `term` in the solution `assignment`. An object is returned as its `Atom`
 * (its representation in the encoding), not as an object id.
 */
export function decodeTerm(term: Term, assignment: Assignment): Outcome {
  if (term.form === 'range') throwUnsupportedRange();
  if (term.form === 'oneHot') return term.cases.find(({ when }) => assignment(when))?.value;
  if (assignment(term.invalid) || assignment(term.isNull)) return assignment(term.isNull) ? null : undefined;
  if (term.form === 'symbolic') return term.parse!(assignment.values.get(term.smtTerm)!);
  if (term.form === 'bitVector') return normalizeInteger(decodeVector(term.vector, assignment));
  if (term.form === 'tuple')
    return new Tuple(
      term.names,
      term.parts.map((part) => decodeTerm(part, assignment) as Value),
    );
  const items = term.items.filter(({ when }) => assignment(when));
  return new Collection(
    getStaticKind(term),
    items.map(({ value }) => decodeTerm(value, assignment) as Value),
  );
}

/**
 * Returns every concrete value that the symbolic `term` can have, each with its condition. For a collection, their
 * number is exponential in the number of items.
 */
export function enumerateValues(circuit: TermCircuit, term: Term): readonly Case[] {
  if (term.form !== 'collection' && term.form !== 'tuple') return toOneHot(circuit, term).cases;
  const lists =
    term.form === 'tuple'
      ? term.parts.map((part) => enumerateValues(circuit, part))
      : getOrderedItems(circuit, term).map(({ when, value }) => [
          ...restrictCases(circuit, when, enumerateValues(circuit, value)),
          { when: not(when), value: undefined },
        ]);
  const buildValue = (values: Outcome[]): Value =>
    term.form === 'tuple'
      ? new Tuple(
          term.names,
          values.map((value) => value ?? null),
        )
      : new Collection(
          getStaticKind(term),
          values.filter((value) => value !== undefined),
        );
  const defined = enumerateCombinations(circuit, lists).map(({ when, value }) => ({ when, value: buildValue(value) }));
  return [
    ...restrictCases(circuit, not(encodeIsUndefined(circuit, term)), defined),
    { when: term.invalid, value: undefined },
    { when: term.isNull, value: null },
  ];
}
