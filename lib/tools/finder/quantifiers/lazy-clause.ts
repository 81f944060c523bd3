// Lazy quantifier instantiation: a `forAll` constraint with many variable bindings is encoded only for the bindings on
// which a solution from the solver violates it.
import type { ObjectId } from '../../../../metamodel/state/pages.js';
import { tryOrUndefined } from '../../../../metamodel/support/ocl-error.js';
import { Collection } from '../../../../metamodel/values.js';
import type { FunctionDefinition } from '../../../engine/evaluation/program.js';
import { runEvaluation } from '../../../engine/evaluation/run-evaluation.js';
import type { Session } from '../../../engine/evaluation/session.js';
import type { Variable } from '../../../ocl/type-checker/typed-tree.js';
import { TRUE } from '../logic/circuit.js';
import type { Premise } from '../space/premises.js';
import type { SearchSpace } from '../space/search-space.js';
import type { Atom } from '../terms/term.js';
import { encodeClause, isVariableRead } from './clause-encoding.js';
import type { Clause } from './clauses.js';

/**
 * The maximum number of violating elements that one `refine` call collects from the innermost `forAll`, for each
 * binding of the enclosing `forAll` variables.
 */
const MAX_VIOLATIONS_PER_COLLECTION = 4;

export class LazyClause {
  /**
   * The functions that evaluate the clause on a concrete state: one for the collection that each quantifier ranges
   * over, then one for the body. Each takes the variables of the enclosing quantifiers as parameters.
   */
  private readonly definitions: readonly FunctionDefinition[];
  private readonly encodedBindings = new Set<string>();
  private isFullyEncoded = false;
  private refinementCount = 0;

  /**
   * `clause` can refer to objects of the input model by name, such as `ada` in `ada.age > 18`. Each such name is a free
   * variable of `clause`, and `namedAtoms` maps it to the object.
   */
  constructor(
    private readonly space: SearchSpace,
    private readonly premise: Premise,
    private readonly clause: Clause,
    private readonly namedAtoms: ReadonlyMap<Variable, Atom>,
  ) {
    const { quantifiers } = clause;
    this.definitions = [...quantifiers.map(({ source }) => source), clause.body].map((body, index) => ({
      name: premise.name,
      parameters: [...namedAtoms.keys(), ...quantifiers.slice(0, index).map(({ variable }) => variable)],
      body,
      repetition: 'often',
    }));
  }

  /**
   * Evaluates the clause on a solution (the state of `session`), and asserts it in the circuit for variable bindings
   * that violate it. Returns whether anything new was asserted. `atoms` maps each object of the solution to the `Atom`
   * that represents it in the circuit.
   */
  refine(session: Session, atoms: ReadonlyMap<ObjectId, Atom>): boolean {
    if (this.isFullyEncoded) return false;
    const violations = tryOrUndefined(() => runEvaluation(session, () => this.collectViolations(session)));
    const selections = violations?.map((objects) => objects.map((object) => atoms.get(object)));
    // Each of `selections` is a variable binding that violates the clause, with one `Atom` (symbolic object) per
    // variable. If `collectViolations` threw, or a bound value has no `Atom` (null, or a link object of a derived
    // association), assert the clause for all bindings, not only the violating ones.
    if (!selections?.every((selection): selection is Atom[] => !selection.includes(undefined))) {
      this.assertClause(undefined);
      return (this.isFullyEncoded = true);
    }
    const previousSize = this.encodedBindings.size;
    for (const selection of selections) {
      const key = selection.map(({ index }) => index).join();
      if (!this.encodedBindings.has(key)) this.assertClause(selection);
      this.encodedBindings.add(key);
    }
    return this.encodedBindings.size > previousSize;
  }

  private assertClause(selection: readonly Atom[] | undefined): void {
    const bindings = new Map([...this.namedAtoms].map(([variable, { term }]) => [variable, term]));
    this.space.assertConstraint(
      () => this.premise,
      TRUE,
      () => encodeClause(this.space, this.clause, bindings, selection),
    );
  }

  private collectViolations(session: Session): ObjectId[][] {
    const { quantifiers, body, expected } = this.clause;
    const functions = this.definitions.map((definition) => session.linkFunction(definition));
    const isRead = quantifiers.map((_, index) => isVariableRead(quantifiers, index, body));
    const violations: ObjectId[][] = [];
    const objects = [...this.namedAtoms.values()].map(({ fixedObject }) => fixedObject!);
    // Only a few violations are collected from each collection, so start each traversal at a different index. Otherwise
    // the violations would always come from the first elements.
    let offset = this.refinementCount++;
    const visitBindings = (depth: number): void => {
      this.space.circuit.checkDeadline();
      const value = functions[depth](...objects);
      if (depth === quantifiers.length) {
        if (expected === 'defined' ? value == null : value !== expected)
          violations.push(objects.slice(this.namedAtoms.size));
        return;
      }
      const items = (
        value instanceof Collection ? value.items.slice(0, isRead[depth] ? undefined : 1) : []
      ) as ObjectId[];
      const isInnermost = depth === quantifiers.length - 1 && depth > 0;
      const [start, maxLength] = [offset++, isInnermost ? violations.length + MAX_VIOLATIONS_PER_COLLECTION : Infinity];
      for (let index = 0; index < items.length && violations.length < maxLength; index++) {
        objects.push(items[(start + index) % items.length]);
        visitBindings(depth + 1);
        objects.pop();
      }
    };
    visitBindings(0);
    return violations;
  }
}
