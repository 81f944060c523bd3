import type { AnyClass, WeaveOptions, Weaving } from './api.js';
import type { JsClass } from './class-registry.js';
import { assertKnownKeys, SetupError } from './errors.js';
import { weaveStaticMethods, type Patch, type Weaver } from './weaver.js';

const isClass = (value: unknown): value is AnyClass => typeof value === 'function' && value.prototype !== undefined;

function getPrototypeDepth(prototype: object | null): number {
  return prototype ? getPrototypeDepth(Object.getPrototypeOf(prototype)) + 1 : 0;
}

/**
 * Implements `weave`: adds contract checks to the methods and constructors of the classes in `namespace`, which may be
 * a whole ES module. Values that are neither model classes nor their subclasses are returned unchanged.
 */
export function weaveClasses<Classes extends object>(
  weaver: Weaver,
  namespace: Classes,
  options: WeaveOptions = {},
): Weaving<Classes> {
  const { monitor } = weaver;
  assertKnownKeys(options, 'option', ['methods']);
  const methods = Object.entries(options.methods ?? {}).map(
    ([name, method]) => [...monitor.resolveMember(name), method!] as const,
  );
  const undoActions: Patch['undoActions'] = [];
  const unweave = (): void =>
    undoActions
      .splice(0)
      .reverse()
      .forEach((undoAction) => undoAction());

  const weaveClass = (target: AnyClass, type: JsClass): AnyClass => {
    const renamedMethods = methods.filter(([owner]) => type.ancestors.has(owner));
    const [, operation, missingMethod] = renamedMethods.find(([, , method]) => !(method in target.prototype)) ?? [];
    if (missingMethod !== undefined && !type.isAbstract) {
      throw new SetupError(`${target.name} has no method '${missingMethod}' to implement ${type.name}::${operation}.`);
    }
    const operations = new Map(renamedMethods.map(([, operation, method]) => [method, operation]));
    weaver.weavePrototype(target.prototype, type, { operations, undoActions });
    const guard = weaver.createGuard(target, target);
    const unwrapReceiver = (receiver: unknown): AnyClass => (receiver === proxy ? target : (receiver as AnyClass));
    // Private static members exist only on the original class, so its static accessors and methods must receive it as
    // `this`, not the proxy.
    const proxy: AnyClass = new Proxy(target, {
      construct: (_, args, subclass) => guard.constructObject(args, unwrapReceiver(subclass)),
      get: (_, key, receiver) => Reflect.get(target, key, unwrapReceiver(receiver)),
      set: (_, key, value, receiver) => Reflect.set(target, key, value, unwrapReceiver(receiver)),
    });
    undoActions.push(...weaveStaticMethods(weaver, target, unwrapReceiver));
    return proxy;
  };

  const candidates = Object.entries(namespace ?? {}).filter((entry): entry is [string, AnyClass] => isClass(entry[1]));
  const proxiesByClass = new Map<unknown, AnyClass>();
  const getNameRank = (name: string): number => Number(monitor.classes.byName.has(name));
  candidates.sort(
    ([a, x], [b, y]) =>
      getPrototypeDepth(x.prototype) - getPrototypeDepth(y.prototype) || getNameRank(b) - getNameRank(a),
  );
  try {
    for (const [name, target] of candidates) {
      const type = monitor.classes.byName.get(name) ?? monitor.classes.findClassByPrototype(target.prototype);
      if (type && !proxiesByClass.has(target)) proxiesByClass.set(target, weaveClass(target, type));
    }
  } catch (error) {
    unweave();
    throw error;
  }
  if (proxiesByClass.size === 0) {
    const names = [...monitor.classes.byName.keys()].join(', ');
    throw new SetupError(
      `None of these is a class of the model. Call weave({ Name: YourClass }) with any of ${names}.`,
    );
  }
  const classes = Object.entries(namespace).map(([name, value]) => [name, proxiesByClass.get(value) ?? value]);
  return { classes: Object.fromEntries(classes), unweave };
}
