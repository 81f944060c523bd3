// First pass over a document: creates its packages and classifiers, so that forward references can be resolved.
import { ECORE_URI } from '../../metamodel/ecore/ecore-package.js';
import {
  createClass,
  createDataType,
  createEnumeration,
  createLiteral,
  createPackage,
} from '../../metamodel/element-factories.js';
import type { Class, DataType, Package } from '../../metamodel/elements.js';
import { getChildrenByName, type XmlElement } from '../xml/tree.js';
import {
  findChild,
  getBooleanProperty,
  getElementName,
  getMetaclassName,
  getOwnedRules,
  getPropertyText,
  getUmlRoots,
  readNamedElement,
} from './elements.js';
import type { UmlImportContext } from './import-context.js';
import { findPrimitiveByName, UML_PRIMITIVE_TYPES } from './primitive-types.js';

/**
 * The result of `declareElements`: the XML elements of a document whose contents `readDefinitions` and the later import
 * steps read, once every package and classifier that they may reference has been created.
 */
export interface Declarations {
  readonly packages: Package[];
  readonly classes: [XmlElement, Class][];
  readonly dataTypes: [XmlElement, DataType][];
  readonly associations: [XmlElement, Package][];
  readonly realizations: XmlElement[];
  readonly constraints: XmlElement[];
  readonly instances: XmlElement[];
}

const PACKAGE_METACLASSES = new Set(['Package', 'Model', 'Profile']);
const CLASS_METACLASSES = new Set(
  'Class AssociationClass Interface Component Actor Signal Node Device ExecutionEnvironment Artifact Stereotype'.split(
    ' ',
  ),
);
const MEMBER_ELEMENT_NAMES = new Set(
  'packagedElement nestedClassifier nestedPackage ownedMember ownedType ownedStereotype'.split(' '),
);

/**
 * Returns the `URI` property of the package `element`, or `undefined` if it equals Ecore's nsURI. That nsURI must keep
 * resolving to the built-in Ecore package, even if a UML model of Ecore claims it.
 */
function findPackageUri(element: XmlElement): string | undefined {
  const uri = getPropertyText(element, 'URI');
  return uri && uri !== ECORE_URI ? uri : undefined;
}

/**
 * Declares the elements under `root`. With `instancesOnly`, for a model that is already imported, collects only the
 * instance specifications.
 */
export function declareElements(context: UmlImportContext, root: XmlElement, instancesOnly: boolean): Declarations {
  const declarations: Declarations = {
    packages: [],
    classes: [],
    dataTypes: [],
    associations: [],
    realizations: [],
    constraints: [],
    instances: [],
  };

  function visitElement(element: XmlElement, owner: Package | undefined): void {
    const metaclass = getMetaclassName(element) || (element.name === 'nestedPackage' ? 'Package' : '');
    if (metaclass === 'InstanceSpecification') return void declarations.instances.push(element);
    if (instancesOnly)
      return element.children.forEach((child) => MEMBER_ELEMENT_NAMES.has(child.name) && visitElement(child, owner));
    // An `href` element stands for a package in a separate file. Resolving the href opens and imports that file.
    if (element.attributes.has('href'))
      return void context.documents.resolveReference(element.attributes.get('href')!, element);
    let currentPackage = owner;
    if (PACKAGE_METACLASSES.has(metaclass) || !currentPackage) {
      currentPackage = createPackage({
        ...readNamedElement(element),
        uri: findPackageUri(element),
        parent: owner,
      });
      if (!owner) declarations.packages.push(currentPackage);
    }
    declareClassifier(element, metaclass, currentPackage);
    // Skip the constraints of a stereotype: they constrain the UML elements that it is applied to, not the instances of
    // the model's classes.
    if (metaclass !== 'Stereotype') declarations.constraints.push(...getOwnedRules(element));
    if (metaclass === 'Association' || metaclass === 'AssociationClass')
      declarations.associations.push([element, currentPackage]);
    else if (metaclass === 'Constraint') declarations.constraints.push(element);
    else if (metaclass.endsWith('Realization')) declarations.realizations.push(element);
    for (const child of element.children) if (MEMBER_ELEMENT_NAMES.has(child.name)) visitElement(child, currentPackage);
  }

  /** Declares `element` if it is a classifier. */
  function declareClassifier(element: XmlElement, metaclass: string, owner: Package): void {
    const isStructured = metaclass === 'DataType' && findChild(element, 'ownedAttribute') !== undefined;
    if (CLASS_METACLASSES.has(metaclass) || isStructured) {
      const isInterface = metaclass === 'Interface';
      const abstract = getBooleanProperty(element, 'isAbstract') || isInterface;
      const createdClass = createClass(owner, { ...readNamedElement(element), abstract, isInterface });
      if (isStructured)
        createdClass.valueAttributeNames = getChildrenByName(element, 'ownedAttribute').map(getElementName);
      context.classifiers.set(element, createdClass);
      declarations.classes.push([element, createdClass]);
    } else if (metaclass === 'Enumeration') {
      const enumeration = createEnumeration(owner, readNamedElement(element));
      context.classifiers.set(element, enumeration);
      for (const literal of getChildrenByName(element, 'ownedLiteral')) {
        context.literals.set(literal, createLiteral(enumeration, readNamedElement(literal)));
      }
    } else if (metaclass === 'DataType' || metaclass === 'PrimitiveType') {
      const name = getElementName(element);
      const primitive = findPrimitiveByName(name) ?? 'Opaque';
      const type = UML_PRIMITIVE_TYPES.get(name) ?? createDataType(owner, { ...readNamedElement(element), primitive });
      context.classifiers.set(element, type);
      declarations.dataTypes.push([element, type]);
    }
  }

  for (const element of getUmlRoots(root)) visitElement(element, undefined);
  return declarations;
}
