import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { OverflowCount, Problems } from '../problems.js';
import { engine, revision } from '../store.js';
import { useAsyncResult } from '../use-async-result.js';

interface Props {
  readonly classId?: number;
  onSelect(object: number, label: string): void;
  onCreate?(classId: number): void;
}

export function ObjectSearch({ classId, onSelect, onCreate }: Props): VNode {
  const [text, setText] = useState('');
  const dependencies = [text, classId, revision.value];
  const { value, problems } = useAsyncResult(
    () => engine.callMethod('searchObjects', text, classId),
    dependencies,
    text ? 120 : 0,
  );
  return (
    <div class="search">
      <input
        type="search"
        placeholder="Find an object"
        aria-label="Find an object"
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <Problems errors={problems} />
      {onCreate &&
        value?.creatable.map((type) => (
          <button class="row create" key={type.name} onClick={() => onCreate(type.classId)}>
            <span class="clip">New {type.name}</span>
          </button>
        ))}
      {value?.total === 0 && <p class="hint">{text ? 'No object has such a name, id or class.' : 'No objects.'}</p>}
      {value?.objects.map(({ object, label, line }) => (
        <button class="row" key={object} onClick={() => onSelect(object, label)}>
          <span class="clip grow">{label}</span>
          {line > 0 && <span class="count">line {line}</span>}
        </button>
      ))}
      {value && <OverflowCount shown={value.objects.length} total={value.total} />}
    </div>
  );
}
