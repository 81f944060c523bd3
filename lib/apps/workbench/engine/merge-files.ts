// Computes the files of the workbench's project after the user adds or removes files.
import type { Problem } from '../../../../metamodel/support/ocl-error.js';
import { hasModelExtension, XMI_FORMAT } from '../../../io/formats/registry.js';
import { classifyInputs } from '../../../io/formats/resolve-inputs.js';
import { getBaseName, type Project, type ProjectChange, type ProjectFile } from '../project.js';
import { mountProject } from './memory-host.js';

export interface MergedFiles {
  readonly files: readonly ProjectFile[];
  /** The names of the files that are new or have new content. */
  readonly newNames: ReadonlySet<string>;
  /** The names of the project's existing files that the user has just removed, or replaced by adding another file. */
  readonly outdatedNames: ReadonlySet<string>;
  /** One error for each file or directory that was left out because it has no model. */
  readonly errors: readonly Problem[];
  readonly warnings: readonly Problem[];
}

async function hasSameContent(first: ProjectFile, second: ProjectFile): Promise<boolean> {
  if (first.content.size !== second.content.size) return false;
  const readBytes = async ({ content }: ProjectFile): Promise<Uint8Array> =>
    new Uint8Array(await content.arrayBuffer());
  const [firstBytes, secondBytes] = [await readBytes(first), await readBytes(second)];
  return firstBytes.every((byte, index) => byte === secondBytes[index]);
}

/**
 * Returns the file among `files` that `added` replaces: the one with the same path. Failing that, it is the only file
 * with the same base name, provided that either `added` has no known directory, or that file has no known directory and
 * the same content as `added`.
 */
async function findReplacedFile(files: readonly ProjectFile[], added: ProjectFile): Promise<ProjectFile | undefined> {
  const sameNameFiles = files.filter(({ name }) => getBaseName(name) === getBaseName(added.name));
  const samePathFile = sameNameFiles.find(({ name }) => name === added.name);
  if (samePathFile || sameNameFiles.length !== 1) return samePathFile;
  const [file] = sameNameFiles;
  return added.lacksDirectory || (file.lacksDirectory && (await hasSameContent(file, added))) ? file : undefined;
}

/**
 * Computes the files of `project` after `change`. To detect their formats it writes them to the in-memory file system,
 * so the caller must restore that with `mountProject` afterwards.
 */
export async function mergeFiles(project: Project, change: ProjectChange): Promise<MergedFiles> {
  const { addedFiles = [], directories = [], removedName } = change;
  const replaceableFiles = new Set(project.files);
  const files = new Map(project.files.map((file) => [file.name, file]));
  const [newNames, outdatedNames] = [new Set<string>(), new Set(removedName === undefined ? [] : [removedName])];
  const warnings: Problem[] = [];
  for (const name of outdatedNames) files.delete(name);
  for (const added of addedFiles) {
    const replaced = await findReplacedFile([...replaceableFiles], added);
    let file = replaced && added.lacksDirectory ? { ...replaced, url: added.url, content: added.content } : added;
    if (replaced) {
      replaceableFiles.delete(replaced);
      if (file.name !== replaced.name) files.delete(replaced.name);
      else if (await hasSameContent(replaced, file)) continue;
      outdatedNames.add(replaced.name);
      warnings.push({ file: file.name, message: `This file has replaced the open ${replaced.name}.` });
    } else if (files.has(file.name)) {
      for (let count = 2; files.has(file.name); count++) file = { ...added, name: `${count}/${added.name}` };
      warnings.push({ message: `Several files are named ${added.name}, so one is listed as ${file.name}.` });
    }
    files.set(file.name, file);
    newNames.add(file.name);
  }
  await mountProject({ ...project, files: [...files.values()] });
  const errors: Problem[] = [];
  const isInDirectory = (name: string): boolean => directories.some((directory) => name.startsWith(`${directory}/`));
  const namedFiles = [...files.values()].filter(({ name, referenced }) => !referenced && !isInDirectory(name));
  const modelNames = new Set<string>();
  for (const { name, format, namespace } of classifyInputs(
    [...namedFiles.map((file) => file.name), ...directories],
    errors,
  )) {
    // A file of unknown format is classified as XMI, so accept an XMI file as a model only with further evidence, such
    // as an XML namespace or a model file extension.
    if (format !== XMI_FORMAT || namespace || hasModelExtension(name) || isInDirectory(name)) modelNames.add(name);
    else if (newNames.has(name))
      errors.push({ file: name, message: 'This is not a model file, so it was not opened.' });
  }
  for (const name of newNames) {
    // Remove the new files that are not models, unless a model references them. Also keep one that replaces a project
    // file (`outdatedNames`), so that loading reports why the new content is invalid.
    if (modelNames.has(name) || files.get(name)!.referenced || outdatedNames.has(name)) continue;
    files.delete(name);
    newNames.delete(name);
  }
  return { files: [...files.values()], newNames, outdatedNames, errors, warnings };
}
