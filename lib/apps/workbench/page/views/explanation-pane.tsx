import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Explanation } from '../../../../engine/explanation/explanation.js';
import type { Finding } from '../../../../engine/validation/report.js';
import { Problems } from '../problems.js';
import { engine, highlightedObjects, revision, selectedFinding, selectObject } from '../store.js';
import { useAsyncResult } from '../use-async-result.js';
import { ObjectChip } from './object-chip.js';

/** Renders `text` with the spans in backticks as code. */
export function TextWithCode({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

export function ExplanationPane({ finding, rule }: { finding: Finding; rule?: string }): VNode {
  const resolvedObject = useRef<number>(undefined);
  const { value: explanation, problems } = useAsyncResult(
    () => engine.callMethod('explainFinding', finding, rule, resolvedObject.current),
    [revision.value],
  );
  const { violation, source, structuralMessage, involvedObjects: objects = [] } = explanation ?? {};
  resolvedObject.current ??= objects[0]?.object;
  const isFixed = explanation && !violation && !structuralMessage;
  useEffect(() => {
    highlightedObjects.value = isFixed ? [] : objects.map(({ object }) => object);
    return () => (highlightedObjects.value = []);
  }, [explanation]);
  useEffect(() => void (objects[0] && selectObject(objects[0].object)), [objects[0]?.object]);
  return (
    <section class="explanation" aria-label="Explanation">
      <header>
        <h3 class="grow">{rule ?? 'Structural fault'}</h3>
        <button class="quiet" aria-label="Close the explanation" onClick={() => (selectedFinding.value = undefined)}>
          ×
        </button>
      </header>
      <Problems errors={problems} />
      {explanation && !isFixed && (
        <p class="verdict bad">
          <TextWithCode text={violation?.message ?? structuralMessage!} />
        </p>
      )}
      {isFixed && !rule && <p class="verdict good">This fault is gone.</p>}
      {isFixed && rule && source && <p class="verdict good">It holds for {objects[0].label} now.</p>}
      {isFixed && rule && !source && <p class="verdict">This rule is no longer checked on {finding.label}.</p>}
      {violation?.explanation ? <ExplanationTree steps={[violation.explanation]} /> : source && <pre>{source}</pre>}
      {!isFixed && (
        <div class="chips">
          {objects.map((link) => (
            <ObjectChip {...link} />
          ))}
        </div>
      )}
    </section>
  );
}

export function ExpressionValue({ expression, value }: { expression: string; value: string }): VNode {
  const statusClass = value === 'true' ? 'good' : ['false', 'null', 'invalid'].includes(value) ? 'bad' : '';
  return (
    <div>
      <code>{expression}</code> <span class={`value ${statusClass}`}>{value}</span>
    </div>
  );
}

function ExplanationTree({ steps }: { steps: readonly Explanation[] }): VNode {
  return (
    <ul class="tree">
      {steps.map((step) => (
        <li>
          {step.given && <div class="muted">for {step.given}</div>}
          <ExpressionValue {...step} />
          {step.note && (
            <div class="muted">
              <TextWithCode text={step.note} />
            </div>
          )}
          {step.because.length > 0 && <ExplanationTree steps={step.because} />}
        </li>
      ))}
    </ul>
  );
}
