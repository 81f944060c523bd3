// Resolves the references from a .henshin file to metamodel classes and features.
import { findFeature } from '../../metamodel/ecore/view.js';
import type { Class, Classifier, Feature, Package } from '../../metamodel/elements.js';
import { decodePercentEscapes, splitHref, splitReferences } from '../../metamodel/identity/uri.js';
import type { Metamodel } from '../../metamodel/metamodel.js';
import { createProblem } from '../../metamodel/support/diagnostics.js';
import { OclError } from '../../metamodel/support/ocl-error.js';
import type { SourceLocation } from '../../metamodel/support/source.js';
import { formatSuggestion } from '../../metamodel/support/text-formatting.js';
import { getChildrenByName, type XmlElement } from '../xml/tree.js';

type NamedElement = Package | Classifier | Feature;

export function throwAtLocation(location: SourceLocation, message: string): never {
  throw new OclError(createProblem(location, message));
}

const getFileName = (path: string): string => decodePercentEscapes(path).split(/[/\\]/).at(-1)!;
const getRootPackage = (inner: Package): Package => (inner.parent ? getRootPackage(inner.parent) : inner);

function getMembers(element: NamedElement): readonly NamedElement[] {
  if (element.kind === 'package') return [...element.classifiers, ...element.packages];
  return element.kind === 'class' ? element.features : [];
}

function findByXmiId(element: NamedElement, id: string): NamedElement[] {
  const isMatch = (element.location as XmlElement | undefined)?.attributes?.get('xmi:id') === id;
  return isMatch ? [element] : getMembers(element).flatMap((member) => findByXmiId(member, id));
}

/**
 * Returns the candidate packages in which to resolve the fragment of an href `document#fragment`. If `document` is an
 * nsURI, they are that package and its root package. Otherwise it is a file name, and they are that file's root package
 * at `rootIndex`, or all its root packages if `rootIndex` is negative.
 */
function findStartPackages(metamodel: Metamodel, document: string, rootIndex: number): Package[] {
  const packageByUri = metamodel.findPackageByUri(document);
  if (packageByUri) return [packageByUri, getRootPackage(packageByUri)];
  const byFile = new Map<unknown, Package[]>();
  for (const candidate of metamodel.packages) {
    const source = candidate.location?.source;
    if (candidate.parent || !source || getFileName(source.name) !== getFileName(document)) continue;
    byFile.set(source, [...(byFile.get(source) ?? []), candidate]);
  }
  return [...byFile.values()].flatMap((roots) => (rootIndex < 0 ? roots : (roots[rootIndex] ?? [])));
}

/** Resolves the `type` reference of the node, edge or attribute element `owner`. */
function resolveType(metamodel: Metamodel, owner: XmlElement): NamedElement {
  const [location = owner] = getChildrenByName(owner, 'type');
  const href = location.attributes.get('href') ?? splitReferences(owner.attributes.get('type') ?? '')[0];
  if (href === undefined) throwAtLocation(owner, `The element <${owner.name}> has no type.`);
  const { document, fragment } = splitHref(href);
  const isPath = fragment.startsWith('/');
  const [, root, ...names] = fragment.split('/').map(decodePercentEscapes);
  let matches: NamedElement[] = findStartPackages(
    metamodel,
    document,
    isPath && /^\d*$/.test(root) ? Number(root) : -1,
  );
  if (matches.length === 0)
    throwAtLocation(location, `The metamodel '${document}' is not among the files. Name its .ecore file too.`);
  if (!isPath) matches = matches.flatMap((start) => findByXmiId(start, fragment));
  for (const name of isPath ? names : []) {
    const [outer] = matches;
    const members = matches.flatMap(getMembers);
    matches = members.filter((member) => member.name === name);
    if (matches.length > 0) continue;
    const inherited = outer.kind === 'class' && findFeature(outer, name);
    if (inherited) return inherited;
    const suggestion = formatSuggestion(
      name,
      members.map((member) => member.name),
    );
    throwAtLocation(
      location,
      `'${outer.name}' has no ${outer.kind === 'class' ? 'feature' : 'class'} '${name}'.${suggestion}`,
    );
  }
  if (new Set(matches).size > 1) throwAtLocation(location, `'${href}' could mean several of the metamodels.`);
  return matches[0] ?? throwAtLocation(location, `'${document}' has no element with the id '${fragment}'.`);
}

export function resolveClass(metamodel: Metamodel, node: XmlElement): Class {
  const type = resolveType(metamodel, node);
  return type.kind === 'class' ? type : throwAtLocation(node, `A node needs a class, and '${type.name}' is none.`);
}

/** Resolves the type of `parameter`, or returns `undefined` if it declares none. */
export function resolveParameterType(metamodel: Metamodel, parameter: XmlElement): Classifier | undefined {
  if (!parameter.attributes.has('type') && getChildrenByName(parameter, 'type').length === 0) return undefined;
  const type = resolveType(metamodel, parameter);
  if (type.kind !== 'package' && type.kind !== 'feature') return type;
  return throwAtLocation(parameter, `A parameter needs a type, and '${type.name}' is none.`);
}

/** Resolves the feature of an edge or attribute `element` whose node has the class `owner`. */
export function resolveFeature(metamodel: Metamodel, element: XmlElement, owner: Class): Feature {
  const feature = resolveType(metamodel, element);
  const isEdge = element.name === 'edges';
  if (feature.kind !== 'feature' || !feature.type || (feature.type.kind === 'class') !== isEdge) {
    throwAtLocation(element, `'${feature.name}' is not ${isEdge ? 'a reference' : 'an attribute'}.`);
  }
  if (!owner.ancestors.has(feature.owner))
    throwAtLocation(element, `'${owner.name}' has no feature '${feature.name}'.`);
  return feature;
}
