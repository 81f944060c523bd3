// Reads oclkit.config.json, and checks it against its published schema.
import { dirname, resolve } from 'node:path';
import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import schema from '../../../../config.schema.json' with { type: 'json' };
import { createProblem } from '../../../../metamodel/support/diagnostics.js';
import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import type { Source } from '../../../../metamodel/support/source.js';
import { formatSuggestion } from '../../../../metamodel/support/text-formatting.js';
import type { RuleLevel } from '../../../engine/validation/rule-levels.js';
import { parseJsonTree, readTextFile } from '../json-document.js';
import type { ModelOptions } from '../options.js';
import { findConfigPath, toRelativePath } from './config-path.js';
import { expandGlobs } from './globs.js';

/**
 * An entry of the configuration's `rules` setting, which turns off the constraints whose names match `pattern` or sets
 * their severity.
 */
export interface RuleSetting {
  readonly pattern: string;
  readonly level: RuleLevel;
  /** The location in the configuration file of this `rules` entry's `pattern`, which selects constraints by name. */
  readonly position: Omit<Problem, 'message'>;
}

/** A configuration. Its paths are relative to the working directory. */
export interface ProjectConfig extends Pick<ModelOptions, 'dialect' | 'map'> {
  readonly path: string;
  /** Expands `files` to paths of files and directories. Throws an `OclError` for a glob that matches no file. */
  listFiles(): string[];
  readonly baseline?: string;
  readonly rules: readonly RuleSetting[];
  readonly each?: boolean;
  readonly strict?: boolean;
}

/** The keywords of JSON Schema that config.schema.json uses. */
interface Schema {
  readonly type?: string;
  readonly enum?: readonly string[];
  readonly minLength?: number;
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
}

/** Loads the configuration that applies to `directory`, if there is one. Throws an `OclError` if it is invalid. */
export function findProjectConfig(directory: string): ProjectConfig | undefined {
  const path = findConfigPath(directory);
  return path === undefined ? undefined : readProjectConfig(toRelativePath('.', path));
}

/** Loads the configuration at `path`. Throws an `OclError` if it is invalid. */
export function readProjectConfig(path: string): ProjectConfig {
  const source = readTextFile(path);
  const root = parseJsonTree(source);
  const errors = collectSchemaErrors(source, root, schema, 'The configuration');
  if (errors.length > 0) throw new OclError(...errors);
  const { files = [], map = {}, dialect, baseline, each: validatesEach, strict } = getNodeValue(root);
  const directory = dirname(path);
  const resolvePath = (entry: string): string =>
    toRelativePath('.', resolve(directory, entry)) + (entry.endsWith('/') ? '/' : '');
  const rules = (findNodeAtLocation(root, ['rules'])?.children ?? []).map(({ children }): RuleSetting => {
    const [key, value] = children!;
    return { pattern: key.value, level: value.value, position: createNodeProblem(source, key, '') };
  });
  return {
    ...{ path, dialect, rules, each: validatesEach, strict },
    listFiles: () => expandGlobs(files, directory, path).map(resolvePath),
    map: Object.fromEntries(Object.entries<string>(map).map(([uri, target]) => [uri, resolvePath(target)])),
    baseline: baseline && resolvePath(baseline),
  };
}

function createNodeProblem(source: Source, { offset, length }: Node, message: string): Problem {
  return createProblem({ source, offset }, message, length);
}

/** Validates the JSON `node` against the schema `expected`. Each error message starts with `subject`. */
function collectSchemaErrors(source: Source, node: Node, expected: Schema, subject: string): Problem[] {
  const { type, enum: choices, minLength = 0, items, properties = {}, additionalProperties } = expected;
  const createError = (message: string): Problem[] => [createNodeProblem(source, node, `${subject} ${message}`)];
  if (choices && !choices.includes(node.value)) {
    const suggestion = node.type === 'string' ? formatSuggestion(node.value, choices) : '';
    return createError(`must be one of ${choices.map((choice) => `"${choice}"`).join(', ')}.${suggestion}`);
  }
  if (type && node.type !== type) return createError(`must be of type ${type}, not ${node.type}.`);
  if (node.type === 'string' && node.value.length < minLength) return createError('must not be empty.');
  const seenNames = new Set<string>();
  return (node.children ?? []).flatMap((child) => {
    if (items) return collectSchemaErrors(source, child, items, `An entry of ${subject}`);
    const [key, value] = child.children!;
    const name: string = key.value;
    if (seenNames.has(name)) return createNodeProblem(source, key, `The key '${name}' is repeated.`);
    seenNames.add(name);
    const valueSchema = Object.hasOwn(properties, name) ? properties[name] : additionalProperties;
    if (typeof valueSchema === 'object') return collectSchemaErrors(source, value, valueSchema, `'${name}'`);
    const hint =
      formatSuggestion(name, Object.keys(properties)) || ` The keys are ${Object.keys(properties).join(', ')}.`;
    return createNodeProblem(source, key, `There is no key '${name}'.${hint}`);
  });
}
