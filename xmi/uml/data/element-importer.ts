// Imports UML documents so that OCL can query the model itself: adds the UML metaclasses (the `uml` package) and the
// profiles to the metamodel, and adds each UML element to a state as an instance of its metaclass.
import type { Class, Package } from '../../../metamodel/elements.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import type { StateBuilder } from '../../../metamodel/state/builder.js';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { createUmlPackage } from '../../../metamodel/uml/uml-package.js';
import type { XmlElement } from '../../xml/tree.js';
import { getElementName, getOwnedRules } from '../elements.js';
import { getApplicationRoots, type ElementDocuments } from './element-documents.js';
import { ElementReader } from './element-reader.js';
import { ProfileImporter } from './profile-importer.js';
import { addStandardRules } from './standard-rules.js';
import { StereotypeResolver } from './stereotype-resolver.js';

/**
 * Returns whether one of `documents` contains a stereotype application and one of their profiles defines a constraint.
 */
export function hasProfileConstraints(documents: ElementDocuments): boolean {
  const resolver = new StereotypeResolver(documents);
  const hasRules = (element: XmlElement): boolean =>
    getOwnedRules(element).length > 0 || element.children.some(hasRules);
  const isApplication = (element: XmlElement): boolean => resolver.findStereotype(element, element.name) !== undefined;
  return (
    documents.profiles.some(hasRules) && documents.all.some(({ root }) => getApplicationRoots(root).some(isApplication))
  );
}

/**
 * Returns the path of names from the document root to `element`, such as `MyProfile/Entity`. Each state that is loaded
 * parses the profile files again, so this path, unlike the `XmlElement`, identifies a stereotype across loads.
 */
function getClassifierKey(element: XmlElement | undefined): string {
  return element ? `${getClassifierKey(element.parent)}/${getElementName(element)}`.replace(/^\/+/, '') : '';
}

export class ElementImporter {
  readonly uml: Package = createUmlPackage();
  /** The packages of the profiles, by the URI of their document. */
  readonly profilePackages: Map<string, Package[]> = new Map();
  private readonly classesByElement = new WeakMap<XmlElement, Class>();
  private readonly classesByKey = new Map<string, Class>();

  /**
   * Adds the UML metaclasses (the `uml` package) and the profiles in `documents` to `metamodel`. `ruleDocuments` are
   * root elements of the OMG's UML.xmi, whose well-formedness rules become invariants of the metaclasses.
   */
  constructor(metamodel: Metamodel, documents: ElementDocuments, ruleDocuments: readonly XmlElement[]) {
    const importer = new ProfileImporter(this.uml, documents.references);
    importer.importProfiles(documents.profiles);
    for (const root of ruleDocuments) addStandardRules(root, this.uml);
    for (const [element, type] of importer.classifiers) {
      if (type.kind !== 'class') continue;
      this.classesByElement.set(element, type);
      this.classesByKey.set(getClassifierKey(element), type);
    }
    const profiles = [...importer.packages].filter(([, { parent }]) => !parent);
    for (const { root, uri } of documents.all)
      this.profilePackages.set(
        uri,
        profiles.flatMap(([{ source }, profile]) => (source === root.source ? profile : [])),
      );
    metamodel.add([this.uml, ...profiles.map(([, profile]) => profile)]);
    metamodel.unchecked.push(...importer.unchecked);
  }

  readElements(documents: ElementDocuments, builder: StateBuilder, warnings: Problem[]): void {
    const findProfileClass = (element: XmlElement): Class | undefined =>
      this.classesByElement.get(element) ?? this.classesByKey.get(getClassifierKey(element));
    new ElementReader({ builder, uml: this.uml, documents, warnings, findProfileClass }).readDocuments();
  }
}
