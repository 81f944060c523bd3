import type { State } from '../../../metamodel/state/state.js';
import type { Session } from '../../engine/evaluation/session.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import type { Engine } from '../engine.js';
import { Editor } from './editor.js';
import { ModelDraft } from './model-draft.js';

export type Recipe = (draft: ModelDraft) => unknown;

export function runEdit(engine: Engine, session: Session, recipe: Recipe): State {
  const editor = new Editor(engine, session);
  const result = recipe(new ModelDraft(editor));
  const state = editor.close();
  if (!(result instanceof Promise)) return state;
  // The edit callback `recipe` was async. Its promise rejects when it next uses the draft, which is now closed.
  // Suppress that unhandled rejection, because the `OclError` below reports the cause.
  result.catch(() => {});
  return throwOclError('An edit cannot be asynchronous. Await what it needs first.');
}
