import { isMany, isReference, type Class, type Feature } from '../elements.js';
import type { Metamodel } from '../metamodel.js';
import type { Value } from '../values.js';
import { DraftList, DraftLinkTable } from './draft-collections.js';
import { DraftPages } from './draft-pages.js';
import { findReferrers } from './draft-referrers.js';
import { createObjectUid, getObjectUid } from './lineage.js';
import {
  getAssignedFlagFormat,
  getColumnFormat,
  NO_OBJECT,
  omitNullElements,
  PAGE_BITS,
  SLOT_MASK,
  SYSTEM,
  toObjectOrNull,
  type ObjectId,
} from './pages.js';
import type { DanglingReference, Document, OverflowLink, State } from './state.js';

export interface NewObjectOptions {
  /** The object's xmi:id or, for a UML or USE object, its object name. */
  readonly label?: string | null;
  /**
   * The document that the object belongs to, as an index into `StateData.documents`. Defaults to the first input
   * document that can hold objects of its class, or else to a new document.
   */
  readonly document?: number;
  readonly line?: number;
  /**
   * Set if the new object recreates an object of another version of this state: that object's permanent identity, from
   * `getObjectUid`. By default the object gets a new identity.
   */
  readonly uid?: number;
}

const UNSAVED_DOCUMENT: Document = { name: 'model', uri: 'model', role: 'named', naming: 'fragment', roots: [] };

/**
 * Low-level edits of a state, each affecting a single feature: the caller must check value types and keep opposite
 * references and containers consistent. Reads reflect all edits so far and never return a destroyed object.
 */
export class DraftStore {
  readonly metamodel: Metamodel;
  readonly pages: DraftPages;
  readonly dangling: DraftLinkTable<DanglingReference>;
  readonly overflowLinks: DraftLinkTable<OverflowLink>;
  private documents: readonly Document[];
  private readonly roots = new Map<number, DraftList>();
  /**
   * Destroyed objects whose ids may still be stored in other objects' references. Reads filter them out until
   * `removeStaleReferences` deletes them in one batch.
   */
  private readonly discarded = new Set<ObjectId>();

  constructor(base: State) {
    this.metamodel = base.metamodel;
    this.pages = new DraftPages(base);
    this.dangling = new DraftLinkTable(base.data.dangling);
    this.overflowLinks = new DraftLinkTable(base.data.overflowLinks ?? []);
    this.documents = base.data.documents;
  }

  has(object: ObjectId): boolean {
    return this.pages.getCell(SYSTEM.alive, object) === 1;
  }

  getClass(object: ObjectId): Class {
    return this.metamodel.classes[this.pages.getHeader(object >> PAGE_BITS)!.classId];
  }

  /**
   * Whether `object` represents a metamodel element, such as an EClass, and is therefore excluded from
   * `allInstances()`.
   */
  isHidden(object: ObjectId): boolean {
    return this.pages.getHeader(object >> PAGE_BITS)!.hidden;
  }

  getValue(object: ObjectId, feature: Feature): Value {
    const format = getColumnFormat(feature);
    const cell = this.pages.getCell(format, object) as Value;
    if (format.layout === 'object') return cell === NO_OBJECT || this.discarded.has(cell as ObjectId) ? null : cell;
    return format.layout === 'flag' ? cell === 1 : cell;
  }

  getValues(object: ObjectId, feature: Feature): readonly Value[] {
    if (!isMany(feature)) return [this.getValue(object, feature)].filter((value) => value !== null);
    if (!isReference(feature)) return this.pages.getCell(getColumnFormat(feature), object) as Value[];
    const cells = this.pages
      .getTargets(getColumnFormat(feature), object)
      .filter((target) => !this.discarded.has(target));
    return feature.allowsNullElements ? cells.map(toObjectOrNull) : cells;
  }

  /** Returns the number of values of the many-valued `feature`, without copying them. */
  countValues(object: ObjectId, feature: Feature): number {
    if (!isReference(feature)) return this.getValues(object, feature).length;
    this.removeStaleReferences();
    return this.pages.getListSize(getColumnFormat(feature), object);
  }

  /** Returns one value of the many-valued `feature` without copying the others, or `undefined` past the end. */
  getValueAt(object: ObjectId, feature: Feature, index: number): Value | undefined {
    if (!isReference(feature)) return this.getValues(object, feature)[index];
    const isInRange = index < this.countValues(object, feature);
    return isInRange ? toObjectOrNull(this.pages.getTarget(getColumnFormat(feature), object, index)) : undefined;
  }

  getTargets(object: ObjectId, reference: Feature): readonly ObjectId[] {
    return omitNullElements(this.getValues(object, reference), reference);
  }

  hasTarget(object: ObjectId, reference: Feature, target: ObjectId): boolean {
    if (!isMany(reference)) return this.getValue(object, reference) === target;
    return this.has(target) && this.pages.openList(getColumnFormat(reference), object).includes(target);
  }

  getContainer(object: ObjectId): ObjectId | null {
    const container = this.pages.getCell(SYSTEM.container, object) as ObjectId;
    return container === NO_OBJECT ? null : container;
  }

  getLabel(object: ObjectId): string | null {
    return this.pages.getCell(SYSTEM.label, object) as string | null;
  }

  hasPlainName(object: ObjectId): boolean {
    return this.documents[this.getDocumentIndex(object)].naming === 'plain';
  }

  getDocumentIndex(object: ObjectId): number {
    return this.pages.getCell(SYSTEM.document, object) as number;
  }

  /**
   * Creates an object that has no container and is not yet a root of its document. It gets the id `previousId` if that
   * id belonged to a destroyed object whose permanent identity is `details.uid`, and a new id otherwise.
   */
  allocateObject(type: Class, details: NewObjectOptions = {}, previousId?: ObjectId): ObjectId {
    const reusesId = previousId !== undefined && this.canReuseId(previousId, details.uid);
    if (reusesId && this.discarded.has(previousId)) this.removeStaleReferences();
    const object = reusesId ? previousId : this.pages.allocateId(type);
    if (!reusesId) this.pages.setCell(SYSTEM.uid, object, details.uid ?? createObjectUid());
    this.pages.setCell(SYSTEM.alive, object, 1);
    this.pages.setCell(SYSTEM.document, object, details.document ?? this.getDefaultDocument(type));
    this.pages.setCell(SYSTEM.line, object, details.line ?? 0);
    this.pages.setCell(SYSTEM.label, object, details.label ?? null);
    return object;
  }

  /** Removes `object` from the state and from every reference to it. The objects that it contains are not removed. */
  discardObject(object: ObjectId): void {
    for (const feature of this.getClass(object).allFeatures) this.resetFeature(object, feature);
    this.getRootList(object)?.remove(object);
    for (const format of Object.values(SYSTEM)) {
      if (format !== SYSTEM.uid) this.pages.setCell(format, object, format.blank[0]);
    }
    this.discarded.add(object);
  }

  /** Replaces the value of `feature`. For a many-valued feature, `value` is an array. */
  putValue(object: ObjectId, feature: Feature, value: Value | readonly Value[]): void {
    const format = getColumnFormat(feature);
    if (format.layout === 'objects')
      this.pages.openList(
        format,
        object,
        (value as (ObjectId | null)[]).map((target) => target ?? NO_OBJECT),
      );
    else if (format.layout === 'values') this.pages.setCell(format, object, [...(value as Value[])]);
    else if (format.layout === 'flag') this.pages.setCell(format, object, Number(value));
    else this.pages.setCell(format, object, format.layout === 'object' ? (value ?? NO_OBJECT) : value);
    this.markAssigned(object, feature, true);
  }

  /** Resets `feature` to its default value and marks it as unassigned. */
  resetFeature(object: ObjectId, feature: Feature): void {
    const format = getColumnFormat(feature);
    if (format.layout !== 'objects') this.pages.setCell(format, object, format.blank[0]);
    else if (this.pages.getListSize(format, object) > 0) this.pages.openList(format, object, []);
    this.markAssigned(object, feature, false);
  }

  markAssigned(object: ObjectId, feature: Feature, assigned: boolean): void {
    if (feature.unsettable) this.pages.setCell(getAssignedFlagFormat(feature), object, Number(assigned));
  }

  /**
   * Inserts `target` into `reference` at `index`, by default at the end. In a single-valued reference it replaces the
   * current target.
   */
  attachTarget(object: ObjectId, reference: Feature, target: ObjectId, index?: number): void {
    if (!isMany(reference)) return this.putValue(object, reference, target);
    const liveTargets =
      index !== undefined && this.discarded.size > 0
        ? (this.getValues(object, reference) as (ObjectId | null)[]).map((existing) => existing ?? NO_OBJECT)
        : undefined;
    this.pages.openList(getColumnFormat(reference), object, liveTargets).insert(target, index);
    this.markAssigned(object, reference, true);
  }

  /** Removes one occurrence of `target` from `reference`, and returns whether there was one. */
  detachTarget(object: ObjectId, reference: Feature, target: ObjectId): boolean {
    if (isMany(reference)) return this.pages.openList(getColumnFormat(reference), object).remove(target);
    if (this.getValue(object, reference) !== target) return false;
    this.pages.setCell(getColumnFormat(reference), object, NO_OBJECT);
    return true;
  }

  /**
   * Returns the mutable list of root objects of the document of `object`. Returns `undefined` for objects that are
   * never listed as roots: UML or USE objects, and the internal objects that store links of n-ary or qualified
   * associations.
   */
  getRootList(object: ObjectId): DraftList | undefined {
    const index = this.getDocumentIndex(object);
    if (this.hasPlainName(object) || this.getClass(object).implicit) return undefined;
    if (!this.roots.has(index)) this.roots.set(index, new DraftList([...this.documents[index].roots]));
    return this.roots.get(index);
  }

  setRoots(document: number, roots: ObjectId[]): void {
    this.roots.set(document, new DraftList(roots));
  }

  /**
   * Whether the container of `object` is in another document, in which case `object` is also a root of its own
   * document.
   */
  isContainedInOtherDocument(object: ObjectId): boolean {
    const container = this.getContainer(object);
    return container !== null && this.getDocumentIndex(container) !== this.getDocumentIndex(object);
  }

  /** Adds a document and returns its index in `StateData.documents`. */
  addDocument(document: Omit<Document, 'roots'>): number {
    this.documents = [...this.documents, { ...document, roots: [] }];
    return this.documents.length - 1;
  }

  updateDocument(index: number, changes: Partial<Document>): void {
    this.documents = this.documents.with(index, { ...this.documents[index], ...changes });
  }

  /** Returns an immutable state with all edits so far. Further edits of the draft do not affect it. */
  createSnapshot(): State {
    this.removeStaleReferences();
    for (const [index, list] of this.roots) {
      const [roots, document] = [list.toArray(), this.documents[index]];
      if (roots.length === document.roots.length && roots.every((root, position) => root === document.roots[position]))
        continue;
      this.updateDocument(index, { roots });
    }
    this.roots.clear();
    const overflowLinks = this.overflowLinks.toArray();
    const overflowData = overflowLinks.length > 0 || this.pages.base.data.overflowLinks ? { overflowLinks } : {};
    return this.pages.commit({ documents: this.documents, dangling: this.dangling.toArray(), ...overflowData });
  }

  /**
   * Takes one link from `overflowLinks`, which holds the links that `feature` of `object` could not store (a second
   * target of a single-valued end, or a duplicate in a unique end), and stores it in `feature` if that is now possible.
   */
  promoteOverflowLink(object: ObjectId, feature: Feature): void {
    const candidates = this.overflowLinks.getEntries(object, feature);
    const canPromote = ({ target }: OverflowLink): boolean =>
      this.has(target) &&
      (isMany(feature) ? !this.hasTarget(object, feature, target) : this.getValue(object, feature) === null);
    const index = candidates.findIndex(canPromote);
    if (index < 0) return;
    this.attachTarget(object, feature, candidates[index].target);
    this.overflowLinks.remove(object, feature, index);
  }

  private removeStaleReferences(): void {
    if (this.discarded.size === 0) return;
    this.dangling.retain(({ object }) => this.has(object));
    this.overflowLinks.retain(({ object, target }) => this.has(object) && this.has(target));
    for (const [object, feature] of findReferrers(this.pages, this.discarded)) {
      if (isMany(feature)) this.putValue(object, feature, this.getValues(object, feature));
      else this.pages.setCell(getColumnFormat(feature), object, NO_OBJECT);
      this.promoteOverflowLink(object, feature);
    }
    this.discarded.clear();
  }

  private canReuseId(object: ObjectId, uid: number | undefined): boolean {
    const isUsed = (object & SLOT_MASK) < (this.pages.getHeader(object >> PAGE_BITS)?.size ?? 0);
    return isUsed && !this.has(object) && getObjectUid(this.pages, object) === uid;
  }

  private getDefaultDocument(type: Class): number {
    const { metaObjects } = this.pages.base.data;
    const hasEClass = ({ id }: Class): boolean => metaObjects[id] !== undefined;
    const isUmlOrUseClass = !hasEClass(type) && !type.package.builtIn;
    const hasEcoreInstances = ({ naming, roots: [root] }: Document): boolean =>
      naming === 'fragment' && root !== undefined && this.has(root) && hasEClass(this.getClass(root));
    const index = this.documents.findIndex(
      (document) =>
        document.role === 'named' &&
        (!document.hasUmlElements || type.package.builtIn) &&
        !(isUmlOrUseClass && hasEcoreInstances(document)),
    );
    if (index >= 0) return index;
    // A class without an EClass comes from a UML or USE model, whose objects are identified by name (`plain`) instead
    // of by URI fragment.
    return this.addDocument({ ...UNSAVED_DOCUMENT, naming: hasEClass(type) ? 'fragment' : 'plain' });
  }
}
