import type { Feature } from './elements.js';

/**
 * Whether only hand-written Java code can supply the values of `feature`: it and its opposite are derived and
 * transient, so no file contains them. A feature generated from XML Schema (`xml.kind` is set) may have the same flags
 * but is serialized, so it is excluded.
 */
export function isComputedInJava(feature: Feature): boolean {
  return [feature, feature.opposite ?? feature].every(
    ({ derived, transient, xml }) => derived && transient && xml?.kind === undefined,
  );
}
