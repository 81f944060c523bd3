// Builders for the XML text of small Ecore metamodels and instances. The package is `m`, with the nsURI `urn:m`.

type Attributes = Record<string, string | number | boolean>;

const ECORE = 'http://www.eclipse.org/emf/2002/Ecore';
const NAMESPACES =
  'xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"';

export function buildElement(name: string, attributes: Attributes = {}, ...children: string[]): string {
  const escapeXml = (value: unknown) =>
    String(value).replace(/[&<"\n]/g, (character) => `&#${character.charCodeAt(0)};`);
  const startTag = [name, ...Object.entries(attributes).map(([key, value]) => `${key}="${escapeXml(value)}"`)].join(
    ' ',
  );
  return children.length > 0 ? `<${startTag}>\n${children.join('\n')}\n</${name}>` : `<${startTag}/>`;
}

export function buildEPackage(...classifiers: string[]): string {
  const startTag = `<ecore:EPackage ${NAMESPACES} xmlns:ecore="${ECORE}" name="m" nsURI="urn:m" nsPrefix="m">`;
  return `${startTag}\n${classifiers.join('\n')}\n</ecore:EPackage>\n`;
}

export function buildEClass(name: string, details: Attributes, ...members: string[]): string {
  return buildElement('eClassifiers', { 'xsi:type': 'ecore:EClass', name, ...details }, ...members);
}

export function buildEDataType(name: string, instanceClassName: string, facets: Attributes): string {
  const metaData = buildAnnotation('http:///org/eclipse/emf/ecore/util/ExtendedMetaData', facets);
  return buildElement('eClassifiers', { 'xsi:type': 'ecore:EDataType', name, instanceClassName }, metaData);
}

/** A `type` such as `EInt` refers to Ecore's built-in data type; any other refers to the package `m`. */
export function buildEAttribute(name: string, type: string, details: Attributes = {}, ...children: string[]): string {
  const eType = /^E[A-Z]/.test(type) ? `ecore:EDataType ${ECORE}#//${type}` : `#//${type}`;
  return buildElement('eStructuralFeatures', { 'xsi:type': 'ecore:EAttribute', name, eType, ...details }, ...children);
}

export function buildEReference(name: string, type: string, details: Attributes = {}, ...children: string[]): string {
  const attributes = { 'xsi:type': 'ecore:EReference', name, eType: `#//${type}`, ...details };
  return buildElement('eStructuralFeatures', attributes, ...children);
}

export function buildAnnotation(source: string, details: Attributes): string {
  const entries = Object.entries(details).map(([key, value]) => buildElement('details', { key, value }));
  return buildElement('eAnnotations', { source }, ...entries);
}

/**
 * Builds an OCL annotation. Each key of `details` is an invariant name, or a keyword such as `derivation` or `body`.
 */
export function buildOclAnnotation(details: Attributes): string {
  return buildAnnotation(`${ECORE}/OCL/Pivot`, details);
}

/** Builds an instance document. The root is on line 1, and each child starts a new line. */
export function buildInstance(rootClass: string, ...children: string[]): string {
  return `<m:${rootClass} ${NAMESPACES} xmlns:m="urn:m">\n${children.join('\n')}\n</m:${rootClass}>\n`;
}
