import type { Model } from '../../model/model.js';
import type { Exploration } from './exploration.js';
import type { ExploreOptions } from './options.js';

export type { Exploration, ExploreOptions };
export type * from './result.js';
export type { TransitionFunction } from './rewriting/function-action.js';

/**
 * Explores the states reachable through the Henshin rules of a model, and checks cOCL formulas on them.
 * @param model - The metamodel, the initial state and the rules.
 * @param options - The properties to check, the transitions to apply, and limits.
 * @returns The property results and the explored state space.
 * @throws `OclError` if the model, a rule or a formula has an error.
 */
export async function explore(model: Model, options: ExploreOptions = {}): Promise<Exploration> {
  return (await import('./exploration.js')).runExploration(model, options);
}
