import { findFeature, isEcoreKind } from '../../../metamodel/ecore/view.js';
import { isMany, isReference, type Class } from '../../../metamodel/elements.js';
import { getObjectName } from '../../../metamodel/identity/object-names.js';
import { listAllObjects } from '../../../metamodel/state/diff.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { Document, State } from '../../../metamodel/state/state.js';
import { Model } from '../../model/model.js';
import { getCore } from '../../model/model-core.js';
import { throwOclError } from '../../ocl/runtime/errors.js';
import { toPlainValue } from './attribute-values.js';
import {
  collectSubtrees,
  ECORE_JS_NAMES,
  getContainmentNames,
  getElementName,
  getRoots,
  getValues,
  isPackage,
  MISSING_ATTRIBUTES_SOURCE,
  type EObject,
} from './eobjects.js';

/**
 * Adds a resource for each document of a model to an ecore.js ResourceSet. A package whose nsURI is already in the set
 * is reused; any other gets a resource too.
 * @param resourceSet - The target ResourceSet.
 * @param model - An Ecore-based model.
 * @returns The resources of the instance documents.
 * @throws OclError for a UML or USE model, an unresolved reference, or a resource URI that is in use.
 */
export function exportTo(resourceSet: EObject, model: Model): EObject[] {
  if (!(model instanceof Model)) throwOclError('Give a model, as `await load(files)` makes one.');
  const { state } = getCore(model);
  const documents = state.data.documents.filter(({ naming, roots }) => naming === 'plain' || roots.length > 0);
  if (documents.some(({ naming }) => naming === 'plain'))
    throwOclError('ecore.js holds Ecore models, and this one is UML or USE.');
  const [dangling] = state.data.dangling.filter(({ object }) => state.getDocument(object).role !== 'metamodel');
  if (dangling)
    throwOclError(`${getObjectName(state, dangling.object)} refers to ${dangling.href}, which cannot be found.`);
  const exporter = new Exporter(state, resourceSet);
  const packages = documents.filter((document) => document.role === 'metamodel' && !exporter.findPackages(document));
  const instances = documents.filter(({ role }) => role !== 'metamodel');
  const existingUris = new Set(getValues(resourceSet, 'resources').map((resource) => resource.get('uri')));
  for (const { name } of [...packages, ...instances])
    if (existingUris.has(name)) throwOclError(`The set has a resource ${name} already.`);
  const [packageRoots, instanceRoots] = [exporter.copyDocuments(packages), exporter.copyDocuments(instances)];
  const addResource = ({ name }: Document, roots: readonly EObject[]): EObject => {
    const resource = resourceSet.create({ uri: name });
    resource.get('contents').addAll(roots);
    return resource;
  };
  packages.forEach((document, index) => addResource(document, packageRoots[index]));
  return instances.map((document, index) => addResource(document, instanceRoots[index]));
}

class Exporter {
  private readonly copies = new Map<ObjectId, EObject>();
  /** The EPackage of Ecore itself, taken from the caller's copy of the ecore.js library. */
  private readonly ecore: EObject;
  private readonly packages: readonly EObject[];

  constructor(
    private readonly state: State,
    resourceSet: EObject,
  ) {
    const roots = getRoots(resourceSet);
    this.ecore = resourceSet.eClass.eClass.eContainer!;
    this.packages = [this.ecore, ...collectSubtrees(roots.filter(isPackage))].filter(isPackage);
  }

  /**
   * If ecore.js already has the packages of a metamodel file (matched by nsURI), records their elements in `copies` for
   * reuse and returns true. Returns false if one is missing, so that the file must be copied.
   */
  findPackages({ roots }: Document): boolean {
    const { state, copies } = this;
    const getAttributeValue = (object: ObjectId, name: string): unknown =>
      state.getValue(object, findFeature(state.getClass(object), name)!);
    const isBuiltIn = (root: ObjectId): boolean =>
      !!state.metamodel.findPackageByUri(getAttributeValue(root, 'nsURI') as string)?.builtIn;
    const counterparts = roots.map((root) =>
      this.packages.find((candidate) => candidate.get('nsURI') === getAttributeValue(root, 'nsURI')),
    );
    if (!roots.every((root, index) => counterparts[index] || isBuiltIn(root))) return false;
    const mapElement = (object: ObjectId, element: EObject | undefined): void => {
      if (element) copies.set(object, element);
      else if (state.getClass(object).name === 'EDataType')
        copies.set(object, this.getEcoreClassifier('EDataType').create({ name: getAttributeValue(object, 'name') }));
      const parts = element
        ? getContainmentNames(element.eClass).flatMap((feature) => getValues(element, feature))
        : [];
      for (const part of state
        .getContents(object)
        .filter((candidate) => isEcoreKind(state.getClass(candidate), 'ENamedElement'))) {
        mapElement(
          part,
          parts.find((candidate) => getElementName(candidate) === getAttributeValue(part, 'name')),
        );
      }
    };
    roots.forEach((root, index) => mapElement(root, counterparts[index]));
    return true;
  }

  /** Creates an ecore.js object for each object in `documents`, and returns the root objects of each document. */
  copyDocuments(documents: readonly Document[]): EObject[][] {
    const { state, copies } = this;
    const selectedDocuments = new Set(documents);
    const objects = listAllObjects(state).filter((object) => selectedDocuments.has(state.getDocument(object)));
    for (const object of objects) {
      const copy = this.getEClass(state.getClass(object)).create({});
      if (state.getLabel(object) !== null) copy._id = state.getLabel(object)!;
      copies.set(object, copy);
    }
    // Set attributes before references. When a metamodel is copied, ecore.js reads the attributes of an
    // EStructuralFeature (such as its name) at the moment it is added to its EClass, so they must be set by then.
    for (const references of [false, true]) for (const object of objects) this.copyFeatures(object, references);
    return documents.map(({ roots }) =>
      roots.filter((root) => state.getContainer(root) === null).map((root) => copies.get(root)!),
    );
  }

  private copyFeatures(object: ObjectId, references: boolean): void {
    const { state } = this;
    const copy = this.copies.get(object)!;
    for (const feature of state.getClass(object).allFeatures) {
      const values = isReference(feature) === references && !feature.derived ? state.getValues(object, feature) : [];
      if (values.length === 0 || (feature.unsettable && !state.isAssigned(object, feature))) continue;
      const isEcore = feature.owner.package.builtIn;
      const name = (isEcore && ECORE_JS_NAMES.get(feature.name)) || feature.name;
      if (!copy.has(name) && isEcore) {
        if (!references && values[0] !== feature.defaultValue) this.addAnnotation(copy, name, String(values[0]));
        continue;
      }
      if (!copy.has(name)) throwOclError(`In the set, ${state.getClass(object).name} has no feature '${name}'.`);
      const plain = values.map((value) =>
        references ? this.getCopy(value as ObjectId) : toPlainValue(value, feature),
      );
      if (references && isMany(feature)) for (const target of plain) copy.get(name).add(target);
      else copy.set(name, isMany(feature) ? plain : plain[0]);
    }
  }

  private addAnnotation(element: EObject, key: string, value: string): void {
    const annotation = this.getEcoreClassifier('EAnnotation').create({ source: MISSING_ATTRIBUTES_SOURCE });
    annotation.get('details').add(this.getEcoreClassifier('EStringToStringMapEntry').create({ key, value }));
    element.get('eAnnotations')?.add(annotation);
  }

  private getCopy(object: ObjectId): EObject {
    return this.copies.get(object) ?? throwOclError(`ecore.js has nothing for ${getObjectName(this.state, object)}.`);
  }

  private getEcoreClassifier(name: string): EObject {
    return (
      getValues(this.ecore, 'eClassifiers').find((candidate) => getElementName(candidate) === name) ??
      throwOclError(`ecore.js has no ${name}.`)
    );
  }

  private getEClass(type: Class): EObject {
    return type.package.builtIn
      ? this.getEcoreClassifier(type.name)
      : this.getCopy(this.state.data.metaObjects[type.id]!);
  }
}
