import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatPosition } from '../../../../../metamodel/support/ocl-error.js';
import { formatCount, formatThousands } from '../../../../engine/reporting/text-formatting.js';
import type { RuleResult } from '../../engine/validation-summary.js';
import { OverflowCount, Problems } from '../problems.js';
import { engine, revision, selectedFinding } from '../store.js';
import { useAsyncResult } from '../use-async-result.js';

export function RuleList(): VNode {
  const [attempt, setAttempt] = useState(0);
  const {
    value: validation,
    problems,
    isStale,
  } = useAsyncResult(() => engine.callMethod('validateModel'), [revision.value, attempt]);
  if (problems && !isStale) {
    return (
      <div class="empty">
        <p>The rules have not been checked.</p>
        <Problems errors={problems} />
        <button onClick={() => setAttempt(attempt + 1)}>Check now</button>
      </div>
    );
  }
  if (!validation) return <p class="empty">Checking…</p>;
  const { status, summary, structure, rules, unchecked, errors, warnings } = validation;
  return (
    <div class="scroll" aria-busy={isStale}>
      <p class={`verdict ${status}`} role="status">
        {summary}
      </p>
      <Problems errors={errors} />
      {structure.length > 0 && <h2>Structure</h2>}
      {structure.map((result) => (
        <Rule key={result.name} {...result} />
      ))}
      <h2>Invariants</h2>
      {rules.length === 0 && <p class="empty">There are none. Write one in the editor, or drop an .ocl file.</p>}
      {[...rules.filter(({ failed }) => failed > 0), ...rules.filter(({ failed }) => failed === 0)].map((result) => (
        <Rule key={result.name} {...result} />
      ))}
      {unchecked.length > 0 && <h2>Not checked</h2>}
      <Problems warnings={unchecked.map((rule) => ({ ...rule, message: `${rule.name}: ${rule.reason}` }))} />
      {warnings.length > 0 && <h2>Warnings</h2>}
      <Problems warnings={warnings} />
    </div>
  );
}

/** A rule with more than this number of findings starts collapsed, so that the other rules stay visible. */
const MAX_EXPANDED_FINDINGS = 3;

function Rule({ name, checked, failed, hasOnlyWarnings, findings }: RuleResult): VNode {
  const [isExpanded, setExpanded] = useState<boolean>();
  const isOpen = isExpanded ?? failed <= MAX_EXPANDED_FINDINGS;
  const rule = checked === undefined ? undefined : name;
  const [, context, simpleName] = /^(?:(.*?)::)?(.*)$/s.exec(name)!;
  const title = (
    <span class="name grow" title={name}>
      <span class="clip">{simpleName}</span> <span class="clip place">{context}</span>
    </span>
  );
  if (failed === 0) {
    return (
      <div class="row rule">
        <span class={`sign ${checked ? 'good' : ''}`}>{checked ? '✓' : '–'}</span>
        {title}
        <span class="count" title={`It holds for ${formatCount(checked!, 'object')}.`}>
          {formatThousands(checked!)}
        </span>
      </div>
    );
  }
  const selection = selectedFinding.value;
  return (
    <div>
      <button class="row rule" aria-expanded={isOpen} onClick={() => setExpanded(!isOpen)}>
        <span class="sign fold" />
        {title}
        <span class={`count badge ${hasOnlyWarnings ? 'mild' : 'bad'}`}>
          {formatThousands(failed) +
            (checked === undefined ? '' : ` of ${formatThousands(checked)} ${failed === 1 ? 'fails' : 'fail'}`)}
        </span>
      </button>
      {isOpen &&
        findings.map((finding) => (
          <button
            class="row finding"
            title={formatPosition(finding)}
            aria-current={
              selection?.finding.object === finding.object &&
              selection.finding.feature === finding.feature &&
              selection.rule === rule
            }
            onClick={() => (selectedFinding.value = { finding, rule })}
          >
            <span class="clip grow">
              {finding.label}
              {finding.feature && <span class="place"> · {finding.feature}</span>}
            </span>
            <span class="count">{finding.line && `line ${finding.line}`}</span>
          </button>
        ))}
      {isOpen && <OverflowCount shown={findings.length} total={failed} />}
    </div>
  );
}
