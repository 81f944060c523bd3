// Encodes non-derived references as Boolean adjacency matrices. A reference's SAT variables are created only when the
// encoding first needs its value. A reference that is never needed gets no variables, and has no links in the solution.
import { getOverflowLinks } from '../../../../metamodel/association-links.js';
import { isMany, type Class, type Feature } from '../../../../metamodel/elements.js';
import { isComputedInJava } from '../../../../metamodel/java-features.js';
import { getCollectionKind } from '../../../../metamodel/types.js';
import { groupBy } from '../../../engine/validation/group-by.js';
import { encodeAtMostOne, encodeCountInRange, encodeFirstTrue } from '../logic/cardinality.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import { selectSparseTargets, type Sparsity } from '../scope/sparsity.js';
import {
  createCollection,
  createOneHot,
  getConditions,
  isAtomOfType,
  type Atom,
  type Case,
  type GuardedTerm,
  type Term,
  type TermCircuit,
} from '../terms/term.js';
import { createMultiplicityPremise, type Premises } from './premises.js';
import type { Universe } from './universe.js';

/**
 * The possible targets of one object's reference, each with the literal that is true if the link exists. Targets that
 * the input state already has come first, in their stored order.
 */
export type LinkRow = readonly Case<Atom>[];

export class LinkEncoder {
  readonly tables = new Map<Feature, ReadonlyMap<Atom, LinkRow>>();

  /**
   * If `options.hasFreeOrder` is set, the solver chooses the order of the new targets of an ordered reference.
   * Otherwise they are sorted by `Atom.index`, the fixed number of each potential object.
   */
  constructor(
    private readonly circuit: TermCircuit,
    private readonly universe: Universe,
    private readonly premises: Premises,
    private readonly options: { readonly hasFreeOrder: boolean; readonly sparsity?: Sparsity },
  ) {}

  getTable(feature: Feature): ReadonlyMap<Atom, LinkRow> {
    if (!this.tables.has(feature))
      this.createTables(feature.opposite && feature.opposite.id < feature.id ? feature.opposite : feature);
    if (!this.tables.has(feature)) this.createTables(feature);
    return this.tables.get(feature)!;
  }

  getRow(atom: Atom, feature: Feature): LinkRow {
    if (!atom.isExternal) return this.getTable(feature).get(atom) ?? [];
    return this.universe.state
      .getTargets(atom.fixedObject!, feature)
      .map((object) => ({ when: TRUE, value: this.universe.getAtom(object) }));
  }

  createTerm(atom: Atom, feature: Feature): Term {
    const { circuit } = this;
    const row = this.getRow(atom, feature).filter(({ when }) => circuit.simplifyLit(when) !== FALSE);
    if (isMany(feature))
      return createCollection(circuit, getCollectionKind(feature), this.createItems(atom, feature, row));
    // While an unsatisfiable core is computed, the solver can disable the upper bound of a single-valued `feature`. If
    // it then has several targets, its value is the first one.
    const conditions = this.premises.isExplaining ? encodeFirstTrue(circuit, getConditions(row)) : getConditions(row);
    return createOneHot(circuit, [
      ...row.map(({ value }, index) => ({ when: conditions[index], value })),
      { when: not(circuit.orAll(conditions)), value: null },
    ]);
  }

  private createItems(atom: Atom, feature: Feature, row: LinkRow): GuardedTerm[] {
    const { circuit } = this;
    const items = row.map(({ when, value }) => ({ when, value: value.term }));
    const fixedCount =
      atom.fixedObject === undefined ? 0 : this.universe.state.getTargets(atom.fixedObject, feature).length;
    const variableLinks = row.slice(fixedCount);
    if (!this.options.hasFreeOrder || !feature.ordered || variableLinks.length < 2) return items;
    const permutation = variableLinks.map(() => variableLinks.map(() => circuit.createVariable()));
    variableLinks.forEach(({ when }, index) => {
      const column = permutation.map((positionLits) => positionLits[index]);
      circuit.assertLit(circuit.and(encodeAtMostOne(circuit, column), circuit.iff(when, circuit.orAll(column))));
    });
    const slots = permutation.map((positionLits, position): GuardedTerm => {
      circuit.assertLit(
        circuit.and(
          encodeAtMostOne(circuit, positionLits),
          position === 0
            ? TRUE
            : circuit.implies(circuit.orAll(positionLits), circuit.orAll(permutation[position - 1])),
        ),
      );
      return {
        when: circuit.orAll(positionLits),
        value: createOneHot(circuit, [
          ...variableLinks.map(({ value }, index) => ({ when: positionLits[index], value })),
          { when: not(circuit.orAll(positionLits)), value: null },
        ]),
      };
    });
    return [...items.slice(0, fixedCount), ...slots];
  }

  private createTables(feature: Feature): void {
    const opposite = feature.opposite?.opposite === feature ? feature.opposite : undefined;
    const forwards = this.createFixedRows(feature);
    const backwards = opposite === feature ? forwards : opposite && this.createFixedRows(opposite);
    const addLink = this.createLinkAdder(feature, forwards, backwards);
    const canAddLink = (atom: Atom, side: Feature, rows: Map<Atom, Case<Atom>[]>): boolean =>
      !atom.isExternal && (this.premises.isExplaining || (rows.get(atom)?.length ?? 0) < side.upper);
    const sources = [...forwards.keys()].filter(
      (atom) => canAddLink(atom, feature, forwards) && (!opposite || isAtomOfType(atom, opposite.type!)),
    );
    const targets = this.universe
      .getAtoms(feature.type as Class)
      .filter((atom) =>
        backwards
          ? backwards.has(atom) && canAddLink(atom, opposite!, backwards)
          : !(atom.isExternal && feature.containment),
      );
    const isStored = !isComputedInJava(feature);
    const candidateTargets = this.options.sparsity
      ? selectSparseTargets(sources, targets, feature, this.options.sparsity)
      : sources.map(() => targets);
    (isStored ? sources : []).forEach((source, index) => {
      for (const target of candidateTargets[index])
        if (opposite !== feature || source.index <= target.index) addLink(source, target);
    });
    this.finalizeTable(feature, forwards);
    if (opposite && opposite !== feature) this.finalizeTable(opposite, backwards!);
  }

  /**
   * Assigns a SAT literal to each existing link of the input state. `forwards` lists these links by source object for
   * `feature`, and `backwards` for its opposite. Returns a function that creates a solver variable for a possible link
   * from `source` to `target`, unless that link already exists.
   */
  private createLinkAdder(
    feature: Feature,
    forwards: Map<Atom, Case<Atom>[]>,
    backwards?: Map<Atom, Case<Atom>[]>,
  ): (source: Atom, target: Atom) => void {
    const { circuit, universe, premises } = this;
    const fixedLinks = new Map<string, Lit>();
    const getPairKey = (a: Atom, b: Atom): string =>
      forwards === backwards && b.index < a.index ? `${b.index} ${a.index}` : `${a.index} ${b.index}`;
    const getFixedLinkLit = (source: Atom, target: Atom): Lit => {
      if (!fixedLinks.has(getPairKey(source, target))) {
        const lit = premises.isExplaining ? circuit.createVariable() : TRUE;
        premises.assertPremise(
          () =>
            universe.createFactPremise(
              source,
              feature,
              `${isMany(feature) ? 'includes' : '='} ${universe.getObjectName(target)}`,
            ),
          lit,
        );
        fixedLinks.set(getPairKey(source, target), lit);
      }
      return fixedLinks.get(getPairKey(source, target))!;
    };
    const addFixedLinks = (
      rows: typeof forwards,
      others: typeof backwards,
      getLit: (a: Atom, b: Atom) => Lit,
    ): void => {
      for (const [atom, row] of rows) {
        row.forEach(({ value }, index) => {
          row[index] = { when: getLit(atom, value), value };
          // The input file may store only one direction of a bidirectional link, so add the opposite direction if it is
          // missing.
          const inverseRow = others?.get(value);
          if (inverseRow && !inverseRow.some((entry) => entry.value === atom))
            inverseRow.push({ when: row[index].when, value: atom });
        });
      }
    };
    addFixedLinks(forwards, backwards, getFixedLinkLit);
    if (backwards) addFixedLinks(backwards, forwards, (a, b) => getFixedLinkLit(b, a));

    return (source, target) => {
      if (
        source.fixedObject !== undefined &&
        target.fixedObject !== undefined &&
        fixedLinks.has(getPairKey(source, target))
      )
        return;
      const when = circuit.createVariable();
      circuit.assertLit(circuit.implies(when, source.exists));
      circuit.assertLit(circuit.implies(when, target.exists));
      forwards.get(source)!.push({ when, value: target });
      if (backwards !== forwards || source !== target) backwards?.get(target)!.push({ when, value: source });
      if (backwards !== forwards)
        universe.decisions.push({ name: `${feature.id}`, atoms: [source, target], lit: when });
    };
  }

  private createFixedRows(feature: Feature): Map<Atom, Case<Atom>[]> {
    const { universe } = this;
    const overflowLinks = groupBy(getOverflowLinks(universe.state, feature), ({ object }) => object);
    const createRow = ({ fixedObject }: Atom): Case<Atom>[] => {
      if (fixedObject === undefined) return [];
      const objects = [
        ...universe.state.getTargets(fixedObject, feature),
        ...(overflowLinks.get(fixedObject) ?? []).map(({ target }) => target),
      ];
      return objects.map((object) => ({ when: TRUE, value: universe.getAtom(object) }));
    };
    return new Map(universe.getAtoms(feature.owner).map((atom) => [atom, createRow(atom)]));
  }

  private finalizeTable(feature: Feature, rows: ReadonlyMap<Atom, LinkRow>): void {
    const { circuit, premises } = this;
    this.tables.set(feature, rows);
    for (const [atom, row] of rows) {
      if (this.universe.isConstrained(atom))
        premises.assertPremise(
          () => createMultiplicityPremise(feature),
          encodeCountInRange(circuit, getConditions(row), { lower: 0, upper: feature.upper }),
        );
    }
  }
}
