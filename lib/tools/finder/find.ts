import type { Model } from '../../model/model.js';
import type { FindOptions, FindResult } from './find-types.js';

/**
 * Searches for a valid state that contains the objects of `model`, or for the reason why none exists.
 *
 * @param model - The metamodel, its constraints and an optional partial state to complete.
 * @param options - The scope, additional requirements and search limits.
 * @returns The outcome, with the instances found or the conflicting premises.
 * @throws {@link OclError} if `model` has errors, an option is invalid, or a constraint cannot be translated.
 */
export async function find(model: Model, options: FindOptions = {}): Promise<FindResult> {
  return (await import('./search.js')).searchInstances(model, options);
}
