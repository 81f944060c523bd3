// Encodes Ecore containment and UML composition: a part has at most one container, and containment is acyclic.
import { getPlayedEnds } from '../../../../metamodel/association-routes.js';
import { getOppositeEnd } from '../../../../metamodel/associations.js';
import type { Class, End } from '../../../../metamodel/elements.js';
import { createVariableVector, encodeVectorLessThan, type BitVector } from '../logic/bit-vectors.js';
import { encodeAtMostOne } from '../logic/cardinality.js';
import { FALSE, TRUE, type Circuit, type Lit } from '../logic/circuit.js';
import { getConditions, mergeCasesByValue, type Atom, type Case } from '../terms/term.js';
import { getLinkedAtoms } from './association-constraints.js';
import type { LinkRow } from './links.js';
import { createPremise } from './premises.js';
import type { SearchSpace } from './search-space.js';

/**
 * Asserts that each object has at most one container and that containment is acyclic. Call it after encoding all other
 * constraints: a reference gets its link variables only when first read, and references without variables are skipped.
 */
export function assertComposition(space: SearchSpace): void {
  const { circuit, universe } = space;
  const containers = new Map<Atom, Case<Atom>[]>(universe.atoms.map((atom) => [atom, []]));
  for (const [feature, table] of space.links.tables) {
    for (const [container, row] of feature.containment && !feature.derived ? table : []) {
      for (const { when, value } of row) containers.get(value)?.push({ when, value: container });
    }
  }
  assertForest(space, containers);
  const collectWholes = (isPartEnd: (end: End) => boolean): Map<Atom, LinkRow> => {
    const getWholes = (part: Atom): LinkRow =>
      getPlayedEnds(part.type)
        .filter((end) => isPartEnd(end) && end.association.ends.length === 2)
        .flatMap((end) => getLinkedAtoms(space, part, getOppositeEnd(end)));
    return new Map(universe.atoms.map((atom) => [atom, mergeCasesByValue(circuit, getWholes(atom))]));
  };
  assertForest(
    space,
    collectWholes(({ composite }) => composite),
  );
  if (space.options.forbidsAggregationCycles)
    assertAcyclic(
      space,
      collectWholes(({ composite, shared }) => composite || !!shared),
    );
}

function assertForest(space: SearchSpace, containers: ReadonlyMap<Atom, LinkRow>): void {
  for (const [{ type }, row] of containers)
    space.premises.assertPremise(
      () => createPremise('structure', type.name, `A ${type.name} is a part of at most one whole.`, type.location),
      encodeAtMostOne(space.circuit, getConditions(row)),
    );
  assertAcyclic(space, containers);
}

function assertAcyclic({ circuit, premises }: SearchSpace, containers: ReadonlyMap<Atom, LinkRow>): void {
  const containerClasses = computeContainerClasses(containers);
  const mayCycle = (part: Atom, container: Atom): boolean =>
    containerClasses.get(container.type)?.has(part.type) ?? false;
  const cyclic = [...containers].filter(([part, row]) => row.some(({ value }) => mayCycle(part, value)));
  const isRankedBelow = createRanking(circuit, new Map(cyclic));
  for (const [part, row] of cyclic) {
    const { name, location } = part.type;
    const rankConstraints = row
      .filter(({ value }) => mayCycle(part, value))
      .map(({ when, value }) => circuit.implies(when, isRankedBelow(part, value)));
    premises.assertPremise(
      () => createPremise('structure', name, `No ${name} is a part of itself.`, location),
      circuit.andAll(rankConstraints),
    );
  }
}

/** Returns, for each class, the classes whose objects can contain its objects, directly or transitively. */
function computeContainerClasses(containers: ReadonlyMap<Atom, LinkRow>): Map<Class, Set<Class>> {
  const containerClasses = new Map<Class, Set<Class>>();
  for (const [{ type }, row] of containers) {
    if (!containerClasses.has(type)) containerClasses.set(type, new Set());
    for (const { value } of row) containerClasses.get(type)!.add(value.type);
  }
  for (const reached of containerClasses.values())
    for (const type of reached) for (const next of containerClasses.get(type) ?? []) reached.add(next);
  return containerClasses;
}

/**
 * Creates an integer rank variable for each of `parts`, and returns a function that encodes `rank(part) <
 * rank(container)`. Requiring that for every containment link rules out cycles.
 */
function createRanking(circuit: Circuit, parts: ReadonlyMap<Atom, LinkRow>): (part: Atom, container: Atom) => Lit {
  const maxRank = (1n << BigInt(parts.size.toString(2).length)) - 1n;
  const ranks = new Map<Atom, BitVector>(
    [...parts.keys()].map((atom) => [atom, createVariableVector(circuit, 0n, maxRank)]),
  );
  return (part, container) =>
    part === container
      ? FALSE
      : ranks.has(container)
        ? encodeVectorLessThan(circuit, ranks.get(part)!, ranks.get(container)!)
        : TRUE;
}
