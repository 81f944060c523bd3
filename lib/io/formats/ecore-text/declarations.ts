// Looks up named elements in the XML tree of an .ecore file, or in the equivalent tree parsed from OCLinEcore or
// Emfatic.
import type { Package } from '../../../../metamodel/elements.js';
import { getOrCompute } from '../../../../metamodel/support/cache.js';
import type { XmlElement } from '../../../../xmi/xml/tree.js';
import { TextElement } from './text-element.js';

export interface Declaration {
  readonly element: XmlElement;
  /**
   * The URI, relative to the file whose names are being resolved, of the imported document that contains `element`. It
   * is '' if `element` is in that file itself.
   */
  readonly documentUri: string;
}

interface ChildIndex {
  /**
   * The child elements, each under three keys: its name (`Person`), its feature and name (`eClassifiers/Person`), and
   * its URI fragment segment (`@eClassifiers.0`).
   */
  readonly children: Map<string, XmlElement>;
  readonly segments: Map<XmlElement, string>;
}

const childIndexes = new WeakMap<XmlElement, ChildIndex>();
const builtInTrees = new WeakSet<XmlElement>();

function getChildIndex(parent: XmlElement): ChildIndex {
  return getOrCompute(childIndexes, parent, () => {
    const index: ChildIndex = { children: new Map(), segments: new Map() };
    const counts = new Map<string, number>();
    for (const child of parent.children) {
      const [count, name] = [counts.get(child.name) ?? 0, child.attributes.get('name')];
      const segment = `@${child.name}.${count}`;
      counts.set(child.name, count + 1);
      index.segments.set(child, builtInTrees.has(parent) ? name! : segment);
      for (const key of name === undefined ? [segment] : [segment, name, `${child.name}/${name}`])
        if (!index.children.has(key)) index.children.set(key, child);
    }
    return index;
  });
}

/**
 * Returns `document` unchanged if it is an XML tree. For a built-in `Package`, which has no file, builds an EPackage
 * element with one child per classifier, so that names can be looked up in it in the same way.
 */
export function toDeclarationTree(document: XmlElement | Package): XmlElement {
  if ('attributes' in document) return document;
  const classifiers = document.classifiers.map(
    ({ name, kind }) =>
      new TextElement('eClassifiers', 0, { name, 'xsi:type': kind === 'class' ? 'ecore:EClass' : 'ecore:EDataType' }),
  );
  const tree = new TextElement('ecore:EPackage', 0, { name: document.name }, classifiers);
  builtInTrees.add(tree);
  return tree;
}

export function getPackages(root: XmlElement): readonly XmlElement[] {
  return root.name === 'xmi:XMI' ? root.children : [root];
}

export function isClass({ attributes }: XmlElement): boolean {
  return /(^|:)EClass$/.test(attributes.get('xsi:type') ?? attributes.get('xmi:type') ?? '');
}

/** Returns the first child called `name`, among the values of the containment `feature` if that is given. */
export function findChild(
  { element, documentUri }: Declaration,
  name: string,
  feature?: string,
): Declaration | undefined {
  const child = getChildIndex(element).children.get(feature ? `${feature}/${name}` : name);
  return child && { element: child, documentUri };
}

/** Returns the element at the path `fragment` in the document of `declaration`. */
export function findFragment({ element, documentUri }: Declaration, fragment: string): Declaration | undefined {
  let root = element;
  while (root.parent) root = root.parent;
  const [, rootIndex, ...segments] = fragment.split('/');
  const start = getPackages(root)[Number(rootIndex)] as XmlElement | undefined;
  return segments.reduce(
    (parent, segment) => parent && findChild(parent, segment),
    start && { element: start, documentUri },
  );
}

/**
 * Returns the href of `element`, such as `a.ecore#//@eClassifiers.0`. The path uses indexes rather than names, because
 * names need not be unique.
 */
export function formatHref({ element, documentUri }: Declaration): string {
  const formatPath = (child: XmlElement): string => {
    const { parent } = child;
    if (!parent) return '/';
    if (parent.name === 'xmi:XMI') return `/${parent.children.indexOf(child)}`;
    return `${formatPath(parent)}/${getChildIndex(parent).segments.get(child)}`;
  };
  return `${documentUri.replaceAll(' ', '%20')}#${formatPath(element)}`;
}

function getSupertypeHrefs({ attributes, children }: XmlElement): string[] {
  const nestedHrefs = children
    .filter(({ name }) => name === 'eGenericSuperTypes' || name === 'eSuperTypes')
    .map((child) => child.attributes.get('eClassifier') ?? child.attributes.get('href'));
  return [attributes.get('eSuperTypes'), ...nestedHrefs].join(' ').match(/\S*#\S*|(?<!\S)\/\S*/g) ?? [];
}

/**
 * Returns the feature `name` of `type` or of a supertype. `openDocument` opens the file of a supertype, given its URI
 * relative to the file whose names are being resolved.
 */
export function findInheritedFeature(
  type: Declaration,
  name: string,
  openDocument: (uri: string) => Declaration | undefined,
): Declaration | undefined {
  const ancestors = new Map([[type.element, type]]);
  for (const ancestor of ancestors.values()) {
    const feature = findChild(ancestor, name, 'eStructuralFeatures');
    if (feature) return feature;
    for (const href of getSupertypeHrefs(ancestor.element)) {
      const [uri, fragment] = href.includes('#') ? href.split('#') : ['', href];
      const isRelative = uri !== '' && !URL.canParse(uri);
      const prefix =
        isRelative && !URL.canParse(ancestor.documentUri) ? ancestor.documentUri.replace(/[^/]*$/, '') : '';
      const document = uri === '' ? ancestor : openDocument(prefix + uri);
      const supertype = document && findFragment(document, fragment);
      if (supertype && !ancestors.has(supertype.element)) ancestors.set(supertype.element, supertype);
    }
  }
  return undefined;
}
