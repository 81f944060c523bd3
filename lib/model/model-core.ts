// The internal fields of a `Model`. They are stored in a `WeakMap` and not on the object, so that other modules of the
// library can read them but users of the public API cannot.
import type { State } from '../../metamodel/state/state.js';
import type { Session } from '../engine/evaluation/session.js';
import type { CallResults } from '../engine/validation/report.js';
import type { LoadSummary } from '../engine/validation/validate.js';
import type { Workspace } from '../io/loading/workspace.js';
import type { Engine } from './engine.js';

/**
 * The contents of the loaded files after their SOIL scripts have run. `callResults` has the outcomes of the
 * preconditions and postconditions of the operations that the scripts called.
 */
export interface FinalWorkspace extends Workspace {
  readonly callResults?: CallResults;
}

export interface ModelCore {
  readonly engine: Engine;
  readonly workspace: FinalWorkspace;
  /** The same as `workspace.state`. */
  readonly state: State;
  readonly session: Session;
  readonly loadMs: number;
}

const cores = new WeakMap<object, ModelCore>();

export function setCore(model: object, core: ModelCore): void {
  cores.set(model, core);
}

/** Returns the internals of `model`. Throws a `TypeError` if it is not a `Model`. */
export function getCore(model: object): ModelCore {
  const core = cores.get(model);
  if (!core) throw new TypeError('Expected a model, as `await load(files)` returns one.');
  return core;
}

/** Returns the errors, warnings and duration of loading the model's files, which every validation report includes. */
export function getLoadSummary({ workspace: { problems, recoverableErrors }, loadMs }: ModelCore): LoadSummary {
  return { errors: [...problems.errors, ...recoverableErrors], warnings: problems.warnings, loadMs };
}
