// The state and commands of the REPL, independent of the terminal.
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import { formatSuggestion } from '../../../../metamodel/support/text-formatting.js';
import { escapeControlCharacters, escapeSingleLine } from '../../../engine/reporting/text-formatting.js';
import { generateTextReport } from '../../../engine/reporting/text-report.js';
import { findCounterpart } from '../../../engine/state-matching/alignment.js';
import { describeObject } from '../../../engine/validation/validated-objects.js';
import { resolveObject } from '../../../model/arguments.js';
import type { Model } from '../../../model/model.js';
import { getCore } from '../../../model/model-core.js';
import { ModelObject } from '../../../model/results.js';
import { ignoreOclError } from '../../../ocl/runtime/errors.js';
import { queryService } from '../../../tools/language-service/model-services.js';
import { setExitStatus } from '../exit.js';
import { getStyle, print, printProblems } from '../output.js';
import { DEFAULT_TEXT_LIMIT } from '../print-report.js';
import { ShellSession } from '../shell-session.js';

const COMMANDS = new Map(
  Object.entries({
    ':self': 'OBJECT  make an object self, by its id, name or fragment, or by an expression; alone, have none',
    ':validate': 'check the structure and the invariants',
    ':reload': 'read the files again',
    ':help': 'show this',
    ':quit': 'leave, as Ctrl+D does',
  }),
);

/**
 * Matches the commands of USE's shell. A word such as `check` on its own is always a command, never a feature of
 * `self`.
 */
const SHELL_COMMAND = /^([!?\\]|(check|reset|undo|redo)(\s+-\w+)*$|(open|read|readq)\s+(-q\s+)?\S+\.(soil|cmd)$)/;

export class ReplSession {
  private self: ModelObject | undefined;
  private shell: ShellSession | undefined;

  constructor(
    private model: Model,
    private readonly reload: () => Promise<Model>,
    private readonly options: { readonly self?: string; readonly timeout?: number },
  ) {
    this.self = options.self === undefined ? undefined : this.findNamedObject(options.self);
  }

  get prompt(): string {
    return `${this.self ? escapeSingleLine(describeObject(getCore(this.model).state, resolveObject(getCore(this.model).state, this.self))) : 'ocl'}> `;
  }

  /** Whether `input` is a valid prefix of an expression, so that the next line continues it. */
  isUnfinished(input: string): boolean {
    if (input.startsWith('\\')) return !/^\s*\.\s*$/m.test(input);
    if (input.startsWith(':') || SHELL_COMMAND.test(input)) return false;
    const [diagnostic] = queryService(this.model, { self: this.self }).diagnostics(input);
    return /but the text ends|comment is never closed/.test(diagnostic?.message ?? '');
  }

  /** Returns the completions of `input` and the prefix that is already typed, as readline expects. */
  completeInput(input: string): [string[], string] {
    if (/^:\w*$/.test(input)) return [[...COMMANDS.keys()].filter((command) => command.startsWith(input)), input];
    const expression = input.replace(/^(:self |[!?]+)/, '');
    const { start, items } = queryService(this.model, { self: this.self }).completions(expression, expression.length);
    const typed = expression.slice(start);
    return [items.map(({ text }) => escapeSingleLine(text)).filter((text) => text.startsWith(typed)), typed];
  }

  /** Executes a command or evaluates an expression. Throws an `OclError` for invalid input. */
  async executeInput(input: string): Promise<void> {
    if (SHELL_COMMAND.test(input)) return this.runShellCommand(input);
    const [, command, argument] = /^(:\w*)?\s*([^]*)$/.exec(input)!;
    const style = getStyle(process.stdout);
    const { timeout } = this.options;
    if (!command) {
      const { text, type, warnings } = this.model.evaluate(argument, { self: this.self, timeout });
      printProblems({ warnings });
      return print(`${escapeControlCharacters(text)} ${style.dim(`: ${escapeSingleLine(type)}`)}\n`);
    }
    switch (command) {
      case ':self':
        this.self = argument ? this.resolveSelf(argument) : undefined;
        return;
      case ':validate': {
        const report = this.model.validate({ limit: DEFAULT_TEXT_LIMIT, explain: 'cause', timeout });
        printProblems({ errors: report.errors });
        return print(generateTextReport(report, style, DEFAULT_TEXT_LIMIT));
      }
      case ':reload': {
        const name = this.self?.name;
        [this.model, this.self, this.shell] = [await this.reload(), undefined, undefined];
        this.self = name === undefined ? undefined : this.findNamedObject(name);
        return;
      }
      case ':help':
        await print('Type an expression. One that is unfinished goes on in the next line. Tab completes a name.\n');
        await print("USE's commands work too: !statement, ?query, check, open, reset, undo and redo.\n");
        return print([...COMMANDS].map(([name, meaning]) => `  ${style.bold(name.padEnd(10))} ${meaning}\n`));
      default:
        throw new OclError({
          message: `There is no command ${command}.${formatSuggestion(command, COMMANDS.keys()) || ' Try :help.'}`,
        });
    }
  }

  private runShellCommand(input: string): void {
    const shell = (this.shell ??= new ShellSession(this.model, { timeout: this.options.timeout, isInteractive: true }));
    const [before, self] = [
      getCore(this.model).state,
      this.self && resolveObject(getCore(this.model).state, this.self),
    ];
    shell.runInput(input);
    this.model = shell.getModel();
    const after = getCore(this.model).state;
    if (self !== undefined && findCounterpart(before, self, after) === undefined) this.self = undefined;
    if (shell.hasErrors && !process.stdin.isTTY) setExitStatus('unusable');
  }

  private findNamedObject(name: string): ModelObject {
    return new ModelObject(getCore(this.model).state, resolveObject(getCore(this.model).state, name));
  }

  private resolveSelf(text: string): ModelObject {
    try {
      const { value } = this.model.evaluate(text, { self: this.self, timeout: this.options.timeout });
      if (value instanceof ModelObject) return value;
    } catch (error) {
      if (/->|\(/.test(text)) throw error;
      ignoreOclError(error);
    }
    return this.findNamedObject(text);
  }
}
