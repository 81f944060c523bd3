// Lex-leader symmetry breaking. New objects of one class are interchangeable, so only the lexicographically greatest
// permutation of an instance is searched.
import { groupBy } from '../../../engine/validation/group-by.js';
import { not, TRUE, type Circuit } from '../logic/circuit.js';
import type { Atom } from '../terms/term.js';
import type { Decision, Universe } from './universe.js';

/**
 * The maximum number of variable pairs in one lex-leader constraint, which compares a solution with the one that has
 * two objects swapped. More pairs would cost gates and prune little.
 */
const MAX_COMPARED_DECISIONS = 40;

export function breakSymmetry(circuit: Circuit, { atoms, decisions }: Universe): void {
  const getDecisionKey = (name: string, subjects: readonly Atom[]): string =>
    `${name}:${subjects.map(({ index }) => index)}`;
  const decisionIndexes = new Map(
    decisions.map((decision, decisionIndex) => [getDecisionKey(decision.name, decision.atoms), decisionIndex]),
  );
  const decisionsByAtom = groupBy(
    decisions.flatMap((decision, decisionIndex) => decision.atoms.map((atom) => ({ atom, decisionIndex }))),
    ({ atom }) => atom,
  );
  atoms.forEach((b, index) => {
    const a = atoms[index - 1];
    if (a?.type !== b.type || a.fixedObject !== undefined) return;
    const findSwappedIndex = ({ name, atoms: subjects }: Decision): number | undefined =>
      decisionIndexes.get(
        getDecisionKey(
          name,
          subjects.map((atom) => (atom === a ? b : atom === b ? a : atom)),
        ),
      );
    const affected = new Set(
      [a, b].flatMap((atom) => decisionsByAtom.get(atom)!.map(({ decisionIndex }) => decisionIndex)),
    );
    let [isPrefixEqual, comparedCount] = [TRUE, 0];
    for (const decisionIndex of [...affected].sort((x, y) => x - y)) {
      const swappedIndex = findSwappedIndex(decisions[decisionIndex]);
      if (swappedIndex === undefined || comparedCount >= MAX_COMPARED_DECISIONS) break;
      const [original, swapped] = [
        circuit.simplifyLit(decisions[decisionIndex].lit),
        circuit.simplifyLit(decisions[swappedIndex].lit),
      ];
      if (swappedIndex <= decisionIndex || original === swapped) continue;
      circuit.assertLit(circuit.implies(isPrefixEqual, circuit.implies(swapped, original)));
      isPrefixEqual = circuit.and(isPrefixEqual, circuit.or(not(original), swapped));
      comparedCount++;
    }
  });
}
