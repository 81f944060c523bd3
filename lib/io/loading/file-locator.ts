import { host } from '#host';
import { resolveUri } from '../../../metamodel/identity/uri.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { createDiskFile, createMemoryFile, type InputFile } from './input-file.js';

/**
 * Callbacks with which a text editor integration supplies unsaved file contents to the loader and learns of unresolved
 * references.
 */
export interface EditorHooks {
  /** Called before the file at `uri` is looked up. Returns the text that replaces it if the editor has it open. */
  readBuffer(uri: string): string | undefined;
  /**
   * Called when a loaded document refers to a URI (`reference`) for which no file is found, such as the nsURI of a
   * metamodel.
   */
  onMissingReference(reference: string): void;
}

const PLATFORM_URI = /^platform:\/(?:resource|plugin)\/(.*)/;

/** Returns the directories that contain `uri`, innermost first, each with a trailing slash. */
function listAncestorDirectories(uri: string): string[] {
  const directories: string[] = [];
  for (let end = uri.lastIndexOf('/'); end >= 'file://'.length; end = uri.lastIndexOf('/', end - 1))
    directories.push(uri.slice(0, end + 1));
  return directories;
}

/** Returns each suffix of `uri` that starts with a slash, longest first: `/a/b` and `/b` for the path `/a/b`. */
function listPathSuffixes(uri: string): string[] {
  return [...uri.matchAll(/\//g)].map(({ index }) => uri.slice(index));
}

/** Returns the part of a file URI that names a network share, such as `file://server/share/`, if it has one. */
function findNetworkShare(uri: string): string | undefined {
  return /^file:\/\/(?:\/\/+)?[^/]+\/[^/]*\/?/.exec(uri)?.[0].toLowerCase();
}

/**
 * Finds the files that URIs in models and imports refer to. It opens only regular files that are local or on the same
 * network share as one of the user's input files.
 */
export class FileLocator {
  private readonly files: Map<string, InputFile | undefined>;
  /** Pairs of a URI prefix and its replacement, sorted by descending prefix length. */
  private readonly uriMappings: [string, string][];
  private readonly inputShares: ReadonlySet<string | undefined>;
  private readonly projectParents = new Map<string, string[]>();
  private readonly missingProjectPaths = new Set<string>();
  private inputDirectories: ReadonlySet<string> | undefined;
  /**
   * The input file for each path suffix, such as `/model/a.ecore`, or `undefined` if several inputs share the suffix.
   */
  private inputsBySuffix: Map<string, InputFile | undefined> | undefined;

  constructor(
    private readonly inputFiles: readonly InputFile[],
    map: Readonly<Record<string, string>> = {},
    private readonly editor?: EditorHooks,
  ) {
    this.files = new Map(inputFiles.map((file) => [file.uri, file]));
    this.inputShares = new Set(inputFiles.flatMap(({ uri }) => findNetworkShare(uri) ?? []));
    this.uriMappings = Object.entries(map).sort(([a], [b]) => b.length - a.length);
  }

  /** Returns the file that `reference` points to, resolved against the document URI `base`. */
  locateFile(reference: string, base: string): InputFile | undefined {
    const file = this.resolveReference(reference, base);
    if (!file) this.editor?.onMissingReference(reference);
    return file;
  }

  private resolveReference(reference: string, base: string): InputFile | undefined {
    const uri = resolveUri(reference, base);
    const mappedUri = this.applyUriMapping(reference) ?? this.applyUriMapping(uri);
    if (mappedUri !== undefined) return this.findFile(mappedUri);
    const projectPath = PLATFORM_URI.exec(uri)?.[1];
    if (projectPath !== undefined)
      return this.findInProjectDirectory(projectPath, base) ?? this.findInputBySuffix(projectPath);
    const sameNameFile = host.lacksDirectories && uri.startsWith('file:') ? this.findInputBySuffix(uri) : undefined;
    return this.findFile(uri) ?? (sameNameFile?.uri === base ? undefined : sameNameFile);
  }

  /**
   * Returns the input file that shares the most trailing path segments with `path`, if there is exactly one and at
   * least the file name matches.
   */
  findInputBySuffix(path: string): InputFile | undefined {
    const inputsBySuffix = (this.inputsBySuffix ??= this.indexInputsBySuffix());
    const suffix = listPathSuffixes(resolveUri(`./${path}`, 'file:///')).find((key) => inputsBySuffix.has(key));
    return suffix === undefined ? undefined : inputsBySuffix.get(suffix);
  }

  /**
   * Lists the input files and every other URI looked up so far, each with its file or `undefined` if there is none. The
   * on-disk cache of loaded models uses the list to detect that a file has changed or appeared.
   */
  listLookups(): [uri: string, file: InputFile | undefined][] {
    // `missingProjectPaths` has the `<path>` of each unresolved `platform:/resource/<path>` URI. Creating `<path>`
    // under any ancestor directory of an input file would resolve the URI, so look up all those locations, which
    // records them in `this.files`.
    for (const path of this.missingProjectPaths)
      for (const directory of this.inputDirectories!) this.findFile(resolveUri(`./${path}`, directory));
    return [...this.files];
  }

  private applyUriMapping(uri: string): string | undefined {
    const isPrefix = (prefix: string): boolean => uri === prefix || uri.startsWith(prefix.replace(/\/?$/, '/'));
    const [prefix, path] = this.uriMappings.find(([candidate]) => isPrefix(candidate)) ?? [];
    if (prefix === undefined) return undefined;
    const rest = uri.slice(prefix.length).replace(/^\//, '');
    return rest === '' ? host.toUri(path!) : resolveUri(`./${rest}`, host.toUri(path!).replace(/\/?$/, '/'));
  }

  private indexInputsBySuffix(): Map<string, InputFile | undefined> {
    const index = new Map<string, InputFile | undefined>();
    for (const file of this.inputFiles)
      for (const suffix of listPathSuffixes(file.uri)) index.set(suffix, index.has(suffix) ? undefined : file);
    return index;
  }

  /**
   * Finds the file for `platform:/resource/<path>`, where `path` starts with an Eclipse project name. Tries `path`
   * relative to each ancestor directory of the referring document `base`, and then to each ancestor directory of the
   * input files.
   */
  private findInProjectDirectory(path: string, base: string): InputFile | undefined {
    const [project] = path.split('/');
    const parents = getOrCompute(this.projectParents, project, () => this.findProjectParents(project));
    for (const directories of [listAncestorDirectories(base), parents]) {
      for (const directory of directories) {
        const file = this.findFile(resolveUri(`./${path}`, directory));
        if (file) return file;
      }
    }
    this.missingProjectPaths.add(path);
    return undefined;
  }

  /** Returns the ancestor directories of the inputs that have an entry called `project`. */
  private findProjectParents(project: string): string[] {
    const directories = (this.inputDirectories ??= new Set(
      this.inputFiles.flatMap(({ uri }) => listAncestorDirectories(uri)),
    ));
    return [...directories].filter((directory) => {
      const uri = resolveUri(`./${project}`, directory);
      return directories.has(`${uri}/`) || this.files.get(uri) || (this.canOpen(uri) && host.getStatus(uri));
    });
  }

  /**
   * Whether `uri` is local or on the same network share as an input file. On Windows, accessing a share connects to its
   * server, so a reference in a model must not be able to name an arbitrary one.
   */
  private canOpen(uri: string): boolean {
    const isLocal = uri.startsWith('file:///') && !uri.startsWith('file:////');
    return isLocal || this.inputShares.has(findNetworkShare(uri));
  }

  /**
   * Returns the file at `uri`: an input file, or else the text open in the editor, or else a non-empty regular file
   * that `canOpen` allows.
   */
  findFile(uri: string): InputFile | undefined {
    const bufferText =
      this.editor && !this.files.has(uri) && this.canOpen(uri) ? this.editor.readBuffer(uri) : undefined;
    if (bufferText !== undefined) this.files.set(uri, createMemoryFile(host.toPath(uri), bufferText));
    if (!this.files.has(uri)) {
      const status = this.canOpen(uri) ? host.getStatus(uri) : undefined;
      // Files of size 0 are treated as missing, because files in /proc report that size and reading some of them never
      // terminates.
      this.files.set(
        uri,
        status?.kind === 'file' && status.size > 0 ? createDiskFile(host.toPath(uri), uri, status.size) : undefined,
      );
    }
    return this.files.get(uri);
  }
}
