import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LinkPage } from '../../engine/object-details.js';
import { ignoreRepeatedClicks } from '../clicks.js';
import { LocationLabel, Problems } from '../problems.js';
import { applyEdit, engine, reportFailure, revision, selectedObject, selectObject } from '../store.js';
import { useAsyncResult } from '../use-async-result.js';
import { ObjectChip } from './object-chip.js';
import { ObjectSearch } from './object-search.js';
import { OperationRow } from './operation-row.js';
import { SlotRow } from './slot-row.js';

function prepareForEdits({ target }: FocusEvent): void {
  if ((target as Element).matches('input, select')) engine.callMethod('prepareForEdits').catch(() => {});
}

function deleteObject(object: number): void {
  applyEdit({ kind: 'destroy', object }).catch(reportFailure);
}

const NO_PAGES: ReadonlyMap<string, LinkPage> = new Map();

export function Inspector(): VNode {
  const object = selectedObject.value;
  const [paging, setPaging] = useState({ object, pages: NO_PAGES });
  const pages = paging.object === object ? paging.pages : NO_PAGES;
  const {
    value: details,
    problems,
    isStale,
  } = useAsyncResult(
    () => (object === undefined ? undefined : engine.callMethod('getObjectDetails', object, pages)),
    [object, pages, revision.value],
  );
  // A deletion or an undo can remove the selected object.
  const isDeleted = details === null && !isStale;
  useEffect(() => void (isDeleted && (selectedObject.value = undefined)), [isDeleted]);
  if (object === undefined) {
    return (
      <section aria-label="Object">
        <h2>Objects</h2>
        <p class="hint">Pick one to see and change its values.</p>
        <ObjectSearch onSelect={selectObject} />
      </section>
    );
  }
  return (
    <section class="inspector" aria-label="Object" onFocusIn={prepareForEdits}>
      <header>
        <div class="grow">
          <h3 title={details?.object}>{details?.label}</h3>
          <LocationLabel file={details?.file} line={details?.line} />
        </div>
        {details?.canBeDeleted && (
          <button
            class="small"
            title="Deletes it with its links, and all that it contains"
            onClick={ignoreRepeatedClicks(() => deleteObject(details.id))}
          >
            Delete
          </button>
        )}
        <button class="quiet" aria-label="Deselect the object" onClick={() => (selectedObject.value = undefined)}>
          ×
        </button>
      </header>
      <Problems errors={problems} />
      {details?.container && (
        <div class="slot">
          <span class="muted">contained in</span>
          <div class="chips">
            <ObjectChip {...details.container} />
          </div>
        </div>
      )}
      {details?.slots.map((slot) => (
        <SlotRow
          key={`${details.id} ${slot.name}`}
          object={details.id}
          slot={slot}
          onPageChange={(page) => setPaging({ object, pages: new Map([...pages, [slot.name, page]]) })}
        />
      ))}
      {details && details.operations.length > 0 && <h2>Operations</h2>}
      {details?.operations.map((operation) => (
        <OperationRow key={`${details.id} ${operation.signature}`} object={details.id} operation={operation} />
      ))}
    </section>
  );
}
