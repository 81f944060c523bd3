import { formatThousands } from '../../../engine/reporting/text-formatting.js';
import type { Cause, Exploration } from '../../../tools/model-checker/explore.js';
import type { Diagram, DiagramEdge, DiagramNode, StyleClass } from './diagram.js';

const MAX_STATES = 60;
const MAX_TRACE_STATES = 200;
/** With more edges than this, the name of each transition's rule is a tooltip, since labels would obscure the graph. */
const MAX_LABELED_EDGES = 12;

const collectTraceStates = ({ trace, causes }: Cause): number[] => [
  ...(trace?.steps.map(({ state }) => state) ?? []),
  ...causes.flatMap(collectTraceStates),
];

/**
 * Builds a diagram of the first `MAX_STATES` states, the states on witness or counterexample traces, and the state in
 * which an invariant is violated or an operation call fails (`exploration.failure`).
 */
export function buildStateSpaceDiagram(exploration: Exploration): Diagram {
  const traceStates = new Set(
    exploration.properties.flatMap(({ cause }) => (cause ? collectTraceStates(cause).slice(0, MAX_TRACE_STATES) : [])),
  );
  if (exploration.failure) traceStates.add(exploration.failure.state);
  const isShown = (state: number): boolean => state < MAX_STATES || traceStates.has(state);
  const nodes: DiagramNode[] = [];
  for (const { id, expanded, deadlock } of exploration.eachState()) {
    if (!isShown(id)) continue;
    const styleClasses = [id === 0 && 'initial', deadlock && 'final', !expanded && 'open'].filter(
      Boolean,
    ) as StyleClass[];
    nodes.push({ id: `${id}`, shape: 'circle', title: `${id}`, styleClasses, selectionId: id });
  }
  const parents = new Map<number, number>();
  const edges = new Map<string, DiagramEdge>();
  for (const { source, rule, target } of exploration.eachTransition()) {
    if (!isShown(source) || !isShown(target)) continue;
    const key = `${source} ${target}`;
    const label = edges.has(key) ? `${edges.get(key)!.label}, ${rule}` : rule;
    // Draw each state below the state from which it was first reached. All other transitions get the rank `any`, so
    // that they do not affect which row Graphviz puts a state in.
    if (!parents.has(target) && target > source) parents.set(target, source);
    const rank = parents.get(target) === source ? undefined : 'any';
    edges.set(key, { from: { node: `${source}` }, to: { node: `${target}`, tip: 'arrow' }, label, rank });
  }
  return {
    nodes,
    edges: [...edges.values()].map((edge) =>
      edges.size > MAX_LABELED_EDGES ? { ...edge, label: undefined, tooltip: edge.label } : edge,
    ),
    note:
      nodes.length < exploration.states
        ? `${nodes.length} of ${formatThousands(exploration.states)} states`
        : undefined,
  };
}
