// Reads the elements and stereotype applications of UML documents as objects. Like Eclipse UML2, it skips unknown XML
// elements and attributes, so that files of every UML 2 version load as instances of the built-in UML 2.5 metamodel.
import { isMany, isReference, type Class, type Feature, type Package } from '../../../metamodel/elements.js';
import { createValueParser, type ValueParser } from '../../../metamodel/identity/lexical-values.js';
import { splitReferences } from '../../../metamodel/identity/uri.js';
import type { StateBuilder } from '../../../metamodel/state/builder.js';
import { SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import { getOrCompute } from '../../../metamodel/support/cache.js';
import { createProblem } from '../../../metamodel/support/diagnostics.js';
import type { Problem } from '../../../metamodel/support/ocl-error.js';
import { quoteTruncated } from '../../../metamodel/support/text-formatting.js';
import { formatType, INTEGER } from '../../../metamodel/types.js';
import { getLocalName, getPrefix } from '../../xml/namespaces.js';
import type { XmlElement } from '../../xml/tree.js';
import { getUmlRoots, isUmlNamespace } from '../elements.js';
import { getLineNumber } from '../streamed-tree.js';
import { getApplicationRoots, type ElementDocument, type ElementDocuments } from './element-documents.js';
import { recordElementSources } from './element-sources.js';
import { findAttributeFeature, findChildFeature, normalizeName } from './feature-names.js';
import { LinkWriter } from './link-writer.js';
import { StereotypeResolver } from './stereotype-resolver.js';

export interface ElementReaderContext {
  readonly builder: StateBuilder;
  readonly uml: Package;
  readonly documents: ElementDocuments;
  readonly warnings: Problem[];
  /**
   * Returns the metamodel class that was created for `element`, a stereotype or another classifier of a UML profile.
   */
  findProfileClass(element: XmlElement): Class | undefined;
}

interface PendingReference {
  readonly object: ObjectId;
  readonly feature: Feature & { type: Class };
  readonly reference: string;
  readonly element: XmlElement;
}

/** Maps metaclass names that files of earlier UML versions use to the metaclass to instantiate instead. */
const RENAMED_METACLASSES = new Map([
  ['Pin', 'InputPin'],
  ['DestructionOccurenceSpecification', 'DestructionOccurrenceSpecification'],
]);

/**
 * Maps the name of a child element to the metaclass that it implies when the element has no `xmi:type`. For any other
 * name, the metaclass is the declared type of the containment feature.
 */
const IMPLIED_METACLASSES = new Map([
  ['ownedStereotype', 'Stereotype'],
  ['nestedPackage', 'Package'],
  ['ownedPort', 'Port'],
]);

/**
 * Matches a relative href into a .uml file. Such a file is part of the model and must exist, unlike a tool's library,
 * whose URI has a scheme.
 */
const RELATIVE_UML_HREF = /^[^:#]+\.uml#/;

export class ElementReader {
  private readonly objects = new Map<XmlElement, ObjectId>();
  private readonly proxies = new Map<string, ObjectId>();
  private readonly pendingReferences: PendingReference[] = [];
  private readonly applications: [ObjectId, XmlElement][] = [];
  private readonly parsers = new Map<Feature, ValueParser>();
  private readonly metaclasses: ReadonlyMap<string, Class>;
  private readonly stereotypes: StereotypeResolver;
  private readonly links: LinkWriter;
  private readonly builder: StateBuilder;
  private proxyDocument: number | undefined;

  constructor(private readonly context: ElementReaderContext) {
    const classes = context.uml.classifiers.filter((classifier) => classifier.kind === 'class');
    this.metaclasses = new Map(classes.map((type) => [type.name, type]));
    this.stereotypes = new StereotypeResolver(context.documents);
    this.builder = context.builder;
    this.links = new LinkWriter(context.builder);
  }

  readDocuments(): void {
    for (const document of this.context.documents.all) this.readDocument(document);
    for (const pending of this.pendingReferences) {
      const target = this.resolveTarget(pending);
      if (target !== undefined) this.links.addLink(pending.object, pending.feature, target);
    }
    const [definingStereotype] = this.metaclasses.get('StereotypeApplication')!.features;
    for (const [application, stereotype] of this.applications) {
      this.builder.addValue(application, definingStereotype, this.objects.get(stereotype) ?? null);
      this.copyBaseLine(application);
    }
    this.links.completeLinks();
    recordElementSources(this.builder, { documents: this.context.documents, objects: this.objects });
  }

  private readDocument({ root, uri, role }: ElementDocument): void {
    const document = this.builder.addDocument({
      name: root.source.name,
      uri,
      role,
      naming: 'fragment',
      hasUmlElements: true,
    });
    const { roots } = this.builder.documents[document];
    for (const element of getUmlRoots(root)) {
      const type = this.findClass(element, getTypeName(element) ?? element.name);
      if (type) roots.push(this.readObject(element, type, document));
    }
    const skipped: XmlElement[] = [];
    for (const element of getApplicationRoots(root)) {
      const stereotype = this.stereotypes.findStereotype(element, element.name);
      const type = stereotype && this.context.findProfileClass(stereotype);
      if (!type && role === 'named' && hasExtensionBase(element)) skipped.push(element);
      if (!type || type.abstract) continue;
      roots.push(this.readObject(element, type, document));
      this.applications.push([roots.at(-1)!, stereotype]);
    }
    if (skipped.length === 0) return;
    const others = skipped.length > 1 ? ` So are ${skipped.length - 1} more.` : '';
    const message = `No loaded profile has the stereotype '${skipped[0].name}', so this application is skipped.${others}`;
    this.context.warnings.push(createProblem(skipped[0], message));
  }

  /**
   * Sets the source line number of the stereotype `application` to that of the UML element that it is applied to, if
   * both are in one file, so that a constraint violation is reported at that element.
   */
  private copyBaseLine(application: ObjectId): void {
    const { builder } = this;
    const base = this.links.findExtensionBase(application);
    if (base !== undefined && builder.getCell(SYSTEM.document, base) === builder.getCell(SYSTEM.document, application))
      builder.setCell(SYSTEM.line, application, builder.getCell(SYSTEM.line, base));
  }

  private findClass(element: XmlElement, name: string): Class | undefined {
    const localName = getLocalName(name);
    const metaclass = this.metaclasses.get(RENAMED_METACLASSES.get(localName) ?? localName);
    if (name.startsWith('uml:') || /^E[A-Z]/.test(metaclass?.name ?? '')) return metaclass;
    if (isUmlNamespace(element.namespaces.get(getPrefix(name)))) return metaclass;
    const classifier = this.stereotypes.findStereotype(element, name);
    return classifier && this.context.findProfileClass(classifier);
  }

  private readObject(element: XmlElement, type: Class, document: number): ObjectId {
    const object = this.builder.createObject(type, document, getLineNumber(element));
    this.objects.set(element, object);
    element.attributes.forEach((text, name) => {
      if (name === 'xmi:id') return this.builder.setCell(SYSTEM.label, object, text);
      const feature = findAttributeFeature(type, name);
      if (!feature) return;
      if (isReference(feature)) {
        for (const reference of splitReferences(text))
          this.pendingReferences.push({ object, feature, reference, element });
      } else {
        // The `body` and `language` of an opaque expression may contain spaces, so they are not split into list items.
        const isList = isMany(feature) && name !== 'body' && name !== 'language';
        for (const item of isList ? text.split(/\s+/).filter(Boolean) : [text])
          this.readValue(object, feature, item, element);
      }
    });
    for (const child of element.children) this.readChild(object, type, child, document);
    return object;
  }

  private readChild(object: ObjectId, type: Class, child: XmlElement, document: number): void {
    const { name, attributes } = child;
    const reference = attributes.get('href') ?? attributes.get('xmi:idref');
    const feature = findChildFeature(type, name);
    if (!feature) return;
    if (attributes.get('xsi:nil') === 'true') {
      if (!isMany(feature) && feature.nullable) this.builder.addValue(object, feature, null);
    } else if (!isReference(feature)) {
      this.readValue(object, feature, child.text, child);
    } else if (reference !== undefined) {
      this.pendingReferences.push({ object, feature, reference, element: child });
    } else {
      const typeName = getTypeName(child);
      const impliedType = this.metaclasses.get(IMPLIED_METACLASSES.get(name) ?? '') ?? feature.type;
      const childType = typeName === undefined ? impliedType : this.findClass(child, typeName);
      if (childType && !childType.abstract && childType.ancestors.has(feature.type))
        this.links.addChild(object, feature, this.readObject(child, childType, document));
    }
  }

  private readValue(object: ObjectId, feature: Feature, text: string, element: XmlElement): void {
    const { type } = feature;
    const parse = getOrCompute(this.parsers, feature, () => createValueParser(type));
    const findLiteral = (): ReturnType<ValueParser> =>
      type?.kind === 'enumeration'
        ? type.literals.find(({ name }) => normalizeName(name) === normalizeName(text))
        : undefined;
    const value = type === INTEGER && text === '*' ? -1 : (parse(text) ?? parse(text.trim()) ?? findLiteral());
    if (value !== undefined) return this.builder.addValue(object, feature, value);
    if (text === '') return;
    const message = `${quoteTruncated(text)} is not a value of ${formatType(type!)}, so '${feature.name}' has its default value.`;
    this.context.warnings.push(createProblem(element, message));
  }

  private resolveTarget({ object, feature, reference, element }: PendingReference): ObjectId | undefined {
    const targetElement = this.context.documents.references.resolveReference(reference, element);
    const target = targetElement && this.objects.get(targetElement);
    if (target !== undefined) return this.builder.getClass(target).ancestors.has(feature.type) ? target : undefined;
    if (feature.containment || reference.indexOf('#') <= 0) return undefined;
    if (!targetElement && RELATIVE_UML_HREF.test(reference))
      this.builder.dangling.push({ object, featureId: feature.id, index: 0, href: reference });
    const typeName = element.attributes.has('href') ? getTypeName(element) : undefined;
    const declaredType = typeName === undefined ? undefined : this.findClass(element, typeName);
    return this.getProxy(reference, declaredType?.ancestors.has(feature.type) ? declaredType : feature.type);
  }

  /**
   * Returns a placeholder object, with no feature values, for the target of an `href` that cannot be resolved, so that
   * navigating the reference in OCL does not give null.
   */
  private getProxy(href: string, type: Class): ObjectId {
    return getOrCompute(this.proxies, `${type.name} ${href}`, () => {
      const document = {
        name: 'unresolved',
        uri: 'unresolved:',
        role: 'metamodel',
        naming: 'fragment',
        hasUmlElements: true,
      } as const;
      this.proxyDocument ??= this.builder.addDocument(document);
      const proxy = this.builder.createObject(type, this.proxyDocument);
      this.builder.documents[this.proxyDocument].roots.push(proxy);
      this.builder.setCell(SYSTEM.label, proxy, href);
      return proxy;
    });
  }
}

/**
 * Whether the XML element has a `base_X` attribute or child, which distinguishes a stereotype application from other
 * top-level elements, such as diagrams.
 */
function hasExtensionBase({ attributes, children }: XmlElement): boolean {
  const names = children.map(({ name }) => name);
  attributes.forEach((_, name) => names.push(name));
  return names.some((name) => name.startsWith('base_'));
}

function getTypeName({ attributes }: XmlElement): string | undefined {
  return attributes.get('xmi:type') ?? attributes.get('xsi:type');
}
