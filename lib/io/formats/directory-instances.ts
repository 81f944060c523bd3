// When an input is a directory, decides which of its files without a known model extension (such as `shop.library` or
// `data.xml`) are instances of the input metamodels.
import { collectErrors } from '../../../metamodel/support/ocl-error.js';
import { getLocalName } from '../../../xmi/xml/namespaces.js';
import { FileProbe } from '../loading/file-probe.js';
import { getExtension, type InputFile } from '../loading/input-file.js';

/** The properties of the input metamodels by which their instance files are recognized. */
export interface MetamodelTraits {
  readonly namespaces: ReadonlySet<string>;
  /**
   * The names and namespace prefixes of the metamodels' packages. EMF derives the extension of instance files from
   * them, as in `shop.library` for the package `library`.
   */
  readonly names: readonly string[];
}

export interface CandidateFile extends InputFile {
  /**
   * The XML namespace or nsURI of the file's first model object. Undefined if the file is malformed before that object.
   */
  readonly namespace?: string;
}

/** Common file extensions, which do not mark a file as an instance even if a package has the same name. */
const COMMON_EXTENSION =
  /^(|\.(xml|json|ya?ml|txt|md|log|csv|properties|html?|css|svg|sql|java|[jt]s|py|c|cpp|cs|h|go|sh))$/;

const HEAD_LENGTH = 4096;

function readHead(file: InputFile): string {
  const readFirstChunk = (): string => {
    const [chunk = ''] = file.readChunks();
    return chunk.slice(0, HEAD_LENGTH);
  };
  return collectErrors([], readFirstChunk) ?? '';
}

const getRootName = (file: InputFile): string => getLocalName(new FileProbe(file).firstElement?.name ?? '');

/** Whether `file` is well-formed up to a root element that declares an XMI version. */
export function isXmiDocument(file: CandidateFile): boolean {
  return Boolean(file.namespace) && /\sxmi:version\s*=/.test(readHead(file));
}

/** Whether the `xsi:schemaLocation` of `file` maps the namespace of its root to an .ecore file. */
function locatesMetamodel(file: CandidateFile): boolean {
  const words = /:schemaLocation\s*=\s*["']([^"']*)/.exec(readHead(file))?.[1].trim().split(/\s+/) ?? [];
  return words.some((word, index) => words[index - 1] === file.namespace && /\.ecore(#|$)/.test(word));
}

/** Whether the start of a JSON `file`, which may be malformed, names a class in one of `namespaces`. */
function mentionsJsonClass(file: CandidateFile, namespaces: ReadonlySet<string>): boolean {
  const uris = readHead(file).matchAll(/"(?:eClass"|ns"\s*:\s*\{\s*"[^"]*")\s*:\s*"([^"#]*)/g);
  return [...uris].some(([, uri]) => namespaces.has(uri));
}

/**
 * Returns the `candidates` that are instance files of the metamodels. Includes damaged ones, so that loading reports an
 * error for them: a file with the extension or root element name of an instance file is selected even if it is empty,
 * malformed or in an unknown namespace.
 */
export function selectInstances<File extends CandidateFile>(
  candidates: readonly File[],
  { namespaces, names }: MetamodelTraits,
): Set<File> {
  const intact = candidates.filter(
    (file) => file.namespace && (namespaces.has(file.namespace) || locatesMetamodel(file)),
  );
  const extensions = new Set([
    ...names.map((name) => `.${name.toLowerCase()}`),
    ...intact.map(({ name }) => getExtension(name)),
  ]);
  let rootNames: ReadonlySet<string> | undefined;
  const isDamagedInstance = (file: File): boolean => {
    const extension = getExtension(file.name);
    if (extensions.has(extension) && !COMMON_EXTENSION.test(extension)) return true;
    if (extension === '.json') return file.namespace === undefined && mentionsJsonClass(file, namespaces);
    if (file.namespace !== undefined)
      return extensions.has(extension) && (rootNames ??= new Set(intact.map(getRootName))).has(getRootName(file));
    const head = extension === '.xml' ? readHead(file) : '';
    return [...head.matchAll(/xmlns[^\s=]*\s*=\s*["']([^"']*)/g)].some(([, uri]) => namespaces.has(uri));
  };
  const instances = new Set(intact);
  for (const file of candidates) if (!instances.has(file) && isDamagedInstance(file)) instances.add(file);
  return instances;
}
