// Saves the edits of UML elements and stereotype applications by applying them to the text of their file. Everything
// else in that text stays as it is, including what the reader skips: diagrams, extensions and unknown elements.
import { isMany, isReference, type Feature } from '../../../metamodel/elements.js';
import { formatValue } from '../../../metamodel/identity/lexical-values.js';
import { getObjectName } from '../../../metamodel/identity/object-names.js';
import { resolveUri, splitHref, toRelativeUri } from '../../../metamodel/identity/uri.js';
import { findChangedColumns, isSameCell, listAllObjects } from '../../../metamodel/state/diff.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { Document, State } from '../../../metamodel/state/state.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { XmiTarget } from '../../saving/write-xmi.js';
import { EditableDocument, EditableElement } from '../../xml/editable-tree.js';
import type { XmlElement } from '../../xml/tree.js';
import { escapeText } from '../../xml/writer.js';
import { getReferences } from '../elements.js';
import { ElementNamespaces } from './element-namespaces.js';
import { findElementSources, type ElementSources } from './element-sources.js';
import { findAttributeFeature, findChildFeature, toXmlName } from './feature-names.js';
import { findStalePathReferences } from './path-references.js';

/** Returns the text of the UML file `document`, patched with the changes made to `state` since it was loaded. */
export function writeUmlElements(state: State, document: Document, target: XmiTarget): Iterable<string> {
  return new ElementWriter(state, document, target, findElementSources(state)!).write();
}

/**
 * Whether a UML file stores `feature` explicitly. XML nesting implies an object's container, and the element name of a
 * stereotype application implies its stereotype.
 */
function isSerialized({ derived, transient, opposite, owner }: Feature): boolean {
  return !derived && !transient && !opposite?.containment && owner.name !== 'StereotypeApplication';
}

class ElementWriter {
  private readonly parsedRoot: XmlElement;
  private readonly tree: EditableDocument;
  private readonly namespaces: ElementNamespaces;
  private readonly loadedState: State;
  private readonly elements = new Map<ObjectId, EditableElement>();
  /**
   * The `xmi:id` (`null` if absent) of every object in the state as loaded and in the edited state being saved. A newly
   * generated id must not be among them.
   */
  private readonly usedIds = new Set<string | null>();

  constructor(
    private readonly state: State,
    private readonly document: Document,
    private readonly target: XmiTarget,
    private readonly sources: ElementSources,
  ) {
    this.loadedState = sources.loadedState;
    this.parsedRoot = sources.documents.references.findDocument(document.uri)!.root;
    this.tree = new EditableDocument(this.parsedRoot);
    this.namespaces = new ElementNamespaces(this.parsedRoot, this.tree, sources);
    for (const [origin, element] of this.tree.elements)
      if (sources.objects.has(origin)) this.elements.set(sources.objects.get(origin)!, element);
    for (const version of [this.loadedState, state])
      for (const object of listAllObjects(version)) this.usedIds.add(version.getLabel(object));
  }

  write(): Iterable<string> {
    const { state } = this;
    this.patchSourceReferences();
    this.writeRoots();
    for (const [object, features] of this.collectChangedFeatures())
      for (const feature of state.getClass(object).allFeatures)
        if (features.has(feature)) this.writeFeature(object, feature);
    this.writeSchemaLocation();
    return this.tree.print();
  }

  private isLocal(object: ObjectId): boolean {
    return this.state.has(object) && this.state.getDocument(object) === this.document;
  }

  /**
   * Returns the object that was loaded from the given XML element, or `undefined` if the element is new or was skipped.
   */
  private findObject({ origin }: EditableElement): ObjectId | undefined {
    return origin && this.sources.objects.get(origin);
  }

  private collectChangedFeatures(): Map<ObjectId, Set<Feature>> {
    const { state, loadedState } = this;
    const changes = new Map<ObjectId, Set<Feature>>();
    const columns = findChangedColumns(loadedState, state);
    for (const [object, feature] of findStalePathReferences(this.sources, columns, this.tree.elements.keys()))
      if (this.isLocal(object) && isSerialized(feature)) getOrCompute(changes, object, () => new Set()).add(feature);
    for (const { feature, objects } of columns) {
      for (const object of objects.filter((candidate) => this.isLocal(candidate))) {
        const { allFeatures } = state.getClass(object);
        if (!loadedState.has(object)) getOrCompute(changes, object, () => new Set(allFeatures.filter(isSerialized)));
        else if (!this.elements.has(object)) this.throwMoveError(object);
        else if (feature && isSerialized(feature)) getOrCompute(changes, object, () => new Set()).add(feature);
      }
    }
    // A child XML element may be named after a non-containment feature: a transition's `<guard>` element defines an
    // object that is contained in `ownedRule`. Rewriting the containment may move or remove that element. So if any
    // containment of `object` changed, also mark features such as `guard` as changed.
    for (const [object, features] of changes) {
      if (![...features].some(({ containment }) => containment)) continue;
      for (const child of this.elements.get(object)?.children ?? []) {
        const feature =
          this.findObject(child) !== undefined && findChildFeature(state.getClass(object), child.origin!.name);
        if (feature && !feature.containment) features.add(feature);
      }
    }
    return changes;
  }

  private throwMoveError(object: ObjectId): never {
    const message = `An edit has moved ${getObjectName(this.state, object)} between UML files, which cannot be saved.`;
    throw new OclError({ file: this.document.name, message });
  }

  /**
   * Makes each href relative to the output file, and removes the ids of destroyed objects from the XML, including from
   * attributes and elements that the reader skipped.
   */
  private patchSourceReferences(): void {
    const { state, loadedState } = this;
    const destroyed = [...this.elements.keys()].filter((object) => !state.has(object));
    const destroyedIds = new Set(destroyed.flatMap((object) => loadedState.getLabel(object) ?? []));
    for (const [{ attributes }, element] of this.tree.elements) {
      const href = attributes.get('href');
      if (href !== undefined && this.rebaseHref(href) !== href) element.setAttribute('href', this.rebaseHref(href));
    }
    for (const [object, element] of this.elements) {
      element.replaceChildren(({ origin }) => destroyedIds.has(origin!.attributes.get('xmi:idref')!), []);
      const type = loadedState.getClass(object);
      element.origin!.attributes.forEach((text, name) => {
        const feature = findAttributeFeature(type, name);
        if (name.includes(':') || (feature && !isReference(feature))) return;
        const words = text.split(' ');
        // An XML attribute that matches no feature is treated as a list of references only if every word of its value
        // is an href or an id from the original file. Otherwise it is plain text and is left unchanged.
        const isText = (word: string): boolean => !word.includes('#') && !this.isOriginalId(word);
        if (!feature && words.some((word) => word !== '' && isText(word))) return;
        const updated = words
          .filter((word) => !destroyedIds.has(word))
          .map((word) => (feature ? this.rebaseHref(word) : word));
        if (!isSameCell(words, updated)) element.setAttribute(name, updated.join(' ') || undefined);
      });
    }
  }

  /** Whether `id` identifies an XML element of the original file, whether or not it was loaded as an object. */
  private isOriginalId(id: string): boolean {
    return this.sources.documents.references.resolveReference(`#${id}`, this.parsedRoot) !== undefined;
  }

  /** Returns the URI by which the saved file refers to the loaded document `uri`. */
  private getDocumentReference(uri: string): string {
    const { moved, uri: targetUri } = this.target;
    const movedUri = [...(moved ?? [])].find(([document]) => document.uri === uri)?.[1];
    return toRelativeUri(uri === this.document.uri ? targetUri : (movedUri ?? uri), targetUri);
  }

  private rebaseHref(href: string): string {
    const { document, fragment } = splitHref(href);
    if (document === '' || URL.canParse(document)) return href;
    const uri = resolveUri(document, this.document.uri);
    const reference = this.getDocumentReference(uri);
    return reference === toRelativeUri(uri, this.document.uri) ? href : `${reference}#${fragment}`;
  }

  private writeSchemaLocation(): void {
    const words = this.parsedRoot.attributes.get('xsi:schemaLocation')?.trim().split(/\s+/) ?? [];
    const updated = [...words, ...this.namespaces.addedLocations].map((word) => this.rebaseHref(word));
    if (isSameCell(words, updated)) return;
    this.tree.root.setAttribute(this.namespaces.getXsiName('schemaLocation'), updated.join(' '));
  }

  private writeRoots(): void {
    const { state, loadedState, tree, namespaces } = this;
    const loadedRoots = new Set(loadedState.data.documents[state.data.documents.indexOf(this.document)].roots);
    const roots = new Set(this.document.roots);
    if (isSameCell([...loadedRoots], [...roots])) return;
    if (this.parsedRoot.name !== 'xmi:XMI') {
      const [model, version] = [tree.root, this.parsedRoot.attributes.get('xmi:version')];
      tree.root = new EditableElement(namespaces.getXmiName('XMI')).setAttribute(
        namespaces.getXmiName('version'),
        version,
      );
      for (const [prefix, uri] of namespaces.declarations) if (prefix) tree.root.setAttribute(`xmlns:${prefix}`, uri);
      [tree.root.leadingText, model.leadingText] = ['', undefined];
      tree.root.children = [model.setAttribute(namespaces.getXmiName('version'), undefined)];
    }
    tree.root.replaceChildren(
      (child) => loadedRoots.has(this.findObject(child)!) && !roots.has(this.findObject(child)!),
      [],
    );
    for (const root of roots) {
      if (loadedRoots.has(root)) continue;
      const element = this.getElement(root);
      [element.name, element.leadingText] = [namespaces.getTypeName(state.getClass(root)), undefined];
      this.copyNamespaceDeclarations(element);
      tree.root.children.push(element);
    }
  }

  /**
   * Returns the XML element of `object`, which must be in this document. For an object that an edit created, creates an
   * XML element with an empty tag name; the name is set when the element is added to its parent.
   */
  private getElement(object: ObjectId): EditableElement {
    return getOrCompute(this.elements, object, () => {
      if (this.loadedState.has(object)) this.throwMoveError(object);
      return new EditableElement('').setAttribute(this.namespaces.getXmiName('id'), this.getId(object));
    });
  }

  /**
   * Returns the `xmi:id` of `object`, or generates one from the object's number. Generation is deterministic, so that
   * the file containing `object` and the files referring to it get the same id.
   */
  private getId(object: ObjectId): string {
    let generated = `_${object}`;
    while (this.usedIds.has(generated)) generated += '_';
    return this.state.getLabel(object) ?? generated;
  }

  private writeFeature(object: ObjectId, feature: Feature): void {
    const [element, type] = [this.getElement(object), this.state.getClass(object)];
    const name = toXmlName(feature.name);
    const isFeatureChild = ({ origin }: EditableElement): boolean =>
      !!origin && findChildFeature(type, origin.name) === feature;
    if (feature.containment) return this.writeContainment(object, feature);
    const originalChildren = element.origin?.children.map((child) => this.tree.elements.get(child)!) ?? [];
    const replaced = new Set(originalChildren.filter(isFeatureChild));
    for (const child of replaced) {
      const nested = this.findObject(child);
      if (nested === undefined) continue;
      replaced.delete(child);
      if (this.state.has(nested) && this.state.getContainer(nested) === object) this.nameChild(nested);
    }
    const content = isReference(feature)
      ? this.formatReferences(object, feature)
      : this.formatValues(object, feature, replaced.size > 0);
    element.origin?.attributes.forEach((_, attributeName) => {
      if (attributeName !== name && findAttributeFeature(type, attributeName) === feature)
        element.setAttribute(attributeName, undefined);
    });
    element.setAttribute(name, typeof content === 'string' ? content : undefined);
    element.replaceChildren((child) => replaced.has(child), typeof content === 'string' ? [] : content);
  }

  private writeContainment(container: ObjectId, feature: Feature): void {
    const { state, loadedState } = this;
    const loadedChildren = new Set(loadedState.has(container) ? loadedState.getTargets(container, feature) : []);
    const children = state.getTargets(container, feature);
    // A child that is stored in another file appears here as an `href` element, which this method cannot add or remove.
    // An edit that adds or removes such a child is therefore an error.
    const foreignChild = [...children, ...loadedChildren].find(
      (child) =>
        !this.isLocal(child) && !this.elements.has(child) && loadedChildren.has(child) !== children.includes(child),
    );
    if (foreignChild !== undefined) this.throwMoveError(state.has(foreignChild) ? foreignChild : container);
    const localChildren = children.filter((child) => this.isLocal(child));
    for (const child of localChildren) {
      if (loadedChildren.has(child)) continue;
      this.nameChild(child);
      const element = this.getElement(child);
      if (!element.leadingText?.trim()) element.leadingText = undefined;
    }
    const elements = localChildren.map((child) => this.getElement(child));
    const members = new Set(elements);
    // Do not remove the XML element of a child that only moved to another containment feature of the same `container`.
    // The `writeContainment` call for that feature renames and repositions it.
    const isRemoved = (child: ObjectId | undefined): boolean =>
      loadedChildren.has(child!) && !(state.has(child!) && state.getContainer(child!) === container);
    this.getElement(container).replaceChildren(
      (child) => members.has(child) || isRemoved(this.findObject(child)),
      elements,
    );
  }

  /**
   * Sets the tag name of the XML element of `child` to the name of its containing feature, and writes its `xmi:type`.
   */
  private nameChild(child: ObjectId): void {
    const element = this.getElement(child);
    element.name = toXmlName(this.state.getContainingFeature(child)!.name);
    if (!element.origin?.attributes.has('xsi:type')) this.writeType(element, child);
    this.copyNamespaceDeclarations(element);
  }

  /** Declares on the moved `element` the namespace prefixes that it inherited from ancestors other than the root. */
  private copyNamespaceDeclarations(element: EditableElement): void {
    for (const [prefix, uri] of element.origin?.namespaces ?? [])
      if (prefix && this.parsedRoot.namespaces.get(prefix) !== uri) element.setAttribute(`xmlns:${prefix}`, uri);
  }

  private writeType(element: EditableElement, object: ObjectId): EditableElement {
    const type = this.state.getClass(object);
    // EAnnotation and EStringToStringMapEntry objects need no `xmi:type`: their containment feature implies the class.
    if (/^E[A-Z]/.test(type.name) && !type.location) return element;
    return element.setAttribute(this.namespaces.getXmiName('type'), this.namespaces.getTypeName(type));
  }

  /**
   * Serializes the attribute `feature` of `object`. A single-valued, non-null value gives the text of an XML attribute,
   * unless `prefersChildren` is set. Other values give child elements, and a single-valued feature with its default
   * value gives `[]`.
   */
  private formatValues(object: ObjectId, feature: Feature, prefersChildren: boolean): string | EditableElement[] {
    const { state } = this;
    const name = toXmlName(feature.name);
    if (!isMany(feature) && isSameCell(state.getValue(object, feature), feature.defaultValue)) return [];
    const isUnlimited = feature.owner.name === 'LiteralUnlimitedNatural';
    const texts = state
      .getValues(object, feature)
      .map((value) => (isUnlimited && value === -1 ? '*' : formatValue(feature.type, value)));
    if (!isMany(feature) && texts.length === 0)
      return [new EditableElement(name).setAttribute(this.namespaces.getXsiName('nil'), 'true')];
    if (!isMany(feature) && !prefersChildren) return texts[0];
    return texts.map((text) => Object.assign(new EditableElement(name), { trailingText: escapeText(text) }));
  }

  /**
   * Serializes the reference `feature` of `object`: as a space-separated id list for an XML attribute if all targets
   * are in this document and have ids that such a list can hold, and otherwise as child elements with an `href`.
   */
  private formatReferences(object: ObjectId, feature: Feature): string | EditableElement[] {
    const targets = this.state.getTargets(object, feature);
    const name = toXmlName(feature.name);
    const skippedIds = isMany(feature) ? this.listSkippedIds(object, name) : [];
    const hrefs = targets.map((target) => this.formatHref(target));
    const ids = [...hrefs.map((href) => splitHref(href).fragment), ...skippedIds];
    if (ids.length > 0 && targets.every((target) => this.isLocal(target)) && !ids.some((id) => /[\s:#]/.test(id)))
      return ids.join(' ');
    const createReference = (href: string): EditableElement => new EditableElement(name).setAttribute('href', href);
    return [
      ...targets.map((target, index) => {
        const reference = createReference(hrefs[index]);
        return this.state.getClass(target) === feature.type ? reference : this.writeType(reference, target);
      }),
      ...skippedIds.map((id) => createReference(`#${id}`)),
    ];
  }

  /**
   * Returns the ids in the original XML attribute or child elements `name` of `object` for which no object was loaded,
   * such as those of elements with an unknown metaclass. The caller writes them back so that saving does not lose them.
   */
  private listSkippedIds(object: ObjectId, name: string): string[] {
    const { origin } = this.getElement(object);
    const ids = origin ? getReferences(origin, name).map((reference) => reference.replace(/^#/, '')) : [];
    return ids.filter((id) => !/[#/]/.test(id) && !this.usedIds.has(id));
  }

  private formatHref(target: ObjectId): string {
    const { state } = this;
    const [{ uri }, id] = [state.getDocument(target), this.getId(target)];
    const hasId = state.getLabel(target) !== null;
    if (this.isLocal(target)) {
      if (!hasId) this.getElement(target).setAttribute(this.namespaces.getXmiName('id'), id);
      return `#${id}`;
    }
    if (!state.getDocument(target).hasUmlElements)
      throw new OclError({ message: `A UML file cannot refer to ${getObjectName(state, target)}.` });
    // No loaded document has this URI, so `target` is a placeholder for an unresolved href, and `id` is that href.
    if (!this.sources.documents.references.findDocument(uri)) return this.rebaseHref(id);
    const fragment = hasId || !this.loadedState.has(target) ? id : splitHref(getObjectName(state, target)).fragment;
    return `${this.getDocumentReference(uri)}#${fragment}`;
  }
}
