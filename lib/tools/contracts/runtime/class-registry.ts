// The runtime representation of model classes (`JsClass`), and the lookup of the model class of a JavaScript object.
import type { Settings } from './api.js';
import { describeValue, SetupError, UnreadableValueError } from './errors.js';

const NO_CONSTRUCTOR = function (): void {};

export class JsClass {
  readonly kind = 'class';
  readonly ancestors: ReadonlySet<JsClass>;
  readonly descendants: JsClass[] = [];
  /**
   * An inline cache of two constructors whose instances are known to conform to this class. Generated code skips the
   * class lookup for them.
   */
  private firstConstructor: unknown = NO_CONSTRUCTOR;
  private secondConstructor: unknown = NO_CONSTRUCTOR;
  private otherConstructors: WeakSet<object> | undefined = undefined;

  constructor(
    readonly name: string,
    supertypes: readonly JsClass[],
    readonly isAbstract: boolean,
    /** The names of the features and operations that the class declares, excluding inherited ones. */
    readonly members: readonly string[],
  ) {
    this.ancestors = new Set([this, ...supertypes.flatMap(({ ancestors }) => [...ancestors])]);
    for (const ancestor of this.ancestors) ancestor.descendants.push(this);
  }

  /**
   * Whether `constructor` is one of the two cached JavaScript constructors whose instances are known to conform to this
   * model class. Kept small enough that JavaScript engines always inline it.
   */
  isCachedConstructor(constructor: unknown): boolean {
    return constructor === this.firstConstructor || constructor === this.secondConstructor;
  }

  hasCachedConstructor(value: unknown): boolean {
    const constructor = value?.constructor;
    return this.isCachedConstructor(constructor) || !!this.otherConstructors?.has(constructor!);
  }

  cacheConstructor(constructor: object): void {
    if (this.firstConstructor === NO_CONSTRUCTOR) this.firstConstructor = constructor;
    else if (this.secondConstructor === NO_CONSTRUCTOR) this.secondConstructor = constructor;
    else (this.otherConstructors ??= new WeakSet()).add(constructor);
  }

  clearConstructorCache(): void {
    this.firstConstructor = this.secondConstructor = NO_CONSTRUCTOR;
    this.otherConstructors = undefined;
  }
}

export interface ClassDefinition {
  readonly supertypes?: readonly JsClass[];
  readonly abstract?: boolean;
  readonly members?: readonly string[];
}

const NON_MODEL_CLASSES = [Array, Set, Map, Date, Promise];

export class ClassRegistry {
  /** The class `OclElement`, from which all model classes inherit. */
  readonly root = new JsClass('OclElement', [], true, []);
  readonly byName = new Map<string, JsClass>();
  /**
   * The object being checked and the model class that the caller named for it, as in `check('Account', object)`. It
   * lets a plain object be checked although its prototype identifies no class.
   */
  assumedClass: { readonly object: object; readonly type: JsClass } | undefined = undefined;
  private customResolver: Settings['classOf'] = undefined;
  private readonly registeredPrototypes = new WeakMap<object, JsClass>();
  private prototypeCache = new WeakMap<object, JsClass | null>();

  defineClass(name: string, { supertypes = [], abstract = false, members = [] }: ClassDefinition = {}): JsClass {
    const type = new JsClass(name, [...supertypes, this.root], abstract, members);
    this.byName.set(name, type);
    return type;
  }

  getClassByName(name: string): JsClass {
    const type = this.byName.get(name);
    if (type) return type;
    throw new SetupError(`The model has no class '${name}'. It has ${[...this.byName.keys()].join(', ')}.`);
  }

  setClassResolver(resolver: Settings['classOf']): void {
    this.customResolver = resolver;
    this.clearCaches();
  }

  /**
   * Records that objects with `prototype` are instances of the model class `type`, or removes that record if `type` is
   * omitted.
   */
  registerPrototype(prototype: object, type?: JsClass): void {
    if (type) this.registeredPrototypes.set(prototype, type);
    else this.registeredPrototypes.delete(prototype);
    this.clearCaches();
  }

  /**
   * Returns the model class for the nearest prototype in the chain that was passed to `registerPrototype` or whose
   * constructor has the name of a model class.
   */
  findClassByPrototype(prototype: object | null): JsClass | undefined {
    if (prototype === null || prototype === Object.prototype) return undefined;
    let type = this.prototypeCache.get(prototype);
    if (type === undefined) {
      const sameNameClass = Object.hasOwn(prototype, 'constructor')
        ? this.byName.get(prototype.constructor?.name)
        : undefined;
      type =
        this.registeredPrototypes.get(prototype) ??
        sameNameClass ??
        this.findClassByPrototype(Object.getPrototypeOf(prototype)) ??
        null;
      this.prototypeCache.set(prototype, type);
    }
    return type ?? undefined;
  }

  /**
   * Returns the model class of `object`, as identified by the user's `classOf` setting, its prototype or its `$type`
   * property, or `undefined` if none of them identifies one.
   */
  findClass(object: object): JsClass | undefined {
    if (object === this.assumedClass?.object) return this.assumedClass.type;
    const name = this.customResolver?.(object);
    if (name !== undefined) return this.getClassByName(name);
    const type = this.findClassByPrototype(Object.getPrototypeOf(object));
    return type ?? this.byName.get((object as { $type: string }).$type);
  }

  getClass(object: object): JsClass {
    const type = this.findClass(object);
    if (type) return type;
    const message = `The class of ${describeValue(object)} is not known. Give it a $type, or configure classOf.`;
    throw new UnreadableValueError(message, { result: 'missing', property: '$type' });
  }

  /**
   * Returns the most specific known class of `object`: `type` or a subclass. Throws a `SetupError` if its class is
   * unrelated to `type`.
   */
  narrowClass(object: object, type: JsClass): JsClass {
    if (type.descendants.length === 1 && type.hasCachedConstructor(object)) return type;
    const actualType = typeof object === 'object' && object !== null ? (this.findClass(object) ?? type) : undefined;
    if (actualType) this.updateConstructorCache(type, object);
    if (actualType && type.ancestors.has(actualType)) return type;
    if (actualType?.ancestors.has(type)) return actualType;
    throw new SetupError(`Expected an object of ${type.name}, but got ${describeValue(object)}.`);
  }

  /** Whether `value` is an instance of `type`. An object of unknown class is assumed to be one. */
  isInstance(type: JsClass, value: unknown): boolean {
    if (typeof value !== 'object' || value === null) return false;
    if (type.hasCachedConstructor(value)) return true;
    const actualType = this.findClass(value);
    if (!actualType)
      return value.constructor === Object || !NON_MODEL_CLASSES.some((builtInClass) => value instanceof builtInClass);
    if (!actualType.ancestors.has(type)) return false;
    this.updateConstructorCache(type, value);
    return true;
  }

  /**
   * Caches the JavaScript constructor of `object` in the model class `type` if all instances of that constructor
   * conform to `type`, so that later type checks only compare constructors.
   */
  private updateConstructorCache(type: JsClass, object: object): void {
    const { constructor } = object;
    if (
      this.customResolver ||
      constructor === Object ||
      typeof constructor !== 'function' ||
      type.hasCachedConstructor(object)
    )
      return;
    if (this.findClassByPrototype(constructor.prototype ?? null)?.ancestors.has(type))
      type.cacheConstructor(constructor);
  }

  private clearCaches(): void {
    this.prototypeCache = new WeakMap();
    for (const type of this.root.descendants) type.clearConstructorCache();
  }
}
