// Runs scripts as USE's shell does: `!` commands, queries, `check`, `open`, `reset`, `undo` and `redo`.
import { Draft } from '../../../metamodel/state/draft.js';
import { inheritLineage } from '../../../metamodel/state/lineage.js';
import { State, type TypedValue } from '../../../metamodel/state/state.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { formatProblem, OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { getPosition, type OclText, type Source, type SourceLocation } from '../../../metamodel/support/source.js';
import { formatType } from '../../../metamodel/types.js';
import { parseCommands } from '../../io/use/read-script.js';
import type { Command, Script } from '../../io/use/script-syntax.js';
import { isStackOverflow } from '../../ocl/runtime/deep-recursion.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import type { ConstraintRegistry } from '../constraints/constraint-registry.js';
import type { Program } from '../evaluation/program.js';
import { CallLog } from './call-log.js';
import { CallFailure } from './call-runner.js';
import { DraftObjectStore } from './draft-object-store.js';
import { Journal, revertSegment, type JournalSegment } from './journal.js';
import type { Frame } from './script-evaluator.js';
import { ScriptRunner, type RunnerOptions } from './script-runner.js';

/** A script is aborted after this many errors, because one failed command tends to make many later ones fail. */
const MAX_ERRORS = 20;

/**
 * Receives the errors of a script, and the output of its `?` queries and `check` commands. Without a listener, queries
 * and `check` commands are skipped.
 */
export interface ShellListener {
  /** Receives the result of `query`: its `value` as an OCL literal, and the name of its `type`. */
  onQuery(value: string, type: string, query: OclText): void;
  onCheck(state: State): void;
  /** Receives the errors of each command before the next one runs. */
  onError(problems: readonly Problem[]): void;
}

export interface ShellOptions extends RunnerOptions {
  readonly listener?: ShellListener;
  /**
   * Whether to snapshot the objects before every command, so that `undo` can restore them. By default, snapshots begin
   * only when a script that contains an `undo` command starts.
   */
  readonly keepsHistory?: boolean;
}

type StatementCommand = Extract<Command, { kind: 'statement' }>;

/** A snapshot of the objects and variables before `command`, for undoing it. */
interface Checkpoint {
  readonly command: StatementCommand;
  readonly state: State;
  readonly frame: Frame;
  readonly segment: JournalSegment;
}

export class Shell {
  readonly log: CallLog;
  readonly store: DraftObjectStore;
  readonly runner: ScriptRunner;
  private readonly journal = new Journal();
  private readonly rootFrame: Frame;
  /**
   * Matches the text of any command that a failed pre- or postcondition or state machine check could abort, such as a
   * call of an operation with a SOIL body. Such a command needs a snapshot for rollback.
   */
  private readonly abortablePattern: RegExp;
  private readonly undoStack: Checkpoint[] = [];
  private readonly redoStack: StatementCommand[] = [];
  /** The names of the running script and of those that opened it. */
  private readonly openScripts: string[] = [];
  private keepsHistory: boolean;
  private hasQuit = false;
  private reportedErrorCount = 0;

  constructor(
    state: State,
    registry: ConstraintRegistry,
    program: Program,
    private readonly options: ShellOptions = {},
  ) {
    this.store = new DraftObjectStore(state, registry, program, this.journal, options.timeout);
    this.log = new CallLog(this.store);
    this.runner = new ScriptRunner(this.store, registry, this.log, this.journal, options);
    this.rootFrame = this.runner.evaluator.frame;
    for (const [name, variable] of state.data.variables ?? []) this.rootFrame.variables.set(name, variable);
    this.keepsHistory = options.keepsHistory ?? false;
    const words = state.metamodel.classes.flatMap(({ operations, stateMachines }) => [
      ...operations.filter(({ soilBody }) => soilBody).map(({ name }) => name.replace(/\W/g, '.')),
      ...(stateMachines ? ['new', 'create', 'insert'] : []),
    ]);
    this.abortablePattern = new RegExp([...new Set(words)].join('|') || '(?!)');
  }

  /**
   * Returns an immutable snapshot of the objects. It includes the script's variables and the counters for generated
   * object names, so that a later script can continue from it.
   */
  getState(): State {
    const snapshot = this.store.draft.createSnapshot();
    const variables = new Map<string, TypedValue>(this.rootFrame.variables);
    const nameCounters = new Map(this.store.nameCounters);
    return inheritLineage(snapshot, new State(snapshot.metamodel, { ...snapshot.data, variables, nameCounters }));
  }

  /**
   * Returns the distinct warnings so far, plus one for each call that `!openter` started and no `!opexit` has ended.
   */
  getWarnings(): Problem[] {
    const { warnings, frame } = this.runner.evaluator;
    const distinct = [...new Map(warnings.map((warning) => [formatProblem(warning), warning])).values()];
    for (let call = frame.call; call; call = call.caller) {
      const { name, location } = call.operation;
      distinct.push(
        createProblem(location, `A call of '${name}' has no 'opexit', so its postconditions were not checked.`),
      );
    }
    return distinct;
  }

  /** Runs a script, and returns its errors. After a command fails, execution continues with the next one. */
  runScript(script: Script): Problem[] {
    const errors: Problem[] = [];
    [this.hasQuit, this.reportedErrorCount] = [false, 0];
    this.runSource(script.source, script, errors);
    if (errors.length >= MAX_ERRORS) {
      const message = `The script was given up after ${MAX_ERRORS} errors.`;
      errors.splice(Math.max(MAX_ERRORS, this.reportedErrorCount), Infinity, { file: script.source.name, message });
    }
    this.reportNewErrors(errors);
    return errors;
  }

  /**
   * Calls `runStatements` as one command, with its own timeout and its own limit on calls and loop iterations. Returns
   * `undefined` if a precondition, postcondition or state machine rejects a call.
   */
  runGuarded<T>(runStatements: () => T): T | undefined {
    try {
      this.runner.startCommand();
      return runStatements();
    } catch (error) {
      if (isStackOverflow(error)) throwOclError('The operation calls are nested too deeply.');
      if (error instanceof CallFailure) return undefined;
      throw error;
    }
  }

  private reportNewErrors(errors: readonly Problem[]): void {
    if (errors.length > this.reportedErrorCount) this.options.listener?.onError(errors.slice(this.reportedErrorCount));
    this.reportedErrorCount = errors.length;
  }

  private runSource(source: Source, script: Script, errors: Problem[]): void {
    this.keepsHistory ||= /^\s*undo\b/m.test(source.text);
    this.openScripts.push(source.name);
    let hasRunStatement = false;
    for (const command of parseCommands(source, errors)) {
      this.reportNewErrors(errors);
      if (errors.length >= MAX_ERRORS) break;
      const location = command.text.getLocation(0);
      this.log.commandLocation = location;
      if (source === script.source) this.store.origin = { document: script.document, location };
      try {
        // The command `open model.use` loads nothing here, because the model was loaded before the script started. If
        // the script has already run a statement, the command destroys all objects and variables, like `reset`.
        if (command.kind !== 'open' || !command.path.endsWith('.use')) this.runCommand(command, script, errors);
        else if (hasRunStatement) this.reset();
      } catch (error) {
        if (!(error instanceof OclError)) throw error;
        errors.push(...error.problems.map((problem) => locateProblem(problem, location)));
      }
      hasRunStatement ||= command.kind === 'statement';
      if (this.hasQuit) break;
    }
    this.openScripts.pop();
  }

  private runCommand(command: Command, script: Script, errors: Problem[]): void {
    const { listener } = this.options;
    switch (command.kind) {
      case 'statement':
        this.redoStack.length = 0;
        return this.runStatement(command);
      case 'query': {
        if (!listener) return;
        const { value, type } = this.runner.evaluator.formatQuery(command.text, (object) =>
          this.store.createSession().getObjectName(object),
        );
        return listener.onQuery(value, formatType(type), command.text);
      }
      case 'check':
        return listener?.onCheck(this.getState());
      case 'open': {
        const source = script.openSource(command.path, command.text.getLocation(0).source);
        if (this.openScripts.includes(source.name))
          throwOclError(`'${command.path}' is already running: a script must not open itself.`);
        return this.runSource(source, script, errors);
      }
      case 'reset':
        return this.reset();
      case 'undo': {
        const checkpoint = this.undoStack.pop() ?? throwOclError('There is no command to undo.');
        this.redoStack.push(checkpoint.command);
        return this.restoreCheckpoint(checkpoint);
      }
      case 'redo':
        return this.runStatement(this.redoStack.pop() ?? throwOclError('There is no command to redo.'));
      case 'quit':
        this.hasQuit = true;
    }
  }

  /**
   * Runs one `!` command (a SOIL statement). A snapshot of the objects is costly, so one is taken first only if `undo`
   * may need it, or if the command may be rolled back because a call violates its contract.
   */
  private runStatement(command: StatementCommand): void {
    const { journal, runner } = this;
    const needsCheckpoint = this.keepsHistory || this.abortablePattern.test(command.text.text);
    const checkpoint = needsCheckpoint
      ? { command, state: this.store.capturePreState(), frame: runner.evaluator.frame, segment: new Map() }
      : undefined;
    journal.segment = checkpoint?.segment;
    let succeeded: boolean | undefined;
    try {
      succeeded = this.runGuarded(() => (runner.runCommand(command.statement, command.text), true));
    } finally {
      journal.segment = undefined;
      if (checkpoint && !succeeded) this.restoreCheckpoint(checkpoint);
    }
    if (succeeded && this.keepsHistory) this.undoStack.push(checkpoint!);
  }

  private restoreCheckpoint({ state, frame, segment }: Checkpoint): void {
    this.store.draft = new Draft(state);
    this.runner.evaluator.frame = frame;
    revertSegment(segment);
  }

  private reset(): void {
    this.store.clear();
    this.rootFrame.variables.clear();
    this.runner.evaluator.frame = this.rootFrame;
    this.undoStack.length = this.redoStack.length = 0;
  }
}

/**
 * Relates the error `problem` to the location of the script `command` that caused it. An error without a location gets
 * that one; an error in another file gets the suffix "Called from file:line."
 */
function locateProblem(problem: Problem, command: SourceLocation): Problem {
  if (!problem.file) return createProblem(command, problem.message);
  const { file, line } = getPosition(command);
  return problem.file === file ? problem : { ...problem, message: `${problem.message} Called from ${file}:${line}.` };
}
