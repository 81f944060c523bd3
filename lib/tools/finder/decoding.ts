// Converts a satisfying assignment from the solver into a state: objects, links and attribute values.
import { getLinkClassAssociations, isDerived } from '../../../metamodel/associations.js';
import { isMany, isReference, type Feature } from '../../../metamodel/elements.js';
import { Draft } from '../../../metamodel/state/draft.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { toLowerFirst } from '../../../metamodel/support/text-formatting.js';
import type { Collection, Value } from '../../../metamodel/values.js';
import type { Assignment } from './logic/solver.js';
import { getPinnedFeatures } from './space/feature-constraints.js';
import type { SearchSpace } from './space/search-space.js';
import type { Atom } from './terms/term.js';
import { decodeTerm } from './terms/values.js';

/**
 * Returns the state that the solver's `assignment` describes, and a map from each object of that state to the `Atom`
 * that represents the object in the SAT encoding.
 */
export function decodeState(space: SearchSpace, assignment: Assignment): { state: State; atoms: Map<ObjectId, Atom> } {
  const draft = new Draft(space.universe.state);
  const objects = createObjects(draft, space, assignment);
  const getObject = (atom: Atom): ObjectId => atom.fixedObject ?? objects.get(atom)!;
  const existingAtoms = space.universe.atoms.filter((atom) => !atom.isExternal && getObject(atom) !== undefined);
  for (const [atom, feature] of getPinnedFeatures(space)) draft.resetFeature(atom.fixedObject!, feature);
  for (const [feature, table] of space.links.tables) {
    for (const [atom, row] of table) {
      for (const { when, value } of row) {
        const [source, target] = [getObject(atom), getObject(value)];
        if (
          !assignment(when) ||
          source === undefined ||
          target === undefined ||
          draft.hasTarget(source, feature, target)
        )
          continue;
        draft.addTarget(source, feature, target);
      }
    }
  }
  for (const atom of existingAtoms) {
    for (const feature of atom.type.allFeatures) {
      const term = space.findTerm(atom, feature);
      const value = term && decodeTerm(term, assignment);
      if (value === undefined || (isReference(feature) && !isMany(feature))) continue;
      if (isReference(feature))
        draft.putValue(
          getObject(atom),
          feature,
          (value as Collection<Atom>).items.flatMap((target) => getObject(target) ?? []),
        );
      else if (space.attributes.getFixedValue(atom, feature) === undefined)
        putAttribute(draft, getObject(atom), feature, value);
    }
  }
  return { state: draft.createSnapshot(), atoms: new Map(existingAtoms.map((atom) => [getObject(atom), atom])) };
}

function putAttribute(draft: Draft, object: ObjectId, feature: Feature, value: Value): void {
  if (value !== null) draft.putValue(object, feature, isMany(feature) ? (value as Collection).items : value);
}

/**
 * Creates an object for each `Atom` (potential object) that exists in `assignment` and is not in the input state.
 * Objects that represent links of derived associations are omitted, because they are recomputed from the finished
 * state.
 */
function createObjects(
  draft: Draft,
  { universe: { atoms, state } }: SearchSpace,
  assignment: Assignment,
): Map<Atom, ObjectId> {
  const labels = new Set(state.getObjects().map((object) => state.getLabel(object)));
  const counts = new Map<string, number>();
  const createLabel = ({ type }: Atom): string | null => {
    if (type.implicit || state.data.metaObjects[type.id] !== undefined) return null;
    const prefix = toLowerFirst(type.name);
    let label: string;
    do label = `${prefix}${counts.set(prefix, (counts.get(prefix) ?? 0) + 1).get(prefix)}`;
    while (labels.has(label));
    labels.add(label);
    return label;
  };
  const newAtoms = atoms.filter(
    ({ fixedObject, exists, type }) =>
      fixedObject === undefined && assignment(exists) && !getLinkClassAssociations(type).some(isDerived),
  );
  return new Map(newAtoms.map((atom) => [atom, draft.createObject(atom.type, { label: createLabel(atom) })]));
}
