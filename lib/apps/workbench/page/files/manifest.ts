// Reads `model.json`, and fetches the files that a manifest lists.
import { OclError } from '../../../../../metamodel/support/ocl-error.js';
import { createProjectState, type Manifest, type Project, type ProjectFile } from '../../project.js';
import { changeProject } from './project-changes.js';

const MANIFEST_NAME = 'model.json';

async function fetchContent(url: string, name: string): Promise<Blob> {
  const response = await fetch(url, { cache: 'no-cache' }).catch(() => undefined);
  if (!response?.ok) throw new Error(`${name} could not be fetched from ${url} on the server of this page.`);
  return response.blob();
}

export async function fetchFile(file: Omit<ProjectFile, 'content'> & { url: string }): Promise<ProjectFile> {
  return { ...file, content: await fetchContent(file.url, file.name) };
}

export async function openManifest({ files, ...settings }: Manifest & Pick<Project, 'property'>): Promise<void> {
  if (files.length === 0) return;
  const lacksDirectory = settings.folder === undefined;
  const projectFiles = await Promise.all(files.map((file) => fetchFile({ ...file, lacksDirectory })));
  await changeProject({}, createProjectState({ ...settings, files: projectFiles }));
}

export async function fetchManifest(): Promise<Manifest> {
  const text = await (await fetchContent(MANIFEST_NAME, MANIFEST_NAME)).text();
  let manifest: unknown;
  try {
    manifest = JSON.parse(text);
  } catch (error) {
    throwManifestError(`This is not valid JSON. ${(error as Error).message}`);
  }
  assertManifest(manifest);
  return manifest;
}

function throwManifestError(message: string): never {
  throw new OclError({ file: MANIFEST_NAME, message });
}

function assertValue(isValid: boolean, path: string, expected: string, value: unknown): asserts isValid {
  if (isValid) return;
  const actual = value === undefined ? 'is missing' : `is ${JSON.stringify(value).slice(0, 60)}`;
  throwManifestError(`${path ? `'${path}'` : 'The top-level value'} must be ${expected}, but ${actual}.`);
}

/** Returns `value`, which must be an object. If `keys` is given, it must have no other keys. */
function readObject(value: unknown, path: string, keys?: readonly string[]): Record<string, unknown> {
  assertValue(typeof value === 'object' && value !== null && !Array.isArray(value), path, 'an object', value);
  const unknownKey = keys && Object.keys(value).find((key) => !keys.includes(key));
  if (unknownKey !== undefined)
    throwManifestError(
      `The key '${path && `${path}.`}${unknownKey}' is unknown. The keys here are ${keys!.join(', ')}.`,
    );
  return value as Record<string, unknown>;
}

function readArray(value: unknown, path: string): unknown[] {
  assertValue(Array.isArray(value), path, 'an array', value);
  return value;
}

function assertChoice(value: unknown, path: string, choices: readonly unknown[]): void {
  assertValue(choices.includes(value), path, `one of ${choices.join(', ')}`, value);
}

function assertString(value: unknown, path: string): asserts value is string {
  assertValue(typeof value === 'string' && value !== '', path, 'a non-empty string', value);
}

function assertManifest(manifest: unknown): asserts manifest is Manifest {
  const {
    files,
    folder: baseUri,
    property,
    options = {},
  } = readObject(manifest, '', ['files', 'folder', 'options', 'property']);
  const names = new Set<string>();
  for (const [index, file] of readArray(files, 'files').entries()) {
    const path = `files[${index}]`;
    const { name, url, referenced = false } = readObject(file, path, ['name', 'url', 'referenced']);
    assertString(name, `${path}.name`);
    assertValue(names.size < names.add(name).size, `${path}.name`, 'unique', name);
    assertString(url, `${path}.url`);
    assertValue(typeof referenced === 'boolean', `${path}.referenced`, 'true or false', referenced);
  }
  const isDirectoryUri = typeof baseUri === 'string' && /^file:\/\/.*\/$/.test(baseUri);
  assertValue(baseUri === undefined || isDirectoryUri, 'folder', "a file: URI that ends with '/'", baseUri);
  if (property !== undefined) assertString(property, 'property');
  const {
    dialect = 'standard',
    map = {},
    ruleLevels = {},
  } = readObject(options, 'options', ['dialect', 'map', 'ruleLevels']);
  assertChoice(dialect, 'options.dialect', ['standard', 'use', 'classic']);
  for (const [uri, path] of Object.entries(readObject(map, 'options.map'))) assertString(path, `options.map.${uri}`);
  assertRuleLevels(ruleLevels, 'options.ruleLevels');
}

function assertRuleLevels(ruleLevels: unknown, path: string): void {
  const { rules = [], only = [] } = readObject(ruleLevels, path, ['rules', 'only']);
  for (const [index, rule] of readArray(rules, `${path}.rules`).entries()) {
    const rulePath = `${path}.rules[${index}]`;
    const { pattern, level } = readObject(rule, rulePath, ['pattern', 'level']);
    assertString(pattern, `${rulePath}.pattern`);
    assertChoice(level, `${rulePath}.level`, ['error', 'warning', 'info', 'off']);
  }
  readArray(only, `${path}.only`).forEach((pattern, index) => assertString(pattern, `${path}.only[${index}]`));
}
