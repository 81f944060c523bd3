// Imports UML 2 XMI: class models into the metamodel, instance specifications into the state.
import type { Package } from '../../metamodel/elements.js';
import type { StateBuilder } from '../../metamodel/state/builder.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import { getOrCompute } from '../../metamodel/support/cache.js';
import type { ProblemCollector } from '../../metamodel/support/diagnostics.js';
import type { Problem } from '../../metamodel/support/ocl-error.js';
import { getChildrenByName, type XmlElement } from '../xml/tree.js';
import {
  collectRelatedProperties,
  readAssociation,
  resolveEndRelations,
  tryReadAttributeAsEnd,
} from './associations.js';
import * as classes from './classes.js';
import { ConstraintAttacher, findConstrainedElements } from './constraint-attacher.js';
import { declareElements, type Declarations } from './declarations.js';
import { UmlDocumentSet, type UmlDocument, type UmlDocumentOpener } from './documents.js';
import { getUmlRoots } from './elements.js';
import type { UmlImportContext } from './import-context.js';
import { readInstances } from './instances.js';
import { substituteTemplateParameters } from './template-bindings.js';
import { collectMissingProfiles } from './unchecked-constraints.js';

export interface UmlImportOptions {
  readonly builder: StateBuilder;
  readonly problems: ProblemCollector;
  readonly recoverableErrors: Problem[];
  readonly openDocument: UmlDocumentOpener;
}

/**
 * Imports UML documents. One importer serves one metamodel, and can load any number of states (sets of objects) of it.
 */
export class UmlImporter {
  /** The top-level packages of each document, by its URI. */
  readonly packages: Map<string, readonly Package[]> = new Map();
  /** Whether a document declares that its OCL is in the USE dialect, as documents converted from USE do. */
  usesUseDialect = false;
  readonly documents: UmlDocumentSet = new UmlDocumentSet();
  private readonly importedElements = {
    classifiers: new Map(),
    externalTypes: new Map(),
    literals: new Map(),
    features: new Map(),
    ends: new Map(),
    associations: new Map(),
  } satisfies Partial<UmlImportContext>;
  private readonly instances = new Map<string, readonly XmlElement[]>();
  /**
   * For each model state being loaded, keyed by its builder: the object created for each XML element, and the URIs of
   * the UML documents whose objects have already been added.
   */
  private readonly states = new WeakMap<StateBuilder, { objects: Map<XmlElement, ObjectId>; uris: Set<string> }>();

  /** Adds new classes to the metamodel, and the objects of `inputDocuments` to the state in `builder`. */
  importDocuments(
    inputDocuments: readonly UmlDocument[],
    { builder, problems, recoverableErrors, openDocument }: UmlImportOptions,
  ): void {
    const { unchecked } = builder.metamodel;
    const context: UmlImportContext = {
      ...this.importedElements,
      documents: this.documents,
      problems,
      recoverableErrors,
      unchecked,
    };
    const declarationsByDocument = new Map<UmlDocument, Declarations>();
    const isAdditionalState = this.packages.size > 0 && !this.states.has(builder);
    this.documents.loadDocuments(inputDocuments, openDocument, (document) => {
      const isCopy = isAdditionalState && this.documents.tryShareModel(document);
      declarationsByDocument.set(document, declareElements(context, document.root, isCopy));
    });
    // `readDefinitions` may open more documents and add them to `declarationsByDocument`. This loop visits them too.
    for (const declarations of declarationsByDocument.values()) readDefinitions(context, declarations);
    substituteTemplateParameters(
      context,
      [...declarationsByDocument.values()].flatMap((declarations) => declarations.classes),
    );
    const attacher = new ConstraintAttacher(context);
    for (const [{ root }, { packages, constraints }] of declarationsByDocument)
      if (packages.length > 0) attacher.attachDocumentConstraints(root, constraints);
    resolveEndRelations(context);
    for (const rule of [...declarationsByDocument.keys()].flatMap((document) =>
      collectMissingProfiles(this.documents, document),
    )) {
      if (!unchecked.some(({ name }) => name === rule.name)) unchecked.push(rule);
    }
    for (const [{ uri, root }, { packages, instances }] of declarationsByDocument) {
      this.packages.set(uri, packages.filter(definesTypes));
      this.instances.set(uri, instances);
      this.usesUseDialect ||= declaresUseDialect(root);
    }
    builder.metamodel.add([...declarationsByDocument.keys()].flatMap(({ uri }) => this.packages.get(uri)!));
    classes.resolveAttributeRedefinitions(context);
    this.populateState(context, builder, inputDocuments);
  }

  private populateState(
    context: UmlImportContext,
    builder: StateBuilder,
    inputDocuments: readonly UmlDocument[],
  ): void {
    const { objects, uris } = getOrCompute(this.states, builder, () => ({
      objects: new Map(),
      uris: new Set<string>(),
    }));
    const reached = this.documents.collectReachableDocuments(inputDocuments).filter(({ uri }) => !uris.has(uri));
    const instances = reached.flatMap(({ root, uri }) => {
      uris.add(uri);
      const elements = this.instances.get(uri)!;
      if (elements.length === 0) return [];
      const role = inputDocuments.some((input) => input.uri === uri) ? 'named' : 'referenced';
      const document = builder.addDocument({ name: root.source.name, uri, role, naming: 'plain' });
      return elements.map((element) => ({ element, document }));
    });
    readInstances({ ...context, builder, objects }, instances);
    // Remove the input documents that define no types, only instances, from the cache of parsed documents: their XML
    // trees are large, and a later load must read the file again in case it has changed.
    for (const { uri } of inputDocuments.filter((input) => this.packages.get(input.uri)!.length === 0)) {
      this.documents.removeDocument(uri);
      this.instances.delete(uri);
    }
  }
}

function readDefinitions(context: UmlImportContext, declarations: Declarations): void {
  const { documents } = context;
  for (const [element, type] of declarations.dataTypes) classes.readDataType(context, element, type);
  for (const [element, type] of declarations.classes) classes.readClass(context, element, type);
  for (const element of declarations.realizations) classes.readRealization(context, element);
  for (const [element, owner] of declarations.associations) readAssociation(context, element, owner);

  const attributes = declarations.classes.flatMap(([element, owner]) =>
    getChildrenByName(element, 'ownedAttribute').map((property) => ({ property, owner })),
  );
  const related = collectRelatedProperties(context, [
    ...context.ends.keys(),
    ...attributes.map(({ property }) => property),
  ]);
  for (const { property, owner } of attributes) {
    const association = documents.resolveFirst(property, 'association');
    const isEndElsewhere = association !== undefined && association.source !== property.source;
    if (isEndElsewhere) readAssociation(context, association, owner.package);
    if (context.ends.has(property) || tryReadAttributeAsEnd(context, property, owner, related.has(property))) continue;
    classes.readAttribute(context, property, owner);
  }
  for (const instance of declarations.instances) openReferencedDocuments(context, instance);
  // Called for its side effect: resolving `constrainedElement` opens the documents that it points to, whose classes
  // must be imported before constraints are attached to them.
  for (const constraint of declarations.constraints) findConstrainedElements(context, constraint);
}

/**
 * Opens the documents that contain the classifiers and slot values of `instance`. They may define classes, and all
 * classes must be in the metamodel before the first object is created.
 */
function openReferencedDocuments({ documents }: UmlImportContext, instance: XmlElement): void {
  documents.resolveAll(instance, 'classifier');
  for (const slot of instance.children) {
    for (const value of slot.children) if (value.children.length > 0) documents.resolveAll(value, 'instance');
  }
}

function definesTypes({ classifiers, associations, packages }: Package): boolean {
  return classifiers.length > 0 || associations.length > 0 || packages.some(definesTypes);
}

function declaresUseDialect(root: XmlElement): boolean {
  return getUmlRoots(root)
    .flatMap((model) => getChildrenByName(model, 'xmi:Extension'))
    .filter(({ attributes }) => attributes.get('extender') === 'oclkit')
    .some(({ children }) => children.some(({ name, text }) => name === 'dialect' && text === 'use'));
}
