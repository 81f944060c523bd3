// Creates objects from the elements of an XMI document. References remain unresolved until `linkDocuments` runs.
import { formatFeatureName, type Class, type Package } from '../../metamodel/elements.js';
import type { StateBuilder } from '../../metamodel/state/builder.js';
import { SYSTEM } from '../../metamodel/state/pages.js';
import { getOrCompute } from '../../metamodel/support/cache.js';
import { quoteTruncated } from '../../metamodel/support/text-formatting.js';
import type { BatchHandler } from '../xml/event-batch.js';
import type { StartTag } from '../xml/events.js';
import { getLocalName, getPrefix, INITIAL_NAMESPACES, isXmiNamespace } from '../xml/namespaces.js';
import { copyString } from '../xml/strings.js';
import { hasXmlForm, type FeatureBinding, type LayoutCache } from './class-layout.js';
import type { OpenDocument } from './document.js';
import { ElementFrame } from './element-frame.js';
import { copyAttribute, createRawElement, type FeatureEntry, type ObjectExtras } from './extras.js';
import {
  findReservedAttribute,
  isImpliedAttribute,
  NamespaceScope,
  ReservedAttributeValues,
} from './namespace-scope.js';
import { formatUnknownFeature, isWhitespace, ObjectReader, ValueReader } from './object-reader.js';
import { TriviaCollector } from './trivia-collector.js';
import { WildcardSummary } from './wildcard-summary.js';

export interface ReaderContext {
  readonly builder: StateBuilder;
  readonly layouts: LayoutCache;
  /**
   * Returns the package for `namespace`, or an error message. `location` is the namespace's entry in
   * xsi:schemaLocation.
   */
  findPackage(namespace: string, location: string | undefined, document: OpenDocument): Package | string;
}

export class InstanceReader implements BatchHandler {
  private readonly builder: StateBuilder;
  private readonly values: ValueReader;
  private readonly objects: ObjectReader;
  private readonly trivia: TriviaCollector;
  private readonly reserved = new ReservedAttributeValues();
  private readonly schemaLocations = new Map<string, string>();
  private readonly packages = new Map<string, Package | string>();
  private readonly wildcards = new WildcardSummary();
  private readonly unknownTypes = new Set<string>();
  private readonly frames: ElementFrame[];
  private depth = 0;

  constructor(
    context: ReaderContext,
    private readonly document: OpenDocument,
  ) {
    this.builder = context.builder;
    this.values = new ValueReader(this.builder, document);
    this.objects = new ObjectReader(this.builder, document, context.layouts, this.values);
    this.trivia = new TriviaCollector(document.extras);
    const scope = new NamespaceScope(INITIAL_NAMESPACES, (uri) =>
      getOrCompute(this.packages, uri, () => this.findPackage(context, uri)),
    );
    this.frames = [new ElementFrame(scope)];
  }

  openElement(tag: StartTag): void {
    const parent = this.frames[this.depth];
    const scope = this.reserved.readTag(tag, parent.scope);
    const frame = (this.frames[++this.depth] ??= new ElementFrame(scope));
    frame.reset(scope, tag.line, parent.isLax);
    if (this.reserved.schemaLocation) this.recordSchemaLocations(this.reserved.schemaLocation);
    if (this.reserved.noNamespaceLocation) this.schemaLocations.set('', copyString(this.reserved.noNamespaceLocation));
    if (parent.kind === 'object') this.openChild(tag, parent, frame);
    else if (parent.kind === 'top') this.openRoot(tag, frame);
    else if (parent.kind === 'wrapper') this.openWrappedValue(tag, this.frames[this.depth - 2], frame);
    else if (parent.kind === 'raw') this.openRaw(tag, frame, parent.raw!.content);
    else if (parent.kind === 'value') {
      this.objects.reportAtTag(
        tag,
        `${formatFeatureName(parent.binding!.feature)} holds text, not an element <${tag.name}>.`,
      );
    }
    if (this.depth <= 2 && frame.layout?.type.xml) this.document.qualifiedNames.readDeclaration(tag);
    this.trivia.handleOpen(frame, parent);
  }

  addText(text: string): void {
    const frame = this.frames[this.depth];
    if (frame.binding) frame.text += text;
    else if (frame.kind === 'raw') frame.raw!.content.push(copyString(text));
    else if (frame.kind !== 'object' && frame.kind !== 'wrapper') return;
    else if (frame.kind === 'object' && frame.layout!.mixed) frame.ensureExtras().content.push(copyString(text));
    else if (!isWhitespace(text))
      this.reportAtFrame(frame, `No feature takes the text ${quoteTruncated(text.trim())}.`, 'warnings');
  }

  closeElement(): void {
    const frame = this.frames[this.depth--];
    if (frame.binding && (frame.kind === 'value' || frame.text !== '')) {
      if (frame.kind === 'object') this.document.extras.usesXmlNames = true;
      const error = this.values.readElementText(frame.object, frame.binding, frame.text, frame.scope);
      if (error !== undefined) this.reportAtFrame(frame, error);
      else if (frame.binding.keepsDefault && this.depth > 0)
        (frame.kind === 'object' ? frame : this.frames[this.depth]).recordIfDefault(frame.binding, frame.text);
    } else if (frame.kind === 'wrapper' && this.frames[this.depth].lastBinding !== frame.wrappedBinding) {
      this.frames[this.depth].recordEntry({ ...frame.wrappedBinding!.entry, isEmptyWrapper: true });
    }
    if (frame.entries.length > 0) frame.flushEntries();
    if (this.depth === 0) this.reportWildcards();
    this.trivia.handleClose(frame);
    if (frame.extras) this.builder.setCell(SYSTEM.extras, frame.object, frame.extras);
  }

  addIndent(indent: string): void {
    const frame = this.frames[this.depth];
    if (frame.kind !== 'object' || frame.binding || frame.layout!.mixed) this.addText(indent);
  }

  /**
   * Fast path for `<name>text</name>` where `name` is a many-valued attribute and `text` is a valid value of it.
   * Returns false, without any effect, for all other elements.
   */
  tryReadTextElement(name: string, text: string): boolean {
    const parent = this.frames[this.depth];
    const binding = parent.kind === 'object' ? parent.layout!.findElementBinding(name) : undefined;
    if (!binding?.many || binding.target || binding.feature.xml || this.trivia.hasPending()) return false;
    const value = binding.parse(text);
    if (value === undefined) return false;
    parent.countChild(binding);
    parent.recordEntry(binding.entry);
    this.builder.addValue(parent.object, binding.feature, value);
    return true;
  }

  addTrivia(markup: string): void {
    this.trivia.addTrivia(markup, this.depth > 0 ? this.frames[this.depth] : undefined);
  }

  /** Whether all opened elements have been closed. */
  isFinished(): boolean {
    return this.depth === 0;
  }

  private findPackage(context: ReaderContext, namespace: string): Package | string {
    const found = context.findPackage(namespace, this.schemaLocations.get(namespace), this.document);
    if (typeof found !== 'string' && found.uri === `${namespace}-XMI`)
      this.document.extras.packageNamespaces.set(found.uri, namespace);
    return found;
  }

  private recordSchemaLocations(pairs: string): void {
    const words = copyString(pairs).trim().split(/\s+/);
    for (let index = 1; index < words.length; index += 2) {
      this.schemaLocations.set(words[index - 1], words[index]);
      this.packages.delete(words[index - 1]);
    }
  }

  private openRoot(tag: StartTag, frame: ElementFrame): void {
    const { scope } = frame;
    const { extras, roots } = this.document;
    const name = scope.getCanonicalName(tag.name);
    const isRootElement = this.depth === 1;
    if (isRootElement) extras.namespaces = scope.namespaces;
    if (isRootElement && name === 'xmi:XMI') {
      frame.kind = 'top';
      const attributes = tag.attributes.map(({ name, value }) => copyAttribute(scope.getCanonicalName(name), value));
      extras.attributes.push(...attributes.filter(({ name }) => !isImpliedAttribute(findReservedAttribute(name))));
    } else if (name.startsWith('xmi:')) {
      this.openRaw(tag, frame, extras.elements);
    } else if (!this.openDocumentRoot(tag, frame)) {
      const type = this.validateClass(tag, scope.resolveClass(this.reserved.type ?? tag.name));
      const isPlainXml =
        type !== undefined && isRootElement && hasXmlForm(type) && ![...scope.namespaces.values()].some(isXmiNamespace);
      if (isPlainXml || (type && type.name !== getLocalName(this.reserved.type ?? tag.name)))
        extras.usesXmlNames = true;
      if (type) roots.push(this.objects.readObject(type, tag, this.reserved.id, frame, isRootElement));
    }
  }

  /**
   * If `tag` is a global element of an XML Schema, creates the implicit EMF `DocumentRoot` object, reads `tag` as its
   * child, and returns true.
   */
  private openDocumentRoot(tag: StartTag, frame: ElementFrame): boolean {
    const declaration = frame.scope.findGlobalElement(tag.name);
    if (!declaration) return false;
    const root = new ElementFrame(frame.scope);
    this.document.extras.usesXmlNames = true;
    this.document.roots.push(this.objects.createObject(declaration.owner, tag, root));
    this.openChild(tag, root, frame);
    return true;
  }

  private openChild(tag: StartTag, parent: ElementFrame, frame: ElementFrame): void {
    const layout = parent.layout!;
    const binding = layout.findElementBinding(tag.name);
    if (binding) return this.openFeatureElement(tag, parent, frame, binding);
    if (frame.scope.getCanonicalName(tag.name).startsWith('xmi:'))
      return this.openRaw(tag, frame, parent.ensureExtras().content);
    const qualifiedBinding = layout.elements.get(getLocalName(tag.name));
    if (qualifiedBinding && frame.scope.matchesNamespace(tag.name, qualifiedBinding.feature, layout.type))
      return this.openFeatureElement(tag, parent, frame, qualifiedBinding);
    if (this.openSubstitute(tag, parent, frame)) return;
    if (layout.wildcardReference) return this.openWildcardObject(tag, parent, frame, layout.wildcardReference);
    if (!layout.allowsAnyElement && !parent.isLax)
      return this.objects.reportAtTag(tag, formatUnknownFeature(layout, tag.name, layout.elements));
    this.wildcards.addElement(tag);
    parent.flushEntries(true);
    this.openRaw(tag, frame, parent.ensureExtras().content);
  }

  private openFeatureElement(tag: StartTag, parent: ElementFrame, frame: ElementFrame, binding: FeatureBinding): void {
    if (!binding.wrapper || (!binding.isRenamed && tag.attributes.length > 0))
      return this.openFeature(tag, parent, frame, binding, binding.entry, binding.target);
    this.document.extras.usesXmlNames = true;
    frame.kind = 'wrapper';
    frame.wrappedBinding = binding;
  }

  /**
   * Reads a child of a list element that groups the values of one feature, such as `<Book>` in `<books>`. `tag` is
   * named after the class of the contained or referenced object.
   */
  private openWrappedValue(tag: StartTag, owner: ElementFrame, frame: ElementFrame): void {
    const binding = this.frames[this.depth - 1].wrappedBinding!;
    const { suffix } = binding.wrapper!;
    const className = tag.name.endsWith(suffix) ? tag.name.slice(0, tag.name.length - suffix.length) : tag.name;
    const type = frame.scope.resolveClass(className);
    if (typeof type === 'string') this.validateClass(tag, type);
    else this.openFeature(tag, owner, frame, binding, binding.entry, type);
  }

  private openWildcardObject(tag: StartTag, parent: ElementFrame, frame: ElementFrame, binding: FeatureBinding): void {
    const type = frame.scope.resolveWildcardClass(tag.name);
    const namespace = frame.scope.resolveNamespace(tag.name) ?? '';
    const substitute = { name: copyString(getLocalName(tag.name)), namespace, classId: type.id };
    if (type.package.builtIn) this.wildcards.addElement(tag);
    // Register the element's namespace under a prefix (`ns` if it has none), so that a saved file declares it on the
    // root.
    const prefixedName = tag.name.includes(':') ? tag.name : `ns:${tag.name}`;
    if (namespace)
      this.document.qualifiedNames.registerName(prefixedName, new Map([[getPrefix(prefixedName), namespace]]));
    frame.isLax = true;
    this.reserved.href = undefined;
    this.openFeature(tag, parent, frame, binding, { ...binding.entry, substitute }, type);
  }

  private reportWildcards(): void {
    const warning = this.wildcards.createWarning();
    if (warning) this.document.reportProblem(() => warning, 'warnings');
  }

  /**
   * Reads a member of a substitution group as the feature of the group's head element. Returns whether `tag` is such a
   * member.
   */
  private openSubstitute(tag: StartTag, parent: ElementFrame, frame: ElementFrame): boolean {
    const declaration = frame.scope.findGlobalElement(tag.name);
    const heads = new Set([declaration?.xml!.affiliation]);
    for (const head of heads) {
      if (head === undefined) break;
      const binding = parent.layout!.elements.get(head);
      heads.add(declaration!.owner.features.find(({ xml }) => xml?.name === head)?.xml!.affiliation);
      if (!binding) continue;
      const type = declaration!.type?.kind === 'class' ? declaration!.type : undefined;
      const substitute = {
        name: declaration!.xml!.name,
        namespace: frame.scope.resolveNamespace(tag.name)!,
        classId: type?.id,
      };
      this.openFeature(
        tag,
        parent,
        frame,
        binding,
        { ...binding.entry, substitute },
        binding.target && (type ?? binding.target),
      );
      return true;
    }
    return false;
  }

  private openFeature(
    tag: StartTag,
    parent: ElementFrame,
    frame: ElementFrame,
    binding: FeatureBinding,
    entry: FeatureEntry,
    defaultClass?: Class,
  ): void {
    const { reserved, values } = this;
    const { feature } = binding;
    if (binding.isRenamed) this.document.extras.usesXmlNames = true;
    if (!binding.many && !this.isFirstValue(tag, parent, binding)) return;
    parent.countChild(binding);
    const schemaType = reserved.type !== undefined && feature.xml && this.takeSchemaType(frame.scope, defaultClass);
    parent.recordEntry(schemaType ? { ...entry, schemaType } : entry);
    const href =
      defaultClass && (reserved.idref ?? (reserved.href && !hasHrefFeature(binding) ? reserved.href : undefined));
    if (href) {
      values.readHref(parent.object, binding, href);
    } else if (reserved.nil) {
      const error = values.readNil(parent.object, binding);
      if (error !== undefined) this.objects.reportAtTag(tag, error);
    } else if (defaultClass && feature.containment) {
      const type = this.validateClass(
        tag,
        reserved.type === undefined ? defaultClass : frame.scope.resolveClass(reserved.type),
        binding,
      );
      if (type)
        this.builder.addValue(
          parent.object,
          feature,
          this.objects.readObject(type, tag, reserved.id, frame, this.depth === 1),
        );
    } else if (tag.attributes.some(({ name }) => !name.includes(':') && name !== 'xmlns')) {
      const reason = defaultClass ? 'is not a containment, so its element needs an href' : 'holds text, not an object';
      this.objects.reportAtTag(tag, `${formatFeatureName(feature)} ${reason}.`);
    } else {
      frame.kind = 'value';
      frame.object = parent.object;
      frame.binding = binding;
    }
  }

  /**
   * If the `xsi:type` of the current tag names an XML Schema type for which the metamodel has no class, such as
   * `xsd:token`, clears and returns that type. The element holds only text, and is then read as if it had no
   * `xsi:type`.
   */
  private takeSchemaType(scope: NamespaceScope, declaredClass: Class | undefined): FeatureEntry['schemaType'] {
    const name = this.reserved.type!;
    const hasSimpleContent =
      !declaredClass ||
      declaredClass.package.builtIn ||
      declaredClass.allFeatures.some(({ xml }) => xml?.kind === 'simple');
    const namespace = scope.resolveNamespace(name);
    if (namespace === undefined || declaredClass?.abstract || !hasSimpleContent || !scope.isSchemaType(name))
      return undefined;
    this.document.qualifiedNames.registerName(name, scope.namespaces);
    this.reserved.type = undefined;
    return { name: copyString(getLocalName(name)), namespace };
  }

  private isFirstValue(tag: StartTag, parent: ElementFrame, binding: FeatureBinding): boolean {
    if (!parent.assignedBindings?.includes(binding)) return (parent.assignedBindings ??= []).push(binding) > 0;
    this.objects.reportAtTag(tag, `${formatFeatureName(binding.feature)} holds one value, but is given another.`);
    return false;
  }

  private openRaw(tag: StartTag, frame: ElementFrame, content: ObjectExtras['content']): void {
    frame.kind = 'raw';
    content.push((frame.raw = createRawElement(tag, frame.scope.namespaces)));
  }

  /**
   * Returns `type` if it is concrete and conforms to the type of the containment feature in `binding`; otherwise
   * reports an error at `tag`. If `type` is a string, it is the error message of a failed class lookup.
   */
  private validateClass(tag: StartTag, type: Class | string, binding?: FeatureBinding): Class | undefined {
    if (typeof type === 'string') {
      if (!this.unknownTypes.has(type)) this.objects.reportAtTag(tag, type, 'xsi:type');
      this.unknownTypes.add(type);
    } else if (type.abstract) {
      const advice = binding && this.reserved.type === undefined ? ' Name a subclass with xsi:type.' : '';
      this.objects.reportAtTag(tag, `The class '${type.name}' is abstract, and has no objects of its own.${advice}`);
    } else if (binding && type !== binding.target && !type.ancestors.has(binding.target!)) {
      this.objects.reportAtTag(
        tag,
        `${formatFeatureName(binding.feature)} holds objects of '${binding.target!.name}', not of '${type.name}'.`,
      );
    } else {
      return type;
    }
    this.document.isPartial = true;
    return undefined;
  }

  private reportAtFrame({ line }: ElementFrame, message: string, kind?: 'warnings'): void {
    this.document.reportProblem(() => ({ message, file: this.document.name, line }), kind);
  }
}

/** Whether the target class declares an XML attribute called `href`, which then does not denote a proxy. */
function hasHrefFeature({ feature, target }: FeatureBinding): boolean {
  return feature.containment && target!.allFeatures.some(({ xml }) => xml?.name === 'href');
}
