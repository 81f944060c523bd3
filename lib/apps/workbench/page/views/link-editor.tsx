import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LinkForm } from '../../engine/links.js';
import type { ObjectHyperlink } from '../../objects.js';
import type { Edit } from '../../project.js';
import { ignoreRepeatedClicks } from '../clicks.js';
import { FieldInput } from './field-input.js';
import { ObjectPicker } from './object-picker.js';

interface Props {
  readonly object: number;
  readonly form: LinkForm;
  onSubmit(edit: Edit): void;
}

/** The form for a new link of `object` that is n-ary, qualified or an instance of an association class. */
export function LinkEditor({ object, form, onSubmit }: Props): VNode {
  const { classes, ends, ownEndIndex } = form;
  const [classIndex, setClassIndex] = useState(0);
  const [chosenObjects, setChosenObjects] = useState<readonly (ObjectHyperlink | undefined)[]>(
    ends.map(() => undefined),
  );
  const [qualifiers, setQualifiers] = useState(form.qualifiers.map(({ text }) => text));
  const participants = chosenObjects.flatMap((chosen, index) =>
    index === ownEndIndex ? object : (chosen?.object ?? []),
  );
  return (
    <div class="form" role="group" aria-label="New link">
      {classes.length > 1 && (
        <div class="slot">
          <span class="muted">class</span>
          <select
            aria-label="Class of the link"
            onChange={({ currentTarget }) => setClassIndex(currentTarget.selectedIndex)}
          >
            {classes.map(({ name }) => (
              <option>{name}</option>
            ))}
          </select>
        </div>
      )}
      {ends.map(
        (end, index) =>
          index !== ownEndIndex && (
            <ObjectPicker
              {...end}
              value={chosenObjects[index]}
              onChange={(chosen) => setChosenObjects(chosenObjects.with(index, chosen))}
            />
          ),
      )}
      {form.qualifiers.map((qualifier, index) => (
        <div class="slot">
          <span class="clip" title={`${qualifier.name} : ${qualifier.type}`}>
            {qualifier.name}
          </span>
          <FieldInput
            {...qualifier}
            text={qualifiers[index]}
            onSubmit={(text) => (setQualifiers((texts) => texts.with(index, text)), true)}
          />
        </div>
      ))}
      <button
        class="small primary"
        disabled={participants.length < ends.length || classes.length === 0}
        onClick={ignoreRepeatedClicks(() =>
          onSubmit({ kind: 'createLink', classId: classes[classIndex].classId, participants, qualifiers }),
        )}
      >
        Create link
      </button>
    </div>
  );
}
