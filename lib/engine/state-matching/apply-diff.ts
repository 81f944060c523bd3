// Applies the difference of two states to a third state, one cell (a feature value of one object) at a time. A diff
// contains both ends of each link, so opposites stay consistent. A cell that the third state changed differently is a
// conflict.
import { isReference, type Feature } from '../../../metamodel/elements.js';
import { findObjectsById, getObjectName } from '../../../metamodel/identity/object-names.js';
import {
  findChangedColumns,
  findChangedLinkEntries,
  findChangedObjects,
  isSameCell,
  listAllObjects,
} from '../../../metamodel/state/diff.js';
import { DraftStore } from '../../../metamodel/state/draft-store.js';
import { getObjectUid, isSameLineage } from '../../../metamodel/state/lineage.js';
import {
  getColumnFormat,
  NO_OBJECT,
  SYSTEM,
  type ColumnFormat,
  type ObjectId,
} from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { Value } from '../../../metamodel/values.js';
import { getDocumentExtras, getObjectExtras } from '../../../xmi/instances/extras.js';
import { alignStates, findCounterpart } from './alignment.js';
import { diffForeignContent, getDocumentForeignContent, type ForeignContent } from './foreign-content.js';
import { areEqualLists, mergeLists, subtractList } from './lists.js';
import { matchDocuments } from './match-documents.js';
import { MetamodelMapping } from './metamodel-mapping.js';
import { mapStoredValue } from './stored-values.js';

/** Returns `target` with the changes from `from` to `to` applied. Throws an `OclError` on a conflict. */
export function applyStateDiff(from: State, to: State, target: State): State {
  const translateToTarget = (state: State): State =>
    isSameLineage(state, target) ? state : new MetamodelMapping(target).mapState(state);
  const [before, after] = [translateToTarget(from), translateToTarget(to)];
  return new DiffApplier(before, after, target, isSameLineage(to, target)).run();
}

class DiffApplier {
  private readonly draft: DraftStore;
  /** The pre-state, renumbered with the object ids of the post-state. */
  private readonly before: State;
  private readonly created = new Map<ObjectId, ObjectId>();
  private readonly mapOriginalId: (object: ObjectId) => ObjectId;
  private readonly documents: number[];

  constructor(
    preState: State,
    private readonly after: State,
    private readonly target: State,
    private readonly preservesUids: boolean,
  ) {
    this.draft = new DraftStore(target);
    const [toAfter, toTarget] = [alignStates(preState, after), alignStates(preState, target)];
    this.before = toAfter.before;
    const renumberedObjects = toAfter.before === preState ? undefined : listAllObjects(preState);
    const origins = new Map(renumberedObjects?.map((object) => [toAfter.mapObjectId(object), object]));
    this.mapOriginalId = (object) => toTarget.mapObjectId(origins.get(object) ?? object);
    const indexes = matchDocuments(this.before, target);
    const preDocuments = this.before.data.documents;
    this.documents = [...preDocuments, ...after.data.documents.slice(preDocuments.length)].map(
      (document, documentIndex) =>
        indexes[documentIndex] < target.data.documents.length
          ? indexes[documentIndex]
          : this.draft.addDocument(document),
    );
  }

  run(): State {
    const { before, after, draft } = this;
    const changed = findChangedObjects(before, after, SYSTEM.alive);
    for (const object of changed) if (after.has(object)) this.createObject(object);
    for (const { format, feature, objects } of findChangedColumns(before, after)) {
      const isCopied = feature || [SYSTEM.container, SYSTEM.label].includes(format);
      for (const object of isCopied ? objects : []) this.applyCellChange(object, format, feature);
      if (format === SYSTEM.container || format === SYSTEM.containingFeature || format === SYSTEM.document) {
        for (const object of objects) if (after.has(object)) this.applyContainerChange(object);
      }
    }
    this.applyOverflowLinkChanges();
    this.applyRootChanges();
    this.applyForeignContentChanges();
    for (const object of changed) if (!after.has(object)) this.destroyObject(object);
    for (const object of findChangedObjects(before, after, SYSTEM.label))
      if (after.has(object)) this.assertUniqueId(object);
    return draft.createSnapshot();
  }

  private getTargetId(object: ObjectId): ObjectId {
    if (object === NO_OBJECT) return object;
    const targetId = this.created.get(object) ?? this.mapOriginalId(object);
    return this.created.has(object) || this.target.has(targetId)
      ? targetId
      : this.throwConflict(object, 'is not in this state');
  }

  private throwConflict(object: ObjectId, reason: string): never {
    const name = getObjectName(this.before.has(object) ? this.before : this.after, object);
    throw new OclError({ message: `The diff does not apply: ${name} ${reason}.` });
  }

  private createObject(object: ObjectId): void {
    const { after, target, draft } = this;
    const uid = this.preservesUids ? getObjectUid(after, object) : undefined;
    if (this.preservesUids && findCounterpart(after, object, target) !== undefined)
      this.throwConflict(object, 'exists already');
    const document = this.documents[after.getCell(SYSTEM.document, object) as number];
    const line = this.preservesUids ? after.getLine(object) : undefined;
    const createdObject = draft.allocateObject(
      after.getClass(object),
      { document, uid, line },
      uid! < 0 ? -1 - uid! : object,
    );
    draft.pages.setCell(SYSTEM.extras, createdObject, after.getCell(SYSTEM.extras, object));
    this.created.set(object, createdObject);
  }

  private applyCellChange(object: ObjectId, format: ColumnFormat, feature?: Feature): void {
    const { pages } = this.draft;
    const targetId = this.getTargetId(object);
    const convertCell = (cell: unknown): unknown => {
      if (format.layout === 'object') return this.getTargetId(cell as ObjectId);
      if (Array.isArray(cell)) return cell.map(convertCell);
      return mapStoredValue(cell as Value, feature?.type, { mapObject: (referenced) => this.getTargetId(referenced) });
    };
    const readCell = (state: State): unknown => {
      if (format.layout === 'objects')
        return state.has(object) ? convertCell(state.getTargetCells(object, feature!)) : [];
      const cell = state.has(object) ? state.getCell(format, object) : format.blank[0];
      return format.layout === 'flag' ? cell : convertCell(cell);
    };
    const [from, to] = [readCell(this.before), readCell(this.after)];
    const reason = `has another ${feature?.name ?? (format === SYSTEM.label ? 'id' : 'container')} here`;
    if (format.layout === 'objects') {
      const list = mergeLists(
        pages.getTargets(format, targetId),
        from as ObjectId[],
        to as ObjectId[],
        feature!.unique,
      );
      pages.openList(format, targetId, list ?? this.throwConflict(object, reason));
    } else {
      const current = pages.getCell(format, targetId);
      if (!isSameCell(current, from) && !isSameCell(current, to)) this.throwConflict(object, reason);
      pages.setCell(format, targetId, to);
    }
  }

  private applyContainerChange(object: ObjectId): void {
    const { after, draft } = this;
    const targetId = this.getTargetId(object);
    draft.pages.setCell(SYSTEM.containingFeature, targetId, after.getCell(SYSTEM.containingFeature, object));
    draft.pages.setCell(SYSTEM.document, targetId, this.documents[after.getCell(SYSTEM.document, object) as number]);
    if (this.created.has(object) || after.getContainer(object) === null) return;
    const visited = new Set<ObjectId>();
    for (let ancestor: ObjectId | null = targetId; ancestor !== null; ancestor = draft.getContainer(ancestor)) {
      if (visited.has(ancestor)) this.throwConflict(object, 'would contain itself');
      visited.add(ancestor);
    }
  }

  private applyOverflowLinkChanges(): void {
    const { before, after, draft } = this;
    const { features } = draft.metamodel;
    for (const { object, featureId, to } of findChangedLinkEntries(before.data.dangling, after.data.dangling)) {
      draft.dangling.remove(this.getTargetId(object), features[featureId]);
      for (const entry of to) draft.dangling.add({ ...entry, object: this.getTargetId(object) });
    }
    for (const { object, featureId, to } of findChangedLinkEntries(
      before.data.overflowLinks,
      after.data.overflowLinks,
    )) {
      draft.overflowLinks.remove(this.getTargetId(object), features[featureId]);
      for (const { target } of to)
        draft.overflowLinks.add({ object: this.getTargetId(object), featureId, target: this.getTargetId(target) });
    }
  }

  private applyRootChanges(): void {
    this.documents.forEach((index, documentIndex) => {
      const [from, to] = [this.before, this.after].map((state) => state.data.documents[documentIndex]?.roots ?? []);
      if (areEqualLists(from, to)) return;
      const [preRoots, postRoots] = [from, to].map((roots) => roots.map((root) => this.getTargetId(root)));
      const roots = mergeLists(this.target.data.documents[index]?.roots ?? [], preRoots, postRoots, true);
      this.draft.setRoots(
        index,
        roots ?? this.throwConflict(subtractList(from, to).missing[0].item, 'is no root here'),
      );
    });
  }

  private applyForeignContentChanges(): void {
    const { before, after, target, draft } = this;
    const needsChange = (
      object: ObjectId,
      from: ForeignContent,
      to: ForeignContent,
      getCurrent: () => ForeignContent,
    ): boolean => {
      if (diffForeignContent(from, to).length === 0) return false;
      const [conflictingChange] = diffForeignContent(getCurrent(), from);
      if (conflictingChange && diffForeignContent(getCurrent(), to).length > 0)
        this.throwConflict(object, `has another ${conflictingChange.feature} here`);
      return true;
    };
    for (const object of findChangedObjects(before, after, SYSTEM.extras)) {
      if (!before.has(object) || !after.has(object)) continue;
      const to = getObjectExtras(after, object);
      if (
        needsChange(object, getObjectExtras(before, object), to, () =>
          getObjectExtras(target, this.getTargetId(object)),
        )
      ) {
        draft.pages.setCell(SYSTEM.extras, this.getTargetId(object), to);
      }
    }
    after.data.documents.forEach((document, documentIndex) => {
      const [preDocument, targetDocument] = [
        before.data.documents[documentIndex],
        target.data.documents.at(this.documents[documentIndex]),
      ];
      if (!targetDocument || document.roots.length === 0 || preDocument?.extras === document.extras) return;
      if (
        needsChange(
          document.roots[0],
          getDocumentForeignContent(preDocument),
          getDocumentForeignContent(document),
          () => getDocumentForeignContent(targetDocument),
        )
      ) {
        const elements = getDocumentExtras(document)?.elements ?? [];
        draft.updateDocument(this.documents[documentIndex], {
          extras: { ...(getDocumentExtras(targetDocument) ?? document.extras!), elements },
        });
      }
    });
  }

  /**
   * Throws an `OclError` (a conflict) if the `xmi:id` or name that the diff gives `object` already belongs to another
   * object of the state to which the diff is applied.
   */
  private assertUniqueId(object: ObjectId): void {
    const { after, target, draft } = this;
    const [id, targetId] = [after.getLabel(object), this.getTargetId(object)];
    const hasSameId = (other: ObjectId): boolean =>
      other !== targetId &&
      draft.getLabel(other) === id &&
      (draft.hasPlainName(targetId) || draft.getDocumentIndex(other) === draft.getDocumentIndex(targetId));
    if (id === null || !findObjectsById(target, id).some(hasSameId)) return;
    // Applying the diff has given two objects the same `id`. If `after`, the post-state from which the diff was
    // computed, has that duplicate too, the diff merely reproduces it. Otherwise report a conflict.
    if (findObjectsById(after, id).length === 1) this.throwConflict(object, 'exists already');
  }

  /**
   * Destroys the counterpart of `object` in the target state, the one being patched. The attribute values and children
   * recorded in the diff have already been removed from it, so any that remain exist only in the target state and are
   * reported as a conflict.
   */
  private destroyObject(object: ObjectId): void {
    const targetId = this.getTargetId(object);
    for (const feature of this.draft.getClass(targetId).allFeatures) {
      const format = getColumnFormat(feature);
      if (!isReference(feature) && !isSameCell(this.draft.pages.getCell(format, targetId), format.blank[0])) {
        this.throwConflict(object, `has another ${feature.name} here`);
      }
      if (!isReference(feature) || !(feature.containment || feature.implicit)) continue;
      if (this.draft.getTargets(targetId, feature).length > 0)
        this.throwConflict(object, `has more ${feature.name} here`);
    }
    this.draft.discardObject(targetId);
  }
}
