// Reads the attributes and text of one XML element into an object.
import { formatFeatureName, type Class, type Feature } from '../../metamodel/elements.js';
import type { StateBuilder } from '../../metamodel/state/builder.js';
import type { ObjectId } from '../../metamodel/state/pages.js';
import { formatSuggestion, quoteTruncated } from '../../metamodel/support/text-formatting.js';
import { formatType } from '../../metamodel/types.js';
import type { StartTag } from '../xml/events.js';
import { getLocalName } from '../xml/namespaces.js';
import type { ClassLayout, FeatureBinding, LayoutCache } from './class-layout.js';
import type { OpenDocument } from './document.js';
import type { ElementFrame } from './element-frame.js';
import { copyAttribute } from './extras.js';
import { isImpliedAttribute, type NamespaceScope } from './namespace-scope.js';
import type { ReferenceTable } from './reference-table.js';

export function formatUnknownFeature(
  { type }: ClassLayout,
  name: string,
  candidates: ReadonlyMap<string, FeatureBinding>,
): string {
  return `The class '${type.name}' has no feature '${name}'.${formatSuggestion(name, candidates.keys())}`;
}

/** Creates an object from a start tag and its attributes. */
export class ObjectReader {
  constructor(
    private readonly builder: StateBuilder,
    private readonly document: OpenDocument,
    private readonly layouts: LayoutCache,
    private readonly values: ValueReader,
  ) {}

  /**
   * Creates an instance of `type` and reads the attributes of `tag` into it. Sets up `frame`, the reader's stack entry
   * for the element, to receive the object's children.
   */
  readObject(type: Class, tag: StartTag, id: string | undefined, frame: ElementFrame, isRootElement = false): ObjectId {
    const object = this.createObject(type, tag, frame);
    const layout = frame.layout!;
    if (tag.element) this.document.elements.set(object, tag.element);
    if (id !== undefined) this.document.references.addId(id, object);
    const { attributes } = tag;
    for (let index = 0; index < attributes.length; index++) {
      const { name, value } = attributes[index];
      const binding = layout.findAttributeBinding(name, index);
      if (!binding && isImpliedAttribute(frame.scope.findReservedAttribute(name, index))) continue;
      if (binding?.isRenamed) this.document.extras.usesXmlNames = true;
      const error = binding
        ? this.values.readAttribute(object, binding, value, frame.scope)
        : this.readUnmappedAttribute(frame, name, value, isRootElement);
      if (error !== undefined) this.reportAtTag(tag, error, name);
      else if (binding?.keepsDefault) frame.recordIfDefault(binding, value);
    }
    return object;
  }

  /**
   * Creates an instance of `type` without reading the attributes of `tag`. Sets up `frame`, the reader's stack entry
   * for the element, to receive the object's children.
   */
  createObject(type: Class, tag: StartTag, frame: ElementFrame): ObjectId {
    const object = this.builder.createObject(type, this.document.index, tag.line);
    this.document.objects.push(object);
    this.document.startColumns.push(tag.column ?? 1);
    frame.kind = 'object';
    frame.object = object;
    frame.layout = this.layouts.getLayout(type);
    frame.binding = frame.layout.simpleContent;
    return object;
  }

  reportAtTag(tag: StartTag, message: string, attribute?: string, kind?: 'warnings'): void {
    this.document.reportProblem(() => tag.createProblem(message, attribute), kind);
  }

  /** Handles an attribute whose `rawName` matches no feature exactly. Returns an error message if it is not allowed. */
  private readUnmappedAttribute(
    frame: ElementFrame,
    rawName: string,
    value: string,
    isRootElement: boolean,
  ): string | undefined {
    const name = frame.scope.getCanonicalName(rawName);
    const layout = frame.layout!;
    const isStandard = /^(xmi|xsi):/.test(name);
    const binding = isStandard ? undefined : layout.attributes.get(getLocalName(name));
    if (binding && frame.scope.matchesNamespace(name, binding.feature, layout.type))
      return this.values.readAttribute(frame.object, binding, value, frame.scope);
    if (!isStandard && !name.startsWith('xml:') && !layout.allowsAnyAttribute && !frame.isLax) {
      return formatUnknownFeature(layout, name, layout.attributes);
    }
    const isDocumentLevel = isRootElement && /^xmi:version$|^xsi:.*chemaLocation$/.test(name);
    (isDocumentLevel ? this.document.extras : frame.ensureExtras()).attributes.push(copyAttribute(name, value));
    return undefined;
  }
}

const SPACE = 32;
const NON_PLAIN_LIST_CHARACTER = /[#\t\r\n]/;

function formatInvalidValue(feature: Feature, text: string): string {
  const type = feature.type!;
  const message = `${quoteTruncated(text)} is not a value of ${formatType(type)}, the type of ${formatFeatureName(feature)}.`;
  if (type.kind !== 'enumeration') return message;
  const literalByName = type.literals.find(({ name }) => name === text);
  const lexicalForms = type.literals.map((literal) => literal.text);
  return (
    message +
    (literalByName ? ` Files spell that literal '${literalByName.text}'.` : formatSuggestion(text, lexicalForms))
  );
}

function skipWhitespace(text: string, offset: number): number {
  while (offset < text.length && text.charCodeAt(offset) <= SPACE) offset++;
  return offset;
}

export function isWhitespace(text: string): boolean {
  return skipWhitespace(text, 0) === text.length;
}

function skipToken(text: string, offset: number): number {
  while (offset < text.length && text.charCodeAt(offset) > SPACE) offset++;
  return offset;
}

/**
 * Whether the token `text.slice(start, end)` is the class name that EMF writes before a cross-document reference, such
 * as `lib:Book` in `lib:Book other.xmi#b1`.
 */
function isTypeName(text: string, start: number, end: number): boolean {
  const next = skipWhitespace(text, end);
  return /^[^#/]*:[^#]*$/.test(text.slice(start, end)) && text.slice(next, skipToken(text, next)).includes('#');
}

/**
 * Parses the text of an attribute or element and stores the values. The methods return an error message, or `undefined`
 * on success.
 */
export class ValueReader {
  private readonly references: ReferenceTable;

  constructor(
    private readonly builder: StateBuilder,
    private readonly document: OpenDocument,
  ) {
    this.references = document.references;
  }

  /** Reads an XML attribute. The values of a many-valued feature are separated by whitespace. */
  readAttribute(object: ObjectId, binding: FeatureBinding, text: string, scope?: NamespaceScope): string | undefined {
    if (binding.target) return this.readReferences(object, binding, text, scope);
    if (!binding.many) return this.readValue(object, binding, text);
    let error: string | undefined;
    for (const item of text.split(/[ \t\r\n]+/))
      if (item !== '') error = this.readValue(object, binding, item) ?? error;
    return error;
  }

  readElementText(object: ObjectId, binding: FeatureBinding, text: string, scope?: NamespaceScope): string | undefined {
    return binding.target ? this.readReferences(object, binding, text, scope) : this.readValue(object, binding, text);
  }

  readNil(object: ObjectId, { feature, target, many }: FeatureBinding): string | undefined {
    if (!feature.nullable) return `${formatFeatureName(feature)} cannot be nil, since its type has no null.`;
    if (!(target && many)) this.builder.addValue(object, feature, null);
    return undefined;
  }

  readHref(object: ObjectId, { feature }: FeatureBinding, text: string): void {
    this.references.features.add(feature);
    this.builder.addValue(object, feature, this.references.encodeReference(text, 0, text.length, 'href'));
  }

  private readValue(object: ObjectId, { feature, parse }: FeatureBinding, text: string): string | undefined {
    const value = parse(text);
    if (value === undefined) return this.rejectValue(object, feature, text);
    this.builder.addValue(object, feature, value);
    return undefined;
  }

  private rejectValue(object: ObjectId, feature: Feature, text: string): string {
    const message = formatInvalidValue(feature, text);
    return this.document.recordRejectedValue({ object, featureId: feature.id, text, message });
  }

  /**
   * If the references in `text` are `xsd:QName` values such as `tns:task1` rather than URIs, records that the document
   * uses that form. Returns `text`, with a prefix renamed (`tns` to `tns_1`) if the root element or an earlier
   * reference binds it to a different namespace.
   */
  private registerQualifiedNames(text: string, { namespaces }: NamespaceScope): string {
    if (text.includes('#') || text.includes('/')) return text;
    const { extras, qualifiedNames } = this.document;
    extras.usesQualifiedNames = true;
    return text.includes(':') ? text.replace(/\S+/g, (name) => qualifiedNames.registerName(name, namespaces)) : text;
  }

  private readReferences(
    object: ObjectId,
    binding: FeatureBinding,
    rawText: string,
    scope?: NamespaceScope,
  ): string | undefined {
    const { feature, many } = binding;
    const text = binding.acceptsQualifiedNames && scope ? this.registerQualifiedNames(rawText, scope) : rawText;
    const isPlain = !NON_PLAIN_LIST_CHARACTER.test(text);
    let count = 0;
    for (let start = 0, end; start < text.length; start = end + 1) {
      end = isPlain ? text.indexOf(' ', start) : skipToken(text, start);
      if (end < 0) end = text.length;
      if (end === start || (!isPlain && isTypeName(text, start, end))) continue;
      this.builder.addValue(
        object,
        feature,
        this.references.encodeReference(text, start, end, isPlain ? 'local' : 'mixed'),
      );
      count++;
    }
    this.references.features.add(feature);
    return count > 1 && !many ? `${formatFeatureName(feature)} holds one object, but ${count} are given.` : undefined;
  }
}
