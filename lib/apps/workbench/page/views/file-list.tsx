import type { VNode } from 'preact';
import { formatCount } from '../../../../engine/reporting/text-formatting.js';
import { getTypedTexts } from '../../project.js';
import { ignoreRepeatedClicks } from '../clicks.js';
import { chooseDirectory, chooseFiles } from '../files/local-files.js';
import { removeFile } from '../files/project-changes.js';
import { engine, projectState, revision } from '../store.js';
import { useAsyncResult } from '../use-async-result.js';

export function FileList(): VNode {
  const { value: errorCounts } = useAsyncResult(() => engine.callMethod('countFileErrors'), [revision.value]);
  const state = projectState.value!;
  const typedNames = [...getTypedTexts(state).keys()];
  const editedNames = new Set([...typedNames, ...state.edits.flatMap(({ fileNames }) => fileNames)]);
  const files = new Map(state.project.files.map((file) => [file.name, file]));
  return (
    <div class="scroll">
      <ul class="files">
        {[...new Set([...files.keys(), ...typedNames])].sort().map((name) => {
          const errorCount = errorCounts?.get(name);
          const statuses = [errorCount && formatCount(errorCount, 'error'), editedNames.has(name) && 'edited'];
          const defaultStatus = files.get(name)?.referenced ? 'referenced' : 'loaded';
          return (
            <li class="row" key={name}>
              <span class="grow">{name}</span>
              <span class={`count ${errorCount ? 'badge bad' : ''}`}>
                {errorCounts && (statuses.filter(Boolean).join(', ') || defaultStatus)}
              </span>
              <button
                class="quiet small"
                aria-label={`Remove ${name}`}
                onClick={ignoreRepeatedClicks(() => removeFile(name))}
              >
                ×
              </button>
            </li>
          );
        })}
      </ul>
      <div class="actions">
        <button onClick={chooseFiles}>Add files…</button>
        <button onClick={chooseDirectory}>Add a directory…</button>
      </div>
    </div>
  );
}
