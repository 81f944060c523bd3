// Loads the elements of UML files (classes, properties and so on) as instances of the UML metamodel, the built-in
// package `uml`, so that OCL can query them. This module is imported dynamically, only if an input is a UML file.
import type { Package } from '../../../metamodel/elements.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { ElementDocuments, getApplicationRoots } from '../../../xmi/uml/data/element-documents.js';
import { ElementImporter, hasProfileConstraints } from '../../../xmi/uml/data/element-importer.js';
import type { UmlDocument } from '../../../xmi/uml/documents.js';
import { getElementName, getMetaclassName, getPropertyText, getUmlRoots } from '../../../xmi/uml/elements.js';
import type { InputFile } from './input-file.js';
import { parseUmlFile } from './uml-trees.js';
import type { LoadContext } from './workspace.js';

export interface UmlElementContext extends LoadContext {
  isUmlFile(file: InputFile): boolean;
}

/** Whether the document is the OMG's UML.xmi. */
function isStandardMetamodel({ root }: UmlDocument): boolean {
  return getUmlRoots(root).some(
    (element) =>
      getElementName(element) === 'UML' &&
      /^https?:\/\/www\.omg\.org\/spec\/UML\/[\d.]+$/.test(getPropertyText(element, 'URI') ?? ''),
  );
}

function isProfile({ root }: UmlDocument): boolean {
  const roots = getUmlRoots(root);
  return roots.length > 0 && roots.every((element) => getMetaclassName(element) === 'Profile');
}

/** The UML files given to one load, classified as class models, profiles or the OMG's UML metamodel (UML.xmi). */
export class UmlInputs {
  /**
   * The input files that define classes or instance specifications: all UML inputs except profiles and the OMG's
   * UML.xmi, when that only supplies well-formedness rules.
   */
  readonly classModelFiles: readonly InputFile[];
  /** The OMG's UML.xmi, if it is an input together with another UML file. It supplies well-formedness rules. */
  readonly ruleDocuments: readonly UmlDocument[];
  private readonly modelDocuments: readonly UmlDocument[];
  private elementDocuments: ElementDocuments | undefined;
  isLoaded = false;

  constructor(
    files: readonly InputFile[],
    readonly context: UmlElementContext,
  ) {
    const documents = files.flatMap((file) => parseUmlFile(file, context) ?? []);
    this.ruleDocuments = documents.every(isStandardMetamodel) ? [] : documents.filter(isStandardMetamodel);
    this.modelDocuments = documents.filter((document) => !this.ruleDocuments.includes(document));
    this.classModelFiles = files.filter(({ uri }) =>
      this.modelDocuments.some((document) => document.uri === uri && !isProfile(document)),
    );
  }

  /**
   * Whether the inputs supply constraints on the UML model's own elements: they include the OMG's UML.xmi with its
   * well-formedness rules, or a profile, or they apply a profile that has constraints.
   */
  hasElementRules(): boolean {
    if (this.ruleDocuments.length > 0 || this.modelDocuments.some(isProfile)) return true;
    const hasApplications = this.modelDocuments.some(({ root }) => getApplicationRoots(root).length > 0);
    return hasApplications && hasProfileConstraints(this.getElementDocuments());
  }

  getElementDocuments(): ElementDocuments {
    const { context } = this;
    return (this.elementDocuments ??= new ElementDocuments(this.modelDocuments, (reference, from) => {
      const file = context.locator.locateFile(reference, from.uri);
      return file && context.isUmlFile(file) ? parseUmlFile(file, context) : undefined;
    }));
  }
}

/**
 * Loads the elements of UML files as instances of the UML metamodel. The loader caches that metamodel (the package
 * `uml`) and the packages created for profiles, so that later loads use the same classes.
 */
export class UmlElementLoader {
  private importer: ElementImporter | undefined;
  private readonly inputsByLoad = new WeakMap<LoadContext['builder'], UmlInputs>();

  get umlPackage(): Package | undefined {
    return this.importer?.uml;
  }

  /**
   * Returns the parsed UML input files of the current model load, cached per `context.builder` (each load has its own
   * builder). The first call for a load parses `files`; later calls ignore `files`.
   */
  getInputs(context: UmlElementContext, files: readonly InputFile[] = []): UmlInputs {
    return getOrCompute(this.inputsByLoad, context.builder, () => new UmlInputs(files, context));
  }

  findProfilePackages(uri: string): readonly Package[] {
    return this.importer?.profilePackages.get(uri) ?? [];
  }

  /**
   * Adds an object for each UML element in the files of `inputs` to the state that is being loaded. Does nothing on a
   * second call with the same `inputs`.
   */
  loadElements(inputs: UmlInputs): void {
    if (inputs.isLoaded) return;
    inputs.isLoaded = true;
    const { builder, problems } = inputs.context;
    const documents = inputs.getElementDocuments();
    const rules = inputs.ruleDocuments.map(({ root }) => root);
    this.importer ??= new ElementImporter(builder.metamodel, documents, rules);
    this.importer.readElements(documents, builder, problems.warnings);
  }
}
