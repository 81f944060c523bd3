import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { formatThousands } from '../../../../engine/reporting/text-formatting.js';
import { applyEdit, hiddenClasses, outline, reportFailure, selectedClass, selectObject } from '../store.js';
import { useClassSearch } from './class-search.js';
import { ObjectSearch } from './object-search.js';

function toggleClassVisibility(id: number): void {
  const hidden = new Set(hiddenClasses.value);
  if (!hidden.delete(id)) hidden.add(id);
  hiddenClasses.value = hidden;
}

function createObject(classId: number): void {
  applyEdit({ kind: 'create', classId }).catch(reportFailure);
}

export function ClassList(): VNode {
  const { classes } = outline.value!;
  const { searchField, matches } = useClassSearch();
  const listRef = useRef<HTMLDivElement>(null);
  useEffect(
    () => void listRef.current!.querySelector('[aria-expanded=true]')?.scrollIntoView({ block: 'nearest' }),
    [selectedClass.value],
  );
  return (
    <div class="scroll" ref={listRef}>
      <h2>Classes</h2>
      <p class="hint">
        {classes.length > 0
          ? 'Pick a class to list or create its objects. Untick it to hide it from the diagrams.'
          : 'There are none. Drop a metamodel here.'}
      </p>
      {classes.length > 0 && searchField}
      {matches.map(({ id, name, qualifiedName, abstract, objectCount }) => {
        const isOpen = selectedClass.value === id;
        return (
          <div key={id}>
            <div class="class">
              <input
                type="checkbox"
                aria-label={`Show ${name}`}
                checked={!hiddenClasses.value.has(id)}
                onChange={() => toggleClassVisibility(id)}
              />
              <button
                class="row"
                aria-expanded={isOpen}
                onClick={() => (selectedClass.value = isOpen ? undefined : id)}
              >
                <span class={`clip grow ${abstract ? 'abstract' : ''}`} title={qualifiedName}>
                  {name}
                </span>
                <span class="count">{formatThousands(objectCount)}</span>
              </button>
            </div>
            {isOpen && <ObjectSearch classId={id} onSelect={selectObject} onCreate={createObject} />}
          </div>
        );
      })}
    </div>
  );
}
