import type { Class } from '../../../metamodel/elements.js';
import { getDisplayName, getObjectName } from '../../../metamodel/identity/object-names.js';
import { toObjectId, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { quoteTruncated } from '../../../metamodel/support/text-formatting.js';
import type { Finding } from './report.js';

/** Returns the fields that identify `object` in a report. */
export function createFinding(state: State, object: ObjectId): Omit<Finding, 'message'> {
  return {
    object: getObjectName(state, object),
    label: describeObject(state, object),
    file: state.getDocument(object).name,
    line: state.getLine(object),
  };
}

/** Returns a label such as `Book 'Emma'` or, for an object without a name, `Loan in Member 'Ann'`. */
export function describeObject(state: State, object: ObjectId): string {
  const description = describeNamedObject(state, object);
  if (description !== undefined) return description;
  const container = state.getContainer(object);
  const containerDescription = container === null ? undefined : describeNamedObject(state, container);
  return state.getClass(object).name + (containerDescription === undefined ? '' : ` in ${containerDescription}`);
}

/**
 * Returns the instances of `type` that validation checks. It omits objects from files that were loaded only to resolve
 * references.
 */
export function getValidatedObjects(state: State, type: Class): readonly ObjectId[] {
  const extent = state.getExtent(type);
  return areAllObjectsValidated(state) ? extent : extent.filter((object) => isValidated(state, object));
}

/**
 * Returns whether validation checks at least one direct instance of `type`. It stops at the first one, instead of
 * building the extent.
 */
export function hasValidatedInstance(state: State, type: Class): boolean {
  return state.getExtentPages(type).some((page) => {
    const { classId, size } = state.data.pages[page];
    for (let slot = 0; classId === type.id && slot < size; slot++) {
      const object = toObjectId(page, slot);
      if (state.has(object) && isValidated(state, object)) return true;
    }
    return false;
  });
}

/**
 * Returns whether validation checks all objects of `state`, which holds unless a file was loaded only because another
 * file refers to it.
 */
export function areAllObjectsValidated(state: State): boolean {
  return state.data.documents.every(({ role }) => role !== 'referenced');
}

/**
 * Returns whether validation checks `object`: it is in a file that the user gave as input (role `named`), or an object
 * of such a file contains it, directly or indirectly.
 */
export function isValidated(state: State, object: ObjectId): boolean {
  const { role } = state.getDocument(object);
  return role === 'referenced' ? hasNamedAncestor(state, object) : role === 'named';
}

/**
 * Caches the result of `hasNamedAncestor` by state and object: whether a direct or indirect container of the object is
 * in an input file. This keeps the total time linear even in a deep containment tree.
 */
const resultsByState = new WeakMap<State, Map<ObjectId, boolean>>();

function hasNamedAncestor(state: State, object: ObjectId): boolean {
  const results = getOrCompute(resultsByState, state, () => new Map<ObjectId, boolean>());
  const path: ObjectId[] = [];
  let ancestor = state.getContainer(object);
  while (ancestor !== null && !results.has(ancestor) && state.getDocument(ancestor).role !== 'named') {
    path.push(ancestor);
    ancestor = state.getContainer(ancestor);
  }
  const result = ancestor !== null && (results.get(ancestor) ?? true);
  for (const container of path) results.set(container, result);
  return result;
}

/**
 * Returns those of `objects` and their transitive contents that validation checks in only one of `before` and `after`,
 * because they moved into or out of the containment tree of an input file.
 */
export function findNewlyIncludedOrExcluded(before: State, after: State, objects: readonly ObjectId[]): ObjectId[] {
  const isChanged = (object: ObjectId): boolean =>
    before.has(object) && after.has(object) && isValidated(before, object) !== isValidated(after, object);
  const changed = new Set(objects.filter(isChanged));
  for (const object of changed) for (const child of after.getContents(object).filter(isChanged)) changed.add(child);
  return [...changed];
}

/** Returns the names of `object` and its containers, outermost first. */
function getNamePath(state: State, object: ObjectId | null): string[] {
  return object === null
    ? []
    : [...getNamePath(state, state.getContainer(object)), getDisplayName(state, object) ?? []].flat();
}

function describeNamedObject(state: State, object: ObjectId): string | undefined {
  const type = state.getClass(object);
  const base = type.allFeatures
    .flatMap((feature) => (feature.isExtensionBase ? state.getTargets(object, feature) : []))
    .at(0);
  if (base !== undefined) return `«${type.name}» ${state.getClass(base).name} '${getNamePath(state, base).join('::')}'`;
  const plainName = state.getDocument(object).naming === 'plain' ? state.getLabel(object) : null;
  const name = plainName || getDisplayName(state, object);
  return name === undefined ? undefined : `${type.name} ${quoteTruncated(name)}`;
}
