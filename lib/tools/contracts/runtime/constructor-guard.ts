import type { AnyClass } from './api.js';
import type { CallTracker } from './call-tracker.js';
import { assertConstructed, type ClassContract } from './class-contract.js';
import { isEvaluated } from './rule.js';

/**
 * Checks the initial values and invariants of an instance of a subclass. Only the base class constructor is
 * intercepted, so this runs when `super()` returns. A constraint that cannot be evaluated yet, for example because a
 * property is missing, is skipped; the first method call checks the invariants again.
 */
function assertPartiallyConstructed({ initial, invariants }: ClassContract, object: object): void {
  for (const rules of [initial, invariants]) {
    if (rules && !rules.isSatisfiedBy(object)) rules.reportViolations(object, 'after construction', isEvaluated);
  }
}

/**
 * Intercepts `new` on a class with contracts, and checks the initial values and invariants of the constructed object.
 */
export class ConstructorGuard {
  isActive = true;

  /**
   * `base` is the original constructor, and `guardedClass` is the class whose `new` is intercepted. `patchSubclass` is
   * called with the prototype of each subclass being instantiated, and adds contract checks to its methods. It returns
   * false instead if another `ConstructorGuard`, lower in the class hierarchy, checks that subclass.
   */
  constructor(
    private readonly calls: CallTracker,
    private readonly contract: ClassContract,
    private readonly base: AnyClass,
    private readonly guardedClass: AnyClass,
    private readonly patchSubclass: (prototype: object) => boolean,
  ) {}

  /** Constructs and checks an object. `newTarget` is the value of `new.target`. */
  constructObject(args: unknown[], newTarget: AnyClass): object {
    const { calls, contract, base } = this;
    const isDirectInstance = newTarget === this.guardedClass;
    if (!this.isActive || (!isDirectInstance && !this.patchSubclass(newTarget.prototype)))
      return Reflect.construct(base, args, newTarget);
    const construction = calls.beginConstruction(newTarget.prototype);
    let object: object;
    try {
      object = Reflect.construct(base, args, newTarget);
    } finally {
      calls.endConstruction();
    }
    if (isDirectInstance) assertConstructed(contract, object);
    else if (!contract.type.isAbstract) assertPartiallyConstructed(contract, object);
    if (construction.receivers) this.assertOtherReceivers(construction.receivers, object);
    return object;
  }

  /**
   * `receivers` are the objects of the constructed class whose methods were called while the constructor ran. Those
   * calls skipped the invariants, because any receiver could have been the unfinished `newObject`. Checks the
   * invariants of the other receivers now.
   */
  private assertOtherReceivers(receivers: ReadonlySet<object>, newObject: object): void {
    for (const receiver of receivers) {
      if (receiver !== newObject && !this.calls.hasActiveCall(receiver))
        this.contract.invariants?.assertRules(receiver, 'after a call');
    }
  }
}
