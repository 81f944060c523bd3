// Records `subsets` and `redefines` relations between features, as declared by the built-in UML metamodel, by profiles
// or by Ecore annotations. `lib/ocl/type-checker/derived-unions.ts` computes feature values from these relations.
import type { Feature } from './elements.js';

export function addSubset(subset: Feature, superset: Feature): void {
  (superset.subsettedBy ??= []).push(subset);
}

/**
 * Records that `redefining` redefines `redefined`: objects that have both features store the values in `redefining`. As
 * an exception, a derived `redefining` with the same name only narrows the type, and `redefined` keeps the values.
 */
export function addRedefinition(redefining: Feature, redefined: Feature): void {
  if (redefining.derived && redefining.name === redefined.name) redefining.narrows = redefined;
  else (redefined.redefinedBy ??= []).push(redefining);
}
