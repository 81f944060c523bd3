import { formatFeatureName, isMany, isReference, type Class, type Feature } from '../elements.js';
import { getRedefiningFeature, isKindOf } from '../metamodel.js';
import { getEnclosingFeatureMaps } from '../schema-form.js';
import { OclError } from '../support/ocl-error.js';
import type { Value } from '../values.js';
import { findChangedColumns } from './diff.js';
import { DraftStore, type NewObjectOptions } from './draft-store.js';
import { hasFeatureMaps, synchronizeEntries } from './feature-maps.js';
import { getColumnFormat, NO_OBJECT, SYSTEM, type ObjectId } from './pages.js';
import type { State } from './state.js';

/**
 * Whether the targets of the given feature are objects that each represent one link of an association, as for the
 * reference from a `Person` to the instances of the association class `Employment`.
 */
const refersToLinkObjects = ({ opposite }: Feature): boolean =>
  opposite !== undefined && opposite.end?.participant === opposite;

/**
 * A mutable copy-on-write view of a state. As in EMF, its edits keep opposite references, containers and document roots
 * consistent; the caller must check value types. `createSnapshot` returns the resulting state. For association links,
 * see draft-links.ts.
 */
export class Draft extends DraftStore {
  /** Creates an instance of `type`, which is a root of its document until it is added to a containment reference. */
  createObject(type: Class, details?: NewObjectOptions): ObjectId {
    if (type.abstract) throw new OclError({ message: `${type.name} is abstract, so it has no objects of its own.` });
    const object = this.allocateObject(type, details);
    this.getRootList(object)?.insert(object);
    return object;
  }

  /** Destroys `object`, its transitive contents, and all links to any of them. */
  destroyObject(object: ObjectId): void {
    for (let pending = [object], next; (next = pending.pop()) !== undefined;) {
      if (!this.has(next)) continue;
      for (const feature of this.getClass(next).allFeatures) {
        if (!feature.containment && !refersToLinkObjects(feature)) continue;
        for (const dependent of this.getTargets(next, feature)) pending.push(dependent);
      }
      this.discardObject(next);
    }
  }

  /** Sets `feature` to `value`, which is an array for a many-valued feature. */
  setFeature(object: ObjectId, feature: Feature, value: Value | readonly Value[]): void {
    if (!isReference(feature)) return this.putValue(object, feature, value);
    const requestedTargets = (isMany(feature) ? value : value === null ? [] : [value]) as ObjectId[];
    const targets = allowsDuplicateTargets(feature) ? requestedTargets : [...new Set(requestedTargets)];
    // `allowsNullElements` is set only for an attribute in a .use model whose type is a collection of objects. Such an
    // attribute is stored like a reference, but has no opposite or container to update.
    if (feature.allowsNullElements) return this.putValue(object, feature, targets);
    for (const target of targets) this.assertNoContainmentCycle(object, feature, target);
    const missingCounts = new Map<ObjectId, number>();
    for (const target of targets) missingCounts.set(target, (missingCounts.get(target) ?? 0) + 1);
    const overflowTargets = this.overflowLinks.getEntries(object, feature).map(({ target }) => target);
    for (const target of [...this.getTargets(object, feature), ...overflowTargets]) {
      if (missingCounts.get(target)) missingCounts.set(target, missingCounts.get(target)! - 1);
      else this.removeTarget(object, feature, target);
    }
    for (const [target, count] of missingCounts)
      for (let n = 0; n < count; n++) this.addTarget(object, feature, target);
    this.putValue(object, feature, isMany(feature) ? targets : value);
    this.dangling.remove(object, feature);
  }

  /** Resets `feature` to its default value, and updates opposites and containers. */
  unsetFeature(object: ObjectId, feature: Feature): void {
    if (isReference(feature)) this.setFeature(object, feature, isMany(feature) ? [] : null);
    this.resetFeature(object, feature);
  }

  /**
   * Inserts `target` into `reference` at `index`, by default at the end. An existing link at a single-valued end is
   * removed, and a contained object is detached from its previous container. Returns whether a link was added.
   */
  addTarget(object: ObjectId, reference: Feature, target: ObjectId, index?: number): boolean {
    const { opposite } = reference;
    if (!allowsDuplicateTargets(reference) && this.isLinked(object, reference, target)) return false;
    this.assertNoContainmentCycle(object, reference, target);
    this.clearSingleReference(object, reference);
    if (opposite) this.clearSingleReference(target, opposite);
    if (reference.containment) this.setContainer(object, reference, target);
    else if (opposite?.containment) this.setContainer(target, opposite, object);
    this.attachTarget(object, reference, target, index);
    // `opposite` may already contain `object`, if the loaded file specified only that direction of the link.
    const hasOtherEnd = opposite !== undefined && (opposite !== reference || object !== target);
    if (hasOtherEnd && (allowsDuplicateTargets(opposite) || !this.hasTarget(target, opposite, object)))
      this.attachTarget(target, opposite, object);
    if (reference.storedSupersets) this.addToSupersets(object, reference, target);
    if (opposite?.storedSupersets) this.addToSupersets(target, opposite, object);
    return true;
  }

  /**
   * Removes one occurrence of `target` from `reference` of `object`, updates the opposite reference, and returns
   * whether the link existed. An object that loses its container becomes a root of its document.
   */
  removeTarget(object: ObjectId, reference: Feature, target: ObjectId): boolean {
    if (!this.detachLink(object, reference, target)) return false;
    const child = reference.containment ? target : reference.opposite?.containment ? object : undefined;
    if (child === undefined) return true;
    if (!this.isContainedInOtherDocument(child) && this.getContainer(child) !== null)
      this.getRootList(child)?.insert(child);
    this.pages.setCell(SYSTEM.container, child, NO_OBJECT);
    return true;
  }

  /** Detaches `object` from its container or root list, and appends it to the roots of `document`. */
  makeRoot(object: ObjectId, document: number): void {
    const container = this.getContainer(object);
    if (container !== null) this.removeTarget(container, this.getContainingFeature(object), object);
    this.getRootList(object)?.remove(object);
    this.moveToDocument(object, document);
    this.getRootList(object)?.insert(object);
  }

  /**
   * Returns an immutable state with all edits so far, after updating the entries of each EMF feature map whose member
   * features were edited.
   */
  override createSnapshot(): State {
    const previous = this.pages.base;
    const state = super.createSnapshot();
    if (!hasFeatureMaps(this.metamodel)) return state;
    for (const { feature, objects } of findChangedColumns(previous, state)) {
      for (const map of feature ? getEnclosingFeatureMaps(feature) : []) {
        for (const object of objects.filter((candidate) => this.has(candidate))) {
          const entries = synchronizeEntries(this, object, this.getValues(object, map) as string[], [feature!]);
          this.putValue(object, map, isMany(map) ? entries : (entries[0] ?? null));
        }
      }
    }
    return super.createSnapshot();
  }

  getContents(object: ObjectId): ObjectId[] {
    return this.getClass(object).allFeatures.flatMap((feature) =>
      feature.containment ? this.getTargets(object, feature) : [],
    );
  }

  private getContainingFeature(child: ObjectId): Feature {
    return this.metamodel.features[this.pages.getCell(SYSTEM.containingFeature, child) as number];
  }

  /**
   * Whether `reference` of `object` contains `target`. For a containment, a `target` with another container is rejected
   * first, which avoids searching a long list.
   */
  private isLinked(object: ObjectId, reference: Feature, target: ObjectId): boolean {
    if (reference.containment && this.getContainer(target) !== object) return false;
    return this.hasTarget(object, reference, target);
  }

  private detachLink(object: ObjectId, reference: Feature, target: ObjectId): boolean {
    if (!this.detachLinkEnd(object, reference, target)) return false;
    const { opposite } = reference;
    if (opposite && (opposite !== reference || object !== target)) this.detachLinkEnd(target, opposite, object);
    if (reference.subsettedBy) this.removeFromSubsets(object, reference, target);
    if (opposite?.subsettedBy) this.removeFromSubsets(target, opposite, object);
    return true;
  }

  /**
   * After `target` is added to the reference `subset` of `object`, adds it to the non-derived references that `subset`
   * subsets. For example, the `guard` of a UML Transition must also be in its `ownedRule`.
   */
  private addToSupersets(object: ObjectId, subset: Feature, target: ObjectId): void {
    for (const declared of subset.storedSupersets!) {
      const superset = getRedefiningFeature(declared, this.getClass(object));
      // Skip `superset` if it is a container reference, because such a link is added through its opposite containment.
      // Also skip it if both it and `subset` are containments, because `target` can be in only one.
      if (superset.opposite?.containment || (superset.containment && subset.containment)) continue;
      if (!superset.derived && isKindOf(this.getClass(target), superset.type as Class))
        this.addTarget(object, superset, target);
    }
  }

  /**
   * Removes `target` from each non-derived reference of `object` that subsets the reference `superset`, so that it
   * remains a subset. Applies only to the built-in UML metamodel, whose references list their non-derived supersets in
   * `storedSupersets`.
   */
  private removeFromSubsets(object: ObjectId, superset: Feature, target: ObjectId): void {
    for (const subset of superset.subsettedBy!) {
      if (subset.storedSupersets?.includes(superset) && isKindOf(this.getClass(object), subset.owner))
        this.removeTarget(object, subset, target);
    }
  }

  private detachLinkEnd(object: ObjectId, reference: Feature, target: ObjectId): boolean {
    const index = this.overflowLinks.getEntries(object, reference).findIndex((link) => link.target === target);
    if (index >= 0) this.overflowLinks.remove(object, reference, index);
    else if (this.detachTarget(object, reference, target)) this.promoteOverflowLink(object, reference);
    else return false;
    return true;
  }

  private clearSingleReference(object: ObjectId, reference: Feature): void {
    if (isMany(reference)) return;
    this.promoteOverflowLink(object, reference);
    for (let previousTarget; (previousTarget = this.getValue(object, reference)) !== null;)
      this.removeTarget(object, reference, previousTarget as ObjectId);
    this.dangling.remove(object, reference);
  }

  private setContainer(container: ObjectId, feature: Feature, child: ObjectId): void {
    const previousContainer = this.getContainer(child);
    if (previousContainer === null || this.isContainedInOtherDocument(child)) this.getRootList(child)?.remove(child);
    if (previousContainer !== null) this.detachLink(previousContainer, this.getContainingFeature(child), child);
    this.pages.setCell(SYSTEM.container, child, container);
    this.pages.setCell(SYSTEM.containingFeature, child, feature.id);
    this.moveToDocument(child, this.getDocumentIndex(container));
  }

  private moveToDocument(object: ObjectId, to: number): void {
    const from = this.getDocumentIndex(object);
    for (let pending = from === to ? [] : [object], next; (next = pending.pop()) !== undefined;) {
      if (this.getDocumentIndex(next) !== from) continue;
      this.pages.setCell(SYSTEM.document, next, to);
      this.pages.setCell(SYSTEM.line, next, 0);
      for (const child of this.getContents(next)) pending.push(child);
    }
  }

  private assertNoContainmentCycle(object: ObjectId, reference: Feature, target: ObjectId): void {
    if (!reference.containment && !reference.opposite?.containment) return;
    const [container, child] = reference.containment ? [object, target] : [target, object];
    // A `child` that contains no objects cannot be an ancestor of `container`, so the loop over the ancestors is
    // skipped. Otherwise, building a deep tree by adding leaves would take quadratic time.
    if (container !== child && !this.hasContents(child)) return;
    for (let ancestor: ObjectId | null = container; ancestor !== null; ancestor = this.getContainer(ancestor)) {
      if (ancestor !== child) continue;
      const message = `${formatFeatureName(reference)} would make an object contain itself.`;
      throw new OclError({ message });
    }
  }

  private hasContents(object: ObjectId): boolean {
    const isFilled = (feature: Feature): boolean =>
      isMany(feature)
        ? this.pages.getListSize(getColumnFormat(feature), object) > 0
        : this.getValue(object, feature) !== null;
    return this.getClass(object).allFeatures.some((feature) => feature.containment && isFilled(feature));
  }
}

/**
 * Whether a reference may contain the same target twice. As in EMF, a containment never may, and a bidirectional
 * reference only if both ends are many-valued and non-unique.
 */
export function allowsDuplicateTargets({ unique, upper, containment, opposite }: Feature): boolean {
  return !unique && upper > 1 && !containment && (!opposite || (!opposite.unique && isMany(opposite)));
}
