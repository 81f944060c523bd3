// Represents every state (objects, links and attribute values) within given bounds by the variables of one circuit.
import { isReference, type Class, type Feature } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import type { ConstraintRegistry } from '../../../engine/constraints/constraint-registry.js';
import type { Session } from '../../../engine/evaluation/session.js';
import { encodeFirstTrue } from '../logic/cardinality.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import type { ValuePoolOptions } from '../scope/value-pools.js';
import { restrictCases } from '../terms/merge.js';
import { toOneHot } from '../terms/numbers.js';
import {
  Atom,
  createConstant,
  createOneHot,
  getConditions,
  isAtomOfType,
  encodeIsUndefined,
  TermCircuit,
  type Case,
  type GuardedTerm,
  type Term,
} from '../terms/term.js';
import { Translator, type SymbolicState } from '../translation/translator.js';
import { AttributeEncoder } from './attributes.js';
import { LinkEncoder, type LinkRow } from './links.js';
import { Premises, type Premise } from './premises.js';
import { Universe } from './universe.js';

export interface EncodingOptions extends ValuePoolOptions {
  readonly session: Session;
  readonly registry: ConstraintRegistry;
  readonly maxDepth: number;
  readonly deadline: number;
  /**
   * Whether the solver chooses the order of the targets of each ordered reference, instead of using one fixed order.
   * This disables symmetry breaking.
   */
  readonly hasFreeOrder: boolean;
  /**
   * A nested `forAll` with more variable bindings than this is not encoded up front, but only for the bindings that a
   * solution violates.
   */
  readonly maxEagerBindings: number;
  readonly maxGates: number;
  /** Whether shared aggregations must be acyclic, as compositions always are. */
  readonly forbidsAggregationCycles: boolean;
  readonly isExplaining: boolean;
  /**
   * Whether the input state's links and the upper bounds of references stay hard constraints while an unsatisfiable
   * core is computed. The circuit is then smaller, but no individual link or bound can be reported as part of the core.
   */
  readonly hasFixedLinks?: boolean;
  /**
   * Whether invariants and association multiplicities are asserted only on the input objects, not on objects that the
   * solver adds. This relaxation gives a smaller circuit for computing an unsatisfiable core.
   */
  readonly constrainsOnlyPartialState?: boolean;
  /**
   * Objects in a Set are sorted by class; this is the order of the classes, by default that of the metamodel. Unlisted
   * classes come first. `'any'` leaves the order unknown, which over-approximates all orders.
   */
  readonly classOrder?: readonly Class[] | 'any';
}

export class SearchSpace implements SymbolicState {
  readonly circuit: TermCircuit;
  readonly universe: Universe;
  readonly premises: Premises;
  readonly links: LinkEncoder;
  readonly attributes: AttributeEncoder;
  readonly translator: Translator;
  /**
   * Whether the inlining of some recursive OCL call was cut off at `options.maxDepth`, so that instances that need
   * deeper recursion were not searched.
   */
  hasTruncatedRecursion = false;
  private readonly terms = new Map<Feature, Map<Atom, Term>>();
  private readonly containers = new Map<Atom, Term>();

  constructor(readonly options: EncodingOptions) {
    const { session, state, capacities, classOrder = [] } = options;
    const circuit = (this.circuit = new TermCircuit(
      options.deadline,
      options.maxGates,
      session.program.options.dialect.failureValue === 'null' ? null : undefined,
    ));
    circuit.isClassOrderUnknown = classOrder === 'any';
    this.universe = new Universe(
      circuit,
      state,
      capacities,
      classOrder === 'any' ? [] : classOrder,
      !options.constrainsOnlyPartialState,
    );
    this.premises = new Premises(circuit, options.isExplaining);
    const linkPremises = options.hasFixedLinks ? new Premises(circuit, false) : this.premises;
    this.links = new LinkEncoder(circuit, this.universe, linkPremises, options);
    this.attributes = new AttributeEncoder(circuit, this.universe, this.premises, options);
    this.translator = new Translator(circuit, this, session, options.maxDepth);
  }

  readFeature(atom: Atom, feature: Feature): Term {
    const terms = getOrCompute(this.terms, feature, () => new Map());
    if (!terms.has(atom)) {
      const isRead = this.options.hints.has(feature);
      terms.set(
        atom,
        isReference(feature) ? this.links.createTerm(atom, feature) : this.attributes.createTerm(atom, feature, isRead),
      );
    }
    return terms.get(atom)!;
  }

  /**
   * Returns the symbolic value of `feature` on the object `atom`, or `undefined` if `readFeature` has not created it
   * yet.
   */
  findTerm(atom: Atom, feature: Feature): Term | undefined {
    return this.terms.get(feature)?.get(atom);
  }

  getExtent(type: Class): GuardedTerm[] {
    return this.universe.getAtoms(type).map((atom) => ({ when: atom.exists, value: atom.term }));
  }

  getContainer(atom: Atom): Term {
    const { circuit, universe } = this;
    if (atom.isExternal) {
      const container = universe.state.getContainer(atom.fixedObject!);
      return createConstant(container === null ? null : universe.getAtom(container));
    }
    if (!this.containers.has(atom)) {
      const containerCases = this.getContainmentFeatures(atom).flatMap((feature) =>
        [...this.links.getTable(feature)].flatMap(([owner, row]) =>
          row.filter(({ value }) => value === atom).map(({ when }) => ({ when, value: owner })),
        ),
      );
      const conditions = this.premises.isExplaining
        ? encodeFirstTrue(circuit, getConditions(containerCases))
        : getConditions(containerCases);
      const cases = containerCases.map(({ value }, index) => ({ when: conditions[index], value }));
      this.containers.set(
        atom,
        createOneHot(circuit, [...cases, { when: not(circuit.orAll(conditions)), value: null }]),
      );
    }
    return this.containers.get(atom)!;
  }

  getMetaObject({ type }: Atom): Atom | undefined {
    const object = this.universe.state.data.metaObjects[type.id];
    return object === undefined ? undefined : this.universe.getAtom(object);
  }

  /** Returns the non-derived containment references that can contain the object `atom`. */
  getContainmentFeatures(atom: Atom): Feature[] {
    return this.universe.state.metamodel.features.filter(
      (feature) =>
        feature.containment &&
        isReference(feature) &&
        !feature.derived &&
        isAtomOfType(atom, feature.type) &&
        this.universe.getAtoms(feature.owner).length > 0,
    );
  }

  /**
   * Returns the symbolic value of `feature` on the object `atom`: its translated OCL derivation if it has one, and
   * otherwise the stored value.
   */
  getValue(atom: Atom, feature: Feature): Term {
    const routine = this.options.registry.members.findDerivation(feature, atom.type);
    return routine ? this.translator.inlineCall(routine, atom.term, []) : this.readFeature(atom, feature);
  }

  /**
   * Returns the possible values of `feature` on the object `atom`, each with the condition that it is present. None is
   * present if the feature is null or invalid.
   */
  getValues(atom: Atom, feature: Feature): readonly GuardedTerm[] {
    const term = this.getValue(atom, feature);
    const isDefined = not(encodeIsUndefined(this.circuit, term));
    return restrictCases(
      this.circuit,
      isDefined,
      term.form === 'collection' && feature.upper > 1 ? term.items : [{ when: TRUE, value: term }],
    );
  }

  /**
   * Returns the possible targets of the derived or stored reference `feature` on the object `atom`, each with the
   * condition that the link exists.
   */
  getTargets(atom: Atom, feature: Feature): LinkRow {
    if (!this.options.registry.members.findDerivation(feature, atom.type)) return this.links.getRow(atom, feature);
    return this.getValues(atom, feature).flatMap(({ when, value }) =>
      restrictCases(
        this.circuit,
        when,
        toOneHot(this.circuit, value).cases.filter((entry): entry is Case<Atom> => entry.value instanceof Atom),
      ),
    );
  }

  /**
   * Adds a constraint to the circuit: `condition` implies the literal that the callback `translate` builds.
   * `getPremise` describes the constraint, so that it can be reported in an unsatisfiable core.
   */
  assertConstraint(getPremise: () => Premise | undefined, condition: Lit, translate: () => Lit): void {
    if (this.circuit.isUnsatisfiable) return;
    this.premises.assertPremise(getPremise, this.circuit.implies(condition, this.overApproximate(translate)));
  }

  /**
   * Runs `translate`, which encodes a constraint, and returns the literal to assert. That literal is false where the
   * constraint recurses deeper than was unrolled. Some operations are encoded only for sample operands; where one gets
   * another operand, the literal is true regardless, so that no solution is wrongly excluded.
   */
  overApproximate(translate: () => Lit): Lit {
    const { circuit } = this;
    const { result, exceedsDepth, outsideCandidates } = this.translator.translateIsolated(translate);
    this.hasTruncatedRecursion ||= exceedsDepth !== FALSE;
    if (outsideCandidates !== FALSE)
      circuit.approximations.push({ when: outsideCandidates, value: 'a derivation or a data type' });
    return circuit.or(outsideCandidates, circuit.and(result, not(exceedsDepth)));
  }
}
