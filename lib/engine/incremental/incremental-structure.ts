import type { Feature } from '../../../metamodel/elements.js';
import { findChangedLinkEntries, type ColumnChange } from '../../../metamodel/state/diff.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { MemberTable } from '../../ocl/type-checker/members.js';
import { isValueMissing } from '../constraints/missing-values.js';
import { computeDerivedValues } from '../evaluation/run-evaluation.js';
import type { Session } from '../evaluation/session.js';
import type { StructuralFault } from '../validation/report.js';
import type { DerivedValueProvider } from '../validation/structure/check-context.js';
import { checkStructure, runStructureChecks } from '../validation/structure/check-structure.js';
import { CellTable } from './dependency-graph.js';
import type { Recorder } from './recorder.js';
import { StructureImpact } from './structure-impact.js';

/**
 * Keeps the set of objects with a structural error, such as a violated multiplicity, up to date as the model is edited.
 */
export class IncrementalStructure {
  private readonly invalidObjects = new Set<ObjectId>();
  /**
   * Whether an object has several composite owners or lies on a composition cycle. A distant edit can fix such an
   * error, so while this is true, any change of links or objects causes all objects to be rechecked.
   */
  private hasCompositionError = false;
  private readonly impact: StructureImpact;
  private readonly derivedCells = new Map<Feature, CellTable>();
  /**
   * For each derived feature, the objects for which an edit may have changed the feature's value since it was last
   * checked.
   */
  private readonly stale = new Map<Feature, ObjectId[]>();

  constructor(
    private readonly recorder: Recorder,
    private readonly members: MemberTable,
  ) {
    this.impact = new StructureImpact(recorder.session.state.metamodel);
    this.checkObjects();
  }

  get isValid(): boolean {
    return this.invalidObjects.size === 0;
  }

  /**
   * Rechecks the objects that `changes` can affect. `moved` are the objects that were created, destroyed or moved to
   * another document.
   */
  recheck(before: State, changes: readonly ColumnChange[], moved: readonly ObjectId[]): void {
    const { impact } = this;
    const after = this.recorder.session.state;
    const affectedObjects = new Set<ObjectId>(
      moved.length > 0 ? impact.findAffectedByObjects(before, after, moved) : [],
    );
    let changesLinks = false;
    const markAffected = (feature: Feature, objects: readonly ObjectId[]): void => {
      changesLinks ||= feature.end !== undefined;
      // For a derived association end, `findAffectedByValue` returns all instances of the association's classes,
      // regardless of its `object` argument. So call it for only one of the changed `objects`.
      const sources =
        feature.end && feature.derived ? objects.filter((object) => after.has(object)).slice(0, 1) : objects;
      for (const object of sources)
        for (const affected of impact.findAffectedByValue(before, after, object, feature))
          affectedObjects.add(affected);
    };
    for (const { feature, objects } of changes) if (feature) markAffected(feature, objects);
    for (const [feature, objects] of this.stale) markAffected(feature, objects);
    this.stale.clear();
    for (const { object, featureId } of [
      ...findChangedLinkEntries(before.data.dangling, after.data.dangling),
      ...findChangedLinkEntries(before.data.overflowLinks, after.data.overflowLinks),
    ]) {
      markAffected(after.metamodel.features[featureId], [object]);
    }
    if (affectedObjects.size > 0) this.checkObjects(this.addObjectsWithSameId(affectedObjects));
    if (this.hasCompositionError && (changesLinks || moved.length > 0)) this.checkObjects();
  }

  /**
   * Lists the structural errors. `session` must be a plain `Session` of the current state, not a `RecordingSession`, so
   * that computing derived values adds nothing to the dependency graph.
   */
  listErrors(session: Session): StructuralFault[] {
    if (this.isValid) return [];
    const getDerivedValues: DerivedValueProvider = (object, feature) =>
      this.isDerived(session, object, feature)
        ? computeDerivedValues(session, this.members, object, feature)
        : undefined;
    const objects = [...this.addObjectsWithSameId(new Set(this.invalidObjects))].sort((a, b) => a - b);
    return checkStructure(session.state, getDerivedValues, objects);
  }

  /**
   * Adds to `objects` every object that has the same ID as one of them. They must be rechecked together, because a
   * duplicate ID is reported on all but the first object that has it.
   */
  private addObjectsWithSameId(objects: Set<ObjectId>): Set<ObjectId> {
    const groups = new Set(
      [...objects].map((object) => this.impact.findObjectsWithSameId(this.recorder.session.state, object)),
    );
    for (const group of groups) for (const duplicate of group) objects.add(duplicate);
    return objects;
  }

  private checkObjects(objects?: ReadonlySet<ObjectId>): void {
    if (objects) for (const object of objects) this.invalidObjects.delete(object);
    else this.invalidObjects.clear();
    if (!objects) this.hasCompositionError = false;
    const recordError = (kind: string, object: ObjectId): void => {
      this.invalidObjects.add(object);
      this.hasCompositionError ||= kind === 'composition';
    };
    runStructureChecks(this.recorder.session.state, this.getDerivedValues, recordError, objects);
  }

  private isDerived({ state }: Session, object: ObjectId, feature: Feature): boolean {
    const type = state.getClass(object);
    return this.members.findDerivation(feature, type) !== undefined && !isValueMissing(this.members, feature, type);
  }

  private readonly getDerivedValues: DerivedValueProvider = (object, feature) => {
    const { session, graph } = this.recorder;
    if (!this.isDerived(session, object, feature)) return undefined;
    if (!this.derivedCells.has(feature)) {
      const onStale = (staleObject: ObjectId): unknown => getOrCompute(this.stale, feature, () => []).push(staleObject);
      this.derivedCells.set(feature, new CellTable(graph, onStale, true));
    }
    return this.derivedCells
      .get(feature)!
      .computeCell(object, () => computeDerivedValues(session, this.members, object, feature));
  };
}
