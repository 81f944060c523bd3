import type { Class, Feature } from '../elements.js';
import type { ObjectId } from '../state/pages.js';
import type { State } from '../state/state.js';
import { ECORE_URI } from './ecore-package.js';

const featuresByClass = new WeakMap<Class, Map<string, Feature>>();

/** Returns the first feature of `type` called `name`, including inherited features. */
export function findFeature(type: Class, name: string): Feature | undefined {
  let features = featuresByClass.get(type);
  if (!features) featuresByClass.set(type, (features = new Map(type.allFeatures.toReversed().map((f) => [f.name, f]))));
  return features.get(name);
}

const ecoreAncestorNames = new WeakMap<Class, ReadonlySet<string>>();

/** Whether `type` is the built-in Ecore class called `name`, or a subclass of it. */
export function isEcoreKind(type: Class, name: string): boolean {
  let names = ecoreAncestorNames.get(type);
  if (!names) {
    const ancestors = [...type.ancestors].filter(({ package: owner }) => owner.builtIn && owner.uri === ECORE_URI);
    ecoreAncestorNames.set(type, (names = new Set(ancestors.map((ancestor) => ancestor.name))));
  }
  return names.has(name);
}

/** Reads instances of Ecore by the names of their features. A feature that an object lacks reads as unset. */
export class EcoreView {
  constructor(readonly state: State) {}

  isInstanceOf(object: ObjectId, className: string): boolean {
    return isEcoreKind(this.state.getClass(object), className);
  }

  getString(object: ObjectId, name: string): string | undefined {
    return this.getValue(object, name) as string | undefined;
  }

  getNumber(object: ObjectId, name: string): number {
    return this.getValue(object, name) as number;
  }

  getBoolean(object: ObjectId, name: string): boolean {
    return this.getValue(object, name) === true;
  }

  getTarget(object: ObjectId, name: string): ObjectId | undefined {
    return this.getValue(object, name) as ObjectId | undefined;
  }

  getTargets(object: ObjectId, name: string): readonly ObjectId[] {
    const feature = findFeature(this.state.getClass(object), name);
    return feature ? this.state.getTargets(object, feature) : [];
  }

  private getValue(object: ObjectId, name: string): unknown {
    const feature = findFeature(this.state.getClass(object), name);
    return (feature && this.state.getValue(object, feature)) ?? undefined;
  }
}
