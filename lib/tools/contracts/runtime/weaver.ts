// Reversibly wraps the methods and constructor of a class with contract checks. Used by the `@contract` decorator and
// by `weave`.
import type { AnyClass, AnyFunction } from './api.js';
import { CheckedMethod, needsOverlapTracking } from './checked-method.js';
import { createOverloadDispatcher, type ClassContract, type OperationContract } from './class-contract.js';
import type { JsClass } from './class-registry.js';
import { ConstructorGuard } from './constructor-guard.js';
import { createDefaultSuppliers, wrapWithDefaults } from './default-arguments.js';
import { SetupError } from './errors.js';
import type { Monitor } from './monitor.js';

/**
 * Maps each contract-checking wrapper that has been uninstalled to the property descriptor of the method that it
 * wrapped. If several generated modules have wrapped the same method, this lets their wrappers be uninstalled in any
 * order.
 */
const removedWrappers = new WeakMap<object, PropertyDescriptor | undefined>();

/**
 * Maps each contract-checking wrapper to the user's original method, through any layers of wrappers from other
 * generated modules.
 */
const sourceMethods = new WeakMap<AnyFunction, AnyFunction>();

const getSourceMethod = (method: AnyFunction): AnyFunction => sourceMethods.get(method) ?? method;

const getDescriptorFunction = (descriptor?: PropertyDescriptor): object => descriptor?.set ?? descriptor?.value;

/**
 * Returns the own and inherited methods and setters of `prototype`. Names that start with `_` are excluded unless they
 * are in `extraPublicNames`.
 */
export function collectPublicMembers(
  prototype: object,
  extraPublicNames: readonly string[],
): Map<string, PropertyDescriptor> {
  const members = new Map<string, PropertyDescriptor>();
  for (let current = prototype; current && current !== Object.prototype; current = Object.getPrototypeOf(current)) {
    for (const name of Object.getOwnPropertyNames(current)) {
      if (!members.has(name)) members.set(name, Object.getOwnPropertyDescriptor(current, name)!);
    }
  }
  const isPublic = (name: string): boolean =>
    name !== 'constructor' && (name[0] !== '_' || extraPublicNames.includes(name));
  return new Map(
    [...members].filter(([name, member]) => isPublic(name) && typeof getDescriptorFunction(member) === 'function'),
  );
}

/** Replaces the member `name` of `prototype` and returns a function that undoes the replacement. */
export function replaceMember(prototype: object, name: string, replacement: PropertyDescriptor): () => void {
  const original = Object.getOwnPropertyDescriptor(prototype, name);
  Object.defineProperty(prototype, name, { ...replacement, configurable: true });
  return () => {
    removedWrappers.set(getDescriptorFunction(replacement), original);
    let member = Object.getOwnPropertyDescriptor(prototype, name);
    while (removedWrappers.has(getDescriptorFunction(member)))
      member = removedWrappers.get(getDescriptorFunction(member));
    if (member) Object.defineProperty(prototype, name, member);
    else Reflect.deleteProperty(prototype, name);
  };
}

export const isAsync = (method: object): boolean => Reflect.get(method, Symbol.toStringTag) === 'AsyncFunction';

/** Whether `value` is a method. Unlike a nested class, a method has no `prototype`. */
const isMethod = (value: unknown): value is AnyFunction => typeof value === 'function' && !value.prototype;

function assertStaticResult({ monitor, contracts }: Weaver, result: unknown, when: string): void {
  if (typeof result !== 'object' || result === null) return;
  const type = monitor.classes.findClassByPrototype(Object.getPrototypeOf(result));
  const invariants = type && contracts.get(type)!.invariants;
  if (invariants && !monitor.calls.hasActiveCall(result) && !invariants.isSatisfiedBy(result))
    invariants.reportCallViolations(result, when);
}

/**
 * Wraps the static methods of `target` to check the invariants of the objects that they return, because a static
 * factory may call the original constructor, which has no checks. `mapReceiver` maps the `this` value. Returns the
 * functions that undo the wrapping.
 */
export function weaveStaticMethods(
  weaver: Weaver,
  target: AnyClass,
  mapReceiver = (receiver: unknown): unknown => receiver,
): (() => void)[] {
  return Object.entries(Object.getOwnPropertyDescriptors(target)).flatMap(([name, member]) => {
    const method: unknown = member.value;
    if (!isMethod(method) || !member.configurable) return [];
    const when = `after ${target.name}.${name}()`;
    const checkResult = (result: unknown): unknown => (assertStaticResult(weaver, result, when), result);
    const returnsPromise = isAsync(method);
    function invokeChecked(this: unknown, ...args: unknown[]): unknown {
      const result: unknown = Reflect.apply(method as AnyFunction, mapReceiver(this), args);
      if (name.startsWith('_') || weaver.monitor.isChecking) return result;
      return returnsPromise ? (result as Promise<unknown>).then(checkResult) : checkResult(result);
    }
    return replaceMember(target, name, { ...member, value: weaver.registerWrapper(invokeChecked, method) });
  });
}

/**
 * The record of adding contract checks to a class, by `weave` or by the `@contract` decorator. `undoActions` restore
 * the original methods.
 */
export interface Patch {
  /** Maps a method name to the name of the operation that it implements, where the two differ. */
  readonly operations: Map<string, string>;
  readonly undoActions: (() => void)[];
}

interface WovenPrototype {
  readonly contract: ClassContract;
  readonly patch: Patch;
}

/**
 * Whether the JavaScript class must have a method for the operation, which is so if it has a precondition or
 * postcondition. An operation with only a `body` needs none, because it can be a helper that only OCL calls.
 */
const needsMethod = ({ conditions }: OperationContract): boolean =>
  conditions.rules.some(({ definition }) => definition.kind !== 'body');

/**
 * Makes `wrapper` async if `method` is, so that a violated precondition or invariant rejects the returned promise
 * instead of throwing synchronously.
 */
function preserveAsync(
  monitor: Monitor,
  contract: ClassContract,
  method: AnyFunction,
  wrapper: AnyFunction,
): AnyFunction {
  if (!isAsync(method)) return wrapper;
  const tracksOverlaps = needsOverlapTracking(contract);
  return async function (this: unknown, ...args: unknown[]) {
    const invokeWrapper = (): unknown => wrapper.apply(this, args);
    return tracksOverlaps && !monitor.isChecking
      ? monitor.overlaps.runAsyncCall([this, ...args], invokeWrapper)
      : invokeWrapper();
  };
}

export class Weaver {
  /**
   * Maps each contract-checking wrapper to the method that it wraps and, for a decorated method, the name of its
   * operation in the model.
   */
  private readonly originalsByWrapper = new WeakMap<AnyFunction, { method: AnyFunction; operation?: string }>();
  private readonly wovenPrototypes = new WeakMap<object, WovenPrototype>();
  /**
   * The prototypes of the classes whose `new` is intercepted by a `ConstructorGuard`, which checks the constructed
   * object.
   */
  private readonly guardedPrototypes = new WeakSet<object>();

  constructor(
    readonly monitor: Monitor,
    readonly contracts: ReadonlyMap<JsClass, ClassContract>,
  ) {}

  /**
   * Wraps the public methods of `prototype` with the contract checks of the model class `type`. Inherited methods are
   * wrapped too, because `type` may add constraints to those of its superclass.
   */
  weavePrototype(prototype: object, type: JsClass, patch: Patch): void {
    if (this.wovenPrototypes.has(prototype))
      throw new SetupError(`${prototype.constructor.name} has its contracts already.`);
    if (!Object.isExtensible(prototype)) {
      throw new SetupError(
        `The prototype of ${prototype.constructor.name} is frozen, so its methods cannot be wrapped.`,
      );
    }
    const contract = this.contracts.get(type)!;
    const inherited = this.findWovenAncestor(prototype)?.patch.operations ?? [];
    const operations = new Map([...inherited, ...patch.operations]);
    const unimplementedNames = new Set(contract.operations?.filter(needsMethod).map(({ name }) => name));
    for (const [name, member] of collectPublicMembers(prototype, [...operations.keys(), ...unimplementedNames])) {
      const currentFunction: AnyFunction = member.set ?? member.value;
      const { method, operation: decoratedOperation } = this.originalsByWrapper.get(currentFunction) ?? {
        method: currentFunction,
      };
      if (decoratedOperation) operations.set(name, decoratedOperation);
      const operation = member.set ? undefined : (operations.get(name) ?? name);
      unimplementedNames.delete(operation!);
      const wrapper = this.wrapMethod(contract, method, member.set ? `setting ${name}` : `${name}()`, operation);
      if (wrapper === method) continue;
      patch.undoActions.push(replaceMember(prototype, name, { ...member, [member.set ? 'set' : 'value']: wrapper }));
    }
    this.wovenPrototypes.set(prototype, { contract, patch: { ...patch, operations } });
    this.monitor.classes.registerPrototype(prototype, type);
    patch.undoActions.push(
      () => (this.wovenPrototypes.delete(prototype), this.monitor.classes.registerPrototype(prototype)),
    );
    if (unimplementedNames.size === 0 || type.isAbstract) return;
    const [name] = unimplementedNames;
    const hint = 'Name the prototype method that implements it. A function in a field cannot be wrapped.';
    throw new SetupError(`${prototype.constructor.name} has no method for ${type.name}::${name}. ${hint}`);
  }

  /** Returns `method` wrapped with the checks of `contract`, or `method` itself if there is nothing to check. */
  wrapMethod(contract: ClassContract, method: AnyFunction, callDescription: string, operation?: string): AnyFunction {
    const { invariants, operations = [] } = contract;
    const overloads = operations.filter(({ name }) => name === operation);
    if (overloads.length === 0 && !contract.wrap) return method;
    const call = new CheckedMethod(this.monitor, contract, callDescription, isAsync(method));
    const wrapper = createOverloadDispatcher(
      overloads,
      ({ wrap, parameterNames }) =>
        wrapWithDefaults(
          method,
          createDefaultSuppliers(this.monitor, getSourceMethod(method), parameterNames),
          (target) => wrap(target, invariants?.holds, call),
        ),
      () => contract.wrap?.(method, invariants?.holds, call) ?? method,
    );
    return this.registerWrapper(preserveAsync(this.monitor, contract, method, wrapper), method);
  }

  /** Records that `wrapper` wraps `method`, and copies the `name` and `length` of `method` to it. */
  registerWrapper(wrapper: AnyFunction, method: AnyFunction, operation?: string): AnyFunction {
    sourceMethods.set(wrapper, getSourceMethod(method));
    this.originalsByWrapper.set(wrapper, { method, operation });
    return Object.defineProperties(wrapper, { name: { value: method.name }, length: { value: method.length } });
  }

  /**
   * Creates the `ConstructorGuard` that checks each new instance of `guardedClass`, whose methods must already be
   * wrapped by `weavePrototype`. `base` is the original constructor, which the guard calls.
   */
  createGuard(guardedClass: AnyClass, base: AnyClass): ConstructorGuard {
    const { prototype } = guardedClass;
    const { contract, patch } = this.findWovenAncestor(prototype)!;
    const patchSubclass = (subclass: object): boolean => this.patchSubclass(subclass, prototype, patch);
    const guard = new ConstructorGuard(this.monitor.calls, contract, base, guardedClass, patchSubclass);
    this.guardedPrototypes.add(prototype);
    patch.undoActions.push(() => (this.guardedPrototypes.delete(prototype), (guard.isActive = false)));
    return guard;
  }

  /**
   * Adds contract checks to the methods of `prototype`, a subclass of `ancestor` that was not itself passed to `weave`
   * or decorated. Returns false and does nothing if `new` is already intercepted, to check constructed objects, for
   * that subclass or for a class between the two.
   */
  private patchSubclass(prototype: object, ancestor: object, patch: Patch): boolean {
    for (let current = prototype; current && current !== ancestor; current = Object.getPrototypeOf(current)) {
      if (this.guardedPrototypes.has(current)) return false;
    }
    const type = this.monitor.classes.findClassByPrototype(prototype);
    if (type && !this.wovenPrototypes.has(prototype)) this.weavePrototype(prototype, type, patch);
    return true;
  }

  private findWovenAncestor(prototype: object | null): WovenPrototype | undefined {
    return prototype
      ? (this.wovenPrototypes.get(prototype) ?? this.findWovenAncestor(Object.getPrototypeOf(prototype)))
      : undefined;
  }
}
