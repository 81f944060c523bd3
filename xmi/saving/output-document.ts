import { isEcoreKind } from '../../metamodel/ecore/view.js';
import type { Class, Feature } from '../../metamodel/elements.js';
import { findIdValue } from '../../metamodel/identity/fragment-segments.js';
import { FragmentWriter } from '../../metamodel/identity/fragment-writer.js';
import { getFragmentWriter } from '../../metamodel/identity/object-names.js';
import { resolveUri, splitHref, toRelativeUri } from '../../metamodel/identity/uri.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import type { DanglingReference, Document, State } from '../../metamodel/state/state.js';
import { getOrCompute } from '../../metamodel/support/cache.js';
import { OclError } from '../../metamodel/support/ocl-error.js';
import type { Value } from '../../metamodel/values.js';
import {
  getDocumentExtras,
  getObjectExtras,
  getSlotKey,
  type DocumentExtras,
  type ObjectExtras,
} from '../instances/extras.js';
import { acceptsQualifiedNames } from '../instances/qualified-names.js';
import { getPrefix } from '../xml/namespaces.js';
import { getValuesToWrite, type FeaturePlan } from './class-plan.js';
import type { XmiGraph } from './xmi-graph.js';

/**
 * Matches an id that can be used as a URI fragment: it lacks the characters that would make an XMI parser take it for a
 * path, a type name, a URI or a list of references.
 */
const SAFE_ID = /^[^\s/#:%?][^\s#:%?]*$/;

/**
 * Presents the objects that one or more source documents contribute to a state as a single document for the XMI writer.
 * It computes the fragments and hrefs of reference targets.
 */
export class OutputDocument implements XmiGraph {
  readonly roots: readonly ObjectId[];
  readonly classes: readonly Class[];
  readonly documentExtras: readonly DocumentExtras[];
  readonly documentAttributes: ReadonlyMap<string, string>;
  private readonly dangling = new Map<ObjectId, DanglingReference[]>();
  private readonly sources: ReadonlySet<Document>;
  private readonly paths: FragmentWriter;
  /** The object that each id identifies in the output, or -1 if the id is ambiguous. */
  private readonly objectsById = new Map<string, ObjectId>();

  constructor(
    private readonly state: State,
    sources: readonly Document[],
    private readonly uri: string,
    private readonly moved: ReadonlyMap<Document, string> = new Map(),
    writesSchemaLocation = false,
  ) {
    this.sources = new Set(sources);
    const objects = state.getObjects().filter((object) => this.containsObject(object));
    const isRoot = (object: ObjectId): boolean => {
      const container = state.getContainer(object);
      return container === null || !this.containsObject(container);
    };
    const loadedRoots = sources
      .flatMap(({ roots }) => roots)
      .filter((root) => state.has(root) && this.containsObject(root));
    this.roots = [...new Set([...loadedRoots.filter(isRoot), ...objects.filter(isRoot)])];
    this.paths = new FragmentWriter(state, this.roots);
    for (const object of objects) this.registerIds(object);
    for (const reference of state.data.dangling)
      getOrCompute(this.dangling, reference.object, () => []).push(reference);
    this.classes = collectClasses(state, false);
    this.classes.forEach(assertEcoreClass);
    this.documentExtras = sources.flatMap((source) => getDocumentExtras(source) ?? []);
    this.documentAttributes = collectDocumentAttributes(
      sources,
      this,
      writesSchemaLocation ? locatePackages(state, this.classes, uri) : new Map(),
    );
  }

  getClass(object: ObjectId): Class {
    return this.state.getClass(object);
  }

  getFeatures(type: Class): readonly Feature[] {
    return type.allFeatures;
  }

  getValues(object: ObjectId, plan: FeaturePlan): readonly Value[] {
    const { feature } = plan;
    const stored = getValuesToWrite(this.state, object, plan);
    const danglingReferences = this.dangling.get(object)?.filter(({ featureId }) => featureId === feature.id);
    if (!danglingReferences?.length) return stored;
    const values = stored.filter((value) => value !== null) as Value[];
    if (feature.upper <= 1 && values.length > 0) return values;
    for (const { index, href } of danglingReferences)
      values.splice(index, 0, href.includes('#') ? this.rebaseHref(href, this.state.getDocument(object)) : href);
    return values;
  }

  getXmiId(object: ObjectId): string | undefined {
    return this.state.getLabel(object) ?? undefined;
  }

  getObjectExtras(object: ObjectId): ObjectExtras | null {
    return getObjectExtras(this.state, object);
  }

  getExternalClasses(references: readonly Feature[]): Set<Class> {
    const { data, metamodel } = this.state;
    const hiddenClasses = collectClasses(this.state, true);
    return new Set([
      ...data.dangling.flatMap(({ featureId }) => (metamodel.features[featureId].type as Class).descendants),
      ...references.flatMap(({ type }) => hiddenClasses.filter(({ ancestors }) => ancestors.has(type as Class))),
    ]);
  }

  containsObject(object: ObjectId): boolean {
    return this.sources.has(this.state.getDocument(object));
  }

  getFragment(object: ObjectId): string {
    const id = this.state.getLabel(object) ?? findIdValue(this.state, object);
    return id !== undefined && SAFE_ID.test(id) && this.objectsById.get(id) === object
      ? id
      : this.paths.getPath(object);
  }

  getHref(target: ObjectId, from: ObjectId): string {
    if (this.containsObject(target)) return `#${this.getFragment(target)}`;
    const targetDocument = this.state.getDocument(target);
    const uri = this.moved.get(targetDocument) ?? targetDocument.uri;
    if (uri === this.uri) throw new OclError({ message: 'The output would replace a file that it refers to.' });
    const documentUri =
      getDocumentExtras(this.state.getDocument(from))?.originalUris.get(uri) ?? toRelativeUri(uri, this.uri);
    const fragments = getFragmentWriter(this.state);
    const fragment = fragments.getFragment(target);
    return `${documentUri}#${fragment.startsWith('/') || SAFE_ID.test(fragment) ? fragment : fragments.getPath(target)}`;
  }

  findQualifiedName(target: ObjectId, from: ObjectId, feature: Feature): string | undefined {
    const extras = getDocumentExtras(this.state.getDocument(from));
    if (!extras?.usesQualifiedNames || !acceptsQualifiedNames(feature)) return undefined;
    const loadedName = extras.qualifiedNames.get(getSlotKey(feature, from))?.get(target);
    const id = loadedName && (this.state.getLabel(target) ?? findIdValue(this.state, target));
    if (id) return `${getPrefix(loadedName)}:${id}`;
    return this.containsObject(target) ? this.getFragment(target) : undefined;
  }

  /** Rewrites `href`, which is relative to the document `from`, to be relative to this document. */
  rebaseHref(href: string, from: Document): string {
    const location = href.includes('#') ? splitHref(href).document : href;
    if (location === '' || URL.canParse(location)) return href;
    return toRelativeUri(resolveUri(location, from.uri), this.uri) + href.slice(location.length);
  }

  private registerIds(object: ObjectId): void {
    const { state, objectsById } = this;
    for (const id of [state.getLabel(object) ?? undefined, findIdValue(state, object)]) {
      const existing = id === undefined ? undefined : objectsById.get(id);
      if (id === undefined || existing === object) continue;
      // If two objects have the same id, map it to -1. References to either object then cannot use that id, and are
      // written as containment paths.
      objectsById.set(id, existing === undefined ? object : -1);
      if (existing === undefined || existing < 0 || state.getDocument(existing) === state.getDocument(object)) continue;
      const files = [existing, object].map((conflicting) => state.getDocument(conflicting).name).join(' and ');
      throw new OclError({
        message: `${files} both use the id '${id}', so they cannot go into one file. Write them to a directory.`,
      });
    }
  }
}

/**
 * Returns the classes that have instances in the state. With `hidden`, considers only the objects that represent the
 * loaded metamodels (their EClasses, EAttributes and so on); otherwise only the other objects.
 */
function collectClasses({ data, metamodel }: State, hidden: boolean): Class[] {
  const pages = data.pages.filter((page) => page.hidden === hidden);
  return [...new Set(pages.map(({ classId }) => metamodel.classes[classId]))];
}

function assertEcoreClass(type: Class): void {
  if (isEcoreKind(type, 'EObject')) return;
  throw new OclError({
    message: `'${type.name}' is no Ecore class, so EMF's XMI cannot hold its objects. Write a .uml or .soil file.`,
  });
}

/** Maps the nsURI of the package of each of `classes` to its location, relative to `baseUri`. */
function locatePackages(state: State, classes: readonly Class[], baseUri: string): Map<string, string> {
  const locations = new Map<string, string>();
  for (const { id, package: owner } of classes) {
    const metaObject = state.data.metaObjects[id];
    if (metaObject === undefined || owner.builtIn || !owner.uri) continue;
    const document = state.getDocument(metaObject);
    const fragment = getFragmentWriter(state).getFragment(state.getContainer(metaObject)!);
    locations.set(owner.uri, toRelativeUri(document.uri, baseUri) + (fragment === '/' ? '' : `#${fragment}`));
  }
  return locations;
}

/**
 * Merges the XML attributes that the root elements of `sources` had when they were loaded. Their `xsi:schemaLocation`
 * entries are added to `locations`, which maps namespaces to files, and that map becomes the merged attribute.
 */
function collectDocumentAttributes(
  sources: readonly Document[],
  document: OutputDocument,
  locations: Map<string, string>,
): Map<string, string> {
  const attributes = new Map<string, string>();
  for (const source of sources) {
    for (const { name, value } of getDocumentExtras(source)?.attributes ?? []) {
      if (name === 'xsi:noNamespaceSchemaLocation') attributes.set(name, document.rebaseHref(value, source));
      else if (name !== 'xsi:schemaLocation') attributes.set(name, attributes.get(name) ?? value);
      else
        for (const [, uri, location] of value.matchAll(/(\S+)\s+(\S+)/g))
          locations.set(uri, document.rebaseHref(location, source));
    }
  }
  if (locations.size > 0) attributes.set('xsi:schemaLocation', [...locations].flat().join(' '));
  return attributes;
}
