// Premises are the constraints that can be reported in an unsatisfiable core, such as an invariant or a multiplicity.
// When a core is computed, each gets a selector variable with which the solver can disable it.
import { formatFeatureName, type End, type Feature } from '../../../../metamodel/elements.js';
import { getPosition, type Position, type SourceLocation } from '../../../../metamodel/support/source.js';
import { TRUE, type Circuit, type Lit } from '../logic/circuit.js';
import { formatRange } from '../scope/bounds.js';

/** A constraint that an instance must satisfy, and that can be part of an unsatisfiable core ({@link Conflict}). */
export interface Premise extends Partial<Pick<Position, 'file' | 'line'>> {
  /** The origin of the constraint. A `fact` is an attribute value or link of an input object. */
  readonly kind: 'invariant' | 'requirement' | 'fact' | 'multiplicity' | 'structure' | 'scope';
  /** The name of the constraint's subject, such as `Person::adult` for an invariant or `Person::age` for a feature. */
  readonly name: string;
  /** The constraint, in OCL or in English. */
  readonly text: string;
}

export function createPremise(kind: Premise['kind'], name: string, text: string, location?: SourceLocation): Premise {
  const position = location && getPosition(location);
  return { kind, name, text, file: position?.file, line: position?.line };
}

/**
 * Asserts constraints in the circuit. If `isExplaining` (an unsatisfiable core is to be computed), each is asserted as
 * `selector implies constraint` with its own selector variable, so that the solver can disable it.
 */
export class Premises {
  readonly selectors = new Map<Lit, Premise>();
  private readonly selectorsByKey = new Map<string, Lit>();

  constructor(
    private readonly circuit: Circuit,
    readonly isExplaining: boolean,
  ) {}

  assertPremise(getPremise: () => Premise | undefined, lit: Lit): void {
    if (lit !== TRUE) this.circuit.assertLit(this.circuit.implies(this.getSelector(getPremise), lit));
  }

  /**
   * Returns the variable that switches on the constraint described by `getPremise()` while an unsatisfiable core is
   * computed (`isExplaining`). Returns `TRUE` (always on) at other times, or if `getPremise` returns `undefined`.
   */
  getSelector(getPremise: () => Premise | undefined): Lit {
    const premise = this.isExplaining && getPremise();
    if (!premise) return TRUE;
    const key = JSON.stringify(premise);
    if (!this.selectorsByKey.has(key)) {
      this.selectorsByKey.set(key, this.circuit.createVariable());
      this.selectors.set(this.selectorsByKey.get(key)!, premise);
    }
    return this.selectorsByKey.get(key)!;
  }
}

/**
 * Describes the multiplicity of `feature` for reporting in an unsatisfiable core. Returns `undefined` for the internal
 * reference from an object that represents a link to one of the linked objects, because the user's model does not
 * declare its multiplicity.
 */
export function createMultiplicityPremise(feature: Feature): Premise | undefined {
  const { name, end, location } = feature;
  if (end?.feature === feature) return createEndMultiplicityPremise(end);
  if (end) return undefined;
  return createPremise('multiplicity', formatFeatureName(feature), `${name} [${formatRange(feature)}]`, location);
}

export function createEndMultiplicityPremise(end: End): Premise {
  const counts = end.ranges?.map(([lower, upper]) => formatRange({ lower, upper })).join(', ') ?? formatRange(end);
  return createPremise(
    'multiplicity',
    `${end.association.name}::${end.name}`,
    `${end.type.name} [${counts}] role ${end.name}`,
    end.location,
  );
}
