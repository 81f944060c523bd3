import type { State } from '../../metamodel/state/state.js';
import type { Problem } from '../../metamodel/support/ocl-error.js';
import { materializeDerivedLinks } from '../engine/evaluation/derived-links.js';
import { Session } from '../engine/evaluation/session.js';
import { getMatchingWarnings, getSessionWithPreState } from '../engine/state-matching/pre-state-session.js';
import { addCallResults } from '../engine/validation/call-results.js';
import type { CheckOptions } from '../engine/validation/invariants.js';
import type { Report } from '../engine/validation/report.js';
import { validateState } from '../engine/validation/validate.js';
import type { Input } from '../io/formats/load-workspace.js';
import type { Workspace } from '../io/loading/workspace.js';
import type { SavedFile } from '../io/serialization/serialize-documents.js';
import { Diff } from './diff/diff.js';
import { runEdit, type Recipe } from './edit/edit.js';
import type { Engine } from './engine.js';
import { evaluateQuery, type Evaluation, type QueryOptions } from './evaluate.js';
import { finalizeWorkspace } from './finalize-workspace.js';
import { IncrementalChecker, type IncrementalOptions } from './incremental-checker.js';
import { getCore, getLoadSummary, setCore } from './model-core.js';

/** Options of `model.evaluate`. */
export interface EvaluateOptions extends QueryOptions {
  /** The pre-state, which `@pre` reads. */
  readonly pre?: Model;
}

/** An immutable model: a metamodel, its OCL, and one state of its objects. */
export class Model {
  /**
   * The errors from loading the files. `load` throws instead, so only a model from `open` or `withInstances` has any.
   */
  get errors(): readonly Problem[] {
    return getCore(this).workspace.problems.errors;
  }

  /**
   * Lists the warnings of the metamodel and its OCL, and the errors that did not prevent loading, such as a type error
   * in a derived feature. Such an error makes a query fail only if the query uses the faulty element.
   * @returns The problems.
   */
  warnings(): Problem[] {
    const { workspace, engine } = getCore(this);
    const { problems, recoverableErrors } = workspace;
    const { registry } = engine;
    return [...problems.warnings, ...recoverableErrors, ...registry.collectErrors(), ...registry.getDistinctWarnings()];
  }

  /**
   * Loads other instance files with the same metamodel and compiled OCL.
   * @param inputs - Paths, or `{ name, text }` objects.
   * @returns The new model. Load errors are in its `errors`.
   */
  async withInstances(inputs: readonly Input[]): Promise<Model> {
    const start = performance.now();
    const { engine, workspace } = getCore(this);
    const loaded = await finalizeWorkspace(workspace.loadInstances(inputs), engine);
    return createModel(engine, loaded, performance.now() - start);
  }

  /**
   * Checks the structural constraints, such as multiplicities, and every invariant.
   * @param options - The violation limit, explanations and the timeout.
   * @returns The report.
   */
  validate(options: CheckOptions = {}): Report {
    const core = getCore(this);
    const report = validateState(core.session, core.engine.registry, getLoadSummary(core), options);
    return addCallResults(report, core.workspace.callResults, options);
  }

  /**
   * Evaluates an OCL expression. The value `invalid` is returned as `undefined`.
   * @param expression - The OCL text.
   * @param options - `self`, variables, the pre-state and the timeout.
   * @returns The value and its type.
   * @throws OclError if the expression does not compile or times out.
   */
  evaluate(expression: string, options: EvaluateOptions = {}): Evaluation {
    const { engine, session, state } = getCore(this);
    if (!options.pre) return evaluateQuery(engine, session, expression, options);
    const preState = getCore(options.pre).state;
    const evaluation = evaluateQuery(engine, getSessionWithPreState(session, preState), expression, options);
    return Object.assign(evaluation, {
      warnings: [...evaluation.warnings, ...getMatchingWarnings(preState, state)],
    });
  }

  /**
   * Creates an edited copy of this model. If `recipe` throws, nothing changes.
   * @param recipe - A synchronous function that changes the draft.
   * @returns The new model.
   * @throws OclError for a change that the metamodel does not allow.
   */
  edit(recipe: Recipe): Model {
    const { engine, session } = getCore(this);
    return replaceState(this, runEdit(engine, session, recipe));
  }

  /**
   * Compares this model with a pre-state.
   * @param preModel - The pre-state.
   * @returns The changes from `preModel` to this model.
   */
  diff(preModel: Model): Diff {
    return new Diff(getCore(preModel).state, getCore(this).state);
  }

  /**
   * Applies the changes of a diff.
   * @param diff - The changes.
   * @returns The new model.
   * @throws OclError if a change conflicts with this state.
   */
  apply(diff: Diff): Model {
    return replaceState(this, diff.applyToState(getCore(this).state));
  }

  /**
   * Validates this model and records which values each invariant reads, so that the returned checker can validate an
   * edited version in time proportional to the edit.
   * @param options - The violation limit and explanations.
   * @returns The checker.
   */
  incremental(options: IncrementalOptions = {}): IncrementalChecker {
    return new IncrementalChecker(this, options);
  }

  /**
   * Serializes the objects. The extension of `path` selects the format, as for `oclkit convert`.
   * @param path - The output path, which relative references are based on.
   * @param onWarning - Receives each warning.
   * @returns The text in chunks. Iterating it throws an `OclError` if the format cannot represent the model.
   */
  async serialize(path: string, onWarning?: (warning: Problem) => void): Promise<Iterable<string>> {
    return (await import('../io/formats/serialize.js')).serialize(getCore(this).workspace, path, onWarning);
  }

  /**
   * Serializes each XMI instance document separately: the input files, and the files that they refer to.
   * @returns Each document's original path and its text.
   */
  async serializeEach(): Promise<SavedFile[]> {
    return (await import('../io/serialization/serialize-documents.js')).serializeInPlace(getCore(this).state);
  }
}

/** @internal The only place where a `Model` is created. */
export function createModel(engine: Engine, workspace: Workspace, loadMs = 0): Model {
  const model = new Model();
  const { state } = workspace;
  setCore(model, { engine, workspace, state, session: new Session(engine.program, state), loadMs });
  return model;
}

/**
 * @internal Returns a copy of `model` whose objects are those of the state `edited`, with the links of derived
 * associations recomputed.
 */
export function replaceState(model: Model, edited: State): Model {
  const { engine, workspace, state: previous, loadMs } = getCore(model);
  if (edited === previous) return model;
  const state = materializeDerivedLinks(edited, engine.registry, engine.program);
  return createModel(engine, { ...workspace, state, loadedState: workspace.loadedState ?? previous }, loadMs);
}
