// Writes an object graph as a `.soil` script that recreates it.
import { collectLinks, readLink, sortByLinkOrder, type Link } from '../../../metamodel/association-links.js';
import { getLinkClassAssociations, getQualifiers, isDerived } from '../../../metamodel/associations.js';
import { isMany, listStateMachines, type Association, type Class, type Feature } from '../../../metamodel/elements.js';
import { getObjectName } from '../../../metamodel/identity/object-names.js';
import type { Metamodel } from '../../../metamodel/metamodel.js';
import type { ObjectId } from '../../../metamodel/state/pages.js';
import type { State } from '../../../metamodel/state/state.js';
import { OclError } from '../../../metamodel/support/ocl-error.js';
import { toLowerFirst } from '../../../metamodel/support/text-formatting.js';
import type { Value } from '../../../metamodel/values.js';
import { StatementFormatter } from './statement-formatter.js';

const CHUNK_LENGTH = 64 * 1024;

/** An assignment of a single value or a list to a feature, or the insertion of a link. */
export type ScriptUpdate =
  | { readonly kind: 'value'; readonly object: ObjectId; readonly feature: Feature; readonly value: Value }
  | { readonly kind: 'list'; readonly object: ObjectId; readonly feature: Feature; readonly values: readonly Value[] }
  | { readonly kind: 'link'; readonly association: Association; readonly link: Link };

/** The read-only view of the objects that the script writer serializes. It may compute values on demand. */
export interface ScriptGraph {
  readonly metamodel: Metamodel;
  /**
   * Returns the objects to create with `!new`. The script keeps this order, except that instances of association
   * classes come last, each after the objects that it links.
   */
  getObjects(): Iterable<ObjectId>;
  getClass(object: ObjectId): Class;
  /** Returns the unique name of `object` in the script. */
  getName(object: ObjectId): string;
  /** Returns the name of `object` for error messages. */
  describeObject(object: ObjectId): string;
  /**
   * If `object` is an instance of an association class, returns the objects that it links or uses as qualifier values,
   * which must be created first. Otherwise returns an empty array.
   */
  getParticipants(object: ObjectId): readonly ObjectId[];
  /** Returns the link that an object of an association class represents. Called once per object. */
  getLink(object: ObjectId, association: Association): Link;
  /** Returns the assignments and link insertions to write after all `!new` statements, in output order. */
  getUpdates(): Iterable<ScriptUpdate>;
}

function throwUnrepresentable(description: string): never {
  throw new OclError({ message: `A .soil script cannot hold ${description}.` });
}

/** Yields the script for `graph` in chunks of complete lines. */
export function* writeScriptGraph(graph: ScriptGraph): Generator<string> {
  let chunk = '';
  for (const statement of generateStatements(graph)) {
    chunk += statement;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

function* generateStatements(graph: ScriptGraph): Generator<string> {
  const formatter = new StatementFormatter(graph.metamodel, (object) => graph.getName(object));
  for (const object of sortByLinkDependencies(graph))
    yield formatter.formatCreation(object, graph.getClass(object), (association) => graph.getLink(object, association));
  for (const update of graph.getUpdates()) {
    if (update.kind === 'link') yield formatter.formatInsertion(update.association, update.link);
    else if (update.kind === 'value') yield formatter.formatAssignment(update.object, update.feature, update.value);
    else yield formatter.formatListAssignment(update.object, update.feature, update.values);
  }
}

/**
 * Yields the objects in an order in which they can be created: an instance of an association class comes after the
 * objects that it links, which may be such instances too.
 */
function* sortByLinkDependencies(graph: ScriptGraph): Generator<ObjectId> {
  const pendingLinks = new Set<ObjectId>();
  for (const object of graph.getObjects()) {
    if (graph.getParticipants(object).length === 0) yield object;
    else pendingLinks.add(object);
  }
  for (const link of pendingLinks) {
    for (const visited = new Set([link]), stack = [link]; stack.length > 0;) {
      const next = graph.getParticipants(stack.at(-1)!).find((participant) => pendingLinks.has(participant));
      if (next === undefined) {
        pendingLinks.delete(stack.at(-1)!);
        yield stack.pop()!;
      } else if (visited.has(next)) throwUnrepresentable(`${graph.describeObject(next)}, a link that joins itself`);
      else {
        visited.add(next);
        stack.push(next);
      }
    }
  }
}

type FeaturePredicate = (feature: Feature) => boolean;

/**
 * Yields, in chunks, a `.soil` script that recreates `state`. `mayHaveInitial` returns whether a feature may have an
 * `init` expression, whose value `!new` would assign and the script must overwrite.
 */
export function* writeScript(
  state: State,
  mayHaveInitial: FeaturePredicate = ({ initial }) => !!initial,
): Generator<string> {
  const [dangling] = state.data.dangling;
  if (dangling)
    throwUnrepresentable(`the unresolved reference '${dangling.href}' of ${getObjectName(state, dangling.object)}`);
  const objects = state.getObjects().filter((object) => isSerializedClass(state.getClass(object)));
  const names = assignUniqueNames(state, objects);
  yield* writeScriptGraph({
    metamodel: state.metamodel,
    getObjects: () => sortByLinkOrder(state, objects),
    getClass: (object) => state.getClass(object),
    getName: (object) => names.get(object) ?? throwUnrepresentable(`a reference to ${getObjectName(state, object)}`),
    describeObject: (object) => getObjectName(state, object),
    getParticipants: (object) => getParticipants(state, object),
    getLink: (object, association) => readLink(state, association, object),
    getUpdates: () => generateUpdates(state, objects, mayHaveInitial),
  });
}

function* generateUpdates(
  state: State,
  objects: readonly ObjectId[],
  mayHaveInitial: FeaturePredicate,
): Generator<ScriptUpdate> {
  for (const object of objects) {
    for (const feature of state.getClass(object).allFeatures) {
      if (!needsAssignment(state, object, feature, mayHaveInitial)) continue;
      if (!isMany(feature)) yield { kind: 'value', object, feature, value: state.getValue(object, feature) };
      else if (feature.unsettable && !state.isAssigned(object, feature))
        yield { kind: 'value', object, feature, value: null };
      else yield { kind: 'list', object, feature, values: state.getValues(object, feature) };
    }
    for (const { name, feature } of listStateMachines(state.getClass(object))) {
      const value = state.getValue(object, feature);
      if (value !== feature.defaultValue) yield { kind: 'value', object, feature: { ...feature, name }, value };
    }
  }
  for (const association of state.metamodel.associations) {
    if (isDerived(association) || (association.linkClass && !association.linkClass.implicit)) continue;
    for (const link of collectLinks(state, association)) yield { kind: 'link', association, link };
  }
}

function isSerializedClass(type: Class): boolean {
  return !type.implicit && !getLinkClassAssociations(type).some(isDerived);
}

function needsAssignment(state: State, object: ObjectId, feature: Feature, mayHaveInitial: FeaturePredicate): boolean {
  if (feature.end || feature.implicit || feature.derivation) return false;
  // If `feature` may have an `init` expression, `!new` assigns that value when the script runs. So write an assignment
  // even if the feature is empty, to overwrite it.
  if (!feature.derived && mayHaveInitial(feature)) return true;
  // A single-valued reference needs no assignment in the script if its opposite is many-valued or a containment: the
  // script assigns the opposite, which sets both directions.
  if (feature.opposite && !isMany(feature) && (isMany(feature.opposite) || feature.opposite.containment)) return false;
  if (feature.unsettable) return state.isAssigned(object, feature);
  if (isMany(feature)) return state.getValues(object, feature).length > 0;
  return state.getValue(object, feature) !== feature.defaultValue;
}

/**
 * Gives each object a unique name in the script: its own name or `xmi:id` if no earlier object has that, or else its
 * class name with a counter, such as `book1`.
 */
function assignUniqueNames(state: State, objects: readonly ObjectId[]): Map<ObjectId, string> {
  const names = new Map<ObjectId, string>();
  const usedNames = new Set<string>();
  for (const object of objects) {
    const label = state.getLabel(object);
    if (label === null || usedNames.has(label)) continue;
    names.set(object, label);
    usedNames.add(label);
  }
  const counts = new Map<string, number>();
  for (const object of objects) {
    const baseName = toLowerFirst(state.getClass(object).name);
    while (!names.has(object)) {
      counts.set(baseName, (counts.get(baseName) ?? 0) + 1);
      const name = `${baseName}${counts.get(baseName)}`;
      if (!usedNames.has(name)) names.set(object, name);
      usedNames.add(name);
    }
  }
  return names;
}

/**
 * If `object` is an instance of an association class, returns the objects that it links or uses as qualifier values.
 */
function getParticipants(state: State, object: ObjectId): ObjectId[] {
  return getLinkClassAssociations(state.getClass(object)).flatMap((association) =>
    [...association.ends.map((end) => end.participant!), ...getQualifiers(association)]
      .filter(({ type }) => type?.kind === 'class')
      .flatMap((feature) => state.getTargets(object, feature)),
  );
}
