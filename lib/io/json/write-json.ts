// Serializes instances of Ecore metamodels as EMF JSON or Sirius Web JSON.
import { formatFeatureName, isMany, isReference, type Class, type Package } from '../../../metamodel/elements.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import type { Value } from '../../../metamodel/values.js';
import type { JsonExtras } from '../../../xmi/instances/extras.js';
import { createClassPlan, type FeaturePlan } from '../../../xmi/saving/class-plan.js';
import { formatFeatureValue } from '../../../xmi/saving/object-writer.js';
import { PrefixTable } from '../../../xmi/saving/prefix-table.js';
import type { XmiGraph } from '../../../xmi/saving/xmi-graph.js';
import {
  createArrayOutput,
  createObjectOutput,
  createStringMapOutput,
  formatKey,
  printJson,
  type JsonEntry,
  type JsonOutput,
} from './json-printer.js';
import { JSON_NUMBER } from './json-stream.js';

interface MemberPlan extends FeaturePlan {
  readonly prefix: string;
}

/** Yields the JSON document for `graph` in chunks. Throws an `OclError` for content that JSON cannot represent. */
export function writeJsonGraph(graph: XmiGraph, options: JsonExtras): Generator<string> {
  const writer = new JsonWriter(graph, options);
  return printJson(options.notation === 'sirius' ? writer.createSiriusDocument() : writer.createEmfDocument());
}

function formatClassUri(type: Class): string {
  let [owner, path] = [type.package, type.name];
  for (; owner.parent; owner = owner.parent) path = `${owner.name}/${path}`;
  return `${getNamespace(owner)}#//${path}`;
}

function getNamespace({ uri, name }: Package): string {
  if (uri) return uri;
  throw new OclError({ message: `The package '${name}' has no nsURI, so JSON cannot name its classes.` });
}

function formatAttributeValue({ feature }: FeaturePlan, value: Value): string {
  const { type } = feature;
  const text = formatFeatureValue(feature, value);
  if (type?.kind !== 'datatype') return JSON.stringify(text);
  if (type.format === 'char') return JSON.stringify(String.fromCharCode(Number(text)));
  const isNumeric = ['Integer', 'UnlimitedNatural', 'Real', 'ExactReal'].includes(type.primitive);
  return type.primitive === 'Boolean' || (isNumeric && JSON_NUMBER.test(text)) ? text : JSON.stringify(text);
}

class JsonWriter {
  private readonly isSirius: boolean;
  private readonly prefixes = new PrefixTable();
  private readonly plans: (MemberPlan[] | undefined)[] = [];
  private readonly classNames: (string | undefined)[] = [];

  constructor(
    private readonly graph: XmiGraph,
    private readonly options: JsonExtras,
  ) {
    this.isSirius = options.notation === 'sirius';
  }

  createEmfDocument(): JsonOutput {
    const { roots } = this.graph;
    return roots.length === 1 ? this.createObject([...roots][0], true) : this.createRootList();
  }

  createSiriusDocument(): JsonOutput {
    const { graph, options } = this;
    const namespaces = graph.classes.map(({ package: owner }) => [this.getPrefix(owner), getNamespace(owner)] as const);
    const locations = [...(graph.documentAttributes?.get('xsi:schemaLocation') ?? '').matchAll(/(\S+) (\S+)/g)];
    const members: Record<string, JsonOutput | undefined> = {
      json: createStringMapOutput(Object.entries({ version: '1.0', encoding: 'utf-8' })),
      ns: createStringMapOutput(new Map(namespaces)),
      schemaLocation: locations[0] && createStringMapOutput(locations.map(([, uri, location]) => [uri, location])),
      migration: options.migration,
      content: this.createRootList(),
    };
    return createObjectOutput(
      Object.entries(members).flatMap(([key, value]): JsonEntry[] => (value ? [[formatKey(key), value]] : [])),
    );
  }

  private createRootList(): JsonOutput {
    return createArrayOutput(this.graph.roots, (root) => this.createObject(root, true));
  }

  private getPrefix(owner: Package): string {
    return this.prefixes.qualifyInPackage(owner, '').slice(0, -1);
  }

  /** Returns the `eClass` value of `type`, as JSON text. */
  private getClassName(type: Class): string {
    return (this.classNames[type.id] ??= JSON.stringify(
      this.isSirius ? `${this.getPrefix(type.package)}:${type.name}` : formatClassUri(type),
    ));
  }

  private getPlans(type: Class): MemberPlan[] {
    return (this.plans[type.id] ??= createClassPlan(this.graph.getFeatures(type), false, (_, name) => name).map(
      (plan) => ({ ...plan, prefix: formatKey(plan.name) }),
    ));
  }

  private createObject(object: ObjectId, isRoot: boolean, declaredType?: Class): JsonOutput {
    const type = this.graph.getClass(object);
    const id = this.graph.getXmiId(object);
    const header: JsonEntry[] = [];
    // As in emfjson-jackson, a child whose class is the type of its feature has no `eClass`.
    if (this.isSirius || type !== declaredType) header.push(['"eClass": ', this.getClassName(type)]);
    if (!this.isSirius) {
      const { idKey } = this.options;
      const isFeatureName = id !== undefined && type.allFeatures.some(({ name }) => name === idKey);
      if (id !== undefined) header.push([formatKey(isFeatureName ? '@id' : idKey), JSON.stringify(id)]);
      return createObjectOutput(this.generateMembers(object, type, isRoot, header));
    }
    if (id !== undefined) header.unshift(['"id": ', JSON.stringify(id)]);
    return createObjectOutput([
      ...header,
      ['"data": ', createObjectOutput(this.generateMembers(object, type, isRoot, []))],
    ]);
  }

  private *generateMembers(object: ObjectId, type: Class, isRoot: boolean, header: JsonEntry[]): Generator<JsonEntry> {
    yield* header;
    for (const plan of this.getPlans(type)) {
      if (plan.feature.opposite?.containment && !isRoot) continue;
      const values = this.graph.getValues(object, plan);
      if (values.length === 0) continue;
      if (plan.name === 'eClass' && !this.isSirius)
        throw new OclError({ message: `EMF JSON reserves the name of ${formatFeatureName(plan.feature)}.` });
      yield [plan.prefix, this.createFeatureOutput(object, plan, values)];
    }
    if (!this.isSirius) return;
    for (const [key, text] of this.graph.getObjectExtras?.(object)?.jsonMembers ?? []) yield [formatKey(key), text];
  }

  private createFeatureOutput(object: ObjectId, plan: FeaturePlan, values: readonly Value[]): JsonOutput {
    if (!isMany(plan.feature)) return this.createValueOutput(object, plan, values[0]);
    return (
      this.tryCreateMapOutput(plan, values) ??
      createArrayOutput(values, (value) => this.createValueOutput(object, plan, value))
    );
  }

  /** Returns an EMap with string keys as a JSON object, unless that form would lose an id, a class or an entry. */
  private tryCreateMapOutput({ feature }: FeaturePlan, entries: readonly Value[]): JsonOutput | undefined {
    const { graph } = this;
    if (!isReference(feature) || !feature.type.mapEntry || !feature.containment) return undefined;
    // The checks below read the map entries and, if a check fails, the entries are read again to write an array. The
    // values of a randomly generated instance (`usesUniformLayout`) may be readable only once, so its maps are always
    // written as arrays.
    if (this.isSirius || graph.usesUniformLayout) return undefined;
    const plans = this.getPlans(feature.type);
    const [keyPlan, valuePlan] = ['key', 'value'].map((name) => plans.find((plan) => plan.name === name));
    const keyType = keyPlan?.feature.type;
    if (plans.length !== 2 || !valuePlan || keyType?.kind !== 'datatype' || keyType.primitive !== 'String')
      return undefined;
    const members = new Map<string, JsonOutput>();
    for (const entry of entries) {
      if (typeof entry !== 'number' || !graph.containsObject(entry)) return undefined;
      if (graph.getClass(entry) !== feature.type || graph.getXmiId(entry) !== undefined) return undefined;
      const [[key], values] = [graph.getValues(entry, keyPlan!), graph.getValues(entry, valuePlan)];
      if (typeof key !== 'string' || members.has(formatKey(key))) return undefined;
      if (values.length === 0 && valuePlan.feature.unsettable) return undefined;
      const isDefault = values.length === 0 && !isMany(valuePlan.feature);
      members.set(
        formatKey(key),
        this.createFeatureOutput(entry, valuePlan, isDefault ? [valuePlan.feature.defaultValue] : values),
      );
    }
    return createObjectOutput(members);
  }

  private createValueOutput(object: ObjectId, plan: FeaturePlan, value: Value): JsonOutput {
    const { graph } = this;
    const { feature } = plan;
    if (value === null) return 'null';
    if (!isReference(feature)) return formatAttributeValue(plan, value);
    // `value` is the ID of the target object or, for a dangling reference, its URI string.
    const target = typeof value === 'number' ? value : undefined;
    const isLocal = target !== undefined && graph.containsObject(target);
    if (isLocal && feature.containment) return this.createObject(target, false, feature.type);
    const uri = JSON.stringify(
      target === undefined ? value : isLocal ? graph.getFragment(target) : graph.getHref(target, object),
    );
    if (this.isSirius) return uri;
    return `{ "eClass": ${this.getClassName(target === undefined ? feature.type : graph.getClass(target))}, "$ref": ${uri} }`;
  }
}
