// Formats the user-visible names of objects, and resolves such names to objects.
import { findFeature } from '../ecore/view.js';
import { isMany, type Class, type Feature } from '../elements.js';
import { NO_OBJECT, type ObjectId } from '../state/pages.js';
import type { Document, State } from '../state/state.js';
import { getOrCompute } from '../support/cache.js';
import { OclError } from '../support/ocl-error.js';
import { formatSuggestion } from '../support/text-formatting.js';
import { findIdValue } from './fragment-segments.js';
import { FragmentWriter, groupDanglingIndexes } from './fragment-writer.js';
import { createObjectIndex } from './object-index.js';
import { PathResolver } from './path-resolver.js';
import { decodePercentEscapes } from './uri.js';

/** Predicates that select the attributes used as an object's display name, in order of preference. */
const NAME_ATTRIBUTE_TESTS: readonly ((attribute: Feature) => boolean)[] = [
  ({ name }) => /^(name|title|label)$/i.test(name),
  ({ isId }) => isId,
  ({ name }) => /name$/i.test(name),
  ({ name }) => /^(id|key|code|number)$/i.test(name),
];

const nameAttributeCache = new WeakMap<Class, readonly Feature[]>();

export function getNameAttributes(type: Class): readonly Feature[] {
  let cached = nameAttributeCache.get(type);
  if (!cached) {
    const candidates = type.allFeatures.filter(isNameCandidate);
    nameAttributeCache.set(type, (cached = NAME_ATTRIBUTE_TESTS.flatMap((test) => candidates.filter(test))));
  }
  return cached;
}

function isNameCandidate(feature: Feature): boolean {
  if (feature.type?.kind !== 'datatype' || isMany(feature) || feature.derived || feature.derivation) return false;
  return feature.type.primitive === 'String' || feature.type.primitive === 'Integer';
}

/** Memoizes `create` by state. */
function memoizePerState<T>(create: (state: State) => T): (state: State) => T {
  const cache = new WeakMap<State, T>();
  return (state) => getOrCompute(cache, state, () => create(state));
}

export const getFragmentWriter: (state: State) => FragmentWriter = memoizePerState(
  (state) => new FragmentWriter(state),
);
const getPathResolver = memoizePerState((state) => new PathResolver(state, groupDanglingIndexes(state)));
const getIdIndex = createObjectIndex((state, object) =>
  state.getDocument(object).naming === 'plain'
    ? [getObjectName(state, object)]
    : [state.getLabel(object), findIdValue(state, object)],
);
const getNameIndex = createObjectIndex((state, object) => {
  const name = findFeature(state.getClass(object), 'name');
  return name && !isMany(name) ? [state.getValue(object, name)] : [];
});
const getDisplayNameIndex = createObjectIndex((state, object) => [getDisplayName(state, object)]);

/** Returns the name shown for `object` in reports: the value of an attribute such as `name`, `title` or `code`. */
export function getDisplayName(state: State, object: ObjectId): string | undefined {
  const values = getNameAttributes(state.getClass(object)).map((attribute) => state.getValue(object, attribute));
  return values.find((value) => value !== null && value !== '')?.toString();
}

/** Returns the objects whose xmi:id or ID attribute is `id`, and the UML or USE objects whose object name is `id`. */
export function findObjectsById(state: State, id: string): readonly ObjectId[] {
  return getIdIndex(state).get(id) ?? [];
}

/**
 * Returns the name that identifies `object` to the user: `file#fragment` for an EMF object, or the object name, such as
 * `ann`, for a UML or USE object.
 */
export function getObjectName(state: State, object: ObjectId): string {
  const { name, naming } = state.getDocument(object);
  if (naming === 'plain') return state.getLabel(object) ?? `${state.getClass(object).name}@${object}`;
  return `${name}#${getFragmentWriter(state).getFragment(object)}`;
}

function resolveFragment(state: State, documents: readonly Document[], fragment: string): ObjectId[] {
  const filterByDocument = (objects: ObjectId[] = []): ObjectId[] =>
    objects.filter((object) => documents.includes(state.getDocument(object)));
  if (fragment.startsWith('/')) {
    const matches = documents.map(({ roots }) => getPathResolver(state).resolvePath(roots, fragment));
    if (matches.some((object) => object !== NO_OBJECT))
      return [...new Set(matches)].filter((object) => object !== NO_OBJECT);
  }
  const identified = filterByDocument(getIdIndex(state).get(fragment));
  // If several objects in one document have the id `fragment`, keep only the first of them.
  const firstByDocument = new Map(identified.toReversed().map((object) => [state.getDocument(object), object]));
  if (firstByDocument.size > 0) return [...firstByDocument.values()].reverse();
  const named = filterByDocument(getNameIndex(state).get(fragment));
  return named.length > 0 ? named : filterByDocument(getDisplayNameIndex(state).get(fragment));
}

function findCandidates(state: State, text: string): ObjectId[] {
  const { documents } = state.data;
  for (let hash = text.indexOf('#'); hash > 0; hash = text.indexOf('#', hash + 1)) {
    const file = text.slice(0, hash);
    const suffix = `/${file.replace(/^\.?\//, '')}`;
    const exact = documents.filter(({ name }) => name === file);
    const matchingDocuments =
      exact.length > 0 ? exact : documents.filter(({ uri }) => decodePercentEscapes(uri).endsWith(suffix));
    if (matchingDocuments.length > 0) return resolveFragment(state, matchingDocuments, text.slice(hash + 1));
  }
  const resolveInRole = (expectedRole: Document['role']): ObjectId[] =>
    resolveFragment(
      state,
      documents.filter(({ role }) => role === expectedRole),
      text.replace(/^#/, ''),
    );
  const named = resolveInRole('named');
  return named.length > 0 ? named : resolveInRole('referenced');
}

/**
 * Returns the object identified by `text`: `file#fragment`, a fragment, an id or a name. Throws an `OclError` unless
 * exactly one object matches.
 */
export function findObject(state: State, text: string): ObjectId {
  const matches = findCandidates(state, text);
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) {
    const candidateNames = [getIdIndex, getNameIndex, getDisplayNameIndex].flatMap((index) => [...index(state).keys()]);
    throw new OclError({ message: `There is no object '${text}'.${formatSuggestion(text, candidateNames)}` });
  }
  const examples = matches.slice(0, 3).map((object) => getObjectName(state, object));
  const more = matches.length > 3 ? ` and ${matches.length - 3} more` : '';
  throw new OclError({ message: `'${text}' could mean ${examples.join(', ')}${more}.` });
}
