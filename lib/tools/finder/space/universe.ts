// Allocates the atoms: one for each object that an instance within the bounds may contain, as in Alloy.
import type { Class, Feature } from '../../../../metamodel/elements.js';
import { getObjectName } from '../../../../metamodel/identity/object-names.js';
import { getPageIndex, type ObjectId } from '../../../../metamodel/state/pages.js';
import type { State } from '../../../../metamodel/state/state.js';
import { LIMITS } from '../../../../metamodel/support/limits.js';
import { groupBy } from '../../../engine/validation/group-by.js';
import { ResourceLimitError, TRUE, type Lit } from '../logic/circuit.js';
import type { Capacity } from '../scope/capacities.js';
import { Atom, isAtomOfType, type TermCircuit } from '../terms/term.js';
import type { Premise } from './premises.js';

/**
 * A Boolean solver variable (`lit`), labeled for symmetry breaking. For "a is linked to b", `name` identifies the
 * reference and `atoms` is `[a, b]`. Swapping two objects maps a `Decision` to the one with the same `name` and those
 * objects swapped in `atoms`.
 */
export interface Decision {
  readonly name: string;
  readonly atoms: readonly Atom[];
  readonly lit: Lit;
}

export class Universe {
  /** All objects that the instance may contain, in the order that they have in the state built from a solution. */
  readonly atoms: Atom[] = [];
  readonly decisions: Decision[] = [];
  private readonly byObject = new Map<ObjectId, Atom>();
  private readonly extents = new Map<Class, readonly Atom[]>();

  constructor(
    circuit: TermCircuit,
    readonly state: State,
    capacities: ReadonlyMap<Class, Capacity>,
    classOrder: readonly Class[],
    private readonly constrainsNewAtoms: boolean,
  ) {
    const totalCount = [...capacities.values()].reduce((sum, { maxCount }) => sum + maxCount, 0);
    if (totalCount > LIMITS.finderObjects)
      throw new ResourceLimitError('size', `The scope has more than ${LIMITS.finderObjects} objects.`);
    const fixedObjects = groupBy(state.getObjects(), (object) => state.getClass(object));
    const getFirstPage = (type: Class): number => getPageIndex(fixedObjects.get(type)?.[0] ?? 2 ** 31 - 1);
    for (const [type, { minCount, maxCount }] of [...capacities].sort(
      ([a], [b]) => getFirstPage(a) - getFirstPage(b) || classOrder.indexOf(a) - classOrder.indexOf(b),
    )) {
      const objects = fixedObjects.get(type) ?? [];
      for (const object of objects) {
        const atom = new Atom(this.atoms.length, type, TRUE, object, state.getDocument(object).role !== 'named');
        this.byObject.set(object, atom);
        this.atoms.push(atom);
      }
      for (let count = objects.length, previous = TRUE; count < maxCount; count++) {
        const atom = new Atom(this.atoms.length, type, count < minCount ? TRUE : circuit.createVariable());
        circuit.assertLit(circuit.implies(atom.exists, previous));
        previous = atom.exists;
        this.atoms.push(atom);
        this.decisions.push({ name: 'exists', atoms: [atom], lit: atom.exists });
      }
    }
  }

  /** Returns the potential objects (atoms) of `type` and its subclasses. */
  getAtoms(type: Class): readonly Atom[] {
    if (!this.extents.has(type)) {
      this.extents.set(
        type,
        this.atoms.filter((atom) => isAtomOfType(atom, type) && (!atom.type.implicit || type.implicit)),
      );
    }
    return this.extents.get(type)!;
  }

  /**
   * Whether the solver must make the given object satisfy its invariants and multiplicities. False for an object in a
   * file that the input only references (`isExternal`). For an object that the solver adds, true only if
   * `constrainsNewAtoms` is set.
   */
  isConstrained({ isExternal, fixedObject }: Atom): boolean {
    return !isExternal && (this.constrainsNewAtoms || fixedObject !== undefined);
  }

  getConstrainedAtoms(type: Class): Atom[] {
    return this.getAtoms(type).filter((atom) => this.isConstrained(atom));
  }

  /**
   * Returns the `Atom` that represents the input `object` in the encoding. Metamodel elements such as an EClass are not
   * allocated up front, because `allInstances()` excludes them, so their atoms are created here on first use.
   */
  getAtom(object: ObjectId): Atom {
    if (!this.byObject.has(object)) {
      this.byObject.set(object, new Atom(this.atoms.length + object, this.state.getClass(object), TRUE, object, true));
    }
    return this.byObject.get(object)!;
  }

  getObjectName({ fixedObject }: Atom): string {
    return getObjectName(this.state, fixedObject!);
  }

  /**
   * Describes an attribute value or link of the input object `atom`, such as `ada.age = 36`, for reporting in an
   * unsatisfiable core. `predicate` is the text after the feature name, here `= 36`.
   */
  createFactPremise(atom: Atom, feature: Feature, predicate: string): Premise {
    const [name, object] = [`${this.getObjectName(atom)}.${feature.name}`, atom.fixedObject!];
    return {
      kind: 'fact',
      name,
      text: `${name} ${predicate}`,
      file: this.state.getDocument(object).name,
      line: this.state.getLine(object),
    };
  }
}
