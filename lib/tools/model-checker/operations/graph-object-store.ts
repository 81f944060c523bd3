import { getLinkFeatureValues, type Link } from '../../../../metamodel/association-links.js';
import { getLinkClassAssociations, getQualifiers } from '../../../../metamodel/associations.js';
import { isMany, isReference, type Association, type Class, type Feature } from '../../../../metamodel/elements.js';
import type { Outcome, Value } from '../../../../metamodel/values.js';
import type { FunctionDefinition } from '../../../engine/evaluation/program.js';
import type { CreationDetails, ObjectStore } from '../../../engine/soil/object-store.js';
import { resumeDeferredCalls } from '../../../ocl/runtime/deep-recursion.js';
import { throwOclError } from '../../../ocl/runtime/errors.js';
import type { GraphSession } from '../checking/graph-session.js';
import type { Graph } from '../graph/graph.js';
import { CLASS_SLOT, NONE } from '../graph/layout.js';
import { addEnd, deleteObject, removeEnd, type Link as LinkEnd } from '../graph/links.js';

/**
 * Applies the effects of SOIL statements (creating objects, setting features, inserting links) to `session.graph`, the
 * current model checker state. The caller undoes them with `beginTransaction` and `rollBack` of that graph.
 */
export class GraphObjectStore implements ObjectStore<Graph> {
  /**
   * The links that cannot be stored because their single-valued feature already has a target. If that target is
   * removed, one of these links replaces it.
   */
  overflowEnds: LinkEnd[] = [];
  /** The names that statements such as `new Box('b1')` have given to objects during the current call, by object id. */
  explicitNames: Map<number, string> | undefined;
  /**
   * Maps each object destroyed during the current call to the next unused object id at that moment. Ids ascend, so an
   * object with at least that id was created afterwards, and may reuse the destroyed object's name.
   */
  nextIdsAtDestruction: Map<number, number> | undefined;
  /**
   * Holds the first state snapshot that a call takes for `@pre`, and is reused to avoid an allocation per call. Further
   * snapshots, for nested calls, are allocated.
   */
  private readonly reusablePreState: Graph;
  private isPreStateInUse = false;

  constructor(private readonly session: GraphSession) {
    this.reusablePreState = session.graph.clone();
  }

  startCall(): void {
    if (this.overflowEnds.length > 0) this.overflowEnds = [];
    this.explicitNames = this.nextIdsAtDestruction = undefined;
    this.isPreStateInUse = false;
  }

  has(object: number): boolean {
    return this.session.graph.isAlive(object);
  }

  getClass(object: number): Class {
    return this.session.graph.getClass(object);
  }

  /**
   * Always returns `undefined`, because an operation body, unlike a top-level script, cannot refer to objects by name.
   */
  findObject(): undefined {
    return undefined;
  }

  getValue(object: number, attribute: Feature): Value {
    const { graph } = this.session;
    return graph.frame.layout.valueTable.values[graph.getCell(object, attribute)];
  }

  createObject(type: Class, { name, link }: CreationDetails): number {
    const { graph } = this.session;
    if (type.abstract) throwOclError(`${type.name} is abstract, so it has no objects of its own.`);
    if (link) for (const association of getLinkClassAssociations(type)) this.assertNotLinked(association, link);
    const object = graph.createObject(type.id);
    graph.invalidateExtents();
    if (name) (this.explicitNames ??= new Map()).set(object, name);
    for (const [feature, value] of link ? getLinkFeatureValues(type, link) : []) {
      this.setFeature(object, feature, value);
      if (feature.opposite) addEnd(graph, value as number, feature.opposite, object);
    }
    return object;
  }

  destroyObject(object: number): void {
    const { graph } = this.session;
    if (!graph.isAlive(object)) return;
    if (object < graph.frame.fixedObjectCount)
      throwOclError(`An operation destroys ${this.session.getObjectName(object)}, which a property names.`);
    for (const feature of graph.getClass(object).allFeatures) {
      const refersToLinkObjects = feature.opposite && feature.opposite === feature.end?.participant;
      if (refersToLinkObjects) for (const link of graph.getTargets(object, feature)) this.destroyObject(link);
    }
    deleteObject(graph, object);
    (this.nextIdsAtDestruction ??= new Map()).set(object, graph.objectCount);
    graph.invalidateExtents();
    this.promoteOverflowEnds();
  }

  setFeature(object: number, feature: Feature, value: Value | readonly Value[]): void {
    const { graph } = this.session;
    const { valueTable, orderedFeatures, assignedFlagSlots } = graph.frame.layout;
    let cell: number;
    if (!isMany(feature))
      cell = isReference(feature) ? ((value as number) ?? NONE) : valueTable.internValue(value as Value);
    else if (!isReference(feature)) cell = valueTable.internFeatureValues(feature, value as Value[]);
    else {
      const targets = (value as (number | null)[]).map((target) => target ?? NONE);
      cell = graph.createList(orderedFeatures.has(feature) ? targets : targets.sort((a, b) => a - b));
    }
    graph.writeCell(object, graph.slots[feature.id], cell);
    if (assignedFlagSlots[feature.id] > 0) graph.writeCell(object, assignedFlagSlots[feature.id], 1);
  }

  unsetFeature(object: number, feature: Feature): void {
    const { graph } = this.session;
    const { defaultRecords, assignedFlagSlots } = graph.frame.layout;
    const slot = graph.slots[feature.id];
    graph.writeCell(object, slot, defaultRecords[graph.getClassId(object)][slot]);
    if (assignedFlagSlots[feature.id] > 0) graph.writeCell(object, assignedFlagSlots[feature.id], 0);
  }

  insertLink(association: Association, link: Link): void {
    if (association.linkClass) return void this.createObject(association.linkClass, { link });
    this.assertNotLinked(association, link);
    const { objects } = link;
    this.storeEnd(objects[0], association.ends[1].feature!, objects[1]);
    this.storeEnd(objects[1], association.ends[0].feature!, objects[0]);
  }

  deleteLink(association: Association, link: Link): boolean {
    if (association.linkClass) {
      const linkObject = this.findLinkObject(association, link);
      if (linkObject !== undefined) this.destroyObject(linkObject);
      return linkObject !== undefined;
    }
    const { objects } = link;
    if (!this.hasEnd(objects[0], association.ends[1].feature!, objects[1])) return false;
    this.discardEnd(objects[0], association.ends[1].feature!, objects[1]);
    this.discardEnd(objects[1], association.ends[0].feature!, objects[0]);
    this.promoteOverflowEnds();
    return true;
  }

  capturePreState(): Graph {
    const { graph } = this.session;
    if (this.isPreStateInUse) return graph.clone();
    this.isPreStateInUse = true;
    this.reusablePreState.copyFrom(graph);
    return this.reusablePreState;
  }

  evaluate(definition: FunctionDefinition, operands: readonly Value[], preState?: Graph): Outcome {
    const { session } = this;
    if (preState) {
      // A postcondition may look up an object that the call created in `preState`, which has no record for that id. Add
      // a record for each such object, marked as deleted, so that it counts as nonexistent before the call.
      for (let object = preState.objectCount; object < session.graph.objectCount; object++) {
        const classId = session.graph.getClassId(object);
        const recordOffset = preState.createObject(classId) * preState.stride;
        preState.cells[recordOffset + CLASS_SLOT] = ~classId;
      }
      session.pre!.graph = preState;
    }
    const compiled = session.getRoutine(definition);
    try {
      return compiled(...operands);
    } catch (error) {
      return resumeDeferredCalls(error, () => compiled(...operands));
    }
  }

  private assertNotLinked(association: Association, link: Link): void {
    const isLinked = association.linkClass
      ? this.findLinkObject(association, link) !== undefined
      : this.hasEnd(link.objects[0], association.ends[1].feature!, link.objects[1]);
    if (isLinked) throwOclError(`These objects are already linked by ${association.name}.`);
  }

  private findLinkObject(association: Association, { objects, qualifiers }: Link): number | undefined {
    const { graph } = this.session;
    const { ends } = association;
    const toCell = (qualifier: Feature, value: Value): number =>
      isReference(qualifier) ? ((value as number) ?? NONE) : graph.frame.layout.valueTable.internValue(value);
    const hasQualifiers = (link: number): boolean =>
      getQualifiers(association).every((key, index) => graph.getCell(link, key) === toCell(key, qualifiers[index]));
    return graph
      .getTargets(objects[0], ends[0].participant!.opposite!)
      .find(
        (link) =>
          ends.every((end, index) => graph.getCell(link, end.participant!) === objects[index]) && hasQualifiers(link),
      );
  }

  private findOverflowIndex(source: number, feature: Feature, target: number): number {
    if (this.overflowEnds.length === 0) return -1;
    return this.overflowEnds.findIndex(
      (end) => end.source === source && end.feature === feature && end.target === target,
    );
  }

  private hasEnd(source: number, feature: Feature, target: number): boolean {
    return this.session.graph.isLinked(source, feature, target) || this.findOverflowIndex(source, feature, target) >= 0;
  }

  private storeEnd(source: number, feature: Feature, target: number): void {
    const { graph } = this.session;
    if (isMany(feature) || graph.getCell(source, feature) === NONE) addEnd(graph, source, feature, target);
    else this.overflowEnds.push({ source, feature, target });
  }

  private discardEnd(source: number, feature: Feature, target: number): void {
    const index = this.findOverflowIndex(source, feature, target);
    if (index >= 0) this.overflowEnds.splice(index, 1);
    else removeEnd(this.session.graph, source, feature, target);
  }

  /**
   * Retries the links in `overflowEnds`, which could not be stored because their single-valued feature already had a
   * target. A link is dropped if its source or target has been destroyed, and otherwise stored if the feature is now
   * empty.
   */
  private promoteOverflowEnds(): void {
    if (this.overflowEnds.length === 0) return;
    for (const { source, feature, target } of this.overflowEnds.splice(0))
      if (this.has(source) && this.has(target)) this.storeEnd(source, feature, target);
  }
}
