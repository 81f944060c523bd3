// Encodes the constraints of a `find` call as a Boolean circuit, for one choice of bounds on objects and values.
import { isDerived } from '../../../metamodel/associations.js';
import { isReference, type Class } from '../../../metamodel/elements.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { Rule } from '../../engine/constraints/constraint-registry.js';
import { buildExtent } from '../../ocl/type-checker/builders.js';
import { containsNode } from '../../ocl/type-checker/traversal.js';
import { encodeCountInRange, type Range } from './logic/cardinality.js';
import { FALSE, not, ResourceLimitError, TRUE, type Lit } from './logic/circuit.js';
import type { LazyClause } from './quantifiers/lazy-clause.js';
import { assertQuantifiedConstraint } from './quantifiers/quantified-constraints.js';
import type { FindRequest, Statement } from './request.js';
import { DIRECT_INSTANCES_PREFIX, formatRange } from './scope/bounds.js';
import { isInstantiable } from './scope/capacities.js';
import { createPreferences, type Preferences } from './soft-constraints.js';
import { assertAssociation, assertDerivedLinks } from './space/association-constraints.js';
import { assertComposition } from './space/composition.js';
import * as features from './space/feature-constraints.js';
import { createPremise } from './space/premises.js';
import { SearchSpace, type EncodingOptions } from './space/search-space.js';
import { breakSymmetry } from './space/symmetry.js';
import { getConditions, encodeIsValue, UntranslatableError, type Atom } from './terms/term.js';

export interface Encoding {
  readonly space: SearchSpace;
  /**
   * The soft constraints "class C has an object": maps the variable that enforces each, when passed as a solver
   * assumption, to its class C. Empty unless the request asks for an object of every class.
   */
  readonly softConstraints: ReadonlyMap<Lit, Class>;
  readonly preferences: Preferences;
  /**
   * The universally quantified constraints that have too many variable bindings to encode up front. A binding is added
   * to the circuit only when a solution violates the constraint for it.
   */
  readonly lazyClauses: readonly LazyClause[];
}

export function encodeRequest(
  request: FindRequest,
  options: EncodingOptions,
  needsMultipleInstances: boolean,
): Encoding {
  try {
    const space = new SearchSpace(options);
    const lazyClauses = assertAllConstraints(space, request);
    features.encodeStoredFeatures(space);
    if (needsMultipleInstances) encodeAllReferences(space);
    const softConstraints = request.needsEachClass ? createClassCoverageConstraints(space) : new Map();
    const preferences = options.isExplaining ? [] : createPreferences(space);
    features.assertFacets(space);
    features.assertUniqueIds(space);
    features.assertUniqueKeys(space);
    assertComposition(space);
    if (!options.hasFreeOrder && !options.sparsity && !space.circuit.isUnsatisfiable)
      breakSymmetry(space.circuit, space.universe);
    if (space.circuit.outsideCandidates !== FALSE)
      throw new ResourceLimitError(
        'size',
        'A derived composition depends on unbounded attribute values. List them in the scope.',
      );
    return { space, softConstraints, preferences, lazyClauses };
  } catch (error) {
    throw error instanceof UntranslatableError
      ? new OclError({ message: `The finder cannot translate ${error.message}.` })
      : error;
  }
}

/**
 * Asserts object counts, multiplicities and OCL constraints. Invariants without iterators or calls of user-defined
 * operations precede the other invariants, whose encoding then shrinks by constant propagation. Returns the quantified
 * constraints that were deferred because they have too many variable bindings.
 */
function assertAllConstraints(
  space: SearchSpace,
  { invariants, requirements, negatedProperty }: FindRequest,
): LazyClause[] {
  const { associations } = space.universe.state.metamodel;
  const isSimple = (rule: Rule): boolean =>
    !containsNode(rule.getTypedBody().condition, ({ kind }) => kind === 'iteration' || kind === 'invoke');
  assertObjectCounts(space);
  features.assertMultiplicities(space, false);
  for (const association of associations) if (!isDerived(association)) assertAssociation(space, association);
  const lazyClauses = [
    ...invariants.filter(isSimple).flatMap((rule) => assertInvariant(space, rule)),
    ...requirements.flatMap((statement) => assertRequirement(space, statement)),
    ...invariants.filter((rule) => !isSimple(rule)).flatMap((rule) => assertInvariant(space, rule)),
  ];
  for (const association of associations.filter(isDerived)) {
    if (association.linkClass) assertDerivedLinks(space, association);
    assertAssociation(space, association);
  }
  features.assertMultiplicities(space, true);
  features.assertPinnedValues(space);
  assertLinkCounts(space);
  if (negatedProperty && !space.circuit.isUnsatisfiable)
    space.circuit.assertLit(space.overApproximate(() => encodeViolation(space, negatedProperty)));
  return lazyClauses;
}

function assertInvariant(space: SearchSpace, rule: Rule): LazyClause[] {
  const premise = createPremise('invariant', rule.name, rule.source, rule.location);
  const atoms = space.universe.getConstrainedAtoms(rule.context);
  const quantifiers = rule.isExistential ? [] : [{ variable: rule.self, source: buildExtent(rule.context) }];
  const clause = { quantifiers, body: rule.getTypedBody().condition, expected: true };
  const coversExtent = atoms.length === space.universe.getAtoms(rule.context).length;
  const lazyClauses = coversExtent ? assertQuantifiedConstraint(space, premise, clause, new Map()) : undefined;
  if (lazyClauses) return lazyClauses;
  for (const atom of rule.isExistential ? [undefined] : atoms)
    space.assertConstraint(
      () => premise,
      atom?.exists ?? TRUE,
      () => encodeInvariant(space, rule, atom),
    );
  return [];
}

function assertRequirement(space: SearchSpace, statement: Statement): LazyClause[] {
  const premise = createPremise('requirement', statement.text, statement.text);
  const namedAtoms = new Map([...statement.objects].map(([name, object]) => [name, space.universe.getAtom(object)]));
  const clause = { quantifiers: [], body: statement.expr, expected: true };
  const lazyClauses = assertQuantifiedConstraint(space, premise, clause, namedAtoms);
  if (lazyClauses) return lazyClauses;
  space.assertConstraint(
    () => premise,
    TRUE,
    () => encodeStatement(space, statement),
  );
  return [];
}

/**
 * Returns a literal that is true if the invariant `rule` holds with `self` bound to the object `atom`. `atom` is
 * omitted for USE's `existential inv`, whose condition quantifies over the objects itself.
 */
function encodeInvariant({ translator }: SearchSpace, rule: Rule, atom?: Atom): Lit {
  return encodeIsValue(
    translator.translateTerm(rule.getTypedBody().condition, new Map(atom && [[rule.self, atom.term]])),
    true,
  );
}

function encodeStatement({ translator, universe }: SearchSpace, { expr, objects }: Statement): Lit {
  return encodeIsValue(
    translator.translateTerm(
      expr,
      new Map([...objects].map(([variable, object]) => [variable, universe.getAtom(object).term])),
    ),
    true,
  );
}

function encodeViolation(space: SearchSpace, negatedProperty: Rule | Statement): Lit {
  const { circuit, universe, translator } = space;
  if ('expr' in negatedProperty) return not(encodeStatement(space, negatedProperty));
  if (negatedProperty.isExistential) return not(encodeInvariant(space, negatedProperty));
  const encodeViolationBy = (atom: Atom): Lit =>
    circuit.and(
      atom.exists,
      not(translator.translateGuarded(atom.exists, () => encodeInvariant(space, negatedProperty, atom))),
    );
  return circuit.orAll(universe.getConstrainedAtoms(negatedProperty.context).map(encodeViolationBy));
}

function assertObjectCounts({ circuit, universe, options }: SearchSpace): void {
  const assertCount = (name: string, atoms: readonly Atom[], range: Range): void => {
    const fixedCount = atoms.filter((atom) => atom.fixedObject !== undefined).length;
    if (fixedCount > range.upper) {
      throw new OclError({
        message: `The scope ${name}=${formatRange(range)} is too small for the ${fixedCount} objects of the partial state.`,
      });
    }
    circuit.assertLit(
      encodeCountInRange(
        circuit,
        atoms.map(({ exists }) => exists),
        range,
      ),
    );
  };
  for (const [type, range] of options.bounds.classes) assertCount(type.name, universe.getAtoms(type), range);
  for (const [type, range] of options.bounds.directInstances) {
    const atoms = universe.getAtoms(type).filter((atom) => atom.type === type);
    assertCount(DIRECT_INSTANCES_PREFIX + type.name, atoms, range);
  }
}

function assertLinkCounts(space: SearchSpace): void {
  const { circuit, universe, options } = space;
  for (const [feature, range] of options.bounds.links) {
    const name = feature.end?.association.name ?? `${feature.owner.name}.${feature.name}`;
    const getLinkLits = (): Lit[] =>
      universe
        .getAtoms(feature.owner)
        .flatMap((atom) =>
          getConditions(space.getTargets(atom, feature)).map((when) => circuit.and(atom.exists, when)),
        );
    space.assertConstraint(
      () => createPremise('scope', name, `${name}=${formatRange(range)}`),
      TRUE,
      () => encodeCountInRange(circuit, getLinkLits(), range),
    );
  }
}

function encodeAllReferences({ universe, links, options }: SearchSpace): void {
  for (const { type } of universe.atoms) {
    for (const feature of type.allFeatures) {
      if (
        isReference(feature) &&
        !feature.derived &&
        (feature.end || !options.registry.members.findDerivation(feature, type))
      )
        links.getTable(feature);
    }
  }
}

function createClassCoverageConstraints(space: SearchSpace): Map<Lit, Class> {
  const { circuit, universe } = space;
  const targetClasses = universe.state.metamodel.classes.filter((type) => isInstantiable(type) && !type.implicit);
  const encodeHasObject = (type: Class): Lit =>
    circuit.orAll(
      universe
        .getAtoms(type)
        .filter((atom) => atom.type === type)
        .map(({ exists }) => exists),
    );
  if (targetClasses.length > 0) circuit.assertLit(circuit.orAll(targetClasses.map(encodeHasObject)));
  return new Map(targetClasses.map((type) => [circuit.createSelector(encodeHasObject(type)), type]));
}
