// Loads UML files in two ways: as class models, whose classes join the metamodel and whose instance specifications
// become objects; and as data, where each UML element is an instance of a metaclass in the built-in `uml` package.
import type { Package } from '../../../metamodel/elements.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { tryOrUndefined } from '../../../metamodel/support/ocl-error.js';
import { mentionsUmlPackage } from '../../../metamodel/uml/namespaces.js';
import { isUmlNamespace } from '../../../xmi/uml/elements.js';
import { readSource, type InputFile } from '../loading/input-file.js';
import type { UmlElementContext, UmlElementLoader } from '../loading/uml-element-loader.js';
import { UmlLoader } from '../loading/uml-loader.js';
import type { LoadJob } from './format.js';

/**
 * The loaders are cached per metamodel, so that later loads of instance files into a workspace reuse the UML documents
 * that its first load imported.
 */
const classModelLoaders = new WeakMap<Metamodel, UmlLoader>();
const elementLoaders = new WeakMap<Metamodel, UmlElementLoader>();

function createElementContext(job: LoadJob): UmlElementContext {
  return { ...job, isUmlFile: (file) => job.detectFormat(file).read === readUmlFiles };
}

async function createElementLoader({ builder }: LoadJob): Promise<void> {
  const { UmlElementLoader } = await import('../loading/uml-element-loader.js');
  getOrCompute(elementLoaders, builder.metamodel, () => new UmlElementLoader());
}

function loadClassModels(files: readonly InputFile[], job: LoadJob): UmlLoader {
  const loader = getOrCompute(classModelLoaders, job.builder.metamodel, () => new UmlLoader());
  loader.loadFiles(files, job, createElementContext(job).isUmlFile);
  if (loader.usesUseDialect) job.dialect ??= 'use';
  return loader;
}

/**
 * Loads the UML `files` as class models. Also loads each UML element as an instance of its metaclass if the inputs have
 * no other instances, or if they include constraints on UML elements (the OMG's UML.xmi, or an applied profile). The
 * `umlElements` option overrides that choice.
 */
function loadBothUses(files: readonly InputFile[], job: LoadJob): void {
  const loader = elementLoaders.get(job.builder.metamodel);
  if (!loader) return void loadClassModels(files, job);
  const inputs = loader.getInputs(createElementContext(job), files);
  const hasInstanceFiles = job.locator
    .listLookups()
    .some(([, file]) => file && job.detectFormat(file).role === 'instance');
  loadClassModels(inputs.classModelFiles, job);
  const hasInstances = hasInstanceFiles || job.builder.documents.some(({ naming }) => naming === 'plain');
  if (!job.isInitial && !loader.umlPackage) return;
  if (job.options.umlElements ?? (!hasInstances || inputs.hasElementRules())) loader.loadElements(inputs);
}

export function readUmlFiles(files: readonly InputFile[], job: LoadJob): void | Promise<void> {
  if (files.length === 0) return;
  return job.isInitial ? createElementLoader(job).then(() => loadBothUses(files, job)) : loadBothUses(files, job);
}

/**
 * Loads the elements of the UML inputs as instances of the UML metaclasses, and returns the built-in `uml` package that
 * holds those metaclasses. Returns an empty array if neither an input file nor the OCL uses UML.
 */
function importBuiltInPackage(job: LoadJob): readonly Package[] {
  const loader = elementLoaders.get(job.builder.metamodel);
  loader?.loadElements(loader.getInputs(createElementContext(job)));
  return loader ? [loader.umlPackage!] : [];
}

/**
 * Loads the built-in `uml` package (the UML metaclasses) if one of the OCL `files` refers to it, unless the metamodel
 * already has a package called `uml` or `UML`.
 */
export async function prepareUmlImports(files: readonly InputFile[], job: LoadJob): Promise<void> {
  const isShadowed = job.builder.metamodel.packages.some(({ name }) => name === 'uml' || name === 'UML');
  if (isShadowed || !files.some((file) => mentionsUmlPackage(tryOrUndefined(() => readSource(file).text) ?? '')))
    return;
  await createElementLoader(job);
  importBuiltInPackage(job);
}

/**
 * Resolves an OCL `import` that matches no loaded package: the namespace URI of any UML 2 version, or the path of
 * Eclipse's UML.ecore, resolves to the built-in `uml` package. Returns an empty array for any other `reference`.
 */
export function resolveUmlImport(reference: string, job: LoadJob): readonly Package[] {
  const [location] = reference.split('#');
  const isUml = isUmlNamespace(location) || location.endsWith('org.eclipse.uml2.uml/model/UML.ecore');
  return isUml ? importBuiltInPackage(job) : [];
}

export function importUmlPackages(file: InputFile, job: LoadJob): readonly Package[] {
  const profiles = elementLoaders.get(job.builder.metamodel)?.findProfilePackages(file.uri) ?? [];
  const loaded = classModelLoaders.get(job.builder.metamodel)?.packages.get(file.uri);
  if (profiles.length > 0) return [...profiles, ...(loaded ?? [])];
  return loaded ?? loadClassModels([file], job).packages.get(file.uri) ?? [];
}
