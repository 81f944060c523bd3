import type { Link } from '../../../metamodel/association-links.js';
import { getLinkClassAssociations, isDerived } from '../../../metamodel/associations.js';
import { isMany, type Association, type Class, type Feature } from '../../../metamodel/elements.js';
import { deleteLink, insertLink } from '../../../metamodel/state/draft-links.js';
import type { NewObjectOptions } from '../../../metamodel/state/draft-store.js';
import { Draft } from '../../../metamodel/state/draft.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { getPosition, type SourceLocation } from '../../../metamodel/support/source.js';
import type { Outcome, Value } from '../../../metamodel/values.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import { containsNode } from '../../ocl/type-checker/traversal.js';
import type { Expr } from '../../ocl/type-checker/typed-tree.js';
import type { ConstraintRegistry } from '../constraints/constraint-registry.js';
import { materializeDerivedLinks } from '../evaluation/derived-links.js';
import type { FunctionDefinition, Program } from '../evaluation/program.js';
import { runEvaluation } from '../evaluation/run-evaluation.js';
import { Session } from '../evaluation/session.js';
import type { Journal } from './journal.js';
import { findNextNameSuffix, type CreationDetails, type ObjectStore } from './object-store.js';

/** The document and source location that are recorded for newly created objects. */
export interface Origin {
  readonly document?: number;
  /**
   * The source location to record for new objects: that of the command now running in the outermost SOIL script. It is
   * used even if the creating statement is in another file, such as an operation body or a script included with `open`.
   */
  readonly location?: SourceLocation;
}

const mayReadDerivedLinks = (part: Expr): boolean =>
  part.kind === 'invoke' ||
  (part.kind === 'feature' && !!part.feature.end) ||
  (part.kind === 'extent' && !!part.of.association);

/**
 * The objects on which a SOIL script runs, held in a `Draft` (a mutable copy of an immutable `State`). It also keeps
 * object names unique.
 */
export class DraftObjectStore implements ObjectStore<State> {
  draft: Draft;
  origin: Origin = {};
  readonly nameCounters: Map<Class, number>;
  private objectsByName: Map<string, ObjectId> | undefined;
  /**
   * The most recent evaluation session. It is reused until an object changes, so that consecutive expressions share
   * cached extents and memoized results.
   */
  private lastSession: Session | undefined;
  private readonly hasDerivedLinks: boolean;

  constructor(
    private readonly initialState: State,
    private readonly registry: ConstraintRegistry,
    private readonly program: Program,
    private readonly journal: Journal,
    private readonly timeout?: number,
  ) {
    this.draft = new Draft(initialState);
    this.nameCounters = new Map(initialState.data.nameCounters);
    this.hasDerivedLinks = initialState.metamodel.associations.some(isDerived);
  }

  has(object: ObjectId): boolean {
    return this.draft.has(object);
  }

  getClass(object: ObjectId): Class {
    return this.draft.getClass(object);
  }

  findObject(name: string): ObjectId | undefined {
    const object = this.getObjectsByName().get(name);
    return object !== undefined && this.draft.has(object) ? object : undefined;
  }

  getValue(object: ObjectId, attribute: Feature): Value {
    return this.draft.getValue(object, attribute);
  }

  createObject(type: Class, { name, link, location }: CreationDetails): ObjectId {
    if (name && this.findObject(name) !== undefined) throwOclError(`There is already an object '${name}'.`);
    const label = name || this.generateName(type);
    const options = { ...this.getCreationOptions(location), label };
    const object = link
      ? insertLink(this.draft, getLinkClassAssociations(type)[0], link, { ...options, type })!
      : this.draft.createObject(type, options);
    this.journal.setEntry(this.getObjectsByName(), label, object);
    return object;
  }

  destroyObject(object: ObjectId): void {
    this.draft.destroyObject(object);
  }

  /** Destroys every object, and restarts the numbering of generated names. */
  clear(): void {
    for (const object of this.draft.createSnapshot().getObjects()) this.draft.destroyObject(object);
    this.nameCounters.clear();
  }

  setFeature(object: ObjectId, feature: Feature, value: Value | readonly Value[]): void {
    this.draft.setFeature(object, feature, value);
  }

  unsetFeature(object: ObjectId, feature: Feature): void {
    this.draft.unsetFeature(object, feature);
  }

  /**
   * Inserts `link`. A derived `association` is allowed only in a partial state that the model finder will complete: the
   * link then requires the solution to derive it. Such a link is stored only in the feature of `association.ends[1]`,
   * not in the opposite feature.
   */
  insertLink(association: Association, link: Link, location?: SourceLocation): void {
    if (!isDerived(association))
      return void insertLink(this.draft, association, link, association.linkClass && this.getCreationOptions(location));
    const [[first, second], end] = [link.objects, association.ends[1]];
    if (!isMany(end) && this.draft.getValue(first, end.feature!) !== null)
      throwOclError(`'${end.name}' can hold only one object, and is given one already.`);
    this.draft.attachTarget(first, end.feature!, second);
  }

  deleteLink(association: Association, link: Link): boolean {
    return deleteLink(this.draft, association, link);
  }

  capturePreState(): State {
    return this.draft.createSnapshot();
  }

  evaluate(definition: FunctionDefinition, operands: readonly Value[], preState?: State): Outcome {
    const session = this.createSession(
      preState,
      this.hasDerivedLinks && containsNode(definition.body, mayReadDerivedLinks),
    );
    return runEvaluation(session, () => session.linkFunction(definition)(...operands), this.timeout);
  }

  /**
   * Returns a session that evaluates OCL on the current state, and `@pre` on `preState`. Object ids are never reused,
   * so they denote the same objects in both states.
   */
  createSession(preState?: State, needsDerivedLinks: boolean = this.hasDerivedLinks): Session {
    const completeState = (state: State): State =>
      needsDerivedLinks ? materializeDerivedLinks(state, this.registry, this.program, this.timeout) : state;
    const state = completeState(this.draft.createSnapshot());
    if (!preState)
      return (this.lastSession =
        this.lastSession?.state === state ? this.lastSession : new Session(this.program, state));
    const program = this.program.getTwoStateProgram();
    return new Session(program, state, new Session(program, completeState(preState)));
  }

  private getObjectsByName(): Map<string, ObjectId> {
    if (this.objectsByName) return this.objectsByName;
    this.objectsByName = new Map();
    for (const object of this.initialState.getObjects()) {
      const label = this.initialState.getLabel(object);
      if (label !== null) this.objectsByName.set(label, object);
    }
    return this.objectsByName;
  }

  private generateName(type: Class): string {
    const count = findNextNameSuffix(type, this.nameCounters, (name) => this.findObject(name) !== undefined);
    this.journal.setEntry(this.nameCounters, type, count);
    return type.name + count;
  }

  private getCreationOptions(statement: SourceLocation | undefined): NewObjectOptions {
    const { document, location: command } = this.origin;
    const location = statement?.source === command?.source ? statement : command;
    return { document, line: location && getPosition(location).line };
  }
}
