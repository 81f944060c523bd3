// Builds a metamodel from the objects in .ecore files.
import { XML_TYPE_URI } from '../../metamodel/ecore/xml-type-package.js';
import { createClass, createPackage } from '../../metamodel/element-factories.js';
import { type Class, type DataType, type Feature, type Package } from '../../metamodel/elements.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import type { ProblemCollector } from '../../metamodel/support/diagnostics.js';
import { isWildcardReference } from '../instances/class-layout.js';
import { importDataType, importEnumeration, restrictDataTypes } from './data-types.js';
import type { EcoreSource } from './ecore-source.js';
import { createIgnoredOclWarnings, readInvariants } from './embedded-ocl.js';
import { readXmlContent, resolveFeatureMaps } from './extended-metadata.js';
import { breakInheritanceCycles } from './inheritance-cycles.js';
import { importFeature, importOperation } from './members.js';
import { checkMetamodel } from './well-formedness/check-metamodel.js';
import { readSubsetAnnotations } from './subset-annotations.js';

export interface ImportContext {
  readonly source: EcoreSource;
  readonly eObject: Class;
  /**
   * Collects the problems of the import. All errors in it are recoverable: the rest of the metamodel remains usable.
   */
  readonly problems: ProblemCollector;
  /** Finds a built-in or previously imported package. */
  findPackageByUri(uri: string): Package | undefined;
}

/**
 * Adds the root EPackages `roots` to the metamodel. Packages that reference each other must be imported in the same
 * call.
 */
export function importEcore(roots: readonly ObjectId[], context: ImportContext): void {
  new EcoreImporter(context).importPackages(roots);
}

class EcoreImporter {
  private readonly source: EcoreSource;
  private readonly packages: Package[] = [];
  private readonly classes = new Map<Class, ObjectId>();
  private readonly dataTypes = new Map<DataType, ObjectId>();
  private readonly features = new Map<Feature, ObjectId>();

  constructor(private readonly context: ImportContext) {
    this.source = context.source;
  }

  importPackages(roots: readonly ObjectId[]): void {
    const { source, context } = this;
    const rootPackages = roots.map((root) => this.addPackage(root));
    const findPackageByUri = (uri: string): Package | undefined =>
      this.packages.find((candidate) => candidate.uri === uri) ?? context.findPackageByUri(uri);
    restrictDataTypes(source, this.dataTypes, findPackageByUri);
    for (const [type, object] of this.classes) this.importClassMembers(type, object);
    for (const [feature, object] of this.features) this.resolveOppositeAndKeys(feature, object);
    context.problems.warnings.push(...createIgnoredOclWarnings(source, [...this.classes.values()]));
    breakInheritanceCycles([...this.classes.keys()], context.problems.errors);
    for (const type of this.classes.keys()) if (type.supertypes.length === 0) type.supertypes.push(context.eObject);
    source.state.metamodel.add(rootPackages);
    resolveFeatureMaps(source, this.features);
    // XML elements that match an XML Schema wildcard (`xsd:any`) but no known class are loaded as instances of AnyType.
    // So if a feature is such a wildcard, add EMF's XMLType package, which defines AnyType, to the metamodel.
    if ([...this.features.keys()].some(isWildcardReference)) context.findPackageByUri(XML_TYPE_URI);
    for (const root of roots) checkMetamodel(source, root, context.problems);
    for (const [feature, object] of this.features) readSubsetAnnotations(source, feature, object);
    for (const feature of this.features.keys()) this.removeInvalidOppositeAndKeys(feature);
  }

  private addPackage(object: ObjectId, parent?: Package): Package {
    const { source } = this;
    const [uri, prefix] = [source.getString(object, 'nsURI'), source.getString(object, 'nsPrefix')];
    const newPackage = createPackage({ ...source.getCommonProperties(object), uri, prefix, parent });
    this.packages.push(newPackage);
    source.imported.set(object, newPackage);
    for (const classifier of source.getTargets(object, 'eClassifiers')) this.addClassifier(classifier, newPackage);
    for (const subpackage of source.getTargets(object, 'eSubpackages')) this.addPackage(subpackage, newPackage);
    return newPackage;
  }

  private addClassifier(object: ObjectId, owner: Package): void {
    const { source } = this;
    if (source.isInstanceOf(object, 'EClass')) {
      const type = createClass(owner, {
        ...source.getCommonProperties(object),
        abstract: source.getBoolean(object, 'abstract') || source.getBoolean(object, 'interface'),
        isInterface: source.getBoolean(object, 'interface'),
        mapEntry: /^java\.util\.Map[$.]Entry/.test(source.getString(object, 'instanceClassName') ?? ''),
        xml: readXmlContent(source, object),
        invariants: readInvariants(source, object),
      });
      this.classes.set(type, object);
      source.imported.set(object, type);
      return;
    }
    const type = (source.isInstanceOf(object, 'EEnum') ? importEnumeration : importDataType)(source, object, owner);
    if (type.kind === 'datatype') this.dataTypes.set(type, object);
    source.imported.set(object, type);
    type.invariants = readInvariants(source, object);
  }

  private importClassMembers(type: Class, object: ObjectId): void {
    const { source } = this;
    type.supertypes.push(...new Set(source.getImportedTargets(object, 'eSuperTypes') as Class[]));
    for (const operation of source.getTargets(object, 'eOperations')) importOperation(source, operation, type);
    for (const featureObject of source.getTargets(object, 'eStructuralFeatures')) {
      const feature = importFeature(source, featureObject, type);
      this.features.set(feature, featureObject);
      source.imported.set(featureObject, feature);
    }
  }

  private resolveOppositeAndKeys(feature: Feature, object: ObjectId): void {
    [feature.opposite] = this.source.getImportedTargets(object, 'eOpposite') as Feature[];
    feature.keys = this.source.getImportedTargets(object, 'eKeys') as Feature[];
  }

  /**
   * Clears `feature.opposite` unless the two references are each other's opposite, and drops the `keys` that are not
   * features of the target class. Code that uses the metamodel relies on both conditions.
   */
  private removeInvalidOppositeAndKeys(feature: Feature): void {
    const { opposite, type } = feature;
    feature.keys = feature.keys.filter((key) => type?.kind === 'class' && type.ancestors.has(key.owner));
    if (!opposite) return;
    if (opposite.opposite !== feature || type?.kind !== 'class' || opposite.type?.kind !== 'class')
      feature.opposite = undefined;
  }
}
