// Creates the links of derived n-ary associations and derived association classes. Each such link is represented by an
// object, so it cannot be computed on demand like a derived reference: it must be added to the state.
import { readLink } from '../../../metamodel/association-links.js';
import { getOtherEnds } from '../../../metamodel/associations.js';
import type { End } from '../../../metamodel/elements.js';
import { getObjectName } from '../../../metamodel/identity/object-names.js';
import { createLinkObject } from '../../../metamodel/state/draft-links.js';
import { Draft } from '../../../metamodel/state/draft.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { LIMITS } from '../../../metamodel/support/limits.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { createCollectionType } from '../../../metamodel/types.js';
import { Collection } from '../../../metamodel/values.js';
import { getOrderedItems } from '../../ocl/runtime/ordering.js';
import { parseExpression } from '../../ocl/syntax/expression-grammar.js';
import { checkAssignment, checkExpression } from '../../ocl/type-checker/expressions.js';
import { ensureCollection } from '../../ocl/type-checker/navigation.js';
import type { ConstraintRegistry } from '../constraints/constraint-registry.js';
import type { FunctionDefinition, Program } from './program.js';
import { runEvaluation } from './run-evaluation.js';
import { Session } from './session.js';

/**
 * Returns `state` with one link object for each link that a derived n-ary association or association class computes,
 * and no other. A link that already exists keeps its object. Throws an `OclError` if a derivation fails.
 */
export function materializeDerivedLinks(
  state: State,
  registry: ConstraintRegistry,
  program: Program,
  timeout?: number,
): State {
  const ends = state.metamodel.associations.flatMap(({ ends, linkClass }) =>
    ends.filter((end) => linkClass && end.derivation),
  );
  // The derivation of one association may read the links of another derived association, so iterate to a fixed point.
  let current = state;
  for (let iteration = 0, unchangedCount = 0; unchangedCount < ends.length; iteration++) {
    const end = ends[iteration % ends.length];
    if (iteration > ends.length * (ends.length + 1))
      throwDerivationError(end, 'never settles, because it depends on its own links');
    const next = updateLinkObjects(new Session(program, current), end, getLinkDerivation(end, registry), timeout);
    unchangedCount = next === current ? unchangedCount + 1 : 0;
    current = next;
  }
  return current;
}

function throwDerivationError(end: End, reason: string): never {
  throw new OclError(createProblem(end.location, `The derivation of ${end.association.name}::${end.name} ${reason}.`));
}

const derivationsByEnd = new WeakMap<End, FunctionDefinition>();

/**
 * Returns the derivation of the association end `end` as a function. It takes one object for each other end, and
 * returns the objects that are linked to them at `end`.
 */
export function getLinkDerivation(end: End, registry: ConstraintRegistry): FunctionDefinition {
  if (derivationsByEnd.has(end)) return derivationsByEnd.get(end)!;
  const text = end.derivation!;
  const parameters = getOtherEnds(end).map(({ name, type }, index) => ({ name: end.variables?.[index] ?? name, type }));
  const outer = registry.createScope(text, {
    namespace: registry.namespace.enterPackage(end.association.linkClass!.package),
  });
  const isBinary = parameters.length === 1;
  const declaredVariables = isBinary && !end.variables ? [] : parameters;
  const scope = declaredVariables.reduce(
    (inner, variable) => inner.addVariable(variable),
    isBinary ? outer.addSelf(parameters[0]) : outer,
  );
  const syntax = parseExpression(text, registry.dialect.syntaxOptions);
  const name = `${end.association.name}::${end.name}`;
  const objects = ensureCollection(checkExpression(syntax, scope));
  // Make a result of the wrong type an error. By default some type mismatches are only warnings, as in Eclipse, and the
  // derivation would then silently produce no links.
  const strictScope = registry.createScope(text, { tolerant: false });
  const body = checkAssignment(
    objects,
    createCollectionType('Collection', end.type),
    `The value of ${name}`,
    syntax,
    strictScope,
  );
  const derivation: FunctionDefinition = { name, parameters, body, repetition: 'often' };
  derivationsByEnd.set(end, derivation);
  return derivation;
}

function updateLinkObjects(session: Session, end: End, derivation: FunctionDefinition, timeout?: number): State {
  const { state } = session;
  const { association } = end;
  const linkClass = association.linkClass!;
  const expectedLinks = runEvaluation(session, () => computeDerivedLinks(session, end, derivation), timeout);
  const draft = new Draft(state);
  let changed = false;
  for (const object of state.getExtent(linkClass)) {
    if (expectedLinks.delete(readLink(state, association, object).objects.join())) continue;
    draft.destroyObject(object);
    changed = true;
  }
  for (const objects of expectedLinks.values()) {
    const names = linkClass.implicit ? undefined : objects.map((object) => getObjectName(state, object));
    const details = { label: names && `${linkClass.name}(${names.join(', ')})`, line: state.getLine(objects[0]) };
    createLinkObject(draft, linkClass, { objects, qualifiers: [] }, details);
  }
  return changed || expectedLinks.size > 0 ? draft.createSnapshot() : state;
}

/**
 * Evaluates `derivation` for every combination of objects at the ends other than `end`. Returns each resulting link as
 * an array with one object per end, keyed by the comma-joined object ids.
 */
function computeDerivedLinks(session: Session, end: End, derivation: FunctionDefinition): Map<string, ObjectId[]> {
  const extents = getOtherEnds(end).map(({ type }) => session.state.getExtent(type));
  if (extents.reduce((product, { length }) => product * length, 1) > LIMITS.collectionSize) {
    throwDerivationError(
      end,
      `would have to be evaluated for more than ${LIMITS.collectionSize} combinations of objects`,
    );
  }
  const evaluateDerivation = session.linkFunction(derivation);
  const endIndex = end.association.ends.indexOf(end);
  const links = new Map<string, ObjectId[]>();
  const combination: ObjectId[] = [];
  const enumerateCombinations = (depth: number): void => {
    if (depth < extents.length) {
      for (combination[depth] of extents[depth]) enumerateCombinations(depth + 1);
      return;
    }
    const value = evaluateDerivation(...combination);
    if (!(value instanceof Collection) || value.items.length === 0) return;
    for (const target of getOrderedItems(value)) {
      const objects = combination.toSpliced(endIndex, 0, target as ObjectId);
      if (target !== null) links.set(objects.join(), objects);
    }
  };
  enumerateCombinations(0);
  return links;
}
