// The model checker holds a state (`Graph`) as an array of fixed-length integer records, one per object. This file
// defines the layout of a record: a slot is an offset in the record, and a cell is the integer stored there.
import { conforms } from '../../../../metamodel/conformance.js';
import { isMany, isReference, type Class, type Feature } from '../../../../metamodel/elements.js';
import type { Metamodel } from '../../../../metamodel/metamodel.js';
import { getCollectionKind } from '../../../../metamodel/types.js';
import { Collection, type Value } from '../../../../metamodel/values.js';
import { computeValueKey } from '../../../ocl/runtime/equality.js';

/** Interns attribute values as integer ids, so that a graph contains only integers. Equal values get the same id. */
export class ValueTable {
  readonly values: Value[] = [];
  private readonly primitiveIds = new Map<unknown, number>();
  /**
   * The ids of the values that are JavaScript objects, such as decimals and collections, keyed by `computeValueKey`.
   * This map is separate from `primitiveIds`, because a decimal may have the same key as an Integer but needs its own
   * id.
   */
  private readonly structuredIds = new Map<unknown, number>();

  internValue(value: Value): number {
    const isPrimitive = typeof value !== 'object';
    const ids = isPrimitive ? this.primitiveIds : this.structuredIds;
    const key = isPrimitive ? value : computeValueKey(value);
    let id = ids.get(key);
    if (id === undefined) ids.set(key, (id = this.values.push(value) - 1));
    return id;
  }

  /** Interns the `values` of an attribute, given as an array even if it is single-valued. */
  internFeatureValues(feature: Feature, values: readonly Value[]): number {
    return this.internValue(isMany(feature) ? new Collection(getCollectionKind(feature), values) : (values[0] ?? null));
  }

  /**
   * Returns the values of the attribute `feature` that were interned as `id`, as an array even if it is single-valued.
   */
  getFeatureValues(feature: Feature, id: number): readonly Value[] {
    const value = this.values[id];
    return isMany(feature) ? (value as Collection).items : value === null ? [] : [value];
  }

  internDefaultValue(feature: Feature): number {
    return this.internFeatureValues(feature, isMany(feature) ? [] : [feature.defaultValue]);
  }
}

export const NONE = -1;

/** The offset, in the integer record of an object, of its class id. Deleting the object replaces the id with `~id`. */
export const CLASS_SLOT = 0;
/**
 * The offset, in the integer record of an object, of the id that it has in the initial state (`NONE` if it was created
 * later). That id serves only to name the object, and is ignored when states are compared.
 */
export const ORIGIN_SLOT = 1;
export const CONTAINER_SLOT = 2;
/** The offset, in the integer record of an object, of the id of the containment reference that holds the object. */
export const CONTAINING_FEATURE_SLOT = 3;

/**
 * What an integer in the record of an object means. `VALUE_CELL`: a plain number, such as the id of an interned
 * attribute value. `OBJECT_CELL`: an object id or `NONE`. `LIST_CELL`: the offset of a list of object ids in
 * `Graph.heap`.
 */
export const VALUE_CELL = 0;
export const OBJECT_CELL = 1;
export const LIST_CELL = 2;

export interface Cell {
  readonly slot: number;
  readonly kind: typeof VALUE_CELL | typeof OBJECT_CELL | typeof LIST_CELL;
  readonly feature: Feature | undefined;
  /**
   * Whether two states differ if this reference lists the same targets in a different order. If not, and transitions
   * can change the reference, its targets are kept sorted by id.
   */
  readonly isOrdered: boolean;
  /**
   * Defined, and `feature` undefined, if the integer at the offset `slot` in an object's record is a flag rather than a
   * feature value. The flag is 1 if `flaggedFeature` has been assigned on that object, otherwise 0.
   */
  readonly flaggedFeature?: Feature;
}

export class RecordLayout {
  readonly valueTable: ValueTable = new ValueTable();
  /** The number of integers in the record of one object. It is the same for all classes. */
  readonly stride: number;
  /** By feature id, the offset of the feature's value in the integer record of an object. */
  readonly slots: Int32Array;
  /**
   * By feature id, the offset in an object's record of the flag that tells whether the feature has been assigned, or 0
   * if the feature has no such flag.
   */
  readonly assignedFlagSlots: Int32Array;
  /**
   * By class id, the fields of an object's record that are compared between states: its container, its containing
   * feature, its feature values, and the flags that tell whether a feature has been assigned.
   */
  readonly cells: (readonly Cell[])[];
  /** By class id, the integer record of a newly created object, which holds the default value of each feature. */
  readonly defaultRecords: Int32Array[] = [];
  private readonly subclassFlagCache = new Map<Class, Uint8Array>();

  /**
   * `classes` are the classes that can have instances. `orderedFeatures` are the references whose target order
   * distinguishes states. If `tracksAssignment` is true, each unsettable many-valued feature gets a flag that tells an
   * unassigned collection from an empty one.
   */
  constructor(
    readonly metamodel: Metamodel,
    classes: ReadonlySet<Class>,
    readonly orderedFeatures: ReadonlySet<Feature>,
    tracksAssignment: boolean,
  ) {
    [this.slots, this.assignedFlagSlots] = assignSlots(metamodel, classes, tracksAssignment);
    this.stride =
      [...this.slots, ...this.assignedFlagSlots].reduce((max, slot) => Math.max(max, slot), CONTAINING_FEATURE_SLOT) +
      1;
    this.cells = metamodel.classes.map((type) => (classes.has(type) ? this.createCells(type) : []));
    for (const { id } of classes) {
      const record = (this.defaultRecords[id] = new Int32Array(this.stride));
      record.set([id, NONE, NONE, NONE]);
      for (const { slot, kind, feature } of this.cells[id]) {
        if (feature && kind !== LIST_CELL)
          record[slot] = kind === OBJECT_CELL ? NONE : this.valueTable.internDefaultValue(feature);
      }
    }
  }

  /** Returns a flag per class id: 1 for `type` and its subclasses. */
  getSubclassFlags(type: Class): Uint8Array {
    let flags = this.subclassFlagCache.get(type);
    if (!flags) {
      flags = Uint8Array.from(this.metamodel.classes, (candidate) => Number(conforms(candidate, type)));
      this.subclassFlagCache.set(type, flags);
    }
    return flags;
  }

  private createCells(type: Class): Cell[] {
    const featureCells = type.allFeatures.map((feature): Cell => {
      const kind = !isReference(feature) ? VALUE_CELL : isMany(feature) ? LIST_CELL : OBJECT_CELL;
      return { slot: this.slots[feature.id], kind, feature, isOrdered: this.orderedFeatures.has(feature) };
    });
    const flagCells = type.allFeatures.flatMap((flaggedFeature): Cell[] => {
      const slot = this.assignedFlagSlots[flaggedFeature.id];
      return slot > 0 ? [{ slot, kind: VALUE_CELL, feature: undefined, isOrdered: false, flaggedFeature }] : [];
    });
    return [
      { slot: CONTAINER_SLOT, kind: OBJECT_CELL, feature: undefined, isOrdered: false },
      { slot: CONTAINING_FEATURE_SLOT, kind: VALUE_CELL, feature: undefined, isOrdered: false },
      ...featureCells,
      ...flagCells,
    ];
  }
}

/**
 * Allocates offsets in the integer record of an object. Returns two arrays by feature id: the offset of the feature's
 * value, and that of its "has been assigned" flag (0 if none). A feature has the same offset in all classes, and two
 * features may share an offset if no class has both.
 */
function assignSlots(
  metamodel: Metamodel,
  classes: ReadonlySet<Class>,
  tracksAssignment: boolean,
): [Int32Array, Int32Array] {
  const [slots, flagSlots] = [new Int32Array(metamodel.features.length), new Int32Array(metamodel.features.length)];
  const usedSlots = metamodel.classes.map(() => new Set<number>());
  const allocateSlot = ({ owner }: Feature): number => {
    const subclasses = owner.descendants.filter((type) => classes.has(type));
    let slot = CONTAINING_FEATURE_SLOT + 1;
    while (subclasses.some(({ id }) => usedSlots[id].has(slot))) slot++;
    for (const { id } of subclasses) usedSlots[id].add(slot);
    return slot;
  };
  for (const feature of new Set([...classes].flatMap(({ allFeatures }) => allFeatures))) {
    slots[feature.id] = allocateSlot(feature);
    if (tracksAssignment && feature.unsettable && isMany(feature)) flagSlots[feature.id] = allocateSlot(feature);
  }
  return [slots, flagSlots];
}
