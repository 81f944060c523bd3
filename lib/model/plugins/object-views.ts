// The read-only JavaScript objects (views) through which plugins read model objects. Each property getter runs compiled
// OCL, so that derived features are computed and incremental validation records the read as a dependency.
import { OCL_ELEMENT } from '../../../metamodel/conformance.js';
import type { Class } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { ANY } from '../../../metamodel/types.js';
import type { Outcome } from '../../../metamodel/values.js';
import type { Session } from '../../engine/evaluation/session.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import { buildConversion, buildVariableRead } from '../../ocl/type-checker/builders.js';
import type { MemberTable } from '../../ocl/type-checker/members.js';
import { createRoutine } from '../../ocl/type-checker/routines.js';
import type { Expr, Routine } from '../../ocl/type-checker/typed-tree.js';
import type { ObjectFinder } from '../edit/input-values.js';
import { toResult, type OclValue } from '../results.js';

class ObjectView {
  readonly #views: SessionViews;
  readonly #id: ObjectId;

  constructor(views: SessionViews, id: ObjectId) {
    this.#views = views;
    this.#id = id;
    Object.freeze(this);
  }

  /** Returns the id of the object that `input` is a view of, or `undefined` if `input` is not one of `views`. */
  static findId(input: unknown, views: SessionViews): ObjectId | undefined {
    return input instanceof ObjectView && input.#views === views ? input.#id : undefined;
  }

  static readProperty(view: ObjectView, accessor: Routine): unknown {
    return view.#views.callAccessor(accessor, view.#id);
  }

  get $type(): string {
    return this.#views.getObjectClass(this.#id).name;
  }

  get $file(): string {
    return this.#views.session.getObjectPosition(this.#id).file;
  }

  get $line(): number | undefined {
    return this.#views.session.getObjectPosition(this.#id).line;
  }
}

/** Creates a subclass of `ObjectView` with a getter for `$container` and for each feature of `type`. */
function createViewClass(type: Class, members: MemberTable): typeof ObjectView {
  const viewClass = class extends ObjectView {};
  const defineGetter = (name: string, buildValue: (self: Expr) => Expr): void => {
    const accessor = createRoutine({ kind: 'property', name, owner: type, type: ANY }, ({ self }) =>
      buildConversion(buildValue(buildVariableRead(self)), ANY),
    );
    Object.defineProperty(viewClass.prototype, name, {
      enumerable: true,
      get() {
        return ObjectView.readProperty(this, accessor);
      },
      set() {
        throw new TypeError(`Cannot set ${type.name}::${name}: objects are read-only in a plugin.`);
      },
    });
  };
  for (const [name, feature] of members.getFeaturesByName(type))
    defineGetter(name, (self) => members.buildFeatureValue(self, feature));
  defineGetter('$container', (source) => ({
    kind: 'reflect',
    query: 'container',
    source,
    atPre: false,
    type: OCL_ELEMENT,
  }));
  return viewClass;
}

/**
 * Creates and caches the read-only JavaScript objects (views) that plugins receive for the model objects of one
 * `Session`, the evaluation context of one model state.
 */
export class SessionViews implements ObjectFinder {
  /**
   * An error that was thrown while a plugin function read a feature of a model object. It is rethrown after the
   * function ends, even if the function caught it.
   */
  readFailure: { readonly error: unknown } | undefined;
  private readonly views = new Map<ObjectId, ObjectView>();

  constructor(
    readonly session: Session,
    private readonly getViewClass: (type: Class) => typeof ObjectView,
  ) {}

  findObjectId(input: unknown): ObjectId | undefined {
    return ObjectView.findId(input, this);
  }

  getObjectClass(object: ObjectId): Class {
    return this.session.classOf(object);
  }

  readonly getView = (object: ObjectId): ObjectView =>
    getOrCompute(this.views, object, () => new (this.getViewClass(this.getObjectClass(object)))(this, object));

  /**
   * Converts the OCL `value` to the JavaScript value that a plugin receives. Object ids in `value` must be wrapped in
   * `BoxedObject`, or they are taken for Integers.
   */
  toPluginValue(value: Outcome): unknown {
    return toResult(value, this.getView as unknown as (id: ObjectId) => OclValue, ({ name }) => name);
  }

  callAccessor(accessor: Routine, object: ObjectId): unknown {
    try {
      const value = this.session.getRoutine(accessor)(object);
      if (value === undefined)
        throwOclError(`A plugin reads '${accessor.name}' of ${this.session.getObjectName(object)}, which is invalid.`);
      return this.toPluginValue(value);
    } catch (error) {
      this.readFailure ??= { error };
      throw error;
    }
  }
}

/**
 * Returns a function that gives, for an evaluation `Session`, the cache of the read-only objects that plugins receive.
 * Their classes and compiled property getters are shared by all sessions.
 */
export function createViewProvider(members: MemberTable): (session: Session) => SessionViews {
  const viewClasses = new Map<Class, typeof ObjectView>();
  const viewsBySession = new WeakMap<Session, SessionViews>();
  const getViewClass = (type: Class): typeof ObjectView =>
    getOrCompute(viewClasses, type, () => createViewClass(type, members));
  return (session) => getOrCompute(viewsBySession, session, () => new SessionViews(session, getViewClass));
}
