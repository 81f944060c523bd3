import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Problem } from '../../../../../metamodel/support/ocl-error.js';
import type { LinkPage, Slot } from '../../engine/object-details.js';
import type { Edit } from '../../project.js';
import { ignoreRepeatedClicks } from '../clicks.js';
import { toProblems } from '../engine-client.js';
import { Problems } from '../problems.js';
import { applyEdit } from '../store.js';
import { FieldInput } from './field-input.js';
import { LinkEditor } from './link-editor.js';
import { LinkList } from './link-list.js';
import { ObjectSearch } from './object-search.js';

interface Props {
  readonly object: number;
  readonly slot: Slot;
  onPageChange(page: LinkPage): void;
}

/** Shows one feature of the selected object, with controls to edit it. */
export function SlotRow({ object, slot, onPageChange }: Props): VNode {
  const [problems, setProblems] = useState<readonly Problem[]>();
  const [isLinking, setLinking] = useState(false);
  const slotRef = { object, feature: slot.name };
  const submitEdit = (edit: Edit): Promise<boolean> => {
    setProblems(undefined);
    return applyEdit(edit).then(
      () => true,
      (error: unknown) => (setProblems(toProblems(error)), false),
    );
  };
  const submitLink = (edit: Edit): void => (setLinking(false), void submitEdit(edit));
  const removeLink = (target: number): void =>
    void submitEdit(
      slot.kind === 'links' ? { ...slotRef, kind: 'unlink', target } : { kind: 'destroy', object: target },
    );
  const classId = slot.kind === 'links' ? slot.classId : undefined;
  const form = slot.kind === 'association' ? slot.form : undefined;
  const canLink = classId !== undefined || form !== undefined;
  return (
    <div class="slot">
      <span class="clip" title={`${slot.name} : ${slot.type}`}>
        {slot.isDerived ? `/${slot.name}` : slot.name}
      </span>
      {slot.kind === 'text' && <code>{slot.text}</code>}
      {slot.kind === 'field' && (
        <FieldInput
          {...slot.field}
          name={slot.name}
          onSubmit={(text) => submitEdit({ ...slotRef, kind: 'set', text })}
          onRevert={() => setProblems(undefined)}
        />
      )}
      {'targets' in slot && (
        <LinkList
          name={slot.name}
          links={slot}
          isSelectable={slot.kind === 'links' || slot.isAssociationClass}
          onPageChange={onPageChange}
          onRemove={canLink ? removeLink : undefined}
        >
          {canLink && (
            <button
              class="small"
              aria-label={`Link an object to ${slot.name}`}
              aria-expanded={isLinking}
              onClick={() => setLinking(!isLinking)}
            >
              +
            </button>
          )}
        </LinkList>
      )}
      {slot.unloadedValues?.map(({ text, message }) => (
        <div class="problem bad unloaded">
          <span class="grow">{message}</span>
          <button
            class="small"
            aria-label={`Discard ${text} from ${slot.name}`}
            onClick={ignoreRepeatedClicks(() => submitEdit({ ...slotRef, kind: 'discard', text }))}
          >
            Discard
          </button>
        </div>
      ))}
      {isLinking && classId !== undefined && (
        <ObjectSearch
          classId={classId}
          onSelect={(target) => submitLink({ ...slotRef, kind: 'link', target })}
          onCreate={(type) => submitLink({ kind: 'create', classId: type, into: slotRef })}
        />
      )}
      {isLinking && form && (
        <LinkEditor object={object} form={form} onSubmit={async (edit) => setLinking(!(await submitEdit(edit)))} />
      )}
      <Problems errors={problems} />
    </div>
  );
}
