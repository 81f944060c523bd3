import { formatFeatureName, isMany, isReference, type Class, type Feature } from '../../../metamodel/elements.js';
import { isSameCell } from '../../../metamodel/state/diff.js';
import { allowsDuplicateTargets, Draft } from '../../../metamodel/state/draft.js';
import { getAssignedFlagFormat, getColumnFormat, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { Collection, type Value } from '../../../metamodel/values.js';
import { computeDerivedValues, runEvaluation } from '../../engine/evaluation/run-evaluation.js';
import { Session } from '../../engine/evaluation/session.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import { getOrderedItems } from '../../ocl/runtime/ordering.js';
import { containsNode } from '../../ocl/type-checker/traversal.js';
import { resolveObject } from '../arguments.js';
import type { Engine } from '../engine.js';
import { toFeatureResult } from '../feature-values.js';
import { ModelObject } from '../results.js';
import { createObjectProxy, type DraftObject, type FeatureAccess } from './draft-objects.js';
import { toStoredElement, toStoredValue, type ObjectFinder } from './input-values.js';

/**
 * The initial feature values of a new object, already converted from JavaScript to OCL values. `undefined` leaves a
 * feature unset.
 */
export type InitialValues = ReadonlyMap<Feature, Value | Value[] | undefined>;

const READS_STATE = new Set(['feature', 'extent', 'invoke', 'reflect']);

/**
 * Implements one `model.edit` call: validates and converts the caller's JavaScript values, and writes them to a
 * `Draft`, a mutable copy of the model's state.
 */
export class Editor implements FeatureAccess, ObjectFinder {
  version = 0;
  /** The objects created in this edit, by their xmi:id or UML object name. */
  readonly objectsByNewId = new Map<string, ObjectId>();
  private readonly proxies = new Map<ObjectId, DraftObject>();
  private readonly ids = new Map<unknown, ObjectId>();
  private readonly originals = new WeakMap<object, Value>();
  private openDraft: Draft | undefined;
  private latestSession: Session;

  constructor(
    readonly engine: Engine,
    readonly base: Session,
  ) {
    this.openDraft = new Draft(base.state);
    this.latestSession = base;
  }

  get draft(): Draft {
    return this.openDraft ?? throwOclError('This edit is over. A draft and its objects can be used only inside it.');
  }

  /** The OCL evaluation session for the draft's current state. */
  get session(): Session {
    const state = this.draft.createSnapshot();
    return state === this.latestSession.state
      ? this.latestSession
      : (this.latestSession = new Session(this.base.program, state));
  }

  close(): State {
    const state = this.draft.createSnapshot();
    this.openDraft = undefined;
    return state;
  }

  readonly getProxy = (object: ObjectId): DraftObject => {
    if (!this.proxies.has(object))
      this.ids.set(this.proxies.set(object, createObjectProxy(this, object)).get(object), object);
    return this.proxies.get(object)!;
  };

  /**
   * Resolves an object proxy, a `ModelObject` or an object name. Names are resolved in the state before the edit, so a
   * positional name such as `//@books.0` denotes the same object even after the edit has changed that list.
   */
  findObjectId(input: unknown): ObjectId | undefined {
    const isNamed = typeof input === 'string' || input instanceof ModelObject;
    const object = isNamed
      ? (this.objectsByNewId.get(input as string) ?? resolveObject(this.base.state, input))
      : this.ids.get(input);
    return object === undefined ? undefined : this.assertAlive(object);
  }

  getObjectClass(object: ObjectId): Class {
    return this.draft.getClass(object);
  }

  getFeatures(object: ObjectId): ReadonlyMap<string, Feature> {
    return this.engine.registry.members.getFeaturesByName(this.getObjectClass(object));
  }

  getAttributeNames(object: ObjectId): string[] {
    const isStored = (feature: Feature): boolean =>
      !isReference(feature) &&
      !this.isDerived(this.getObjectClass(object), feature) &&
      (!feature.unsettable || this.draft.pages.getCell(getAssignedFlagFormat(feature), object) === 1);
    return [...this.getFeatures(this.assertAlive(object))].flatMap(([name, feature]) =>
      isStored(feature) ? [name] : [],
    );
  }

  getFeature(object: ObjectId, name: string): Feature {
    return this.findClassFeature(this.getObjectClass(this.assertAlive(object)), name);
  }

  findOriginal(input: unknown): Value | undefined {
    return this.originals.get(input as object);
  }

  read(object: ObjectId, feature: Feature): unknown {
    return this.toResult(this.findDerivedValues(object, feature) ?? this.draft.getValues(object, feature), feature);
  }

  readLength(object: ObjectId, feature: Feature): number {
    return this.findDerivedValues(object, feature)?.length ?? this.draft.countValues(object, feature);
  }

  readElement(object: ObjectId, feature: Feature, index: number): unknown {
    const derived = this.findDerivedValues(object, feature);
    const value = derived ? derived[index] : this.draft.getValueAt(object, feature, index);
    return value === undefined ? undefined : (this.toResult([value], feature) as unknown[])[0];
  }

  write(object: ObjectId, declared: Feature, input: unknown): void {
    if (input === undefined) return this.unset(object, declared);
    const [draft, feature] = this.beginChange(object, declared);
    draft.setFeature(object, feature, toStoredValue(input, declared, this));
  }

  rewrite(object: ObjectId, declared: Feature, items: unknown[], isExact: boolean): void {
    const [draft, feature] = this.beginChange(object, declared);
    const values = toStoredValue(items, declared, this) as Value[];
    const distinctCount =
      isReference(feature) && !allowsDuplicateTargets(feature) ? new Set(values).size : values.length;
    if (isExact && distinctCount < items.length) {
      throwOclError(
        `${formatFeatureName(feature)} holds no value twice. To reorder it, use splice or assign a whole array.`,
      );
    }
    const unresolved = [...draft.dangling.getEntries(object, feature)];
    draft.setFeature(object, feature, values);
    for (const reference of unresolved) draft.dangling.add(reference);
  }

  /**
   * Inserts `input` into the many-valued feature `declared` of `object` at `index`, by default at the end. Returns the
   * new number of values.
   */
  append(object: ObjectId, declared: Feature, input: unknown, index?: number): number {
    const [draft, feature] = this.beginChange(object, declared);
    const value = toStoredElement(input, declared, this);
    if (!isMany(feature)) throwOclError(`${formatFeatureName(feature)} holds one value, so set it instead.`);
    if (isReference(feature)) {
      draft.addTarget(object, feature, value as ObjectId, index);
      return draft.pages.getListSize(getColumnFormat(feature), object);
    }
    const values = draft.getValues(object, feature);
    if (feature.unique && values.some((existing) => isSameCell(existing, value))) return values.length;
    draft.setFeature(object, feature, values.toSpliced(index ?? Infinity, 0, value));
    return values.length + 1;
  }

  /** Removes a value from a feature, and returns whether it was present. */
  remove(object: ObjectId, declared: Feature, input: unknown): boolean {
    const [draft, feature] = this.beginChange(object, declared);
    const value = toStoredElement(input, declared, this);
    if (isReference(feature)) return value !== null && draft.removeTarget(object, feature, value as ObjectId);
    const values = draft.getValues(object, feature);
    const index = values.findIndex((existing) => isSameCell(existing, value));
    if (index >= 0 && isMany(feature)) draft.setFeature(object, feature, values.toSpliced(index, 1));
    else if (index >= 0) draft.unsetFeature(object, feature);
    return index >= 0;
  }

  unset(object: ObjectId, declared: Feature): void {
    const [draft, feature] = this.beginChange(object, declared);
    draft.unsetFeature(object, feature);
  }

  /**
   * Validates and converts the values of a new object before it is created, so that an error leaves the draft
   * unchanged.
   */
  convertInitialValues(type: Class, values: Readonly<Record<string, unknown>> = {}): InitialValues {
    return new Map(
      Object.entries(values).map(([name, input]) => {
        const declared = this.findClassFeature(type, name);
        const feature = this.getWritableFeature(type, declared);
        return [feature, input === undefined ? undefined : toStoredValue(input, declared, this)];
      }),
    );
  }

  /**
   * Sets `initialValues` on the new `object`, and then evaluates the OCL `init` expressions of its other features. This
   * order lets those expressions read `initialValues`.
   */
  initialize(object: ObjectId, initialValues: InitialValues): void {
    const type = this.getObjectClass(object);
    for (const [feature, value] of initialValues)
      if (value !== undefined) this.draft.setFeature(object, feature, value);
    for (const feature of type.allFeatures) {
      const routine = this.engine.registry.findInitialValue(feature, type);
      if (!routine || initialValues.has(feature) || this.isDerived(type, feature)) continue;
      const isConstant = !containsNode(
        routine.getBody(),
        ({ kind }) => READS_STATE.has(kind) || kind === 'test' || kind === 'cast',
      );
      const session = isConstant ? this.latestSession : this.session;
      const value = runEvaluation(session, () => session.program.getLinker(routine)(session)(object));
      if (value === undefined) throwOclError(`The initial value of ${formatFeatureName(feature)} is invalid.`);
      const items: readonly Value[] =
        value instanceof Collection && isMany(feature) ? getOrderedItems(value) : value === null ? [] : [value];
      if (value !== null || feature.nullable)
        this.write(object, feature, toFeatureResult(items, feature, this.getProxy));
    }
    this.version++;
  }

  private findDerivedValues(object: ObjectId, feature: Feature): readonly Value[] | undefined {
    if (!this.isDerived(this.getObjectClass(object), feature)) return undefined;
    return computeDerivedValues(this.session, this.engine.registry.members, object, feature);
  }

  /**
   * Converts the stored `values` of `feature` to JavaScript. Decimals and dates are copied, which loses their scale or
   * time zone offset, so `originals` records the stored value for when a copy is assigned back.
   */
  private toResult(values: readonly Value[], feature: Feature): unknown {
    const result = toFeatureResult(values, feature, this.getProxy);
    for (const [index, copy] of feature.type?.kind === 'datatype' ? [result].flat().entries() : []) {
      if (copy instanceof Object) this.originals.set(copy, values[index]);
    }
    return result;
  }

  private assertAlive(object: ObjectId): ObjectId {
    return this.draft.has(object)
      ? object
      : throwOclError(`This ${this.getObjectClass(object).name} has been destroyed.`);
  }

  private findClassFeature(type: Class, name: string): Feature {
    const features = this.engine.registry.members.getFeaturesByName(type);
    return (
      features.get(name) ??
      throwOclError(`${type.name} has no feature '${name}'.${formatSuggestion(name, features.keys())}`)
    );
  }

  private isDerived(type: Class, feature: Feature): boolean {
    return this.engine.registry.members.findDerivation(feature, type) !== undefined;
  }

  /**
   * Returns the feature that stores the values of `feature`: the inherited one if `feature` only narrows its type.
   * Throws if an edit cannot change it.
   */
  private getWritableFeature(type: Class, feature: Feature): Feature {
    if (feature.narrows && !feature.derivation) return this.getWritableFeature(feature.narrows.owner, feature.narrows);
    const name = formatFeatureName(feature);
    if (this.isDerived(type, feature)) throwOclError(`${name} is derived, so it cannot be changed.`);
    if (feature.end?.participant === feature)
      throwOclError(`${name} is an end of a link. Delete the link and insert another.`);
    return feature;
  }

  private beginChange(object: ObjectId, declared: Feature): [draft: Draft, storedFeature: Feature] {
    const feature = this.getWritableFeature(this.getObjectClass(this.assertAlive(object)), declared);
    if (this.draft.isHidden(object)) throwOclError('The metamodel cannot be edited.');
    this.version++;
    return [this.draft, feature];
  }
}
