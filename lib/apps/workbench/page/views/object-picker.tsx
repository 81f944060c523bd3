import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ObjectHyperlink } from '../../objects.js';
import { ObjectSearch } from './object-search.js';

interface Props {
  readonly name: string;
  readonly classId: number;
  readonly value: ObjectHyperlink | undefined;
  onChange(value: ObjectHyperlink): void;
}

/** A form row that chooses one instance of the class `classId`. */
export function ObjectPicker({ name, classId, value, onChange }: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div class="slot">
      <span class="clip">{name}</span>
      <button class="small clip" aria-label={`Choose ${name}`} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {value?.label ?? 'Choose…'}
      </button>
      {isOpen && (
        <ObjectSearch classId={classId} onSelect={(object, label) => (setOpen(false), onChange({ object, label }))} />
      )}
    </div>
  );
}
