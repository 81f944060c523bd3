import { isUniversalClass } from '../../../metamodel/conformance.js';
import { isMany, isReference, type Class, type Feature } from '../../../metamodel/elements.js';
import { getObjectName } from '../../../metamodel/identity/object-names.js';
import { getRedefiningFeature } from '../../../metamodel/metamodel.js';
import { getColumnFormat, getPageIndex, type Column, type ObjectId } from '../../../metamodel/state/pages.js';
import { ShadowObjectStore } from '../../../metamodel/state/shadow-objects.js';
import type { PageHeader, State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { Collection, type Tuple, type Value } from '../../../metamodel/values.js';
import type { CompiledFunction } from '../../ocl/codegen/compilation-unit.js';
import { serializeKey } from '../../ocl/runtime/equality.js';
import { formatLiteral } from '../../ocl/runtime/formatting.js';
import { getOrderedItems } from '../../ocl/runtime/ordering.js';
import type { Routine } from '../../ocl/type-checker/typed-tree.js';
import { FeatureCollectionCache } from './collection-cache.js';
import { memoizeRoutine } from './memoization.js';
import type { FunctionDefinition, Program } from './program.js';

const classIdsByPages = new WeakMap<readonly PageHeader[], Int32Array>();
const subclassMasksByClass = new WeakMap<Class, Uint8Array>();

/**
 * Formats one feature value for the display name of an object that a shadow expression creates, such as `Point{x = 1}`.
 * Lists and references are shown as `...`.
 */
function formatPart(feature: Feature, value: Value | readonly Value[]): string {
  return isMany(feature) || (isReference(feature) && value !== null)
    ? '...'
    : formatLiteral(value as Value, () => '...');
}

/**
 * The context for evaluating compiled OCL (a `Program`) on one snapshot of the objects (a `State`). Generated code
 * reads the objects through it, and it caches extents and memoized results for that snapshot.
 */
export class Session {
  /** Called with a description of each lookup index that the evaluation builds, for the `profile` option. */
  onIndex: ((description: string) => void) | undefined;
  private readonly routines = new Map<Routine, CompiledFunction>();
  private readonly extents = new Map<Class, Collection>();
  private readonly collectionCaches = new Map<number, FeatureCollectionCache>();
  private readonly shadowStore: ShadowObjectStore;
  private readonly shadowObjects = new Map<string, ObjectId>();

  /** `pre` is the session of the pre-state, which `@pre` reads. Both states must use the same object IDs. */
  constructor(
    readonly program: Program,
    readonly state: State,
    readonly pre?: Session,
  ) {
    const [currentPages, prePages = currentPages] = [state.data.pages, pre?.state.data.pages];
    const pages = prePages.length > currentPages.length ? prePages : currentPages;
    this.shadowStore = new ShadowObjectStore(state, pages, () =>
      getOrCompute(classIdsByPages, pages, () => new Int32Array(pages.map(({ classId }) => classId))),
    );
  }

  /**
   * Compiles `definition` if necessary, and returns it as a JavaScript function bound to this session's state. The
   * lookup indexes that it builds are kept per returned function. Call that function inside `runEvaluation`, which
   * handles timeouts and deep recursion.
   */
  linkFunction(definition: FunctionDefinition): CompiledFunction {
    return this.program.getLinker(definition)(this);
  }

  getRoutine(routine: Routine): CompiledFunction {
    let linked = this.routines.get(routine);
    if (!linked) {
      linked = memoizeRoutine(routine, this.program.getLinker(routine)(this), (object) => this.getObjectName(object));
      this.routines.set(routine, linked);
    }
    return linked;
  }

  /** Discards memoized results, which may be incomplete after an interrupted evaluation. */
  clearMemoizedResults(): void {
    this.routines.clear();
    this.pre?.clearMemoizedResults();
  }

  getColumn(index: number): Column {
    return this.shadowStore.getColumn(index);
  }

  getCollectionCache(featureId: number): FeatureCollectionCache {
    if (!this.collectionCaches.has(featureId)) {
      const feature = this.state.metamodel.features[featureId];
      const column = this.getColumn(getColumnFormat(feature).index);
      this.collectionCaches.set(featureId, new FeatureCollectionCache(column, feature));
    }
    return this.collectionCaches.get(featureId)!;
  }

  getExtent(type: Class): Collection {
    let extent = this.extents.get(type);
    if (!extent) {
      const { state } = this;
      const objects = isUniversalClass(type)
        ? state.getObjects().filter((object) => !state.getClass(object).implicit)
        : state.getExtent(type);
      this.extents.set(type, (extent = new Collection('Set', objects)));
      extent.sorted = objects;
    }
    return extent;
  }

  /**
   * Object ids are allocated in fixed-size blocks (pages) whose objects all have one class. Returns that class's id for
   * each page, covering the objects of both the state and the pre-state.
   */
  getClassIdsByPage(): Int32Array {
    return this.shadowStore.getClassIdsByPage();
  }

  /** Returns an array indexed by class ID that is 1 for the class `classId` and its subclasses. */
  getSubclassMask(classId: number): Uint8Array {
    const { classes } = this.state.metamodel;
    let mask = subclassMasksByClass.get(classes[classId]);
    if (mask?.length !== classes.length) {
      subclassMasksByClass.set(classes[classId], (mask = new Uint8Array(classes.length)));
      for (const { id } of classes[classId].descendants) mask[id] = 1;
    }
    return mask;
  }

  classOf(object: ObjectId): Class {
    return this.state.metamodel.classes[this.getClassIdsByPage()[getPageIndex(object)]];
  }

  /**
   * Returns the object for the shadow expression `Class{feature = value, ...}`, where `type` is the class and `parts`
   * has the values. Equal arguments give the same object.
   */
  getShadowObject(type: Class, parts: Tuple): ObjectId {
    return getOrCompute(this.shadowObjects, `${type.id} ${serializeKey(parts)}`, () => {
      const values = parts.values.map((value, index) => {
        const feature = getRedefiningFeature(
          type.allFeatures.findLast(({ name }) => name === parts.names[index])!,
          type,
        );
        return [feature, value instanceof Collection && isMany(feature) ? getOrderedItems(value) : value] as const;
      });
      const label = values.map(([feature, value]) => `${feature.name} = ${formatPart(feature, value)}`).join(', ');
      return this.shadowStore.createObject(type, new Map(values), `${type.name}{${label}}`);
    });
  }

  hasObject(object: ObjectId): boolean {
    return this.state.has(object) || this.shadowStore.findState(object) !== undefined;
  }

  /**
   * Returns the state that stores `object`: the current state, the pre-state if it was destroyed, or an auxiliary state
   * if a shadow expression (`Class{...}`) created it.
   */
  getOwningState(object: ObjectId): State {
    return this.shadowStore.findState(object) ?? (this.pre && !this.state.has(object) ? this.pre.state : this.state);
  }

  getObjectPosition(object: ObjectId): { file: string; line: number | undefined } {
    const state = this.getOwningState(object);
    return { file: state.getDocument(object).name, line: state.getLine(object) };
  }

  getObjectName(object: ObjectId): string {
    return getObjectName(this.getOwningState(object), object);
  }
}
