import { ECORE_URI } from '../../../metamodel/ecore/ecore-package.js';
import type { Package } from '../../../metamodel/elements.js';
import { decodePercentEscapes } from '../../../metamodel/identity/uri.js';
import { StateBuilder } from '../../../metamodel/state/builder.js';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { attachElementSources } from '../../../xmi/uml/data/element-sources.js';
import { findSourceElement } from '../../../xmi/uml/writing/nodes.js';
import type { EcoreCatalog } from '../loading/ecore-catalog.js';
import { FileLocator } from '../loading/file-locator.js';
import type { Input } from '../loading/input-file.js';
import { InstanceLoader } from '../loading/instance-loader.js';
import { MetamodelLoader } from '../loading/metamodel-loader.js';
import type { LoadContext, LoadOptions, Workspace } from '../loading/workspace.js';
import type { Format, LoadJob } from './format.js';
import { detectFormat, FORMATS } from './registry.js';
import { classifyInputs, createEcoreCatalog, type ClassifiedFile } from './resolve-inputs.js';
import { resolveUmlImport } from './uml-readers.js';

export type { Input, LoadOptions };

/**
 * The result of the load that created a workspace. It is reused to load other instance files against the same
 * metamodel, each set of files as a separate state.
 */
interface BaseLoad {
  readonly workspace: Workspace;
  readonly catalog: EcoreCatalog;
  readonly files: readonly ClassifiedFile[];
  /**
   * The files, with their formats, to load as an additional model state against the metamodel of `workspace`. If
   * absent, the files and formats are determined from the `inputs` argument of `loadAdditionalState`.
   */
  readonly stateFiles?: readonly ClassifiedFile[];
}

/** The `Workspace` fields that are replaced when other instance files are loaded against the same metamodel. */
type StateFields = Pick<Workspace, 'state' | 'scripts' | 'metamodelsAreData' | 'problems' | 'recoverableErrors'>;

/** A load whose `steps` must be run in order, each to completion, before `finish` is called. */
interface LoadPlan {
  readonly steps: readonly (() => void | Promise<void>)[];
  finish(): Workspace;
}

/**
 * Loads `inputs` and every file that they reference. Invalid input is reported in `problems` and `recoverableErrors`,
 * not thrown.
 */
export async function loadWorkspace(inputs: readonly Input[], options: LoadOptions = {}): Promise<Workspace> {
  const plan = planLoad(inputs, options);
  for (const runStep of plan.steps) await runStep();
  return plan.finish();
}

function loadAdditionalState(base: BaseLoad, inputs: readonly Input[], options: LoadOptions): Workspace {
  const plan = planLoad(inputs, options, base);
  for (const runStep of plan.steps) void runStep();
  return plan.finish();
}

/**
 * Returns the steps that load `inputs` as a new workspace or, given `base`, as another state (set of objects) for the
 * metamodel and constraints of `base.workspace`.
 */
function planLoad(inputs: readonly Input[], options: LoadOptions, base?: BaseLoad): LoadPlan {
  const catalog = base?.catalog ?? createEcoreCatalog();
  const errors: Problem[] = [];
  const files = base?.stateFiles ?? classifyInputs(inputs, errors, catalog, base?.files);
  const inheritedFiles = base?.files.filter(({ uri }) => !files.some((file) => file.uri === uri)) ?? [];
  const context: LoadContext = {
    builder: new StateBuilder(catalog.metamodel),
    locator: new FileLocator([...files, ...inheritedFiles], options.map, options.editor),
    options,
    problems: { errors, warnings: [] },
    recoverableErrors: [],
  };
  const metamodelsAreData = (base?.workspace.metamodelsAreData ?? true) && areMetamodelsData(files);
  const job = createLoadJob(context, catalog, metamodelsAreData, !base);

  // If `base` is given, this loads another state (set of objects) for an already loaded workspace and reuses its
  // constraints and transformation rules, so only formats that contain objects are read. That includes Ecore files,
  // whose EPackages, EClasses and so on are objects of each state too.
  const formats = base ? FORMATS.filter((format) => hasObjects(format) || format.parseEcore) : FORMATS;
  const steps = [...new Set(formats.map(({ read }) => read))].map((read) => {
    const formatFiles = files.filter(({ format }) => format.read === read);
    return () => read(formatFiles, job);
  });

  const finish = (): Workspace => {
    const stateFields = {
      state: attachElementSources(context.builder, context.builder.build()),
      scripts: job.scripts,
      metamodelsAreData: metamodelsAreData || hasOnlyUmlElements(context.builder),
      problems: context.problems,
      recoverableErrors: [...(base?.workspace.recoverableErrors ?? []), ...context.recoverableErrors],
    };
    return base ? { ...base.workspace, ...stateFields } : createWorkspace(stateFields, job, catalog, files);
  };
  return { steps, finish };
}

function createWorkspace(
  stateFields: StateFields,
  { ocl, henshinSources, dialect = 'standard', options }: LoadJob,
  catalog: EcoreCatalog,
  files: readonly ClassifiedFile[],
): Workspace {
  const workspace: Workspace = {
    ...stateFields,
    ...ocl,
    metamodel: catalog.metamodel,
    henshinSources,
    packageAliases: catalog.aliases,
    ecore: catalog.builtInPackages.get(ECORE_URI),
    dialect,
    isDialectForced: dialect !== 'standard' || options.dialect !== undefined,
    loadMetamodelState: () => {
      const stateFiles = files.filter(({ format }) => format.parseEcore);
      const base = { workspace: { ...workspace, metamodelsAreData: true }, catalog, files, stateFiles };
      return loadAdditionalState(base, [], options).state;
    },
    loadInstances: (inputs, stateOptions) =>
      loadAdditionalState({ workspace, catalog, files }, inputs, { ...options, ...stateOptions }),
  };
  return workspace;
}

function createLoadJob(
  context: LoadContext,
  catalog: EcoreCatalog,
  metamodelsAreData: boolean,
  isInitial: boolean,
): LoadJob {
  // Unless `isInitial`, this job loads more instance files for an existing workspace, and reads its metamodel files
  // again. Discard the errors in the metamodel files, because the initial load has already reported them.
  const metamodelContext = isInitial || metamodelsAreData ? context : { ...context, recoverableErrors: [] };
  const dataMode = isInitial ? 'data' : 'data only';
  const metamodelLoader = new MetamodelLoader(catalog, metamodelContext, metamodelsAreData ? dataMode : 'metamodel');

  const resolvePackages = (reference: string, baseUri: string): readonly Package[] => {
    const [location, fragment] = reference.split('#');
    const file = context.locator.locateFile(location, baseUri) ?? context.locator.findInputBySuffix(location);
    const packages = file && !catalog.files.has(file.uri) && job.detectFormat(file).importPackages?.(file, job);
    if (packages && fragment) return selectPackages(packages, decodePercentEscapes(fragment));
    const resolved = packages || metamodelLoader.resolvePackages(reference, baseUri);
    return resolved.length > 0 ? resolved : resolveUmlImport(reference, job);
  };
  const job: LoadJob = {
    ...context,
    isInitial,
    startTime: Date.now(),
    metamodelLoader,
    instanceLoader: new InstanceLoader(
      metamodelLoader,
      catalog.layouts,
      context,
      (file) => job.detectFormat(file).parseInstance,
    ),
    resolvePackages,
    detectFormat: (file) => detectFormat(file).format,
    dialect: context.options.dialect,
    ocl: { oclDocuments: [], importedPackages: new Map() },
    scripts: [],
    henshinSources: [],
  };
  return job;
}

function hasOnlyUmlElements({ documents }: StateBuilder): boolean {
  return documents.length > 0 && documents.every(({ hasUmlElements }) => hasUmlElements);
}

/** Returns the packages, at any depth, that `fragment` identifies by `xmi:id` or by a path such as `//outer/inner`. */
function selectPackages(packages: readonly Package[], fragment: string, parentPath?: string): Package[] {
  return packages.flatMap((candidate) => {
    const path = parentPath ? `${parentPath}/${candidate.name}` : '/';
    const isMatch = fragment === path || fragment === findSourceElement(candidate)?.attributes.get('xmi:id');
    return isMatch ? candidate : selectPackages(candidate.packages, fragment, path);
  });
}

function hasObjects({ role }: Format): boolean {
  return role === 'instance' || role === 'mixed';
}

/**
 * Whether the Ecore files are themselves the model to query and validate, as instances of the Ecore metamodel. That is
 * the case if no input file is in a format that contains objects.
 */
function areMetamodelsData(files: readonly ClassifiedFile[]): boolean {
  return files.some(({ format }) => format.parseEcore) && !files.some(({ format }) => hasObjects(format));
}
