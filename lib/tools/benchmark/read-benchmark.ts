import { host } from '#host';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import { collectErrors, OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../metamodel/support/source.js';
import { formatSuggestion } from '../../../metamodel/support/text-formatting.js';
import { createDiskFile, readSource } from '../../io/loading/input-file.js';
import type { Case, CaseConfig, Part } from './cases.js';
import { CASE_KEYS, readTask } from './read-task.js';
import { expandTables } from './tables.js';
import { YamlEntry } from './yaml-entry.js';

const PART_FILE = /^([^.].*)\.ya?ml$/i;

const getPathPrefix = (directory: string): string => (directory === '.' ? '' : directory.replace(/[/\\]*$/, '/'));

function throwDirectoryError(directory: string, message: string): never {
  throw new OclError({ file: directory, message });
}

/**
 * Returns the path of each .yaml file in `directory`, keyed by its name without the extension (the name of that part of
 * the benchmark).
 */
function findPartFiles(directory: string): Map<string, string> {
  if (host.getStatus(host.toUri(directory))?.kind !== 'directory')
    throwDirectoryError(directory, 'There is no such directory.');
  const files = new Map<string, string>();
  for (const file of host
    .listDirectory(host.toUri(directory))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))) {
    const name = PART_FILE.exec(file)?.[1];
    if (name && files.has(name)) throwDirectoryError(directory, `Two files hold the part '${name}'.`);
    if (name) files.set(name, getPathPrefix(directory) + file);
  }
  return files.size > 0 ? files : throwDirectoryError(directory, 'The directory holds no .yaml file with cases.');
}

/**
 * Lists every .yaml file of the benchmark in `directory`, and the model files that its cases load. If `selectedParts`
 * names some .yaml files, only their model files are listed.
 */
export function listBenchmarkFiles(directory: string, selectedParts?: readonly string[]): string[] {
  const configs = readBenchmark(directory, selectedParts).flatMap(({ cases }) => cases.map(({ config }) => config));
  return [
    ...new Set([...findPartFiles(directory).values(), ...configs.flatMap(({ files, pre = [] }) => [...files, ...pre])]),
  ];
}

/**
 * Parses the .yaml files in `directory` that `selectedParts` names (without extension), or all if it is empty. Throws
 * one `OclError` that lists every malformed case.
 */
export function readBenchmark(directory: string, selectedParts: readonly string[] = []): Part[] {
  const [files, prefix] = [findPartFiles(directory), getPathPrefix(directory)];
  const absent = selectedParts.find((name) => !files.has(name));
  if (absent !== undefined)
    throwDirectoryError(directory, `There is no part '${absent}'.${formatSuggestion(absent, files.keys())}`);

  const errors: Problem[] = [];
  const parts = [...files]
    .filter(([name]) => selectedParts.length === 0 || selectedParts.includes(name))
    .flatMap(([name, path]) => collectErrors(errors, () => readPart(name, readFileSource(path), prefix, errors)) ?? []);
  if (errors.length > 0) throw new OclError(...errors);
  return parts;
}

export function readFileSource(path: string): Source {
  const uri = host.toUri(path);
  const status = host.getStatus(uri);
  if (status?.kind !== 'file') throw new OclError({ file: path, message: 'There is no such file.' });
  return readSource(createDiskFile(path, uri, status.size));
}

function readPart(name: string, source: Source, prefix: string, errors: Problem[]): Part {
  const root = YamlEntry.parseSource(source);
  const fields = root.getFields(['title', 'files', 'dialect', 'tables', 'cases']);
  const tables = fields.get('tables')?.getFields() ?? new Map<string, YamlEntry>();
  const defaults = readCaseConfig(fields, prefix, { files: [] });
  const entries = fields.get('cases')?.getItems() ?? [];
  if (entries.length === 0) root.throwError("A part needs a list of 'cases'.");

  const cases = new Map<string, Case>();
  const addCases = (entry: YamlEntry): void => {
    const choice = entry.getFields(CASE_KEYS).get('for');
    for (const caseEntry of choice ? expandTables(choice, tables).map((row) => entry.withRow(row)) : [entry]) {
      const benchmarkCase = readCase(caseEntry, prefix, defaults);
      if (cases.has(benchmarkCase.name))
        throw new OclError(createProblem(benchmarkCase.location, `Two cases are named '${benchmarkCase.name}'.`));
      cases.set(benchmarkCase.name, benchmarkCase);
    }
  };
  for (const entry of entries) collectErrors(errors, () => addCases(entry));
  return { name, title: fields.get('title')?.getText(), cases: [...cases.values()] };
}

function readCase(entry: YamlEntry, prefix: string, defaults: CaseConfig): Case {
  const fields = entry.getFields();
  const timed = fields.get('timed')?.getChoice('true', 'false') === 'true';
  const task = readTask(entry, timed);
  const name = fields.get('name')?.getText() ?? task.text.replace(/\s+/g, ' ');
  return { name, location: entry.location, config: readCaseConfig(fields, prefix, defaults), task, timed };
}

function readCaseConfig(fields: ReadonlyMap<string, YamlEntry>, prefix: string, defaults: CaseConfig): CaseConfig {
  const resolvePath = (entry: YamlEntry): string => {
    const path = /^([/\\]|[a-z]:)/i.test(entry.getText()) ? entry.getText() : prefix + entry.getText();
    return host.getStatus(host.toUri(path)) ? path : entry.throwError(`There is no file '${path}'.`);
  };
  return {
    files: fields.get('files')?.getItems().map(resolvePath) ?? defaults.files,
    pre: fields.get('pre')?.getItems().map(resolvePath),
    dialect: fields.get('dialect')?.getChoice('standard', 'use', 'classic') ?? defaults.dialect,
  };
}
