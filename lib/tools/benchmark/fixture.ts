import { OclError } from '../../../metamodel/support/ocl-error.js';
import { Session } from '../../engine/evaluation/session.js';
import { getSessionWithPreState } from '../../engine/state-matching/pre-state-session.js';
import { load, type LoadOptions } from '../../model/load.js';
import type { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import type { CaseConfig } from './cases.js';

/** The models that a benchmark case runs on. `pre` is the state before an operation call, if the case has one. */
export interface Fixture {
  readonly model: Model;
  readonly pre?: Model;
}

export async function loadFixture({ files, pre, dialect }: CaseConfig, options: LoadOptions): Promise<Fixture> {
  const model = await load(files, { ...options, dialect });
  const preModel = pre && (await model.withInstances(pre));
  if (preModel?.errors.length) throw new OclError(...preModel.errors);
  return { model, pre: preModel };
}

/**
 * Creates an OCL evaluation context for the fixture with empty caches (results, `allInstances()` lists, indexes), so
 * that a timed run does not benefit from an earlier one.
 */
export function createFreshSession({ model, pre }: Fixture): Session {
  const session = new Session(getCore(model).engine.program, getCore(model).state);
  return pre ? getSessionWithPreState(session, getCore(pre).state) : session;
}
