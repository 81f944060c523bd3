// Serializes ecore.js EPackages as .ecore text, so that oclkit's ordinary .ecore loader can read them, including the
// OCL in their annotations.
import { host } from '#host';
import { ECORE_URI } from '../../../metamodel/ecore/ecore-package.js';
import { XmlWriter } from '../../../xmi/xml/writer.js';
import {
  collectSubtrees,
  ECORE_JS_NAMES,
  getElementName,
  getValues,
  isBuiltIn,
  isEObject,
  isPackage,
  MISSING_ATTRIBUTES_SOURCE,
  type EObject,
} from './eobjects.js';

export interface SerializedPackages {
  readonly texts: readonly { name: string; text: string }[];
  /** The ecore.js objects of the serialized metamodel elements, by the xmi:id that each has in the .ecore text. */
  readonly elements: ReadonlyMap<string, EObject>;
}

const NAMESPACES = {
  'xmi:version': '2.0',
  'xmlns:xmi': 'http://www.omg.org/XMI',
  'xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance',
  'xmlns:ecore': ECORE_URI,
};
const ECORE_NAMES = new Map([...ECORE_JS_NAMES].map(([ecore, ecoreJs]) => [ecoreJs, ecore]));
/** Features that are derived in Ecore, but not marked so in ecore.js. */
const COMPUTED = new Set(['container', 'eGenericTypes']);

function getStoredFeatures({ eClass }: EObject): EObject[] {
  const features = getValues(eClass, 'eAllStructuralFeatures').filter(
    (candidate) => !candidate.get('derived') && !COMPUTED.has(getElementName(candidate)),
  );
  return [...new Map(features.map((candidate) => [getElementName(candidate), candidate])).values()];
}

const isAttribute = ({ eClass }: EObject): boolean => getElementName(eClass) === 'EAttribute';

/**
 * Whether `element` is a classifier of the Ecore package. A classifier that ecore.js lacks, such as EBigDecimal, is
 * represented by an EDataType of that name outside any package.
 */
const representsBuiltIn = (element: EObject): boolean =>
  isBuiltIn(element) ||
  (!element.eContainer && getElementName(element.eClass) === 'EDataType' && /^E[A-Z]/.test(getElementName(element)));

function getRootElement(element: EObject): EObject {
  while (element.eContainer && getElementName(element.eContainer.eClass) !== 'Resource') element = element.eContainer;
  return element;
}

/**
 * Serializes the packages that contain the `needed` elements, and all that they reference. Classifiers outside any
 * package go into one synthetic package. `paths` maps an nsURI to the file name to use.
 */
export function writePackages(needed: Iterable<EObject>, paths?: ReadonlyMap<unknown, string>): SerializedPackages {
  const rootElements = new Set(
    [...needed]
      .filter((candidate) => !isBuiltIn(candidate) && candidate.get('nsURI') !== ECORE_URI)
      .map(getRootElement),
  );
  const [files, hrefs, elements] = [
    new Map<string, EObject[]>(),
    new Map<EObject, string>(),
    new Map<string, EObject>(),
  ];
  for (const root of rootElements) {
    const file = isPackage(root) ? (paths?.get(root.get('nsURI')) ?? chooseFileName(root, files)) : 'classes.ecore';
    files.set(file, [...(files.get(file) ?? []), root]);
    for (const element of collectSubtrees([root])) {
      const id = `_${elements.size}`;
      elements.set(id, element);
      hrefs.set(element, `${host.toUri(file)}#${id}`);
      const targets = getStoredFeatures(element).flatMap((feature) => getValues(element, getElementName(feature)));
      for (const target of targets.filter(isEObject))
        if (!representsBuiltIn(target)) rootElements.add(getRootElement(target));
    }
  }
  const texts = [...files].map(([name, roots]) => {
    const xml = new XmlWriter().openElement('ecore:EPackage', NAMESPACES);
    if (isPackage(roots[0])) writeContent(xml, roots[0], hrefs);
    else {
      xml
        .writeAttribute('name', 'classes')
        .writeAttribute('nsURI', 'urn:classes')
        .writeAttribute('nsPrefix', 'classes');
      for (const root of roots) writeContent(openElement(xml, 'eClassifiers', root), root, hrefs);
      xml.closeElement();
    }
    return { name, text: xml.takeOutput() };
  });
  return { texts, elements };
}

/**
 * Chooses a file name for a package, preferring that of its resource, since an OCL document may import it by that name.
 */
function chooseFileName(root: EObject, existingFiles: ReadonlyMap<string, unknown>): string {
  const name = /[^/\\]+\.ecore$/.exec(root.eContainer?.get('uri') ?? '')?.[0] ?? `${getElementName(root)}.ecore`;
  return existingFiles.has(name) || name === 'classes.ecore' ? `${existingFiles.size}-${name}` : name;
}

function openElement(xml: XmlWriter, feature: string, element: EObject): XmlWriter {
  return xml.openElement(ECORE_NAMES.get(feature) ?? feature, {
    'xsi:type': `ecore:${getElementName(element.eClass)}`,
  });
}

/** Writes the features of `element` into the open XML element, and closes it. */
function writeContent(xml: XmlWriter, element: EObject, hrefs: ReadonlyMap<EObject, string>): void {
  const features = getStoredFeatures(element);
  xml.writeAttribute('xmi:id', hrefs.get(element)!.split('#').at(-1));
  for (const name of features.filter(isAttribute).map(getElementName))
    xml.writeAttribute(name, getValues<object>(element, name)[0]?.toString());
  const missingAttributeAnnotations = getValues(element, 'eAnnotations').filter(
    (candidate) => candidate.get('source') === MISSING_ATTRIBUTES_SOURCE,
  );
  for (const entry of missingAttributeAnnotations.flatMap((candidate) => getValues(candidate, 'details')))
    xml.writeAttribute(entry.get('key'), entry.get('value'));
  for (const feature of features.filter((candidate) => !isAttribute(candidate))) {
    for (const target of getValues(element, getElementName(feature)).filter(
      (candidate) => !missingAttributeAnnotations.includes(candidate),
    )) {
      openElement(xml, getElementName(feature), target);
      if (feature.get('containment')) writeContent(xml, target, hrefs);
      else
        xml
          .writeAttribute(
            'href',
            hrefs.get(target) ?? `${ECORE_URI}#//${getElementName(target).replace('JSObject', 'EJavaObject')}`,
          )
          .closeElement();
    }
  }
  xml.closeElement();
}
