// Creates objects from an EMF JSON or Sirius Web JSON document. References remain unresolved until `linkDocuments`
// runs.
import { formatFeatureName, type Class, type Package } from '../../../metamodel/elements.js';
import { NO_OBJECT, SYSTEM, type ObjectId } from '../../../metamodel/state/pages.js';
import { LIMITS } from '../../../metamodel/support/limits.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { quoteTruncated } from '../../../metamodel/support/text-formatting.js';
import { ANY, formatType } from '../../../metamodel/types.js';
import { FeatureBinding, isFeatureMap } from '../../../xmi/instances/class-layout.js';
import type { OpenDocument } from '../../../xmi/instances/document.js';
import type { JsonExtras, ObjectExtras } from '../../../xmi/instances/extras.js';
import type { ReaderContext } from '../../../xmi/instances/instance-reader.js';
import { NamespaceScope } from '../../../xmi/instances/namespace-scope.js';
import { formatUnknownFeature, ValueReader } from '../../../xmi/instances/object-reader.js';
import { INITIAL_NAMESPACES } from '../../../xmi/xml/namespaces.js';
import { copyString } from '../../../xmi/xml/strings.js';
import { findProxyUri, findSiriusNamespaces, ID_KEYS } from './json-document.js';
import { formatNode } from './json-printer.js';
import { JsonStream, type JsonNode } from './json-stream.js';

/**
 * Matches the class name that Sirius Web may write before the URI in a reference to another document: `lib:Book ` in
 * `lib:Book other.json#id`.
 */
const TYPE_PREFIX = /^[^\s#/]+:[^\s#/]+ (?=.*#)/;

/** An open JSON object or array whose children are being read. */
interface Frame {
  /**
   * What `node` is. `envelope`: a Sirius Web object, `{ id, eClass, data }`. `features`: an object with one member for
   * each feature. `list`: an array of values or roots. `map`: an object with one member for each EMap entry.
   */
  readonly kind: 'envelope' | 'features' | 'list' | 'map';
  readonly node: JsonNode;
  /**
   * The model object whose feature values are being read from the JSON object or array `node`. It is `NO_OBJECT` if
   * `node` is the array of root objects.
   */
  readonly object: ObjectId;
  /** The containment depth of `object`, the model object whose JSON is being read: 1 for a root object. */
  readonly depth: number;
  /** The feature whose values `node` holds, if `node` is an array of values or an EMap. */
  readonly binding: FeatureBinding | undefined;
  /** The features whose keys have already been read from the JSON object `node`, used to detect a duplicate key. */
  readBindings: FeatureBinding[] | undefined;
}

export function readJsonInstances(chunks: Iterable<string>, context: ReaderContext, document: OpenDocument): void {
  const stream = new JsonStream(document.name, chunks);
  try {
    new JsonInstanceReader(stream, context, document).readDocument();
  } finally {
    stream.close();
  }
}

class JsonInstanceReader {
  private readonly values: ValueReader;
  private readonly extras: JsonExtras = { notation: 'emf', idKey: ID_KEYS[0] };
  private readonly namespacesByPrefix = new Map<string, string>();
  private readonly schemaLocations = new Map<string, string>();
  /** Caches the class that each `eClass` string names. `undefined` means that the lookup failed and was reported. */
  private readonly classes = new Map<string, Class | undefined>();
  private readonly bindingsByClass: (Map<string, FeatureBinding> | undefined)[] = [];
  /** An explicit stack, because the containment depth may exceed the call stack. */
  private readonly frames: Frame[] = [];
  private siriusRoot: JsonNode | undefined;

  constructor(
    private readonly stream: JsonStream,
    private readonly context: ReaderContext,
    private readonly document: OpenDocument,
  ) {
    this.values = new ValueReader(context.builder, document);
    document.extras.json = this.extras;
  }

  readDocument(): void {
    const { stream } = this;
    const root = stream.takeRoot();
    const namespaces = findSiriusNamespaces(stream, root);
    if (namespaces) this.readSiriusDocument(root, namespaces);
    else this.readRoots(root);
    stream.finish();
  }

  private readSiriusDocument(root: JsonNode, namespaces: JsonNode): void {
    const { stream, schemaLocations } = this;
    this.extras.notation = 'sirius';
    for (const { key, text } of stream.listChildren(namespaces)) this.namespacesByPrefix.set(key, copyString(text));
    this.siriusRoot = root;
    for (let member; (member = stream.takeChild(root));) {
      if (member.key === 'content') this.readRoots(member);
      else if (member.key === 'schemaLocation') this.readSchemaLocations(member);
      else if (member.key === 'migration') this.extras.migration = formatNode(stream, member);
      else if (member.key !== 'ns' && member.key !== 'json')
        this.reportError(member, `A Sirius document has no member ${quoteTruncated(member.key)}.`);
    }
    if (schemaLocations.size > 0)
      this.document.extras.attributes.push({
        name: 'xsi:schemaLocation',
        value: [...schemaLocations].flat().join(' '),
      });
  }

  private readSchemaLocations(node: JsonNode): void {
    for (const { key, text } of this.stream.listChildren(node))
      this.schemaLocations.set(copyString(key), copyString(text));
  }

  private readRoots(node: JsonNode): void {
    const { stream, frames } = this;
    if (node.kind === 'array') this.pushFrame('list', node, NO_OBJECT, 0);
    else this.openObject(node, NO_OBJECT, 0);
    while (frames.length > 0) {
      const frame = frames[frames.length - 1];
      const { kind, object, depth, binding } = frame;
      const child = stream.takeChild(frame.node);
      if (!child) frames.pop();
      else if (kind === 'features') this.readMember(child, frame);
      else if (kind === 'envelope') this.readEnvelopeMember(child, frame);
      else if (kind === 'map') this.readMapEntry(child, frame);
      else if (binding) this.readValue(child, object, depth, binding);
      else this.openObject(child, NO_OBJECT, 0);
    }
  }

  private pushFrame(
    kind: Frame['kind'],
    node: JsonNode,
    object: ObjectId,
    depth: number,
    binding?: FeatureBinding,
  ): void {
    this.frames.push({ kind, node, object, depth, binding, readBindings: undefined });
  }

  /**
   * Creates the model object for the JSON object `node`, and pushes a frame to read its members. The object is added to
   * the containment feature `binding` of `container` or, without `binding`, becomes a root.
   */
  private openObject(node: JsonNode, container: ObjectId, depth: number, binding?: FeatureBinding): void {
    const type = this.resolveObjectClass(node, binding);
    if (!type) return void (this.document.isPartial = true);
    if (depth >= LIMITS.xmlNesting)
      throw new OclError(
        this.stream.createProblem(node, `Objects are nested more than ${LIMITS.xmlNesting} levels deep.`),
      );
    const object = this.createObject(type, node, container, binding);
    this.pushFrame(this.extras.notation === 'sirius' ? 'envelope' : 'features', node, object, depth + 1);
  }

  private createObject(type: Class, node: JsonNode, container: ObjectId, binding?: FeatureBinding): ObjectId {
    const object = this.context.builder.createObject(type, this.document.index, node.line);
    this.document.objects.push(object);
    this.document.startColumns.push(node.column);
    if (binding) this.context.builder.addValue(container, binding.feature, object);
    else this.document.roots.push(object);
    return object;
  }

  private resolveObjectClass(node: JsonNode, binding: FeatureBinding | undefined): Class | undefined {
    if (node.kind !== 'object') return this.reportError(node, `Expected an object, but found ${describeNode(node)}.`);
    const classNode = this.stream.findMember(node, 'eClass');
    if (!classNode && !binding)
      return this.reportError(node, "This object has no 'eClass', so it is not EMF JSON or Sirius Web JSON.");
    const type = classNode ? this.resolveClass(classNode) : binding!.target;
    if (type?.abstract) {
      const advice = classNode ? '' : " Name a subclass with 'eClass'.";
      return this.reportError(node, `The class '${type.name}' is abstract, and has no objects of its own.${advice}`);
    }
    if (!type || !binding || type.ancestors.has(binding.target!)) return type;
    const expected = `${formatFeatureName(binding.feature)} holds objects of '${binding.target!.name}'`;
    return this.reportError(node, `${expected}, not of '${type.name}'.`);
  }

  private resolveClass(node: JsonNode): Class | undefined {
    const cached = this.classes.get(node.text);
    if (cached || this.classes.has(node.text)) return cached;
    const found = this.extras.notation === 'sirius' ? this.findPrefixedClass(node.text) : this.findClass(node.text);
    const type = typeof found === 'string' ? this.reportError(node, found) : found;
    this.classes.set(copyString(node.text), type);
    return type;
  }

  /** Returns the class with the URI `nsURI#//subpackage/Class`, or an error message. */
  private findClass(uri: string): Class | string {
    const [, namespace, path] = /^(.+)#\/\d*\/(.+)$/.exec(uri) ?? [];
    if (!path) return `'eClass' must have the form 'nsURI#//Class'; found ${quoteTruncated(uri)}.`;
    const names = path.split('/');
    let owner: Package | string = this.context.findPackage(namespace, undefined, this.document);
    for (const name of names.slice(0, -1)) {
      if (typeof owner === 'string') break;
      const subpackage: Package | undefined = owner.packages.find((candidate) => candidate.name === name);
      owner = subpackage ?? `The package '${owner.name}' has no subpackage '${name}'.`;
    }
    return findClassInPackage(owner, names.at(-1)!);
  }

  /** Returns the class `prefix:Class`, or an error message. */
  private findPrefixedClass(name: string): Class | string {
    const colon = name.lastIndexOf(':');
    const namespace = this.namespacesByPrefix.get(name.slice(0, Math.max(0, colon)));
    if (namespace === undefined) return `The prefix of ${quoteTruncated(name)} is not declared in 'ns'.`;
    const findPackage = (): Package | string =>
      this.context.findPackage(namespace, this.schemaLocations.get(namespace), this.document);
    let owner = findPackage();
    // `owner` is an error message if the package was not found. `schemaLocation`, which locates the metamodel files,
    // may still follow `content` (the objects), as in JSON with sorted keys. Look ahead for it only in that case,
    // because doing so buffers all of `content`.
    const lateLocations = typeof owner === 'string' && this.stream.findMember(this.siriusRoot!, 'schemaLocation');
    if (lateLocations) {
      this.readSchemaLocations(lateLocations);
      owner = findPackage();
    }
    return findClassInPackage(owner, name.slice(colon + 1));
  }

  private getBindings(object: ObjectId): Map<string, FeatureBinding> {
    const type = this.context.builder.getClass(object);
    return (this.bindingsByClass[type.id] ??= new Map(
      type.allFeatures
        .filter((feature) => !isFeatureMap(feature))
        .reverse()
        .map((feature) => [feature.name, new FeatureBinding(feature)]),
    ));
  }

  private readEnvelopeMember(member: JsonNode, { object, depth }: Frame): void {
    if (member.key === 'data' && member.kind === 'object') this.pushFrame('features', member, object, depth);
    else if (member.key === 'id') this.readId(member, object);
    else if (member.key !== 'eClass')
      this.reportError(
        member,
        `Expected 'id', 'eClass' or the object 'data', but found ${quoteTruncated(member.key)}.`,
      );
  }

  private readId(node: JsonNode, object: ObjectId): void {
    if (node.kind === 'string' || node.kind === 'number') this.document.references.addId(node.text, object);
    else if (node.kind !== 'null') this.reportError(node, `An id must be a string; found ${describeNode(node)}.`);
  }

  private readMember(member: JsonNode, frame: Frame): void {
    const { key } = member;
    const { object } = frame;
    const isEmfJson = this.extras.notation === 'emf';
    if (isEmfJson && key === 'eClass') return;
    const bindings = this.getBindings(object);
    const binding = bindings.get(key);
    if (binding) {
      if (frame.readBindings?.includes(binding)) return this.reportError(member, `The key '${key}' is used twice.`);
      (frame.readBindings ??= []).push(binding);
      this.readFeature(member, object, frame.depth, binding);
    } else if (isEmfJson && ID_KEYS.includes(key)) {
      this.extras.idKey = key;
      this.readId(member, object);
    } else {
      const { layouts, builder } = this.context;
      const message = formatUnknownFeature(layouts.getLayout(builder.getClass(object)), key, bindings);
      if (isEmfJson) this.reportError(member, message);
      else this.keepUnknownMember(member, object, message);
    }
  }

  /**
   * Preserves the JSON `member`, which matches no feature of `object`, and warns with `message`. It is not an error,
   * because Sirius Web accepts documents with features of an older version of their metamodel.
   */
  private keepUnknownMember(member: JsonNode, object: ObjectId, message: string): void {
    const { builder } = this.context;
    const warning = `${message} Its value is kept, but not checked.`;
    this.document.reportProblem(() => this.stream.createProblem(member, warning), 'warnings');
    const extras = (builder.getCell(SYSTEM.extras, object) as ObjectExtras | null) ?? {
      namespaces: INITIAL_NAMESPACES,
      attributes: [],
      content: [],
    };
    (extras.jsonMembers ??= []).push([copyString(member.key), formatNode(this.stream, member)]);
    builder.setCell(SYSTEM.extras, object, extras);
    this.extras.hasUnknownMembers = true;
  }

  private readFeature(node: JsonNode, object: ObjectId, depth: number, binding: FeatureBinding): void {
    if (!binding.many) return this.readValue(node, object, depth, binding);
    if (node.kind === 'array') return this.pushFrame('list', node, object, depth, binding);
    if (node.kind === 'object' && binding.target?.mapEntry && binding.feature.containment)
      return this.pushFrame('map', node, object, depth, binding);
    if (node.kind !== 'null') this.readValue(node, object, depth, binding);
  }

  private readMapEntry(member: JsonNode, { object, depth, binding }: Frame): void {
    const entry = this.createObject(binding!.target!, member, object, binding);
    const bindings = this.getBindings(entry);
    const [keyBinding, valueBinding] = [bindings.get('key'), bindings.get('value')];
    if (!keyBinding || keyBinding.target || !valueBinding)
      return this.reportError(member, `The entries of ${formatFeatureName(binding!.feature)} must be in an array.`);
    const error = this.values.readElementText(entry, keyBinding, member.key);
    if (error !== undefined) this.reportError(member, error);
    this.readFeature(member, entry, depth + 1, valueBinding);
  }

  private readValue(node: JsonNode, object: ObjectId, depth: number, binding: FeatureBinding): void {
    const { kind, text } = node;
    const { feature, target } = binding;
    let error: string | undefined;
    if (kind === 'null') error = this.values.readNil(object, binding);
    else if (!target && kind !== 'object' && kind !== 'array')
      error = this.values.readElementText(object, binding, toLexicalForm(node, binding));
    else if (target && kind === 'string')
      this.values.readHref(object, binding, text.includes(' ') ? text.replace(TYPE_PREFIX, '') : text);
    else if (target && kind === 'object') {
      const uri = findProxyUri(this.stream, node);
      if (uri) this.values.readHref(object, binding, uri.text);
      else if (feature.containment) this.openObject(node, object, depth, binding);
      else error = `${formatFeatureName(feature)} is not a containment, so its object needs a '$ref'.`;
    } else {
      const expected = `${binding.many ? 'values' : 'one value'} of type ${formatType(feature.type ?? ANY)}`;
      error = `${formatFeatureName(feature)} takes ${expected}, but is given ${describeNode(node)}.`;
    }
    if (error !== undefined) this.reportError(node, error);
  }

  private reportError(node: JsonNode, message: string): undefined {
    this.document.reportProblem(() => this.stream.createProblem(node, message));
  }
}

/**
 * Returns the class `name` in the package `owner`, or an error message. If the package was not found, `owner` is the
 * error message of that lookup.
 */
function findClassInPackage(owner: Package | string, name: string): Class | string {
  return new NamespaceScope(new Map(), () => owner).resolveClass(name);
}

function describeNode({ kind, text }: JsonNode): string {
  return kind === 'object' || kind === 'array' ? `an ${kind}` : quoteTruncated(text);
}

/**
 * Returns the XMI text of a JSON scalar. Converts the forms that only JSON has: an integer written as `1.0`, a
 * character as a string, and a date in epoch milliseconds.
 */
function toLexicalForm({ kind, text }: JsonNode, { feature: { type } }: FeatureBinding): string {
  if (type?.kind !== 'datatype') return text;
  if (type.primitive === 'Integer' && kind === 'number') return text.endsWith('.0') ? text.slice(0, -2) : text;
  if (type.format === 'char' && kind === 'string' && text.length === 1) return String(text.charCodeAt(0));
  return (type.primitive === 'Date' && kind === 'number' && new Date(Number(text)).toJSON()) || text;
}
