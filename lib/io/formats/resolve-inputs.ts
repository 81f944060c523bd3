// Resolves the user's inputs (paths, directories and in-memory texts) to files of known formats.
import { host } from '#host';
import { encodePath } from '../../../metamodel/identity/uri.js';
import { Metamodel } from '../../../metamodel/metamodel.js';
import { collectErrors, OclError, type Problem } from '../../../metamodel/support/ocl-error.js';
import { collectPackageProperty, EcoreCatalog } from '../loading/ecore-catalog.js';
import { SKIPPED_ENTRY } from '../loading/host.js';
import {
  createDiskFile,
  createMemoryFile,
  getExtension,
  readSource,
  type Input,
  type InputFile,
} from '../loading/input-file.js';
import { isXmiDocument, selectInstances, type MetamodelTraits } from './directory-instances.js';
import { detectFormat, hasModelExtension, XMI_FORMAT, type DetectedFormat } from './registry.js';

export interface ClassifiedFile extends InputFile, DetectedFormat {
  /**
   * True for a file that was found in an input directory and whose extension does not mark it as a model file. It is
   * loaded only if `selectInstances` or `isXmiDocument` recognizes it as an instance file.
   */
  readonly tentative: boolean;
  /** The input directory under which the file was found. */
  readonly directory?: string;
}

const NO_MODEL_FILES = 'The directory holds no model files.';

function classifyFile(file: InputFile, tentative = false): ClassifiedFile {
  return { ...file, ...detectFormat(file), tentative };
}

/** Whether the file is a Windows Enhanced Metafile image, which shares its extension with Emfatic. */
function isEnhancedMetafile(uri: string): boolean {
  const [firstChunk] = host.readChunks(uri);
  return firstChunk?.[0] === 1 && String.fromCharCode(...firstChunk.subarray(40, 44)) === ' EMF';
}

function collectDirectoryFiles(path: string, uri: string): ClassifiedFile[] {
  return host
    .listDirectory(uri)
    .filter((entry) => !SKIPPED_ENTRY.test(entry))
    .sort()
    .flatMap((entry) => {
      const [name, entryUri] = [path + entry, uri + encodePath(entry)];
      const status = host.getStatus(entryUri);
      if (status?.kind === 'directory') return collectDirectoryFiles(`${name}/`, `${entryUri}/`);
      // A .cmd file in a directory is skipped, because it is usually a Windows batch file.
      if (status?.kind !== 'file' || getExtension(entry) === '.cmd') return [];
      if (getExtension(entry) === '.emf' && isEnhancedMetafile(entryUri)) return [];
      const file = classifyFile(createDiskFile(name, entryUri, status.size), !hasModelExtension(entry));
      return getExtension(entry) === '.json' && file.format.parseEcore ? { ...file, tentative: false } : file;
    });
}

function expandInput(input: Input): ClassifiedFile[] {
  if (typeof input !== 'string') return [classifyFile(createMemoryFile(input.name, input.text))];
  const uri = host.toUri(input);
  const status = host.getStatus(uri);
  const createError = (message: string): OclError => new OclError({ file: input, message });
  if (!status) throw createError('There is no such file.');
  if (status.kind === 'device') throw createError('This is a device, not a file.');
  const file = createDiskFile(input, uri, status.size);
  if (status.kind === 'file') return [classifyFile(file)];
  if (status.kind === 'pipe') return [classifyFile(createMemoryFile(input, readSource(file).text))];
  let files: ClassifiedFile[];
  try {
    files = collectDirectoryFiles(input === '.' ? '' : input.replace(/\/*$/, '/'), uri.replace(/\/?$/, '/'));
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
    throw createError(`The directory cannot be read: ${error.message}`);
  }
  if (files.length === 0) throw createError(NO_MODEL_FILES);
  return files.map((entry) => ({ ...entry, directory: input }));
}

/** Returns the files of `inputs` without duplicates. An in-memory text replaces the file with the same URI. */
export function expandInputs(inputs: readonly Input[], errors: Problem[]): ClassifiedFile[] {
  const byUri = new Map<string, ClassifiedFile>();
  for (const input of inputs) {
    for (const file of collectErrors(errors, () => expandInput(input)) ?? []) {
      if (typeof input !== 'string' || byUri.get(file.uri)?.tentative !== false) byUri.set(file.uri, file);
    }
  }
  return [...byUri.values()];
}

/**
 * Creates an empty `EcoreCatalog`, the store of a workspace's Ecore metamodels, that can parse every metamodel format
 * in `FORMATS` that has `parseEcore`.
 */
export function createEcoreCatalog(): EcoreCatalog {
  return new EcoreCatalog(new Metamodel(), (file) => detectFormat(file).format.parseEcore);
}

/**
 * Resolves `inputs` to files and determines their formats. A file whose namespace belongs to an Ecore metamodel in
 * `inputs` or `previousFiles` is treated as an instance file. Files found in a directory are dropped if they neither
 * have a model extension nor are instance files.
 */
export function classifyInputs(
  inputs: readonly Input[],
  errors: Problem[],
  catalog: EcoreCatalog = createEcoreCatalog(),
  previousFiles: readonly ClassifiedFile[] = [],
): ClassifiedFile[] {
  const files = expandInputs(inputs, errors);
  const traits = collectMetamodelTraits([...previousFiles, ...files], catalog);
  const candidates = files.filter(({ tentative, format }) => tentative && !format.parseEcore);
  const instances = selectInstances(candidates, traits);
  const isSelected = (file: ClassifiedFile): boolean => !file.tentative || instances.has(file);
  const selectedDirectories = new Set(files.filter(isSelected).map(({ directory }) => directory));
  for (const directory of new Set(files.map((file) => file.directory))) {
    if (selectedDirectories.has(directory)) continue;
    // No file in this input directory has a model extension or matches an input metamodel, so fall back to all its XMI
    // documents. Their metamodel may come from an OCL import or a URI mapping, or be missing.
    const documents = candidates.filter((file) => file.directory === directory && isXmiDocument(file));
    for (const file of documents) instances.add(file);
    if (documents.length === 0) errors.push({ file: directory, message: NO_MODEL_FILES });
  }
  // If UML.ecore is loaded, a .uml file is an ordinary instance of that metamodel.
  const isInstance = ({ format, namespace = '' }: ClassifiedFile): boolean =>
    !format.parseEcore && traits.namespaces.has(namespace);
  return files.filter(isSelected).map((file) => (isInstance(file) ? { ...file, format: XMI_FORMAT } : file));
}

function collectMetamodelTraits(files: readonly ClassifiedFile[], catalog: EcoreCatalog): MetamodelTraits {
  const trees = files
    .filter(({ format, tentative }) => format.parseEcore && !tentative)
    .flatMap((file) => collectErrors([], () => catalog.getXmlTree(file)) ?? []);
  const collectValues = (property: string): string[] => trees.flatMap((tree) => collectPackageProperty(tree, property));
  return {
    namespaces: new Set(collectValues('nsURI').flatMap((uri) => [uri, uri.replace(/-XMI$/, '')])),
    names: [...collectValues('name'), ...collectValues('nsPrefix')],
  };
}
