import type { AnyClass, AnyFunction, Contracts } from './api.js';
import { SetupError } from './errors.js';
import { weaveStaticMethods, type Weaver } from './weaver.js';

function decorateClass(weaver: Weaver, base: AnyClass, name = base.name): AnyClass {
  const { classes } = weaver.monitor;
  const inferredType = name === base.name ? classes.findClassByPrototype(base.prototype) : undefined;
  const type = inferredType ?? classes.getClassByName(name);
  weaver.weavePrototype(base.prototype, type, { operations: new Map(), undoActions: [] });
  weaveStaticMethods(weaver, base);
  class Checked extends base {
    // @ts-expect-error -- There is no `super()` call, because `guard.constructObject` calls the `base` constructor.
    constructor(...args: unknown[]) {
      return guard.constructObject(args, new.target);
    }
  }
  classes.registerPrototype(Checked.prototype, type);
  const guard = weaver.createGuard(Checked, base);
  return Object.defineProperty(Checked, 'name', { value: base.name });
}

/**
 * Wraps a `method` decorated with `@contract` in contract checks. A method decorator cannot see its class, so the model
 * class is looked up from the receiver, once per prototype. If the class has `@contract` too, the class decorator
 * replaces this wrapper.
 */
function decorateMethod(weaver: Weaver, method: AnyFunction, methodName: string, name = methodName): AnyFunction {
  const { monitor } = weaver;
  const [owner, operation] = name.includes('::') ? monitor.resolveMember(name) : [undefined, name];
  const wrappers = new WeakMap<object, AnyFunction>();
  const createWrapper = (prototype: object): AnyFunction => {
    const receiverType = monitor.classes.findClassByPrototype(prototype);
    const type = receiverType && (!owner || receiverType.ancestors.has(owner)) ? receiverType : owner;
    if (!type) throw new SetupError(`The class of ${methodName}() is not known. Write @contract('Class::${name}').`);
    const wrapper = weaver.wrapMethod(weaver.contracts.get(type)!, method, `${methodName}()`, operation);
    wrappers.set(prototype, wrapper);
    return wrapper;
  };
  if (name !== methodName && ![...monitor.classes.byName.values()].some(({ members }) => members.includes(operation))) {
    throw new SetupError(`The model has no operation '${name}'.`);
  }
  function invokeChecked(this: object | undefined, ...args: unknown[]): unknown {
    // The receiver's prototype selects the model class whose contract is checked. If `this` is undefined, `prototype`
    // is `Object.prototype`, which matches no model class, so `createWrapper` uses the class named in
    // `@contract('Class::operation')`, or throws if none is named.
    const prototype: object = Object.getPrototypeOf(this ?? {}) ?? Object.prototype;
    return (wrappers.get(prototype) ?? createWrapper(prototype)).apply(this, args);
  }
  return weaver.registerWrapper(invokeChecked, method, operation);
}

export function createDecorator(weaver: Weaver): Contracts['contract'] {
  const decorateTarget = (target: unknown, context?: DecoratorContext, name?: string): unknown => {
    if (context?.kind === 'class') return decorateClass(weaver, target as AnyClass, name);
    if (context?.kind === 'method' && !context.static) {
      return decorateMethod(weaver, target as AnyFunction, String(context.name), name);
    }
    if (context?.kind) throw new SetupError('@contract is for classes, and for methods that are not static.');
    throw new SetupError('@contract is a standard decorator. Turn experimentalDecorators off, or use weave().');
  };
  const applyContract = (targetOrName: unknown, context?: DecoratorContext): unknown =>
    typeof targetOrName === 'string'
      ? (target: unknown, decoratorContext?: DecoratorContext): unknown =>
          decorateTarget(target, decoratorContext, targetOrName)
      : decorateTarget(targetOrName, context);
  return applyContract as Contracts['contract'];
}
