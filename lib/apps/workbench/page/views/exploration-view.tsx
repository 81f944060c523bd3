import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatCount } from '../../../../engine/reporting/text-formatting.js';
import type { Diagram, StyleClass } from '../../diagrams/diagram.js';
import type { ExplorationSummary } from '../../engine/exploration.js';
import { Canvas } from '../drawing/canvas.js';
import { Problems } from '../problems.js';
import { explorationEngine, hiddenClasses } from '../store.js';
import { useAsyncResult } from '../use-async-result.js';
import { CauseTree, FailureCalls, findLongestPath, getStateId, type PathPosition } from './trace.js';

interface Props extends ExplorationSummary {
  /** Why the displayed result is outdated. Set if the user has edited the exploration's settings since it ran. */
  readonly staleReason?: string;
}

export function ExplorationView({ report, space, staleReason }: Props): VNode {
  const { properties, failure, warnings } = report;
  const cause = properties.at(0)?.cause;
  const firstPath = cause ? findLongestPath(cause) : [];
  const [position, setPosition] = useState<PathPosition>({ path: firstPath, stepCount: Math.min(1, firstPath.length) });
  /**
   * The state that the user selected in the state space diagram. If set, the object diagram shows this state instead of
   * the trace step `position`.
   */
  const [selectedState, setSelectedState] = useState(firstPath.length > 0 ? undefined : failure?.state);
  const [hiddenClassIds, { path, stepCount }] = [hiddenClasses.value, position];
  const objectDiagram = useAsyncResult(
    () =>
      selectedState === undefined
        ? explorationEngine.callMethod('buildStepDiagram', path, stepCount, hiddenClassIds)
        : explorationEngine.callMethod('buildStateDiagram', selectedState, hiddenClassIds),
    [position, selectedState, hiddenClassIds],
  );
  const tracedSpace = useMemo(() => ({ value: highlightTrace(space, position) }), [path]);
  const state = selectedState ?? getStateId(position);
  const isStep = selectedState === undefined && stepCount > 0;
  return (
    <div class={`exploration ${staleReason ? 'stale' : ''}`}>
      <section class="scroll" aria-label="Trace">
        <Verdict report={report} staleReason={staleReason} />
        <Problems warnings={warnings} />
        {cause && (
          <CauseTree
            causes={[cause]}
            precedingSteps={[]}
            current={selectedState === undefined ? position : undefined}
            onSelect={(newPosition) => (setPosition(newPosition), setSelectedState(undefined))}
          />
        )}
        {failure && (
          <FailureCalls
            failure={failure}
            isCurrent={selectedState === failure.state}
            onSelect={() => setSelectedState(failure.state)}
          />
        )}
      </section>
      <Canvas label="State space" diagram={tracedSpace} selectedId={state} onSelect={setSelectedState}>
        <span class="key initial">initial</span>
        <span class="key final">final</span>
      </Canvas>
      <Canvas label="State" diagram={objectDiagram} emptyMessage="This state has no objects to show.">
        <strong>{isStep ? `${path[stepCount - 1].rule} → state ${state}` : `State ${state}`}</strong>
        {isStep && ['added', 'deleted', 'changed'].map((mark) => <span class={`key ${mark}`}>{mark}</span>)}
      </Canvas>
    </div>
  );
}

function Verdict({ report, staleReason }: Omit<Props, 'space'>): VNode {
  const { states, transitions, deadlocks, complete, properties, failure } = report;
  const holds = properties.at(0)?.holds;
  const statusClass = staleReason ? 'mild' : holds === false || failure ? 'bad' : holds ? 'good' : '';
  return (
    <p class={`verdict ${statusClass}`} role="status">
      {staleReason && (
        <strong>
          Stale: {staleReason}. Press Enter to check again.{'\n'}Last result:{' '}
        </strong>
      )}
      {holds !== undefined && `The property ${holds === null ? 'is undecided' : holds ? 'holds' : 'fails'}. `}
      {failure && `${failure.constraint} fails after ${formatCount(failure.calls.length, 'call')}. `}
      {formatCount(states, 'state')}, {formatCount(transitions, 'transition')}, {formatCount(deadlocks, 'final state')}.
      {!complete && ' More states were left unexplored.'}
    </p>
  );
}

function highlightTrace(space: Diagram, { path }: PathPosition): Diagram {
  const steps = new Set(path.map(({ state }, stepCount) => `${getStateId({ path, stepCount })} ${state}`));
  const styleClasses: StyleClass[] = ['trace'];
  const edges = space.edges.map((edge) =>
    steps.has(`${edge.from.node} ${edge.to.node}`) ? { ...edge, styleClasses } : edge,
  );
  return { ...space, edges };
}
