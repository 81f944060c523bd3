// Decides, from the command line and the configuration, which files are loaded with a document.
import { dirname } from 'node:path';
import { OclError, type Problem } from '../../../../metamodel/support/ocl-error.js';
import type { Format } from '../../../io/formats/format.js';
import { classifyInputs } from '../../../io/formats/resolve-inputs.js';
import { findConfigPath, toRelativePath } from '../config/config-path.js';
import { readProjectConfig, type ProjectConfig } from '../config/project-config.js';
import type { PluginOptions } from '../import-plugins.js';
import type { ModelOptions } from '../options.js';
import type { ProjectCheckOptions } from '../validate-model.js';
import { normalizePath } from './document-paths.js';
import type { EditorFiles } from './editor-files.js';

/** The command-line arguments and options of `oclkit lsp`. */
export interface ServerSettings extends ModelOptions, PluginOptions {
  /** The paths of additional files to load with every document. */
  readonly files: readonly string[];
  /** The path of the configuration file to use for every document, or false to use none. */
  readonly config?: string | false;
}

/** The files and options of one load. It is plain data, so that it can be sent to a worker. */
export interface LoadRequest {
  /** The path of the document, or of the configuration file if the request is for a whole project. */
  readonly path: string;
  readonly files: readonly string[];
  readonly options: ModelOptions & ProjectCheckOptions & PluginOptions;
}

interface Project {
  readonly path: string;
  readonly revision: string;
  /** The parsed configuration file. Undefined if reading it failed, in which case `errors` has the reasons. */
  readonly config?: ProjectConfig;
  readonly rolesByPath: ReadonlyMap<string, Format['role']>;
  readonly errors: readonly Problem[];
}

export class Projects {
  private readonly projectsByPath = new Map<string, Project>();

  constructor(
    private readonly settings: ServerSettings,
    private readonly files: EditorFiles,
  ) {}

  clearCaches(): void {
    this.projectsByPath.clear();
  }

  /** Returns the project whose configuration applies to the files in `directory`. */
  findProject(directory: string): Project | undefined {
    const configPath = this.settings.config ?? findConfigPath(directory);
    if (!configPath) return undefined;
    const path = normalizePath(configPath);
    // The configuration is always read from disk, so detect changes by the saved file, not by its editor buffer.
    const revision = this.files.getDiskRevision(path);
    if (this.projectsByPath.get(path)?.revision !== revision)
      this.projectsByPath.set(path, readProject(path, revision));
    return this.projectsByPath.get(path);
  }

  /**
   * Returns what the file at `path` contains (`metamodel`, `instance`, `mixed` for both, or `rules`), or `undefined` if
   * it is not a model file.
   */
  findRole(path: string): Format['role'] | undefined {
    const project = this.findProject(dirname(path));
    if (project?.rolesByPath.has(path)) return project.rolesByPath.get(path);
    const { format, namespace, name } = this.files.classifyFile(path)!;
    if (format.role !== 'instance') return format.role;
    const isInstance =
      /\.(xmi|soil)$/i.test(name) ||
      (namespace &&
        (Object.hasOwn({ ...project?.config?.map, ...this.settings.map }, namespace) ||
          [namespace, `${namespace}-XMI`].some((uri) => this.files.findMetamodel('nsURI', uri, path))));
    return isInstance ? 'instance' : undefined;
  }

  /** Lists the SOIL scripts of the workspace, of the open documents and of the project of the document at `path`. */
  listScripts(path: string): string[] {
    const projectPaths = this.findProject(dirname(path))?.rolesByPath.keys() ?? [];
    const paths = [
      ...this.files.listWorkspaceScripts(path),
      ...this.files.buffers.keys(),
      ...projectPaths,
      ...this.settings.files.map(normalizePath),
    ];
    return [...new Set(paths)].filter((candidate) => /\.(soil|cmd)$/i.test(candidate));
  }

  /**
   * Returns the request that loads the document at `path` together with the metamodels and OCL files of its project. If
   * `path` is an instance file and no project lists any metamodel or OCL file for it, the `.ocl` files in its directory
   * are loaded instead.
   */
  createDocumentRequest(path: string): LoadRequest {
    const project = this.findProject(dirname(path));
    const role = this.findRole(path);
    const isSeparateMetamodel = role === 'metamodel' && !project?.rolesByPath.has(path);
    const definitions = [...(isSeparateMetamodel ? [] : (project?.rolesByPath ?? []))]
      .filter(([, fileRole]) => fileRole !== 'instance')
      .map(([file]) => file);
    const siblingRules =
      role === 'instance' && definitions.length === 0
        ? this.files.listSiblingDefinitions(path).filter((file) => file.endsWith('.ocl'))
        : [];
    const request = this.createRequest(path, [...definitions, ...siblingRules, path], project);
    // Omit the plugins for a metamodel outside the project, because they are written for the project's classes.
    return isSeparateMetamodel ? { ...request, options: { ...request.options, plugin: undefined } } : request;
  }

  /**
   * Returns the request that loads all files of `project` as one model. Returns `undefined` if its configuration is
   * invalid, matches no files, or sets `each`, which makes each instance file a separate model.
   */
  createProjectRequest(project: Project | undefined): LoadRequest | undefined {
    if (!project?.config || project.config.each || project.rolesByPath.size === 0) return undefined;
    const request = this.createRequest(project.path, [...project.rolesByPath.keys()], project);
    return { ...request, options: { ...request.options, usesProjectRules: true } };
  }

  private createRequest(path: string, files: readonly string[], project: Project | undefined): LoadRequest {
    const { dialect, map, plugin } = this.settings;
    const { rules, baseline, ...config } = project?.config ?? ({} as Partial<ProjectConfig>);
    return {
      path,
      files: [...new Set([...this.settings.files.map(normalizePath), ...files])],
      options: { dialect: dialect ?? config.dialect, map: { ...config.map, ...map }, plugin, rules, baseline },
    };
  }
}

function readProject(path: string, revision: string): Project {
  try {
    const config = readProjectConfig(toRelativePath('.', path));
    const errors: Problem[] = [];
    const files = classifyInputs(config.listFiles(), errors);
    if (errors.length > 0) throw new OclError(...errors);
    const rolesByPath = new Map(files.map(({ name, format }) => [normalizePath(name), format.role]));
    return { path, revision, errors, config, rolesByPath };
  } catch (error) {
    // Every error becomes a diagnostic, because an exception in a notification handler would end the server.
    const errors = error instanceof OclError ? error.problems : [{ file: path, message: String(error) }];
    return { path, revision, errors, rolesByPath: new Map() };
  }
}
