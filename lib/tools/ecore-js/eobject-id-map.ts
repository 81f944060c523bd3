import type { Class, Feature } from '../../../metamodel/elements.js';
import { listAllObjects } from '../../../metamodel/state/diff.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { addWatcher, removeWatcher } from './change-listeners.js';
import { getElementName, isBuiltIn, type EObject } from './eobjects.js';

/** An ecore.js object, with the id of its copy in oclkit's own object store (`State`). */
export interface EObjectBinding {
  readonly eObject: EObject;
  readonly id: ObjectId;
  readonly listener: () => void;
  /**
   * For each reference of `eObject`, the ids of its targets at the last synchronization, from which added and removed
   * links are computed.
   */
  readonly syncedTargets: Map<Feature, readonly ObjectId[]>;
}

/**
 * An entry in the singly linked log of EObjects removed from the ResourceSet, which lets an older validation report
 * still find them. Links point only to newer entries, so an entry can be garbage-collected once no lookup function from
 * before the removal (`createSnapshotLookup`) needs it.
 */
interface RemovalRecord {
  readonly id?: ObjectId;
  readonly eObject?: EObject;
  next?: RemovalRecord;
}

/**
 * The bidirectional map between ecore.js objects and the ids of their copies in oclkit's own object store (`State`).
 */
export class EObjectIdMap {
  readonly byEObject = new Map<EObject, EObjectBinding>();
  readonly byId = new Map<ObjectId, EObjectBinding>();
  private readonly classes = new Map<EObject, Class>();
  /** The object ids of metamodel elements such as EClasses, which ordinary objects may refer to. */
  private readonly elementIds = new Map<EObject, ObjectId>();
  private readonly elements = new Map<ObjectId, EObject>();
  private lastRemoval: RemovalRecord = {};

  /** `elementsById` maps the xmi:id of each metamodel element in `state` to its EObject. */
  constructor(
    private readonly state: State,
    elementsById: ReadonlyMap<string, EObject>,
  ) {
    for (const object of listAllObjects(state)) {
      const element = elementsById.get(state.getLabel(object)!);
      if (!element) continue;
      this.elementIds.set(element, object);
      this.elements.set(object, element);
    }
    state.data.metaObjects.forEach((object, id) =>
      this.classes.set(this.elements.get(object!)!, state.metamodel.classes[id]),
    );
  }

  findClass(eClass: EObject): Class | undefined {
    if (!isBuiltIn(eClass)) return this.classes.get(eClass);
    return this.state.metamodel
      .findClassifiers(getElementName(eClass))
      .find((candidate): candidate is Class => candidate.kind === 'class' && !!candidate.package.builtIn);
  }

  findId(eObject: EObject): ObjectId | undefined {
    return this.byEObject.get(eObject)?.id ?? this.elementIds.get(eObject);
  }

  findEObject(id: ObjectId): EObject | undefined {
    return this.byId.get(id)?.eObject ?? this.elements.get(id);
  }

  /**
   * Returns a function that maps an object id to its EObject, even if the object is removed from the ResourceSet after
   * this call.
   */
  createSnapshotLookup(): (id: ObjectId) => EObject | undefined {
    const removed = new Map<ObjectId | undefined, EObject | undefined>();
    let last = this.lastRemoval;
    return (id) => {
      for (; last.next; last = last.next) if (!removed.has(last.next.id)) removed.set(last.next.id, last.next.eObject);
      return removed.get(id) ?? this.findEObject(id);
    };
  }

  stopWatching(): void {
    for (const { eObject, listener } of this.byId.values()) removeWatcher(eObject, listener);
  }

  add(eObject: EObject, id: ObjectId, onChange: (binding: EObjectBinding) => void): EObjectBinding {
    const binding: EObjectBinding = { eObject, id, syncedTargets: new Map(), listener: () => onChange(binding) };
    addWatcher(eObject, binding.listener);
    this.byEObject.set(eObject, binding);
    this.byId.set(id, binding);
    return binding;
  }

  remove({ eObject, id, listener }: EObjectBinding): void {
    removeWatcher(eObject, listener);
    this.lastRemoval = this.lastRemoval.next = { id, eObject };
    this.byEObject.delete(eObject);
    this.byId.delete(id);
  }
}
