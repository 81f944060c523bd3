// Keeps oclkit's copy of the objects (a `State`) up to date with an ecore.js ResourceSet. ecore.js does not update
// opposite references or containers when a feature changes, so each change is replayed on a `Draft`, the editable form
// of a `State`, which does update them.
import { conforms } from '../../../metamodel/conformance.js';
import { formatFeatureName, isMany, isReference, type Class, type Feature } from '../../../metamodel/elements.js';
import { Draft } from '../../../metamodel/state/draft.js';
import { SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { areEqualLists, subtractList } from '../../engine/state-matching/lists.js';
import { readAttribute } from './attribute-values.js';
import type { EObjectBinding, EObjectIdMap } from './eobject-id-map.js';
import { getElementName, getValues, isEObject, isPackage, type EObject } from './eobjects.js';
import { ValueSnapshot } from './value-snapshot.js';

export class StateSynchronizer {
  /**
   * The errors from copying ecore.js values to oclkit, such as a value of the wrong type, keyed by the object or
   * resource that holds the value.
   */
  readonly problems = new Map<EObject, Problem[]>();
  private readonly draft: Draft;
  /**
   * The objects changed since the last `sync`. Those for which ecore.js fired a change event come first, in event
   * order; those found by comparing values follow.
   */
  private readonly changed = new Set<EObjectBinding>();
  private readonly snapshots = new Map<EObjectBinding, ValueSnapshot>();
  private readonly storedFeatureNames = new Map<Class, string[]>();
  private readonly referrers = new WeakMap<EObject, Set<EObjectBinding>>();
  private readonly resources = new Map<EObject, { document: number; contents: readonly EObject[] }>();
  private readonly documentNames = new Set<string>();
  /**
   * The objects that are new, or were removed from a container or resource, during the current `sync`. After all
   * changes are applied, each one is deleted if it has neither a container nor a resource.
   */
  private readonly detachedObjects = new Set<ObjectId>();

  constructor(
    private readonly resourceSet: EObject,
    private readonly idMap: EObjectIdMap,
    state: State,
  ) {
    this.draft = new Draft(state);
  }

  /** Copies all changes made to the ecore.js objects since the last call, and returns the resulting immutable state. */
  sync(): State {
    const { changed, draft } = this;
    this.snapshots.forEach((snapshot, binding) => snapshot.update() && changed.add(binding));
    for (const binding of changed) this.problems.delete(binding.eObject);
    for (const binding of changed)
      for (const feature of this.getStoredFeatures(binding))
        if (feature.containment) this.removeLinks(binding, feature);
    const applyRoots = this.readResources();
    for (const binding of changed) this.readChildren(binding);
    const roots = applyRoots();
    for (const object of this.detachedObjects) {
      if (draft.has(object) && draft.getContainer(object) === null && !roots.has(object)) this.removeSubtree(object);
    }
    for (const binding of changed) if (draft.has(binding.id)) this.readValues(binding);
    changed.clear();
    this.detachedObjects.clear();
    return draft.createSnapshot();
  }

  private getStoredFeatures({ id }: EObjectBinding): readonly Feature[] {
    return this.draft.getClass(id).allFeatures.filter(({ derived, opposite }) => !derived && !opposite?.containment);
  }

  private addError(owner: EObject, message: string): undefined {
    this.problems.set(owner, [...(this.problems.get(owner) ?? []), { message }]);
    return undefined;
  }

  private collectObjectErrors({ eObject }: EObjectBinding, action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof OclError)) throw error;
      this.addError(eObject, error.message);
    }
  }

  /**
   * Makes each object that was added to the `contents` of an ecore.js resource a root in `draft`, oclkit's copy of the
   * model, and records each removed one in `detachedObjects`. The returned function, to be called once containers are
   * final, sets the root lists. It returns the ids of all roots, which the caller needs only to tell which of
   * `detachedObjects` are still in the model, so it returns an empty set if there are none of those.
   */
  private readResources(): () => Set<ObjectId> {
    const { draft, resources, idMap } = this;
    const present = new Set(getValues(this.resourceSet, 'resources'));
    const changedResources = [...new Set([...present, ...resources.keys()])].filter((resource) => {
      const contents = present.has(resource)
        ? getValues(resource, 'contents').filter((element) => !isPackage(element))
        : [];
      const entry = resources.get(resource);
      if (areEqualLists(contents, entry?.contents ?? [])) return false;
      const document = entry?.document ?? this.addDocument(resource);
      resources.set(resource, { document, contents });
      this.problems.delete(resource);
      for (const { item } of subtractList(entry?.contents ?? [], contents).missing)
        this.detachedObjects.add(idMap.findId(item) ?? -1);
      for (const { item } of subtractList(contents, entry?.contents ?? []).missing) {
        const object = this.addObject(item, resource, document);
        if (object !== undefined) draft.makeRoot(object, document);
      }
      return true;
    });
    const getRootIds = ({ document, contents }: { document: number; contents: readonly EObject[] }): ObjectId[] =>
      [...new Set(contents)]
        .flatMap((element) => idMap.findId(element) ?? [])
        .filter((root) => draft.getContainer(root) === null && draft.getDocumentIndex(root) === document);
    return () => {
      for (const entry of changedResources.map((resource) => resources.get(resource)!))
        draft.setRoots(entry.document, getRootIds(entry));
      return new Set(this.detachedObjects.size > 0 ? [...resources.values()].flatMap(getRootIds) : []);
    };
  }

  /**
   * Adds a document (oclkit's counterpart of a resource) for `resource`, and returns its index. Its name is made
   * unique, since ecore.js allows duplicate and missing resource URIs.
   */
  private addDocument(resource: EObject): number {
    const uri = String(resource.get('uri') ?? 'resource');
    let name = uri;
    for (let count = 2; this.documentNames.has(name); count++) name = `${uri}-${count}`;
    this.documentNames.add(name);
    return this.draft.addDocument({ name, uri: name, role: 'named', naming: 'fragment' });
  }

  private addObject(eObject: EObject, owner: EObject, document: number): ObjectId | undefined {
    if (!isEObject(eObject))
      return this.addError(owner, `An object of ${getElementName(owner.eClass)} contains what is no EObject.`);
    if (this.idMap.byEObject.has(eObject)) return this.idMap.findId(eObject);
    const type = this.idMap.findClass(eObject.eClass);
    if (!type)
      return this.addError(
        owner,
        `The class ${getElementName(eObject.eClass)} is newer than the connection, so connect again.`,
      );
    const id = this.draft.allocateObject(type, { document, label: eObject._id });
    const binding = this.idMap.add(eObject, id, (changedBinding) => this.changed.add(changedBinding));
    const featureNames = getOrCompute(this.storedFeatureNames, type, () =>
      this.getStoredFeatures(binding).map(({ name }) => name),
    );
    this.snapshots.set(binding, new ValueSnapshot(eObject, featureNames));
    for (const affected of [binding, ...(this.referrers.get(eObject) ?? [])]) this.changed.add(affected);
    this.detachedObjects.add(id);
    return id;
  }

  private removeSubtree(root: ObjectId): void {
    for (let pending = [root], next; (next = pending.pop()) !== undefined;) {
      const binding = this.idMap.byId.get(next)!;
      for (const child of this.draft.getContents(next)) pending.push(child);
      for (const referrer of this.referrers.get(binding.eObject) ?? []) this.changed.add(referrer);
      this.idMap.remove(binding);
      this.snapshots.delete(binding);
      this.problems.delete(binding.eObject);
    }
    this.draft.destroyObject(root);
  }

  private readChildren(binding: EObjectBinding): void {
    if (!this.draft.has(binding.id)) return;
    for (const feature of this.getStoredFeatures(binding).filter(({ containment }) => containment)) {
      const document = this.draft.getDocumentIndex(binding.id);
      for (const child of getValues(binding.eObject, feature.name)) this.addObject(child, binding.eObject, document);
      this.addLinks(binding, feature);
    }
  }

  private readValues(binding: EObjectBinding): void {
    const { draft } = this;
    const { id, eObject } = binding;
    draft.pages.setCell(SYSTEM.label, id, eObject._id ?? null);
    for (const feature of this.getStoredFeatures(binding)) {
      if (isReference(feature) && !isMany(feature) && getValues(eObject, feature.name).length > 1)
        this.addError(eObject, `${formatFeatureName(feature)} takes one object, not several.`);
      if (feature.containment) continue;
      if (isReference(feature)) {
        this.removeLinks(binding, feature);
        this.addLinks(binding, feature);
        this.recordReferences(binding, feature);
        continue;
      }
      draft.resetFeature(id, feature);
      this.collectObjectErrors(binding, () => {
        const value = readAttribute(eObject, feature);
        if (value !== undefined) draft.putValue(id, feature, value);
      });
    }
  }

  private getTargetIds({ eObject }: EObjectBinding, feature: Feature): ObjectId[] {
    return getValues(eObject, feature.name).flatMap((target) => this.idMap.findId(target) ?? []);
  }

  private removeLinks(binding: EObjectBinding, feature: Feature): void {
    if (!this.draft.has(binding.id)) return;
    const { missing, shared } = subtractList(
      binding.syncedTargets.get(feature) ?? [],
      this.getTargetIds(binding, feature),
    );
    for (const { item } of missing)
      if (this.draft.removeTarget(binding.id, feature, item) && feature.containment) this.detachedObjects.add(item);
    binding.syncedTargets.set(feature, shared);
  }

  private addLinks(binding: EObjectBinding, feature: Feature): void {
    const { draft } = this;
    const [syncedTargets, targets] = [binding.syncedTargets.get(feature) ?? [], this.getTargetIds(binding, feature)];
    if (areEqualLists(syncedTargets, targets)) return;
    const linked = [...syncedTargets];
    for (const { item } of subtractList(targets, syncedTargets).missing) {
      this.collectObjectErrors(binding, () => {
        this.assertTargetType(feature, draft.getClass(item));
        // Skip a bidirectional link that was already added when the opposite reference was copied.
        if (!feature.opposite || !draft.hasTarget(binding.id, feature, item))
          draft.addTarget(binding.id, feature, item);
        linked.push(item);
      });
    }
    binding.syncedTargets.set(feature, subtractList(targets, linked).shared);
    if (!isMany(feature)) return;
    const currentTargets = draft.getTargets(binding.id, feature);
    draft.putValue(binding.id, feature, [
      ...subtractList(targets, currentTargets).shared,
      ...subtractList(currentTargets, targets).missing.map(({ item }) => item),
    ]);
  }

  private assertTargetType(feature: Feature, targetClass: Class): void {
    const { type } = feature;
    if (conforms(targetClass, type!)) return;
    throw new OclError({
      message: `${formatFeatureName(feature)} takes objects of ${(type as Class).name}, not an object of ${targetClass.name}.`,
    });
  }

  /**
   * Records that the object of `binding` refers to each target of `feature`, so that it is copied again when a target
   * enters or leaves the ResourceSet. A target that is in no resource is recorded as an unresolved reference.
   */
  private recordReferences(binding: EObjectBinding, feature: Feature): void {
    this.draft.dangling.remove(binding.id, feature);
    getValues(binding.eObject, feature.name).forEach((target, index) => {
      if (isEObject(target)) this.referrers.set(target, (this.referrers.get(target) ?? new Set()).add(binding));
      if (this.idMap.findId(target) !== undefined) return;
      const href = isEObject(target)
        ? `an object of ${getElementName(target.eClass)} outside the resources`
        : String(target);
      this.draft.dangling.add({ object: binding.id, featureId: feature.id, index, href });
    });
  }
}
