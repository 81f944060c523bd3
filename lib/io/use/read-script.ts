// Splits a script into commands as USE's shell does: one per line, or one multi-line command between `\` and `.`.
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { collectErrors, OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import type { OclText, Source } from '../../../metamodel/support/source.js';
import { parseAll } from '../../ocl/syntax/combinators.js';
import { removeModelQualifiers, replaceWithSpaces } from './common-grammar.js';
import { statements } from './script-grammar.js';
import type { Command } from './script-syntax.js';
import { parseSimpleCommand } from './simple-commands.js';

const ENTRY = /^([ \t]*\\[ \t]*)$([^]*?)(?:^[ \t]*\.[ \t]*$|(?![^]))|^.+/gm;

/**
 * Commands of USE's shell that only print information or change its settings. They do not affect the objects, so they
 * are ignored.
 */
const IGNORED_COMMAND = /^(info|help|step|echo|delay|coverage)\b/;
const OPEN_COMMAND = /^(?:open|read|readq)\s+(?:-q\s+)?["']?(.+?)["']?\s*$/;

/** Yields the commands of `source` in order, and appends syntax errors to `errors`. */
export function* parseCommands(source: Source, errors: Problem[]): Generator<Command> {
  for (const { 0: line, 1: opening = '', 2: lines, index } of removeModelQualifiers(
    replaceWithSpaces(source.text),
  ).matchAll(ENTRY)) {
    const entry = lines ?? line;
    const [prefix, marker] = /^\s*(!+|\?+|:|)/.exec(entry)!;
    const start = index + opening.length + prefix.length;
    const text: OclText = {
      text: entry.slice(prefix.length),
      getLocation: (offset) => ({ source, offset: start + offset }),
    };
    const command = collectErrors(errors, () => parseCommand(marker, text));
    if (command) yield command;
  }
}

/**
 * Parses one script command. `marker` is the prefix that was removed from `text`: `!` for a statement, `?` or `:` for a
 * query, or the empty string for a shell command such as `check`.
 */
function parseCommand(marker: string, text: OclText): Command | undefined {
  if (marker.startsWith('!')) {
    const statement = parseSimpleCommand(text.text) ?? parseAll(statements, text, { slashComments: true });
    return { kind: 'statement', text, statement };
  }
  if (marker) return { kind: 'query', text };
  if (text.text === '' || IGNORED_COMMAND.test(text.text)) return undefined;
  const path = OPEN_COMMAND.exec(text.text)?.[1];
  if (path !== undefined) return { kind: 'open', text, path };
  const [word] = text.text.split(/\s/, 1);
  if (word === 'check' || word === 'reset' || word === 'undo' || word === 'redo') return { kind: word, text };
  if (word === 'quit' || word === 'exit' || word === 'q') return { kind: 'quit', text };
  throw new OclError(createProblem(text.getLocation(0), describeUnsupportedCommand(word)));
}

function describeUnsupportedCommand(word: string): string {
  if (word === 'gen') return "ASSL ('gen') is not supported. To search for a valid state, use 'oclkit find'.";
  if (word === 'constraints') return "'constraints' is not supported. Name an .ocl file with the rules instead.";
  return "A command starts with '!'. Put one of several lines between a line with '\\' and a line with '.'.";
}

/** Lists the paths of the scripts and models that `source` opens. */
export function listOpenedPaths({ text }: Source): string[] {
  const lines = /^[ \t]*(open|read)/m.test(text) ? replaceWithSpaces(text).split(/[\r\n]/) : [];
  return lines.flatMap((line) => OPEN_COMMAND.exec(line.trim())?.[1] ?? []);
}
