// The files as an editor sees them: open buffers hide the files on disk.
import { statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { host } from '#host';
import { globSync } from 'tinyglobby';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import { tryOrUndefined } from '../../../../metamodel/support/ocl-error.js';
import { expandInputs, type ClassifiedFile } from '../../../io/formats/resolve-inputs.js';
import { collectPackageProperty } from '../../../io/loading/ecore-catalog.js';
import { readSource, type Input } from '../../../io/loading/input-file.js';
import { normalizePath } from './document-paths.js';

export interface EditorBuffer {
  readonly text: string;
  /** The version number of `text`. It increases with each edit and is unique across all documents of the server. */
  readonly revision: number;
}

/**
 * For each path that the loader tried to read, the file's version at that time: its editor buffer's revision number, or
 * its modification time and size.
 */
export type FileRevisions = ReadonlyMap<string, string>;

const DEFINITION_GLOB = '*.{ecore,oclinecore,emf,uml,use,json,ocl}';
const SCRIPT_GLOB = '*.{soil,cmd}';
const SKIPPED_DIRECTORIES = '**/{node_modules,bin,target}/**';
const MAX_SEARCH_DEPTH = 12;

export class EditorFiles {
  private readonly pathsByGlob = new Map<string, string[]>();
  private readonly metamodelsByKey = new Map<string, string[]>();

  /** `roots` are the directories that the editor has open, and `buffers` its documents by path. */
  constructor(
    readonly roots: readonly string[],
    readonly buffers: ReadonlyMap<string, EditorBuffer>,
  ) {}

  /** Forgets the results of directory searches. */
  clearCaches(): void {
    this.pathsByGlob.clear();
    this.metamodelsByKey.clear();
  }

  /** Returns a copy of this `EditorFiles` in which `textsByPath` overrides the contents of those files. */
  replaceTexts(textsByPath: ReadonlyMap<string, string>): EditorFiles {
    const edited = [...textsByPath].map(([path, text]) => [path, { text, revision: -1 }] as const);
    return new EditorFiles(this.roots, new Map([...this.buffers, ...edited]));
  }

  toInput(path: string): Input {
    const buffer = this.buffers.get(path);
    return buffer ? { name: path, text: buffer.text } : path;
  }

  classifyFile(path: string): ClassifiedFile | undefined {
    return expandInputs([this.toInput(path)], [])[0];
  }

  readText(path: string): string | undefined {
    const file = this.classifyFile(path);
    return file && tryOrUndefined(() => readSource(file).text);
  }

  /** Returns a string that changes whenever the content at `path` does. */
  getRevision(path: string): string {
    const buffer = this.buffers.get(path);
    return buffer ? `buffer ${buffer.revision}` : this.getDiskRevision(path);
  }

  getDiskRevision(path: string): string {
    const stats = host.getStatus(host.toUri(path)) && statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.mtimeMs} ${stats.size}` : 'missing';
  }

  listChangedPaths(revisions: FileRevisions): string[] {
    return [...revisions.keys()].filter((path) => this.getRevision(path) !== revisions.get(path));
  }

  /** Lists the metamodels and OCL documents in the directory of `path`. */
  listSiblingDefinitions(path: string): string[] {
    return this.listFiles(dirname(path), DEFINITION_GLOB).filter((sibling) => sibling !== path);
  }

  /**
   * Lists the metamodels and OCL documents below the editor's workspace directories, and in the directory of `path`.
   */
  listWorkspaceDefinitions(path: string): string[] {
    return [...new Set([...this.listFilesBelowRoots(DEFINITION_GLOB), ...this.listSiblingDefinitions(path)])];
  }

  /** Lists the SOIL scripts below the editor's workspace directories, and in the directory of `path`. */
  listWorkspaceScripts(path: string): string[] {
    return [...this.listFilesBelowRoots(SCRIPT_GLOB), ...this.listFiles(dirname(path), SCRIPT_GLOB)];
  }

  /**
   * Returns the Ecore file nearest to `path` that declares a package whose nsURI or name (see `property`) is `value`.
   */
  findMetamodel(property: 'nsURI' | 'name', value: string, path: string): string | undefined {
    const hasPackage = (candidate: string): boolean => {
      const parseEcore = this.classifyFile(candidate)?.format.parseEcore;
      const text = parseEcore && this.readText(candidate);
      const tree = text?.includes(value) && tryOrUndefined(() => parseEcore!({ name: candidate, text }));
      return !!tree && collectPackageProperty(tree, property).includes(value);
    };
    const getDistance = (candidate: string): number => relative(dirname(path), candidate).split(sep).length;
    return getOrCompute(this.metamodelsByKey, `${property}\0${value}\0${dirname(path)}`, () =>
      this.listWorkspaceDefinitions(path)
        .filter(hasPackage)
        .sort((a, b) => getDistance(a) - getDistance(b)),
    )[0];
  }

  private listFilesBelowRoots(glob: string): string[] {
    return this.roots.flatMap((root) => this.listFiles(root, `**/${glob}`));
  }

  /** Lists the matches of `glob` in `directory`, without the JSON files that are not metamodels. */
  private listFiles(directory: string, glob: string): string[] {
    const options = { cwd: directory, ignore: SKIPPED_DIRECTORIES, deep: MAX_SEARCH_DEPTH, followSymbolicLinks: false };
    return getOrCompute(this.pathsByGlob, join(directory, glob), () =>
      globSync(glob, options)
        .map((entry) => normalizePath(join(directory, entry)))
        .filter((path) => !path.endsWith('.json') || this.classifyFile(path)?.format.parseEcore)
        .sort(),
    );
  }
}
