import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Field } from '../../engine/fields.js';

interface Props extends Field {
  readonly name: string;
  /**
   * Called with the text that the user entered; returns whether the edit was accepted. If so, the input displays the
   * `text` prop (the stored value) again. Otherwise it keeps the entered text, for the user to correct.
   */
  onSubmit(text: string | null): Promise<boolean> | boolean;
  onRevert?(): void;
}

export function FieldInput({ name, text, choices, isOcl, onSubmit, onRevert }: Props): VNode {
  const [draft, setDraft] = useState<string>();
  useEffect(() => setDraft(undefined), [text]);
  if (choices) {
    return (
      <select
        aria-label={name}
        value={choices.indexOf(text)}
        onChange={({ currentTarget }) => onSubmit(choices[currentTarget.selectedIndex])}
      >
        {choices.map((choice, index) => (
          <option value={index}>{choice ?? 'null'}</option>
        ))}
      </select>
    );
  }
  const submitDraft = async (): Promise<void> => {
    if (draft !== undefined && (await onSubmit(draft || null)))
      setDraft((current) => (current === draft ? undefined : current));
  };
  return (
    <input
      class={`${isOcl ? 'ocl' : ''} ${draft === undefined ? '' : 'unsent'}`}
      aria-label={name}
      title={isOcl ? 'An OCL expression' : undefined}
      placeholder="null"
      spellcheck={false}
      value={draft ?? text ?? ''}
      onInput={({ currentTarget }) => setDraft(currentTarget.value)}
      onChange={submitDraft}
      onKeyDown={({ key }) => key === 'Escape' && (setDraft(undefined), onRevert?.())}
    />
  );
}
