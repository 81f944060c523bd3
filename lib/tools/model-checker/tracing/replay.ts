// Re-executes the transitions of a path to report the rule match and the changes of each step. The stored states cannot
// be compared for that, because canonicalization renumbers their objects.
import { isMany, isReference, type Feature } from '../../../../metamodel/elements.js';
import { OclError } from '../../../../metamodel/support/ocl-error.js';
import type { Call } from '../../../engine/soil/call-checker.js';
import { formatReal } from '../../../ocl/runtime/formatting.js';
import type { OperatorInstance, TemporalChecker } from '../checking/temporal-checker.js';
import { formatGraphObject, formatGraphValue } from '../graph/graph-conversion.js';
import type { Graph } from '../graph/graph.js';
import type { InitialGraph } from '../graph/initial-graph.js';
import { NONE } from '../graph/layout.js';
import { formatArguments } from '../operations/call-trace.js';
import type { Binding, Step, StepChange } from '../result.js';
import type { Match } from '../rewriting/match.js';
import type { Action, Application, StateSpace } from '../space/state-space.js';

/**
 * A position on a replayed path: the objects and links there (`graph`), and the id of the stored state that is
 * isomorphic to them.
 */
export interface PathPosition {
  readonly graph: Graph;
  readonly state: number;
}

/**
 * Re-executes the transitions of `path`, starting at `from`. Returns a description of each step and the position
 * reached. `path` lists state ids of `search.space`, beginning with the start state.
 */
export function replayPath(
  checker: TemporalChecker,
  { search, trackedObjects }: OperatorInstance,
  path: readonly number[],
  from: PathPosition,
): [Step[], PathPosition] {
  const [{ space }, untrackedSpace] = [search, checker.getSpace(0)];
  let position = from;
  const steps = path.slice(1).map((target, index): Step => {
    const before = position.graph;
    const { action, graph, application } = replayTransition(space, trackedObjects, before, path[index], target);
    // The path was found in `space`, whose states may also record the objects bound to the formula's variables. Results
    // instead refer to `untrackedSpace`, whose states do not. Calling `getFirstTransition` computes the outgoing
    // transitions there, so that this step appears in the reported state space.
    untrackedSpace.getFirstTransition(position.state);
    position = { graph, state: untrackedSpace.internState(graph, []) };
    const bindings =
      application &&
      ('call' in application
        ? collectCallBindings(checker.initial, graph, application.call)
        : collectBindings(checker.initial, graph, application));
    return {
      rule: action.name,
      match: bindings ?? [],
      changes: computeChanges(checker.initial, before, graph),
      state: position.state,
    };
  });
  return [steps, position];
}

/**
 * Re-executes the transition from state `source` to state `target` of `space` on `graph`, which must be isomorphic to
 * `source`. Returns the resulting graph, and the rule or operation (`action`) with the match or call that produced it.
 */
export function replayTransition(
  space: StateSpace,
  trackedObjects: readonly number[],
  graph: Graph,
  source: number,
  target: number,
): { action: Action; graph: Graph; application?: Application } {
  let transition = space.getFirstTransition(source);
  while (space.targets.items[transition] !== target) transition++;
  const action = space.actions[space.labels.items[transition]];
  let found: ReturnType<typeof replayTransition> | undefined;
  action.forEachResult(graph, (application) => {
    if (!found && space.findState(graph, trackedObjects) === target)
      found = { action, graph: graph.clone(), application };
  });
  if (found) return found;
  const message = `The transition '${action.name}' treats states differently that differ only in the order or names of their objects.`;
  throw new OclError({ message });
}

function collectCallBindings(initial: InitialGraph, graph: Graph, call: Call): Binding[] {
  const formatObject = (object: number): string => formatGraphObject(initial, graph, object);
  const values = formatArguments(call, formatObject);
  const parameters = call.operation.parameters.map(({ name }, index) => ({ name, value: values[index] }));
  return [{ name: 'self', value: formatObject(call.self) }, ...parameters];
}

function collectBindings(
  initial: InitialGraph,
  graph: Graph,
  { indexedRule, objects, values, innerMatches }: Match,
): Binding[] {
  const nodes = indexedRule.rule.lhs.nodes.map((node) => ({
    name: node.name ?? `:${node.type.name}`,
    value: formatGraphObject(initial, graph, objects[indexedRule.nodes.indexOf(node)]),
  }));
  const parameters = indexedRule.parameters.map(({ name, feature }, index) => ({
    name,
    value: formatCell(initial, graph, feature, values[indexedRule.assignments.length + index]),
  }));
  return [...nodes, ...parameters, ...innerMatches.flatMap((match) => collectBindings(initial, graph, match))];
}

function formatCell(initial: InitialGraph, graph: Graph, feature: Feature, cell: number): string {
  if (isReference(feature)) return cell === NONE ? 'null' : formatGraphObject(initial, graph, cell);
  const value = graph.frame.layout.valueTable.values[cell];
  const isReal = feature.type?.kind === 'datatype' && feature.type.primitive === 'Real';
  return isReal && typeof value === 'number' ? formatReal(value) : formatGraphValue(initial, graph, value);
}

/**
 * Whether a reference list was reordered: its new value cannot be obtained from the old one by removing and appending
 * elements. `oldCell` and `newCell` are the offsets of the two lists in `graph.heap`.
 */
function isReordered(graph: Graph, oldCell: number, newCell: number): boolean {
  const items = graph.getListItems(newCell);
  return graph
    .getListItems(oldCell)
    .filter((target) => items.includes(target))
    .some((target, index) => target !== items[index]);
}

function computeChanges(initial: InitialGraph, before: Graph, after: Graph): StepChange[] {
  const changes: StepChange[] = [];
  for (let graphId = after.frame.hiddenObjectCount; graphId < after.objectCount; graphId++) {
    const [wasAlive, isAlive] = [graphId < before.objectCount && before.isAlive(graphId), after.isAlive(graphId)];
    const type = after.getClass(graphId);
    const getName = (): string => formatGraphObject(initial, after, graphId);
    if (wasAlive !== isAlive)
      changes.push({ kind: isAlive ? 'create' : 'delete', object: getName(), className: type.name });
    for (const feature of isAlive ? type.allFeatures : []) {
      const oldCell = wasAlive
        ? before.getCell(graphId, feature)
        : after.frame.layout.defaultRecords[type.id][after.slots[feature.id]];
      const newCell = after.getCell(graphId, feature);
      if (oldCell === newCell) continue;
      const common = { object: getName(), feature: feature.name };
      if (!isReference(feature) || !isMany(feature)) {
        const formatValue = (cell: number): string => formatCell(initial, after, feature, cell);
        changes.push({ kind: 'set', ...common, before: formatValue(oldCell), after: formatValue(newCell) });
        continue;
      }
      for (const [kind, list, other] of [
        ['remove', oldCell, newCell],
        ['add', newCell, oldCell],
      ] as const) {
        const targets = after.getListItems(list).filter((target) => !after.listContains(other, target));
        for (const target of targets)
          changes.push({ kind, ...common, target: formatCell(initial, after, feature, target) });
      }
      if (after.frame.layout.orderedFeatures.has(feature) && isReordered(after, oldCell, newCell)) {
        const formatList = (list: number): string =>
          `[${after
            .getListItems(list)
            .map((target) => formatCell(initial, after, feature, target))
            .join(', ')}]`;
        changes.push({ kind: 'set', ...common, before: formatList(oldCell), after: formatList(newCell) });
      }
    }
  }
  return changes;
}
