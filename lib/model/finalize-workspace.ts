import { isMany } from '../../metamodel/elements.js';
import { getObjectName } from '../../metamodel/identity/object-names.js';
import type { State } from '../../metamodel/state/state.js';
import { collectErrors, type Problem } from '../../metamodel/support/ocl-error.js';
import { materializeDerivedLinks } from '../engine/evaluation/derived-links.js';
import type { CallResults } from '../engine/validation/report.js';
import { applyInitialValues } from '../engine/evaluation/initial-values.js';
import type { Workspace } from '../io/loading/workspace.js';
import type { Engine } from './engine.js';
import type { FinalWorkspace } from './model-core.js';

/**
 * Performs the steps of loading that need OCL evaluation: applies `init` values, runs the SOIL scripts and computes the
 * links of derived associations.
 */
export async function finalizeWorkspace(
  workspace: Workspace,
  { registry, program, loadTimeout: timeout }: Engine,
  partial = false,
): Promise<FinalWorkspace> {
  const { scripts, problems } = workspace;
  let { state } = workspace;
  let callResults: CallResults | undefined;
  state = collectErrors(problems.errors, () => applyInitialValues(state, registry, program, timeout)) ?? state;
  // Skip the SOIL scripts if loading had errors, since running them would only report the same errors again.
  if (scripts.length > 0 && problems.errors.length === 0) {
    const { Shell } = await import('../engine/soil/shell.js');
    const shell = new Shell(state, registry, program, { partial, timeout });
    for (const script of scripts) problems.errors.push(...shell.runScript(script));
    for (const warning of shell.getWarnings()) problems.warnings.push(warning);
    [state, callResults] = [shell.getState(), shell.log.getResults()];
  }
  problems.warnings.push(...getOverflowWarnings(state));
  return {
    ...workspace,
    callResults,
    state: collectErrors(problems.errors, () => materializeDerivedLinks(state, registry, program, timeout)) ?? state,
  };
}

/**
 * Returns one warning for each single-valued association end at which some object has several links. A query navigates
 * only the first link, so without the warning a user who does not validate would not learn of the other links.
 */
function getOverflowWarnings(state: State): Problem[] {
  const examples = new Map(
    state.data.overflowLinks
      ?.toReversed()
      .map(({ featureId, object }) => [state.metamodel.features[featureId], object]),
  );
  return [...examples]
    .filter(([feature]) => !isMany(feature))
    .map(([{ name }, object]) => ({
      message: `'${name}' is a to-one end, but ${getObjectName(state, object)} has several links there. Navigation gives the first.`,
      file: state.getDocument(object).name,
      line: state.getLine(object),
    }));
}
