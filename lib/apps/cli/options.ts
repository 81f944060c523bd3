// The options and help text that several commands share.
import { InvalidArgumentError, Option, type Command } from 'commander';

/** The options that `addModelOptions` defines. */
export interface ModelOptions {
  readonly dialect?: 'standard' | 'use' | 'classic';
  readonly map?: Readonly<Record<string, string>>;
  readonly cache?: string;
}

export function addModelOptions(command: Command): Command {
  const dialect = new Option(
    '--dialect <name>',
    "the OCL to follow: OCL 2.4, that of USE, or that of Eclipse's Classic evaluator (default: as the metamodel declares)",
  );
  return command
    .addOption(dialect.choices(['standard', 'use', 'classic']))
    .addOption(createMapOption())
    .option('--cache <directory>', 'keep loaded instances there, to load them faster the next time');
}

export function createMapOption(): Option {
  return new Option(
    '--map <uri=path>',
    'read a URI, and those below it, from a file or directory; may be repeated',
  ).argParser(addMapping);
}

/** Creates `--format`, with `text`, `json` and `extraFormats`. */
export function createFormatOption(...extraFormats: string[]): Option {
  return new Option('--format <format>', 'how to print the result')
    .choices(['text', 'json', ...extraFormats])
    .default('text');
}

export function createOutputOption(description = 'write the report to a file'): Option {
  return new Option('-o, --output <file>', description);
}

/** Creates `--timeout`, which takes seconds and is parsed to milliseconds. */
export function createTimeoutOption(description: string): Option {
  return new Option('--timeout <seconds>', description).argParser((text) => {
    if (!/^\d*\.?\d+$/.test(text) || Number(text) === 0) throw new InvalidArgumentError('Give a number above 0.');
    return Math.ceil(Number(text) * 1000);
  });
}

/** Parses the value of an option that is a count. */
export function parseNonNegativeInteger(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number, 0 or more.');
  return Number(text);
}

/** Accumulates the values of a repeatable option. */
export function appendValue(value: string, previous: readonly string[] = []): string[] {
  return [...previous, value];
}

/** Formats examples for `addHelpText('after', …)`. Each call is given without the leading `oclkit`. */
export function formatExamples(...calls: string[]): string {
  return `\nExamples:\n${calls.map((call) => `  oclkit ${call}`).join('\n')}`;
}

function addMapping(text: string, previous: ModelOptions['map']): ModelOptions['map'] {
  const [, uri, path] = /^(.+)=(.+)$/.exec(text) ?? [];
  if (!uri) throw new InvalidArgumentError('Write it as URI=PATH.');
  return { ...previous, [uri]: path };
}

export function createPreOption(description = 'an instance file of the earlier state; may be repeated'): Option {
  return new Option('--pre <file>', description).argParser(appendValue);
}

/** Parses one `--scope NAME=RANGE`, and adds it to the `previous` entries. */
export function addScope(text: string, previous: Readonly<Record<string, string>> | undefined): Record<string, string> {
  const [, name, range] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=RANGE, as in Person=3..6.');
  return { ...previous, [name.trim()]: range };
}
