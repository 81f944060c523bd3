// Finds the references of a UML file that identify their target by a path, such as `//Person/name` or
// `//@packagedElement.1`, and that an edit may have invalidated. Saving writes them anew.
import { isReference, type Feature } from '../../../metamodel/elements.js';
import { splitHref, splitReferences } from '../../../metamodel/identity/uri.js';
import type { ColumnChange } from '../../../metamodel/state/diff.js';
import { SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import type { XmlElement } from '../../xml/tree.js';
import type { ElementSources } from './element-sources.js';
import { findAttributeFeature, findChildFeature } from './feature-names.js';

/**
 * Returns the objects of `loadedState` whose children `changes` have added, removed, reordered or renamed. The result
 * includes `null` if a root may have been moved or destroyed.
 */
function collectChangedContainers(loadedState: State, changes: readonly ColumnChange[]): Set<ObjectId | null> {
  const containers = new Set<ObjectId | null>();
  for (const { feature, format, objects } of changes) {
    for (const object of objects.filter((candidate) => loadedState.has(candidate))) {
      if (feature?.containment) containers.add(object);
      const container = loadedState.getContainer(object);
      const isRenamedChild = feature?.name === 'name' && container !== null;
      if (isRenamedChild || format === SYSTEM.container || format === SYSTEM.alive) containers.add(container);
    }
  }
  return containers;
}

/**
 * Returns one `[feature, text]` pair for each reference target that `element` lists in an XML attribute or in a child's
 * `href`. `text` is the target as written, such as an id or a path.
 */
function listReferences({ objects, loadedState }: ElementSources, element: XmlElement): [Feature, string][] {
  const type = loadedState.getClass(objects.get(element)!);
  const references: [Feature, string][] = [];
  element.attributes.forEach((text, name) => {
    const feature = findAttributeFeature(type, name);
    if (feature && isReference(feature)) for (const item of splitReferences(text)) references.push([feature, item]);
  });
  for (const { name, attributes } of element.children) {
    const [feature, href] = [findChildFeature(type, name), attributes.get('href')];
    if (feature && href !== undefined) references.push([feature, href]);
  }
  return references;
}

/**
 * Yields the object and feature of each cross-reference in `elements` that is written as a containment path (a URI
 * fragment that starts with `/`), if `changes` may have altered the path of its target.
 */
export function* findStalePathReferences(
  sources: ElementSources,
  changes: readonly ColumnChange[],
  elements: Iterable<XmlElement>,
): Generator<[ObjectId, Feature]> {
  const { objects, loadedState, documents } = sources;
  const changedContainers = collectChangedContainers(loadedState, changes);
  if (changedContainers.size === 0) return;
  const hasChangedPath = (object: ObjectId): boolean => {
    const container = loadedState.getContainer(object);
    return changedContainers.has(container) || (container !== null && hasChangedPath(container));
  };
  for (const element of elements) {
    if (!objects.has(element)) continue;
    for (const [feature, reference] of listReferences(sources, element)) {
      if (feature.containment || !splitHref(reference).fragment.startsWith('/')) continue;
      const target = objects.get(documents.references.resolveReference(reference, element)!);
      if (target !== undefined && hasChangedPath(target)) yield [objects.get(element)!, feature];
    }
  }
}
