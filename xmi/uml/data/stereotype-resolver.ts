// Finds the stereotype that a stereotype application instantiates, from its XML namespace and element name.
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { getLocalName, getPrefix } from '../../xml/namespaces.js';
import { getChildrenByName, type XmlElement } from '../../xml/tree.js';
import { getElementName, getPropertyText } from '../elements.js';
import { findBuiltInDocument } from './built-in-documents.js';
import type { ElementDocuments } from './element-documents.js';
import { normalizeName } from './feature-names.js';
import { isStereotype } from './profile-importer.js';

function collectStereotypes(element: XmlElement): XmlElement[] {
  return element.children.flatMap((child) => {
    if (isStereotype(child)) return child;
    return child.name === 'eAnnotations' ? [] : collectStereotypes(child);
  });
}

/** Returns the Ecore definitions of `profile`: the EPackages that Eclipse UML2 adds each time a profile is defined. */
function collectDefinitions(profile: XmlElement): XmlElement[] {
  const definitions = getChildrenByName(profile, 'eAnnotations').flatMap((annotation) =>
    getChildrenByName(annotation, 'contents'),
  );
  for (const definition of definitions) definitions.push(...getChildrenByName(definition, 'eSubpackages'));
  return definitions;
}

export class StereotypeResolver {
  private readonly cache = new Map<string, XmlElement | undefined>();

  constructor(private readonly documents: ElementDocuments) {}

  /**
   * Returns the stereotype denoted by the XML name `name`, such as `sysml:Block`. Its prefix is resolved with the
   * namespace declarations that are in scope at `element`.
   */
  findStereotype(element: XmlElement, name: string): XmlElement | undefined {
    const namespace = element.namespaces.get(getPrefix(name)) ?? '';
    return getOrCompute(
      this.cache,
      `${namespace} ${name}`,
      () => this.findByDefinition(element, namespace, getLocalName(name)) ?? this.findByName(namespace, name),
    );
  }

  /**
   * Finds the stereotype `name` through the EPackage that Eclipse UML2 generates for a profile, whose EClasses refer
   * back to their stereotypes. The EPackage is the one that `xsi:schemaLocation` gives for `namespace`, or one whose
   * nsURI is `namespace`.
   */
  private findByDefinition(element: XmlElement, namespace: string, name: string): XmlElement | undefined {
    const { profiles, references } = this.documents;
    const words = element.parent?.attributes.get('xsi:schemaLocation')?.trim().split(/\s+/) ?? [];
    const locations = words.filter((_, index) => index % 2 === 1 && words[index - 1] === namespace);
    return [
      ...locations.flatMap((location) => references.resolveReference(location, element) ?? []),
      ...profiles.flatMap(collectDefinitions).filter(({ attributes }) => attributes.get('nsURI') === namespace),
    ]
      .flatMap((definition) => getChildrenByName(definition, 'eClassifiers'))
      .filter((eClass) => getElementName(eClass) === name)
      .flatMap((eClass) => getChildrenByName(eClass, 'eAnnotations'))
      .flatMap((annotation) => references.resolveAll(annotation, 'references'))
      .at(0);
  }

  /**
   * Finds the stereotype with the XML name `name` (`prefix:Local`) in the profile whose URI is `namespace`, or else in
   * a profile whose name equals that prefix or a path segment of `namespace`.
   */
  private findByName(namespace: string, name: string): XmlElement | undefined {
    const { profiles } = this.documents;
    const builtInUri = findBuiltInDocument(namespace)?.uri;
    const segments = [getPrefix(name), ...namespace.replace(/\.xmi$/, '').split('/')]
      .map(normalizeName)
      .filter(Boolean);
    const candidates = [
      ...profiles.filter(
        (profile) => profile.source.name === builtInUri || getPropertyText(profile, 'URI') === namespace,
      ),
      ...profiles.filter((profile) => segments.includes(normalizeName(getElementName(profile)))),
    ];
    const expectedName = normalizeName(getLocalName(name));
    return candidates
      .flatMap(collectStereotypes)
      .find((stereotype) => normalizeName(getElementName(stereotype)) === expectedName);
  }
}
