import { isEcoreKind } from '../ecore/view.js';
import { isMany, type Feature } from '../elements.js';
import { getPageIndex, getSlot, PAGE_SIZE, type ObjectId } from '../state/pages.js';
import type { State } from '../state/state.js';
import { getOrCompute } from '../support/cache.js';
import { computeNamedSegments, findIdValue, formatKeyPredicate } from './fragment-segments.js';

/**
 * Computes the EMF URI fragments of the objects of a state, such as `//@books.2`. The first time that an object's index
 * in its containment list is needed, the indexes of the whole list are computed and cached.
 */
export class FragmentWriter {
  /**
   * For each object, 1 plus its index in the containment list that holds it, or 0 if not yet computed. Indexed by
   * `getPageIndex(object)` and then `getSlot(object)`, the high and low bits of the object id.
   */
  private readonly positions: (Int32Array | undefined)[] = [];
  private readonly names = new Map<ObjectId, Map<ObjectId, string>>();
  private readonly rootIndexes = new Map<readonly ObjectId[], Map<ObjectId, number>>();
  private readonly ecoreKinds: (boolean | undefined)[] = [];
  private gaps: Map<string, number[]> | undefined;

  /**
   * If `newRoots` is given, containment paths are computed for a document being saved with those root objects. These
   * paths select a child by list index (`@books.2`), never by key attribute (`@books[isbn='1']`), because key values
   * may not be unique.
   */
  constructor(
    private readonly state: State,
    private readonly newRoots?: readonly ObjectId[],
  ) {}

  /**
   * Returns the xmi:id of `object`, or else the value of its ID attribute, or else its containment path, such as
   * `//@books.2`.
   */
  getFragment(object: ObjectId): string {
    return this.state.getLabel(object) ?? findIdValue(this.state, object) ?? this.getPath(object);
  }

  getPath(object: ObjectId): string {
    const roots = this.getRootIndexes(this.newRoots ?? this.state.getDocument(object).roots);
    let path = '';
    let current = object;
    for (let owner; !roots.has(current) && (owner = this.state.getContainer(current)) !== null; current = owner) {
      path = `/${this.getSegment(owner, current)}${path}`;
    }
    // If the topmost container, `current`, is not a root of the document, it has no root index. The path then starts
    // with `new` and its object id, as in `/new42`.
    const index = roots.get(current) ?? `new${current}`;
    return `/${index === 0 && roots.size === 1 ? '' : index}${path}`;
  }

  private getRootIndexes(list: readonly ObjectId[]): Map<ObjectId, number> {
    let roots = this.rootIndexes.get(list);
    if (!roots) this.rootIndexes.set(list, (roots = new Map(list.map((root, index) => [root, index]))));
    return roots;
  }

  private getSegment(owner: ObjectId, child: ObjectId): string {
    const name = this.getNamedSegments(owner)?.get(child);
    if (name !== undefined) return name;
    const feature = this.state.getContainingFeature(child)!;
    if (!isMany(feature)) return `@${feature.name}`;
    if (feature.keys.length > 0 && !this.newRoots)
      return `@${feature.name}[${formatKeyPredicate(this.state, child, feature.keys)}]`;
    if (!this.positions[getPageIndex(child)]?.[getSlot(child)]) this.assignPositions(owner, feature);
    return `@${feature.name}.${this.positions[getPageIndex(child)]![getSlot(child)] - 1}`;
  }

  private getNamedSegments(owner: ObjectId): Map<ObjectId, string> | undefined {
    const type = this.state.getClass(owner);
    if (!(this.ecoreKinds[type.id] ??= isEcoreKind(type, 'EModelElement'))) return undefined;
    if (!this.names.has(owner)) this.names.set(owner, computeNamedSegments(this.state, owner));
    return this.names.get(owner);
  }

  private assignPositions(owner: ObjectId, feature: Feature): void {
    const gaps = new Set((this.gaps ??= groupDanglingIndexes(this.state)).get(`${owner} ${feature.id}`));
    let index = 0;
    for (const child of this.state.getTargets(owner, feature)) {
      while (gaps.has(index)) index++;
      (this.positions[getPageIndex(child)] ??= new Int32Array(PAGE_SIZE))[getSlot(child)] = ++index;
    }
  }
}

/**
 * Returns the list indexes of the unresolved `href`s in each reference of each object, keyed by `"<object>
 * <featureId>"`. The stored lists omit these entries, but the index in a URI fragment such as `//@books.2` counts them.
 */
export function groupDanglingIndexes(state: State): Map<string, number[]> {
  const indexes = new Map<string, number[]>();
  for (const { object, featureId, index } of state.data.dangling) {
    getOrCompute(indexes, `${object} ${featureId}`, () => []).push(index);
  }
  return indexes;
}
