// Encodes the structural constraints of UML associations: multiplicities, link uniqueness, subsetting and derivation.
import {
  collectContributingRoutes,
  computeEndMappings,
  isUnion,
  type Route,
} from '../../../../metamodel/association-routes.js';
import {
  allowsDuplicateLinks,
  getOppositeEnd,
  getOtherEnds,
  getQualifiers,
  isDerived,
} from '../../../../metamodel/associations.js';
import { isMany, type Association, type End } from '../../../../metamodel/elements.js';
import { getLinkDerivation } from '../../../engine/evaluation/derived-links.js';
import { encodeCountInRange } from '../logic/cardinality.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import { toCollection } from '../terms/collections.js';
import { createKeyTerm, encodeAllDifferent, encodeEqual, encodeIncludes } from '../terms/equality.js';
import { restrictCases } from '../terms/merge.js';
import {
  enumerateCombinations,
  getConditions,
  isAtomOfType,
  encodeIsUndefined,
  mergeCasesByValue,
  type Atom,
  type GuardedTerm,
} from '../terms/term.js';
import type { LinkRow } from './links.js';
import { createEndMultiplicityPremise, createPremise } from './premises.js';
import type { SearchSpace } from './search-space.js';

const getLinkCondition = (row: LinkRow, atom: Atom): Lit => row.find(({ value }) => value === atom)?.when ?? FALSE;

/**
 * Returns the objects that `atom` may be linked to at the end `to` of a binary association, each with the condition
 * that the link exists. It includes links through ends that redefine `to` or, if `to` is a union, subset it.
 */
export function getLinkedAtoms(space: SearchSpace, atom: Atom, to: End): LinkRow {
  const routes = collectContributingRoutes(space.universe.state.metamodel, { from: getOppositeEnd(to), to });
  const isDirect = routes.length === 1 && routes[0].to === to;
  const row = routes
    .filter(({ from }) => isAtomOfType(atom, from.type))
    .flatMap((route) => followRoute(space, atom, route));
  return isDirect && !to.unique ? row : mergeCasesByValue(space.circuit, row);
}

function followRoute(space: SearchSpace, atom: Atom, { from, to }: Route): LinkRow {
  const { circuit, links, universe } = space;
  if (!to.feature) return getParticipants(space, links.getRow(atom, from.participant!.opposite!), to);
  if (!to.feature.derived) return links.getRow(atom, to.feature);
  if (isMany(to) || to.derivation) return space.getTargets(atom, to.feature);
  // Navigating from the object `atom` to the end `to` inverts the derived end `from`: the result is every object whose
  // derived `from` value includes `atom`. There may be several, even if `to` is declared single-valued.
  return universe.getAtoms(to.type).map((source) => ({
    when: circuit.and(
      source.exists,
      getLinkCondition(mergeCasesByValue(circuit, space.getTargets(source, from.feature!)), atom),
    ),
    value: source,
  }));
}

function getParticipants({ circuit, links }: SearchSpace, row: LinkRow, to: End): LinkRow {
  return row.flatMap(({ when, value }) => restrictCases(circuit, when, links.getRow(value, to.participant!)));
}

/**
 * For an association whose links are objects (n-ary, qualified, or an association class), returns the candidate link
 * objects that could connect the objects `atoms`. Each comes with a circuit literal that is true if the link has
 * `atoms[i]` at `ends[i]` for every i.
 */
export function findJoiningLinks(
  { circuit, links }: SearchSpace,
  ends: readonly End[],
  atoms: readonly Atom[],
): LinkRow {
  return links.getRow(atoms[0], ends[0].participant!.opposite!).map(({ value }) => ({
    when: circuit.andAll(
      ends.map((end, index) => getLinkCondition(links.getRow(value, end.participant!), atoms[index])),
    ),
    value,
  }));
}

/**
 * Returns every combination of one potential object for each of the association `ends`, with the condition that all of
 * its objects exist.
 */
export function enumerateTuples(
  { circuit, universe }: SearchSpace,
  ends: readonly End[],
): { when: Lit; value: Atom[] }[] {
  return enumerateCombinations(
    circuit,
    ends.map(({ type }) => universe.getAtoms(type).map((atom) => ({ when: atom.exists, value: atom }))),
  );
}

export function assertAssociation(space: SearchSpace, association: Association): void {
  if (association.linkClass && !allowsDuplicateLinks(association)) assertUniqueLinks(space, association);
  for (const end of association.ends)
    if (end.lower > 0 || end.upper < Infinity || end.ranges) assertEndMultiplicity(space, end);
  if (!isDerived(association) || !association.linkClass) assertSubsets(space, association);
}

function assertEndMultiplicity(space: SearchSpace, to: End): void {
  const { circuit, links, universe } = space;
  const ranges = to.ranges?.map(([lower, upper]) => ({ lower, upper })) ?? [to];
  const assertCount = (condition: Lit, getTargets: () => LinkRow): void =>
    space.assertConstraint(
      () => createEndMultiplicityPremise(to),
      condition,
      () => {
        const conditions = getConditions(to.unique ? mergeCasesByValue(circuit, getTargets()) : getTargets());
        return circuit.orAll(ranges.map((range) => encodeCountInRange(circuit, conditions, range)));
      },
    );
  const others = getOtherEnds(to);
  if (others.length > 1) {
    for (const { when, value } of enumerateTuples(space, others))
      assertCount(when, () => getParticipants(space, findJoiningLinks(space, others, value), to));
    return;
  }
  for (const atom of universe.getConstrainedAtoms(others[0].type)) {
    if (to.qualifiers.length === 0) {
      assertCount(atom.exists, () => getLinkedAtoms(space, atom, to));
      continue;
    }
    // The loop below checks the multiplicity of the qualified end once per qualifier value in the links of the object
    // `atom`, so it checks nothing if `atom` has no links. For that case, check the multiplicity here against a count
    // of 0.
    const linkRow = links.getRow(atom, others[0].participant!.opposite!);
    assertCount(circuit.and(atom.exists, not(circuit.orAll(getConditions(linkRow)))), () => []);
    for (const link of linkRow) {
      const encodeSameQualifiers = (other: Atom): Lit =>
        circuit.andAll(
          to.qualifiers.map((key) =>
            encodeEqual(circuit, space.readFeature(link.value, key), space.readFeature(other, key)),
          ),
        );
      assertCount(link.when, () =>
        getParticipants(
          space,
          linkRow.map(({ when, value }) => ({ when: circuit.and(when, encodeSameQualifiers(value)), value })),
          to,
        ),
      );
    }
  }
}

function assertUniqueLinks(space: SearchSpace, association: Association): void {
  const { circuit, universe } = space;
  const { name, location, ends, linkClass } = association;
  const features = [...ends.map((end) => end.participant!), ...getQualifiers(association)];
  const premise = createPremise('structure', name, `${name} links the same objects only once.`, location);
  const getLinkKeys = (): GuardedTerm[] =>
    universe.getAtoms(linkClass!).map((link) => ({
      when: link.exists,
      value: createKeyTerm(features.map((feature) => space.readFeature(link, feature))),
    }));
  space.assertConstraint(
    () => premise,
    TRUE,
    () => encodeAllDifferent(circuit, getLinkKeys()),
  );
}

function assertSubsets(space: SearchSpace, association: Association): void {
  const { circuit } = space;
  const encodeIsLinked = (ends: readonly End[], atoms: readonly Atom[]): Lit => {
    if (!atoms.every((atom, index) => isAtomOfType(atom, ends[index].type))) return FALSE;
    return ends.length === 2
      ? getLinkCondition(mergeCasesByValue(circuit, getLinkedAtoms(space, atoms[0], ends[1])), atoms[1])
      : circuit.orAll(getConditions(findJoiningLinks(space, ends, atoms)));
  };
  for (const endMapping of computeEndMappings(association, 'subsets')) {
    const [supersetEnds, subsetEnds] = [[...endMapping.keys()], [...endMapping.values()]];
    if (isUnion(supersetEnds[0].association)) continue;
    const premise = createPremise(
      'structure',
      `${association.name}::${subsetEnds[0].name}`,
      `'${subsetEnds[0].name}' subsets '${supersetEnds[0].name}'.`,
      subsetEnds[0].location,
    );
    for (const { value } of enumerateTuples(space, subsetEnds)) {
      space.assertConstraint(
        () => premise,
        circuit.andAll(value.map(({ exists }) => exists)),
        () => circuit.implies(encodeIsLinked(subsetEnds, value), encodeIsLinked(supersetEnds, value)),
      );
    }
  }
}

/**
 * For a derived `association` whose links are stored as objects, asserts that exactly those links exist that its OCL
 * derivation yields.
 */
export function assertDerivedLinks(space: SearchSpace, association: Association): void {
  const { circuit, universe, translator, options } = space;
  const end = association.ends.find(({ derivation }) => derivation);
  if (!end) {
    const links = universe.getAtoms(association.linkClass!).filter(({ type }) => type === association.linkClass);
    return circuit.assertLit(not(circuit.orAll(links.map(({ exists }) => exists))));
  }
  const { parameters, body } = getLinkDerivation(end, options.registry);
  const others = getOtherEnds(end);
  for (const { when, value: atoms } of enumerateTuples(space, others)) {
    const encodeAgreement = (): Lit => {
      const term = translator.translateTerm(
        body,
        new Map(parameters.map((parameter, index) => [parameter, atoms[index].term])),
        true,
      );
      return circuit.andAll(
        universe.getAtoms(end.type).map((target) => {
          const isDerived = circuit.and(
            not(encodeIsUndefined(circuit, term)),
            encodeIncludes(circuit, toCollection(circuit, term).items, target.term),
          );
          return circuit.iff(
            isDerived,
            circuit.orAll(getConditions(findJoiningLinks(space, [...others, end], [...atoms, target]))),
          );
        }),
      );
    };
    circuit.assertLit(circuit.implies(when, space.overApproximate(encodeAgreement)));
  }
}
