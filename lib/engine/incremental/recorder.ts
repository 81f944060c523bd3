import { isUniversalClass } from '../../../metamodel/conformance.js';
import type { Class } from '../../../metamodel/elements.js';
import type { ColumnChange } from '../../../metamodel/state/diff.js';
import { SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import type { Collection, Outcome, Value } from '../../../metamodel/values.js';
import { createLinker, emitUnit, type CompiledFunction, type Linker } from '../../ocl/codegen/compilation-unit.js';
import { MIN_INDEXED_SIZE } from '../../ocl/runtime/element-index.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import { formatRoutineName } from '../../ocl/type-checker/routines.js';
import { createsShadowObjects } from '../../ocl/type-checker/shadow-objects.js';
import type { Expr, Routine, Variable } from '../../ocl/type-checker/typed-tree.js';
import { memoizePerCall, selectMemoizationKind } from '../evaluation/memoization.js';
import { Program } from '../evaluation/program.js';
import { Session } from '../evaluation/session.js';
import { CellTable, DependencyGraph } from './dependency-graph.js';
import { IncrementalIndex, type KeysGetter, type Probe } from './incremental-index.js';
import { RECORDING_ACCESS, type IndexSearch } from './recording-access.js';
import { isShared, shareValues } from './shared-values.js';
import { ValueCache } from './value-cache.js';

const programs = new WeakMap<Program, Program>();
const linkers = new WeakMap<Expr, Linker>();

/**
 * Returns a variant of the OCL compiler `baseProgram` whose generated code records each read of the model in the
 * dependency graph.
 */
export function getRecordingProgram(baseProgram: Program): Program {
  if (!programs.has(baseProgram)) {
    programs.set(
      baseProgram,
      new Program({ ...baseProgram.options, access: RECORDING_ACCESS, transformBody: shareValues }),
    );
  }
  return programs.get(baseProgram)!;
}

/**
 * An evaluation session for one state, whose generated code records each read of the model in the dependency graph.
 * Data that must outlive that state (the graph, the indexes and the cached derived values) is stored in the `Recorder`,
 * which the sessions of successive edits share.
 */
export class RecordingSession extends Session {
  private readonly linked = new Map<Routine, CompiledFunction>();
  private readonly keyFunctions = new Map<IndexSearch, KeysGetter>();

  constructor(
    program: Program,
    state: State,
    readonly recorder: Recorder,
  ) {
    super(program, state);
  }

  override getRoutine(routine: Routine): CompiledFunction {
    return getOrCompute(this.linked, routine, () => this.linkRoutine(routine));
  }

  /**
   * The dependency graph does not track an object's file and line, so a computation that reads them depends on every
   * edit.
   */
  override getObjectPosition(object: ObjectId): ReturnType<Session['getObjectPosition']> {
    this.recorder.graph.anyEditCells.read(0);
    return super.getObjectPosition(object);
  }

  readExtent(type: Class): Collection {
    this.recorder.getExtentCells(type).read(0);
    return this.getExtent(type);
  }

  readContents(object: ObjectId): void {
    for (const { id, containment } of this.classOf(object).allFeatures) {
      if (containment) this.recorder.getFeatureCells(id).read(object);
    }
  }

  findInExtent(search: IndexSearch, probe: Probe): readonly Value[] {
    return this.getFilledIndex(search).find(probe) ?? this.readExtent(search.type).items;
  }

  findInCollection(search: IndexSearch, collection: Collection, probe: Probe): readonly Value[] {
    return collection.items.length < MIN_INDEXED_SIZE
      ? collection.items
      : this.getFilledIndex(search).findInCollection(collection, probe);
  }

  getKeysGetter(search: IndexSearch): KeysGetter {
    if (!this.keyFunctions.has(search)) {
      const { variable, paths } = search.lookup;
      const [{ keys }] = paths[0].equalities;
      const terms = keys.map(({ expr, isMany }) => ({ many: isMany, compute: this.linkOptimized(expr, [variable]) }));
      this.keyFunctions.set(search, (object) => {
        const values = terms.flatMap(({ many, compute }): readonly Outcome[] => {
          const value = compute(object);
          return many ? ((value as Collection | null | undefined)?.items ?? [undefined]) : [value];
        });
        return values.includes(undefined) ? undefined : (values as Value[]);
      });
    }
    return this.keyFunctions.get(search)!;
  }

  private getFilledIndex(search: IndexSearch): IncrementalIndex {
    const index = this.recorder.getIndex(search);
    index.fill((object) => this.getKeysGetter(search)(object));
    return index;
  }

  private linkOptimized(body: Expr, parameters: readonly Variable[]): CompiledFunction {
    return getOrCompute(linkers, body, () =>
      createLinker(emitUnit({ name: 'part', parameters, body }, this.program.options)),
    )(this);
  }

  private linkRoutine(routine: Routine): CompiledFunction {
    const compute = isShared(routine)
      ? this.linkOptimized(routine.getBody(), [])
      : this.program.getLinker(routine)(this);
    // An object that a shadow expression (`Class{...}`) creates has an id that is valid in one state only. The cache
    // survives edits, so a result that may contain such an object is not cached.
    if (createsShadowObjects(routine)) return compute;
    const kind = isShared(routine) ? 'per object' : selectMemoizationKind(routine);
    if (kind === 'per object') {
      const values = this.recorder.getValueCache(routine);
      return (self) => values.get((self ?? 0) as ObjectId, compute);
    }
    if (kind === undefined) return compute;
    const { graph } = this.recorder;
    return (...operands) => {
      const scratch = (graph.scratch ??= new Map());
      return (getOrCompute(scratch, routine, () => memoizePerCall(compute)) as CompiledFunction)(...operands);
    };
  }
}

/**
 * The maximum number of passes that update the indexes after an edit. If the key expression of one index queries
 * another, updating the second can make the first stale again, which takes one more pass.
 */
const MAX_REFRESH_ROUNDS = 100;

export function isInExtent(state: State, object: ObjectId, type: Class): boolean {
  if (!state.has(object) || state.getPageHeader(object).hidden) return false;
  return isUniversalClass(type) ? !state.getClass(object).implicit : state.getClass(object).ancestors.has(type);
}

/**
 * The data of incremental validation that survives edits: the graph of which evaluation read which value, the cached
 * derived values, and the lookup indexes.
 */
export class Recorder {
  readonly graph: DependencyGraph = new DependencyGraph();
  readonly containers: CellTable = new CellTable(this.graph);
  session: RecordingSession;
  private readonly features: CellTable[] = [];
  private readonly extents = new Map<Class, CellTable>();
  private readonly valueCaches = new Map<Routine, ValueCache>();
  private readonly staleRoutines = new Set<Routine>();
  private readonly indexes = new Map<IndexSearch, IncrementalIndex>();

  constructor(program: Program, state: State) {
    this.session = new RecordingSession(getRecordingProgram(program), state, this);
  }

  getFeatureCells(id: number): CellTable {
    return (this.features[id] ??= new CellTable(this.graph));
  }

  /**
   * Returns the table of dependency graph nodes for `type.allInstances()`. Only node 0 is used; it is invalidated when
   * an instance of `type` is created or destroyed.
   */
  getExtentCells(type: Class): CellTable {
    return getOrCompute(this.extents, type, () => new CellTable(this.graph));
  }

  getValueCache(routine: Routine): ValueCache {
    if (!this.valueCaches.has(routine)) {
      const onCycle = (): never => throwOclError(`${formatRoutineName(routine)} depends on itself.`);
      this.valueCaches.set(routine, new ValueCache(this.graph, onCycle, () => this.staleRoutines.add(routine)));
    }
    return this.valueCaches.get(routine)!;
  }

  getIndex(search: IndexSearch): IncrementalIndex {
    if (!this.indexes.has(search)) {
      this.indexes.set(
        search,
        new IncrementalIndex(this.graph, [...this.session.getExtent(search.type).items] as ObjectId[]),
      );
    }
    return this.indexes.get(search)!;
  }

  /**
   * Makes `state` the current state. `changes` are its differences from the previous one; every computation that read a
   * changed value is marked for re-evaluation.
   */
  moveTo(state: State, changes: readonly ColumnChange[]): void {
    const before = this.session.state;
    this.session = new RecordingSession(this.session.program, state, this);
    if (state !== before) this.graph.anyEditCells.invalidate(0);
    for (const { format, feature, objects } of changes) {
      const cells = feature ? this.features[feature.id] : format === SYSTEM.container ? this.containers : undefined;
      if (cells) for (const object of objects) cells.invalidate(object);
    }
    for (const object of changes.find(({ format }) => format === SYSTEM.alive)?.objects ?? []) {
      const owningState = state.has(object) ? state : before;
      for (const [type, cells] of this.extents) if (isInExtent(owningState, object, type)) cells.invalidate(0);
      for (const [{ type }, index] of this.indexes) {
        if (isInExtent(owningState, object, type)) index[owningState === state ? 'add' : 'remove'](object);
      }
    }
    this.refreshIndexes();
    for (const routine of this.staleRoutines) {
      this.getValueCache(routine).recomputeStaleValues(
        this.session.getRoutine(routine),
        (object) => isShared(routine) || state.has(object),
      );
    }
    this.staleRoutines.clear();
  }

  private refreshIndexes(): void {
    for (let round = 0, isSettled = false; !isSettled; round++) {
      if (round > MAX_REFRESH_ROUNDS) throwOclError('The keys of an index depend on that index.');
      isSettled = true;
      for (const [search, index] of this.indexes) {
        if (index.isUpToDate) continue;
        index.refresh(this.session.getKeysGetter(search));
        isSettled = false;
      }
    }
  }
}
