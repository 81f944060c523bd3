// Runs the commands of the USE tool's shell on a model and prints their results, for `oclkit run` and the REPL.
import { formatPosition, type Problem } from '../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../metamodel/support/source.js';
import { escapeControlCharacters, escapeSingleLine } from '../../engine/reporting/text-formatting.js';
import { formatFinding, generateTextReport } from '../../engine/reporting/text-report.js';
import { Shell } from '../../engine/soil/shell.js';
import { createScriptOpener } from '../../io/formats/readers.js';
import { FileLocator } from '../../io/loading/file-locator.js';
import type { Script } from '../../io/use/script-syntax.js';
import { getCore } from '../../model/model-core.js';
import { replaceState, type Model } from '../../model/model.js';
import { getStyle, printProblems } from './output.js';
import { DEFAULT_TEXT_LIMIT } from './print-report.js';

export interface ShellSessionOptions {
  readonly timeout?: number;
  /** Whether the commands come from the REPL. If so, each can be undone, and queries are not echoed in the output. */
  readonly isInteractive: boolean;
}

export class ShellSession {
  /** Whether a pre- or postcondition of severity `error` was violated, or a `check` command found the state invalid. */
  hasFailed = false;
  /** Whether a command had an error, or a `check` command could not evaluate a constraint. */
  hasErrors = false;
  private readonly shell: Shell;
  private document: number | undefined;

  constructor(
    private readonly initialModel: Model,
    { timeout, isInteractive }: ShellSessionOptions,
  ) {
    const { state, engine } = getCore(initialModel);
    const style = getStyle(process.stdout);
    const printText = (text: string): void => void process.stdout.write(text);
    this.shell = new Shell(state, engine.registry, engine.program, {
      timeout,
      keepsHistory: isInteractive,
      listener: {
        onQuery(value, type, query) {
          if (!isInteractive) printText(`${style.dim(`? ${escapeSingleLine(query.text.trim())}`)}\n`);
          printText(`${escapeControlCharacters(value)} ${style.dim(`: ${escapeSingleLine(type)}`)}\n`);
        },
        onCheck: (checkedState) => {
          const options = { limit: DEFAULT_TEXT_LIMIT, explain: 'cause', timeout } as const;
          const report = replaceState(initialModel, checkedState).validate(options);
          this.printErrors(report.errors);
          this.hasFailed ||= !report.valid;
          printText([...generateTextReport(report, style, DEFAULT_TEXT_LIMIT)].join(''));
        },
        onError: (problems) => this.printErrors(problems),
      },
    });
    this.shell.log.onViolation = (violation) => {
      const isError = violation.severity === 'error';
      this.hasFailed ||= isError;
      const label = isError ? style.red('failed') : style.yellow(violation.severity);
      const location = isInteractive ? '' : `  ${style.cyan(escapeSingleLine(formatPosition(violation)))}`;
      printText(`${label} ${style.bold(escapeSingleLine(violation.constraint))}${location}\n`);
      printText(`  ${escapeSingleLine(formatFinding(violation))}\n`);
    };
  }

  getModel(): Model {
    return replaceState(this.initialModel, this.shell.getState());
  }

  getWarnings(): Problem[] {
    return this.shell.getWarnings();
  }

  runScript(script: Script): void {
    this.shell.runScript(script);
  }

  /** Runs commands that were typed. Relative paths in them start at the working directory. */
  runInput(text: string): void {
    const source: Source = { name: '<input>', text };
    this.document ??= this.shell.store.draft.addDocument({
      name: source.name,
      uri: source.name,
      role: 'named',
      naming: 'plain',
    });
    this.runScript({ source, document: this.document, openSource: createScriptOpener(new FileLocator([])) });
  }

  private printErrors(errors: readonly Problem[]): void {
    this.hasErrors ||= errors.length > 0;
    printProblems({ errors });
  }
}
