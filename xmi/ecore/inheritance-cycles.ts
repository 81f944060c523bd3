import type { Class } from '../../metamodel/elements.js';
import { createProblem } from '../../metamodel/support/diagnostics.js';
import type { Problem } from '../../metamodel/support/ocl-error.js';

/**
 * Reports each inheritance cycle in `errors` and removes one supertype to break it, so that the classes remain usable.
 */
export function breakInheritanceCycles(classes: readonly Class[], errors: Problem[]): void {
  const finished = new Set<Class>();
  for (const start of classes) {
    const path = [start];
    for (const visited = new Set(path); path.length > 0;) {
      const current = path.at(-1)!;
      const next = current.supertypes.find((supertype) => !finished.has(supertype));
      if (!next) {
        finished.add(path.pop()!);
      } else if (visited.has(next)) {
        const cycle = [current, ...path.slice(path.indexOf(next))].map(({ name }) => name).join(' → ');
        errors.push(createProblem(current.location, `The class '${current.name}' inherits from itself: ${cycle}.`));
        current.supertypes.splice(current.supertypes.indexOf(next), 1);
      } else {
        visited.add(next);
        path.push(next);
      }
    }
  }
}
