import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../../../engine/reporting/text-formatting.js';
import type { QueryResult } from '../../engine/query.js';
import { Editor } from '../editor/editor.js';
import { OverflowCount, Problems } from '../problems.js';
import { engine, revision, selectedObject } from '../store.js';
import { useAsyncResult } from '../use-async-result.js';
import { ObjectChip } from './object-chip.js';

export function QueryPane(): VNode {
  const [text, setText] = useState('');
  const self = selectedObject.value;
  const runQuery = (signal: AbortSignal): Promise<QueryResult> | undefined =>
    text.trim() ? engine.callAbortable(signal, 'runQuery', text, self) : undefined;
  const { value: result, problems, isStale } = useAsyncResult(runQuery, [text, self, revision.value], 150);
  return (
    <div class="halves">
      <Editor label="Query" subject={{ self }} placeholderText="Type an OCL expression" onChange={setText} />
      <output class="scroll result" aria-label="Result" aria-busy={isStale}>
        {result && <Result {...result} />}
        <Problems errors={problems} warnings={result?.warnings} />
        {!result && !problems && (
          <span class="muted">
            The result appears as you type. <code>self</code> is the selected object, and Ctrl+Space completes a name.
          </span>
        )}
      </output>
    </div>
  );
}

function Result({ type, size, hasOnlyObjects, segments }: QueryResult): VNode {
  const content = segments.map((segment) => (typeof segment === 'string' ? segment : <ObjectChip {...segment} />));
  return (
    <>
      <div class="muted">{size === undefined ? type : `${type} · ${formatCount(size, 'element')}`}</div>
      {hasOnlyObjects ? (
        <div class="chips">
          {content}
          <OverflowCount shown={segments.length} total={size ?? 1} />
        </div>
      ) : (
        <code>{content}</code>
      )}
    </>
  );
}
