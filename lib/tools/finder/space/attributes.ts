// Creates the solver variables for the values of non-derived attributes.
import { formatFeatureName, isMany, type DataType, type Facets, type Feature } from '../../../../metamodel/elements.js';
import { createValueParser, formatValue } from '../../../../metamodel/identity/lexical-values.js';
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { formatType, getCollectionKind } from '../../../../metamodel/types.js';
import { Collection, type Outcome, type Value } from '../../../../metamodel/values.js';
import { isFeatureMap } from '../../../../xmi/instances/class-layout.js';
import { isComputedInJava } from '../../../../metamodel/java-features.js';
import { areValuesEqual } from '../../../ocl/runtime/equality.js';
import { formatLiteral } from '../../../ocl/runtime/formatting.js';
import { createVariableVector } from '../logic/bit-vectors.js';
import { FALSE, not, TRUE, type Lit } from '../logic/circuit.js';
import { isRealType, isStringType } from '../scope/candidates.js';
import { ValuePools, type EnumeratedPool, type ValuePoolOptions } from '../scope/value-pools.js';
import { encodeAllDifferent, encodeEqual } from '../terms/equality.js';
import { buildIfThenElse } from '../terms/merge.js';
import { createFromOrderEncoding, createVectorTerm, encodeLessThan } from '../terms/numbers.js';
import { createSymbolic, getCandidateCases } from '../terms/smt-terms.js';
import {
  createCollection,
  createConstant,
  encodeIsValue,
  replaceIf,
  type Atom,
  type GuardedTerm,
  type SymbolicTerm,
  type Term,
  type TermCircuit,
} from '../terms/term.js';
import { translateSymbolicCall } from '../translation/symbolic-calls.js';
import type { Premises } from './premises.js';
import type { Universe } from './universe.js';

/** The dates that the solver may choose: the years 1 to 9999, which can be written with four digits. */
const DATE_RANGE: Facets = { minInclusive: new Date('0001-01-01'), maxInclusive: new Date('9999-12-31') };

export function createSymbolicValue(
  circuit: TermCircuit,
  candidates: readonly Value[],
  fullDomain: NonNullable<EnumeratedPool['fullDomain']>,
): SymbolicTerm {
  const { type, limits } = fullDomain;
  const smtTerm = circuit.createSmtVariable(isStringType(type) ? 'String' : isRealType(type) ? 'Real' : 'Int');
  const term = { ...createSymbolic(smtTerm, candidates), parse: getSolverValueParser(type) };
  for (const facets of type.primitive === 'Date' ? [...limits, DATE_RANGE] : limits)
    circuit.assertLit(encodeFacets(circuit, term, facets));
  if (type.facets?.patterns?.length)
    circuit.approximations.push({
      when: getCandidateCases(circuit, term).outsideCandidates,
      value: `the pattern of ${type.name}`,
    });
  return term;
}

function getSolverValueParser(type: DataType): (text: string) => Outcome {
  const parseValue = createValueParser(type);
  return type.primitive === 'Date' ? (text) => parseValue(formatValue(type, new Date(Number(text)))) : parseValue;
}

function encodeFacets(circuit: TermCircuit, term: SymbolicTerm, facets: Facets): Lit {
  const length = term.smtTerm.sort === 'String' ? translateSymbolicCall(circuit, 'size', [term]) : undefined;
  const encodeBound = (subject: Term | undefined, limit: Value | undefined, test: (a: Term, b: Term) => Lit): Lit =>
    subject && limit != null && limit !== Infinity && limit !== -Infinity ? test(subject, createConstant(limit)) : TRUE;
  const encodeAtLeast = (a: Term, b: Term): Lit => not(encodeLessThan(circuit, a, b));
  const encodeAtMost = (a: Term, b: Term): Lit => not(encodeLessThan(circuit, b, a));
  return circuit.andAll([
    encodeBound(term, facets.minInclusive, encodeAtLeast),
    encodeBound(term, facets.maxInclusive, encodeAtMost),
    encodeBound(term, facets.minExclusive, (a, b) => encodeLessThan(circuit, b, a)),
    encodeBound(term, facets.maxExclusive, (a, b) => encodeLessThan(circuit, a, b)),
    encodeBound(length, facets.minLength, encodeAtLeast),
    encodeBound(length, facets.maxLength, encodeAtMost),
  ]);
}

/**
 * Returns literals for the soft constraints that make a number chosen by the solver easy to read: it is non-negative,
 * and has at most two decimal places.
 */
export function encodeReadability(circuit: TermCircuit, { smtTerm: { sort, text } }: SymbolicTerm): Lit[] {
  return [`(<= 0 ${text})`, ...(sort === 'Real' ? [`(is_int (* 100 ${text}))`] : [])].map((theoryAtom) =>
    circuit.getTheoryAtom(theoryAtom),
  );
}

/**
 * Returns the maximum number of values to encode for a many-valued attribute, which grows with each search round. If
 * the attribute's multiplicity requires more values, the encoder uses its lower bound instead.
 */
export const getMaxListLength = ({ roundSize }: ValuePoolOptions): number => roundSize + 1;

export class AttributeEncoder {
  /**
   * Whether a constraint reads a many-valued attribute that was encoded with fewer values than its upper bound allows,
   * so that longer lists were not searched.
   */
  hasTruncatedLists = false;
  /**
   * Whether some attribute is encoded with only a few heuristically chosen values, although the scope allows others.
   */
  hasCandidates = false;
  /**
   * The attributes that are compared to decide whether two instances are isomorphic. Generated names such as `person1`
   * do not count as a difference.
   */
  readonly distinguishingFeatures = new Set<Feature>();
  /**
   * The numeric and date attribute values that are encoded as SMT variables, each with the object (`atom`) that has it.
   */
  readonly symbolicNumbers: { atom: Atom; term: SymbolicTerm }[] = [];
  /**
   * For each String attribute value that the user did not bound, two SAT literals for use as soft constraints. The
   * solver tries to make `isGeneratedName` true (the value is a generated name such as `person1`) and `isBlank` false
   * (the value is neither null nor empty).
   */
  readonly generatedStrings: { isGeneratedName: Lit; isBlank: Lit }[] = [];
  private readonly pools: ValuePools;

  constructor(
    private readonly circuit: TermCircuit,
    private readonly universe: Universe,
    private readonly premises: Premises,
    private readonly options: ValuePoolOptions,
  ) {
    this.pools = new ValuePools(options);
  }

  /**
   * Returns the value of `feature` that the input state prescribes for an object. Returns `undefined` if the solver may
   * choose the value: the object is new, or the attribute is unset or has its default.
   */
  getFixedValue({ fixedObject, isExternal }: Atom, feature: Feature): Value | undefined {
    const { state } = this.universe;
    if (fixedObject === undefined) return undefined;
    const value = isMany(feature)
      ? new Collection(getCollectionKind(feature), state.getValues(fixedObject, feature))
      : state.getValue(fixedObject, feature);
    const isBlank =
      value instanceof Collection && isMany(feature)
        ? value.items.length === 0
        : areValuesEqual(value, feature.defaultValue);
    return isExternal || (feature.unsettable ? state.isAssigned(fixedObject, feature) : !isBlank) ? value : undefined;
  }

  /**
   * Creates the symbolic value of the attribute `feature` on the object `atom`. `isRead` means that some constraint
   * reads the attribute. Only then may the solver choose null, or a list longer than the multiplicity's lower bound.
   */
  createTerm(atom: Atom, feature: Feature, isRead: boolean): Term {
    const fixedValue = this.getFixedValue(atom, feature);
    if (feature.owner.stateMachines?.some((machine) => machine.feature === feature)) {
      if (isRead)
        throw new OclError({ message: `The finder cannot choose the ${feature.name}, which oclIsInState reads.` });
      return createConstant(fixedValue ?? feature.defaultValue);
    }
    if (fixedValue === undefined) return this.createVariableTerm(atom, feature, isRead);
    const isEnforced = atom.isExternal
      ? TRUE
      : this.premises.getSelector(() =>
          this.universe.createFactPremise(atom, feature, `= ${formatLiteral(fixedValue, String)}`),
        );
    return isEnforced === TRUE
      ? createConstant(fixedValue)
      : buildIfThenElse(
          this.circuit,
          isEnforced,
          createConstant(fixedValue),
          this.createVariableTerm(atom, feature, isRead),
        );
  }

  private createVariableTerm(atom: Atom, feature: Feature, isRead: boolean): Term {
    const { type, lower } = feature;
    const isForeign = type?.kind === 'any' || (type?.kind === 'datatype' && type.primitive === 'Opaque');
    const defaultTerm = createConstant(
      isMany(feature) ? new Collection(getCollectionKind(feature), []) : feature.defaultValue,
    );
    if (!type || isComputedInJava(feature) || (!isRead && lower <= 0 && (isForeign || isMany(feature))))
      return defaultTerm;
    // The solver cannot choose values of a non-scalar type, or of an EMF feature map, whose entries follow from the
    // values of the features that it groups.
    if (isFeatureMap(feature) || (type.kind !== 'datatype' && type.kind !== 'enumeration' && type.kind !== 'any')) {
      if (!isRead && lower <= 0) return defaultTerm;
      const message = `The finder cannot choose values of ${formatType(type)} for ${formatFeatureName(feature)}.`;
      throw new OclError(createProblem(feature.location, message));
    }
    if (isMany(feature)) return this.createListTerm(atom, feature, isRead);
    return this.createScalarTerm(atom, feature, 'value', isRead && feature.nullable && feature.defaultValue === null);
  }

  private createListTerm(atom: Atom, feature: Feature, isRead: boolean): Term {
    const { circuit } = this;
    const length = Math.min(feature.upper, Math.max(feature.lower, isRead ? getMaxListLength(this.options) : 0));
    this.hasTruncatedLists ||= isRead && length < feature.upper;
    const items: GuardedTerm[] = [];
    for (let index = 0; index < length; index++) {
      const value = this.createScalarTerm(atom, feature, `value ${index}`, false);
      const when = circuit.and(
        circuit.and(items.at(-1)?.when ?? TRUE, this.createDecision(atom, feature, `has ${index}`)),
        not(encodeIsValue(value, null)),
      );
      items.push({ when, value });
    }
    if (feature.unique) circuit.assertLit(encodeAllDifferent(circuit, items));
    const isUnset =
      feature.unsettable && circuit.failureValue === null && isRead
        ? this.createDecision(atom, feature, 'unset')
        : FALSE;
    return replaceIf(circuit, isUnset, null, createCollection(circuit, getCollectionKind(feature), items));
  }

  private createScalarTerm(atom: Atom, feature: Feature, slot: string, nullable: boolean): Term {
    const { circuit } = this;
    const pool = this.pools.createPool(feature, atom.type);
    const makeNullable = (term: Term): Term =>
      replaceIf(circuit, nullable ? this.createDecision(atom, feature, 'null') : FALSE, null, term);
    if (!('values' in pool)) {
      const vector = createVariableVector(circuit, pool.min, pool.max);
      vector.bits
        .toReversed()
        .forEach((bit, index) => this.recordDecision(atom, feature, `${slot} ${index}`, not(bit)));
      return makeNullable(createVectorTerm(vector));
    }
    const term =
      pool.fullDomain && this.options.valueStrategy === 'symbolic'
        ? makeNullable(createSymbolicValue(circuit, pool.values, pool.fullDomain))
        : this.createEnumeratedTerm(atom, feature, slot, pool, nullable);
    if (pool.generatedName !== undefined) {
      this.generatedStrings.push({
        isGeneratedName: encodeEqual(circuit, term, createConstant(pool.generatedName)),
        isBlank: circuit.or(encodeIsValue(term, null), encodeEqual(circuit, term, createConstant(''))),
      });
    } else if (term.form === 'symbolic') {
      this.distinguishingFeatures.add(feature);
      this.symbolicNumbers.push({ atom, term });
    }
    return term;
  }

  private createEnumeratedTerm(
    atom: Atom,
    feature: Feature,
    slot: string,
    { values, generatedName, fullDomain }: EnumeratedPool,
    nullable: boolean,
  ): Term {
    const { circuit } = this;
    this.hasCandidates ||= !!fullDomain;
    const lastIndex = values.length - 1;
    const orderEncoding = values.map((value, index) => ({
      when: index === lastIndex && !nullable ? TRUE : circuit.createVariable(),
      value,
    }));
    orderEncoding.forEach(({ when }, index) =>
      circuit.assertLit(circuit.implies(when, orderEncoding[index + 1]?.when ?? TRUE)),
    );
    // Record the value's Boolean variables for symmetry breaking, which compares them between objects. Skip this if the
    // attribute's possible values include a string generated for this object (`generatedName`, such as `person1`): the
    // values then differ per object, so the variables are not comparable.
    if (generatedName === undefined)
      orderEncoding.forEach(
        ({ when }, index) => when !== TRUE && this.recordDecision(atom, feature, `${slot} ${index}`, when),
      );
    return createFromOrderEncoding(circuit, orderEncoding);
  }

  private createDecision(atom: Atom, feature: Feature, name: string): Lit {
    return this.recordDecision(atom, feature, name, this.circuit.createVariable());
  }

  private recordDecision(atom: Atom, feature: Feature, name: string, lit: Lit): Lit {
    this.distinguishingFeatures.add(feature);
    this.universe.decisions.push({ name: `${feature.id} ${name}`, atoms: [atom], lit });
    return lit;
  }
}
