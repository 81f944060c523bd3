import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ExplorationRequest } from '../../engine/exploration.js';
import { Editor } from '../editor/editor.js';
import { Problems } from '../problems.js';
import { engine, explorationEngine, outline, projectState, revision } from '../store.js';
import { useAsyncResult } from '../use-async-result.js';
import { ExplorationView } from './exploration-view.js';

export function StateSpaceView(): VNode | null {
  const { value: ruleNames, problems } = useAsyncResult(
    () => engine.callMethod('listTransitionRules'),
    [outline.value],
  );
  if (!ruleNames) return <Problems errors={problems} />;
  if (ruleNames.length > 0) return <Explorer ruleNames={ruleNames} />;
  return (
    <p class="empty">
      Drop a .henshin file here, or give an operation a SOIL body, to explore the states that they lead to.
    </p>
  );
}

function Explorer({ ruleNames }: { ruleNames: readonly string[] }): VNode {
  const initialProperty = projectState.value!.project.property;
  const [property, setProperty] = useState(initialProperty ?? '');
  const [excludedRules, setExcludedRules] = useState<readonly string[]>([]);
  const [scope, setScope] = useState('');
  const rules = ruleNames.filter((name) => !excludedRules.includes(name));
  const request: ExplorationRequest = { property: property.trim(), rules, scope: scope.trim() };

  const [run, setRun] = useState<{ request: ExplorationRequest; revision: number }>();
  const startExploration = (): void => void (rules.length > 0 && setRun({ request, revision: revision.value }));
  useEffect(() => void (initialProperty && startExploration()), []);
  // Stop the exploration worker when the model changes, because it holds a copy of the previous model.
  useEffect(() => () => explorationEngine.stopWorker(), [revision.value]);
  const isCurrent = run?.revision === revision.value;
  const { value, problems, isStale } = useAsyncResult(
    (signal) => (isCurrent ? explorationEngine.callAbortable(signal, 'exploreStateSpace', run.request) : undefined),
    [run, isCurrent],
  );
  const toggleRule = (name: string): void =>
    setExcludedRules(rules.includes(name) ? [...excludedRules, name] : excludedRules.filter((other) => other !== name));
  return (
    <>
      <div class="property">
        <Editor
          label="Property"
          subject={{ temporal: true }}
          initialText={initialProperty}
          placeholderText="A property to check, such as: Always Globally …"
          onChange={setProperty}
          onSubmit={startExploration}
        />
        <button class="primary" title="Enter" disabled={rules.length === 0} onClick={startExploration}>
          Explore
        </button>
      </div>
      <div class="exploration-options" onKeyDown={({ key }) => key === 'Enter' && startExploration()}>
        <div class="rule-choices" role="group" aria-label="Rules to apply">
          <span class="muted">Rules</span>
          {ruleNames.map((name) => (
            <label key={name}>
              <input type="checkbox" checked={rules.includes(name)} onChange={() => toggleRule(name)} />
              {name}
            </label>
          ))}
        </div>
        <label title="The values of input parameters, by name or type">
          <span class="muted">Scope</span>
          <input
            type="search"
            placeholder="Integer=0..3; String=a,b"
            onInput={({ currentTarget }) => setScope(currentTarget.value)}
          />
        </label>
      </div>
      {!isStale && <Problems errors={problems} />}
      {value && !isStale && <ExplorationView {...value} staleReason={findStaleReason(run!.request, request)} />}
      {!isCurrent && (
        <p class="empty">
          {run ? 'The model has changed. Explore again.' : 'Explore applies the rules in every possible order.'}
        </p>
      )}
    </>
  );
}

/**
 * Compares the settings of the last exploration (`explored`) with those now in the form (`current`). Returns a message
 * that says what has changed, or `undefined` if nothing has.
 */
function findStaleReason(explored: ExplorationRequest, current: ExplorationRequest): string | undefined {
  if (explored.property !== current.property) return 'the property has changed';
  if (explored.rules.join() !== current.rules.join()) return 'the rules have changed';
  return explored.scope === current.scope ? undefined : 'the scope has changed';
}
