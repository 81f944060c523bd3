// Searches within increasingly wide bounds, and builds the result of `find`: instances, or the reason why none exists.
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { collectUncheckedConstraints } from '../../engine/validation/validate.js';
import type { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { explainConflicts } from './explanation.js';
import type { FindOptions, FindResult } from './find-types.js';
import { ResourceLimitError } from './logic/circuit.js';
import { createFindRequest } from './request.js';
import { ScopeSearch } from './scope-search.js';
import { planRounds } from './search-rounds.js';

const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_EAGER_BINDINGS = 5_000;

/**
 * Implements `find`. A nested `forAll` with more than `maxEagerBindings` combinations of variable values is encoded
 * lazily: its body is added to the formula only for the combinations on which a candidate solution makes it fail.
 */
export async function searchInstances(
  model: Model,
  options: FindOptions,
  maxEagerBindings = MAX_EAGER_BINDINGS,
): Promise<FindResult> {
  const { count = 1, depth, timeout = DEFAULT_TIMEOUT_MS } = options;
  if (!Number.isInteger(count) || count < 1)
    throw new OclError({ message: `The count must be a positive integer; received ${count}.` });
  const request = createFindRequest(model, options);
  const search = new ScopeSearch(request, count);
  const rounds = planRounds(request, depth, { deadline: performance.now() + timeout, maxEagerBindings });
  let limitError: ResourceLimitError | undefined;
  try {
    for (let index = 0; await search.searchRound(rounds[index], rounds[index + 1]);) index++;
  } catch (error) {
    if (!(error instanceof ResourceLimitError)) throw error;
    limitError = error;
  }
  const { instances, refuted } = search;
  const common = {
    instances,
    missing: [],
    unchecked: collectUncheckedConstraints(getCore(model).engine.registry),
    warnings: request.warnings,
  };
  const explain = options.explain ?? true;
  const stopReason = limitError && `The search went no further. ${limitError.message}`;
  if (instances.length > 0) {
    const { conflicts = [] } =
      explain && search.missing.length > 0
        ? await explainConflicts(request, search.found!.options, search.missing)
        : {};
    const missing = search.missing.map(({ name }, index) => ({ name, conflict: conflicts[index] }));
    const reason = instances.length === count && limitError?.resource === 'size' ? undefined : stopReason;
    return { outcome: 'found', scope: search.found!.scope, ...common, missing, reason };
  }
  const isTimedOut = limitError?.resource === 'time';
  if (!refuted || !search.hasConclusiveResult() || search.rejectionReason || isTimedOut) {
    const reason = (isTimedOut ? undefined : search.rejectionReason) ?? limitError?.message ?? search.undecidedReason;
    return { outcome: 'unknown', scope: refuted?.scope ?? {}, ...common, reason };
  }
  const explanation = explain ? await explainConflicts(request, refuted.options, [undefined]) : undefined;
  const conflict = explanation?.conflicts[0];
  const conflictReason = explanation && !conflict && `The conflict was not computed. ${explanation.failureReason}`;
  const reason = [stopReason, conflictReason].filter(Boolean).join(' ') || undefined;
  return { outcome: 'none', scope: refuted.scope, ...common, conflict, reason };
}
