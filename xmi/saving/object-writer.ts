import { formatFeatureName, isMany, isReference, type Class, type Feature } from '../../metamodel/elements.js';
import { getLexicalForm } from '../../metamodel/identity/lexical-values.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import { OclError } from '../../metamodel/support/ocl-error.js';
import { quoteTruncated } from '../../metamodel/support/text-formatting.js';
import type { Value } from '../../metamodel/values.js';
import { hasXmlForm, isOrderedFeatureMap } from '../instances/class-layout.js';
import type { FeatureEntry, ObjectExtras, XmlTrivia } from '../instances/extras.js';
import { getPrefix } from '../xml/namespaces.js';
import type { XmlWriter } from '../xml/writer.js';
import { mergeEntries, selectSubstitute } from './child-elements.js';
import { createClassPlan, type FeaturePlan } from './class-plan.js';
import type { PrefixTable } from './prefix-table.js';
import { writeRawElement } from './raw-xml.js';
import type { XmiGraph } from './xmi-graph.js';

/**
 * A generator that writes the rest of an XML element whose start tag is open. Instead of recursing, it yields a
 * `WriteTask` for each child element that it opens, which the caller must run to completion first. It yields
 * `undefined` after content that needs no such task.
 */
export type WriteTask = Generator<WriteTask | undefined, void>;

/**
 * The values of one feature, and the index `next` of the first one not yet written. For a reference, a string value is
 * an `href` that could not be resolved on load.
 */
interface FeatureContent {
  readonly plan: FeaturePlan;
  readonly values: readonly Value[];
  next: number;
}

export function formatFeatureValue(feature: Feature, value: Value): string {
  if (feature.type?.kind !== 'any' || typeof value === 'string') return getLexicalForm(feature.type, value);
  throw new OclError({
    message: `${formatFeatureName(feature)} has no type in XMI, so it can be saved only with text.`,
  });
}

/** Formats a value for an XML attribute or simple content, where list items are separated by whitespace. */
function formatListItem(feature: Feature, value: Value): string {
  const text = formatFeatureValue(feature, value);
  if (!isMany(feature) || /^[^ \t\r\n]+$/.test(text)) return text;
  throw new OclError({
    message: `${formatFeatureName(feature)} is written as a list of words, so it cannot hold ${quoteTruncated(text)}.`,
  });
}

export class ObjectWriter {
  private readonly plans: (FeaturePlan[] | undefined)[] = [];
  private readonly classNames: (string | undefined)[] = [];
  /** A callback that writes the document-level attributes once the root element is open. */
  onFirstElement: (() => void) | undefined;

  constructor(
    private readonly graph: XmiGraph,
    private readonly xml: XmlWriter,
    private readonly prefixes: PrefixTable,
    private readonly usesXmlNames: boolean,
  ) {}

  getClassPlan(type: Class): FeaturePlan[] {
    return (this.plans[type.id] ??= createClassPlan(
      this.graph.getFeatures(type),
      this.usesXmlNames,
      (namespace, name, isElement) =>
        isElement ? this.prefixes.qualifyElementName(namespace, name) : this.prefixes.qualifyName(namespace, name),
    ));
  }

  getClassName(type: Class): string {
    const localName = (this.usesXmlNames && type.xml?.name) || type.name;
    return (this.classNames[type.id] ??= this.prefixes.qualifyInPackage(type.package, localName));
  }

  openElement(name: string): XmlWriter {
    this.xml.openElement(name);
    this.onFirstElement?.();
    this.onFirstElement = undefined;
    return this.xml;
  }

  writeTrivia(trivia: readonly XmlTrivia[] | undefined): void {
    if (trivia) for (const { markup } of trivia) this.xml.writeTrivia(markup);
  }

  writeRoot(object: ObjectId): WriteTask {
    const type = this.graph.getClass(object);
    if (this.usesXmlNames && type.xml?.name === '') {
      // EMF's DocumentRoot class for an XML Schema (XML name '') gets no XML element: if it holds a single value, that
      // value's element is the root of the file.
      const contents = this.getClassPlan(type)
        .map((plan) => ({ plan, values: this.graph.getValues(object, plan), next: 0 }))
        .filter(({ values }) => values.length > 0);
      if (contents.length === 1 && contents[0].values.length === 1) return this.writeChildren(object, contents, null);
    }
    this.writeTrivia(this.graph.getObjectExtras?.(object)?.leadingTrivia);
    this.openElement(this.getClassName(type));
    return this.writeElement(object, true);
  }

  /** Writes the attributes, content and end tag of the element that has been opened for `object`. */
  private *writeElement(object: ObjectId, isRoot: boolean): WriteTask {
    const { graph, xml } = this;
    const type = graph.getClass(object);
    const extras = graph.getObjectExtras?.(object) ?? null;
    xml.writeAttribute('xmi:id', graph.getXmiId(object));
    const contents: FeatureContent[] = [];
    let hasTextContent = type.xml?.mixed && !graph.usesUniformLayout;
    for (const plan of this.getClassPlan(type)) {
      hasTextContent ||= plan.placement === 'text';
      if (plan.feature.opposite?.containment && !isRoot) continue;
      const values = this.graph.getValues(object, plan);
      if (values.length === 0) continue;
      if (this.canWriteAsAttribute(plan, values))
        xml.writeAttribute(plan.name, this.formatValues(object, plan, values));
      else contents.push({ plan, values, next: 0 });
    }
    if (extras) this.writePreservedAttributes(extras);
    if (hasTextContent) xml.disableIndentation();
    if (extras || contents.length > 0) yield* this.writeChildren(object, contents, extras);
    xml.closeElement();
  }

  private *writeChildren(
    object: ObjectId,
    contents: readonly FeatureContent[],
    extras: ObjectExtras | null,
  ): WriteTask {
    const pendingTrivia = extras?.innerTrivia && new Map(extras.innerTrivia);
    const writeNextValue = (content: FeatureContent, entry?: FeatureEntry): WriteTask | undefined => {
      const triviaKey = pendingTrivia && `${content.plan.feature.name}.${content.next}`;
      if (triviaKey) this.writeTrivia(pendingTrivia.get(triviaKey));
      if (triviaKey) pendingTrivia.delete(triviaKey);
      return content.plan.wrapper ? this.writeWrappedValues(object, content) : this.writeChild(object, content, entry);
    };
    const type = this.graph.getClass(object);
    const recorded = extras?.content ?? [];
    const hasFixedOrder = recorded.length > 0 && hasXmlForm(type) && !type.allFeatures.some(isOrderedFeatureMap);
    for (const entry of hasFixedOrder ? mergeEntries(recorded, contents) : recorded) {
      if (typeof entry === 'string') this.xml.writeText(entry);
      else if ('markup' in entry) this.xml.writeTrivia(entry.markup);
      else if ('name' in entry) writeRawElement(this.xml, this.prefixes, entry);
      else {
        const content = contents.find(({ plan }) => plan.feature.name === entry.feature);
        if (content && content.next < content.values.length) yield writeNextValue(content, entry);
        else if (!content && entry.isEmptyWrapper)
          this.openElement(
            this.getClassPlan(type).find(({ feature }) => feature.name === entry.feature)!.name,
          ).closeElement();
      }
    }
    for (const content of contents) while (content.next < content.values.length) yield writeNextValue(content);
    pendingTrivia?.forEach((trivia) => this.writeTrivia(trivia));
  }

  /**
   * Writes one wrapper element around the next value of `content` or, if `plan.wrapper.isShared` is true, around all
   * its remaining values.
   */
  private *writeWrappedValues(object: ObjectId, content: FeatureContent): WriteTask {
    const { plan, values } = content;
    const { isShared, suffix } = plan.wrapper!;
    this.openElement(plan.name);
    do {
      const value = values[content.next++];
      if (value === null) continue;
      const isNested = plan.feature.containment && this.isLocal(value);
      if (isNested) this.writeTrivia(this.graph.getObjectExtras?.(value as ObjectId)?.leadingTrivia);
      const xml = this.openElement(this.getClassName(this.getTargetClass(plan.feature.type as Class, value)) + suffix);
      if (isNested) yield this.writeElement(value as ObjectId, false);
      else if (plan.feature.containment) xml.writeAttribute('href', this.getHref(object, value)).closeElement();
      else xml.writeText(this.formatValues(object, plan, [value])).closeElement();
    } while (isShared && content.next < values.length);
    this.xml.closeElement();
  }

  private writeChild(object: ObjectId, content: FeatureContent, entry?: FeatureEntry): WriteTask | undefined {
    const { plan, values } = content;
    const { feature } = plan;
    const value = values[content.next++];
    if (plan.placement === 'text') {
      content.next = values.length;
      if (value === null) this.xml.writeAttribute('xsi:nil', 'true');
      else this.xml.writeText(this.formatValues(object, plan, values));
      return undefined;
    }
    const isNested = feature.containment && this.isLocal(value);
    if (isNested) this.writeTrivia(this.graph.getObjectExtras?.(value as ObjectId)?.leadingTrivia);
    const substitute =
      isNested && this.usesXmlNames
        ? selectSubstitute(feature, this.graph.getClass(value as ObjectId), entry)
        : entry?.substitute;
    const xml = this.openElement(
      substitute ? this.prefixes.qualifyElementName(substitute.namespace, substitute.name) : plan.name,
    );
    const isDeclaredType =
      !isNested || this.graph.getClass(value as ObjectId).id === (substitute?.classId ?? (feature.type as Class).id);
    if (entry?.schemaType && isDeclaredType)
      xml.writeAttribute(
        'xsi:type',
        this.prefixes.qualifyElementName(entry.schemaType.namespace, entry.schemaType.name),
      );
    if (value === null) xml.writeAttribute('xsi:nil', 'true');
    else if (!isReference(feature)) xml.writeText(formatFeatureValue(feature, value));
    else if (!feature.containment && plan.usesUriText && feature.xml && this.canWriteAsText(plan, value)) {
      xml.writeText(this.formatValues(object, plan, [value]));
    } else {
      const type = this.getTargetClass(feature.type, value);
      if (type.id !== (substitute?.classId ?? feature.type.id)) xml.writeAttribute('xsi:type', this.getClassName(type));
      if (isNested) return this.writeElement(value as ObjectId, false);
      xml.writeAttribute('href', this.getHref(object, value));
    }
    xml.closeElement();
    return undefined;
  }

  private canWriteAsAttribute(plan: FeaturePlan, values: readonly Value[]): boolean {
    if (plan.placement !== 'attribute' || values.includes(null)) return false;
    return !isReference(plan.feature) || values.every((value) => this.canWriteAsText(plan, value));
  }

  /**
   * Whether the reference to `target` can be written as plain text, as in `author="#id"`, instead of as `<author
   * href="#id"/>`. An unresolved reference into this document cannot, because the loader rejects a missing target in
   * the plain form.
   */
  private canWriteAsText({ usesUriText }: FeaturePlan, target: Value): boolean {
    return this.isLocal(target) || (usesUriText && !String(target).startsWith('#'));
  }

  private formatValues(
    object: ObjectId,
    { feature, usesBareFragments }: FeaturePlan,
    values: readonly Value[],
  ): string {
    const formatItem = (value: Value): string => {
      if (!isReference(feature)) return formatListItem(feature, value);
      const qualifiedName = typeof value === 'number' && this.graph.findQualifiedName?.(value, object, feature);
      if (qualifiedName) return qualifiedName;
      if ((usesBareFragments || this.graph.usesUniformLayout) && this.isLocal(value))
        return this.graph.getFragment(value as ObjectId);
      const type = this.getTargetClass(feature.type, value);
      const isTyped = !this.isLocal(value) && type !== feature.type && !feature.xml;
      return (isTyped ? `${this.getClassName(type)} ` : '') + this.getHref(object, value);
    };
    return values.length === 1 ? formatItem(values[0]) : values.map(formatItem).join(' ');
  }

  private writePreservedAttributes({ attributes, namespaces }: ObjectExtras): void {
    const used = new Set(attributes.map(({ name }) => getPrefix(name)));
    this.prefixes.declareLocalNamespaces(
      this.xml,
      [...namespaces].filter(([prefix]) => prefix !== '' && used.has(prefix)),
    );
    for (const { name, value } of attributes) this.xml.writeAttribute(name, value);
  }

  private isLocal(target: Value): boolean {
    return typeof target === 'number' && this.graph.containsObject(target);
  }

  private getHref(object: ObjectId, target: Value): string {
    return typeof target === 'string' ? target : this.graph.getHref(target as ObjectId, object);
  }

  /**
   * Returns the class to write as the type of `target`. An unresolved `href` has no known class, so use `declaredType`
   * or, if that is abstract, a concrete subclass, because EMF must instantiate a proxy for it on load.
   */
  private getTargetClass(declaredType: Class, target: Value): Class {
    if (typeof target === 'number') return this.graph.getClass(target);
    return declaredType.abstract
      ? (declaredType.descendants.find(({ abstract }) => !abstract) ?? declaredType)
      : declaredType;
  }
}
