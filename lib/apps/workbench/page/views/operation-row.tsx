import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Problem } from '../../../../../metamodel/support/ocl-error.js';
import type { CallOutcome, OperationDetails } from '../../engine/operation-calls.js';
import type { ObjectHyperlink } from '../../objects.js';
import { ignoreRepeatedClicks } from '../clicks.js';
import { toProblems } from '../engine-client.js';
import { Problems } from '../problems.js';
import { applyEdit } from '../store.js';
import { TextWithCode } from './explanation-pane.js';
import { ObjectPicker } from './object-picker.js';

const STATUS_STYLES: Record<CallOutcome['status'], readonly [styleClass: string, text: string]> = {
  completed: ['good', 'The call completed.'],
  refused: ['bad', 'The call was refused, and nothing has changed.'],
  unimplemented: ['mild', 'The operation has no body, so only its preconditions were checked.'],
};

/** Shows one operation of the selected object with its conditions, and a form to call it. */
export function OperationRow({ object, operation }: { object: number; operation: OperationDetails }): VNode {
  const { name, signature, parameters, conditions } = operation;
  const [isOpen, setOpen] = useState(false);
  const [inputs, setInputs] = useState<readonly (string | ObjectHyperlink)[]>(parameters.map(() => ''));
  const [{ outcome, problems }, setResponse] = useState<{ outcome?: CallOutcome; problems?: readonly Problem[] }>({});
  const submitCall = (): void => {
    const args = inputs.map((input) => (typeof input === 'string' ? input.trim() || 'null' : { object: input.object }));
    setResponse({});
    applyEdit({ kind: 'call', object, operation: name, args }).then(
      ({ callOutcome }) => setResponse({ outcome: callOutcome }),
      (error: unknown) => setResponse({ problems: toProblems(error) }),
    );
  };
  return (
    <div class="operation">
      <button class="row" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span class="sign fold" aria-hidden />
        <span class="clip grow">{signature}</span>
      </button>
      {isOpen && (
        <div class="form" role="group" aria-label={`Call ${name}`}>
          {conditions.map((condition) => (
            <pre>
              {condition.kind} {condition.name.split('::').at(-1)}: {condition.source.trim()}
            </pre>
          ))}
          {parameters.map(({ name: parameterName, type, classId }, index) => {
            const input = inputs[index];
            const setInput = (value: string | ObjectHyperlink): void => setInputs(inputs.with(index, value));
            return classId === undefined ? (
              <div class="slot">
                <span class="clip">{parameterName}</span>
                <input
                  class="ocl unsent"
                  aria-label={parameterName}
                  placeholder={`${type}, in OCL`}
                  spellcheck={false}
                  value={input as string}
                  onInput={({ currentTarget }) => setInput(currentTarget.value)}
                />
              </div>
            ) : (
              <ObjectPicker
                name={parameterName}
                classId={classId}
                value={typeof input === 'string' ? undefined : input}
                onChange={setInput}
              />
            );
          })}
          <button class="small primary" onClick={ignoreRepeatedClicks(submitCall)}>
            Call
          </button>
          <Problems errors={problems} />
          {outcome && <CallReport {...outcome} />}
        </div>
      )}
    </div>
  );
}

function CallReport({ status, conditions, result }: CallOutcome): VNode {
  const [styleClass, text] = STATUS_STYLES[status];
  return (
    <div class="outcome" role="status">
      <p class={`verdict ${styleClass}`}>
        {text} {result !== undefined && <code>result = {result}</code>}
      </p>
      {conditions.map(({ name, failure }) => (
        <p>
          <span class={`sign ${failure === undefined ? 'good' : 'bad'}`}>{failure === undefined ? '✓' : '✗'}</span>{' '}
          {name} {failure && <TextWithCode text={failure} />}
        </p>
      ))}
    </div>
  );
}
