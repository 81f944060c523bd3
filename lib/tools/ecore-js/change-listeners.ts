// Overrides `trigger`, the ecore.js method that fires an EObject's events, so that oclkit's change callbacks
// (`addWatcher`) run before all event listeners. If they were ordinary `on` listeners, an application listener
// registered earlier could validate before oclkit knew of the change, and the application's `off()` could remove them.
import type { EObject } from './eobjects.js';

const watchers = new WeakMap<EObject, readonly (() => void)[]>();

function triggerWatchers(this: EObject, ...event: unknown[]): unknown {
  for (const watcher of watchers.get(this) ?? []) watcher();
  return Object.getPrototypeOf(this).trigger.apply(this, event);
}

export function addWatcher(eObject: EObject, watcher: () => void): void {
  watchers.set(eObject, [...(watchers.get(eObject) ?? []), watcher]);
  Object.defineProperty(eObject, 'trigger', { value: triggerWatchers, configurable: true, writable: true });
}

export function removeWatcher(eObject: EObject, watcher: () => void): void {
  const others = watchers.get(eObject)?.filter((candidate) => candidate !== watcher) ?? [];
  watchers.set(eObject, others);
  if (others.length === 0) Reflect.deleteProperty(eObject, 'trigger');
}
