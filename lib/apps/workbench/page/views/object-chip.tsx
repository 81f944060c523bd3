import type { VNode } from 'preact';
import type { ObjectHyperlink } from '../../objects.js';
import { selectObject } from '../store.js';

export function ObjectChip({ object, label }: ObjectHyperlink): VNode {
  return (
    <button class="chip clip" title={label} onClick={() => selectObject(object)}>
      {label}
    </button>
  );
}
