import type { VNode } from 'preact';
import type { EngineClient } from '../engine-client.js';
import { Problems } from '../problems.js';
import { engine, explorationEngine, notices } from '../store.js';

/** The overlay that shows the progress of a long request and the errors and warnings of the last action. */
export function Notices(): VNode {
  const { errors = [], warnings = [] } = notices.value;
  return (
    <div class="notices">
      {errors.length + warnings.length > 0 && (
        <div class="notice" role="alert">
          <Problems errors={errors} warnings={warnings} />
          <button onClick={() => (notices.value = {})}>Dismiss</button>
        </div>
      )}
      <ProgressNotice client={engine} />
      <ProgressNotice client={explorationEngine} />
    </div>
  );
}

function ProgressNotice({ client }: { client: EngineClient }): VNode | null {
  const progress = client.progress.value;
  if (!progress) return null;
  return (
    <div class="notice" role="status">
      <span>{progress.text}…</span>
      {progress.fraction === undefined ? <progress key="indeterminate" /> : <progress value={progress.fraction} />}
      <button onClick={() => client.cancelRunningRequest()}>Cancel</button>
    </div>
  );
}
